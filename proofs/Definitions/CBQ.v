(** CB-Q-Advantage (Algorithms 1 to 3). No model is in scope. *)
From Thesis Require Export Definitions.Advantage Definitions.Online.

Definition hoeffding_bonus (H c_b iota : R) (n : nat) : R := c_b * sqrt (H ^ 3 * iota / n).
Definition lower_order_bonus (H c_b iota : R) (n : nat) : R := c_b * H ^ 2 * iota / fourth_root n ^ 3.

(** What is kept for each [(h, s, a)], and for each [(h, s)]. The flag [settled] is [u_ref], negated. *)
Record cell := { visited : nat; Q_est : R; Q_ucb : R; Q_lcb : R; Q_ref : R; stats : moments }.
Record row (A : Type) := { cells : A -> cell; V_est : R; V_lcb : R; V_ref : R; settled : bool }.
Arguments cells {A}.
Arguments V_est {A}.
Arguments V_lcb {A}.
Arguments V_ref {A}.
Arguments settled {A}.

Section Learner.
  Context {S A : finite} (H : nat) (c_b iota : R) (r : nat -> S -> A -> R).

  Definition new_cell : cell :=
    {| visited := 0; Q_est := H; Q_ucb := H; Q_lcb := 0; Q_ref := H; stats := no_moments |}.

  (** Line 2. All values after step [H] are 0, and never change. *)
  Definition new_row (h : nat) : row A :=
    let top := if Nat.leb h H then INR H else 0 in
    {| cells := fun _ => new_cell; V_est := top; V_lcb := 0; V_ref := top; settled := negb (Nat.leb h H) |}.

  Definition cell_width (c : cell) : R := width H c_b iota (visited c) (stats c).

  (** Lines 7 to 12, with Algorithm 2. [there] is the row of the next state. *)
  Definition visit (c : cell) (reward : R) (there : row A) : cell :=
    let n := (visited c).+1 in
    let advantage := V_est there - V_ref there in
    let m := update_moments H n (stats c) (V_ref there) advantage in
    let b := hoeffding_bonus H c_b iota n in
    let b_ref := telescoping (eta H n) (cell_width c) (width H c_b iota n m)
    + lower_order_bonus H c_b iota n in
    let ucb := blend (eta H n) (Q_ucb c) (reward + V_est there + b) in
    let ref := blend (eta H n) (Q_ref c) (reward + advantage + mu_ref m + b_ref) in
    {| visited := n; Q_est := Rmin (Rmin ref ucb) (Q_est c); Q_ucb := ucb; Q_ref := ref; stats := m;
       Q_lcb := blend (eta H n) (Q_lcb c) (reward + V_lcb there - b) |}.

  (** Lines 13 to 18. *)
  Definition revise (old : row A) (new : A -> cell) : row A :=
    let upper := \max_(a in A) Q_est (new a) in
    let lower := Rmax (\max_(a in A) Q_lcb (new a)) (V_lcb old) in
    let close := if Rle_dec (upper - lower) 1 then true else false in
    {| cells := new; V_est := upper; V_lcb := lower; settled := close || settled old;
       V_ref := if close && settled old then V_ref old else upper |}%bool.

  Definition greedy_action (here : row A) : A := argmax (fun a => Q_est (cells here a)).

  Definition cb_q_step (t : nat -> S -> row A) (h : nat) (s s' : S) : nat -> S -> row A :=
    let here := t h s in
    let a := greedy_action here in
    let new := update (cells here) a (visit (cells here a) (r h s a) (t h.+1 s')) in
    update t h (update (t h) s (revise here new)).

  Definition cb_q : list S -> nat -> S -> row A := tables_after H (fun h _ => new_row h) cb_q_step.
  Definition cb_q_policy : strategy := fun past h s => greedy_action (cb_q past h s).

  (** The cell that is visited next. *)
  Definition next_cell (past : list S) : cell :=
    at_site (fun h s => cells (cb_q past h s)) (site_of H cb_q_policy past).

  (** The length of its confidence interval. *)
  Definition interval (past : list S) : R := Q_est (next_cell past) - Q_lcb (next_cell past).

  (** (A.79), for the history so far. With no visits its last term is left out. *)
  Definition intervals_recur (past : list S) : Prop :=
    for_all h in range 1 H, forall s a,
    let c := cells (cb_q past h s) a in
    let log := site_log H cb_q_policy (h, s, a) past in
    let ahead v := let there := cb_q (fst v) h.+1 (snd v) in V_est there - V_lcb there in
    0 <= Q_est c - Q_lcb c
    <= eta_weight H 0 (length log) * H + weighted (fun n => eta_weight H n (length log)) ahead log
       + (if Nat.eqb (length log) 0 then 0 else 4 * hoeffding_bonus H c_b iota (length log)).
End Learner.
