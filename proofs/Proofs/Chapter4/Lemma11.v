(** The recursion of LCB-Q-Advantage. *)
From Thesis Require Export Proofs.Chapter4.Pessimism.

Section Learner.
  Context {B : batch} (c_b : R).
  Hypothesis c_b_large : 5000 <= c_b.
  Local Notation V := (adv_value c_b).

  Lemma J_nonneg h data : 0 <= J_1 c_b h data /\ 0 <= J_2 c_b h data.
  Proof.
    split; [| apply Rmult_le_pos; [lra |]]; apply optimal_sum_nonneg; intros past s a;
      [| apply width_nonneg; lra].
    pose proof (eta_weight_nonneg H H_ge_1). unfold small_penalty. positivity.
  Qed.

  Let paid h past s a : R := H * eta_weight H 0 (visit_count h s a past)
    + (4 * small_penalty H c_b iota (count_or_1 h s a past) + 2 * adv_width H c_b iota
        (cell_before c_b h s a past)).

  Lemma J_total h data : J_1 c_b h data + J_2 c_b h data = optimal_sum h (paid h) data.
  Proof.
    unfold J_1, J_2. rewrite <- optimal_sum_plus. apply along_ext; intros past _.
    apply E_ext; intros p. unfold paid. ring.
  Qed.

  (** (B.81). *)
  Lemma adv_deficit_step h data : In h (range 1 H) ->
    so_far (fun past => for_all j in range 1 H, charges_cover c_b j past) data ->
    deficit V h data <= J_1 c_b h data + J_2 c_b h data + inherited V h data.
  Proof.
    intros h_in covered. rewrite J_total. apply deficit_step; [easy |]. intros past before s a.
    generalize (Q_bar_le c_b h s a h_in past), (so_far_at covered before h h_in s a),
      (proj1 (charges_range c_b h s a h_in c_b_large past)).
    rewrite Q_bar_is, Rabs_le_iff by easy. lra.
  Qed.

  Lemma deviations_le h s a past : In h (range 1 H) -> capped V h past -> (1 <= visit_count h s a past)%nat ->
    let m := adv_moments (cell_before c_b h s a past) in
    standard_deviation (mu_ref m) (sigma_ref m) <= H /\ standard_deviation (mu_adv m) (sigma_adv m) <= H.
  Proof.
    intros h_in small visited. cbv zeta. rewrite adv_moments_are by easy.
    destruct (read_range c_b h s a past small) as [adv ref].
    destruct (moments_are H (seen (upcoming c_b h)) (seen (advantage_ahead c_b h)) (pair_log h s a past)) as
      (_ & -> & _ & ->).
    assert (square : forall mean x, 0 <= x <= H ^ 2 -> standard_deviation mean x <= H)
      by (intros; apply standard_deviation_le; [positivity | nra]).
    rewrite <- weighted_flat. split; apply square.
    - apply (weighted_range _ _ _ (flat_weights _) (flat_total _ visited)); intros v v_in.
      generalize (ref v v_in (snd v)). unfold seen. clear. nra.
    - rewrite <- recent_is. apply (weighted_range _ _ _ (eta_weights H H_ge_1 _)
        (eta_weights_total H H_ge_1 _ visited)); intros v v_in.
      generalize (adv v v_in (snd v)). unfold seen. clear. nra.
  Qed.

  Hypothesis size : 2 <= SAT.

  (** No deviation exceeds [H], so the penalties are no worse than LCB-Q's. *)
  Lemma paid_crudely h s a past : In h (range 1 H) -> capped V h past ->
    paid h past s a <= 1 / (2 * H) + 39 * c_b ^ 2 * iota ^ 2 * H ^ 4 * (1 / count_or_1 h s a past).
  Proof.
    intros h_in small. destruct (iota_large size) as [half _]. pose proof H_ge_1 as H_large. unfold paid.
    destruct (small_penalty_is c_b _ (count_or_1_positive h s a past)) as (y & y_pos & fourth & ->).
    assert (width : adv_width H c_b iota (cell_before c_b h s a past) <= 3 * (c_b * iota * H) * y ^ 2).
    { unfold adv_width, width. rewrite adv_count_is by easy.
      destruct (Nat.eqb_spec (visit_count h s a past) 0); [positivity |].
      destruct (count_or_1_cases h s a past) as [[empty _] | [visited count]];
        [unfold visit_count in *; now rewrite empty in * |].
      destruct (deviations_le h s a past h_in small visited) as [ref adv]. rewrite <- count.
      pose proof (one_le_sqrt H H_large).
      transitivity (c_b * sqrt (iota / count_or_1 h s a past) * (sqrt H * H + sqrt H * H)); [monotone; nra |].
      transitivity (2 * c_b * H * sqrt (iota / count_or_1 h s a past * H));
        [rewrite sqrt_mult_alt by positivity; lra |].
      transitivity (2 * c_b * H * (3 / 2 * iota * y ^ 2)); [monotone | lra].
      apply sqrt_le_of_square; [positivity |].
      transitivity (iota * y ^ 4); [rewrite fourth; lra |]. offer (grow size (iota * y ^ 4) 0 0 0 1).
      assert (0 <= iota * y ^ 4) by positivity. lra. }
    assert (unseen : H * eta_weight H 0 (visit_count h s a past) <= y ^ 4).
    { transitivity (H * (1 / count_or_1 h s a past)); [monotone; apply unvisited_le | lra]. }
    assert (q_large : 2 * (1 / 2) * 1 <= c_b * iota * H) by monotone.
    replace (39 * _ * _ * _ * _) with (39 * (c_b * iota * H) ^ 2 * H * y ^ 4) by (rewrite fourth; lra).
    set (q := c_b * iota * H) in *.
    generalize (mean_of_squares H (8 * q * y ^ 2) 1 H_positive). replace (1 / (2 * H)) with (1 ^ 2 / H / 2)
      by (field; lra).
    assert (0 <= q * (y ^ 2 - y) ^ 2) by positivity.
    assert (y ^ 4 * (1 * 1 * 1) <= y ^ 4 * (q * q * H) /\ q * y ^ 4 * (1 * 1) <= q * y ^ 4 * (q * H))
      by (split; monotone). lra.
  Qed.

  Let G : R := 3 * K + 2500 * c_b ^ 2 * H ^ 5 * #|States| * C * iota ^ 3.

  Lemma deficit_crudely data : length data = K -> below V data ->
    (for_all h in range 1 H,
       optimal_sum h (fun past s a => 1 / count_or_1 h s a past) data <= 20 * #|States| * C * iota /\
       deficit V h data <= J_1 c_b h data + J_2 c_b h data
         + ((1 + 1 / H + 2 * (1 / (4 * H ^ 2))) * deficit V h.+1 data + 60 * H * C * step_log /
             (1 / (4 * H ^ 2)))) ->
    for_all h in range 1 H.+1, deficit V h data <= G.
  Proof.
    intros length low steps. pose proof (adv_rising c_b) as up.
    destruct (iota_large size) as (_ & _ & _ & short).
    pose (m := c_b ^ 2 * H ^ 4 * #|States| * C * iota ^ 3).
    assert (m_nonneg : 0 <= m) by (unfold m; positivity).
    intros j j_in. etransitivity.
    - apply (unroll_steps (fun h => deficit V h data) (fun _ => K / H + 781 * m));
        [now apply deficit_end | | exact j_in].
      intros h h_in. split; [positivity |]. destruct (steps h h_in) as [counts step]. rewrite J_total in step.
      set (x past s a := 1 / count_or_1 h s a past) in counts.
      assert (total := optimal_sum_le h (F := paid h) x x (1 / (2 * H)) (39 * c_b ^ 2 * iota ^ 2 * H ^ 4) 0
        (data := data)).
      lapply total; [clear total; rewrite length; intros total |].
      2: { intros past before s a.
           generalize (paid_crudely h s a past h_in (capped_before V up before (below_capped V up low h_in))).
           unfold x. lra. }
      apply (Rmult_le_compat_l (c_b ^ 2 * iota ^ 2 * H ^ 4)) in counts; [| positivity].
      destruct (deficit_range V up low (proj2 (next_step h_in))) as [_ next]. rewrite length in next.
      assert (1 / (4 * H ^ 2) * deficit V h.+1 data <= 1 / (4 * H ^ 2) * (K * H)) by monotone.
      assert (1 / (4 * H ^ 2) * (K * H) = K / H / 4) by (field; positivity).
      assert (0 <= K / H) by positivity.
      assert (1 / (2 * H) * K = K / H / 2) by (field; positivity).
      enough (60 * H * C * step_log / (1 / (4 * H ^ 2)) <= m) by (unfold m in *; lra).
      transitivity (240 * (H ^ 3 * C * step_log)); [right; field; positivity |].
      assert (H ^ 3 * C * step_log <= H ^ 3 * C * (2 * iota)) by monotone.
      offer (grow size (H ^ 3 * C * iota) 1 1 0 2).
      assert (50 ^ 2 * H ^ 4 * #|States| * C * iota ^ 3 <= m) by (unfold m; monotone).
      assert (0 <= H ^ 3 * C * iota) by positivity. lra.
    - etransitivity; [apply (growth_even _ (K / H + 781 * m)); [positivity | intros; lra] |].
      assert (0 <= H * m) by positivity. transitivity (3 * K + 2343 * (H * m));
        [right; field; positivity | unfold G, m in *; lra].
  Qed.

  Lemma crude_is_large : 30 * H * C * step_log <= G.
  Proof.
    destruct (iota_large size) as (_ & _ & _ & short). assert (H * C * step_log <= H * C * (2 * iota))
      by monotone.
    offer (grow size (H * C * iota) 4 1 0 2). assert (0 <= H * C * iota) by positivity. pose proof K_ge_1.
    assert (1 ^ 2 * H ^ 5 * #|States| * C * iota ^ 3 <= c_b ^ 2 * H ^ 5 * #|States| * C * iota ^ 3)
      by monotone. unfold G. lra.
  Qed.

  Lemma crude_root c_a : 60 * c_b <= c_a -> 22 * sqrt (H * C * step_log * G) <= adv_slack c_a.
  Proof.
    intros c_a_large. destruct (iota_large size) as (_ & _ & _ & short). unfold G, adv_slack.
    rewrite Rmult_plus_distr_l.
    etransitivity; [apply Rmult_le_compat_l, sqrt_plus_le; positivity |].
    assert (sqrt (H * C * step_log * (3 * K)) <= 2 * sqrt (H * C * K * step_log) /\
      0 <= sqrt (H * C * K * step_log)).
    { split; [apply root_le; [lra |] | positivity]. assert (0 <= H * C * K * step_log) by positivity. lra. }
    assert (sqrt (H * C * step_log * (2500 * c_b ^ 2 * H ^ 5 * #|States| * C * iota ^ 3))
      <= 75 * c_b * H ^ 3 * C * iota ^ 2 * sqrt #|States|).
    { apply root_le; [positivity |]. set (m := c_b ^ 2 * H ^ 6 * #|States| * C ^ 2 * iota ^ 3).
      assert (m * step_log <= m * (2 * iota) /\ 0 <= m * iota) by (unfold m; split; [monotone | positivity]).
      unfold m in *. lra. }
    assert (0 <= (28 * c_a - 1650 * c_b) * (H ^ 3 * C * sqrt #|States| * iota ^ 2)) by positivity. lra.
  Qed.
End Learner.

Theorem shi_lem_11 : Statements.lemma_11.
Proof.
  intros B c_b c_a large c_a_large. pose proof (adv_rising c_b) as up. generalize delta_range, H_ge_1; intros.
  pose proof (likely_and data_size (likely_and (as_likely (shi_lem_30 B c_b large))
    (adv_policy_safe c_b large))) as safe.
  destruct (Rlt_dec SAT 2) as [tiny | size%Rnot_lt_le].
  - apply (from_likely safe); [lra |]. intros data (_ & covered & _) h h_in.
    generalize (adv_deficit_step c_b large h data h_in covered). replace h with H.
    2: { apply in_range in h_in. enough (H < 2)%nat by lia. apply INR_lt. generalize SAT_large. cbn. lra. }
    generalize (inherited_bounded _ up H 0 data (Rle_refl 0) (fun x => Req_le _ _ (V_star_end M x))).
    rewrite (deficit_end _ up). assert (0 <= adv_slack c_a) by (unfold adv_slack; positivity). lra.
  - assert (theta_range : 0 < 1 / (4 * H ^ 2) <= 1) by (split; [positivity | clear_denominators; nra]).
    apply (from_likely (likely_and safe (likely_and (as_likely (book_4_a B size))
      (likely_and (inherited_le _ up _ theta_range)
        (inherited_root _ up _ (crude_is_large c_b large size)))))); [lra |].
    intros data ((length & covered & low%so_far_now%pessimistic_below) & counts & crude & fine) h h_in.
    generalize (adv_deficit_step c_b large h data h_in covered), (crude_root c_b large size c_a c_a_large).
    lapply (fine low h h_in); [lra |]. apply deficit_crudely; try easy; [| now apply next_step].
    intros j j_in. split; [now apply counts |]. generalize (adv_deficit_step c_b large j data j_in covered),
      (crude low j j_in). lra.
Qed.
