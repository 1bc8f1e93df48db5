(** Online play (section 3.1). An episode is [H + 1] draws: its first state, and then [H] next states.
    A history lists all the states drawn so far, the newest first. *)
From Thesis Require Export Definitions.Episodic Definitions.Visits.

(** The logarithm [iota] of [K] episodes. *)
Definition log_term (S A : finite) (H K : nat) (delta : R) : R := ln (#|S| * #|A| * (K * H) / delta).

(** The step that comes next, or 0 between two episodes. *)
Definition clock {X} (H : nat) (past : list X) : nat := Nat.modulo (length past) H.+1.
Definition playing {X} (H : nat) (past : list X) : bool := negb (Nat.eqb (clock H past) 0).

(** The draws of next states, and of first states, each with its past. *)
Definition played {X} (H : nat) : list X -> list (list X * X) := visits (playing H).
Definition starts {X} (H : nat) : list X -> list (list X * X) := visits (fun past => negb (playing H past)).

(** The factor [g_h] by which an error at step [h] has grown when it reaches step 1. *)
Definition growth (H h : nat) : R := (1 + 1 / H) ^ pred h.

Section Online.
  Context {S A : finite}.

  Definition current (past : list S) : S := hd (first S) past.

  (** A learner's tables after a history. [learn tables h s s'] takes in one step from [s] to [s']. *)
  Fixpoint tables_after {T} (H : nat) (initial : T) (learn : T -> nat -> S -> S -> T) (history : list S) :
    T :=
    match history with
    | [] => initial
    | x :: past =>
        let tables := tables_after H initial learn past in
        if playing H past then learn tables (clock H past) (current past) x else tables
    end.

  (** [pi past] is the deterministic policy that the learner holds after [past]. *)
  Definition strategy := list S -> nat -> S -> A.

  (** Within an episode, the policy of the steps still to come does not change. *)
  Definition steady (H : nat) (pi : strategy) : Prop :=
    forall past x h, (clock H past < h)%nat -> pi (x :: past) h = pi past h.

  (** A site is a triple [(h, s, a)]. [site_of] is the one that is visited next. *)
  Definition site : Type := nat * S * A.
  Definition sites (H : nat) : list site := list_prod (list_prod (range 1 H) S) A.
  Definition site_of (H : nat) (pi : strategy) (past : list S) : site :=
    (clock H past, current past, pi past (clock H past) (current past)).
  Definition site_log (H : nat) (pi : strategy) (k : site) : list S -> list (list S * S) :=
    visits (fun past => same (site_of H pi past) k).

  (** The step of a site, and the entry of a table there. *)
  Definition step_of (k : site) : nat := fst (fst k).
  Definition at_site {Y} (table : nat -> S -> A -> Y) (k : site) : Y :=
    table (step_of k) (snd (fst k)) (snd k).

  Context {H : nat} (M : mdp S A H).

  Definition next_law (pi : strategy) (past : list S) : distr S := at_site (kernel M) (site_of H pi past).

  (** [start] is the adversary, which picks each first state after seeing all that has happened. *)
  Definition world (start : list S -> distr S) (pi : strategy) (past : list S) : distr S :=
    if playing H past then next_law pi past else start past.

  Definition play (start : list S -> distr S) (pi : strategy) (K : nat) : distr (list S) :=
    process (world start pi) (K * H.+1).

  (** (3.1). *)
  Definition regret (pi : strategy) (history : list S) : R :=
    \sum_(v in starts H history) (V_star M 1 (snd v) - value M (pure (pi (fst v))) 1 (snd v)).

  (** What an action loses against the best one. *)
  Definition action_gap (h : nat) (s : S) (a : A) : R := V_star M h s - Q_star M h s a.
End Online.
