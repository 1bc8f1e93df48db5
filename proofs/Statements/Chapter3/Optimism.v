(** The estimates of CB-Q-Advantage stay above the optimum. *)
From Thesis Require Import Definitions.CBQ.

Module Statements.
  (** - "Sufficiently large" is [400 <= c_b].
      - The claim is made after every draw, and so at the start of every episode. *)
  Definition lemma_2 : Prop :=
    forall (S A : finite) (H K : nat) (M : mdp S A H) start (c_b delta : R),
    let iota := log_term S A H K delta in
    let pi := cb_q_policy H c_b iota (reward M) in
    let tables := cb_q H c_b iota (reward M) in
    1 <= H -> 1 <= K -> 400 <= c_b -> 0 < delta < 1 ->
    Pr[history ~ play M start pi K](so_far (fun now => for_all h in range 1 H, forall s a,
      Q_est (cells (tables now h s) a) >= Q_star M h s a /\ V_est (tables now h s) >= V_star M h s) history)
    >= 1 - delta.
End Statements.
