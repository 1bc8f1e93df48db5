(** How far the entries of a vector lie apart. *)
From Thesis Require Export Definitions.Probability.

(** The standard deviation of [f] under [d]. *)
Definition sd {X} (d : distr X) (f : X -> R) : R := sqrt (Var d f).

(** The largest entry less the smallest. *)
Definition span {X : finite} (V : X -> R) : R := maximum V - minimum V.

(** (D.11): [V], cut off at the level [alpha]. *)
Definition clip {X} (V : X -> R) (alpha : R) (x : X) : R := Rmin (V x) alpha.
