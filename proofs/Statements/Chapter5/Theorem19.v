(** VI-LCB on one subsampled trajectory. *)
From Thesis Require Import Definitions.Coverage Definitions.DiscountedVILCB Definitions.Trajectory.

Module Statements.

(** Theorem 19 as printed, in its weakest reading: the mixing time is known, and some two constants will do.
    [C] is any upper bound on the coefficient (C.148), and [1 <= T] gives the logarithm a meaning. Ties go to
    the first action. [t_mix] is any positive upper bound on the mixing time; the refutation takes it to be 1,
    the least that it can be. *)
Definition theorem_19 : Prop :=
  exists c_b c_1 : R, 144 <= c_b /\ 0 < c_1 /\
  forall (S A : finite) (gamma : R) (M : mdp S A gamma) (rho : distr S) (pi_star : S -> A) (pi_b : policy S A)
         (mu : distr (S * A)) (s_0 : S) (t_mix T sweeps : nat) (C epsilon delta : R),
  let H := 1 / (1 - gamma) in
  let L := ln (665 * #|S| * t_mix * T * H / delta) in
  1 / 2 <= gamma -> 0 < delta < 1 -> 0 < epsilon <= H -> 1 <= t_mix -> 1 <= T ->
  mixes M pi_b mu t_mix ->
  optimal M (pure pi_star) -> covers_clipped C (uncurry (pair_occupancy M rho (pure pi_star))) mu ->
  H * ln (T * H) < sweeps ->
  c_1 * #|S| * C * L * (H ^ 3 / epsilon ^ 2 + t_mix * H ^ 2 / epsilon) <= T ->
  Pr[log ~ trajectory M pi_b T s_0](
    let D := trimmed delta (665 * t_mix) (first_half log) (second_half log) in
    E rho (V_star M) - E rho (value M (vi_lcb gamma c_b delta (reward M) D sweeps)) <= epsilon)
  >= 1 - 3 * delta.

(** Theorem 19, repaired. [C] is any upper bound on the coefficient (C.148), and [t_mix] any upper bound on
    the mixing time that is at least 1. It differs from the text in these ways:
    - the logarithm [L] has the number of actions, and the constant is [22000 c_b];
    - Algorithm 11 is given [delta / (S T)], which pays for the union bounds of the printed proof;
    - if the mixing time is unknown, [k] is the least that suits all the pairs at once. The printed rule
      (C.152) takes a [k] for each pair, and this statement says nothing about it;
    - [T] may be odd, [k] is at least 1, and the quota is rounded down. *)
Definition theorem_19r : Prop :=
  forall (S A : finite) (gamma : R) (M : mdp S A gamma) (rho : distr S) (pi_star : S -> A) (pi_b : policy S A)
         (mu : distr (S * A)) (s_0 : S) (t_mix T sweeps : nat) (C c_b epsilon delta : R),
  let H := 1 / (1 - gamma) in
  let L := ln (665 * #|S| * #|A| * t_mix * T * H / delta) in
  1 / 2 <= gamma -> 144 <= c_b -> 0 < delta < 1 -> 0 < epsilon <= H -> 1 <= t_mix -> 1 <= T ->
  mixes M pi_b mu t_mix ->
  optimal M (pure pi_star) -> covers_clipped C (uncurry (pair_occupancy M rho (pure pi_star))) mu ->
  H * ln (T * H) <= sweeps ->
  (* (C.159) *)
  22000 * c_b * #|S| * C * L * (H ^ 3 / epsilon ^ 2 + t_mix * H ^ 2 / epsilon) <= T ->
  Pr[log ~ trajectory M pi_b T s_0](
    let suits (k : nat) := 1 <= k /\ fillable delta k (first_half log) (second_half log) in
    forall k : nat, k = (665 * t_mix)%nat \/ (suits k /\ forall j, suits j -> k <= j) ->
    let D := trimmed delta k (first_half log) (second_half log) in
    let Q := Q_hat gamma c_b (delta / (#|S| * T)) (reward M) D sweeps in
    (* (C.158), with ties broken in any way *)
    forall pi, (forall s a, Q s a <= Q s (pi s)) -> E rho (V_star M) - E rho (value M (pure pi)) <= epsilon)
  >= 1 - 3 * delta.

End Statements.
