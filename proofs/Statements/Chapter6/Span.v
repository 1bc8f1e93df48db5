From Thesis Require Import Definitions.DRVI Definitions.EmpiricalRobust Definitions.Spread.

Module Statements.

(** Lemma 37. *)
Definition lemma_37 : Prop :=
  forall (S : finite) (p : distr S) (gamma x : R) (V1 V2 : S -> R),
  0 <= gamma < 1 -> (forall s, 0 <= V1 s <= 1 / (1 - gamma)) -> (forall s, 0 <= V2 s <= 1 / (1 - gamma)) ->
  norm (fun s => V1 s - V2 s) <= x ->
  Rabs (Var p V1 - Var p V2) <= 2 * x / (1 - gamma).

(** Lemma 42. It differs from the text in two ways:
    - the radius is read as at most 1, since no distance in total variation is larger;
    - the middle bound is added. The last is the printed one, and needs [0 < gamma] to have a meaning. *)
Definition lemma_42 : Prop :=
  forall (S A : finite) (gamma : R) (M : mdp S A gamma) (sigma : R) (pi : policy S A),
  let m := Rmax (1 - gamma) sigma in
  0 < gamma -> 0 <= sigma <= 1 ->
  span (robust_value (TV sigma) M pi) <= 1 / m <= 1 / (gamma * m).

(** Lemma 43. Its bound needs [0 < gamma] to have a meaning. *)
Definition lemma_43 : Prop :=
  forall (S A : finite) (gamma : R) (M : mdp S A gamma) (pi : policy S A) (s : S),
  let K := chain M pi in
  let V := value M pi in
  0 < gamma ->
  discounted gamma K (fun x => sd (K x) V) s <= sqrt (8 * span V / (gamma ^ 2 * (1 - gamma) ^ 2)).

(** Proposition 6.A. *)
Definition proposition_6_a : Prop :=
  forall (S : finite) (gamma : R) (K : S -> distr S) (V : S -> R) (b : R) (s : S),
  0 <= gamma < 1 -> (forall x, 0 <= V x) -> (forall x, V x - gamma * E (K x) V <= b) ->
  gamma * discounted gamma K (fun x => sd (K x) V) s <= sqrt (2 * b * span V) / (1 - gamma).

(** Proposition 6.H, for [t + 1] sweeps. *)
Definition proposition_6_h : Prop :=
  forall (S A : finite) (gamma : R) (M : mdp S A gamma) (sigma : R) (D : dataset S A) (t : nat),
  0 <= sigma <= 1 ->
  robust_loss (TV sigma) (estimated M D) (drvi (TV sigma) gamma (reward M) D t.+1)
  <= (gamma * (1 - sigma)) ^ t / (1 - gamma).

End Statements.
