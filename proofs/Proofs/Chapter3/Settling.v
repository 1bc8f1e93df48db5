(** Lemmas 2, 3, 4 and 26. *)
From Thesis Require Export Proofs.Chapter3.Totals.
From Thesis Require Statements.Chapter3.Optimism Statements.Chapter3.Settling.

Section Settling.
  Context {G : game}.
  Local Notation phi := (interval H c_b iota (reward M)).

  Definition optimistic now : Prop := for_all h in range 1 H, forall s a,
    Q_est (cells (tables now h s) a) >= Q_star M h s a /\ V_est (tables now h s) >= V_star M h s.

  Lemma optimistic_pairs now : (for_all k in sites H, at_site (Q_star M) k <= Q_est (cell_at k now)) ->
    optimistic now.
  Proof.
    intros pairs h h_in s a.
    split; apply Rle_ge; [apply (pairs (h, s, a)); now apply in_sites | now apply value_above].
  Qed.

  (** In a run of one step nothing is random, and any bonus will do. *)
  Lemma one_step_optimistic now : H = 1%nat -> 0 <= c_b -> 0 <= iota -> (length now <= 2)%nat ->
    optimistic now.
  Proof.
    intros H_one c_nonneg iota_nonneg short. apply optimistic_pairs; intros k k_in.
    destruct (backed_up_is k k_in) as [-> truth].
    assert (last : (step_of k).+1 = H.+1) by (apply in_sites, in_range in k_in; lia).
    assert (few : (length (log_of k now) <= 1)%nat).
    { destruct now as [| x [| s [|]]]; [cbn; lia | apply visits_length | | cbn in short; lia].
      unfold log_of, site_log. rewrite !visits_cons.
      destruct (same_spec (site_of H pi []) k) as [<- | _]; [| destruct (same _ _); cbn; lia].
      cbn [site_of step_of fst] in last. rewrite clock_nil in last; lia. }
    rewrite cell_is by easy. destruct (log_of k now) as [| v [|]]; [apply truth | | cbn in few; lia].
    assert (zero : mean_best k = 0) by (unfold mean_best; rewrite last, (E_ext _ _ _ (V_star_end M));
      apply E_const).
    cbn [cell_of visit Q_est visited new_cell]. unfold ahead. rewrite last.
    destruct (row_end (fst v) (snd v)) as (-> & _ & -> & _).
    assert (0 <= hoeffding_bonus H c_b iota 1 /\ 0 <= lower_order_bonus H c_b iota 1) as [? ?]
      by (assert (0 < 1%nat) by (cbn; lra); unfold hoeffding_bonus, lower_order_bonus; positivity).
    set (B := width _ _ _ 1 _). assert (0 <= B) by now apply width_nonneg.
    rewrite (eta_1 H H_ge_1). unfold backed_up, telescoping in *.
    cbn [update_moments mu_ref stats new_cell no_moments]. unfold blend.
    repeat apply Rmin_glb; lra.
  Qed.

  Definition first_choice : Actions := greedy_action (new_row H 1).

  (** The price of the first visit to a state. *)
  Let greeting (k : @site States Actions) (c : cell) : R :=
    if Nat.eqb (visited c) 0 then (if same first_choice (snd k) then INR H else 0) else 0.

  Lemma greetings history : @total _ _ H pi (fun k v => greeting k (cell_at k (fst v))) history
    <= H ^ 2 * #|States|.
  Proof.
    rewrite (by_sites pi H_pos).
    transitivity (\sum_(k in @sites States Actions H) (if same first_choice (snd k) then INR H else 0)).
    - apply sum_le; intros k k_in. fold log_of. rewrite (sum_of_cells k (greeting k)) by easy.
      induction (log_of k history) as [| v [| w log] IH]; [cbn; destruct (same _ _); positivity | cbn; lra |].
      cbn [along] in *. change (greeting k (cell_of k (w :: log))) with 0. lra.
    - unfold sites, site. rewrite !sum_list_prod. cbn [snd].
      rewrite (sum_at Actions first_choice (fun _ => H)) by apply distinct.
      rewrite !sum_const, size_range. assert (0 <= H ^ 2 * #|States|) by positivity. case_indicators; lra.
  Qed.

  Context {large : tuned} (history : list States).
  Hypothesis usual : typical history.

  Lemma drift_total : let reference now past := V_ref (tables now (clock H past) (current past)) in
    \sum_(v in played H history) (reference (fst v) (fst v) - reference history (fst v))
    <= H ^ 2 * #|States| + \sum_(v in played H history) phi (fst v) * indicator (phi (fst v) > 1).
  Proof.
    intros reference. etransitivity; [| apply Rplus_le_compat_r, (greetings history)]. unfold total.
    rewrite <- sum_plus.
    apply sum_le; intros v v_in. destruct (in_played H_pos v_in) as [h_in before%precedes_tail].
    generalize (reference_moves _ (current (fst v)) (enclosed_at _ usual v_in)
      (enclosed_before _ usual (precedes_refl _)) before h_in).
    generalize (proj2 (greedy_cell _ h_in)), (tracking _ _ (rows_tidy (fst v) (current (fst v)) h_in)).
    cbv zeta. fold (reference history (fst v)).
    assert (0 <= greeting (site_of H pi (fst v)) (cell_at (site_of H pi (fst v)) (fst v)))
      by (unfold greeting; destruct (Nat.eqb _ _); case_indicators; positivity).
    unfold reference. destruct (settled _); [case_indicators; lra |].
    intros narrow (_ & _ & [wide | new]); [case_indicators; lra |].
    enough (greeting (site_of H pi (fst v)) (cell_at (site_of H pi (fst v)) (fst v)) = H) as ->.
    - rewrite new. cbn [new_row V_est V_lcb]. pose proof H_ge_1. destruct (Nat.leb _ _); case_indicators; lra.
    - unfold greeting, cell_at, at_site. cbn [site_of step_of fst snd].
      change (pi (fst v) ?h ?s) with (greedy_action (tables (fst v) h s)). rewrite new.
      cbn [new_row cells new_cell visited Nat.eqb].
      change (greedy_action _) with first_choice. now case_indicators.
  Qed.

  Lemma long_total :
    H ^ 2 * #|States| + \sum_(v in played H history) phi (fst v) * indicator (phi (fst v) > 1)
    <= 200 * c_b ^ 2 * (H ^ 6 * (#|States| * #|Actions|) * iota).
  Proof.
    generalize H_ge_1, c_b_large, iota_large, (card_ge_1 Actions), (overshoot_total history usual);
      intros ? ? ? ? over.
    assert (\sum_(v in played H history) phi (fst v) * indicator (phi (fst v) > 1)
            <= \sum_(v in played H history) 2 * positive_part (phi (fst v) - 1 / 2)) as twice
      by (apply sum_le; intros v _; case_indicators; case_parts; lra).
    assert (H ^ 2 * #|States| * (1 ^ 2 * 1 ^ 4 * 1 * (1 / 4))
      <= H ^ 2 * #|States| * (c_b ^ 2 * H ^ 4 * #|Actions| * iota)) by monotone.
    rewrite sum_scale in twice. lra.
  Qed.
End Settling.

Theorem shi_lem_2 : Optimism.Statements.lemma_2.
Proof.
  intros S A h_max K M start c_b delta iota pi tables H_pos%(INR_le 1) K_pos%(INR_le 1) c_large delta_range.
  pose (G := Build_game S A h_max K M c_b iota H_pos).
  destruct (@run_sizes G delta eq_refl K_pos delta_range) as [size | (_ & H_one & K_one & iota_nonneg)].
  - apply (@on_typical_paths G); try easy. intros large history usual.
    generalize (ever_enclosed history (sites_quiet _ usual)). apply so_far_impl; intros now [pairs _].
    apply (@optimistic_pairs G), pairs.
  - apply (@on_all_paths G); [lra |]. intros history size. apply so_far_iff; intros later now ->.
    apply (@one_step_optimistic G); [easy | cbn; lra | easy |]. rewrite app_length, H_one, K_one in size.
    change (length later + length now = 2)%nat in size.
    change (length now <= 2)%nat. lia.
Qed.

(** An interval of at least [t] overshoots [t / 2] by [t / 2]. *)
Lemma count_from_overshoot {Y} (steps : list Y) phi (long : Y -> Prop) t c :
  0 < t -> (forall v, long v -> t <= phi v) -> \sum_(v in steps) Rmax (phi v - t / 2) 0 <= c / (t / 2) ->
  \sum_(v in steps) indicator (long v) <= 4 * c / t ^ 2.
Proof.
  intros t_pos at_least bound. apply (Rmult_le_reg_l (t / 2)); [lra |].
  etransitivity; [| etransitivity; [exact bound | right; field; lra]].
  rewrite <- sum_scale. apply sum_le; intros v _. specialize (at_least v).
  case_indicators; case_parts; intuition lra.
Qed.

Theorem shi_lem_26 : Settling.Statements.lemma_26.
Proof.
  intros S A h_max K M c_b delta eps beta history iota phi SA c_pos delta_range size eps_range
    beta_pos%(INR_le 1) below whole recurs.
  destruct (run_not_empty size) as [H_pos%(le_INR 1) _], (log_term_large size delta_range) as [half _].
  assert (t_pos : 0 < 2 ^ (beta - 1) * eps) by positivity.
  etransitivity; [eapply (count_from_overshoot _ phi _ _ _ t_pos);
    [now intros v [] | apply (book_3_f S A h_max K); easy || lra] |].
  destruct beta as [| j]; [lia |]. replace (j.+1 - 1)%nat with j by lia. cbn [pow].
  replace 4 with (2 * 2) at 3 by ring.
  rewrite Rpow_mult_distr. right. fold iota SA. field. positivity.
Qed.

Theorem shi_lem_3 : Settling.Statements.lemma_3.
Proof.
  intros S A h_max K M start c_b delta iota pi tables phi SA c_large delta_range size.
  destruct (run_not_empty size) as [H_pos _].
  pose (G := Build_game S A h_max K M c_b iota H_pos). apply (@on_typical_paths G); try easy.
  intros large history usual. split.
  - generalize (ever_enclosed history (sites_quiet _ usual)).
    apply so_far_impl; intros now [pairs states] h h_in s a.
    split; [apply (pairs (h, s, a)); now apply in_sites | now apply states].
  - intros eps eps_range. etransitivity.
    + apply (count_from_overshoot _ phi _ eps); [lra | intros; lra |].
      apply (book_3_f S A h_max K);
        [exact (@H_ge_1 G) | lra | apply large | lra | apply usual | exact (recurs history usual)].
    + fold iota SA. assert (1 / 2 <= iota) by apply large.
      assert (0 <= (c_b ^ 2 - 3) * (h_max ^ 6 * SA * iota))
        by (apply Rmult_le_pos; [nra | unfold SA; positivity]). monotone.
Qed.

Theorem shi_lem_4 : Settling.Statements.lemma_4.
Proof.
  intros S A h_max K M start c_b delta iota pi tables phi SA c_large delta_range size.
  destruct (run_not_empty size) as [H_pos _].
  pose (G := Build_game S A h_max K M c_b iota H_pos). apply (@on_typical_paths G); try easy.
  intros large history usual.
  split; [| split; [exact (drift_total history usual) | exact (long_total history usual)]].
  generalize (ever_enclosed history (sites_quiet _ usual)).
  apply so_far_impl; intros now inside h [h_range _]%step_and_next s.
  generalize (values_enclosed h s inside h_range). change (@Tables.tables G) with tables. cbv zeta.
  cbn [States Actions G]. lra.
Qed.
