(** LCB-Q (Algorithms 4 and 7). No model is in scope. *)
From Thesis Require Export Definitions.Replay.

(** [b_n]. *)
Definition lcb_penalty (H c_b iota : R) (n : nat) : R := c_b * sqrt (H ^ 3 * iota ^ 2 / n).

Record lcb_row (A : Type) := { lcb_count : A -> nat; lcb_Q : A -> R; lcb_V : R; lcb_action : A }.
Arguments lcb_count {A}.
Arguments lcb_Q {A}.
Arguments lcb_V {A}.
Arguments lcb_action {A}.

Section Learner.
  Context {S A : finite} (H : nat) (c_b iota : R) (r : nat -> S -> A -> R).

  Definition lcb_start : lcb_row A :=
    {| lcb_count := fun _ => 0%nat; lcb_Q := fun _ => 0; lcb_V := 0; lcb_action := first A |}.

  (** Lines 6 to 11. The action changes only when the value equals or breaks its record. *)
  Definition lcb_visit (old : lcb_row A) (a : A) (reward : R) (there : lcb_row A) : lcb_row A :=
    let n := (lcb_count old a).+1 in
    let target := reward + lcb_V there - lcb_penalty H c_b iota n in
    let Q := update (lcb_Q old) a (blend (eta H n) (lcb_Q old a) target) in
    {| lcb_count := update (lcb_count old) a n; lcb_Q := Q; lcb_V := Rmax (lcb_V old) (maximum Q);
       lcb_action := if Rle_dec (lcb_V old) (maximum Q) then argmax Q else lcb_action old |}.

  Definition lcb_q : list (list (transition S A)) -> nat -> S -> lcb_row A :=
    fold_right (read_episode H r lcb_visit) (fun _ _ => lcb_start).
End Learner.
