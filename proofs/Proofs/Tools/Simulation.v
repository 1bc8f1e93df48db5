(** The simulation lemma, and the two bounds on the plug-in planner that it gives. *)
From Thesis Require Import Definitions.EmpiricalRobust Definitions.Simulation.
From Thesis Require Import Math.Discounted Math.Laws Math.TotalVariance.
From Thesis Require Import Statements.Tools.Simulation Proofs.Tools.Concentration Proofs.DiscountedExample.

Section Model.
  Context {S A : finite} {gamma : R} (M : mdp S A gamma).
  Let gamma_range := discount_range M.

  Lemma accumulated_error_eq P pi V s :
    accumulated_error M P pi V s
    = discounted gamma (chain (with_kernel M P) pi)
        (fun x => E (pi x) (backup (with_kernel M P) V x) - E (pi x) (backup M V x)) s.
  Proof.
    apply (discounted_ext gamma_range); intros x. rewrite <- E_scale, <- E_minus. apply E_ext; intros a.
    unfold backup. cbn [reward kernel with_kernel]. ring.
  Qed.

  Lemma simulation P pi V s : (forall x, value M pi x = V x) ->
    value (with_kernel M P) pi s - V s = accumulated_error M P pi V s.
  Proof.
    intros V_eq. rewrite value_minus, accumulated_error_eq. apply (discounted_ext gamma_range); intros x.
    rewrite <- V_eq, value_step. f_equal. apply E_ext; intros a.
    now apply (discounts_ext (backup_discounts M x)).
  Qed.

  Lemma accumulated_error_abs P (choice : S -> A) V bound s :
    (forall x, Rabs (E (P x (choice x)) V - E (kernel M x (choice x)) V) <= bound x) ->
    Rabs (accumulated_error M P (pure choice) V s)
    <= gamma * discounted gamma (chain (with_kernel M P) (pure choice)) bound s.
  Proof.
    intros close. apply Rabs_le_iff. rewrite Ropp_mult_distr_l, <- !(discounted_scale gamma_range).
    split; apply (discounted_monotone gamma_range); intros x; rewrite E_pure.
    all: generalize (close x); rewrite Rabs_le_iff; nra.
  Qed.

  Lemma every_pair N risk (P : S -> A -> list S -> Prop) :
    (forall s a, likely (iid (kernel M s a) (N s a)) risk (P s a)) ->
    likely (sample M N) (#|S| * (#|A| * risk)) (fun D => forall s a, P s a (D s a)).
  Proof.
    intros each. rewrite <- !sum_const.
    eapply likely_impl;
      [apply (likely_entries (fun _ => \sum_(a in A) risk) (fun s row => for_all a in A, P s a
        (row a))) | apply Rle_refl |].
    - intros s _. apply (likely_entries (fun _ => risk) (P s)). auto.
    - intros D all s a. apply all; apply complete.
  Qed.
End Model.

Theorem book_t_l : Statements.lemma_t_l.
Proof.
  intros S A gamma M P s M'. split; [intros pi; now apply simulation |]. intros pi pi' best best'. split.
  - rewrite <- (simulation M P pi _ s best). generalize (value_le_V_star M' pi s). unfold M'. lra.
  - rewrite <- best', value_minus, accumulated_error_eq.
    apply (discounted_monotone (discount_range M)); intros x.
    enough (E (pi' x) (backup M (V_star M) x) <= V_star M x) by (unfold M'; lra).
    apply E_at_most; intros a. rewrite <- Q_star_step, V_star_step. apply le_maximum.
Qed.

Theorem book_t_m : Statements.theorem_t_m.
Proof.
  intros S A gamma M N delta N_pos delta_range H L. pose proof (discount_range M) as gamma_range.
  pose proof (every_pair M (fun _ _ => N) _ _
    (fun s a => by_hoeffding (kernel M s a) N N_pos (V_star M) 0 H L (V_star_range M))) as rows.
  apply Rle_ge, (likely_impl rows); clear rows.
  { unfold L. rewrite exp_neg_ln by positivity. apply Req_le. field. positivity. }
  intros D close s. set (P := fun s a => empirical (D s a)). set (w := sqrt _) in *.
  assert (small : forall choice, Rabs (accumulated_error M P (pure choice) (V_star M) s) <= H ^ 2 * w).
  { intros choice.
    etransitivity; [apply (accumulated_error_abs M P choice _ (fun _ => (H - 0) * w)); intros; apply close |].
    rewrite discounted_const by easy. replace (_ / (1 - gamma)) with (H ^ 2 * w) by (unfold H; field; lra).
    assert (0 <= H ^ 2 * w) by (unfold w; positivity). nra. }
  pose proof (proj2 (book_t_l S A gamma M P s) _ _ (greedy_optimal _) (greedy_optimal _)) as between.
  generalize (small (fun s => argmax (Q_star M s))), (small (fun s => argmax (Q_star (with_kernel M P) s))).
  rewrite !Rabs_le_iff. unfold greedy in between. unfold estimated. fold P. lra.
Qed.

Theorem book_t_n : Statements.lemma_t_n.
Proof.
  intros S A gamma M choice s H spread. pose proof (discount_range M) as gamma_range.
  set (V := value M (pure choice)). set (K := chain M (pure choice)).
  assert (row : forall x f, E (K x) f = E (kernel M x (choice x)) f)
    by (intros; unfold K, chain; now rewrite E_bind, E_pure).
  rewrite (discounted_ext gamma_range K spread (fun x => sd (K x) V))
    by (intros; unfold sd, Var; now rewrite !row).
  etransitivity; [apply (total_variance gamma_range K V 1); intros x; [apply value_range |] |].
  - unfold V at 1. rewrite value_pure_step, row. generalize (reward_range M x (choice x)). unfold backup, V.
    lra.
  - pose proof (span_le V (value_range M _)) as span_small. fold H in span_small.
    replace (2 * H ^ 3) with (H ^ 2 * (2 * H)) by ring.
    rewrite (sqrt_mult_alt (H ^ 2)), sqrt_pow2 by (unfold H; positivity).
    transitivity (sqrt (2 * H) / (1 - gamma)); [monotone | unfold H; lra].
Qed.

Section Sharp.
  Context {S A : finite} {gamma : R} (M : mdp S A gamma) (P : S -> A -> distr S) (q : R).
  Let gamma_range := discount_range M.
  Let H := 1 / (1 - gamma).
  Let M' := with_kernel M P.
  Hypotheses (q_pos : 0 < q) (q_small : 8 * H * q <= 1).
  Hypothesis close : forall s a,
    Rabs (E (P s a) (V_star M) - E (kernel M s a) (V_star M))
    <= 4 * sd (P s a) (V_star M) * q + 16 * H * q ^ 2.

  (** The total variance belongs to the policy's own value, which is within [e] of the optimal one. *)
  Lemma error_by_variance choice e s : (forall x, Rabs (V_star M x - value M' (pure choice) x) <= e) ->
    Rabs (accumulated_error M P (pure choice) (V_star M) s) <= 8 * sqrt (H ^ 3) * q + e / 2.
  Proof.
    intros near. pose proof (book_t_n S A gamma M' choice s) as total. cbv zeta in total. fold H in total.
    assert (H_ge_1 : 1 <= H) by (unfold H; clear_denominators; lra).
    assert (e_nonneg : 0 <= e) by exact (Rle_trans _ _ _ (Rabs_pos _) (near s)).
    assert (root_2 : sqrt (2 * H ^ 3) <= 3 / 2 * sqrt (H ^ 3)).
    { apply sqrt_le_of_square; [positivity |]. rewrite Rpow_mult_distr, pow2_sqrt by positivity. monotone. }
    assert (H_le : H <= sqrt (H ^ 3)) by (apply le_sqrt_of_square; [lra | apply Rle_pow; auto]).
    set (c := 4 * q * e + 16 * H * q ^ 2). etransitivity.
    { apply (accumulated_error_abs M P choice _ (fun x => 4 * q * sd (P x (choice x)) (value M'
        (pure choice)) + c)).
      intros x. etransitivity; [apply close |]. generalize (sd_shift (P x (choice x)) _ _ e near). unfold c.
      nra. }
    rewrite discounted_plus, discounted_scale, discounted_const by easy.
    set (spread := discounted _ _ _ s) in *. change (discounted _ _ _ s) with spread.
    assert (rest : gamma * (c / (1 - gamma)) <= 1 * (8 * H * q * (e / 2 + 2 * H * q))).
    { replace (c / _) with (8 * H * q * (e / 2 + 2 * H * q)) by (unfold c, H; field; lra). monotone. }
    assert (shrinks : 8 * H * q * (e / 2 + 2 * H * q) <= 1 * (e / 2 + 2 * sqrt (H ^ 3) * q)) by monotone.
    assert (main : q * (gamma * spread) <= q * (3 / 2 * sqrt (H ^ 3))) by monotone. lra.
  Qed.

  Lemma sharp_error s : Rabs (V_star M' s - V_star M s) <= 16 * sqrt (H ^ 3) * q.
  Proof.
    set (pi := fun x => argmax (Q_star M x)). set (pi' := fun x => argmax (Q_star M' x)).
    set (gap := fun x => V_star M x - value M' (pure pi) x). set (error := fun x => V_star M x - V_star M' x).
    assert (gap_small : norm gap <= 8 * sqrt (H ^ 3) * q + norm gap / 2).
    { apply maximum_le; intros x. unfold gap at 1, M'.
      rewrite Rabs_minus_sym, simulation by apply greedy_optimal.
      apply error_by_variance, (le_maximum (fun y => Rabs (gap y))). }
    assert (above : forall x, - error x <= 8 * sqrt (H ^ 3) * q + norm error / 2).
    { intros x.
      destruct (proj2 (book_t_l S A gamma M P x) _ _ (greedy_optimal _) (greedy_optimal _)) as [_ upper].
      transitivity (accumulated_error M P (pure pi') (V_star M) x);
        [unfold error, M'; unfold greedy in upper; unfold pi', M'; lra |].
      apply Rabs_le_iff, error_by_variance; intros y.
      rewrite (greedy_optimal M' y : value M' (pure pi') y = _).
      apply (le_maximum (fun y => Rabs (error y))). }
    assert (below : forall x, error x <= norm gap).
    { intros x. generalize (norm_range gap x), (value_le_V_star M' (pure pi) x). unfold error, gap. lra. }
    rewrite Rabs_minus_sym. transitivity (norm error); [apply (le_maximum (fun y => Rabs (error y))) |].
    pose proof (above (argmax (fun y => Rabs (error y)))) as top.
    specialize (below (argmax (fun y => Rabs (error y)))).
    revert top. unfold norm, maximum at 1 2, Rabs at 2 4. destruct Rcase_abs; lra.
  Qed.
End Sharp.

Theorem book_t_o : Statements.theorem_t_o.
Proof.
  intros S A gamma M N delta H L delta_range N_large. pose proof (discount_range M) as gamma_range.
  generalize (card_ge_1 S), (card_ge_1 A); intros S_pos A_pos.
  assert (H_pos : 0 < H) by (unfold H; positivity).
  assert (L_pos : 0 < L) by (apply ln_pos; clear_denominators; nra).
  assert (N_pos : 0 < N) by (apply Rlt_le_trans with (64 * H ^ 2 * L); positivity).
  set (q := sqrt (L / N)). assert (q_pos : 0 < q) by (unfold q; positivity).
  assert (L_eq : N * q ^ 2 = L) by (unfold q; rewrite pow2_sqrt by positivity; field; lra).
  pose proof (every_pair M (fun _ _ => N) _ _
    (fun s a => empirical_bernstein (kernel M s a) N q N_pos q_pos (V_star M) H H_pos
      (V_star_range M))) as rows.
  apply Rle_ge, (likely_impl rows); clear rows.
  { rewrite L_eq. unfold L. rewrite exp_neg_ln by positivity. apply Req_le. field. lra. }
  intros D close s. replace (H ^ 3 * L / N) with (H ^ 3 * (L / N)) by lra.
  rewrite sqrt_mult_alt, <- Rmult_assoc by positivity. apply (sharp_error M _ q q_pos); fold H.
  - rewrite <- L_eq in N_large. assert ((8 * H * q) ^ 2 <= 1) by (apply (Rmult_le_reg_l N); lra). nra.
  - intros x a. destruct (close x a) as [mean_close _]. unfold sd. lra.
Qed.

Example book_t_l_witness P s :
  accumulated_error lamp P (pure (keep true)) (V_star lamp) s
  <= V_star (with_kernel lamp P) s - V_star lamp s.
Proof. apply (proj2 (book_t_l _ _ _ lamp P s) _ _ lamp_optimal (greedy_optimal _)). Qed.

Example book_t_n_witness s : let pi := pure (keep true) in
  1 / 2 * discounted (1 / 2) (chain lamp pi) (fun x => sd (kernel lamp x true) (value lamp pi)) s <= 4.
Proof. etransitivity; [apply (book_t_n _ _ _ lamp (keep true)) | apply sqrt_le_of_square; lra]. Qed.

(** A million samples of each pair give the values, which are 3/4 and 7/4, to within 1/8. *)
Section Million.
  Variable N : nat.
  Hypothesis N_eq : INR N = 10 ^ 6.
  Let accurate D := forall s, Rabs (V_star (estimated lamp D) s - V_star lamp s) <= 1 / 8.

  Example book_t_m_witness : Pr (draws lamp N) accurate >= 1 - 1 / 16.
  Proof.
    apply Rle_ge, (likely_impl (Rge_le _ _ (book_t_m _ _ _ lamp N (1 / 16) ltac:(lra) ltac:(lra)))); [lra |].
    set (L := ln _). assert (L_le : L <= 7%nat) by (apply ln_le_digits; cbn; lra). cbn [INR] in L_le.
    intros D close s. etransitivity; [apply close |]. rewrite N_eq.
    enough (sqrt (L / (2 * 10 ^ 6)) <= 1 / 32) by lra. apply sqrt_le_of_square; lra.
  Qed.

  Example book_t_o_witness : Pr (draws lamp N) accurate >= 1 - 1 / 8.
  Proof.
    pose proof (book_t_o _ _ _ lamp N (1 / 8)) as bound. cbv zeta in bound. set (L := ln _) in bound.
    assert (L_le : L <= 7%nat) by (apply ln_le_digits; cbn; lra). cbn [INR] in L_le. rewrite N_eq in bound.
    apply Rle_ge, (likely_impl (Rge_le _ _ (bound ltac:(lra) ltac:(lra)))); [lra |].
    intros D close s. etransitivity; [apply close |].
    enough (sqrt ((1 / (1 - 1 / 2)) ^ 3 * L / 10 ^ 6) <= 1 / 128) by lra. apply sqrt_le_of_square; lra.
  Qed.
End Million.
