(** Lemma 35: a trajectory's quota can be filled, and keeps a share of each pair. *)
From Thesis Require Export Math.Process Proofs.Chapter5.Trajectory.
From Thesis Require Import Statements.Chapter5.Trajectory.

Theorem book_5_c : Statements.lemma_5_c.
Proof.
  intros S A gamma M pi mu t n start s a x t_large mixing x_large. now apply Rle_ge, count_near_stationary.
Qed.

Section Halves.
  Context {S A : finite} {gamma : R} (M : mdp S A gamma) (pi : policy S A) (mu : distr (S * A)) (t T : nat)
    (delta : R).
  Hypotheses (delta_range : 0 < delta <= 1 / 2) (t_large : 1 <= t) (mixing : mixes M pi mu t).
  Let ell := ln (#|S| * #|A| / delta).
  Let m s a := (T / 2)%nat * mu (s, a).
  Definition steady (log : list (S * A * S)) : Prop :=
    for_all s in S, for_all a in A, Rabs (#|outcomes log (s, a)| - m s a)
      <= 0.16 * m s a + 50 * t * (2 * ell).

  Lemma ratio_large : 2 <= #|S| * #|A| / delta.
  Proof. generalize (card_ge_1 S), (card_ge_1 A). intros S_large A_large. clear_denominators. nra. Qed.

  Lemma ell_large : 1 / 2 <= ell.
  Proof. generalize ln_2_range, (ln_le 2 _ ltac:(lra) ratio_large). fold ell. lra. Qed.

  Lemma steady_likely start : likely (trajectory M pi (T / 2) start) delta steady.
  Proof.
    pose proof ell_large as ell_ge.
    apply (likely_impl (a := \sum_(s in S) \sum_(a in A) 2 * exp (- (2 * ell))) (P := steady)); [| | easy].
    - apply union_bound; intros s _. apply union_bound; intros a _. apply Rge_le, book_5_c; auto. lra.
    - rewrite !sum_const. replace (- (2 * ell)) with (- ell + - ell) by ring. unfold ell.
      rewrite exp_plus, exp_neg_ln by positivity.
      transitivity (delta * (2 / (#|S| * #|A| / delta))); [apply Req_le; field; positivity |].
      transitivity (delta * (2 / 2)); [monotone; apply ratio_large | lra].
  Qed.

  Lemma both_steady start :
    likely (trajectory M pi T start) (2 * delta) (fun log => steady (first_half log) /\
      steady (second_half log)).
  Proof.
    replace (2 * delta) with (delta + delta) by ring. apply likely_and; unfold likely, Pr.
    - rewrite (E_trajectory_halves M pi T start (fun main _ => indicator (steady main))).
      etransitivity; [apply (steady_likely start) |]. apply E_le; intros main. rewrite E_const. lra.
    - rewrite (E_trajectory_halves M pi T start (fun _ aux => indicator (steady aux))).
      apply E_at_least; intros main. apply steady_likely.
  Qed.

  Lemma steady_fillable (k : nat) main aux :
    steady main -> steady aux -> 665 * t <= k -> fillable delta k main aux.
  Proof.
    intros main_steady aux_steady k_large s a. unfold markov_quota. fold ell.
    destruct Rle_dec; [positivity |].
    generalize (main_steady s (complete S s) a (complete A a)),
      (aux_steady s (complete S s) a (complete A a)).
    pose proof ell_large as ell_ge.
    assert (threshold : 0 <= 665 * t * ell <= k * ell) by (split; [positivity | monotone]).
    rewrite !Rabs_le_iff. lra.
  Qed.

  Lemma steady_share (k : nat) aux s a : steady aux -> k <= 665 * t ->
    T * mu (s, a) / 12 <= Rmax (round_down (markov_quota delta k aux s a)) (222 * t * ell).
  Proof.
    intros aux_steady k_small. destruct (Rle_dec (T * mu (s, a) / 12) (222 * t * ell)) as [rare | common].
    { etransitivity; [exact rare | apply Rmax_r]. }
    etransitivity; [| apply Rmax_l]. pose proof ell_large as ell_ge.
    assert (threshold : k * ell <= 665 * t * ell /\ 1 * (1 / 2) <= t * ell) by (split; monotone).
    assert (mu_range : 0 <= mu (s, a) <= 1) by apply mass_range.
    assert (m_large : T * mu (s, a) - 1 <= 2 * m s a)
      by (unfold m; generalize (half_range T); clear - mu_range; nra).
    pose proof (aux_steady s (complete S s) a (complete A a)) as close. apply Rabs_le_iff in close.
    unfold markov_quota. fold ell. destruct Rle_dec; [lra |].
    generalize (round_down_range (#|outcomes aux (s, a)| / 3) ltac:(positivity)). lra.
  Qed.
End Halves.

Theorem shi_lem_35 : Statements.lemma_35.
Proof.
  intros S A gamma M pi mu t T start delta delta_range t_large mixing. apply Rle_ge.
  destruct (Rle_dec delta (1 / 2)) as [small | large]; [| apply likely_trivial; lra].
  assert (delta_small : 0 < delta <= 1 / 2) by lra.
  apply (likely_impl (both_steady M pi mu t T delta delta_small t_large mixing start)); [lra |].
  intros log [main aux] k. split.
  - now apply (steady_fillable mu t T).
  - intros k_small s a. now apply Rle_ge, steady_share.
Qed.
