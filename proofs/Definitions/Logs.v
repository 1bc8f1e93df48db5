(** Logs of outcomes, and how they are counted and shuffled. *)
From Coq Require Import ZArith.
From Thesis Require Export Definitions.Probability.

(** What the log records under [key], in its order. *)
Definition outcomes {Key X} (log : list (Key * X)) (key : Key) : list X :=
  map snd (filter (fun entry => same (fst entry) key) log).

(** How often [x] occurs in [xs]. *)
Definition occurrences {X} (xs : list X) (x : X) : nat := length (filter (fun y => same y x) xs).

(** [x] rounded down, for [0 <= x]. *)
Definition round_down (x : R) : nat := Z.to_nat (Int_part x).

(** A uniformly random order: each entry goes to a uniformly random place among the later ones. *)
Fixpoint shuffle {X} (xs : list X) : distr (list X) :=
  match xs with
  | [] => certainly []
  | x :: rest =>
      draw ys <- shuffle rest; draw place <- uniform 0%nat (range 1 (length rest));
      certainly (firstn place ys ++ x :: skipn place ys)
  end.
