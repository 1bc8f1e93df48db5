(** From the optimal policy to the data and back: Propositions 4.A and 4.C. *)
From Thesis Require Export Proofs.Chapter4.Noise.

Section Step.
  Context {B : batch} (h : nat).
  Hypothesis h_in : In h (range 1 H).
  Implicit Types (F : episodes -> States -> Actions -> States -> R) (past data : episodes).

  Lemma ratio_facts s a : ratio h s a * d_mu h (s, a) = d_star h (s, a) /\ 0 <= ratio h s a <= C.
  Proof.
    generalize (covered h h_in s a), (mass_nonneg (d_star h) (s, a)), C_ge_1. fold (d_star h) (d_mu h).
    unfold ratio.
    destruct (mass_nonneg (d_mu h) (s, a)) as [seen | <-]; intros small nonneg C_large.
    - split; [field; lra | split; [positivity | clear_denominators; lra]].
    - replace (d_star h (s, a)) with 0 by lra. lra.
  Qed.

  (** The optimal policy uses one action in each state. *)
  Lemma ratio_total : \sum_(s in States) \sum_(a in Actions) ratio h s a <= #|States| * C.
  Proof.
    rewrite <- sum_const. apply sum_le; intros s _.
    transitivity (\sum_(a in Actions) C * indicator (pi_star h s = a)).
    - apply sum_le; intros a _. case_indicators; [generalize (ratio_facts s a); lra |].
      unfold ratio, d_star, pair_occupancy. rewrite mass_in_turn. unfold mass at 2, Pr. rewrite E_pure.
      case_indicators; [easy | lra].
    - rewrite sum_indicator by apply distinct. generalize C_ge_1. case_indicators; lra.
  Qed.

  Definition reweighted F past e : R :=
    let t := at_step h e in ratio h (state t) (action t) * F past (state t) (action t) (next_state t).

  Lemma reweighted_mean F past :
    E (episode M rho mu) (reweighted F past)
      = E[p ~ d_star h](E (kernel M h (fst p) (snd p)) (F past (fst p) (snd p))).
  Proof.
    etransitivity; [apply (step_mean h (fun s a x => ratio h s a * F past s a x) h_in) |].
    rewrite !E_by_pairs.
    apply sum_ext; intros s _. apply sum_ext; intros a _. rewrite E_scale, <- (proj1 (ratio_facts s a)).
    cbn [fst snd]. ring.
  Qed.

  Lemma reweighted_by_pairs F data :
    along (reweighted F) data
    = \sum_(s in States) \sum_(a in Actions) ratio h s a * (\sum_(v in pair_log h s a data) F (fst v) s a
      (snd v)).
  Proof.
    induction data as [| e past IH]; cbn [along pair_log].
    - rewrite sum_zero; [easy | intros s _; apply sum_zero; intros a _; cbn; ring].
    - unfold reweighted at 2. cbv zeta.
      rewrite IH, <- (pair_pick (fun s a => ratio h s a * F past s a (next_state (at_step h e)))),
        <- sum_plus.
      apply sum_ext; intros s _. rewrite <- sum_plus. apply sum_ext; intros a _. fold (passes h s a e).
      destruct (passes h s a e); cbn [sum fst snd]; ring.
  Qed.

  (** Chernoff's bounds, on each side, for the reweighted visits. *)
  Lemma reweighted_near F b x z L : 0 < b -> 0 < x -> 0 <= L -> z = 1 \/ z = -1 ->
    always replay (exp (- L)) (fun data => so_far (fun past => forall s a y, 0 <= F past s a y <= b) data ->
      let ideal := optimal_sum h (fun past s a => E (kernel M h s a) (F past s a)) data in
      z * (along (reweighted F) data - ideal) <= ideal / (2 * x) + (x + (1 + z) / 6) * (b * C * L)).
  Proof.
    intros b_pos x_pos L_nonneg sign.
    pose (G past := if holds (forall s a y, 0 <= F past s a y <= b) then F past else fun _ _ _ => 0).
    assert (bounded : forall past e, 0 <= reweighted G past e <= C * b).
    { intros past e. assert (G_range : forall s a y, 0 <= G past s a y <= b)
        by (unfold G; case_indicators; auto with real).
      unfold reweighted. set (t := at_step h e).
      generalize (proj2 (ratio_facts (state t) (action t))), (G_range (state t) (action t) (next_state t)).
      clear. nra. }
    assert (same_sums : forall data, so_far (fun past => forall s a y, 0 <= F past s a y <= b) data ->
      along (reweighted G) data = along (reweighted F) data /\
      drift replay (reweighted G) data = optimal_sum h (fun past s a =>
        E (kernel M h s a) (F past s a)) data).
    { unfold drift, optimal_sum. induction data as [| e past IH]; [easy |]. intros [_ held]. cbn [along].
      destruct (IH held) as [-> ->]. unfold replay. rewrite reweighted_mean. unfold reweighted at 2, G.
      apply so_far_now in held. now case_indicators. }
    assert (u_pos : 0 < x * (C * b)) by positivity. destruct sign as [-> | ->].
    1: apply (always_impl (sum_le_drift replay _ (C * b) _ L ltac:(positivity) u_pos bounded)).
    3: apply (always_impl (drift_le_sum replay _ (C * b) _ L u_pos bounded)).
    all: try lra; intros data near [<- <-]%same_sums; cbv zeta; set (m := drift _ _ _) in *.
    all: replace (C * b * m / _) with (m / (2 * x)) in near by (field; positivity); lra.
  Qed.

  (** What is known before an episode does not depend on its next state. *)
  Lemma optimal_sum_fixed (G : episodes -> States -> Actions -> R) data :
    optimal_sum h (fun past s a => E[x ~ kernel M h s a](G past s a)) data = optimal_sum h G data.
  Proof. apply along_ext; intros. apply E_ext; intros. apply E_const. Qed.

  Lemma inverse_counts s a data : (length data <= K)%nat ->
    \sum_(v in pair_log h s a data) 1 / count_or_1 h s a (fst v) <= 2 + ln K.
  Proof.
    intros short. transitivity (1 - 1 / count_or_1 h s a data * indicator (visit_count h s a data = 0%nat)
                                + \sum_(n in range 1 (pred (visit_count h s a data))) 1 / n).
    - clear short. induction data as [| e past IH].
      { unfold count_or_1. cbn. rewrite Rmax_right by lra. case_indicators; lra. }
      unfold count_or_1, visit_count in *. cbn [pair_log]. destruct (passes h s a e); [| exact IH].
      cbn [sum fst length pred]. revert IH. destruct (length (pair_log h s a past)) as [| n].
      + rewrite Rmax_right by (cbn; lra). case_indicators; cbn [pred]; lia || lra.
      + rewrite (Rmax_left n.+1), range_snoc, sum_app by (lia || (apply (le_INR 1); lia)). cbn [sum pred].
        case_indicators; lia || lra.
    - generalize (visit_count_le h s a data); intros few.
      generalize (sum_inverses (pred (visit_count h s a data)) K K_ge_1 ltac:(apply le_INR; lia)).
      assert (0 <= 1 / count_or_1 h s a data) by positivity. case_indicators; lra.
  Qed.
End Step.

Theorem book_4_a : Statements.proposition_4_a.
Proof.
  intros B size. destruct (iota_large size) as (half & _ & long & _). eapply from_likely.
  - apply (union_bound (range 1 H)); intros h h_in. eapply on_data.
    apply (reweighted_near h h_in (fun past s a _ => 1 / count_or_1 h s a past) 1 1 (-1) (5 * iota)); lra.
  - rewrite sum_const, size_range. lapply (step_budget size 4 (5 * iota)); [| cbn [INR]]; lra.
  - intros data held h h_in. destruct (held h h_in) as [length near%so_far_now]. cbv zeta in near.
    rewrite optimal_sum_fixed, reweighted_by_pairs in near. lapply near; clear near.
    + set (visits := sum States _). enough (visits <= 5 * iota * (#|States| * C))
        by (offer (grow size (C * iota) 0 1 0 0); lra).
      etransitivity; [| apply Rmult_le_compat_l, (ratio_total h h_in); lra].
      rewrite <- sum_scale. apply sum_le; intros s _. rewrite <- sum_scale. apply sum_le; intros a _.
      generalize (inverse_counts h s a data ltac:(lia)), (proj2 (ratio_facts h h_in s a)). clear - half long.
      nra.
    + apply so_far_iff; intros _ past _ s a _. split; [positivity |].
      generalize (Rmax_r _ _ : 1 <= count_or_1 h s a past); intros. clear_denominators. lra.
Qed.

(** Each visit finds a new count, so the weights that one target gets in later averages add up to [tau]. *)
Lemma averages_total {Y} (u : nat -> nat -> R) (f : Y -> R) tau (last : nat) log :
  (length log <= last)%nat -> (for_all v in log, 0 <= f v) ->
  (for_all n in range 1 last, \sum_(N in range n last) u N n <= tau) ->
  along (fun l _ => weighted (u (length l)) f l) log
  + weighted (fun n => \sum_(N in range (length log) last) u N n) f log <= tau * sum log f.
Proof.
  intros short nonneg uses. induction log as [| v log IH]; [cbn; lra |]. cbn [length] in short.
  specialize (IH ltac:(lia) (fun w w_in => nonneg w (or_intror w_in))). rewrite range_cons in IH by lia.
  unfold weighted in *. cbn [sum along length] in *.
  rewrite (along_ext _ _ log (fun l w => Rmult_plus_distr_r _ _ (f w))), along_plus in IH.
  generalize (uses (length log).+1 ltac:(apply in_range; lia)), (nonneg v (in_eq _ _)). nra.
Qed.

Theorem book_4_c : Statements.proposition_4_c.
Proof.
  intros B h f u b tau theta L h_in b_pos tau_large theta_range L_nonneg mean uses.
  pose (F past s a := weighted (u (visit_count h s a past)) (fun v =>
    f (fst v) s a (snd v)) (pair_log h s a past)).
  pose (x := (2 + theta) / (2 * theta)). assert (x_pos : 0 < x) by (unfold x; positivity).
  apply (from_likely (on_data (always_and
    (reweighted_near h h_in (fun past s a _ => F past s a) b x (-1) L b_pos x_pos L_nonneg
      (or_intror eq_refl))
    (reweighted_near h h_in f b x 1 L b_pos x_pos L_nonneg (or_introl eq_refl))))); [lra |].
  intros data [size [lower upper]%so_far_now] f_range. specialize (upper f_range). cbv zeta in lower, upper.
  assert (seen_range : forall past s a, precedes past data -> for_all v in pair_log h s a past,
    0 <= f (fst v) s a (snd v) <= b).
  { intros past s a before v earlier%in_pair_log. apply (so_far_at f_range (precedes_trans earlier before)). }
  lapply lower; [clear lower; intros lower |].
  2: { apply (so_far_lift f_range); intros past before _ s a _. unfold F.
       destruct (count_or_1_cases h s a past) as [[-> _] | [visited _]]; [cbn; lra |].
       destruct (mean (visit_count h s a past)) as [nonneg total].
       { apply in_range. generalize (visit_count_le h s a past), (precedes_length before). lia. }
       apply (weighted_range _ 1); [| exact total | now apply seen_range]. intros n n_in%in_range.
       split; [auto | rewrite <- total; now apply term_le_sum]. }
  assert (reused : along (reweighted h (fun past s a _ => F past s a)) data
    <= tau * along (reweighted h f) data).
  { rewrite !reweighted_by_pairs, <- sum_scale. apply sum_le; intros s _. rewrite <- sum_scale.
    apply sum_le; intros a _.
    rewrite <- Rmult_assoc, (Rmult_comm tau), Rmult_assoc. apply Rmult_le_compat_l; [now apply ratio_facts |].
    pose proof (visit_count_le h s a data) as few. rewrite size in few.
    pose proof (fun v v_in => proj1 (seen_range data s a (precedes_refl _) v v_in)) as nonneg.
    etransitivity; [| exact (averages_total u _ tau K _ few nonneg uses)].
    rewrite <- along_sum, <- (Rplus_0_r (along _ _)) at 1. apply Rplus_le_compat.
    - apply along_le_on; intros l v [-> _]%pair_log_before. apply Rle_refl.
    - rewrite <- (Rmult_0_r #|pair_log h s a data|), <- along_const. apply along_le_on; intros l v before.
      apply Rmult_le_pos; [| apply nonneg, (precedes_in v before), in_eq]. apply precedes_length in before.
      cbn [length] in before. apply sum_nonneg; intros N N_in%in_range. apply mean; apply in_range; lia. }
  rewrite optimal_sum_fixed in lower. fold F. set (m := optimal_sum h F data) in *.
  set (n := optimal_sum h _ data) in upper |- *.
  assert (price : 0 <= b * C * L) by positivity.
  replace (5 * b * C * L / theta) with (5 / theta * (b * C * L)) by lra.
  set (k := b * C * L) in *. apply (Rmult_le_compat_l tau) in upper; [| lra].
  assert (1 * (x * k) <= tau * (x * k)) by monotone.
  transitivity ((2 + theta) / 2 * (m - m / (2 * x))); [right; unfold x; field; lra |].
  transitivity ((2 + theta) / 2 * (tau * (n + n / (2 * x) + (2 * x + 1 / 3) * k)));
    [apply Rmult_le_compat_l; lra |].
  transitivity (tau * ((1 + theta) * n + (2 + theta) * (1 + 2 * theta / 3) / theta * k));
    [right; unfold x; field; lra |].
  monotone. clear - theta_range. nra.
Qed.
