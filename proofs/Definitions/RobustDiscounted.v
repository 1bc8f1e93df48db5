(** Discounted robust MDPs. The kernel of [M] is the nominal one, and each row moves within its own ball. *)
From Thesis Require Export Definitions.Balls Definitions.Discounted.

(** (2.29), for any rewards and nominal rows. *)
Definition robust_bellman {S A : finite} (U : ball S) (gamma : R) (r : S -> A -> R) (P : S -> A -> distr S)
    (Q : S -> A -> R) (s : S) (a : A) : R :=
  r s a + gamma * worst U (P s a) (fun s' => maximum (Q s')).

Section Robust.
  Context {S A : finite} {gamma : R} (U : ball S) (M : mdp S A gamma).

  (** (2.23). *)
  Definition admissible (P : S -> A -> distr S) : Prop := forall s a, U (kernel M s a) (P s a).

  (** (2.25). *)
  Definition robust_value (pi : policy S A) (s : S) : R :=
    \inf_(P | admissible P) value (with_kernel M P) pi s.
  Definition robust_Q_value (pi : policy S A) (s : S) (a : A) : R :=
    \inf_(P | admissible P) Q_value (with_kernel M P) pi s a.

  (** (2.26). *)
  Definition robust_V_star (s : S) : R := \sup_(pi | True) robust_value pi s.
  Definition robust_Q_star (s : S) (a : A) : R := \sup_(pi | True) robust_Q_value pi s a.

  Definition robust_optimal (pi : policy S A) : Prop := forall s, robust_value pi s = robust_V_star s.
End Robust.
