(** The analysis of optimal phased parametric Q-learning. All the constants are ours.
    The policy breaks ties by the first action. *)
From Thesis Require Import Definitions.OPPQEvents.

Module Statements.

(** Lemma 5: within a round that starts anywhere, and then along a whole run.
    A run is stopped in mid-round by cutting that round's list of small batches short. *)
Definition lemma_5 : Prop :=
  forall (S A K : finite) (G : knowledge S A K) (z : schedule) large smalls more (s : S),
  (forall i start,
     V_theta G (round G z i start large smalls) s
       <= V_theta G (round G z i start large (more ++ smalls)) s) /\
  (forall past later,
     V_theta G (oppq G z ((large, smalls) :: past)) s
     <= V_theta G (oppq G z (later ++ (large, more ++ smalls) :: past)) s).

(** Lemma 8, at the step [j] that is the length of [smalls]. In (7) the policy must be optimal. *)
Definition lemma_8 : Prop :=
  forall (S A K : finite) (gamma : R) (X : anchored S A K gamma) (z : schedule) (i : nat) start large smalls,
  let M := model X in
  let theta := round (known X) z i start large in
  let V past := V_theta (known X) (theta past) in
  convex_linear X -> starts_well X i start -> accurate X z i start large smalls ->
  (* (6) *)
  (forall s, V smalls s <= T_pi M (pi_theta (known X) (theta smalls)) (V smalls) s <= T_star M (V smalls) s /\
     T_star M (V smalls) s <= V_star M s) /\
  (* (7) *)
  (forall (best : S -> A) small past s, optimal M (pure best) -> smalls = small :: past ->
     V_star M s - V smalls s <= gamma * E[s' ~ kernel M s (best s)](V_star M s' - V past s')
       + 2 * gamma * dot (weights X s (best s)) (margin (known X) z i start large)).

(** Lemma 9. The condition is met in the strongest way: the bound holds for each [start] in G(i). *)
Definition lemma_9 : Prop :=
  forall (S A K : finite) (gamma epsilon delta c : R) (X : anchored S A K gamma) (z : schedule) i start,
  convex_linear X -> scheduled K gamma epsilon delta c z -> starts_well X i start ->
  Pr[D ~ round_data X z](accurate X z i start (fst D) (snd D)) >= 1 - delta / rounds z.

(** Lemma 10. The margin is the same at all steps [j >= 1], and smaller at [j = 0]. *)
Definition lemma_10 : Prop :=
  forall (S A K : finite) (gamma epsilon delta c : R) (X : anchored S A K gamma) (z : schedule)
    i start large k,
  let H := 1 / (1 - gamma) in
  scheduled K gamma epsilon delta c z -> starts_well X i start -> large_accurate X z start large ->
  large_margin (known X) z start large k <= margin (known X) z i start large k
  <= margin_ceiling X z (V_star (model X)) k + H / 2 ^ i * sqrt (2 * iota z / small_size z).

(** Lemma 11, for each [start] in G(i). The paper's [R' + 1] is the number of rounds. *)
Definition lemma_11 : Prop :=
  forall (S A K : finite) (gamma epsilon delta c : R) (X : anchored S A K gamma) (z : schedule) i start,
  convex_linear X -> scheduled K gamma epsilon delta c z -> (i < rounds z)%nat -> starts_well X i start ->
  Pr[D ~ round_data X z](starts_well X i.+1 (round (known X) z i start (fst D) (snd D)))
  >= 1 - delta / rounds z.

(** Theorem 3, reconstructed from its proof. The last line counts the draws. *)
Definition theorem_3 : Prop :=
  forall (S A K : finite) (gamma epsilon delta c : R) (X : anchored S A K gamma) (z : schedule),
  let H := 1 / (1 - gamma) in
  let M := model X in
  convex_linear X -> scheduled K gamma epsilon delta c z ->
  Pr[data ~ iid (round_data X z) (rounds z)](
    let theta := oppq (known X) z data in
    forall s, V_star M s - epsilon <= V_theta (known X) theta s /\
      V_theta (known X) theta s <= value M (pi_theta (known X) theta) s <= V_star M s) >= 1 - delta /\
  #|K| * rounds z * (large_size z + steps z * small_size z)
  <= #|K| * rounds z * ((c + 1) * (1 + steps z / H) * (H ^ 3 * Rpower (iota z) (4 / 3) / epsilon ^ 2)).

End Statements.
