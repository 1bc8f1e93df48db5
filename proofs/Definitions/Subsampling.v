(** Two-fold subsampling, steps 1 to 3 of Algorithm 10. *)
From Thesis Require Export Definitions.Episodic Definitions.Logs.

Section Algorithm.
  (** No MDP is in scope. *)
  Context {S A : finite} (H : nat) (delta : R).
  Implicit Types (episodes : list (list (transition S A))) (log : list (transition S A)).

  (** The transitions of the first half of the episodes, and of the next half. An odd episode is left out. *)
  Definition main_half episodes := concat (firstn (length episodes / 2) episodes).
  Definition aux_half episodes :=
    concat (firstn (length episodes / 2) (skipn (length episodes / 2) episodes)).

  (** The action and the next state at each visit to [s] at step [h]. *)
  Definition visits log (h : nat) (s : S) : list (A * S) :=
    outcomes (map (fun t => (step t, state t, (action t, next_state t))) log) (h, s).

  (** (5.10). *)
  Definition quota log (h : nat) (s : S) : R :=
    Rmax (#|visits log h s| - 10 * sqrt (#|visits log h s| * ln (H * #|S| / delta))) 0.

  (** The transitions of each of the given steps, in a random order of their own. *)
  Fixpoint shuffle_steps (steps : list nat) log : distr (list (transition S A)) :=
    match steps with
    | [] => certainly []
    | h :: later =>
        draw now <- shuffle (filter (fun t => same (step t) h) log); draw rest <- shuffle_steps later log;
        certainly (now ++ rest)
    end.

  (** The first visits of the shuffled main half, up to the quota: a draw without replacement. *)
  Definition kept (aux shuffled : list (transition S A)) (h : nat) (s : S) : list (A * S) :=
    firstn (round_down (quota aux h s)) (visits shuffled h s).

  Definition by_action (table : nat -> S -> list (A * S)) : dataset S A := fun h s => outcomes (table h s).

  Definition subsample episodes : distr (dataset S A) :=
    draw shuffled <- shuffle_steps (range 1 H) (main_half episodes);
    certainly (by_action (kept (aux_half episodes) shuffled)).
End Algorithm.

Section Data.
  Context {S A : finite} {H : nat} (M : mdp S A H) (rho_b : distr S) (pi_b : policy S A).

  (** What is kept of [K] independent episodes of the behaviour [pi_b]. *)
  Definition subsampled (K : nat) (delta : R) : distr (dataset S A) :=
    draw episodes <- iid (episode M rho_b pi_b) K; subsample H delta episodes.

  (** (5.46): [n h s] independent visits to each [s] at each step [h]. *)
  Definition fresh_visits (n : nat -> S -> nat) : distr (nat -> S -> list (A * S)) :=
    independent (fun _ => []) (range 1 H) (fun h =>
    independent [] S (fun s =>
      iid (draw a <- pi_b h s; draw s' <- kernel M h s a; certainly (a, s')) (n h s))).

  (** Model 1 of section 5.3.2: the kept visits, and the same with fresh ones added up to the quota. *)
  Definition augment (delta : R) (episodes : list (list (transition S A))) :=
    let n h s := round_down (quota H delta (aux_half episodes) h s) in
    draw shuffled <- shuffle_steps (range 1 H) (main_half episodes); draw fresh <- fresh_visits n;
    let trim := kept H delta (aux_half episodes) shuffled in
    certainly (trim, fun h s => trim h s ++ firstn (n h s - length (trim h s)) (fresh h s)).
End Data.
