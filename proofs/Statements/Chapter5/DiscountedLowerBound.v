From Thesis Require Import Definitions.Coins Definitions.Coverage Definitions.Discounted Definitions.Fall.

Module Statements.

(** Lemma 33, as printed. *)
Definition lemma_33 : Prop :=
  forall p q : R, 1 / 2 <= q -> q < p < 1 ->
  coin_kl p q <= coin_kl q p <= coin_chi_square q p /\ coin_chi_square q p = (p - q) ^ 2 / (p * (1 - p)).

(** Lemma 34, under the conditions (C.110) and (C.112) of its construction. States 0 and 1 are [first S] and
    [second S]. "The optimal policy obeys (C.119)" is read as: that policy is optimal. *)
Definition lemma_34 : Prop :=
  forall (S : finite) (gamma epsilon mu_0 : R) (theta : two) (M : mdp S two gamma),
  let p := gamma + 14 * (1 - gamma) ^ 2 * epsilon / gamma in
  let q := gamma - 14 * (1 - gamma) ^ 2 * epsilon / gamma in
  let mu_1 := 1 - mu_0 in
  2 <= #|S| -> 2 / 3 <= gamma -> 0 < epsilon -> 14 * (1 - gamma) * epsilon / gamma <= 1 / 2 ->
  0 < mu_0 <= 1 / (4 * gamma) ->
  reward M = fall_reward -> kernel M = fall_kernel mu_0 p q gamma theta ->
  (* (C.117) *)
  (forall pi : policy S two,
     let x := p * pi (first S) theta + q * pi (first S) (negb theta) in
     let V_0 := value M pi (first S) in
     let V_1 := value M pi (second S) in
     V_0 = (1 + gamma * (1 - x) * mu_1 * V_1) / (1 - gamma * (mu_1 * x + mu_0)) /\
     V_0 = V_1 + (1 - (1 - gamma) * V_1) / (1 - gamma * mu_0 - gamma * mu_1 * x)) /\
  (* (C.119) *)
  optimal M (pure (fall_choice theta)) /\ V_star M (second S) = 1 / (2 * (1 - gamma)).

(** Theorem 7, with [c_2 = ln 2 / 10584]. The two MDPs share their rewards, so that a learner may know them.
    The learner sees the transitions in their order, may be randomised, and may return a stochastic policy. *)
Definition theorem_7 : Prop :=
  forall (S : finite) (gamma C epsilon : R),
  2 / 3 <= gamma < 1 -> 2 <= #|S| -> 8 * gamma / #|S| <= C -> 0 < epsilon <= 1 / (42 * (1 - gamma)) ->
  exists (M : bool -> mdp S two gamma) (rho : distr S) (d_b : distr (S * two)),
  reward (M false) = reward (M true) /\
  (* The clipped coefficient of both is exactly [C]. *)
  (forall theta, exists pi_star, optimal (M theta) (pure pi_star) /\
     least (fun c => covers_clipped c (uncurry (pair_occupancy (M theta) rho (pure pi_star))) d_b) C) /\
  forall (N : nat) (learn : learner (list (S * two * S)) (policy S two)),
  N <= ln 2 / 10584 * #|S| * C / ((1 - gamma) ^ 3 * epsilon ^ 2) ->
  exists theta,
    (* (5.22) *)
    let data := iid (draw sa <- d_b; draw s' <- uncurry (kernel (M theta)) sa; certainly (sa, s')) N in
    Pr[pi ~ learn on data](E rho (V_star (M theta)) - E rho (value (M theta) pi) > epsilon) >= 1 / 8.

End Statements.
