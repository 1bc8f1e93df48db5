(** The standard deviation of a sample is within [sqrt (2 L / n)] times the span of the true one. *)
From Thesis Require Export Math.Concentration Math.Spread.

Lemma mgf_unit_range {X} (d : distr X) Z l :
  l < 1 -> (forall x, 0 <= Z x <= 1) -> E[x ~ d](exp (l * Z x)) <= exp (l / (1 - l) * E d Z).
Proof.
  intros l_small Z_range. transitivity E[x ~ d](1 + l / (1 - l) * Z x).
  2: { rewrite E_plus, E_const, E_scale. apply exp_ineq1_le. }
  apply E_le; intros x. specialize (Z_range x).
  assert (inverse : exp (- (l * Z x)) * exp (l * Z x) = 1) by (rewrite <- exp_plus, Rplus_opp_l; apply exp_0).
  assert (slack : 0 < 1 - l * Z x) by (destruct (Rle_dec l 0); nra). transitivity (1 / (1 - l * Z x)).
  - generalize (exp_ineq1_le (- (l * Z x))), (exp_pos (l * Z x)). intros. clear_denominators. nra.
  - replace (1 + _) with ((1 - l + l * Z x) / (1 - l)) by (field; lra).
    assert (0 <= l ^ 2 * (Z x * (1 - Z x))) by positivity. clear_denominators. lra.
Qed.

(** [0/1 + 1/2 + 2/3 + ...], to [n] terms. *)
Fixpoint welford_weight (n : nat) : R := match n with O => 0 | m.+1 => welford_weight m + m / (m + 1) end.

Lemma welford_weight_ge (n : nat) : (4 <= n)%nat -> (sqrt n - 5 / 8) ^ 2 <= welford_weight n.
Proof.
  induction 1 as [| n n_large%le_INR IH].
  - replace (INR 4) with (2 ^ 2) by (cbn; lra). rewrite sqrt_pow2 by lra. cbn. lra.
  - cbn [welford_weight]. rewrite S_INR. cbn in n_large.
    assert (a_ge : 2 <= sqrt n) by (apply le_sqrt_of_square; lra).
    assert (a_le : sqrt n <= sqrt (n + 1)) by monotone.
    generalize (pow2_sqrt n (pos_INR n)), (pow2_sqrt (n + 1) ltac:(lra)).
    set (a := sqrt n) in *. set (b := sqrt (n + 1)) in *. intros a_eq b_eq.
    enough (1 - 5 / 4 * (b - a) <= n / (n + 1)) by lra.
    assert (a + b <= 5 / 4 * (n + 1)) by nra.
    assert (0 <= (b - a) * (5 / 4 * (n + 1) - (a + b))) by positivity.
    clear_denominators. lra.
Qed.

Section Sample.
  Context {X : finite} (d : distr X) (f : X -> R) (a b : R).
  Hypotheses (b_pos : 0 < b) (f_range : forall x, a <= f x <= a + b).
  Let scatter xs := #|xs| * Var (empirical xs) f.

  Let sum_of_squares xs c : \sum_(x in xs) (f x - c) ^ 2 = scatter xs + #|xs| * (E (empirical xs) f - c) ^ 2.
  Proof. rewrite sum_empirical, E_square_about. unfold scatter. ring. Qed.

  Let scaled_square e x : 0 <= 1 / b ^ 2 * (f x - E e f) ^ 2 <= 1.
  Proof.
    split; [positivity |]. replace 1 with (1 / b ^ 2 * b ^ 2) at 2 by (field; lra).
    apply Rmult_le_compat_l; [positivity |]. apply pow_maj_Rabs, Rabs_le_iff.
    generalize (f_range x), (E_range e f_range). lra.
  Qed.

  (** Welford's update: a new draw adds its squared distance from the old mean, with a weight. *)
  Lemma scatter_cons x xs :
    scatter xs + #|xs| / (#|xs| + 1) * (f x - E (empirical xs) f) ^ 2 <= scatter (x :: xs).
  Proof.
    set (c := E (empirical (x :: xs)) f). generalize (sum_of_squares (x :: xs) c). fold c.
    cbn [sum]. rewrite sum_of_squares. set (m := E (empirical xs) f). intros split_up.
    enough (#|xs| / (#|xs| + 1) * (f x - m) ^ 2 <= (f x - c) ^ 2 + #|xs| * (m - c) ^ 2) by lra.
    transitivity (#|xs| * (f x - m) ^ 2 / (#|xs| + 1)); [lra |].
    generalize (pow2_ge_0 (f x - c + #|xs| * (m - c))); intros. clear_denominators. lra.
  Qed.

  Let shortfall k xs := k / b ^ 2 * (Var d f / (1 + k) * welford_weight (length xs) - scatter xs).

  (** Whatever the old mean is, a new draw's mean squared distance from it is at least the variance. *)
  Lemma shortfall_step k xs : 0 < k -> E[x ~ d](exp (shortfall k (x :: xs) - shortfall k xs)) <= 1.
  Proof.
    intros k_pos. set (w := #|xs| / (#|xs| + 1)).
    assert (w_range : 0 <= w <= 1) by (unfold w; split; [positivity | clear_denominators; lra]).
    set (Z := fun x => w * (1 / b ^ 2 * (f x - E (empirical xs) f) ^ 2)).
    set (gain := k / (1 + k) * (w * (1 / b ^ 2 * Var d f))).
    transitivity E[x ~ d](exp (- k * Z x - - gain)); [| apply mgf_shift].
    - apply E_le; intros x. apply exp_le. unfold shortfall, gain, Z. cbn [length welford_weight].
      generalize (Rmult_le_compat_l (k / b ^ 2) _ _ ltac:(positivity) (scatter_cons x xs)). fold w. lra.
    - etransitivity; [apply mgf_unit_range; [lra |] | apply exp_le].
      { intros x. generalize (scaled_square (empirical xs) x). unfold Z. nra. }
      replace (1 - - k) with (1 + k) by ring. enough (gain <= k / (1 + k) * E d Z) by lra.
      unfold gain, Z. rewrite !E_scale. monotone. apply Var_le_about.
  Qed.

  Variables (n : nat) (t : R).
  Hypothesis t_pos : 0 < t.

  Lemma scatter_not_small s : b * t < s -> s ^ 2 <= Var d f * welford_weight n ->
    likely (iid d n) (exp (- t ^ 2)) (fun xs => (s - b * t) ^ 2 <= n * Var (empirical xs) f).
  Proof.
    intros s_large s_le. set (k := b * t / (s - b * t)). assert (k_pos : 0 < k) by (unfold k; positivity).
    assert (bt_pos : 0 < b * t) by positivity.
    eapply likely_impl; [apply always_iid, (ville_exp (shortfall k) (t ^ 2)) | lra |].
    { unfold shortfall, scatter. cbn [length welford_weight INR]. ring. }
    { intros xs. now apply shortfall_step. }
    unfold shortfall, scatter. intros xs [-> tail]. apply (Rmult_le_reg_l (k / b ^ 2)); [positivity |].
    apply (Rmult_le_compat_l (k / b ^ 2 / (1 + k))) in s_le; [| positivity].
    enough (k / b ^ 2 * (s - b * t) ^ 2 = k / b ^ 2 / (1 + k) * s ^ 2 - t ^ 2) by lra. unfold k. field. lra.
  Qed.

  Lemma scatter_not_large s : 0 < s -> n * Var d f <= s ^ 2 ->
    likely (iid d n) (exp (- t ^ 2)) (fun xs => n * Var (empirical xs) f <= (s + b * t) ^ 2).
  Proof.
    intros s_pos le_s. set (l := b * t / (s + b * t)). assert (bt_pos : 0 < b * t) by positivity.
    assert (l_range : 0 < l < 1) by (unfold l; split; [positivity | clear_denominators; lra]).
    pose proof (mgf_unit_range d _ l (proj2 l_range) (scaled_square d)) as mgf.
    apply mgf_shift in mgf.
    apply (likely_impl (always_iid d n (ville_along _ (t ^ 2) (fun _ => mgf)))); [lra |].
    intros xs [size tail].
    rewrite along_sum, sum_minus, sum_const, !sum_scale, sum_of_squares, E_scale in tail.
    unfold scatter in tail. rewrite size in tail.
    fold (Var d f) in tail. apply (Rmult_le_reg_l (l / b ^ 2)); [positivity |].
    apply (Rmult_le_compat_l (l / b ^ 2 / (1 - l))) in le_s; [| positivity].
    assert (0 <= l / b ^ 2 * (n * (E (empirical xs) f - E d f) ^ 2)) by positivity.
    enough (l / b ^ 2 * (s + b * t) ^ 2 = l / b ^ 2 / (1 - l) * s ^ 2 + t ^ 2) by lra. unfold l. field. lra.
  Qed.

  (** Both tails, multiplied by [sqrt n]. The number [7 / 5] is just under [sqrt 2]. *)
  Let total e := sqrt n * sd e f.

  Let total_square e : total e ^ 2 = n * Var e f.
  Proof. unfold total. now rewrite Rpow_mult_distr, sd_square, pow2_sqrt by positivity. Qed.

  Let total_nonneg e : 0 <= total e.
  Proof. unfold total. positivity. Qed.

  Lemma deviation_not_large :
    likely (iid d n) (exp (- t ^ 2)) (fun xs => sqrt n * sd (empirical xs) f <= total d + 7 / 5 * (b * t)).
  Proof.
    assert (bt_pos : 0 < b * t) by positivity. pose proof (total_nonneg d) as nonneg.
    eapply likely_impl; [apply (scatter_not_large (total d + 2 / 5 * (b * t))) | lra |].
    - lra.
    - rewrite <- total_square. monotone.
    - intros xs. cbv beta. rewrite <- total_square. fold (total (empirical xs)). nra.
  Qed.

  Lemma deviation_not_small : 4 / 5 <= t ->
    likely (iid d n) (exp (- t ^ 2)) (fun xs => total d - 7 / 5 * (b * t) <= sqrt n * sd (empirical xs) f).
  Proof.
    intros t_large. assert (bt_ge : b * (4 / 5) <= b * t) by monotone.
    destruct (Rle_dec (total d) (7 / 5 * (b * t))) as [small | large].
    { apply (likely_impl (iid_length d n)); [positivity |]. intros xs _.
      generalize (total_nonneg (empirical xs)). unfold total in *. lra. }
    pose proof (sd_le_range d f _ _ f_range) as sd_le.
    assert (total_le : total d <= sqrt n * (b / 2)) by (unfold total; monotone).
    assert (n_large : (4 <= n)%nat).
    { apply Nat.lt_le_incl, INR_lt. rewrite <- (pow2_sqrt n) by positivity.
      assert (2 < sqrt n) by nra. cbn [INR]. nra. }
    eapply likely_impl; [apply (scatter_not_small (total d - 5 / 8 * sd d f)) | lra |].
    - lra.
    - replace (_ ^ 2) with (sd d f ^ 2 * (sqrt n - 5 / 8) ^ 2) by (unfold total; ring).
      rewrite sd_square. monotone. now apply welford_weight_ge.
    - intros xs. cbv beta. rewrite <- total_square. fold (total (empirical xs)). intros squares.
      enough (total d - 5 / 8 * sd d f - b * t <= total (empirical xs)) by lra.
      rewrite <- (sqrt_pow2 _ (total_nonneg (empirical xs))). apply le_sqrt_of_square; lra.
  Qed.
End Sample.

Theorem sd_concentrates {X : finite} (d : distr X) f (n : nat) L : 0 < n ->
  likely (iid d n) (2 * exp (- L)) (fun xs => Rabs (sd (empirical xs) f - sd d f) <= span f * sqrt
    (2 * L / n)).
Proof.
  intros n_pos. destruct (Rle_dec L (ln 2)) as [small%Ropp_le_contravar%exp_le | large].
  { rewrite exp_Ropp, exp_ln in small by lra. apply E_at_least; intros xs. case_indicators; lra. }
  destruct (span_nonneg f) as [span_pos | flat].
  2: { apply (likely_impl (iid_length d n)); [positivity |]. intros xs _. apply Rabs_le_iff.
    generalize (fun e => conj (sd_nonneg e f) (sd_le_range e f _ _ (between_extremes f))). fold (span f).
    rewrite <- flat. intros zero. generalize (zero d), (zero (empirical xs)). lra. }
  pose proof (proj1 ln_2_digits) as ln_2_ge. destruct (positive_root L) as (t & t_pos & <-); [lra |].
  assert (f_range : forall x, minimum f <= f x <= minimum f + span f).
  { intros x. generalize (between_extremes f x). unfold span. lra. }
  pose proof (deviation_not_large d f _ _ span_pos f_range n t t_pos) as upper.
  pose proof (deviation_not_small d f _ _ span_pos f_range n t t_pos ltac:(nra)) as lower.
  apply (likely_impl (likely_and upper lower)); [lra |]. intros xs bounds.
  assert (root_pos : 0 < sqrt n) by positivity. transitivity (span f * (7 / 5 * t / sqrt n)).
  - apply Rabs_le_iff. split; apply (Rmult_le_reg_l (sqrt n)); try field_simplify; lra.
  - monotone. apply le_sqrt_of_square; [positivity |]. rewrite <- (pow2_sqrt n) at 2 by lra.
    replace (2 * _ / _) with (2 * (t / sqrt n) ^ 2) by (field; lra). generalize (pow2_ge_0 (t / sqrt n)). lra.
Qed.
