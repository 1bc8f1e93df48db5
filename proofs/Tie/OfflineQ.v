(** Algorithms 4 and 5. Given the states and actions of the episodes, oldest first, the rewards, the number of
    episodes in the logarithm, [c_b] and [delta], it returns each learner's tables for the pairs and the
    states. *)
From Tie Require Import Harness.
From Thesis Require Import Definitions.Online Definitions.LCBQAdvantage.

Section Stored.
  Context {S A : finite} (H : nat) (c_b iota : R) (r : nat -> S -> A -> R).
  Let keep {Row} (tables : nat -> S -> Row) := stored (fun h => stored (tables h)).

  Definition stored_lcb_q :=
    fold_right (fun e tables => keep (read_episode H r (lcb_visit H c_b iota) e tables)) (fun _ _ =>
      lcb_start).

  Fixpoint stored_advantage (read : list (list (transition S A))) : nat -> S -> adv_row A :=
    match read with
    | [] => fun _ _ => adv_start
    | e :: past => let tables :=
      stored_advantage past in keep (adv_episode H c_b iota r (length past) e tables)
    end.

  Remark are_the_learners : stored_lcb_q = lcb_q H c_b iota r /\ stored_advantage
    = lcb_q_advantage H c_b iota r.
  Proof. now split. Qed.
End Stored.

Definition run (input : data) : data :=
  let '(states, actions, rewards) := (input.[0], input.[1], input.[2]) in
  let H := length (entries rewards) in
  let S := set_of (length (entries rewards.[0])) in
  let A := set_of (length (entries rewards.[0].[0])) in
  let r h (s : S) (a : A) := number rewards.[h - 1].[place s].[place a] in
  let episode_at k := map (fun h =>
    {| step := h; state := element_at S (count states.[k].[h - 1]);
       action := element_at A (count actions.[k].[h - 1]); next_state :=
         element_at S (count states.[k].[h]) |})
    (range 1 H) in
  let read := rev (map episode_at (seq 0 (length (entries states)))) in
  let c_b := number input.[4] in
  let iota := log_term S A H (count input.[3]) (number input.[5]) in
  let plain := stored_lcb_q H c_b iota r read in
  let reduced := stored_advantage H c_b iota r read in
  let each_state f := tabulate (range 1 H) (fun h => tabulate S (fun s => tabulate (f h s) Number)) in
  let each_pair f := tabulate (range 1 H) (fun h =>
    tabulate S (fun s => tabulate A (fun a => tabulate (f h s a) Number))) in
  Table [ each_pair (fun h s a => [lcb_Q (plain h s) a; INR (lcb_count (plain h s) a)]);
          each_state (fun h s => [lcb_V (plain h s); INR (place (lcb_action (plain h s)))]);
          each_pair (fun h s a =>
            let c := adv_cells (reduced h s) a in
            let m := adv_moments c in
            [adv_Q c; Q_safe c; Q_bar c; mu_bar c; mu_next c; INR (adv_count c); INR (epoch_count c);
             mu_ref m; sigma_ref m - mu_ref m ^ 2; mu_adv m; sigma_adv m - mu_adv m ^ 2;
               adv_width H c_b iota c]);
          each_state (fun h s =>
            let row := reduced h s in [adv_V row; V_bar row; V_next row; INR (place (adv_action row))]) ].
