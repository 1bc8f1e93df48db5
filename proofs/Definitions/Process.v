(** Adaptive processes: the law of each draw may depend on all earlier draws.
    A history lists the draws so far, the newest first. It plays the part of a filtration: whatever is a
    function of [past] is known before the next draw. *)
From Thesis Require Export Definitions.Probability.

(** The first [n] draws. With [next := fun _ => d] this is [iid d n]. *)
Fixpoint process {X} (next : list X -> distr X) (n : nat) : distr (list X) :=
  match n with
  | O => certainly []
  | m.+1 => draw past <- process next m; draw x <- next past; certainly (x :: past)
  end.

(** The sum of [f past x] over the draws [x] of a history, each with its own past. *)
Fixpoint along {X} (f : list X -> X -> R) (history : list X) : R :=
  match history with
  | [] => 0
  | x :: past => along f past + f past x
  end.

(** [P] holds of the history, and held at each earlier time. *)
Fixpoint so_far {X} (P : list X -> Prop) (history : list X) : Prop :=
  P history /\ match history with [] => True | _ :: past => so_far P past end.

(** The sum of the terms' conditional means, and of their conditional variances. *)
Definition drift {X} (next : list X -> distr X) (f : list X -> X -> R) : list X -> R :=
  along (fun past _ => E (next past) (f past)).
Definition variance {X} (next : list X -> distr X) (f : list X -> X -> R) : list X -> R :=
  along (fun past _ => Var (next past) (f past)).

(** The martingale: how far the sum has strayed from its drift. *)
Definition noise {X} (next : list X -> distr X) (f : list X -> X -> R) (history : list X) : R :=
  along f history - drift next f history.
