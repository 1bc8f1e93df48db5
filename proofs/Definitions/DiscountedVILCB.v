(** Algorithm 11, VI-LCB with a discount. It is given the rewards and the data; no MDP is in scope. *)
From Thesis Require Export Definitions.Discounted.

Section Operator.
  (** [L] is the logarithm, and [N] the size of the data. *)
  Context {S A : finite} (gamma c_b L N : R).
  Let H := 1 / (1 - gamma).

  (** (5.33). An unvisited pair takes the cap, since Coq's [x / 0] is 0. *)
  Definition penalty (xs : list S) (V : S -> R) : R :=
    match xs with
    | [] => H
    | _ => Rmin (Rmax (sqrt (c_b * (L / #|xs|) * Var (empirical xs) V)) (2 * H * (c_b * (L / #|xs|)))) H
    end + 5 / N.

  (** (5.32), where [V] is the maximum of [Q] over the actions. *)
  Definition penalised (r : S -> A -> R) (D : dataset S A) (V : S -> R) (s : S) (a : A) : R :=
    Rmax (r s a + gamma * E (empirical (D s a)) V - penalty (D s a) V) 0.
End Operator.

Section Algorithm.
  Context {S A : finite} (gamma c_b delta : R) (r : S -> A -> R) (D : dataset S A).

  Definition data_size : R := \sum_(s in S) \sum_(a in A) #|D s a|.

  (** The pessimistic Bellman operator. *)
  Definition pessimistic_bellman (Q : S -> A -> R) : S -> A -> R :=
    penalised gamma c_b (ln (data_size / ((1 - gamma) * delta))) data_size r D (fun s => maximum (Q s)).

  Definition pessimistic_fixed_point (Q : S -> A -> R) : Prop :=
    forall s a, Q s a = pessimistic_bellman Q s a.

  (** (5.35). *)
  Definition Q_hat (sweeps : nat) : S -> A -> R := iterate pessimistic_bellman sweeps (fun _ _ => 0).

  Definition vi_lcb (sweeps : nat) : policy S A := greedy (Q_hat sweeps).
End Algorithm.
