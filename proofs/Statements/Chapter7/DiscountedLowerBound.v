From Thesis Require Import Definitions.RareFall Definitions.Rarest Definitions.RobustCoverageDiscounted.

Module Statements.

(** Lemma 68, under the conditions of its construction. States 0 and 2 are [first S] and [third S]. "The
    optimal policies obey (E.206b)" is read as: always taking [phi] is optimal. The coefficient is that
    policy's. The thesis asks [S >= 2 beta] for it, but the construction's three states are enough. *)
Definition lemma_68 : Prop :=
  forall (S : finite) (gamma alpha Delta sigma C : R) (phi : two) (M : mdp S two gamma),
  3 <= #|S| -> rare (1 / (1 - gamma)) alpha Delta -> large_radius alpha Delta sigma -> 4 / #|S| <= C ->
  reward M = rare_reward (third S) -> kernel M = first_move (third S) alpha Delta phi ->
  let least_safety a := lowest sigma (kernel M (first S) a) (third S) in
  let best := pure (fun _ => phi) in
  let V := robust_V_star (KL sigma) M in
  (* (E.204) *)
  (forall pi : policy S two, let w := pi (first S) phi in
     robust_value (KL sigma) M pi (first S)
     = 1 + gamma / (1 - gamma) * (w * least_safety phi + (1 - w) * least_safety (negb phi))) /\
  (* (E.206) *)
  robust_optimal (KL sigma) M best /\ V (first S) = 1 + gamma / (1 - gamma) * least_safety phi /\
  V (third S) = 1 / (1 - gamma) /\ (forall s, s <> first S -> s <> third S -> V s = 0) /\
  (* (E.207) *)
  least (fun c => covers_robustly c (KL sigma) M (certainly (first S)) best (rare_data (1 / (C * #|S|))))
    (2 * C).

(** Lemma 69, under the conditions of its construction, but for [Delta <= alpha / 2], which it concludes. *)
Definition lemma_69 : Prop :=
  forall (S : finite) (gamma alpha Delta sigma epsilon : R) (phi : two) (M : mdp S two gamma),
  3 <= #|S| -> 2 * exp 8 <= 1 / (1 - gamma) -> 0 < alpha <= 1 - gamma -> 0 < Delta ->
  large_radius alpha Delta sigma -> 0 < epsilon <= 1 / (384 * exp 6 * (1 - gamma) * ln (1 / alpha)) ->
  Delta = 128 * exp 6 * sigma * (alpha + Delta) * epsilon * (1 - gamma) ->
  reward M = rare_reward (third S) -> kernel M = first_move (third S) alpha Delta phi ->
  Delta <= 128 * exp 6 * ln (1 / (alpha + Delta)) * (alpha + Delta) * epsilon * (1 - gamma) <= alpha / 2 /\
  forall pi : policy S two,
    robust_V_star (KL sigma) M (first S) - robust_value (KL sigma) M pi (first S)
    >= 2 * epsilon * (1 - pi (first S) phi).

(** Theorem 17, with [c_1 = 10^-6]. The two MDPs share their rewards, so that a learner may know them. The
    learner sees the transitions in their order, may be randomised, and may return a stochastic policy. *)
Definition theorem_17 : Prop :=
  forall (S : finite) (gamma C_rob P_min sigma epsilon : R),
  gamma < 1 -> 2 * exp 8 <= 1 / (1 - gamma) -> 0 < P_min <= 1 - gamma -> ln (1 / P_min) <= #|S| ->
  8 / #|S| <= C_rob -> ln (1 / P_min) - 6 <= sigma <= ln (1 / P_min) - 5 ->
  0 < epsilon <= 1 / (384 * exp 6 * (1 - gamma) * ln (1 / P_min)) ->
  exists (M : bool -> mdp S two gamma) (rho : distr S) (d_b : distr (S * two)),
  reward (M false) = reward (M true) /\
  (* In both, an optimal policy has the coefficient [C_rob] and the smallest probability [P_min]. *)
  (forall phi, exists pi_star, robust_optimal (KL sigma) (M phi) (pure pi_star) /\
     least (fun c => covers_robustly c (KL sigma) (M phi) rho (pure pi_star) d_b) C_rob /\
     least (fun x => exists s, x = rarest (kernel (M phi) s (pi_star s))) P_min) /\
  forall (N : nat) (learn : learner (list (S * two * S)) (policy S two)),
  N <= 1 / 10 ^ 6 * #|S| * C_rob / (P_min * (1 - gamma) ^ 2 * sigma ^ 2 * epsilon ^ 2) ->
  exists phi,
    (* (7.24) *)
    let data := iid (draw sa <- d_b; draw s' <- uncurry (kernel (M phi)) sa; certainly (sa, s')) N in
    Pr[pi ~ learn on data](
      E rho (robust_V_star (KL sigma) (M phi)) - E rho (robust_value (KL sigma) (M phi) pi) > epsilon)
    >= 1 / 8.

End Statements.
