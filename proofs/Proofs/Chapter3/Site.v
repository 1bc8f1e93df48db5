(** One site's log: while its errors are calm, the bonuses cover them. *)
From Thesis Require Export Proofs.Chapter3.Tables.

Class tuned {G : game} : Prop := {
  c_b_large : 400 <= c_b;
  iota_large : 1 / 2 <= iota;
  harmonic : forall N, (N <= K * H.+1)%nat -> \sum_(n in range 1 N) 1 / n <= 5 * iota }.

Section Site.
  Context {G : game} (k : @site States Actions).
  Implicit Types (past : list States) (log : list (list States * States)).
  Local Notation hoeffding := (hoeffding_bonus H c_b iota).
  Local Notation low := (lower_order_bonus H c_b iota).

  Definition mean_best : R := E (at_site (kernel M) k) (V_star M (step_of k).+1).
  Definition backed_up : R := at_site (reward M) k + mean_best.
  Definition miss past x : R := anchor k past x - best k past x.
  Definition surprise past x : R := (best k past x - mean_best) ^ 2.

  Definition readable past x : Prop :=
    0 <= lower k past x <= best k past x /\ best k past x <= upper k past x <= anchor k past x /\
    anchor k past x <= H /\ anchor k past x <= upper k past x + 1.

  (** The seven sums of errors that the chapter needs. *)
  Definition quiet log : Prop :=
    let N := length log in
    let fading := calm (law k) (10 * iota) (fun n => eta_weight H n N) (2 * H / N) in
    let even := calm (law k) (10 * iota) (fun _ => 1 / N) (2 * 1 / N) in
    (1 <= N)%nat ->
    fading (best k) H log /\ fading miss H log /\
    fading (advantage k) H log /\ fading (squared (advantage k)) (H ^ 2) log /\
    even (anchor k) H log /\ even (squared (anchor k)) (H ^ 2) log /\
    calm (law k) (10 * iota) (fun _ => 1) 1 surprise (H ^ 2) log.

  Record sound log : Prop := {
    in_range_at : for_all v in log, forall x, readable (fst v) x;
    falling : forall w earlier, precedes (w :: earlier) log -> for_all v in w :: earlier, forall x,
      anchor k (fst w) x <= anchor k (fst v) x <= anchor k (fst w) x + 2 * slack k (fst v) x;
    ever_quiet : so_far quiet log }.

  Lemma sound_before {earlier log} : sound log -> precedes earlier log -> sound earlier.
  Proof.
    intros [range falls calm] before. split; [| | exact (so_far_before calm before)].
    - intros v v_in. now apply range, (precedes_in v before).
    - intros w l first. apply falls, (precedes_trans first before).
  Qed.

  Lemma sound_bounds {log} : sound log ->
    in_bounds (- H) H (best k) log /\ in_bounds (- H) H miss log /\
    in_bounds (- H) H (advantage k) log /\ in_bounds (- H) H (anchor k) log.
  Proof.
    intros [range _ _]. split; [| split; [| split]]; intros v v_in x; specialize (range v v_in x);
      unfold readable, miss, advantage in *; lra.
  Qed.

  (** The reference estimate's height above the truth, apart from its width, and what moves it. *)
  Definition height log : R := Q_ref (cell_of k log) - backed_up - cell_width H c_b iota (cell_of k log).
  Definition lag log v : R := mu_ref (stats (cell_of k (v :: log))) - expected (law k) (anchor k) v.
  Definition target log v : R :=
    seen (upper k) v - seen (best k) v - error (law k) miss v + lag log v + low (length log).+1.

  Lemma height_step v log : height (v :: log) = blend (eta H (length log).+1) (height log) (target log v).
  Proof.
    unfold height, target, lag, error, expected, miss, backed_up. rewrite E_minus.
    unfold cell_width at 1. cbn [cell_of visit Q_ref stats visited]. rewrite visited_is.
    change (E (law k (fst v)) (best k (fst v))) with mean_best.
    unfold blend, telescoping, seen, upper, anchor. field. apply Rgt_not_eq, eta_pos, H_ge_1.
  Qed.

  Definition mean_error log : R := 1 / #|log| * sum log (error (law k) (anchor k)).

  Lemma lag_range v log : sound (v :: log) ->
    0 <= lag log v - mean_error (v :: log) <= 2 * sum (v :: log) (expected (law k) (slack k)) / #|v :: log|.
  Proof.
    intros [_ falls _]. specialize (falls v log (precedes_refl _)). unfold lag, mean_error.
    rewrite stats_are, (proj1 (moments_are H _ _ _)), sum_error.
    assert (n_pos : 0 < #|v :: log|) by positivity. set (l := v :: log) in *.
    replace (_ - _ - _)
      with ((\sum_(w in l) (expected (law k) (anchor k) w - expected (law k) (anchor k) v)) / #|l|)
      by (rewrite sum_minus, sum_const; field; lra).
    rewrite <- sum_scale. unfold expected, law.
    split; [apply Rle_mult_inv_pos; [apply sum_nonneg | easy] | monotone; apply sum_le]; intros w w_in;
      rewrite <- E_minus; [apply E_at_least | rewrite <- E_scale; apply E_le]; intros x;
      specialize (falls w w_in x); lra.
  Qed.

  Context {large : tuned}.
  Let H_ge_1 := H_ge_1.
  Let c_b_large := c_b_large.
  Let iota_large := iota_large.

  Lemma low_nonneg n : (1 <= n)%nat -> 0 <= low n.
  Proof. intros n_pos. unfold lower_order_bonus. positivity. Qed.

  Lemma bonuses_fall n N : (1 <= n <= N)%nat -> hoeffding N <= hoeffding n /\ low N <= low n.
  Proof.
    intros [n_pos n_le%le_INR]. unfold hoeffding_bonus, lower_order_bonus, fourth_root. split; monotone.
  Qed.

  Lemma average_bonuses log : (1 <= length log)%nat ->
    hoeffding (length log) <= average H (fun l _ => hoeffding (length l).+1) log /\
    low (length log) <= average H (fun l _ => low (length l).+1) log.
  Proof.
    intros visited. split; rewrite <- (average_const H H_ge_1 _ log visited) at 1;
      apply (average_le H H_ge_1);
      intros l v short%precedes_length; apply bonuses_fall; cbn in short; lia.
  Qed.

  (** The scale of the noise in an average of [N] visits with weights of at most [2 g / N]. *)
  Let radius (g N : R) : R := sqrt (2 * (10 * iota) * (2 * g / N)).

  Lemma radius_facts g N : 1 <= g -> 0 < N ->
    0 <= radius g N <= 7 * (sqrt (iota / N) * sqrt g) /\ 2 * (10 * iota) * (2 * g / N) = radius g N ^ 2.
  Proof.
    intros g_large N_pos. unfold radius. rewrite pow2_sqrt by positivity. repeat split; [positivity |].
    apply sqrt_le_of_square; [positivity |]. rewrite !Rpow_mult_distr, !pow2_sqrt by positivity.
    assert (0 <= iota / N * g) by positivity. lra.
  Qed.

  (** This is where the power 3/4 comes from. *)
  Lemma radius_low g (N : nat) : 1 <= g <= H -> (1 <= N)%nat ->
    4 * (5 / 2 * H * sqrt (radius g N) ^ 3 + H * radius g N ^ 2) <= low N.
  Proof.
    intros g_range N_pos%(le_INR 1). change (INR 1) with 1 in N_pos.
    destruct (radius_facts g N) as [[e_nonneg _] e_square]; [lra .. |]. unfold lower_order_bonus.
    assert (t_large : 1 <= fourth_root N) by now do 2 apply one_le_sqrt.
    rewrite <- (pow2_sqrt (radius g N)) in e_square by easy. rewrite <- (pow2_sqrt (radius g N)) at 2 by easy.
    assert (y_nonneg : 0 <= sqrt (radius g N)) by positivity. set (y := sqrt (radius g N)) in *.
    assert (fourth : (y * fourth_root N) ^ 4 = 40 * (g * iota)).
    { rewrite Rpow_mult_distr, fourth_root_power by lra. replace (y ^ 4) with ((y ^ 2) ^ 2) by ring.
      rewrite <- e_square. field. lra. }
    set (t := fourth_root N) in *. clearbody y t. clear e_square e_nonneg.
    assert (1 * (1 / 2) <= g * iota <= H * iota) by (split; monotone).
    assert (2 <= y * t).
    { apply Rnot_lt_le; intros small. assert ((y * t) ^ 4 <= 2 ^ 4) by monotone. lra. }
    assert ((y * t) ^ 3 * 2 <= (y * t) ^ 3 * (y * t) /\ y ^ 4 * t ^ 3 * 1 <= y ^ 4 * t ^ 3 * t)
      by (split; monotone).
    assert (H * (10 * (y * t) ^ 3 + 4 * y ^ 4 * t ^ 3) <= H * (c_b * (H * iota))).
    { apply Rmult_le_compat_l; [lra |]. transitivity (400 * (H * iota)); [lra | monotone]. }
    clear_denominators. lra.
  Qed.

  Lemma hoeffding_covers W log : (1 <= length log)%nat -> in_bounds (- H) H W log ->
    calm (law k) (10 * iota) (fun n => eta_weight H n (length log)) (2 * H / #|log|) W H log ->
    - hoeffding (length log) <= average H (fun _ => error (law k) W) log <= hoeffding (length log).
  Proof.
    intros visited W_range calm.
    destruct (radius_facts H #|log|) as [[e_nonneg e_le] e_square]; [easy | positivity |].
    apply Rabs_le_iff. etransitivity.
    { exact (calm_range _ _ _ _ _ _ (eta_weights H H_ge_1 _)
        (eta_weights_total H H_ge_1 _ visited) e_nonneg e_square W H W_range calm). }
    unfold hoeffding_bonus. replace (H ^ 3 * iota / #|log|) with (H ^ 2 * (iota / #|log| * H)) by lra.
    rewrite sqrt_mult_alt, sqrt_pow2, sqrt_mult_alt by positivity.
    transitivity (2 * H * (7 * (sqrt (iota / #|log|) * sqrt H))); [monotone |].
    assert (0 <= (c_b - 14) * H * (sqrt (iota / #|log|) * sqrt H)) by positivity. lra.
  Qed.

  (** Freedman's bound, with the true variance, is a quarter of the bonus with the sampled one. *)
  Lemma bernstein_covers g u W log : let N := length log in let e := radius g N in
    1 <= g <= H -> (1 <= N)%nat -> weights u (2 * g / N) N -> sum (range 1 N) u = 1 ->
    in_bounds (- H) H W log ->
    calm (law k) (10 * iota) u (2 * g / N) W H log ->
    calm (law k) (10 * iota) u (2 * g / N) (squared W) (H ^ 2) log ->
    4 * (e * sqrt (weighted u (scatter (law k) W) log) + H * e ^ 2)
    <= c_b * sqrt (iota / N) * sqrt g * standard_deviation (weighted u (seen W) log)
    (weighted u (seen (squared W)) log)
       + low N.
  Proof.
    intros N e g_range visited bounded one W_range first second.
    destruct (radius_facts g N) as [[e_nonneg e_le] e_square]; [lra | positivity |].
    generalize (empirical_freedman _ _ _ _ _ _ bounded one e_nonneg e_square W H W_range first second).
    generalize (radius_low g N g_range visited). fold e in e_le, e_nonneg |- *.
    assert (sd_nonneg := standard_deviation_nonneg (weighted u (seen W) log)
      (weighted u (seen (squared W)) log)).
    set (sd := standard_deviation _ _) in *. apply (Rmult_le_compat_r sd _ _ sd_nonneg) in e_le.
    assert (0 <= (c_b - 28) * (sqrt (iota / N) * sqrt g) * sd) by positivity. lra.
  Qed.

  Let envelope log : R := sqrt (40 * iota * sum log (scatter (law k) (anchor k))) + 40 * H * iota.

  Lemma envelope_is log : (1 <= length log)%nat ->
    radius 1 #|log| * sqrt (weighted (fun _ => 1 / #|log|) (scatter (law k) (anchor k)) log)
    + H * radius 1 #|log| ^ 2
    = envelope log / #|log|.
  Proof.
    intros visited. unfold radius, envelope. rewrite pow2_sqrt, <- sqrt_mult_alt, weighted_flat by positivity.
    set (v := sum _ _).
    replace (_ * (1 / #|log| * v)) with ((1 / #|log|) ^ 2 * (40 * iota * v)) by (field; positivity).
    rewrite sqrt_mult_alt, sqrt_pow2 by positivity. lra.
  Qed.

  Lemma mean_error_le log : sound log -> (1 <= length log)%nat ->
    - (envelope log / #|log|) <= mean_error log <= envelope log / #|log|.
  Proof.
    intros good visited. destruct (radius_facts 1 #|log|) as [[e_nonneg _] e_square]; [lra | positivity |].
    apply Rabs_le_iff. unfold mean_error. rewrite <- envelope_is, <- weighted_flat by easy.
    apply (calm_root _ _ _ _ _ _ e_nonneg e_square); [now apply sound_bounds |].
    now apply (so_far_now _ _ (ever_quiet _ good)).
  Qed.

  Lemma width_covers log : sound log -> (1 <= length log)%nat ->
    0 <= envelope log / #|log| /\
    Rabs (average H (fun _ => error (law k) (advantage k)) log) + 2 * (envelope log / #|log|)
    <= cell_width H c_b iota (cell_of k log) + low (length log).
  Proof.
    intros good visited. split; [unfold envelope; positivity |].
    destruct (so_far_now _ _ (ever_quiet _ good) visited) as (_ & _ & adv & adv2 & ref & ref2 & _).
    destruct (sound_bounds good) as (_ & _ & adv_range & ref_range).
    destruct (radius_facts H #|log|) as [[e_nonneg _] e_square]; [lra | positivity |].
    assert (1 <= H <= H /\ 1 <= 1 <= H) as [long brief] by lra.
    generalize (calm_root _ _ _ _ _ _ e_nonneg e_square _ _ adv_range adv), (low_nonneg _ visited),
      (bernstein_covers H _ _ log long visited (eta_weights H H_ge_1 _)
      (eta_weights_total H H_ge_1 _ visited) adv_range adv adv2),
      (bernstein_covers 1 _ _ log brief visited (flat_weights _) (flat_total _ visited) ref_range ref ref2).
    cbv zeta. rewrite envelope_is, !weighted_flat, sqrt_1 by easy. unfold cell_width, width.
    rewrite visited_is, stats_are.
    destruct (moments_are H (seen (anchor k)) (seen (advantage k)) log) as (-> & -> & -> & ->).
    destruct (Nat.eqb_spec (length log) 0); [lia |]. unfold average, weighted, squared, seen.
    set (sd := standard_deviation (along _ _) _). set (sd' := standard_deviation _ _).
    assert (0 <= c_b * sqrt (iota / #|log|) * sqrt H * sd /\ 0 <= c_b * sqrt (iota / #|log|) * sd')
      by (unfold sd, sd'; positivity).
    lra.
  Qed.

  Lemma mean_error_covered log : sound log -> (1 <= length log)%nat ->
    mean_error log <= cell_width H c_b iota (cell_of k log) + low (length log).
  Proof.
    intros good visited. generalize (mean_error_le log good visited), (width_covers log good visited).
    generalize (Rabs_pos (average H (fun _ => error (law k) (advantage k)) log)). lra.
  Qed.

  (** The even mean of the references is worth [N] visits, not [N / H]. *)
  Lemma lag_covered log : sound log -> (1 <= length log)%nat ->
    Rabs (average H (fun _ => error (law k) (advantage k)) log) - average H lag log
    <= cell_width H c_b iota (cell_of k log) + low (length log).
  Proof.
    intros good visited. destruct (width_covers log good visited) as [_ covers].
    enough (average H (fun l v => -1 * lag l v) log <= 2 * envelope log / #|log|) as bound
      by (rewrite average_scale in bound; lra).
    etransitivity; [| apply (average_inverses H H_ge_1); [unfold envelope; positivity | easy]].
    apply (average_le H H_ge_1); intros l v before. pose proof (sound_before good before) as earlier.
    generalize (lag_range v l earlier), (mean_error_le _ earlier ltac:(cbn; lia)).
    enough (envelope (v :: l) / #|v :: l| <= envelope log / #|v :: l|) by (cbn [length] in *; lra).
    unfold envelope. monotone. apply (sum_before _ before). intros. apply Var_nonneg.
  Qed.

  Lemma reference_optimistic log : sound log -> (1 <= length log)%nat -> backed_up <= Q_ref (cell_of k log).
  Proof.
    intros good visited.
    assert (four_terms : average H (fun l v => error (law k) (advantage k) v + lag l v
      + low (length l).+1) log <= height log).
    { rewrite (unroll H H_ge_1 _ _ height_step log visited). apply (average_le H H_ge_1); intros l v before.
      assert (E (law k (fst v)) (best k (fst v)) <= E (law k (fst v)) (upper k (fst v))).
      { apply E_le. apply (in_range_at _ good), (precedes_in v before), in_eq. }
      unfold target, error, expected, seen, miss, advantage. rewrite !E_minus. lra. }
    rewrite !average_plus in four_terms.
    generalize (lag_covered log good visited), (average_bonuses log visited).
    unfold height in four_terms. set (noise := average H _ log) in *.
    unfold Rabs. destruct (Rcase_abs _); lra.
  Qed.

  Lemma hoeffding_encloses log : sound log -> (1 <= length log)%nat ->
    Q_lcb (cell_of k log) <= backed_up <= Q_ucb (cell_of k log).
  Proof.
    intros good visited. destruct (so_far_now _ _ (ever_quiet _ good) visited) as [calm _].
    apply (hoeffding_covers _ _ visited (proj1 (sound_bounds good))) in calm.
    assert (sign : forall (z : R) Q W,
      (forall v l, z * (Q (v :: l) - backed_up) = blend (eta H (length l).+1) (z * (Q l - backed_up))
                                                    (z * (W v - mean_best) + hoeffding (length l).+1)) ->
      (for_all v in log, z * seen (best k) v <= z * W v) ->
      z * average H (fun _ => error (law k) (best k)) log + hoeffding (length log)
      <= z * (Q log - backed_up)).
    { intros z Q W step beyond. rewrite (unroll H H_ge_1 (fun l => z * (Q l - backed_up)) _ step log visited).
      rewrite average_plus, <- average_scale. apply Rplus_le_compat; [| now apply average_bonuses].
      apply (average_le H H_ge_1); intros l v before.
      specialize (beyond v (precedes_in v before (in_eq _ _))).
      unfold error. change (expected _ _ v) with mean_best. lra. }
    split; [generalize (sign (-1) (fun l => Q_lcb (cell_of k l)) (seen (lower k))) |
            generalize (sign 1 (fun l => Q_ucb (cell_of k l)) (seen (upper k)))]; clear sign; intros bound.
    all: lapply bound; [clear bound; intros bound; lapply bound; [lra |] |].
    1, 3: intros v v_in; generalize (in_range_at _ good v v_in (snd v)); unfold readable, seen; lra.
    all: intros v l; cbn [cell_of visit Q_lcb Q_ucb]; rewrite visited_is;
      unfold blend, backed_up, seen, lower, upper; ring.
  Qed.

  Theorem site_enclosed log : 0 <= backed_up <= H -> sound log ->
    Q_lcb (cell_of k log) <= backed_up <= Q_est (cell_of k log).
  Proof.
    intros truth. induction log as [| v log IH]; intros good; [exact truth |].
    destruct (hoeffding_encloses _ good) as [below above]; [cbn; lia |]. split; [exact below |].
    apply Rmin_glb; [apply Rmin_glb; [apply (reference_optimistic _ good); cbn; lia | exact above] |].
    apply IH, (sound_before good), precedes_cons, precedes_refl.
  Qed.
End Site.
