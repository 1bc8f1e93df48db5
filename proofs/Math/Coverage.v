(** What clipped coverage gives for a deterministic target policy. *)
From Thesis Require Export Definitions.Coverage Math.Expectation.

(** The only use of coverage: a loss of [k / d_b s] in each state costs [2 k S C] on average. *)
Lemma coverage {S : finite} (d : distr S) (d_b loss : S -> R) C k :
  0 < C -> 0 <= k -> (forall s, Rmin (d s) (1 / #|S|) <= C * d_b s) ->
  (forall s, 0 < d_b s -> loss s <= k / d_b s) -> E d loss <= k * (2 * #|S| * C).
Proof.
  intros C_pos k_nonneg covered loss_le. pose proof (card_pos S) as S_pos.
  transitivity (\sum_(s in S) (k * C + k * C * #|S| * (d s * 1))).
  2: { rewrite sum_plus, sum_const, sum_scale, <- (E_as_sum d (fun _ => 1)), E_const. lra. }
  rewrite E_as_sum. apply sum_le; intros s _. specialize (covered s).
  destruct (mass_nonneg d s) as [visited | <-]; [| rewrite Rmult_0_l; positivity].
  assert (d_b_pos : 0 < d_b s) by (enough (0 < Rmin (d s) (1 / #|S|)) by nra; positivity).
  assert (ratio : d s / d_b s <= C + C * #|S| * d s).
  { assert (scale_pos : 0 < #|S| * d s) by positivity.
    clear_denominators. revert covered. apply Rmin_case; intros covered; [nra |].
    transitivity (#|S| * d s * (1 / #|S|)); [apply Req_le; field; lra | nra]. }
  transitivity (d s * (k / d_b s)); [monotone; auto | nra].
Qed.

Lemma covered_states {S A : finite} (d : distr S) (choice : S -> A) (d_star d_b : S * A -> R) C :
  (forall s, d_star (s, choice s) = d s) -> covers_clipped C d_star d_b ->
  forall s, Rmin (d s) (1 / #|S|) <= C * d_b (s, choice s).
Proof. intros d_eq covered s. rewrite <- d_eq. apply covered. Qed.

Lemma coefficient_pos {S : finite} (d : distr S) (d_b : S -> R) C :
  (forall s, 0 <= d_b s) -> (forall s, Rmin (d s) (1 / #|S|) <= C * d_b s) -> 0 < C.
Proof.
  intros d_b_nonneg covered. apply Rnot_le_lt; intros C_nonpos.
  enough (\sum_(s in S) d s <= \sum_(s in S) 0) as total by (rewrite mass_total, sum_const in total; lra).
  apply sum_le; intros s _. apply Rnot_lt_le; intros visited.
  assert (0 < Rmin (d s) (1 / #|S|)) by positivity. generalize (covered s), (d_b_nonneg s). nra.
Qed.

(** For the witnesses: data that are spread evenly cover every policy. *)
Definition all_pairs : distr (two * two) :=
  uniform (true, true) [(true, false); (false, true); (false, false)].

Lemma all_pairs_mass s a : all_pairs (s, a) = 1 / 4.
Proof. unfold mass, Pr. destruct s, a; cbn; case_indicators; congruence || lra. Qed.

Lemma all_pairs_cover d_star : covers_clipped (S := two) (A := two) 2 d_star all_pairs.
Proof. intros s a. rewrite all_pairs_mass. etransitivity; [apply Rmin_r | cbn; lra]. Qed.
