(** Duality for the worst case in a KL ball, and how that worst case reacts to an error in the row. *)
From Thesis Require Export Math.Balls Math.Support.
From Thesis Require Import Math.ChiSquare Math.Divergence Math.Testing.

Lemma kl_dual_zero {S : finite} sigma (p : distr S) V : kl_dual sigma p V 0 = least_value p V.
Proof. unfold kl_dual. destruct Rle_dec; lra. Qed.

(** Values may be measured from any level [m]. *)
Lemma kl_dual_from {S : finite} m sigma (p : distr S) V l : 0 < l ->
  kl_dual sigma p V l = m - l * (ln E[s ~ p](exp (/ l * (m - V s))) + sigma).
Proof.
  intros l_pos. unfold kl_dual. destruct Rle_dec; [lra |].
  rewrite (E_ext _ _ (fun s => exp (- m / l) * exp (/ l * (m - V s)))), E_scale, ln_mult, ln_exp.
  - field. lra.
  - positivity.
  - positivity.
  - intros s. rewrite <- exp_plus. f_equal. field. lra.
Qed.

Lemma least_value_below {S : finite} (p q : distr S) V : dominated q p -> least_value p V <= E q V.
Proof.
  intros within. rewrite <- (E_const q (least_value p V)). apply E_le_on_support; intros s possible.
  apply least_value_le. destruct (mass_nonneg p s) as [| never]; [easy | rewrite within in possible; lra].
Qed.

Lemma ball_kl_le {S : finite} {sigma} {p q : distr S} : KL sigma p q -> kl_le q p sigma.
Proof. intros [within close]. exact (kl_weaken (kl_finite q p within) close). Qed.

Section Duality.
  Context {S : finite} (sigma : R) (sigma_pos : 0 < sigma) (p : distr S) (V : S -> R).
  Let centre := @KL_centred S sigma (Rlt_le _ _ sigma_pos).
  Let m := least_value p V.
  Let p_0 := Pr[s ~ p](V s = m).
  Let p_0_pos : 0 < p_0 := least_value_possible p V.
  Let Z b := E[s ~ p](exp (b * (m - V s))).
  Let Y b := E[s ~ p]((V s - m) * exp (b * (m - V s))).
  (** The divergence from [p] of its tilt by [exp (- b V)]. *)
  Let divergence b := - b * (Y b / Z b) - ln (Z b).

  Theorem weak_duality l : 0 <= l -> kl_dual sigma p V l <= worst (KL sigma) p V.
  Proof.
    intros l_range. apply (le_worst centre); intros q in_ball. destruct l_range as [l_pos | <-].
    - pose proof (ball_kl_le in_ball (fun s => / l * (0 - V s))) as bound.
      rewrite E_scale, E_minus, E_const in bound. rewrite (kl_dual_from 0) by lra.
      apply (Rmult_le_compat_l l) in bound; [| lra]. rewrite <- Rmult_assoc, Rinv_r in bound; lra.
    - rewrite kl_dual_zero. apply least_value_below, in_ball.
  Qed.

  Lemma kl_dual_le_mean l : 0 < l -> kl_dual sigma p V l <= E p V - l * sigma.
  Proof.
    intros l_pos. rewrite (kl_dual_from (E p V)) by lra.
    pose proof (kl_refl p (fun s => / l * (E p V - V s))) as jensen.
    rewrite E_scale, E_minus, E_const, Rminus_diag_eq in jensen by reflexivity. nra.
  Qed.

  Lemma Z_range b : 0 <= b -> p_0 + exp (b * (m - maximum V)) * (1 - p_0) <= Z b <= 1.
  Proof.
    intros b_nonneg. split.
    - unfold p_0, Pr. rewrite <- (E_const p 1) at 1. rewrite <- E_minus, <- E_scale, <- E_plus.
      apply E_le; intros s. case_indicators.
      + replace (b * (m - V s)) with 0 by nra. rewrite exp_0. lra.
      + rewrite Rminus_0_r, Rmult_1_r, Rplus_0_l. generalize (le_maximum V s). intros. monotone.
    - rewrite <- (E_const p 1). apply E_le_on_support; intros s above%(least_value_le p V).
      rewrite <- exp_0. apply exp_le. fold m in above. nra.
  Qed.

  Lemma p_0_le_Z b : p_0 <= Z b.
  Proof.
    apply E_le; intros s. case_indicators; [| positivity].
    replace (b * (m - V s)) with 0 by nra. rewrite exp_0. lra.
  Qed.

  Lemma Y_nonneg b : 0 <= Y b.
  Proof.
    rewrite <- (E_const p 0). apply E_le_on_support; intros s above%(least_value_le p V).
    fold m in above. positivity.
  Qed.

  Theorem kl_dual_near_zero l : 0 < l -> - l * sigma <= kl_dual sigma p V l - m <= - l * (ln p_0 + sigma).
  Proof.
    intros l_pos. rewrite (kl_dual_from m) by lra. fold (Z (/ l)).
    destruct (Z_range (/ l)) as [_ Z_le]; [now apply Rlt_le, Rinv_0_lt_compat |].
    pose proof (p_0_le_Z (/ l)) as Z_ge. assert (ln p_0 <= ln (Z (/ l)) <= ln 1) as logs by (split; monotone).
    rewrite ln_1 in logs. clear - logs l_pos. nra.
  Qed.

  (** A ball that reaches the least value has no other best multiplier than 0. *)
  Lemma kl_dual_below_least l : 0 <= ln p_0 + sigma -> 0 < l -> kl_dual sigma p V l < m.
  Proof.
    intros large l_pos. rewrite (kl_dual_from m) by lra. fold (Z (/ l)).
    enough (0 < ln (Z (/ l)) + sigma) by nra. pose proof (p_0_le_Z (/ l)) as Z_ge.
    destruct (Rle_dec 1 p_0); [generalize (ln_nonneg (Z (/ l))); lra |].
    destruct (Z_range (/ l)) as [Z_gt _]; [now apply Rlt_le, Rinv_0_lt_compat |].
    assert (0 < exp (/ l * (m - maximum V)) * (1 - p_0)) by positivity.
    generalize (ln_increasing p_0 (Z (/ l))). lra.
  Qed.

  Lemma tilt_gathers b : 0 < b -> Z b + b * Y b <= p_0 + / b * E[s ~ p](Rabs (4 / (V s - m))).
  Proof.
    intros b_pos. unfold Z, Y, p_0, Pr. rewrite <- !E_scale, <- !E_plus.
    apply E_le_on_support; intros s above%(least_value_le p V). fold m in above.
    pose proof (Rinv_0_lt_compat b b_pos). case_indicators.
    - assert (0 <= / b * Rabs (4 / (V s - m))) by positivity.
      replace (b * (m - V s)) with 0 by nra. rewrite exp_0. nra.
    - rewrite Rabs_pos_eq by positivity. set (t := b * (V s - m)).
      assert (t_pos : 0 < t) by (unfold t; positivity).
      replace (b * (m - V s)) with (- (t / 2 + t / 2)) by (unfold t; lra). rewrite exp_Ropp, exp_plus.
      pose proof (exp_ineq1_le (t / 2)) as large. set (u := exp (t / 2)) in *.
      transitivity ((1 + t) / (u * u)); [apply Req_le; unfold t; field; lra |].
      transitivity (4 / t); [| apply Req_le; unfold t; field; lra].
      clearbody t u. clear - t_pos large. clear_denominators. nra.
  Qed.

  Lemma divergence_large : ln p_0 + sigma < 0 -> exists b, 0 < b /\ sigma < divergence b.
  Proof.
    intros small. set (c := E[s ~ p](Rabs (4 / (V s - m)))). set (room := - ln p_0 - sigma).
    assert (c_nonneg : 0 <= c) by (apply E_at_least; intros s; positivity).
    assert (room_pos : 0 < room) by (unfold room; lra).
    set (b := (c + 1) / (p_0 * room)). assert (b_pos : 0 < b) by (unfold b; positivity).
    exists b. split; [exact b_pos |]. pose proof (tilt_gathers b b_pos) as gathered. fold c in gathered.
    assert (rest : / b * (c + 1) = p_0 * room) by (unfold b; field; lra).
    generalize (p_0_le_Z b), (Y_nonneg b), (Rinv_0_lt_compat b b_pos). intros Z_ge Y_ge inverse_pos.
    pose proof (ln_le_tangent (Z b / p_0) ltac:(positivity)) as tangent. rewrite ln_div in tangent by lra.
    assert (b * (Y b / Z b) <= b * (Y b / p_0)) by monotone.
    assert ((Z b + b * Y b) / p_0 < 1 + room) by (clear_denominators; lra).
    unfold divergence, room in *. lra.
  Qed.

  Lemma kl_dual_above_least : ln p_0 + sigma < 0 -> exists l, 0 < l /\ m < kl_dual sigma p V l.
  Proof.
    intros (b & b_pos & large)%divergence_large. pose proof (Rinv_0_lt_compat b b_pos) as l_pos.
    exists (/ b). rewrite (kl_dual_from m), Rinv_inv by lra. fold (Z b). unfold divergence in large.
    generalize (p_0_le_Z b), (Y_nonneg b). intros Z_ge Y_ge. assert (0 <= b * (Y b / Z b)) by positivity.
    assert (negative : ln (Z b) + sigma < 0) by lra. clear - negative l_pos. nra.
  Qed.

  Lemma divergence_continuous : continuity (fun b => divergence b - sigma).
  Proof.
    assert (Z_cont : continuity Z) by (apply continuity_E; intros s; generalize (m - V s); intros c; reg).
    assert (Y_cont : continuity Y).
    { apply continuity_E; intros s. generalize (m - V s), (V s - m). intros c k. reg. }
    intros b. pose proof (p_0_le_Z b) as Z_ge.
    apply (continuity_pt_minus divergence (fun _ => sigma)); [| reg].
    apply (continuity_pt_minus (fun b => - b * (Y b / Z b)) (comp ln Z)).
    - apply (continuity_pt_mult (fun b => - b) (fun b => Y b / Z b)); [reg |].
      apply continuity_pt_div; auto. lra.
    - apply continuity_pt_comp, derivable_continuous_pt; [apply Z_cont |].
      eexists. apply derivable_pt_lim_ln. lra.
  Qed.

  Lemma reweighed_in_ball w : (forall s, 0 <= w s) -> E p w = 1 -> E[s ~ p](w s * ln (w s)) <= sigma ->
    exists q, KL sigma p q /\ forall f, E q f = E[s ~ p](w s * f s).
  Proof.
    intros w_nonneg total close. destruct (reweigh p w w_nonneg total) as (q & q_eq & means).
    exists q. repeat split; [intros s never; rewrite q_eq; nra | | exact means].
    etransitivity; [| exact close]. rewrite E_as_sum. apply sum_le; intros s _. rewrite q_eq.
    destruct (mass_nonneg p s) as [possible | <-]; [| lra].
    replace (p s * w s / p s) with (w s) by (field; lra). lra.
  Qed.

  Lemma conditioned_in_ball : 0 <= ln p_0 + sigma -> exists q, KL sigma p q /\ E q V = m.
  Proof.
    intros large. assert (mean : forall c, E[s ~ p](c / p_0 * indicator (V s = m)) = c).
    { intros c. rewrite E_scale. change (c / p_0 * p_0 = c). field. lra. }
    destruct (reweighed_in_ball (fun s => 1 / p_0 * indicator (V s = m))) as (q & in_ball & means).
    - intros s. case_indicators; positivity.
    - apply mean.
    - transitivity (- ln p_0); [| lra]. rewrite <- (mean (- ln p_0)). apply E_le; intros s.
      case_indicators; [rewrite Rmult_1_r, ln_div, ln_1 |]; lra.
    - exists q. split; [exact in_ball |]. rewrite means. etransitivity; [| apply (mean m)].
      apply E_ext; intros s. case_indicators; [replace (V s) with m |]; lra.
  Qed.

  Lemma tilted_in_ball : ln p_0 + sigma < 0 -> exists q l, KL sigma p q /\ 0 < l /\
    E q V = kl_dual sigma p V l /\ forall f, E[s ~ p](exp (/ l * (m - V s)) * f s) = Z (/ l) * E q f.
  Proof.
    intros (far & far_pos & beyond)%divergence_large. assert (at_zero : divergence 0 = 0).
    { unfold divergence. replace (Z 0) with (E[s ~ p](1)); [rewrite E_const, ln_1; ring |].
      apply E_ext; intros s. now rewrite Rmult_0_l, exp_0. }
    destruct (IVT _ 0 far divergence_continuous) as (b & [[b_pos | <-] _] & on_edge); try lra.
    pose proof (p_0_le_Z b) as Z_ge. set (w s := exp (b * (m - V s)) / Z b). unfold divergence in on_edge.
    assert (mean : forall k c f, (forall s, f s = w s * (k * (V s - m) + c)) -> E p f = k * (Y b / Z b) + c).
    { intros k c f f_eq. transitivity (k / Z b * Y b + c / Z b * Z b); [| field; lra].
      unfold Y at 1, Z at 3. rewrite <- !E_scale, <- E_plus. apply E_ext; intros s. rewrite f_eq. unfold w.
      lra. }
    destruct (reweighed_in_ball w) as (q & in_ball & means).
    - intros s. unfold w. positivity.
    - rewrite (mean 0 1); intros; lra.
    - rewrite (mean (- b) (- ln (Z b))); [lra |]. intros s. unfold w at 2.
      rewrite ln_div, ln_exp by positivity. ring.
    - pose proof (Rinv_0_lt_compat b b_pos) as l_pos. exists q, (/ b).
      rewrite (kl_dual_from m), Rinv_inv by lra. fold (Z b). repeat (split; [assumption |]). split.
      + rewrite means, (mean 1 m) by (intros; ring).
        replace (ln (Z b) + sigma) with (- b * (Y b / Z b)) by lra. field. lra.
      + intros f. rewrite means, <- E_scale. apply E_ext; intros s. unfold w. field. lra.
  Qed.

  Lemma both_attained q l :
    KL sigma p q -> 0 <= l -> E q V = kl_dual sigma p V l -> E q V = worst (KL sigma) p V.
  Proof. intros in_ball%(worst_le p q V) below%weak_duality. lra. Qed.

  Theorem strong_duality :
    exists q l, KL sigma p q /\ 0 <= l /\ E q V = worst (KL sigma) p V /\ kl_dual sigma p V l = E q V.
  Proof.
    destruct (Rle_lt_dec 0 (ln p_0 + sigma)) as [large | small].
    - destruct (conditioned_in_ball large) as (q & in_ball & mean). exists q, 0.
      generalize (both_attained q 0 in_ball). rewrite kl_dual_zero. fold m. split; [exact in_ball | lra].
    - destruct (tilted_in_ball small) as (q & l & in_ball & l_pos & mean & _). exists q, l.
      generalize (both_attained q l in_ball). split; [exact in_ball | lra].
  Qed.

  (** The multiplier of a tilt [q] is small: by Jensen's inequality under [p], and Hoeffding's under [q]. *)
  Lemma multiplier_small a b q l : (forall s, a <= V s <= b) -> 0 < l -> E q V = kl_dual sigma p V l ->
    (forall f, E[s ~ p](exp (/ l * (m - V s)) * f s) = Z (/ l) * E q f) ->
    l * sigma <= b - a /\ l ^ 2 * sigma <= (b - a) ^ 2 / 8.
  Proof.
    intros V_range l_pos mean tilted. split.
    { generalize (kl_dual_le_mean l l_pos), (E_range p V_range), (E_range q V_range). lra. }
    rewrite (kl_dual_from m) in mean by lra. fold (Z (/ l)) in mean. pose proof (p_0_le_Z (/ l)) as Z_ge.
    specialize (tilted (fun s => exp (/ l * (V s - E q V)))).
    rewrite (E_ext _ _ (fun _ => exp (ln (Z (/ l)) + sigma))), E_const, exp_plus, exp_ln in tilted; [| lra |].
    - apply Rmult_eq_reg_l in tilted; [| lra]. pose proof (mgf_hoeffding q V a b (/ l) V_range) as hoeffding.
      rewrite <- tilted in hoeffding. apply (ln_le _ _ (exp_pos _)) in hoeffding.
      rewrite !ln_exp in hoeffding.
      transitivity (l ^ 2 * ((/ l) ^ 2 * (b - a) ^ 2 / 8)); [monotone | apply Req_le; field; lra].
    - intros s. rewrite <- exp_plus, mean. f_equal. field. lra.
  Qed.

  (** The best multiplier of [p] is tried in the dual of a nearby row. *)
  Lemma nearby_dual (near : distr S) t a b : 0 < t -> (forall s, Rabs (near s - p s) <= t * p s) ->
    (forall s, a <= V s <= b) ->
    exists l, 0 <= l /\ (worst (KL sigma) p V - kl_dual sigma near V l) * Rmax 2 sigma <= t * (b - a).
  Proof.
    intros t_pos close V_range. assert (0 <= b - a) by (specialize (V_range (first S)); lra).
    destruct (finite_choice (fun s u => - t <= u <= t /\ near s = p s * (1 + u))) as [u u_spec].
    { intros s. specialize (close s). apply Rabs_le_iff in close.
      destruct (mass_nonneg p s) as [possible | never]; [exists ((near s - p s) / p s) | exists 0; nra].
      repeat split; [clear_denominators; lra .. | field; lra]. }
    assert (means : forall f, E near f = E[s ~ p](f s * (1 + u s))).
    { intros f. rewrite !E_as_sum. apply sum_ext; intros s _. rewrite (proj2 (u_spec s)). ring. }
    destruct (Rle_lt_dec 0 (ln p_0 + sigma)) as [large | small].
    { destruct (conditioned_in_ball large) as (q & in_ball%(worst_le p q V) & mean). exists 0.
      rewrite kl_dual_zero. destruct (least_value_attained near V) as (s & possible & ->).
      assert (m <= V s) by (apply least_value_le; generalize (u_spec s), (mass_nonneg p s); nra).
      generalize (Rmax_l 2 sigma). intros. assert (0 <= t * (b - a)) by positivity. nra. }
    destruct (tilted_in_ball small) as (q & l & in_ball & l_pos & mean & tilted). exists l. split; [lra |].
    destruct (multiplier_small a b q l V_range l_pos mean tilted) as [by_jensen by_hoeffding].
    assert (gap : worst (KL sigma) p V - kl_dual sigma near V l <= l * E q u).
    { rewrite <- (both_attained q l), mean, !(kl_dual_from m) by (assumption || lra). fold (Z (/ l)).
      generalize (mean_exp_pos near (fun s => / l * (m - V s))), (p_0_le_Z (/ l)).
      rewrite means, tilted, E_plus, E_const. intros product_pos Z_ge. assert (ratio : 0 < 1 + E q u) by nra.
      rewrite ln_mult by lra. apply ln_le_tangent in ratio. clear - ratio l_pos. nra. }
    assert (centred_u : E p u = 0).
    { specialize (means (fun _ => 1)). cbv beta in means. rewrite E_scale, E_plus, !E_const in means. lra. }
    assert (by_pinsker : E q u ^ 2 <= 2 * t ^ 2 * sigma).
    { assert (test_range : forall s, 0 <= 1 / (2 * t) * (u s + t) <= 1).
      { intros s. destruct (u_spec s) as [u_range _]. split; [positivity |].
        apply (Rmult_le_reg_r t); [lra |]. field_simplify; lra. }
      pose proof (pinsker _ (ball_kl_le in_ball) test_range) as bound.
      rewrite !E_scale, !E_plus, !E_const, centred_u in bound.
      apply (Rmult_le_compat_l (2 * t ^ 2)) in bound; [| positivity].
      etransitivity; [| exact bound]. apply Req_le. field. lra. }
    assert (u_le : E q u <= t) by (apply E_at_most, u_spec). apply Rmax_case.
    - enough (l * E q u <= t * (b - a) / 2) by lra. apply Rsqr_incr_0_var; [| positivity]. unfold Rsqr.
      assert (l ^ 2 * E q u ^ 2 <= l ^ 2 * (2 * t ^ 2 * sigma)) by monotone.
      assert (t ^ 2 * (l ^ 2 * sigma) <= t ^ 2 * ((b - a) ^ 2 / 8)) by monotone. lra.
    - transitivity (t * (l * sigma)); [| monotone]. assert (l * E q u <= l * t) by monotone.
      transitivity (l * t * sigma); monotone.
  Qed.
End Duality.
