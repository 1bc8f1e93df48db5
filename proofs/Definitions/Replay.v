(** How the learners of chapter 4 read a list of episodes. The list has the newest episode first, so the
    tables "before episode [k]" are a function of a tail of it. No model is in scope. *)
From Thesis Require Export Definitions.Advantage Definitions.Episodic Definitions.Visits.

(** The average of [f] over a log, with the weights (4.16); 0 for an empty log. *)
Definition recent {Y} (H : R) (f : Y -> R) (log : list Y) : R :=
  weighted (fun n => eta_weight H n (length log)) f log.

Section Replay.
  Context {S A : finite}.
  Implicit Types (e : list (transition S A)) (data : list (list (transition S A))).

  (** The transition of step [h] in the episode [e]. An episode has all [H] steps, so the default is not
      used. *)
  Definition at_step (h : nat) e : transition S A :=
    nth (pred h) e {| step := h; state := first S; action := first A; next_state := first S |}.

  Definition passes (h : nat) (s : S) (a : A) e : bool :=
    (same (state (at_step h e)) s && same (action (at_step h e)) a)%bool.

  (** For each visit to [(h, s, a)]: the episodes before it, and the state to which it led. *)
  Fixpoint pair_log h s a data : list (list (list (transition S A)) * S) :=
    match data with
    | [] => []
    | e :: past =>
        if passes h s a e then (past,
          next_state (at_step h e)) :: pair_log h s a past else pair_log h s a past
    end.

  Definition visit_count h s a data : nat := length (pair_log h s a data).

  (** A learner keeps a row for each step and state. An episode changes the rows that it passes through, from
      the action, its reward and the row of the next state. Rows after step [H] never change. *)
  Definition read_episode {Row} (H : nat) (r : nat -> S -> A -> R) (visit : Row -> A -> R -> Row -> Row)
      e (tables : nat -> S -> Row) (h : nat) (s : S) : Row :=
    let t := at_step h e in
    if (Nat.leb h H && same (state t) s)%bool
    then visit (tables h s) (action t) (r h s (action t)) (tables h.+1 (next_state t))
    else tables h s.
End Replay.
