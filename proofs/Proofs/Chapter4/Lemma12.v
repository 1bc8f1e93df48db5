(** The penalties of LCB-Q-Advantage add up. *)
From Thesis Require Export Proofs.Chapter4.Lemma11.

Section Variances.
  Context {B : batch} (c_b : R).
  Implicit Types past data : episodes.
  Local Notation V := (adv_value c_b).

  Definition step_variance h : R := E[p ~ d_star h](Var (kernel M h (fst p) (snd p)) (V_star M h.+1)).

  (** (B.144): the second moments of the optimal values telescope. *)
  Lemma variances_total : sum (range 1 H) step_variance <= 2 * H ^ 2.
  Proof.
    pose (square h := E[s ~ occupancy M rho (pure pi_star) h](V_star M h s ^ 2)).
    assert (nonneg : 0 <= square 1%nat) by (apply E_at_least; intros; positivity).
    enough (forall h, (1 <= h <= H.+1)%nat ->
      sum (range h H) step_variance + square h <= 2 * H * (H + 1 - h)) as bound
      by (specialize (bound 1%nat ltac:(lia)); cbn [INR] in bound; lra).
    refine (downward_ind H _ _ _).
    - unfold square. rewrite range_nil, S_INR, (E_ext _ _ (fun _ => 0)), E_const
        by (lia || (intros; rewrite V_star_end; ring)).
      cbn [sum]. lra.
    - intros h h_in. rewrite (range_cons h), S_INR by now apply in_range in h_in. cbn [sum].
      enough (step_variance h + square h <= square h.+1 + 2 * H) by lra. unfold step_variance, square.
      rewrite <- (E_d_star_next h _ h_in), !E_d_star,
        <- (E_const (occupancy M rho (pure pi_star) h) (2 * H)), <- !E_plus.
      apply E_le; intros s. cbn [fst snd]. rewrite Var_as_moments.
      destruct (step_and_next _ _ h_in) as [now next].
      generalize (V_star_range M h s now), (reward_range M h s (pi_star h s)).
      generalize (E_range (kernel M h s (pi_star h s)) (fun x => V_star_range M h.+1 x next)).
      rewrite (V_star_along h s h_in). unfold backup. nra.
  Qed.

  Context (h : nat).
  Hypothesis h_in : In h (range 1 H).

  (** The squares whose averages bound the two measured variances. *)
  Definition reference_square past s a x : R :=
    (upcoming c_b h past x - E (kernel M h s a) (V_star M h.+1)) ^ 2.
  Definition advantage_square past (s : States) (a : Actions) x : R := advantage_ahead c_b h past x ^ 2.
  Definition reference_spread past s a : R :=
    weighted (fun _ => 1 / visit_count h s a past) (fun v =>
      reference_square (fst v) s a (snd v)) (pair_log h s a past).
  Definition advantage_spread past s a : R :=
    recent H (fun v => advantage_square (fst v) s a (snd v)) (pair_log h s a past).

  Lemma spreads_nonneg past s a : 0 <= reference_spread past s a /\ 0 <= advantage_spread past s a.
  Proof.
    destruct (count_or_1_cases h s a past) as [[empty _] | [visited _]].
    - unfold reference_spread, advantage_spread. rewrite empty. cbn. lra.
    - pose proof (eta_weight_nonneg H H_ge_1). split; apply along_nonneg; intros;
        unfold reference_square, advantage_square; positivity.
  Qed.

  Lemma width_le t past s a : 0 <= c_b -> 0 < t ->
    adv_width H c_b iota (cell_before c_b h s a past)
    <= c_b * t * iota * (1 / count_or_1 h s a past) + c_b / (2 * t) *
      (reference_spread past s a + H * advantage_spread past s a).
  Proof.
    intros c_b_nonneg t_pos. destruct (spreads_nonneg past s a) as [ref_nonneg adv_nonneg].
    unfold adv_width, width. rewrite adv_count_is, adv_moments_are by easy.
    destruct (Nat.eqb_spec (visit_count h s a past) 0) as [| seen_once]; [positivity |].
    destruct (count_or_1_cases h s a past) as [[empty _] | [visited ->]];
      [unfold visit_count in *; now rewrite empty in * |].
    destruct (moments_are H (seen (upcoming c_b h)) (seen (advantage_ahead c_b h)) (pair_log h s a past)) as
      (-> & -> & -> & ->).
    fold (visit_count h s a past). set (N := visit_count h s a past) in *.
    transitivity (c_b * sqrt (iota / N) * (sqrt (reference_spread past s a) + sqrt H * sqrt
      (advantage_spread past s a))).
    - monotone; apply standard_deviation_le; try apply sqrt_pos; rewrite pow2_sqrt by easy.
      + unfold reference_spread, reference_square. rewrite weighted_flat. fold N. set (m := E _ _).
        rewrite (sum_ext _ (fun v => (_ - m) ^ 2) (fun v =>
          seen (upcoming c_b h) v ^ 2 - 2 * m * seen (upcoming c_b h) v + m ^ 2))
          by (intros; unfold seen; ring).
        rewrite sum_plus, sum_minus, sum_scale, sum_const. change #|pair_log h s a past| with (INR N).
        assert (1 / N * N * m ^ 2 = m ^ 2) by (field; positivity).
        generalize (pow2_ge_0 (1 / N * sum (pair_log h s a past) (seen (upcoming c_b h)) - m)). lra.
      + change (average H (fun _ v => _ ^ 2) _) with (advantage_spread past s a). nra.
    - generalize (mean_of_squares t (sqrt (iota / N)) (sqrt (reference_spread past s a)) t_pos),
        (mean_of_squares t (sqrt (iota / N)) (sqrt H * sqrt (advantage_spread past s a)) t_pos).
      rewrite Rpow_mult_distr, !pow2_sqrt by positivity. replace (c_b / (2 * t)) with (c_b / 2 / t)
        by (field; lra).
      intros first%(Rmult_le_compat_l c_b) second%(Rmult_le_compat_l c_b); lra.
  Qed.

  Lemma next_range {past data} x : below V data -> precedes past data ->
    0 <= reference_ahead c_b h past x <= upcoming c_b h past x /\ upcoming c_b h past x <= V past h.+1 x
      <= V_star M h.+1 x /\
    V_star M h.+1 x <= H.
  Proof.
    intros low before. generalize (references_in_order c_b past h x),
      (below_range V (adv_rising c_b) x low before (proj2 (next_step h_in))). lra.
  Qed.

  Let behind (W : episodes -> States -> R) past : R :=
    E[x ~ occupancy M rho (pure pi_star) h.+1](V_star M h.+1 x - W past x).

  (** The reference is two epochs old, so its shortfall is about four times the value's. *)
  Lemma reference_deficit data : below V data ->
    optimal_sum h (fun past s a => E[x ~ kernel M h s a](V_star M h.+1 x - reference_ahead c_b h past x)) data
    <= 6 * H + 4 * deficit V h.+1 data.
  Proof.
    intros low. unfold optimal_sum. rewrite (along_ext _ (fun past _ => behind (reference_ahead c_b h) past))
      by (intros; now apply E_d_star_next).
    assert (falls : forall W W' past past', (forall x, W' past' x <= W past x) ->
      behind W past <= behind W' past').
    { intros W W' past past' above. apply E_le; intros x. specialize (above x). lra. }
    assert (first := stale_sum (behind (upcoming c_b h)) (behind (fun past => V past h.+1)) data).
    assert (second := stale_sum (behind (reference_ahead c_b h)) (behind (upcoming c_b h)) data).
    assert (behind (upcoming c_b h) [] <= H /\ behind (reference_ahead c_b h) [] <= H).
    { split; apply E_at_most; intros x;
        generalize (next_range x low (ex_intro _ data (eq_sym (app_nil_r data)))); lra. }
    assert (0 <= behind (reference_ahead c_b h) data /\ 0 <= behind (upcoming c_b h) data /\
      0 <= behind (fun past => V past h.+1) data).
    { repeat split; apply E_at_least; intros x; generalize (next_range x low (precedes_refl _)); lra. }
    change (deficit V h.+1 data) with (along (fun past _ => behind (fun past => V past h.+1) past) data).
    lapply first; [lapply second; [lra |] |]; intros e past; destruct (closes (length past)) eqn:ends; split;
      apply falls; intros x.
    all: generalize (row_step c_b e past h.+1 x), (references_in_order c_b past h x),
      (rises _ (adv_rising c_b) e past h.+1 x).
    all: rewrite ends; unfold upcoming, reference_ahead, adv_value; lra.
  Qed.

  Lemma squares_ahead data : below V data -> length data = K -> let D := 6 * H + 4 * deficit V h.+1 data in
    optimal_sum h (fun past s a => E (kernel M h s a) (reference_square past s a)) data
      <= 2 * K * step_variance h + 2 * H * D /\
    optimal_sum h (fun past s a => E (kernel M h s a) (advantage_square past s a)) data <= H * D.
  Proof.
    intros low length D. pose proof (reference_deficit data low) as stale. fold D in stale.
    set (lag past s a := E[x ~ kernel M h s a](V_star M h.+1 x - reference_ahead c_b h past x)) in stale.
    apply (Rmult_le_compat_l H) in stale; [| positivity]. split.
    - etransitivity; [apply (optimal_sum_le h (fun _ s a => Var (kernel M h s a) (V_star M h.+1)) lag 0 2
        (2 * H)) |].
      + intros past before s a. unfold Var, lag. rewrite Rplus_0_l, <- !E_scale, <- E_plus.
        apply E_le; intros x.
        unfold reference_square. set (m := E _ _). generalize (next_range x low before),
          (pow2_ge_0 (2 * V_star M h.+1 x - m - upcoming c_b h past x)).
        clear. nra.
      + unfold optimal_sum at 1. rewrite along_const, length. fold (step_variance h). lra.
    - etransitivity; [apply (optimal_sum_le h lag lag 0 0 H) | lra]. intros past before s a.
      rewrite Rmult_0_l, !Rplus_0_l. unfold lag. rewrite <- E_scale. apply E_le; intros x.
      generalize (next_range x low before). unfold advantage_square, advantage_ahead. clear. nra.
  Qed.

  Hypothesis size : 2 <= SAT.

  (** Proposition 4.C, for each of the two variances. *)
  Lemma spreads_le : likely data_law (4 * exp (- (7 * iota))) (fun data => below V data -> length data = K ->
    optimal_sum h reference_spread data + H * optimal_sum h advantage_spread data
    <= iota * (12 * K * step_variance h + 80 * H ^ 2 * deficit V h.+1 data + 485 * H ^ 3 * C * iota)).
  Proof.
    destruct (iota_large size) as (half & _ & long & _). destruct fading_weights as [mean uses].
    eapply likely_impl.
    - eapply likely_and; apply as_likely.
      + apply (book_4_c B h reference_square (fun N _ => 1 / N) (H ^ 2) (3 * iota) 1 (7 * iota) h_in);
          [positivity .. | |].
        * intros N [N_pos _]%in_range. split; [intros; positivity | now apply flat_total].
        * intros n [n_pos _]%in_range.
          etransitivity; [apply sum_from; [easy | intros i [i_pos _]%in_range; positivity] |].
          generalize (sum_inverses K K K_ge_1 (Rle_refl _)). lra.
      + apply (book_4_c B h advantage_square (fun N n => eta_weight H n N) (H ^ 2) 2 1 (7 * iota) h_in);
          [positivity .. | easy |].
        intros n n_in. generalize (uses n n_in), growth_factor. lra.
    - lra.
    - intros data [ref adv] low length. destruct (squares_ahead data low length) as [ref_mean adv_mean].
      lapply ref; [lapply adv; [clear ref adv; intros adv ref |] |].
      2, 3: apply so_far_iff; intros later past split s a x;
        generalize (next_range x low (ex_intro _ later split)).
      2: { unfold advantage_square, advantage_ahead. clear. nra. }
      2: { generalize (E_range (kernel M h s a) (fun y =>
             V_star_range M h.+1 y (proj2 (step_and_next _ _ h_in)))).
           unfold reference_square. intros. split; [positivity |]. clear ref adv ref_mean adv_mean. nra. }
      change (optimal_sum h (fun _ _ _ => weighted _ _ _) data)
        with (optimal_sum h reference_spread data) in ref.
      change (optimal_sum h (fun _ _ _ => weighted _ _ _) data)
        with (optimal_sum h advantage_spread data) in adv.
      apply (Rmult_le_compat_l H) in adv, adv_mean; [| positivity ..].
      apply (Rmult_le_compat_l iota) in ref_mean; [| lra].
      destruct (deficit_range V (adv_rising c_b) low (proj2 (next_step h_in))) as [nonneg _].
      set (D := deficit _ _ _) in *.
      offer (grow size (H ^ 2 * D) 0 0 0 1). offer (grow size (iota * H * D) 1 0 0 0).
      offer (grow size (H ^ 3) 0 0 1 2). offer (grow size (H ^ 2 * iota) 1 0 1 1).
      offer (grow size (H ^ 2 * C * iota ^ 2) 1 0 0 0). offer (grow size (H ^ 3 * C * iota) 0 0 0 1). lra.
  Qed.
End Variances.

Section Sums.
  Context {B : batch} (c_b : R) (data : episodes).
  Hypothesis c_b_large : 5000 <= c_b.
  Hypothesis size : 2 <= SAT.
  Hypothesis length : length data = K.
  Let x h past s a := 1 / count_or_1 h s a past.
  Hypothesis counts : for_all h in range 1 H, optimal_sum h (x h) data <= 20 * #|States| * C * iota.
  Let SC := #|States| * C.

  Lemma first_sum : \sum_(h in range 1 H) growth H h * J_1 c_b h data
    <= 500 * c_b * (fourth_root (H ^ 11 * SC ^ 3 * K) * iota ^ 2 + H ^ 3 * SC * iota ^ 3).
  Proof.
    assert (SC_pos : 0 < SC) by (unfold SC; positivity). set (q := fourth_root _).
    assert (q_pos : 0 < q) by (apply fourth_root_pos; positivity).
    assert (fourth : q ^ 4 = H ^ 11 * SC ^ 3 * K) by (apply fourth_root_power; positivity).
    clearbody q. pose (t := H ^ 3 * SC / q). assert (t_pos : 0 < t) by (unfold t; positivity).
    pose (k := 4 * c_b * iota * H). assert (k_pos : 0 < k) by (unfold k; positivity).
    etransitivity; [apply (growth_even _ (k * t ^ 3 * K + (H + k * H / t + k * H) * (20 * SC * iota)));
      [positivity |] |].
    - intros h h_in. etransitivity;
        [apply (optimal_sum_le h (x h) (x h) (k * t ^ 3) (H + k * H / t + k * H) 0) |].
      + intros past _ s a. destruct (small_penalty_is c_b _ (count_or_1_positive h s a past)) as
          (y & y_pos & y_fourth & ->).
        assert (H * eta_weight H 0 (visit_count h s a past) <= H * x h past s a)
          by (monotone; apply unvisited_le).
        assert (young : y ^ 3 <= t ^ 3 + y ^ 4 / t).
        { assert (0 <= t ^ 4 /\ 0 <= y ^ 4) by positivity. clear_denominators.
          destruct (Rle_dec y t); [assert (y ^ 3 * t <= t ^ 3 * t)
            by monotone | assert (y ^ 3 * t <= y ^ 3 * y) by monotone]; lra. }
        apply (Rmult_le_compat_l k) in young; [| lra]. rewrite y_fourth in *. unfold x, k in *. lra.
      + rewrite length, Rmult_0_l, Rplus_0_r. monotone. generalize (counts h h_in). unfold SC. lra.
    - transitivity (12 * c_b * iota * (q ^ 4 / q ^ 3) + 240 * c_b * iota ^ 2 * q + 60 * H ^ 2 * SC * iota
        + 240 * c_b * H ^ 3 * SC * iota ^ 2).
      { right. rewrite fourth. unfold k, t. field. positivity. }
      replace (q ^ 4 / q ^ 3) with q by (field; lra).
      offer (grow size (c_b * iota * q) 0 0 0 1). offer (grow size (c_b * H ^ 3 * SC * iota ^ 2) 0 0 0 1).
      offer (grow size (H ^ 2 * SC * iota) 1 0 0 2).
      assert (0 <= (c_b - 12) * (H ^ 3 * SC * iota ^ 3) /\ 0 <= c_b * iota * q) by positivity. lra.
  Qed.

  Lemma second_sum D : 0 <= D ->
    (for_all h in range 1 H, optimal_sum h (reference_spread c_b h) data + H * optimal_sum h
      (advantage_spread c_b h) data
                             <= iota * (12 * K * step_variance h + 80 * H ^ 2 * D
                               + 485 * H ^ 3 * C * iota)) ->
    \sum_(h in range 1 H) growth H h * J_2 c_b h data
    <= 4000 * c_b * (sqrt (H ^ 4 * SC * iota ^ 3 * D) + sqrt (H ^ 3 * SC * K * iota ^ 5)
      + H ^ 4 * SC * iota ^ 4).
  Proof.
    intros D_nonneg spreads. assert (SC_pos : 0 < SC) by (unfold SC; positivity). set (Y := _ + _ + _).
    assert (Y_pos : 0 < Y) by (unfold Y; positivity). pose (t := 16 * Y / (H * SC * iota ^ 2)).
    assert (t_pos : 0 < t) by (unfold t; positivity).
    assert (square : H ^ 4 * SC * iota ^ 3 * D + H ^ 3 * SC * K * iota ^ 5 + (H ^ 4 * SC * iota ^ 4) ^ 2
      <= Y ^ 2).
    { rewrite <- (pow2_sqrt (H ^ 4 * SC * iota ^ 3 * D)), <- (pow2_sqrt (H ^ 3 * SC * K * iota ^ 5))
        by positivity. unfold Y.
      assert (last : 0 <= H ^ 4 * SC * iota ^ 4) by positivity. revert last.
      generalize (H ^ 4 * SC * iota ^ 4).
      generalize (sqrt_pos (H ^ 4 * SC * iota ^ 3 * D)), (sqrt_pos (H ^ 3 * SC * K * iota ^ 5)). clear.
      intros. nra. }
    clearbody Y. pose (k := 40 * c_b * t * SC * iota ^ 2 + c_b / t * iota *
      (80 * H ^ 2 * D + 485 * H ^ 3 * C * iota)).
    etransitivity; [apply (growth_sum _ (fun h => k + 12 * c_b / t * iota * K * step_variance h)) |].
    - intros h h_in. assert (0 <= step_variance h) by (apply E_at_least; intros; positivity).
      split; [| unfold k; positivity].
      eassert (total : J_2 c_b h data <= _).
      { apply Rmult_le_compat_l; [lra |].
        apply (optimal_sum_le h (x h) (fun past s a =>
          reference_spread c_b h past s a + H * advantage_spread c_b h past s a)
                 0 (c_b * t * iota) (c_b / (2 * t))).
        intros past _ s a. rewrite Rplus_0_l. apply width_le; easy || lra. }
      generalize (counts h h_in), (spreads h h_in). replace (c_b / (2 * t)) with (c_b / t / 2) in total
        by (field; lra).
      rewrite optimal_sum_plus in total.
      intros few%(Rmult_le_compat_l (c_b * t * iota)) narrow%(Rmult_le_compat_l (c_b / t)); [| positivity ..].
      unfold k, SC. lra.
    - rewrite sum_plus, sum_const, size_range, sum_scale.
      transitivity (3 * (H * k + 12 * c_b / t * iota * K * (2 * H ^ 2)));
        [generalize variances_total; intros; monotone |].
      transitivity (1920 * c_b * Y + 3 / 16 * c_b / Y *
        (H ^ 3 * SC * iota ^ 3 * (24 * K + 80 * H * D + 485 * H ^ 2 * C * iota))).
      { right. unfold k, t. field. positivity. }
      transitivity (1920 * c_b * Y + 3 / 16 * c_b / Y * (8000 * Y ^ 2)).
      + apply Rplus_le_compat_l, Rmult_le_compat_l; [positivity |].
        offer (grow size (H ^ 3 * SC * iota ^ 3 * K) 0 0 0 2).
        offer (grow size (H ^ 5 * SC * C * iota ^ 4) 3 1 0 4).
        assert (0 <= H ^ 4 * SC * iota ^ 3 * D /\ 0 <= H ^ 3 * SC * iota ^ 3 * K /\
          0 <= H ^ 5 * SC * C * iota ^ 4) by positivity. unfold SC in *. lra.
      + replace (3 / 16 * c_b / Y * _) with (1500 * c_b * Y) by (field; lra).
        assert (0 <= c_b * Y) by positivity. lra.
  Qed.
End Sums.

Theorem shi_lem_12 : Statements.lemma_12.
Proof.
  intros B c_b c_a large c_a_nonneg size SC. pose proof (adv_rising c_b) as up.
  apply (from_likely (likely_and data_size (likely_and (adv_policy_safe c_b large)
    (likely_and (as_likely (book_4_a B size))
    (union_bound (range 1 H) _ _ (fun h h_in => spreads_le c_b h h_in size)))))).
  { rewrite sum_const, size_range. generalize delta_range. lapply (step_budget size 6 (7 * iota));
      [| cbn [INR]]; lra. }
  intros data (length & low%so_far_now%pessimistic_below & counts & spreads).
  split; [now apply first_sum | split].
  - intros D bound. assert (D_nonneg : 0 <= D).
    { pose proof (proj2 (in_range 1 H 1) (conj (le_n 1) some_steps)) as first.
      generalize (bound _ first), (deficit_range _ up low (proj1 (next_step first))). lra. }
    apply second_sum; try easy. intros h h_in. etransitivity; [now apply spreads |]. monotone.
    destruct (Nat.eq_dec h H) as [-> | inner]; [now rewrite deficit_end | apply bound; rewrite in_range in *;
      lia].
  - etransitivity; [apply (growth_even _ (adv_slack c_a)); [unfold adv_slack; positivity | intros; lra] |].
    replace (H ^ 3 * C * K * step_log) with (H ^ 2 * (H * C * K * step_log)) by ring.
    rewrite <- root_times by positivity. unfold adv_slack. lra.
Qed.
