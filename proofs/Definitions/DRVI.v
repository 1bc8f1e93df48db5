(** Algorithm 12, DRVI. It is given the ball, the discount, the rewards and the data; no MDP is in scope. *)
From Thesis Require Export Definitions.RobustDiscounted.

Section Algorithm.
  Context {S A : finite} (U : ball S) (gamma : R) (r : S -> A -> R) (D : dataset S A).

  (** (6.8): [T] sweeps from zero, around the frequencies (6.5). *)
  Definition drvi_Q (T : nat) : S -> A -> R :=
    iterate (robust_bellman U gamma r (fun s a => empirical (D s a))) T (fun _ _ => 0).

  Definition drvi_V (T : nat) (s : S) : R := maximum (drvi_Q T s).

  (** (6.9). Ties go to the first action. *)
  Definition drvi (T : nat) (s : S) : A := argmax (drvi_Q T s).
End Algorithm.
