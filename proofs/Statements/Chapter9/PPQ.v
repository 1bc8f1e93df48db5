(** The loss of phased parametric Q-learning. *)
From Thesis Require Import Definitions.PPQ.

Module Statements.

(** Theorem 2, reconstructed from its proof. The constants are ours.
    The first bound is for any number of phases and any batch size [m], the second for Algorithm 1's.
    Ties may be broken in any way; [ppq] is one such output. *)
Definition theorem_2 : Prop :=
  forall (S A K : finite) (gamma : R) (X : anchored S A K gamma) (L xi delta : R) (phases m : nat),
  let H := 1 / (1 - gamma) in
  let iota := ln (2 * #|K| * phases / delta) in
  let within bound :=
    Pr[batches ~ iid (batch X m) phases](
      let Q := Q_w (known X) (ppq_parameter (known X) batches) in
      forall choice, (forall s, Q s (choice s) = maximum (Q s)) -> loss (model X) (pure choice) <= bound)
    >= 1 - delta in
  nearly_linear X L xi -> 0 < delta < 1 -> 1 <= phases -> 1 <= m ->
  within (2 * gamma * H ^ 2 * (gamma ^ phases + L * (H * sqrt (iota / (2 * m))) + (L + 1) * xi * H)) /\
  forall N : nat, rounds_up (H * ln N) phases -> m <= N / (#|K| * phases) < m + 1 ->
    within (2 * gamma * H ^ 2 * (1 / N + L * (H * sqrt (#|K| * phases * iota / N)) + (L + 1) * xi * H)).

(** Proposition 9.A. Ties may be broken in any way. *)
Definition proposition_9_a : Prop :=
  forall (S A K : finite) (gamma : R) (X : anchored S A K gamma) (L xi : R) (w : K -> R),
  let H := 1 / (1 - gamma) in
  let eta := \max_(s in S) \max_(a in A) \sum_(s' in S)
    Rabs (dot (weights X s a) (fun k => anchor_row X k s') - kernel (model X) s a s') in
  nearly_linear X L xi -> (forall k, w k = E (anchor_row X k) (clipped_value (known X) w)) ->
  eta <= (L + 1) * xi /\
  forall choice, (forall s, Q_w (known X) w s (choice s) = maximum (Q_w (known X) w s)) ->
    loss (model X) (pure choice) <= gamma * eta * H ^ 2.

End Statements.
