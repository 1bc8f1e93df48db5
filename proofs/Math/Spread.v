(** Standard deviations, spans and clipping. *)
From Coq Require Import Classical_Prop.
From Thesis Require Export Definitions.Spread Math.Contraction.

Section Deviation.
  Context {X : Type} (d : distr X).
  Implicit Types f g : X -> R.

  Lemma E_quadratic u v w f g h :
    E[x ~ d](u * f x + v * g x + w * h x) = u * E d f + v * E d g + w * E d h.
  Proof. now rewrite !E_plus, !E_scale. Qed.

  Theorem cauchy_schwarz f g : E[x ~ d](f x * g x) ^ 2 <= E[x ~ d](f x ^ 2) * E[x ~ d](g x ^ 2).
  Proof.
    set (ff := E[x ~ d](f x ^ 2)). set (gg := E[x ~ d](g x ^ 2)). set (fg := E[x ~ d](f x * g x)).
    enough (nonneg : 0 <= E[y ~ d](ff * g y ^ 2 + -2 * fg * (f y * g y) + gg * f y ^ 2)).
    { rewrite E_quadratic in nonneg. fold ff gg fg in nonneg. lra. }
    apply E_at_least; intros y.
    enough (nonneg : 0 <= E[x ~ d](g y ^ 2 * f x ^ 2 + -2 * (f y * g y) * (f x * g x) + f y ^ 2 * g x ^ 2)).
    { rewrite E_quadratic in nonneg. fold ff gg fg in nonneg. lra. }
    apply E_at_least; intros x. generalize (pow2_ge_0 (f x * g y - f y * g x)). lra.
  Qed.

  Lemma sd_nonneg f : 0 <= sd d f.
  Proof. apply sqrt_pos. Qed.

  Lemma sd_square f : sd d f ^ 2 = Var d f.
  Proof. apply pow2_sqrt, Var_nonneg. Qed.

  Lemma Var_le_about m f : Var d f <= E[x ~ d]((f x - m) ^ 2).
  Proof. rewrite E_square_about. generalize (pow2_ge_0 (E d f - m)). lra. Qed.

  Lemma covariance_le f g : E[x ~ d]((f x - E d f) * (g x - E d g)) <= sd d f * sd d g.
  Proof.
    unfold sd. rewrite <- sqrt_mult by positivity. etransitivity; [apply Rle_abs |].
    apply le_sqrt_of_square; [positivity |]. rewrite pow2_abs. apply cauchy_schwarz.
  Qed.

  Lemma sd_le_range f a b : (forall x, a <= f x <= b) -> sd d f <= (b - a) / 2.
  Proof.
    intros f_range. apply sqrt_le_of_square; [generalize (E_range d f_range); lra |].
    etransitivity; [apply (Var_le_about ((a + b) / 2)) |].
    apply E_at_most; intros x. specialize (f_range x). nra.
  Qed.

  Lemma sd_triangle f g : sd d f <= sd d g + sd d (fun x => f x - g x).
  Proof.
    set (h := fun x => f x - g x). apply sqrt_le_of_square; [unfold sd; positivity |].
    transitivity E[x ~ d](1 * (g x - E d g) ^ 2 + 2 * ((g x - E d g) * (h x - E d h)) + 1 *
      (h x - E d h) ^ 2).
    - apply E_le; intros x. unfold h. rewrite E_minus. lra.
    - rewrite E_quadratic. generalize (covariance_le g h), (sd_square g), (sd_square h). unfold Var. lra.
  Qed.

  Lemma sd_close f g a b : (forall x, a <= f x - g x <= b) -> Rabs (sd d f - sd d g) <= (b - a) / 2.
  Proof.
    intros gap. assert (opposite : forall x, - b <= g x - f x <= - a) by (intros x; specialize (gap x); lra).
    apply sd_le_range in gap, opposite. apply Rabs_le_iff. generalize (sd_triangle f g), (sd_triangle g f).
    lra.
  Qed.

  Lemma sd_shift f g c : (forall x, Rabs (f x - g x) <= c) -> sd d f <= sd d g + c.
  Proof.
    intros close. enough (near : Rabs (sd d f - sd d g) <= (c - - c) / 2) by (apply Rabs_le_iff in near; lra).
    apply sd_close; intros x. now apply Rabs_le_iff.
  Qed.

  Lemma Var_clip f alpha : Var d (clip f alpha) <= Var d f.
  Proof.
    etransitivity; [apply (Var_le_about (Rmin (E d f) alpha)) |]. apply E_le; intros x.
    rewrite <- (pow2_abs (f x - _)). apply pow_maj_Rabs, Rabs_le_iff. unfold clip, Rmin, Rabs.
    do 2 destruct Rle_dec; destruct Rcase_abs; lra.
  Qed.
End Deviation.
#[export] Hint Resolve sd_nonneg : positivity.

Section Span.
  Context {X : finite} (V : X -> R).

  Lemma between_extremes x : minimum V <= V x <= maximum V.
  Proof. split; [apply minimum_le | apply le_maximum]. Qed.

  Lemma span_nonneg : 0 <= span V.
  Proof. unfold span. generalize (between_extremes (first X)). lra. Qed.

  Lemma extremes_range {a b} : (forall x, a <= V x <= b) -> a <= minimum V /\ maximum V <= b.
  Proof. intros V_range. split; [apply le_minimum | apply maximum_le]; apply V_range. Qed.

  Lemma span_le {a b} : (forall x, a <= V x <= b) -> span V <= b - a.
  Proof. intros V_range%extremes_range. unfold span. lra. Qed.

  Lemma clip_range {a alpha} : (forall x, a <= V x) -> a <= alpha -> forall x, a <= clip V alpha x <= alpha.
  Proof. intros le_V le_alpha x. split; [now apply Rmin_glb | apply Rmin_r]. Qed.

  (** Raising the level raises no entry by more than the level, and lowers none. *)
  Lemma clip_gap alpha beta :
    exists a, forall x, a <= clip V alpha x - clip V beta x <= a + Rabs (alpha - beta).
  Proof.
    exists (Rmin 0 (alpha - beta)). intros x. unfold clip, Rmin, Rabs.
    do 3 destruct Rle_dec; destruct Rcase_abs; lra.
  Qed.

  Lemma least_where (P : X -> Prop) x : P x -> exists z, P z /\ forall y, P y -> V z <= V y.
  Proof.
    intros x_in. destruct (minimum_attained (fun y => if holds (P y) then V y else V x + 1)) as [z least].
    assert (z_least : forall y, P y -> (if holds (P z) then V z else V x + 1) <= V y).
    { intros y y_in. rewrite <- least. etransitivity; [apply (minimum_le _ y) |].
      case_indicators; lra || easy. }
    exists z. destruct (holds_spec (P z)) as [z_in | z_out]; [easy | specialize (z_least x x_in); lra].
  Qed.
End Span.
#[export] Hint Resolve span_nonneg : positivity.

Lemma sd_clip_close {X : finite} (d : distr X) V alpha beta :
  Rabs (sd d (clip V alpha) - sd d (clip V beta)) <= Rabs (alpha - beta) / 2.
Proof. destruct (clip_gap V alpha beta) as [a gap%(sd_close d)]. lra. Qed.

Lemma E_clip_close {X : finite} (p q : distr X) V alpha beta :
  Rabs (E q (clip V alpha) - E p (clip V alpha))
  <= Rabs (E q (clip V beta) - E p (clip V beta)) + Rabs (alpha - beta).
Proof.
  destruct (clip_gap V alpha beta) as [a gap]. generalize (E_range p gap), (E_range q gap). rewrite !E_minus.
  generalize (Rabs (alpha - beta)). intros. unfold Rabs. do 2 destruct Rcase_abs; lra.
Qed.

Lemma sd_ext {Y} (d : distr Y) f g : (forall y, f y = g y) -> sd d f = sd d g.
Proof.
  intros equal. unfold sd, Var. rewrite (E_ext d f g equal). f_equal.
  apply E_ext; intros y. now rewrite equal.
Qed.
