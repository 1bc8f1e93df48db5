(** Lemma 16, and Theorem 4 from Theorem 8. *)
From Thesis Require Import Proofs.Chapter5.Coverage Proofs.Chapter5.Subsampled Proofs.Chapter5.Theorem8.
From Thesis Require Import Statements.Chapter5.Theorem4.

(** Theorem 8 is used with [K] scaled down by the ratio of the logarithms. *)
Theorem book_5_b : Statements.corollary_5_b.
Proof.
  intros S A H M rho pi_star d_b N_ K C c_b delta L N.
  intros delta_range c_b_large N_large L_large is_optimal covered enough_data K_large.
  assert (H_large : (1 <= H)%nat) by (destruct H; [cbn in N; subst N; lra | lia]).
  assert (L_pos : 0 < ln (N * H / delta))
    by (apply ln_pos; apply (le_INR 1) in H_large; cbn in H_large; clear_denominators; nra).
  set (ratio := ln (N * H / delta) / L).
  assert (L_eq : ln (N * H / delta) = ratio * L) by (unfold ratio; field; lra).
  assert (ratio_range : 0 < ratio <= 1) by (unfold ratio; split; [positivity | clear_denominators; lra]).
  pose proof (shi_thm_8 S A H M rho pi_star d_b N_ (ratio * K) C c_b delta) as theorem_8.
  cbv zeta in theorem_8. fold N in theorem_8. rewrite L_eq in theorem_8. clearbody ratio.
  apply Rle_ge. eapply likely_impl; [apply Rge_le, theorem_8; auto | lra |]; clear theorem_8.
  - intros h h_in s a. specialize (enough_data h h_in s a).
    replace (ratio * K * d_b h (s, a) * _) with (ratio ^ 2 * (K * d_b h (s, a) * L)) by ring.
    rewrite sqrt_mult_alt, sqrt_pow2 by positivity. generalize (pos_INR (N_ h s a)).
    clear - enough_data ratio_range. nra.
  - clear - K_large ratio_range. nra.
  - intros D bound pi output. rewrite <- E_minus.
    etransitivity; [apply (bound pi output 1%nat), in_range; lia |].
    apply Req_le. do 2 f_equal. unfold Rdiv. rewrite Rinv_mult. generalize (/ K). intros inverse. field. lra.
Qed.

Section Episodes.
  Context {S A : finite} {H : nat} (M : mdp S A H) (rho rho_b : distr S) (pi_star : nat -> S -> A)
    (pi_b : policy S A).
  Variables (K : nat) (C c_b epsilon delta : R) (N_ : nat -> S -> A -> nat).
  Let L := ln (K * H * #|S| / delta).
  Let N := \sum_(h in range 1 H) \sum_(s in S) \sum_(a in A) N_ h s a.
  Local Notation d_b := (pair_occupancy M rho_b pi_b).
  Hypotheses (epsilon_range : 0 < epsilon <= H) (delta_range : 0 < delta < 1) (K_pos : 1 <= K) (c_b_large : 16
    <= c_b).
  Hypothesis is_optimal : optimal M (pure pi_star).
  Hypothesis covered :
    for_all h in range 1 H, covers_clipped C (pair_occupancy M rho (pure pi_star) h) (d_b h).
  Hypothesis K_large : 25600 * c_b * H ^ 3 * #|S| * C * L / epsilon ^ 2 <= K.
  Hypothesis counts : adequate M rho_b pi_b K delta N_.

  Lemma first_step : In 1%nat (range 1 H) /\ 1 <= H.
  Proof.
    destruct H as [| n]; [cbn in epsilon_range; lra |]. split; [apply in_range | apply (le_INR 1)]; lia.
  Qed.

  Lemma sizes_large : 1 <= K * H <= K * H * #|S|.
  Proof.
    destruct first_step as [_ H_large]. generalize (card_ge_1 S). clear - H_large K_pos.
    assert (1 <= K * H); nra.
  Qed.

  Lemma L_pos : 0 < L.
  Proof. apply ln_pos. generalize sizes_large. intros sizes. clear_denominators. lra. Qed.

  Lemma common_pair : exists s, 0 < C /\ 1 <= #|S| * C * d_b 1%nat (s, pi_star 1%nat s).
  Proof.
    destruct (book_5_a S A _ _ _ _ C (pure_pair_occupancy M rho pi_star 1)
      (covered _ (proj1 first_step))) as [[s common] _].
    exists s. split; [| exact common].
    generalize (card_pos S), (mass_nonneg (d_b 1%nat) (s, pi_star 1%nat s)).
    intros S_pos mass. apply Rnot_le_lt; intros C_small. assert (#|S| * C <= 0) by nra. nra.
  Qed.

  Lemma many_episodes : 409600 * H * #|S| * C * L <= K.
  Proof.
    destruct common_pair as (_ & C_pos & _). pose proof L_pos as L_pos. etransitivity; [| exact K_large].
    transitivity (25600 * 16 * H ^ 3 * #|S| * C * L / H ^ 2); [apply Req_le; field; lra |].
    etransitivity;
      [| apply Rmult_le_compat_l;
        [positivity | apply (Rinv_le_contravar _ (H ^ 2)); [positivity | monotone]]].
    change (?a * / ?b) with (a / b). monotone.
  Qed.

  Lemma some_data : 1 <= N.
  Proof.
    destruct common_pair as (s & C_pos & common), first_step as [one_in H_large]. pose proof L_pos as L_pos.
    pose proof (proj1 (counts _ one_in) s (pi_star 1%nat s)) as share. fold L in share.
    set (a := pi_star 1%nat s) in *.
    assert (y_large : 6400 * L <= K * d_b 1%nat (s, a)).
    { transitivity (409600 * H * #|S| * C * L * d_b 1%nat (s, a)); [| monotone; apply many_episodes].
      transitivity (409600 * L * (H * (#|S| * C * d_b 1%nat (s, a)))); [| lra].
      rewrite <- (Rmult_1_r (6400 * L)). monotone. nra. }
    assert (root_le : sqrt (K * d_b 1%nat (s, a) * L) <= K * d_b 1%nat (s, a) / 80)
      by (apply sqrt_le_of_square; clear - y_large L_pos; nra).
    transitivity (N_ 1%nat s a); [apply (le_INR 1), INR_lt; cbn [INR]; lra |].
    etransitivity; [| apply (term_le_sum _ _ 1%nat); auto using sum_nonneg, pos_INR].
    etransitivity; [| apply (term_le_sum _ _ s); [auto using sum_nonneg, pos_INR | apply complete]].
    apply (term_le_sum A (fun x => N_ 1%nat s x)); [auto using pos_INR | apply complete].
  Qed.

  Lemma penalty_log_le : ln (N * H / delta) <= 2 * L.
  Proof.
    pose proof some_data as N_large. pose proof sizes_large as sizes. destruct first_step as [_ H_large].
    assert (N_le : N <= H * K)
      by (rewrite <- size_range, <- sum_const; apply sum_le; intros h h_in; now apply counts).
    assert (ratio_large : K * H <= K * H * #|S| / delta)
      by (clear_denominators; clear - sizes delta_range; nra).
    replace (2 * L) with (L + L) by ring. unfold L. rewrite <- ln_mult by positivity.
    apply ln_le; [positivity |].
    replace (N * H / delta) with (N * (H / delta)) by lra. monotone. clear - sizes K_pos H_large. nra.
  Qed.

  Lemma given_counts : likely (sample M N_) (4 * delta) (fun D => forall pi,
    vi_lcb_output H c_b delta (reward M) D pi -> E rho (V_star M 1) - E rho (value M (pure pi) 1) <= epsilon).
  Proof.
    destruct common_pair as (_ & C_pos & _). pose proof L_pos as L_pos.
    eapply likely_impl; [| apply Rle_refl |].
    - apply Rge_le, (book_5_b S A H M rho pi_star d_b N_ K C c_b delta (2 * L));
        auto using some_data, penalty_log_le.
      + intros h h_in s a. etransitivity; [| now apply counts]. fold L.
        apply Rplus_le_compat_l, Ropp_le_contravar. monotone.
      + enough (0 <= H * #|S| * C * L) by (generalize many_episodes; lra). positivity.
    - intros D bound pi output. etransitivity; [exact (bound pi output) |].
      transitivity (80 * (epsilon / 80)); [monotone | lra].
      apply sqrt_le_of_square; [lra |]. apply (Rmult_le_compat_r (epsilon ^ 2)) in K_large; [| positivity].
      field_simplify in K_large; [| lra]. clear_denominators. lra.
  Qed.
End Episodes.

Theorem shi_thm_4r : Statements.theorem_4r.
Proof.
  intros S A H M rho rho_b pi_star pi_b K C c_b epsilon delta.
  intros epsilon_range delta_range K_pos c_b_large is_optimal covered K_large.
  apply Rlt_le_trans with (1 - (5 * delta + 4 * delta)); [lra |]. apply subsampled_likely; auto; [lra |].
  intros N_. now apply (given_counts M rho rho_b pi_star pi_b K C).
Qed.
