(** A count of independent events is within a few square roots of its mean. *)
From Thesis Require Export Math.Concentration Math.Logs.

Definition near_mean (L m count : R) : Prop := Rabs (count - m) <= 2 * sqrt (m * L) + L.

Theorem count_near_mean {X} (d : distr X) (n : nat) f L : 0 <= L -> likely d 0 (fun x => 0 <= f x <= 1) ->
  likely (iid d n) (2 * exp (- L)) (fun xs => near_mean L (n * E d f) (sum xs f)).
Proof.
  intros L_nonneg f_range. set (g x := Rmax 0 (Rmin (f x) 1)).
  assert (agree : forall x, 0 <= f x <= 1 -> f x = g x)
    by (intros; unfold g; rewrite Rmin_left, Rmax_right; lra).
  assert (g_range : forall x, 0 <= g x <= 1) by (intros; unfold g, Rmax, Rmin; repeat destruct Rle_dec; lra).
  pose proof (E_range d g_range) as mean_range.
  assert (side : forall c, c = 1 \/ c = -1 -> likely (iid d n) (exp (- L)) (fun xs =>
    \sum_(x in xs) c * g x - n * E[x ~ d](c * g x) <= sqrt (2 * (n * E d g) * L) + 1 / 3 * L)).
  { intros c sign. apply bernstein_sum.
    - intros x. rewrite E_scale. specialize (g_range x). destruct sign as [-> | ->]; lra.
    - rewrite Var_as_moments. enough (E[x ~ d]((c * g x) ^ 2) <= E d g) by nra.
      apply E_le; intros x. specialize (g_range x). destruct sign as [-> | ->]; nra. }
  apply (likely_given (iid_sure d n _ f_range)).
  apply (likely_impl (likely_and (side 1 (or_introl eq_refl)) (side (-1) (or_intror eq_refl)))); [lra |].
  intros xs close in_range. rewrite Forall_forall in in_range. rewrite !sum_scale, !E_scale in close.
  rewrite (E_ext_sure f_range agree), (sum_ext xs f g) by auto. apply Rabs_le_iff.
  enough (sqrt (2 * (n * E d g) * L) <= 2 * sqrt (n * E d g * L)) by lra.
  assert (product : 0 <= n * E d g * L) by positivity.
  apply sqrt_le_of_square; [positivity |]. rewrite Rpow_mult_distr, pow2_sqrt; lra.
Qed.

Lemma near_large_mean L m count : 0 <= L -> 400 * L <= m -> near_mean L m count -> 0.89 * m <= count.
Proof.
  intros L_nonneg m_large close%Rabs_le_iff. enough (sqrt (m * L) <= m / 20) by lra.
  apply sqrt_le_of_square; nra.
Qed.
