(** Long confidence intervals are rare. Nothing here is random. *)
From Thesis Require Export Proofs.Chapter3.Tables.
From Thesis Require Statements.Chapter3.Settling.

(** The part of a bonus [beta / sqrt n] that exceeds [d] has a sum that does not grow. *)
Lemma bonus_above beta d (N : nat) : 0 <= beta -> 0 < d ->
  d * (\sum_(n in range 1 N) positive_part (beta / sqrt n - d)) + positive_part (beta - d * sqrt N) ^ 2
  <= beta ^ 2.
Proof.
  intros beta_nonneg d_pos.
  induction N as [| N IH]; [cbn [range seq Nat.sub sum INR]; rewrite sqrt_0; case_parts; nra |].
  rewrite range_snoc, sum_app by lia. cbn [sum]. etransitivity; [| exact IH]. clear IH. rewrite S_INR.
  assert (order : 0 <= sqrt N <= sqrt (N + 1)) by (split; [positivity | monotone]).
  assert (new_pos : 0 < sqrt (N + 1)) by positivity.
  assert (squares : sqrt (N + 1) ^ 2 = sqrt N ^ 2 + 1) by (rewrite !pow2_sqrt by positivity; lra).
  set (y := sqrt (N + 1)) in *. set (x := sqrt N) in *. set (b := beta / y). set (before := sum _ _).
  replace beta with (b * y) by (unfold b; field; lra). clearbody x y b.
  enough (d * positive_part (b - d) + positive_part (b * y - d * y) ^ 2 <= positive_part (b * y - d * x) ^ 2)
    by lra.
  destruct (Rle_dec b d) as [small | large]; unfold positive_part.
  - rewrite (Rmax_right (b - d)), (Rmax_right (b * y - d * y)) by nra.
    generalize (pow2_ge_0 (Rmax (b * y - d * x) 0)). lra.
  - rewrite !Rmax_left by nra. assert (0 <= d * b * (y - x) ^ 2) by positivity.
    generalize (f_equal (Rmult (d * b)) squares), (f_equal (Rmult (d * d)) squares). lra.
Qed.

Section Intervals.
  Context {G : game}.
  Hypothesis c_b_nonneg : 0 <= c_b.
  Hypothesis iota_large : 1 / 2 <= iota.
  Let H_ge_1 := H_ge_1.
  Local Notation phi := (interval H c_b iota (reward M)).
  Local Notation recur := (intervals_recur H c_b iota (reward M)).

  Lemma hoeffding_is n : (1 <= n)%nat -> hoeffding_bonus H c_b iota n = c_b * sqrt (H ^ 3 * iota) / sqrt n.
  Proof. intros n_pos. unfold hoeffding_bonus. rewrite sqrt_div_alt by positivity. lra. Qed.

  Lemma interval_recurs k log : (1 <= length log)%nat ->
    Q_est (cell_of k log) - Q_lcb (cell_of k log)
    <= average H (fun _ v => seen (upper k) v - seen (lower k) v) log
    + 4 * hoeffding_bonus H c_b iota (length log).
  Proof.
    intros visited. transitivity (Q_ucb (cell_of k log) - Q_lcb (cell_of k log));
      [generalize (Q_est_least k log); lra |].
    rewrite (unroll H H_ge_1 (fun l => Q_ucb (cell_of k l) - Q_lcb (cell_of k l)) (fun l v =>
      seen (upper k) v - seen (lower k) v + 2 * (c_b * sqrt (H ^ 3 * iota)) * / sqrt (length l).+1));
    [| | exact visited].
    2: { intros v l. cbn [cell_of visit Q_ucb Q_lcb]. rewrite visited_is, hoeffding_is by lia.
         unfold blend, seen, upper, lower. lra. }
    rewrite average_plus, average_scale, (average_count H (fun n => / sqrt n)), hoeffding_is by easy.
    apply Rplus_le_compat_l. transitivity (2 * (c_b * sqrt (H ^ 3 * iota)) * (2 / sqrt #|log|)); [| lra].
    apply Rmult_le_compat_l; [positivity |]. etransitivity; [now apply eta_roots |]. monotone.
    clear_denominators. lra.
  Qed.

  (** (A.79) holds whenever no interval is empty. *)
  Lemma intervals_do_recur past :
    (for_all k in sites H, Q_lcb (cell_at k past) <= Q_est (cell_at k past)) -> recur past.
  Proof.
    intros ordered h h_in s a. assert (k_in : In (h, s, a) (sites H)) by now apply in_sites.
    specialize (ordered _ k_in). cbv zeta. fold tables pi log_of.
    change (cells (tables past h s) a) with (cell_at (h, s, a) past). split; [lra |].
    rewrite cell_is, eta_weight_start by easy. destruct (log_of (h, s, a) past) as [| v log]; [cbn; lra |].
    rewrite Rmult_0_l, Rplus_0_l. apply (interval_recurs (h, s, a) (v :: log)). cbn. lia.
  Qed.

  Section Threshold.
    Variables (history : list States) (d : R).
    Hypothesis d_pos : 0 < d.
    Hypothesis recurs : so_far recur history.

    (** Each step is allowed the length [d] more than the next. *)
    Let level (h : nat) : R := (H + 1 - h) * d.
    Let over past h s : R := positive_part (V_est (tables past h s) - V_lcb (tables past h s) - level h).
    Let beta := 4 * c_b * sqrt (H ^ 3 * iota).
    Let spill (n : nat) : R := if Nat.eqb n 0 then 0 else positive_part (beta / sqrt n - d).
    Let carried (k : @site States Actions) log : R :=
      eta_weight H 0 (length log) * H + average H (fun _ v => over (fst v) (step_of k).+1 (snd v)) log.

    Lemma carried_nonneg k log : 0 <= carried k log.
    Proof.
      apply Rplus_le_le_0_compat; [positivity | apply average_nonneg; intros; [easy | apply Rmax_r]].
    Qed.

    Lemma one_interval k past : In k (sites H) -> recur past ->
      positive_part (Q_est (cell_at k past) - Q_lcb (cell_at k past) - level (step_of k))
      <= carried k (log_of k past) + spill (length (log_of k past)).
    Proof.
      intros h_in%in_sites bound. apply Rmax_lub.
      2: { apply Rplus_le_le_0_compat; [apply carried_nonneg | unfold spill; destruct (Nat.eqb _ _);
             positivity]. }
      destruct k as [[h s] a]. destruct (bound h h_in s a) as [_ short]. fold tables pi log_of in short.
      unfold cell_at, at_site, carried, spill. cbn [step_of fst snd] in *.
      apply in_range, proj2, le_INR in h_in.
      destruct (log_of (h, s, a) past) as [| w earlier].
      { assert (0 <= level h) by (unfold level; positivity). cbn in *. lra. }
      set (log := w :: earlier) in *. assert (visited : (1 <= length log)%nat) by (cbn; lia).
      change (Nat.eqb (length log) 0) with false in *. cbv iota in *. rewrite hoeffding_is in short by easy.
      assert (next : average H (fun _ v => V_est (tables (fst v) h.+1 (snd v))
        - V_lcb (tables (fst v) h.+1 (snd v))) log
                     <= average H (fun _ v => over (fst v) h.+1 (snd v) + level h.+1) log).
      { apply average_le; intros; [easy |]. unfold over. case_parts; lra. }
      rewrite average_plus, average_const in next by easy. unfold average at 1 in next.
      unfold weighted in short.
      generalize (Rmax_l (beta / sqrt #|log| - d) 0). unfold level, positive_part, beta in *.
      rewrite (S_INR h) in next. lra.
    Qed.

    Lemma one_site k : In k (sites H) ->
      \sum_(v in log_of k history) positive_part (Q_est (cell_at k (fst v)) - Q_lcb (cell_at k (fst v))
      - level (step_of k))
      <= H + beta ^ 2 / d + (1 + 1 / H) * \sum_(v in log_of k history) over (fst v) (step_of k).+1 (snd v).
    Proof.
      intros k_in. set (log := log_of k history).
      transitivity (along (fun l _ => carried k l + spill (length l)) log).
      { unfold log, log_of, site_log. rewrite along_visits.
        apply sum_le; intros v [_ before%precedes_tail]%in_visits.
        apply one_interval; [easy | exact (so_far_at recurs before)]. }
      assert (uses := potential H H_ge_1 (carried k) (fun _ v => over (fst v) (step_of k).+1 (snd v))).
      lapply uses; [clear uses; intros uses; specialize (uses log) |].
      2: { intros v l. unfold carried. rewrite average_cons by easy. cbn [length].
           rewrite eta_weight_old by (easy || lia). unfold blend. ring. }
      assert (0 <= (H + #|log|) / H * carried k log) by (generalize (carried_nonneg k log); intros;
        positivity).
      assert (start : carried k [] = H) by (unfold carried; cbn; lra).
      generalize (along_shift (fun l => spill (length l)) log). cbn [length]. rewrite (along_count spill).
      assert (0 <= spill (length log)) by (unfold spill; destruct (Nat.eqb _ _); positivity).
      assert (sum (range 1 (length log)) spill <= beta ^ 2 / d).
      { rewrite (sum_ext _ _ (fun n : nat => positive_part (beta / sqrt n - d))) by (intros [| n] ?%in_range;
          easy).
        generalize (bonus_above beta d (length log) ltac:(unfold beta; positivity) d_pos); intros small.
        clear_denominators. generalize (pow2_ge_0 (positive_part (beta - d * sqrt #|log|))). lra. }
      rewrite along_plus. rewrite along_sum in uses. change (spill 0) with 0. lra.
    Qed.

    (** The weights [h * g_h] let each step pay for the one before, and leave [g_h] over. *)
    Lemma all_sites : clock H history = 0%nat ->
      \sum_(v in played H history) positive_part (phi (fst v) - H * d)
      <= H * (#|States| * #|Actions|) * (3 * H * (H + beta ^ 2 / d)).
    Proof.
      intros ended. set (F past (h : nat) s := (h - 1) * growth H h * over past h s).
      set (psi k (v : list States * States) :=
        positive_part (Q_est (cell_at k (fst v)) - Q_lcb (cell_at k (fst v)) - level (step_of k))).
      assert (by_site : @total _ _ H pi (fun k v => step_of k * growth H (step_of k) * psi k v) history
        <= \sum_(k in @sites States Actions H) 3 * H * (H + beta ^ 2 / d)
           + @total _ _ H pi (fun k v => F (fst v) (step_of k).+1 (snd v)) history).
      { apply (site_by_site pi H_pos); intros k k_in. pose proof (one_site k k_in) as bound.
        apply in_sites in k_in. unfold F. rewrite !sum_scale, (growth_next k_in), S_INR.
        apply in_range in k_in.
        destruct (growth_range H (step_of k) H_pos) as [g_low g_high]; [lia |].
        pose proof (le_INR _ _ (proj2 k_in)).
        apply (Rmult_le_compat_l (step_of k * growth H (step_of k))) in bound; [| positivity].
        assert (step_of k * growth H (step_of k) * (H + beta ^ 2 / d) <= H * 3 * (H + beta ^ 2 / d))
          by monotone.
        unfold psi. fold log_of. lra. }
      rewrite sum_const, sites_size in by_site. unfold total in by_site. cbn [site_of step_of fst] in by_site.
      assert (forward := step_forward H_pos F history).
      rewrite (sum_zero (starts H history)) in forward by (intros; unfold F; cbn [INR]; ring).
      rewrite Rplus_0_r in forward. rewrite <- forward in by_site; [| | | exact ended].
      - eapply Rplus_le_reg_r, Rle_trans, by_site. rewrite <- sum_plus.
        apply sum_le; intros v [h_in _]%(in_played H_pos).
        destruct (greedy_cell (fst v) h_in) as [_ narrow]. apply in_range in h_in.
        pose proof (le_INR 1 _ (proj1 h_in)) as h_pos.
        destruct (growth_range H (clock H (fst v)) H_pos) as [g_low _]; [lia |].
        change (INR 1) with 1 in h_pos. unfold F.
        change (psi _ v) with (positive_part (phi (fst v) - level (clock H (fst v)))).
        set (h := clock H (fst v)) in *.
        assert (level h <= H * d) by (unfold level; monotone).
        set (y := positive_part (phi (fst v) - level h)).
        assert (positive_part (phi (fst v) - H * d) <= y /\ over (fst v) h (current (fst v)) <= y) as [? ?]
          by (unfold y, over; case_parts; lra).
        assert ((h - 1) * growth H h * over (fst v) h (current (fst v)) <= (h - 1) * growth H h * y)
          by monotone.
        assert (1 * y <= growth H h * y) by (unfold y; monotone). lra.
      - intros past x. unfold F, over. now rewrite row_steady by lia.
      - intros past s. unfold F, over, level. destruct (row_end past s) as (-> & -> & _). rewrite S_INR.
        case_parts; nra.
    Qed.
  End Threshold.

  Definition settling_cost : R := H ^ 6 * (#|States| * #|Actions|) * iota.

  Theorem overshoot history eps : so_far recur history -> clock H history = 0%nat -> 0 < eps <= H ->
    \sum_(v in played H history) positive_part (phi (fst v) - eps)
    <= (48 * c_b ^ 2 + 6) * settling_cost / eps.
  Proof.
    intros recurs ended eps_range. generalize (all_sites history (eps / H) ltac:(positivity) recurs ended).
    replace (H * (eps / H)) with eps by (field; lra). intros bound. etransitivity; [exact bound |].
    clear bound.
    rewrite !Rpow_mult_distr, pow2_sqrt by positivity. unfold settling_cost.
    assert (n_pos : 0 < #|States| * #|Actions|) by positivity. set (n := #|States| * #|Actions|) in *.
    assert (n * H ^ 3 * (eps * 1 * 1 * 1) <= n * H ^ 3 * (H * H * H * (2 * iota))) by monotone.
    apply (Rmult_le_reg_r eps); [lra |]. field_simplify; lra.
  Qed.
End Intervals.

Theorem book_3_f : Settling.Statements.proposition_3_f.
Proof.
  intros S A h_max K M c_b iota eps history phi SA H_pos%(INR_le 1) c_pos%Rlt_le half eps_range whole recurs.
  apply (@overshoot (Build_game S A h_max K M c_b iota H_pos)); [easy .. | | easy].
  exact (clock_end H_pos _ _ whole).
Qed.
