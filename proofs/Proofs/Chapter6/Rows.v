(** Lemmas 46 and 52, and Propositions 6.F and 6.G: the draws from one row, and a vector that is fixed. *)
From Thesis Require Export Math.LeaveOneOut.
From Thesis Require Export Math.Concentration Math.Laws Proofs.Chapter6.Algorithm.
From Thesis Require Import Math.SampleDeviation Statements.Chapter6.Rows Proofs.Tools.Concentration.

Section Pairs.
  Context {S A : finite} {gamma : R} (M : mdp S A gamma) (N : nat).

  Lemma at_pair s a risk P :
    likely (iid (kernel M s a) N) risk P -> likely (draws M N) risk (fun D => P (D s a)).
  Proof.
    intros one_row. apply (condition_on_others s _ (complete S s)); intros D.
    apply (condition_on_others a _ (complete A a)); intros rows.
    apply (likely_impl one_row); [lra |]. intros xs. now rewrite !update_same.
  Qed.

  Lemma every_pair risk (P : S -> A -> dataset S A -> Prop) :
    (forall s a, likely (draws M N) risk (P s a)) ->
    likely (draws M N) (#|S| * (#|A| * risk)) (fun D => forall s a, P s a D).
  Proof.
    intros each. apply (likely_impl (union_bound S _ _ (fun s _ => union_bound A _ _ (fun a _ => each s a)))).
    - rewrite !sum_const. lra.
    - intros D all s a. exact (all s (complete S s) a (complete A a)).
  Qed.
End Pairs.

Theorem shi_lem_46 : Statements.lemma_46.
Proof.
  intros S V N N_pos. split; [intros p L _; apply likely_iff, sd_concentrates; lra |].
  intros A gamma M pi delta delta_range V_nonneg. set (L := ln _). apply likely_iff.
  assert (each := fun s a => at_pair M N s a _ _ (sd_concentrates (kernel M s a) V N L ltac:(lra))).
  apply (likely_impl (every_pair M N _ _ each)).
  - unfold L. rewrite exp_neg_ln by positivity. right. field. positivity.
  - intros D close s. etransitivity; [apply close |].
    replace (2 * norm V ^ 2 * L / N) with (norm V ^ 2 * (2 * L / N)) by lra.
    rewrite sqrt_mult_alt, sqrt_pow2 by positivity. monotone.
    generalize (span_le V (fun x => conj (V_nonneg x) (proj2 (norm_range V x)))). lra.
Qed.

Theorem shi_lem_52 : Statements.lemma_52.
Proof.
  intros S p p_hat gamma V alpha1 alpha2 J gamma_range V_small.
  assert (slope : Rabs (J alpha1 - J alpha2) <= Rabs (alpha1 - alpha2)).
  { etransitivity; [apply Rabs_triang_inv2 |].
    generalize (sd_clip_close p V alpha1 alpha2), (sd_clip_close p_hat V alpha1 alpha2). rewrite !Rabs_le_iff.
    lra. }
  assert (sd_range : forall d alpha, 0 <= sd d (clip V alpha) <= 1 / (1 - gamma)).
  { intros d alpha. split; [positivity |]. transitivity (sd d V); [apply sqrt_le_1_alt, Var_clip |].
    generalize (sd_le_range d V _ _ (norm_range V)). lra. }
  assert (J_range : forall alpha, 0 <= J alpha <= 1 / (1 - gamma)).
  { intros alpha. split; [apply Rabs_pos | apply Rabs_le_iff].
    generalize (sd_range p alpha), (sd_range p_hat alpha). lra. }
  assert (height : Rabs (J alpha1 - J alpha2) <= 1 / (1 - gamma)).
  { apply Rabs_le_iff. generalize (J_range alpha1), (J_range alpha2). lra. }
  split; [exact slope |]. set (y := _ / (1 - gamma)). transitivity (sqrt y); [| generalize (sqrt_pos y); lra].
  apply le_sqrt_of_square; [positivity |]. transitivity (Rabs (alpha1 - alpha2) * (1 / (1 - gamma))).
  - rewrite <- Rsqr_pow2. unfold Rsqr. monotone.
  - unfold y. lra.
Qed.

(** Two maxima differ by no more than the functions do. *)
Lemma maxima_close (I : R -> Prop) f g x y c :
  (forall a, I a -> f a <= x) -> (exists a, I a /\ f a = x) ->
  (forall a, I a -> g a <= y) -> (exists a, I a /\ g a = y) ->
  (forall a, I a -> Rabs (f a - g a) <= c) -> Rabs (x - y) <= c.
Proof.
  intros f_le (a & a_in & f_top) g_le (b & b_in & g_top) close.
  generalize (close a a_in), (close b b_in), (f_le b b_in), (g_le a a_in). rewrite !Rabs_le_iff. lra.
Qed.

Theorem book_6_f : Statements.proposition_6_f.
Proof.
  intros S p gamma sigma L V N gamma_range sigma_nonneg L_ge N_pos V_range. apply likely_iff.
  set (b := 1 / (1 - gamma)) in *. assert (b_pos : 0 < b) by (unfold b; positivity).
  pose proof (fun s => proj1 (V_range s)) as V_nonneg.
  eapply likely_impl; [eapply (on_a_grid _ N b); [lra .. |] | |].
  { intros level level_range.
    apply (by_bernstein p N ltac:(lra) (clip V level) b (Var p V) L); [| apply Var_clip].
    intros x. generalize (distance_from_mean p _ _ _ (clip_range V V_nonneg (proj1 level_range)) x). lra. }
  { lra. }
  intros xs grid. destruct (shi_lem_39 _ (empirical xs) sigma V) as (f_le & f_top & _); auto.
  destruct (shi_lem_39 _ p sigma V) as (g_le & g_top & _); auto.
  apply (maxima_close _ _ _ _ _ _ f_le f_top g_le g_top). intros alpha alpha_range.
  destruct (grid alpha) as (level & near & close); [generalize (extremes_range V V_range); lra |].
  transitivity (Rabs (E (empirical xs) (clip V alpha) - E p (clip V alpha))); [right; f_equal; ring |].
  etransitivity; [apply (E_clip_close _ _ _ _ level) |].
  assert (sqrt (2 * Var p V * L / N) <= 2 * sqrt (L / N) * sd p V).
  { apply sqrt_le_of_square; [positivity |]. rewrite !Rpow_mult_distr, sd_square, pow2_sqrt by positivity.
    enough (0 <= Var p V * L / N) by lra. positivity. }
  assert (b / N * 2 <= b / N * L) by monotone. assert (0 <= b / N) by positivity.
  replace (b * L / (3 * N)) with (b / N * L / 3) in close by (field; lra). unfold b in *. lra.
Qed.

Lemma inverse_le_root (N : nat) L : 1 <= N -> 1 <= L -> 1 / N <= sqrt (L / N).
Proof.
  intros N_pos L_ge. apply le_sqrt_of_square; [positivity |].
  replace ((1 / N) ^ 2) with (1 / N / N) by (field; lra). monotone. clear_denominators. nra.
Qed.

Lemma clipped_moments {S : finite} (p : distr S) V (N : nat) L b :
  1 <= N -> 0 <= L -> (forall s, 0 <= V s) -> forall level, 0 <= level <= b ->
  let W := clip V level in
  likely (iid p N) (4 * exp (- L)) (fun xs =>
    Rabs (E (empirical xs) W - E p W) <= b * sqrt (L / N) /\
    Rabs (sd (empirical xs) W - sd p W) <= b * (3 / 2 * sqrt (L / N))).
Proof.
  intros N_pos L_nonneg V_nonneg level level_range W. assert (ratio : 0 <= L / N) by positivity.
  pose proof (clip_range V V_nonneg (proj1 level_range)) as clipped. fold W in clipped.
  pose proof (proj1 (shi_lem_46 S W N N_pos) p L L_nonneg) as deviation%likely_iff.
  apply (likely_impl (likely_and (by_hoeffding p N ltac:(lra) _ _ _ L clipped) deviation)); [lra |].
  intros xs [mean_close sd_close]. apply span_le in clipped.
  split; (etransitivity; [eassumption |]); monotone.
  apply sqrt_le_of_square; [positivity |]. rewrite Rpow_mult_distr, pow2_sqrt; lra.
Qed.

Theorem book_6_g : Statements.proposition_6_g.
Proof.
  intros S p gamma sigma L V N gamma_range sigma_nonneg L_ge N_pos V_range. apply likely_iff.
  set (b := 1 / (1 - gamma)) in *. assert (b_pos : 0 < b) by (unfold b; positivity). set (x := sqrt (L / N)).
  pose proof (fun s => proj1 (V_range s)) as V_nonneg.
  set (J := fun xs alpha => Rabs (sd (empirical xs) (clip V alpha) - sd p (clip V alpha))).
  pose proof (clipped_moments p V N L b N_pos ltac:(lra) V_nonneg) as each. cbv zeta in each. fold x in each.
  apply (likely_impl (on_a_grid _ N b _ _ N_pos (Rlt_le _ _ b_pos) each)); [lra |].
  intros xs grid. destruct (shi_lem_40 _ (empirical xs) sigma V) as (f_le & f_top & _); auto.
  destruct (shi_lem_40 _ p sigma V) as (g_le & g_top & _); auto.
  apply (maxima_close _ _ _ _ _ _ f_le f_top g_le g_top). intros alpha alpha_range.
  destruct (grid alpha) as (level & near & mean_close & sd_close).
  { generalize (extremes_range V V_range). lra. }
  assert (cell : b * (1 / N) <= b * x) by (monotone; apply inverse_le_root; lra).
  assert (mean_gap : Rabs (E (empirical xs) (clip V alpha) - E p (clip V alpha)) <= 3 / 2 * (b * x)).
  { generalize (E_clip_close p (empirical xs) V alpha level). lra. }
  assert (sd_gap : J xs alpha <= 2 * (b * x)).
  { destruct (shi_lem_52 S p (empirical xs) gamma V alpha level gamma_range) as [slope%Rabs_le_iff _].
    - apply norm_le; intros s. specialize (V_range s). fold b. lra.
    - unfold J in *. lra. }
  transitivity (b * x * (3 / 2 + 2 * sqrt sigma)).
  - rewrite !(sqrt_mult_alt sigma) by easy. unfold J, sd in sd_gap. rewrite Rabs_le_iff in *.
    revert mean_gap sd_gap. generalize (sqrt_pos sigma). clear. nra.
  - transitivity (b * x * (3 * sqrt (1 + sigma))).
    + unfold x. monotone.
      generalize (pow2_sqrt sigma sigma_nonneg), (pow2_sqrt (1 + sigma)), (sqrt_pos (1 + sigma)).
      generalize (pow2_ge_0 (2 * sqrt sigma - 2)). clear - sigma_nonneg. nra.
    + replace ((1 + sigma) * L / N) with ((1 + sigma) * (L / N)) by lra. rewrite sqrt_mult_alt by lra.
      unfold b, x. lra.
Qed.
