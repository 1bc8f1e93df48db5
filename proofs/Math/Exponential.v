(** The exponential moments of one bounded draw: Hoeffding's lemma and Bernstein's. *)
From Thesis Require Export Math.Expectation.

Lemma derivative_eq f x a b : derivable_pt_lim f x a -> a = b -> derivable_pt_lim f x b.
Proof. now intros derivative <-. Qed.

(** [differentiate] turns [derivable_pt_lim f x b] into side conditions and an equation for [b]. *)
Ltac differentiate_step :=
  lazymatch goal with
  | |- derivable_pt_lim ?function _ _ =>
    lazymatch function with
    | fun _ => ?c => apply derivable_pt_lim_const
    | fun y => y => apply derivable_pt_lim_id
    | exp => apply derivable_pt_lim_exp
    | fun y => exp y => apply derivable_pt_lim_exp
    | fun y => @?f y + @?g y => apply (derivable_pt_lim_plus f g)
    | fun y => @?f y - @?g y => apply (derivable_pt_lim_minus f g)
    | fun y => @?f y * @?g y => apply (derivable_pt_lim_mult f g)
    | fun y => @?f y / @?g y => apply (derivable_pt_lim_div f g)
    | fun y => ln (@?f y) => apply (derivable_pt_lim_comp f ln); [| apply derivable_pt_lim_ln]
    end
  end.
Ltac differentiate := eapply derivative_eq; [repeat differentiate_step |]; unfold Rsqr; cbv beta.

Lemma convex_nonneg f f' f'' :
  (forall x, derivable_pt_lim f x (f' x)) -> (forall x, derivable_pt_lim f' x (f'' x)) ->
  f 0 = 0 -> f' 0 = 0 -> (forall x, 0 <= f'' x) -> forall x, 0 <= f x.
Proof.
  intros slope curvature f_0 f'_0 convex x. destruct (Rtotal_order x 0) as [sign | [-> | sign]]; [| lra |].
  all: destruct (MVT_cor2 f f' _ _ sign (fun c _ => slope c)) as (c & f_eq & c_above & c_below).
  - destruct (MVT_cor2 f' f'' _ _ c_below (fun c _ => curvature c)) as (e & f'_eq & _).
    specialize (convex e). assert (f' c <= 0); nra.
  - destruct (MVT_cor2 f' f'' _ _ c_above (fun c _ => curvature c)) as (e & f'_eq & _).
    specialize (convex e). assert (0 <= f' c); nra.
Qed.

Lemma exp_bernstein x : (1 - x / 3) * (exp x - 1 - x) <= x ^ 2 / 2.
Proof.
  enough (0 <= x * x / 2 - (1 - x / 3) * (exp x - 1 - x)) by lra. revert x.
  apply (convex_nonneg _ (fun x => (2 + x - (2 - x) * exp x) / 3) (fun x => (1 - (1 - x) * exp x) / 3)).
  1, 2: intros x; differentiate; lra || field.
  1, 2: rewrite exp_0; lra.
  intros x. assert (inverse : exp (- x) * exp x = 1) by (rewrite <- exp_plus, Rplus_opp_l; apply exp_0).
  generalize (exp_ineq1_le (- x)), (exp_pos x). nra.
Qed.

Lemma exp_hoeffding p u : 0 <= p <= 1 -> 1 - p + p * exp u <= exp (p * u + u ^ 2 / 8).
Proof.
  intros p_range.
  assert (mean_pos : forall v, 0 < 1 - p + p * exp v) by (intros v; generalize (exp_pos v); nra).
  rewrite <- (exp_ln _ (mean_pos u)). apply exp_le.
  enough (0 <= p * u + u * u / 8 - ln (1 - p + p * exp u)) by lra. revert u.
  apply (convex_nonneg _ (fun u => p + u / 4 - p * exp u / (1 - p + p * exp u))
                         (fun u => (p * exp u / (1 - p + p * exp u) - 1 / 2) ^ 2)).
  1, 2: intros u; specialize (mean_pos u); differentiate; try lra; field; lra.
  1, 2: rewrite exp_0; replace (1 - p + p * 1) with 1 by ring; rewrite ?ln_1; lra.
  intros u. positivity.
Qed.

Lemma exp_chord t u : 0 <= t <= 1 -> exp (t * u) <= 1 - t + t * exp u.
Proof.
  intros t_range. assert (tangent : forall y, exp (t * u) * (1 + (y - t * u)) <= exp y).
  { intros y. replace y with (t * u + (y - t * u)) at 2 by ring. rewrite exp_plus. monotone.
    apply exp_ineq1_le. }
  generalize (tangent 0), (tangent u). rewrite exp_0.
  intros at_0%(Rmult_le_compat_l (1 - t)) at_u%(Rmult_le_compat_l t); lra.
Qed.

Section OneDraw.
  Context {X : Type} (d : distr X).

  Lemma mgf_shift f c : E[x ~ d](exp (f x)) <= exp c -> E[x ~ d](exp (f x - c)) <= 1.
  Proof.
    intros mgf. rewrite (E_ext _ _ (fun x => exp (- c) * exp (f x))).
    - rewrite E_scale, <- exp_0, <- (Rplus_opp_l c), exp_plus. monotone.
    - intros x. rewrite <- exp_plus. f_equal. ring.
  Qed.

  Lemma mgf_hoeffding f a b l :
    (forall x, a <= f x <= b) -> E[x ~ d](exp (l * (f x - E d f))) <= exp (l ^ 2 * (b - a) ^ 2 / 8).
  Proof.
    intros f_range. pose proof (E_range d f_range) as mean_range. destruct (Req_dec a b) as [<- | a_ne_b].
    { apply E_at_most; intros x. specialize (f_range x). replace (f x) with (E d f) by lra. apply exp_le.
      lra. }
    set (t := fun x => / (b - a) * (f x - a)). set (u := l * (b - a)).
    assert (t_range : forall x, 0 <= t x <= 1).
    { intros x. specialize (f_range x). replace (t x) with ((f x - a) / (b - a)) by (unfold t; lra).
      split; [positivity | clear_denominators; lra]. }
    rewrite (E_ext _ _ (fun x => exp (- (E d t * u)) * exp (t x * u))).
    2: { intros x. rewrite <- exp_plus. f_equal. unfold t, u. rewrite E_scale, E_minus, E_const.
         change (fun x => f x) with f. field. lra. }
    replace (l ^ 2 * _ / 8) with (- (E d t * u) + (E d t * u + u ^ 2 / 8)) by (unfold u; field).
    rewrite E_scale, exp_plus. monotone. etransitivity; [| apply exp_hoeffding, E_range, t_range].
    transitivity E[x ~ d](1 + (exp u - 1) * t x); [| rewrite E_plus, E_scale, E_const; lra].
    apply E_le; intros x. generalize (exp_chord _ u (t_range x)). lra.
  Qed.

  (** The usual [l < 3 / b] is written [l = 1 / (u + b / 3)], for any [u > 0]. *)
  Lemma mgf_bernstein f b u :
    0 <= b -> 0 < u -> (forall x, f x <= b) ->
    E[x ~ d](exp ((f x - E d f - E[y ~ d](f y ^ 2) / (2 * u)) / (u + b / 3))) <= 1.
  Proof.
    intros b_nonneg u_pos f_le. set (l := / (u + b / 3)).
    assert (l_pos : 0 < l) by (apply Rinv_0_lt_compat; lra).
    assert (l_eq : l * (u + b / 3) = 1) by (unfold l; field; lra).
    rewrite (E_ext _ _ (fun x => exp (l * f x - (l * E d f + l / (2 * u) * E[y ~ d](f y ^ 2))))).
    2: { intros x. f_equal. unfold l. field. lra. }
    apply mgf_shift. etransitivity; [| apply exp_ineq1_le].
    transitivity E[x ~ d](1 + l * f x + l / (2 * u) * f x ^ 2); [| rewrite !E_plus, !E_scale, E_const; lra].
    apply E_le; intros x. assert (slack : l * u <= 1 - l * f x / 3) by (specialize (f_le x); nra).
    enough (exp (l * f x) - 1 - l * f x <= l / (2 * u) * f x ^ 2) by lra.
    apply (Rmult_le_reg_l (l * u)); [positivity |].
    replace (l * u * (l / _ * _)) with ((l * f x) ^ 2 / 2) by (field; lra).
    etransitivity; [| apply exp_bernstein]. generalize (exp_ineq1_le (l * f x)); intros tangent. monotone.
  Qed.
End OneDraw.
