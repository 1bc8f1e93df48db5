(** Algorithm 1 and UCB-Q-Hoeffding. Given the states drawn, newest first, the rewards, [K], [c_b] and
    [delta], it returns the tables of each site and of each state. *)
From Tie Require Import Harness.
From Thesis Require Import Definitions.UCBQ.

Definition run (input : data) : data :=
  let rewards := input.[1] in
  let H := length (entries rewards) in
  let S := set_of (length (entries rewards.[0])) in
  let A := set_of (length (entries rewards.[0].[0])) in
  let r h (s : S) (a : A) := number rewards.[h - 1].[place s].[place a] in
  let history := map (fun x => element_at S (count x)) (entries input.[0]) in
  let c_b := number input.[3] in
  let iota := log_term S A H (count input.[2]) (number input.[4]) in
  let tables := cb_q H c_b iota r history in
  let hoeffding := ucb_q H c_b iota r history in
  let each_state f := tabulate (range 1 H) (fun h => tabulate S (f h)) in
  Table [ each_state (fun h s => tabulate A (fun a =>
            let c := cells (tables h s) a in
            let m := stats c in
            tabulate [INR (visited c); Q_est c; Q_ucb c; Q_lcb c; Q_ref c; cell_width H c_b iota c;
                      mu_ref m; sigma_ref m - mu_ref m ^ 2; mu_adv m; sigma_adv m - mu_adv m ^ 2] Number));
          each_state (fun h s =>
            let here := tables h s in
            tabulate [V_est here; V_lcb here; V_ref here; if settled here then 1 else 0] Number);
          each_state (fun h s => tabulate A (fun a => Number (snd (hoeffding h s a)))) ].
