(** The two coins of the rare fall, and their balls: Lemmas 60, 62, 67 and 7.E. *)
From Thesis Require Export Definitions.RareFall Math.CoinBall Math.Learners.
From Thesis Require Import Proofs.Chapter5.Lemma33 Statements.Chapter7.HardInstances.

Theorem shi_lem_60 : Statements.lemma_60.
Proof.
  intros p q q_large p_range. destruct (shi_lem_33 p q q_large p_range) as [both <-]. split; [exact both |].
  intros x y x_range y_below. eapply Rlt_le_trans; [| apply (coin_kl_tangent x y); lra].
  pose proof (ln_increasing y q ltac:(lra) y_below) as heads.
  pose proof (ln_increasing (1 - q) (1 - y) ltac:(lra) ltac:(lra)) as tails.
  unfold coin_kl. rewrite !ln_div by lra. nra.
Qed.

Example shi_lem_60_witness : coin_kl 0 (1 / 2) > coin_kl (1 / 4) (1 / 2).
Proof. apply (shi_lem_60 (3 / 4) (1 / 2)); lra. Qed.

Lemma exp_6_8 : 27 <= exp 6 <= 729 /\ 81 <= exp 8 <= 6561.
Proof.
  assert (exp_2 : 3 <= exp 2 <= 9).
  { split; [generalize (exp_ineq1 2); lra |]. replace 2 with (1 + 1) by ring. rewrite exp_plus.
    generalize exp_le_3, (exp_pos 1). nra. }
  replace (exp 8) with (exp 2 ^ 4) by (cbn; rewrite Rmult_1_r, <- !exp_plus; f_equal; ring).
  replace (exp 6) with (exp 2 ^ 3) by (cbn; rewrite Rmult_1_r, <- !exp_plus; f_equal; ring).
  repeat split; [transitivity (3 ^ 3) | transitivity (9 ^ 3) | transitivity (3 ^ 4) | transitivity (9 ^ 4)];
    monotone.
Qed.

Lemma ln_inverse_ge_8 H a : 2 * exp 8 <= H -> 0 < a <= 2 * (1 / H) -> 8 <= ln (1 / a).
Proof.
  intros H_large a_range. pose proof (exp_pos 8) as pos. rewrite <- (ln_exp 8). apply ln_le; [exact pos |].
  transitivity (1 / (2 * (1 / H))); [| monotone]. replace (1 / _) with (H / 2) by (field; lra). lra.
Qed.

Lemma rare_sizes {H alpha Delta sigma} : rare H alpha Delta -> large_radius alpha Delta sigma ->
  162 <= H /\ 0 < alpha <= 1 / 162 /\ 0 < Delta <= alpha / 2 /\ 8 <= ln (1 / (alpha + Delta)) /\ 2 <= sigma.
Proof.
  intros (H_large & alpha_range & Delta_range) [radius _]. pose proof exp_6_8 as powers.
  pose proof (ln_inverse_ge_8 H (alpha + Delta) H_large ltac:(lra)) as l_large.
  assert (small : 1 / H <= 1 / 162) by monotone. lra.
Qed.

Section Coins.
  Context {H alpha Delta sigma : R} (is_rare : rare H alpha Delta) (radius : large_radius alpha Delta sigma).
  Let l := ln (1 / (alpha + Delta)).
  Let q := 1 - alpha - Delta.
  Let y := Delta / (alpha + Delta).
  Let sizes : 0 < Delta <= alpha / 2 /\ 39 / 40 <= q < 1 - alpha /\ 8 <= l /\ l - 6 <= sigma <= l - 4.
  Proof. generalize (rare_sizes is_rare radius), radius. unfold large_radius, q, l. lra. Qed.
  Let fall_eq : 1 - q = alpha + Delta.
  Proof. unfold q. ring. Qed.
  Let y_range : 0 < y <= 1.
  Proof. unfold y. split; [positivity | clear_denominators; lra]. Qed.
  Let ln_fall : ln (1 - q) = - l.
  Proof. unfold l. rewrite ln_div, ln_1, fall_eq; lra. Qed.

  Lemma slack z : 0 <= z <= q -> coin_kl z q <= coin_kl z (1 - alpha) - y * (q - z).
  Proof.
    intros z_range. etransitivity; [apply (coin_kl_shift z (1 - alpha)); lra |].
    replace ((1 - alpha - q) / (1 - q)) with y by (unfold y, q; field; lra).
    enough (y * (q - z) <= y * ((q - z) / q)) by lra. apply Rmult_le_compat_l; [lra |].
    clear_denominators. nra.
  Qed.

  Lemma safety_small : least_heads sigma q <= 3 / 4.
  Proof.
    apply least_heads_le; [lra |]. unfold coin_kl. rewrite !(ln_div _ q), (ln_div _ (1 - q)), ln_fall by lra.
    generalize (ln_le (3 / 4) q), (ln_le_tangent (1 - 3 / 4)). lra.
  Qed.

  Lemma safety_kept :
    least_heads sigma (1 - alpha) >= least_heads sigma q /\ least_heads sigma q >= 1 / (l / 2).
  Proof.
    split; apply Rle_ge, le_least_heads; try lra; intros z z_range near.
    - destruct (Rle_dec z q) as [below | above]; [| generalize safety_small; lra].
      apply least_heads_le; [lra |]. assert (0 <= y * (q - z)) by positivity. generalize (slack z). lra.
    - pose proof (coin_kl_tangent z (1 / 2) q z_range ltac:(lra) ltac:(lra)) as tangent.
      replace (1 - 1 / 2) with (1 / 2) in tangent by field.
      rewrite !ln_div, ln_1, ln_fall in tangent by lra.
      assert (sign : 0 <= z * - ln q) by (generalize (ln_le_tangent q); intros; positivity).
      pose proof ln_2_range as ln_2_small. replace (1 / (l / 2)) with (2 / l) by (field; lra).
      clear_denominators. lra.
  Qed.

  (** A row in the first ball has room to spare in the second. Spend it on a share of the certain fall. *)
  Lemma room_to_spare z : 0 < z <= 7 / 8 -> coin_kl z (1 - alpha) <= sigma ->
    least_heads sigma q <= (1 - y / 70) * z.
  Proof.
    intros z_range near. apply least_heads_le; [clear - z_range y_range; nra |].
    etransitivity; [apply coin_kl_chord; lra |]. rewrite fall_eq. fold l.
    assert (inside : coin_kl z q <= sigma - y / 10).
    { assert (0 <= y * (q - z - 1 / 10)) by positivity. generalize (slack z). lra. }
    transitivity ((1 - y / 70) * (sigma - y / 10) + y / 70 * (sigma + 6)); [monotone |].
    clear - y_range. nra.
  Qed.

  Lemma magnified : 1 / (l / 2) <= least_heads sigma (1 - alpha) ->
    least_heads sigma (1 - alpha) - least_heads sigma q >= y / (140 * sigma).
  Proof.
    intros kept. enough (least_heads sigma q + y / (140 * sigma) <= least_heads sigma (1 - alpha)) by lra.
    apply le_least_heads; try lra; intros z z_range near.
    assert (z_large : 1 / (2 * sigma) <= z).
    { transitivity (1 / (l / 2)); [monotone |]. generalize (least_heads_le _ _ z z_range near). lra. }
    assert (z_pos : 0 < 1 / (2 * sigma)) by positivity.
    replace (y / (140 * sigma)) with (y / 70 * (1 / (2 * sigma))) by (field; lra).
    assert (share : y / 70 * (1 / (2 * sigma)) <= y / 70 * z) by (apply Rmult_le_compat_l; lra).
    destruct (Rle_dec z (7 / 8)) as [small | large]; [generalize (room_to_spare z); lra |].
    assert (y / 70 * z <= 1 / 70 * 1) by monotone. generalize safety_small. lra.
  Qed.

  Lemma lowest_coin {S : finite} (safe fall : S) p :
    safe <> fall -> 0 < p < 1 -> lowest sigma (coin p safe fall) safe = least_heads sigma p.
  Proof.
    intros differ p_range.
    change (lowest _ ?row _) with (worst (KL sigma) row (fun s => indicator (s = safe))).
    rewrite worst_coin; try easy; try lra; case_indicators; congruence || lra.
  Qed.

  Lemma lowest_moves {S : finite} (safe : S) (phi : two) : safe <> second S ->
    lowest sigma (first_move safe alpha Delta phi (first S) phi) safe = least_heads sigma (1 - alpha) /\
    lowest sigma (first_move safe alpha Delta phi (first S) (negb phi)) safe = least_heads sigma q.
  Proof.
    intros differ. unfold first_move. rewrite !if_same, if_differ by now destruct phi.
    fold q. split; apply lowest_coin; easy || lra.
  Qed.
End Coins.

Lemma third_differs (S : finite) : 3 <= #|S| -> third S <> first S /\ third S <> second S.
Proof.
  unfold third, second, elements. pose proof (distinct S) as no_repeat.
  destruct (others S) as [| x [| y rest]]; [cbn; lra .. |]. intros _. cbn [hd tl].
  rewrite !NoDup_cons_iff in no_repeat. cbn [In] in no_repeat. tauto.
Qed.

Theorem shi_lem_62 : Statements.lemma_62.
Proof.
  intros S H alpha Delta sigma phi differ%second_ne_first is_rare radius. cbv beta zeta.
  unfold move_once. cbn [Nat.eqb].
  destruct (lowest_moves is_rare radius (first S) phi) as [-> ->]; [congruence | now apply (@safety_kept H)].
Qed.

Theorem shi_lem_67 : Statements.lemma_67.
Proof.
  intros S gamma alpha Delta sigma phi [_ differ]%third_differs _ is_rare radius. cbv beta zeta.
  destruct (lowest_moves is_rare radius _ phi differ) as [-> ->]. exact (safety_kept is_rare radius).
Qed.

Theorem book_7_e : Statements.lemma_7_e.
Proof.
  intros S safe fall H alpha Delta sigma differ is_rare radius.
  pose proof (rare_sizes is_rare radius) as sizes.
  rewrite !(lowest_coin is_rare radius) by (easy || lra). apply (magnified is_rare radius).
  destruct (finite_of_size 3) as [X three]; [lia |]. cbn [INR] in three.
  (* Lemma 67 speaks of these coins, whatever the states are called. *)
  assert (H_eq : 1 / (1 - (1 - 1 / H)) = H) by (field; lra). assert (0 < 1 / H) by positivity.
  destruct (shi_lem_67 X (1 - 1 / H) alpha Delta sigma true) as [ordered kept]; rewrite ?H_eq; auto; try lra.
  destruct (lowest_moves is_rare radius (third X) true) as [better worse]; [apply third_differs; lra | lra].
Qed.

(** The witnesses share a horizon of [10^5]. *)
Definition some_radius := ln (1 / (1 / 10 ^ 5 + 1 / 10 ^ 6)) - 5.

Lemma some_rare H : H = 10 ^ 5 ->
  rare H (1 / 10 ^ 5) (1 / 10 ^ 6) /\ large_radius (1 / 10 ^ 5) (1 / 10 ^ 6) some_radius.
Proof. intros ->. generalize exp_6_8. unfold rare, large_radius, some_radius. lra. Qed.

Lemma some_logarithm : 8 <= ln (1 / (1 / 10 ^ 5)) <= 17.
Proof.
  split; [apply (ln_inverse_ge_8 (10 ^ 5)); generalize exp_6_8; lra |].
  etransitivity; [apply (ln_le_digits _ 17) | cbn]; lra.
Qed.

Example shi_lem_62_witness :
  let least_safety a := lowest some_radius (@move_once two (1 / 10 ^ 5) (1 / 10 ^ 6) true 1 false a) false in
  least_safety true >= least_safety false.
Proof.
  destruct (power_of_ten 5) as [H [is_rare radius]%some_rare].
  refine (proj1 (shi_lem_62 two H _ _ _ true _ is_rare radius)). rewrite size_two. lra.
Qed.

Example shi_lem_67_witness : let S := one_more two in
  let least_safety a :=
    lowest some_radius (first_move (third S) (1 / 10 ^ 5) (1 / 10 ^ 6) true (first S) a) (third S) in
  least_safety true >= least_safety false.
Proof.
  destruct (some_rare (1 / (1 - (1 - 1 / 10 ^ 5)))) as [is_rare radius]; [field |].
  refine (proj1 (shi_lem_67 (one_more two) _ _ _ _ true _ _ is_rare radius));
    rewrite ?size_one_more, ?size_two; lra.
Qed.

Example book_7_e_witness :
  @lowest two some_radius (coin (1 - 1 / 10 ^ 5) true false) true
  - @lowest two some_radius (coin (1 - 1 / 10 ^ 5 - 1 / 10 ^ 6) true false) true
  >= 1 / 10 ^ 6 / (1 / 10 ^ 5 + 1 / 10 ^ 6) / (140 * some_radius).
Proof.
  destruct (some_rare _ eq_refl) as [is_rare radius].
  exact (book_7_e two true false _ _ _ _ Bool.diff_true_false is_rare radius).
Qed.
