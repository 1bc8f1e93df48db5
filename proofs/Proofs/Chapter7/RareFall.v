(** What the two lower bounds share: the first move, its divergence, and the choice of the gap. *)
From Thesis Require Export Definitions.Rarest Proofs.Chapter5.Fall Proofs.Chapter7.RareCoins.

Lemma rare_reward_range {S : finite} (safe s : S) a : 0 <= rare_reward safe s a <= 1.
Proof. unfold rare_reward. destruct (_ || _)%bool; lra. Qed.

Lemma rarest_at_least {S : finite} (p : distr S) c :
  c <= 1 -> (forall s, p s = 0 \/ c <= p s) -> c <= rarest p.
Proof. intros c_small masses. apply le_minimum; intros s. specialize (masses s). destruct Rle_dec; lra. Qed.

Lemma rarest_of_point {S : finite} (x : S) c : c <= 1 -> c <= rarest (certainly x).
Proof.
  intros c_small. apply rarest_at_least; [easy |]. intros s. rewrite mass_certainly. case_indicators; lra.
Qed.

Lemma share_range {S : finite} C : 4 / #|S| <= C -> 0 < C /\ 0 < 1 / (C * #|S|) <= 1 / 4.
Proof.
  intros C_large. assert (C_pos : 0 < C) by (eapply Rlt_le_trans; [| exact C_large]; positivity).
  repeat split; try positivity.
  transitivity (1 / (4 / #|S| * #|S|)); [monotone | apply Req_le; field; positivity].
Qed.

Lemma absorbing {S : finite} (safe s : S) alpha Delta phi a :
  s <> first S -> s = second S \/ s = safe -> first_move safe alpha Delta phi s a = certainly s.
Proof. intros not_top stays. unfold first_move. case_indicators; cbn [orb]; tauto. Qed.

Section FirstMove.
  Context {H alpha Delta sigma : R} (is_rare : rare H alpha Delta) (radius : large_radius alpha Delta sigma).
  Context {S : finite} (safe : S) (differ : safe <> second S).
  Let sizes := rare_sizes is_rare radius.
  Let P := first_move safe alpha Delta.
  Implicit Types phi a : two.

  (** The adversary's chance of safety, for a policy that takes the better action with probability [w]. *)
  Definition safety w := w * least_heads sigma (1 - alpha) + (1 - w) * least_heads sigma (1 - alpha - Delta).

  Lemma top_ball phi a q : KL sigma (P phi (first S) a) q ->
    forall V, E q V = q safe * V safe + (1 - q safe) * V (second S).
  Proof.
    unfold P, first_move. rewrite if_same. intros near.
    eapply (coin_ball differ); [| exact near]. case_indicators; lra.
  Qed.

  Lemma worst_top phi (d : distr two) V : V (second S) = 0 -> 0 <= V safe ->
    E[a ~ d](worst (KL sigma) (P phi (first S) a) V) = safety (d phi) * V safe.
  Proof.
    intros fallen worth. unfold safety. rewrite (E_right_or_wrong d phi _
      (least_heads sigma (1 - alpha) * V safe) (least_heads sigma (1 - alpha - Delta) * V safe)); [ring |].
    intros a. unfold P, first_move. rewrite if_same.
    case_indicators; rewrite worst_coin, fallen; easy || lra.
  Qed.

  Lemma worst_elsewhere phi s (d : distr two) V : s <> first S -> V (second S) = 0 -> s = safe \/ V s = 0 ->
    E[a ~ d](worst (KL sigma) (P phi s a) V) = V s.
  Proof.
    intros not_top fallen worthless. rewrite <- (E_const d (V s)). apply E_ext; intros a.
    unfold P, first_move. rewrite if_differ by easy.
    case_indicators; cbn [orb]; try (apply worst_point; lra). destruct worthless as [? | zero]; [easy |].
    rewrite worst_coin, fallen, zero; easy || lra.
  Qed.

  Lemma rarest_move phi s : alpha <= rarest (P phi s phi) /\ alpha = rarest (P phi (first S) phi).
  Proof.
    assert (coins : forall p (x y : S), alpha <= p <= 1 - alpha -> alpha <= rarest (coin p x y)).
    { intros p x y p_range. apply rarest_at_least; [lra |]. intros z. rewrite mass_coin by lra.
      case_indicators; lra. }
    unfold P, first_move. rewrite !if_same. split.
    - destruct (same s (first S)); [apply coins; lra |].
      destruct (_ || _)%bool; [apply rarest_of_point | apply coins]; lra.
    - apply Rle_antisym; [apply coins; lra |]. etransitivity; [apply (minimum_le _ (second S)) |].
      cbv beta. rewrite mass_coin by lra. case_indicators; try easy. destruct Rle_dec; lra.
  Qed.

  (** Only the rows of state 0 tell the models apart. *)
  Lemma kl_move s a :
    kl_le (P false s a) (P true s a) (Delta ^ 2 / ((1 - alpha) * alpha) * indicator (s = first S)).
  Proof.
    destruct (shi_lem_60 (1 - alpha) (1 - alpha - Delta)) as [both _]; try lra.
    replace (1 - alpha - (1 - alpha - Delta)) with Delta in both by ring.
    replace (1 - (1 - alpha)) with alpha in both by ring.
    unfold P, first_move, indicator. fold (same s (first S)).
    destruct (same s (first S)); [| rewrite Rmult_0_r; apply kl_refl].
    destruct a; case_indicators; try easy; (eapply kl_weaken; [apply kl_coin |]); lra.
  Qed.
End FirstMove.

(** The gap that the theorems choose. It is in range, it costs more than [2 epsilon], and it hides. *)
Lemma choose_gap H alpha sigma epsilon :
  2 * exp 8 <= H -> 0 < alpha <= 1 / H -> ln (1 / alpha) - 6 <= sigma <= ln (1 / alpha) - 5 ->
  0 < epsilon <= H / (384 * exp 6 * ln (1 / alpha)) ->
  exists Delta, rare H alpha Delta /\ large_radius alpha Delta sigma /\
    2 * epsilon < (H - 1) * (Delta / (alpha + Delta) / (140 * sigma)) /\
    4 / 10 ^ 6 * H ^ 2 / (alpha * sigma ^ 2 * epsilon ^ 2) * (Delta ^ 2 / ((1 - alpha) * alpha)) <= ln 2.
Proof.
  intros H_large alpha_range sigma_range epsilon_range. pose proof exp_6_8 as powers.
  pose proof (ln_inverse_ge_8 H alpha H_large ltac:(lra)) as l_large.
  assert (alpha_small : 1 / H <= 1 / 162) by monotone. set (y := 300 * sigma * epsilon / H).
  assert (y_range : 0 < y <= 3 / 100).
  { unfold y. split; [positivity |].
    transitivity (300 * ln (1 / alpha) * (H / (384 * exp 6 * ln (1 / alpha))) / H); [monotone |].
    transitivity (300 / (384 * exp 6)); [apply Req_le; field; lra | clear_denominators; lra]. }
  exists (alpha * y). split; [| split; [| split]].
  - repeat split; try lra; [positivity | clear - alpha_range y_range; nra].
  - unfold large_radius. replace (1 / (alpha + alpha * y)) with (1 / alpha / (1 + y)) by (field; positivity).
    rewrite (ln_div (1 / alpha)) by positivity. generalize (ln_le_tangent (1 + y)), (ln_pos (1 + y)). lra.
  - replace (alpha * y / (alpha + alpha * y)) with (300 * sigma * epsilon / H / (1 + y))
      by (fold y; field; positivity).
    replace ((H - 1) * _) with (15 / 7 * (1 - 1 / H) / (1 + y) * epsilon) by (field; lra).
    apply Rmult_lt_compat_r; [lra |]. set (h := 1 / H) in *. set (k := 15 / 7 * (1 - h)).
    assert (k_large : 21 / 10 <= k) by (unfold k; lra). clearbody k y. clear_denominators. lra.
  - transitivity (36 / 100 / (1 - alpha)); [apply Req_le; unfold y; field; lra |].
    transitivity (36 / 100 / (9 / 10)); [monotone | generalize ln_2_range; lra].
Qed.

(** Whatever a policy does in state 0, it takes the wrong action at least half the time in one model. *)
Lemma wrong_somewhere (d : distr two) cost epsilon : 0 < epsilon -> 2 * epsilon < cost ->
  (1 - d false) * cost > epsilon \/ (1 - d true) * cost > epsilon.
Proof. intros epsilon_pos costly. generalize (mass_negb d false). cbn [negb]. intros ->. lra. Qed.
