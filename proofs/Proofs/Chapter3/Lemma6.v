(** Lemma 6. The weights of the third term have a closed form, so no union over final counts is needed. *)
From Thesis Require Export Proofs.Chapter3.Lemma5.
From Thesis Require Import Statements.Chapter3.ThreeTerms.

Section Bounds.
  Context {G : game} {large : tuned} (history : list States).
  Hypothesis usual : typical history.
  Let H_ge_1 := H_ge_1.
  Let c_b_large := c_b_large.
  Let iota_large := iota_large.
  Local Notation B := (cell_width H c_b iota).
  Local Notation n := (#|States| * #|Actions|).

  Lemma growth_at (k : @site States Actions) : In k (sites H) -> 1 <= growth H (step_of k) <= 3.
  Proof. intros h_in%in_sites%in_range. apply growth_range; [apply H_pos | lia]. Qed.

  Lemma quarter_term :
    H ^ 3 * fourth_root n ^ 3 * fourth_root K * iota <= leading + H ^ 4 * sqrt H * n * iota ^ 2.
  Proof.
    assert (q_large : 1 / 2 <= sqrt iota) by (apply le_sqrt_of_square; lra).
    pose proof (one_le_sqrt H H_ge_1) as h_large.
    assert (0 <= n /\ 0 <= H /\ 0 <= iota) as (pairs & steps & risk) by positivity. unfold leading.
    generalize (fourth_root_power n pairs), (fourth_root_power K (pos_INR _)), (pow2_sqrt H steps),
      (pow2_sqrt iota risk).
    generalize (fourth_root_nonneg n), (fourth_root_nonneg K). generalize (fourth_root n) (fourth_root K).
    intros a b a_pos b_pos.
    set (h := sqrt H) in *. set (q := sqrt iota) in *. clearbody h q. intros <- <- <- <-.
    replace (sqrt _) with (h ^ 3 * a ^ 2 * b ^ 2 * q) by (symmetry; apply sqrt_lem_1; [positivity .. | ring]).
    assert (0 <= h ^ 3 * a ^ 2 * q * (b - h ^ 3 * a * q / 2) ^ 2 /\ 0 <= h ^ 9 * a ^ 4 * q ^ 3 * (q - 1 / 4))
      by positivity. lra.
  Qed.

  Lemma R_1_le : R_1 M K c_b iota history <= 25 * c_b * (leading + H ^ 4 * sqrt H * n * iota ^ 2).
  Proof.
    lapply (grown_loss_balanced _ usual); [intros [noise _]%Rabs_le_iff |].
    2: { intros v v_in x. destruct (in_played H_pos v_in) as [[_ next]%step_and_next _].
         generalize (growth_at _ (site_played v_in)), (shortfall_range pi M (fst v) _ x next).
         unfold on_path, grown_loss, loss. cbn [site_of step_of fst]. nra. }
    unfold R_1. rewrite (sum_ext (played H history) _ (error (next_law M pi) (on_path grown_loss))).
    2: { intros v _. unfold error, seen, expected, on_path, grown_loss. rewrite E_scale.
         unfold loss, shortfall, pi. cbn [site_of step_of fst]. ring. }
    set (each := H * n + _). assert (0 <= each) by (unfold each; positivity).
    assert (start_up : \sum_(h in range 1 H) growth H h * each <= \sum_(h in range 1 H) 3 * each).
    { apply sum_le; intros h h_in%in_range. monotone. apply growth_range; [apply H_pos | lia]. }
    rewrite sum_const, size_range in start_up. pose proof (one_le_sqrt H H_ge_1).
    destruct noise_scale as [? ?].
    pose proof quarter_term as quarter. apply (Rmult_le_compat_l c_b) in quarter; [| lra].
    assert (10 * leading <= c_b * leading) by monotone.
    assert (H ^ 2 * n * (12 * 1 ^ 2 * 1 * (1 / 2) ^ 2) <= H ^ 2 * n * (c_b * H ^ 2 * sqrt H * iota ^ 2))
      by monotone.
    unfold each in * |- *. lra.
  Qed.

  Lemma R_2_le : R_2 M c_b iota history <= 42 * c_b * leading + 5100 * c_b ^ 2 * (H ^ 4 * n * iota ^ 2).
  Proof.
    transitivity (\sum_(k in sites H) 3 * budget k (log_of k history));
      [| rewrite sum_scale; generalize (budget_total _ usual); lra].
    change (R_2 _ _ _ _)
      with (@total _ _ H pi (fun k v => growth H (step_of k) * B (cell_at k (fst v))) history).
    rewrite (by_sites pi H_pos). apply sum_le; intros k k_in.
    destruct (logs_sound _ usual k k_in) as [good short].
    assert (nonneg : forall c, 0 <= B c) by (intros c; apply width_nonneg; lra). fold log_of.
    rewrite sum_scale, (sum_of_cells k B) by easy.
    pose proof (growth_at k k_in). apply Rmult_le_compat; [lra | now apply along_nonneg | lra |].
    generalize (widths k k_in _ good short), (along_shift (fun l => B (cell_of k l)) (log_of k history)),
      (nonneg (cell_of k (log_of k history))).
    change (B (cell_of k [])) with 0. lra.
  Qed.

  (** The part of the weights that depends on the final count multiplies one average, which the bonuses
      cover. *)
  Lemma last_average k log : In k (sites H) -> sound k log -> (length log <= K * H.+1)%nat ->
    - (#|log| / H * average H (bracket k) log) <= 2 * cost k log.
  Proof.
    intros k_in good short. destruct (cost_large k log) as [? ?].
    destruct (Nat.eq_dec (length log) 0) as [-> | visited]; [cbn [INR]; lra |].
    apply Nat.neq_0_lt_0 in visited. assert (N_pos : 0 < #|log|) by positivity.
    set (low := lower_order_bonus H c_b iota).
    destruct (so_far_now _ _ (ever_quiet _ _ good) visited) as (_ & calm & _).
    apply (hoeffding_covers k _ _ visited (proj1 (proj2 (sound_bounds k good)))) in calm.
    transitivity (#|log| / H * (hoeffding_bonus H c_b iota (length log)
      + (B (cell_of k log) + low (length log)))).
    { rewrite Ropp_mult_distr_r. apply Rmult_le_compat_l; [positivity |]. unfold bracket.
      rewrite (average_minus H (lag k) (fun _ => error (law k) (miss k))).
      generalize (lag_covered k log good visited),
        (Rabs_pos (average H (fun _ => error (law k) (advantage k)) log)). unfold low. lra. }
    assert (#|log| / H * hoeffding_bonus H c_b iota (length log) = c_b * sqrt iota * sqrt #|log| * sqrt H).
    { rewrite hoeffding_is by (easy || lra). replace (H ^ 3 * iota) with (H ^ 2 * (H * iota)) by ring.
      rewrite sqrt_mult_alt, sqrt_pow2, sqrt_mult_alt by positivity.
      rewrite <- (pow2_sqrt #|log|) at 1 by lra. field. positivity. }
    assert (#|log| * low (length log) <= cost k log).
    { etransitivity; [| now apply lags]. rewrite <- along_const.
      apply along_le_on; intros l v before%precedes_length.
      apply bonuses_fall. cbn in before. lia. }
    assert (0 <= B (cell_of k log) /\ 0 <= low (length log)) as [? ?]
      by (split; [apply width_nonneg; lra | now apply low_nonneg]).
    assert (#|log| / H * (B (cell_of k log) + low (length log))
      <= #|log| / 1 * (B (cell_of k log) + low (length log))) by monotone.
    generalize (budget_large k log), (widths k k_in log good short). lra.
  Qed.

  Lemma R_3_le : R_3 M c_b iota history <= 18 * \sum_(k in sites H) cost k (log_of k history) + 10 * leading.
  Proof.
    pose proof (skip_precedes history) as before. rewrite R_3_is. set (early := skipn _ _) in *.
    etransitivity; [| apply Rplus_le_compat_l, (miss_noise _ usual early before)].
    rewrite !(by_sites pi H_pos), <- sum_scale, <- sum_plus. apply sum_le; intros k k_in. fold log_of.
    rewrite (thirds k before), !sum_scale, (growth_next (proj1 (in_sites k) k_in)).
    apply (visits_precede (fun past => same (site_of H pi past) k)) in before.
    change (precedes (log_of k early) (log_of k history)) in before.
    destruct (logs_sound _ usual k k_in) as [good short]. apply (sound_before k good) in before as fine.
    pose proof (Nat.le_trans _ _ _ (precedes_length before) short) as brief. set (l := log_of k early) in *.
    pose proof (last_average k l k_in fine brief) as last.
    pose proof (proj2 (lags k k_in l fine brief)) as lagged.
    rewrite brackets_split. destruct (cost_large k l) as [? ?].
    assert ((1 + 1 / H) * along (lag k) l <= (1 + 1 / H) * (2 * cost k l)) by monotone.
    assert (1 / H * cost k l <= 1 / 1 * cost k l) by monotone. pose proof (growth_at k k_in).
    pose proof (cost_before k _ _ before).
    assert (growth H (step_of k) * ((1 + 1 / H) * along (lag k) l - #|l| / H * average H (bracket k) l)
      <= growth H (step_of k) * (6 * cost k l))
      by (apply Rmult_le_compat_l; lra).
    assert (growth H (step_of k) * cost k l <= 3 * cost k (log_of k history)) by monotone. lra.
  Qed.

  Lemma three_bounds : let C_r := 100000 * c_b ^ 2 in
    R_1 M K c_b iota history <= C_r * (leading + H ^ 4 * sqrt H * n * iota ^ 2) /\
    R_2 M c_b iota history <= C_r * (leading + H ^ 4 * n * iota ^ 2) /\
    R_3 M c_b iota history <= C_r * (sqrt (H ^ 2 * n * (K * H) * iota ^ 4) + H ^ 6 * n * iota ^ 3).
  Proof.
    intros C_r. destruct noise_scale as [X_pos _].
    assert (c_b * 1 * leading <= c_b * c_b * leading) by monotone.
    assert (1 * leading <= c_b * leading) by monotone. repeat split.
    - etransitivity; [exact R_1_le |]. apply Rmult_le_compat_r; [positivity | unfold C_r; nra].
    - assert (0 <= c_b ^ 2 * (H ^ 4 * n * iota ^ 2)) by positivity. generalize R_2_le. unfold C_r. lra.
    - assert (0 <= c_b ^ 2 * (H ^ 6 * n * iota ^ 3)) by positivity.
      generalize R_3_le, (cost_total _ usual), (Rmult_le_compat_l _ _ _ (pow2_ge_0 c_b) leading_le).
      unfold C_r. lra.
  Qed.
End Bounds.

Theorem shi_lem_6 : Statements.lemma_6.
Proof.
  intros S A h_max K M start c_b delta iota pi SA C_r c_large delta_range size.
  destruct (run_not_empty size) as [H_pos _].
  apply (@on_typical_paths (Build_game S A h_max K M c_b iota H_pos)); try easy.
  intros large history usual. exact (three_bounds history usual).
Qed.
