(** The feature-based model of Yang and Wang. The set [K] indexes the features and the anchors. *)
From Thesis Require Export Definitions.Discounted.

Definition dot {K : finite} (u w : K -> R) : R := \sum_(k in K) u k * w k.

(** Definition 1. Both factors may have negative entries. *)
Definition linear_in {S A K : finite} (phi : S -> A -> K -> R) (P : S -> A -> distr S) : Prop :=
  exists psi : S -> K -> R, forall s a s', P s a s' = dot (phi s a) (psi s').

(** [Q] lies in the span of [r] and the features. *)
Definition in_span {S A K : finite} (r : S -> A -> R) (phi : S -> A -> K -> R) (Q : S -> A -> R) : Prop :=
  exists c w, forall s a, Q s a = c * r s a + dot (phi s a) w.

Section Model.
  Context {S A : finite} {gamma : R} (M : mdp S A gamma).

  (** The Bellman operators on values. *)
  Definition T_star (V : S -> R) (s : S) : R := \max_(a in A) (reward M s a + gamma * E (kernel M s a) V).
  Definition T_pi (pi : policy S A) (V : S -> R) (s : S) : R :=
    E[a ~ pi s](reward M s a + gamma * E (kernel M s a) V).

  (** The most that [pi] loses, over all states. *)
  Definition loss (pi : policy S A) : R := \max_(s in S) (V_star M s - value M pi s).
End Model.

(** An MDP with features, and with weights that write each pair's features in terms of the anchors'.
    Such weights exist if the anchors' features form an invertible matrix. The kernel need not be linear. *)
Record anchored (S A K : finite) (gamma : R) := {
  model : mdp S A gamma;
  features : S -> A -> K -> R;
  anchor : K -> S * A;
  weights : S -> A -> K -> R;
  represented : forall s a j,
    features s a j = dot (weights s a) (fun k => features (fst (anchor k)) (snd (anchor k)) j) }.
Arguments model {S A K gamma}.
Arguments features {S A K gamma}.
Arguments anchor {S A K gamma}.
Arguments weights {S A K gamma}.

(** All that a learner is told: it has no kernel. *)
Record knowledge (S A K : finite) := {
  known_gamma : R; known_reward : S -> A -> R; known_weights : S -> A -> K -> R }.
Arguments known_gamma {S A K}.
Arguments known_reward {S A K}.
Arguments known_weights {S A K}.

Section Anchored.
  Context {S A K : finite} {gamma : R} (X : anchored S A K gamma).

  Definition known : knowledge S A K :=
    {| known_gamma := gamma; known_reward := reward (model X); known_weights := weights X |}.

  Definition anchor_row (k : K) : distr S := kernel (model X) (fst (anchor X k)) (snd (anchor X k)).

  (** [m] next states at each anchor, all independent. *)
  Definition batch (m : nat) : distr (K -> list S) := independent [] K (fun k => iid (anchor_row k) m).

  (** Assumption 1, for a kernel that is within [xi] of a linear one. *)
  Definition nearly_linear (L xi : R) : Prop :=
    (forall s a, \sum_(k in K) Rabs (weights X s a k) <= L) /\
    exists P, linear_in (features X) P /\
      forall s a, \sum_(s' in S) Rabs (P s a s' - kernel (model X) s a s') <= xi.

  (** Assumption 2, for a linear kernel. *)
  Definition convex_linear : Prop :=
    linear_in (features X) (kernel (model X)) /\
    forall s a, (forall k, 0 <= weights X s a k) /\ sum K (weights X s a) = 1.
End Anchored.

(** [n] is [x], rounded up. *)
Definition rounds_up (x : R) (n : nat) : Prop := x <= n < x + 1.
