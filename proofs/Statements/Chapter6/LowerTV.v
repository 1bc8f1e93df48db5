From Thesis Require Import Definitions.Coins Definitions.Escape.

Module Statements.

(** Lemma 36, as printed. *)
Definition lemma_36 : Prop :=
  forall p q : R, 0 < p < 1 -> 0 < q < 1 -> coin_kl p q <= (p - q) ^ 2 / (q * (1 - q)).

(** Lemma 49. States 0 and 1 are [first S] and [second S]. It holds for all [sigma <= q < p <= 1], and so for
    the coins (D.111). "The optimal policies satisfy (D.118b)" is read as: that policy is optimal. *)
Definition lemma_49 : Prop :=
  forall (S A : finite) (gamma sigma p q : R) (phi : A) (M : mdp S A gamma),
  let V z := gamma * (z - sigma) /
    ((1 - gamma) * (1 + gamma * (z - sigma) / (1 - gamma * (1 - sigma))) * (1 - gamma * (1 - sigma))) in
  2 <= #|S| -> 0 < sigma <= q -> q < p <= 1 -> reward M = escape_reward -> kernel M = escape_kernel p q phi ->
  (* (D.116) *)
  (forall pi : policy S A,
     robust_value (TV sigma) M pi (first S) = V (p * pi (first S) phi + q * (1 - pi (first S) phi))) /\
  (* (D.118) *)
  robust_V_star (TV sigma) M (first S) = V p /\ robust_optimal (TV sigma) M (pure (fun _ => phi)).

(** Lemma 6.I, for any ball. *)
Definition lemma_6_i : Prop :=
  forall (S A : finite) (U : ball S) (gamma epsilon p q : R) (N : nat),
  2 <= #|S| -> 2 <= #|A| -> 0 <= gamma < 1 -> 0 < q < p -> p < 1 -> decisive A U gamma epsilon p q ->
  N * (coin_kl p q + coin_kl q p) <= ln 2 -> too_few A U gamma epsilon N.

(** Lemma 6.J. *)
Definition lemma_6_j : Prop :=
  forall (S A : finite) (gamma sigma epsilon c_0 : R),
  let m := Rmax (1 - gamma) sigma in
  let p := (1 + c_0 / 2) * m in
  let q := p - 32 * (1 - gamma) * m * epsilon in
  let D := 2048 * (1 - gamma) ^ 2 * m * epsilon ^ 2 / c_0 in
  2 <= #|S| -> 0 < c_0 <= 1 / 8 -> 0 < sigma <= 1 - c_0 -> 1 / 2 <= gamma < 1 ->
  0 < epsilon < c_0 / (256 * (1 - gamma)) ->
  sigma <= q < p /\ p < 1 /\ decisive A (@TV S sigma) gamma epsilon p q /\
  coin_kl p q <= D /\ coin_kl q p <= D.

(** Theorem 11, with its printed constants. It adds [2 <= #|S|] and [2 <= #|A|], without which there is
    nothing to learn. *)
Definition theorem_11 : Prop :=
  forall (S A : finite) (gamma sigma epsilon c_0 : R) (N : nat),
  2 <= #|S| -> 2 <= #|A| -> 0 < c_0 <= 1 / 8 -> 0 < sigma <= 1 - c_0 -> 1 / 2 <= gamma < 1 ->
  0 < epsilon < c_0 / (256 * (1 - gamma)) ->
  N * #|S| * #|A|
    <= c_0 * #|S| * #|A| * ln 2 / (8192 * (1 - gamma) ^ 2 * Rmax (1 - gamma) sigma * epsilon ^ 2) ->
  too_few A (@TV S sigma) gamma epsilon N.

End Statements.
