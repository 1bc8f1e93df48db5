(** What the sizes of Algorithm 2 are chosen to achieve. *)
From Thesis Require Export Definitions.OPPQ Math.Linear Math.Process Math.Rounding.

Lemma exp_3_large : exp (- (3)) <= 1 / 14.
Proof.
  rewrite <- (exp_ln (1 / 14)), ln_div, ln_1 by lra. apply exp_le. enough (ln 14 <= 3) by lra.
  transitivity (ln ((5 / 4) ^ 12)); [apply ln_le; lra |]. rewrite ln_pow by lra.
  generalize (ln_le_tangent (5 / 4)). cbn [INR]. lra.
Qed.

Section Schedule.
  Context {K : finite} {gamma epsilon delta c : R} {z : schedule}.
  Hypotheses (gamma_range : 0 <= gamma < 1) (sizes : scheduled K gamma epsilon delta c z).
  Let H := 1 / (1 - gamma).
  Let m := INR (large_size z).
  Let m_1 := INR (small_size z).
  Let X := H ^ 3 * Rpower (iota z) (4 / 3) / epsilon ^ 2.

  Lemma basic_sizes :
    1 <= H /\ 0 < epsilon <= 1 /\ 0 < delta < 1 /\ 256 <= c /\ 3 <= steps z /\ 1 <= rounds z.
  Proof.
    destruct (horizon_facts _ gamma_range) as [H_large _]. destruct sizes as (? & ? & ? & ? & [enough _] & _).
    generalize (Rmax_l 1 (ln (1 / (1 - gamma) / epsilon) / ln 2)). unfold H. lra.
  Qed.

  Lemma iota_large : 2 <= iota z.
  Proof.
    pose proof basic_sizes as basics. pose proof (card_ge_1 K) as K_large.
    destruct sizes as (_ & _ & _ & _ & _ & -> & _). rewrite <- (ln_exp (1 + 1)) at 1.
    apply ln_le; [positivity |]. rewrite exp_plus. pose proof exp_le_3 as e_small.
    transitivity (3 * 3); [monotone |]. assert (4 * 1 * 3 * 1 <= 4 * rounds z * steps z * #|K|) by monotone.
    clear_denominators. lra.
  Qed.

  Lemma risk_of_iota : steps z * (#|K| * (4 * exp (- iota z))) = delta / rounds z.
  Proof.
    pose proof basic_sizes as basics. destruct sizes as (_ & _ & _ & _ & _ & -> & _).
    rewrite exp_neg_ln by positivity. field. positivity.
  Qed.

  Lemma halvings : H / 2 ^ rounds z <= epsilon /\ forall i, (i < rounds z)%nat -> epsilon <= H / 2 ^ i.
  Proof.
    pose proof basic_sizes as basics. pose proof ln_2_range as ln_2.
    destruct sizes as (_ & _ & _ & _ & [enough_rounds few] & _). fold H in enough_rounds, few.
    set (l := ln (H / epsilon) / ln 2) in *.
    assert (ratio : H = epsilon * exp (l * ln 2)).
    { replace (l * ln 2) with (ln (H / epsilon)) by (unfold l; field; lra). rewrite exp_ln by positivity.
      field. lra. }
    assert (powers : forall n, 2 ^ n = exp (n * ln 2)) by (intros; now rewrite <- exp_to_the, exp_ln by lra).
    split.
    - enough (H <= epsilon * 2 ^ rounds z) by (clear_denominators; lra). rewrite powers, ratio. monotone.
      generalize (Rmax_r 1 l). lra.
    - intros [| i] early%le_INR; [cbn; lra |].
      enough (epsilon * 2 ^ i.+1 <= H) by (clear_denominators; lra). rewrite powers, ratio. monotone.
      revert few. rewrite !S_INR in *. apply Rmax_case; generalize (pos_INR i); lra.
  Qed.

  Lemma X_large : 1 <= H ^ 2 * iota z /\ H * (H ^ 2 * iota z) <= X * epsilon ^ 2 <= X.
  Proof.
    pose proof basic_sizes as basics. pose proof iota_large as iota_2.
    assert (power : iota z <= Rpower (iota z) (4 / 3))
      by (rewrite <- Rpower_1 at 1 by lra; apply Rle_Rpower; lra).
    repeat split.
    - transitivity (1 ^ 2 * 1); monotone.
    - transitivity (H ^ 3 * iota z); [lra |].
      transitivity (H ^ 3 * Rpower (iota z) (4 / 3)); [monotone | right; unfold X; field; lra].
    - transitivity (X * 1 ^ 2); [unfold X; monotone | lra].
  Qed.

  Lemma batch_sizes : c * X <= m < c * X + 1 /\ c * (H ^ 2 * iota z) <= m_1 < c * (H ^ 2 * iota z) + 1.
  Proof.
    destruct sizes as (_ & _ & _ & _ & _ & _ & large & small). unfold rounds_up, X, m, m_1, H in *. lra.
  Qed.

  Lemma batches_ordered : 1 <= m_1 <= m.
  Proof.
    pose proof basic_sizes as basics. pose proof X_large as large. pose proof batch_sizes as both.
    split; [nra |].
    apply (rounds_up_monotone _ _ _ _ (proj2 both) (proj1 both)). clear both. monotone. nra.
  Qed.

  Lemma draws_few : m + steps z * m_1 <= (c + 1) * (1 + steps z / H) * X.
  Proof.
    pose proof basic_sizes as basics. pose proof X_large as large. pose proof batch_sizes as both.
    set (Y := H ^ 2 * iota z) in *. clearbody Y. assert (X_1 : 1 <= X) by (clear both; nra).
    transitivity ((c + 1) * X + steps z * ((c + 1) * (X / H))); [| right; field; lra]. monotone.
    transitivity ((c + 1) * Y); monotone. clear_denominators. lra.
  Qed.

  (** The three terms that the margins add to the gap. *)
  Lemma variance_term : sqrt (2 * iota z / m) * sqrt (H ^ 3 / 2) <= epsilon / 16.
  Proof.
    pose proof basic_sizes as basics. pose proof X_large as large. pose proof batches_ordered as ordered.
    pose proof iota_large as iota_2. rewrite <- sqrt_mult_alt by positivity. apply sqrt_le_of_square; [lra |].
    assert (X_pos : 0 <= X) by (clear ordered; nra).
    assert (m_large : 256 * X * epsilon ^ 2 <= m * epsilon ^ 2).
    { monotone. transitivity (c * X); [monotone | apply batch_sizes]. }
    replace (_ * (H ^ 3 / 2)) with (iota z * H ^ 3 / m) by (field; lra). clear_denominators. lra.
  Qed.

  Lemma constant_term : H * (H * iota z / Rpower m (3 / 4)) <= epsilon / 64.
  Proof.
    pose proof basic_sizes as basics. pose proof batches_ordered as ordered. pose proof iota_large as iota_2.
    assert (m_large : 256 * X <= m).
    { transitivity (c * X); [unfold X, Rpower; monotone | apply batch_sizes]. }
    destruct (nth_root m 4) as (y & y_large & m_eq & m_power); [lra | cbn; lra |].
    destruct (nth_root (iota z) 3) as (t & t_large & iota_eq & iota_power); [lra | cbn; lra |].
    unfold X in m_large. rewrite (m_power 3%nat), (iota_power 4%nat) in * by (cbn; lra). rewrite iota_eq.
    enough (64 * H ^ 2 * t ^ 3 <= epsilon * y ^ 3) by (clear_denominators; lra).
    do 2 (apply le_of_square; [positivity |]).
    transitivity (256 ^ 3 * H ^ 8 * t ^ 12 * 1); [lra |].
    transitivity (256 ^ 3 * H ^ 8 * t ^ 12 * (H / epsilon ^ 2));
      [monotone; clear_denominators; clear - basics; nra |].
    transitivity (epsilon ^ 4 * (256 * (H ^ 3 * t ^ 4 / epsilon ^ 2)) ^ 3); [right; field; lra |].
    transitivity (epsilon ^ 4 * m ^ 3); [monotone | rewrite m_eq; lra].
  Qed.

  Lemma small_term : H * sqrt (2 * iota z / m_1) <= 3 / 32.
  Proof.
    pose proof basic_sizes as basics. pose proof batches_ordered as ordered. pose proof iota_large as iota_2.
    assert (m_large : 256 * (H ^ 2 * iota z) <= m_1).
    { transitivity (c * (H ^ 2 * iota z)); [monotone | apply batch_sizes]. }
    apply le_of_square; [lra |]. rewrite Rpow_mult_distr, pow2_sqrt by positivity.
    replace (_ * _) with (2 * (H ^ 2 * iota z) / m_1) by (field; lra). clear_denominators. lra.
  Qed.
End Schedule.

(** The sizes of Algorithm 2 exist. *)
Lemma schedule_exists K gamma epsilon delta :
  0 <= gamma < 1 -> 0 < epsilon <= 1 -> 0 < delta < 1 -> exists z, scheduled K gamma epsilon delta 256 z.
Proof.
  intros gamma_range epsilon_range delta_range. destruct (horizon_facts _ gamma_range) as [H_large _].
  unfold scheduled. set (H := 1 / (1 - gamma)) in *. pose proof (Rmax_l 1 (ln (H / epsilon) / ln 2)) as one.
  destruct (rounds_up_exists (Rmax 1 (ln (H / epsilon) / ln 2))) as [n n_near]; [lra |].
  destruct (count_above (3 * H)) as [j long]. set (l := ln (4 * n * j * #|K| / delta)).
  assert (l_nonneg : 0 <= l).
  { destruct n_near as [n_large _]. pose proof (card_ge_1 K) as K_large. apply ln_nonneg.
    assert (4 * 1 * 3 * 1 <= 4 * n * j * #|K|) by monotone. clear_denominators. lra. }
  destruct (rounds_up_exists (256 * H ^ 3 * Rpower l (4 / 3) / epsilon ^ 2)) as [m m_near].
  { unfold Rpower. positivity. }
  destruct (rounds_up_exists (256 * H ^ 2 * l)) as [m_1 m_1_near]; [positivity |].
  exists (Build_schedule n j m m_1 l). cbn [rounds steps iota large_size small_size]. intuition lra.
Qed.
