(** The regret of CB-Q-Advantage. *)
From Thesis Require Import Definitions.CBQ.

Module Statements.
  (** [after v] is the cell that the step [v] visited, just after its update. *)
  Definition proposition_3_g : Prop :=
    forall (S A : finite) (H K : nat) (M : mdp S A H) start (c_b delta : R),
    let iota := log_term S A H K delta in
    let pi := cb_q_policy H c_b iota (reward M) in
    let cell_at now := at_site (fun h s => cells (cb_q H c_b iota (reward M) now h s)) in
    let after (v : list S * S) := cell_at (snd v :: fst v) (site_of H pi (fst v)) in
    let B := cell_width H c_b iota in
    let SA := #|S| * #|A| in
    400 <= c_b -> 0 < delta < 1 -> 2 <= SA * (K * H) ->
    Pr[history ~ play M start pi K](
      \sum_(v in played H history) B (after v)
      + \sum_(k in sites H) visited (cell_at history k) * B (cell_at history k)
      <= 21 * c_b * sqrt (H ^ 2 * SA * (K * H) * iota) + 2550 * c_b ^ 2 * (H ^ 4 * SA * iota ^ 2)) >= 1
      - delta.

  (** - "Sufficiently large" is [400 <= c_b], and [C_0] is [150000 c_b ^ 2].
      - The adversary [start] sees the whole past, and may draw each first state at random.
      - The flag [u_ref] is kept for each step, as the proof of Lemma 4 assumes.
      - Here and in the lemmas, ties go to the first action. The thesis names no rule. *)
  Definition theorem_1 : Prop :=
    forall (S A : finite) (H K : nat) (M : mdp S A H) start (c_b delta : R),
    let iota := log_term S A H K delta in
    let pi := cb_q_policy H c_b iota (reward M) in
    let SA := #|S| * #|A| in
    1 <= H -> 1 <= K -> 400 <= c_b -> 0 < delta < 1 ->
    Pr[history ~ play M start pi K](
      regret M pi history
      <= 150000 * c_b ^ 2 * (sqrt (H ^ 2 * SA * (K * H) * iota ^ 4) + H ^ 6 * SA * iota ^ 3))
    >= 1 - delta.
End Statements.
