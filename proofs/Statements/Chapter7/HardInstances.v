From Thesis Require Import Definitions.Coins Definitions.RareFall.

Module Statements.

(** Lemma 60, as printed. At [x = 0] the divergence has the usual convention [0 ln 0 = 0]. *)
Definition lemma_60 : Prop :=
  forall p q : R, 1 / 2 <= q -> q < p < 1 ->
  coin_kl p q <= coin_kl q p <= (p - q) ^ 2 / (p * (1 - p)) /\
  forall x y, 0 <= x < y -> y < q -> coin_kl x q > coin_kl y q.

(** Lemma 62, under the conditions of its construction. State 0 is [first S]. *)
Definition lemma_62 : Prop :=
  forall (S : finite) (H : nat) (alpha Delta sigma : R) (phi : two),
  2 <= #|S| -> rare H alpha Delta -> large_radius alpha Delta sigma ->
  let beta := ln (1 / (alpha + Delta)) / 2 in
  let least_safety a := lowest sigma (move_once alpha Delta phi 1 (first S) a) (first S) in
  least_safety phi >= least_safety (negb phi) /\ least_safety (negb phi) >= 1 / beta.

(** Lemma 67, under the conditions of its construction. States 0 and 2 are [first S] and [third S]. *)
Definition lemma_67 : Prop :=
  forall (S : finite) (gamma alpha Delta sigma : R) (phi : two),
  3 <= #|S| -> gamma < 1 -> rare (1 / (1 - gamma)) alpha Delta -> large_radius alpha Delta sigma ->
  let beta := ln (1 / (alpha + Delta)) / 2 in
  let least_safety a := lowest sigma (first_move (third S) alpha Delta phi (first S) a) (third S) in
  least_safety phi >= least_safety (negb phi) /\ least_safety (negb phi) >= 1 / beta.

(** Lemma 7.E: the ball turns a relative difference between two risks into an absolute one. *)
Definition lemma_7_e : Prop :=
  forall (S : finite) (safe fall : S) (H alpha Delta sigma : R),
  safe <> fall -> rare H alpha Delta -> large_radius alpha Delta sigma ->
  lowest sigma (coin (1 - alpha) safe fall) safe - lowest sigma (coin (1 - alpha - Delta) safe fall) safe
  >= Delta / (alpha + Delta) / (140 * sigma).

End Statements.
