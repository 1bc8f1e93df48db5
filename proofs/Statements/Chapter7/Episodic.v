From Thesis Require Import Definitions.DRVILCB Definitions.RobustCoverageEpisodic Definitions.Subsampling.

Module Statements.

(** Lemma 21 as printed, read as a coupling of the subsample with an ideal data set. *)
Definition lemma_21 : Prop :=
  forall (S A : finite) (H : nat) (M : mdp S A H) (rho_b : distr S) (pi_b : policy S A) (K : nat) (delta : R),
  let d_b := pair_occupancy M rho_b pi_b in
  let L := ln (K * H / delta) in
  0 < delta < 1 -> 1 <= K ->
  exists (joint : distr (dataset S A * dataset S A)) (counts : distr (nat -> S -> A -> nat)),
    same_law (draw both <- joint; certainly (fst both)) (subsampled M rho_b pi_b K delta) /\
    same_law (draw both <- joint; certainly (snd both)) (draw N <- counts; sample M N) /\
    Pr[both ~ joint](snd both = fst both /\ for_all h in range 1 H, forall s a,
      K * d_b h (s, a) / 8 - 5 * sqrt (K * d_b h (s, a) * L) <= #|fst both h s a|) >= 1 - 8 * delta.

(** Lemma 21, with the number of states in the logarithm [L]. "Distributionally equivalent" is read as a
    coupling of the subsample with an ideal data set, whose counts are drawn before its next states. So the
    counts are "independent" of the next states, not of each other. [1 <= K] gives the logarithm a meaning. *)
Definition lemma_21r : Prop :=
  forall (S A : finite) (H : nat) (M : mdp S A H) (rho_b : distr S) (pi_b : policy S A) (K : nat) (delta : R),
  let d_b := pair_occupancy M rho_b pi_b in
  let L := ln (K * H * #|S| / delta) in
  0 < delta < 1 -> 1 <= K ->
  exists (joint : distr (dataset S A * dataset S A)) (counts : distr (nat -> S -> A -> nat)),
    same_law (draw both <- joint; certainly (fst both)) (subsampled M rho_b pi_b K delta) /\
    same_law (draw both <- joint; certainly (snd both)) (draw N <- counts; sample M N) /\
    Pr[both ~ joint](snd both = fst both /\ for_all h in range 1 H, forall s a,
      K * d_b h (s, a) / 8 - 5 * sqrt (K * d_b h (s, a) * L) <= #|fst both h s a|) >= 1 - 8 * delta.

Definition proposition_7_d : Prop :=
  forall (S A : finite) (H : nat) (M : mdp S A H) (rho_b : distr S) (pi_b : policy S A) (K : nat),
  forall sigma delta : R,
  let d_b := pair_occupancy M rho_b pi_b in
  let L := ln (K * H * #|S| / delta) in
  0 < sigma -> 0 < delta < 1 -> 1 <= H -> 2 <= K ->
  (for_all h in range 1 H, forall s a, burnt_in L (K * d_b h (s, a)) (kernel M h s a)) ->
  Pr[D ~ subsampled M rho_b pi_b K delta](
    for_all h in range 1 H, forall s a, well_sampled sigma L (K * d_b h (s, a)) (kernel M h s a) (D h s a))
  >= 1 - delta.

(** Lemma 61, with [c_1 = 16000] and any [c_b >= 4].
    - [2 <= K] is added.
    - One event serves both claims, every pair and every [V], so [V] need not be independent of the data. *)
Definition lemma_61 : Prop :=
  forall (S A : finite) (H : nat) (M : mdp S A H) (rho_b : distr S) (pi_b : policy S A) (K : nat),
  forall sigma c_b delta : R,
  let d_b := pair_occupancy M rho_b pi_b in
  let L := ln (K * H * #|S| / delta) in
  0 < sigma -> 4 <= c_b -> 0 < delta < 1 -> 1 <= H -> 2 <= K ->
  (for_all h in range 1 H, forall s a, burnt_in L (K * d_b h (s, a)) (kernel M h s a)) ->
  Pr[D ~ subsampled M rho_b pi_b K delta](for_all h in range 1 H, forall s a,
    let P := kernel M h s a in
    (* (E.17) *)
    (forall V, norm V <= H ->
       Rabs (observed_worst sigma (D h s a) V - worst (KL sigma) P V)
         <= penalty H sigma c_b delta K (D h s a)) /\
    (* (E.18) *)
    (0 < d_b h (s, a) -> rarest P / (8 * L) <= rarest (empirical (D h s a)) <= exp 2 * rarest P))
  >= 1 - delta.

(** Theorem 14, about Algorithm 13 on the subsampled episodes, with [c_1 = 16000], any [c_b >= 4] and
    [c_0 = 12 c_b].
    - [2 <= K] is added.
    - Ties may be broken in any way; [drvi_lcb] is one such output.
    - [C] is any upper bound on the coefficient, and [P_star] any positive lower bound on (7.16). *)
Definition theorem_14 : Prop :=
  forall (S A : finite) (H : nat) (M : mdp S A H) (rho rho_b : distr S) (pi_b : policy S A) (K : nat),
  forall (pi_star : nat -> S -> A) (sigma c_b delta C P_star : R),
  let d_b := pair_occupancy M rho_b pi_b in
  let L := ln (K * H * #|S| / delta) in
  0 < sigma -> 4 <= c_b -> 0 < delta < 1 -> 1 <= H -> 2 <= K ->
  robust_optimal (KL sigma) M (pure pi_star) ->
  covers_robustly C (KL sigma) M rho (pure pi_star) d_b ->
  0 < P_star -> (for_all h in range 1 H, forall s, P_star <= rarest (kernel M h s (pi_star h s))) ->
  (for_all h in range 1 H, forall s a, burnt_in L (K * d_b h (s, a)) (kernel M h s a)) ->
  Pr[D ~ subsampled M rho_b pi_b K delta](
    let Q h := Q_hat H sigma c_b delta K (reward M) D h (V_hat H sigma c_b delta K (reward M) D h.+1) in
    forall pi_hat, (for_all h in range 1 H, forall s, Q h s (pi_hat h s) = maximum (Q h s)) ->
    E rho (robust_V_star (KL sigma) M 1) - E rho (robust_value (KL sigma) M (pure pi_hat) 1)
    <= 12 * c_b * H ^ 2 / sigma * sqrt (#|S| * C * L ^ 2 / (P_star * K)))
  >= 1 - delta.

End Statements.
