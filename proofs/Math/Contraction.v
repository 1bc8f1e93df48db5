(** Fixed points of operators that keep order and shrink a constant by the discount (Blackwell). *)
From Thesis Require Export Math.Limits.

Definition discounts {X Y} (gamma : R) (T : (X -> R) -> Y -> R) : Prop :=
  forall V W c, 0 <= c -> (forall x, V x <= W x + c) -> forall y, T V y <= T W y + gamma * c.

Section Operator.
  Context {X Y : Type} {gamma : R} {T : (X -> R) -> Y -> R} (T_discounts : discounts gamma T).

  Lemma discounts_monotone V W : (forall x, V x <= W x) -> forall y, T V y <= T W y.
  Proof.
    intros V_le y. enough (T V y <= T W y + gamma * 0) by lra.
    apply T_discounts; [lra |]. intros x. specialize (V_le x). lra.
  Qed.

  Lemma discounts_close V W c :
    0 <= c -> (forall x, Rabs (V x - W x) <= c) -> forall y, Rabs (T V y - T W y) <= gamma * c.
  Proof.
    intros c_nonneg close y. apply Rabs_le_iff.
    enough (T V y <= T W y + gamma * c /\ T W y <= T V y + gamma * c) by lra.
    split; apply T_discounts; auto; intros x; generalize (close x); rewrite Rabs_le_iff; lra.
  Qed.

  Lemma discounts_ext V W : (forall x, V x = W x) -> forall y, T V y = T W y.
  Proof. intros V_eq y. apply Rle_antisym; apply discounts_monotone; intros x; rewrite V_eq; lra. Qed.
End Operator.

Section FixedPoint.
  Context {X : finite} {gamma : R} {T : (X -> R) -> X -> R}.
  Hypotheses (gamma_range : 0 <= gamma < 1) (T_discounts : discounts gamma T).

  (** Look at the entry where [V] is furthest above [W]. *)
  Theorem compare_within V W e :
    0 <= e -> (forall x, V x - T V x <= W x - T W x + e) -> forall x, V x <= W x + e / (1 - gamma).
  Proof.
    intros e_nonneg residual x. set (top := argmax (fun y => V y - W y)).
    assert (below : forall y, V y <= W y + (V top - W top)).
    { intros y. generalize (argmax_spec (fun y => V y - W y) y). fold top. lra. }
    enough (V top - W top <= e / (1 - gamma)) by (specialize (below x); lra).
    destruct (Rle_dec 0 (V top - W top)) as [above | under]; [| transitivity 0; positivity].
    generalize (T_discounts V W _ above below top), (residual top). intros. clear_denominators. lra.
  Qed.

  Corollary compare V W : (forall x, V x <= T V x) -> (forall x, T W x <= W x) -> forall x, V x <= W x.
  Proof.
    intros V_le le_W x. enough (V x <= W x + 0 / (1 - gamma)) by lra.
    apply compare_within; [lra |]. intros y. generalize (V_le y), (le_W y). lra.
  Qed.

  Corollary fixed_point_unique V W :
    (forall x, V x = T V x) -> (forall x, W x = T W x) -> forall x, V x = W x.
  Proof. intros V_eq W_eq x. apply Rle_antisym; apply compare; auto using Req_le, Req_le_sym. Qed.

  (** The supremum of the subsolutions is a solution (Tarski). *)
  Theorem fixed_point_exists : exists V, forall x, V x = T V x.
  Proof.
    set (c := norm (T (fun _ => 0)) / (1 - gamma)). assert (c_nonneg : 0 <= c) by (unfold c; positivity).
    assert (c_eq : norm (T (fun _ => 0)) = c - gamma * c) by (unfold c; field; lra).
    assert (bottom : forall x, - c <= T (fun _ => - c) x).
    { intros x. generalize (T_discounts (fun _ => 0) (fun _ => - c) c c_nonneg ltac:(intros; lra) x).
      generalize (norm_range (T (fun _ => 0)) x). lra. }
    assert (top : forall x, T (fun _ => c) x <= c).
    { intros x. generalize (T_discounts (fun _ => c) (fun _ => 0) c c_nonneg ltac:(intros; lra) x).
      generalize (norm_range (T (fun _ => 0)) x). lra. }
    set (V := fun x => \sup_(W | forall y, W y <= T W y) W x).
    assert (greatest : forall W, (forall y, W y <= T W y) -> forall x, W x <= V x).
    { intros W W_le x. apply (supremum_spec (f := fun W => W x) W c W_le). intros U U_le.
      now apply (compare U (fun _ => c)). }
    assert (V_le : forall x, V x <= T V x).
    { intros x. apply (supremum_spec (f := fun W => W x) (fun _ => - c)); [exact bottom |].
      intros W W_le. etransitivity; [apply W_le | apply (discounts_monotone T_discounts); auto]. }
    exists V. intros x. apply Rle_antisym; [apply V_le |].
    now apply greatest, (discounts_monotone T_discounts).
  Qed.

  Theorem iterate_error V start c (n : nat) :
    (forall x, V x = T V x) -> (forall x, Rabs (start x - V x) <= c) ->
    forall x, Rabs (iterate T n start x - V x) <= gamma ^ n * c.
  Proof.
    intros V_eq close.
    assert (c_nonneg : 0 <= c) by (etransitivity; [apply Rabs_pos | apply (close (first X))]).
    induction n as [| n IH]; intros x; cbn; [now rewrite Rmult_1_l |].
    rewrite V_eq, Rmult_assoc. apply (discounts_close T_discounts); [positivity | exact IH].
  Qed.
End FixedPoint.

Lemma maximum_shift {X : finite} (V W : X -> R) c : (forall x, V x <= W x + c) -> maximum V <= maximum W + c.
Proof. intros V_le. apply maximum_le; intros x. generalize (V_le x), (le_maximum W x). lra. Qed.

Lemma maximum_ext {X : finite} (V W : X -> R) : (forall x, V x = W x) -> maximum V = maximum W.
Proof.
  intros V_eq. apply Rle_antisym; apply maximum_le; intros x; [rewrite V_eq | rewrite <- V_eq].
  all: apply le_maximum.
Qed.

Lemma maximum_close {X : finite} (V W : X -> R) c :
  (forall x, Rabs (V x - W x) <= c) -> Rabs (maximum V - maximum W) <= c.
Proof.
  intros close. apply Rabs_le_iff. enough (maximum V <= maximum W + c /\ maximum W <= maximum V + c) by lra.
  split; apply maximum_shift; intros x; generalize (close x); rewrite Rabs_le_iff; lra.
Qed.

Lemma E_le_maximum {X : finite} (d : distr X) f : E d f <= maximum f.
Proof. apply E_at_most, le_maximum. Qed.
