From Thesis Require Import Definitions.EmpiricalRobust Definitions.Spread.

Module Statements.

(** Lemma 46. It differs from the text in two ways:
    - a "value vector" is read as one with no negative entry;
    - the first part is added. It is the bound for one row, from which the printed one follows. *)
Definition lemma_46 : Prop :=
  forall (S : finite) (V : S -> R) (N : nat), 1 <= N ->
  (forall (p : distr S) (L : R), 0 <= L ->
     Pr[xs ~ iid p N](Rabs (sd (empirical xs) V - sd p V) <= span V * sqrt (2 * L / N))
     >= 1 - 2 * exp (- L)) /\
  (forall (A : finite) (gamma : R) (M : mdp S A gamma) (pi : S -> A) (delta : R),
     0 < delta < 1 -> (forall s, 0 <= V s) ->
     Pr[D ~ draws M N](forall s,
       Rabs (sd (empirical (D s (pi s))) V - sd (kernel M s (pi s)) V)
       <= sqrt (2 * norm V ^ 2 * ln (2 * #|S| * #|A| / delta) / N)) >= 1 - delta).

(** Lemma 46, read for vectors of any sign. *)
Definition lemma_46_printed : Prop :=
  forall (S A : finite) (gamma : R) (M : mdp S A gamma) (pi : S -> A) (V : S -> R) (N : nat) (delta : R),
  1 <= N -> 0 < delta < 1 ->
  Pr[D ~ draws M N](forall s,
    Rabs (sd (empirical (D s (pi s))) V - sd (kernel M s (pi s)) V)
    <= sqrt (2 * norm V ^ 2 * ln (2 * #|S| * #|A| / delta) / N)) >= 1 - delta.

(** Lemma 52, for any two rows. The first bound is added; the second is the printed one. *)
Definition lemma_52 : Prop :=
  forall (S : finite) (p p_hat : distr S) (gamma : R) (V : S -> R) (alpha1 alpha2 : R),
  let J alpha := Rabs (sd p_hat (clip V alpha) - sd p (clip V alpha)) in
  0 <= gamma < 1 -> norm V <= 1 / (1 - gamma) ->
  Rabs (J alpha1 - J alpha2) <= Rabs (alpha1 - alpha2) /\
  Rabs (J alpha1 - J alpha2) <= 4 * sqrt (Rabs (alpha1 - alpha2) / (1 - gamma)).

(** Proposition 6.E. [good V xs] is any property of a vector and the draws from one pair. *)
Definition proposition_6_e : Prop :=
  forall (S A : finite) (gamma : R) (M : mdp S A gamma) (U : ball S) (N : nat) (s : S) (a : A)
         (good : (S -> R) -> list S -> Prop) (risk : R),
  centred U -> 1 <= N ->
  (forall V, (forall x, 0 <= V x <= 1 / (1 - gamma)) ->
     Pr[xs ~ iid (kernel M s a) N](good V xs) >= 1 - risk) ->
  Pr[D ~ draws M N](exists V, good V (D s a) /\
    forall x, Rabs (V x - robust_V_star U (estimated M D) x) <= 1 / (2 * N * (1 - gamma)))
  >= 1 - N * risk.

(** Proposition 6.F. *)
Definition proposition_6_f : Prop :=
  forall (S : finite) (p : distr S) (gamma sigma L : R) (V : S -> R) (N : nat),
  0 <= gamma < 1 -> 0 <= sigma -> 2 <= L -> 1 <= N -> (forall s, 0 <= V s <= 1 / (1 - gamma)) ->
  Pr[xs ~ iid p N](step_error (TV sigma) p xs V <= 2 * sqrt (L / N) * sd p V + L / N / (1 - gamma))
  >= 1 - 2 * N * exp (- L).

(** Proposition 6.G. *)
Definition proposition_6_g : Prop :=
  forall (S : finite) (p : distr S) (gamma sigma L : R) (V : S -> R) (N : nat),
  0 <= gamma < 1 -> 0 <= sigma -> 2 <= L -> 1 <= N -> (forall s, 0 <= V s <= 1 / (1 - gamma)) ->
  Pr[xs ~ iid p N](step_error (ChiSquare sigma) p xs V <= 3 * sqrt ((1 + sigma) * L / N) / (1 - gamma))
  >= 1 - 4 * N * exp (- L).

End Statements.
