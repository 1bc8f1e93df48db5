(** Bernstein's inequality with the observed variance. The vector [V x] is random, and independent of the
    sample. *)
From Thesis Require Import Definitions.Episodic.

Module Statements.

(** Lemma 31, for a pair with the row [P] and [n] of the [N] samples. It adds [0 <= V], without which it is
    false. *)
Definition lemma_31 : Prop :=
  forall (S : finite) (P : distr S) (n N : nat) (gamma delta : R) (X : Type) (other : distr X) (V : X -> S ->
  R),
  let H := 1 / (1 - gamma) in
  let L := ln (N / delta) in
  0 <= gamma < 1 -> 0 < delta < 1 -> 0 < n <= N -> (forall x s, 0 <= V x s <= H) ->
  Pr[drawn ~ draw x <- other; draw xs <- iid P n; certainly (V x, empirical xs)](
    let (V, P_hat) := drawn in
    (* (C.30a) *)
    Rabs (E P_hat V - E P V) <= sqrt (48 * Var P_hat V * (L / n)) + 48 * H * (L / n) /\
    (* (C.30b) *)
    Var P_hat V <= 2 * Var P V + 5 / 3 * H ^ 2 * (L / n))
  >= 1 - 4 * delta.

(** Lemma 18, for given counts [N_]. It adds [0 <= V], without which it is false. The bounds of an unvisited
    pair are infinite in the text, and are left out here. *)
Definition lemma_18 : Prop :=
  forall (S A : finite) (H : nat) (M : mdp S A H) (N_ : nat -> S -> A -> nat) (h : nat) (delta : R)
         (X : Type) (other : distr X) (V : X -> S -> R),
  let N := \sum_(h in range 1 H) \sum_(s in S) \sum_(a in A) N_ h s a in
  let L := ln (N * H / delta) in
  0 < delta < 1 -> 1 <= N -> In h (range 1 H) -> (forall x s, 0 <= V x s <= H) ->
  Pr[drawn ~ draw x <- other; draw D <- sample M N_; certainly (V x, D h)](
    let (V, D_h) := drawn in
    forall s a, let n := N_ h s a in let P := kernel M h s a in let P_hat := empirical (D_h s a) in 0 < n ->
    (* (5.51) *)
    Rabs (E P_hat V - E P V) <= sqrt (48 * Var P_hat V * (L / n)) + 48 * H * (L / n) /\
    (* (5.52) *)
    Var P_hat V <= 2 * Var P V + 5 / 3 * H ^ 2 * (L / n))
  >= 1 - 4 * delta / H.

End Statements.
