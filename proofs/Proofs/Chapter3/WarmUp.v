(** The regret is the sum of the gaps; the potential; and the regret of UCB-Q-Hoeffding. *)
From Coq Require Import FunctionalExtensionality.
From Thesis Require Export Definitions.UCBQ Proofs.Chapter3.Totals.
From Thesis Require Import Statements.Chapter3.Potential.

Theorem book_3_c : Statements.proposition_3_c.
Proof.
  intros S A h_max K M start pi L H_pos%(INR_le 1) L_nonneg fixed. apply Rle_ge.
  eapply likely_impl; [eapply always_at, (steps_balanced pi H_pos M start K L
    (fun past => shortfall pi M past (clock h_max past).+1) h_max (pos_INR _) L_nonneg) | lra |].
  intros history [size small]. rewrite (regret_as_gaps pi H_pos M history fixed (clock_end H_pos _ _ size)).
  etransitivity; [| apply small; [lia |]].
  - right. rewrite <- Rabs_Ropp. f_equal. unfold total_gap, total. ring.
  - intros v [[_ next]%step_and_next _]%(in_played H_pos) x. now apply shortfall_range.
Qed.

Theorem book_3_d : Statements.proposition_3_d.
Proof.
  intros h x y N h_large step. rewrite <- (repeat_length tt N), <- !along_count.
  apply (potential h h_large (fun log => x (length log)) (fun log _ => y (length log).+1)). intros v log.
  apply step.
Qed.

Section Hoeffding.
  Context {G : game} {large : tuned}.
  Let H_ge_1 := H_ge_1.
  Let c_b_large := c_b_large.
  Let iota_large := iota_large.
  Implicit Types (past history : list States) (k : @site States Actions).
  Let entries := ucb_q H c_b iota (reward M).
  Let policy := ucb_q_policy H c_b iota (reward M).
  Let V past := ucb_value H (entries past).
  Let log k := site_log H policy k.
  Let bonus := hoeffding_bonus H c_b iota.
  Local Notation n := (#|States| * #|Actions|).

  Fixpoint entry_of k (visited : list (list States * States)) : nat * R :=
    match visited with
    | [] => (0%nat, INR H)
    | v :: earlier => ucb_visit H c_b iota (entry_of k earlier) (at_site (reward M) k
    + V (fst v) (step_of k).+1 (snd v))
    end.

  Lemma entry_is k past : In k (sites H) -> at_site (entries past) k = entry_of k (log k past).
  Proof.
    intros h_in%in_sites. induction past as [| x past IH]; [reflexivity |]. unfold log, site_log.
    rewrite visits_cons.
    unfold entries at 1, ucb_q. cbn [tables_after]. fold (ucb_q H c_b iota (reward M) past) (entries past).
    destruct (same_spec (site_of H policy past) k) as [<- | other].
    - rewrite (proj2 (playing_iff H_pos past) h_in). cbn [entry_of].
      fold (site_log H policy (site_of H policy past) past).
      unfold log in IH. rewrite <- IH. unfold at_site, ucb_step. cbn [site_of step_of fst snd].
      now rewrite !update_same.
    - destruct (playing H past); [| exact IH]. etransitivity; [| exact IH]. destruct k as [[h s] a].
      unfold at_site, ucb_step, update. cbn [step_of fst snd]. case_indicators; subst; [| | | reflexivity].
      all: repeat (case_indicators; subst; try reflexivity). all: now destruct other.
  Qed.

  Lemma entries_steady past x h : (clock H past < h)%nat -> entries (x :: past) h = entries past h.
  Proof.
    intros later. unfold entries, ucb_q. cbn [tables_after].
    destruct (playing H past); [apply update_other; lia | easy].
  Qed.

  Lemma estimate_step k v l :
    snd (entry_of k (v :: l)) - backed_up k
    = blend (eta H (length l).+1) (snd (entry_of k l) - backed_up k)
        (V (fst v) (step_of k).+1 (snd v) - seen (best k) v + error (law k) (best k) v + bonus (length l).+1).
  Proof.
    cbn [entry_of ucb_visit snd].
    replace (fst (entry_of k l)) with (length l) by (induction l; cbn; congruence).
    unfold blend, backed_up, error, bonus. change (expected _ _ v) with (mean_best k). ring.
  Qed.

  Definition hopeful past : Prop := for_all k in sites H, backed_up k <= snd (at_site (entries past) k).

  Lemma V_end past s : V past H.+1 s = 0.
  Proof. unfold V, ucb_value. destruct (Nat.leb_spec H.+1 H); [lia | easy]. Qed.

  Lemma V_hopeful past h s : hopeful past -> (1 <= h <= H.+1)%nat -> V_star M h s <= V past h s.
  Proof.
    intros pairs h_range. unfold V, ucb_value. destruct (Nat.leb_spec h H).
    2: { replace h with H.+1 by lia. now rewrite V_star_end; right. }
    assert (h_in : In h (range 1 H)) by (apply in_range; lia). apply Rmin_glb; [now apply V_star_range |].
    rewrite V_star_step by easy. apply maximum_le; intros a. rewrite Q_star_step by easy.
    etransitivity; [apply (pairs (h, s, a));
      now apply in_sites | apply (le_maximum (fun b => snd (entries past h s b)))].
  Qed.

  Let calm_at past := for_all k in sites H, let N := length (log k past) in (1 <= N)%nat ->
    calm (law k) (10 * iota) (fun i => eta_weight H i N) (2 * H / N) (best k) H (log k past).

  Lemma hopeful_now now : calm_at now -> (forall x past, precedes (x :: past) now -> hopeful past) ->
    hopeful now.
  Proof.
    intros calm earlier k k_in. rewrite entry_is by easy.
    destruct (step_and_next _ _ (proj1 (in_sites k) k_in)) as [_ next].
    destruct (le_lt_dec 1 (length (log k now))) as [visited | new].
    2: { destruct (log k now); [now apply backed_up_is | cbn in new; lia]. }
    assert (bounded : in_bounds (- H) H (best k) (log k now))
      by (intros v _ x; generalize (V_star_range M _ x next); unfold best; lra).
    generalize (hoeffding_covers k _ _ visited bounded (calm k k_in visited)),
      (proj1 (average_bonuses _ visited)).
    generalize (unroll H H_ge_1 (fun l => snd (entry_of k l) - backed_up k) _ (estimate_step k) _ visited).
    rewrite !average_plus.
    assert (0 <= average H (fun _ v => V (fst v) (step_of k).+1 (snd v) - seen (best k) v) (log k now)).
    { apply average_nonneg; [easy |]. intros l v before.
      apply (precedes_in v) in before as [_ past%earlier]%in_visits; [| apply in_eq].
      generalize (V_hopeful _ _ (snd v) past next). unfold seen, best. lra. }
    set (noise := average H (fun _ => error _ _) _). change (average H (fun _ v => error _ _ v) _) with noise.
    unfold bonus. lra.
  Qed.

  Lemma ever_hopeful history : so_far calm_at history -> so_far hopeful history.
  Proof.
    induction history as [| x past IH]; intros [calm before]; (split; [apply (hopeful_now _ calm) | auto]).
    - now intros x past [[|] [=]].
    - intros y earlier [[| z later] [= _ ->]]; apply (so_far_at (IH before)); [apply precedes_refl |].
      apply (@precedes_tail _ y). now exists later.
  Qed.

  Lemma hoeffding_site k history rho : In k (sites H) -> hopeful history -> 0 < rho ->
    \sum_(v in log k history) (snd (at_site (entries (fst v)) k) - backed_up k)
    <= H + 2 * c_b * sqrt (H ^ 3 * iota) * (rho + #|log k history| / rho)
       + (1 + 1 / H) * \sum_(v in log k history)
           (V (fst v) (step_of k).+1 (snd v) - seen (best k) v + error (law k) (best k) v).
  Proof.
    intros k_in above rho_pos. specialize (above k k_in). rewrite entry_is in above by easy.
    rewrite (sum_ext _ _ (fun v => snd (entry_of k (log k (fst v))) - backed_up k))
      by (intros; now rewrite entry_is).
    generalize (potential H H_ge_1 (fun l => snd (entry_of k l) - backed_up k) _ (estimate_step k)
      (log k history)).
    unfold log at 1, site_log. rewrite along_visits, along_plus, along_sum, (along_count bonus).
    set (l := log k history) in *.
    assert (bonuses : 0 <= sum (range 1 (length l)) bonus <= c_b * sqrt (H ^ 3 * iota) * (rho + #|l| / rho)).
    { split; [apply sum_nonneg; intros; unfold bonus, hoeffding_bonus; positivity |].
      rewrite (sum_ext _ _ (fun i : nat => c_b * sqrt (H ^ 3 * iota) * (1 / sqrt i))), sum_scale
        by (intros i [? _]%in_range; unfold bonus; rewrite hoeffding_is by (easy || lra); lra).
      monotone. generalize (sum_inverse_roots (length l)), (mean_of_squares rho 1 (sqrt #|l|) rho_pos).
      rewrite pow2_sqrt by positivity. lra. }
    assert (1 / H * sum (range 1 (length l)) bonus <= 1 * sum (range 1 (length l)) bonus)
      by (monotone; clear_denominators; lra).
    assert (0 <= (H + #|l|) / H * (snd (entry_of k l) - backed_up k)) by positivity.
    generalize (proj2 (backed_up_is k k_in)). cbn [entry_of snd]. unfold l, log, site_log in *. lra.
  Qed.

  Let grown_best past x : R := growth H (clock H past).+1 * V_star M (clock H past).+1 x.

  Lemma hoeffding_gaps history : (1 <= K)%nat -> length history = (K * H.+1)%nat -> so_far calm_at history ->
    total_gap policy M history
    <= 12 * c_b * sqrt (H ^ 4 * n * (K * H) * iota) + 3 * H ^ 2 * n
    + sum (played H history) (error (next_law M policy) grown_best).
  Proof.
    intros K_pos size above%ever_hopeful.
    destruct (positive_root (K / n)) as (rho & rho_pos & square); [positivity |].
    assert (K_is : INR K = n * rho ^ 2) by (rewrite square; field; positivity).
    etransitivity; [apply (gaps_le M policy V H_pos) with (extra := fun k => error (law k) (best k))
      (excess := fun k v => snd (at_site (entries (fst v)) k) - backed_up k)
      (cost := fun k => H + 2 * c_b * sqrt (H ^ 3 * iota) * (rho + #|log k history| / rho)) |].
    - intros past x. unfold V, ucb_value. now rewrite entries_steady by lia.
    - exact V_end.
    - exact (clock_end H_pos _ _ size).
    - intros v [_ past%precedes_tail%(so_far_at above)]%in_visits.
      generalize (V_hopeful _ 1 (snd v) past ltac:(lia)). lra.
    - intros v [h_in _]%(in_played H_pos) k. rewrite <- (proj1 (backed_up_is k (proj2 (in_sites k) h_in))).
      enough (V (fst v) (step_of k) (current (fst v)) <= snd (at_site (entries (fst v)) k))
        by (unfold at_site, action_gap in *; cbn [k site_of step_of fst snd] in *; lra).
      apply in_range in h_in. unfold V, ucb_value.
      destruct (Nat.leb_spec (step_of k) H); [apply Rmin_r | cbn in *; lia].
    - intros k k_in. split; [positivity |].
      apply hoeffding_site; [easy | exact (so_far_now _ _ above) | easy].
    - apply Rplus_le_compat; right.
      + rewrite (sum_ext _ _ (fun k =>
          H + 2 * c_b * sqrt (H ^ 3 * iota) * (rho + \sum_(v in log k history) 1 / rho)))
          by (intros; rewrite sum_const; lra).
        unfold log. rewrite sum_plus, sum_scale, sum_plus, <- (by_sites policy H_pos (fun _ _ => 1 / rho)).
        unfold total.
        rewrite !sum_const, sites_size, (played_size H_pos _ K size), K_is.
        replace (H ^ 4 * n * _ * iota) with ((H * n * rho) ^ 2 * (H ^ 3 * iota)) by ring.
        rewrite (sqrt_mult_alt (_ ^ 2)), sqrt_pow2 by positivity. field. lra.
      + apply sum_ext; intros v _. unfold error, seen, expected, grown_best. rewrite E_scale.
        unfold law, next_law, best. cbn [site_of step_of fst]. ring.
  Qed.

  Lemma policy_steady : steady H policy.
  Proof.
    intros past x h later. extensionality s. unfold policy, ucb_q_policy. fold entries.
    now rewrite entries_steady.
  Qed.

  Theorem hoeffding_regret start : (1 <= K)%nat ->
    likely (play M start policy K) ((16 * (H * n) * (K * H.+1)%nat ^ 2 + 64) * exp (- (10 * iota)))
    (fun history =>
      regret M policy history <= 13 * c_b * sqrt (H ^ 4 * n * (K * H) * iota) + 3 * H ^ 2 * n).
  Proof.
    intros K_pos. assert (0 <= 10 * iota /\ 1 / 2 <= 10 * iota /\ 0 <= H /\ 0 <= 3 * H)
      as (L_nonneg & L_large & one & three) by lra.
    assert (draws : (1 <= K * H.+1)%nat) by lia.
    assert (calm := always_all (sites H) _ _ (fun k k_in =>
      visits_calm (world M start policy) _ (law k) _ (fun N => 2 * H / N) (best k) H _ _
      (fun past => world_at_site policy H_pos M start k past k_in) draws L_large one (fun N _ =>
      eta_weights H H_ge_1 N))).
    apply (likely_impl
      (likely_and (Rge_le _ _ (book_3_c _ _ H K M start policy _ H_ge_1 L_nonneg policy_steady))
      (always_at _ (always_and (always_so_far calm)
      (steps_balanced policy H_pos M start K _ grown_best _ three L_nonneg))))).
    { rewrite sum_const, sites_size.
      assert (0 <= H * n * (K * H.+1)%nat ^ 2 * exp (- (10 * iota))) by positivity.
      generalize (exp_pos (- (10 * iota))). lra. }
    intros history ([_ close]%Rabs_le_iff & size & quiet & noise).
    lapply (noise ltac:(lia)); [intros [_ small]%Rabs_le_iff |].
    - lapply (hoeffding_gaps history K_pos size).
      + enough (4 * H * sqrt (K * H * (10 * iota)) <= c_b * sqrt (H ^ 4 * n * (K * H) * iota))
          by (unfold total_gap, total; lra).
        pose proof pairs_ge_1. apply Rsqr_incr_0_var; [| positivity].
        rewrite !Rsqr_pow2, !Rpow_mult_distr, !pow2_sqrt by positivity.
        transitivity (H ^ 2 * (K * H) * iota * (13 ^ 2 * 1 ^ 2 * 1));
          [assert (0 <= H ^ 2 * (K * H) * iota) by positivity; lra |].
        transitivity (H ^ 2 * (K * H) * iota * (c_b ^ 2 * H ^ 2 * n)); monotone.
      + apply so_far_iff; intros later past split k k_in.
        assert (before : precedes past history) by now exists later.
        apply (so_far_at quiet before k k_in). rewrite <- size. now apply precedes_length.
    - intros v [[_ next]%step_and_next _]%(in_played H_pos) x.
      generalize (growth_range H _ H_pos (proj2 next)), (V_star_range M _ x next). unfold grown_best. nra.
  Qed.
End Hoeffding.

Theorem book_3_e : Statements.proposition_3_e.
Proof.
  intros S A h_max K M start c_b delta iota pi SA c_large delta_range size.
  destruct (run_not_empty size) as [H_pos K_pos].
  pose (G := Build_game S A h_max K M c_b iota H_pos).
  pose proof (@large_is_tuned G delta eq_refl c_large delta_range size) as large.
  apply Rle_ge, (likely_impl (@hoeffding_regret G large start K_pos));
    [exact (risk_budget size delta_range) | easy].
Qed.
