(** Every policy that Algorithm 9 may return. *)
From Thesis Require Export Definitions.VILCB.

(** (5.8), with ties broken in any way. [L] is the logarithm in the penalty. *)
Definition is_greedy {S A : finite} (H : nat) (c_b L : R) r (D : dataset S A) (pi : nat -> S -> A) : Prop :=
  let Q h := Q_hat H c_b L r D h (V_hat H c_b L r D h.+1) in forall h s a, Q h s a <= Q h s (pi h s).

(** [vi_lcb] is one of these policies. *)
Definition vi_lcb_output {S A : finite} (H : nat) (c_b delta : R) r (D : dataset S A) :=
  is_greedy H c_b (log_factor H delta D) r D.
