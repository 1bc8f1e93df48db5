(** Lemmas 9 and 10: OPPQ's margins are valid, and small. *)
From Thesis Require Export Math.Concentration Proofs.Chapter9.Promise Proofs.Chapter9.Schedule.
From Thesis Require Export Proofs.Chapter9.Variance.
From Thesis Require Import Proofs.Tools.Concentration.

Lemma root_of_variance {S} (p : distr S) V l m : 0 <= l / m -> sqrt (l * Var p V / m) = sqrt (l / m) * sd p V.
Proof. intros nonneg. unfold sd. rewrite <- sqrt_mult_alt by exact nonneg. f_equal. lra. Qed.

Section LargeBatch.
  Context {S : finite} (p : distr S) (V : S -> R) (H l y : R) (m : nat).
  Hypotheses (V_range : forall s, 0 <= V s <= H) (H_pos : 0 < H) (l_large : 2 <= l).
  Hypotheses (y_large : 1 <= y) (m_eq : INR m = y ^ 4).
  Let b := H * l / y ^ 3.

  (** Hoeffding's inequality, for the mean and for the squared distances from the true mean. *)
  Lemma variance_estimated : likely (iid p m) (4 * exp (- l)) (fun xs =>
    Rabs (Var (empirical xs) V - Var p V) <= H ^ 2 * (l / y ^ 2)).
  Proof.
    assert (m_pos : 0 < m) by (rewrite m_eq; positivity).
    assert (squares : forall s, 0 <= (V s - E p V) ^ 2 <= H ^ 2).
    { intros s. split; [positivity |]. generalize (V_range s), (E_range p V_range). clear. nra. }
    apply (likely_impl (likely_and (by_hoeffding p m m_pos V 0 H l V_range)
      (by_hoeffding p m m_pos _ 0 _ l squares)));
      [lra |].
    intros xs. rewrite (E_square_about (empirical xs)), !Rminus_0_r.
    change E[s ~ p]((V s - E p V) ^ 2) with (Var p V).
    set (q := sqrt _). set (e := E (empirical xs) V - E p V). intros [mean_close squares_close].
    assert (q_square : q ^ 2 = l / (2 * y ^ 4)) by (unfold q; rewrite m_eq; apply pow2_sqrt; positivity).
    assert (q_small : q <= l / y ^ 2 / 2).
    { apply le_of_square; [positivity |]. rewrite q_square.
      replace ((l / y ^ 2 / 2) ^ 2) with (l * (l / 2) / (2 * y ^ 4)) by (field; lra). monotone. nra. }
    assert (square_small : q ^ 2 <= l / y ^ 2 / 2).
    { rewrite q_square.
      transitivity (l / (2 * y ^ 2)); [monotone; apply Rle_pow; [lra | lia] | right; field; lra]. }
    assert (e_small : 0 <= e ^ 2 <= (H * q) ^ 2) by (rewrite <- pow2_abs; split; [positivity | monotone]).
    assert (total : H ^ 2 * (q + q ^ 2) <= H ^ 2 * (l / y ^ 2)) by monotone.
    rewrite Rabs_le_iff in *. lra.
  Qed.

  Lemma margin_covers : likely (iid p m) (6 * exp (- l)) (fun xs =>
    Rabs (E (empirical xs) V - E p V) <= sqrt (2 * l * Var (empirical xs) V / m) + 2 * b
    <= sqrt (2 * l * Var p V / m) + 7 / 2 * b).
  Proof.
    assert (m_pos : 0 < m) by (rewrite m_eq; positivity). assert (b_pos : 0 < b) by (unfold b; positivity).
    pose proof (distance_from_mean p V 0 H V_range) as bounded.
    pose proof (by_bernstein p m m_pos V _ _ l bounded (Rle_refl _)) as mean_close.
    apply (likely_impl (likely_and mean_close variance_estimated)); [lra |]. clear mean_close.
    intros xs [mean_close variance_close%Rabs_le_iff].
    assert (swap : forall u v, 0 <= v -> u <= v + H ^ 2 * (l / y ^ 2) ->
      sqrt (2 * l * u / m) <= sqrt (2 * l * v / m) + 3 / 2 * b).
    { intros u v v_nonneg close. apply roots_close; [positivity .. |].
      transitivity (2 * l * (v + H ^ 2 * (l / y ^ 2)) / m); [monotone |].
      transitivity (2 * l * v / m + 2 * b ^ 2); [right; unfold b; rewrite m_eq; field; lra |].
      generalize (pow2_ge_0 b). lra. }
    assert (tail : (H - 0) * l / (3 * m) <= b / 3).
    { transitivity (H * l / (3 * y ^ 3)); [| right; unfold b; field; lra]. rewrite Rminus_0_r, m_eq. monotone.
      apply Rle_pow; [lra | lia]. }
    replace (2 * Var p V * l) with (2 * l * Var p V) in mean_close by ring.
    generalize (swap (Var p V) _ (Var_nonneg (empirical xs) V) ltac:(lra)),
      (swap (Var (empirical xs) V) _ (Var_nonneg p V) ltac:(lra)). lra.
  Qed.
End LargeBatch.

Section Round.
  Context {S A K : finite} {gamma epsilon delta c : R} (X : anchored S A K gamma) (z : schedule).
  Context (i : nat) (start : list (K -> R)).
  Hypotheses (convex : convex_linear X) (sizes : scheduled K gamma epsilon delta c z)
    (well : starts_well X i start).
  Let gamma_range := discount_range (model X).

  Lemma large_likely : likely (batch X (large_size z)) (#|K| * (6 * exp (- iota z)))
    (large_accurate X z start).
  Proof.
    pose proof (basic_sizes gamma_range sizes) as basics.
    pose proof (batches_ordered gamma_range sizes) as ordered.
    destruct (nth_root (large_size z) 4) as (y & y_large & m_eq & m_power); [lra | cbn; lra |].
    eapply likely_impl; [apply batch_likely; intros k | apply Rle_refl |].
    - apply (margin_covers (anchor_row X k) (V_theta (known X) start) (1 / (1 - gamma)) (iota z) y); try lra.
      + intros s. generalize (well s), (V_star_range (model X) s). lra.
      + exact (iota_large gamma_range sizes).
    - intros D covered k. unfold large_margin, margin_ceiling. rewrite (m_power 3%nat) by (cbn; lra).
      apply covered.
  Qed.

  Lemma small_likely large past : accurate X z i start large past ->
    likely (batch X (small_size z)) (#|K| * (2 * exp (- iota z))) (fun D =>
      accurate X z i start large (D :: past)).
  Proof.
    intros events. pose proof (batches_ordered gamma_range sizes) as ordered.
    destruct (yw_lem_8 S A K gamma X z i start large past convex well events) as [below _].
    set (rise s := V_theta (known X) (round (known X) z i start large past) s - V_theta (known X) start s).
    eapply likely_impl; [apply batch_likely; intros k | apply Rle_refl |].
    - apply (by_hoeffding (anchor_row X k) (small_size z) ltac:(lra) rise 0 (1 / (1 - gamma) / 2 ^ i)
        (iota z)).
      intros s. generalize (below s), (well s), (since_start X z i start large past s). unfold rise.
      cbn [round fold_right]. lra.
    - intros D close. split; [exact events |]. intros k. specialize (close k).
      now rewrite Rminus_0_r in close.
  Qed.

  Lemma round_likely : likely (round_data X z) (delta / rounds z) (fun D =>
    accurate X z i start (fst D) (snd D)).
  Proof.
    eapply likely_impl; [| | intros D events; exact events].
    - apply (likely_bind (steps z * (#|K| * (2 * exp (- iota z)))) _ large_likely); [positivity |].
      intros large first_event. apply likely_image.
      eapply likely_impl;
        [apply (iid_invariant _ (#|K| * (2 * exp (- iota z))) (accurate X z i start large)) | |].
      + positivity.
      + exact first_event.
      + intros past _. apply small_likely.
      + apply Rle_refl.
      + now intros smalls [_ events].
    - rewrite <- (risk_of_iota gamma_range sizes). pose proof (basic_sizes gamma_range sizes) as basics.
      enough (3 * (#|K| * exp (- iota z)) <= steps z * (#|K| * exp (- iota z))) by lra. monotone.
  Qed.
End Round.

Theorem yw_lem_9 : Statements.lemma_9.
Proof.
  intros S A K gamma epsilon delta c X z i start convex sizes well.
  exact (Rle_ge _ _ (round_likely X z i start convex sizes well)).
Qed.

Theorem yw_lem_10 : Statements.lemma_10.
Proof.
  intros S A K gamma epsilon delta c X z i start large k H sizes well event.
  pose proof (discount_range (model X)) as gamma_range. pose proof (iota_large gamma_range sizes) as iota_2.
  pose proof (batches_ordered gamma_range sizes) as ordered. set (V := V_theta (known X) start).
  assert (D_pos : 0 < H / 2 ^ i) by (unfold H; positivity).
  assert (near : sd (anchor_row X k) V <= sd (anchor_row X k) (V_star (model X)) + H / 2 ^ i / 2).
  { rewrite (sd_ext _ V (fun s => V_star (model X) s + (V s - V_star (model X) s))) by (intros; ring).
    etransitivity; [apply yw_lem_6 |]. apply Rplus_le_compat_l.
    etransitivity; [apply (sd_le_range _ _ (- (H / 2 ^ i)) 0) | lra]. intros s. generalize (well s). fold V H.
    lra. }
  assert (halved : sqrt (iota z / (2 * small_size z)) = sqrt (2 * iota z / small_size z) / 2).
  { apply sqrt_lem_1; [positivity .. |].
    generalize (sqrt_sqrt (2 * iota z / small_size z) ltac:(positivity)).
    replace (iota z / (2 * small_size z)) with (2 * iota z / small_size z / 4) by (field; lra). lra. }
  destruct (event k) as [_ ceiling]. revert ceiling. unfold margin, small_margin, margin_ceiling.
  rewrite halved, !root_of_variance by positivity. cbn [known known_gamma]. fold H V.
  set (x := sqrt (2 * iota z / large_size z)). set (x_1 := sqrt (2 * iota z / small_size z)).
  assert (x_range : 0 <= x <= x_1) by (unfold x, x_1; split; [positivity | monotone]).
  clear - near x_range D_pos. clearbody x x_1. set (D := H / 2 ^ i) in *. clearbody D. nra.
Qed.
