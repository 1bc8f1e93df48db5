(** Finite-horizon MDPs. Steps are numbered [1, ..., H], as in the thesis. *)
From Thesis Require Export Definitions.Limits Definitions.Probability.

Record mdp (S A : finite) (H : nat) := {
  reward : nat -> S -> A -> R;
  kernel : nat -> S -> A -> distr S;
  reward_range : forall h s a, 0 <= reward h s a <= 1 }.
Arguments reward {S A H}.
Arguments kernel {S A H}.
Arguments reward_range {S A H}.

(** [pi h s] is the law of the action in state [s] at step [h]. *)
Definition policy (S A : finite) := nat -> S -> distr A.

(** The deterministic policy that takes the action [choice h s]. *)
Definition pure {S A : finite} (choice : nat -> S -> A) : policy S A := fun h s => certainly (choice h s).

Record transition (S A : finite) := { step : nat; state : S; action : A; next_state : S }.
Arguments step {S A}.
Arguments state {S A}.
Arguments action {S A}.
Arguments next_state {S A}.

Section Model.
  Context {S A : finite} {H : nat} (M : mdp S A H).

  (** The transitions that [pi] makes at the given steps, from the state [s], first to last. *)
  Fixpoint rollout (pi : policy S A) (steps : list nat) (s : S) : distr (list (transition S A)) :=
    match steps with
    | [] => certainly []
    | h :: later =>
        draw a <- pi h s; draw s' <- kernel M h s a; draw rest <- rollout pi later s';
        certainly ({| step := h; state := s; action := a; next_state := s' |} :: rest)
    end.

  Definition episode (rho : distr S) (pi : policy S A) : distr (list (transition S A)) :=
    draw s <- rho; rollout pi (range 1 H) s.

  (** (2.1) and (2.12): the expected reward from step [h] on. *)
  Definition value (pi : policy S A) (h : nat) (s : S) : R :=
    E[path ~ rollout pi (range h H) s](\sum_(t in path) reward M (step t) (state t) (action t)).

  (** (2.2) and (2.13): the same, when the action at step [h] is [a]. *)
  Definition Q_value (pi : policy S A) (h : nat) (s : S) (a : A) : R :=
    value (update pi h (fun _ => certainly a)) h s.

  (** (2.5), over all policies. *)
  Definition V_star (h : nat) (s : S) : R := \sup_(pi | True) value pi h s.
  Definition Q_star (h : nat) (s : S) (a : A) : R := \sup_(pi | True) Q_value pi h s a.

  Definition optimal (pi : policy S A) : Prop := for_all h in range 1 H, forall s, value pi h s = V_star h s.

  (** (2.14a): the law of the state at step [h], when the state at step 1 has the law [rho]. *)
  Fixpoint occupancy (rho : distr S) (pi : policy S A) (h : nat) : distr S :=
    match h with
    | 0 | 1 => rho
    | j.+1 => draw s <- occupancy rho pi j; draw a <- pi j s; kernel M j s a
    end%nat.

  (** (2.14b). *)
  Definition pair_occupancy (rho : distr S) (pi : policy S A) (h : nat) : distr (S * A) :=
    draw s <- occupancy rho pi h; draw a <- pi h s; certainly (s, a).

  Definition with_kernel (P : nat -> S -> A -> distr S) : mdp S A H :=
    {| reward := reward M; kernel := P; reward_range := reward_range M |}.
End Model.

(** Backward induction: [V (H + 1) = 0] and [V h = backup h (V (h + 1))]. *)
Definition backward {S : Type} (H : nat) (backup : nat -> (S -> R) -> S -> R) (h : nat) : S -> R :=
  fold_right backup (fun _ => 0) (range h H).

(** [D h s a] lists the next states that were seen after [(s, a)] at step [h]. *)
Definition dataset (S A : finite) := nat -> S -> A -> list S.

(** [N h s a] transitions from each [(h, s, a)], all independent. *)
Definition sample {S A H} (M : mdp S A H) (N : nat -> S -> A -> nat) : distr (dataset S A) :=
  independent (fun _ _ => []) (range 1 H) (fun h =>
  independent (fun _ => []) S (fun s =>
  independent [] A (fun a => iid (kernel M h s a) (N h s a)))).
