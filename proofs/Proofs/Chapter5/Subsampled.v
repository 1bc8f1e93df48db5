(** Whatever is likely for independent samples with enough counts is likely for the subsampled episodes. *)
From Thesis Require Export Proofs.Chapter5.Quota.

Section Subsampled.
  Context {S A : finite} {H : nat} (M : mdp S A H) (rho : distr S) (pi : policy S A) (K : nat) (delta : R).
  Hypotheses (delta_range : 0 < delta < 1) (K_large : 1 <= K).
  Local Notation d_b := (pair_occupancy M rho pi).
  Let L := ln (K * H * #|S| / delta).

  Lemma sample_sizes N :
    likely (sample M N) 0 (fun D => for_all h in range 1 H, for_all s in S, for_all a in A, length (D h s a)
      = N h s a).
  Proof.
    apply (sure_entries (fun h T => for_all s in S, for_all a in A, length (T s a) = N h s a)); intros h _.
    apply stacks_sizes.
  Qed.

  (** Draw all the actions first. Given their counts, the next states are independent. *)
  Lemma fresh_as_sample n f :
    E[table ~ fresh_visits M pi n](f (by_action table))
    = E[actions ~ stacks (range 1 H) S pi n](E (sample M (fun h s => occurrences (actions h s))) f).
  Proof.
    apply (independent_stages (fun _ => []) (fun _ => []) (fun (row : S -> list (A * S)) s =>
      outcomes (row s)) (range 1 H) _ _
      (fun h actions => stacks S A (kernel M h) (fun s => occurrences (actions s)))); [apply seq_NoDup |].
    intros h _. apply (independent_stages [] [] (@outcomes A S) S _ _
      (fun s actions => independent [] A (fun a => iid (kernel M h s a) (occurrences actions a))));
        [apply distinct |].
    intros s _. apply grouped.
  Qed.

  (** (5.11b), and no step has more transitions than there are episodes. *)
  Definition adequate (N : nat -> S -> A -> nat) : Prop :=
    for_all h in range 1 H,
      (forall s a, K * d_b h (s, a) / 8 - 5 * sqrt (K * d_b h (s, a) * L) <= N h s a) /\
      \sum_(s in S) \sum_(a in A) N h s a <= K.

  Lemma quotas_total : likely (iid (episode M rho pi) K) 0 (fun episodes =>
    forall h, \sum_(s in S) round_down (quota H delta (aux_half episodes) h s) <= K).
  Proof.
    apply (likely_halves _ K 0 (fun aux => forall h, \sum_(s in S) round_down (quota H delta aux h s) <= K)).
    apply (likely_impl (visits_total M rho pi _)); [lra |]. intros paths total h.
    transitivity (\sum_(s in S) #|visits (concat paths) h s|);
      [| generalize (total h), (half_range K), (pos_INR (K / 2)); lra].
    apply sum_le; intros s _. etransitivity; [apply round_down_range, Rmax_r |].
    apply Rmax_lub; [| positivity]. set (root := sqrt _). enough (0 <= root) by lra. apply sqrt_pos.
  Qed.

  Variables (P : dataset S A -> Prop) (risk : R).
  Hypothesis risk_nonneg : 0 <= risk.
  Hypothesis given_counts : forall N, adequate N -> likely (sample M N) risk P.
  Let guarantee table := all_have_share M rho pi K delta (by_action table) -> P (by_action table).

  Lemma fresh_likely n :
    (forall h, \sum_(s in S) (n h s : nat) <= K) -> likely (fresh_visits M pi n) risk guarantee.
  Proof.
    intros total. unfold likely, Pr, guarantee.
    rewrite (fresh_as_sample n (fun D => indicator (all_have_share M rho pi K delta D -> P D))).
    rewrite <- (E_const (stacks (range 1 H) S pi n) (1 - risk)). apply (E_le_sure (stacks_sizes _ _ _ n)).
    intros actions sizes. set (N h s := occurrences (actions h s)).
    destruct (holds_spec (adequate N)) as [yes | no].
    { apply (likely_impl (given_counts N yes)); [lra | easy]. }
    apply (likely_impl (sample_sizes N)); [lra |]. intros D D_sizes shares. destruct no. intros h h_in. split.
    - intros s a. rewrite <- D_sizes by (exact h_in || apply complete). now apply shares.
    - etransitivity; [| apply (total h)]. apply sum_le; intros s s_in. unfold N.
      rewrite occurrences_total, sizes; auto. lra.
  Qed.

  (** Lemma 17 is used for the padded data, and Lemma 13 for the real ones. No step conditions on a filled
      quota. *)
  Theorem subsampled_likely : likely (subsampled M rho pi K delta) (5 * delta + risk) P.
  Proof.
    pose proof (Rge_le _ _ (shi_lem_13r S A H M rho pi K delta delta_range K_large)) as shares.
    unfold Pr in shares. rewrite <- (trial_kept M rho pi) in shares.
    assert (padded_likely : likely (trial M rho pi K delta) risk (fun x => guarantee (snd (snd x)))).
    { destruct (shi_lem_17 S A H M rho pi K delta delta_range) as [independent_samples _].
      pose proof (likely_same_law independent_samples
        (likely_after _ quotas_total (fun episodes => fresh_likely _))) as fresh.
      unfold likely, Pr, trial in *. rewrite E_in_turn in fresh. now rewrite E_in_turn. }
    enough (kept_likely : likely (trial M rho pi K delta) (5 * delta + risk) (fun x =>
      P (by_action (fst (snd x))))).
    { apply (Rle_trans _ _ _ kept_likely). apply Req_le. unfold Pr, subsampled.
      etransitivity; [apply (trial_kept M rho pi K delta (fun run => indicator (P (snd run)))) |].
      now rewrite E_in_turn, E_bind. }
    apply (likely_given (nothing_added M rho pi K delta)), (likely_impl (likely_and shares padded_likely));
      [lra |].
    intros x [holds_13 guaranteed] unpadded. rewrite unpadded in guaranteed; [apply guaranteed |].
    all: intros h h_in s; now apply holds_13.
  Qed.
End Subsampled.
