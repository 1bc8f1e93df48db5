From Thesis Require Import Definitions.RareFall Definitions.Rarest Definitions.RobustCoverageEpisodic.

Module Statements.

(** Lemma 63, under the conditions of its construction. States 0 and 1 are [first S] and [second S]. "The
    optimal policies obey (E.79c)" is read as: always taking [phi] is optimal. The coefficient is that
    policy's, and we give its exact value. *)
Definition lemma_63 : Prop :=
  forall (S : finite) (H : nat) (alpha Delta sigma C : R) (phi : two) (M : mdp S two H),
  2 <= #|S| -> rare H alpha Delta -> large_radius alpha Delta sigma -> 4 / #|S| <= C ->
  reward M = (fun _ => rare_reward (first S)) -> kernel M = move_once alpha Delta phi ->
  let least_safety a := lowest sigma (kernel M 1 (first S) a) (first S) in
  let best := pure (fun _ _ => phi) in
  let V := robust_V_star (KL sigma) M in
  (* (E.66) and (E.67) *)
  let d_b := pair_occupancy M (mu (1 / (C * #|S|))) (fun _ _ => coin (1 / 2) true false) in
  let C_rob := 4 * C / ((1 - alpha) + (1 - alpha - Delta)) in
  (* (E.78) *)
  (forall pi : policy S two, let w := pi 1%nat (first S) phi in
     robust_value (KL sigma) M pi 1 (first S)
     = 1 + (w * least_safety phi + (1 - w) * least_safety (negb phi)) * (H - 1)) /\
  (* (E.79) *)
  robust_optimal (KL sigma) M best /\ V 1%nat (first S) = 1 + least_safety phi * (H - 1) /\
  (for_all h in range 2 H, V h (first S) = H - h + 1) /\ (for_all h in range 1 H, V h (second S) = 0) /\
  (* (E.80) *)
  least (fun c => covers_robustly c (KL sigma) M (certainly (first S)) best d_b) C_rob /\
  2 * C <= C_rob <= 4 * C.

(** Theorem 15, with [c_1 = 10^-6]. It adds [2 <= #|S|], without which there is nothing to learn. The MDPs
    share their rewards, so that a learner may know them. The learner may be randomised, and may return a
    stochastic policy. *)
Definition theorem_15 : Prop :=
  forall (S : finite) (H : nat) (C P_min sigma epsilon : R),
  2 * exp 8 <= H -> 2 <= #|S| -> 4 / #|S| <= C -> 0 < P_min <= 1 / H ->
  ln (1 / P_min) - 6 <= sigma <= ln (1 / P_min) - 5 -> 0 < epsilon <= H / (384 * exp 6 * ln (1 / P_min)) ->
  exists (M : bool -> mdp S two H) (rho rho_b : distr S) (pi_b : policy S two) (C_rob : R),
  reward (M false) = reward (M true) /\ 2 * C <= C_rob <= 4 * C /\
  (* In both, an optimal policy has the coefficient [C_rob] and the smallest probability [P_min]. *)
  (forall phi, exists pi_star, robust_optimal (KL sigma) (M phi) (pure pi_star) /\
     least (fun c =>
       covers_robustly c (KL sigma) (M phi) rho (pure pi_star) (pair_occupancy (M phi) rho_b pi_b)) C_rob /\
     least (fun x => exists h s, In h (range 1 H) /\ x = rarest (kernel (M phi) h s (pi_star h s))) P_min) /\
  forall (K : nat) (learn : learner (list (list (transition S two))) (policy S two)),
  K * H <= 1 / 10 ^ 6 * #|S| * C_rob * H ^ 3 / (P_min * sigma ^ 2 * epsilon ^ 2) ->
  exists phi,
    Pr[pi ~ learn on iid (episode (M phi) rho_b pi_b) K](
      E rho (robust_V_star (KL sigma) (M phi) 1) - E rho (robust_value (KL sigma) (M phi) pi 1) > epsilon)
    >= 1 / 8.

End Statements.
