From Thesis Require Import Definitions.Trajectory.

Module Statements.

(** From any start, the number of visits to a pair is near its stationary mean. *)
Definition lemma_5_c : Prop :=
  forall (S A : finite) (gamma : R) (M : mdp S A gamma) (pi_b : policy S A) (mu : distr (S * A))
         (t_mix n : nat) (s_0 s : S) (a : A) (x : R),
  1 <= t_mix -> mixes M pi_b mu t_mix -> 1 <= x ->
  Pr[log ~ trajectory M pi_b n s_0](
    Rabs (#|outcomes log (s, a)| - n * mu (s, a)) <= 0.16 * (n * mu (s, a)) + 50 * t_mix * x)
  >= 1 - 2 * exp (- x).

(** Lemma 35. [t_mix] is any upper bound on the mixing time that is at least 1. The length [T] may be odd, and
    (C.153b) holds even for the quota rounded down. *)
Definition lemma_35 : Prop :=
  forall (S A : finite) (gamma : R) (M : mdp S A gamma) (pi_b : policy S A) (mu : distr (S * A))
         (t_mix T : nat) (s_0 : S) (delta : R),
  0 < delta < 1 -> 1 <= t_mix -> mixes M pi_b mu t_mix ->
  Pr[log ~ trajectory M pi_b T s_0](forall k : nat,
    (* (C.153a) *)
    (665 * t_mix <= k -> fillable delta k (first_half log) (second_half log)) /\
    (* (C.153b) *)
    (k <= 665 * t_mix -> forall s a,
       Rmax (round_down (markov_quota delta k (second_half log) s a)) (222 * t_mix * ln (#|S| * #|A| / delta))
       >= T * mu (s, a) / 12))
  >= 1 - 2 * delta.

End Statements.
