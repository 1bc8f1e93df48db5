(** The visits that an adaptive process pays to one place. Visit times never appear: a place keeps a log. *)
From Thesis Require Export Definitions.Process.

(** Each draw of a history beside its own past, the newest first. *)
Fixpoint timeline {X} (history : list X) : list (list X * X) :=
  match history with
  | [] => []
  | x :: past => (past, x) :: timeline past
  end.

(** The draws whose past passes the test [here]. *)
Definition visits {X} (here : list X -> bool) (history : list X) : list (list X * X) :=
  filter (fun v => here (fst v)) (timeline history).

(** The sum of [u n * f v], where [v] is the [n]-th entry of the log in order of time. *)
Definition weighted {Y} (u : nat -> R) (f : Y -> R) : list Y -> R :=
  along (fun earlier v => u (length earlier).+1 * f v).

(** A vector [W past] is fixed before the draw, which has the law [P past]. These are its entry at the draw,
    its mean, their difference and its variance. *)
Section Reading.
  Context {Past X : Type} (P : Past -> distr X) (W : Past -> X -> R) (v : Past * X).
  Definition seen : R := W (fst v) (snd v).
  Definition expected : R := E (P (fst v)) (W (fst v)).
  Definition error : R := seen - expected.
  Definition scatter : R := Var (P (fst v)) (W (fst v)).
End Reading.
