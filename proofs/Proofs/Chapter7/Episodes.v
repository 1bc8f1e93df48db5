(** After the burn-in, the subsampled episodes are well sampled: Proposition 7.D. *)
From Thesis Require Export Proofs.Chapter5.Subsampled Proofs.Chapter7.Rows.
From Thesis Require Import Statements.Chapter7.Episodic.

Lemma log_large (S : finite) K H delta :
  0 < delta < 1 -> 1 <= H -> 2 <= K -> 1 / 2 <= ln (K * H * #|S| / delta).
Proof.
  intros delta_range H_large K_large. assert (1 <= H * #|S|) by (generalize (card_ge_1 S); nra).
  apply log_over_risk; nra.
Qed.

Section Episodes.
  Context {S A : finite} {H : nat} (M : mdp S A H) (rho : distr S) (pi : policy S A) (K : nat)
    (sigma delta : R).
  Local Notation d_b := (pair_occupancy M rho pi).
  Let L := ln (K * H * #|S| / delta).
  Let ell := ln (H * #|S| / delta).
  Hypotheses (sigma_pos : 0 < sigma) (delta_range : 0 < delta < 1) (H_large : 1 <= H) (K_large : 2 <= K).
  Hypothesis burnt : for_all h in range 1 H, forall s a, burnt_in L (K * d_b h (s, a)) (kernel M h s a).

  Lemma logs_range : 0 <= ell <= L /\ 1 / 2 <= L.
  Proof.
    assert (1 <= H * #|S|) by (generalize (card_ge_1 S); nra). unfold L, ell. repeat split.
    - apply ln_nonneg. clear_denominators. lra.
    - apply ln_le; [positivity |]. monotone_step. nra.
    - now apply log_large.
  Qed.

  Lemma steps_risk : \sum_(h in range 1 H) exp (- L) / 4 * K <= delta / 4.
  Proof.
    rewrite sum_const, size_range. unfold L. rewrite exp_neg_ln by positivity. pose proof (card_ge_1 S).
    transitivity (delta / 4 / #|S|); [apply Req_le; field; lra | clear_denominators; nra].
  Qed.

  Let typical log := for_all h in range 1 H, for_all s in S,
    near_mean (4 * ell) ((K / 2)%nat * occupancy M rho pi h s) #|visits (A := A) log h s|.

  (** With one state no count is random. The margin may then be as small as it likes. *)
  Lemma one_state_typical :
    #|S| < 2 -> likely (iid (episode M rho pi) (K / 2)) 0 (fun paths => typical (concat paths)).
  Proof.
    intros small. pose proof (only_element S small) as one. pose proof logs_range as logs.
    pose proof (likely_average (d := rho) _ 0 _ (rollout_steps M pi (range 1 H))) as steps.
    apply (likely_given (iid_length _ _)), (likely_impl (iid_sure _ _ _ steps)); [lra |].
    intros paths all size h h_in s _. rewrite Forall_forall in all. rewrite <- size.
    rewrite size_visits_concat, (sum_ext _ _ (fun _ => 1)), sum_const.
    - unfold mass, Pr.
      rewrite (E_ext _ _ (fun _ => 1)), E_const by (intros x; case_indicators; [easy | now destruct n]).
      apply Rabs_le_iff. generalize (sqrt_pos (#|paths| * 1 * (4 * ell))). lra.
    - intros path path_in%all. transitivity (\sum_(j in range 1 H) 1 * indicator (h = j)).
      + rewrite size_visits, <- path_in, sum_map. apply sum_ext; intros t _. rewrite (one (state t) s).
        case_indicators; congruence || lra.
      + rewrite sum_indicator by apply seq_NoDup. case_indicators; easy || lra.
  Qed.

  Lemma half_typical :
    likely (iid (episode M rho pi) (K / 2)) (delta / 4) (fun paths => typical (concat paths)).
  Proof.
    destruct (Rlt_le_dec #|S| 2) as [one | several];
      [apply (likely_impl (one_state_typical one)); easy || lra |].
    pose proof logs_range as logs.
    apply (likely_impl (visits_near_mean M rho pi _ (4 * ell) ltac:(lra))); [| easy].
    set (x := H * #|S| / delta). assert (x_large : 2 <= x) by (unfold x; clear_denominators; nra).
    replace (4 * ell) with (ln (x ^ 4)) by (rewrite ln_pow by lra; unfold ell, x; cbn [INR]; lra).
    rewrite exp_neg_ln by positivity.
    transitivity (2 * delta / x ^ 3); [apply Req_le; unfold x; field; lra |].
    transitivity (2 * delta / 2 ^ 3); monotone.
  Qed.

  Lemma quota_of_typical aux h s a : typical aux -> In h (range 1 H) ->
    let expected := round_down (quota H delta aux h s) * pi h s a in
    K * d_b h (s, a) / 4 <= expected /\ (K * d_b h (s, a) = 0 -> expected = 0).
  Proof.
    intros is_typical h_in. specialize (is_typical h h_in s (complete S s)). pose proof logs_range as logs.
    pose proof (burnt_in_large L _ _ (burnt h h_in s a)) as large. rewrite pair_mass in *.
    pose proof (round_down_range (quota H delta aux h s) (Rmax_r _ _)) as rounded.
    pose proof (mass_range (pi h s) a) as pi_range.
    pose proof (mass_range (occupancy M rho pi h) s) as d_range.
    pose proof (pos_INR (round_down (quota H delta aux h s))) as n_nonneg.
    set (n := INR (round_down _)) in *. unfold quota in rounded. fold ell in rounded.
    assert (v_nonneg : 0 <= #|visits aux h s|) by positivity.
    set (v := #|visits aux h s|) in *. set (d := occupancy M rho pi h s) in *. clearbody n v d. cbv zeta.
    destruct pi_range as [[pi_pos | <-] pi_le]; [| lra]. destruct d_range as [[d_pos | <-] d_le].
    - assert (covered : 0 < K * (d * pi h s a)) by positivity. split; [| lra]. specialize (large covered).
      assert (d * pi h s a <= d * 1) by monotone. assert (K * (d * pi h s a) <= K * d) by monotone.
      assert ((K - 1) / 2 * d <= (K / 2)%nat * d) by (generalize (half_range K); intros; monotone).
      apply near_large_mean in is_typical; try lra.
      assert (sqrt (v * ell) <= v / 25)
        by (apply sqrt_le_of_square; [| transitivity (v * (v / 625)); monotone]; lra).
      assert (K * d / 4 <= n) by (generalize (Rmax_l (v - 10 * sqrt (v * ell)) 0); lra).
      transitivity (K * d / 4 * pi h s a); monotone.
    - rewrite Rmult_0_r in is_typical. assert (empty : near_mean (4 * ell) 0 0).
      { apply Rabs_le_iff. generalize (sqrt_pos (0 * (4 * ell))). lra. }
      generalize (quota_below_wide ell 0 0 v ltac:(lra) (Rle_refl 0) (Rle_refl 0) v_nonneg empty is_typical).
      intros none. replace n with 0; lra.
  Qed.

  Definition all_well_sampled (D : dataset S A) : Prop :=
    for_all h in range 1 H, forall s a, well_sampled sigma L (K * d_b h (s, a)) (kernel M h s a) (D h s a).

  (** Fresh visits: first their actions, which fix the counts, and then their next states. *)
  Lemma fresh_well_sampled aux : typical aux ->
    likely (fresh_visits M pi (fun h s => round_down (quota H delta aux h s))) (delta / 4 + delta / 4)
      (fun table => all_well_sampled (by_action table)).
  Proof.
    intros is_typical. destruct logs_range as [_ L_large]. unfold likely, Pr.
    rewrite (fresh_as_sample M pi _ (fun D => indicator (all_well_sampled D))), <- E_bind.
    set (enough h s (xs : list A) := for_all a in A, has_eighth (K * d_b h (s, a)) (occurrences xs a)).
    apply (likely_bind _
      (P := fun actions =>
        for_all h in range 1 H, for_all s in S, enough h s (actions h s)) all_well_sampled).
    - eapply likely_impl; [| apply steps_risk | intros actions all; exact all].
      apply (likely_entries _ (fun h row => for_all s in S, enough h s (row s))); intros h h_in.
      rewrite <- (pair_risks (d_b h)). apply (likely_entries _ (enough h)); intros s _.
      apply union_bound; intros a _. destruct (quota_of_typical aux h s a is_typical h_in).
      apply (count_has_eighth L L_large _ _ _ _ (kernel M h s a)); auto. positivity.
    - lra.
    - intros actions counts. eapply likely_impl; [| apply steps_risk | intros D all; exact all].
      apply (likely_entries _ (fun h D =>
        forall s a, well_sampled sigma L (K * d_b h (s, a)) (kernel M h s a) (D s a))); intros h h_in.
      apply table_well_sampled; auto; [lra |]. intros s a.
      exact (counts h h_in s (complete S s) a (complete A a)).
  Qed.

  (** The padded data are studied given the auxiliary half alone. Only then is it added that nothing
      was padded. *)
  Theorem subsample_well_sampled : likely (subsampled M rho pi K delta) delta all_well_sampled.
  Proof.
    assert (padded : likely (trial M rho pi K delta) (delta / 4 + delta / 4) (fun x =>
      typical (aux_half (fst x)) -> all_well_sampled (by_action (snd (snd x))))).
    { unfold likely, Pr. rewrite (trial_padded M rho pi K delta (fun aux table =>
        indicator (typical aux -> all_well_sampled (by_action table)))).
      apply E_at_least; intros episodes. destruct (holds_spec (typical (aux_half episodes))) as [yes | no].
      - apply (likely_impl (fresh_well_sampled _ yes)); [lra | easy].
      - apply likely_always; [lra | easy]. }
    destruct (likely_halves _ K _ typical half_typical) as [main_typical aux_typical].
    enough (kept : likely (trial M rho pi K delta) delta
      (fun x => all_well_sampled (by_action (fst (snd x))))).
    { apply (Rle_trans _ _ _ kept), Req_le. unfold Pr, subsampled.
      etransitivity;
        [apply (trial_kept M rho pi K delta (fun run => indicator (all_well_sampled (snd run)))) |].
      now rewrite E_in_turn, E_bind. }
    apply (likely_given (nothing_added M rho pi K delta)).
    apply (likely_impl
      (likely_and (trial_episodes M rho pi K delta _ _ (likely_and main_typical aux_typical)) padded));
      [lra |].
    intros x [[main aux] good] <-; [auto |]. intros h h_in s. pose proof logs_range as logs.
    specialize (main h h_in s (complete S s)). specialize (aux h h_in s (complete S s)).
    revert main aux. apply (quota_below_wide ell); positivity.
  Qed.
End Episodes.

Theorem book_7_d : Statements.proposition_7_d.
Proof. intros S A H M rho_b pi_b K sigma delta d_b L **. now apply Rle_ge, subsample_well_sampled. Qed.
