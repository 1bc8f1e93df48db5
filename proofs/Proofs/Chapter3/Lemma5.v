(** Lemma 5: the potential, stopped one episode before the end, gives the thesis's three terms. *)
From Thesis Require Export Definitions.RegretTerms Proofs.Chapter3.Totals.
From Thesis Require Import Statements.Chapter3.ThreeTerms.

Lemma sum_three_quarters (N : nat) : (1 <= N)%nat -> \sum_(n in range 1 N) 1 / fourth_root n ^ 3
  <= 4 * fourth_root N - 3.
Proof.
  induction 1 as [| N N_pos IH]; [unfold fourth_root; cbn; rewrite !sqrt_1; lra |].
  rewrite range_snoc, sum_app by lia. cbn [sum].
  enough (1 / fourth_root N.+1 ^ 3 <= 4 * fourth_root N.+1 - 4 * fourth_root N) by lra.
  generalize (fourth_root_power N (pos_INR _)), (fourth_root_power N.+1 (pos_INR _)). rewrite S_INR.
  assert (0 <= fourth_root N /\ 0 < fourth_root (N + 1)) as [? ?] by positivity.
  set (x := fourth_root N) in *. set (y := fourth_root (N + 1)) in *.
  intros old new. assert (0 <= (y - x) ^ 2 * (3 * y ^ 2 + 2 * x * y + x ^ 2)) by positivity.
  clear_denominators. lra.
Qed.

Lemma fourth_root_tangent x rho : 0 <= x -> 0 < rho -> 4 * fourth_root x <= 3 * rho + x / rho ^ 3.
Proof.
  intros x_nonneg rho_pos. rewrite <- (fourth_root_power x) at 2 by easy. pose proof (fourth_root_nonneg x).
  set (t := fourth_root x) in *.
  assert (0 <= (t - rho) ^ 2 * (t ^ 2 + 2 * t * rho + 3 * rho ^ 2)) by positivity. clear_denominators. lra.
Qed.

Section Terms.
  Context {G : game}.
  Implicit Types (k : @site States Actions) (log : list (list States * States)).

  Definition bracket k log v : R := lag k log v - error (law k) (miss k) v.
  Definition uses log (N : nat) : R := \sum_(i in range (length log).+1 N) eta_weight H (length log).+1 i.
  Definition third k (early : list States) (v : list States * States) : R :=
    growth H (step_of k) * (uses (log_of k (fst v)) (length (log_of k early)) * bracket k
    (log_of k (fst v)) v).

  Lemma brackets_split k log : along (bracket k) log = along (lag k) log - sum log (error (law k) (miss k)).
  Proof. now rewrite <- along_sum, <- along_minus. Qed.

  Lemma uses_are (f : _ -> _ -> R) early log : precedes early log ->
    along (fun l v => uses l (length early) * f l v) log
    = (1 + 1 / H) * along f early - #|early| / H * average H f early.
  Proof.
    intros [later ->]. induction later as [| w later IH]; cbn [app along].
    - unfold average. rewrite <- !along_scale, <- along_minus.
      apply Rle_antisym; apply along_le_on; intros l v short%precedes_length; unfold uses;
        rewrite (eta_uses H H_ge_1) by (cbn in short; lia); lra.
    - rewrite IH. unfold uses. rewrite range_nil by (rewrite app_length; lia). cbn [sum]. ring.
  Qed.

  Lemma thirds k {early history} : precedes early history -> let l := log_of k early in
    sum (log_of k history) (third k early)
    = growth H (step_of k) * ((1 + 1 / H) * along (bracket k) l - #|l| / H * average H (bracket k) l).
  Proof.
    intros before l. rewrite <- (uses_are _ _ (log_of k history)) by now apply visits_precede.
    unfold log_of at 2, site_log. rewrite along_visits. apply sum_scale.
  Qed.

  Lemma R_3_is history :
    R_3 M c_b iota history = @total _ _ H pi (fun k => third k (skipn H.+1 history)) history.
  Proof.
    apply sum_ext; intros [past x] _. cbv zeta. unfold third, lambda. rewrite Rmult_assoc. do 2 f_equal.
    cbn [fst snd].
    fold pi. unfold bracket, lag, site_log. rewrite visits_cons, stats_are, (proj1 (moments_are H _ _ _)).
    destruct (same_spec (site_of H pi past) (site_of H pi past)); [| easy]. set (k := site_of H pi past).
    change (visits _ past) with (log_of k past). change (seen (fun past x => V_ref _)) with (seen (anchor k)).
    unfold error, expected, miss. rewrite !E_minus.
    unfold seen at 1 4, anchor at 3 4 5, best, ahead, law, next_law, tables.
    subst k. cbn [site_of step_of fst snd]. lra.
  Qed.

  Lemma skip_precedes (history : list States) : precedes (skipn H.+1 history) history.
  Proof. exists (firstn H.+1 history). symmetry. apply firstn_skipn. Qed.

  (** One episode visits a site at most once. *)
  Lemma last_episode k history : (1 <= K)%nat -> length history = (K * H.+1)%nat -> In k (sites H) ->
    let early := log_of k (skipn H.+1 history) in log_of k history = early \/ exists v, log_of k history
    = v :: early.
  Proof.
    intros K_pos size h_in%in_sites early. set (g h := if same (step_of k) h then 1 else 0).
    enough (few : #|log_of k history| <= #|early| + 1).
    { rewrite <- S_INR in few. apply INR_le in few.
      destruct (visits_precede (fun past => same (site_of H pi past) k) (skip_precedes history))
        as [later split].
      change (log_of k history = later ++ early) in split. rewrite split, app_length in *.
      destruct later as [| v [|]]; [now left | right; now exists v | cbn in few; lia]. }
    assert (one : sum (range 1 H) g = 1) by (unfold g; rewrite (sum_at _ _ (fun _ => 1)) by apply seq_NoDup;
      case_indicators; lra || easy).
    generalize (sum_by_step H_pos g history K size),
      (sum_by_step H_pos g (skipn H.+1 history) (K - 1) ltac:(rewrite skipn_length; nia)).
    rewrite one, minus_INR, <- (Rmult_1_r #|log_of k history|), <- (Rmult_1_r #|early|), <- !sum_const
      by easy.
    unfold early, played, log_of, site_log. rewrite !sum_visits. cbn [fst INR]. intros all most.
    enough (since : forall past (x : States), (if same (site_of H pi past) k then 1 else 0)
      <= if playing H past then g (clock H past) else 0).
    { generalize (along_since _ _ (skip_precedes history) (fun past x _ _ => since past x)). lra. }
    intros past _. unfold g. destruct (same_spec (site_of H pi past) k) as [<- | _].
    - rewrite (proj2 (playing_iff H_pos past) h_in). cbn [site_of step_of fst]. case_indicators; lra || easy.
    - destruct (playing H past); case_indicators; lra.
  Qed.

  Context {large : tuned}.
  Let H_ge_1 := H_ge_1.
  Let c_b_large := c_b_large.
  Let iota_large := iota_large.
  Local Notation B := (cell_width H c_b iota).
  Local Notation low := (lower_order_bonus H c_b iota).
  Local Notation n := (#|States| * #|Actions|).

  Lemma one_width k log : sound k log -> (1 <= length log)%nat ->
    B (cell_of k log) <= 6 * (c_b * H ^ 2 * iota).
  Proof.
    intros good visited. pose proof (le_INR 1 _ visited) as N_large. cbn [INR] in N_large.
    unfold cell_width, width. rewrite visited_is.
    destruct (Nat.eqb_spec (length log) 0); [lia |]. transitivity (c_b * (2 * iota) * (H + H * 1)).
    2: { assert (c_b * iota * H * 1 <= c_b * iota * H * H /\ 0 <= c_b * iota * H)
           by (split; [monotone | positivity]). lra. }
    monotone; [apply sqrt_le_of_square; [lra |] | apply standard_deviation_le;
      [lra |] | apply sqrt_le_of_square; nra | now apply advantage_spread].
    - transitivity (iota / 1); [monotone | nra].
    - enough (sigma_ref (stats (cell_of k log)) <= H ^ 2)
        by (generalize (pow2_ge_0 (mu_ref (stats (cell_of k log)))); lra).
      rewrite stats_are, (proj1 (proj2 (moments_are H _ _ _))).
      transitivity (1 / #|log| * (#|log| * H ^ 2)); [| right; field; lra].
      apply Rmult_le_compat_l; [positivity |]. rewrite <- sum_const. apply sum_le; intros v v_in.
      generalize (in_range_at _ _ good v v_in (snd v)). unfold readable, seen. intros. monotone.
  Qed.

  Lemma lows_and_width k log : sound k log ->
    (1 + 1 / H) * along (fun l _ => low (length l).+1) log + B (cell_of k log)
    <= 2 * (c_b * H ^ 2 * iota) * (4 * fourth_root #|log|).
  Proof.
    intros good. destruct (le_lt_dec 1 (length log)) as [visited | new].
    2: { destruct log; [| cbn in new; lia]. cbn [along]. change (B _) with 0. rewrite Rmult_0_r, Rplus_0_r.
         positivity. }
    pose proof (one_width k log good visited). rewrite (along_count low).
    enough ((1 + 1 / H) * sum (range 1 (length log)) low
      <= 2 * (c_b * H ^ 2 * iota * (4 * fourth_root #|log| - 3))) by lra.
    apply Rmult_le_compat; [positivity | apply sum_nonneg; intros i [? _]%in_range;
      now apply low_nonneg | clear_denominators; lra |].
    etransitivity; [| apply Rmult_le_compat_l, (sum_three_quarters _ visited); positivity].
    rewrite <- sum_scale. apply sum_le; intros i _. unfold lower_order_bonus. lra.
  Qed.

  Lemma stopped_potential k log : sound k log ->
    along (fun l _ => height k l) log + height k log
    <= H - backed_up k + (1 + 1 / H) * (\sum_(v in log) (seen (upper k) v - seen (best k) v)
    + along (fun l _ => low (length l).+1) log)
       + ((1 + 1 / H) * along (bracket k) log - #|log| / H * average H (bracket k) log).
  Proof.
    intros good. generalize (potential H H_ge_1 _ _ (height_step k) log).
    change (height k []) with (H - backed_up k - 0).
    rewrite targets_split. rewrite brackets_split.
    replace ((H + #|log|) / H) with (1 + #|log| / H) by (field; lra).
    enough (#|log| / H * average H (bracket k) log <= #|log| / H * height k log) by lra.
    destruct (Nat.eq_dec (length log) 0) as [-> | visited]; [cbn [INR]; lra |].
    apply Rmult_le_compat_l; [positivity |].
    rewrite (unroll H H_ge_1 _ _ (height_step k)) by lia. apply (average_le H H_ge_1); intros l v before.
    generalize (in_range_at _ _ good v (precedes_in v before (in_eq _ _)) (snd v)),
      (low_nonneg (length l).+1 ltac:(lia)).
    unfold readable, bracket, target, seen. lra.
  Qed.

  Variables (history : list States) (rho : R).
  Hypotheses (usual : typical history) (K_pos : (1 <= K)%nat) (rho_pos : 0 < rho).
  Let unit := 2 * (c_b * H ^ 2 * iota).

  Lemma site_three_terms k : In k (sites H) -> let g := growth H (step_of k) in
    \sum_(v in log_of k history) g * (Q_ref (cell_at k (fst v)) - backed_up k)
    <= g * (H + 3 * unit * rho) + \sum_(v in log_of k history) (g * (unit / rho ^ 3)
    + g * B (cell_at k (fst v))
         + growth H (step_of k).+1 * (seen (upper k) v - seen (best k) v) + third k (skipn H.+1 history) v).
  Proof.
    intros k_in g. rewrite !sum_plus, !sum_scale, sum_const, (thirds k (skip_precedes history)),
      (growth_next (proj1 (in_sites k) k_in)).
    rewrite (sum_of_cells k B), (sum_of_cells k (fun c => Q_ref c - backed_up k)) by easy. fold g.
    assert (before : precedes (log_of k (skipn H.+1 history)) (log_of k history))
      by apply visits_precede, skip_precedes.
    pose proof (last_episode k history K_pos (whole _ usual) k_in) as cases.
    destruct (logs_sound _ usual k k_in) as [good _].
    cbv zeta in cases. set (l := log_of k (skipn _ _)) in *. set (log := log_of k history) in *.
    clearbody l log.
    pose proof (sound_before k good before) as fine. destruct (backed_up_is k k_in) as [_ truth].
    assert (completed : along (fun e _ => Q_ref (cell_of k e) - backed_up k) log
      <= along (fun e _ => height k e) l + height k l + along (fun e _ => B (cell_of k e)) log
      + B (cell_of k l)).
    { generalize (site_enclosed k l truth fine), (Q_est_least k l),
        (width_nonneg H c_b iota (visited (cell_of k l)) (stats (cell_of k l))).
      unfold height. rewrite (along_minus _ (fun e _ => B (cell_of k e))).
      destruct cases as [-> | [v ->]]; cbn [along]; unfold cell_width; lra. }
    assert (ahead : (1 + 1 / H) * \sum_(v in l) (seen (upper k) v - seen (best k) v)
      <= (1 + 1 / H) * \sum_(v in log) (seen (upper k) v - seen (best k) v)).
    { apply Rmult_le_compat_l, (sum_before _ before); [positivity |]. intros v v_in.
      generalize (in_range_at _ _ good v v_in (snd v)). unfold readable, seen. lra. }
    assert (tangent : unit * (4 * fourth_root #|l|) <= unit * (3 * rho + #|log| / rho ^ 3)).
    { apply Rmult_le_compat_l; [unfold unit; positivity |].
      etransitivity; [apply (fourth_root_tangent _ rho); positivity |].
      monotone. now apply le_INR, precedes_length. }
    assert (g_pos : 0 <= g) by (unfold g, growth; positivity).
    generalize (stopped_potential k l fine), (lows_and_width k l fine). fold unit. intros stopped lows.
    eapply Rle_trans; [apply (Rmult_le_compat_l g _ (H + unit * (3 * rho + #|log| / rho ^ 3)
      + along (fun e _ => B (cell_of k e)) log
      + (1 + 1 / H) * \sum_(v in log) (seen (upper k) v - seen (best k) v)
      + ((1 + 1 / H) * along (bracket k) l - #|l| / H * average H (bracket k) l)) g_pos) |]; lra.
  Qed.

  Lemma excess_by_steps :
    excess M c_b iota history
    <= @total _ _ H pi (fun k v => growth H (step_of k) * (Q_ref (cell_at k (fst v)) - backed_up k)) history
       - @total _ _ H pi (fun k v => growth H (step_of k).+1 * (seen (upper k) v - seen (best k) v)) history
       - @total _ _ H pi (fun k v => growth H (step_of k) * error (law k) (loss k) v) history.
  Proof.
    set (F past h s := growth H h * (V_est (tables past h s) - V_star M h s + shortfall pi M past h s)).
    transitivity (\sum_(v in played H history) (F (fst v) (clock H (fst v)) (current (fst v))
      - F (fst v) (clock H (fst v)).+1 (snd v))).
    - rewrite sum_minus, (step_forward H_pos F); [ring_simplify | | | exact (ended _ usual)].
      + apply sum_le; intros v _. unfold F, shortfall, tables, pi. cbn [growth pred pow]. lra.
      + intros past x. unfold F.
        now rewrite row_steady, (shortfall_steady pi H_pos) by (lia || apply pi_steady).
      + intros past s. unfold F. rewrite (proj1 (row_end past s)), V_star_end, shortfall_end. ring.
    - unfold total. rewrite <- !sum_minus. apply sum_le; intros v v_in. pose proof (site_played v_in) as k_in.
      destruct (in_played H_pos v_in) as [h_in _]. rewrite <- (proj1 (backed_up_is _ k_in)).
      pose proof (proj1 (Q_est_least (site_of H pi (fst v)) (log_of (site_of H pi (fst v)) (fst v))))
        as least.
      rewrite <- cell_is, <- (proj1 (greedy_cell _ h_in)) in least by easy. set (Q := Q_ref _) in *.
      pose proof (proj1 (shortfall_range pi M (fst v) _ (snd v) (proj2 (step_and_next _ _ h_in)))) as behind.
      unfold F, error, seen, expected, loss, law, upper, ahead, best, at_site. cbn [site_of step_of fst snd].
      rewrite (shortfall_step pi M _ _ _ h_in), (growth_next h_in). unfold action_gap. set (g := growth _ _).
      assert (g_pos : 0 <= g) by (unfold g, growth; positivity).
      apply (Rmult_le_compat_l g _ _ g_pos) in least.
      assert (0 <= g * (1 / H) * shortfall pi M (fst v) (clock H (fst v)).+1 (snd v)) by positivity. lra.
  Qed.

  Lemma three_terms : rho = fourth_root K / fourth_root n ->
    excess M c_b iota history <= R_1 M K c_b iota history + R_2 M c_b iota history + R_3 M c_b iota history.
  Proof.
    intros rho_is. generalize excess_by_steps, (site_by_site pi H_pos _ _ _ history site_three_terms).
    rewrite R_3_is.
    rewrite (sum_sites (fun h => growth H h * (H + 3 * unit * rho))). unfold total. rewrite !sum_plus.
    rewrite (sum_by_step H_pos (fun h =>
      growth H h * (unit / rho ^ 3)) history K (whole _ usual) : \sum_(v in _) growth H
      (step_of (site_of H pi (fst v))) * _ = _).
    change (\sum_(v in played H history) growth H _ * B _) with (R_2 M c_b iota history).
    replace (R_1 M K c_b iota history) with
      (n * \sum_(h in range 1 H) growth H h * (H + 3 * unit * rho)
      + K * \sum_(h in range 1 H) growth H h * (unit / rho ^ 3)
       - @total _ _ H pi (fun k v => growth H (step_of k) * error (law k) (loss k) v) history);
       [unfold total; lra |].
    apply (f_equal (fun x => x - _)). rewrite <- !sum_scale, <- sum_plus. apply sum_ext; intros h _.
    assert (0 < fourth_root K /\ 0 < fourth_root n) as [? ?] by positivity. rewrite rho_is.
    generalize (fourth_root_power K (pos_INR _)), (fourth_root_power n ltac:(positivity)).
    set (a := fourth_root K) in *. set (b := fourth_root n) in *. clearbody a b. intros <- <-. unfold unit.
    field. lra.
  Qed.
End Terms.

(** A run of one step has an excess of at most 1, which the start-up term covers. *)
Lemma one_step_terms {S A : finite} (M : mdp S A 1) c_b iota x s : 0 <= c_b -> 0 <= iota ->
  excess M c_b iota [x; s] <= R_1 M 1 c_b iota [x; s] + R_2 M c_b iota [x; s] + R_3 M c_b iota [x; s].
Proof.
  intros c_nonneg iota_nonneg. unfold excess, R_1, R_2, R_3.
  change (starts 1 [x; s]) with [(@nil S, s)]. change (played 1 [x; s]) with [([s], x)].
  change (range 1 1) with [1%nat]. cbn [sum fst snd].
  change (lambda _ _ _ _ _) with (1 * 0). change (cell_width _ _ _ _) with 0. change (V_est _) with 1.
  unfold error at 1, seen, expected at 1. cbn [fst snd]. change (clock 1 [s]) with 1%nat.
  change (growth 1 1) with 1.
  rewrite E_minus, (E_ext _ _ _ (V_star_end M)), (E_ext _ _ _ (value_end M _)), V_star_end, value_end.
  generalize (value_range M (pure (cb_q_policy 1 c_b iota (reward M) [])) 1 s ltac:(lia)).
  assert (1 * 1 <= #|S| * #|A|) by (generalize (card_ge_1 S), (card_ge_1 A); intros; monotone).
  assert (0 <= c_b * fourth_root (#|S| * #|A|) ^ 3 * fourth_root 1 * iota) by positivity.
  change (INR 1) with 1. lra.
Qed.

Theorem shi_lem_5 : Statements.lemma_5.
Proof.
  intros S A h_max K M start c_b delta iota pi H_pos%(INR_le 1) K_pos%(INR_le 1) c_large delta_range.
  pose (G := Build_game S A h_max K M c_b iota H_pos).
  destruct (@run_sizes G delta eq_refl K_pos delta_range) as [size | (_ & H_one & K_one & iota_nonneg)].
  - apply (@on_typical_paths G); try easy. intros large history usual.
    apply (three_terms history (fourth_root K / fourth_root (#|S| * #|A|)) usual K_pos);
      [positivity | reflexivity].
  - apply (@on_all_paths G); [lra |]. cbn in H_one, K_one, iota_nonneg |- *. clear G. clearbody iota.
    subst h_max K.
    intros [| x [| s [|]]] size; try discriminate. apply one_step_terms; lra.
Qed.
