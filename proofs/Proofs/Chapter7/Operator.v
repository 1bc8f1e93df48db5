(** The pessimistic robust operator: Lemmas 22 and 23. *)
From Thesis Require Export Math.RobustDiscounted Proofs.Chapter7.Rows Definitions.DiscountedDRVILCB.
From Thesis Require Import Statements.Chapter7.Discounted.

Section Operator.
  Context {S A : finite} (gamma sigma c_b delta N : R) (r : S -> A -> R) (D : dataset S A).
  Hypotheses (gamma_range : 0 <= gamma < 1) (sigma_pos : 0 < sigma).
  Local Notation T := (pessimistic_bellman gamma sigma c_b delta N r D).
  Local Notation fixed := (pessimistic_fixed_point gamma sigma c_b delta N r D).
  Local Notation Q_ := (Q_hat gamma sigma c_b delta N r D).
  Let penalised V s a :=
    Rmax (r s a + gamma * observed_worst sigma (D s a) V - penalty gamma sigma c_b delta N (D s a)) 0.

  Lemma penalised_discounts s : discounts gamma (fun V => penalised V s).
  Proof.
    intros V W c c_nonneg V_le a. apply (observed_shift sigma sigma_pos (D s a) V W c c_nonneg) in V_le.
    unfold penalised, Rmax. repeat destruct Rle_dec; nra.
  Qed.
  Let on_values := greedy_discounts penalised_discounts.

  Lemma T_shift Q Q' c :
    0 <= c -> (forall s a, Q s a <= Q' s a + c) -> forall s a, T Q s a <= T Q' s a + gamma * c.
  Proof. intros c_nonneg Q_le s. apply penalised_discounts; auto using maximum_shift. Qed.

  Lemma T_monotone Q Q' : (forall s a, Q s a <= Q' s a) -> forall s a, T Q s a <= T Q' s a.
  Proof.
    intros Q_le s a. enough (T Q s a <= T Q' s a + gamma * 0) by lra.
    apply T_shift; [lra |]. intros x y. now rewrite Rplus_0_r.
  Qed.

  Lemma fixed_values Q : fixed Q -> forall s, maximum (Q s) = maximum (penalised (fun x => maximum (Q x)) s).
  Proof. intros is_fixed s. apply maximum_ext, is_fixed. Qed.

  Lemma one_fixed_point : exists Q, fixed Q /\ forall Q', fixed Q' -> forall s a, Q' s a = Q s a.
  Proof.
    destruct (fixed_point_exists gamma_range on_values) as [V V_eq]. exists (penalised V). split.
    - intros s. now apply (discounts_ext (penalised_discounts s)).
    - intros Q is_fixed s a. rewrite is_fixed. apply (discounts_ext (penalised_discounts s)).
      exact (fixed_point_unique gamma_range on_values _ _ (fixed_values Q is_fixed) V_eq).
  Qed.

  Lemma iterates_rise m : forall s a, 0 <= Q_ m s a <= T (Q_ m) s a.
  Proof.
    induction m as [| m IH]; intros s a; (split; [apply Rle_refl || apply Rmax_r |]); [apply Rmax_r |].
    apply T_monotone, IH.
  Qed.

  Hypotheses (c_nonneg : 0 <= c_b) (N_large : 1 <= N) (r_range : forall s a, 0 <= r s a <= 1).

  Lemma penalty_nonneg (xs : list S) : 0 <= penalty gamma sigma c_b delta N xs.
  Proof. unfold penalty. destruct xs; positivity. Qed.

  Lemma fixed_range Q : fixed Q -> forall s a, 0 <= Q s a <= 1 / (1 - gamma).
  Proof.
    intros is_fixed s a. split; [rewrite is_fixed; apply Rmax_r |]. etransitivity; [apply le_maximum |].
    apply (compare gamma_range on_values (fun x => maximum (Q x)) (fun _ => 1 / (1 - gamma))).
    { intros x. now apply Req_le, fixed_values. }
    intros x. apply maximum_le; intros y. apply Rmax_lub; [| positivity].
    destruct (observed_range sigma sigma_pos (D x y) (fun _ => 1 / (1 - gamma)) (1 / (1 - gamma)))
      as [_ below];
      [intros _; positivity |].
    assert (1 + gamma * (1 / (1 - gamma)) = 1 / (1 - gamma)) by (field; lra).
    generalize (r_range x y), (penalty_nonneg (D x y)). nra.
  Qed.
End Operator.

Theorem shi_lem_22 : Statements.lemma_22.
Proof.
  intros S A gamma sigma c_b delta N r D T fixed bounded distance gamma_range sigma_pos c_nonneg _ N_large
    r_range.
  split.
  - intros Q Q' _ _. assert (close : forall s a, - distance Q Q' <= Q s a - Q' s a <= distance Q Q').
    { intros s a. apply Rabs_le_iff. etransitivity; [| apply (le_maximum _ s)].
      apply (le_maximum (fun a => Rabs (Q s a - Q' s a))). }
    assert (far : 0 <= distance Q Q') by apply Rabs_pos.
    apply maximum_le; intros s. apply maximum_le; intros a. apply Rabs_le_iff.
    enough (T Q s a <= T Q' s a + gamma * distance Q Q' /\ T Q' s a <= T Q s a + gamma * distance Q Q')
      by lra.
    split; apply T_shift; try assumption; intros x y; specialize (close x y); lra.
  - destruct (one_fixed_point gamma sigma c_b delta N r D gamma_range sigma_pos) as (Q & is_fixed & only).
    exists Q. split; [exact is_fixed |]. split; [| exact only]. intros s a.
    now apply (fixed_range gamma sigma c_b delta N r D).
Qed.

Theorem shi_lem_23 : Statements.lemma_23.
Proof.
  intros S A gamma sigma c_b delta N r Q D m gamma_range sigma_pos c_nonneg delta_range N_large r_range
    is_fixed.
  induction m as [| m IH]; intros s a.
  - destruct (shi_lem_22 S A gamma sigma c_b delta N r D) as (_ & Q' & _ & bounded & only); try assumption.
    rewrite (only Q is_fixed). specialize (bounded s a). cbn. lra.
  - rewrite is_fixed. set (T := pessimistic_bellman _ _ _ _ _ _ _). set (Q_m := Q_hat _ _ _ _ _ _ _ m) in IH.
    change (0 <= T Q s a - T Q_m s a <= gamma * gamma ^ m / (1 - gamma)).
    enough (T Q_m s a <= T Q s a /\ T Q s a <= T Q_m s a + gamma * (gamma ^ m / (1 - gamma))) by lra.
    split; [apply T_monotone | apply T_shift]; try positivity; intros x y; specialize (IH x y); lra.
Qed.
