(** Lemma 29: its repair, and a random walk that refutes it as printed. *)
From Thesis Require Import Math.Crossing Proofs.Chapter3.Theorem18.
From Thesis Require Export Proofs.Chapter4.Reweighting.

Section Lemma29.
  Context {B : batch} (h : nat) (F : episodes -> States -> Actions -> States -> R) (C_w C_d : R) (m : nat).
  Hypothesis h_in : In h (range 1 H).
  Hypothesis bounded : forall past s a x, - C_w <= F past s a x <= C_w.
  Hypothesis C_d_nonneg : 0 <= C_d.
  Let X past e := C_d * (reweighted h F past e - E[p ~ d_star h](E (kernel M h (fst p) (snd p))
    (F past (fst p) (snd p)))).
  Let v data := C_d ^ 2 * C * optimal_sum h (fun past s a => E[x ~ kernel M h s a](F past s a x ^ 2)) data.

  Lemma reweighted_range past e : - (C * C_w) <= reweighted h F past e <= C * C_w.
  Proof.
    unfold reweighted. set (t := at_step h e).
    generalize (proj2 (ratio_facts h h_in (state t) (action t))),
      (bounded past (state t) (action t) (next_state t)). clear. nra.
  Qed.

  Lemma reweighted_variance data : along (fun past _ => E[e ~ replay past](X past e ^ 2)) data <= v data.
  Proof.
    unfold v, optimal_sum. rewrite <- along_scale. apply along_le; intros past _. unfold X, replay.
    rewrite <- (reweighted_mean h h_in), <- (reweighted_mean h h_in (fun past s a x => F past s a x ^ 2)).
    rewrite (E_ext _ _ _ (fun e => Rpow_mult_distr _ _ 2)), E_scale, Rmult_assoc.
    apply Rmult_le_compat_l; [positivity |].
    change (E[e ~ episode M rho mu]((_ - _) ^ 2)) with (Var (episode M rho mu) (reweighted h F past)).
    rewrite Var_as_moments, <- E_scale.
    apply (Rle_trans _ (E[e ~ episode M rho mu](reweighted h F past e ^ 2))); [nra |].
    apply E_le; intros e. unfold reweighted. set (t := at_step h e). cbv zeta.
    destruct (ratio_facts h h_in (state t) (action t)) as [_ w_range]. set (w := ratio _ _ _) in *.
    set (y := F _ _ _ _).
    assert (0 <= (C - w) * w * y ^ 2) by positivity. lra.
  Qed.

  Lemma reweighted_freedman : 1 <= m -> K <= 2 ^ m -> let L := ln (4 * H * m / delta) in
    likely data_law (delta / (2 * H)) (fun data =>
      Rabs (along X data) <= sqrt (8 * v data * L) + 6 * C_d * C * C_w * L).
  Proof.
    intros m_pos m_large L. generalize H_ge_1, delta_range, C_ge_1; intros H_large small C_large.
    assert (C_w_nonneg : 0 <= C_w) by (generalize (bounded [] (first _) (first _) (first _)); lra).
    assert (L_large : 1 <= L).
    { transitivity (ln (2 * 2)); [rewrite ln_mult; generalize ln_2_range; lra |].
      apply ln_le; [| clear_denominators]; nra. }
    pose (b := C_d * C * C_w). assert (b_nonneg : 0 <= b) by (unfold b; positivity).
    eapply likely_impl; [apply as_likely; unfold data_law; rewrite iid_is_process | apply Rle_refl |].
    - apply (shi_thm_18 _ replay X (2 * b) (b ^ 2 * K) (delta / (2 * H)) K m);
        [| | | easy | split; [positivity | clear_denominators; lra]].
      + intros past e. unfold X, b. rewrite <- (reweighted_mean h h_in). apply Rabs_le_iff.
        generalize (reweighted_range past e), (E_range (episode M rho mu) (reweighted_range past)).
        clear - C_d_nonneg. nra.
      + intros past. unfold X, replay. rewrite E_scale, E_minus, E_const, (reweighted_mean h h_in). ring.
      + apply Rle_antisym; [apply E_at_most; intros; case_indicators; lra |]. rewrite <- (Rminus_0_r 1) at 1.
        apply (likely_impl (process_length K)); [lra |]. intros data <-. rewrite Rmult_comm, <- along_const.
        apply along_le; intros past _. unfold X. rewrite <- (reweighted_mean h h_in).
        rewrite (E_ext _ _ _ (fun e => Rpow_mult_distr _ _ 2)), E_scale.
        transitivity (C_d ^ 2 * (C * C_w) ^ 2); [| unfold b; lra].
        apply Rmult_le_compat_l, Var_le_square, reweighted_range. positivity.
    - intros data near. etransitivity; [exact near |].
      replace (2 * m / _) with (4 * H * m / delta) by (field; lra). fold L.
      assert (v_nonneg : 0 <= v data).
      { apply Rmult_le_pos, optimal_sum_nonneg; [positivity |]. intros. apply E_at_least; intros. positivity.
        }
      enough (sqrt (8 * Rmax (along (fun past _ => E[e ~ replay past](X past e ^ 2)) data)
        (b ^ 2 * K / 2 ^ m) * L)
              <= sqrt (8 * v data * L) + 3 * b * L) by (assert (0 <= b * L) by positivity; unfold b in *;
                lra).
      apply Rmax_case.
      + rewrite <- (Rplus_0_r (sqrt _)).
        apply Rplus_le_compat; [monotone; apply reweighted_variance | positivity].
      + rewrite <- (Rplus_0_l (sqrt _)) at 1. apply Rplus_le_compat, sqrt_le_of_square; [positivity .. |].
        assert (b ^ 2 * L * 8 * K * 1 <= b ^ 2 * L * 9 * 2 ^ m * L) by monotone. clear_denominators. lra.
  Qed.
End Lemma29.

Theorem shi_lem_29r : Statements.lemma_29r.
Proof.
  intros B W C_w C_d m bounded C_d_nonneg m_pos m_large L bound.
  assert (W_range : forall h past s a x, - C_w <= W h past s a x <= C_w) by (intros; now apply Rabs_le_iff).
  eapply from_likely; [| | intros data held; exact held].
  - apply (union_bound (range 1 H) (fun _ => delta / (2 * H) + delta / (2 * H))); intros h h_in.
    apply likely_and; apply reweighted_freedman; auto. intros. now apply E_range.
  - rewrite sum_const, size_range. right. field. positivity.
Qed.

(** One step, one state to start from, and a next state that is tossed. The data follow the optimal policy. *)
Definition tossing : mdp two two 1.
Proof. refine {| reward _ _ _ := 0; kernel _ _ _ := @uniform two true [false] |}. intros. lra. Defined.

Definition tosses (n : nat) (n_pos : (1 <= n)%nat) : batch.
Proof.
  pose (stay (_ : nat) (_ : two) := true : two).
  refine (Build_batch two two 1 n tossing (certainly true) (pure stay) stay 1 (1 / 2) (le_n 1) n_pos _ _ _ _);
    [| lra | intros h _ s a; lra | lra].
  intros h [<- | []] s. rewrite V_star_step by apply in_eq. unfold maximum.
  rewrite Q_star_step by apply in_eq.
  unfold backup. rewrite (E_ext _ _ _ (V_star_end tossing)). cbn. lra.
Defined.

(** The vectors bet 1 on each toss until the sum crosses the bound, and nothing afterwards. *)
Theorem shi_lem_29_refuted : ~ Statements.lemma_29.
Proof.
  pose (B := tosses 1 (le_n 1)). pose (toss (x : two) := if x then 1 else -1).
  pose (sign := reweighted (B := B) 1 (fun _ _ _ => toss) []).
  assert (certain : ratio (B := B) 1 true true = 1) by (unfold ratio, mass, Pr; cbn; case_indicators;
    easy || lra).
  destruct (walk_crosses (episode M rho mu) sign) as (n & n_pos & crosses).
  { intros g. etransitivity; [apply (step_mean (B := B) 1 (fun s a x =>
      g (ratio (B := B) 1 s a * toss x)) (in_eq _ _)) |].
    cbn -[ratio]. rewrite certain, !Rmult_1_l. lra. }
  { intros e. unfold sign, reweighted, toss. set (t := at_step 1 e). cbv zeta.
    generalize (proj2 (ratio_facts (B := B) 1 (in_eq _ _) (state t) (action t))). change Batch.C with 1.
    destruct (next_state t); lra. }
  intros printed. pose (W (_ : nat) past (_ _ x : two) := stake sign past * toss x).
  assert (bounded : forall h past s a x, Rabs (W h past s a x) <= 1).
  { intros h past s a [|]; apply Rabs_le_iff; unfold W, stake, toss; case_indicators; lra. }
  apply (Rlt_not_le _ _ crosses). transitivity (1 - 1 / 2); [lra |].
  apply (likely_impl (as_likely (printed (tosses n n_pos) W 1 1 bounded Rle_0_1))); [apply Rle_refl |].
  intros data held. destruct (held 1%nat (in_eq _ _)) as [_ near]. apply stopped_walk.
  assert (short : 0 < step_log (B := tosses n n_pos) <= 2%nat).
  { split; [positivity | apply ln_le_digits; cbn; lra]. }
  unfold reweighting_bound, optimal_sum in near. set (L := step_log) in *. cbn [INR] in short.
  rewrite (along_ext _ (fun past e => stake sign past * sign e)) in near.
  2: { intros past e. unfold W. generalize (stake sign past); intros w. unfold sign, reweighted.
       change (@ratio (tosses n n_pos)) with (@ratio B). cbn -[ratio at_step]. lra. }
  rewrite (along_ext (fun past _ => E _ _) (fun past _ => stake sign past)) in near
    by (intros past e; unfold W, stake; cbn; case_indicators; lra).
  etransitivity; [exact near |]. change Batch.C with 1. apply Rplus_le_compat; [apply root_le |]; try lra.
  assert (0 <= along (fun past _ => stake sign past) data)
    by (apply along_nonneg; intros; unfold stake; case_indicators; lra).
  clear near held. cbn [States Actions tosses B] in *. nra.
Qed.
