From Thesis Require Import Definitions.Logs.

Module Statements.

(** Lemma 19. [2 <= N] is added; the thesis's standing assumption (5.68) implies it. The next states play no
    part in the counts (5.29), so only the pairs are drawn. *)
Definition lemma_19 : Prop :=
  forall (S A : finite) (d_b : distr (S * A)) (N : nat) (delta : R),
  0 < delta < 1 -> 2 <= N ->
  Pr[pairs ~ iid d_b N](
    forall s a, Rmax (occurrences pairs (s, a)) (2 / 3 * ln (N / delta)) >= N * d_b (s, a) / 12)
  >= 1 - delta.

End Statements.
