(** Sums over the steps of online play: by site, and from one step to the next. *)
From Coq Require Import FunctionalExtensionality.
From Thesis Require Export Definitions.Online Math.Episodic Math.VisitNoise Math.Averages.

Lemma same_spec {X} (x y : X) : Bool.reflect (x = y) (same x y).
Proof. apply holds_spec. Qed.

Section Clock.
  Context {X : Type} {H : nat}.
  Hypothesis H_pos : (1 <= H)%nat.
  Implicit Types past history : list X.

  Lemma clock_le past : (clock H past <= H)%nat.
  Proof. apply Nat.lt_succ_r, Nat.mod_upper_bound. easy. Qed.

  Lemma clock_nil : @clock X H [] = 0%nat.
  Proof. apply Nat.mod_small. cbn. lia. Qed.

  Lemma clock_cons x past :
    clock H (x :: past) = if Nat.eqb (clock H past) H then 0%nat else (clock H past).+1.
  Proof.
    generalize (clock_le past), (Nat.div_mod (length past) H.+1). unfold clock. cbn [length].
    intros small split.
    symmetry. destruct (Nat.eqb_spec (length past mod H.+1) H);
      [apply Nat.mod_unique with (length past / H.+1).+1 | apply Nat.mod_unique
      with (length past / H.+1)%nat]; lia.
  Qed.

  Lemma clock_end history K : length history = (K * H.+1)%nat -> clock H history = 0%nat.
  Proof. intros size. symmetry. apply Nat.mod_unique with K; lia. Qed.

  Lemma playing_iff past : playing H past = true <-> In (clock H past) (range 1 H).
  Proof. rewrite in_range. generalize (clock_le past). unfold playing. destruct (clock H past); cbn; lia. Qed.

  Lemma in_played {history v} :
    In v (played H history) -> In (clock H (fst v)) (range 1 H) /\ precedes (snd v :: fst v) history.
  Proof. rewrite <- playing_iff. apply in_visits. Qed.

  (** Each step occurs once in an episode. *)
  Lemma sum_by_step g history (K : nat) : length history = (K * H.+1)%nat ->
    \sum_(v in played H history) g (clock H (fst v)) = K * sum (range 1 H) g.
  Proof.
    enough (exists k : nat, length history = (k * H.+1 + clock H history)%nat /\
      \sum_(v in played H history) g (clock H (fst v))
      = k * sum (range 1 H) g + sum (range 1 (pred (clock H history))) g)
      as (k & size & ->).
    { intros whole. rewrite (clock_end _ _ whole) in *. replace k with K by nia.
      cbn [pred range seq Nat.sub sum]. ring. }
    unfold played. induction history as [| x past (k & size & IH)];
      [exists 0%nat; rewrite clock_nil; cbn; split; [easy | ring] |].
    assert (step : \sum_(v in visits (playing H) (x :: past)) g (clock H (fst v))
                   = k * sum (range 1 H) g + sum (range 1 (clock H past)) g).
    { rewrite visits_cons. unfold playing at 1. destruct (clock H past) as [| h] eqn:now; [exact IH |].
      cbn [Nat.eqb negb sum fst pred] in *. rewrite range_snoc, sum_app, now, IH by lia. cbn [sum]. ring. }
    rewrite step, clock_cons. destruct (Nat.eqb_spec (clock H past) H) as [last | _].
    - exists k.+1. rewrite last, S_INR.
      split; [cbn [length]; lia | change (range 1 (pred 0)) with (@nil nat); cbn [sum]; ring].
    - exists k. split; [cbn [length]; lia | reflexivity].
  Qed.

  Lemma played_size history (K : nat) : length history = (K * H.+1)%nat -> #|played H history| = K * H.
  Proof.
    intros size. generalize (sum_by_step (fun _ => 1) history K size). rewrite !sum_const, size_range. lra.
  Qed.
End Clock.

Lemma growth_next {H h : nat} : In h (range 1 H) -> growth H h.+1 = (1 + 1 / H) * growth H h.
Proof. intros h_in%in_range. now destruct h. Qed.

Lemma growth_range (H h : nat) : (1 <= H)%nat -> (h <= H.+1)%nat -> 1 <= growth H h <= 3.
Proof.
  intros H_pos h_le. unfold growth.
  assert (small : 0 < 1 / H) by positivity. split; [apply pow_R1_Rle; lra |].
  transitivity ((1 + 1 / H) ^ H); [apply Rle_pow; [lra | lia] |].
  transitivity (exp (1 / H) ^ H); [generalize (exp_ineq1_le (1 / H)); intros tangent; monotone |].
  rewrite <- Rpower_pow by positivity. unfold Rpower. rewrite ln_exp.
  replace (H * (1 / H)) with 1 by (field; positivity). apply exp_le_3.
Qed.

Section Sites.
  Context {S A : finite} {H : nat} (pi : @strategy S A).
  Hypothesis H_pos : (1 <= H)%nat.
  Implicit Types (past history : list S) (k : @site S A).

  Lemma in_sites k : In k (sites H) <-> In (step_of k) (range 1 H).
  Proof.
    destruct k as [[h s] a]. unfold sites, site. rewrite !in_prod_iff.
    generalize (complete S s), (complete A a). unfold elements. cbn [fst step_of]. tauto.
  Qed.

  Lemma sum_sites g : \sum_(k in @sites S A H) g (step_of k) = #|S| * #|A| * sum (range 1 H) g.
  Proof.
    unfold sites, site. rewrite !sum_list_prod, <- sum_scale. apply sum_ext; intros h _. cbn [fst step_of].
    rewrite !sum_const. ring.
  Qed.

  Lemma sites_size : #|@sites S A H| = H * (#|S| * #|A|).
  Proof. generalize (sum_sites (fun _ => 1)). rewrite !sum_const, size_range. lra. Qed.

  Lemma sites_distinct : NoDup (@sites S A H).
  Proof.
    enough (pairs : forall X Y (xs : list X) (ys : list Y), NoDup xs -> NoDup ys -> NoDup (list_prod xs ys))
      by (repeat apply pairs; apply seq_NoDup || apply distinct).
    intros X Y xs ys xs_once ys_once. induction xs_once as [| x xs fresh _ IH]; [constructor |].
    cbn [list_prod].
    revert IH. generalize ys at 1 3 as zs. intros zs IH.
    induction ys_once as [| y ys new _ IHy]; [exact IH |].
    constructor; [| exact IHy]. now intros [(z & [= ->] & ?)%in_map_iff | [? _]%in_prod_iff]%in_app_or.
  Qed.

  (** The sum of [F] over the steps, each at its own site. *)
  Definition total (F : site -> list S * S -> R) history : R :=
    \sum_(v in played H history) F (site_of H pi (fst v)) v.

  Theorem by_sites F history : total F history = \sum_(k in sites H) sum (site_log H pi k history) (F k).
  Proof.
    unfold total, played, site_log. rewrite (sum_ext (sites H) _ _ (fun k _ => sum_visits _ _ _)), sum_visits.
    induction history as [| x past IH]; cbn [along fst]; [now rewrite sum_zero |].
    rewrite sum_plus, <- IH, (sum_at _ _ (fun k => F k (past, x))) by apply sites_distinct. f_equal.
    generalize (playing_iff H_pos past), (in_sites (site_of H pi past)). cbn [site_of step_of fst].
    destruct (playing H past); case_indicators; intuition (easy || lra).
  Qed.

  Corollary site_by_site (F G : site -> list S * S -> R) cost history :
    (for_all k in sites H, sum (site_log H pi k history) (F k)
    <= cost k + sum (site_log H pi k history) (G k)) ->
    total F history <= sum (sites H) cost + total G history.
  Proof. rewrite !by_sites, <- sum_plus. apply sum_le. Qed.

  (** What a step sees ahead of it is what the next step stands on. *)
  Theorem step_forward (F : list S -> nat -> S -> R) history :
    (forall past x, F (x :: past) (clock H past).+1 x = F past (clock H past).+1 x) ->
    (forall past s, F past H.+1 s = 0) -> clock H history = 0%nat ->
    \sum_(v in played H history) F (fst v) (clock H (fst v)) (current (fst v))
    = \sum_(v in played H history) F (fst v) (clock H (fst v)).+1 (snd v)
      + \sum_(v in starts H history) F (fst v) 1%nat (snd v).
  Proof.
    intros unchanged last ended. apply Rminus_diag_uniq.
    transitivity (- if playing H history then F history (clock H history) (current history) else 0);
      [clear ended | unfold playing; rewrite ended; cbn; ring].
    unfold played, starts. rewrite !sum_visits. cbn [fst snd].
    induction history as [| x past IH]; [unfold playing; rewrite clock_nil by easy; cbn; ring |].
    replace (if playing H (x :: past) then _ else 0) with (F past (clock H past).+1 x).
    - cbn [along]. revert IH. unfold playing at 4 6 8 10. destruct (clock H past); cbn [Nat.eqb negb]; lra.
    - unfold playing. rewrite clock_cons by easy.
      destruct (Nat.eqb_spec (clock H past) H) as [-> | _]; [apply last | symmetry; apply unchanged].
  Qed.

  Context (M : mdp S A H).

  Definition shortfall past (h : nat) (s : S) : R := V_star M h s - value M (pure (pi past)) h s.

  Lemma shortfall_range past h s : (1 <= h <= H.+1)%nat -> 0 <= shortfall past h s <= H.
  Proof.
    intros h_range. generalize (value_le_V_star M (pure (pi past)) h s h_range), (V_star_range M h s h_range).
    generalize (value_range M (pure (pi past)) h s h_range). unfold shortfall. lra.
  Qed.

  Lemma shortfall_step past h s : In h (range 1 H) ->
    shortfall past h s
    = action_gap M h s (pi past h s) + E (kernel M h s (pi past h s)) (shortfall past h.+1).
  Proof.
    intros h_in. unfold shortfall, action_gap. rewrite value_pure_step, Q_star_step, E_minus by easy.
    unfold backup. ring.
  Qed.

  Lemma shortfall_end past s : shortfall past H.+1 s = 0.
  Proof. unfold shortfall. rewrite V_star_end, value_end. ring. Qed.

  Lemma shortfall_steady past x s : steady H pi ->
    shortfall (x :: past) (clock H past).+1 s = shortfall past (clock H past).+1 s.
  Proof.
    intros fixed. unfold shortfall. f_equal. apply value_ext; intros j j_in%in_range.
    unfold pure. now rewrite fixed by lia.
  Qed.

  Lemma action_gap_nonneg h s a : In h (range 1 H) -> 0 <= action_gap M h s a.
  Proof.
    intros h_in. unfold action_gap. rewrite V_star_step by easy. generalize (le_maximum (Q_star M h s) a).
    lra.
  Qed.

  Definition total_gap history : R := total (fun k _ => at_site (action_gap M) k) history.

  Theorem regret_as_gaps history : steady H pi -> clock H history = 0%nat ->
    regret M pi history
    = total_gap history
    - sum (played H history) (error (next_law M pi) (fun past => shortfall past (clock H past).+1)).
  Proof.
    intros fixed ended.
    generalize (step_forward shortfall history (fun past x =>
      shortfall_steady past x x fixed) shortfall_end ended).
    rewrite (sum_ext _ _ _ (fun v v_in => shortfall_step (fst v) _ _ (proj1 (in_played H_pos v_in)))).
    rewrite sum_plus, sum_error. unfold regret, total_gap, total, seen, expected, next_law, at_site, site_of.
    cbn [step_of fst snd]. unfold shortfall at 3. lra.
  Qed.

  Lemma regret_one_action history : #|A| < 2 -> regret M pi history = 0.
  Proof.
    intros few. apply sum_zero; intros v _.
    replace (pi (fst v)) with (fun h s => argmax (Q_star M h s)).
    - rewrite (greedy_optimal M) by (apply in_range; lia). ring.
    - extensionality h; extensionality s.
      generalize (complete A (argmax (Q_star M h s))), (complete A (pi (fst v) h s)).
      unfold elements in few. destruct (others A) as [| b rest]; [cbn; intuition congruence |].
      rewrite !size_cons in few. generalize (pos_INR (length rest)). lra.
  Qed.

  (** Along the steps, the law of a draw is the kernel. *)
  Lemma world_on_steps start (reading : (list S -> distr S) -> list S * S -> R) history :
    (forall P P' v, P (fst v) = P' (fst v) -> reading P v = reading P' v) ->
    sum (played H history) (reading (world M start pi)) = sum (played H history) (reading (next_law M pi)).
  Proof.
    intros local. apply sum_ext; intros v [inside _]%in_visits. apply local. unfold world. now rewrite inside.
  Qed.

  Lemma world_at_site start k past : In k (sites H) ->
    same (site_of H pi past) k = true -> world M start pi past = at_site (kernel M) k.
  Proof.
    destruct (same_spec (site_of H pi past) k) as [<- |]; [| easy].
    intros inside%in_sites%(playing_iff H_pos) _. unfold world. now rewrite inside.
  Qed.

  (** Azuma's inequality for the [K * H] steps of a run. *)
  Definition balanced (K : nat) (L : R) (W : list S -> S -> R) (b : R) history : Prop :=
    in_bounds 0 b W (played H history) -> Rabs (sum (played H history) (error (next_law M pi) W))
    <= b * sqrt (K * H * L).

  Theorem steps_balanced start (K : nat) L W b : 0 <= b -> 0 <= L ->
    always (world M start pi) (2 * exp (- L)) (fun history =>
      (length history <= K * H.+1)%nat -> balanced K L W b history).
  Proof.
    intros b_nonneg L_nonneg.
    eapply always_impl; [apply (visit_azuma _ (playing H) W 0 b (K * H.+1) L) | |]; [lra .. |].
    intros history small short W_range. rewrite <- (world_on_steps start (fun P => error P W)).
    - etransitivity; [now apply small |]. rewrite Rminus_0_r, mult_INR, S_INR. monotone.
      apply le_INR in H_pos. assert (0 <= K * (H - 1) * L) by (cbn in H_pos; positivity). lra.
    - intros P P' v equal. unfold error, expected. now rewrite equal.
  Qed.
End Sites.

(** Once [S A T >= 2], the logarithm [10 iota] pays for any of our union bounds. *)
Section Budget.
  Context {S A : finite} {H K : nat} {delta : R}.
  Hypothesis size : 2 <= #|S| * #|A| * (K * H).
  Hypothesis delta_range : 0 < delta < 1.

  Lemma run_not_empty : (1 <= H /\ 1 <= K)%nat.
  Proof. destruct H, K; cbn [INR] in size; lra || lia. Qed.

  Lemma log_term_large : 1 / 2 <= log_term S A H K delta /\ ln (K * H) <= log_term S A H K delta.
  Proof.
    destruct run_not_empty as [H_pos K_pos]. unfold log_term. rewrite ln_div by lra.
    assert (ln delta <= ln 1) by monotone. rewrite ln_1 in *.
    assert (ln 2 <= ln (#|S| * #|A| * (K * H))) by monotone. generalize (card_ge_1 S), (card_ge_1 A); intros.
    assert (ln (1 * 1 * (K * H)) <= ln (#|S| * #|A| * (K * H))) by monotone.
    rewrite !Rmult_1_l in *. generalize ln_2_range. lra.
  Qed.

  Lemma risk_budget :
    (16 * (H * (#|S| * #|A|)) * (K * H.+1)%nat ^ 2 + 64) * exp (- (10 * log_term S A H K delta)) <= delta.
  Proof.
    destruct run_not_empty as [H_pos%le_INR K_pos%le_INR]. cbn in H_pos, K_pos. unfold log_term.
    assert (pairs : 1 * 1 <= #|S| * #|A|) by (generalize (card_ge_1 S), (card_ge_1 A); intros; monotone).
    set (n := #|S| * #|A|) in *. set (z := n * (K * H)) in *.
    replace 10 with (INR 10) by (cbn; ring). rewrite <- ln_pow, exp_neg_ln, mult_INR, S_INR by positivity.
    assert (H * n * 1 <= H * n * K) by monotone. assert (1 * (K * H) <= z) by (unfold z; monotone).
    assert (H * n <= z) by (unfold z; lra). assert (K * (H + 1) <= 2 * z) by (clearbody z; nra).
    assert (2 ^ 3 <= z ^ 3 /\ 2 ^ 7 <= z ^ 7 /\ delta ^ 9 <= 1 ^ 9) as (? & ? & ?)
      by (repeat split; monotone).
    assert (H * n * (K * (H + 1)) ^ 2 <= z * (2 * z) ^ 2) by (apply Rmult_le_compat;
      [positivity .. | easy | monotone]).
    clearbody z. transitivity (72 * z ^ 3 * (1 / (z / delta) ^ 10));
      [apply Rmult_le_compat_r; [positivity | lra] |].
    replace (72 * _ * _) with (delta * (72 * delta ^ 9 / z ^ 7)) by (field; lra).
    rewrite <- (Rmult_1_r delta) at 3. apply Rmult_le_compat_l; [lra |]. clear_denominators. lra.
  Qed.
End Budget.
