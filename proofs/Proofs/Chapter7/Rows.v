(** One row after the burn-in (Proposition 7.B), and what both horizons make of it. *)
From Thesis Require Export Definitions.RobustRows Math.Coverage Math.Padding Proofs.Chapter7.Counts.
From Thesis Require Import Statements.Chapter7.Counts.

Section Row.
  Context {S : finite} (sigma : R) (sigma_pos : 0 < sigma).
  Implicit Types (p : distr S) (xs : list S) (V : S -> R).
  Let centre := @KL_centred S sigma (Rlt_le _ _ sigma_pos).

  Lemma observed_range xs V c : (forall s, 0 <= V s <= c) -> 0 <= observed_worst sigma xs V <= c.
  Proof.
    intros V_range. destruct xs; [specialize (V_range (first S)); cbn; lra | now apply (worst_range centre)].
  Qed.

  Lemma observed_shift xs V W c :
    0 <= c -> (forall s, V s <= W s + c) -> observed_worst sigma xs V <= observed_worst sigma xs W + c.
  Proof. intros c_nonneg V_le. destruct xs; [cbn; lra | now apply (worst_shift centre)]. Qed.

  Lemma rarest_close p (near : distr S) t : 0 <= t < 1 -> (forall s, Rabs (near s - p s) <= t * p s) ->
    Rabs (rarest near - rarest p) <= t * rarest p.
  Proof.
    intros t_range close. apply Rabs_le_iff. split.
    - destruct (rarest_attained near) as (s & possible & ->). specialize (close s).
      apply Rabs_le_iff in close.
      assert (rarest p <= p s) by (apply rarest_le; nra). nra.
    - destruct (rarest_attained p) as (s & possible & ->). specialize (close s). apply Rabs_le_iff in close.
      assert (rarest near <= near s) by (apply rarest_le; nra). lra.
  Qed.

  Lemma close_is_accurate L p xs t : 0 < t <= 1 / 25 -> 0 < #|xs| -> #|xs| * rarest p * t ^ 2 = 3 * L ->
    (forall s, Rabs (empirical xs s - p s) <= t * p s) -> accurate sigma L p xs.
  Proof.
    intros t_range size_pos t_eq close. pose proof (rarest_close p _ t ltac:(lra) close) as rarest_near.
    pose proof (rarest_pos p) as rare_pos. assert (within : t * rarest p <= rarest p / 25) by nra.
    split; [lra |].
    intros V H bounded.
    assert (V_range : forall s, - H <= V s <= H) by (intros s; generalize (norm_range V s); lra).
    assert (H_nonneg : 0 <= H) by (generalize (norm_nonneg V); lra). pose proof (Rmax_l 2 sigma) as two_le.
    replace (observed_worst sigma xs V) with (worst (KL sigma) (empirical xs) V)
      by (destruct xs; [cbn in size_pos; lra | reflexivity]).
    etransitivity; [apply (book_7_a S sigma (25 / 24 * t) (- H) H); try (assumption || lra) |].
    { intros s. specialize (close s). etransitivity; [exact close |]. apply Rabs_le_iff in close.
      pose proof (mass_nonneg p s). assert (24 / 25 * p s <= empirical xs s) by nra. apply Rmin_case; nra. }
    transitivity (H * (4 / Rmax 2 sigma * (25 / 48 * t))); [apply Req_le; field; lra |]. monotone.
    apply Rmin_glb.
    - monotone. apply le_sqrt_of_square; [lra |]. unfold rarest_count. apply Rabs_le_iff in rarest_near.
      assert (#|xs| * t ^ 2 * rarest (empirical xs) <= #|xs| * t ^ 2 * (26 / 25 * rarest p)) by monotone.
      assert (0 <= #|xs| * rarest p * t ^ 2) by positivity. clear_denominators. lra.
    - apply (Rmult_le_reg_r (Rmax 2 sigma)); [lra |]. field_simplify; lra.
  Qed.
End Row.

Theorem book_7_b : Statements.proposition_7_b.
Proof.
  intros S sigma L p n sigma_pos L_pos n_large. apply Rle_ge. pose proof (rarest_range p) as rare_range.
  assert (n_ge : 1 <= n) by (destruct n; [cbn in n_large; lra | apply (le_INR 1); lia]).
  destruct (positive_root (3 * L / (n * rarest p))) as (t & t_pos & t_square); [positivity |].
  assert (t_eq : n * rarest p * t ^ 2 = 3 * L) by (rewrite t_square; field; lra).
  assert (t_small : t <= 1 / 25)
    by (enough (t ^ 2 <= 3 / 2000) by nra; rewrite t_square; clear_denominators; lra).
  assert (each : for_all s in S, likely (iid p n) (2 * exp (- L) / rarest p * p s) (fun xs =>
    Rabs (occurrences xs s / n - p s) <= t * p s)).
  { intros s _. destruct (mass_nonneg p s) as [possible%rarest_le | never].
    - eapply likely_impl; [apply (relative_error p s n t L); try lra; rewrite <- t_eq; monotone | | easy].
      transitivity (2 * exp (- L) / rarest p * rarest p); [apply Req_le; field; lra | monotone].
    - apply (likely_impl (never_drawn p n s ltac:(nra))); rewrite <- never; [lra |].
      intros xs ->. apply Rabs_le_iff. lra. }
  apply (likely_given (iid_length p n)), (likely_impl (union_bound S _ _ each)).
  { rewrite sum_scale, mass_total. lra. }
  intros xs close <-. apply (close_is_accurate sigma sigma_pos L p xs t); try lra. intros s.
  specialize (close s (complete S s)). cbv beta in close. rewrite occurrences_as_sum, sum_empirical in close.
  change (E (empirical xs) _) with (empirical xs s) in close.
  now replace (empirical xs s) with (#|xs| * empirical xs s / #|xs|) by (field; lra).
Qed.

Lemma rarest_two (p : distr two) x : (forall s, x <= p s) -> x <= rarest p.
Proof. intros below. now destruct (rarest_attained p) as (s & _ & ->). Qed.

Example book_7_b_witness : exists n : nat,
  Pr[xs ~ iid (bet (1 / 2)) n](accurate (1 / 10) 20 (bet (1 / 2)) xs) >= 1 - 4 * exp (- 20).
Proof.
  destruct (power_of_ten 5) as [n n_eq]. exists n.
  assert (half : 1 / 2 <= rarest (bet (1 / 2))) by (apply rarest_two; intros [|]; rewrite bet_mass; lra).
  eapply Rge_trans; [apply book_7_b; rewrite ?n_eq; lra |].
  enough (2 * exp (- (20)) / rarest (bet (1 / 2)) <= 2 * exp (- (20)) / (1 / 2))
    by (change (-20) with (- (20)); lra).
  monotone.
Qed.

(** Each pair may fail with a chance in proportion to its mean count, so that a union bound costs the size of
    the data, and not the number of pairs. *)
Section Table.
  Context {S A : finite} (sigma L : R) (sigma_pos : 0 < sigma) (L_large : 1 / 2 <= L).

  Definition has_eighth (mean count : R) : Prop := mean / 8 <= count /\ (mean = 0 -> count = 0).

  Lemma burnt_in_large mean (p : distr S) : burnt_in L mean p -> 0 < mean -> 16000 * L <= mean.
  Proof. intros burnt covered. generalize (burnt covered), (rarest_range p). nra. Qed.

  Lemma count_has_eighth {X} (d : distr X) x (n : nat) mean (p : distr S) :
    0 <= mean -> burnt_in L mean p -> mean / 4 <= n * d x -> (mean = 0 -> n * d x = 0) ->
    likely (iid d n) (exp (- L) / 4 * mean) (fun xs => has_eighth mean (occurrences xs x)).
  Proof.
    intros [covered | <-] burnt often never; unfold has_eighth.
    2: { apply (likely_impl (never_drawn d n x (never eq_refl))); [| intros xs]; lra. }
    pose proof (burnt_in_large mean p burnt covered) as mean_large.
    assert (n_ge : 1 <= n) by (generalize (mass_range d x); nra).
    eapply likely_impl; [apply (relative_error d x n (1 / 2) L); lra | generalize (exp_pos (- L)); nra |].
    intros xs [lower _]%Rabs_le_iff. split; [| lra].
    replace (INR (occurrences xs x)) with (n * (occurrences xs x / n)) by (field; lra). nra.
  Qed.

  Lemma row_well_sampled mean (p : distr S) (n : nat) : 0 <= mean -> burnt_in L mean p -> has_eighth mean n ->
    likely (iid p n) (exp (- L) / 4 * mean) (well_sampled sigma L mean p).
  Proof.
    intros [covered | <-] burnt [enough none]; apply (likely_given (iid_length p n)).
    - specialize (burnt covered). pose proof (rarest_pos p) as rare_pos.
      eapply likely_impl; [apply Rge_le, (book_7_b S sigma L); nra | |].
      + pose proof (exp_pos (- L)). clear_denominators. nra.
      + intros xs is_accurate <-. split; [easy | lra].
    - apply likely_always; [lra |]. intros xs <-. split; [lra |]. intros _.
      now apply length_zero_iff_nil, INR_eq, none.
  Qed.

  Lemma pair_risks (d : distr (S * A)) c T : \sum_(s in S) \sum_(a in A) c * (T * d (s, a)) = c * T.
  Proof.
    rewrite <- (Rmult_1_r (c * T)), <- (pair_mass_total d), <- sum_scale. apply sum_ext; intros s _.
    rewrite <- sum_scale. apply sum_ext; intros a _. ring.
  Qed.

  Lemma table_well_sampled (d : distr (S * A)) T (P : S -> A -> distr S) (n : S -> A -> nat) :
    0 <= T -> (forall s a, burnt_in L (T * d (s, a)) (P s a)) ->
      (forall s a, has_eighth (T * d (s, a)) (n s a)) ->
    likely (stacks S A P n) (exp (- L) / 4 * T) (fun D =>
      forall s a, well_sampled sigma L (T * d (s, a)) (P s a) (D s a)).
  Proof.
    intros T_nonneg burnt counts. set (good s a := well_sampled sigma L (T * d (s, a)) (P s a)).
    eapply likely_impl.
    - apply (likely_entries (fun s => \sum_(a in A) exp (- L) / 4 * (T * d (s, a)))
        (fun s row => for_all a in A, good s a (row a))); intros s _.
      apply likely_entries; intros a _. apply row_well_sampled; auto. positivity.
    - apply Req_le, pair_risks.
    - intros D all s a. apply all; apply complete.
  Qed.
End Table.

Section Consequences.
  Context {S : finite} {sigma L mean : R} {p : distr S} {xs : list S}.
  Hypotheses (sigma_pos : 0 < sigma) (L_large : 1 / 2 <= L) (mean_nonneg : 0 <= mean).
  Hypothesis good : well_sampled sigma L mean p xs.

  Lemma rarest_count_pos : xs <> [] -> 0 < rarest_count xs.
  Proof. clear. intros seen. unfold rarest_count. destruct xs; [easy | positivity]. Qed.

  Lemma error_le c_b H V : 4 <= c_b -> norm V <= H ->
    let error := Rabs (observed_worst sigma xs V - worst (KL sigma) p V) in
    error <= H /\ (xs <> [] -> error <= c_b * H / sigma * sqrt (L / rarest_count xs)).
  Proof.
    clear L_large.
    intros c_large bounded error. pose proof (norm_nonneg V) as norm_ge.
    destruct mean_nonneg as [covered | never].
    - destruct (proj1 good covered) as (_ & _ & close). specialize (close V H bounded). fold error in close.
      split.
      + rewrite <- (Rmult_1_r H). etransitivity; [exact close | monotone; apply Rmin_r].
      + intros _. etransitivity; [exact close |].
        transitivity (H * (c_b / sigma * sqrt (L / rarest_count xs))); [monotone | lra].
        etransitivity; [apply Rmin_l |]. apply Rmult_le_compat_r; [positivity |].
        transitivity (4 / sigma); monotone. apply Rmax_r.
    - unfold error. rewrite (proj2 good (eq_sym never)). split; [| easy]. apply Rabs_le_iff.
      cbn [observed_worst].
      generalize (worst_range (KL_centred sigma (Rlt_le _ _ sigma_pos)) p (norm_range V)). lra.
  Qed.

  (** (E.18) and (E.143). *)
  Lemma rarest_between : 0 < mean -> rarest p / (8 * L) <= rarest (empirical xs) <= exp 2 * rarest p.
  Proof.
    clear sigma_pos mean_nonneg. intros (_ & close%Rabs_le_iff & _)%good.
    pose proof (rarest_pos p) as rare_pos.
    split; [| generalize (exp_ineq1_le 2); nra]. transitivity (rarest p / 4); monotone.
  Qed.

  Lemma rarest_count_large P_star :
    0 < mean -> 0 < P_star <= rarest p -> xs <> [] /\ 3 / 25 * P_star * mean <= rarest_count xs.
  Proof.
    clear - good. intros covered P_range. destruct (proj1 good covered) as (enough & close%Rabs_le_iff & _).
    split.
    - intros empty. rewrite empty in enough. cbn in enough. lra.
    - transitivity (24 / 25 * P_star * (mean / 8)); [lra | unfold rarest_count].
      apply Rmult_le_compat; lra.
  Qed.
End Consequences.

(** Cauchy and Schwarz, and then coverage. *)
Lemma mean_penalty {S : finite} (d : distr S) (d_b b : S -> R) C w k : 0 <= w -> 0 <= k ->
  (forall s, 0 <= d_b s) -> (forall s, 0 <= b s) -> (forall s, Rmin (d s) (1 / #|S|) <= C * d_b s) ->
  (forall s, 0 < d_b s -> b s <= w * sqrt (k / d_b s)) -> 0 < C /\ E d b <= w * sqrt (k * (2 * #|S| * C)).
Proof.
  intros w_nonneg k_nonneg d_nonneg b_nonneg covered b_le.
  pose proof (coefficient_pos d d_b C d_nonneg covered) as C_pos. split; [exact C_pos |].
  etransitivity; [| apply (root_le w (w ^ 2 * k * (2 * #|S| * C))); positivity].
  apply le_sqrt_of_square; [now apply E_at_least |].
  transitivity (E[s ~ d](b s ^ 2)); [generalize (Var_nonneg d b); rewrite Var_as_moments; lra |].
  apply (coverage d d_b); try (assumption || positivity). intros s seen.
  generalize (b_le s seen), (b_nonneg s).
  intros below above. transitivity ((w * sqrt (k / d_b s)) ^ 2); [monotone |].
  rewrite Rpow_mult_distr, pow2_sqrt by positivity. lra.
Qed.
