(** The terms in which chapter 6 compares an estimated robust MDP with the true one. *)
From Thesis Require Export Definitions.RobustDiscounted.

(** (D.3): [q] is a worst row for [V] in the ball around [p]. *)
Definition worst_row {S : finite} (U : ball S) (p : distr S) (V : S -> R) (q : distr S) : Prop :=
  U p q /\ E q V = worst U p V.

(** How far the worst mean of [V] moves when the sample [xs] stands in for the row [p]. *)
Definition step_error {S : finite} (U : ball S) (p : distr S) (xs : list S) (V : S -> R) : R :=
  Rabs (worst U (empirical xs) V - worst U p V).

Section Model.
  Context {S A : finite} {gamma : R}.

  (** (6.3): [N] independent draws from every pair. *)
  Definition draws (M : mdp S A gamma) (N : nat) : distr (dataset S A) := sample M (fun _ _ => N).

  (** (6.5): the rewards of [M], with the frequencies of [D] for a kernel. *)
  Definition estimated (M : mdp S A gamma) (D : dataset S A) : mdp S A gamma :=
    with_kernel M (fun s a => empirical (D s a)).

  (** The most that the deterministic policy [pi] loses, over all states. *)
  Definition robust_loss (U : ball S) (M : mdp S A gamma) (pi : S -> A) : R :=
    \max_(s in S) (robust_V_star U M s - robust_value U M (pure pi) s).
End Model.
