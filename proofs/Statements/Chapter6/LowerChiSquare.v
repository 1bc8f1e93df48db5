From Thesis Require Import Definitions.Coins Definitions.Escape.

Module Statements.

(** Lemma 55, with the equality (D.209) that precedes it. The last part, that the function lies above its
    tangents, is the form of convexity that the later proofs use. *)
Definition lemma_55 : Prop :=
  forall sigma x y : R, let f := f_sigma sigma in
  0 < sigma -> sigma / (1 + sigma) <= x < 1 -> sigma / (1 + sigma) <= y < 1 ->
  \inf_(z | coin_chi_square z x <= sigma /\ 0 <= z <= x) z = f x /\
  derivable_pt_lim f x (f_sigma' sigma x) /\
  (forall t, 0 <= t <= 1 -> f (t * x + (1 - t) * y) <= t * f x + (1 - t) * f y) /\
  f x + f_sigma' sigma x * (y - x) <= f y.

(** Lemma 53. Its second case is stated without [(1 - gamma) / 4 <= sigma] and [Delta <= (1 - gamma) / 4],
    which it does not need. *)
Definition lemma_53 : Prop :=
  forall (S : finite) (gamma sigma q Delta : R),
  let p_low := worst_success (@ChiSquare S sigma) (q + Delta) in
  let q_low := worst_success (@ChiSquare S sigma) q in
  2 <= #|S| -> 3 / 4 <= gamma < 1 -> 0 < sigma -> 0 < Delta ->
  (sigma < (1 - gamma) / 4 -> q = 1 - gamma -> Delta <= (1 - gamma) / 4 ->
     (1 - gamma) / 2 < q_low < 1 - gamma /\
     q_low + 3 / 4 * Delta <= p_low <= q_low + Delta /\ q_low + Delta <= 5 * (1 - gamma) / 4) /\
  (q = sigma / (1 + sigma) -> Delta <= 1 / (2 * (1 + sigma)) ->
     q_low = 0 /\ (sigma + 1) / 2 * Delta <= p_low <= (3 + sigma) * Delta).

(** Lemma 54. States 0 and 1 are [first S] and [second S]. It holds for all [0 < q < p < 1], and so for the
    coins (D.180). "The optimal policies obey (D.187b)" is read as: that policy is optimal. *)
Definition lemma_54 : Prop :=
  forall (S A : finite) (gamma sigma p q : R) (phi : A) (M : mdp S A gamma),
  let U := @ChiSquare S sigma in
  let V z := gamma * z / ((1 - gamma) * (1 - gamma * (1 - z))) in
  2 <= #|S| -> 0 < sigma -> 0 < q < p -> p < 1 -> reward M = escape_reward ->
  kernel M = escape_kernel p q phi ->
  (* (D.185) *)
  (forall pi : policy S A, let w := pi (first S) phi in
     robust_value U M pi (first S) = V (worst_success U p * w + worst_success U q * (1 - w))) /\
  (* (D.187) *)
  robust_V_star U M (first S) = V (worst_success U p) /\ robust_optimal U M (pure (fun _ => phi)).

(** Lemma 6.K. *)
Definition lemma_6_k : Prop :=
  forall (S A : finite) (gamma sigma epsilon : R),
  let q := sigma / (1 + sigma) in
  let p := q + 8 * (1 - gamma) ^ 2 * epsilon / (1 + sigma) in
  2 <= #|S| -> 3 / 4 <= gamma < 1 -> 0 < sigma -> 0 < epsilon <= 1 / (32 * (1 - gamma)) ->
  0 < q < p /\ p < 1 /\ decisive A (@ChiSquare S sigma) gamma epsilon p q /\
  coin_kl p q + coin_kl q p <= 69 * (1 - gamma) ^ 4 * epsilon ^ 2 / sigma.

(** Proposition 6.B. *)
Definition proposition_6_b : Prop :=
  forall (S A : finite) (gamma sigma epsilon : R) (N : nat),
  2 <= #|S| -> 2 <= #|A| -> 3 / 4 <= gamma < 1 -> 0 < sigma -> 0 < epsilon <= 1 / (32 * (1 - gamma)) ->
  N <= sigma / (100 * (1 - gamma) ^ 4 * epsilon ^ 2) -> too_few A (@ChiSquare S sigma) gamma epsilon N.

(** Theorem 13, with [c_3 = 1 / 72] and [c_4 = ln 2 / 1296]. It adds [2 <= #|S|] and [2 <= #|A|], without
    which there is nothing to learn. *)
Definition theorem_13 : Prop :=
  forall (S A : finite) (gamma sigma epsilon : R) (N : nat),
  let c_3 := 1 / 72 in
  let c_4 := ln 2 / 1296 in
  2 <= #|S| -> 2 <= #|A| -> 3 / 4 <= gamma < 1 -> 0 < sigma -> 0 < epsilon ->
  (* (6.18) and (6.20) *)
  (sigma < (1 - gamma) / 4 /\ epsilon <= c_3 * (1 / (1 - gamma)) /\
   N * #|S| * #|A| <= c_4 * (#|S| * #|A| / ((1 - gamma) ^ 3 * epsilon ^ 2))) \/
  ((1 - gamma) / 4 <= sigma /\ epsilon <= c_3 * Rmax (1 / ((1 + sigma) * (1 - gamma))) 1 /\
   N * #|S| * #|A|
   <= c_4 * (sigma * #|S| * #|A| / (Rmin 1 ((1 - gamma) ^ 4 * (1 + sigma) ^ 4) * epsilon ^ 2))) ->
  too_few A (@ChiSquare S sigma) gamma epsilon N.

End Statements.
