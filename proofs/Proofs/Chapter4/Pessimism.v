(** LCB-Q-Advantage's penalties cover its noise: Lemmas 30 and 10. *)
From Thesis Require Export Proofs.Chapter4.Tables Statements.Chapter4.Advantage.

Section Small.
  Context {B : batch} (c_b : R).
  Hypothesis c_b_nonneg : 0 <= c_b.

  Lemma small_penalty_is n : 0 < n -> exists y, 0 < y /\ y ^ 4 = H / n /\
    small_penalty H c_b iota n = c_b * iota * H * (y ^ 3 + y ^ 4).
  Proof.
    intros n_pos. exists (fourth_root H / fourth_root n). split; [positivity |]. unfold small_penalty.
    generalize (fourth_root_power H (pos_INR _)), (fourth_root_power n ltac:(lra)), (fourth_root_pos n n_pos).
    generalize (fourth_root H) (fourth_root n). intros p q <- <- q_pos. split; field; lra.
  Qed.

  Lemma small_penalty_nonneg n : 0 < n -> 0 <= small_penalty H c_b iota n.
  Proof. intros n_pos. unfold small_penalty. positivity. Qed.

  (** (B.62). *)
  Lemma small_average {Y} (log : list Y) : (1 <= length log)%nat ->
    small_penalty H c_b iota #|log| <= average H (fun l _ => small_penalty H c_b iota (length l).+1) log
    <= 2 * small_penalty H c_b iota #|log|.
  Proof.
    intros visited. assert (N_pos : 0 < #|log|) by positivity.
    pose proof (small_penalty_nonneg _ N_pos) as nonneg. split.
    - rewrite <- (average_const H H_ge_1 _ log visited) at 1.
      apply (average_le H H_ge_1); intros l v short%precedes_length%le_INR. unfold small_penalty, fourth_root.
      assert (0 < (length l).+1) by (apply lt_0_INR; lia). cbn [length] in short. monotone.
    - transitivity (2 * (#|log| * small_penalty H c_b iota #|log|) / #|log|); [| right; field; lra].
      etransitivity; [| apply (average_inverses H H_ge_1); [positivity | easy]].
      apply (average_le H H_ge_1); intros l v short%precedes_length%le_INR. cbn [length] in short.
      assert (n_pos : 0 < (length l).+1) by (apply lt_0_INR; lia).
      assert (times : forall n, 0 < n -> n * small_penalty H c_b iota n
        = c_b * fourth_root H ^ 7 * iota * fourth_root n + c_b * H ^ 2 * iota).
      { intros n positive. unfold small_penalty.
        generalize (fourth_root_power n ltac:(lra)), (fourth_root_pos n positive).
        generalize (fourth_root n). intros q <- q_pos. field. lra. }
      transitivity ((length l).+1 * small_penalty H c_b iota (length l).+1 / (length l).+1);
        [right; field; lra |].
      rewrite !times by easy. unfold fourth_root. monotone.
  Qed.
End Small.

Section Pair.
  Context {B : batch} (c_b : R) (h : nat) (s : States) (a : Actions).
  Hypothesis h_in : In h (range 1 H).
  Hypothesis c_b_large : 5000 <= c_b.
  Implicit Types past data : episodes.
  Local Notation V := (adv_value c_b).
  Local Notation cell := (cell_before c_b h s a).
  Local Notation log := (pair_log h s a).
  Local Notation P := (true_row h s a).

  Lemma charges_range data : let width := adv_width H c_b iota (cell data) in
    0 <= recent H (charge c_b h s a) (log data)
      <= width + 2 * small_penalty H c_b iota (count_or_1 h s a data) /\
    ((1 <= visit_count h s a data)%nat -> width + small_penalty H c_b iota #|log data|
      <= recent H (charge c_b h s a) (log data)).
  Proof.
    intros width. assert (0 <= width) by (apply width_nonneg; lra).
    generalize (small_penalty_nonneg c_b ltac:(lra) _ (count_or_1_positive h s a data)),
      (charges_are c_b h s a h_in data).
    fold width. destruct (count_or_1_cases h s a data) as [[empty _] | [visited ->]]; unfold visit_count in *.
    - rewrite empty. cbn. intros. split; [lra | lia].
    - generalize (small_average c_b ltac:(lra) _ visited). intros. split; intros; lra.
  Qed.

  Lemma reference_error_le b data : (forall x, V data h.+1 x <= b) ->
    - b <= E (kernel M h s a) (reference_ahead c_b h data) - mu_bar (cell data) <= b.
  Proof.
    intros small. generalize (means_range c_b h s a h_in b data small).
    enough (0 <= E (kernel M h s a) (reference_ahead c_b h data) <= b) by lra.
    apply E_range; intros x. generalize (references_in_order c_b data h x), (small x). lra.
  Qed.

  (** After the last step all values are 0, and there is no noise. *)
  Lemma last_step_quiet data : h = H ->
    Rabs (recent H (xi c_b h s a) (log data)) <= recent H (charge c_b h s a) (log data).
  Proof.
    intros last. rewrite recent_is at 1. rewrite (average_ext H _ (fun l v => 0 * xi c_b h s a v)),
      average_scale.
    { rewrite Rmult_0_l, Rabs_R0. apply charges_range. }
    intros _ [past y]. assert (zero : forall x, V past h.+1 x = 0)
      by (rewrite last; apply (ends_at_0 _ (adv_rising c_b))).
    assert (none : forall x, advantage_ahead c_b h past x = 0).
    { intros x. generalize (references_in_order c_b past h x), (zero x). unfold advantage_ahead. lra. }
    generalize (reference_error_le 0 past (fun x => Req_le _ _ (zero x))).
    unfold xi, error, seen, expected, true_row.
    cbn [fst snd]. rewrite (E_ext _ _ _ none), E_const, none. lra.
  Qed.

  Hypothesis size : 2 <= SAT.
  Let radius (g N : R) : R := sqrt (2 * (10 * iota) * (2 * g / N)).

  (** The event of this pair: Proposition 4.B for the advantage and for the reference, and a regular count. *)
  Definition quiet past : Prop := let N := visit_count h s a past in
    ((1 <= N)%nat -> within_deviation P (advantage_ahead c_b h) (fun n =>
      eta_weight H n N) (radius H N) H (log past)) /\
    ((1 <= N)%nat -> within_deviation P (upcoming c_b h) (fun _ => 1 / N) (radius 1 N) H (log past)) /\
    regular h s a (10 * iota) past.

  Lemma quiet_likely : likely data_law (10 * K ^ 2 * exp (- (10 * iota))) (so_far quiet).
  Proof.
    destruct (iota_large size) as [half _]. eapply likely_impl.
    - eapply likely_and; [| eapply likely_and];
        [apply as_likely .. | eapply on_data, (counts_regular h s a h_in (10 * iota)); lra].
      + apply (book_4_b B h s a (advantage_ahead c_b h) (fun N n => eta_weight H n N) (fun N =>
          2 * H / N) H (10 * iota) h_in); [positivity | lra |].
        intros N [N_pos _]%in_range. split; [intros n n_in%in_range; now apply (eta_weights H H_ge_1)
          | now apply (eta_weights_total H H_ge_1)].
      + apply (book_4_b B h s a (upcoming c_b h) (fun N _ => 1 / N) (fun N => 2 * 1 / N) H (10 * iota) h_in);
          [positivity | lra |].
        intros N [N_pos _]%in_range.
        split; [intros n n_in%in_range; now apply (flat_weights N n) | now apply flat_total].
    - generalize K_ge_1; intros. assert (1 ^ 2 * exp (- (10 * iota)) <= K ^ 2 * exp (- (10 * iota)))
        by monotone. lra.
    - intros data (fading & even & _ & counts).
      apply (so_far_lift counts); intros past before regular%so_far_now.
      exact (conj (so_far_at fading before) (conj (so_far_at even before) regular)).
  Qed.

  Lemma read_range data : capped V h data ->
    in_bounds (- H) H (advantage_ahead c_b h) (log data) /\ in_bounds (- H) H (upcoming c_b h) (log data).
  Proof.
    intros small. split; intros v before%in_pair_log x; generalize (references_in_order c_b (fst v) h x),
      (capped_before V (adv_rising c_b) before small x); unfold advantage_ahead; lra.
  Qed.

  Let envelope past : R := sqrt (40 * iota * sum (log past) (scatter P (upcoming c_b h))) + 40 * H * iota.

  Lemma envelope_is past : let N := visit_count h s a past in (1 <= N)%nat ->
    radius 1 N * sqrt (weighted (fun _ => 1 / N) (scatter P (upcoming c_b h)) (log past))
      + H * radius 1 N ^ 2 = envelope past / N.
  Proof.
    intros N visited. unfold radius, envelope. rewrite pow2_sqrt, <- sqrt_mult_alt, weighted_flat
      by positivity.
    set (v := sum _ _). replace (_ * (1 / N * v)) with ((1 / N) ^ 2 * (40 * iota * v)) by (field; positivity).
    rewrite <- root_times by positivity. lra.
  Qed.

  Lemma reference_noise_le {past data} : so_far quiet data -> capped V h data -> precedes past data ->
    - envelope data <= reference_noise c_b h s a past <= envelope data.
  Proof.
    intros held small before. apply Rabs_le_iff. transitivity (envelope past).
    2: { unfold envelope. monotone. apply (sum_before _ (pair_log_precedes h s a before)). intros.
         apply Var_nonneg. }
    unfold reference_noise. destruct (count_or_1_cases h s a past) as [[-> _] | [visited _]].
    { cbn [sum]. rewrite Rabs_R0. unfold envelope. positivity. }
    destruct (so_far_at held before) as (_ & even & _).
    destruct (even visited (proj2 (read_range _ (capped_before V (adv_rising c_b) before small))))
      as [near _].
    rewrite (envelope_is past visited), weighted_flat, Rabs_mult, (Rabs_pos_eq (1 / _)) in near by positivity.
    apply (Rmult_le_reg_l (1 / visit_count h s a past)); [positivity |]. lra.
  Qed.

  (** The epoch before holds a twelfth of the visits so far, unless they are few. *)
  Lemma reference_error_small {past data} : so_far quiet data -> capped V h data -> precedes past data ->
    let bound := 44 * envelope data / (visit_count h s a past).+1 in
    - bound <= E (kernel M h s a) (reference_ahead c_b h past) - mu_bar (cell past) <= bound.
  Proof.
    intros held small before. destruct (iota_large size) as [half _].
    destruct (epoch_means c_b h s a h_in past) as
      (older & start & first & second & began & doubled & _ & _ & stretch).
    pose proof (precedes_trans second before) as third. pose proof (precedes_trans first third) as fourth.
    assert (many : visit_count h s a past + 1 <= 12 * (#|log start| - #|log older|) + 800 * iota).
    { generalize (proj2 (proj2 (so_far_at held before))), (proj2 (proj2 (so_far_at held third))),
        (proj2 (proj2 (so_far_at held fourth))).
      destruct (last_end_range (length past)) as [_ short]. rewrite <- began in short.
      apply le_INR in short, doubled.
      rewrite S_INR, plus_INR in short. rewrite mult_INR in short, doubled.
      change (INR 2) with (1 + 1) in short, doubled.
      assert (0 <= d_mu h (s, a) <= 1) by (apply E_range; intros; case_indicators; lra).
      unfold regular, visit_count.
      assert (#|past| * d_mu h (s, a) <= (2 * #|start| + 1) * d_mu h (s, a) /\ 2 * #|older| * d_mu h (s, a)
        <= #|start| * d_mu h (s, a))
        by (split; apply Rmult_le_compat_r; lra). lra. }
    pose proof (reference_error_le H past (capped_before V (adv_rising c_b) before small))
      as crude%Rabs_le_iff.
    pose proof (le_INR _ _ (precedes_length (pair_log_precedes h s a first))) as ordered.
    intros bound. apply Rabs_le_iff. set (wrong := _ - mu_bar _) in *.
    set (n := #|log start| - #|log older|) in *.
    assert (fine : Rabs (n * wrong) <= 2 * envelope data).
    { generalize (reference_noise_le held small third), (reference_noise_le held small fourth). unfold wrong.
      rewrite Rabs_le_iff. lra. }
    rewrite Rabs_mult, (Rabs_pos_eq n) in fine by (unfold n; lra).
    assert (40 * H * iota <= envelope data) by (unfold envelope;
      generalize (sqrt_pos (40 * iota * sum (log data) (scatter P (upcoming c_b h)))); lra).
    apply (Rmult_le_compat_r (Rabs wrong) _ _ (Rabs_pos _)) in many. apply (Rmult_le_compat_l iota) in crude;
      [| lra].
    unfold bound. rewrite S_INR. clear_denominators. lra.
  Qed.

  (** This is where the power 3/4 comes from. *)
  Lemma radius_le g N sd : 1 <= g <= H -> 0 < N -> 0 <= sd ->
    radius g N * sd + 5 / 2 * H * sqrt (radius g N) ^ 3 + H * radius g N ^ 2
    <= 7 * (sqrt (iota / N) * sqrt g * sd) + 50 * small_penalty H 1 iota N.
  Proof.
    intros g_range N_pos sd_nonneg. destruct (iota_large size) as [half _].
    destruct (small_penalty_is 1 N N_pos) as (y & y_pos & fourth & ->).
    assert (radius g N * sd <= 7 * (sqrt (iota / N) * sqrt g) * sd).
    { monotone. rewrite <- sqrt_mult_alt by positivity. apply root_le; [lra |].
      assert (0 <= iota / N * g) by positivity. lra. }
    pose (q := fourth_root (40 * iota)). assert (q_fourth : q ^ 4 = 40 * iota)
      by (apply fourth_root_power; lra).
    assert (q_large : 2 <= q) by (do 2 (apply le_sqrt_of_square; [lra |]); lra).
    assert (root : sqrt (radius g N) <= q * y).
    { do 2 (apply sqrt_le_of_square; [positivity |]). replace (((q * y) ^ 2) ^ 2) with (q ^ 4 * y ^ 4)
        by ring.
      rewrite q_fourth, fourth. assert (iota * (g / N) <= iota * (H / N)) by monotone. lra. }
    replace (radius g N ^ 2) with (sqrt (radius g N) ^ 4) by (rewrite <- (pow2_sqrt (radius g N)) at 2
      by apply sqrt_pos; ring).
    assert (H * sqrt (radius g N) ^ 3 * 2 <= H * (q * y) ^ 3 * q /\ H * sqrt (radius g N) ^ 4
      <= H * (q * y) ^ 4) by (split; monotone).
    replace (1 * iota) with (q ^ 4 / 40) by lra. assert (0 <= H * (q * y) ^ 4) by positivity. lra.
  Qed.

  Theorem quiet_paid data : so_far quiet data -> capped V h data ->
    Rabs (recent H (xi c_b h s a) (log data)) <= recent H (charge c_b h s a) (log data).
  Proof.
    intros held small. destruct (count_or_1_cases h s a data) as [[-> _] | [visited _]];
      [cbn; rewrite Rabs_R0; lra |].
    etransitivity; [| now apply charges_range]. destruct (so_far_now _ _ held) as (fading & even & _).
    destruct (fading visited (proj1 (read_range _ small))) as [fresh%Rabs_le_iff adv_seen].
    destruct (even visited (proj2 (read_range _ small))) as [_ ref_seen].
    pose proof (envelope_is data visited) as is_envelope.
    assert (stale : forall z, z = 1 \/ z = -1 ->
      z * average H (fun _ v => expected P (reference_ahead c_b h) v - mu_bar (cell (fst v))) (log data)
        <= 2 * (44 * envelope data) / #|log data|).
    { intros z sign. etransitivity;
        [| apply (average_inverses H H_ge_1); [unfold envelope; positivity | easy]].
      rewrite <- average_scale. apply (average_le H H_ge_1); intros l v [-> before]%pair_log_before.
      generalize (reference_error_small held small before). unfold expected, true_row, visit_count.
      destruct sign as [-> | ->]; lra. }
    generalize (stale 1 (or_introl eq_refl)), (stale (-1) (or_intror eq_refl)). clear stale fading even.
    rewrite recent_is.
    rewrite (average_ext H (fun _ => xi c_b h s a) (fun _ v =>
      expected P (reference_ahead c_b h) v - mu_bar (cell (fst v)) - error P (advantage_ahead c_b h) v))
      by (intros; unfold xi; ring).
    rewrite (average_minus H _ (fun _ => error _ _)). unfold adv_width, width.
    rewrite adv_count_is, adv_moments_are by easy.
    destruct (moments_are H (seen (upcoming c_b h)) (seen (advantage_ahead c_b h)) (log data)) as (-> & ->
      & -> & ->).
    destruct (Nat.eqb_spec (visit_count h s a data) 0); [lia |]. rewrite <- !weighted_flat, <- !recent_is.
    unfold recent, visit_count in *. set (N := length (log data)) in *. assert (N_pos : 0 < N) by positivity.
    set (sd := standard_deviation _ _) in adv_seen |- *. set (sd' := standard_deviation _ _) in ref_seen |- *.
    generalize (radius_le H N sd (conj H_ge_1 (Rle_refl _)) N_pos (sqrt_pos _)).
    generalize (radius_le 1 N sd' (conj (Rle_refl _) H_ge_1) N_pos (sqrt_pos _)). rewrite sqrt_1.
    replace (small_penalty H c_b iota N) with (c_b * small_penalty H 1 iota N) by (unfold small_penalty; lra).
    pose proof (small_penalty_nonneg 1 Rle_0_1 N N_pos).
    assert (0 <= (c_b - 7) * (sqrt (iota / N) * sqrt H * sd) /\ 0 <= (c_b - 616) * (sqrt (iota / N) * sd') /\
            0 <= (c_b - 4450) * small_penalty H 1 iota N) by (unfold sd, sd'; positivity).
    rewrite Rabs_le_iff. lra.
  Qed.
End Pair.

Section Learner.
  Context {B : batch} (c_b : R).
  Hypothesis c_b_large : 5000 <= c_b.
  Local Notation V := (adv_value c_b).

  Definition charges_cover h (past : episodes) : Prop := forall s a,
    Rabs (recent H (xi c_b h s a) (pair_log h s a past)) <= recent H (charge c_b h s a) (pair_log h s a past).

  Lemma adv_pessimistic data :
    so_far (fun past => for_all h in range 1 H, capped V h past -> noise_paid c_b V h past) data ->
    so_far (fun past => for_all h in range 1 H, capped V h past -> charges_cover h past) data ->
    forall pi, (forall h s, adv_Q (cell_before c_b h s (pi h s) data) = V data h s) ->
    pessimistic V (fun _ => pi) data.
  Proof.
    intros first second pi best. pose proof (adv_rising c_b) as up.
    apply (pessimism _ up); intros h h_in small s. rewrite <- best. generalize (pi h s) as a. clear best.
    intros a. induction data as [| e past IH]; [apply (backup_rises _ up h s _ (precedes_refl [])) |].
    pose proof (precedes_cons e _ _ (precedes_refl past)) as before.
    destruct first as [paid first], second as [covered second].
    etransitivity; [now apply adv_Q_step |]. apply Rmax_lub.
    - etransitivity; [| apply (aimed_le _ up)]. apply Rmax_lub; [apply Q_safe_le; auto |].
      rewrite Q_bar_is by easy. generalize (covered h h_in small s a). rewrite Rabs_le_iff. lra.
    - etransitivity; [apply (IH first second (capped_before _ up before small))
        | now apply (backup_rises _ up)].
  Qed.

  Lemma safety_net :
    likely data_law (delta / 2 ^ 6) (so_far (fun past => for_all h in range 1 H, capped V h past ->
      noise_paid c_b V h past)).
  Proof. apply hoeffding_pays; [apply adv_rising | lra | cbn; nra]. Qed.

  Lemma charges_likely :
    likely data_law (10 * (delta / 2 ^ 8)) (so_far (fun past => for_all h in range 1 H, capped V h past ->
      charges_cover h past)).
  Proof.
    destruct (Rlt_dec SAT 2) as [tiny | size%Rnot_lt_le].
    { apply likely_always; [positivity |]. intros data. apply so_far_iff; intros _ past _ h h_in _ s a.
      apply last_step_quiet; [easy .. |]. apply in_range in h_in. enough (H < 2)%nat by lia.
      apply INR_lt. generalize SAT_large. cbn. lra. }
    apply (likely_impl (all_sites _ _ (fun h h_in s a => quiet_likely c_b h s a h_in size))).
    - etransitivity; [| apply Rmult_le_compat_l, (budget size 1 8 (10 * iota)); cbn; lra].
      transitivity (10 * (SAT * K * exp (- (10 * iota)))); [right; field; positivity |].
      replace (SAT ^ 2) with (SAT * SAT) by ring. monotone.
      generalize H_ge_1, (card_ge_1 States), (card_ge_1 Actions); intros.
      transitivity (1 * 1 * (K * 1)); [lra | unfold SAT; monotone].
    - intros data held. apply so_far_iff; intros later past split h h_in small s a.
      apply quiet_paid; [easy .. | | easy]. apply (so_far_before (held h h_in s a)). now exists later.
  Qed.
End Learner.

Theorem shi_lem_30 : Statements.lemma_30.
Proof.
  intros B c_b large. apply (from_likely (likely_and (safety_net c_b large) (charges_likely c_b large))).
  { generalize delta_range. lra. }
  intros data [first second]. apply (so_far_lift second); intros past before covered h h_in.
  apply (so_far_now _ _ covered h h_in), (below_capped _ (adv_rising c_b)); [| easy].
  exact (pessimistic_below _ (adv_pessimistic c_b past (so_far_before first before) covered
    (adv_policy c_b past) (fun _ _ => eq_refl))).
Qed.

Theorem shi_lem_10 : Statements.lemma_10.
Proof.
  intros B c_b large. apply (from_likely
    (likely_and (safety_net c_b large) (as_likely (shi_lem_30 B c_b large)))).
  { generalize delta_range. lra. }
  intros data [first second]. apply (so_far_lift second); intros past before covered.
  apply (adv_pessimistic c_b past (so_far_before first before)). revert covered. apply so_far_impl.
  unfold charges_cover. auto.
Qed.

Lemma adv_policy_safe {B : batch} c_b : 5000 <= c_b ->
  likely data_law (delta / 8) (so_far (pessimistic (adv_value c_b) (adv_policy c_b))).
Proof.
  intros large. apply (likely_impl (as_likely (shi_lem_10 B c_b large))); [lra |]. intros data.
  apply so_far_impl. intros past safe. now apply (safe (adv_policy c_b past)).
Qed.
