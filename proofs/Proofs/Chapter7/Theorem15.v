(** The robust lower bound with a horizon: Lemma 63 and Theorem 15. *)
From Thesis Require Import Math.RobustEpisodic Proofs.Chapter7.RareFall.
From Thesis Require Import Statements.Chapter7.EpisodicLowerBound.
From Thesis Require Import Definitions.RobustCoverageEpisodic.

Definition episodic_rare_fall S H alpha Delta phi : mdp S two H :=
  {| reward := fun _ => rare_reward (first S); kernel := move_once alpha Delta phi;
     reward_range := fun _ => rare_reward_range (first S) |}.

Section Instance.
  Context {S : finite} {H : nat} {alpha Delta sigma : R} {phi : two} {M : mdp S two H}.
  Hypotheses (two_states : 2 <= #|S|) (is_rare : rare H alpha Delta).
  Hypothesis (radius : large_radius alpha Delta sigma).
  Hypotheses (reward_eq : reward M = fun _ => rare_reward (first S)).
  Hypotheses (kernel_eq : kernel M = move_once alpha Delta phi).
  Let sizes := rare_sizes is_rare radius.
  Let differ := second_ne_first S two_states.
  Let long : (2 <= H)%nat.
  Proof. apply INR_le. cbn. lra. Qed.
  Let centre : @centred S (KL sigma).
  Proof. apply KL_centred. lra. Qed.
  Let best : policy S two := pure (fun _ _ => phi).

  Lemma episodic_values (pi : policy S two) h s : (1 <= h <= H.+1)%nat ->
    robust_value (KL sigma) M pi h s = indicator (s = first S) *
      if Nat.eqb h 1 then 1 + @safety alpha Delta sigma (pi 1%nat (first S) phi) * (H - 1) else H + 1 - h.
  Proof.
    intros h_range. revert h h_range s. apply (robust_value_unique centre).
    - intros s. destruct (Nat.eqb_spec H.+1 1); [lia | rewrite S_INR; ring].
    - intros h h_range%in_range s. unfold robust_backup. rewrite reward_eq, kernel_eq. unfold move_once.
      unfold rare_reward. rewrite E_plus, E_const, Bool.orb_diag, S_INR.
      destruct (Nat.eqb_spec h.+1 1); [lia |]. destruct (Nat.eqb_spec h 1) as [-> | later].
      + change (INR 1) with 1. destruct (holds_spec (s = first S)) as [-> | not_top].
        * rewrite (worst_top is_rare radius); [| congruence | ..]; case_indicators; easy || lra.
        * rewrite (worst_elsewhere is_rare radius); [| congruence | .. | right]; case_indicators; easy || lra.
      + rewrite E_const, worst_point by lra. case_indicators; lra.
  Qed.

  Lemma episodic_best : least_heads sigma (1 - alpha) >= least_heads sigma (1 - alpha - Delta) ->
    robust_optimal (KL sigma) M best.
  Proof.
    intros ordered h h_range%in_range s. symmetry.
    apply (supremum_attained (f := fun pi => robust_value _ M pi h s) best I); intros pi _.
    rewrite !episodic_values by lia. destruct (Nat.eqb h 1); [| lra]. unfold best, pure, safety.
    rewrite mass_certainly. pose proof (mass_range (pi 1%nat (first S)) phi) as w_range.
    set (w := mass _ _) in *. case_indicators; try easy; try lra.
    enough (0 <= (1 - w) * (least_heads sigma (1 - alpha) - least_heads sigma (1 - alpha - Delta)) * (H - 1))
      by lra.
    positivity.
  Qed.

  (** Every admissible kernel keeps to states 0 and 1, and moves only at the first step. *)
  Lemma two_state_occupancy P m (pi : policy S two) rho : admissible (KL sigma) M P ->
    (forall V, E rho V = m * V (first S) + (1 - m) * V (second S)) -> forall h V,
    let m_h := if Nat.leb h 1 then m else m * E[a ~ pi 1%nat (first S)](P 1%nat (first S) a (first S)) in
    E (occupancy (with_kernel M P) rho pi h) V = m_h * V (first S) + (1 - m_h) * V (second S).
  Proof.
    unfold admissible. rewrite kernel_eq. intros near start h V.
    induction h as [| [| [| h]] IH]; try apply start; rewrite E_occupancy_next by lia; cbn [Nat.leb] in *.
    - cbn [occupancy kernel with_kernel]. rewrite start.
      rewrite (E_ext (pi _ (second S)) _ (fun _ => V (second S))), E_const.
      + rewrite (E_ext _ _
          (fun a => V (second S) + (V (first S) - V (second S)) * P 1%nat (first S) a (first S))).
        * rewrite E_plus, E_scale, E_const. ring.
        * intros a. rewrite (top_ball is_rare radius (first S) ltac:(congruence) phi a _ (near 1%nat _ a)).
          ring.
      + intros a. apply (point_ball (sigma := sigma)). generalize (near 1%nat (second S) a). unfold move_once.
        cbn [Nat.eqb]. rewrite absorbing; auto.
    - etransitivity; [| exact IH]. apply E_ext; intros s. rewrite <- (E_const (pi h.+1.+1 s) (V s)).
      apply E_ext; intros a. apply (point_ball _ _ (near h.+1.+1 s a)).
  Qed.

  Lemma best_occupancy P h s a : admissible (KL sigma) M P ->
    let m := if Nat.leb h 1 then 1 else P 1%nat (first S) phi (first S) in
    pair_occupancy (with_kernel M P) (certainly (first S)) best h (s, a)
    = m * indicator ((first S, phi) = (s, a)) + (1 - m) * indicator ((second S, phi) = (s, a)).
  Proof.
    intros near m. unfold mass, Pr. rewrite E_pair_occupancy, (two_state_occupancy P 1); auto.
    - unfold best. now rewrite !E_pure, Rmult_1_l.
    - intros V. rewrite E_certainly. ring.
  Qed.

  Let nominal : admissible (KL sigma) M (kernel M).
  Proof. intros h s a. apply centre. Qed.

  Lemma data_occupancy mu_0 h s a : 0 <= mu_0 <= 1 ->
    let m := if Nat.leb h 1 then mu_0 else mu_0 * ((1 - alpha + (1 - alpha - Delta)) / 2) in
    pair_occupancy M (mu mu_0) (fun _ _ => fair) h (s, a)
    = (m * indicator (first S = s) + (1 - m) * indicator (second S = s)) / 2.
  Proof.
    intros mu_range m. unfold pair_occupancy. rewrite (mass_with_fair _ _ s a (fun _ => eq_refl)). f_equal.
    replace M with (with_kernel M (kernel M)) by now destruct M.
    unfold mass at 1, Pr. rewrite (two_state_occupancy _ mu_0 _ _ nominal) by (intros V; now apply E_coin).
    replace (E fair _) with ((1 - alpha + (1 - alpha - Delta)) / 2); [reflexivity |].
    unfold fair. rewrite E_coin, kernel_eq by lra. unfold move_once, first_move. cbn [Nat.eqb].
    rewrite !if_same, !mass_coin by (case_indicators; lra). destruct phi; case_indicators; easy || lra.
  Qed.

  Lemma episodic_coverage C : 4 / #|S| <= C ->
    let d_b := pair_occupancy M (mu (1 / (C * #|S|))) (fun _ _ => fair) in
    least (fun c => covers_robustly c (KL sigma) M (certainly (first S)) best d_b)
      (4 * C / (1 - alpha + (1 - alpha - Delta))).
  Proof.
    intros [C_pos mu_range]%share_range. set (mu_0 := 1 / (C * #|S|)) in *. set (C_rob := 4 * C / _).
    set (later := mu_0 * ((1 - alpha + (1 - alpha - Delta)) / 2)).
    assert (later_range : 0 < later <= mu_0) by (unfold later; clear - mu_range sizes; nra).
    assert (C_rob_pos : 0 < C_rob) by (unfold C_rob; positivity).
    assert (cap : 1 / #|S| = C_rob * (later / 2)) by (unfold C_rob, later, mu_0; field; lra). split.
    - intros P near h _ s a. rewrite best_occupancy, data_occupancy by (easy || lra). fold later.
      case_indicators; try congruence.
      all: try (etransitivity; [apply Rmin_r |]; rewrite cap; apply Rmult_le_compat_l;
        destruct (Nat.leb h 1); lra).
      etransitivity; [apply Rmin_l | lra].
    - intros c covered. specialize (covered _ nominal 2%nat ltac:(apply in_range; lia) (first S) phi).
      rewrite best_occupancy, data_occupancy, kernel_eq in covered by (easy || lra). revert covered.
      unfold move_once, first_move. cbn [Nat.leb Nat.eqb]. rewrite !if_same, mass_coin by lra. fold later.
      assert (half : 1 / #|S| <= 1 / 2) by monotone.
      case_indicators; try congruence. rewrite Rmin_right, cap by lra. clear - later_range. nra.
  Qed.
End Instance.

Theorem shi_lem_63 : Statements.lemma_63.
Proof.
  intros S H alpha Delta sigma C phi M two_states is_rare radius C_large reward_eq kernel_eq. cbv beta zeta.
  pose proof (rare_sizes is_rare radius) as sizes. pose proof (second_ne_first S two_states) as differ.
  assert (long : (1 <= H)%nat) by (apply INR_le; cbn; lra).
  destruct (shi_lem_62 S H alpha Delta sigma phi two_states is_rare radius) as [ordered _]. revert ordered.
  rewrite kernel_eq. unfold move_once. cbn [Nat.eqb].
  destruct (lowest_moves is_rare radius (first S) phi) as [-> ->]; [congruence |]. intros ordered.
  pose proof (episodic_values two_states is_rare radius reward_eq kernel_eq) as values.
  pose proof (episodic_best two_states is_rare radius reward_eq kernel_eq ordered) as best.
  repeat apply conj; try apply (episodic_coverage two_states is_rare radius); auto.
  - intros pi. rewrite values by lia. unfold safety. cbn [Nat.eqb]. case_indicators; easy || ring.
  - rewrite <- best, values by (rewrite ?in_range; lia). unfold safety, pure. cbn [Nat.eqb].
    rewrite mass_certainly. case_indicators; easy || ring.
  - intros h h_range%in_range. rewrite <- best, values by (rewrite ?in_range; lia).
    destruct (Nat.eqb_spec h 1); [lia |]. case_indicators; easy || ring.
  - intros h h_range%in_range. rewrite <- best, values by (rewrite ?in_range; lia).
    case_indicators; easy || ring.
  - apply share_range in C_large as [C_pos _]. clear_denominators. clear - C_pos sizes. nra.
  - apply share_range in C_large as [C_pos _]. clear_denominators. clear - C_pos sizes. nra.
Qed.

Example shi_lem_63_witness : exists H (M : mdp two two H), robust_V_star (KL some_radius) M 2 false = 99999.
Proof.
  destruct (power_of_ten 5) as [H H_eq]. destruct (some_rare H H_eq) as [is_rare radius].
  set (M := episodic_rare_fall two H (1 / 10 ^ 5) (1 / 10 ^ 6) true). exists H, M.
  destruct (shi_lem_63 two H (1 / 10 ^ 5) (1 / 10 ^ 6) some_radius 2 true M) as (_ & _ & _ & later & _);
    rewrite ?size_two; auto; try lra.
  etransitivity; [apply later, in_range; split; [lia | apply INR_le] |]; cbn [INR]; lra.
Qed.

Lemma kl_rare_episode (S : finite) {H : nat} {alpha Delta sigma} mu_0 :
  rare H alpha Delta -> large_radius alpha Delta sigma -> 2 <= #|S| -> 0 <= mu_0 <= 1 ->
  let one phi := episode (episodic_rare_fall S H alpha Delta phi) (mu mu_0) (fun _ _ => fair) in
  kl_le (one false) (one true) (mu_0 * (Delta ^ 2 / ((1 - alpha) * alpha))).
Proof.
  intros is_rare radius differ%second_ne_first mu_range. set (M := episodic_rare_fall S H alpha Delta).
  assert (later : forall n h s, let path phi := rollout (M phi) (fun _ _ => fair) (seq h.+1.+1 n) s in
    kl_le (path false) (path true) 0).
  { induction n as [| n IH]; intros h s; [apply kl_refl |]. cbn [seq rollout].
    rewrite <- (Rplus_0_l 0). apply (kl_chain_const (kl_refl _)); intros a.
    rewrite <- (Rplus_0_l 0). apply (kl_chain_const (kl_refl _)); intros s'. apply kl_process, IH. }
  cbv beta zeta. unfold episode.
  rewrite range_cons by (apply INR_le; generalize (rare_sizes is_rare radius); cbn; lra).
  eapply kl_weaken.
  - apply (kl_average _ (fun s => 0 + (Delta ^ 2 / ((1 - alpha) * alpha) * indicator (s = first S) + 0))).
    intros s. cbn [rollout]. apply (kl_chain_const (kl_refl _)); intros a.
    apply kl_chain_const; [apply (kl_move is_rare radius) | intros s'; apply kl_process, (later _ O)].
  - unfold mu. rewrite E_coin by lra. case_indicators; easy || lra.
Qed.

Theorem shi_thm_15 : Statements.theorem_15.
Proof.
  intros S H C alpha sigma epsilon H_large two_states C_large alpha_range sigma_range epsilon_range.
  destruct (choose_gap H alpha sigma epsilon) as (Delta & is_rare & radius & costly & hidden); auto.
  pose proof (rare_sizes is_rare radius) as sizes. pose proof (second_ne_first S two_states) as differ.
  destruct (share_range C C_large) as [C_pos mu_range]. set (M := episodic_rare_fall S H alpha Delta).
  pose proof (fun phi => shi_lem_63 S H _ _ _ C phi (M phi) two_states is_rare radius C_large eq_refl eq_refl)
    as facts. cbv beta zeta in facts. set (C_rob := 4 * C / _) in facts.
  assert (C_rob_range : 2 * C <= C_rob <= 4 * C) by apply (facts true).
  exists M, (certainly (first S)), (mu (1 / (C * #|S|))), (fun _ _ => fair), C_rob.
  split; [reflexivity | split; [exact C_rob_range | split]].
  - intros phi. exists (fun _ _ => phi). split; [apply facts | split; [apply facts |]].
    pose proof (rarest_move is_rare radius (first S) ltac:(congruence) phi) as rarest_eq. split.
    + exists 1%nat, (first S). split; [| apply (rarest_eq (first S))].
      apply in_range. split; [lia | apply INR_le; cbn; lra].
    + intros x (h & s & _ & ->). cbn [kernel M episodic_rare_fall]. unfold move_once.
      destruct (Nat.eqb h 1); [apply rarest_eq | apply rarest_of_point; lra].
  - intros K learn few. apply two_point_eighth.
    + eapply kl_weaken; [eapply kl_iid, (kl_rare_episode S _ is_rare radius); lra |].
      etransitivity; [| exact hidden]. rewrite <- Rmult_assoc. apply Rmult_le_compat_r; [positivity |].
      transitivity (K * H * (1 / (C * #|S|) / H)); [apply Req_le; field; lra |].
      transitivity (1 / 10 ^ 6 * #|S| * (4 * C) * H ^ 3 / (alpha * sigma ^ 2 * epsilon ^ 2)
        * (1 / (C * #|S|) / H));
        [| apply Req_le; field; lra].
      apply Rmult_le_compat_r; [positivity |]. etransitivity; [exact few |]. clearbody C_rob. monotone.
    + intros pi. rewrite !E_certainly.
      pose proof (book_7_e S (first S) (second S) H _ _ _ ltac:(congruence) is_rare radius) as gap.
      apply Rge_le, (Rmult_le_compat_l (H - 1)) in gap; [| lra].
      destruct (facts false) as (-> & _ & -> & _), (facts true) as (-> & _ & -> & _).
      cbn [kernel M episodic_rare_fall]. unfold move_once, first_move. cbn [Nat.eqb negb].
      rewrite !if_same, !if_differ by easy.
      destruct (wrong_somewhere (pi 1%nat (first S)) _ epsilon ltac:(lra) (Rlt_le_trans _ _ _ costly gap));
        [left | right]; lra.
Qed.

(** With two states and a horizon of [10^5], a billion episodes are too few for the accuracy [1 / 100]. *)
Example shi_thm_15_witness : exists H sigma (M : bool -> mdp two two H) rho rho_b pi_b (K : nat),
  INR K = 10 ^ 9 /\ forall learn, exists phi,
    Pr[pi ~ learn on iid (episode (M phi) rho_b pi_b) K](
      E rho (robust_V_star (KL sigma) (M phi) 1) - E rho (robust_value (KL sigma) (M phi) pi 1) > 1 / 100)
    >= 1 / 8.
Proof.
  destruct (power_of_ten 5) as [H H_eq], (power_of_ten 9) as [K K_eq].
  pose proof exp_6_8 as powers. pose proof some_logarithm as l_range. set (l := ln _) in l_range.
  destruct (shi_thm_15 two H 2 (1 / 10 ^ 5) (l - 5) (1 / 100))
    as (M & rho & rho_b & pi_b & C_rob & _ & C_range & _ & hard); fold l; rewrite ?size_two, ?H_eq; try lra.
  - split; [lra |]. transitivity (10 ^ 5 / (384 * 729 * 17)); monotone.
  - exists H, (l - 5), M, rho, rho_b, pi_b, K. split; [easy |]. intros learn. apply hard.
    rewrite size_two, H_eq, K_eq. clearbody l.
    transitivity (1 / 10 ^ 6 * 2 * C_rob * (10 ^ 5) ^ 3 / (1 / 10 ^ 5 * 12 ^ 2 * (1 / 100) ^ 2)); monotone.
Qed.
