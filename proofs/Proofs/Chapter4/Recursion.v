(** What both learners share: pessimism, and how a shortfall passes from one step to the one before. *)
From Thesis Require Export Proofs.Chapter4.Reweighting.

Section Rising.
  Context {B : batch} (V : episodes -> nat -> States -> R).
  Implicit Types past data : episodes.

  Record rising : Prop := {
    starts_at_0 : forall h s, V [] h s = 0;
    ends_at_0 : forall past s, V past H.+1 s = 0;
    rises : forall e past h s, V past h s <= V (e :: past) h s }.
  Hypothesis up : rising.

  Lemma risen {past data} h s : precedes past data -> 0 <= V past h s <= V data h s.
  Proof.
    assert (later : forall new old, V old h s <= V (new ++ old) h s).
    { intros new old. induction new as [| e new IH]; cbn [app];
        [lra | generalize (rises up e (new ++ old) h s); lra]. }
    intros [new ->]. split; [| apply later]. now rewrite <- (starts_at_0 up h s), <- (app_nil_r past).
  Qed.

  Definition capped h data : Prop := forall x, V data h.+1 x <= H.

  Lemma capped_before {h past data} : precedes past data -> capped h data -> capped h past.
  Proof. intros before small x. generalize (risen h.+1 x before), (small x). lra. Qed.

  Lemma backup_rises {past data} h s a : precedes past data ->
    0 <= backup M h (V past h.+1) s a <= backup M h (V data h.+1) s a.
  Proof.
    intros before. unfold backup. generalize (reward_range M h s a).
    enough (0 <= E (kernel M h s a) (V past h.+1) <= E (kernel M h s a) (V data h.+1)) by lra.
    split; [apply E_at_least | apply E_le]; intros x; now apply (risen _ _ before).
  Qed.

  (** The average of the targets, without their noise and their penalties. *)
  Definition aimed h s a past : R :=
    average H (fun _ v => backup M h (V (fst v) h.+1) s a) (pair_log h s a past).

  Lemma aimed_le h s a data : aimed h s a data <= backup M h (V data h.+1) s a.
  Proof.
    unfold aimed. destruct (count_or_1_cases h s a data) as [[-> _] | [visited _]].
    - apply (backup_rises h s a (precedes_refl data)).
    - rewrite <- (average_const H H_ge_1 (backup _ _ _ _ _) _ visited).
      apply (average_le H H_ge_1); intros l v [_ before]%pair_log_before. now apply backup_rises.
  Qed.

  (** Induction from the last step. It also shows that the values are in range where the noise bounds need
      it. *)
  Theorem pessimism pi data :
    (for_all h in range 1 H, capped h data ->
      forall s, V data h s <= backup M h (V data h.+1) s (pi data h s)) ->
    pessimistic V pi data.
  Proof.
    intros certified h h_range%in_range s. split; [| now apply value_le_V_star]. revert h h_range s.
    refine (downward_ind H _ _ _); [intros s; rewrite (ends_at_0 up), value_end; lra |].
    intros h h_in IH s. rewrite value_pure_step by easy. etransitivity; [apply (certified h h_in) |].
    - intros x. etransitivity; [apply IH | now apply value_range, step_and_next].
    - apply Rplus_le_compat_l, E_le, IH.
  Qed.

  Definition below data : Prop := for_all h in range 1 H.+1, forall s, V data h s <= V_star M h s.

  Lemma pessimistic_below {pi data} : pessimistic V pi data -> below data.
  Proof. intros safe h h_in s. generalize (safe h h_in s). lra. Qed.

  Lemma below_range {past data h} s : below data -> precedes past data -> In h (range 1 H.+1) ->
    0 <= V past h s <= V_star M h s /\ V_star M h s <= H.
  Proof.
    intros low before h_in. generalize (low h h_in s), (risen h s before).
    generalize (V_star_range M h s (proj1 (in_range _ _ _) h_in)). lra.
  Qed.

  Lemma below_capped {data h} : below data -> In h (range 1 H) -> capped h data.
  Proof. intros low [_ next]%next_step x. generalize (below_range x low (precedes_refl _) next). lra. Qed.

  Lemma deficit_range {data h} : below data -> In h (range 1 H.+1) -> 0 <= deficit V h data <= #|data| * H.
  Proof.
    intros low h_in. rewrite <- (Rmult_0_r #|data|), <- !along_const.
    split; apply along_le_on; intros past e before%precedes_tail; [apply E_at_least | apply E_at_most];
      intros s; generalize (below_range s low before h_in); lra.
  Qed.

  Lemma deficit_end data : deficit V H.+1 data = 0.
  Proof.
    rewrite <- (Rmult_0_r #|data|), <- along_const. apply along_ext; intros past _.
    rewrite (E_ext _ _ (fun _ => 0)), E_const; [easy |]. intros s. rewrite V_star_end, (ends_at_0 up). ring.
  Qed.

  (** (4.24): values only rise, so the last shortfall is at most the average one. *)
  Lemma loss_le_deficit pi data : pessimistic V pi data ->
    #|data| * policy_loss (pi data) <= deficit V 1 data.
  Proof.
    intros safe. rewrite <- along_const. apply along_le_on; intros past e before%precedes_tail.
    unfold policy_loss. rewrite <- E_minus. apply E_le; intros s.
    generalize (safe 1%nat ltac:(apply in_range; lia) s), (risen 1 s before). lra.
  Qed.

  Lemma loss_one_action pi : SAT < 2 -> policy_loss pi = 0.
  Proof.
    intros small. replace pi with pi_star.
    - apply Rminus_diag_eq, E_ext; intros s. symmetry. apply pi_star_optimal, in_range.
      generalize some_steps. lia.
    - do 2 (apply FunctionalExtensionality.functional_extensionality; intro).
      apply only_element. generalize SAT_large. lra.
  Qed.

  (** (4.30) and (B.81). *)
  Lemma deficit_step h (cost : episodes -> States -> Actions -> R) data : In h (range 1 H) ->
    (forall past, precedes past data -> forall s a, aimed h s a past - cost past s a <= V past h s) ->
    deficit V h data
    <= optimal_sum h (fun past s a => H * eta_weight H 0 (visit_count h s a past) + cost past s a) data
       + inherited V h data.
  Proof.
    intros h_in high. unfold inherited, optimal_sum. rewrite <- along_plus.
    apply along_le_on; intros past e before%precedes_tail. rewrite <- E_plus, E_d_star. apply E_le; intros s.
    cbn [fst snd]. specialize (high past before s (pi_star h s)). set (a := pi_star h s) in *.
    unfold aimed in high. rewrite recent_is, (eta_weight_start H H_ge_1).
    destruct (count_or_1_cases h s a past) as [[empty _] | [visited _]].
    - unfold visit_count. rewrite empty in *. cbn in high |- *.
      generalize (V_star_range M h s (proj1 (step_and_next _ _ h_in))). lra.
    - rewrite (average_ext H _ (fun _ v => V_star M h s - backup M h (V (fst v) h.+1) s a)).
      + rewrite average_minus, (average_const H H_ge_1) by easy. destruct (Nat.eqb _ 0); generalize H_ge_1;
          lra.
      + intros _ v. rewrite (V_star_along h s h_in), E_minus. unfold backup, a. ring.
  Qed.

  Lemma fading_weights :
    (for_all N in range 1 K, (for_all n in range 1 N, 0 <= eta_weight H n N) /\
      \sum_(n in range 1 N) eta_weight H n N = 1) /\
    for_all n in range 1 K, \sum_(N in range n K) eta_weight H n N <= 1 + 1 / H.
  Proof.
    split; intros n [n_pos _]%in_range; [split |];
      auto using eta_weight_nonneg, eta_weights_total, eta_uses_le, H_ge_1.
  Qed.

  Lemma growth_factor : 1 <= 1 + 1 / H <= 2.
  Proof. generalize H_ge_1; intros. split; clear_denominators; lra. Qed.

  (** Proposition 4.C, for the shortfall of the next step. *)
  Lemma inherited_le theta : 0 < theta <= 1 ->
    likely data_law (delta / 32) (fun data => below data -> for_all h in range 1 H,
      inherited V h data <= (1 + 1 / H + 2 * theta) * deficit V h.+1 data + 60 * H * C * step_log / theta).
  Proof.
    intros theta_range. destruct fading_weights as [mean uses]. pose proof growth_factor as factor.
    eapply likely_impl.
    - apply (union_bound (range 1 H)); intros h h_in. apply as_likely.
      apply (book_4_c B h (fun past s a _ => E[x ~ kernel M h s a](V_star M h.+1 x - V past h.+1 x))
        (fun N n => eta_weight H n N)
                      H (1 + 1 / H) theta (6 * step_log)); easy || positivity.
    - rewrite sum_const, size_range. transitivity (H * (2 * exp (- (step_log + 5%nat * ln 2)))).
      + generalize step_log_large; intros. monotone. cbn [INR]. lra.
      + unfold step_log. rewrite <- ln_pow, <- ln_mult, exp_neg_ln by positivity. right. field. positivity.
    - intros data held low h h_in. destruct (next_step h_in) as [_ next]. lapply (held h h_in); clear held.
      2: { apply so_far_iff; intros later past split s a _. apply E_range; intros x.
           generalize (below_range x low (ex_intro _ later split) next). lra. }
      intros bound. etransitivity; [exact bound |].
      rewrite optimal_sum_fixed, (deficit_ahead h V data h_in).
      destruct (deficit_range low next) as [nonneg _].
      assert (0 <= (2 - (1 + 1 / H)) * (theta * deficit V h.+1 data + 30 * H * C * step_log / theta))
        by positivity.
      lra.
  Qed.

  (** The best [theta], given a bound [G] on the next shortfall. *)
  Lemma inherited_root G : 30 * H * C * step_log <= G ->
    likely data_law (delta / 32) (fun data => below data -> for_all h in range 1 H, deficit V h.+1 data
      <= G ->
      inherited V h data <= (1 + 1 / H) * deficit V h.+1 data + 22 * sqrt (H * C * step_log * G)).
  Proof.
    intros G_large. assert (price : 0 < H * C * step_log) by positivity.
    destruct (positive_root (30 * H * C * step_log / G)) as (theta & theta_pos & square); [positivity |].
    assert (theta ^ 2 <= 1) by (rewrite square; clear_denominators; lra).
    apply (likely_impl (inherited_le theta ltac:(nra))); [lra |]. intros data held low h h_in small.
    assert (product : H * C * step_log = theta ^ 2 * G / 30) by (rewrite square; field; lra).
    specialize (held low h h_in). replace (60 * H * C * step_log / theta) with (2 * theta * G) in held
      by (transitivity (60 * (H * C * step_log) / theta); [rewrite product; field |]; lra).
    assert (theta * deficit V h.+1 data <= theta * G) by monotone.
    enough (2 / 11 * (theta * G) <= sqrt (H * C * step_log * G)) by lra.
    apply le_sqrt_of_square; [positivity |]. rewrite product. generalize (pow2_ge_0 (theta * G)). lra.
  Qed.

  Lemma inherited_bounded h b data : 0 <= b -> (forall x, V_star M h.+1 x <= b) ->
    inherited V h data <= b * #|data|.
  Proof.
    intros b_nonneg small. apply optimal_sum_bounded; intros past _ s a. rewrite recent_is.
    destruct (count_or_1_cases h s a past) as [[-> _] | [visited _]]; [exact b_nonneg |].
    rewrite <- (average_const H H_ge_1 b _ visited). apply (average_le H H_ge_1); intros _ v _.
    apply E_at_most; intros x. generalize (small x), (risen h.+1 x (precedes_refl (fst v))). lra.
  Qed.
End Rising.

Section Hoeffding.
  Context {B : batch} (c_b : R) (V : episodes -> nat -> States -> R).
  Hypothesis up : rising V.
  Hypothesis c_b_nonneg : 0 <= c_b.

  Lemma lcb_paid_range (N : nat) : (1 <= N)%nat ->
    lcb_penalty H c_b iota N <= lcb_paid c_b N <= 2 * lcb_penalty H c_b iota N.
  Proof.
    intros N_pos. pose (b := c_b * sqrt (H ^ 3 * iota ^ 2)).
    assert (b_nonneg : 0 <= b) by (unfold b; positivity).
    assert (shape : forall n, (1 <= n)%nat -> lcb_penalty H c_b iota n = b * (1 / sqrt n)).
    { intros n n_pos. unfold lcb_penalty, b. rewrite sqrt_div_alt by positivity. lra. }
    unfold lcb_paid. rewrite (sum_ext _ _ (fun n => b * (eta_weight H n N / sqrt n))), sum_scale, shape;
      [| easy |].
    - destruct (eta_roots H H_ge_1 N N_pos) as [lower upper]. split; [monotone |].
      transitivity (b * (2 / sqrt N)); [| lra]. apply Rmult_le_compat_l; [easy |].
      generalize growth_factor; intros. etransitivity; [exact upper | monotone].
    - intros n [n_pos _]%in_range. rewrite shape by easy. lra.
  Qed.

  (** (4.22). *)
  Definition noise_paid h (past : episodes) : Prop := forall s a,
    Rabs (recent H (error (true_row h s a) (fun before => V before h.+1)) (pair_log h s a past))
    <= lcb_paid c_b (visit_count h s a past).

  (** Lemma 28, for values that are cut off at [H] and centred. *)
  Lemma hoeffding_pays (j : nat) : 2 * (j + 2) <= c_b ^ 2 ->
    likely data_law (delta / 2 ^ j) (so_far (fun past => for_all h in range 1 H, capped V h past ->
      noise_paid h past)).
  Proof.
    intros c_b_large. pose (W h (_ : States) (_ : Actions) past (_ : list (transition States Actions)) x :=
      Rmin (V past h.+1 x) H - H / 2).
    assert (1 <= 2 ^ j) by (apply pow_R1_Rle; lra). pose proof delta_range. pose proof H_ge_1.
    eapply likely_impl; [eapply (likely_and data_size), as_likely, (shi_lem_28 B (H / 2) (delta / 2 ^ j) W)
      | lra |].
    { intros h s a past before x. apply Rabs_le_iff. generalize (risen V up h.+1 x (precedes_refl past)).
      unfold W, Rmin. destruct (Rle_dec _ _); lra. }
    { split; [positivity | clear_denominators; lra]. }
    intros data [length held]. apply (so_far_lift held); intros past before near%so_far_now h h_in small s a.
    destruct (count_or_1_cases h s a past) as [[empty _] | [visited _]].
    { unfold visit_count. rewrite empty. cbn. rewrite Rabs_R0. lra. }
    etransitivity; [| now apply lcb_paid_range]. destruct (Rlt_dec SAT 2) as [tiny | size%Rnot_lt_le].
    { rewrite recent_is, (average_ext H _ (fun _ _ => 0)), (average_const H H_ge_1), Rabs_R0;
        [unfold lcb_penalty; positivity | easy |].
      intros _ v. unfold error, expected. rewrite (E_ext _ _ (fun _ => seen (fun p => V p h.+1) v)), E_const;
        [ring |].
      intros x. unfold seen. f_equal. apply only_element. generalize SAT_large. lra. }
    destruct (near h h_in s a (visit_count h s a past)) as [sharp _].
    { apply in_range. generalize (visit_count_le h s a past), (precedes_length before). lia. }
    etransitivity; [right | etransitivity; [exact sharp |]].
    - f_equal. unfold recent, weighted. rewrite along_pair_log.
      apply Rle_antisym; apply along_le_on; intros old e earlier%precedes_tail; cbv zeta; unfold W.
      all: assert (uncut : forall x, Rmin (V old h.+1 x) H = V old h.+1 x)
        by (intros; now apply Rmin_left, (capped_before V up earlier)).
      all: rewrite E_minus, E_const, (E_ext _ _ _ uncut), uncut; unfold error, seen, expected, true_row,
        visit_count.
      all: cbn [fst snd]; destruct (passes h s a e); lra.
    - destruct (iota_large size) as (half & two & _). unfold lcb_penalty.
      replace (SAT / (delta / 2 ^ j)) with (SAT / delta * 2 ^ j) by (field; lra).
      rewrite ln_mult, ln_pow by positivity. change (ln (SAT / delta)) with iota.
      rewrite root_times by lra. apply root_le; [easy |]. set (N := visit_count h s a past) in *.
      assert (j * ln 2 <= j * iota /\ 2 * (j + 2) * (1 / 2) * iota <= c_b ^ 2 * iota * iota)
        by (generalize (pos_INR j); split; monotone).
      assert (H ^ 3 / N * (iota + j * ln 2 + ln 2) <= H ^ 3 / N * (c_b ^ 2 * iota ^ 2));
        [apply Rmult_le_compat_l; positivity | lra].
  Qed.

  (** Any table that LCB-Q's rule updates lies just below its average target. *)
  Lemma lcb_sandwich h s a (Q : episodes -> R) : Q [] = 0 ->
    (forall e past, let n := (visit_count h s a past).+1 in Q (e :: past) =
       if passes h s a e
       then blend (eta H n) (Q past) (reward M h s a + V past h.+1 (next_state (at_step h e))
         - lcb_penalty H c_b iota n)
       else Q past) ->
    forall data, noise_paid h data ->
    aimed V h s a data - 2 * lcb_paid c_b (visit_count h s a data) <= Q data <= aimed V h s a data.
  Proof.
    intros start moved data paid. specialize (paid s a). apply Rabs_le_iff in paid.
    rewrite (unroll_pair h s a Q (fun l v => backup M h (V (fst v) h.+1) s a
      + error (true_row h s a) (fun before => V before h.+1) v - lcb_penalty H c_b iota (length l).+1) start).
    - rewrite average_minus, average_plus, (average_count H (lcb_penalty H c_b iota)).
      rewrite recent_is in paid.
      unfold aimed, lcb_paid, visit_count, error in *. lra.
    - intros e past. rewrite moved. destruct (passes h s a e); [f_equal | easy].
      unfold backup, error, seen, expected, true_row, visit_count. cbn [fst snd]. ring.
  Qed.
End Hoeffding.
