(** The moments that a reference-advantage learner keeps, and why they can stand in for the true variances. *)
From Thesis Require Export Math.Averages Math.VisitNoise.

Definition squared {Past X} (W : Past -> X -> R) (past : Past) (x : X) : R := W past x ^ 2.

Lemma standard_deviation_nonneg mean square : 0 <= standard_deviation mean square.
Proof. apply sqrt_pos. Qed.
#[export] Hint Resolve standard_deviation_nonneg : positivity.

Lemma standard_deviation_le mean square b : 0 <= b -> square - mean ^ 2 <= b ^ 2 ->
  standard_deviation mean square <= b.
Proof. intros b_nonneg small. apply sqrt_le_of_square, Rmax_lub; [| positivity |]; assumption. Qed.

Lemma width_nonneg H c_b iota n m : 0 <= c_b -> 0 <= width H c_b iota n m.
Proof. intros c_nonneg. unfold width. destruct (Nat.eqb n 0); positivity. Qed.

Lemma flat_weights (N : nat) : weights (fun _ => 1 / N) (2 * 1 / N) N.
Proof. intros n n_range. assert (0 < N) by (apply lt_0_INR; lia). split; [positivity | monotone]. Qed.

Lemma flat_total (N : nat) : (1 <= N)%nat -> \sum_(n in range 1 N) 1 / N = 1.
Proof. intros N_pos. rewrite sum_const, size_range. field. positivity. Qed.

Section Moments.
  Context {Y : Type} (H : R) (reference advantage : Y -> R).
  Hypothesis H_ge_1 : 1 <= H.

  Fixpoint moments_of (log : list Y) : moments :=
    match log with
    | [] => no_moments
    | v :: earlier => update_moments H (length log) (moments_of earlier) (reference v) (advantage v)
    end.

  Lemma moments_are log :
    mu_ref (moments_of log) = 1 / #|log| * sum log reference /\
    sigma_ref (moments_of log) = 1 / #|log| * (\sum_(v in log) reference v ^ 2) /\
    mu_adv (moments_of log) = average H (fun _ => advantage) log /\
    sigma_adv (moments_of log) = average H (fun _ v => advantage v ^ 2) log.
  Proof.
    assert (flat : forall f v (l : list Y),
              blend (1 / #|v :: l|) (1 / #|l| * sum l f) (f v) = 1 / #|v :: l| * sum (v :: l) f).
    { intros f v [| w l]; unfold blend; rewrite (size_cons v); cbn [sum]; [cbn; lra | field; positivity]. }
    induction log as [| v log IH]; [cbn; lra |].
    cbn [moments_of update_moments mu_ref sigma_ref mu_adv sigma_adv]. destruct IH as (-> & -> & -> & ->).
    now rewrite !average_cons, <- !flat.
  Qed.
End Moments.

Section Empirical.
  Context {Past X : Type} (P : Past -> distr X) (L : R) (u : nat -> R) (c e : R) (log : list (Past * X)).
  Hypothesis bounded : weights u c (length log).
  Hypothesis total : sum (range 1 (length log)) u = 1.
  Hypothesis e_nonneg : 0 <= e.
  Hypothesis e_square : 2 * L * c = e ^ 2.

  Lemma weighted_range f a b : (for_all v in log, a <= f v <= b) -> a <= weighted u f log <= b.
  Proof.
    intros f_range. generalize (weighted_const u a log), (weighted_const u b log). rewrite total, !Rmult_1_r.
    intros <- <-. split; apply (weighted_le _ _ _ bounded), f_range.
  Qed.

  Lemma weighted_jensen f : weighted u f log ^ 2 <= weighted u (fun v => f v ^ 2) log.
  Proof.
    set (m := weighted u f log).
    assert (tangent := weighted_le (fun v => 2 * m * f v - m ^ 2) (fun v => f v ^ 2) log bounded).
    rewrite weighted_minus, weighted_scale, weighted_const, total in tangent. fold m in tangent.
    etransitivity; [| apply tangent]; [lra |]. intros v _. generalize (pow2_ge_0 (f v - m)). lra.
  Qed.

  Lemma scatter_range W b : in_bounds (- b) b W log -> 0 <= weighted u (scatter P W) log <= b ^ 2.
  Proof.
    intros W_range. apply weighted_range; intros v v_in.
    split; [apply Var_nonneg | now apply Var_le_square, W_range].
  Qed.

  Lemma readings_range W b : in_bounds (- b) b W log ->
    - b <= weighted u (seen W) log <= b /\ - b <= weighted u (expected P W) log <= b.
  Proof.
    intros W_range. split; apply weighted_range; intros v v_in; [| apply E_range]; now apply W_range.
  Qed.

  Lemma calm_root W b : in_bounds (- b) b W log -> calm P L u c W b log ->
    Rabs (weighted u (error P W) log) <= e * sqrt (weighted u (scatter P W) log) + b * e ^ 2.
  Proof.
    intros W_range quiet. etransitivity; [now apply quiet |].
    rewrite e_square, sqrt_mult_alt, sqrt_pow2 by positivity. rewrite <- e_square. lra.
  Qed.

  (** Hoeffding's bound, from Freedman's. *)
  Lemma calm_range W b : in_bounds (- b) b W log -> calm P L u c W b log ->
    Rabs (weighted u (error P W) log) <= 2 * b * e.
  Proof.
    intros W_range quiet. destruct (readings_range W b W_range) as [sampled exact].
    destruct (Rle_dec e 1) as [small | large].
    - etransitivity; [now apply (calm_root W b) |].
      assert (sqrt (weighted u (scatter P W) log) <= b) by (apply sqrt_le_of_square, scatter_range;
        [lra | easy]).
      assert (b * e * e <= b * e * 1) by monotone. nra.
    - unfold error. rewrite weighted_minus. apply Rabs_le_iff. nra.
  Qed.

  (** The sampled moments are close to the true ones, so the sampled variance is not much too small. *)
  Lemma sampled_variance W b :
    in_bounds (- b) b W log -> calm P L u c W b log -> calm P L u c (squared W) (b ^ 2) log ->
    weighted u (scatter P W) log
    <= weighted u (seen (squared W)) log - weighted u (seen W) log ^ 2 + 6 * b ^ 2 * e.
  Proof.
    intros W_range first%calm_range%Rabs_le_iff second%calm_range%Rabs_le_iff; [| | exact W_range].
    2: { intros v v_in x. specialize (W_range v v_in x). unfold squared. nra. }
    assert (moments : weighted u (scatter P W) log
                      = weighted u (expected P (squared W)) log
                      - weighted u (fun v => expected P W v ^ 2) log).
    { rewrite <- weighted_minus. apply along_ext; intros. f_equal. apply Var_as_moments. }
    unfold error in first, second. rewrite weighted_minus in first, second.
    destruct (readings_range W b W_range) as [sampled exact]. pose proof (weighted_jensen (expected P W)).
    set (m := weighted u (expected P W) log) in *. set (m' := weighted u (seen W) log) in *.
    enough ((m' - m) * (m' + m) <= 2 * b * e * (2 * b)) by lra. clear - first sampled exact. nra.
  Qed.

  Theorem empirical_freedman W b :
    in_bounds (- b) b W log -> calm P L u c W b log -> calm P L u c (squared W) (b ^ 2) log ->
    e * sqrt (weighted u (scatter P W) log)
    <= e * standard_deviation (weighted u (seen W) log) (weighted u (seen (squared W)) log)
       + 5 / 2 * b * sqrt e ^ 3.
  Proof.
    intros W_range first second. pose proof (sampled_variance W b W_range first second) as close.
    destruct (readings_range W b W_range) as [sampled _]. assert (b_nonneg : 0 <= b) by lra.
    set (sd := standard_deviation _ _). assert (sd_nonneg : 0 <= sd) by apply sqrt_pos.
    transitivity (e * (sd + 5 / 2 * b * sqrt e)); [monotone | rewrite <- (pow2_sqrt e) at 1 3 by easy; lra].
    apply sqrt_le_of_square; [positivity |].
    assert (sd_square : weighted u (seen (squared W)) log - weighted u (seen W) log ^ 2 <= sd ^ 2).
    { unfold sd, standard_deviation. rewrite pow2_sqrt by apply Rmax_l. apply Rmax_r. }
    rewrite <- (pow2_sqrt e) in close by easy.
    assert (0 <= sd * b * sqrt e /\ 0 <= (b * sqrt e) ^ 2) by positivity. lra.
  Qed.
End Empirical.
