(** Lemma 5.A: the mean penalty along the target policy. *)
From Thesis Require Export Math.Coverage.
From Thesis Require Import Statements.Chapter5.Coverage.

(** The converse of [sqrt_le_mean]: the best weight gives the root. *)
Lemma le_root_of_means x a b :
  0 <= a -> 0 <= b -> (forall l, 0 < l -> x <= (a / l + l * b) / 2) -> x <= sqrt (a * b).
Proof.
  intros a_nonneg b_nonneg means.
  destruct (Rle_dec x 0) as [small | x_pos]; [generalize (sqrt_pos (a * b)); lra |].
  apply le_sqrt_of_square; [lra |]. destruct b_nonneg as [b_pos | <-].
  - specialize (means (x / b) ltac:(positivity)).
    replace (a / (x / b) + x / b * b) with (a * b / x + x) in means by (field; lra).
    replace (a * b) with (a * b / x * x) by (field; lra). nra.
  - specialize (means ((a + 1) / x) ltac:(positivity)).
    enough (a / ((a + 1) / x) <= x) by lra. replace (a / _) with (a * x / (a + 1)) by (field; lra).
    clear_denominators. lra.
Qed.

Theorem book_5_a : Statements.lemma_5_a.
Proof.
  intros S A d pi_star d_star d_b C y on_path pairs_covered.
  pose proof (covered_states d pi_star _ _ _ on_path pairs_covered) as covered. split.
  { exists (argmax d). specialize (covered (argmax d)).
    rewrite Rmin_right in covered by apply some_state_common.
    transitivity (#|S| * (1 / #|S|)); [apply Req_le; field; positivity | rewrite Rmult_assoc; now monotone]. }
  intros b v alpha beta alpha_nonneg beta_nonneg v_nonneg b_le.
  assert (C_pos : 0 < C) by (apply (coefficient_pos d y); [intros; apply mass_nonneg | exact covered]).
  enough (E d b - beta * (2 * #|S| * C) <= sqrt (alpha * (2 * #|S| * C) * E d v)) by lra.
  apply le_root_of_means; [positivity | now apply E_at_least |]. intros l l_pos.
  enough (mean_le : E[s ~ d](b s - l / 2 * v s) <= (alpha / l / 2 + beta) * (2 * #|S| * C))
    by (rewrite E_minus, E_scale in mean_le; lra).
  apply (coverage d y); [exact C_pos | positivity | exact covered |]. intros s y_pos.
  specialize (b_le s y_pos). replace (alpha * v s / y s) with (alpha / y s * v s) in b_le by lra.
  generalize (sqrt_le_mean (alpha / y s) (v s) l ltac:(positivity) (v_nonneg s) l_pos). lra.
Qed.

Example book_5_a_witness (d : distr two) : E[s ~ d](1 / all_pairs (s, true)) <= 8.
Proof.
  destruct (book_5_a two two d (fun _ => true) (fun x => d (fst x)) all_pairs 2 (fun _ => eq_refl)
    (all_pairs_cover _))
    as [_ mean_le].
  etransitivity; [apply (mean_le _ (fun _ => 0) 0 1); try (intros; lra) |].
  - intros s _. rewrite <- (Rplus_0_l (1 / _)) at 1. apply Rplus_le_compat_r, sqrt_pos.
  - rewrite !Rmult_0_l, sqrt_0. cbn. lra.
Qed.
