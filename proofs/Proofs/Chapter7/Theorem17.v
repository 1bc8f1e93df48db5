(** The robust lower bound with a discount: Lemmas 68 and 69, and Theorem 17. *)
From Thesis Require Import Math.RobustDiscounted Proofs.Chapter7.RareFall.
From Thesis Require Import Statements.Chapter7.DiscountedLowerBound Definitions.RobustCoverageDiscounted.

Definition discounted_rare_fall S {gamma} (gamma_range : 0 <= gamma < 1) alpha Delta phi : mdp S two gamma :=
  {| reward := rare_reward (third S); kernel := first_move (third S) alpha Delta phi;
     reward_range := rare_reward_range (third S); discount_range := gamma_range |}.

Lemma E_rare_data {S : finite} mu_0 (f : S * two -> R) : 0 <= mu_0 <= 1 / 2 ->
  let g s := (f (s, true) + f (s, false)) / 2 in
  E (rare_data mu_0) f = mu_0 * (g (first S) + g (third S)) + (1 - 2 * mu_0) * g (second S).
Proof.
  intros mu_range. unfold rare_data. rewrite E_pair, E_bind, !E_coin, E_certainly, E_coin by lra. cbv zeta.
  field.
Qed.

Section Instance.
  Context {S : finite} {gamma alpha Delta sigma : R} {phi : two} {M : mdp S two gamma}.
  Hypotheses (three_states : 3 <= #|S|) (is_rare : rare (1 / (1 - gamma)) alpha Delta).
  Hypotheses (radius : large_radius alpha Delta sigma) (reward_eq : reward M = rare_reward (third S)).
  Hypothesis kernel_eq : kernel M = first_move (third S) alpha Delta phi.
  Let sizes := rare_sizes is_rare radius.
  Let gamma_range := discount_range M.
  Let differ : second S <> first S /\ third S <> first S /\ third S <> second S.
  Proof. split; [apply second_ne_first; lra | now apply third_differs]. Qed.
  Let centre : @centred S (KL sigma).
  Proof. apply KL_centred. lra. Qed.
  Let best : policy S two := pure (fun _ => phi).

  Lemma discounted_values (pi : policy S two) s : robust_value (KL sigma) M pi s
    = indicator (s = first S) * (1 + gamma / (1 - gamma) * @safety alpha Delta sigma (pi (first S) phi))
      + indicator (s = third S) * (1 / (1 - gamma)).
  Proof.
    destruct differ as (one_zero & two_zero & two_one). assert (worth : 0 < 1 / (1 - gamma)) by positivity.
    revert s. apply (robust_value_unique centre); intros s. unfold robust_backup.
    rewrite reward_eq, kernel_eq.
    unfold rare_reward. rewrite E_plus, E_const, E_scale.
    destruct (holds_spec (s = first S)) as [-> | not_top].
    - rewrite (worst_top is_rare radius _ two_one); case_indicators; try congruence; try lra.
      cbn [orb]. field. lra.
    - rewrite (worst_elsewhere is_rare radius).
      all: case_indicators; try congruence; cbn [orb]; auto; try lra; try (right; lra). field. lra.
  Qed.

  Lemma discounted_best : least_heads sigma (1 - alpha) >= least_heads sigma (1 - alpha - Delta) ->
    robust_optimal (KL sigma) M best.
  Proof.
    intros ordered s. symmetry. apply (supremum_attained (f := fun pi => robust_value _ M pi s) best I).
    intros pi _. rewrite !discounted_values.
    apply Rplus_le_compat_r, Rmult_le_compat_l; [case_indicators; lra |].
    apply Rplus_le_compat_l, Rmult_le_compat_l; [positivity |]. unfold best, pure, safety.
    rewrite mass_certainly. pose proof (mass_range (pi (first S)) phi) as w_range.
    case_indicators; [clear - ordered w_range; nra | easy].
  Qed.

  Lemma best_occupancy P s : admissible (KL sigma) M P -> let z := P (first S) phi (third S) in
    occupancy (with_kernel M P) (certainly (first S)) best s = (1 - gamma) * indicator (first S = s)
      + gamma * (z * indicator (third S = s) + (1 - z) * indicator (second S = s)).
  Proof.
    unfold admissible. rewrite kernel_eq. intros near. destruct differ as (one_zero & two_zero & two_one).
    unfold occupancy. rewrite E_certainly. set (u := discounted _ _ _).
    assert (step : forall x, u x = indicator (x = s) + gamma * E (P x phi) u).
    { intros x. unfold u at 1. rewrite (discounted_step gamma_range). unfold chain, best.
      now rewrite E_bind, E_pure. }
    assert (stays : forall x, x <> first S -> x = second S \/ x = third S ->
      indicator (x = s) = (1 - gamma) * u x).
    { intros x not_top absorbs. specialize (near x phi). rewrite absorbing in near by easy.
      generalize (step x). rewrite (point_ball _ _ near). lra. }
    rewrite (stays (third S)), (stays (second S)), (step (first S)) by auto.
    rewrite (top_ball is_rare radius _ two_one _ _ _ (near _ phi)). cbv zeta. ring.
  Qed.

  Lemma discounted_coverage C : 4 / #|S| <= C ->
    least (fun c => covers_robustly c (KL sigma) M (certainly (first S)) best (rare_data (1 / (C * #|S|))))
      (2 * C).
  Proof.
    intros [C_pos mu_range]%share_range. set (mu_0 := 1 / (C * #|S|)) in *.
    destruct differ as (one_zero & two_zero & two_one).
    assert (cap : 1 / #|S| = 2 * C * (mu_0 / 2)) by (unfold mu_0; field; lra).
    assert (data : forall (s : S) a, rare_data mu_0 (s, a) =
      (mu_0 * (indicator (first S = s) + indicator (third S = s))
        + (1 - 2 * mu_0) * indicator (second S = s)) / 2).
    { intros s a. unfold rare_data. fold fair. rewrite (mass_with_fair _ _ s a (fun _ => eq_refl)).
      unfold mass, Pr. rewrite E_bind, !E_coin, E_certainly by lra. field. }
    unfold covers_robustly, covers_clipped, uncurry, pair_occupancy. split.
    - intros P near s a. rewrite best_occupancy, data by easy. case_indicators; try congruence.
      1-3: etransitivity; [apply Rmin_r |]; rewrite cap; apply Rmult_le_compat_l; lra.
      etransitivity; [apply Rmin_l | lra].
    - intros c covered. assert (nominal : admissible (KL sigma) M (kernel M)) by (intros s a; apply centre).
      generalize (covered _ nominal (third S) phi). rewrite best_occupancy, data, kernel_eq by easy.
      unfold best, pure, first_move. rewrite !if_same, mass_coin, mass_certainly by lra.
      assert (often : 1 / #|S| <= gamma * (1 - alpha)).
      { transitivity (1 / 3); [monotone |]. transitivity (1 / 2 * (2 / 3)); [lra |].
        apply Rmult_le_compat; try lra. destruct (Rle_dec (1 / 2) gamma) as [| small]; [easy |].
        assert (1 / (1 - gamma) <= 1 / (1 / 2)) by monotone. lra. }
      case_indicators; try congruence. rewrite Rmin_right, cap by lra. clear - mu_range. nra.
  Qed.
End Instance.

Theorem shi_lem_68 : Statements.lemma_68.
Proof.
  intros S gamma alpha Delta sigma C phi M three_states is_rare radius C_large reward_eq kernel_eq.
  cbv beta zeta. destruct (third_differs S three_states) as [two_zero two_one].
  destruct (shi_lem_67 S gamma alpha Delta sigma phi three_states (proj2 (discount_range M)) is_rare radius)
    as [ordered _]. revert ordered.
  rewrite kernel_eq. destruct (lowest_moves is_rare radius _ phi two_one) as [-> ->]. intros ordered.
  pose proof (discounted_values three_states is_rare radius reward_eq kernel_eq) as values.
  pose proof (discounted_best three_states is_rare radius reward_eq kernel_eq ordered) as best.
  repeat apply conj; try apply (discounted_coverage three_states is_rare radius); auto.
  all: intros; rewrite <- ?best, values; unfold safety, pure; rewrite ?mass_certainly.
  all: case_indicators; congruence || ring.
Qed.

Lemma some_discount : 0 <= 1 - 1 / 10 ^ 5 < 1.
Proof. lra. Qed.

Example shi_lem_68_witness :
  exists S gamma (M : mdp S two gamma) s, robust_V_star (KL some_radius) M s = 10 ^ 5.
Proof.
  destruct (some_rare (1 / (1 - (1 - 1 / 10 ^ 5)))) as [is_rare radius]; [field |].
  set (S := one_more two). assert (size : #|S| = 3) by (unfold S; rewrite size_one_more, size_two; lra).
  set (M := discounted_rare_fall S some_discount (1 / 10 ^ 5) (1 / 10 ^ 6) true). eexists S, _, M, (third S).
  destruct (shi_lem_68 S _ (1 / 10 ^ 5) (1 / 10 ^ 6) some_radius 2 true M) as (_ & _ & _ & -> & _);
    rewrite ?size; auto; lra.
Qed.

(** The wrong action costs what Lemma 7.E says, at every step but the first. *)
Lemma discounted_loss {S : finite} {gamma alpha Delta sigma phi} (M : mdp S two gamma) (pi : policy S two) :
  3 <= #|S| -> rare (1 / (1 - gamma)) alpha Delta -> large_radius alpha Delta sigma ->
  reward M = rare_reward (third S) -> kernel M = first_move (third S) alpha Delta phi ->
  (1 - pi (first S) phi) * ((1 / (1 - gamma) - 1) * (Delta / (alpha + Delta) / (140 * sigma)))
  <= robust_V_star (KL sigma) M (first S) - robust_value (KL sigma) M pi (first S).
Proof.
  intros three_states is_rare radius reward_eq kernel_eq. pose proof (discount_range M) as gamma_range.
  destruct (shi_lem_68 S gamma alpha Delta sigma (4 / #|S|) phi M) as (-> & _ & -> & _); auto; try lra.
  rewrite kernel_eq. unfold first_move. rewrite !if_same, if_differ by now destruct phi.
  pose proof (book_7_e S _ _ _ _ _ _ (proj2 (third_differs S three_states)) is_rare radius) as gap.
  pose proof (mass_range (pi (first S)) phi) as w_range.
  replace (1 / (1 - gamma) - 1) with (gamma / (1 - gamma)) by (field; lra).
  apply Rge_le, (Rmult_le_compat_l ((1 - pi (first S) phi) * (gamma / (1 - gamma)))) in gap;
    [lra | positivity].
Qed.

Theorem shi_lem_69 : Statements.lemma_69.
Proof.
  intros S gamma alpha Delta sigma epsilon phi M three_states H_large alpha_range Delta_pos radius.
  intros epsilon_range Delta_eq reward_eq kernel_eq. pose proof (discount_range M) as gamma_range.
  pose proof exp_6_8 as powers. assert (H_eq : 1 / (1 / (1 - gamma)) = 1 - gamma) by (field; lra).
  pose proof (ln_inverse_ge_8 _ alpha H_large ltac:(lra)) as l_large. pose proof radius as [_ sigma_le].
  assert (l_le : ln (1 / (alpha + Delta)) <= ln (1 / alpha)) by monotone.
  set (k := 128 * exp 6 * (alpha + Delta) * epsilon * (1 - gamma)).
  assert (k_pos : 0 < k) by (unfold k; positivity).
  assert (chain : k * sigma <= k * ln (1 / (alpha + Delta)) <= (alpha + Delta) / 3).
  { split; [apply Rmult_le_compat_l; lra |].
    transitivity (k * ln (1 / alpha)); [apply Rmult_le_compat_l; lra |].
    transitivity (128 * exp 6 * (alpha + Delta) * (1 / (384 * exp 6 * (1 - gamma) * ln (1 / alpha)))
      * (1 - gamma) * ln (1 / alpha)); [unfold k; monotone | apply Req_le; field; lra]. }
  unfold k in chain. split; [lra |]. intros pi.
  assert (is_rare : rare (1 / (1 - gamma)) alpha Delta) by (unfold rare; lra).
  pose proof (rare_sizes is_rare radius) as sizes. pose proof (mass_range (pi (first S)) phi) as w_range.
  apply Rle_ge. etransitivity;
    [| now apply (discounted_loss M pi three_states is_rare radius reward_eq kernel_eq)].
  rewrite (Rmult_comm (2 * epsilon)). apply Rmult_le_compat_l; [lra |]. rewrite Delta_eq at 1.
  assert (small : 1 / (1 / (1 - gamma)) <= 1 / 162) by (apply Rmult_le_compat_l, Rinv_le_contravar; lra).
  transitivity (128 / 140 * exp 6 * gamma * epsilon); [| apply Req_le; field; lra].
  transitivity (128 / 140 * 27 * (1 / 2) * epsilon); monotone.
Qed.

(** Choose [Delta], and solve (E.82) for the accuracy. *)
Example shi_lem_69_witness : exists S gamma (M : mdp S two gamma) (pi : policy S two),
  robust_V_star (KL some_radius) M (first S) - robust_value (KL some_radius) M pi (first S) > 0.
Proof.
  destruct (some_rare (10 ^ 5) eq_refl) as [is_rare radius]. pose proof (rare_sizes is_rare radius) as sizes.
  pose proof exp_6_8 as powers. pose proof some_logarithm as l_range.
  assert (sigma_large : ln (1 / (1 / 10 ^ 5)) <= some_radius + 51 / 10).
  { unfold some_radius. replace (1 / (_ + _)) with (1 / (1 / 10 ^ 5) / (11 / 10)) by field.
    rewrite (ln_div _ (11 / 10)) by lra. generalize (ln_le_tangent (11 / 10)). lra. }
  set (S := one_more two). assert (size : #|S| = 3) by (unfold S; rewrite size_one_more, size_two; lra).
  set (M := discounted_rare_fall S some_discount (1 / 10 ^ 5) (1 / 10 ^ 6) true).
  set (epsilon := 1 / (1408 * exp 6 * (1 / 10 ^ 5) * some_radius)).
  assert (epsilon_pos : 0 < epsilon) by (unfold epsilon; positivity).
  eexists S, _, M, (@pure S two (fun _ => false)).
  destruct (shi_lem_69 S _ (1 / 10 ^ 5) (1 / 10 ^ 6) some_radius epsilon true M) as [_ loss]; auto; try lra.
  - split; [lra |]. apply Rmult_le_compat_l, Rinv_le_contravar; [lra | positivity |].
    enough (0 <= exp 6 * (1408 * some_radius - 384 * ln (1 / (1 / 10 ^ 5)))) by lra. positivity.
  - unfold epsilon. field. lra.
  - specialize (loss (@pure S two (fun _ => false))). unfold pure at 2 in loss.
    rewrite mass_certainly in loss.
    revert loss. case_indicators; easy || lra.
Qed.

Theorem shi_thm_17 : Statements.theorem_17.
Proof.
  intros S gamma C_rob alpha sigma epsilon gamma_small H_large alpha_range S_large C_large sigma_range.
  intros epsilon_range. assert (H_eq : 1 / (1 / (1 - gamma)) = 1 - gamma) by (field; lra).
  pose proof (ln_inverse_ge_8 _ alpha H_large ltac:(lra)) as l_large. pose proof exp_6_8 as powers.
  destruct (choose_gap (1 / (1 - gamma)) alpha sigma epsilon) as (Delta & is_rare & radius & costly & hidden);
    try lra.
  { split; [lra |]. etransitivity; [apply epsilon_range | apply Req_le; field; lra]. }
  pose proof (rare_sizes is_rare radius) as sizes. assert (three_states : 3 <= #|S|) by lra.
  assert (small : 1 / (1 / (1 - gamma)) <= 1 / 162) by (apply Rmult_le_compat_l, Rinv_le_contravar; lra).
  assert (gamma_range : 0 <= gamma < 1) by lra. assert (half_large : 4 / #|S| <= C_rob / 2) by lra.
  destruct (share_range _ half_large) as [C_pos mu_range], (third_differs S three_states)
    as [two_zero two_one].
  set (M := discounted_rare_fall S gamma_range alpha Delta).
  exists M, (certainly (first S)), (rare_data (1 / (C_rob / 2 * #|S|))). split; [reflexivity | split].
  - intros phi. exists (fun _ => phi).
    destruct (shi_lem_68 S gamma alpha Delta sigma (C_rob / 2) phi (M phi))
      as (_ & best & _ & _ & _ & covered);
      auto. replace (2 * (C_rob / 2)) with C_rob in covered by field.
    pose proof (rarest_move is_rare radius _ two_one phi) as rarest_eq. do 2 (split; [assumption |]).
    split; [exists (first S); apply (rarest_eq (first S)) | intros x [s ->]; apply rarest_eq].
  - intros N learn few. apply two_point_eighth.
    + eapply kl_weaken.
      * eapply kl_iid,
          (kl_average _ (fun sa => Delta ^ 2 / ((1 - alpha) * alpha) * indicator (fst sa = first S))).
        intros [s a]. apply kl_process, (kl_move is_rare radius).
      * rewrite E_rare_data by lra. cbn [fst]. pose proof (second_ne_first S ltac:(lra)) as one_zero.
        case_indicators; try easy. etransitivity; [| exact hidden].
        transitivity (N * (1 / (C_rob / 2 * #|S|) * (Delta ^ 2 / ((1 - alpha) * alpha)))); [lra |].
        assert (pos : 0 < 1 / (C_rob / 2 * #|S|) * (Delta ^ 2 / ((1 - alpha) * alpha))) by positivity.
        transitivity (2 * N * (1 / (C_rob / 2 * #|S|) * (Delta ^ 2 / ((1 - alpha) * alpha)))).
        -- apply Rmult_le_compat_r; generalize (pos_INR N); lra.
        -- etransitivity; [apply Rmult_le_compat_r, Rmult_le_compat_l, few; lra | apply Req_le; field; lra].
    + intros pi. rewrite !E_certainly.
      destruct (wrong_somewhere (pi (first S)) _ epsilon ltac:(lra) costly) as [wrong | wrong];
        [left | right].
      all: apply (Rlt_le_trans _ _ _ wrong); now apply discounted_loss.
Qed.

(** With 17 states and a horizon of [10^5], a billion transitions are too few for the accuracy [1 / 100]. *)
Example shi_thm_17_witness : exists S gamma sigma (M : bool -> mdp S two gamma) rho d_b (N : nat),
  INR N = 10 ^ 9 /\ forall learn, exists phi,
    let data := iid (draw sa <- d_b; draw s' <- uncurry (kernel (M phi)) sa; certainly (sa, s')) N in
    Pr[pi ~ learn on data](
      E rho (robust_V_star (KL sigma) (M phi)) - E rho (robust_value (KL sigma) (M phi) pi) > 1 / 100)
    >= 1 / 8.
Proof.
  destruct (finite_of_size 17) as [S size]; [lia |]. replace (INR 17) with 17 in size by (cbn; lra).
  destruct (power_of_ten 9) as [N N_eq].
  pose proof exp_6_8 as powers. pose proof some_logarithm as l_range. set (l := ln _) in l_range.
  destruct (shi_thm_17 S (1 - 1 / 10 ^ 5) 1 (1 / 10 ^ 5) (l - 5) (1 / 100)) as (M & rho & d_b & _ & _ & hard);
    fold l; rewrite ?size; try lra.
  - split; [lra |]. transitivity (1 / (384 * 729 * (1 - (1 - 1 / 10 ^ 5)) * 17)); monotone.
  - eexists S, _, (l - 5), M, rho, d_b, N. split; [easy |]. intros learn. apply hard. rewrite size, N_eq.
    clearbody l.
    transitivity (1 / 10 ^ 6 * 17 * 1 / (1 / 10 ^ 5 * (1 - (1 - 1 / 10 ^ 5)) ^ 2 * 12 ^ 2 * (1 / 100) ^ 2));
      monotone.
Qed.
