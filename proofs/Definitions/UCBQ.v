(** UCB-Q-Hoeffding: (3.3), with the cap at [H] of Jin et al. (2018). No model is in scope. *)
From Thesis Require Export Definitions.CBQ.

Section Learner.
  Context {S A : finite} (H : nat) (c_b iota : R) (r : nat -> S -> A -> R).

  (** An entry is a count of visits and an estimate. *)
  Definition ucb_value (t : nat -> S -> A -> nat * R) (h : nat) (s : S) : R :=
    if Nat.leb h H then Rmin H (\max_(a in A) snd (t h s a)) else 0.

  Definition ucb_visit (entry : nat * R) (target : R) : nat * R :=
    let n := (fst entry).+1 in (n, blend (eta H n) (snd entry) (target + hoeffding_bonus H c_b iota n)).

  Definition ucb_step (t : nat -> S -> A -> nat * R) (h : nat) (s s' : S) : nat -> S -> A -> nat * R :=
    let a := argmax (fun a => snd (t h s a)) in
    update t h (update (t h) s (update (t h s) a (ucb_visit (t h s a) (r h s a + ucb_value t h.+1 s')))).

  Definition ucb_q : list S -> nat -> S -> A -> nat * R :=
    tables_after H (fun _ _ _ => (0%nat, INR H)) ucb_step.
  Definition ucb_q_policy : strategy := fun past h s => argmax (fun a => snd (ucb_q past h s a)).
End Learner.
