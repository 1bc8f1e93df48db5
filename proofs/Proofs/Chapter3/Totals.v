(** Sums over a whole typical run, and the bound on its regret. *)
From Thesis Require Export Math.Regret Proofs.Chapter3.Costs Proofs.Chapter3.Intervals.

Section Totals.
  Context {G : game} {large : tuned} (history : list States).
  Hypothesis usual : typical history.
  Let H_ge_1 := H_ge_1.
  Let c_b_large := c_b_large.
  Let iota_large := iota_large.
  Local Notation phi := (interval H c_b iota (reward M)).
  Local Notation n := (#|States| * #|Actions|).
  Local Notation total F := (@Online.total _ _ H pi F history).

  Definition leading : R := sqrt (H ^ 2 * n * (K * H) * iota).
  Let W : R := c_b ^ 2 * (H ^ 6 * n * iota).

  Lemma pairs_ge_1 : 1 <= n.
  Proof. generalize (card_ge_1 States), (card_ge_1 Actions). nra. Qed.

  Lemma ended : clock H history = 0%nat.
  Proof. exact (clock_end H_pos _ _ (whole _ usual)). Qed.

  Lemma enclosed_before {past} : precedes past history -> enclosed past.
  Proof. apply so_far_at, ever_enclosed, usual. Qed.

  Lemma enclosed_at {here v} : In v (visits here history) -> enclosed (fst v).
  Proof. intros [_ before%precedes_tail]%in_visits. now apply enclosed_before. Qed.

  Lemma step_readable {v} x : In v (played H history) -> readable (site_of H pi (fst v)) (fst v) x.
  Proof. intros v_in. exact (all_readable x (enclosed_at v_in) (site_played v_in)). Qed.

  Lemma logs_sound k : In k (sites H) -> sound k (log_of k history) /\
    (length (log_of k history) <= K * H.+1)%nat.
  Proof.
    intros k_in. split; [| rewrite <- (whole _ usual); apply visits_length].
    apply log_sound; [easy | apply usual |]. intros x past before%precedes_tail. now apply enclosed_before.
  Qed.

  Lemma recurs : so_far (intervals_recur H c_b iota (reward M)) history.
  Proof.
    generalize (ever_enclosed history (sites_quiet _ usual)). apply so_far_impl; intros past [pairs _].
    apply intervals_do_recur; try lra. intros k k_in%pairs. lra.
  Qed.

  Lemma overshoot_total : \sum_(v in played H history) positive_part (phi (fst v) - 1 / 2) <= 98 * W.
  Proof.
    etransitivity; [apply (book_3_f _ _ H K); [lra .. | apply usual | exact recurs] |].
    unfold W.
    assert (0 <= (c_b ^ 2 - 6) * (H ^ 6 * n * iota)) by (apply Rmult_le_pos; [nra | positivity]). lra.
  Qed.

  Lemma W_large : 100 * (H ^ 2 * iota) <= W /\ H * iota <= H ^ 2 * iota.
  Proof.
    pose proof pairs_ge_1.
    assert (10 ^ 2 * (H ^ 2 * 1 ^ 4 * 1 * iota) <= c_b ^ 2 * (H ^ 2 * H ^ 4 * n * iota)) by monotone.
    assert (H * 1 * iota <= H * H * iota) by monotone. unfold W. lra.
  Qed.

  Lemma slack_total :
    total (fun k => seen (slack k)) <= 98 * W /\ total (fun k => expected (law k) (slack k)) <= 200 * W.
  Proof.
    enough (bound : total (fun k => seen (slack k)) <= 98 * W).
    { split; [exact bound |]. lapply (slack_seen _ usual); [generalize W_large; nra |].
      intros v v_in x. generalize (step_readable x v_in). unfold on_path, readable, slack. case_parts; lra. }
    set (F past h s := positive_part (V_est (tables past h s) - V_lcb (tables past h s) - 1 / 2)).
    etransitivity; [| exact overshoot_total].
    transitivity (\sum_(v in played H history) F (fst v) (clock H (fst v)) (current (fst v))).
    - rewrite (step_forward H_pos F); [| | | exact ended].
      + rewrite <- (Rplus_0_r (total _)). apply Rplus_le_compat_l, sum_nonneg; intros. apply Rmax_r.
      + intros past x. unfold F. now rewrite row_steady by lia.
      + intros past s. unfold F. destruct (row_end past s) as (-> & -> & _). case_parts; lra.
    - apply sum_le; intros v [[_ narrow]%greedy_cell _]%(in_played H_pos). unfold F, positive_part. monotone.
  Qed.

  Lemma total_const c : total (fun _ _ => c) = K * H * c.
  Proof. unfold Online.total. now rewrite sum_const, (played_size H_pos _ K (whole _ usual)). Qed.

  (** The fall of the squared optimal value over one step is at most [2 H] times the reward and the gap. *)
  Lemma square_falls v : In v (played H history) ->
    V_star M (clock H (fst v)) (current (fst v)) ^ 2 - mean_best (site_of H pi (fst v)) ^ 2
    <= 2 * H * positive_part (phi (fst v) - 1 / 2) + 3 * H.
  Proof.
    intros v_in. pose proof (enclosed_at v_in) as inside. pose proof (site_played v_in) as k_in.
    destruct (in_played H_pos v_in) as [h_in _]. destruct (step_and_next _ _ h_in) as [now next].
    generalize (values_enclosed _ (current (fst v)) inside now), (proj1 (greedy_cell _ h_in)),
      (proj1 inside _ k_in).
    rewrite (proj1 (backed_up_is _ k_in)). cbv zeta. unfold backed_up. intros values top pair.
    assert (m_range : 0 <= mean_best (site_of H pi (fst v)) <= H) by (apply E_range; intros x;
      now apply V_star_range).
    assert (at_site (reward M) (site_of H pi (fst v)) <= 1) by apply reward_range.
    set (V := V_star M _ _) in *. set (m := mean_best _) in *. set (y := positive_part _).
    assert (step : V - m <= y + 3 / 2 /\ 0 <= y).
    { unfold y, interval. change (next_cell _ _ _ _ (fst v)) with (cell_at (site_of H pi (fst v)) (fst v)).
      case_parts; lra. }
    assert (V_range : 0 <= V <= H) by lra. clearbody V m y. clear - step V_range m_range. nra.
  Qed.

  Lemma variance_total : total (fun k _ => var_best k) <= 4 * H * (K * H) + 200 * H * W.
  Proof.
    set (F (_ : list States) h s := V_star M h s ^ 2).
    assert (forward := step_forward H_pos F history (fun _ _ => eq_refl) ltac:(intros; unfold F;
      rewrite V_star_end; ring) ended).
    assert (0 <= \sum_(v in starts H history) F (fst v) 1%nat (snd v)) by (apply sum_nonneg; intros;
      apply pow2_ge_0).
    lapply (square_balanced _ usual); [intros [noise _]%Rabs_le_iff |].
    2: { intros v v_in x. generalize (step_readable x v_in). unfold readable, on_path, squared. nra. }
    generalize (sum_le _ _ _ square_falls), overshoot_total, W_large.
    rewrite sum_minus, sum_plus, sum_scale, sum_const, (played_size H_pos _ K (whole _ usual)).
    intros falls over small.
    assert (total (fun k _ => var_best k)
            = sum (played H history) (expected (next_law M pi) (on_path (fun k => squared (best k))))
              - \sum_(v in played H history) mean_best (site_of H pi (fst v)) ^ 2) as ->.
    { rewrite <- sum_minus. apply sum_ext; intros v _. apply Var_as_moments. }
    rewrite sum_error in noise.
    change (seen (on_path _)) with (fun v => F (fst v) (clock H (fst v)).+1 (snd v)) in noise.
    assert (H * sqrt (K * H * (10 * iota)) <= K * H + 3 * (H ^ 2 * iota)).
    { generalize (sqrt_le_mean (K * H) (10 * iota) (H / 2) ltac:(positivity) ltac:(lra) ltac:(lra));
        intros mean.
      etransitivity; [apply Rmult_le_compat_l, mean; lra |]. assert (0 <= H ^ 3 * iota) by positivity.
      field_simplify; [nra | lra]. }
    unfold F in *. cbv beta in *. apply (Rmult_le_reg_l (1 / H)); [positivity |]. revert noise falls.
    set (root := sqrt _) in *. intros noise falls. monotone.
    assert (H * (H * root + 2 * \sum_(v in played H history) positive_part (phi (fst v) - 1 / 2))
      <= H * (K * H + 200 * W))
      by (apply Rmult_le_compat_l; [| assert (0 <= H ^ 2 * iota) by positivity]; lra).
    lra.
  Qed.

  Lemma budget_le k log u : 0 < u ->
    budget k log <= c_b * iota * u + 5 * c_b ^ 2 * H ^ 3 * iota ^ 2
                    + \sum_(v in log) (c_b / u * (8 * var_best k + 14 * H)
                    + 15 * iota / H ^ 2 * seen (slack k) v).
  Proof.
    intros u_pos. rewrite sum_plus, sum_const, sum_scale. destruct (slack_sums k log) as [slack_pos _].
    assert (0 <= var_best k) by apply Var_nonneg.
    assert (square : steady_part k ^ 2 <= 8 * var_best k + 14 * H).
    { generalize (pow2_ge_0 (sqrt (4 * var_best k + 6) - sqrt H)), (pow2_sqrt (4 * var_best k + 6)),
        (pow2_sqrt H).
      unfold steady_part. lra. }
    generalize (mean_of_squares u (sqrt iota) (steady_part k * sqrt #|log|) u_pos),
      (mean_of_squares (c_b * H ^ 3) (sqrt iota) (sqrt (early_square k log)) ltac:(positivity)).
    rewrite Rpow_mult_distr, !pow2_sqrt by (unfold early_square; positivity).
    intros first%(Rmult_le_compat_l c_b) second%(Rmult_le_compat_l (5 / 2 * c_b * iota)); [| positivity ..].
    assert (c_b / u * #|log| * steady_part k ^ 2 <= c_b / u * #|log| * (8 * var_best k + 14 * H)) by monotone.
    replace (5 / 2 * c_b * iota * (_ + _))
      with (5 / 2 * c_b ^ 2 * H ^ 3 * iota ^ 2 + 125 / H * iota ^ 2
      + 15 * iota / H ^ 2 * sum log (seen (slack k)))
      in second by (unfold early_square; field; lra).
    assert (125 / H * iota ^ 2 <= c_b ^ 2 * H ^ 3 * iota ^ 2).
    { apply Rmult_le_compat_r; [positivity |]. assert (400 ^ 2 * 1 ^ 4 <= c_b ^ 2 * H ^ 4) by monotone.
      clear_denominators. lra. }
    assert (0 <= c_b ^ 2 * H ^ 3 * iota ^ 2) by positivity. unfold budget. lra.
  Qed.

  Theorem budget_total :
    \sum_(k in sites H) budget k (log_of k history)
    <= 14 * c_b * leading + 1700 * c_b ^ 2 * (H ^ 4 * n * iota ^ 2).
  Proof.
    pose proof pairs_ge_1 as n_large. set (rho := sqrt (K * H / (n * iota))).
    assert (rho_nonneg : 0 <= rho) by apply sqrt_pos.
    assert (T_is : K * H = n * iota * rho ^ 2) by (unfold rho; rewrite pow2_sqrt by positivity; field;
      positivity).
    assert (leading = H * n * iota * rho) as ->.
    { unfold leading. rewrite T_is, <- (sqrt_pow2 (H * n * iota * rho)) by positivity. f_equal. ring. }
    set (u := 7 * rho + 40 * c_b * H ^ 3). assert (0 < c_b * H ^ 3) by positivity.
    assert (u_pos : 0 < u) by (unfold u; lra).
    etransitivity; [apply sum_le; intros k _; apply (budget_le k _ u u_pos) |].
    rewrite sum_plus, sum_const, sites_size.
    unfold log_of. rewrite <- (by_sites pi H_pos (fun k v => c_b / u * (8 * var_best k + 14 * H)
      + 15 * iota / H ^ 2 * seen (slack k) v)).
    generalize variance_total, (proj1 slack_total), (total_const H). unfold Online.total.
    rewrite sum_plus, !sum_scale, sum_plus, !sum_scale. intros variances slacks ->.
    apply (Rmult_le_compat_l (15 * iota / H ^ 2)) in slacks; [| positivity].
    replace (15 * iota / H ^ 2 * (98 * W)) with (1470 * c_b ^ 2 * (H ^ 4 * n * iota ^ 2)) in slacks
      by (unfold W; field; lra).
    set (V := \sum_(v in played H history) var_best _) in *.
    assert (c_b / u * (8 * V + 14 * (K * H * H)) <= c_b * (H * n * iota * u)).
    { transitivity (c_b / u * (H * n * iota * u ^ 2)); [apply Rmult_le_compat_l; [positivity |] | right;
        field; lra].
      assert (0 <= H * n * iota * rho * (c_b * H ^ 3) /\ 0 <= H * n * iota * rho ^ 2) by positivity.
      rewrite T_is in *. unfold u, W in *. lra. }
    assert (c_b ^ 2 * H ^ 4 * n * iota * (1 / 2) <= c_b ^ 2 * H ^ 4 * n * iota * iota) by monotone.
    assert (0 <= c_b ^ 2 * H ^ 4 * n * iota) by positivity. unfold u in * |- *. lra.
  Qed.

  Theorem cost_total :
    \sum_(k in sites H) cost k (log_of k history)
    <= 14 * c_b * leading + 5500 * c_b ^ 2 * (H ^ 6 * n * iota ^ 3).
  Proof.
    unfold cost. rewrite !sum_plus, sum_const, sites_size, (sum_scale _ (5 * iota)).
    unfold log_of at 2. rewrite <- (by_sites pi H_pos (fun k => expected (law k) (slack k))).
    destruct slack_total as [_ slacks]. apply (Rmult_le_compat_l iota) in slacks; [| lra].
    pose proof budget_total.
    assert (c_b ^ 2 * H ^ 4 * n * iota ^ 2 * (1 ^ 2 * 1)
      <= c_b ^ 2 * H ^ 4 * n * iota ^ 2 * (H ^ 2 * (2 * iota))) by monotone.
    assert (c_b ^ 2 * H ^ 6 * n * iota ^ 2 * 1 <= c_b ^ 2 * H ^ 6 * n * iota ^ 2 * (2 * iota)) by monotone.
    assert (c_b * H ^ 5 * n * iota ^ 3 * (1 * 1) <= c_b * H ^ 5 * n * iota ^ 3 * (c_b * H)) by monotone.
    assert (0 <= c_b * H ^ 5 * n * iota ^ 3) by positivity. unfold W in slacks. lra.
  Qed.

  Lemma noise_scale : 0 <= leading /\ H * sqrt (K * H * (10 * iota)) <= 10 / 3 * leading.
  Proof.
    split; [apply sqrt_pos |]. pose proof pairs_ge_1. apply Rsqr_incr_0_var; [| unfold leading; positivity].
    unfold leading. rewrite !Rsqr_pow2, !Rpow_mult_distr, !pow2_sqrt by positivity.
    assert (0 <= H ^ 2 * (K * H) * iota * (100 / 9 * n - 10)) by positivity. lra.
  Qed.

  Lemma miss_noise past : precedes past history ->
    @Online.total _ _ H pi (fun k v => growth H (step_of k).+1 * (-1 * error (law k) (miss k) v)) past
    <= 10 * leading.
  Proof.
    intros before. lapply (so_far_at (miss_balanced _ usual) before); [intros [noise _]%Rabs_le_iff |].
    - unfold Online.total.
      rewrite (sum_ext _ _ (fun v => -1 * error (next_law M pi) (on_path grown_miss) v)), sum_scale.
      + generalize noise_scale. lra.
      + intros v _. unfold error, seen, expected, on_path, grown_miss. rewrite E_scale. unfold law, next_law.
        ring.
    - intros v v_in%(precedes_in v (visits_precede _ before)) x. generalize (step_readable x v_in).
      generalize (growth_range H (clock H (fst v)).+1 H_pos (le_n_S _ _ (clock_le _))).
      unfold readable, on_path, grown_miss, miss. cbn [site_of step_of fst]. nra.
  Qed.

  Lemma gaps_total :
    total_gap pi M history <= 27 * \sum_(k in sites H) cost k (log_of k history) + 10 * leading.
  Proof.
    etransitivity; [apply (gaps_le M pi (fun past h s => V_est (tables past h s)) H_pos) with
      (excess := fun k v => Q_ref (cell_at k (fst v)) - backed_up k) (extra := fun k v =>
      -1 * error (law k) (miss k) v)
      (cost := fun k => 9 * cost k (log_of k history)) | rewrite sum_scale;
      generalize (miss_noise _ (precedes_refl _)); lra].
    - intros past x. now rewrite row_steady by lia.
    - intros past s. apply row_end.
    - exact ended.
    - intros v inside%enclosed_at. generalize (values_enclosed 1 (snd v) inside ltac:(lia)). cbv zeta. lra.
    - intros v v_in k. pose proof (site_played v_in) as k_in.
      destruct (in_played H_pos v_in) as [[top _]%greedy_cell _].
      fold k in k_in, top. rewrite <- (proj1 (backed_up_is k k_in)).
      generalize (Q_est_least k (log_of k (fst v))).
      rewrite <- cell_is, <- top by easy. unfold at_site, action_gap. cbn [k site_of step_of fst snd]. lra.
    - intros k k_in. destruct (logs_sound k k_in) as [good short].
      split; [generalize (cost_large k (log_of k history)); lra |].
      fold log_of. rewrite (sum_of_cells k (fun c => Q_ref c - backed_up k)) by easy. now apply site_excess.
  Qed.

  Theorem regret_total :
    regret M pi history <= 400 * c_b * leading + 150000 * c_b ^ 2 * (H ^ 6 * n * iota ^ 3).
  Proof.
    rewrite (regret_as_gaps pi H_pos M history pi_steady ended).
    lapply (loss_balanced _ usual); [intros [noise _]%Rabs_le_iff |].
    - change (fun past => shortfall pi M past (clock H past).+1) with (on_path loss).
      destruct noise_scale as [? ?].
      assert (1 * leading <= c_b * leading) by monotone.
      assert (0 <= c_b ^ 2 * (H ^ 6 * n * iota ^ 3)) by positivity.
      generalize gaps_total, cost_total. lra.
    - intros v [[_ next]%step_and_next _]%(in_played H_pos) x. now apply shortfall_range.
  Qed.

  Lemma leading_le : leading <= 3 * sqrt (H ^ 2 * n * (K * H) * iota ^ 4).
  Proof.
    apply sqrt_le_of_square; [positivity |]. rewrite Rpow_mult_distr, pow2_sqrt by positivity.
    assert (H ^ 2 * n * (K * H) * iota * (1 / 2) ^ 3 <= H ^ 2 * n * (K * H) * iota * iota ^ 3) by monotone.
    assert (0 <= H ^ 2 * n * (K * H) * iota) by positivity. lra.
  Qed.
End Totals.
