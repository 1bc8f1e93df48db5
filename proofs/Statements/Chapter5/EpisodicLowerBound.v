From Thesis Require Import Definitions.Coverage Definitions.Episodic Definitions.Fall.

Module Statements.

(** Lemma 32, under the conditions (C.57) and (C.60) of its construction, for every string [theta]. States 0
    and 1 are [first S] and [second S]. "The optimal policies obey (C.66)" is read as: that policy is optimal.
    It is not the only one, since both actions of state 0 are optimal at the last step. *)
Definition lemma_32 : Prop :=
  forall (S : finite) (H : nat) (c_1 epsilon mu_0 : R) (theta : nat -> two) (M : mdp S two H),
  let p := 1 - c_1 / H + 4096 * epsilon / H ^ 2 in
  let q := 1 - c_1 / H - 4096 * epsilon / H ^ 2 in
  let mu_1 := 1 - mu_0 in
  2 <= #|S| -> 1 <= H -> 0 < c_1 <= 1 / 2 -> 0 < epsilon ->
  4096 * epsilon / H ^ 2 <= c_1 / (2 * H) <= 1 / 8 -> 0 < mu_0 <= 1 / 4 ->
  reward M = (fun _ => fall_reward) -> kernel M = (fun h => fall_kernel mu_0 p q (1 - 1 / H) (theta h)) ->
  (* (C.64) *)
  (forall pi : policy S two, for_all h in range 1 H,
     let x := p * pi h (first S) (theta h) + q * pi h (first S) (negb (theta h)) in
     value M pi h (first S)
     = 1 + (mu_1 * x + mu_0) * value M pi h.+1 (first S) + (1 - x) * mu_1 * value M pi h.+1 (second S)) /\
  (* (C.66) *)
  optimal M (pure (fun h => fall_choice (theta h))) /\
  for_all h in range 1 H,
    V_star M h (first S) >= 2 / 3 * (H + 1 - h) /\ V_star M h (second S) = 1 / 2 * (H + 1 - h).

(** Theorem 5, with [c_3 = 2^-15] and [c_4 = 2^-36]. It adds [2 <= #|S|], without which there is nothing to
    learn. The MDPs share their rewards, so that a learner may know them. The learner may be randomised, and
    may return a stochastic policy. *)
Definition theorem_5 : Prop :=
  forall (S : finite) (H : nat) (C epsilon : R),
  12 <= H -> 2 <= #|S| -> 8 / #|S| <= C -> 0 < epsilon <= H / 2 ^ 15 ->
  exists (models : list (mdp S two H)) (r : nat -> S -> two -> R) (rho rho_b : distr S) (pi_b : policy S two),
  (* The clipped coefficient of each is exactly [C]. *)
  (for_all M in models, reward M = r /\ exists pi_star, optimal M (pure pi_star) /\
     least (fun c => for_all h in range 1 H,
       covers_clipped c (pair_occupancy M rho (pure pi_star) h) (pair_occupancy M rho_b pi_b h)) C) /\
  forall (K : nat) (learn : learner (list (list (transition S two))) (policy S two)),
  K * H <= 1 / 2 ^ 36 * C * #|S| * H ^ 4 / epsilon ^ 2 ->
  exists M, In M models /\
    Pr[pi ~ learn on iid (episode M rho_b pi_b) K](E rho (V_star M 1) - E rho (value M pi 1) >= epsilon)
    >= 1 / 4.

End Statements.
