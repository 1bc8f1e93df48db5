(** A ball that leaks bounds the span: Propositions 8.D and 8.G. *)
From Thesis Require Export Definitions.Leaks Math.TV.
From Thesis Require Import Math.RobustDiscounted Statements.Chapter8.Discounted.

Lemma bernoulli x (n : nat) : x <= 1 -> 1 - n * x <= (1 - x) ^ n.
Proof.
  intros x_small. induction n as [| n IH]; [cbn; lra |]. rewrite S_INR. cbn [pow].
  assert (square : 0 <= n * x ^ 2) by positivity. apply (Rmult_le_compat_l (1 - x)) in IH; lra.
Qed.

Lemma TV_leaks {S : finite} sigma : 0 <= sigma <= 1 -> @leaks S (TV sigma) sigma.
Proof.
  intros sigma_range p z. destruct (divert p z (fun _ => sigma)) as (q & near & means); [easy |].
  rewrite E_const in near. exists q. split; [exact near |]. intros V.
  rewrite means, E_minus, E_scale, E_minus, E_const. ring.
Qed.

Lemma leaked_mean {S : finite} {U : ball S} {l} p V : centred U -> 0 <= l <= 1 -> leaks U l ->
  minimum V <= worst U p V <= minimum V + (1 - l) * span V.
Proof.
  intros centre l_range leak. split; [apply (worst_range centre p (between_extremes V)) |].
  destruct (minimum_attained V) as [z lowest], (leak p z) as (q & near & means).
  etransitivity; [apply worst_le, near |]. rewrite means, <- lowest. unfold span.
  generalize (E_le_maximum p V). nra.
Qed.

(** A backup adds at most 1 to the spread of the means that it uses. *)
Lemma span_of_backup {S A : finite} (V : S -> R) (r mean : S -> A -> R) gamma low width :
  0 <= gamma -> (forall s a, 0 <= r s a <= 1) -> (forall s a, low <= mean s a <= low + width) ->
  (forall s, V s = \max_(a in A) (r s a + gamma * mean s a)) -> span V <= 1 + gamma * width.
Proof.
  intros gamma_nonneg r_range mean_range V_eq.
  etransitivity; [apply (@span_le _ V (gamma * low) (1 + gamma * (low + width))) | lra].
  intros s. rewrite V_eq. unfold maximum. set (a := argmax _). generalize (r_range s a), (mean_range s a).
  nra.
Qed.

Lemma solve_for_span gamma l d : 0 <= gamma < 1 -> 0 <= l ->
  d <= 1 + gamma * ((1 - l) * d) -> d <= 1 / (1 - gamma * (1 - l)).
Proof.
  intros gamma_range l_nonneg step. assert (0 < 1 - gamma * (1 - l)) by nra. clear_denominators. lra.
Qed.

Theorem book_8_d : Statements.proposition_8_d.
Proof.
  intros S A gamma l U M centre l_range leak. pose proof (discount_range M) as gamma_range.
  apply solve_for_span; try lra. set (V := robust_V_star U M).
  apply (span_of_backup V (reward M) (fun s a => worst U (kernel M s a) V) gamma (minimum V)); try lra.
  - apply reward_range.
  - intros s a. now apply leaked_mean.
  - intros s. unfold V. rewrite (robust_V_star_step centre). apply maximum_ext, (robust_Q_star_step centre).
Qed.

Example book_8_d_witness (M : mdp two two (9 / 10)) : span (robust_V_star (TV (1 / 2)) M) <= 2.
Proof.
  etransitivity; [apply (book_8_d _ _ _ (1 / 2)); [apply TV_centred | | apply TV_leaks] |]; lra.
Qed.

(** Total variation is convex, so a mixture of worst rows is open to the adversary of the mixture. *)
Lemma worst_of_mixture {S K : finite} sigma (p : distr S) (lambda : distr K) rows V :
  0 <= sigma -> same_law p (bind lambda rows) ->
  worst (TV sigma) p V <= E[k ~ lambda](worst (TV sigma) (rows k) V).
Proof.
  intros sigma_nonneg mixed.
  destruct (finite_choice (fun k q => TV sigma (rows k) q /\ E q V = worst (TV sigma) (rows k) V))
    as [q worst_q].
  { intros k. destruct (tv_worst_row sigma sigma_nonneg (rows k) V) as (q & _ & near & mean & _). eauto. }
  rewrite <- (E_ext lambda _ _ (fun k => proj2 (worst_q k))), <- E_bind. apply worst_le.
  apply Rle_trans with E[k ~ lambda](total_variation (q k) (rows k));
    [| apply E_at_most; intros k; apply worst_q].
  unfold total_variation. rewrite E_scale, E_sum. apply Rmult_le_compat_l, sum_le; [lra | intros s _].
  unfold mass at 1 2, Pr. rewrite mixed, !E_bind, <- E_minus. apply Rabs_le_iff.
  replace (- _) with (-1 * E[k ~ lambda](Rabs (q k s - rows k s))) by ring. rewrite <- E_scale.
  split; apply E_le; intros k; generalize (proj1 (Rabs_le_iff (q k s - rows k s) _) (Rle_refl _));
    unfold mass, Pr; lra.
Qed.

Theorem book_8_g : Statements.proposition_8_g.
Proof.
  intros S A K gamma sigma M lambda rows V sigma_range mixed V_eq.
  pose proof (discount_range M) as gamma_range.
  pose proof (TV_centred (S := S) sigma (proj1 sigma_range)) as centre. split; [intros s; split; revert s |].
  - apply (compare gamma_range (greedy_discounts (robust_backup_discounts centre M))); intros s.
    + rewrite (robust_V_star_step centre). apply Req_le, maximum_ext, (robust_Q_star_step centre).
    + rewrite V_eq. apply maximum_le; intros a. etransitivity; [| apply (le_maximum _ a)].
      apply Rplus_le_compat_l, Rmult_le_compat_l, worst_of_mixture; easy.
  - apply (compare gamma_range (greedy_discounts (backup_discounts M))); intros s.
    + rewrite V_eq. apply maximum_le; intros a. etransitivity; [| apply (le_maximum _ a)].
      apply Rplus_le_compat_l, Rmult_le_compat_l; [easy |]. rewrite mixed, E_bind.
      apply E_le; intros k. now apply worst_le_nominal.
    + rewrite V_star_step. apply Req_le, maximum_ext; intros a. symmetry. apply Q_star_step.
  - apply solve_for_span; try lra.
    refine (span_of_backup V _ _ gamma (minimum V) _ (proj1 gamma_range) (reward_range M) _ V_eq).
    intros s a. apply E_range; intros k. now apply leaked_mean, TV_leaks.
Qed.

(** If each action is an anchor, the solution is the usual robust value. *)
Example book_8_g_witness (M : mdp two two (9 / 10)) (rows : two -> distr two) :
  span (robust_V_star (TV (1 / 2)) (with_kernel M (fun _ => rows))) <= 2.
Proof.
  set (anchored := with_kernel M _). pose proof (TV_centred (S := two) (1 / 2) ltac:(lra)) as centre.
  destruct (book_8_g _ _ two _ (1 / 2) anchored (fun _ => certainly) rows
    (robust_V_star (TV (1 / 2)) anchored)) as [_ bound]; try lra.
  - intros s a f. now rewrite E_bind, E_certainly.
  - intros s. rewrite (robust_V_star_step centre). apply maximum_ext; intros a.
    now rewrite E_certainly, (robust_Q_star_step centre).
Qed.
