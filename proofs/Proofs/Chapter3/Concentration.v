(** Lemmas 24 and 25, from Freedman's inequality along a log. *)
From Coq Require Import Classical_Prop FunctionalExtensionality.
From Thesis Require Export Math.Online.
From Thesis Require Import Statements.Chapter3.Concentration.

Theorem book_3_b : Statements.proposition_3_b.
Proof.
  intros X next here W b L n b_nonneg L_large n_pos%(INR_le 1). apply Rle_ge.
  apply (likely_impl (always_at n (always_so_far (visit_freedman next here W b n L n_pos L_large b_nonneg))));
    [lra |].
  intros history [size held]. apply so_far_iff; intros later now split log bounded.
  assert (before : precedes now history) by now exists later.
  apply (so_far_at held before); [intros v v_in x; now apply Rabs_le_iff, bounded | rewrite <- size;
    now apply precedes_length].
Qed.

Section Weighted.
  Context {S A : finite} {H : nat} (M : mdp S A H) (start : list S -> distr S) (pi : @strategy S A) (K : nat).
  Hypotheses (H_pos : (1 <= H)%nat) (K_pos : (1 <= K)%nat).
  Let P := next_law M pi.

  (** Proposition 3.B for the errors of any set of steps, with weights that are fixed before each draw. *)
  Lemma weighted_errors here (u : list S -> R) W C_u C_w L :
    (forall past, here past = true -> playing H past = true) -> 1 / 2 <= L ->
    (forall past x, Rabs (W past x) <= C_w) -> (forall past, 0 <= u past <= C_u) ->
    likely (play M start pi K) (2 * (K * H.+1)%nat * exp (- L)) (so_far (fun now =>
    let log := visits here now in
      Rabs (\sum_(v in log) u (fst v) * error P W v)
      <= sqrt (2 * L * C_u * \sum_(v in log) u (fst v) * scatter P W v) + 2 * C_u * C_w * L)).
  Proof.
    intros inside L_large W_range u_range.
    assert (0 <= C_u /\ 0 <= C_w) as [? ?]
      by (generalize (u_range []), (W_range [] (first S)), (Rabs_pos (W [] (first S))); lra).
    eapply likely_impl;
      [apply Rge_le, (book_3_b S (world M start pi) here (fun past x => u past * W past x) (C_u * C_w) L) |
      apply Rle_refl |];
      [positivity | easy | apply (le_INR 1); lia |].
    intros history. apply so_far_impl; intros now bound log.
    assert (law : for_all v in log, world M start pi (fst v) = P (fst v)).
    { intros v [step%inside _]%in_visits. unfold world. now rewrite step. }
    etransitivity; [| etransitivity; [apply bound |]].
    - right. f_equal. apply sum_ext; intros v v_in. unfold error, seen, expected.
      rewrite E_scale, (law v v_in). ring.
    - intros v _ x. rewrite Rabs_mult, (Rabs_pos_eq (u _)) by apply u_range.
      generalize (u_range (fst v)); intros. monotone. apply W_range.
    - apply Rplus_le_compat; [| lra]. rewrite (Rmult_assoc _ C_u). monotone. rewrite <- sum_scale.
      apply sum_le; intros v v_in. unfold scatter. rewrite Var_times, (law v v_in), <- Rmult_assoc.
      apply Rmult_le_compat_r; [positivity |]. generalize (u_range (fst v)). nra.
  Qed.
End Weighted.

Lemma error_one_state {Past} {S : finite} (P : Past -> distr S) W v : #|S| < 2 -> error P W v = 0.
Proof.
  intros few. unfold error, seen, expected.
  rewrite (E_ext _ _ (fun _ => W (fst v) (snd v))), E_const; [ring |].
  intros x. f_equal. now apply only_element.
Qed.

Theorem shi_lem_24 : Statements.lemma_24.
Proof.
  intros S A H K M start pi W u C_w C_u delta iota H_large K_large delta_range W_range u_range _.
  apply Rle_ge.
  assert (0 <= C_u /\ 0 <= C_w) as [C_u_pos C_w_pos]
    by (generalize (u_range [] 0%nat), (W_range [] (first S)), (Rabs_pos (W [] (first S))); lra).
  destruct (Rlt_dec #|S| 2) as [few | many].
  { apply (likely_impl (likely_sure (fun _ => True) (fun _ => I))); [lra |]. intros history _.
    apply so_far_iff; intros _ now _ k _ N _ log.
    rewrite sum_zero, Rabs_R0 by (intros; rewrite error_one_state by easy; ring). positivity. }
  assert (size : 2 * 1 * (1 * 1) <= #|S| * #|A| * (K * H)) by (pose proof (card_ge_1 A); monotone).
  rewrite !Rmult_1_r in size.
  destruct (run_not_empty size) as [H_pos K_pos], (log_term_large size delta_range) as [half _].
  fold iota in half. eapply likely_impl.
  - apply (union_bound (@sites S A H)); intros k k_in. apply (union_bound (range 1 K)); intros N _.
    apply (weighted_errors M start pi K H_pos K_pos (fun past => same (site_of H pi past) k) (fun past =>
      u past N) W C_u C_w (10 * iota));
      [| lra | easy | easy].
    intros past. destruct (same_spec (site_of H pi past) k) as [<- |]; [| easy]. intros _.
    now apply playing_iff, (in_sites (site_of H pi past)).
  - etransitivity; [| exact (risk_budget size delta_range)]. rewrite !sum_const, sites_size, size_range.
    fold iota.
    assert (K <= (K * H.+1)%nat) by (apply le_INR; nia). set (n := INR (K * H.+1)) in *. set (e := exp _).
    assert (0 < e) by apply exp_pos. set (m := H * _). assert (0 <= m) by (unfold m; positivity).
    assert (m * e * n * K <= m * e * n * n /\ 0 <= m * e * n * n) by (pose proof (pos_INR K); split;
      [monotone | positivity]). lra.
  - intros history each. apply so_far_iff; intros later now split k k_in N N_in log.
    etransitivity; [apply (so_far_at (each k k_in N N_in)); now exists later |].
    fold (site_log H pi k now) log.
    rewrite sqrt_mult_alt by positivity. set (root := sqrt (sum log _)). assert (0 <= root) by apply sqrt_pos.
    assert (C_u * iota * 1 <= C_u * iota * (2 * iota)) by monotone.
    assert (sqrt (2 * (10 * iota) * C_u) * root <= 40 * sqrt (C_u * iota ^ 2) * root).
    { apply Rmult_le_compat_r, sqrt_le_of_square; [easy | positivity |].
      rewrite Rpow_mult_distr, pow2_sqrt by positivity.
      assert (0 <= C_u * iota) by positivity. lra. }
    assert (C_u * C_w * iota * 1 <= C_u * C_w * iota * (2 * iota)) by monotone.
    assert (0 <= sqrt (C_u / N) * C_w * iota ^ 2) by positivity. lra.
Qed.

(** A union bound over all tables with entries in [values]. *)
Lemma all_tables {I X Y} (d : distr X) risk (keys : list I) (values : list Y) (P : (I -> Y) -> X -> Prop) :
  (forall table, likely d risk (P table)) -> forall base,
  likely d (#|values| ^ length keys * risk) (fun x => forall table,
    (for_all i in keys, In (table i) values) -> (forall i, ~ In i keys -> table i = base i) -> P table x).
Proof.
  intros each. induction keys as [| i keys IH]; intros base.
  - apply (likely_impl (each base)); [cbn; lra |]. intros x held table _ equal.
    replace table with base; [exact held | extensionality i; now rewrite equal].
  - apply (likely_impl (union_bound values _ _ (fun y _ => IH (update base i y))));
      [rewrite sum_const; cbn; lra |].
    intros x held table inside outside. apply (held (table i)); [apply inside, in_eq | auto using in_cons |].
    intros j fresh. unfold update. destruct (same_spec j i) as [-> | other]; [easy |]. apply outside.
    now intros [<- |].
Qed.

Section WholeRun.
  Context {S A : finite} {H : nat} (M : mdp S A H) (start : list S -> distr S) (pi : @strategy S A) (K : nat).
  Variables (W : list S -> S -> R) (C_w delta : R).
  Hypotheses (H_pos : (1 <= H)%nat) (K_pos : (1 <= K)%nat) (delta_range : 0 < delta <= 1 / 2).
  Hypothesis W_range : forall past x, 0 <= W past x <= C_w.
  Let P := next_law M pi.
  Let tables := (K * H) ^ (H * (length S * length A)).
  Let Lambda := ln (tables / delta).

  Lemma tables_many : 1 <= K * H <= tables /\ K ^ length (@sites S A H) <= tables /\ 1 / 2 <= Lambda.
  Proof.
    generalize (le_INR 1 _ H_pos), (le_INR 1 _ K_pos). cbn [INR]. intros H_large K_large.
    assert (T_range : 1 <= K * H <= tables).
    { split; [nra |]. rewrite <- (pow_1 (K * H)) at 1. apply Rle_pow; [nra | cbn [elements length]; nia]. }
    repeat split; try apply T_range.
    - replace (length (sites H)) with (H * (length S * length A))%nat
        by (apply INR_eq; now rewrite sites_size, !mult_INR).
      apply pow_incr. nra.
    - enough (ln 2 <= Lambda) by (generalize ln_2_range; lra). apply ln_le; [lra |]. clear_denominators. lra.
  Qed.

  Lemma counted_errors (u : list S -> nat -> R) C_u : (forall past N, 0 <= u past N <= C_u) ->
    likely (play M start pi K) (delta / 2) (fun history => forall N : site -> nat,
      (for_all k in sites H, In (N k) (range 1 K)) ->
      Rabs (\sum_(v in played H history) u (fst v) (N (site_of H pi (fst v))) * error P W v)
      <= 8 * (C_u * sqrt (sum (played H history) (scatter P W) * Lambda) + C_u * C_w * Lambda)).
  Proof.
    intros u_range. destruct tables_many as (T_range & many & half).
    assert (0 <= C_u) by (generalize (u_range [] 0%nat); lra).
    assert (bounded : forall past x, Rabs (W past x) <= C_w) by (intros past x; apply Rabs_le_iff;
      generalize (W_range past x); lra).
    assert (L_large : 1 / 2 <= 4 * Lambda) by lra.
    apply (likely_impl (all_tables _ _ (sites H) (range 1 K) _ (fun N =>
      weighted_errors M start pi K H_pos K_pos (playing H) _ W C_u C_w _
      (fun _ inside => inside) L_large bounded (fun past => u_range past (N (site_of H pi past)))) (fun _ =>
      1%nat))).
    - rewrite size_range. unfold Lambda. replace 4 with (INR 4) by (cbn; ring).
      rewrite <- ln_pow, exp_neg_ln by positivity.
      assert ((K * H.+1)%nat <= 2 * tables) by (transitivity (K * H + K * H);
        [rewrite <- mult_INR, <- plus_INR; apply le_INR; nia | lra]).
      transitivity (tables * (2 * (2 * tables) * (1 / (tables / delta) ^ 4))); [monotone |].
      transitivity (4 * delta * delta ^ 3 / tables ^ 2); [right; field; lra |].
      transitivity (4 * delta * (1 / 2) ^ 3 / 1 ^ 2); [| lra].
      transitivity (4 * delta * delta ^ 3 / 1 ^ 2); monotone.
    - intros history each N N_range. set (N' k := if holds (In k (sites H)) then N k else 1%nat).
      rewrite (sum_ext _ _ (fun v => u (fst v) (N' (site_of H pi (fst v))) * error P W v)).
      2: { intros v [inside _]%(in_played H_pos). unfold N'.
           case_indicators; [easy | now rewrite in_sites in *]. }
      etransitivity; [apply (so_far_now _ _ (each N' ltac:(intros k ?; unfold N'; case_indicators;
        now auto) ltac:(intros k ?; unfold N'; now case_indicators))) |].
      fold (played H history) P. set (v := sum _ (scatter P W)).
      assert (0 <= v) by (apply sum_nonneg; intros; apply Var_nonneg).
      rewrite Rmult_plus_distr_l. apply Rplus_le_compat; [apply sqrt_le_of_square; [positivity |] | lra].
      rewrite !Rpow_mult_distr, pow2_sqrt by positivity. assert (0 <= C_u ^ 2 * v * Lambda) by positivity.
      transitivity (2 * (4 * Lambda) * C_u * (C_u * v)); [| lra]. apply Rmult_le_compat_l; [positivity |].
      unfold v. rewrite <- sum_scale. apply sum_le; intros w _.
      apply Rmult_le_compat_r; [apply Var_nonneg | apply u_range].
  Qed.

  Lemma plain_errors (c : nat -> R) : (forall h, 0 <= c h <= exp 1) ->
    likely (play M start pi K) (delta / 2) (fun history =>
      Rabs (\sum_(v in played H history) c (clock H (fst v)) * error P W v)
      <= 8 * (C_w * sqrt (K * H * ln (1 / delta)) + C_w * ln (1 / delta))).
  Proof.
    intros c_range. assert (0 <= C_w) by (generalize (W_range [] (first S)); lra).
    assert (0 <= ln (1 / delta)) by (apply ln_nonneg; clear_denominators; lra).
    eapply likely_impl; [eapply always_at, (steps_balanced pi H_pos M start K (3 * ln (1 / delta))
                           (fun past x => c (clock H past) * W past x) (3 * C_w)); lra | |].
    - replace 3 with (INR 3) by (cbn; ring). rewrite <- ln_pow, exp_neg_ln by positivity.
      transitivity (2 * delta * delta ^ 2); [right; field; lra |].
      transitivity (2 * delta * (1 / 2) ^ 2); monotone.
    - intros history [size small]. etransitivity; [| etransitivity; [apply small; [lia |] |]].
      + right. f_equal. apply sum_ext; intros v _. unfold error, seen, expected. rewrite E_scale. unfold P.
        ring.
      + intros v _ x. generalize (c_range (clock H (fst v))), (W_range (fst v) x), exp_le_3. nra.
      + assert (root : sqrt (K * H * (3 * ln (1 / delta))) <= 8 / 3 * sqrt (K * H * ln (1 / delta))).
        { apply sqrt_le_of_square; [positivity |]. rewrite Rpow_mult_distr, pow2_sqrt by positivity.
          assert (0 <= K * H * ln (1 / delta)) by positivity. lra. }
        apply (Rmult_le_compat_l C_w) in root; [| easy]. assert (0 <= C_w * ln (1 / delta)) by positivity.
        lra.
  Qed.
End WholeRun.

Theorem shi_lem_25 : Statements.lemma_25.
Proof.
  intros S A H K M start pi W u c C_w C_u delta P Lambda H_pos%(INR_le 1) K_pos%(INR_le 1) delta_range W_range
    u_range c_range.
  apply Rle_ge, (likely_impl
    (likely_and (counted_errors M start pi K W C_w delta H_pos K_pos delta_range W_range u C_u u_range)
                                         (plain_errors M start pi K W C_w delta H_pos K_pos delta_range
                                         W_range c c_range))); [lra |].
  intros history [counted plain]. split; [| exact plain]. intros N N_range. split; [now apply counted |].
  assert (1 / 2 <= Lambda) by now apply tables_many.
  assert (0 <= C_u) by (generalize (u_range [] 0%nat); lra).
  monotone. rewrite <- sum_scale. apply sum_le; intros v _. apply Var_le_mean, W_range.
Qed.
