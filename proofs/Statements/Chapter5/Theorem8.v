(** VI-LCB on independent data with given counts. *)
From Thesis Require Import Definitions.Coverage Definitions.VILCBOutputs.

Module Statements.

(** Theorem 8, with its printed constants, for given counts [N_]. It differs from the text in three ways:
    - [1 <= N] is added, since the logarithm needs it;
    - [C] is any upper bound on the coefficient (5.2);
    - [d_b] is any sequence of distributions, whether or not a policy induces it. *)
Definition theorem_8 : Prop :=
  forall (S A : finite) (H : nat) (M : mdp S A H) (rho : distr S) (pi_star : nat -> S -> A)
         (d_b : nat -> distr (S * A)) (N_ : nat -> S -> A -> nat) (K C c_b delta : R),
  let N := \sum_(h in range 1 H) \sum_(s in S) \sum_(a in A) N_ h s a in
  let L := ln (N * H / delta) in
  0 < delta < 1 -> 16 <= c_b -> 1 <= N ->
  optimal M (pure pi_star) ->
  (for_all h in range 1 H, covers_clipped C (pair_occupancy M rho (pure pi_star) h) (d_b h)) ->
  (* (5.48) *)
  (for_all h in range 1 H, forall s a,
     K * d_b h (s, a) / 8 - 5 * sqrt (K * d_b h (s, a) * L) <= N_ h s a) ->
  3872 * H * #|S| * C * L <= K ->
  (* (5.49) *)
  Pr[D ~ sample M N_](forall pi, vi_lcb_output H c_b delta (reward M) D pi ->
    for_all h in range 1 H,
      E[s ~ occupancy M rho (pure pi_star) h](V_star M h s - value M (pure pi) h s)
      <= 80 * sqrt (2 * c_b * H ^ 3 * #|S| * C * L / K))
  >= 1 - 4 * delta.

End Statements.
