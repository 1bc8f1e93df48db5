(** The guarantee of LCB-Q-Advantage. *)
From Thesis Require Export Proofs.Chapter4.Lemma12.

Lemma worst_step (x : nat -> R) (last : nat) : (1 <= last)%nat ->
  exists j, In j (range 1 last) /\ for_all h in range 1 last, x h <= x j.
Proof.
  induction 1 as [| n n_pos (j & j_in & worst)];
    [exists 1%nat; split; [apply in_eq | intros h [<- | []]; lra] |].
  rewrite range_snoc by lia. destruct (Rle_dec (x n.+1) (x j)); [exists j | exists n.+1].
  all: split; [apply in_or_app; cbn [In]; auto | intros h [earlier%worst | [<- | []]]%in_app_or; lra].
Qed.

Section Terms.
  Context {B : batch}.
  Hypothesis size : 2 <= SAT.
  Let SC := #|States| * C.
  Let alpha := H ^ 4 * SC * iota ^ 4.
  Let beta := sqrt (H ^ 3 * SC * K * iota ^ 5).

  Lemma minor_terms :
    fourth_root (H ^ 11 * SC ^ 3 * K) * iota ^ 2 <= 2 * (alpha + beta) /\ H ^ 3 * SC * iota ^ 3
      <= 2 * alpha /\
    sqrt (H ^ 3 * C * K * step_log) <= 6 * beta /\ H ^ 4 * C * sqrt #|States| * iota ^ 2 <= 4 * alpha.
  Proof.
    assert (SC_pos : 0 < SC) by (unfold SC; positivity). destruct (iota_large size) as (_ & _ & _ & short).
    repeat split.
    - rewrite Rmult_comm. unfold fourth_root. rewrite root_times by positivity.
      apply sqrt_le_of_square; [unfold alpha, beta; positivity |].
      transitivity (16 * alpha * beta); [| generalize (pow2_ge_0 (alpha - beta)); lra].
      rewrite root_times by positivity. apply root_le; unfold alpha; [positivity |].
      offer (grow size (H ^ 11 * SC ^ 3 * K * iota ^ 8) 0 0 0 5).
      assert (0 <= H ^ 11 * SC ^ 3 * K * iota ^ 8) by positivity. lra.
    - offer (grow size (H ^ 3 * SC * iota ^ 3) 1 0 0 1). unfold alpha. lra.
    - apply root_le; [lra |]. transitivity (H ^ 3 * C * K * (2 * iota)); [monotone |].
      offer (grow size (H ^ 3 * C * K * iota) 0 1 0 4). assert (0 <= H ^ 3 * C * K * iota) by positivity.
      unfold SC. lra.
    - transitivity (H ^ 4 * C * #|States| * iota ^ 2).
      + monotone. generalize (card_ge_1 States); intros. apply sqrt_le_of_square; nra.
      + offer (grow size (H ^ 4 * C * #|States| * iota ^ 2) 0 0 0 2). unfold alpha, SC. lra.
  Qed.

  Lemma self_bounding k D : 0 <= k -> 0 <= D -> k * sqrt (H ^ 4 * SC * iota ^ 3 * D) <= D / 2 + k ^ 2 * alpha.
  Proof.
    intros k_nonneg D_nonneg. assert (SC_pos : 0 < SC) by (unfold SC; positivity). rewrite root_times by easy.
    apply sqrt_le_of_square; [unfold alpha; positivity |].
    offer (grow size (k ^ 2 * (H ^ 4 * SC * iota ^ 3 * D)) 0 0 0 1).
    generalize (pow2_ge_0 (D / 2 - k ^ 2 * alpha)). unfold alpha. lra.
  Qed.
End Terms.

Theorem shi_thm_3 : Statements.theorem_3.
Proof.
  intros B c_b large T. pose proof delta_range. destruct (Rlt_dec SAT 2) as [tiny | size%Rnot_lt_le].
  { apply Rle_ge, likely_always; [lra |]. intros data pi _. rewrite loss_one_action by easy.
    unfold T. positivity. }
  apply (from_likely (likely_and data_size (likely_and (as_likely (shi_lem_10 B c_b large))
    (likely_and (as_likely (shi_lem_11 B c_b (60 * c_b) large (Rle_refl _)))
                (as_likely (shi_lem_12 B c_b (60 * c_b) large ltac:(lra) size)))))); [lra |].
  intros data (length & safe%so_far_now & recursion & first & second & third) pi best.
  specialize (safe pi best).
  pose proof (adv_rising c_b) as up.
  destruct (worst_step (fun h => deficit (adv_value c_b) h data) H some_steps) as
    (j & [j_in _]%next_step & worst).
  assert (unrolled : deficit (adv_value c_b) j data
    <= \sum_(h in range 1 H) growth H h * (J_1 c_b h data + J_2 c_b h data + adv_slack (60 * c_b))).
  { apply (unroll_steps (fun h => deficit (adv_value c_b) h data)); [now apply deficit_end | | easy].
    intros h h_in.
    destruct (J_nonneg c_b large h data).
    split; [unfold adv_slack; positivity | generalize (recursion h h_in); lra]. }
  do 2 rewrite (sum_ext _ _ _ (fun h _ => Rmult_plus_distr_l (growth H h) _ _)), sum_plus in unrolled.
  specialize (second _ worst). specialize (worst 1%nat (proj2 (in_range _ _ _) (conj (le_n 1) some_steps))).
  pose proof (self_bounding size (4000 * c_b) _ ltac:(lra)
    (proj1 (deficit_range _ up (pessimistic_below _ safe) j_in))) as solved.
  apply (loss_le_deficit _ up) in safe. rewrite length in safe.
  destruct (minor_terms size) as (one & two & three & four).
  apply (Rmult_le_compat_l c_b) in one, two, four; [| lra ..]. apply (Rmult_le_reg_l K); [positivity |].
  set (alpha := H ^ 4 * (#|States| * C) * iota ^ 4) in *.
  set (beta := sqrt (H ^ 3 * (#|States| * C) * K * iota ^ 5)) in *.
  assert (terms : 0 <= alpha /\ 0 <= beta) by (unfold alpha, beta; positivity).
  transitivity (4 * 10 ^ 7 * c_b ^ 2 * (beta + alpha)).
  - assert (0 <= (c_b - 5000) * c_b * alpha /\ 0 <= (c_b - 5000) * c_b * beta /\ 0 <= (c_b - 5000) * beta /\
      0 <= c_b * alpha) by positivity. lra.
  - unfold alpha, beta. replace (H ^ 3 * _ * K * _) with (K ^ 2 * (H ^ 4 * #|States| * C * iota ^ 5 / T))
      by (unfold T; field; positivity).
    rewrite <- root_times by positivity. right. unfold T. field. positivity.
Qed.
