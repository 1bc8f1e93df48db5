(** The pessimistic Bellman operator of Algorithm 11. *)
From Thesis Require Import Definitions.DiscountedVILCB.

Module Statements.

(** Lemma 14, for any data. [1 <= data_size D] is added, since the logarithm and [5 / N] need it.
    The first conclusion is ours: it implies (5.34), and that the operator keeps order, which Lemma 15 needs.
    *)
Definition lemma_14 : Prop :=
  forall (S A : finite) (gamma c_b delta : R) (r : S -> A -> R) (D : dataset S A),
  let T := pessimistic_bellman gamma c_b delta r D in
  let fixed := pessimistic_fixed_point gamma c_b delta r D in
  let in_range (Q : S -> A -> R) := forall s a, 0 <= Q s a <= 1 / (1 - gamma) in
  1 / 2 <= gamma < 1 -> 0 < c_b -> 0 < delta < 1 -> (forall s a, 0 <= r s a <= 1) -> 1 <= data_size D ->
  (forall Q Q' c, in_range Q -> in_range Q' -> 0 <= c -> (forall s a, Q s a <= Q' s a + c) ->
     forall s a, T Q s a <= T Q' s a + gamma * c) /\
  (* (5.34) *)
  (forall Q Q' c, in_range Q -> in_range Q' -> (forall s a, Rabs (Q s a - Q' s a) <= c) ->
     forall s a, Rabs (T Q s a - T Q' s a) <= gamma * c) /\
  exists Q, fixed Q /\ in_range Q /\ forall Q', fixed Q' -> forall s a, Q' s a = Q s a.

(** Lemma 15, under the hypotheses of Lemma 14. *)
Definition lemma_15 : Prop :=
  forall (S A : finite) (gamma c_b delta : R) (r : S -> A -> R) (D : dataset S A) (Q : S -> A -> R),
  let N := data_size D in
  1 / 2 <= gamma < 1 -> 0 < c_b -> 0 < delta < 1 -> (forall s a, 0 <= r s a <= 1) -> 1 <= N ->
  pessimistic_fixed_point gamma c_b delta r D Q ->
  forall (sweeps : nat) s a,
  let error := Q s a - Q_hat gamma c_b delta r D sweeps s a in
  (* (5.37) *)
  0 <= error <= gamma ^ sweeps / (1 - gamma) /\
  (* (5.38) *)
  (ln (N / (1 - gamma)) / ln (1 / gamma) <= sweeps -> error <= 1 / N).

End Statements.
