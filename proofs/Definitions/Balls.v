(** Divergences, and the balls of (2.15) and (2.23). *)
From Thesis Require Export Definitions.Limits Definitions.Probability.

Section Balls.
  Context {S : finite}.
  Implicit Types p q : distr S.

  (** [q] gives no mass to a state to which [p] gives none. The last two divergences are infinite otherwise,
      but their formulas would not show it, since Coq's [x / 0] is 0. *)
  Definition dominated q p : Prop := forall s, p s = 0 -> q s = 0.

  Definition total_variation q p : R := 1 / 2 * \sum_(s in S) Rabs (q s - p s).
  Definition chi_square q p : R := \sum_(s in S) (q s - p s) ^ 2 / p s.
  Definition kullback_leibler q p : R := \sum_(s in S) q s * ln (q s / p s).

  (** [U p q] says that the adversary may put the row [q] in place of the nominal row [p]. *)
  Definition ball := distr S -> distr S -> Prop.

  Definition TV (sigma : R) : ball := fun p q => total_variation q p <= sigma.
  Definition ChiSquare (sigma : R) : ball := fun p q => dominated q p /\ chi_square q p <= sigma.
  Definition KL (sigma : R) : ball := fun p q => dominated q p /\ kullback_leibler q p <= sigma.

  (** The ball holds its nominal row, as the three above do when [0 <= sigma]. *)
  Definition centred (U : ball) : Prop := forall p, U p p.

  (** The least mean of [V] in the ball around [p]. *)
  Definition worst (U : ball) p (V : S -> R) : R := \inf_(q | U p q) E q V.
End Balls.
Arguments ball S : clear implicits.
