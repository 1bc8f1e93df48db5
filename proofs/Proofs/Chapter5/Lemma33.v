(** Both divergences between two coins are below one chi-square. *)
From Thesis Require Export Math.Divergence.
From Thesis Require Import Math.Exponential Statements.Chapter5.DiscountedLowerBound.

(** Open the gap between the coins from their midpoint [a], and apply the mean value theorem. *)
Lemma coin_kl_asymmetry p q : 0 < q < p -> p < 1 -> 1 <= p + q -> coin_kl p q <= coin_kl q p.
Proof.
  intros q_range p_small upper_half. set (a := (p + q) / 2).
  set (f t := a * (ln (a + t) - ln (a - t)) - (1 - a) * (ln (1 - a + t) - ln (1 - a - t))).
  set (slope t := 2 * t ^ 2 * (2 * a - 1) / ((a + t) * (a - t) * (1 - a + t) * (1 - a - t))).
  destruct (MVT_cor2 f (fun t => - slope t) 0 (p - a)) as (t & rise & t_range); [unfold a; lra | |].
  - intros t t_range. unfold f, slope. differentiate; try field; unfold a in *; lra.
  - assert (falls : 0 <= slope t * (p - a)) by (unfold slope, a in *; positivity).
    unfold f in rise. rewrite !Rplus_0_r, !Rminus_0_r in rise.
    replace (a + (p - a)) with p in rise by ring. replace (1 - a - (p - a)) with (1 - p) in rise by ring.
    replace (a - (p - a)) with q in rise by (unfold a; field).
    replace (1 - a + (p - a)) with (1 - q) in rise by (unfold a; field).
    unfold coin_kl. rewrite !ln_div by lra. unfold a in *. lra.
Qed.

Theorem shi_lem_33 : Statements.lemma_33.
Proof.
  intros p q q_large p_range. rewrite coin_chi_square_eq by lra. repeat split.
  - apply coin_kl_asymmetry; lra.
  - apply coin_kl_le; lra.
  - field. lra.
Qed.

Example shi_lem_33_witness : coin_kl (3 / 4) (1 / 2) <= 1 / 3.
Proof. destruct (shi_lem_33 (3 / 4) (1 / 2)); lra. Qed.
