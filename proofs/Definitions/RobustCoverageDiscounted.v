(** Robust concentrability with a discount. *)
From Thesis Require Export Definitions.Coverage Definitions.RobustDiscounted.

(** Definition 6: [C] is at least the coefficient (7.25). The data cover [pi_star] under every kernel that the
    adversary may choose. *)
Definition covers_robustly {S A gamma} (C : R) (U : ball S) (M : mdp S A gamma) (rho : distr S)
    (pi_star : policy S A) (d_b : S * A -> R) : Prop :=
  forall P, admissible U M P -> covers_clipped C (uncurry (pair_occupancy (with_kernel M P) rho pi_star)) d_b.
