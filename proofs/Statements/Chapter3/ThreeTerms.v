(** The thesis's own route to Theorem 1. *)
From Thesis Require Import Definitions.RegretTerms.

Module Statements.
  (** "Sufficiently large" is [400 <= c_b]. *)
  Definition lemma_5 : Prop :=
    forall (S A : finite) (H K : nat) (M : mdp S A H) start (c_b delta : R),
    let iota := log_term S A H K delta in
    let pi := cb_q_policy H c_b iota (reward M) in
    1 <= H -> 1 <= K -> 400 <= c_b -> 0 < delta < 1 ->
    Pr[history ~ play M start pi K](
      excess M c_b iota history <= R_1 M K c_b iota history + R_2 M c_b iota history + R_3 M c_b iota history)
    >= 1 - delta.

  (** - Proviso: [2 <= S A T].
      - [c_b] is as large as in Lemma 5, and [C_r] is [100000 c_b ^ 2]. *)
  Definition lemma_6 : Prop :=
    forall (S A : finite) (H K : nat) (M : mdp S A H) start (c_b delta : R),
    let iota := log_term S A H K delta in
    let pi := cb_q_policy H c_b iota (reward M) in
    let SA := #|S| * #|A| in
    let C_r := 100000 * c_b ^ 2 in
    400 <= c_b -> 0 < delta < 1 -> 2 <= SA * (K * H) ->
    Pr[history ~ play M start pi K](
      R_1 M K c_b iota history
      <= C_r * (sqrt (H ^ 2 * SA * (K * H) * iota) + H ^ 4 * sqrt H * SA * iota ^ 2) /\
      R_2 M c_b iota history <= C_r * (sqrt (H ^ 2 * SA * (K * H) * iota) + H ^ 4 * SA * iota ^ 2) /\
      R_3 M c_b iota history <= C_r * (sqrt (H ^ 2 * SA * (K * H) * iota ^ 4) + H ^ 6 * SA * iota ^ 3))
    >= 1 - delta.
End Statements.
