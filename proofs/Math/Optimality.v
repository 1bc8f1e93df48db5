(** Bellman's principle with a discount, for any [backup] that discounts: plain, robust or penalised. *)
From Thesis Require Export Math.Chains.

Section Principle.
  Context {S A : finite} {gamma : R} (gamma_range : 0 <= gamma < 1) {backup : (S -> R) -> S -> A -> R}.
  Hypothesis backup_discounts : forall s, discounts gamma (fun V => backup V s).

  Lemma policy_discounts (pi : policy S A) : discounts gamma (fun V s => E (pi s) (backup V s)).
  Proof. intros V W c c_nonneg V_le s. now apply E_shift, backup_discounts. Qed.

  Lemma greedy_discounts : discounts gamma (fun V s => maximum (backup V s)).
  Proof. intros V W c c_nonneg V_le s. now apply maximum_shift, backup_discounts. Qed.

  Context {V_of : policy S A -> S -> R}.
  Hypothesis V_step : forall pi s, V_of pi s = E (pi s) (backup (V_of pi) s).
  Let best s := \sup_(pi | True) V_of pi s.

  Lemma below_supersolution V pi : (forall s a, backup V s a <= V s) -> forall s, V_of pi s <= V s.
  Proof.
    intros le_V. apply (compare gamma_range (policy_discounts pi)); [auto using Req_le |].
    intros s. apply E_at_most, le_V.
  Qed.

  Lemma greedy_attains V Q : (forall s, V s = maximum (Q s)) -> (forall s a, Q s a = backup V s a) ->
    forall s, V_of (greedy Q) s = V s.
  Proof.
    intros V_eq Q_eq. apply (fixed_point_unique gamma_range (policy_discounts (greedy Q))); [apply V_step |].
    intros s. unfold greedy, pure. rewrite E_certainly, <- Q_eq. apply V_eq.
  Qed.

  Theorem best_unique V : (forall s, V s = maximum (backup V s)) -> forall s, best s = V s.
  Proof.
    intros V_eq s. rewrite <- (greedy_attains V (backup V)) by easy.
    apply (supremum_attained (f := fun pi => V_of pi s)); [easy |]. intros pi _.
    rewrite (greedy_attains V) by easy. apply below_supersolution; intros x a. rewrite V_eq. apply le_maximum.
  Qed.

  Theorem best_step s : best s = maximum (backup best s).
  Proof.
    destruct (fixed_point_exists gamma_range greedy_discounts) as [V V_eq].
    now rewrite (discounts_ext greedy_discounts best V (best_unique V V_eq)), (best_unique V V_eq).
  Qed.

  Lemma le_best pi s : V_of pi s <= best s.
  Proof. apply below_supersolution; intros x a. rewrite (best_step x). apply le_maximum. Qed.

  Lemma best_backup (Q_of : policy S A -> S -> A -> R) s a :
    (forall pi, Q_of pi s a = backup (V_of pi) s a) -> \sup_(pi | True) Q_of pi s a = backup best s a.
  Proof.
    intros Q_eq. assert (attained : Q_of (greedy (backup best)) s a = backup best s a).
    { rewrite Q_eq. now apply (discounts_ext (backup_discounts s)), (greedy_attains _ _ best_step). }
    rewrite <- attained. apply (supremum_attained (f := fun pi => Q_of pi s a)); [easy |]. intros pi _.
    rewrite attained, Q_eq. apply (discounts_monotone (backup_discounts s)), le_best.
  Qed.
End Principle.
