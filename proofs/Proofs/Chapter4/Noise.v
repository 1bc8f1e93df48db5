(** The noise in the visits to one pair: Lemmas 27 and 28, and Proposition 4.B. *)
From Thesis Require Export Proofs.Chapter4.Data Statements.Chapter4.Concentration.

Theorem shi_lem_27 : Statements.lemma_27.
Proof.
  intros n p risk n_pos p_range risk_range L.
  destruct (Rle_dec 1 (4 * risk)) as [large | small]; [now apply Rle_ge, likely_trivial |].
  assert (L_large : 1 <= L).
  { transitivity (ln (2 * 2)); [rewrite ln_mult; generalize ln_2_range; lra |].
    apply ln_le; [| clear_denominators]; lra. }
  pose (heads (b : bool) := if b then 1 else 0).
  assert (bounded : forall (past : list bool) b, 0 <= heads b <= 1) by (intros _ [|]; cbn; lra).
  apply (from_likely (always_iid (coin p true false) n
    (always_and (drift_le_twice_sum _ _ 1 L Rlt_0_1 bounded) (sum_le_twice_drift _ _ 1 L Rlt_0_1 bounded)))).
  { unfold L. rewrite exp_neg_ln by positivity. replace (1 / (1 / risk)) with risk by (field; lra). lra. }
  intros tosses [size near]. rewrite drift_iid, along_sum, E_coin, size in near by easy. fold heads.
  assert (N_nonneg : 0 <= sum tosses heads) by (apply sum_nonneg; intros b _; apply (bounded [])).
  set (N := sum tosses heads) in *. cbn [heads] in near. cbv zeta.
  generalize (Rmax_l N 1), (Rmax_r N 1), (exp_ineq1_le 2); intros. assert (0 <= n * p) by positivity.
  repeat split; [clear_denominators | intros; apply Rle_ge; clear_denominators | ..]; nra.
Qed.

Lemma eta_squares_until {B : batch} (N m : nat) : (1 <= N)%nat ->
  \sum_(n in range 1 m) eta_weight H n N ^ 2 <= 2 * H / N.
Proof.
  intros N_pos. pose proof H_ge_1 as H_large. etransitivity; [| now apply eta_squares].
  destruct (Nat.le_ge_cases m N) as [before | after].
  - set (f n := eta_weight H n N ^ 2). assert (nonneg : forall n, 0 <= f n) by (intros; apply pow2_ge_0).
    clearbody f. clear N_pos. induction before as [| N before IH]; [lra |].
    rewrite range_snoc, sum_app by lia. cbn [sum]. specialize (nonneg N.+1). lra.
  - induction after as [| m after IH]; [lra |]. rewrite range_snoc, sum_app by lia. cbn [sum].
    rewrite eta_weight_early by (easy || lia). lra.
Qed.

Section Pair.
  Context {B : batch} (h : nat) (s : States) (a : Actions).
  Hypothesis h_in : In h (range 1 H).
  Local Notation P := (kernel M h s a).

  (** Ville's inequality for a bet that is placed at each visit, just before the next state is drawn. *)
  Lemma pair_ville (g : episodes -> list (transition States Actions) -> States -> R) L :
    (forall past before, E[x ~ P](exp (g past before x)) <= 1) ->
    always replay (exp (- L)) (fun data =>
      along (fun past e => if passes h s a e then g past (firstn (pred h) e)
        (next_state (at_step h e)) else 0) data < L).
  Proof.
    intros fair. apply ville_along; intros past.
    apply (step_mean_le h (fun before s' a' x =>
      exp (if (same s' s && same a' a)%bool then g past before x else 0)) 1 h_in).
    intros before s' a'. case_indicators; cbn [andb]; subst; [apply fair | rewrite E_const, exp_0; lra ..].
  Qed.

  Definition fading_noise (W : episodes -> list (transition States Actions) -> States -> R) N : episodes ->
    R :=
    along (fun past e => let w := W past (firstn (pred h) e) in
      if passes h s a e then eta_weight H (visit_count h s a past).+1 N *
        (w (next_state (at_step h e)) - E P w) else 0).

  Lemma pair_hoeffding W b (N : nat) L z : 0 < b -> 0 < L -> (1 <= N)%nat -> z ^ 2 = 1 ->
    (forall past before x, - b <= W past before x <= b) ->
    always replay (exp (- L)) (fun data => z * fading_noise W N data <= 2 * b * sqrt (H * L / N)).
  Proof.
    intros b_pos L_pos N_pos sign bounded. assert (0 < N) by positivity.
    destruct (positive_root (H * L / N)) as (q & q_pos & q_square); [positivity |].
    pose (l := L / (b * q)). pose (w past := eta_weight H (visit_count h s a past).+1 N).
    eapply always_impl; [| apply Rle_refl |].
    - apply (pair_ville (fun past before x => l * z * w past * (W past before x - E P (W past before))
                                             - (l * z * w past) ^ 2 * (b - - b) ^ 2 / 8) L).
      intros past before. now apply mgf_shift, mgf_hoeffding.
    - intros data small. cbv beta in small. rewrite <- q_square, sqrt_pow2 by lra.
      pose proof (eta_squares_until N (visit_count h s a data) N_pos) as squares.
      unfold visit_count in squares. rewrite <- (along_count (fun n => eta_weight H n N ^ 2)),
        along_pair_log in squares.
      set (total := along _ data) in squares. set (score := along _ data) in small.
      replace score with (l * z * fading_noise W N data - z ^ 2 * (l * b) ^ 2 / 2 * total) in small.
      2: { unfold fading_noise, total, score. rewrite <- !along_scale, <- along_minus.
           apply along_ext; intros past e.
           unfold w, visit_count. destruct (passes h s a e); lra. }
      apply (Rmult_le_compat_l ((l * b) ^ 2 / 2)) in squares; [| positivity].
      replace (2 * H / N) with (2 * q ^ 2 / L) in squares by (rewrite q_square; field; lra).
      replace (_ * (2 * q ^ 2 / L)) with L in squares by (unfold l; field; lra).
      apply (Rmult_le_reg_l l); [unfold l; positivity |]. rewrite sign in small.
      replace (l * (2 * b * q)) with (2 * L) by (unfold l; field; lra). lra.
  Qed.

  Lemma pair_freedman W u c b t z L : 0 < b -> 0 < c -> 0 < t -> z = 1 \/ z = -1 ->
    always replay (exp (- L)) (fun data => let log := pair_log h s a data in
      weights u c (length log) -> in_bounds (- b) b W log ->
      z * weighted u (error (true_row h s a) W) log
      <= c * weighted u (scatter (true_row h s a) W) log / (2 * t) + (t + 2 * c * b / 3) * L).
  Proof.
    intros b_pos c_pos t_pos sign. pose (w past := u (visit_count h s a past).+1).
    assert (scale_pos : 0 < t + 2 * c * b / 3) by positivity.
    pose (bet past x := (z * w past * (W past x - E P (W past)) - c * w past * Var P (W past) / (2 * t)) /
      (t + 2 * c * b / 3)).
    pose (g past x := if holds (0 <= w past <= c /\ forall x, - b <= W past x <= b) then bet past x else 0).
    eapply always_impl; [apply (pair_ville (fun past _ => g past) L) | lra |].
    - intros past _. unfold g. destruct (holds_spec (0 <= w past <= c /\ forall x, - b <= W past x <= b))
        as [[w_range W_range] |]; [| rewrite E_const, exp_0; lra].
      etransitivity; [| apply (mgf_bernstein P (fun x => z * w past * (W past x - E P (W past)))
        (2 * c * b) t)].
      + apply E_le; intros x. unfold bet. apply exp_le, Rmult_le_compat_r;
          [now apply Rlt_le, Rinv_0_lt_compat |].
        rewrite (E_ext _ (fun y => _ ^ 2) _ (fun y => Rpow_mult_distr _ _ 2)), !E_scale, E_minus, E_const.
        change (E[y ~ P]((W past y - _) ^ 2)) with (Var P (W past)).
        enough ((z * w past) ^ 2 * Var P (W past) / (2 * t) <= c * w past * Var P (W past) / (2 * t)) by lra.
        monotone. clear - sign w_range. destruct sign as [-> | ->]; nra.
      + positivity.
      + exact t_pos.
      + intros x. generalize (W_range x), (E_range P W_range). clear - sign w_range.
        destruct sign as [-> | ->]; nra.
    - intros data small log bounded W_range. cbv beta in small.
      rewrite <- (along_pair_log h s a (fun _ => seen g)) in small. set (scale := t + _) in *.
      enough (z / scale * weighted u (error (true_row h s a) W) log
              - c / (2 * t) / scale * weighted u (scatter (true_row h s a) W) log <= L) as bound.
      { apply (Rmult_le_compat_l scale) in bound; [| lra].
        apply (Rplus_le_reg_r (- (c * weighted u (scatter (true_row h s a) W) log / (2 * t)))).
        etransitivity; [right | etransitivity; [exact bound | lra]]. field. lra. }
      etransitivity; [| apply Rlt_le, small]. unfold weighted. rewrite <- !along_scale, <- along_minus.
      apply along_le_on; intros l v before. unfold seen, g, w, visit_count, bet, w, visit_count.
      rewrite <- (proj1 (pair_log_before h s a before)). case_indicators.
      + right. unfold error, scatter, seen, expected, true_row. field. lra.
      + exfalso. apply n. split; [| apply W_range, (precedes_in v before), in_eq].
        apply bounded. apply precedes_length in before. cbn [length] in before. unfold log. lia.
  Qed.

  Section Calm.
    Context (u : nat -> nat -> R) (c : nat -> R) (L : R).
    Hypothesis L_large : 1 / 2 <= L.
    Hypothesis mean : for_all N in range 1 K, weights (u N) (c N) N /\ sum (range 1 N) (u N) = 1.

    Lemma largest_weight N : In N (range 1 K) -> 0 < c N /\ 1 <= K * c N.
    Proof.
      intros N_in. destruct (mean N N_in) as [bounded total]. apply in_range, proj2, le_INR in N_in.
      assert (1 <= N * c N); [| assert (0 < c N) by (generalize (pos_INR N); nra); nra].
      rewrite <- total, <- (size_range N), <- sum_const. apply sum_le; intros n n_in%in_range.
      now apply bounded.
    Qed.

    (** Every count, and [K] values of the free parameter of Freedman's inequality, are covered at once. *)
    Lemma pair_calm W b : 0 < b ->
      always replay (2 * K ^ 2 * exp (- L)) (fun data => let N := visit_count h s a data in
        In N (range 1 K) -> calm (true_row h s a) L (u N) (c N) W b (pair_log h s a data)).
    Proof.
      intros b_pos. eapply always_impl.
      - apply (always_all (range 1 K)); intros N [c_pos _]%largest_weight.
        apply (always_all (range 1 K)); intros j [j_pos _]%in_range. assert (t_pos : 0 < j * (c N * b))
          by positivity.
        exact (always_and (pair_freedman W (u N) (c N) b _ 1 L b_pos c_pos t_pos (or_introl eq_refl))
                          (pair_freedman W (u N) (c N) b _ (-1) L b_pos c_pos t_pos (or_intror eq_refl))).
      - rewrite !sum_const, size_range. lra.
      - intros data each N N_in W_range. specialize (each N N_in). cbv beta zeta in each.
        destruct (mean N N_in) as [bounded total], (largest_weight N N_in) as [c_pos c_large].
        pose proof (scatter_range (true_row h s a) _ _ _ bounded total W b W_range) as v_range.
        set (v := weighted _ (scatter _ _) _) in *. set (q := sqrt (c N * v / (2 * L))).
        assert (v_eq : c N * v = 2 * L * q ^ 2) by (unfold q; rewrite pow2_sqrt by positivity; field; lra).
        assert (q_nonneg : 0 <= q) by apply sqrt_pos. pose proof K_ge_1 as K_large.
        destruct (grid_above q (c N * b) K some_episodes) as (j & j_in & near).
        { split; [easy |]. apply sqrt_le_of_square; [positivity |]. clear_denominators.
          assert (c N * v * 1 * 1 * 1 <= c N * b ^ 2 * (K * c N) * K * (2 * L)) by monotone. lra. }
        destruct (each j j_in) as [above below]. specialize (above bounded W_range).
        specialize (below bounded W_range).
        apply in_range, proj1 in j_in. assert (t_pos : 0 < j * (c N * b)) by positivity.
        set (t := j * _) in *.
        assert (c N * v / (2 * t) <= q * L).
        { assert (q * L * q <= q * L * t) by monotone. rewrite v_eq. clear_denominators. lra. }
        rewrite (Rmult_assoc _ (c N) v), v_eq. replace (2 * L * _) with ((2 * L * q) ^ 2) by ring.
        assert (0 <= c N * b * L) by positivity. assert (t * L <= (q + c N * b) * L)
          by (apply Rmult_le_compat_r; lra).
        rewrite sqrt_pow2 by positivity. apply Rabs_le_iff. lra.
    Qed.
  End Calm.

  (** A count is within a fifth of its mean, up to a logarithm. *)
  Definition regular L (past : episodes) : Prop :=
    let mean := #|past| * d_mu h (s, a) in
    4 / 5 * mean - 3 * L <= visit_count h s a past <= 6 / 5 * mean + 3 * L.

  Lemma counts_regular L : 0 <= L -> always replay (2 * exp (- L)) (regular L).
  Proof.
    intros L_nonneg. pose (f (past : episodes) e := if passes h s a e then 1 else 0).
    assert (bounded : forall past e, 0 <= f past e <= 1) by (intros; unfold f; destruct (passes h s a e);
      lra).
    apply (always_impl (always_and (drift_le_sum replay f 1 (5 / 2) L ltac:(lra) bounded)
                                   (sum_le_drift replay f 1 (5 / 2) L Rle_0_1 ltac:(lra) bounded))); [lra |].
    intros data. unfold regular, visit_count.
    replace (along f data) with #|pair_log h s a data|
      by (rewrite <- (Rmult_1_r #|_|), <- along_const; apply along_pair_log).
    replace (drift replay f data) with (#|data| * d_mu h (s, a)); [lra |].
    rewrite <- along_const. apply along_ext; intros past _. symmetry.
    etransitivity; [apply (step_mean h (fun s' a' _ =>
      if (same s' s && same a' a)%bool then 1 else 0) h_in) |].
    apply E_ext; intros [s' a']. rewrite E_const. cbn [fst snd]. case_indicators; cbn; congruence.
  Qed.
End Pair.

Theorem book_4_b : Statements.proposition_4_b.
Proof.
  intros B h s a W u c b L h_in b_pos L_large given.
  assert (mean : for_all N in range 1 K, weights (u N) (c N) N /\ sum (range 1 N) (u N) = 1).
  { intros N [bounded total]%given. split; [| easy]. intros n n_range. now apply bounded, in_range. }
  pose proof (pair_calm h s a h_in u c L L_large mean) as calm.
  apply (from_likely (on_data (always_and (calm W b b_pos) (calm (squared W) (b ^ 2) ltac:(positivity)))));
    [lra |].
  intros data [size held]. apply (so_far_lift held);
    intros past before [plain square]%so_far_now N N_pos W_range.
  assert (N_in : In N (range 1 K)).
  { apply in_range. generalize (visit_count_le h s a past), (precedes_length before). fold N. lia. }
  destruct (mean N N_in) as [bounded total], (largest_weight u c mean N N_in) as [c_pos _].
  assert (e_square : 2 * L * c N = sqrt (2 * L * c N) ^ 2) by (now rewrite pow2_sqrt by positivity).
  split; [apply (calm_root _ L _ (c N)) | apply (empirical_freedman _ L _ (c N))]; auto using sqrt_pos.
Qed.

Theorem shi_lem_28 : Statements.lemma_28.
Proof.
  intros B b risk W bounded risk_range L.
  assert (W_range : forall h s a past before x, - b <= W h s a past before x <= b)
    by (intros; now apply Rabs_le_iff).
  assert (b_nonneg : 0 <= b)
    by (generalize (W_range 0%nat (first States) (first Actions) [] [] (first States)); lra).
  assert (cases : (forall h s a past before x y, W h s a past before x = W h s a past before y) \/
                  0 < b /\ 2 <= SAT).
  { destruct (Rlt_dec #|States| 2) as [few | many]; [left; intros; f_equal; now apply only_element |].
    destruct b_nonneg; [right; generalize SAT_large; lra | left; intros h s a past before x y].
    generalize (W_range h s a past before x), (W_range h s a past before y). lra. }
  destruct cases as [flat | [b_pos size]].
  { apply Rle_ge, likely_always; [lra |]. intros data. apply so_far_iff; intros _ read _ h _ s a N _.
    cbv zeta.
    rewrite (along_ext _ (fun _ _ => 0)), along_const, Rmult_0_r, Rabs_R0; [positivity |]. intros past e.
    rewrite (E_ext _ _ _ (fun x => flat h s a past _ x (next_state (at_step h e)))), E_const.
    destruct (passes h s a e); ring. }
  assert (L_large : ln 2 <= L) by (apply ln_le; [| clear_denominators]; lra). pose proof ln_2_range as half.
  eapply from_likely.
  - apply all_sites; intros h h_in s a. eapply on_data, (always_all (range 1 K)); intros N [N_pos _]%in_range.
    pose proof (fun z sign => pair_hoeffding h s a h_in (W h s a) b N (L + ln 2) z b_pos ltac:(lra) N_pos sign
      (W_range h s a)) as side.
    exact (always_and (side 1 ltac:(lra)) (side (-1) ltac:(lra))).
  - unfold L. rewrite sum_const, size_range, <- ln_mult, exp_neg_ln by positivity. right. field. positivity.
  - intros data held. apply so_far_iff; intros later read split h h_in s a N N_in.
    destruct (so_far_at (proj2 (held h h_in s a)) (ex_intro _ later split) N N_in) as [above below].
    assert (sharp : Rabs (fading_noise h s a (W h s a) N read) <= 2 * b * sqrt (H * (L + ln 2) / N))
      by (apply Rabs_le_iff; lra).
    split; [exact sharp | etransitivity; [exact sharp |]]. apply in_range, proj1 in N_in.
    rewrite root_times by lra. apply root_le; [lra |].
    assert (H / N * b ^ 2 * (L + ln 2) <= H / N * b ^ 2 * (4 * L ^ 2));
      [monotone; clear - L_large half; nra | lra].
Qed.
