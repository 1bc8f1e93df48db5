(** Algorithm 14, DRVI-LCB with a discount. It is given the rewards, the data and their number [N]; no MDP is
    in scope. *)
From Thesis Require Export Definitions.Discounted Definitions.RobustRows.

Section Algorithm.
  Context {S A : finite} (gamma sigma c_b delta N : R).

  (** (7.32). *)
  Definition penalty (xs : list S) : R :=
    let H := 1 / (1 - gamma) in
    let L := ln (2 * (1 + sigma) * N ^ 3 * #|S| / ((1 - gamma) * delta)) in
    match xs with
    | [] => H
    | _ => Rmin (c_b * H / sigma * sqrt (L / rarest_count xs) + 4 * H / (sigma * N)) H
    end + 2 / (sigma * N).

  Context (r : S -> A -> R) (D : dataset S A).

  (** (7.30). The printed (7.35), its dual form, has lost the discount. *)
  Definition pessimistic_bellman (Q : S -> A -> R) (s : S) (a : A) : R :=
    Rmax (r s a + gamma * observed_worst sigma (D s a) (fun s' => maximum (Q s')) - penalty (D s a)) 0.

  Definition pessimistic_fixed_point (Q : S -> A -> R) : Prop :=
    forall s a, Q s a = pessimistic_bellman Q s a.

  (** (7.34). *)
  Definition Q_hat (sweeps : nat) : S -> A -> R := iterate pessimistic_bellman sweeps (fun _ _ => 0).

  (** (7.36). Ties go to the first action. *)
  Definition drvi_lcb (sweeps : nat) : policy S A := greedy (Q_hat sweeps).
End Algorithm.
