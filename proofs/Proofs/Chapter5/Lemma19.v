(** Lemma 19: a pair that is likely enough is seen often. *)
From Thesis Require Import Math.Counts Math.Coverage Statements.Chapter5.Counts Proofs.Tools.Concentration.

(** The risk is in proportion to the mean count, so that a union bound costs [N] and not the number
    of pairs. *)
Lemma seen_often {X} (d : distr X) (N : nat) L x : 1 / 8 <= L ->
  likely (iid d N) (N * exp (- L) * d x) (fun xs => N * d x / 12 <= Rmax (occurrences xs x) (2 / 3 * L)).
Proof.
  intros L_large. destruct (Rle_dec (N * d x) (8 * L)) as [rare | common].
  { apply likely_always; [positivity |]. intros xs. etransitivity; [| apply Rmax_r]. lra. }
  destruct (book_t_f _ d (fun y => indicator (y = x)) (11 / 12) N) as [lower _];
    [intros y; case_indicators; lra | lra |].
  apply (likely_impl (as_likely lower)); clear lower.
  - change (E d _) with (d x). transitivity (1 * exp (- L)); [rewrite Rmult_1_l; monotone |].
    transitivity (N * d x * exp (- L)); monotone.
  - intros xs. cbv beta. change (E d _) with (d x). rewrite <- occurrences_as_sum. intros often.
    etransitivity; [| apply Rmax_l]. lra.
Qed.

Theorem shi_lem_19 : Statements.lemma_19.
Proof.
  intros S A d_b N delta delta_range N_large. apply Rle_ge. set (L := ln (N / delta)).
  assert (L_large : 1 / 8 <= L).
  { enough (ln 2 <= L) by (generalize ln_2_range; lra). apply ln_le; [lra | clear_denominators; lra]. }
  eapply likely_impl.
  - exact (union_bound S _ _ (fun s _ => union_bound A _ _ (fun a _ => seen_often d_b N L (s, a) L_large))).
  - cbv beta. rewrite (sum_ext _ _ _ (fun s _ => sum_scale A _ (fun a => d_b (s, a)))), sum_scale,
      pair_mass_total.
    unfold L. rewrite exp_neg_ln by positivity. apply Req_le. field. lra.
  - intros pairs often s a. apply Rle_ge, often; apply complete.
Qed.

(** Of 1000 pairs drawn evenly, each of the four is seen at least 20 times. *)
Example shi_lem_19_witness : exists N : nat,
  Pr[pairs ~ iid all_pairs N](forall s a, 20 <= occurrences pairs (s, a)) >= 9 / 10.
Proof.
  destruct (power_of_ten 3) as [N N_eq]. exists N. replace (9 / 10) with (1 - 1 / 10) by lra.
  apply Rle_ge. eapply likely_impl; [apply Rge_le, (shi_lem_19 two two all_pairs N (1 / 10)); lra | lra |].
  intros pairs often s a. specialize (often s a). rewrite all_pairs_mass in often.
  assert (L_small : ln (N / (1 / 10)) <= 14) by (etransitivity; [apply (ln_le_digits _ 14) | cbn]; lra).
  revert often. apply Rmax_case; lra.
Qed.
