(** The step sizes of Q-learning, and the weights that they give to past targets. *)
From Thesis Require Export Definitions.Finite.

(** (3.11): the step size at the [n]-th visit. *)
Definition eta (H : R) (n : nat) : R := (H + 1) / (H + n).

(** (3.12): the weight of the [n]-th target after [N] visits. Target 0 is the starting value. *)
Definition eta_weight (H : R) (n N : nat) : R :=
  let kept := fold_right Rmult 1 (map (fun i => 1 - eta H i) (range n.+1 N)) in
  if Nat.ltb N n then 0 else if Nat.eqb n 0 then kept else eta H n * kept.
