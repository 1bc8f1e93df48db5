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

Theorem shi_thm_12r : Statements.theorem_12r.
Proof.
  intros S A gamma M sigma delta epsilon N T U L.
  intros gamma_ge sigma_pos delta_range epsilon_range N_pos T_large N_large.
  pose proof (discount_range M) as gamma_range. assert (U_ok : centred U) by (apply ChiSquare_centred; lra).
  apply likely_iff. destruct (Rlt_le_dec #|A| 2) as [one_action | actions].
  { apply likely_always; [lra |]. intros D pi _. generalize (no_choice U_ok M pi one_action). lra. }
  set (Y := _ * N / delta) in L. assert (Y_ge : 2 * N <= Y).
  { generalize (card_ge_1 S); intros. unfold Y. transitivity (#|S| * #|A| * N / 1); [| monotone].
    transitivity (1 * 2 * N / 1); monotone. }
  destruct (chi_square_sample_size (1 - gamma) sigma epsilon Y N)
    as (Y_large & z_small & total); auto; [lra |].
  fold L in z_small, total. assert (L_large : 2 <= L) by (apply ln_ge_2; lra). set (z := sqrt _) in *.
  assert (z_nonneg : 0 <= z) by apply sqrt_pos.
  assert (z_square : z ^ 2 = (1 + sigma) * (3 * L) / N) by (apply pow2_sqrt; positivity).
  assert (ratios : 0 <= L / N /\ 0 <= sigma * (L / N)) by positivity. set (y := z / (1 - gamma)).
  assert (rate : forall l, l <= 3 * L -> sqrt (2 * (1 + sigma) * l / ((1 - gamma) ^ 2 * N)) <= 3 / 2 * y).
  { intros l l_le. etransitivity; [apply doubled_rate; lra |]. unfold y, z. monotone. }
  assert (half : 0 < delta / 2 < 1) by lra. destruct (optimal_choice U_ok M) as [pi_star optimal].
  pose proof (shi_lem_50 _ _ _ M sigma _ pi_star N sigma_pos half N_pos) as first_event%likely_iff.
  pose proof (shi_lem_51 _ _ _ M sigma _ N sigma_pos half N_pos) as second_event%likely_iff.
  apply (likely_impl (likely_and first_event second_event)); [lra |]. clear first_event second_event.
  intros D (at_optimum & at_output) pi output.
  assert (planned : robust_loss U (estimated M D) pi <= L / N / (1 - gamma)).
  { destruct output as [-> | accurate]; [| exact accurate].
    etransitivity; [apply (enough_sweeps U_ok M D N); lra | monotone]. }
  assert (planning_small : L / N / (1 - gamma) <= z / 2 / (1 - gamma))
    by (monotone; clear - z_square ratios z_small z_nonneg; nra).
  etransitivity; [eapply (split_loss U_ok M (estimated M D) pi_star pi _ _ optimal) |].
  - apply (value_gap_le U_ok _ _ _ (6 * y)); [reflexivity |]. intros s.
    apply (Rle_trans _ _ _ (at_optimum s)).
    enough (log_le : ln (24 * #|S| * #|A| * N / (delta / 2)) <= 3 * L) by (apply rate in log_le; lra).
    apply (log_le_thrice Y 48); [unfold Y; field | ..]; lra.
  - apply (value_gap_le U_ok _ _ _ (45 / 2 * y)); [reflexivity |]. intros s. rewrite Rabs_minus_sym.
    specialize (at_output pi (L / N / (2 * gamma)) s). cbv zeta in at_output.
    replace (2 * gamma * _ / _) with (L / N / (1 - gamma)) in at_output by (field; lra).
    apply (Rle_trans _ _ _ (at_output ltac:(positivity) planned)).
    assert (last_term : sqrt (sigma * (L / N / (2 * gamma)) / (1 - gamma) ^ 2) <= y).
    { unfold y. rewrite sqrt_div_alt, sqrt_pow2 by positivity. monotone. apply sqrt_le_of_square; [easy |].
      transitivity (sigma * (L / N / (1 / 2))); monotone. }
    enough (log_le : ln (36 * #|S| * #|A| * N ^ 2 / (delta / 2)) <= 3 * L)
      by (apply rate in log_le; unfold y in *; lra).
    apply (log_le_thrice Y (72 * N)); [unfold Y; field | ..]; lra.
  - assert (0 <= y <= y / (1 - gamma))
      by (unfold y; split; [positivity | monotone; transitivity (z / 1); monotone]).
    unfold y in *. lra.
Qed.
