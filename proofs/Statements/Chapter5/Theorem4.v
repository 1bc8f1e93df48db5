(** VI-LCB on subsampled episodes. *)
From Thesis Require Import Definitions.Coverage Definitions.Subsampling Definitions.VILCBOutputs.

Module Statements.

(** Lemma 16, for any data. [L] stands for the logarithm in the penalty, and may be any number that is not
    negative. *)
Definition lemma_16 : Prop :=
  forall (S A : finite) (H : nat) (r : nat -> S -> A -> R) (D : dataset S A) (c_b L : R),
  let V := V_hat H c_b L r D in
  0 < c_b -> 0 <= L -> (forall h s a, 0 <= r h s a <= 1) ->
  for_all h in range 1 H, forall s a,
    0 <= Q_hat H c_b L r D h (V h.+1) s a <= H - h + 1 /\ 0 <= V h s <= H - h + 1.

(** Theorem 8 at the first step, when its hypotheses hold with a logarithm [L] that is larger than the
    penalty's. *)
Definition corollary_5_b : Prop :=
  forall (S A : finite) (H : nat) (M : mdp S A H) (rho : distr S) (pi_star : nat -> S -> A)
         (d_b : nat -> distr (S * A)) (N_ : nat -> S -> A -> nat) (K C c_b delta L : R),
  let N := \sum_(h in range 1 H) \sum_(s in S) \sum_(a in A) N_ h s a in
  0 < delta < 1 -> 16 <= c_b -> 1 <= N -> ln (N * H / delta) <= L ->
  optimal M (pure pi_star) ->
  (for_all h in range 1 H, covers_clipped C (pair_occupancy M rho (pure pi_star) h) (d_b h)) ->
  (for_all h in range 1 H, forall s a,
     K * d_b h (s, a) / 8 - 5 * sqrt (K * d_b h (s, a) * L) <= N_ h s a) ->
  3872 * H * #|S| * C * L <= K ->
  Pr[D ~ sample M N_](forall pi, vi_lcb_output H c_b delta (reward M) D pi ->
    E rho (V_star M 1) - E rho (value M (pure pi) 1) <= 80 * sqrt (2 * c_b * H ^ 3 * #|S| * C * L / K))
  >= 1 - 4 * delta.

(** Theorem 4 as printed, in its weakest reading: some two constants will do. [C] is any upper bound on the
    coefficient (5.2), [1 <= K] gives the logarithm a meaning, and ties go to the first action. *)
Definition theorem_4 : Prop :=
  exists c_b c_k : R, 0 < c_b /\ 0 < c_k /\
  forall (S A : finite) (H : nat) (M : mdp S A H) (rho rho_b : distr S) (pi_star : nat -> S -> A)
         (pi_b : policy S A) (K : nat) (C epsilon delta : R),
  0 < epsilon <= H -> 0 < delta < 1 -> 1 <= K ->
  optimal M (pure pi_star) ->
  (for_all h in range 1 H,
     covers_clipped C (pair_occupancy M rho (pure pi_star) h) (pair_occupancy M rho_b pi_b h)) ->
  c_k * H ^ 3 * #|S| * C * ln (K * H / delta) / epsilon ^ 2 <= K ->
  Pr[D ~ subsampled M rho_b pi_b K delta](
    E rho (V_star M 1) - E rho (value M (pure (vi_lcb H c_b delta (reward M) D)) 1) <= epsilon)
  > 1 - 12 * delta.

(** Theorem 4, with the number of states in the logarithm, and with explicit constants. [C] is any upper bound
    on the coefficient (5.2). The episodes may start from another law [rho_b] than the test does. Their
    number [K] is at least 1 and may be odd, and the quota is rounded down. *)
Definition theorem_4r : Prop :=
  forall (S A : finite) (H : nat) (M : mdp S A H) (rho rho_b : distr S) (pi_star : nat -> S -> A)
         (pi_b : policy S A) (K : nat) (C c_b epsilon delta : R),
  0 < epsilon <= H -> 0 < delta < 1 -> 1 <= K -> 16 <= c_b ->
  optimal M (pure pi_star) ->
  (for_all h in range 1 H,
     covers_clipped C (pair_occupancy M rho (pure pi_star) h) (pair_occupancy M rho_b pi_b h)) ->
  (* (5.13) *)
  25600 * c_b * H ^ 3 * #|S| * C * ln (K * H * #|S| / delta) / epsilon ^ 2 <= K ->
  (* (5.12) *)
  Pr[D ~ subsampled M rho_b pi_b K delta](forall pi, vi_lcb_output H c_b delta (reward M) D pi ->
    E rho (V_star M 1) - E rho (value M (pure pi) 1) <= epsilon)
  > 1 - 12 * delta.

End Statements.
