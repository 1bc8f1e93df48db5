(** LCB-Q: Lemmas 7 to 9, and Theorem 2. *)
From Thesis Require Export Proofs.Chapter4.Recursion Statements.Chapter4.LCBQ.

Section Learner.
  Context {B : batch} (c_b : R).
  Implicit Types past data : episodes.
  Let row past := lcb_q H c_b iota (reward M) past.

  Lemma lcb_rising : rising (lcb_value c_b).
  Proof.
    split; [reflexivity | |].
    - intros past s. induction past as [| e past IH]; [reflexivity |]. unfold lcb_value.
      cbn [lcb_q fold_right].
      unfold read_episode at 1. destruct (Nat.leb_spec H.+1 H); [lia | exact IH].
    - intros e past h s. unfold lcb_value. cbn [lcb_q fold_right]. unfold read_episode at 1.
      destruct (_ && _)%bool; [apply Rmax_l | apply Rle_refl].
  Qed.

  Lemma lcb_pair_step h s a e past : In h (range 1 H) -> let n := (lcb_count (row past h s) a).+1 in
    (lcb_count (row (e :: past) h s) a, lcb_Q (row (e :: past) h s) a)
    = if passes h s a e
      then (n, blend (eta H n) (lcb_Q (row past h s) a)
                     (reward M h s a + lcb_value c_b past h.+1 (next_state (at_step h e))
                       - lcb_penalty H c_b iota n))
      else (lcb_count (row past h s) a, lcb_Q (row past h s) a).
  Proof.
    intros [_ inside%Nat.leb_le]%in_range n.
    change (row (e :: past)) with (read_episode H (reward M) (lcb_visit H c_b iota) e (row past)).
    unfold read_episode, passes. rewrite inside. destruct (same (state (at_step h e)) s); [| reflexivity].
    cbn [andb lcb_visit lcb_count lcb_Q]. unfold update. case_indicators; subst; reflexivity || congruence.
  Qed.

  Lemma lcb_count_is h s a data : In h (range 1 H) -> lcb_count (row data h s) a = visit_count h s a data.
  Proof.
    intros h_in. induction data as [| e past IH]; [reflexivity |].
    generalize (lcb_pair_step h s a e past h_in).
    unfold visit_count in *. cbn [pair_log]. rewrite IH. destruct (passes h s a e); intros step;
      exact (f_equal fst step).
  Qed.

  (** The value is a record of the Q-values, and the policy keeps the action that set it. *)
  Lemma lcb_record e past h s : let new := row (e :: past) h s in
    lcb_V new = lcb_V (row past h s) /\ lcb_action new = lcb_action (row past h s) \/
    lcb_V new = lcb_Q new (lcb_action new).
  Proof.
    change (row (e :: past)) with (read_episode H (reward M) (lcb_visit H c_b iota) e (row past)).
    unfold read_episode. destruct (_ && _)%bool; [| now left]. cbn [lcb_visit lcb_V lcb_action lcb_Q].
    unfold Rmax. destruct (Rle_dec _ _); [now right | now left].
  Qed.

  Lemma lcb_Q_le data h s a : lcb_Q (row data h s) a <= lcb_value c_b data h s.
  Proof.
    induction data as [| e past IH]; [apply Rle_refl |]. unfold lcb_value, row. cbn [lcb_q fold_right].
    unfold read_episode at 1 2. destruct (_ && _)%bool; [| exact IH].
    etransitivity; [| apply Rmax_r]. apply le_maximum.
  Qed.

  Lemma lcb_Q_near h s a data : In h (range 1 H) -> noise_paid c_b (lcb_value c_b) h data ->
    aimed (lcb_value c_b) h s a data - 2 * lcb_paid c_b (visit_count h s a data) <= lcb_Q (row data h s) a
    <= aimed (lcb_value c_b) h s a data.
  Proof.
    intros h_in. apply (lcb_sandwich c_b _ h s a (fun past => lcb_Q (row past h s) a)); [reflexivity |].
    intros e past. generalize (lcb_pair_step h s a e past h_in). rewrite (lcb_count_is h s a past h_in).
    destruct (passes h s a e); intros step; exact (f_equal snd step).
  Qed.

  Lemma lcb_pessimistic data :
    so_far (fun past => for_all h in range 1 H, capped (lcb_value c_b) h past ->
      noise_paid c_b (lcb_value c_b) h past) data ->
    pessimistic (lcb_value c_b) (lcb_policy c_b) data.
  Proof.
    intros held. apply (pessimism _ lcb_rising); intros h h_in small s. induction data as [| e past IH].
    { apply (backup_rises _ lcb_rising h s _ (precedes_refl [])). }
    pose proof (precedes_cons e _ _ (precedes_refl past)) as before. destruct held as [paid held].
    unfold lcb_value at 1, lcb_policy. fold (row (e :: past)).
    destruct (lcb_record e past h s) as [[-> ->] | ->].
    - etransitivity; [apply (IH held (capped_before _ lcb_rising before small))
        | now apply (backup_rises _ lcb_rising)].
    - etransitivity; [apply lcb_Q_near; auto | apply (aimed_le _ lcb_rising)].
  Qed.

  Lemma lcb_safe : 3 <= c_b ->
    likely data_law (delta / 4) (so_far (fun past =>
      (for_all h in range 1 H, noise_paid c_b (lcb_value c_b) h past) /\
        pessimistic (lcb_value c_b) (lcb_policy c_b) past)).
  Proof.
    intros large. apply (likely_impl (hoeffding_pays c_b _ lcb_rising ltac:(lra) 2 ltac:(cbn; nra))); [lra |].
    intros data held. apply (so_far_lift held); intros past _ paid.
    pose proof (lcb_pessimistic past paid) as safe.
    split; [| exact safe]. intros h h_in. apply (so_far_now _ _ paid h h_in).
    exact (below_capped _ lcb_rising (pessimistic_below _ safe) h_in).
  Qed.

  Lemma I_term_nonneg h data : 0 <= c_b -> 0 <= I_term c_b h data.
  Proof.
    intros c_b_nonneg. apply optimal_sum_nonneg; intros past s a.
    pose proof (eta_weight_nonneg H H_ge_1) as nonneg.
    assert (0 <= lcb_paid c_b (visit_count h s a past)) by (apply sum_nonneg; intros; unfold lcb_penalty;
      positivity).
    cbv zeta. positivity.
  Qed.

  Lemma I_term_le h data : 0 <= c_b -> length data = K ->
    optimal_sum h (fun past s a => 1 / count_or_1 h s a past) data <= 20 * #|States| * C * iota ->
    I_term c_b h data <= 20 * H * #|States| * C * iota + 18 * c_b * sqrt
      (H ^ 3 * #|States| * C * K * iota ^ 3).
  Proof.
    intros c_b_nonneg size counts.
    destruct (positive_root (H ^ 3 * #|States| * C * K * iota ^ 3)) as (y & y_pos & square); [positivity |].
    rewrite <- square, sqrt_pow2 by lra. pose (l := K / (5 * y)).
    assert (l_pos : 0 < l) by (unfold l; positivity).
    set (x past s a := 1 / count_or_1 h s a past) in counts. etransitivity.
    - apply (optimal_sum_le h x x (2 * c_b / l) H (2 * c_b * l * (H ^ 3 * iota ^ 2))); intros past _ s a.
      cbv zeta.
      assert (lcb_paid c_b (visit_count h s a past)
        <= 2 * (c_b * sqrt (1 * (H ^ 3 * iota ^ 2 * x past s a)))).
      { unfold x. destruct (count_or_1_cases h s a past) as [[empty _] | [visited ->]].
        - unfold visit_count. rewrite empty. change (lcb_paid _ _) with 0. positivity.
        - etransitivity; [now apply lcb_paid_range | unfold lcb_penalty; monotone]. }
      assert (mean := sqrt_le_mean 1 (H ^ 3 * iota ^ 2 * x past s a) l Rle_0_1 ltac:(unfold x;
        positivity) l_pos).
      apply (Rmult_le_compat_l c_b) in mean; [| easy].
      assert (H * eta_weight H 0 (visit_count h s a past) <= H * x past s a)
        by (monotone; apply unvisited_le). lra.
    - rewrite size. set (Z := 20 * #|States| * C * iota) in *.
      transitivity (2 * c_b / l * K + H * Z + 2 * c_b * l * (H ^ 3 * iota ^ 2) * Z); [monotone |].
      transitivity (10 * c_b * y + H * Z + 8 * c_b * y ^ 2 / y); right; [rewrite square |]; unfold l, Z;
        field; positivity.
  Qed.
End Learner.

Theorem shi_lem_7 : Statements.lemma_7.
Proof. intros B c_b large. now apply Rle_ge, lcb_safe. Qed.

Theorem shi_lem_8 : Statements.lemma_8.
Proof.
  intros B c_b large. pose proof delta_range. pose proof (lcb_rising c_b) as up.
  assert (0 <= H * C * step_log /\ 0 <= sqrt (H ^ 2 * C * K * step_log)) by positivity. unfold lcb_slack.
  destruct (Rle_dec (30 * H * C * step_log) (K * H)) as [many | few].
  - apply (from_likely (likely_and data_size
      (likely_and (as_likely (shi_lem_7 B c_b large)) (inherited_root _ up _ many)))); [lra |].
    intros data (size & [_ low%pessimistic_below]%so_far_now & small) h h_in. specialize (small low h h_in).
    replace (H * C * step_log * (K * H)) with (H ^ 2 * C * K * step_log) in small by ring.
    generalize (deficit_range _ up low (proj2 (next_step h_in))). rewrite size. lra.
  - apply (from_likely (likely_and data_size (as_likely (shi_lem_7 B c_b large)))); [lra |].
    intros data (size & [_ low%pessimistic_below]%so_far_now) h h_in.
    generalize (inherited_bounded _ up h H data (pos_INR _) (fun x =>
      proj2 (V_star_range M _ x (proj2 (step_and_next _ _ h_in))))).
    destruct (deficit_range _ up low (proj2 (next_step h_in))) as [nonneg _]. rewrite size.
    assert (0 <= (1 + 1 / H) * deficit (lcb_value c_b) h.+1 data) by positivity.
    enough (K * H / 6 <= sqrt (H ^ 2 * C * K * step_log)) by lra. apply le_sqrt_of_square; [positivity |].
    assert (K * H * (K * H) <= K * H * (36 * H * C * step_log)) by (apply Rmult_le_compat_l; positivity). lra.
Qed.

Theorem shi_lem_9 : Statements.lemma_9.
Proof.
  intros B c_b large size. apply (from_likely (likely_and data_size (as_likely (book_4_a B size)))).
  { generalize delta_range. lra. }
  intros data [length counts]. destruct (iota_large size) as (_ & _ & _ & short).
  replace (H ^ 5 * #|States| * C * K * iota ^ 3) with (H ^ 2 * (H ^ 3 * #|States| * C * K * iota ^ 3))
    by ring.
  rewrite <- root_times by positivity. set (y := sqrt _). assert (y_nonneg : 0 <= y) by apply sqrt_pos.
  assert (root : sqrt (H ^ 2 * C * K * step_log) <= 3 * y).
  { apply root_le; [lra |]. transitivity (H ^ 2 * C * K * (2 * iota)); [monotone |].
    offer (grow size (H ^ 2 * C * K * iota) 1 1 0 2).
    assert (0 <= H ^ 2 * C * K * iota) by positivity. lra. }
  assert (H * C * step_log <= H * C * (2 * iota)) by monotone. offer (grow size (H * C * iota) 0 1 0 0).
  assert (3 * y <= c_b * y /\ 3 * (H * #|States| * C * iota) <= c_b * (H * #|States| * C * iota))
    by (split; monotone).
  assert (0 <= H * #|States| * C * iota) by positivity.
  etransitivity; [apply (growth_even _ (130 / 3 * c_b * (H * #|States| * C * iota + y)));
    [positivity |] | lra].
  intros h h_in. generalize (I_term_le c_b h data ltac:(lra) length (counts h h_in)). fold y.
  unfold lcb_slack. lra.
Qed.

Theorem shi_thm_2 : Statements.theorem_2.
Proof.
  intros B c_b large T many. pose proof delta_range. destruct (Rlt_dec SAT 2) as [tiny | size%Rnot_lt_le].
  { apply Rle_ge, likely_always; [lra |]. intros data. rewrite loss_one_action by easy. positivity. }
  apply (from_likely (likely_and data_size (likely_and (as_likely (shi_lem_7 B c_b large))
    (likely_and (as_likely (shi_lem_8 B c_b large)) (as_likely (shi_lem_9 B c_b large size)))))); [lra |].
  intros data (length & safe & passed_on & total). pose proof (lcb_rising c_b) as up.
  assert (unrolled : deficit (lcb_value c_b) 1 data
    <= \sum_(h in range 1 H) growth H h * (I_term c_b h data + lcb_slack)).
  { apply (unroll_steps (fun h => deficit (lcb_value c_b) h data));
      [now apply deficit_end | | apply in_range; lia].
    intros h h_in. split; [generalize (I_term_nonneg c_b h data ltac:(lra)); intros; unfold lcb_slack;
      positivity |].
    enough (deficit (lcb_value c_b) h data <= I_term c_b h data + inherited (lcb_value c_b) h data)
      by (generalize (passed_on h h_in); lra).
    apply deficit_step; [easy |]. intros past before s a. etransitivity; [| apply (lcb_Q_le c_b past h s a)].
    apply lcb_Q_near; [easy |]. exact (proj1 (so_far_at safe before) h h_in). }
  apply so_far_now, proj2, (loss_le_deficit _ up) in safe. rewrite length in safe.
  apply (Rmult_le_reg_l K); [positivity |]. set (Y := sqrt _) in total.
  replace (K * (400 * _ * _)) with (400 * c_b * Y).
  2: { unfold Y. replace (H ^ 5 * _ * _ * _ * _) with (K ^ 2 * (H ^ 6 * #|States| * C * iota ^ 3 / T))
         by (unfold T; field; positivity).
       rewrite <- root_times by positivity. ring. }
  assert (first_term : H ^ 2 * #|States| * C * iota / 2 <= Y).
  { apply le_sqrt_of_square; [positivity |]. offer (grow size (H ^ 5 * #|States| * C * K * iota) 0 0 0 2).
    assert (H ^ 4 * #|States| * C * iota * (#|States| * C * iota) <= H ^ 4 * #|States| * C * iota * (K * H))
      by (apply Rmult_le_compat_l; [positivity | now apply Rlt_le]). lra. }
  apply (Rmult_le_compat_l c_b) in first_term; [| lra]. assert (0 <= c_b * Y) by (unfold Y; positivity). lra.
Qed.
