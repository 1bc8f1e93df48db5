(** The lamp meets the hypotheses of chapter 7's statements with a discount. *)
From Thesis Require Import Proofs.DiscountedExample Proofs.Chapter7.Theorem16.

Lemma lamp_rarest s a : 1 / 4 <= rarest (kernel lamp s a).
Proof.
  apply rarest_two. intros [|]; destruct a; unfold mass, Pr; cbn; case_indicators; congruence || lra.
Qed.

Example shi_lem_22_witness D :
  exists Q, pessimistic_fixed_point (1 / 2) (1 / 50) 4 (1 / 100) 100 (reward lamp) D Q.
Proof.
  destruct (shi_lem_22 two two (1 / 2) (1 / 50) 4 (1 / 100) 100 (reward lamp) D) as (_ & Q & is_fixed & _);
    try (apply reward_range || lra).
  now exists Q.
Qed.

Example shi_lem_23_witness D : exists Q, forall s a,
  0 <= Q s a - Q_hat (1 / 2) (1 / 50) 4 (1 / 100) 100 (reward lamp) D 10 s a <= (1 / 2) ^ 10 / (1 - 1 / 2).
Proof.
  destruct (shi_lem_22_witness D) as [Q is_fixed]. exists Q.
  apply shi_lem_23; apply reward_range || assumption || lra.
Qed.

Lemma many_transitions : exists N : nat, INR N = 10 ^ 20 /\
  forall s a, burnt_in (ln (N * #|two| / (1 / 100))) (N * all_pairs (s, a)) (kernel lamp s a).
Proof.
  destruct (power_of_ten 20) as [N N_eq]. exists N. split; [exact N_eq |]. intros s a _.
  rewrite N_eq, size_two, all_pairs_mass. set (L := ln _).
  assert (L <= 75) by (etransitivity; [apply (ln_le_digits _ 75) |]; cbn [INR]; lra).
  generalize (lamp_rarest s a). lra.
Qed.

Example book_7_c_witness : exists N : nat,
  Pr[D ~ offline_data lamp all_pairs N](10 ^ 18 <= #|D true true|) >= 1 - 1 / 100.
Proof.
  destruct many_transitions as (N & N_eq & burnt). exists N. apply Rle_ge. eapply likely_impl.
  - apply Rge_le, (book_7_c _ _ _ lamp all_pairs N (1 / 50)); try exact burnt; rewrite ?size_two; lra.
  - lra.
  - intros D good. destruct (good true true) as [covered _]. rewrite all_pairs_mass in covered.
    destruct covered as [many _]; lra.
Qed.

Example shi_lem_64_witness : exists N : nat,
  Pr[D ~ offline_data lamp all_pairs N](rarest (empirical (D true true))
    <= exp 2 * rarest (kernel lamp true true))
  >= 1 - 1 / 100.
Proof.
  destruct many_transitions as (N & N_eq & burnt). exists N. apply Rle_ge. eapply likely_impl.
  - apply Rge_le, (shi_lem_64 _ _ _ lamp all_pairs N (1 / 50) 4); try exact burnt; lra.
  - lra.
  - intros D good. apply (good true true). rewrite all_pairs_mass. lra.
Qed.

Example shi_lem_65_witness : exists N : nat,
  Pr[D ~ offline_data lamp all_pairs N](forall s a V, D s a <> [] -> norm V <= 1 / (1 - 1 / 2) ->
    Rabs (observed_worst (1 / 50) (D s a) V - worst (KL (1 / 50)) (kernel lamp s a) V)
    <= 4 * (1 / (1 - 1 / 2)) / (1 / 50) * sqrt (ln (N * #|two| / (1 / 100)) / rarest_count (D s a)))
  >= 1 - 1 / 100.
Proof.
  destruct many_transitions as (N & N_eq & burnt). exists N.
  apply (shi_lem_65 _ _ _ lamp all_pairs); try exact burnt; lra.
Qed.

(** After 70 sweeps the gap is at most 1/100, where values range over [0, 2]. *)
Example shi_thm_16_witness (rho : distr two) : exists N : nat,
  Pr[D ~ offline_data lamp all_pairs N](
    E rho (robust_V_star (KL (1 / 50)) lamp)
    - E rho (robust_value (KL (1 / 50)) lamp (drvi_lcb (1 / 2) (1 / 50) 4 (1 / 100) N (reward lamp) D 70))
    <= 1 / 100) >= 1 - 1 / 100.
Proof.
  destruct many_transitions as (N & N_eq & burnt). exists N. apply Rle_ge.
  pose proof (greedy_robust_optimal (KL_centred (1 / 50) ltac:(lra)) lamp) as is_optimal. eapply likely_impl.
  - apply Rge_le, (shi_thm_16 _ _ _ lamp rho all_pairs N 70%nat _ (1 / 50) 4 (1 / 100) 2 (1 / 4))
      with (6 := is_optimal);
      auto using lamp_rarest; rewrite ?N_eq; try lra.
    intros P _. apply all_pairs_cover.
  - lra.
  - intros D gap. etransitivity; [apply gap; reflexivity |]. clear gap burnt. rewrite size_two, N_eq.
    set (L := ln _).
    assert (0 <= L <= 210).
    { split; [apply ln_nonneg | etransitivity; [apply (ln_le_digits _ 210) | rewrite INR_IZR_INZ; cbn]]; lra.
      }
    enough (sqrt (2 * 2 * L ^ 2 / (1 / 4 * 10 ^ 20)) <= 1 / 10 ^ 7) by lra.
    apply sqrt_le_of_square; [lra |]. enough (L ^ 2 <= 210 ^ 2) by lra. monotone.
Qed.
