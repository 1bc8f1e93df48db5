(** One state-action pair: the penalty (5.9) covers the error, and is not much larger than it must be. *)
From Thesis Require Export Definitions.VILCB Math.Bernstein.
From Thesis Require Import Proofs.Tools.Concentration.

Section Penalty.
  Context {S : finite} (H : nat) (c_b L : R).
  Hypotheses (H_pos : 0 < H) (c_b_large : 16 <= c_b) (L_pos : 0 < L).
  Implicit Types (d : distr S) (n : nat) (V : S -> R) (xs : list S).

  Lemma penalty_range xs V : 0 <= penalty H c_b L xs V <= H.
  Proof. destruct xs as [| x xs]; unfold penalty; [lra |]. split; [positivity | apply Rmin_r]. Qed.

  Lemma penalty_visited xs V : 0 < #|xs| ->
    penalty H c_b L xs V = Rmin (sqrt (c_b * (L / #|xs|) * Var (empirical xs) V) + c_b * H * (L / #|xs|)) H.
  Proof. destruct xs; [cbn; lra | reflexivity]. Qed.

  (** All that the analysis needs to know about the [n] draws [xs] from [d]. *)
  Record accurate d n V xs : Prop := {
    accurate_size : length xs = n;
    accurate_mean : Rabs (E (empirical xs) V - E d V) <= penalty H c_b L xs V;
    accurate_variance : 0 < n -> Var (empirical xs) V <= 2 * Var d V + 3 * H ^ 2 * (L / n) }.

  (** The risk is in proportion to [n], so that a union bound costs the size of the data and no more. *)
  Lemma accurate_likely d n V : (forall s, 0 <= V s <= H) ->
    likely (iid d n) (4 * exp (- L) * n) (accurate d n V).
  Proof.
    intros V_range. destruct (Nat.eq_0_gt_0_cases n) as [-> | n_large%(le_INR 1)].
    { apply (likely_impl (iid_length d 0)); [positivity |]. intros xs ->%length_zero_iff_nil.
      split; [reflexivity | now apply E_distance | cbn; lra]. }
    change (1 <= n) in n_large. destruct (positive_root (L / n)) as (q & q_pos & q_eq); [positivity |].
    pose proof (exp_pos (- L)) as risk_pos.
    destruct (Rle_dec 1 (4 * exp (- L))) as [trivial | small]; [apply likely_trivial; nra |].
    pose proof (book_t_e S d V H (4 * exp (- L)) n H_pos V_range ltac:(lra) ltac:(lra)) as concentration.
    replace (4 / _) with (exp L) in concentration by (rewrite exp_Ropp; field; positivity).
    rewrite ln_exp, <- q_eq, sqrt_pow2 in concentration by lra.
    apply (likely_impl (likely_and (iid_length d n) (Rge_le _ _ concentration))); clear concentration.
    - nra.
    - intros xs (size & mean_close & variance_close). split; [exact size | |].
      2: { rewrite <- q_eq. generalize (pow2_ge_0 (H * q)). lra. }
      rewrite penalty_visited; rewrite size, <- ?q_eq; [| lra].
      apply Rmin_glb; [| now apply E_distance].
      etransitivity; [exact mean_close |]. apply Rplus_le_compat.
      + apply le_sqrt_of_square; [positivity |]. rewrite !Rpow_mult_distr, pow2_sqrt by positivity.
        transitivity (16 * q ^ 2 * Var (empirical xs) V); monotone.
      + transitivity (16 * H * q ^ 2); monotone.
  Qed.

  (** The weight [l] is left free, to be tuned once the variances along a path have been added up. *)
  Lemma penalty_le_variance d n V xs l :
    0 < n -> 0 < l -> l * H <= 1 -> accurate d n V xs ->
    penalty H c_b L xs V <= l * Var d V + (c_b / l / 2 + 25 * c_b * H) * (L / n).
  Proof.
    intros n_pos l_pos l_small [size _ variance_le]. specialize (variance_le n_pos).
    rewrite penalty_visited; rewrite size; [| exact n_pos]. etransitivity; [apply Rmin_l |].
    pose proof (sqrt_le_mean (c_b * (L / n)) (Var (empirical xs) V) l
                  ltac:(positivity) ltac:(positivity) l_pos) as root_le.
    apply (Rmult_le_compat_l l) in variance_le; [| lra].
    assert (small_term : l * H * (H * (L / n)) <= c_b * (H * (L / n))) by monotone.
    enough (0 <= c_b * (H * (L / n))) by lra. positivity.
  Qed.

  (** Under (5.48), where [y] is [K d_b(s, a)], either [n] is at least [y / 16] or the cap is small enough. *)
  Lemma penalty_le_share d n V xs l y :
    0 < y -> 0 < l -> l * H <= 1 -> y / 8 - 5 * sqrt (y * L) <= n -> accurate d n V xs ->
    penalty H c_b L xs V <= l * Var d V + (c_b / l / 2 + 25 * c_b * H) * (L / (y / 16)).
  Proof.
    intros y_pos l_pos l_small n_large is_accurate. destruct (Rle_dec (6400 * L) y) as [y_large | y_small].
    - assert (root_le : sqrt (y * L) <= y / 80) by (apply sqrt_le_of_square; nra).
      etransitivity; [apply (penalty_le_variance d n V xs l); auto; lra | monotone].
    - etransitivity; [apply penalty_range |].
      transitivity (0 + (0 + 25 * 16 * H) * (1 / 400)); [lra |].
      monotone; try positivity. clear_denominators. lra.
  Qed.
End Penalty.
