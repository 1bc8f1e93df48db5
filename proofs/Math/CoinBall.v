(** The Kullback-Leibler ball around a row with one or two outcomes. *)
From Thesis Require Export Math.Balls Math.Divergence Math.TwoActions.

(** The divergence is convex in its first coin: it lies above its tangent at [m]. *)
Lemma coin_kl_tangent z m q : 0 <= z <= 1 -> 0 < m < 1 -> 0 < q < 1 ->
  z * ln (m / q) + (1 - z) * ln ((1 - m) / (1 - q)) <= coin_kl z q.
Proof.
  intros z_range m_range q_range.
  generalize (entropy_young z q (ln (m / q))), (entropy_young (1 - z) (1 - q) (ln ((1 - m) / (1 - q)))).
  rewrite !exp_ln by positivity. replace (q * (m / q)) with m by (field; lra).
  replace ((1 - q) * ((1 - m) / (1 - q))) with (1 - m) by (field; lra). unfold coin_kl. lra.
Qed.

Lemma coin_kl_chord z t q : 0 < z <= 1 -> 0 < t < 1 -> 0 < q < 1 ->
  coin_kl ((1 - t) * z) q <= (1 - t) * coin_kl z q + t * ln (1 / (1 - q)).
Proof.
  intros z_range t_range q_range. assert (m_range : 0 < (1 - t) * z < 1) by nra.
  pose proof (coin_kl_tangent z _ q ltac:(lra) m_range q_range) as at_z.
  pose proof (coin_kl_tangent 0 _ q ltac:(lra) m_range q_range) as at_zero.
  apply (Rmult_le_compat_l (1 - t)) in at_z; [| lra]. apply (Rmult_le_compat_l t) in at_zero; [| lra].
  unfold coin_kl in *. rewrite Rminus_0_r in at_zero. lra.
Qed.

(** What a change of the second coin does. *)
Lemma coin_kl_shift z p q : 0 <= z <= 1 -> 0 < p < 1 -> 0 < q < 1 ->
  coin_kl z q <= coin_kl z p - (p - q) / (1 - q) * ((q - z) / q).
Proof.
  assert (term : forall w a b, 0 <= w -> 0 < a -> 0 < b ->
    w * ln (w / b) <= w * ln (w / a) + w * (a / b - 1)).
  { intros w a b [w_pos | <-] a_pos b_pos; [| lra]. rewrite <- Rmult_plus_distr_l.
    apply Rmult_le_compat_l; [lra |]. pose proof (ln_le_tangent (a / b) ltac:(positivity)) as tangent.
    rewrite !ln_div in * by lra. lra. }
  intros z_range p_range q_range. unfold coin_kl.
  etransitivity; [apply Rplus_le_compat; [apply (term z p q) | apply (term (1 - z) (1 - p) (1 - q))]; lra |].
  apply Req_le. field. lra.
Qed.

Lemma coin_kl_self p : 0 < p < 1 -> coin_kl p p = 0.
Proof. intros p_range. unfold coin_kl. rewrite !ln_div by lra. ring. Qed.

(** The least chance of heads in the ball around the coin [p]. *)
Definition least_heads (sigma p : R) : R := \inf_(z | 0 <= z <= 1 /\ coin_kl z p <= sigma) z.

Lemma least_heads_le sigma p z : 0 <= z <= 1 -> coin_kl z p <= sigma -> least_heads sigma p <= z.
Proof. intros z_range near. apply (infimum_spec (f := fun z => z) z 0); intros; lra. Qed.

Lemma le_least_heads sigma p c : 0 <= sigma -> 0 < p < 1 ->
  (forall z, 0 <= z <= 1 -> coin_kl z p <= sigma -> c <= z) -> c <= least_heads sigma p.
Proof.
  intros sigma_nonneg p_range below. apply (infimum_spec (f := fun z => z) p c).
  - rewrite coin_kl_self; lra.
  - intros z [z_range near]. now apply below.
Qed.

Section Rows.
  Context {S : finite} {sigma : R} (sigma_nonneg : 0 <= sigma).
  Implicit Types (q : distr S) (x y : S) (V : S -> R).

  Lemma point_ball x q : KL sigma (certainly x) q -> forall V, E q V = V x.
  Proof.
    intros [support _] V. rewrite <- (E_const q (V x)), !E_as_sum. apply sum_ext; intros s _.
    destruct (holds_spec (x = s)) as [-> | differ]; [reflexivity |].
    rewrite support; [ring |]. rewrite mass_certainly. now case_indicators.
  Qed.

  Lemma worst_point x V : worst (KL sigma) (certainly x) V = V x.
  Proof.
    pose proof (KL_centred (S := S) sigma sigma_nonneg) as centre. apply Rle_antisym.
    - rewrite <- (E_certainly x V). now apply worst_le_nominal.
    - apply (le_worst centre); intros q near. rewrite (point_ball x q near). lra.
  Qed.

  Context {x y : S} (differ : x <> y) {p : R} (p_range : 0 < p < 1).

  Let masses z : 0 <= z <= 1 ->
    coin z x y x = z /\ coin z x y y = 1 - z /\ forall s, s <> x -> s <> y -> coin z x y s = 0.
  Proof.
    intros z_range. repeat split; intros; rewrite mass_coin by lra; case_indicators; congruence || ring.
  Qed.

  Let on_two q : (forall s, s <> x -> s <> y -> q s = 0) ->
    kullback_leibler q (coin p x y) = coin_kl (q x) p /\ forall V, E q V = q x * V x + (1 - q x) * V y.
  Proof.
    intros support. pose proof (mass_total q) as total. rewrite (sum_on_two x y) in total by assumption.
    destruct (masses p) as (heads & tails & _); [lra |]. unfold coin_kl. replace (1 - q x) with (q y) by lra.
    split; [unfold kullback_leibler | intros V; rewrite E_as_sum].
    all: rewrite (sum_on_two x y), ?heads, ?tails; auto; intros s not_x not_y; rewrite support by easy; ring.
  Qed.

  Lemma coin_ball q : KL sigma (coin p x y) q ->
    coin_kl (q x) p <= sigma /\ forall V, E q V = q x * V x + (1 - q x) * V y.
  Proof.
    intros [support near]. destruct (on_two q) as [<- means]; [| easy].
    intros s not_x not_y. apply support, masses; easy || lra.
  Qed.

  Lemma coin_in_ball z : 0 <= z <= 1 -> coin_kl z p <= sigma -> KL sigma (coin p x y) (coin z x y).
  Proof.
    intros z_range near. destruct (masses z z_range) as (heads & _ & support). split.
    - intros s. rewrite !mass_coin by lra. case_indicators; lra.
    - destruct (on_two _ support) as [-> _]. now rewrite heads.
  Qed.

  Theorem worst_coin V : V y <= V x ->
    worst (KL sigma) (coin p x y) V = V y + least_heads sigma p * (V x - V y).
  Proof.
    intros ordered. pose proof (KL_centred (S := S) sigma sigma_nonneg) as centre. apply Rle_antisym.
    - destruct ordered as [better | same_value].
      + enough (bound : (worst (KL sigma) (coin p x y) V - V y) / (V x - V y) <= least_heads sigma p).
        { apply (Rmult_le_compat_r (V x - V y)) in bound; [| lra]. unfold Rdiv in bound.
          rewrite Rmult_assoc, Rinv_l in bound; lra. }
        apply le_least_heads; auto. intros z z_range near.
        pose proof (worst_le _ _ V (coin_in_ball z z_range near)) as below.
        rewrite E_coin in below by lra. set (w := worst _ _ _) in *. clear_denominators. lra.
      + etransitivity; [now apply worst_le_nominal |]. rewrite E_coin, same_value; lra.
    - apply (le_worst centre); intros q [near ->]%coin_ball.
      apply least_heads_le in near; [clear - near ordered; nra | apply mass_range].
  Qed.
End Rows.
