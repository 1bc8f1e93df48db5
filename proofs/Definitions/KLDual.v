(** The dual of the worst case in a KL ball. *)
From Thesis Require Export Definitions.Balls.

Section Dual.
  Context {S : finite}.

  (** The least value of [V] on the support of [p]: its essential infimum. *)
  Definition least_value (p : distr S) (V : S -> R) : R :=
    \min_(s in S) (if Rle_dec (p s) 0 then maximum V else V s).

  (** (E.3). At [lambda = 0] it is read as its limit, which Lemma 57 identifies. *)
  Definition kl_dual (sigma : R) (p : distr S) (V : S -> R) (lambda : R) : R :=
    if Rle_dec lambda 0 then least_value p V
    else - lambda * ln E[s ~ p](exp (- V s / lambda)) - lambda * sigma.
End Dual.
