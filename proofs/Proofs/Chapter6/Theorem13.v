(** The lower bounds under chi-square. *)
From Coq Require Import ZArith.
From Thesis Require Export Proofs.Chapter6.Theorem11 Proofs.Chapter6.WorstCoin.
From Thesis Require Import Statements.Chapter6.LowerChiSquare.

(** (D.226), at the weight [1 / 2]. *)
Lemma ChiSquare_decisive {S : finite} A gamma sigma epsilon p q :
  let p_low := worst_success (@ChiSquare S sigma) p in
  let q_low := worst_success (@ChiSquare S sigma) q in
  2 <= #|S| -> 0 < sigma -> 0 < q < p -> p < 1 -> 0 <= q_low <= p_low ->
  epsilon * (1 - gamma + gamma * p_low) ^ 2 < gamma * ((p_low - q_low) / 2) ->
  decisive A (@ChiSquare S sigma) gamma epsilon p q.
Proof.
  intros p_low q_low two_states sigma_pos q_range p_small low_range small M phi pi reward_eq kernel_eq wrong.
  destruct (shi_lem_54 S A gamma sigma p q phi M) as (-> & -> & _); auto. fold p_low q_low.
  pose proof (discount_range M) as gamma_range. set (z := p_low * _ + _). clearbody p_low q_low.
  assert (z_range : q_low <= z <= (p_low + q_low) / 2).
  { generalize (mass_range (pi (first S)) phi). unfold z. clear - wrong low_range. nra. }
  apply Rlt_le_trans with
    (gamma * ((p_low - q_low) / 2) / ((1 - gamma + gamma * p_low) * (1 - gamma + gamma * p_low))).
  - clear_denominators. lra.
  - transitivity (gamma * (p_low - z) / ((1 - gamma + gamma * p_low) * (1 - gamma + gamma * z))).
    + apply fraction_le; split; positivity || monotone.
    + apply Req_le. field. clearbody z. clear - z_range gamma_range low_range. repeat split; nra.
Qed.

Lemma coin_kl_both p q :
  0 < q < p -> p < 1 -> coin_kl p q + coin_kl q p <= (p - q) ^ 2 * (1 / q + 1 / (1 - p)).
Proof.
  intros q_range p_small. transitivity ((p - q) * (ln (p / q) + ln ((1 - q) / (1 - p)))).
  - unfold coin_kl. rewrite !ln_div; lra.
  - transitivity ((p - q) * ((p / q - 1) + ((1 - q) / (1 - p) - 1))); [| apply Req_le; field; lra].
    monotone; apply ln_le_tangent; positivity.
Qed.

Lemma hump h epsilon y :
  0 < h -> 0 < epsilon -> h * epsilon <= 1 / 32 -> 3 * h ^ 2 * epsilon <= y <= 3 / 4 * h ->
  epsilon * (h + y) ^ 2 < y / 2.
Proof.
  intros h_pos epsilon_pos epsilon_small y_range. assert (scale_pos : 0 < h ^ 2 * epsilon) by positivity.
  destruct (Rle_dec y (h / 5)) as [low | high].
  - apply Rle_lt_trans with (epsilon * (6 / 5 * h) ^ 2); [monotone | lra].
  - apply Rle_lt_trans with (epsilon * (7 / 4 * h) ^ 2); [monotone | nra].
Qed.

Theorem book_6_k : Statements.lemma_6_k.
Proof.
  intros S A gamma sigma epsilon q p two_states gamma_range sigma_pos [epsilon_pos epsilon_le].
  set (t := 8 * (1 - gamma) ^ 2 * epsilon) in *. assert (t_pos : 0 < t) by (unfold t; positivity).
  assert (epsilon_small : (1 - gamma) * epsilon <= 1 / 32).
  { transitivity ((1 - gamma) * (1 / (32 * (1 - gamma)))); [monotone | apply Req_le; field; lra]. }
  assert (t_small : t <= (1 - gamma) / 4) by (unfold t; clear - epsilon_small gamma_range; nra).
  assert (coins : 0 < q < p /\ 15 / 16 / (1 + sigma) <= 1 - p).
  { unfold p, q. clearbody t. clear - t_pos t_small gamma_range sigma_pos.
    repeat split; clear_denominators; nra. }
  assert (rest_pos : 0 < 15 / 16 / (1 + sigma)) by positivity. split; [lra | split; [lra | split]].
  - destruct (shi_lem_53 S gamma sigma q (t / (1 + sigma))) as [_ wide]; try positivity.
    destruct wide as (q_zero & p_large & p_small); [reflexivity | clear_denominators; nra |].
    fold p in p_large, p_small.
    replace (_ * (t / _)) with (t / 2) in p_large by (field; lra).
    assert (factor : (3 + sigma) * (t / (1 + sigma)) <= 3 * t).
    { apply (Rmult_le_reg_r (1 + sigma)); [lra |]. field_simplify; nra. }
    apply ChiSquare_decisive; try lra. rewrite q_zero. set (p_low := worst_success _ p) in *.
    apply Rlt_le_trans with (gamma * p_low / 2); [apply hump | ]; try lra. split.
    + transitivity (3 / 4 * (t / 2)); [unfold t |]; monotone.
    + transitivity (1 * (3 * t)); monotone.
  - etransitivity; [apply coin_kl_both; lra |].
    transitivity ((p - q) ^ 2 * (16 / 15 / q + 1 / (15 / 16 / (1 + sigma)))); [monotone |].
    transitivity (1024 / 15 * (1 - gamma) ^ 4 * epsilon ^ 2 / sigma);
      [apply Req_le; unfold p, q, t; field; lra | monotone].
Qed.

Example book_6_k_witness : exists p q, decisive two (@ChiSquare two 1) (3 / 4) (1 / 10) p q.
Proof. do 2 eexists. apply (book_6_k two two (3 / 4) 1 (1 / 10)); rewrite ?size_two; lra. Qed.

Theorem book_6_b : Statements.proposition_6_b.
Proof.
  intros S A gamma sigma epsilon N two_states two_actions gamma_range sigma_pos epsilon_range few.
  destruct (book_6_k S A gamma sigma epsilon) as (q_range & p_small & costly & close); auto.
  eapply book_6_i; [.. | exact costly |]; try lra. etransitivity; [| apply (proj1 ln_2_digits)].
  etransitivity; [apply Rmult_le_compat_l, close; positivity |].
  etransitivity; [apply Rmult_le_compat_r, few; positivity | apply Req_le; field; lra].
Qed.

Example book_6_b_witness : too_few two (@ChiSquare two 1) (3 / 4) (1 / 10) 200.
Proof. apply book_6_b; rewrite ?size_two, ?INR_IZR_INZ; cbn [Z.of_nat Pos.of_succ_nat Pos.succ]; lra. Qed.

Lemma small_radius (S A : finite) gamma sigma epsilon (N : nat) :
  2 <= #|S| -> 2 <= #|A| -> 3 / 4 <= gamma < 1 -> 0 < sigma < (1 - gamma) / 4 ->
  0 < epsilon <= 1 / 72 * (1 / (1 - gamma)) -> N <= ln 2 / (1296 * (1 - gamma) ^ 3 * epsilon ^ 2) ->
  too_few A (@ChiSquare S sigma) gamma epsilon N.
Proof.
  intros two_states two_actions gamma_range sigma_range epsilon_range few.
  set (Delta := 18 * (1 - gamma) ^ 2 * epsilon). assert (Delta_range : 0 < Delta <= (1 - gamma) / 4).
  { unfold Delta. split; [positivity |].
    transitivity (18 * (1 - gamma) ^ 2 * (1 / 72 * (1 / (1 - gamma)))); [monotone | apply Req_le; field; lra].
    }
  apply (book_6_i S A _ gamma epsilon (1 - gamma + Delta) (1 - gamma)); try lra.
  - destruct (shi_lem_53 S gamma sigma (1 - gamma) Delta) as [(q_range & p_range & p_small) _]; try lra.
    apply ChiSquare_decisive; try lra. set (p_low := worst_success _ (_ + _)) in *.
    assert (below : 0 <= gamma * p_low < 5 / 4 * (1 - gamma)) by (clear few epsilon_range; split; nra).
    apply Rlt_le_trans with (epsilon * (9 / 4 * (1 - gamma)) ^ 2);
      [apply Rmult_lt_compat_l; clear - epsilon_range below gamma_range; nra |].
    transitivity (3 / 4 * (3 / 4 * Delta / 2)); [unfold Delta |]; monotone.
  - destruct (close_coins (1 - gamma + Delta) (1 - gamma) ((1 - gamma) * (1 / 2))) as [one_way other_way];
      try lra.
    { split; monotone. }
    replace (_ ^ 2 / _) with (648 * (1 - gamma) ^ 3 * epsilon ^ 2) in one_way, other_way
      by (unfold Delta; field; lra).
    transitivity (N * (1296 * (1 - gamma) ^ 3 * epsilon ^ 2)); [monotone |].
    etransitivity; [apply Rmult_le_compat_r, few; positivity | apply Req_le; field; lra].
Qed.

Theorem shi_thm_13 : Statements.theorem_13.
Proof.
  intros S A gamma sigma epsilon N c_3 c_4 two_states two_actions gamma_range sigma_pos epsilon_pos.
  unfold c_3, c_4. intros [(sigma_small & epsilon_small & few) | (_ & epsilon_small & few)].
  - apply small_radius; try lra. apply (per_pair S A), (Rle_trans _ _ _ few), Req_le. field. lra.
  - assert (maximum_le : Rmax (1 / ((1 + sigma) * (1 - gamma))) 1 <= 1 / (1 - gamma)).
    { clear - gamma_range sigma_pos. apply Rmax_lub; clear_denominators; nra. }
    assert (le_minimum : (1 - gamma) ^ 4 <= Rmin 1 ((1 - gamma) ^ 4 * (1 + sigma) ^ 4)).
    { apply Rmin_glb; [transitivity (1 ^ 4) | transitivity ((1 - gamma) ^ 4 * 1 ^ 4)]; monotone. }
    apply book_6_b; try lra.
    + split; [lra |]. transitivity (1 / 32 * (1 / (1 - gamma))); [| apply Req_le; field; lra].
      assert (0 < 1 / (1 - gamma)) by positivity. lra.
    + apply (per_pair S A), (Rle_trans _ _ _ few). pose proof ln_2_range as ln_2_range.
      transitivity (1 / 100 * (sigma * #|S| * #|A| / ((1 - gamma) ^ 4 * epsilon ^ 2)));
        [monotone | apply Req_le; field; lra].
Qed.

Example shi_thm_13_witness : too_few two (@ChiSquare two (1 / 20)) (3 / 4) (1 / 100) 200.
Proof.
  apply shi_thm_13; rewrite ?size_two; try lra. left. rewrite INR_IZR_INZ.
  cbn [Z.of_nat Pos.of_succ_nat Pos.succ].
  generalize ln_2_range. lra.
Qed.
