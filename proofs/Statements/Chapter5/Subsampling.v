From Thesis Require Import Definitions.Subsampling.

Module Statements.

(** Lemma 13 as printed. [1 <= K] gives the logarithm a meaning. *)
Definition lemma_13 : Prop :=
  forall (S A : finite) (H : nat) (M : mdp S A H) (rho_b : distr S) (pi_b : policy S A) (K : nat) (delta : R),
  let d_b := pair_occupancy M rho_b pi_b in
  let L := ln (K * H / delta) in
  0 < delta < 1 -> 1 <= K ->
  Pr[run ~ draw episodes <- iid (episode M rho_b pi_b) K; draw D <- subsample H delta episodes;
           certainly (episodes, D)](
    let (episodes, D) := run in
    for_all h in range 1 H, forall s,
      quota H delta (aux_half episodes) h s <= #|visits (main_half episodes) h s| /\
      forall a, K * d_b h (s, a) / 8 - 5 * sqrt (K * d_b h (s, a) * L) <= #|D h s a|)
  >= 1 - 8 * delta.

(** Lemma 13, with the number of states in the logarithm [L], and the risk [5 delta] for the printed
    [8 delta]. The number [K] of episodes may be odd. The quota is rounded down when visits are kept. *)
Definition lemma_13r : Prop :=
  forall (S A : finite) (H : nat) (M : mdp S A H) (rho_b : distr S) (pi_b : policy S A) (K : nat) (delta : R),
  let d_b := pair_occupancy M rho_b pi_b in
  let L := ln (K * H * #|S| / delta) in
  0 < delta < 1 -> 1 <= K ->
  Pr[run ~ draw episodes <- iid (episode M rho_b pi_b) K; draw D <- subsample H delta episodes;
           certainly (episodes, D)](
    let (episodes, D) := run in
    for_all h in range 1 H, forall s,
      (* (5.11a) *)
      quota H delta (aux_half episodes) h s <= #|visits (main_half episodes) h s| /\
      (* (5.11b) *)
      forall a, K * d_b h (s, a) / 8 - 5 * sqrt (K * d_b h (s, a) * L) <= #|D h s a|)
  >= 1 - 5 * delta.

(** Lemma 17. The quota is rounded down. *)
Definition lemma_17 : Prop :=
  forall (S A : finite) (H : nat) (M : mdp S A H) (rho_b : distr S) (pi_b : policy S A) (K : nat) (delta : R),
  let data := iid (episode M rho_b pi_b) K in
  0 < delta < 1 ->
  same_law
    (draw episodes <- data; draw both <- augment M pi_b delta episodes; certainly (snd both))
    (draw episodes <- data;
      fresh_visits M pi_b (fun h s => round_down (quota H delta (aux_half episodes) h s))) /\
  Pr[both ~ draw episodes <- data; augment M pi_b delta episodes](snd both = fst both) > 1 - 8 * delta.

End Statements.
