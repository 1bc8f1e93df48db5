(** Counting independent draws: Lemmas 58, 59 and 66. *)
From Coq Require Import Classical_Prop.
From Thesis Require Export Math.Counts Proofs.Chapter7.Dual.
From Thesis Require Import Math.Coverage Statements.Chapter7.Counts.
From Thesis Require Proofs.Chapter5.Lemma19.
From Thesis Require Import Proofs.Tools.Concentration.

Lemma all_draws {X} (d : distr X) n P : Pr (iid d n) (Forall P) = Pr d P ^ n.
Proof.
  unfold Pr. induction n as [| n IH]; cbn [iid pow].
  { rewrite E_certainly. case_indicators; [lra | now destruct n]. }
  rewrite E_in_turn, <- IH, <- E_scale. apply E_ext; intros xs. rewrite Rmult_comm, <- E_scale.
  apply E_ext; intros x. generalize (Forall_cons_iff P x xs). case_indicators; tauto || lra.
Qed.

Lemma never_drawn {X} (d : distr X) (n : nat) x :
  n * d x = 0 -> likely (iid d n) 0 (fun xs => INR (occurrences xs x) = 0).
Proof.
  intros no_mean. apply (likely_impl (a := 0) (P := Forall (fun y => y <> x))); [| lra |].
  - unfold likely. rewrite all_draws, (Pr_complement d (fun y => y = x)) by easy. fold (mass d x).
    apply Rmult_integral in no_mean as [->%(INR_eq n 0) | ->]; rewrite !Rminus_0_r, ?pow1; cbn; lra.
  - intros xs absent. rewrite occurrences_as_sum.
    induction absent; cbn [sum]; [| rewrite IHabsent; case_indicators];
      easy || lra.
Qed.

Theorem shi_lem_58 : Statements.lemma_58.
Proof.
  intros S p V P_min delta n delta_range P_range P_le n_large. apply Rle_ge. set (m := least_value p V).
  assert (above : likely p 0 (fun x => m <= V x)).
  { unfold likely. rewrite Rminus_0_r, <- (E_const p 1).
    apply E_le_on_support; intros x ?%(least_value_le p V). case_indicators; easy || lra. }
  apply (likely_given (iid_sure p n _ above)), (likely_impl (a := delta) (P := Exists (fun x => V x = m)));
    [| lra | intros xs; now rewrite Exists_exists, Forall_forall].
  pose proof (Pr_complement (iid p n) _ _ (Forall_Exists_neg (fun x => V x = m))) as missed.
  rewrite all_draws, (Pr_complement p (fun x => V x = m)) in missed by easy.
  assert (chance : P_min <= Pr[x ~ p](V x = m) <= 1).
  { split; [| apply E_at_most; intros x; case_indicators; lra].
    unfold m. destruct (least_value_attained p V) as (x & possible & ->). auto. }
  enough ((1 - Pr[x ~ p](V x = m)) ^ n <= delta / 2) by (unfold likely; lra).
  transitivity ((1 - P_min) ^ n); [monotone |].
  rewrite <- (exp_ln (_ ^ n)), <- (exp_ln (delta / 2)), ln_pow by positivity. apply exp_le.
  assert (negative : ln (1 - P_min) < 0) by (rewrite <- ln_1; apply ln_increasing; lra).
  transitivity (- ln (2 / delta) / ln (1 - P_min) * ln (1 - P_min)); [nra |].
  rewrite !ln_div by lra. apply Req_le. field. lra.
Qed.

Example shi_lem_58_witness :
  Pr[xs ~ iid (bet (1 / 2)) 8](exists x, In x xs /\ prize x = least_value (bet (1 / 2)) prize) >= 1 - 1 / 128.
Proof.
  apply Rle_ge. eapply likely_impl;
    [apply Rge_le, (shi_lem_58 two _ prize (1 / 2) (1 / 128)); try lra | lra | now intros ? []].
  - intros x _. unfold Pr, bet. rewrite E_coin by lra. destruct x; case_indicators; congruence || lra.
  - replace (2 / (1 / 128)) with (2 ^ 8) by lra. replace (1 - 1 / 2) with (/ 2) by lra.
    rewrite ln_pow, ln_Rinv by lra. apply Req_ge. field. generalize ln_2_range. lra.
Qed.

Theorem shi_lem_59r : Statements.lemma_59r.
Proof.
  intros X d x n t n_large [t_nonneg t_le]. set (risk := exp _).
  enough (close : likely (iid d n) (2 * risk) (fun xs => ~ Rabs (occurrences xs x / n - d x) >= d x * t)).
  { unfold likely in close. rewrite (Pr_complement _ _ _ (fun xs => iff_refl _)) in close. lra. }
  destruct t_nonneg as [t_pos | <-].
  2: { apply likely_trivial. unfold risk. replace (- _) with 0 by lra. rewrite exp_0. lra. }
  assert (hit : forall y, 0 <= indicator (y = x) <= 1) by (intros y; case_indicators; lra).
  destruct (book_t_f _ d _ t n hit t_pos) as [lower upper].
  pose proof (likely_and (as_likely lower) (as_likely upper)) as both.
  change (E d _) with (d x) in both. apply (likely_impl both).
  - assert (0 <= t ^ 2 * (n * d x)) by positivity.
    assert (t ^ 2 * (n * d x) / 3 <= t ^ 2 * (n * d x) / (2 + 2 * t / 3)) by monotone.
    replace (2 * risk) with (risk + risk) by ring. unfold risk. monotone.
  - intros xs. rewrite <- occurrences_as_sum. intros between. apply Rlt_not_ge, Rabs_def1.
    all: apply (Rmult_lt_reg_r n); [lra |]; field_simplify; lra.
Qed.

(** Lemma 59R, as an event that is likely. *)
Lemma relative_error {X} (d : distr X) x (n : nat) t L : 1 <= n -> 0 <= t <= 1 -> 3 * L <= n * d x * t ^ 2 ->
  likely (iid d n) (2 * exp (- L)) (fun xs => Rabs (occurrences xs x / n - d x) <= t * d x).
Proof.
  intros n_large t_range enough. pose proof (shi_lem_59r X d x n t n_large t_range) as tail.
  assert (exp (- (n * d x * t ^ 2 / 3)) <= exp (- L)) by monotone.
  apply (likely_impl (a := 2 * exp (- L)) (P := fun xs => ~ Rabs (occurrences xs x / n - d x) >= d x * t));
    [| lra | intros xs; lra].
  unfold likely. rewrite (Pr_complement _ _ _ (fun xs => iff_refl _)). lra.
Qed.

Example shi_lem_59r_witness (n : nat) : 1 <= n ->
  Pr[xs ~ iid (bet (1 / 2)) n](Rabs (occurrences xs true / n - bet (1 / 2) true) >= bet (1 / 2) true *
    (1 / 10))
  <= 2 * exp (- (n / 600)).
Proof.
  intros n_large. etransitivity; [apply shi_lem_59r; lra |]. rewrite bet_mass by lra. monotone.
Qed.

(** One toss of a fair coin is always 1/2 from its mean. *)
Theorem shi_lem_59_refuted : ~ Statements.lemma_59.
Proof.
  intros (c & c_pos & printed). specialize (printed two (bet (1 / 2)) true 1%nat 1 (Rle_refl 1) ltac:(lra)).
  rewrite bet_mass in printed by lra. cbn [INR] in printed.
  pose proof (exp_increasing (- (c * 1 * (1 / 2) * 1 ^ 2)) 0 ltac:(lra)) as small. rewrite exp_0 in small.
  set (far := fun xs : list two => _ >= _) in printed.
  enough (sure : likely (iid (bet (1 / 2)) 1) 0 far) by (unfold likely in sure; lra).
  unfold far.
  apply likely_sure; intros xs. destruct (occurrences xs true) as [| k].
  - cbn [INR]. rewrite Rabs_left; lra.
  - rewrite S_INR, Rabs_pos_eq; generalize (pos_INR k); lra.
Qed.

Theorem shi_lem_66 : Statements.lemma_66.
Proof.
  intros S A d_b N delta delta_range N_large. apply Rle_ge.
  apply (likely_impl (Rge_le _ _ (Lemma19.shi_lem_19 S A d_b N delta delta_range N_large))); [lra |].
  intros pairs often s a. apply (Rge_trans _ _ _) with (2 := often s a), Rle_ge, Rle_max_compat_l.
  monotone. generalize (card_ge_1 S). nra.
Qed.

Example shi_lem_66_witness (N : nat) : 2 <= N ->
  Pr[pairs ~ iid all_pairs N](forall s a : two,
    Rmax (occurrences pairs (s, a)) (2 / 3 * ln (N * #|two| / (1 / 10))) >= N * all_pairs (s, a) / 12)
  >= 1 - 1 / 10.
Proof. apply (shi_lem_66 two two). lra. Qed.
