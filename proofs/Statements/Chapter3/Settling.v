(** The confidence intervals of CB-Q-Advantage close early, and its reference settles. *)
From Thesis Require Import Definitions.CBQ.

Module Statements.
  Definition proposition_3_f : Prop :=
    forall (S A : finite) (H K : nat) (M : mdp S A H) (c_b iota eps : R) (history : list S),
    let phi (v : list S * S) := interval H c_b iota (reward M) (fst v) in
    let SA := #|S| * #|A| in
    1 <= H -> 0 < c_b -> 1 / 2 <= iota -> 0 < eps <= H ->
    length history = (K * H.+1)%nat -> so_far (intervals_recur H c_b iota (reward M)) history ->
    \sum_(v in played H history) Rmax (phi v - eps) 0 <= (48 * c_b ^ 2 + 6) * (H ^ 6 * SA * iota) / eps.

  (** - Proviso: [2 <= S A T].
      - The hidden constant is [768 c_b ^ 2 + 96].
      - (A.79) is asked after every draw. An entry changes at most once in an episode, so this is the same.
      - [beta <= ceil (log2 (H / eps))] is written [2 ^ (beta - 1) * eps < H]. *)
  Definition lemma_26 : Prop :=
    forall (S A : finite) (H K : nat) (M : mdp S A H) (c_b delta eps : R) (beta : nat) (history : list S),
    let iota := log_term S A H K delta in
    let phi (v : list S * S) := interval H c_b iota (reward M) (fst v) in
    let SA := #|S| * #|A| in
    0 < c_b -> 0 < delta < 1 -> 2 <= SA * (K * H) -> 0 < eps <= H -> 1 <= beta -> 2 ^ (beta - 1) * eps < H ->
    length history = (K * H.+1)%nat -> so_far (intervals_recur H c_b iota (reward M)) history ->
    \sum_(v in played H history) indicator (2 ^ (beta - 1) * eps <= phi v < 2 ^ beta * eps)
    <= (768 * c_b ^ 2 + 96) * (H ^ 6 * SA * iota) / (4 ^ beta * eps ^ 2).

  (** - Proviso: [2 <= S A T].
      - "Sufficiently large" is [400 <= c_b], and the hidden constant is [200 c_b ^ 2].
      - (3.21) is claimed after every draw. *)
  Definition lemma_3 : Prop :=
    forall (S A : finite) (H K : nat) (M : mdp S A H) start (c_b delta : R),
    let iota := log_term S A H K delta in
    let pi := cb_q_policy H c_b iota (reward M) in
    let tables := cb_q H c_b iota (reward M) in
    let phi (v : list S * S) := interval H c_b iota (reward M) (fst v) in
    let SA := #|S| * #|A| in
    400 <= c_b -> 0 < delta < 1 -> 2 <= SA * (K * H) ->
    Pr[history ~ play M start pi K](
      so_far (fun now => for_all h in range 1 H, forall s a,
        Q_lcb (cells (tables now h s) a) <= Q_star M h s a /\ V_lcb (tables now h s)
        <= V_star M h s) history /\
      forall eps, 0 < eps <= H ->
        \sum_(v in played H history) indicator (phi v > eps) <= 200 * c_b ^ 2 * (H ^ 6 * SA * iota) / eps ^ 2)
    >= 1 - delta.

  (** - Proviso: [2 <= S A T].
      - "Sufficiently large" is [400 <= c_b], and the hidden constant is [200 c_b ^ 2].
      - (3.25) is sharpened from a distance of 2 to the range [0, 1], and claimed after every draw.
      - (3.26) subtracts the reference at the end of episode [K], not at its start. References only fall,
        so this too is stronger. *)
  Definition lemma_4 : Prop :=
    forall (S A : finite) (H K : nat) (M : mdp S A H) start (c_b delta : R),
    let iota := log_term S A H K delta in
    let pi := cb_q_policy H c_b iota (reward M) in
    let tables := cb_q H c_b iota (reward M) in
    let phi (v : list S * S) := interval H c_b iota (reward M) (fst v) in
    let SA := #|S| * #|A| in
    400 <= c_b -> 0 < delta < 1 -> 2 <= SA * (K * H) ->
    Pr[history ~ play M start pi K](
      so_far (fun now => for_all h in range 1 H, forall s,
        0 <= V_ref (tables now h s) - V_est (tables now h s) <= 1) history /\
      let reference now past := V_ref (tables now (clock H past) (current past)) in
      \sum_(v in played H history) (reference (fst v) (fst v) - reference history (fst v))
      <= H ^ 2 * #|S| + \sum_(v in played H history) phi v * indicator (phi v > 1)
      <= 200 * c_b ^ 2 * (H ^ 6 * SA * iota)) >= 1 - delta.
End Statements.
