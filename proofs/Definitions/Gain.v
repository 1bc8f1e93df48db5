(** Algorithm 10.G, the certificate of gain. No model is in scope. *)
From Thesis Require Export Definitions.Logging Definitions.Logs.

(** The mean of [xs], less a charge for their spread that grows as the temperature [t] falls. *)
Definition soft_mean (t : R) (xs : list R) : R := t * \sum_(x in xs) ln (1 + x / (#|xs| * t)).

Record wager (S : Type) := { par : S -> R; temperature : R }.
Arguments par {S}.
Arguments temperature {S}.

(** One entry of a list, drawn in proportion to its weight; [None] if the list is empty. *)
Fixpoint in_proportion {X} (w : X -> R) (xs : list X) : distr (option X) :=
  match xs with
  | [] => certainly None
  | x :: rest => draw here <- coin (w x / sum xs w) true false;
                 if here then certainly (Some x) else in_proportion w rest
  end.

Section Gain.
  Context {S A Dice Label : Type} (goal : objective).
  Local Notation episode := (S * Dice * list (row S A Dice))%type.

  (** What is settled for a round before the log is seen: its sizes, a rule that sets the wager from the
      pilot, and a learner. A fixed candidate is a learner that ignores its episodes. *)
  Record plan := {
    pilot_size : nat; yardstick_size : nat; walkers : nat;
    set_wager : list episode -> wager S;
    learn : list episode -> S -> Dice -> A }.

  (** No single episode can lose the whole stake. *)
  Definition prudent (p : plan) : Prop := forall pilot, let bet := set_wager p pilot in
    0 < temperature bet /\
    forall s, high goal - yardstick_size p * temperature bet < par bet s /\
              par bet s < low goal + walkers p * temperature bet.

  Definition pars (bet : wager S) (log : list episode) : list R :=
    rev (map (fun e => par bet (fst (fst e))) log).

  (** How far each of the first [m] walkers is above par, and how far each logged episode is below it. *)
  Definition ahead (bet : wager S) pi (m : nat) (log : list episode) : list R :=
    map (fun pw => score goal (snd pw) - fst pw) (combine (firstn m (pars bet log)) (replay goal pi log)).
  Definition behind (bet : wager S) (log : list episode) : list R :=
    map (fun e => par bet (fst (fst e)) - ceiling goal (snd e)) log.

  Record round :=
    { policy : S -> Dice -> A; yardstick : list (Label * episode); terms : wager S; margin : R }.

  (** The oldest episodes are the pilot, the next the yardstick, and the rest are replayed. Labels are only
      carried along. *)
  Definition play_round (p : plan) (log : list (Label * episode)) : round :=
    let early := training (yardstick_size p + pilot_size p) log in
    let late := held_out (yardstick_size p + pilot_size p) log in
    let bet := set_wager p (map snd (training (pilot_size p) early)) in
    let pi := learn p (map snd early) in
    let measured := held_out (pilot_size p) early in
    {| policy := pi; yardstick := measured; terms := bet;
       margin := soft_mean (temperature bet) (ahead bet pi (walkers p) (map snd late))
                 + soft_mean (temperature bet) (behind bet (map snd measured)) |}.

  (** What a round has won by betting that the gain exceeds [theta]. *)
  Definition wealth (theta : R) (r : round) : R := exp ((margin r - theta) / temperature (terms r)).

  (** Each round has a shuffle of its own. *)
  Definition play_rounds (log : list (Label * episode)) : list plan -> distr (list round) :=
    fold_right (fun p rest => draw r <- (draw dealt <- shuffle log; certainly (play_round p dealt));
                              draw rs <- rest; certainly (r :: rs)) (certainly []).

  (** The certified gain, and the round whose policy is returned. *)
  Definition certify_gain (plans : list plan) (threshold : list round -> R) log : distr (R * option round) :=
    draw rounds <- play_rounds log plans; draw drawn <- in_proportion (wealth (threshold rounds)) rounds;
    certainly (threshold rounds, drawn).
End Gain.
Arguments plan : clear implicits.
Arguments round : clear implicits.
