From Thesis Require Import Definitions.DiscountedDRVILCB Definitions.Offline.
From Thesis Require Import Definitions.RobustCoverageDiscounted.

Module Statements.

(** Lemma 22, for any data. [0 < sigma], [0 < delta < 1] and [1 <= N] give the penalty a meaning. *)
Definition lemma_22 : Prop :=
  forall (S A : finite) (gamma sigma c_b delta N : R) (r : S -> A -> R) (D : dataset S A),
  let T := pessimistic_bellman gamma sigma c_b delta N r D in
  let fixed := pessimistic_fixed_point gamma sigma c_b delta N r D in
  let in_range (Q : S -> A -> R) := forall s a, 0 <= Q s a <= 1 / (1 - gamma) in
  let distance (Q Q' : S -> A -> R) := \max_(s in S) \max_(a in A) Rabs (Q s a - Q' s a) in
  0 <= gamma < 1 -> 0 < sigma -> 0 <= c_b -> 0 < delta < 1 -> 1 <= N -> (forall s a, 0 <= r s a <= 1) ->
  (forall Q Q', in_range Q -> in_range Q' -> distance (T Q) (T Q') <= gamma * distance Q Q') /\
  exists Q, fixed Q /\ in_range Q /\ forall Q', fixed Q' -> forall s a, Q' s a = Q s a.

(** Lemma 23, for any data. *)
Definition lemma_23 : Prop :=
  forall (S A : finite) (gamma sigma c_b delta N : R) (r Q : S -> A -> R) (D : dataset S A) (m : nat),
  0 <= gamma < 1 -> 0 < sigma -> 0 <= c_b -> 0 < delta < 1 -> 1 <= N -> (forall s a, 0 <= r s a <= 1) ->
  pessimistic_fixed_point gamma sigma c_b delta N r D Q ->
  forall s a, 0 <= Q s a - Q_hat gamma sigma c_b delta N r D m s a <= gamma ^ m / (1 - gamma).

Definition proposition_7_c : Prop :=
  forall (S A : finite) (gamma : R) (M : mdp S A gamma) (d_b : distr (S * A)) (N : nat) (sigma delta : R),
  let L := ln (N * #|S| / delta) in
  0 < sigma -> 0 < delta < 1 -> 2 <= N * #|S| ->
  (forall s a, burnt_in L (N * d_b (s, a)) (kernel M s a)) ->
  Pr[D ~ offline_data M d_b N](forall s a, well_sampled sigma L (N * d_b (s, a)) (kernel M s a) (D s a))
  >= 1 - delta.

(** Lemma 64, with [c_1 = 16000] and any [c_b >= 4].
    - [2 <= N] is added.
    - One event serves both claims and every pair.
    - The right side of (E.142) is the penalty less its last term. *)
Definition lemma_64 : Prop :=
  forall (S A : finite) (gamma : R) (M : mdp S A gamma) (d_b : distr (S * A)) (N : nat) (sigma c_b delta : R),
  let L := ln (N * #|S| / delta) in
  0 < sigma -> 4 <= c_b -> 0 < delta < 1 -> 2 <= N ->
  (forall s a, burnt_in L (N * d_b (s, a)) (kernel M s a)) ->
  Pr[D ~ offline_data M d_b N](forall s a,
    let P := kernel M s a in
    (* (E.142) *)
    (forall Q V, pessimistic_fixed_point gamma sigma c_b delta N (reward M) D Q ->
       norm (fun x => V x - maximum (Q x)) <= 1 / (sigma * N) -> norm V <= 1 / (1 - gamma) ->
       Rabs (observed_worst sigma (D s a) V - worst (KL sigma) P V)
       <= penalty gamma sigma c_b delta N (D s a) - 2 / (sigma * N)) /\
    (* (E.143) *)
    (0 < d_b (s, a) -> rarest P / (8 * L) <= rarest (empirical (D s a)) <= exp 2 * rarest P))
  >= 1 - delta.

(** Lemma 65, with [c_1 = 16000] and any [c_b >= 4].
    - The burn-in is that of the proof in which the lemma stands. [1 <= N] gives the logarithm a meaning.
    - One event serves every visited pair and every [V], so [V] need not be independent of the data. *)
Definition lemma_65 : Prop :=
  forall (S A : finite) (gamma : R) (M : mdp S A gamma) (d_b : distr (S * A)) (N : nat) (sigma c_b delta : R),
  let L := ln (N * #|S| / delta) in
  let H := 1 / (1 - gamma) in
  0 < sigma -> 4 <= c_b -> 0 < delta < 1 -> 1 <= N ->
  (forall s a, burnt_in L (N * d_b (s, a)) (kernel M s a)) ->
  Pr[D ~ offline_data M d_b N](forall s a V, D s a <> [] -> norm V <= H ->
    Rabs (observed_worst sigma (D s a) V - worst (KL sigma) (kernel M s a) V)
    <= c_b * H / sigma * sqrt (L / rarest_count (D s a)))
  >= 1 - delta.

(** Theorem 16, about Algorithm 14 on [N] independent transitions, with [c_1 = 16000], any [c_b >= 4] and
    [c_0 = 18 c_b].
    - [2 <= N] is added, and so is the number of sweeps, which only the printed proof gives. That condition is
      written without logarithms, so that it covers [gamma = 0].
    - Ties may be broken in any way; [drvi_lcb] is one such output.
    - [C] is any upper bound on the coefficient, and [P_star] any positive lower bound on (7.40). *)
Definition theorem_16 : Prop :=
  forall (S A : finite) (gamma : R) (M : mdp S A gamma) (rho : distr S) (d_b : distr (S * A))
    (N sweeps : nat),
  forall (pi_star : S -> A) (sigma c_b delta C P_star : R),
  let L := ln ((1 + sigma) * N ^ 3 * #|S| / ((1 - gamma) * delta)) in
  let H := 1 / (1 - gamma) in
  0 < sigma -> 4 <= c_b -> 0 < delta < 1 -> 2 <= N -> gamma ^ sweeps / (1 - gamma) <= 1 / (sigma * N) ->
  robust_optimal (KL sigma) M (pure pi_star) ->
  covers_robustly C (KL sigma) M rho (pure pi_star) d_b ->
  0 < P_star -> (forall s, P_star <= rarest (kernel M s (pi_star s))) ->
  (forall s a, burnt_in (ln (N * #|S| / delta)) (N * d_b (s, a)) (kernel M s a)) ->
  Pr[D ~ offline_data M d_b N](
    let Q := Q_hat gamma sigma c_b delta N (reward M) D sweeps in
    forall pi_hat, (forall s, Q s (pi_hat s) = maximum (Q s)) ->
    E rho (robust_V_star (KL sigma) M) - E rho (robust_value (KL sigma) M (pure pi_hat))
    <= 18 * c_b * H ^ 2 / sigma * sqrt (#|S| * C * L ^ 2 / (P_star * N)))
  >= 1 - delta.

End Statements.
