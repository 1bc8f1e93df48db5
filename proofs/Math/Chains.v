(** The discounted sum of [f] along a chain [K] is the one solution of [x = f + gamma K x]. *)
From Thesis Require Export Definitions.Discounted Math.Contraction.

Lemma linear_discounts {S} gamma (K : S -> distr S) f :
  0 <= gamma -> discounts gamma (fun V s => f s + gamma * E (K s) V).
Proof. intros gamma_nonneg V W c _ V_le s. apply (E_shift (K s)) in V_le. nra. Qed.

Section Chain.
  Context {S : finite} {gamma : R} (gamma_range : 0 <= gamma < 1) (K : S -> distr S).
  Implicit Types f g V : S -> R.
  Let contracts f := linear_discounts gamma K f (proj1 gamma_range).

  Lemma E_after_last t s V : E (after K t.+1 s) V = E[s' ~ after K t s](E (K s') V).
  Proof.
    revert s. induction t as [| t IH]; intros s.
    - cbn [after]. rewrite E_bind, E_certainly. apply E_ext; intros s'. apply E_certainly.
    - change (after K t.+1.+1 s) with (bind (K s) (after K t.+1)). rewrite E_bind, (E_ext _ _ _ IH).
      symmetry. apply E_bind.
  Qed.

  (** The partial sums telescope. *)
  Lemma sums_converge f V s : (forall s, V s = f s + gamma * E (K s) V) ->
    Un_cv (fun n => \sum_(t in seq 0 n) gamma ^ t * E (after K t s) f) (V s).
  Proof.
    intros V_eq. apply (converges_geometrically _ _ gamma (norm V)); [easy | positivity |]. intros n.
    replace (_ - V s) with (- (gamma ^ n * E (after K n s) V)).
    - rewrite Rabs_Ropp, Rabs_mult, Rabs_pos_eq by positivity. monotone.
      apply Rabs_le_iff, E_range, norm_range.
    - induction n as [| n IH]; [cbn [after seq sum pow]; rewrite E_certainly; ring |].
      rewrite (E_ext _ _ _ V_eq), E_plus, E_scale in IH. rewrite seq_S, sum_app, E_after_last.
      cbn [sum pow Nat.add]. lra.
  Qed.

  Theorem discounted_unique f V :
    (forall s, V s = f s + gamma * E (K s) V) -> forall s, discounted gamma K f s = V s.
  Proof. intros V_eq s. now apply series_eq, sums_converge. Qed.

  Theorem discounted_step f s : discounted gamma K f s = f s + gamma * E (K s) (discounted gamma K f).
  Proof.
    destruct (fixed_point_exists gamma_range (contracts f)) as [V V_eq].
    now rewrite (E_ext _ _ _ (discounted_unique f V V_eq)), (discounted_unique f V V_eq).
  Qed.

  Lemma discounted_le f V :
    (forall s, f s + gamma * E (K s) V <= V s) -> forall s, discounted gamma K f s <= V s.
  Proof. apply (compare gamma_range (contracts f)). intros s. apply Req_le, discounted_step. Qed.

  Lemma le_discounted f V :
    (forall s, V s <= f s + gamma * E (K s) V) -> forall s, V s <= discounted gamma K f s.
  Proof.
    intros V_le. apply (compare gamma_range (contracts f)); [exact V_le |].
    intros s. apply Req_le_sym, discounted_step.
  Qed.

  Lemma discounted_monotone f g s :
    (forall s, f s <= g s) -> discounted gamma K f s <= discounted gamma K g s.
  Proof. intros f_le. apply discounted_le; intros x. rewrite (discounted_step g x). monotone. apply f_le. Qed.

  Lemma discounted_ext f g s : (forall s, f s = g s) -> discounted gamma K f s = discounted gamma K g s.
  Proof. intros f_eq. apply discounted_unique; intros x. rewrite f_eq. apply discounted_step. Qed.

  Lemma discounted_const c s : discounted gamma K (fun _ => c) s = c / (1 - gamma).
  Proof. apply (discounted_unique _ (fun _ => c / (1 - gamma))); intros x. rewrite E_const. field. lra. Qed.

  Lemma discounted_range {f a b} s :
    (forall s, a <= f s <= b) -> a / (1 - gamma) <= discounted gamma K f s <= b / (1 - gamma).
  Proof. intros f_range. rewrite <- !(discounted_const _ s). split; apply discounted_monotone, f_range. Qed.

  Lemma discounted_plus f g s :
    discounted gamma K (fun x => f x + g x) s = discounted gamma K f s + discounted gamma K g s.
  Proof.
    revert s. apply discounted_unique; intros s. rewrite E_plus, (discounted_step f s), (discounted_step g s).
    ring.
  Qed.

  Lemma discounted_scale c f s : discounted gamma K (fun x => c * f x) s = c * discounted gamma K f s.
  Proof. revert s. apply discounted_unique; intros s. rewrite E_scale, (discounted_step f s). ring. Qed.

  Lemma discounted_as_sum f s :
    discounted gamma K f s = \sum_(x in S) f x * discounted gamma K (fun y => indicator (y = x)) s.
  Proof.
    revert s. apply discounted_unique; intros s.
    rewrite <- (E_certainly s f), E_as_sum, E_sum, <- sum_scale, <- sum_plus. apply sum_ext; intros x _.
    unfold mass, Pr. rewrite E_certainly, E_scale, (discounted_step _ s). ring.
  Qed.

  (** Up to the factor [1 - gamma], a discounted sum is a mean, so that every rule of [E] applies to it. *)
  Theorem discounted_as_mean (rho : distr S) :
    exists d : distr S, forall f, E d f = (1 - gamma) * E rho (discounted gamma K f).
  Proof.
    set (w := fun x => (1 - gamma) * E rho (discounted gamma K (fun y => indicator (y = x)))).
    assert (weighs : forall f, \sum_(x in S) w x * f x = (1 - gamma) * E rho (discounted gamma K f)).
    { intros f. rewrite (E_ext _ _ _ (discounted_as_sum f)), E_sum, <- sum_scale.
      apply sum_ext; intros x _. rewrite E_scale. unfold w. ring. }
    destruct (distr_of_masses w) as [d d_eq].
    - intros x. apply Rmult_le_pos; [lra |]. apply E_at_least, le_discounted; intros s.
      rewrite E_const. case_indicators; lra.
    - rewrite (sum_ext _ _ (fun x => w x * 1)), weighs, (E_ext _ _ _ (discounted_const 1)), E_const.
      all: intros; field; lra.
    - exists d. intros f. rewrite <- weighs, E_as_sum. apply sum_ext; intros x _. now rewrite d_eq.
  Qed.
End Chain.
