(** The smallest positive probability of a row. *)
From Thesis Require Export Definitions.Probability.

(** (7.15) and (7.31). A state without mass counts as 1, which no probability exceeds. *)
Definition rarest {S : finite} (p : distr S) : R := \min_(s in S) (if Rle_dec (p s) 0 then 1 else p s).
