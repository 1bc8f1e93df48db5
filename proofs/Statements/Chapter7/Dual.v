From Thesis Require Import Definitions.KLDual.

Module Statements.

(** Lemma 56 on a finite set, which is the only case that the thesis uses; it quotes the lemma for any random
    variable with a moment generating function. In (E.1) the multiplier 0 stands for a limit, so it is left
    out of the infimum. In (E.2), both the least mean and the largest dual value are attained. *)
Definition lemma_56 : Prop :=
  forall (S : finite) (sigma : R) (p : distr S) (V : S -> R),
  0 < sigma ->
  (* (E.1) *)
  \sup_(q | KL sigma p q) E q V = \inf_(l | 0 < l) (l * ln E[s ~ p](exp (V s / l)) + l * sigma) /\
  (* (E.2) *)
  (forall l, 0 <= l -> kl_dual sigma p V l <= worst (KL sigma) p V) /\
  (exists l, 0 <= l /\ kl_dual sigma p V l = worst (KL sigma) p V) /\
  (exists q, KL sigma p q /\ E q V = worst (KL sigma) p V).

(** Lemma 57 on a finite set, which is the only case that the thesis uses. The limit (E.6) holds whatever the
    best multiplier is. *)
Definition lemma_57 : Prop :=
  forall (S : finite) (sigma M : R) (p : distr S) (V : S -> R) (best : R),
  0 < sigma -> (forall s, 0 <= V s <= M) ->
  0 <= best -> (forall l, 0 <= l -> kl_dual sigma p V l <= kl_dual sigma p V best) ->
  (* (E.4) *)
  best <= M / sigma /\
  (* (E.5) *)
  (best = 0 <-> ln Pr[s ~ p](V s = least_value p V) + sigma >= 0) /\
  (* (E.6) *)
  (forall e, 0 < e -> exists small, 0 < small /\
     forall l, 0 < l <= small -> Rabs (kl_dual sigma p V l - least_value p V) <= e).

(** The relative errors are multiplied out. They force the two rows to have one support. *)
Definition proposition_7_a : Prop :=
  forall (S : finite) (sigma t a b : R) (p p_hat : distr S) (V : S -> R),
  0 < sigma -> 0 < t -> (forall s, Rabs (p_hat s - p s) <= t * Rmin (p s) (p_hat s)) ->
  (forall s, a <= V s <= b) ->
  Rabs (worst (KL sigma) p_hat V - worst (KL sigma) p V) <= t * (b - a) / Rmax 2 sigma.

End Statements.
