(** Algorithm 11 on independent transitions. *)
From Thesis Require Import Definitions.Coverage Definitions.DiscountedVILCB Definitions.Offline.

Module Statements.

(** Lemma 20. [1 <= N] is added, since the logarithm needs it. The bounds of an unvisited pair are infinite in
    the text, and are left out here. *)
Definition lemma_20 : Prop :=
  forall (S A : finite) (gamma : R) (M : mdp S A gamma) (d_b : distr (S * A)) (N : nat) (c_b delta : R),
  let H := 1 / (1 - gamma) in
  let L := ln (2 * N / ((1 - gamma) * delta)) in
  1 / 2 <= gamma -> 0 < c_b -> 0 < delta < 1 -> 1 <= N ->
  Pr[D ~ offline_data M d_b N](
    forall Q V s a, pessimistic_fixed_point gamma c_b delta (reward M) D Q ->
    norm (fun x => V x - maximum (Q x)) <= 1 / N -> norm V <= H ->
    let n := #|D s a| in let P_hat := empirical (D s a) in 0 < n ->
    (* (5.78a) *)
    Rabs (E P_hat V - E (kernel M s a) V) <= 12 * sqrt (L / n * Var P_hat V) + 74 * H * (L / n) /\
    (* (5.78b) *)
    Var P_hat V <= 2 * Var (kernel M s a) V + 41 * H ^ 2 * (L / n))
  >= 1 - delta.

(** Theorem 9, with its printed constants. [1 <= N] is added, since the logarithm needs it, and [C] is any
    upper bound on the coefficient (5.24). Ties in the greedy policy are broken in any way. *)
Definition theorem_9 : Prop :=
  forall (S A : finite) (gamma : R) (M : mdp S A gamma) (rho : distr S) (pi_star : S -> A)
         (d_b : distr (S * A)) (N : nat) (C c_b delta : R),
  let L := ln (N * #|S| / ((1 - gamma) * delta)) in
  1 / 2 <= gamma -> 144 <= c_b -> 0 < delta < 1 -> 1 <= N ->
  optimal M (pure pi_star) -> covers_clipped C (uncurry (pair_occupancy M rho (pure pi_star))) d_b ->
  Pr[D ~ offline_data M d_b N](
    forall (Q_fixed Q : S -> A -> R) (pi : S -> A),
    pessimistic_fixed_point gamma c_b delta (reward M) D Q_fixed ->
    (forall s a, Rabs (Q s a - Q_fixed s a) <= 1 / N) -> (forall s a, Q s a <= Q s (pi s)) ->
    (* (5.66) *)
    E rho (V_star M) - E rho (value M (pure pi))
    <= 120 * sqrt (c_b * #|S| * C * L / ((1 - gamma) ^ 3 * N))
       + 3464 * c_b * #|S| * C * L / ((1 - gamma) ^ 2 * N))
  > 1 - 2 * delta.

(** Theorem 6. The "large enough" constants are any [c_b >= 144] and [c_1 = 21000 c_b], as in (5.67).
    [1 <= N] is added, since the logarithm needs it, and [C] is any upper bound on the coefficient (5.24). *)
Definition theorem_6 : Prop :=
  forall (S A : finite) (gamma : R) (M : mdp S A gamma) (rho : distr S) (pi_star : S -> A)
         (d_b : distr (S * A)) (N sweeps : nat) (C c_b delta epsilon : R),
  1 / 2 <= gamma -> 144 <= c_b -> 0 < delta < 1 -> 0 < epsilon <= 1 / (1 - gamma) -> 1 <= N ->
  optimal M (pure pi_star) -> covers_clipped C (uncurry (pair_occupancy M rho (pure pi_star))) d_b ->
  1 / (1 - gamma) * ln (N / (1 - gamma)) <= sweeps ->
  (* (5.40) *)
  21000 * c_b * #|S| * C * ln (N * #|S| / ((1 - gamma) * delta)) / ((1 - gamma) ^ 3 * epsilon ^ 2) <= N ->
  Pr[D ~ offline_data M d_b N](
    let Q := Q_hat gamma c_b delta (reward M) D sweeps in
    (* (5.36), with ties broken in any way *)
    forall pi, (forall s a, Q s a <= Q s (pi s)) -> E rho (V_star M) - E rho (value M (pure pi)) <= epsilon)
  >= 1 - 2 * delta.

End Statements.
