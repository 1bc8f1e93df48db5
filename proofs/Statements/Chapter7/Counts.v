From Thesis Require Import Definitions.KLDual Definitions.Logs Definitions.RobustRows.

Module Statements.

(** Lemma 58, for the variable [V] on a finite set; a positive [P_min] leaves it finitely many values anyway.
    [P_min] is any lower bound on the chance of a possible value. It is below 1, so that (E.8) has a meaning.
    *)
Definition lemma_58 : Prop :=
  forall (S : finite) (p : distr S) (V : S -> R) (P_min delta : R) (n : nat),
  0 < delta < 1 -> 0 < P_min < 1 -> (forall x, 0 < p x -> P_min <= Pr[s ~ p](V s = V x)) ->
  n >= - ln (2 / delta) / ln (1 - P_min) ->
  Pr[xs ~ iid p n]((for_all x in xs, least_value p V <= V x) /\ exists x, In x xs /\ V x = least_value p V)
  >= 1 - delta.

(** Lemma 59 as printed. The count of an outcome [x] in [n] draws from [d] is binomial, with [p = d x]. *)
Definition lemma_59 : Prop :=
  exists c_f, 0 < c_f /\ forall (X : Type) (d : distr X) (x : X) (n : nat) (t : R),
  1 <= n -> 0 <= t <= 1 ->
  Pr[xs ~ iid d n](Rabs (occurrences xs x / n - d x) >= d x * t) <= exp (- (c_f * n * d x * t ^ 2)).

(** Lemma 59 with a factor 2, and [c_f = 1 / 3]. The count of an outcome [x] in [n] draws from [d] is
    binomial, with [p = d x]. *)
Definition lemma_59r : Prop :=
  forall (X : Type) (d : distr X) (x : X) (n : nat) (t : R),
  1 <= n -> 0 <= t <= 1 ->
  Pr[xs ~ iid d n](Rabs (occurrences xs x / n - d x) >= d x * t) <= 2 * exp (- (n * d x * t ^ 2 / 3)).

(** Lemma 66, with [2 <= N] added. The next states play no part in the counts, so only the pairs are drawn. *)
Definition lemma_66 : Prop :=
  forall (S A : finite) (d_b : distr (S * A)) (N : nat) (delta : R),
  0 < delta < 1 -> 2 <= N ->
  Pr[pairs ~ iid d_b N](
    forall s a, Rmax (occurrences pairs (s, a)) (2 / 3 * ln (N * #|S| / delta)) >= N * d_b (s, a) / 12)
  >= 1 - delta.

Definition proposition_7_b : Prop :=
  forall (S : finite) (sigma L : R) (p : distr S) (n : nat),
  0 < sigma -> 0 < L -> 2000 * L <= n * rarest p ->
  Pr[xs ~ iid p n](accurate sigma L p xs) >= 1 - 2 * exp (- L) / rarest p.

End Statements.
