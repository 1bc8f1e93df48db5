From Thesis Require Import Definitions.Coverage.

Module Statements.

(** What clipped coverage gives. The target policy takes the action [pi_star s], and its states have the law
    [d]. [C] is any upper bound on the coefficient. *)
Definition lemma_5_a : Prop :=
  forall (S A : finite) (d : distr S) (pi_star : S -> A) (d_star : S * A -> R) (d_b : distr (S * A)) (C : R),
  let y s := d_b (s, pi_star s) in
  (forall s, d_star (s, pi_star s) = d s) -> covers_clipped C d_star d_b ->
  (exists s, 1 <= #|S| * C * y s) /\
  forall (b v : S -> R) (alpha beta : R), 0 <= alpha -> 0 <= beta -> (forall s, 0 <= v s) ->
    (forall s, 0 < y s -> b s <= sqrt (alpha * v s / y s) + beta / y s) ->
    E d b <= sqrt (alpha * (2 * #|S| * C) * E d v) + beta * (2 * #|S| * C).

End Statements.
