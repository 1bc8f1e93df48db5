(** The offline data of a discounted MDP. *)
From Thesis Require Export Definitions.Discounted Definitions.Logs.

(** (5.22): [N] independent transitions, each from a pair that is drawn from [d_b]. They are grouped
    by pair. *)
Definition offline_data {S A gamma} (M : mdp S A gamma) (d_b : distr (S * A)) (N : nat) : distr
  (dataset S A) :=
  draw log <- iid (draw sa <- d_b; draw s' <- uncurry (kernel M) sa; certainly (sa, s')) N;
  certainly (fun s a => outcomes log (s, a)).
