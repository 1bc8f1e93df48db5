(** Lemmas 56 and 57, and Proposition 7.A. *)
From Thesis Require Export Math.KL.
From Thesis Require Import Statements.Chapter7.Dual.

Lemma kl_dual_limit {S : finite} sigma (p : distr S) V e : 0 < sigma -> 0 < e ->
  exists small, 0 < small /\ forall l, 0 < l <= small -> Rabs (kl_dual sigma p V l - least_value p V) <= e.
Proof.
  intros sigma_pos e_pos. set (c := ln Pr[s ~ p](V s = least_value p V)).
  exists (e / (Rabs c + sigma)). split; [positivity |]. intros l [l_pos l_small].
  pose proof (kl_dual_near_zero sigma p V l l_pos) as near. fold c in near.
  assert (l * (Rabs c + sigma) <= e).
  { transitivity (e / (Rabs c + sigma) * (Rabs c + sigma)); [monotone | apply Req_le; field; positivity]. }
  apply Rabs_le_iff. generalize (proj1 (Rabs_le_iff c _) (Rle_refl _)). nra.
Qed.

Lemma best_case {S : finite} sigma (p : distr S) V : 0 < sigma ->
  \sup_(q | KL sigma p q) E q V = \inf_(l | 0 < l) (l * ln E[s ~ p](exp (V s / l)) + l * sigma).
Proof.
  intros sigma_pos. set (W s := -1 * V s).
  destruct (strong_duality sigma sigma_pos p W) as (q & l & in_ball & l_nonneg & worst_eq & dual_eq).
  assert (mirror : forall k, 0 < k -> k * ln E[s ~ p](exp (V s / k)) + k * sigma = - kl_dual sigma p W k).
  { intros k k_pos. unfold kl_dual, W. destruct Rle_dec; [lra |].
    rewrite (E_ext p (fun s => exp (- (-1 * V s) / k)) (fun s => exp (V s / k))); [ring |].
    intros s. f_equal. lra. }
  assert (opposite : forall d : distr S, E d W = -1 * E d V) by (intros d; apply E_scale).
  rewrite opposite in worst_eq, dual_eq. rewrite (supremum_attained q in_ball).
  2: { intros other below%(worst_le p other W). rewrite opposite in below. lra. }
  symmetry. apply infimum_eq.
  - intros k k_pos. rewrite mirror by lra. generalize (weak_duality sigma sigma_pos p W k). lra.
  - intros e e_pos. destruct l_nonneg as [l_pos | <-]; [exists l; rewrite mirror; lra |].
    destruct (kl_dual_limit sigma p W e sigma_pos e_pos) as (k & k_pos & near). exists k.
    specialize (near k ltac:(lra)). apply Rabs_le_iff in near. rewrite kl_dual_zero in dual_eq.
    rewrite mirror; lra.
Qed.

Theorem shi_lem_56 : Statements.lemma_56.
Proof.
  intros S sigma p V sigma_pos. split; [now apply best_case |]. split; [now apply weak_duality |].
  destruct (strong_duality sigma sigma_pos p V) as (q & l & in_ball & l_nonneg & worst_eq & dual_eq).
  split; [exists l; lra | now exists q].
Qed.

Theorem shi_lem_57 : Statements.lemma_57.
Proof.
  intros S sigma M p V best sigma_pos V_range best_nonneg is_best.
  pose proof (is_best 0 (Rle_refl 0)) as above_least. rewrite kl_dual_zero in above_least. repeat split.
  - destruct (least_value_attained p V) as (s & _ & least_eq). generalize (V_range s), (E_range p V_range).
    intros least_range mean_range. clear_denominators. destruct best_nonneg as [best_pos | <-]; [| lra].
    generalize (kl_dual_le_mean sigma p V best best_pos). lra.
  - intros ->. apply Rnot_lt_ge. intros (l & l_pos & better)%(kl_dual_above_least sigma).
    specialize (is_best l). rewrite kl_dual_zero in is_best. lra.
  - intros large. generalize (kl_dual_below_least sigma sigma_pos p V best). lra.
  - intros e. now apply kl_dual_limit.
Qed.

Theorem book_7_a : Statements.proposition_7_a.
Proof.
  intros S sigma t a b p p_hat V sigma_pos t_pos close V_range. pose proof (Rmax_l 2 sigma) as two_le.
  assert (one_side : forall row near : distr S, (forall s, Rabs (near s - row s) <= t * row s) ->
    worst (KL sigma) row V - worst (KL sigma) near V <= t * (b - a) / Rmax 2 sigma).
  { intros row near is_near.
    destruct (nearby_dual sigma sigma_pos row V near t a b t_pos is_near V_range) as (l & l_nonneg & gap).
    apply (shi_lem_56 S sigma near V sigma_pos) in l_nonneg. clear_denominators. nra. }
  apply Rabs_le_iff. generalize (one_side p p_hat), (one_side p_hat p). intros down up. split.
  - enough (forall s, Rabs (p_hat s - p s) <= t * p s) as ?%down by lra.
    intros s. etransitivity; [apply close | monotone; apply Rmin_l].
  - apply up; intros s. rewrite Rabs_minus_sym. etransitivity; [apply close | monotone; apply Rmin_r].
Qed.

(** A coin with the chance [x] of paying 1. *)
Definition bet (x : R) : distr two := coin x true false.
Definition prize (won : two) : R := if won then 1 else 0.

Lemma bet_mass x (won : two) : 0 <= x <= 1 -> bet x won = if won then x else 1 - x.
Proof.
  intros x_range. unfold mass, Pr, bet. rewrite E_coin by lra.
  destruct won; case_indicators; congruence || lra.
Qed.

Example shi_lem_56_witness :
  exists q, KL (1 / 10) (bet (1 / 2)) q /\ E q prize = worst (KL (1 / 10)) (bet (1 / 2)) prize.
Proof. apply shi_lem_56. lra. Qed.

Example shi_lem_57_witness :
  exists l, 0 <= l <= 10 /\ kl_dual (1 / 10) (bet (1 / 2)) prize l = worst (KL (1 / 10)) (bet (1 / 2)) prize.
Proof.
  destruct (shi_lem_56 two (1 / 10) (bet (1 / 2)) prize) as (_ & below & (l & l_nonneg & best) & _); [lra |].
  exists l. enough (l <= 1 / (1 / 10)) by lra.
  apply (shi_lem_57 two (1 / 10) 1 (bet (1 / 2)) prize); try lra; [intros [|]; cbn; lra | now rewrite best].
Qed.

Example book_7_a_witness :
  Rabs (worst (KL (1 / 10)) (bet (51 / 100)) prize - worst (KL (1 / 10)) (bet (1 / 2)) prize) <= 1 / 80.
Proof.
  etransitivity; [apply (book_7_a two _ (1 / 40) 0 1); try lra | rewrite Rmax_left; lra].
  - intros won. rewrite !bet_mass by lra. apply Rabs_le_iff, Rmin_case; destruct won; lra.
  - intros [|]; cbn; lra.
Qed.
