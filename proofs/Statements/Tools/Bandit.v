(** Optimism and pessimism in a bandit. *)
From Thesis Require Import Definitions.Bandit.

Module Statements.
  Definition lemma_t_i : Prop :=
    forall (A : finite) (mu : A -> R) strategy (T : nat) (delta : R),
    (forall a, 0 <= mu a <= 1) -> 1 <= T -> 0 < delta < 1 ->
    let L := ln (2 * #|A| * T / delta) in
    Pr[h ~ play mu strategy T](so_far (fun past => forall a, worst_case L past a <= mu a
    <= best_case L past a) h)
    >= 1 - delta.

  Definition theorem_t_j : Prop :=
    forall (A : finite) (mu : A -> R) (T : nat) (delta : R),
    (forall a, 0 <= mu a <= 1) -> 1 <= T -> 0 < delta < 1 ->
    let L := ln (2 * #|A| * T / delta) in
    let gap a := maximum mu - mu a in
    Pr[h ~ play mu (fun past => certainly (optimist L past)) T](
      (forall a, (pulls h a - 1) * gap a ^ 2 <= 2 * L) /\
      \sum_(a in A) pulls h a * gap a <= #|A| + sqrt (2 * #|A| * T * L))
    >= 1 - delta.

  Definition theorem_t_k : Prop :=
    forall (A : finite) (mu : A -> R) strategy (T : nat) (delta : R),
    (forall a, 0 <= mu a <= 1) -> 1 <= T -> 0 < delta < 1 ->
    let L := ln (2 * #|A| * T / delta) in
    Pr[h ~ play mu strategy T](forall a, 0 < pulls h a ->
    mu a - mu (pessimist L h) <= sqrt (2 * L / pulls h a))
    >= 1 - delta.
End Statements.
