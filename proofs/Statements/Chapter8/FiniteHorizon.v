From Thesis Require Import Definitions.RobustEpisodic Definitions.Spread.

Module Statements.

(** Proposition 8.A. From step [h], there are [n] steps to go. *)
Definition proposition_8_a : Prop :=
  forall (S A : finite) (H h n : nat) (M : mdp S A H) (sigma : R),
  0 < sigma <= 1 -> (1 <= h)%nat -> (h + n = H + 1)%nat ->
  span (robust_V_star (TV sigma) M h) <= (1 - (1 - sigma) ^ n) / sigma <= Rmin n (1 / sigma).

(** Proposition 8.B. The rows [P] are worst cases for the optimal value. *)
Definition proposition_8_b : Prop :=
  forall (S A : finite) (H : nat) (M : mdp S A H) (sigma : R) (pi : nat -> S -> A)
    (P : nat -> S -> A -> distr S),
  let V := robust_V_star (TV sigma) M in
  0 < sigma <= 1 -> 1 <= H -> robust_optimal (TV sigma) M (pure pi) -> admissible (TV sigma) M P ->
  (forall h s a, E (P h s a) (V h.+1) = worst (TV sigma) (kernel M h s a) (V h.+1)) ->
  forall s, E[path ~ rollout (with_kernel M P) (pure pi) (range 1 H) s](
    \sum_(t in path) sd (kernel M (step t) (state t) (action t)) (V (step t).+1))
  <= H * sqrt (3 * Rmin H (1 / sigma)).

End Statements.
