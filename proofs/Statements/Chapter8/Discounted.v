From Thesis Require Import Definitions.EmpiricalRobust Definitions.Leaks Definitions.Learners.
From Thesis Require Import Definitions.Spread.

Module Statements.

(** Proposition 8.D, for any ball that holds its own centre. *)
Definition proposition_8_d : Prop :=
  forall (S A : finite) (gamma l : R) (U : ball S) (M : mdp S A gamma),
  centred U -> 0 <= l <= 1 -> leaks U l -> span (robust_V_star U M) <= 1 / (1 - gamma * (1 - l)).

(** Proposition 8.E. The two MDPs share their rewards, so that a learner may know them. The learner may be
    randomised, and may return a stochastic policy. *)
Definition proposition_8_e : Prop :=
  forall gamma sigma epsilon : R, let H := 1 / (1 - gamma) in
  1 / 2 <= gamma < 1 -> 0 < sigma -> 0 < epsilon <= H / 4 ->
  exists (M : bool -> mdp two two gamma) (s : two), reward (M false) = reward (M true) /\
  forall (N : nat) (learn : learner (dataset two two) (policy two two)),
  N <= exp (sigma * H ^ 2 / (8 * epsilon)) / 2 ->
  exists theta, Pr[pi ~ learn on draws (M theta) N](
    robust_V_star (KL sigma) (M theta) s - robust_value (KL sigma) (M theta) pi s >= epsilon) >= 1 / 4.

(** Proposition 8.G. Each row of [M] mixes the anchors' [rows], with the convex weights [lambda]. *)
Definition proposition_8_g : Prop :=
  forall (S A K : finite) (gamma sigma : R) (M : mdp S A gamma) (lambda : S -> A -> distr K)
    (rows : K -> distr S) (V : S -> R),
  0 <= sigma <= 1 -> (forall s a, same_law (kernel M s a) (draw k <- lambda s a; rows k)) ->
  (forall s, V s = \max_(a in A) (reward M s a + gamma * E[k ~ lambda s a](worst (TV sigma) (rows k) V))) ->
  (forall s, robust_V_star (TV sigma) M s <= V s <= V_star M s) /\ span V <= 1 / (1 - gamma * (1 - sigma)).

End Statements.
