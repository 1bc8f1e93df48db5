(** The guarantee of a certificate. Outcomes take finitely many values, and episodes have some largest length
    [T]. *)
From Thesis Require Import Definitions.Logging Definitions.Logs.

Module Statements.

(** Lemma 10.B. *)
Definition lemma_10_b : Prop :=
  forall (X : Type) (next : list X -> distr X) (f : X -> R) (c alpha : R) (n : nat),
  0 < c -> 0 < alpha -> (forall x, 0 <= f x) ->
  Pr[history ~ process next n](so_far (fun h => h <> [] ->
    marked_down c alpha (map f h) <= drift next (fun _ => f) h / #|h|) history)
  >= 1 - alpha.

(** Lemma 10.D. The logger chooses each episode's behaviour from the earlier episodes. [J] is the policy's
    value. *)
Definition lemma_10_d : Prop :=
  forall (S A Dice : Type) (W : world S A Dice) (goal : objective) (T K : nat) logger pi (J c alpha : R),
  range_holds W goal -> Un_cv (mean_return W goal pi) J -> 0 < c -> 0 < alpha ->
  Pr[log ~ process (fun past => play W T (logger past)) K](
    so_far (fun past => lower_bound goal pi c alpha (map snd past) <= J) log)
  >= 1 - alpha.

(** Theorem 10.F. [lower] and [upper] list the sizes of the splits, each with its share of [delta]. From the
    training episodes, [learn] gives candidates with their offsets, and [offset] gives that of the upper
    bound. *)
Definition theorem_10_f : Prop :=
  forall (S A Dice : Type) (W : world S A Dice) (goal : objective) (T : nat) (J : (S -> Dice -> A) -> R)
         (lower upper : list (nat * R)) learn offset (delta : R),
  let sound log :=
    (for_all split in lower, let (n, alpha) := split in (n < length log)%nat ->
       let candidates := learn (training n log) in
       for_all candidate in candidates, let (pi, c) := candidate : (S -> Dice -> A) * R in 0 < c ->
         lower_bound goal pi c (alpha / #|candidates|) (map snd (held_out n log)) <= J pi) /\
    (for_all split in upper, let (n, beta) := split in (n < length log)%nat ->
       let c := offset (training n log) in 0 < c ->
       behaviour_value W goal T (held_out n log) <= upper_bound goal c beta (map snd (held_out n log))) in
  range_holds W goal -> (forall pi, Un_cv (mean_return W goal pi) (J pi)) ->
  (for_all split in lower ++ upper, 0 < snd split) -> sum (lower ++ upper) snd <= delta ->
  (* "started", at every length of the log *)
  (forall logger K, Pr[log ~ process (fun past => play W T
    (logger past)) K](so_far sound log) >= 1 - delta) /\
  (* "any" *)
  (forall behaviours, Pr[log ~ draw episodes <- play_each W T behaviours;
    shuffle episodes](sound log) >= 1 - delta).

End Statements.
