(** Roots, logarithms and powers of real numbers. *)
From Thesis Require Export Math.Tactics.

Lemma Rabs_le_iff x c : Rabs x <= c <-> - c <= x <= c.
Proof. unfold Rabs; destruct (Rcase_abs x); lra. Qed.

Lemma sqrt_le_of_square a b : 0 <= b -> a <= b ^ 2 -> sqrt a <= b.
Proof. intros b_nonneg a_le. rewrite <- (sqrt_pow2 b b_nonneg). monotone. Qed.

Lemma le_sqrt_of_square a b : 0 <= b -> b ^ 2 <= a -> b <= sqrt a.
Proof. intros b_nonneg le_a. rewrite <- (sqrt_pow2 b b_nonneg). monotone. Qed.

Lemma le_of_square a b : 0 <= b -> a ^ 2 <= b ^ 2 -> a <= b.
Proof. nra. Qed.

Lemma one_le_sqrt x : 1 <= x -> 1 <= sqrt x.
Proof. intros x_large. apply le_sqrt_of_square; lra. Qed.

Lemma root_le c a b : 0 <= c -> a <= c ^ 2 * b -> sqrt a <= c * sqrt b.
Proof. intros c_nonneg small. rewrite <- (sqrt_pow2 c), <- sqrt_mult_alt by positivity. monotone. Qed.

Lemma root_times c a : 0 <= c -> c * sqrt a = sqrt (c ^ 2 * a).
Proof. intros c_nonneg. now rewrite sqrt_mult_alt, sqrt_pow2 by positivity. Qed.

Lemma mean_of_squares t x y : 0 < t -> 2 * x * y <= t * x ^ 2 + y ^ 2 / t.
Proof. intros t_pos. clear_denominators. generalize (pow2_ge_0 (t * x - y)). lra. Qed.

Lemma sqrt_le_mean a b l : 0 <= a -> 0 <= b -> 0 < l -> sqrt (a * b) <= (a / l + l * b) / 2.
Proof.
  intros a_nonneg b_nonneg l_pos. apply sqrt_le_of_square; [positivity |].
  replace (a * b) with (a / l * (l * b)) by (field; lra).
  enough (0 <= (a / l - l * b) ^ 2) by lra. positivity.
Qed.

Lemma sqrt_plus_le a b : 0 <= a -> 0 <= b -> sqrt (a + b) <= sqrt a + sqrt b.
Proof.
  intros a_nonneg b_nonneg. apply sqrt_le_of_square; [positivity |].
  generalize (pow2_sqrt a a_nonneg), (pow2_sqrt b b_nonneg), (sqrt_pos a), (sqrt_pos b). nra.
Qed.

Lemma roots_close u v d : 0 <= v -> 0 <= d -> u <= v + d ^ 2 -> sqrt u <= sqrt v + d.
Proof.
  intros v_nonneg d_nonneg close. apply sqrt_le_of_square; [positivity |].
  generalize (pow2_sqrt v v_nonneg), (sqrt_pos v). nra.
Qed.

Lemma ln_le_tangent x : 0 < x -> ln x <= x - 1.
Proof. intros x_pos. generalize (exp_ineq1_le (ln x)). rewrite exp_ln; lra. Qed.

Lemma ln_pos x : 1 < x -> 0 < ln x.
Proof. intros x_large. rewrite <- ln_1. apply ln_increasing; lra. Qed.

Lemma ln_nonneg x : 1 <= x -> 0 <= ln x.
Proof. intros x_large. rewrite <- ln_1. monotone. Qed.

Lemma ln_div x y : 0 < x -> 0 < y -> ln (x / y) = ln x - ln y.
Proof. intros x_pos y_pos. unfold Rdiv. now rewrite ln_mult, ln_Rinv by auto using Rinv_0_lt_compat. Qed.

Lemma ln_2_range : 1 / 2 < ln 2 <= 1.
Proof. generalize ln_lt_2, (ln_le_tangent 2). lra. Qed.

(** The tangent at 1, applied to a root of 2. *)
Lemma ln_2_digits : 69 / 100 <= ln 2 <= 3 / 4.
Proof.
  split.
  - set (x := 1005425 / 1000000). transitivity (ln ((x ^ 8) ^ 16)); [| unfold x; monotone].
    generalize (ln_le_tangent (/ x)). rewrite !ln_pow, ln_Rinv by (unfold x; positivity).
    cbn [INR]. unfold x. lra.
  - transitivity (ln ((35 / 32) ^ 8)); [monotone |]. rewrite ln_pow by lra.
    generalize (ln_le_tangent (35 / 32)). cbn [INR]. lra.
Qed.

Lemma half_le_ln x : 2 <= x -> 1 / 2 <= ln x.
Proof. intros large. generalize ln_2_range, (ln_le 2 x). lra. Qed.

Lemma ln_ge_2 y : 16 <= y -> 2 <= ln y.
Proof.
  intros y_large. transitivity (ln (2 ^ 4)); [| monotone]. rewrite ln_pow by lra. cbn [INR].
  generalize ln_2_range. lra.
Qed.

Lemma log_over_risk x delta : 2 <= x -> 0 < delta < 1 -> 1 / 2 <= ln (x / delta).
Proof. intros x_large delta_range. apply half_le_ln. clear_denominators. lra. Qed.

(** A witness bounds a logarithm by the number of binary digits. *)
Lemma ln_le_digits x (n : nat) : 0 < x <= 2 ^ n -> ln x <= n.
Proof.
  intros x_range. transitivity (ln (2 ^ n)); [monotone |].
  rewrite ln_pow by lra. generalize ln_2_range, (pos_INR n). nra.
Qed.

(** A large count is obtained from this lemma, since a numeral in [nat] would be unfolded into unary. *)
Lemma power_of_ten (digits : nat) : exists n : nat, INR n = 10 ^ digits.
Proof. exists (10 ^ digits)%nat. rewrite pow_INR. f_equal. cbn. lra. Qed.

Lemma le_of_le_plus_small a b : (forall e, 0 < e -> a <= b + e) -> a <= b.
Proof. intros close. apply Rnot_lt_le; intros b_lt_a. specialize (close ((a - b) / 2)). lra. Qed.

(** Naming a root turns a goal with [sqrt] into a polynomial one. *)
Lemma positive_root a : 0 < a -> exists q, 0 < q /\ q ^ 2 = a.
Proof. intros a_pos. exists (sqrt a). split; [positivity | apply pow2_sqrt; lra]. Qed.

Lemma exp_neg_ln x : 0 < x -> exp (- ln x) = 1 / x.
Proof. intros x_pos. rewrite exp_Ropp, exp_ln; lra. Qed.

Lemma risk_of_delta delta : 0 < delta -> exp (- ln (1 / delta)) = delta.
Proof. intros delta_pos. rewrite exp_neg_ln by positivity. field. lra. Qed.

Lemma exp_times_tangent x : exp x * (1 - x) <= 1.
Proof.
  transitivity (exp x * exp (- x)); [monotone; apply exp_ineq1_le |]. rewrite <- exp_plus, Rplus_opp_r, exp_0.
  lra.
Qed.

Lemma exp_to_the x (n : nat) : exp x ^ n = exp (n * x).
Proof. rewrite <- Rpower_pow by apply exp_pos. unfold Rpower. now rewrite ln_exp. Qed.

Lemma discount_decays gamma t (n : nat) :
  0 <= gamma < 1 -> 1 / (1 - gamma) * t <= n -> gamma ^ n <= exp (- t).
Proof.
  intros gamma_range long. transitivity (exp (gamma - 1) ^ n).
  - monotone. generalize (exp_ineq1_le (gamma - 1)). lra.
  - rewrite exp_to_the. monotone. replace t with (1 / (1 - gamma) * t * (1 - gamma)) by (field; lra). nra.
Qed.

Lemma pow_le_exp rho m (n : nat) y : 0 <= rho <= 1 - m -> 0 < m -> 0 < y -> ln y / m <= n -> rho ^ n <= 1 / y.
Proof.
  intros rho_range m_pos y_pos long. transitivity ((1 - m) ^ n); [monotone |].
  rewrite <- (exp_neg_ln y y_pos). apply discount_decays; [lra |]. replace (1 - (1 - m)) with m by ring. lra.
Qed.

Lemma fraction_le a b c d : 0 <= a <= b -> 0 < d <= c -> a / c <= b / d.
Proof. intros above below. transitivity (b / c); monotone. Qed.
