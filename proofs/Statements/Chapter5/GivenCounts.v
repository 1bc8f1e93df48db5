(** Algorithm 11 on independent data with given counts [N_]. *)
From Thesis Require Import Definitions.Coverage Definitions.DiscountedVILCB.

Module Statements.

(** Lemma 5.D, a sharper form of Lemma 20. *)
Definition lemma_5_d : Prop :=
  forall (S A : finite) (gamma : R) (M : mdp S A gamma) (N_ : S -> A -> nat) (N : nat) (c_b delta : R),
  let H := 1 / (1 - gamma) in
  1 / 2 <= gamma -> 0 < c_b -> 0 < delta < 1 -> 1 <= N -> \sum_(s in S) \sum_(a in A) N_ s a = N ->
  Pr[D ~ sample M N_](
    forall Q, pessimistic_fixed_point gamma c_b delta (reward M) D Q ->
    forall s a V, 0 < N_ s a -> (forall x, - H <= V x <= H) ->
    (forall x, Rabs (V x - maximum (Q x)) <= 1 / N) ->
    let q := sqrt (2 * ln (N / ((1 - gamma) * delta)) / N_ s a) in
    let P_hat := empirical (D s a) in
    Rabs (E P_hat V - E (kernel M s a) V) <= 4 * sqrt (Var P_hat V) * q + 30 * (H * q) * q /\
    Var P_hat V <= 2 * Var (kernel M s a) V + 18 * (H * q) ^ 2)
  >= 1 - delta ^ 2.

(** Proposition 5.E, the core of Theorems 9 and 19. [C] is any upper bound on the coefficient (5.24). *)
Definition proposition_5_e : Prop :=
  forall (S A : finite) (gamma : R) (M : mdp S A gamma) (rho : distr S) (pi_star : S ->
  A) (d_b : distr (S * A))
         (N_ : S -> A -> nat) (N : nat) (C T m c_b delta : R),
  let H := 1 / (1 - gamma) in
  let t := c_b * H * #|S| * C * ln (N / ((1 - gamma) * delta)) / T in
  1 / 2 <= gamma -> 144 <= c_b -> 0 < delta < 1 -> 1 <= N -> 0 < T -> 0 <= m ->
  \sum_(s in S) \sum_(a in A) N_ s a = N ->
  optimal M (pure pi_star) -> covers_clipped C (uncurry (pair_occupancy M rho (pure pi_star))) d_b ->
  (forall s a, T * d_b (s, a) / 12 <= Rmax (N_ s a) m) ->
  Pr[D ~ sample M N_](
    forall (Q_fixed Q : S -> A -> R) (pi : S -> A),
    pessimistic_fixed_point gamma c_b delta (reward M) D Q_fixed ->
    (forall s a, Rabs (Q s a - Q_fixed s a) <= 1 / N) -> (forall s a, Q s a <= Q s (pi s)) ->
    E rho (V_star M) - E rho (value M (pure pi))
    <= H * (80 * sqrt t + 1824 * t + 96 * H * m * #|S| * C / T + 21 / N))
  >= 1 - delta ^ 2.

End Statements.
