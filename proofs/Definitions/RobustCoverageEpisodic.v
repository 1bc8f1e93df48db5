(** Robust concentrability with a finite horizon. *)
From Thesis Require Export Definitions.Coverage Definitions.RobustEpisodic.

(** Definition 5: [C] is at least the coefficient (7.5). The data cover [pi_star] under every kernel that the
    adversary may choose. *)
Definition covers_robustly {S A H} (C : R) (U : ball S) (M : mdp S A H) (rho : distr S) (pi_star : policy S A)
    (d_b : nat -> S * A -> R) : Prop :=
  forall P, admissible U M P ->
  for_all h in range 1 H, covers_clipped C (pair_occupancy (with_kernel M P) rho pi_star h) (d_b h).
