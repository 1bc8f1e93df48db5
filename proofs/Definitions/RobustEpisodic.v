(** Finite-horizon robust MDPs. The kernel of [M] is the nominal one, and each row of each step moves within
    its own ball. *)
From Thesis Require Export Definitions.Balls Definitions.Episodic.

Section Robust.
  Context {S A : finite} {H : nat} (U : ball S) (M : mdp S A H).

  (** (2.15). *)
  Definition admissible (P : nat -> S -> A -> distr S) : Prop := forall h s a, U (kernel M h s a) (P h s a).

  Definition robust_value (pi : policy S A) (h : nat) (s : S) : R :=
    \inf_(P | admissible P) value (with_kernel M P) pi h s.
  Definition robust_Q_value (pi : policy S A) (h : nat) (s : S) (a : A) : R :=
    \inf_(P | admissible P) Q_value (with_kernel M P) pi h s a.

  (** (2.16). *)
  Definition robust_V_star (h : nat) (s : S) : R := \sup_(pi | True) robust_value pi h s.
  Definition robust_Q_star (h : nat) (s : S) (a : A) : R := \sup_(pi | True) robust_Q_value pi h s a.

  Definition robust_optimal (pi : policy S A) : Prop :=
    for_all h in range 1 H, forall s, robust_value pi h s = robust_V_star h s.
End Robust.
