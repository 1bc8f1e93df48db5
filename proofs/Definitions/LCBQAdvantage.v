(** LCB-Q-Advantage (Algorithms 5, 6 and 8). The last epoch may be cut short. No model is in scope. *)
From Thesis Require Export Definitions.LCBQ.

(** Epochs have 2, 4, 8, ... episodes, so they end after 2, 6, 14, ... episodes. [last_end k] is the latest of
    these times up to [k], and [closes k] says that episode [k + 1] is the last of its epoch. *)
Fixpoint last_end (k : nat) : nat :=
  match k with
  | O => O
  | j.+1 => let before := last_end j in if Nat.eqb j.+1 (2 * before + 2) then j.+1 else before
  end.
Definition closes (k : nat) : bool := Nat.eqb k.+1 (2 * last_end k + 2).

(** The last two terms of line 6 of Algorithm 6. *)
Definition small_penalty (H c_b iota n : R) : R :=
  c_b * fourth_root H ^ 7 * iota / fourth_root n ^ 3 + c_b * H ^ 2 * iota / n.

(** For each [(h, s, a)]: N, N-hat, Q, Q^LCB, Q-bar, mu-bar, mu-bar^next, and the four moments. *)
Record adv_cell := {
  adv_count : nat; epoch_count : nat; adv_Q : R; Q_safe : R; Q_bar : R; mu_bar : R; mu_next : R;
  adv_moments : moments }.
Record adv_row (A : Type) := { adv_cells : A -> adv_cell; V_bar : R; V_next : R }.
Arguments adv_cells {A}.
Arguments V_bar {A}.
Arguments V_next {A}.

Section Learner.
  Context {S A : finite} (H : nat) (c_b iota : R) (r : nat -> S -> A -> R).

  Definition adv_action (row : adv_row A) : A := argmax (fun a => adv_Q (adv_cells row a)).
  Definition adv_V (row : adv_row A) : R := \max_(a in A) adv_Q (adv_cells row a).

  Definition adv_start : adv_row A :=
    {| V_bar := 0; V_next := 0;
       adv_cells _ := {| adv_count := 0; epoch_count := 0; adv_Q := 0; Q_safe := 0; Q_bar := 0; mu_bar := 0;
                         mu_next := 0; adv_moments := no_moments |} |}.

  (** B-bar. *)
  Definition adv_width (c : adv_cell) : R := width H c_b iota (adv_count c) (adv_moments c).

  (** Algorithm 6, at a visit that leads to the row [there]: the new moments, and the penalty b-bar. *)
  Definition new_moments (c : adv_cell) (there : adv_row A) : moments :=
    update_moments H (adv_count c).+1 (adv_moments c) (V_next there) (adv_V there - V_bar there).
  Definition adv_penalty (c : adv_cell) (there : adv_row A) : R :=
    let n := (adv_count c).+1 in
    telescoping (eta H n) (adv_width c) (width H c_b iota n (new_moments c there))
      + small_penalty H c_b iota n.

  (** Lines 12 to 19 of Algorithm 5. *)
  Definition visit_cell (c : adv_cell) (reward : R) (there : adv_row A) : adv_cell :=
    let n := (adv_count c).+1 in
    let safe := blend (eta H n) (Q_safe c) (reward + adv_V there - lcb_penalty H c_b iota n) in
    let bar := blend (eta H n) (Q_bar c) (reward + adv_V there - V_bar there + mu_bar c
      - adv_penalty c there) in
    {| adv_count := n; Q_safe := safe; Q_bar := bar; adv_Q := Rmax (Rmax safe bar) (adv_Q c);
       epoch_count := (epoch_count c).+1; mu_next :=
         blend (1 / (epoch_count c).+1) (mu_next c) (V_next there);
       mu_bar := mu_bar c; adv_moments := new_moments c there |}.

  Definition adv_visit (old : adv_row A) (a : A) (reward : R) (there : adv_row A) : adv_row A :=
    {| adv_cells := update (adv_cells old) a (visit_cell (adv_cells old a) reward there);
       V_bar := V_bar old; V_next := V_next old |}.

  (** Lines 8, 21 and 22. *)
  Definition close_cell (c : adv_cell) : adv_cell :=
    {| epoch_count := 0; mu_bar := mu_next c; mu_next := 0;
       adv_count := adv_count c; adv_Q := adv_Q c; Q_safe := Q_safe c; Q_bar := Q_bar c;
       adv_moments := adv_moments c |}.
  Definition close_row (row : adv_row A) : adv_row A :=
    {| adv_cells a := close_cell (adv_cells row a); V_bar := V_next row; V_next := adv_V row |}.

  (** The episode [e], read after [k] others. *)
  Definition adv_episode (k : nat) (e : list (transition S A)) (tables : nat -> S -> adv_row A) h s :
    adv_row A :=
    let row := read_episode H r adv_visit e tables h s in
    if closes k then close_row row else row.

  Fixpoint lcb_q_advantage (data : list (list (transition S A))) : nat -> S -> adv_row A :=
    match data with
    | [] => fun _ _ => adv_start
    | e :: past => adv_episode (length past) e (lcb_q_advantage past)
    end.
End Learner.
