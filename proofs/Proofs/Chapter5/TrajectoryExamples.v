(** One trajectory on two models: one where the subsampling works, and one with so many actions that it keeps
    nothing. *)
From Thesis Require Import Definitions.DiscountedVILCB Math.Coverage Math.Large Math.Testing.
From Thesis Require Import Proofs.DiscountedExample.
From Thesis Require Import Proofs.Chapter5.Lemma35 Proofs.Chapter5.Midpoint Proofs.Chapter5.Theorem19.
From Thesis Require Import Statements.Chapter5.Theorem19.

Definition dither : policy two two := fun _ => uniform true [false].

Lemma dither_mixes : mixes lamp dither all_pairs 1.
Proof.
  split; [intros f; cbn; lra |]. intros start.
  rewrite (sum_ext _ _ (fun _ => \sum_(a in two) 0)); [cbn; lra |]. intros s _. apply sum_ext; intros a _.
  rewrite all_pairs_mass, <- Rabs_R0. f_equal. unfold mass, Pr.
  destruct s, a; cbn; case_indicators; congruence || lra.
Qed.

Example book_5_c_witness (n : nat) :
  Pr[log ~ trajectory lamp dither n false](
    Rabs (#|outcomes log (true, true)| - n * (1 / 4)) <= 0.16 * (n * (1 / 4)) + 50 * 1 * 5)
      >= 1 - 2 * exp (- (5)).
Proof.
  rewrite <- (all_pairs_mass true true).
  apply (book_5_c two two _ lamp dither all_pairs 1%nat n false true true 5);
    [cbn; lra | exact dither_mixes | lra].
Qed.

Example shi_lem_35_witness T :
  Pr[log ~ trajectory lamp dither T false](fillable (1 / 100) 665 (first_half log) (second_half log))
    >= 1 - 2 * (1 / 100).
Proof.
  apply Rle_ge. eapply likely_impl; [| apply Rle_refl |].
  - apply Rge_le, (shi_lem_35 two two _ lamp dither all_pairs 1%nat T false);
      [lra | cbn; lra | exact dither_mixes].
  - intros log quotas. apply quotas. rewrite (INR_IZR_INZ 665). cbn. lra.
Qed.

(** The gap is at most 1/20, where the wrong action loses 1/2. *)
Example shi_thm_19r_witness : exists T : nat,
  Pr[log ~ trajectory lamp dither T false](
    let D := trimmed (1 / 100) (665 * 1) (first_half log) (second_half log) in
    V_star lamp false - value lamp (vi_lcb (1 / 2) 144 (1 / 100 / (#|two| * T)) (reward lamp) D 100) false
      <= 1 / 20)
  >= 1 - 3 * (1 / 100).
Proof.
  destruct (power_of_ten 13) as [T T_eq]. exists T. apply Rle_ge. eapply likely_impl; [| apply Rle_refl |].
  - apply Rge_le, (shi_thm_19r two two _ lamp (certainly false)
      (keep true) dither all_pairs false 1%nat T 100%nat 2 144 (1 / 20));
      try (cbn; lra); [exact dither_mixes | exact lamp_optimal | apply all_pairs_cover | |]; rewrite T_eq;
        set (L := ln _).
    + assert (L_le : L <= 45) by (etransitivity; [apply (ln_le_digits _ 45) | cbn]; lra). cbn. lra.
    + assert (L_le : L <= 63) by (etransitivity; [apply (ln_le_digits _ 63) |]; cbn; lra). cbn. lra.
  - intros log gap. specialize (gap _ (or_introl eq_refl) _ (fun s => argmax_spec _)).
    now rewrite !E_certainly in gap.
Qed.

Section Crowded.
  Variable A : finite.
  Hypothesis A_large : 2 <= #|A|.
  Let either : distr two := uniform true [false].

  (** The state [true] pays 1. The second action leads there half of the time, and the others never. *)
  Definition lever : mdp two A (1 / 2).
  Proof.
    refine {| reward (s : two) a := if s then 1 else 0; kernel s a := if same a
      (second A) then either else certainly false |}.
    - intros [|] a; lra.
    - lra.
  Defined.
  Definition expert (s : two) : A := second A.
  Definition expert_pairs : distr (two * A) := draw s <- either; draw a <- pure expert s; certainly (s, a).

  Lemma lever_value (a : A) (s : two) :
    value lever (pure (fun _ => a)) s = (if s then 1 else 0) + if same a (second A) then 1 / 2 else 0.
  Proof.
    revert s. apply value_unique; intros s. rewrite E_pure. unfold backup. cbn [lever reward kernel].
    destruct same; cbn; lra.
  Qed.

  Lemma lever_V_star (s : two) : V_star lever s = (if s then 1 else 0) + 1 / 2.
  Proof.
    revert s. apply V_star_unique; intros s. apply Rle_antisym.
    - etransitivity; [| apply (le_maximum _ (second A))]. unfold backup. cbn [lever reward kernel].
      case_indicators; [cbn; lra | easy].
    - apply maximum_le; intros a. unfold backup. cbn [lever reward kernel]. destruct same; cbn; lra.
  Qed.

  Lemma expert_optimal : optimal lever (pure expert).
  Proof. intros s. unfold expert. rewrite lever_V_star, lever_value. now case_indicators. Qed.

  Lemma either_mass s : either s = 1 / 2.
  Proof. unfold mass, Pr. destruct s; cbn; case_indicators; congruence || lra. Qed.

  Lemma expert_mixes : mixes lever (pure expert) expert_pairs 1.
  Proof.
    assert (next : forall s, kernel lever s (expert s) = either) by (intros s; cbn; now case_indicators).
    split.
    - intros f. rewrite E_bind. unfold expert_pairs at 2.
      rewrite E_in_turn, <- (E_const either (E expert_pairs f)).
      apply E_ext; intros s. rewrite E_pure. cbn [fst snd]. now rewrite next.
    - intros start. rewrite (sum_ext _ _ (fun _ => \sum_(a in A) 0)); [rewrite !sum_const; lra |].
      intros s _. apply sum_ext; intros a _. unfold expert_pairs. rewrite mass_in_turn, <- Rabs_R0. f_equal.
      apply Rminus_diag_eq. f_equal. unfold mass, Pr, chain. cbn [after].
      now rewrite E_image, E_bind, E_pure, next.
  Qed.

  Lemma expert_covers rho : covers_clipped 1 (uncurry (pair_occupancy lever rho (pure expert))) expert_pairs.
  Proof.
    intros s a. unfold expert_pairs, uncurry, pair_occupancy. rewrite mass_in_turn, either_mass.
    unfold mass, Pr. rewrite E_pure.
    case_indicators; etransitivity; [apply Rmin_r | cbn; lra | apply Rmin_l | lra].
  Qed.

  Lemma no_data_loses c_b delta D sweeps : (forall s a, D s a = []) ->
    V_star lever true - value lever (vi_lcb (1 / 2) c_b delta (reward lever) D sweeps) true = 1 / 2.
  Proof.
    intros empty. unfold vi_lcb. set (Q := Q_hat _ _ _ _ _ _).
    assert (tie : forall s a, Q s a = Q s (first A)).
    { intros s a. unfold Q, Q_hat. destruct sweeps; [reflexivity |]. cbn [iterate].
      unfold pessimistic_bellman at 1 3, penalised. now rewrite !empty. }
    assert (first_wins : forall s, argmax (Q s) = first A).
    { intros s. unfold argmax. induction (others A) as [| a rest IH]; [reflexivity |]. cbn [fold_left].
      rewrite (tie s a).
      destruct Rle_dec; [exact IH | lra]. }
    rewrite lever_V_star, (value_unique lever _ (fun s : two => if s then 1 else 0)); [lra |].
    intros s. rewrite E_greedy, first_wins. unfold backup. cbn [lever reward kernel].
    pose proof (second_ne_first A A_large) as differ. case_indicators; [congruence | cbn; lra].
  Qed.
End Crowded.

Lemma nothing_kept {S A : finite} delta (k : nat) (log : list (S * A * S)) s a :
  #|log| <= k * ln (#|S| * #|A| / delta) -> trimmed delta k (first_half log) (second_half log) s a = [].
Proof.
  intros short. unfold trimmed. replace (round_down _) with 0%nat; [reflexivity |]. symmetry.
  apply Nat.le_0_r, INR_le.
  etransitivity; [apply round_down_range, quota_nonneg |]. unfold markov_quota.
  destruct Rle_dec as [| long]; [apply Rle_refl |].
  destruct long. etransitivity; [| exact short]. transitivity #|second_half log|.
  - rewrite size_outcomes, <- (Rmult_1_r #|_|), <- sum_const. apply sum_le; intros entry _.
    case_indicators; lra.
  - apply le_INR. etransitivity; [apply firstn_le_length | apply Nat.div_le_upper_bound; lia].
Qed.

Theorem shi_thm_19_refuted : ~ Statements.theorem_19.
Proof.
  intros (c_b & c_1 & _ & c_1_pos & printed).
  destruct (outgrows_log (288 * c_1) 26600) as (T & T_pos & T_large); [lra | lra |].
  destruct (crowd T) as (A & A_large & crowded),
    (count_above (1 / (1 - 1 / 2) * ln (T * (1 / (1 - 1 / 2))))) as [sweeps many].
  specialize (printed two A _ (lever A) (certainly true) (expert A) (pure (expert A))
    (expert_pairs A) true 1%nat T sweeps 1 (1 / 4) (1 / 10)).
  eassert (learns : likely _ (3 * (1 / 10)) _).
  { apply Rge_le, printed; try (cbn [INR]; lra);
      [apply expert_mixes | apply expert_optimal | apply expert_covers |].
    change #|two| with 2. cbn [INR]. replace (665 * 2 * 1 * T * _ / _) with (26600 * T) by field. lra. }
  destruct (likely_exists _ _ _ (likely_and learns (trajectory_length _ _ _ _)) ltac:(lra)) as
    (log & gap & size).
  cbv zeta in gap. rewrite !E_certainly, (no_data_loses A A_large) in gap; [lra |]. intros s a.
  apply nothing_kept.
  rewrite size, (INR_IZR_INZ (665 * 1)). change #|two| with 2.
  cbn [Z.of_nat Nat.mul Nat.add Pos.of_succ_nat Pos.succ].
  enough (ln #|A| <= ln (2 * #|A| / (1 / 10))) by lra. monotone.
Qed.
