(** The worst mean in a chi-square ball, and its dual. *)
From Coq Require Import Classical_Prop.
From Thesis Require Export Math.Balls Math.Spread.

Section Density.
  Context {S : finite} (p : distr S).
  Implicit Types (q : distr S) (f g : S -> R).

  Lemma chi_square_of_density q w : (forall s, q s = p s * w s) ->
    (forall f, E q f = E[s ~ p](w s * f s)) /\ chi_square q p = E[s ~ p]((w s - 1) ^ 2).
  Proof.
    intros density.
    split; [intros f |]; rewrite !E_as_sum; apply sum_ext; intros s _; rewrite density; [ring |].
    destruct (mass_nonneg p s) as [p_pos | <-]; [field |]; lra.
  Qed.

  (** Cauchy-Schwarz, for the covariance of [f] with the density of [q]. *)
  Lemma E_gap_chi_square {sigma q} f : ChiSquare sigma p q -> E p f - E q f <= sqrt (sigma * Var p f).
  Proof.
    intros [support q_in]. set (w := fun s => q s / p s).
    destruct (chi_square_of_density q w) as [q_mean distance].
    { intros s. unfold w. destruct (mass_nonneg p s) as [p_pos | zero]; [field | rewrite support]; lra. }
    assert (covariance : E[s ~ p]((w s - 1) * (f s - E p f)) = E q f - E p f).
    { rewrite (E_ext _ _ (fun s => w s * (f s - E p f) - (f s - E p f))) by (intros; ring).
      rewrite E_minus, <- q_mean, !E_minus, !E_const. ring. }
    etransitivity; [apply Rle_abs |]. apply le_sqrt_of_square; [positivity |].
    rewrite Rabs_minus_sym, pow2_abs, <- covariance. etransitivity; [apply cauchy_schwarz |].
    cbv beta. rewrite <- distance. fold (Var p f). monotone.
  Qed.

  (** Reweigh [p] in proportion to [Y]. *)
  Lemma tilt sigma Y : (forall s, 0 <= Y s) -> 0 < E p Y -> Var p Y <= sigma * E p Y ^ 2 ->
    exists q, ChiSquare sigma p q /\ forall f, E q f = E[s ~ p](Y s * f s) / E p Y.
  Proof.
    intros Y_nonneg mean_pos Var_le. set (w := fun s => / E p Y * Y s).
    destruct (distr_of_masses (fun s => p s * w s)) as [q density].
    { intros s. unfold w. apply Rinv_0_lt_compat in mean_pos. positivity. }
    { rewrite <- E_as_sum. unfold w. rewrite E_scale. field. lra. }
    destruct (chi_square_of_density q w density) as [q_mean distance]. exists q. repeat split.
    - intros s zero. rewrite density, zero. ring.
    - rewrite distance, (E_ext _ _ (fun s => 1 / E p Y ^ 2 * (Y s - E p Y) ^ 2))
        by (intros; unfold w; field; lra).
      rewrite E_scale. fold (Var p Y). transitivity (Var p Y / E p Y ^ 2); [| clear_denominators]; lra.
    - intros f. rewrite q_mean, (E_ext _ _ (fun s => / E p Y * (Y s * f s))), E_scale; [lra |].
      intros s. unfold w. ring.
  Qed.

  Lemma lowest_in_support V : exists z, 0 < p z /\ forall s, 0 < p s -> V z <= V s.
  Proof. destruct (support_inhabited p) as [x possible]. now apply (least_where V (fun s => 0 < p s) x). Qed.
End Density.

Lemma continuity_E {X} (d : distr X) (f : R -> X -> R) :
  (forall x, continuity (fun a => f a x)) -> continuity (fun a => E d (f a)).
Proof.
  intros each. unfold E. induction (atoms d) as [| atom rest IH]; cbn [sum]; [now apply continuity_const |].
  exact (continuity_plus _ _ (continuity_scal _ _ (each _)) IH).
Qed.

Section Dual.
  Context {S : finite} (sigma : R) (sigma_nonneg : 0 <= sigma) (p : distr S) (V : S -> R).
  Let dual alpha := E p (clip V alpha) - sqrt (sigma * Var p (clip V alpha)).
  Let met alpha := exists q, ChiSquare sigma p q /\ E q V = dual alpha.

  Lemma chi_square_dual_le alpha : dual alpha <= worst (ChiSquare sigma) p V.
  Proof.
    apply (le_worst (ChiSquare_centred sigma sigma_nonneg)); intros q q_in.
    generalize (E_gap_chi_square p (clip V alpha) q_in), (E_le q (clip V alpha) V (fun s => Rmin_l _ _)).
    unfold dual. lra.
  Qed.

  (** The worst row is [p], reweighed by the depth of each state under the right level. *)
  Let depth alpha s := alpha - clip V alpha s.
  Let excess alpha := Var p (depth alpha) - sigma * E p (depth alpha) ^ 2.

  Let E_depth alpha : E p (depth alpha) = alpha - E p (clip V alpha).
  Proof. unfold depth. now rewrite E_minus, E_const. Qed.

  Let Var_depth alpha : Var p (depth alpha) = Var p (clip V alpha).
  Proof. apply E_ext; intros s. rewrite E_depth. unfold depth. ring. Qed.

  Let depth_nonneg alpha s : 0 <= depth alpha s.
  Proof. generalize (Rmin_r (V s) alpha). unfold depth, clip. lra. Qed.

  Let depth_pos z alpha : 0 < p z -> V z < alpha -> 0 < E p (depth alpha).
  Proof.
    intros z_in below. rewrite E_as_sum. apply Rlt_le_trans with (p z * depth alpha z).
    - unfold depth, clip. rewrite Rmin_left; positivity.
    - apply (term_le_sum S (fun s => p s * depth alpha s)); [intros; positivity | apply complete].
  Qed.

  Let excess_continuous : continuity excess.
  Proof.
    assert (each : forall s, continuity (fun alpha => depth alpha s)).
    { intros s alpha e e_pos. exists e. split; [exact e_pos |]. intros beta [_ close]. revert close.
      cbn. unfold R_dist, depth, clip, Rmin, Rabs. do 2 destruct Rle_dec; do 2 destruct Rcase_abs; lra. }
    assert (square : forall f, continuity f -> continuity (fun a => f a ^ 2)).
    { intros f smooth. exact (continuity_comp f _ smooth (derivable_continuous _ (derivable_pow 2))). }
    pose proof (continuity_E p depth each) as mean.
    refine (continuity_minus _ _ (continuity_E _ _ _) (continuity_scal _ _ (square _ mean))).
    intros s. exact (square _ (continuity_minus _ _ (each s) mean)).
  Qed.

  Lemma met_on_sphere z alpha : 0 < p z -> V z < alpha -> excess alpha = 0 -> met alpha.
  Proof.
    unfold excess. intros z_in mean_pos%(depth_pos z _ z_in) on_sphere%Rminus_diag_uniq.
    destruct (tilt p sigma (depth alpha)) as (q & q_in & q_mean); [easy | easy | lra |].
    exists q. split; [exact q_in |]. unfold dual. rewrite q_mean, <- Var_depth, on_sphere.
    rewrite (E_ext _ _ (fun s => alpha * depth alpha s - depth alpha s ^ 2)), E_minus, E_scale.
    2: { intros s. unfold depth, clip, Rmin. destruct Rle_dec; ring. }
    replace (sigma * _) with ((sigma * E p (depth alpha)) ^ 2) by ring. rewrite sqrt_pow2 by positivity.
    rewrite Var_as_moments in on_sphere. generalize (E_depth alpha). intros. field_simplify_eq; nra.
  Qed.

  (** The ball is so wide that the adversary can put all the mass on the lowest states of the support. *)
  Lemma met_at_bottom z alpha : 0 < p z -> V z < alpha -> (forall s, 0 < p s -> V s = V z \/ alpha <= V s) ->
    excess alpha <= 0 -> met (V z).
  Proof.
    unfold excess. intros z_in below gap inside. pose proof (depth_pos z _ z_in below) as mean_pos.
    destruct (tilt p sigma (depth alpha)) as (q & q_in & q_mean); [easy | easy | lra |].
    assert (flat : forall s, 0 < p s -> clip V (V z) s = V z) by (intros s s_in%gap; apply Rmin_right; lra).
    exists q. split; [exact q_in |]. unfold dual, Var. rewrite q_mean, (E_on_support p _ _ flat), E_const.
    rewrite (E_on_support p (fun s => _ ^ 2) (fun _ => 0)) by (intros s ->%flat; ring).
    rewrite (E_on_support p _ (fun s => V z * depth alpha s)), E_scale, E_const, Rmult_0_r, sqrt_0;
      [field; lra |].
    intros s [-> | above]%gap; [ring |]. unfold depth, clip. rewrite Rmin_right; lra.
  Qed.

  Lemma excess_eventually_negative a : 0 < sigma -> exists alpha, a < alpha /\ excess alpha < 0.
  Proof.
    intros sigma_pos. set (far := 1 + Var p V / sigma). assert (ratio : 0 <= Var p V / sigma) by positivity.
    generalize (Rmax_l a (maximum V)), (Rmax_r a (maximum V)). generalize (Rmax a (maximum V)).
    intros b a_le V_le.
    exists (b + far). split; [unfold far; lra |]. unfold excess. rewrite Var_depth.
    assert (deep : far <= E p (depth (b + far))).
    { apply E_at_least; intros s. generalize (le_maximum V s), (Rmin_l (V s) (b + far)). unfold depth, clip.
      lra. }
    assert (sigma * far <= sigma * E p (depth (b + far)) ^ 2) by (monotone; unfold far in *; nra).
    replace (sigma * far) with (sigma + Var p V) in * by (unfold far; field; lra).
    generalize (Var_clip p V (b + far)). lra.
  Qed.

  Lemma met_somewhere : 0 < sigma -> exists alpha, minimum V <= alpha /\ met alpha.
  Proof.
    intros sigma_pos. destruct (lowest_in_support p V) as (z & z_in & lowest).
    pose proof (minimum_le V z) as z_ge.
    assert (exists a, V z < a /\ forall s, V z < V s -> a <= V s) as (a & z_below & next).
    { destruct (classic (exists s, V z < V s)) as [[s higher] | none].
      - destruct (least_where V (fun s => V z < V s) s higher) as (y & fits). now exists (V y).
      - exists (V z + 1). split; [lra |]. intros s higher. contradiction none. now exists s. }
    destruct (Rle_dec (excess a) 0) as [inside | outside].
    - exists (V z). split; [exact z_ge |]. apply (met_at_bottom z a); auto.
      intros s [higher | level]%lowest; auto.
    - destruct (excess_eventually_negative a sigma_pos) as (b & a_lt_b & inside).
      destruct (IVT_cor excess a b excess_continuous) as (alpha & between & on_sphere); [lra | nra |].
      exists alpha. split; [| apply (met_on_sphere z)]; lra.
  Qed.

  Theorem chi_square_worst_row : exists q alpha,
    ChiSquare sigma p q /\ minimum V <= alpha <= maximum V /\
    E q V = worst (ChiSquare sigma) p V /\ E q V = dual alpha.
  Proof.
    pose proof (between_extremes V (first S)) as ordered.
    assert (top : forall alpha, maximum V <= alpha -> dual alpha = E p V - sqrt (sigma * Var p V)).
    { intros alpha high. assert (whole : forall s, clip V alpha s = V s).
      { intros s. apply Rmin_left. generalize (le_maximum V s). lra. }
      unfold dual, Var. rewrite (E_ext p _ _ whole). do 3 f_equal. apply E_ext; intros s. now rewrite whole. }
    enough (exists alpha, minimum V <= alpha <= maximum V /\ met alpha) as (alpha & level & q & q_in & meets).
    { exists q, alpha. generalize (worst_le p q V q_in), (chi_square_dual_le alpha). intuition lra. }
    pose proof sigma_nonneg as [(alpha & low & meets)%met_somewhere | no_radius].
    - destruct (Rle_dec alpha (maximum V)) as [high | beyond]; [now exists alpha |].
      exists (maximum V). split; [lra |]. unfold met in *. rewrite top in * by lra. exact meets.
    - exists (maximum V). split; [lra |]. exists p. split; [now apply ChiSquare_centred |].
      rewrite top, <- no_radius, Rmult_0_l, sqrt_0; lra.
  Qed.
End Dual.
