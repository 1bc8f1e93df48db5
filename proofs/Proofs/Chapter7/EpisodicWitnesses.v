(** The lamp meets the hypotheses of chapter 7's statements with a horizon. *)
From Thesis Require Import Proofs.Chapter5.SubsamplingExamples Proofs.EpisodicExample
  Proofs.Chapter7.Theorem14.

Lemma lamp_rarest h s a : 1 / 4 <= rarest (kernel lamp h s a).
Proof.
  apply rarest_two. intros [|]; destruct a; unfold mass, Pr; cbn; case_indicators; congruence || lra.
Qed.

Lemma many_episodes : exists K : nat, let L := ln (K * 2%nat * #|two| / (1 / 100)) in
  INR K = 10 ^ 18 /\ 0 <= L <= 69 /\ for_all h in range 1 2, forall s a,
    burnt_in L (K * pair_occupancy lamp either dither h (s, a)) (kernel lamp h s a).
Proof.
  destruct (power_of_ten 18) as [K K_eq]. exists K. rewrite K_eq, size_two. intros L.
  assert (L_range : 0 <= L <= 69).
  { split; [apply ln_nonneg | etransitivity; [apply (ln_le_digits _ 69) |]]; cbn [INR]; lra. }
  repeat split; try lra. intros h h_in s a _. rewrite dither_even by exact h_in.
  generalize (lamp_rarest h s a). lra.
Qed.

Example book_7_d_witness : exists K : nat,
  Pr[D ~ subsampled lamp either dither K (1 / 100)](10 ^ 16 <= #|D 1%nat true true|) >= 1 - 1 / 100.
Proof.
  destruct many_episodes as (K & K_eq & _ & burnt). exists K. apply Rle_ge. eapply likely_impl.
  - apply Rge_le, (book_7_d _ _ _ lamp either dither K (1 / 50)); try exact burnt; cbn [INR]; lra.
  - lra.
  - intros D good. destruct (good 1%nat (in_eq _ _) true true) as [covered _].
    rewrite dither_even in covered by apply in_eq. destruct covered as [many _]; lra.
Qed.

Example shi_lem_61_witness : exists K : nat,
  Pr[D ~ subsampled lamp either dither K (1 / 100)](forall V, norm V <= 2%nat ->
    Rabs (observed_worst (1 / 50) (D 1%nat true true) V - worst (KL (1 / 50)) (kernel lamp 1 true true) V)
    <= penalty 2 (1 / 50) 4 (1 / 100) K (D 1%nat true true)) >= 1 - 1 / 100.
Proof.
  destruct many_episodes as (K & K_eq & _ & burnt). exists K. apply Rle_ge. eapply likely_impl.
  - apply Rge_le, (shi_lem_61 _ _ _ lamp either dither K (1 / 50) 4); try exact burnt; cbn [INR]; lra.
  - lra.
  - intros D good. apply (good 1%nat (in_eq _ _)).
Qed.

(** The gap is at most 1/100, where values range over [0, 2]. *)
Example shi_thm_14_witness : exists K : nat,
  Pr[D ~ subsampled lamp either dither K (1 / 100)](
    E either (robust_V_star (KL (1 / 50)) lamp 1)
    - E either (robust_value (KL (1 / 50)) lamp (pure (drvi_lcb 2 (1 / 50) 4 (1 / 100) K (reward lamp) D)) 1)
    <= 1 / 100) >= 1 - 1 / 100.
Proof.
  destruct many_episodes as (K & K_eq & L_range & burnt). exists K. apply Rle_ge.
  pose proof (greedy_robust_optimal (KL_centred (1 / 50) ltac:(lra)) lamp) as is_optimal. eapply likely_impl.
  - apply Rge_le, (shi_thm_14 _ _ _ lamp either either dither K _ (1 / 50) 4 (1 / 100) 2 (1 / 4))
      with (6 := is_optimal);
      auto using lamp_rarest; try (cbn [INR]; lra).
    intros P _ h h_in s a. rewrite dither_even, size_two by exact h_in. etransitivity; [apply Rmin_r | lra].
  - lra.
  - intros D gap. etransitivity; [apply gap; reflexivity |]. clear gap burnt. set (L := ln _) in *.
    rewrite size_two, K_eq.
    enough (sqrt (2 * 2 * L ^ 2 / (1 / 4 * 10 ^ 18)) <= 1 / 10 ^ 6) by (cbn [INR]; lra).
    apply sqrt_le_of_square; [lra |]. enough (L ^ 2 <= 69 ^ 2) by lra. monotone.
Qed.
