(** What the visits to one site cost: its widths, its lower-order bonuses and the lag of its reference. *)
From Thesis Require Export Proofs.Chapter3.Typical.

Section Costs.
  Context {G : game} {large : tuned} (k : @site States Actions).
  Hypothesis k_in : In k (sites H).
  Let H_ge_1 := H_ge_1.
  Let c_b_large := c_b_large.
  Let iota_large := iota_large.
  Implicit Types log : list (list States * States).
  Local Notation low := (lower_order_bonus H c_b iota).
  Local Notation B log := (cell_width H c_b iota (cell_of k log)).

  Definition var_best : R := Var (at_site (kernel M) k) (V_star M (step_of k).+1).
  Definition steady_part : R := sqrt (4 * var_best + 6) + sqrt H.
  Definition early_square log : R := 50 * H ^ 2 * iota + 6 * H * sum log (seen (slack k)).
  Definition budget log : R :=
    c_b * sqrt iota * (2 * steady_part * sqrt #|log| + 5 * iota * sqrt (early_square log)).
  Definition cost log : R :=
    budget log + 10 * c_b * H ^ 4 * iota ^ 3 + 5 * iota * sum log (expected (law k) (slack k)).

  Lemma slack_nonneg v : 0 <= seen (slack k) v /\ 0 <= expected (law k) (slack k) v.
  Proof. split; [| apply E_at_least; intros x]; apply positive_part_nonneg. Qed.

  Lemma slack_sums log : 0 <= sum log (seen (slack k)) /\ 0 <= sum log (expected (law k) (slack k)).
  Proof. split; apply sum_nonneg; intros; apply slack_nonneg. Qed.

  Lemma surprises log : sound k log -> (1 <= length log)%nat ->
    sum log (seen (surprise k)) <= 2 * #|log| * var_best + 25 * H ^ 2 * iota.
  Proof.
    intros good visited.
    destruct (so_far_now _ _ (ever_quiet _ _ good) visited) as (_ & _ & _ & _ & _ & _ & calm).
    assert (range : forall past x, 0 <= surprise k past x <= H ^ 2).
    { apply in_sites, step_and_next, proj2 in k_in. intros past x.
      assert (each := fun x => V_star_range M _ x k_in).
      generalize (each x), (E_range (at_site (kernel M) k) each). unfold surprise, best, mean_best.
      intros. split; [positivity | nra]. }
    lapply calm; [clear calm; intros [_ calm]%Rabs_le_iff | intros v _ x; generalize (range (fst v) x); lra].
    rewrite !weighted_flat, sum_error in calm.
    change (expected (law k) (surprise k)) with (fun _ : list States * States => var_best) in calm.
    rewrite sum_const in calm.
    assert (0 <= var_best) by apply Var_nonneg.
    enough (sqrt (2 * (10 * iota) * 1 * (1 * sum log (scatter (law k) (surprise k))))
      <= #|log| * var_best + 5 * H ^ 2 * iota) by lra.
    apply sqrt_le_of_square; [positivity |].
    assert (spread : sum log (scatter (law k) (surprise k)) <= #|log| * (H ^ 2 * var_best)).
    { rewrite <- sum_const. apply sum_le; intros v _. exact (Var_le_mean _ _ _ (range (fst v))). }
    apply (Rmult_le_compat_l iota) in spread; [| lra].
    generalize (pow2_ge_0 (#|log| * var_best - 5 * H ^ 2 * iota)). lra.
  Qed.

  Lemma reference_spread log : sound k log -> (1 <= length log)%nat -> let m := stats (cell_of k log) in
    sigma_ref m - mu_ref m ^ 2 <= 4 * var_best + 6 + early_square log / #|log|.
  Proof.
    intros good visited m. subst m. rewrite stats_are.
    destruct (moments_are H (seen (anchor k)) (seen (advantage k)) log) as (-> & -> & _).
    assert (about : \sum_(v in log) (seen (anchor k) v ^ 2 - 2 * mean_best k * seen (anchor k) v
      + mean_best k ^ 2)
                    <= \sum_(v in log) (2 * seen (surprise k) v + 6 * H * seen (slack k) v + 6)).
    { apply sum_le; intros v v_in. pose proof (in_range_at _ _ good v v_in (snd v)) as order.
      assert (close : 0 <= seen (miss k) v <= H /\ seen (miss k) v <= 3 / 2 + seen (slack k) v)
        by (unfold seen, miss, slack, readable in *; case_parts; lra).
      assert (seen (miss k) v ^ 2 <= 3 + 3 * H * seen (slack k) v).
      { generalize (proj1 (slack_nonneg v)). clear - close H_ge_1. nra. }
      generalize (pow2_ge_0 (seen (miss k) v - seen (best k) v + mean_best k)).
      unfold seen, surprise, miss in *. lra. }
    rewrite !sum_plus, sum_minus, !sum_scale, !sum_const in about. pose proof (surprises log good visited).
    assert (N_pos : 0 < #|log|) by positivity. apply (Rmult_le_reg_l #|log|); [easy |].
    set (s1 := sum log (seen (anchor k))) in *. set (s2 := \sum_(v in log) seen (anchor k) v ^ 2) in *.
    transitivity (s2 - 2 * mean_best k * s1 + #|log| * mean_best k ^ 2
      - #|log| * (s1 / #|log| - mean_best k) ^ 2); [right; field; lra |].
    assert (0 <= #|log| * (s1 / #|log| - mean_best k) ^ 2) by positivity.
    replace (#|log| * (_ + _ / _)) with (#|log| * (4 * var_best + 6) + early_square log) by (field; lra).
    unfold early_square. lra.
  Qed.

  Lemma advantage_spread log : sound k log -> (1 <= length log)%nat ->
    let m := stats (cell_of k log) in standard_deviation (mu_adv m) (sigma_adv m) <= 1.
  Proof.
    intros good visited m. apply standard_deviation_le; [lra |].
    enough (sigma_adv m <= 1) by (generalize (pow2_ge_0 (mu_adv m)); lra). subst m. rewrite stats_are.
    destruct (moments_are H (seen (anchor k)) (seen (advantage k)) log) as (_ & _ & _ & ->).
    rewrite <- (average_const H H_ge_1 1 log visited). apply (average_le H H_ge_1); intros l v before.
    generalize (in_range_at _ _ good v (precedes_in v before (in_eq _ _)) (snd v)).
    unfold readable, seen, advantage. nra.
  Qed.

  Lemma width_le earlier log : sound k log -> precedes earlier log -> (1 <= length earlier)%nat ->
    B earlier <= c_b * sqrt iota * steady_part / sqrt #|earlier|
    + c_b * sqrt iota * sqrt (early_square log) / #|earlier|.
  Proof.
    intros good before visited. apply (sound_before k good) in before as fine. unfold cell_width, width.
    rewrite visited_is.
    destruct (Nat.eqb_spec (length earlier) 0); [lia |]. assert (N_pos : 0 < #|earlier|) by positivity.
    assert (0 <= var_best) by apply Var_nonneg. destruct (slack_sums log) as [slack_pos _].
    transitivity (c_b * sqrt (iota / #|earlier|) * (sqrt (4 * var_best + 6)
      + sqrt (early_square log / #|earlier|) + sqrt H * 1)).
    - apply Rmult_le_compat_l; [positivity |].
      apply Rplus_le_compat; [| monotone; now apply advantage_spread].
      etransitivity; [| apply sqrt_plus_le; unfold early_square; positivity].
      apply sqrt_le_1_alt, Rmax_lub; [unfold early_square; positivity |].
      etransitivity; [now apply reference_spread |]. unfold early_square. monotone.
      apply (sum_before _ before). intros. apply slack_nonneg.
    - rewrite !sqrt_div_alt by easy. unfold steady_part. rewrite <- (pow2_sqrt #|earlier|) at 4 by lra. right.
      field. positivity.
  Qed.

  Lemma sum_of_decays a b f log : 0 <= a -> 0 <= b -> (length log <= K * H.+1)%nat ->
    (forall l v, precedes (v :: l) log -> f l v <= a / sqrt #|v :: l| + b / #|v :: l|) ->
    along f log <= 2 * a * sqrt #|log| + 5 * iota * b.
  Proof.
    intros a_nonneg b_nonneg short below.
    transitivity (\sum_(n in range 1 (length log)) (a * (1 / sqrt n) + b * (1 / n))).
    - rewrite <- along_count. apply along_le_on; intros l v bound%below. cbn [length] in bound. lra.
    - rewrite sum_plus, !sum_scale. transitivity (a * (2 * sqrt #|log|) + b * (5 * iota)); [| lra].
      monotone; [apply sum_inverse_roots | now apply harmonic].
  Qed.

  Lemma steady_part_large : 1 <= sqrt H <= steady_part.
  Proof.
    split; [now apply one_le_sqrt |]. unfold steady_part. generalize (sqrt_pos (4 * var_best + 6)). lra.
  Qed.

  Lemma budget_large log : 0 <= c_b * sqrt iota * sqrt #|log| * sqrt H /\
    2 * (c_b * sqrt iota * sqrt #|log| * sqrt H) <= budget log.
  Proof.
    split; [positivity |]. unfold budget. pose proof steady_part_large.
    assert (c_b * sqrt iota * sqrt #|log| * sqrt H <= c_b * sqrt iota * sqrt #|log| * steady_part)
      by monotone.
    assert (0 <= c_b * sqrt iota * iota * sqrt (early_square log)) by positivity. lra.
  Qed.

  Lemma cost_large log : 0 <= budget log /\ budget log + H <= cost log.
  Proof.
    split; [generalize (budget_large log); lra |]. unfold cost. destruct (slack_sums log) as [_ slack_pos].
    assert (0 <= iota * sum log (expected (law k) (slack k))) by positivity.
    assert (400 * (H * 1 ^ 3) * (1 / 2) ^ 3 <= c_b * (H * H ^ 3) * iota ^ 3) by monotone. lra.
  Qed.

  Lemma cost_before earlier log : precedes earlier log -> cost earlier <= cost log.
  Proof.
    intros before. pose proof (le_INR _ _ (precedes_length before)). pose proof steady_part_large.
    unfold cost, budget, early_square. monotone; apply (sum_before _ before); intros; apply slack_nonneg.
  Qed.

  Variable log : list (list States * States).
  Hypothesis good : sound k log.
  Hypothesis short : (length log <= K * H.+1)%nat.

  Lemma widths : along (fun l v => B (v :: l)) log <= budget log /\ #|log| * B log <= budget log / 2.
  Proof.
    pose proof steady_part_large. split.
    - etransitivity; [apply
        (sum_of_decays (c_b * sqrt iota * steady_part) (c_b * sqrt iota * sqrt (early_square log))) |];
        [positivity | positivity | easy | | unfold budget; lra].
      intros l v before. apply width_le; [easy .. | cbn; lia].
    - destruct (Nat.eq_dec (length log) 0) as [-> | visited]; [generalize (cost_large log); cbn [INR]; lra |].
      assert (N_pos : 0 < #|log|) by (apply lt_0_INR; lia).
      etransitivity; [apply Rmult_le_compat_l, (width_le log log good (precedes_refl _)); [lra | lia] |].
      transitivity (c_b * sqrt iota * (steady_part * sqrt #|log| + sqrt (early_square log))).
      + rewrite <- (pow2_sqrt #|log|) at 1 3 by lra. right. field. positivity.
      + assert (0 <= c_b * sqrt iota * (5 * iota - 2) * sqrt (early_square log)) by positivity. unfold budget.
        lra.
  Qed.

  Lemma low_le (n : nat) : (1 <= n)%nat -> low n <= c_b * sqrt iota / sqrt n + 2 * c_b * H ^ 4 * iota ^ 2 / n.
  Proof.
    intros n_pos. unfold lower_order_bonus. assert (t_pos : 0 < fourth_root n) by positivity.
    rewrite <- (fourth_root_power n) at 3 by positivity. rewrite <- (fourth_root_square n).
    set (t := fourth_root n) in *.
    assert (q_large : 1 / 2 <= sqrt iota) by (apply le_sqrt_of_square; lra).
    rewrite <- (pow2_sqrt iota) at 1 3 by lra. set (q := sqrt iota) in *. clearbody q t.
    transitivity (c_b * q / t ^ 4 * (H ^ 2 * q * t)); [right; field; lra |].
    transitivity (c_b * q / t ^ 4 * (t ^ 2 + (H ^ 2 * q) ^ 2 * (2 * q))); [| right; field; lra].
    apply Rmult_le_compat_l; [positivity |].
    assert ((H ^ 2 * q) ^ 2 * 1 <= (H ^ 2 * q) ^ 2 * (2 * q)) by monotone.
    generalize (pow2_ge_0 (t - H ^ 2 * q)), (pow2_ge_0 t), (pow2_ge_0 (H ^ 2 * q)). lra.
  Qed.

  Lemma lows : along (fun l _ => low (length l).+1) log <= budget log + 10 * c_b * H ^ 4 * iota ^ 3.
  Proof.
    etransitivity.
    { apply (sum_of_decays (c_b * sqrt iota) (2 * c_b * H ^ 4 * iota ^ 2)); [positivity .. | easy |].
      intros l v _. apply (low_le (length l).+1). lia. }
    pose proof steady_part_large.
    assert (c_b * sqrt iota * sqrt #|log| * 1 <= c_b * sqrt iota * sqrt #|log| * sqrt H) by monotone.
    generalize (budget_large log). lra.
  Qed.

  Lemma lags : along (fun l _ => low (length l).+1) log <= cost log /\ along (lag k) log <= 2 * cost log.
  Proof.
    destruct (slack_sums log) as [_ slack_pos]. set (drift := sum log (expected (law k) (slack k))) in *.
    assert (0 <= iota * drift /\ 0 <= c_b * H ^ 4 * iota ^ 3) by positivity.
    enough (bound : along (fun l v => lag k l v - B (v :: l) - low (length l).+1) log
      <= 2 * 0 * sqrt #|log| + 5 * iota * (2 * drift)).
    { rewrite !along_minus in bound. generalize lows, widths. unfold cost. fold drift.
      change (fun l v => lag k l v) with (lag k) in bound. lra. }
    apply sum_of_decays; [lra | lra | easy |]. intros l v before.
    pose proof (sound_before k good before) as fine.
    generalize (lag_range k v l fine), (mean_error_covered k _ fine ltac:(cbn; lia)).
    enough (2 * sum (v :: l) (expected (law k) (slack k)) / #|v :: l| <= 2 * drift / #|v :: l|)
      by (cbn [length] in *; lra).
    monotone. apply (sum_before _ before). intros. apply slack_nonneg.
  Qed.

  Lemma targets_split : along (target k) log
    = \sum_(v in log) (seen (upper k) v - seen (best k) v) - sum log (error (law k) (miss k))
      + along (lag k) log + along (fun l _ => low (length l).+1) log.
  Proof. rewrite <- !along_sum, <- along_minus, <- !along_plus. reflexivity. Qed.

  (** The potential, for the reference estimate. *)
  Theorem site_excess : along (fun l _ => Q_ref (cell_of k l) - backed_up k) log
    <= 9 * cost log + (1 + 1 / H) * \sum_(v in log) (seen (upper k) v - seen (best k) v
    + -1 * error (law k) (miss k) v).
  Proof.
    destruct (backed_up_is k k_in) as [_ truth].
    destruct widths as [all_widths last_width], lags as [all_lows all_lags].
    rewrite (along_ext _ (fun l _ => height k l + B l)), along_plus, sum_plus, sum_scale
      by (intros; unfold height; ring).
    generalize (potential H H_ge_1 _ _ (height_step k) log), (along_shift (fun l => B l) log),
      (cost_large log).
    rewrite targets_split. change (B []) with 0. change (height k []) with (H - backed_up k - 0).
    assert (small : 0 < 1 / H <= 1) by (split; [positivity | clear_denominators; lra]).
    assert (B_nonneg : 0 <= B log) by (apply width_nonneg; lra).
    assert (optimistic : - B log <= height k log).
    { generalize (site_enclosed k log truth good), (Q_est_least k log). unfold height. lra. }
    replace ((H + #|log|) / H) with (1 + #|log| * (1 / H)) by (field; lra). set (e := 1 / H) in *.
    assert ((1 + #|log| * e) * - B log <= (1 + #|log| * e) * height k log) by monotone.
    assert (#|log| * B log * e <= #|log| * B log * 1) by monotone. intros ? ? [? ?].
    assert ((1 + e) * (along (lag k) log + along (fun l _ => low (length l).+1) log)
      <= (1 + e) * (3 * cost log))
      by (apply Rmult_le_compat_l; lra).
    assert (cost log * e <= cost log * 1) by monotone. lra.
  Qed.
End Costs.
