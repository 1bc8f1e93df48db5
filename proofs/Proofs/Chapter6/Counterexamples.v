(** Theorems 10 and 12 and Lemma 48 are false as printed, and so is Lemma 46 for signed vectors. *)
From Thesis Require Import Proofs.Chapter6.Loss Proofs.DiscountedExample Math.ChiSquare Math.Large.
From Thesis Require Import Statements.Chapter6.Rows Statements.Chapter6.UpperTV.
From Thesis Require Import Statements.Chapter6.UpperChiSquare Math.Rounding.

Lemma incompatible {X} {d : distr X} {a b P Q} :
  likely d a P -> likely d b Q -> a + b < 1 -> (forall x, P x -> Q x -> False) -> False.
Proof.
  intros P_likely Q_likely small never. pose proof (likely_and P_likely Q_likely) as both.
  unfold likely in both.
  enough (Pr[x ~ d](P x /\ Q x) <= 0) by lra. apply E_at_most; intros x. specialize (never x).
  case_indicators; [tauto | lra].
Qed.

Lemma all_draws_alike {X : finite} (d : distr X) x (n : nat) : 1 <= n ->
  likely (iid d n) (1 - d x ^ n) (fun xs => forall f, E (empirical xs) f = f x).
Proof.
  intros n_pos.
  apply (likely_impl (a := 1 - d x ^ n) (P := fun xs => forall f, sum xs f = n * f x)); [| lra |].
  - clear n_pos. unfold likely, Pr. induction n as [| n IH]; cbn [iid].
    + rewrite E_certainly. case_indicators; [lra | exfalso; cbn in *; auto with real].
    + rewrite E_pair. transitivity E[xs ~ iid d n](d x * indicator (forall f, sum xs f = n * f x)).
      { rewrite E_scale. generalize (mass_nonneg d x). cbn [pow]. nra. }
      apply E_le; intros xs. unfold mass, Pr. rewrite Rmult_comm, <- E_scale. apply E_le; intros y.
      unfold indicator.
      destruct (holds_spec (forall f, sum xs f = n * f x)) as [alike |], (holds_spec (y = x))
        as [-> |]; try (case_indicators; lra).
      destruct (holds_spec (forall f, sum (x :: xs) f = n.+1 * f x)) as [| differs]; [lra |].
      contradiction differs. intros f. cbn [sum]. rewrite alike, S_INR. ring.
  - intros xs alike f. generalize (alike f), (alike (fun _ => 1)). rewrite sum_const, sum_empirical. nra.
Qed.

(** Two states, and moves that are certain. To stay in [false] pays 1/2 a step. To leave it pays nothing once,
    and [1/2 + eta] a step from then on. *)
Section Patience.
  Variables (gamma : R) (T : nat) (U : ball two).
  Let eta := 1 / (2 * T).
  Hypotheses (gamma_range : 0 < gamma < 1) (T_pos : 1 <= T) (U_centred : centred U).

  Let eta_range : 0 < eta <= 1 / 2.
  Proof. unfold eta. split; [positivity | monotone]. Qed.

  Definition patience : mdp two two gamma.
  Proof.
    refine {| reward (s a : two) := if s then 1 / 2 + eta else if a then 0 else 1 / 2;
              kernel (s a : two) := certainly (X := two) (orb s a) |}; [intros [|] [|] |]; lra.
  Defined.

  Section Sweeps.
    Variable D : dataset two two.
    Hypothesis exact_data : forall (s a : two) f, E (empirical (D s a)) f = f (orb s a).
    Let Q := drvi_Q U gamma (reward patience) D.
    Let V := drvi_V U gamma (reward patience) D.

    Let Q_range t (s a : two) : V t false <= V t true ->
      reward patience s a + gamma * V t false <= Q t.+1 s a <= reward patience s a + gamma * V t (orb s a).
    Proof.
      intros ordered. unfold Q. rewrite drvi_Q_step. unfold robust_backup. fold V.
      cbn [estimated with_kernel reward kernel]. split; monotone.
      - apply (le_worst U_centred); intros q _. apply E_at_least; intros [|]; lra.
      - rewrite <- exact_data. now apply worst_le_nominal.
    Qed.

    Let stay_ahead (t : nat) : (t < T)%nat -> 0 <= V t true - V t false <= t * eta ->
      Q t.+1 false true < Q t.+1 false false.
    Proof.
      intros t_lt%lt_INR gap.
      assert (t * eta < 1 / 2) by (unfold eta; field_simplify; [clear_denominators |]; lra).
      generalize (Q_range t false true), (Q_range t false false). cbn [reward patience orb]. nra.
    Qed.

    (** [t] sweeps see only [t] of the extra payments. *)
    Let lead (t : nat) : (t < T)%nat -> 0 <= V t true - V t false <= t * eta.
    Proof.
      induction t as [| t IH]; intros t_lt; [unfold V, drvi_V, maximum; cbn [drvi_Q iterate INR]; lra |].
      specialize (IH ltac:(lia)). pose proof (stay_ahead t ltac:(lia) IH) as ahead.
      assert (low : V t.+1 false = Q t.+1 false false).
      { apply Rle_antisym; [apply maximum_le; intros [|]; fold Q; lra | apply le_maximum]. }
      generalize (Q_range t true (argmax (Q t.+1 true)) ltac:(lra)), (Q_range t false false ltac:(lra)).
      change (Q t.+1 true _) with (V t.+1 true). rewrite low, S_INR. cbn [reward patience orb]. nra.
    Qed.

    Lemma drvi_stays : drvi U gamma (reward patience) D T false = false.
    Proof.
      assert (exists t, T = t.+1) as [t T_eq] by (exists (pred T); generalize (INR_le 1 T T_pos); lia).
      generalize (stay_ahead t ltac:(lia) (lead t ltac:(lia))), (argmax_spec (Q t.+1 false) false).
      rewrite <- T_eq. unfold drvi. fold Q. destruct (argmax _); [lra | easy].
    Qed.
  End Sweeps.

  Hypothesis mild : forall q (V : two -> R),
    U (certainly (X := two) true) q -> V true = V false + 1 -> V true - (1 - gamma) <= E q V.

  Lemma staying_loses (pi : two -> two) :
    pi false = false -> eta / (1 - gamma) - 2 <= robust_loss U patience pi.
  Proof.
    intros stays. set (b := (1 / 2 + eta) / (1 - gamma) - 1).
    assert (b_eq : b - gamma * b = 1 / 2 + eta - (1 - gamma)) by (unfold b; field; lra).
    assert (leaving : forall s : two, (if s then b else b - 1) <= robust_value U patience
      (pure (keep true)) s).
    { apply (le_robust_value U_centred); intros s. rewrite E_pure. unfold robust_backup, keep.
      assert (b - (1 - gamma) <= worst U (certainly (X := two) true) (fun s : two => if s then b else b - 1)).
      { apply (le_worst U_centred); intros q q_in.
        apply (mild q (fun s : two => if s then b else b - 1) q_in). lra. }
      destruct s; cbn [reward kernel patience orb]; nra. }
    assert (staying : robust_value U patience (pure pi) false <= 1 / 2 / (1 - gamma)).
    { generalize (robust_value_pure U_centred patience pi false). unfold robust_backup. rewrite stays.
      generalize (worst_le_nominal U_centred (kernel patience false false)
        (robust_value U patience (pure pi))).
      cbn [reward kernel patience orb]. rewrite E_certainly. intros. clear_denominators. nra. }
    generalize (leaving false), (robust_loss_range U_centred patience pi false).
    generalize (robust_value_le_V_star U_centred patience (pure (keep true)) false). unfold b. lra.
  Qed.

  Lemma too_few_sweeps (N : nat) : 1 <= N -> 6 * T * (1 - gamma) < 1 ->
    ~ likely (draws patience N) (1 / 2) (fun D => robust_loss U patience (drvi U gamma (reward patience) D T)
      <= 1).
  Proof.
    intros N_pos few promised.
    assert (large : 3 < eta / (1 - gamma)) by (unfold eta; clear_denominators; lra).
    assert (sure : forall s a : two, likely (draws patience N) 0
      (fun D => forall f, E (empirical (D s a)) f = f (orb s a))).
    { intros s a.
      apply (likely_impl (at_pair patience N s a _ _ (all_draws_alike (X := two) _ (orb s a) N N_pos)));
        [| easy].
      unfold mass, Pr. cbn [kernel patience]. rewrite E_certainly.
      case_indicators; [rewrite pow1; lra | easy]. }
    apply (incompatible promised (every_pair _ _ _ _ sure)); [lra |].
    intros D small_loss stays%drvi_stays%staying_loses. lra.
  Qed.
End Patience.

(** Whatever the constants, a horizon [H] with [N = H ^ 6] has enough draws and far fewer than [H] sweeps. *)
Lemma long_horizon C1 C2 : 0 < C1 -> 0 < C2 -> exists (h : R) (N T : nat),
  0 < h <= 1 / 2 /\ 1 <= N /\ 1 <= T /\ 6 * T * h < 1 /\ T - 1 < C1 * ln (N / h) <= T /\
  forall y, 0 < y <= 8 * N / h -> C2 / h ^ 4 * ln y <= N.
Proof.
  intros C1_pos C2_pos. destruct (count_above (100 * C1 + 16 * C2 + 10)) as [j j_large].
  assert (log_j : 0 < ln j <= j) by (split; [apply ln_pos | generalize (ln_le_tangent j)]; lra).
  assert (power_ge : forall k, 1 <= j ^ k) by (intros k; apply pow_R1_Rle; lra).
  destruct (rounds_up_exists (C1 * (14 * ln j))) as [T T_range]; [positivity |]. red in T_range.
  exists (1 / j ^ 2), (j ^ 12)%nat, T. rewrite pow_INR.
  replace (j ^ 12 / _) with (j ^ 14) by (field; lra). rewrite ln_pow by lra.
  replace (INR 14) with 14 by (cbn; lra).
  repeat split; try (easy || lra); [positivity | monotone; nra | | |].
  - destruct T as [| t]; [cbn in T_range; nra | rewrite S_INR; generalize (pos_INR t); lra].
  - replace (6 * T * _) with (6 * T / j ^ 2) by lra. clear_denominators. nra.
  - intros y y_range. replace (8 * j ^ 12 / _) with (8 * j ^ 14) in y_range by (field; lra).
    replace (C2 / _) with (j ^ 8 * C2) by (field; lra). transitivity (j ^ 8 * (C2 * (15 * j))).
    + rewrite Rmult_assoc. monotone. transitivity (ln (j * j ^ 14)).
      { monotone. transitivity (8 * j ^ 14); monotone. }
      rewrite ln_mult, ln_pow by positivity. cbn [INR]. lra.
    + replace (j ^ 12) with (j ^ 8 * (j * j * j ^ 2)) by ring. apply Rmult_le_compat_l; [positivity |].
      transitivity (j * j * 1); [nra | generalize (power_ge 2%nat); intros; monotone].
Qed.

Theorem shi_thm_10_refuted : ~ Statements.theorem_10.
Proof.
  intros (C1 & C2 & C1_pos & C2_pos & claim).
  destruct (long_horizon C1 C2) as (h & N & T & h_range & N_pos & T_pos & few & T_range & N_large); auto.
  assert (gamma_range : 0 < 1 - h < 1) by lra.
  apply (too_few_sweeps (1 - h) T (TV h) gamma_range T_pos) with N; [apply TV_centred; lra | | lra | lra |].
  - intros q V q_in step. assert (V_range : forall s, V false <= V s <= V false + 1) by (intros [|]; lra).
    generalize (E_gap_in_ball q_in V_range). rewrite E_certainly. lra.
  - apply likely_iff, claim; replace (1 - (1 - h)) with h by ring; rewrite ?Rmax_left, ?size_two; try lra.
    + split; [lra | apply le_sqrt_of_square; [| clear_denominators]; lra].
    + replace (2 * 2 * N / _) with (8 * N / h) by (field; lra).
      assert (y_ge : 1 <= 8 * N / h) by (clear_denominators; lra). apply ln_nonneg in y_ge as log_nonneg.
      etransitivity; [| apply (N_large (8 * N / h)); lra]. monotone.
      replace (h ^ 4) with (h ^ 2 * h * h) by ring. monotone.
Qed.

Theorem shi_thm_12_refuted : ~ Statements.theorem_12.
Proof.
  intros (c1 & c2 & c1_pos & c2_pos & claim).
  destruct (long_horizon c1 (2 * c2))
    as (h & N & T & h_range & N_pos & T_pos & few & T_range & N_large); [lra .. |].
  assert (gamma_range : 0 < 1 - h < 1) by lra.
  apply (too_few_sweeps (1 - h) T (ChiSquare 1) gamma_range T_pos) with N;
    [apply ChiSquare_centred; lra | | lra | lra |].
  - intros q V q_in _. generalize (E_gap_chi_square _ V q_in). unfold Var. rewrite !E_certainly.
    replace (1 * _) with 0 by ring. rewrite sqrt_0. lra.
  - apply likely_iff, claim; replace (1 - (1 - h)) with h by ring; rewrite ?size_two; try lra.
    + split; [| clear_denominators]; lra.
    + replace (c2 * _ / _) with (2 * c2 / h ^ 4) by (field; lra). apply N_large.
      split; [lra | transitivity (8 * N / 1); monotone].
Qed.

Theorem shi_lem_48_refuted : ~ Statements.lemma_48.
Proof.
  intros claim. pose proof (TV_centred (S := two) (1 / 2) ltac:(lra)) as TV_ok.
  assert (count : INR 128 = 128) by now rewrite INR_IZR_INZ.
  specialize (claim _ _ _ lamp (1 / 2) (1 / 2) 128%nat 1%nat). cbv zeta in claim.
  rewrite size_two, count in claim.
  eapply incompatible; [apply likely_iff, claim; try lra | now apply (likely_sure (fun _ => True)) | lra |].
  { generalize (ln_le_digits (54 * 2 * 2 * 128 ^ 2 / ((1 - 1 / 2) * (1 / 2))) 24). cbn [INR]. lra. }
  intros D chain _. cbv beta in chain. set (pi := drvi _ _ _ D _) in chain.
  set (V := robust_value _ _ (pure pi)) in chain.
  destruct (finite_choice (fun s => worst_row (TV (1 / 2)) (kernel lamp s (pi s)) V)) as [K K_worst].
  { intros s. apply shi_lem_39; [lra |]. intros; now apply robust_value_range. }
  destruct (chain K true) as [_ second]; [| exact K_worst |].
  - destruct (shi_lem_41 _ _ _ lamp _ D 1%nat TV_ok) as (_ & converged & _). lra.
  - rewrite Rmax_left in second by lra. apply Rmult_le_reg_l, sqrt_le_0 in second; lra.
Qed.

(** One outcome in sixteen is rare. If it never shows, the sample has no spread at all. *)
Theorem shi_lem_46_refuted : ~ Statements.lemma_46_printed.
Proof.
  intros claim. set (p := coin (X := two) (1 / 16) true false). set (V := fun s : two => if s then 1 else -1).
  assert (count : INR 160 = 160) by now rewrite INR_IZR_INZ. set (M := with_kernel lamp (fun _ _ => p)).
  specialize (claim _ _ _ M (keep true) V 160%nat (1 / 2 ^ 15) ltac:(lra) ltac:(lra)).
  apply likely_iff in claim.
  apply (incompatible claim (at_pair M _ true true _ _ (all_draws_alike p false 160 ltac:(lra)))).
  - replace (p false) with (15 / 16); [lra |]. unfold mass, Pr, p. rewrite E_coin by lra.
    case_indicators; easy || lra.
  - intros D close alike. specialize (close true). unfold keep in close. cbn [M with_kernel kernel] in close.
    assert (flat : Var (empirical (D true true)) V = 0) by (unfold Var; rewrite !alike; ring).
    assert (spread : Var p V = 15 / 64) by (unfold Var, p; rewrite !E_coin by lra; cbn; lra).
    assert (size : norm V = 1) by (unfold norm, maximum, V, Rabs; destruct (argmax _), Rcase_abs; lra).
    unfold sd in close. rewrite flat, spread, size, size_two, count, sqrt_0 in close.
    apply Rabs_le_iff, proj1 in close. set (L := ln _) in close.
    assert (L_le : L <= 18)
      by (generalize (ln_le_digits (2 * 2 * 2 / (1 / 2 ^ 15)) 18); cbn [INR]; unfold L; lra).
    enough (sqrt (2 * 1 ^ 2 * L / 160) < sqrt (15 / 64)) by lra.
    apply Rle_lt_trans with (sqrt (36 / 160)); [monotone | apply sqrt_lt_1_alt; lra].
Qed.
