(** Divergences between two coins, whose chances of heads are [p] and [q]. *)
From Thesis Require Export Definitions.Finite.

Definition coin_kl (p q : R) : R := p * ln (p / q) + (1 - p) * ln ((1 - p) / (1 - q)).
Definition coin_chi_square (p q : R) : R := (p - q) ^ 2 / q + (p - q) ^ 2 / (1 - q).
