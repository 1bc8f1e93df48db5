(** Lemmas 50 and 51, and Theorem 12, repaired. *)
From Coq Require Import FunctionalExtensionality.
From Thesis Require Export Proofs.Chapter6.Loss.
From Thesis Require Import Statements.Chapter6.UpperChiSquare.

Lemma doubled_rate sigma L h n : 0 < h -> 0 < n ->
  let z := sqrt ((1 + sigma) * L / n) / h in z <= sqrt (2 * (1 + sigma) * L / (h ^ 2 * n)) <= 3 / 2 * z.
Proof.
  intros h_pos n_pos z. assert (z_nonneg : 0 <= z) by (unfold z; positivity).
  rewrite root_over_square by easy.
  replace (2 * (1 + sigma) * L / n) with (2 * ((1 + sigma) * L / n)) by lra. rewrite sqrt_mult_alt by lra.
  assert (1 <= sqrt 2 <= 3 / 2) by (split; [apply le_sqrt_of_square | apply sqrt_le_of_square]; lra).
  replace (sqrt 2 * _ / h) with (sqrt 2 * z) by (unfold z; lra). nra.
Qed.

Theorem shi_lem_50 : Statements.lemma_50.
Proof.
  intros S A gamma M sigma delta pi N L sigma_pos delta_range N_pos.
  pose proof (discount_range M) as gamma_range.
  assert (L_large : 2 <= L) by (apply log_large; lra).
  pose proof (robust_value_range (ChiSquare_centred sigma ltac:(lra)) M (pure pi)) as V_range.
  eapply likely_iff, likely_impl; [apply every_pair; intros s a | |].
  - exact (at_pair M N s a _ _ (proj1 (likely_iff _ _ _)
      (book_6_g S (kernel M s a) gamma sigma L _ N gamma_range ltac:(lra) L_large N_pos V_range))).
  - unfold L. rewrite exp_neg_ln by positivity. transitivity (delta / 6); [right; field; positivity | lra].
  - intros D close s. apply (Rle_trans _ _ _ (close s (pi s))).
    generalize (doubled_rate sigma L (1 - gamma) N ltac:(lra) ltac:(lra)). cbv zeta. lra.
Qed.

Theorem shi_lem_51 : Statements.lemma_51.
Proof.
  intros S A gamma M sigma delta N L sigma_pos delta_range N_pos.
  pose proof (discount_range M) as gamma_range.
  pose proof (ChiSquare_centred (S := S) sigma ltac:(lra)) as U_ok.
  assert (L_large : 2 <= L) by (apply log_large; nra).
  eapply likely_iff, likely_impl; [apply every_pair; intros s a | |].
  { eapply likely_iff, (book_6_e _ _ _ M _ N s a _ _ U_ok N_pos). intros V V_range.
    apply (book_6_g S (kernel M s a) gamma sigma L V); auto; lra. }
  { unfold L. rewrite exp_neg_ln by positivity. transitivity (delta / 9); [right; field; positivity | lra]. }
  intros D close pi eps_opt s V_pi planning _ accurate. destruct (close s (pi s)) as (V & V_error & near).
  etransitivity; [apply (step_error_at_policy U_ok _ pi _ _ V _ near) |].
  assert (cell : 1 / N / (1 - gamma) <= sqrt ((1 + sigma) * L / N) / (1 - gamma)).
  { monotone. apply inverse_le_root; nra. }
  replace (1 / (2 * N * _)) with (1 / N / (1 - gamma) / 2) by (field; lra).
  generalize (doubled_rate sigma L (1 - gamma) N ltac:(lra) ltac:(lra)),
    (sqrt_pos (sigma * eps_opt / (1 - gamma) ^ 2)).
  cbv zeta. lra.
Qed.

(** In any ball, an error at each step adds up to [1 / (1 - gamma)] times as much. *)
Lemma value_gap_le {S A gamma U} (U_centred : centred U) (M M' : mdp S A gamma) pi e : reward M' = reward M ->
  let V' := robust_value U M' (pure pi) in
  (forall s, Rabs (worst U (kernel M s (pi s)) V' - worst U (kernel M' s (pi s)) V') <= e) ->
  forall s, V' s - robust_value U M (pure pi) s <= e / (1 - gamma).
Proof.
  intros same_reward V' close s. pose proof (discount_range M) as gamma_range.
  assert (e_nonneg : 0 <= e) by exact (Rle_trans _ _ _ (Rabs_pos _) (close s)).
  enough (V' s <= robust_value U M (pure pi) s + e / (1 - gamma)) by lra. revert s.
  apply (compare_within gamma_range (policy_discounts (robust_backup_discounts U_centred M) (pure pi)));
    [easy |].
  intros s. rewrite <- robust_value_step, E_pure by easy. unfold V' at 1. rewrite robust_value_pure by easy.
  unfold robust_backup. rewrite same_reward. fold V'. generalize (close s). rewrite Rabs_le_iff. nra.
Qed.

Lemma no_choice {S A gamma U} (U_centred : centred U) (M : mdp S A gamma) pi :
  #|A| < 2 -> robust_loss U M pi <= 0.
Proof.
  intros one_action%(INR_lt _ 2). destruct (optimal_choice U_centred M) as [pi_star optimal].
  replace pi with pi_star; [apply maximum_le; intros s; rewrite optimal; lra |]. extensionality s.
  generalize (complete A (pi s)), (complete A (pi_star s)). unfold elements in one_action.
  destruct (others A); cbn in *; [intuition congruence | lia].
Qed.

(** What (6.17) gives. *)
Lemma chi_square_sample_size h sigma epsilon Y n : 0 < h <= 1 -> 0 < sigma -> 0 < epsilon <= 1 / h ->
  1 <= n -> 2 * n <= Y -> 2700 * (1 + sigma) / (h ^ 4 * epsilon ^ 2) * ln Y <= n ->
  let z := sqrt ((1 + sigma) * (3 * ln Y) / n) in
  162 <= Y /\ z <= 1 / 30 /\ 30 * z / h / h <= epsilon.
Proof.
  intros h_range sigma_pos epsilon_range n_pos Y_ge n_large z. set (w := h * (h * epsilon)).
  assert (log_ge : 1 / 2 <= ln Y) by (generalize ln_2_range, (ln_le 2 Y); lra).
  assert (w_range : 0 < w <= 1).
  { unfold w. split; [positivity |]. transitivity (1 * (h * (1 / h))); [monotone | right; field; lra]. }
  assert (log_le : 2700 * ((1 + sigma) * ln Y) <= w ^ 2 * n).
  { etransitivity; [| apply Rmult_le_compat_l; [positivity | exact n_large]]. right. unfold w. field. lra. }
  assert (z_le : z <= w / 30) by (apply sqrt_le_of_square; [| clear_denominators]; lra).
  repeat split; [| lra | unfold w in z_le; clear_denominators; lra].
  assert (w ^ 2 * n <= 1 ^ 2 * n /\ 1 * (1 / 2) <= (1 + sigma) * ln Y) by (split; monotone). lra.
Qed.

(** Lemmas 50 and 51, each with half the risk, and with their logarithms replaced by [3 ln Y]. *)
Section Events.
  Context {S A : finite} {gamma : R} (M : mdp S A gamma) (sigma delta : R) (N : nat).
  Let U : ball S := ChiSquare sigma.
  Let Y := #|S| * #|A| * N / delta.
  Let z := sqrt ((1 + sigma) * (3 * ln Y) / N).
  Hypotheses (gamma_range : 1 / 4 <= gamma < 1) (sigma_pos : 0 < sigma) (half : 0 < delta / 2 < 1).
  Hypotheses (N_pos : 1 <= N) (N_le_Y : N <= Y) (Y_large : 162 <= Y) (z_small : z <= 1 / 30).

  Let log_absorbed l :
    l <= 3 * ln Y -> sqrt (2 * (1 + sigma) * l / ((1 - gamma) ^ 2 * N)) <= 3 / 2 * (z / (1 - gamma)).
  Proof. intros l_le. etransitivity; [apply doubled_rate; lra |]. unfold z. monotone. Qed.

  Lemma planning_small : ln Y / N / (1 - gamma) <= z / 2 / (1 - gamma) /\
    sqrt (sigma * (ln Y / N / (2 * gamma)) / (1 - gamma) ^ 2) <= z / (1 - gamma).
  Proof.
    assert (log_large : 2 <= ln Y) by (apply ln_ge_2; lra). assert (z_nonneg : 0 <= z) by apply sqrt_pos.
    assert (z_square : z ^ 2 = (1 + sigma) * (3 * ln Y) / N) by (apply pow2_sqrt; positivity).
    assert (ratios : 0 <= ln Y / N /\ 0 <= sigma * (ln Y / N)) by positivity. split.
    - monotone. clear - z_square ratios z_small z_nonneg. nra.
    - rewrite sqrt_div_alt, sqrt_pow2 by positivity. monotone. apply sqrt_le_of_square; [easy |].
      transitivity (sigma * (ln Y / N / (1 / 2))); monotone.
  Qed.

  Lemma fixed_policy_event pi : likely (draws M N) (delta / 2) (fun D => forall s,
    step_error U (kernel M s (pi s)) (D s (pi s)) (robust_value U M (pure pi)) <= 6 * (z / (1 - gamma))).
  Proof.
    pose proof (shi_lem_50 _ _ _ M sigma _ pi N sigma_pos half N_pos) as event%likely_iff.
    apply (likely_impl event); [lra |]. set (l := ln _). intros D close s. apply (Rle_trans _ _ _ (close s)).
    enough (l_le : l <= 3 * ln Y) by (apply log_absorbed in l_le; lra).
    apply (log_le_thrice Y 48); [unfold Y; field | ..]; lra.
  Qed.

  Lemma learned_policy_event : likely (draws M N) (delta / 2) (fun D => forall pi,
    robust_loss U (estimated M D) pi <= ln Y / N / (1 - gamma) -> forall s,
    step_error U (kernel M s (pi s)) (D s (pi s)) (robust_value U (estimated M D) (pure pi))
    <= 45 / 2 * (z / (1 - gamma))).
  Proof.
    pose proof (shi_lem_51 _ _ _ M sigma _ N sigma_pos half N_pos) as event%likely_iff.
    apply (likely_impl event); [lra |]. cbv zeta. set (l := ln _). intros D close pi planned s.
    specialize (close pi (ln Y / N / (2 * gamma)) s). assert (log_large : 2 <= ln Y) by (apply ln_ge_2; lra).
    replace (2 * gamma * _ / _) with (ln Y / N / (1 - gamma)) in close by (field; lra).
    apply (Rle_trans _ _ _ (close ltac:(positivity) planned)).
    enough (l_le : l <= 3 * ln Y) by (apply log_absorbed in l_le; generalize planning_small; lra).
    apply (log_le_thrice Y (72 * N)); [unfold Y; field | ..]; lra.
  Qed.
End Events.

Theorem shi_thm_12r : Statements.theorem_12r.
Proof.
  intros S A gamma M sigma delta epsilon N T U L.
  intros gamma_ge sigma_pos delta_range epsilon_range N_pos T_large N_large.
  pose proof (discount_range M) as gamma_range. assert (U_ok : centred U) by (apply ChiSquare_centred; lra).
  apply likely_iff. destruct (Rlt_le_dec #|A| 2) as [one_action | actions].
  { apply likely_always; [lra |]. intros D pi _. generalize (no_choice U_ok M pi one_action). lra. }
  set (Y := _ * N / delta) in L. assert (Y_ge : 2 * N <= Y).
  { pose proof (card_ge_1 S) as states. unfold Y. transitivity (#|S| * #|A| * N / 1); [| monotone].
    transitivity (1 * 2 * N / 1); monotone. }
  destruct (chi_square_sample_size (1 - gamma) sigma epsilon Y N)
    as (Y_large & z_small & total); auto; [lra |].
  assert (L_large : 2 <= L) by (apply ln_ge_2; lra). destruct (optimal_choice U_ok M) as [pi_star optimal].
  eapply likely_impl.
  { eapply likely_and;
      [apply (fixed_policy_event M sigma delta N) with (pi := pi_star) | apply
        (learned_policy_event M sigma delta N)].
    all: fold Y; lra. }
  { lra. }
  fold Y L in z_small, total |- *. set (z := sqrt _) in *. intros D (at_optimum & at_output) pi output.
  assert (planned : robust_loss U (estimated M D) pi <= L / N / (1 - gamma)).
  { destruct output as [-> | accurate]; [| exact accurate].
    etransitivity; [apply (enough_sweeps U_ok M D N); lra | monotone]. }
  etransitivity; [eapply (split_loss U_ok M (estimated M D) pi_star pi _ _ optimal) |].
  - exact (value_gap_le U_ok (estimated M D) M _ _ eq_refl at_optimum).
  - eapply (value_gap_le U_ok); [reflexivity |]. intros s. rewrite Rabs_minus_sym.
    exact (at_output pi planned s).
  - destruct (planning_small (S := S) (A := A) (gamma := gamma) sigma delta N)
      as [small _]; fold Y L z; try lra.
    fold Y L z in small. assert (0 <= z / (1 - gamma) <= z / (1 - gamma) / (1 - gamma)); [| lra].
    unfold z. split; [positivity |]. fold z. monotone. transitivity (z / 1); unfold z; monotone.
Qed.
