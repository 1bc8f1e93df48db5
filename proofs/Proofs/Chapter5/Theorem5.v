(** The episodic lower bound, by Fano's method. *)
From Thesis Require Import Math.Hamming Proofs.Chapter5.Lemma32 Statements.Chapter5.EpisodicLowerBound.

(** The expected number of wrong actions in state 0, over the given steps. *)
Definition mistakes {S : finite} (steps : list nat) (theta : nat -> two) (pi : policy S two) : R :=
  \sum_(h in steps) (1 - pi h (first S) (theta h)).

Lemma hamming_le_mistakes {S} steps theta other (pi : policy S two) :
  hamming steps theta other <= mistakes steps theta pi + mistakes steps other pi.
Proof.
  unfold mistakes. rewrite <- sum_plus. apply sum_le; intros h _. set (d := pi h (first S)).
  generalize (mass_range d true), (mass_negb d true). cbn [negb].
  destruct (theta h), (other h); case_indicators; lra || congruence.
Qed.

Section Data.
  Context {S : finite} (H : nat) {mu_0 p q : R} (ranges : fall_ranges S mu_0 p q).
  Let M := episodic_fall S H mu_0 p q.

  Lemma data_occupancy theta h : same_law (occupancy (M theta) (mu mu_0) (fun _ _ => fair) h) (mu mu_0).
  Proof.
    induction h as [| [| h] IH]; intros f; [reflexivity .. |].
    rewrite E_occupancy_next, IH by lia. apply (mu_stationary ranges).
  Qed.

  Lemma choice_occupancy theta (n : nat) : exists w, 1 - n * (1 - p) <= w <= 1 /\ forall f,
    E (occupancy (M theta) (certainly (first S)) (pure (fun h => fall_choice (theta h))) n.+1) f
    = w * f (first S) + (1 - w) * f (second S).
  Proof.
    induction n as [| n (w & w_range & IH)].
    - exists 1. split; [cbn; lra |]. intros f. cbn [occupancy]. rewrite E_certainly. ring.
    - exists (w * (1 - (1 - p) * (1 - mu_0))). split.
      + red in ranges.
        assert (leak : 0 <= (1 - p) * (1 - mu_0) <= (1 - p) * 1) by (split; [positivity | monotone]).
        set (l := (1 - p) * (1 - mu_0)) in *. rewrite S_INR. clearbody l. split; nra.
      + intros f. rewrite E_occupancy_next, IH, !E_pure by lia. cbn [kernel M episodic_fall].
        rewrite choice_top, (choice_bottom ranges), (E_top ranges), (E_bottom ranges), if_same. ring.
  Qed.

  Lemma step_coverage theta C h :
    mu_0 = 2 / (#|S| * C) -> 0 < C -> H * (1 - p) <= 1 / 2 -> In h (range 1 H) ->
    let d_star := pair_occupancy (M theta) (certainly (first S)) (pure (fun h => fall_choice (theta h))) h in
    least (fun c => covers_clipped c d_star (pair_occupancy (M theta) (mu mu_0) (fun _ _ => fair) h)) C.
  Proof.
    intros mu_eq C_pos rare_falls h_range%in_range. destruct h as [| n]; [lia |].
    destruct (choice_occupancy theta n) as (w & w_range & law).
    pose proof ranges as (differ%second_ne_first & _ & _ & p_range).
    assert (early : n * (1 - p) <= H * (1 - p)) by (monotone; apply le_INR; lia).
    apply (fall_coverage ranges (theta n.+1)); auto.
    - intros s a. apply mass_with_fair, data_occupancy.
    - unfold mass, Pr. rewrite E_pair_occupancy, law, !E_pure, choice_top. case_indicators; lra || congruence.
    - intros s a not_top not_bottom. unfold mass, Pr. rewrite E_pair_occupancy, law, !E_pure.
      case_indicators; lra || congruence.
  Qed.

  (** The chain rule, along an episode. *)
  Lemma kl_rollout theta other steps : exists D : S -> R,
    E (mu mu_0) D = #|steps| * E (mu mu_0) (@information S p q) /\
    forall s, kl_le (rollout (M theta) (fun _ _ => fair) steps s)
      (rollout (M other) (fun _ _ => fair) steps s) (D s).
  Proof.
    induction steps as [| h later (D & mean & IH)]; cbn [rollout length].
    - exists (fun _ => 0). split; [rewrite E_const; cbn [INR]; ring | intros s; apply kl_refl].
    - exists (fun s => E[a ~ fair](@information S p q s + E (kernel (M theta) h s a) D)). split.
      + erewrite E_ext by (intros s; now rewrite E_plus, E_const).
        rewrite E_plus. cbn [kernel M episodic_fall]. rewrite (mu_stationary ranges), mean, S_INR. ring.
      + intros s. apply kl_average; intros a. apply kl_chain; [apply (kl_row ranges) |].
        intros s'. apply kl_process, IH.
  Qed.

  Lemma kl_episode theta other :
    kl_le (episode (M theta) (mu mu_0) (fun _ _ => fair)) (episode (M other) (mu mu_0) (fun _ _ => fair))
      (H * (mu_0 * ((p - q) ^ 2 / (p * (1 - p))))).
  Proof.
    destruct (kl_rollout theta other (range 1 H)) as (D & mean & close).
    rewrite size_range, (mean_information ranges) in mean. rewrite <- mean. now apply kl_average.
  Qed.
End Data.

(** [m] mistakes are cheapest on the last steps, where they cost [0 + 1 + ... + (m - 1)]. *)
Lemma late_mistakes (H : nat) (e : nat -> R) : (forall h, 0 <= e h <= 1) -> forall h, (1 <= h <= H.+1)%nat ->
  let m := sum (range h H) e in m <= H + 1 - h /\ m * (m - 1) / 2 <= \sum_(j in range h H) (H - j) * e j.
Proof.
  intros e_range. apply downward_ind; [rewrite range_nil, S_INR by lia; cbn; lra |].
  intros h h_range%in_range. rewrite (range_cons h), S_INR by lia. cbn [sum]. specialize (e_range h). nra.
Qed.

Section Hard.
  Context (S : finite) (H : nat) (epsilon mu_0 : R).
  Hypotheses (H_large : 12 <= H) (two_states : 2 <= #|S|).
  Hypotheses (epsilon_range : 0 < epsilon <= H / 2 ^ 15) (mu_range : 0 < mu_0 <= 1 / 4).
  Let gap := 4096 * epsilon / H ^ 2.
  Let p := 1 - 1 / 4 / H + gap.
  Let q := 1 - 1 / 4 / H - gap.
  Let M := episodic_fall S H mu_0 p q.

  Lemma gap_range : 0 < gap <= 1 / 4 / (2 * H) /\ 1 / 4 / (2 * H) <= 1 / 8.
  Proof. unfold gap. repeat split; [positivity | clear_denominators; nra | clear_denominators; lra]. Qed.

  Lemma hard_ranges : fall_ranges S mu_0 p q.
  Proof. pose proof gap_range as small. apply episodic_ranges; lra. Qed.

  Lemma fall_rates : 1 / 8 <= H * (1 - p) <= 1 / 4 /\ H * (1 - q) <= 3 / 8.
  Proof.
    assert (small : 0 <= H * gap <= 1 / 8) by (unfold gap; split; [positivity | clear_denominators; nra]).
    assert (rate : H * (1 / 4 / H) = 1 / 4) by (field; lra). unfold p, q. lra.
  Qed.

  Let values theta :=
    shi_lem_32 S H (1 / 4) epsilon mu_0 theta (M theta) two_states ltac:(lra) ltac:(lra) ltac:(lra)
      (conj (proj2 (proj1 gap_range)) (proj2 gap_range)) mu_range eq_refl eq_refl.

  Lemma hard_optimal theta : optimal (M theta) (pure (fun h => fall_choice (theta h))).
  Proof. apply values. Qed.

  Section Loss.
    Variables (theta : nat -> two) (pi : policy S two).
    Let loss h := V_star (M theta) h (first S) - value (M theta) pi h (first S).
    Let wrong h := 1 - pi h (first S) (theta h).
    Let wrong_range h : 0 <= wrong h <= 1.
    Proof. generalize (mass_range (pi h (first S)) (theta h)). unfold wrong. lra. Qed.

    (** A wrong action makes a fall likelier, and a fall costs [1 / 6] for each later step. *)
    Lemma loss_step h : In h (range 1 H) -> gap / 4 * ((H - h) * wrong h) + q * loss h.+1 <= loss h.
    Proof.
      intros h_in. destruct (values theta) as (step & best & star).
      pose proof hard_ranges as (_ & _ & q_large & p_range).
      pose proof (step_and_next H h h_in) as [_ next]. pose proof (wrong_range h) as w_range.
      assert (lead : (H - h) / 6 <= V_star (M theta) h.+1 (first S) - V_star (M theta) h.+1 (second S)).
      { destruct (Nat.eq_dec h H) as [-> | earlier]; [rewrite !V_star_end; lra |].
        destruct (star h.+1) as [top bottom]; [apply in_range; lia | rewrite S_INR in *; lra]. }
      pose proof (fun s => value_le_V_star (M theta) pi h.+1 s next) as below.
      unfold loss. rewrite <- (best h h_in), !(step _ h h_in), !mass_negb, !(optimal_value _ _ _ _ best next).
      replace (pure _ h (first S) (theta h)) with 1
        by (unfold mass, Pr; rewrite E_pure, choice_top; now case_indicators).
      replace (pi h (first S) (theta h)) with (1 - wrong h) by (unfold wrong; ring). fold gap. fold p q.
      generalize (below (first S)), (below (second S)). apply in_range in h_in as [_ before_end%le_INR].
      set (V := V_star _ _) in *. set (U := value _ _ _). intros top bottom. set (x := p - (p - q) * wrong h).
      assert (x_range : q <= x <= 1) by (unfold x; clear - w_range p_range; nra).
      assert (fall : gap * wrong h * (3 / 4) * ((H - h) / 6)
        <= gap * wrong h * (1 - mu_0) * (V (first S) - V (second S))).
      { pose proof gap_range as gap_pos. monotone. }
      enough (0 <= (x - q + (1 - x) * mu_0) * (V (first S) - U (first S))
        + (1 - x) * (1 - mu_0) * (V (second S) - U (second S))).
      { unfold x, p, q in *. lra. }
      positivity.
    Qed.

    Lemma loss_adds_up : forall h, (1 <= h <= H.+1)%nat ->
      (1 - (H + 1 - h) * (1 - q)) * (gap / 4 * \sum_(j in range h H) (H - j) * wrong j) <= loss h.
    Proof.
      apply downward_ind; [unfold loss; rewrite range_nil, V_star_end, value_end by lia; cbn; lra |].
      intros h h_in IH. etransitivity; [| apply loss_step, h_in]. apply in_range in h_in as [_ before_end].
      rewrite (range_cons h), S_INR in * by lia. cbn [sum]. set (later := sum _ _) in *.
      apply le_INR in before_end.
      assert (later_nonneg : 0 <= later).
      { apply sum_nonneg; intros j [_ j_le%le_INR]%in_range. generalize (wrong_range j). intros w_range.
        positivity. }
      pose proof hard_ranges as (_ & _ & q_large & p_range). pose proof gap_range as gap_pos.
      pose proof (wrong_range h) as w_range. apply (Rmult_le_compat_l q) in IH; [| lra].
      enough (0 <= (H + 1 - h) * (1 - q) * gap * ((H - h) * wrong h) + (H - h) * (1 - q) ^ 2 * gap * later)
        by lra.
      positivity.
    Qed.

    Lemma mistakes_cost : H / 8 <= mistakes (range 1 H) theta pi -> loss 1%nat >= epsilon.
    Proof.
      intros many. apply Rle_ge. etransitivity; [| apply loss_adds_up; lia].
      destruct (late_mistakes H wrong wrong_range 1%nat) as [_ cheapest]; [lia |].
      change (sum (range 1 H) wrong) with (mistakes (range 1 H) theta pi) in cheapest.
      set (m := mistakes _ _ _) in *. assert (square : H / 8 * (H / 24) <= m * (m - 1)) by monotone.
      pose proof fall_rates as rates. pose proof gap_range as gap_pos. change (INR 1) with 1.
      transitivity (5 / 8 * (gap / 4 * (H ^ 2 / 384))); [| monotone].
      transitivity (5 / 3 * epsilon); [| apply Req_le; unfold gap; field]; lra.
    Qed.
  End Loss.

  Lemma row_information : (p - q) ^ 2 / (p * (1 - p)) <= 2 ^ 30 * epsilon ^ 2 / H ^ 3.
  Proof.
    pose proof hard_ranges as (_ & _ & q_large & p_range). pose proof fall_rates as rates.
    assert (rate : 1 / 8 / H <= 1 - p) by (clear_denominators; lra).
    transitivity ((p - q) ^ 2 / (1 / 2 * (1 / 8 / H)));
      [monotone | apply Req_le; unfold p, q, gap; field; lra].
  Qed.

  Lemma hard_coverage theta C : mu_0 = 2 / (#|S| * C) -> 0 < C ->
    let d_star := pair_occupancy (M theta) (certainly (first S)) (pure (fun h => fall_choice (theta h))) in
    let d_b := pair_occupancy (M theta) (mu mu_0) (fun _ _ => fair) in
    least (fun c => for_all h in range 1 H, covers_clipped c (d_star h) (d_b h)) C.
  Proof.
    intros mu_eq C_pos. pose proof fall_rates as rates.
    pose proof (fun h => step_coverage H hard_ranges theta C h mu_eq C_pos ltac:(lra)) as each_step.
    assert (first_step : In 1%nat (range 1 H)) by (apply in_range; split; [| apply INR_le]; cbn; lia || lra).
    split; [intros h h_in; now apply each_step |].
    intros c covered. now apply (each_step _ first_step), covered.
  Qed.

  Lemma some_string_defeats (K : nat) code learn :
    let data theta := iid (episode (M theta) (mu mu_0) (fun _ _ => fair)) K in
    K * H * (mu_0 * (2 ^ 30 * epsilon ^ 2 / H ^ 3)) <= H / 32 -> NoDup code -> exp (H / 8) <= #|code| ->
    (for_all x in code, for_all y in code, x <> y -> H / 4 <= hamming (range 1 H) x y) ->
    exists theta, In theta code /\
      1 / 4 <= Pr[pi ~ learn on data theta](H / 8 <= @mistakes S (range 1 H) theta pi).
  Proof.
    intros data few no_repeat size apart. set (fails theta pi := H / 8 <= @mistakes S (range 1 H) theta pi).
    destruct (fano code data (data (fun _ => false)) fails learn (H / 32)) as (theta & theta_in & seldom).
    - generalize (exp_pos (H / 8)). lra.
    - exact no_repeat.
    - intros theta _. eapply kl_weaken; [eapply kl_iid, (kl_episode H hard_ranges) |].
      pose proof row_information as row. etransitivity; [| exact few]. rewrite <- Rmult_assoc. monotone.
    - intros theta theta_in other other_in differ pi. specialize (apart theta theta_in other other_in differ).
      generalize (hamming_le_mistakes (range 1 H) theta other pi). unfold fails. lra.
    - exists theta. split; [exact theta_in |]. apply ln_le in size; [rewrite ln_exp in size | positivity].
      fold (fails theta). pose proof (proj2 ln_2_digits) as ln_2_small.
      clear - seldom size ln_2_small H_large. nra.
  Qed.
End Hard.

Theorem shi_thm_5 : Statements.theorem_5.
Proof.
  intros S H C epsilon H_large two_states C_large epsilon_range. set (mu_0 := 2 / (#|S| * C)).
  assert (C_pos : 0 < C) by (eapply Rlt_le_trans; [| exact C_large]; positivity).
  assert (mu_range : 0 < mu_0 <= 1 / 4).
  { unfold mu_0. split; [positivity |].
    transitivity (2 / (#|S| * (8 / #|S|))); [monotone | apply Req_le; field; lra]. }
  set (gap := 4096 * epsilon / H ^ 2).
  set (M := episodic_fall S H mu_0 (1 - 1 / 4 / H + gap) (1 - 1 / 4 / H - gap)).
  destruct (gilbert_varshamov (range 1 H)) as (code & no_repeat & size & apart);
    [apply seq_NoDup | rewrite size_range in *; try lra ..].
  exists (map M code), (fun _ => fall_reward), (certainly (first S)), (mu mu_0), (fun _ _ => fair). split.
  - intros _ (theta & <- & _)%in_map_iff. split; [reflexivity |].
    exists (fun h => fall_choice (theta h)). split; [now apply hard_optimal | now apply hard_coverage].
  - intros K learn few.
    destruct (some_string_defeats S H epsilon mu_0) with K code learn as (theta & theta_in & often); auto.
    + etransitivity; [apply Rmult_le_compat_r, few; positivity | apply Req_le; unfold mu_0; field; lra].
    + exists (M theta). split; [now apply in_map |]. apply Rle_ge, (Rle_trans _ _ _ often).
      apply Pr_output_monotone; intros pi. rewrite !E_certainly. now apply mistakes_cost.
Qed.

(** With two states and twelve steps, a thousand episodes are too few for the accuracy [10^-5]. *)
Example shi_thm_5_witness : exists (models : list (mdp two two 12)) rho rho_b pi_b (K : nat), INR K = 1000 /\
  forall learn, exists M, In M models /\
    Pr[pi ~ learn on iid (episode M rho_b pi_b) K](E rho (V_star M 1) - E rho (value M pi 1) >= 1 / 10 ^ 5)
      >= 1 / 4.
Proof.
  destruct (shi_thm_5 two 12%nat 4 (1 / 10 ^ 5)) as (models & r & rho & rho_b & pi_b & _ & hard).
  1-4: rewrite ?size_two; cbn [INR]; lra.
  destruct (power_of_ten 3) as [K K_eq]. exists models, rho, rho_b, pi_b, K. split; [lra |]. intros learn.
  apply hard. rewrite size_two, K_eq. cbn [INR]. lra.
Qed.
