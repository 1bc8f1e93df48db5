(** No learner needs fewer samples. *)
From Thesis Require Import Definitions.Learners Definitions.Linear.

Module Statements.

(** Theorem 1, reconstructed from its proof.
    - The ranges and the constant are ours. The paper's sample size is smaller by a factor [ln (1 / epsilon)].
    - The features and rewards come first, so the learner may know them.
    - A learner that stops early is one that ignores its last draws. *)
Definition theorem_1 : Prop :=
  forall (S A K : finite) (gamma epsilon : R) (N : nat),
  let H := 1 / (1 - gamma) in
  3 <= #|S| -> 2 <= #|A| -> 3 <= #|K| <= #|S| * #|A| -> 1 / 2 <= gamma < 1 -> 0 < epsilon <= H / 36 ->
  N <= #|K| * H ^ 3 / (35000 * epsilon ^ 2) ->
  exists (phi : S -> A -> K -> R) (r : S -> A -> R),
  forall (ask : sampler S A) (learn : learner (answers S A) (policy S A)),
  exists M : mdp S A gamma, reward M = r /\ linear_in phi (kernel M) /\
    Pr[pi ~ learn on interview (kernel M) ask N](loss M pi >= epsilon) >= 1 / 3.

End Statements.
