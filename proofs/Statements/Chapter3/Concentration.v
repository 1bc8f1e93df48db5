(** Sums of sampling errors. A step [v] is a draw [snd v] beside its past [fst v]. *)
From Thesis Require Import Definitions.Online.

Module Statements.
  (** [here past] says whether the next draw counts, and [W past] is fixed before it. *)
  Definition proposition_3_b : Prop :=
    forall (X : Type) (next : list X -> distr X) (here : list X -> bool) (W : list X -> X -> R),
    forall (b L : R) (n : nat), 0 <= b -> 1 / 2 <= L -> 1 <= n ->
    Pr[history ~ process next n](so_far (fun now => let log := visits here now in
      (for_all v in log, forall x, Rabs (W (fst v) x) <= b) ->
      Rabs (sum log (error next W)) <= sqrt (2 * L * sum log (scatter next W)) + 2 * b * L) history)
    >= 1 - 2 * n * exp (- L).

  (** - The hidden constant is 40. [pi] is any deterministic learner, and the bound holds after every draw.
      - [W past] is the vector that the next draw reads, fixed before that draw: see the erratum.
      - The past names the site that is visited, so the weight [u past N] needs no other argument. *)
  Definition lemma_24 : Prop :=
    forall (S A : finite) (H K : nat) (M : mdp S A H) start (pi : strategy),
    forall (W : list S -> S -> R) (u : list S -> nat -> R) (C_w C_u delta : R),
    let iota := log_term S A H K delta in
    1 <= H -> 1 <= K -> 0 < delta < 1 ->
    (forall past x, Rabs (W past x) <= C_w) -> (forall past N, 0 <= u past N <= C_u) ->
    (forall past k N, \sum_(v in site_log H pi k past) u (fst v) N <= 2) ->
    Pr[history ~ play M start pi K](so_far (fun now => for_all k in sites H, for_all N in range 1 K,
      let log := site_log H pi k now in
      Rabs (\sum_(v in log) u (fst v) N * error (next_law M pi) W v)
      <= 40 * (sqrt (C_u * iota ^ 2) * sqrt (\sum_(v in log) u (fst v) N * scatter (next_law M pi) W v)
               + (C_u * C_w + sqrt (C_u / N) * C_w) * iota ^ 2)) history) >= 1 - delta.

  (** - Proviso: [delta <= 1 / 2].
      - The hidden constants are 8. The roots cover the first terms only, and [W] is as in Lemma 24. *)
  Definition lemma_25 : Prop :=
    forall (S A : finite) (H K : nat) (M : mdp S A H) start (pi : strategy),
    forall (W : list S -> S -> R) (u : list S -> nat -> R) (c : nat -> R) (C_w C_u delta : R),
    let P := next_law M pi in
    let Lambda := ln ((K * H) ^ (H * (length S * length A)) / delta) in
    1 <= H -> 1 <= K -> 0 < delta <= 1 / 2 ->
    (forall past x, 0 <= W past x <= C_w) -> (forall past N, 0 <= u past N <= C_u) ->
    (forall h, 0 <= c h <= exp 1) ->
    Pr[history ~ play M start pi K](let steps := played H history in
      (forall N : site -> nat, (for_all k in sites H, In (N k) (range 1 K)) ->
        Rabs (\sum_(v in steps) u (fst v) (N (site_of H pi (fst v))) * error P W v)
        <= 8 * (C_u * sqrt (sum steps (scatter P W) * Lambda) + C_u * C_w * Lambda)
        <= 8 * (C_u * sqrt (C_w * sum steps (expected P W) * Lambda) + C_u * C_w * Lambda)) /\
      Rabs (\sum_(v in steps) c (clock H (fst v)) * error P W v)
      <= 8 * (C_w * sqrt (K * H * ln (1 / delta)) + C_w * ln (1 / delta))) >= 1 - delta.
End Statements.
