(** Assumption 10.A: how a log comes about, and what a certificate claims of it. *)
From Thesis Require Export Definitions.Walkers.

(** Fixed starts and Markov steps. Rewards may be random, and tied to the next state. *)
Record world (S A Dice : Type) :=
  { start : distr S; dynamics : S -> A -> distr (outcome S); dice : distr Dice }.
Arguments start {S A Dice}.
Arguments dynamics {S A Dice}.
Arguments dice {S A Dice}.

(** Given the episode so far, the logger takes an action or, with [None], cuts the episode. Having seen an
    outcome, it may lose the next state. *)
Record behaviour (S A Dice : Type) := {
  acts : list (row S A Dice) -> S -> distr (option A);
  loses : list (row S A Dice) -> A -> outcome S -> distr bool }.
Arguments acts {S A Dice}.
Arguments loses {S A Dice}.

Section World.
  Context {S A Dice : Type} (W : world S A Dice) (goal : objective).
  Local Notation episode := (S * Dice * list (row S A Dice))%type.

  (** The discounted sum of the next [k] rewards, after [h] steps, of a walker that takes [a] in [s]. *)
  Fixpoint returns (pi : S -> Dice -> A) (k h : nat) (s : S) (a : A) : distr R :=
    match k with
    | O => certainly 0
    | j.+1 => draw o <- dynamics W s a; draw z <- dice W;
      draw rest <- returns pi j h.+1 (next o) (pi (next o) z);
              certainly (reward o + carry goal h o * rest)
    end.

  Definition mean_return (pi : S -> Dice -> A) (k : nat) : R :=
    E[s ~ start W](E[z ~ dice W](E[G ~ returns pi k 0 s (pi s z)](G))).

  (** Every run of rewards that counts has a sum of at least [low]. The guarantee needs no more of
      the range. *)
  Definition range_holds : Prop :=
    0 <= gamma goal /\ forall pi k h s a, Pr[G ~ returns pi k h s a](low goal <= G) >= 1.

  (** At most [T] more rows, after the rows [seen]. *)
  Fixpoint rows_of (b : behaviour S A Dice) (T : nat) (seen : list (row S A Dice)) (s : S) :=
    match T with
    | O => certainly []
    | t.+1 =>
        draw choice <- acts b seen s;
        match choice with
        | None => certainly []
        | Some a =>
            draw o <- dynamics W s a; draw gone <- loses b seen a o; draw z <- dice W;
            let x := {| state := s; action := a; result := o; lost := gone; throw := z |} in
            draw later <- (if (ended o || gone)%bool then certainly [] else rows_of b t (x :: seen) (next o));
            certainly (x :: later)
        end
    end.

  (** An episode of at most [T] rows. It is labelled with its behaviour, so that we can speak of that one's
      value. *)
  Definition play (T : nat) (b : behaviour S A Dice) : distr (behaviour S A Dice * episode) :=
    draw s <- start W; draw z <- dice W; draw rows <- rows_of b T [] s; certainly (b, (s, z, rows)).

  (** One independent episode of each behaviour. *)
  Definition play_each (T : nat) : list (behaviour S A Dice) -> distr (list (behaviour S A Dice * episode)) :=
    fold_right (fun b rest => draw e <- play T b; draw es <- rest; certainly (e :: es)) (certainly []).

  (** [B]: the average, over the episodes, of the mean ceiling of the behaviour that made each. *)
  Definition behaviour_value (T : nat) (log : list (behaviour S A Dice * episode)) : R :=
    (\sum_(e in log) E[again ~ play T (fst e)](ceiling goal (snd (snd again)))) / #|log|.
End World.

(** The oldest [n] episodes, and the rest. *)
Definition training {X} (n : nat) (log : list X) : list X := skipn (length log - n) log.
Definition held_out {X} (n : nat) (log : list X) : list X := firstn (length log - n) log.
