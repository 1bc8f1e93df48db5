(** Lemma 61 and Theorem 14: on well sampled data the penalty covers every error, and costs little. *)
From Thesis Require Export Definitions.RobustCoverageEpisodic Math.RobustEpisodic Proofs.Chapter7.Episodes.
From Thesis Require Export Definitions.DRVILCB.
From Thesis Require Import Statements.Chapter7.Episodic.

Section Sure.
  Context {S A : finite} {H : nat} (M : mdp S A H) (d_b : nat -> distr (S * A)) (sigma c_b delta K : R).
  Variable D : dataset S A.
  Let L := ln (K * H * #|S| / delta).
  Hypotheses (sigma_pos : 0 < sigma) (c_large : 4 <= c_b) (K_pos : 0 < K) (L_large : 1 / 2 <= L).
  Hypothesis good :
    for_all h in range 1 H, forall s a, well_sampled sigma L (K * d_b h (s, a)) (kernel M h s a) (D h s a).
  Let centre := @KL_centred S sigma (Rlt_le _ _ sigma_pos).
  Local Notation b h s a := (penalty H sigma c_b delta K (D h s a)).
  Local Notation V := (V_hat H sigma c_b delta K (reward M) D).
  Local Notation Q h := (Q_hat H sigma c_b delta K (reward M) D h (V h.+1)).

  Lemma penalty_nonneg h s a : 0 <= b h s a.
  Proof. unfold penalty. destruct (D h s a); positivity. Qed.

  Lemma penalty_covers h s a W : In h (range 1 H) -> norm W <= H ->
    Rabs (observed_worst sigma (D h s a) W - worst (KL sigma) (kernel M h s a) W) <= b h s a.
  Proof.
    intros h_in bounded. assert (mean_nonneg : 0 <= K * d_b h (s, a)) by positivity.
    destruct (error_le sigma_pos mean_nonneg (good h h_in s a) c_b H W c_large bounded) as [crude fine].
    unfold penalty. destruct (D h s a); [exact crude | apply Rmin_glb; [now apply fine | exact crude]].
  Qed.

  Lemma V_range h s : 0 <= V h.+1 s <= H.
  Proof.
    apply backward_range; [| lia]. intros j W c x W_range. unfold maximum. set (a := argmax _).
    generalize (observed_range sigma sigma_pos (D j x a) W c W_range), (penalty_nonneg j x a),
      (reward_range M j x a).
    unfold Q_hat, Rmax. destruct Rle_dec; lra.
  Qed.

  Lemma backup_sandwich h s a : In h (range 1 H) ->
    0 <= robust_backup (KL sigma) M h (V h.+1) s a - Q h s a <= 2 * b h s a.
  Proof.
    intros h_in.
    assert (bounded : norm (V h.+1) <= H) by (apply norm_le; intros x; generalize (V_range h x); lra).
    apply (penalty_covers h s a _ h_in), Rabs_le_iff in bounded.
    generalize (worst_range centre (kernel M h s a) (V_range h)), (reward_range M h s a).
    unfold robust_backup, Q_hat, Rmax. destruct Rle_dec; lra.
  Qed.

  Lemma V_step h s : In h (range 1 H) -> V h s = maximum (Q h s).
  Proof. intros h_in. unfold V_hat. now rewrite backward_step at 1. Qed.

  Variable pi_hat : nat -> S -> A.
  Hypothesis is_greedy : for_all h in range 1 H, forall s, Q h s (pi_hat h s) = maximum (Q h s).

  Lemma pessimism :
    forall h, (1 <= h <= H.+1)%nat -> forall s, V h s <= robust_value (KL sigma) M (pure pi_hat) h s.
  Proof.
    refine (downward_ind H _ _ _).
    { intros s. unfold V_hat at 1. rewrite backward_end, (robust_value_end centre). lra. }
    intros h h_in later s. rewrite V_step, (robust_value_step centre), E_pure by exact h_in.
    rewrite <- is_greedy by exact h_in.
    generalize (backup_sandwich h s (pi_hat h s) h_in),
      (worst_monotone centre (kernel M h s (pi_hat h s)) _ _ later).
    unfold robust_backup. lra.
  Qed.

  Variables (rho : distr S) (pi : nat -> S -> A).

  (** Follow [pi] under the rows that are nearly the worst for the learner's own values. *)
  Lemma gap_le_penalties B : 0 < H ->
    (forall P, admissible (KL sigma) M P -> for_all h in range 1 H,
       E[s ~ occupancy (with_kernel M P) rho (pure pi) h](b h s (pi h s)) <= B) ->
    E rho (robust_value (KL sigma) M (pure pi) 1) - E rho (V 1) <= H * (2 * B).
  Proof.
    intros H_pos mean_le. apply le_of_le_plus_small; intros e e_pos.
    destruct (nearly_worst_kernel centre M V (e / H)) as (P & allowed & nearly); [positivity |].
    set (gap h s := robust_value (KL sigma) M (pure pi) h s - V h s).
    enough (all : forall h, (1 <= h <= H.+1)%nat ->
      E (occupancy (with_kernel M P) rho (pure pi) h) (gap h) <= (H + 1 - h) * (2 * B + e / H)).
    { rewrite <- E_minus. etransitivity; [apply (all 1%nat); lia |]. apply Req_le. cbn [INR]. field. lra. }
    refine (downward_ind H _ _ _).
    { apply E_at_most; intros s. unfold gap, V_hat. rewrite backward_end, (robust_value_end centre), S_INR.
      lra. }
    intros h h_in later. rewrite E_occupancy_next, S_INR in later by (apply in_range in h_in; lia).
    transitivity (E[s ~ occupancy (with_kernel M P) rho (pure pi) h](
      E[a ~ pure pi h s](E (kernel (with_kernel M P) h s a) (gap h.+1)) + 2 * b h s (pi h s) + e / H)).
    2: { rewrite !E_plus, E_scale, E_const. generalize (mean_le P allowed h h_in). lra. }
    apply E_le; intros s. unfold gap.
    rewrite V_step, (robust_value_step centre), !E_pure, E_minus by exact h_in.
    generalize (le_maximum (Q h s) (pi h s)), (backup_sandwich h s (pi h s) h_in), (nearly h h_in s (pi h s)).
    generalize (worst_le _ _ (robust_value (KL sigma) M (pure pi) h.+1) (allowed h s (pi h s))).
    unfold robust_backup. cbn [with_kernel kernel]. lra.
  Qed.

  Lemma penalty_le h s a P_star :
    In h (range 1 H) -> 0 < d_b h (s, a) -> 0 < P_star <= rarest (kernel M h s a) ->
    b h s a <= c_b * H / sigma * sqrt (25 / 3 * L / (P_star * K) / d_b h (s, a)).
  Proof.
    intros h_in covered P_range.
    destruct (rarest_count_large (good h h_in s a) P_star) as [seen large]; [positivity .. |].
    unfold penalty. destruct (D h s a); [easy |]. etransitivity; [apply Rmin_l |]. fold L.
    apply Rmult_le_compat_l, sqrt_le_1_alt; [positivity |].
    transitivity (L / (3 / 25 * P_star * (K * d_b h (s, a)))); [monotone | apply Req_le; field; lra].
  Qed.

  Theorem sure_gap C P_star : 1 <= H -> covers_robustly C (KL sigma) M rho (pure pi) d_b ->
    0 < P_star -> (for_all h in range 1 H, forall s, P_star <= rarest (kernel M h s (pi h s))) ->
    E rho (robust_value (KL sigma) M (pure pi) 1) - E rho (robust_value (KL sigma) M (pure pi_hat) 1)
    <= 12 * c_b * H ^ 2 / sigma * sqrt (#|S| * C * L ^ 2 / (P_star * K)).
  Proof.
    intros H_large covered P_pos P_le. pose proof (E_le rho _ _ (pessimism 1%nat ltac:(lia))) as below.
    enough (E rho (robust_value (KL sigma) M (pure pi) 1) - E rho (V 1)
      <= H * (2 * (c_b * H / sigma * (6 * sqrt (#|S| * C * L ^ 2 / (P_star * K)))))) by lra.
    apply gap_le_penalties; [lra |]. intros P allowed h h_in.
    edestruct (mean_penalty (occupancy (with_kernel M P) rho (pure pi) h) (fun s => d_b h (s, pi h s))
      (fun s => b h s (pi h s)) C (c_b * H / sigma) (25 / 3 * L / (P_star * K))) as [C_pos mean_le];
      try positivity; auto using mass_nonneg, penalty_nonneg, penalty_le.
    - eapply covered_states; [| exact (covered P allowed h h_in)]. intros s. rewrite pair_mass.
      unfold mass at 2, Pr. rewrite E_pure. case_indicators; easy || lra.
    - etransitivity; [exact mean_le |]. apply Rmult_le_compat_l, root_le; try positivity.
      transitivity (#|S| * C * L / (P_star * K) * (50 / 3)); [lra |].
      transitivity (#|S| * C * L / (P_star * K) * (36 * L)); monotone.
  Qed.
End Sure.

Theorem shi_lem_61 : Statements.lemma_61.
Proof.
  intros S A H M rho_b pi_b K sigma c_b delta d_b L sigma_pos c_large delta_range H_large K_large burnt.
  pose proof (log_large S K H delta delta_range H_large K_large) as L_large. apply Rle_ge.
  eapply likely_impl; [apply Rge_le, (book_7_d S A H M rho_b pi_b K sigma); assumption | lra |].
  intros D good h h_in s a. split.
  - intros V. apply (penalty_covers M d_b); assumption || lra.
  - intros covered. apply (rarest_between L_large (good h h_in s a)). positivity.
Qed.

Theorem shi_thm_14 : Statements.theorem_14.
Proof.
  intros S A H M rho rho_b pi_b K pi sigma c_b delta C P_star d_b L sigma_pos c_large delta_range H_large
    K_large.
  intros is_optimal covered P_pos P_le burnt.
  pose proof (log_large S K H delta delta_range H_large K_large) as L_large. apply Rle_ge.
  eapply likely_impl; [apply Rge_le, (book_7_d S A H M rho_b pi_b K sigma); assumption | lra |].
  intros D good.
  assert (first_step : In 1%nat (range 1 H)) by (apply in_range; split; [lia | now apply INR_le]).
  intros Q pi_hat is_greedy. rewrite <- (E_ext rho _ _ (is_optimal _ first_step)).
  apply (sure_gap M d_b sigma c_b delta K D); assumption || lra.
Qed.
