(** The pessimistic operator of Algorithm 11 keeps order and contracts, though its penalty depends on [V]. *)
From Thesis Require Export Definitions.DiscountedVILCB Math.Discounted.

(** Lowering [W] by [drop] takes at most [2 H] times the mean drop from its variance. *)
Lemma Var_after_drop {X} (d : distr X) V W c H : (forall x, 0 <= W x <= H) -> (forall x, V x <= W x + c) ->
  Var d W - Var d V <= 2 * H * (E d W + c - E d V).
Proof.
  intros W_range V_le. pose proof (E_range d W_range) as mean_range. set (drop := E d W + c - E d V).
  unfold Var. rewrite <- E_minus.
  transitivity E[x ~ d](2 * H * (W x + c - V x) - 2 * drop * (W x - E d W)).
  - apply E_le; intros x. generalize (W_range x), (V_le x); intros W_x V_x.
    enough (0 <= (W x + c - V x - drop) ^ 2 /\ 0 <= (H - (W x - E d W)) * (W x + c - V x))
      by (unfold drop in *; lra).
    split; positivity.
  - rewrite E_minus, !E_scale, !E_minus, E_plus, !E_const. unfold drop. lra.
Qed.

(** Above its floor [2 H u], the root [sqrt (u v)] has a slope of at most [1 / (4 H)]. *)
Lemma floored_root_slope H u v w e : 0 < H -> 0 <= u -> 0 <= v -> 0 <= w -> 0 <= e -> w - v <= 2 * H * e ->
  Rmax (sqrt (u * w)) (2 * H * u) <= Rmax (sqrt (u * v)) (2 * H * u) + e / 2.
Proof.
  intros H_pos u_nonneg v_nonneg w_nonneg e_nonneg w_le. set (m := Rmax (sqrt (u * v)) _).
  assert (floor : 2 * H * u <= m) by apply Rmax_r. assert (floor_nonneg : 0 <= 2 * H * u) by positivity.
  assert (root : u * v <= m ^ 2) by (rewrite <- (pow2_sqrt (u * v)) by positivity; monotone; apply Rmax_l).
  apply Rmax_lub; [apply sqrt_le_of_square |]; nra.
Qed.

Section Operator.
  Context {S A : finite} {gamma c_b L N : R} (r : S -> A -> R).
  Hypotheses (gamma_range : 1 / 2 <= gamma < 1) (c_b_pos : 0 < c_b) (L_pos : 0 < L) (N_pos : 0 < N).
  Hypothesis r_range : forall s a, 0 <= r s a <= 1.
  Local Notation H := (1 / (1 - gamma)).
  Local Notation b := (@penalty S gamma c_b L N).
  Local Notation T := (penalised gamma c_b L N r).
  Implicit Types (V W : S -> R) (D : dataset S A).

  Lemma horizon_facts : 2 <= H /\ gamma * H = H - 1.
  Proof. split; [clear_denominators; lra | field; lra]. Qed.

  Lemma penalty_range xs V : 5 / N <= b xs V <= H + 5 / N.
  Proof.
    destruct horizon_facts as [H_large _]. unfold penalty. destruct xs as [| x xs]; [lra |].
    set (m := Rmin _ _). enough (0 <= m <= H) by lra. split; [| apply Rmin_r].
    apply Rmin_glb; [| lra]. etransitivity; [apply sqrt_pos | apply Rmax_l].
  Qed.

  Lemma penalty_after_drop xs V W c : (forall s, 0 <= W s <= H) -> (forall s, V s <= W s + c) ->
    b xs W <= b xs V + (E (empirical xs) W + c - E (empirical xs) V) / 2.
  Proof.
    intros W_range V_le. pose proof (E_shift (empirical xs) V W c V_le) as mean_le.
    pose proof (Var_after_drop (empirical xs) V W c H W_range V_le) as Var_le.
    unfold penalty. destruct xs as [| x xs]; [lra |].
    apply (floored_root_slope H (c_b * (L / #|x :: xs|))) in Var_le; try positivity.
    revert Var_le. generalize (Rmax (sqrt (c_b * (L / #|x :: xs|) * Var (empirical (x :: xs)) W))
                                    (2 * H * (c_b * (L / #|x :: xs|)))).
    intros w. unfold Rmin. do 2 destruct Rle_dec; lra.
  Qed.

  Lemma penalised_shift D V W c s a : 0 <= c -> (forall s, 0 <= W s <= H) -> (forall s, V s <= W s + c) ->
    T D V s a <= T D W s a + gamma * c.
  Proof.
    intros c_nonneg W_range V_le. pose proof (penalty_after_drop (D s a) V W c W_range V_le) as b_le.
    apply (E_shift (empirical (D s a))) in V_le. unfold penalised, Rmax. do 2 destruct Rle_dec; nra.
  Qed.

  Lemma penalised_range D V c s a : 0 <= c -> (forall s, V s <= c) -> 0 <= T D V s a <= 1 + gamma * c.
  Proof.
    intros c_nonneg V_le%(E_at_most (empirical (D s a))). split; [apply Rmax_r |].
    assert (slack : 0 < 5 / N) by positivity.
    apply Rmax_lub; generalize (penalty_range (D s a) V), (r_range s a); nra.
  Qed.

  Lemma penalised_in_box D V s a : (forall s, 0 <= V s <= H) -> 0 <= T D V s a <= H.
  Proof.
    intros V_range. destruct horizon_facts as [H_large H_eq].
    generalize (penalised_range D V H s a ltac:(lra) (fun x => proj2 (V_range x))). lra.
  Qed.

  (** The general theory wants an operator on all vectors, so we move each entry into [0, H] first. *)
  Definition boxed V s := Rmax 0 (Rmin (V s) H).
  Definition sweep D V s := maximum (T D (boxed V) s).

  Lemma boxed_range V s : 0 <= boxed V s <= H.
  Proof. destruct horizon_facts as [H_large _]. unfold boxed, Rmax, Rmin. repeat destruct Rle_dec; lra. Qed.

  Lemma boxed_id V : (forall s, 0 <= V s <= H) -> boxed V = V.
  Proof.
    intros V_range. apply FunctionalExtensionality.functional_extensionality; intros s.
    unfold boxed. rewrite Rmin_left, Rmax_right; generalize (V_range s); lra.
  Qed.

  Lemma sweep_discounts D : discounts gamma (sweep D).
  Proof.
    intros V W c c_nonneg V_le s. apply maximum_shift; intros a.
    apply penalised_shift; auto using boxed_range. intros x. specialize (V_le x).
    unfold boxed, Rmax, Rmin. repeat destruct Rle_dec; lra.
  Qed.

  Lemma sweep_range D V s : 0 <= sweep D V s <= H.
  Proof. apply penalised_in_box, boxed_range. Qed.

  Definition settled D (Q : S -> A -> R) := forall s a, Q s a = T D (fun x => maximum (Q x)) s a.

  Lemma settled_range D Q : settled D Q -> forall s a, 0 <= Q s a <= H.
  Proof.
    intros Q_eq. set (V := fun x => maximum (Q x)).
    assert (V_nonneg : forall s, 0 <= V s) by (intros s; unfold V, maximum; rewrite Q_eq; apply Rmax_r).
    assert (top : maximum V <= 1 + gamma * maximum V).
    { unfold maximum at 1, V at 1, maximum at 1. rewrite Q_eq.
      apply penalised_range; [apply V_nonneg | apply le_maximum]. }
    intros s a. rewrite Q_eq. apply penalised_in_box; intros x. split; [apply V_nonneg |].
    transitivity (maximum V); [apply (le_maximum V) | clear_denominators; lra].
  Qed.

  Lemma settled_sweep D Q : settled D Q -> forall s, maximum (Q s) = sweep D (fun x => maximum (Q x)) s.
  Proof.
    intros Q_eq s. unfold sweep. rewrite boxed_id by (intros x; apply (settled_range D Q Q_eq)).
    apply maximum_ext, Q_eq.
  Qed.

  Lemma settled_exists D : exists Q, settled D Q.
  Proof.
    destruct (fixed_point_exists (gamma := gamma) ltac:(lra) (sweep_discounts D)) as [V V_eq].
    exists (T D (boxed V)). intros s a. f_equal.
    rewrite boxed_id at 1 by (intros x; rewrite V_eq; apply sweep_range).
    now apply FunctionalExtensionality.functional_extensionality.
  Qed.

  Lemma operator_shift D (Q Q' : S -> A -> R) c :
    0 <= c -> (forall s a, 0 <= Q' s a <= H) -> (forall s a, Q s a <= Q' s a + c) ->
    forall s a, T D (fun x => maximum (Q x)) s a <= T D (fun x => maximum (Q' x)) s a + gamma * c.
  Proof.
    intros c_nonneg Q'_range Q_le s a. apply penalised_shift; auto using maximum_shift. intros x.
    apply Q'_range.
  Qed.

  Lemma settled_unique D Q Q' : settled D Q -> settled D Q' -> forall s a, Q s a = Q' s a.
  Proof.
    intros Q_eq Q'_eq s a. rewrite Q_eq, Q'_eq. f_equal.
    apply FunctionalExtensionality.functional_extensionality.
    apply (fixed_point_unique (gamma := gamma) ltac:(lra) (sweep_discounts D)); now apply settled_sweep.
  Qed.
End Operator.

Lemma log_factor_large gamma delta N :
  1 / 2 <= gamma < 1 -> 0 < delta < 1 -> 1 <= N -> 1 / 2 < ln (N / ((1 - gamma) * delta)).
Proof.
  intros gamma_range delta_range N_large. eapply Rlt_le_trans; [apply ln_2_range |].
  monotone. clear_denominators. nra.
Qed.
