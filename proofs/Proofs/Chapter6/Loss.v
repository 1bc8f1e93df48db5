(** What Theorems 10 and 12 share: the split of the loss, the number of sweeps, and their logarithms. *)
From Thesis Require Export Proofs.Chapter6.LeaveOneOut Proofs.Chapter6.Span.

Lemma root_over_square L h n : 0 < h -> 0 < n -> sqrt (L / (h ^ 2 * n)) = sqrt (L / n) / h.
Proof.
  intros h_pos n_pos. replace (L / (h ^ 2 * n)) with (L / n / h ^ 2) by (field; lra).
  now rewrite (sqrt_div_alt _ (h ^ 2)), sqrt_pow2 by positivity.
Qed.

Lemma log_argument_ge (S A : finite) c n d :
  0 <= c -> 0 <= n -> 0 < d <= 1 -> c * n <= c * #|S| * #|A| * n / d.
Proof.
  intros c_nonneg n_nonneg d_range. generalize (card_ge_1 S), (card_ge_1 A); intros.
  transitivity (c * #|S| * #|A| * n / 1); [| monotone]. transitivity (c * 1 * 1 * n / 1); monotone.
Qed.

Lemma log_large (S A : finite) c n d : 16 <= c -> 1 <= n -> 0 < d <= 1 -> 2 <= ln (c * #|S| * #|A| * n / d).
Proof. intros c_large n_pos d_range. apply ln_ge_2. etransitivity; [| apply log_argument_ge]; nra. Qed.

Lemma log_le_thrice Y c y : y = c * Y -> 162 <= Y -> 0 < c <= 162 * Y -> ln y <= 3 * ln Y.
Proof.
  intros -> Y_large c_range. transitivity (ln (Y * Y * Y)); [monotone; nra |]. rewrite !ln_mult by positivity.
  lra.
Qed.

Section Loss.
  Context {S A : finite} {gamma : R} {U : ball S} (U_centred : centred U) (M : mdp S A gamma).
  Let gamma_range := discount_range M.

  Lemma optimal_choice : exists pi_star, robust_optimal U M (pure pi_star).
  Proof. eexists. now apply greedy_robust_optimal. Qed.

  (** (D.32). *)
  Lemma split_loss (M_hat : mdp S A gamma) pi_star pi a b : robust_optimal U M (pure pi_star) ->
    (forall s, robust_value U M (pure pi_star) s - robust_value U M_hat (pure pi_star) s <= a) ->
    (forall s, robust_value U M_hat (pure pi) s - robust_value U M (pure pi) s <= b) ->
    robust_loss U M pi <= a + robust_loss U M_hat pi + b.
  Proof.
    intros optimal first_gap second_gap. apply maximum_le; intros s. rewrite <- optimal.
    generalize (first_gap s), (second_gap s).
    generalize (robust_loss_range U_centred M_hat pi_star s), (robust_loss_range U_centred M_hat pi s). lra.
  Qed.

  Lemma enough_sweeps D (N T : nat) : 0 < gamma -> 1 <= N -> ln (N / (1 - gamma)) / (1 - gamma) <= T ->
    robust_loss U (estimated M D) (drvi U gamma (reward M) D T) <= 2 / N / (1 - gamma).
  Proof.
    intros gamma_pos N_pos T_large.
    assert (log_pos : 0 < ln (N / (1 - gamma))) by (apply ln_pos; clear_denominators; lra).
    destruct T as [| t];
      [enough (0 < ln (N / (1 - gamma)) / (1 - gamma)) by (cbn in T_large; lra); positivity |].
    destruct (shi_lem_41 _ _ _ M U D t U_centred) as (_ & eps_opt_le & loss_le).
    apply (pow_le_exp gamma) in T_large; [| positivity ..]. etransitivity; [exact loss_le |]. monotone.
    transitivity (2 * gamma * (gamma ^ t / (1 - gamma))); [monotone |].
    transitivity (2 * gamma ^ t.+1 / (1 - gamma)); [cbn [pow]; lra |].
    transitivity (2 * (1 / (N / (1 - gamma))) / (1 - gamma)); [monotone | right; field; lra].
  Qed.
End Loss.
