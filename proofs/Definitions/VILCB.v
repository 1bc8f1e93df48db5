(** Algorithm 9, VI-LCB. It is given the rewards and the data; no MDP is in scope. *)
From Thesis Require Export Definitions.Episodic.

Section Algorithm.
  Context {S A : finite} (H : nat) (c_b L : R) (r : nat -> S -> A -> R) (D : dataset S A).

  (** (5.9), where [L] is the logarithm. An unvisited pair takes the cap, since Coq's [x / 0] is 0. *)
  Definition penalty (xs : list S) (V : S -> R) : R :=
    match xs with
    | [] => H
    | _ => Rmin (sqrt (c_b * (L / #|xs|) * Var (empirical xs) V) + c_b * H * (L / #|xs|)) H
    end.

  (** (5.6), where [V] is the estimate for step [h + 1]. *)
  Definition Q_hat (h : nat) (V : S -> R) (s : S) (a : A) : R :=
    Rmax (r h s a + E (empirical (D h s a)) V - penalty (D h s a) V) 0.

  (** (5.7) and (5.8). Ties go to the first action. *)
  Definition V_hat : nat -> S -> R := backward H (fun h V s => Q_hat h V s (argmax (Q_hat h V s))).
  Definition pi_hat (h : nat) (s : S) : A := argmax (Q_hat h (V_hat h.+1) s).
End Algorithm.

Definition log_factor {S A : finite} (H : nat) (delta : R) (D : dataset S A) : R :=
  let N := \sum_(h in range 1 H) \sum_(s in S) \sum_(a in A) #|D h s a| in
  ln (N * H / delta).

Definition vi_lcb {S A : finite} (H : nat) (c_b delta : R) (r : nat -> S -> A -> R) (D : dataset S A) :=
  pi_hat H c_b (log_factor H delta D) r D.
