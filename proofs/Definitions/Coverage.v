(** Single-policy concentrability: Definitions 1 to 7. The ratios are multiplied out, since Coq's [x / 0] is
    0; this also gives the convention [0 / 0 = 0]. *)
From Thesis Require Export Definitions.Probability.

Section Coverage.
  (** The occupancies of the target policy and of the data. A discounted occupancy is passed by [uncurry];
      for a finite horizon, ask for the same [C] at every step. *)
  Context {S A : finite} (C : R) (d_star d_b : S * A -> R).

  (** (4.3) and (5.23): [C] is at least the coefficient. *)
  Definition covers : Prop := forall s a, d_star (s, a) <= C * d_b (s, a).

  (** (5.2) and (5.24): [C] is at least the clipped coefficient. *)
  Definition covers_clipped : Prop := forall s a, Rmin (d_star (s, a)) (1 / #|S|) <= C * d_b (s, a).
End Coverage.

(** [C] is the coefficient itself: the least number that [suffices]. *)
Definition least (suffices : R -> Prop) (C : R) : Prop := suffices C /\ forall c, suffices c -> C <= c.
