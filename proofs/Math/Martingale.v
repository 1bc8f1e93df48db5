(** The inequalities of Freedman and Azuma, with their classical constants, at all times at once.
    The terms [f past x] need not be centred: [noise] subtracts their conditional means. *)
From Thesis Require Export Math.Process Math.Exponential.

Section Martingale.
  Context {X : Type} (next : list X -> distr X).
  Implicit Types f : list X -> X -> R.

  Lemma noise_as_sum f h : noise next f h = along (fun past x => f past x - E (next past) (f past)) h.
  Proof. now rewrite along_minus. Qed.

  Lemma noise_opposite f h : noise next (fun past x => - f past x) h = - noise next f h.
  Proof. rewrite !noise_as_sum. induction h as [| x past IH]; cbn [along]; rewrite ?E_opposite; lra. Qed.

  Lemma variance_opposite f h : variance next (fun past x => - f past x) h = variance next f h.
  Proof. apply along_ext; intros past _. apply Var_opposite. Qed.

  Lemma variance_nonneg f h : 0 <= variance next f h.
  Proof. apply along_nonneg; intros; positivity. Qed.

  (** The best [u] is chosen before the draws, from a bound [v] on the variance. *)
  Lemma tune (Y W : list X -> R) v c L :
    (forall u, 0 < u -> always next (exp (- L)) (fun h => Y h <= W h / (2 * u) + (u + c) * L)) ->
    always next (exp (- L)) (fun h => W h <= v -> Y h <= sqrt (2 * v * L) + c * L).
  Proof.
    intros linear. destruct (Rle_lt_dec L 0) as [L_nonpos | L_pos].
    { intros n. apply likely_trivial. generalize (exp_ineq1_le (- L)). lra. }
    set (s := sqrt _). assert (s_nonneg : 0 <= s) by apply sqrt_pos.
    assert (v_le : 2 * v * L <= s ^ 2).
    { destruct (Rle_dec 0 (2 * v * L)); [unfold s; rewrite pow2_sqrt |]; nra. }
    eapply always_impl;
      [apply (always_limit _ (fun e h => W h <= v -> Y h <= s + c * L + e)) | apply Rle_refl |].
    - intros e e' h. lra.
    - intros e e_pos. apply (always_impl (linear ((s + e) / (2 * L)) ltac:(positivity))); [lra |].
      intros h Y_le W_le. etransitivity; [exact Y_le |].
      replace (_ + _ * L) with (W h * L / (s + e) + (s + e) / 2 + c * L) by (field; lra).
      enough (W h * L / (s + e) <= s / 2) by lra. clear Y_le. clear_denominators. nra.
    - intros h close W_le. apply le_of_le_plus_small. auto.
  Qed.

  Lemma second_moment_linear f b u L :
    0 <= b -> 0 < u -> (forall past x, f past x <= b) ->
    always next (exp (- L)) (fun h =>
      noise next f h < drift next (fun past x => f past x ^ 2) h / (2 * u) + (u + b / 3) * L).
  Proof.
    intros b_nonneg u_pos f_le.
    pose proof (fun past => mgf_bernstein (next past) (f past) b u b_nonneg u_pos (f_le past)) as mgf.
    apply (always_impl (ville_along _ L mgf)); [lra |]. intros h small.
    replace (along _ h)
      with ((noise next f h - drift next (fun past x => f past x ^ 2) h / (2 * u)) / (u + b / 3)) in small.
    - apply (Rmult_lt_compat_l (u + b / 3)) in small; [| lra].
      replace (_ * (_ / (u + b / 3)))
        with (noise next f h - drift next (fun past x => f past x ^ 2) h / (2 * u))
        in small by (field; lra). lra.
    - clear small. unfold noise, drift.
      induction h as [| x past IH]; cbn [along]; [| rewrite <- IH]; field; lra.
  Qed.

  (** Freedman's inequality with the variance on the right, which may be as random as it likes. *)
  Theorem freedman_linear f b u L :
    0 <= b -> 0 < u -> (forall past x, f past x - E (next past) (f past) <= b) ->
    always next (exp (- L)) (fun h => noise next f h < variance next f h / (2 * u) + (u + b / 3) * L).
  Proof.
    intros b_nonneg u_pos f_le.
    apply (always_impl (second_moment_linear _ b u L b_nonneg u_pos f_le)); [lra |].
    intros h.
    rewrite !noise_as_sum, (along_ext _ (fun past x => f past x - E (next past) (f past))); [easy |].
    intros past x. rewrite E_minus, E_const. change (fun x => f past x) with (f past). ring.
  Qed.

  Theorem freedman f b v L :
    0 <= b -> (forall past x, f past x - E (next past) (f past) <= b) ->
    always next (exp (- L)) (fun h =>
      variance next f h <= v -> noise next f h <= sqrt (2 * v * L) + b / 3 * L).
  Proof.
    intros b_nonneg f_le. apply tune; intros u u_pos.
    apply (always_impl (freedman_linear f b u L b_nonneg u_pos f_le)); intros; lra.
  Qed.

  Corollary freedman_abs f b v L :
    0 <= b -> (forall past x, Rabs (f past x - E (next past) (f past)) <= b) ->
    always next (2 * exp (- L)) (fun h =>
      variance next f h <= v -> Rabs (noise next f h) <= sqrt (2 * v * L) + b / 3 * L).
  Proof.
    intros b_nonneg f_close. eapply always_impl.
    - eapply always_and; [apply (freedman f b v L) | apply (freedman (fun past x => - f past x) b v L)]; auto.
      all: intros past x; generalize (f_close past x); rewrite ?E_opposite, Rabs_le_iff; lra.
    - lra.
    - intros h. cbv beta. rewrite noise_opposite, variance_opposite, Rabs_le_iff. lra.
  Qed.

  (** Azuma's inequality. The range of a term may depend on the past. *)
  Theorem azuma_ranges f (low high : list X -> R) v L :
    (forall past x, low past <= f past x <= high past) ->
    always next (exp (- L)) (fun h =>
      along (fun past _ => (high past - low past) ^ 2) h <= v -> noise next f h <= sqrt (v * L / 2)).
  Proof.
    intros f_range. set (widths := along _).
    eapply always_impl; [apply (tune (noise next f) (fun h => widths h / 4) (v / 4) 0 L) | lra |].
    2: { intros h. replace (2 * (v / 4) * L) with (v * L / 2) by field. lra. }
    intros u u_pos.
    pose proof (fun past => mgf_shift _ _ _ (mgf_hoeffding (next past) _ _ _ (/ u) (f_range past))) as mgf.
    apply (always_impl (ville_along _ L mgf)); [lra |]. intros h small%(Rmult_lt_compat_l u); [| lra].
    replace (u * along _ h) with (noise next f h - widths h / 4 / (2 * u)) in small; [lra |].
    clear small. unfold noise, drift, widths. induction h as [| x past IH]; cbn [along]; [field; lra |].
    rewrite Rmult_plus_distr_l, <- IH. field. lra.
  Qed.

  Corollary azuma f a b (n : nat) L :
    a <= b -> (forall past x, a <= f past x <= b) ->
    always next (exp (- L)) (fun h => (length h <= n)%nat -> noise next f h <= (b - a) * sqrt (n * L / 2)).
  Proof.
    intros a_le_b f_range.
    apply (always_impl (azuma_ranges f (fun _ => a) (fun _ => b) (n * (b - a) ^ 2) L f_range)); [lra |].
    intros h small short%le_INR. etransitivity; [apply small; rewrite along_const; monotone |].
    replace (_ * L / 2) with ((b - a) ^ 2 * (n * L / 2)) by field.
    rewrite sqrt_mult_alt, sqrt_pow2 by positivity. lra.
  Qed.

  Corollary azuma_lower f a b (n : nat) L :
    a <= b -> (forall past x, a <= f past x <= b) ->
    always next (exp (- L)) (fun h => (length h <= n)%nat -> - noise next f h <= (b - a) * sqrt (n * L / 2)).
  Proof.
    intros a_le_b f_range.
    eapply always_impl; [apply (azuma (fun past x => - f past x) (- b) (- a) n L) | lra |].
    - lra.
    - intros past x. specialize (f_range past x). lra.
    - intros h. cbv beta. rewrite noise_opposite. intros small short%small. lra.
  Qed.

  Corollary azuma_abs f a b (n : nat) L :
    a <= b -> (forall past x, a <= f past x <= b) ->
    always next (2 * exp (- L)) (fun h =>
      (length h <= n)%nat -> Rabs (noise next f h) <= (b - a) * sqrt (n * L / 2)).
  Proof.
    intros a_le_b f_range.
    apply (always_impl (always_and (azuma f a b n L a_le_b f_range) (azuma_lower f a b n L a_le_b f_range)));
      [lra |].
    intros h [up down] short. apply Rabs_le_iff. generalize (up short), (down short). lra.
  Qed.

  (** Terms in [0, b] have a variance of at most [b] times their mean: Chernoff's multiplicative bounds. *)
  Theorem drift_le_sum f b u L :
    0 < u -> (forall past x, 0 <= f past x <= b) ->
    always next (exp (- L)) (fun h => drift next f h - along f h < b * drift next f h / (2 * u) + u * L).
  Proof.
    intros u_pos f_range.
    eapply always_impl; [apply (second_moment_linear (fun past x => - f past x) 0 u L) | |].
    1, 2, 4: lra.
    - intros past x. specialize (f_range past x). lra.
    - intros h. cbv beta. rewrite noise_opposite. unfold noise.
      enough (drift next (fun past x => (- f past x) ^ 2) h / (2 * u) <= b * drift next f h / (2 * u)) by lra.
      monotone. unfold drift. rewrite <- along_scale. apply along_le; intros past _.
      etransitivity; [| apply E_square_le_mean, f_range]. apply E_le; intros x. lra.
  Qed.

  Theorem sum_le_drift f b u L :
    0 <= b -> 0 < u -> (forall past x, 0 <= f past x <= b) ->
    always next (exp (- L)) (fun h =>
      along f h - drift next f h < b * drift next f h / (2 * u) + (u + b / 3) * L).
  Proof.
    intros b_nonneg u_pos f_range. eapply always_impl; [apply (freedman_linear f b u L); auto | lra |].
    - intros past x. generalize (f_range past x), (E_range (next past) (f_range past)). lra.
    - intros h. unfold noise. enough (variance next f h / (2 * u) <= b * drift next f h / (2 * u)) by lra.
      monotone. unfold drift. rewrite <- along_scale. apply along_le; intros past _.
      apply Var_le_mean, f_range.
  Qed.

  Corollary drift_le_twice_sum f b L :
    0 < b -> (forall past x, 0 <= f past x <= b) ->
    always next (exp (- L)) (fun h => drift next f h <= 2 * along f h + 2 * b * L).
  Proof.
    intros b_pos f_range. apply (always_impl (drift_le_sum f b b L b_pos f_range)); [lra |]. intros h.
    replace (_ / (2 * b)) with (drift next f h / 2) by (field; lra). lra.
  Qed.

  Corollary sum_le_twice_drift f b L :
    0 < b -> (forall past x, 0 <= f past x <= b) ->
    always next (exp (- L)) (fun h => along f h <= 2 * drift next f h + 5 / 6 * b * L).
  Proof.
    intros b_pos f_range.
    apply (always_impl (sum_le_drift f b (b / 2) L ltac:(lra) ltac:(lra) f_range)); [lra |].
    intros h. replace (_ / (2 * (b / 2))) with (drift next f h) by (field; lra). lra.
  Qed.
End Martingale.
#[export] Hint Resolve variance_nonneg : positivity.
