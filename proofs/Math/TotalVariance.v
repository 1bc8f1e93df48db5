(** Summed along a discounted chain, a value's standard deviations are far below their worst case. *)
From Thesis Require Export Math.Chains Math.Spread.

Section Chain.
  Context {S : finite} {gamma : R} (gamma_range : 0 <= gamma < 1) (K : S -> distr S).

  (** Jensen's inequality: up to the factor [1 - gamma], a discounted sum is a mean. *)
  Lemma discounted_sqrt_le f s : (forall x, 0 <= f x) ->
    discounted gamma K (fun x => sqrt (f x)) s <= sqrt (discounted gamma K f s / (1 - gamma)).
  Proof.
    intros f_nonneg. destruct (discounted_as_mean gamma_range K (certainly s)) as [d d_mean].
    pose proof (Var_nonneg d (fun x => sqrt (f x))) as jensen.
    rewrite Var_as_moments, (E_ext _ _ f), !d_mean, !E_certainly in jensen by (intros; now apply pow2_sqrt).
    etransitivity; [apply Rle_abs |]. apply le_sqrt_of_square; [positivity |]. rewrite pow2_abs.
    clear_denominators. nra.
  Qed.

  Variables (V : S -> R) (bound : R).
  Hypotheses (V_nonneg : forall s, 0 <= V s) (residual : forall s, V s - gamma * E (K s) V <= bound).

  Lemma residual_bound_nonneg : 0 <= bound.
  Proof.
    generalize (residual (argmax V)), (V_nonneg (argmax V)), (E_le_maximum (K (argmax V)) V). unfold maximum.
    nra.
  Qed.

  (** The squares of [V - min V] telescope along the chain. *)
  Lemma discounted_variance_le s :
    gamma ^ 2 * discounted gamma K (fun x => Var (K x) V) s <= 2 * bound * span V / (1 - gamma).
  Proof.
    set (c := 2 * bound * span V / (1 - gamma)). pose proof residual_bound_nonneg as bound_nonneg.
    assert (c_eq : c - gamma * c = 2 * bound * span V) by (unfold c; field; lra).
    transitivity (c - (V s - minimum V) ^ 2); [| generalize (pow2_ge_0 (V s - minimum V)); lra].
    rewrite <- (discounted_scale gamma_range). revert s. apply (discounted_le gamma_range); intros s.
    rewrite E_minus, E_const, E_square_about. set (u := V s - minimum V). set (y := E (K s) V - minimum V).
    assert (u_range : 0 <= u <= span V) by (generalize (between_extremes V s); unfold u, span; lra).
    assert (one_step : u - gamma * y <= bound).
    { generalize (residual s), (le_minimum V 0 V_nonneg). unfold u, y. nra. }
    assert (u * (u - gamma * y) <= span V * bound) by (transitivity (u * bound); monotone).
    assert (0 <= gamma * (1 - gamma) * (Var (K s) V + y ^ 2) + (u - gamma * y) ^ 2) by positivity.
    lra.
  Qed.

  Theorem total_variance s :
    gamma * discounted gamma K (fun x => sd (K x) V) s <= sqrt (2 * bound * span V) / (1 - gamma).
  Proof.
    transitivity (gamma * sqrt (discounted gamma K (fun x => Var (K x) V) s / (1 - gamma))).
    { monotone. apply discounted_sqrt_le; intros; positivity. }
    rewrite <- (sqrt_pow2 gamma) at 1 by lra. rewrite <- (sqrt_pow2 (1 - gamma)) at 2 by lra.
    rewrite <- sqrt_mult_alt, <- sqrt_div_alt by positivity. monotone.
    transitivity (gamma ^ 2 * discounted gamma K (fun x => Var (K x) V) s / (1 - gamma)); [lra |].
    transitivity (2 * bound * span V / (1 - gamma) / (1 - gamma)); [| right; field; lra].
    monotone. apply discounted_variance_le.
  Qed.
End Chain.
