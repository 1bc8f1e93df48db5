(** Discounted MDPs. *)
From Thesis Require Export Definitions.Limits Definitions.Probability.

Section Chain.
  Context {S : finite} (gamma : R) (K : S -> distr S).

  (** The law of the Markov chain [K], [t] steps after the state [s]. *)
  Fixpoint after (t : nat) (s : S) : distr S :=
    match t with
    | O => certainly s
    | u.+1 => draw s' <- K s; after u s'
    end.

  (** The expected discounted sum of [f] along the chain: the entry [s] of [(I - gamma K)^-1 f]. *)
  Definition discounted (f : S -> R) (s : S) : R := series (fun t => gamma ^ t * E (after t s) f).
End Chain.

Record mdp (S A : finite) (gamma : R) := {
  reward : S -> A -> R;
  kernel : S -> A -> distr S;
  reward_range : forall s a, 0 <= reward s a <= 1;
  discount_range : 0 <= gamma < 1 }.
Arguments reward {S A gamma}.
Arguments kernel {S A gamma}.
Arguments reward_range {S A gamma}.
Arguments discount_range {S A gamma}.

(** [pi s] is the law of the action in state [s]. *)
Definition policy (S A : finite) := S -> distr A.

(** The deterministic policy that takes the action [choice s]. *)
Definition pure {S A : finite} (choice : S -> A) : policy S A := fun s => certainly (choice s).

(** In each state, the first action at which [Q] is largest. *)
Definition greedy {S A : finite} (Q : S -> A -> R) : policy S A := pure (fun s => argmax (Q s)).

Section Model.
  Context {S A : finite} {gamma : R} (M : mdp S A gamma).

  (** The chain of states under [pi]. *)
  Definition chain (pi : policy S A) (s : S) : distr S := draw a <- pi s; kernel M s a.

  (** (2.9) and (2.20). *)
  Definition value (pi : policy S A) : S -> R := discounted gamma (chain pi) (fun s => E (pi s) (reward M s)).

  (** (2.10) and (2.21): take the action [a], and follow [pi] from the next state on. *)
  Definition Q_value (pi : policy S A) (s : S) (a : A) : R :=
    reward M s a + gamma * E (kernel M s a) (value pi).

  Definition V_star (s : S) : R := \sup_(pi | True) value pi s.
  Definition Q_star (s : S) (a : A) : R := \sup_(pi | True) Q_value pi s a.

  Definition optimal (pi : policy S A) : Prop := forall s, value pi s = V_star s.

  (** The Bellman operator. *)
  Definition bellman (Q : S -> A -> R) (s : S) (a : A) : R :=
    reward M s a + gamma * E[s' ~ kernel M s a](maximum (Q s')).

  (** (2.22a) and (2.22b), when the first state has the law [rho]. *)
  Definition occupancy (rho : distr S) (pi : policy S A) (s : S) : R :=
    (1 - gamma) * E rho (discounted gamma (chain pi) (fun s_t => indicator (s_t = s))).
  Definition pair_occupancy (rho : distr S) (pi : policy S A) (s : S) (a : A) : R :=
    occupancy rho pi s * pi s a.

  Definition with_kernel (P : S -> A -> distr S) : mdp S A gamma :=
    {| reward := reward M; kernel := P; reward_range := reward_range M; discount_range := discount_range M |}.
End Model.

(** [D s a] lists the next states that were seen after [(s, a)]. *)
Definition dataset (S A : finite) := S -> A -> list S.

(** [N s a] transitions from each [(s, a)], all independent. *)
Definition sample {S A gamma} (M : mdp S A gamma) (N : S -> A -> nat) : distr (dataset S A) :=
  independent (fun _ => []) S (fun s => independent [] A (fun a => iid (kernel M s a) (N s a))).
