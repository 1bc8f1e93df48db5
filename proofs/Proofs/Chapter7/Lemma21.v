(** Lemma 21: the subsample is coupled with independent samples. Its printed logarithm is refuted. *)
From Thesis Require Import Math.Large Math.Testing Proofs.Chapter5.Subsampled
  Proofs.Chapter5.SubsamplingExamples.
From Thesis Require Import Proofs.EpisodicExample Statements.Chapter7.Episodic.

Theorem shi_lem_21r : Statements.lemma_21r.
Proof.
  intros S A H M rho pi K delta d_b L delta_range K_large.
  exists (draw x <- trial M rho pi K delta; certainly (by_action (fst (snd x)), by_action (snd (snd x)))).
  exists (draw episodes <- iid (episode M rho pi) K;
          draw actions <- stacks (range 1 H) S pi (fun h s =>
            round_down (quota H delta (aux_half episodes) h s));
          certainly (fun h s => occurrences (actions h s))).
  repeat split.
  - intros f. rewrite !E_image.
    etransitivity; [apply (trial_kept M rho pi K delta (fun run => f (snd run))) |].
    unfold subsampled. now rewrite E_in_turn, E_bind.
  - intros f. rewrite !E_image, (E_bind _ (fun N => sample M N)), E_in_turn.
    etransitivity; [apply (trial_padded M rho pi K delta (fun _ table => f (by_action table))) |].
    apply E_ext; intros episodes. apply fresh_as_sample.
  - pose proof (Rge_le _ _ (shi_lem_13r S A H M rho pi K delta delta_range K_large)) as shares.
    unfold Pr in shares. rewrite <- (trial_kept M rho pi) in shares.
    apply Rle_ge, likely_image, (likely_given (nothing_added M rho pi K delta)).
    apply (likely_impl (a := 5 * delta) shares); [lra |]. intros x all unpadded. cbn [fst snd].
    rewrite unpadded; [split; [reflexivity |] |]; intros h h_in s; now apply all.
Qed.

Example shi_lem_21r_witness (K : nat) : 1 <= K -> exists joint : distr (dataset two two * dataset two two),
  same_law (draw both <- joint; certainly (fst both)) (subsampled lamp either dither K (1 / 100)) /\
  Pr[both ~ joint](snd both = fst both) >= 1 - 8 * (1 / 100).
Proof.
  intros K_large.
  destruct (shi_lem_21r _ _ _ lamp either dither K (1 / 100)) as (joint & _ & real & _ & agree%Rge_le);
    try lra.
  exists joint. split; [exact real |]. apply Rle_ge, (likely_impl agree); [lra | easy].
Qed.

(** Among enough states that are never reached, the quota keeps nothing of a million episodes. *)
Theorem shi_lem_21_refuted : ~ Statements.lemma_21.
Proof.
  intros printed. destruct (power_of_ten 6) as [K K_eq]. destruct (crowd K) as (S & S_large & crowded).
  destruct (printed S two 2%nat (fork S) (certainly (first S))
    (pure (A := two) (fun _ _ => true)) K (1 / 100))
    as (joint & _ & real & _ & shares%Rge_le); try lra.
  assert (empty : likely joint 0 (fun both => forall h s a, fst both h s a = [])).
  { apply (likely_image fst 0 (fun D : dataset S two => forall h s a, D h s a = [])), (likely_same_law real).
    now apply (likely_after _ (nothing_kept S K S_large crowded)). }
  destruct (likely_exists _ _ _ (likely_and shares empty) ltac:(lra)) as (both & [_ share] & none).
  specialize (share 1%nat (in_eq _ _) (first S) true).
  rewrite none, expert_occupancy, K_eq in share by (cbn; auto). revert share. cbn [Nat.eqb length INR].
  case_indicators; [| easy].
  set (L := ln _). assert (L_le : L <= 28) by (etransitivity; [apply (ln_le_digits _ 28) |]; cbn; lra).
  enough (sqrt (10 ^ 6 * 1 * L) <= 6000) by lra. apply sqrt_le_of_square; lra.
Qed.
