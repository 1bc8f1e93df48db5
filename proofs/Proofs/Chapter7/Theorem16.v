(** Independent transitions are well sampled (Proposition 7.C), and so Lemmas 64 and 65 and Theorem 16. *)
From Thesis Require Export Definitions.Offline Definitions.RobustCoverageDiscounted Proofs.Chapter7.Operator.
From Thesis Require Import Statements.Chapter7.Discounted.
From Thesis Require Proofs.Chapter5.Theorem9.

Lemma twice_states (S : finite) N : 2 <= N -> 2 <= N * #|S|.
Proof. generalize (card_ge_1 S). nra. Qed.

Theorem book_7_c : Statements.proposition_7_c.
Proof.
  intros S A gamma M d_b N sigma delta L sigma_pos delta_range N_large burnt. apply Rle_ge.
  pose proof (log_over_risk _ delta N_large delta_range : 1 / 2 <= L) as L_large.
  pose proof (card_ge_1 S) as S_large.
  assert (N_pos : 0 < N) by nra. assert (risk : exp (- L) / 4 * N <= delta / 4).
  { unfold L. rewrite exp_neg_ln by positivity.
    transitivity (delta / 4 / #|S|); [apply Req_le; field; lra | clear_denominators; nra]. }
  apply (likely_impl (a := exp (- L) / 4 * N + exp (- L) / 4 * N)) with (3 := fun D good => good); [| lra].
  apply (Theorem9.given_counts M d_b N _ _ (fun pairs =>
    for_all s in S, for_all a in A, has_eighth (N * d_b (s, a)) (occurrences pairs (s, a))));
      [| positivity |].
  - rewrite <- (pair_risks d_b). apply union_bound; intros s _. apply union_bound; intros a _.
    assert (0 <= N * d_b (s, a)) by positivity.
    apply (count_has_eighth L L_large _ _ _ _ (kernel M s a)); auto. lra.
  - intros pairs counts _. apply table_well_sampled; try (assumption || lra).
    intros s a. apply counts; apply complete.
Qed.

Section Sure.
  Context {S A : finite} {gamma : R} (M : mdp S A gamma) (d_b : distr (S * A)) (sigma c_b delta N : R).
  Variable D : dataset S A.
  Let H := 1 / (1 - gamma).
  Let L := ln ((1 + sigma) * N ^ 3 * #|S| / ((1 - gamma) * delta)).
  Let L_penalty := ln (2 * (1 + sigma) * N ^ 3 * #|S| / ((1 - gamma) * delta)).
  Hypotheses (sigma_pos : 0 < sigma) (c_large : 4 <= c_b) (delta_range : 0 < delta < 1) (N_large : 2 <= N).
  Hypothesis good :
    forall s a, well_sampled sigma (ln (N * #|S| / delta)) (N * d_b (s, a)) (kernel M s a) (D s a).
  Let gamma_range := discount_range M.
  Let centre := @KL_centred S sigma (Rlt_le _ _ sigma_pos).
  Local Notation b s a := (penalty gamma sigma c_b delta N (D s a)).

  Lemma horizon_large : 1 <= H.
  Proof. unfold H. clear_denominators. lra. Qed.

  Lemma logs_range : 1 / 2 <= ln (N * #|S| / delta) <= L_penalty /\ L_penalty <= 10 / 9 * L ^ 2.
  Proof.
    pose proof (log_over_risk _ delta (twice_states S N N_large) delta_range) as small_log.
    assert (ln (N * #|S| / delta) + 2 * ln 2 <= L).
    { replace (2 * ln 2) with (ln (2 ^ 2)) by (rewrite ln_pow by lra; cbn; lra).
      rewrite <- ln_mult by positivity.
      apply ln_le; [positivity |]. pose proof horizon_large.
      transitivity (N * #|S| / delta * (N ^ 2 * ((1 + sigma) * H))); [| apply Req_le; unfold H; field; lra].
      apply Rmult_le_compat_l; [positivity |]. rewrite <- (Rmult_1_r (2 ^ 2)). monotone. nra. }
    replace L_penalty with (ln 2 + L)
      by (unfold L, L_penalty; rewrite <- ln_mult by positivity; f_equal; lra).
    pose proof ln_2_range. assert (3 / 2 <= L) by lra. nra.
  Qed.

  Lemma penalty_covers s a W : norm W <= H ->
    Rabs (observed_worst sigma (D s a) W - worst (KL sigma) (kernel M s a) W) <= b s a - 2 / (sigma * N).
  Proof.
    intros bounded. assert (mean_nonneg : 0 <= N * d_b (s, a)) by positivity. pose proof horizon_large.
    destruct (error_le sigma_pos mean_nonneg (good s a) c_b H W c_large bounded) as [crude fine].
    unfold penalty. fold H L_penalty. destruct (D s a) as [| x xs]; [lra |]. specialize (fine ltac:(easy)).
    assert (0 < rarest_count (x :: xs)) by now apply rarest_count_pos.
    assert (0 <= 4 * H / (sigma * N)) by positivity.
    assert (c_b * H / sigma * sqrt (ln (N * #|S| / delta) / rarest_count (x :: xs))
      <= c_b * H / sigma * sqrt (L_penalty / rarest_count (x :: xs))).
    { apply Rmult_le_compat_l, sqrt_le_1_alt; [positivity |]. pose proof logs_range. monotone. }
    apply Rmin_case; lra.
  Qed.

  (** The two small terms at most double the penalty's bound. *)
  Lemma penalty_le s a P_star : 0 < d_b (s, a) -> 0 < P_star <= rarest (kernel M s a) ->
    b s a <= 2 * c_b * H / sigma * sqrt (25 / 3 * L_penalty / (P_star * N) / d_b (s, a)).
  Proof.
    intros covered P_range.
    destruct (rarest_count_large (good s a) P_star) as [seen large]; [positivity .. |].
    destruct logs_range as [logs _]. pose proof horizon_large as H_large. set (root := sqrt (_ / d_b (s, a))).
    assert (small : 2 / N <= root).
    { apply le_sqrt_of_square; [positivity |].
      generalize (mass_range d_b (s, a)), (rarest_range (kernel M s a)).
      intros d_range rare_range. assert (P_star * d_b (s, a) <= 1) by nra.
      transitivity (4 / N / N); [apply Req_le; field; lra |].
      transitivity (25 / 3 * L_penalty / N / (P_star * d_b (s, a))).
      - apply Rmult_le_compat; try (apply Rlt_le, Rinv_0_lt_compat; lra); [positivity | monotone |].
        apply Rinv_le_contravar; [positivity | lra].
      - apply Req_le. field. lra. }
    assert (main : sqrt (L_penalty / rarest_count (D s a)) <= root).
    { apply sqrt_le_1_alt. transitivity (L_penalty / (3 / 25 * P_star * (N * d_b (s, a)))); [monotone |].
      apply Req_le. field. lra. }
    transitivity (c_b * H / sigma * sqrt (L_penalty / rarest_count (D s a)) + (2 * H + 1) / sigma * (2 / N)).
    - unfold penalty. fold H L_penalty. destruct (D s a); [easy |].
      etransitivity; [apply Rplus_le_compat_r, Rmin_l |]. apply Req_le. field. lra.
    - transitivity (c_b * H / sigma * root + c_b * H / sigma * root); [| lra]. monotone. nra.
  Qed.

  Variable sweeps : nat.
  Hypothesis enough_sweeps : gamma ^ sweeps / (1 - gamma) <= 1 / (sigma * N).
  Let Q := Q_hat gamma sigma c_b delta N (reward M) D sweeps.
  Let V s := maximum (Q s).

  Lemma backup_sandwich s a : 0 <= robust_backup (KL sigma) M V s a - Q s a <= 2 * b s a.
  Proof.
    destruct (shi_lem_22 S A gamma sigma c_b delta N (reward M) D) as (_ & Q_fix & is_fixed & bounded & _);
      try (apply reward_range || lra).
    pose proof (fun m => shi_lem_23 S A gamma sigma c_b delta N (reward M) Q_fix D m gamma_range sigma_pos
      ltac:(lra) delta_range ltac:(lra) (reward_range M) is_fixed) as near.
    pose proof (iterates_rise gamma sigma c_b delta N (reward M) D gamma_range sigma_pos sweeps) as rising.
    assert (V_range : forall x, 0 <= V x <= H).
    { intros x. unfold V, maximum. set (y := argmax _).
      generalize (rising x y), (near sweeps x y), (bounded x y).
      unfold Q, H. lra. }
    assert (error : norm V <= H) by (apply norm_le; intros x; specialize (V_range x); lra).
    apply (penalty_covers s a), Rabs_le_iff in error. assert (small : 0 < 1 / (sigma * N)) by positivity.
    generalize (rising s a), (near sweeps s a), (near sweeps.+1 s a).
    change (Q_hat _ _ _ _ _ _ _ sweeps.+1) with (pessimistic_bellman gamma sigma c_b delta N (reward M) D Q).
    fold Q. unfold pessimistic_bellman, robust_backup. change (fun s' => maximum (Q s')) with V.
    destruct (worst_range centre (kernel M s a) V_range) as [W_nonneg _].
    set (W := worst _ _ V) in *. set (W_hat := observed_worst _ _ V) in *.
    assert (- (b s a - 2 / (sigma * N)) <= gamma * (W_hat - W) <= b s a - 2 / (sigma * N))
      by (clear - error gamma_range; nra).
    assert (0 <= gamma * W) by positivity. generalize (reward_range M s a). unfold Rmax.
    destruct Rle_dec; lra.
  Qed.

  Variable pi_hat : S -> A.
  Hypothesis is_greedy : forall s, Q s (pi_hat s) = V s.

  Lemma pessimism s : V s <= robust_value (KL sigma) M (pure pi_hat) s.
  Proof.
    apply (le_robust_value centre); intros x. rewrite E_pure.
    generalize (backup_sandwich x (pi_hat x)), (is_greedy x). lra.
  Qed.

  (** Follow [pi] under the rows that are the worst for the learner's own values. *)
  Lemma gap_le_penalties rho (pi : S -> A) : exists P (d : distr S), admissible (KL sigma) M P /\
    (forall s, occupancy (with_kernel M P) rho (pure pi) s = d s) /\
    E rho (robust_value (KL sigma) M (pure pi)) - E rho V <= H * (2 * E[s ~ d](b s (pi s))).
  Proof.
    destruct (finite_choice_2 _ (fun s a =>
      proj2 (proj2 (proj2 (shi_lem_56 S sigma (kernel M s a) V sigma_pos)))))
      as [P worst_rows].
    assert (allowed : admissible (KL sigma) M P) by (intros s a; apply worst_rows).
    destruct (occupancy_distr (with_kernel M P) rho (pure pi)) as (d & d_eq & means).
    exists P, d. do 2 (split; [assumption |]). rewrite <- E_scale, means, <- E_minus.
    rewrite <- Rmult_assoc. replace (H * (1 - gamma)) with 1 by (unfold H; field; lra). rewrite Rmult_1_l.
    apply E_le; intros s. transitivity (value (with_kernel M P) (pure pi) s - V s).
    { generalize (robust_value_le_value centre M (pure pi) P s allowed). lra. }
    rewrite value_minus. apply (discounted_monotone gamma_range); intros x. rewrite E_pure.
    generalize (backup_sandwich x (pi x)), (le_maximum (Q x) (pi x) : _ <= V x). unfold backup, robust_backup.
    cbn [with_kernel kernel reward]. rewrite (proj2 (worst_rows x (pi x))). lra.
  Qed.

  Theorem sure_gap rho (pi : S -> A) C P_star : covers_robustly C (KL sigma) M rho (pure pi) d_b ->
    0 < P_star -> (forall s, P_star <= rarest (kernel M s (pi s))) ->
    E rho (robust_value (KL sigma) M (pure pi)) - E rho (robust_value (KL sigma) M (pure pi_hat))
    <= 18 * c_b * H ^ 2 / sigma * sqrt (#|S| * C * L ^ 2 / (P_star * N)).
  Proof.
    intros covered P_pos P_le. pose proof (E_le rho _ _ pessimism) as below.
    pose proof horizon_large as H_large.
    destruct (gap_le_penalties rho pi) as (P & d & allowed & d_eq & gap). pose proof logs_range as logs.
    enough (H * (2 * E[s ~ d](b s (pi s)))
      <= H * (2 * (2 * c_b * H / sigma * (9 / 2 * sqrt (#|S| * C * L ^ 2 / (P_star * N)))))) by lra.
    do 2 (apply Rmult_le_compat_l; [lra |]).
    destruct (mean_penalty d (fun s => d_b (s, pi s)) (fun s => b s (pi s)) C (2 * c_b * H / sigma)
      (25 / 3 * L_penalty / (P_star * N))) as [C_pos mean_le]; try positivity;
        auto using mass_nonneg, penalty_le.
    - intros s. apply penalty_nonneg; lra.
    - eapply covered_states; [| exact (covered P allowed)]. intros s. cbn [uncurry]. unfold pair_occupancy.
      rewrite d_eq. unfold mass at 2, Pr. rewrite E_pure. case_indicators; easy || lra.
    - etransitivity; [exact mean_le |]. apply Rmult_le_compat_l, root_le; try positivity.
      transitivity (#|S| * C / (P_star * N) * (50 / 3 * L_penalty)); [lra |].
      transitivity (#|S| * C / (P_star * N) * (81 / 4 * L ^ 2)); monotone.
  Qed.
End Sure.

Theorem shi_lem_64 : Statements.lemma_64.
Proof.
  intros S A gamma M d_b N sigma c_b delta L sigma_pos c_large delta_range N_large burnt. apply Rle_ge.
  pose proof (twice_states S N N_large) as size_large.
  eapply likely_impl; [apply Rge_le, (book_7_c S A gamma M d_b N sigma delta); assumption | lra |].
  intros D good s a. split.
  - intros Q V _ _. now apply (penalty_covers M d_b).
  - intros covered. apply (rarest_between (log_over_risk _ delta size_large delta_range) (good s a)).
    positivity.
Qed.

Theorem shi_lem_65 : Statements.lemma_65.
Proof.
  intros S A gamma M d_b N sigma c_b delta L H sigma_pos c_large delta_range N_large burnt. apply Rle_ge.
  destruct (Rlt_le_dec #|S| 2) as [small | several].
  - (* With one state, every worst case is the value of that state. *)
    pose proof (only_element S small) as one.
    apply likely_always; [lra |]. intros D s a V seen bounded. pose proof (norm_nonneg V) as norm_ge.
    assert (constant : forall p, V s <= worst (KL sigma) p V <= V s).
    { intros p. apply (worst_range (KL_centred sigma (Rlt_le _ _ sigma_pos))). intros x. rewrite (one x s).
      lra. }
    transitivity 0; [| positivity]. apply Rabs_le_iff. destruct (D s a) as [| x xs]; [easy |].
    cbn [observed_worst].
    generalize (constant (kernel M s a)), (constant (empirical (x :: xs))). lra.
  - eapply likely_impl; [apply Rge_le, (book_7_c S A gamma M d_b N sigma delta); assumption || nra | lra |].
    intros D good s a V seen bounded. assert (mean_nonneg : 0 <= N * d_b (s, a)) by positivity.
    now apply (error_le sigma_pos mean_nonneg (good s a)).
Qed.

Theorem shi_thm_16 : Statements.theorem_16.
Proof.
  intros S A gamma M rho d_b N sweeps pi sigma c_b delta C P_star L H sigma_pos c_large delta_range N_large.
  intros enough_sweeps is_optimal covered P_pos P_le burnt. apply Rle_ge.
  pose proof (twice_states S N N_large) as size_large.
  eapply likely_impl; [apply Rge_le, (book_7_c S A gamma M d_b N sigma delta); assumption | lra |].
  intros D good Q pi_hat is_greedy. rewrite <- (E_ext rho _ _ is_optimal).
  now apply (sure_gap M d_b sigma c_b delta N D) with (sweeps := sweeps).
Qed.
