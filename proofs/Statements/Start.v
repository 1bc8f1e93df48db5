(** The example of "How to read the evidence". *)
From Thesis Require Import Definitions.Probability.

Module Statements.

(** The random variable is [f x], where the outcome [x] has the distribution [d]. *)
Definition lemma_0_a : Prop :=
  forall (X : Type) (d : distr X) (f : X -> R) (M : R),
  (forall x, 0 <= f x <= M) ->
  Var d f <= M ^ 2 / 4.

End Statements.
