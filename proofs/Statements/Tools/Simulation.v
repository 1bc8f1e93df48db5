(** From the error of a kernel to the error of a value. *)
From Thesis Require Import Definitions.EmpiricalRobust Definitions.Simulation Definitions.Spread.

Module Statements.
  Definition lemma_t_l : Prop :=
    forall (S A : finite) (gamma : R) (M : mdp S A gamma) (P : S -> A -> distr S) (s : S),
    let M' := with_kernel M P in
    (forall pi, value M' pi s - value M pi s = accumulated_error M P pi (value M pi) s) /\
    (forall pi pi', optimal M pi -> optimal M' pi' ->
      accumulated_error M P pi (V_star M) s <= V_star M' s - V_star M s
      <= accumulated_error M P pi' (V_star M) s).

  Definition theorem_t_m : Prop :=
    forall (S A : finite) (gamma : R) (M : mdp S A gamma) (N : nat) (delta : R),
    0 < N -> 0 < delta < 1 ->
    let H := 1 / (1 - gamma) in
    let L := ln (2 * #|S| * #|A| / delta) in
    Pr[D ~ draws M N](forall s, Rabs (V_star (estimated M D) s - V_star M s) <= H ^ 2 * sqrt (L / (2 * N)))
    >= 1 - delta.

  (** The policy is deterministic: it takes the action [choice s]. *)
  Definition lemma_t_n : Prop :=
    forall (S A : finite) (gamma : R) (M : mdp S A gamma) (choice : S -> A) (s : S),
    let H := 1 / (1 - gamma) in
    let spread x := sd (kernel M x (choice x)) (value M (pure choice)) in
    gamma * discounted gamma (chain M (pure choice)) spread s <= sqrt (2 * H ^ 3).

  Definition theorem_t_o : Prop :=
    forall (S A : finite) (gamma : R) (M : mdp S A gamma) (N : nat) (delta : R),
    let H := 1 / (1 - gamma) in
    let L := ln (4 * #|S| * #|A| / delta) in
    0 < delta < 1 -> N >= 64 * H ^ 2 * L ->
    Pr[D ~ draws M N](forall s, Rabs (V_star (estimated M D) s - V_star M s) <= 16 * sqrt (H ^ 3 * L / N))
    >= 1 - delta.
End Statements.
