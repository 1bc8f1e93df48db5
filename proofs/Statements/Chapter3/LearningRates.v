(** The weights of Q-learning. *)
From Thesis Require Import Definitions.LearningRates.

Module Statements.
  (** - Our copy prints the last sum over [n], where it is 1. Here it runs over [N], as the proofs use it.
      - [Un_cv u total] says that the sequence [u] converges to [total]. *)
  Definition lemma_1 : Prop :=
    forall H : nat, 1 <= H ->
    (forall N : nat, 1 <= N ->
      (forall a, 1 / 2 <= a <= 1 ->
        1 / Rpower N a <= \sum_(n in range 1 N) eta_weight H n N / Rpower n a <= 2 / Rpower N a) /\
      (for_all n in range 1 N, eta_weight H n N <= 2 * H / N) /\
      \sum_(n in range 1 N) eta_weight H n N ^ 2 <= 2 * H / N) /\
    (forall n : nat, 1 <= n ->
      exists total, Un_cv (fun M => \sum_(N in range n M) eta_weight H n N) total /\ total <= 1 + 1 / H).

  Definition proposition_3_a : Prop :=
    forall (H a : R) (N n : nat), 1 <= H -> 0 <= a <= 1 -> 1 <= N -> 1 <= n ->
    \sum_(i in range 1 N) eta_weight H i N = 1 /\
    1 / Rpower N a <= \sum_(i in range 1 N) eta_weight H i N / Rpower i a <= (1 + 1 / H) / Rpower N a /\
    \sum_(i in range 1 N) eta_weight H i N ^ 2 <= (H + 1) ^ 2 / (2 * H + 1) / N /\
    Un_cv (fun M => \sum_(i in range n M) eta_weight H n i) (1 + 1 / H).
End Statements.
