(** Lemmas 38 to 41: a sweep of DRVI is cheap, and the sweeps converge. *)
From Thesis Require Export Definitions.DRVI Definitions.EmpiricalRobust Math.RobustDiscounted Math.TV.
From Thesis Require Import Math.ChiSquare Statements.Chapter6.Algorithm.

Theorem shi_lem_39 : Statements.lemma_39.
Proof.
  intros S p sigma V dual sigma_nonneg _.
  assert (floor : forall alpha, minimum V <= alpha -> minimum (clip V alpha) = minimum V).
  { intros alpha low. apply Rle_antisym; [| apply le_minimum, (clip_range V (minimum_le V) low)].
    apply le_minimum; intros s. etransitivity; [apply (minimum_le _ s) | apply Rmin_l]. }
  destruct (tv_worst_row sigma sigma_nonneg p V) as (q & x & q_in & is_worst & meets). unfold dual.
  repeat split.
  - intros alpha [low _]. rewrite floor by easy. now apply tv_dual_le.
  - exists (V x). rewrite floor by apply minimum_le. split; [apply between_extremes | congruence].
  - now exists q.
Qed.

Theorem shi_lem_40 : Statements.lemma_40.
Proof.
  intros S p sigma V dual sigma_nonneg _.
  destruct (chi_square_worst_row sigma sigma_nonneg p V) as (q & alpha & q_in & level & is_worst & meets).
  unfold dual. repeat split; [intros; now apply chi_square_dual_le | | now exists q].
  exists alpha. split; [exact level | congruence].
Qed.

Section Operator.
  Context {S A : finite} {gamma : R} {U : ball S} (U_centred : centred U) (M : mdp S A gamma).
  Let gamma_range := discount_range M.
  Let T := robust_bellman U gamma (reward M) (kernel M).

  Lemma robust_bellman_close Q1 Q2 c :
    (forall s a, Rabs (Q1 s a - Q2 s a) <= c) -> forall s a, Rabs (T Q1 s a - T Q2 s a) <= gamma * c.
  Proof.
    intros close s a. apply (discounts_close (robust_backup_discounts U_centred M s)).
    - etransitivity; [apply Rabs_pos | apply (close s a)].
    - intros x. apply maximum_close, close.
  Qed.

  Lemma robust_Q_star_fixed s a : T (robust_Q_star U M) s a = robust_Q_star U M s a.
  Proof.
    rewrite robust_Q_star_step by easy. apply (discounts_ext (robust_backup_discounts U_centred M s)).
    intros x. symmetry. now apply robust_V_star_step.
  Qed.

  Lemma robust_backup_range V s a :
    (forall x, 0 <= V x <= 1 / (1 - gamma)) -> 0 <= robust_backup U M V s a <= 1 / (1 - gamma).
  Proof.
    intros V_range%(worst_range U_centred (kernel M s a)). pose proof (reward_range M s a) as r_range.
    replace (1 / (1 - gamma)) with (1 + gamma * (1 / (1 - gamma))) by (field; lra). unfold robust_backup. nra.
  Qed.

  Lemma robust_value_pure pi s :
    robust_value U M (pure pi) s = robust_backup U M (robust_value U M (pure pi)) s (pi s).
  Proof. rewrite robust_value_step at 1 by easy. apply E_pure. Qed.

  Lemma robust_V_star_max s : robust_V_star U M s = maximum (robust_backup U M (robust_V_star U M) s).
  Proof. rewrite robust_V_star_step by easy. now apply maximum_ext, robust_Q_star_step. Qed.

  Lemma robust_loss_range pi s :
    0 <= robust_V_star U M s - robust_value U M (pure pi) s <= robust_loss U M pi.
  Proof.
    split; [generalize (robust_value_le_V_star U_centred M (pure pi) s); lra |].
    apply (le_maximum (fun x => robust_V_star U M x - robust_value U M (pure pi) x)).
  Qed.

  (** A policy loses its worst mistake at most once a step. *)
  Lemma robust_loss_le pi e :
    (forall s, robust_V_star U M s <= robust_Q_star U M s (pi s) + e) ->
      robust_loss U M pi <= e / (1 - gamma).
  Proof.
    intros mistake. set (loss := robust_loss U M pi).
    enough (loss <= e + gamma * loss) by (clear_denominators; lra).
    apply maximum_le; intros s. pose proof (robust_loss_range pi) as loses. fold loss in loses.
    enough (robust_Q_star U M s (pi s) <= robust_value U M (pure pi) s + gamma * loss)
      by (specialize (mistake s); lra).
    rewrite robust_Q_star_step, robust_value_pure by easy.
    apply (robust_backup_discounts U_centred); [specialize (loses s) | intros x; specialize (loses x)]; lra.
  Qed.
End Operator.

Theorem shi_lem_38 : Statements.lemma_38.
Proof.
  intros S A gamma M U T in_range distance U_centred. split; [| split].
  - intros Q1 Q2 _ _. apply maximum_le; intros s. apply maximum_le; intros a.
    apply (robust_bellman_close U_centred). intros x b. unfold distance.
    etransitivity; [| apply (le_maximum _ x)]. apply (le_maximum (fun b => Rabs (Q1 x b - Q2 x b))).
  - intros s a. rewrite robust_Q_star_step by easy. now apply robust_backup_range, robust_V_star_range.
  - intros Q _. split; intros Q_eq s a.
    + rewrite <- Q_eq, robust_Q_star_step by easy.
      apply (discounts_ext (robust_backup_discounts U_centred M s)).
      intros x. symmetry. apply (robust_V_star_unique U_centred M (fun y => maximum (Q y))). intros y.
      apply maximum_ext; intros b. now rewrite <- Q_eq.
    + rewrite Q_eq, <- (robust_Q_star_fixed U_centred).
      apply (discounts_ext (robust_backup_discounts U_centred M s)). intros x. apply maximum_ext, Q_eq.
Qed.

Lemma drvi_Q_step {S A gamma} U (M : mdp S A gamma) D t :
  drvi_Q U gamma (reward M) D t.+1 = robust_backup U (estimated M D) (drvi_V U gamma (reward M) D t).
Proof. reflexivity. Qed.

Theorem shi_lem_41 : Statements.lemma_41.
Proof.
  intros S A gamma M U D t M_hat eps_opt U_centred. pose proof (discount_range M) as gamma_range.
  assert (Q_close : forall n s a,
    Rabs (drvi_Q U gamma (reward M) D n s a - robust_Q_star U M_hat s a) <= gamma ^ n / (1 - gamma)).
  { induction n as [| n IH]; intros s a.
    - destruct (shi_lem_38 _ _ _ M_hat U U_centred) as (_ & in_range & _). specialize (in_range s a).
      apply Rabs_le_iff. cbn [drvi_Q iterate pow]. lra.
    - rewrite <- (robust_Q_star_fixed U_centred).
      etransitivity; [apply (robust_bellman_close U_centred M_hat _ _ _ IH) | cbn [pow]; lra]. }
  repeat split; [apply Q_close | |].
  - apply maximum_le; intros s. rewrite Rabs_minus_sym, robust_V_star_step by easy.
    apply maximum_close, Q_close.
  - apply (robust_loss_le U_centred); intros s. set (Q := drvi_Q U gamma (reward M) D t.+1 s).
    assert (close : forall a, Rabs (robust_Q_star U M_hat s a - Q a) <= gamma * eps_opt).
    { intros a. unfold Q. rewrite drvi_Q_step, robust_Q_star_step by easy.
      apply (discounts_close (robust_backup_discounts U_centred M_hat s)); [apply norm_nonneg |]. intros x.
      apply Rabs_le_iff, (norm_range (fun x => robust_V_star U M_hat x - drvi_V U gamma (reward M) D t x)). }
    generalize (maximum_close _ _ _ close), (close (argmax Q)).
    rewrite !Rabs_le_iff, robust_V_star_step by easy.
    unfold drvi. fold Q. unfold maximum. lra.
Qed.
