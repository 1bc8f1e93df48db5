From Thesis Require Import Definitions.DRVI Definitions.EmpiricalRobust.

Module Statements.

(** Lemma 50. The policy is deterministic, as (D.1) has it, and [1 <= N] gives the bound a meaning. *)
Definition lemma_50 : Prop :=
  forall (S A : finite) (gamma : R) (M : mdp S A gamma) (sigma delta : R) (pi : S -> A) (N : nat),
  let L := ln (24 * #|S| * #|A| * N / delta) in
  0 < sigma -> 0 < delta < 1 -> 1 <= N ->
  Pr[D ~ draws M N](forall s,
    step_error (ChiSquare sigma) (kernel M s (pi s)) (D s (pi s)) (robust_value (ChiSquare sigma) M (pure pi))
    <= 4 * sqrt (2 * (1 + sigma) * L / ((1 - gamma) ^ 2 * N)))
  >= 1 - delta.

(** Lemma 51, for every deterministic policy that obeys (D.31), as Remark 5 needs. By Lemma 41, DRVI's is one
    of them. The radius is that of Theorem 12, and [1 <= N] gives the bound a meaning. *)
Definition lemma_51 : Prop :=
  forall (S A : finite) (gamma : R) (M : mdp S A gamma) (sigma delta : R) (N : nat),
  let L := ln (36 * #|S| * #|A| * N ^ 2 / delta) in
  0 < sigma -> 0 < delta < 1 -> 1 <= N ->
  Pr[D ~ draws M N](forall (pi : S -> A) (eps_opt : R) (s : S),
    let V := robust_value (ChiSquare sigma) (estimated M D) (pure pi) in
    let planning := 2 * gamma * eps_opt / (1 - gamma) in
    0 <= eps_opt -> robust_loss (ChiSquare sigma) (estimated M D) pi <= planning ->
    (* (D.163) *)
    step_error (ChiSquare sigma) (kernel M s (pi s)) (D s (pi s)) V
    <= 12 * sqrt (2 * (1 + sigma) * L / ((1 - gamma) ^ 2 * N)) + planning
       + 4 * sqrt (sigma * eps_opt / (1 - gamma) ^ 2))
  >= 1 - delta.

(** Theorem 12 as printed: some two constants serve. "At most" is read as: all the sweeps that it allows are
    made, their number rounded up. Both sides of (6.17) are divided by [S A]. *)
Definition theorem_12 : Prop :=
  exists c1 c2, 0 < c1 /\ 0 < c2 /\
  forall (S A : finite) (gamma : R) (M : mdp S A gamma) (sigma delta epsilon : R) (N T : nat),
  let U := ChiSquare sigma in
  let L := ln (#|S| * #|A| * N / delta) in
  1 / 4 <= gamma -> 0 < sigma -> 0 < delta < 1 -> 0 < epsilon <= 1 / (1 - gamma) -> 1 <= N ->
  T - 1 < c1 * ln (N / (1 - gamma)) <= T ->
  c2 * (1 + sigma) / ((1 - gamma) ^ 4 * epsilon ^ 2) * L <= N ->
  Pr[D ~ draws M N](robust_loss U M (drvi U gamma (reward M) D T) <= epsilon) >= 1 - delta.

(** Theorem 12 with enough sweeps, and with [c2 = 2700]. It covers Remark 5 too: any deterministic policy will
    do that is accurate to [L / (N (1 - gamma))], which asks less than the remark does with the constant 1.
    Both sides of (6.17) are divided by [S A], and [1 <= N] gives [L] a meaning. *)
Definition theorem_12r : Prop :=
  forall (S A : finite) (gamma : R) (M : mdp S A gamma) (sigma delta epsilon : R) (N T : nat),
  let U := ChiSquare sigma in
  let L := ln (#|S| * #|A| * N / delta) in
  1 / 4 <= gamma -> 0 < sigma -> 0 < delta < 1 -> 0 < epsilon <= 1 / (1 - gamma) -> 1 <= N ->
  ln (N / (1 - gamma)) / (1 - gamma) <= T ->
  (* (6.17) *)
  2700 * (1 + sigma) / ((1 - gamma) ^ 4 * epsilon ^ 2) * L <= N ->
  Pr[D ~ draws M N](forall pi,
    pi = drvi U gamma (reward M) D T \/ robust_loss U (estimated M D) pi <= L / N / (1 - gamma) ->
    (* (6.16) *)
    robust_loss U M pi <= epsilon)
  >= 1 - delta.

End Statements.
