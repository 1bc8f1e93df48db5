(** Algorithm 10.C, replay, and the two bounds of a certificate. No model is in scope. *)
From Thesis Require Export Definitions.Process.

(** The marked-down geometric mean of [xs], with the offset [c] and the level [alpha]. *)
Definition marked_down (c alpha : R) (xs : list R) : R :=
  exp ((ln alpha + \sum_(x in xs) ln (c + x)) / #|xs|) - c.

(** What counts as a return, and its declared range. *)
Record objective := { gamma : R; horizon : option nat; low : R; high : R }.

Record outcome (S : Type) := { reward : R; next : S; ended : bool }.
Arguments reward {S}.
Arguments next {S}.
Arguments ended {S}.

(** A logged step. If it is [lost], the log does not show its next state. The [throw] of the dice is not
    logged: we add it, to choose a random policy's next action. *)
Record row (S A Dice : Type) := { state : S; action : A; result : outcome S; lost : bool; throw : Dice }.
Arguments state {S A Dice}.
Arguments action {S A Dice}.
Arguments result {S A Dice}.
Arguments lost {S A Dice}.
Arguments throw {S A Dice}.

(** [weight] is the discount on what is still to come, and 0 once nothing is. *)
Record walker (S A : Type) := { stands : S; wants : A; steps : nat; total : R; weight : R }.
Arguments stands {S A}.
Arguments wants {S A}.
Arguments steps {S A}.
Arguments total {S A}.
Arguments weight {S A}.

Section Replay.
  Context {S A Dice : Type} (goal : objective).

  (** After [h] steps, the next one is the last that counts. *)
  Definition is_last (h : nat) : bool :=
    match horizon goal with Some H => (H <=? h.+1)%nat | None => false end.

  (** The factor on whatever follows the outcome [o] of the step after [h] others. *)
  Definition carry (h : nat) (o : outcome S) : R := if (ended o || is_last h)%bool then 0 else gamma goal.

  (** An episode's return, as if the best followed where it was cut. *)
  Fixpoint best_case (h : nat) (rows : list (row S A Dice)) : R :=
    match rows with
    | [] => high goal
    | x :: later => reward (result x) + carry h (result x) * best_case h.+1 later
    end.
  Definition ceiling (rows : list (row S A Dice)) : R := Rmin (high goal) (best_case 0 rows).

  Variable pi : S -> Dice -> A.

  Definition new_walker (s : S) (z : Dice) : walker S A :=
    {| stands := s; wants := pi s z; steps := 0; total := 0; weight := 1 |}.

  (** A walker retires at the discount 0.0001. A row at the horizon, after [h] others in its episode, may be
      marked as an end only because time ran out, so it serves last steps alone. *)
  Definition waits (w : walker S A) (h : nat) (s : S) (a : A) : bool :=
    if Rle_dec (weight w) (1 / 10000) then false
    else same (stands w) s && same (wants w) a
         && (negb (same (horizon goal) (Some h.+1)) || is_last (steps w)).

  (** After a lost row the walker stops, as if the worst followed. *)
  Definition take (w : walker S A) (x : row S A Dice) : walker S A :=
    let o := result x in
    let to_come := weight w * carry (steps w) o in
    {| stands := next o; wants := pi (next o) (throw x); steps := (steps w).+1;
       total := total w + weight w * reward o + (if lost x then to_come * low goal else 0);
       weight := if lost x then 0 else to_come |}.

  (** The row goes to the first walker that waits for it. *)
  Fixpoint serve (h : nat) (x : row S A Dice) (ws : list (walker S A)) : list (walker S A) :=
    match ws with
    | [] => []
    | w :: others => if waits w h (state x) (action x) then take w x :: others else w :: serve h x others
    end.

  Fixpoint serve_all (h : nat) (rows : list (row S A Dice)) (ws : list (walker S A)) : list (walker S A) :=
    match rows with
    | [] => ws
    | x :: later => serve_all h.+1 later (serve h x ws)
    end.

  (** A log lists its episodes, the newest first, each as its first state, a throw and its rows. *)
  Fixpoint replay (log : list (S * Dice * list (row S A Dice))) : list (walker S A) :=
    match log with
    | [] => []
    | (s, z, rows) :: earlier => serve_all 0 rows (replay earlier ++ [new_walker s z])
    end.

  Definition score (w : walker S A) : R := Rmax (low goal) (total w + weight w * low goal).

  (** [L]: the best bound that the first [m] walkers give, over all [m]. *)
  Definition lower_bound (c alpha : R) log : R :=
    let xs := map (fun w => score w - low goal) (replay log) in
    low goal + fold_right Rmax 0 (map (fun m => marked_down c alpha (firstn m xs)) (range 1 (length xs))).
End Replay.

(** [U], for a log that is not empty. *)
Definition upper_bound {S A Dice} (goal : objective) (c beta : R)
    (log : list (S * Dice * list (row S A Dice))) : R :=
  high goal - Rmax 0 (marked_down c beta (map (fun e => high goal - ceiling goal (snd e)) log)).
