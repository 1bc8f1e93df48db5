(** The worst chance of success in a chi-square ball: Lemmas 55, 53 and 54. *)
From Thesis Require Export Proofs.Chapter6.Escape.
From Thesis Require Import Math.ChiSquare Statements.Chapter6.LowerChiSquare.

Section Formula.
  Context (sigma : R) (sigma_pos : 0 < sigma).
  Let f := f_sigma sigma.

  (** Name the root [r = x - f x], so that every goal is rational. *)
  Lemma named_root x : 0 < x < 1 -> exists r, 0 < r /\ r ^ 2 = sigma * x * (1 - x) /\
    f x = x - r /\ f_sigma' sigma x = 1 + sigma * (2 * x - 1) / (2 * r).
  Proof.
    intros x_range. exists (sqrt (sigma * x * (1 - x))).
    repeat split; [positivity | apply pow2_sqrt; positivity |].
    unfold f_sigma'. rewrite Rmult_assoc, (sqrt_mult sigma) by positivity.
    rewrite <- (sqrt_sqrt sigma) at 2 by lra. field. positivity.
  Qed.

  Lemma above_tangent x y : 0 < x < 1 -> 0 <= y <= 1 -> f x + f_sigma' sigma x * (y - x) <= f y.
  Proof.
    intros (r & r_pos & r_eq & -> & ->)%named_root y_range. unfold f, f_sigma.
    assert (t_eq : sqrt (sigma * y * (1 - y)) ^ 2 = sigma * y * (1 - y)) by (apply pow2_sqrt; positivity).
    set (t := sqrt _) in *. assert (squares : 0 <= (t - r) ^ 2 + sigma * (y - x) ^ 2) by positivity.
    clear_denominators. lra.
  Qed.

  Lemma threshold_range : 0 < sigma / (1 + sigma) < 1.
  Proof. split; [positivity | clear_denominators; lra]. Qed.

  Lemma at_threshold : f (sigma / (1 + sigma)) = 0 /\ f_sigma' sigma (sigma / (1 + sigma)) = (sigma + 1) / 2.
  Proof.
    pose proof threshold_range as q_range. destruct (named_root _ q_range) as (r & r_pos & r_eq & -> & ->).
    replace (sigma * _ * _) with ((sigma / (1 + sigma)) ^ 2) in r_eq by (field; lra).
    replace r with (sigma / (1 + sigma)) by nra. split; field; lra.
  Qed.

  Lemma formula_nonneg x : sigma / (1 + sigma) <= x <= 1 -> 0 <= f x.
  Proof.
    intros x_range. pose proof threshold_range as q_range.
    etransitivity; [| apply (above_tangent _ x q_range); lra].
    destruct at_threshold as [-> ->]. positivity.
  Qed.

  Lemma formula_rises x y : 0 < x < 1 -> x <= y <= 1 -> Rmax 0 (f x) <= Rmax 0 (f y).
  Proof.
    intros x_range y_range. generalize (above_tangent x 0 x_range), (above_tangent x y x_range).
    replace (f 0) with 0 by (unfold f, f_sigma; rewrite Rmult_0_r, Rmult_0_l, sqrt_0; ring).
    intros left_side right_side. lapply left_side; [| lra]. lapply right_side; [| lra].
    clear - x_range y_range.
    intros right_side left_side. apply Rmax_case_strong; intros sign; [apply Rmax_l |].
    etransitivity; [| apply Rmax_r]. assert (0 <= f_sigma' sigma x); nra.
  Qed.

  Lemma formula_le x : 0 <= x -> 0 <= Rmax 0 (f x) <= x.
  Proof.
    intros x_nonneg. split; [apply Rmax_l | apply Rmax_lub; [lra |]].
    unfold f, f_sigma. generalize (sqrt_pos (sigma * x * (1 - x))). lra.
  Qed.

  Lemma in_coin_ball x z : 0 < x < 1 -> z <= x -> coin_chi_square z x <= sigma <-> f x <= z.
  Proof.
    intros x_range z_le. destruct (named_root x x_range) as (r & r_pos & r_eq & -> & _).
    assert (scaled : coin_chi_square z x * (x * (1 - x)) = (z - x) ^ 2)
      by (unfold coin_chi_square; field; lra).
    assert (variance_pos : 0 < x * (1 - x)) by positivity. split; intros inside.
    - apply (Rmult_le_compat_r (x * (1 - x))) in inside; [| lra]. rewrite scaled in inside. clear scaled. nra.
    - apply (Rmult_le_reg_r (x * (1 - x))); [lra |]. rewrite scaled. clear scaled. nra.
  Qed.

  Lemma formula_derivative x : 0 < x < 1 -> derivable_pt_lim f x (f_sigma' sigma x).
  Proof.
    intros x_range. destruct (named_root x x_range) as (r & r_pos & _ & f_eq & ->). eapply derivative_eq.
    - apply (derivable_pt_lim_minus id (fun y => sqrt (sigma * y * (1 - y)))); [apply derivable_pt_lim_id |].
      apply (derivable_pt_lim_comp (fun y => sigma * y * (1 - y)) sqrt); [repeat differentiate_step |].
      apply derivable_pt_lim_sqrt. positivity.
    - unfold f, f_sigma in f_eq. cbv beta. replace (sqrt _) with r by lra. field. lra.
  Qed.
End Formula.

Theorem shi_lem_55 : Statements.lemma_55.
Proof.
  intros sigma x y f sigma_pos x_range y_range. pose proof (threshold_range sigma sigma_pos) as q_range.
  repeat split; [| apply formula_derivative; lra | | apply above_tangent; lra].
  - generalize (formula_le sigma x). rewrite Rmax_right by (apply formula_nonneg; lra). intros f_range.
    apply (infimum_attained (f := fun z => z) (f x)); unfold f.
    + split; [apply in_coin_ball |]; lra.
    + intros z [inside z_range]. apply in_coin_ball in inside; lra.
  - intros t t_range. set (z := t * x + (1 - t) * y).
    assert (z_range : 0 < z < 1) by (unfold z; destruct (Rle_dec x y); nra).
    transitivity (t * (f z + f_sigma' sigma z * (x - z)) + (1 - t) * (f z + f_sigma' sigma z * (y - z))).
    + unfold z. lra.
    + apply Rplus_le_compat; apply Rmult_le_compat_l, above_tangent; lra.
Qed.

Example shi_lem_55_witness : derivable_pt_lim (f_sigma 1) (3 / 4) (f_sigma' 1 (3 / 4)).
Proof. apply (shi_lem_55 1 (3 / 4) (1 / 2)); lra. Qed.

Section Ball.
  Context {S : finite} (sigma : R) (sigma_pos : 0 < sigma).
  Let U := @ChiSquare S sigma.
  Let U_centred : centred U := ChiSquare_centred sigma (Rlt_le _ _ sigma_pos).

  Lemma above_formula d x goal s V : tosses d x goal s -> 0 <= x <= 1 -> V s <= V goal ->
    V s + f_sigma sigma x * (V goal - V s) <= worst U d V.
  Proof.
    intros toss x_range ordered. apply (le_worst U_centred); intros row gap%(E_gap_chi_square d V).
    replace (sigma * Var d V) with (sigma * x * (1 - x) * (V goal - V s) ^ 2) in gap
      by (unfold Var; rewrite !toss; ring).
    rewrite toss, sqrt_mult, sqrt_pow2 in gap by positivity. unfold f_sigma. lra.
  Qed.

  Lemma ChiSquare_lowers x : 0 < x < 1 -> lowers U x (Rmax 0 (f_sigma sigma x)).
  Proof.
    intros x_range d goal s V toss differ V_range. pose proof (formula_le sigma x ltac:(lra)) as low_range.
    set (low := Rmax _ _) in *.
    assert (moved : tosses (coin low goal s) low goal s) by (apply coin_tosses; lra).
    apply Rle_antisym.
    - etransitivity; [apply (worst_le _ (coin low goal s)) | rewrite moved; lra].
      destruct (tosses_mass toss differ) as (d_goal & d_s & _), (tosses_mass moved differ)
        as (e_goal & e_s & e_rest).
      split; [intros z zero; apply e_rest; intros ->; lra |]. unfold chi_square.
      rewrite (sum_on_two goal s _ differ).
      + rewrite d_goal, d_s, e_goal, e_s.
        transitivity (coin_chi_square low x); [unfold coin_chi_square; lra |].
        apply in_coin_ball; try lra. apply Rmax_r.
      + intros z not_goal not_s. destruct (tosses_mass toss differ) as (_ & _ & d_rest).
        rewrite d_rest, e_rest; auto. lra.
    - apply Rmax_case with (P := fun low => V s + low * _ <= _).
      + generalize (worst_range U_centred d V_range). lra.
      + apply above_formula; [exact toss | lra | apply V_range].
  Qed.

  Lemma ChiSquare_lowered p q : 0 < q < p -> p < 1 ->
    lowered U p q (Rmax 0 (f_sigma sigma p)) (Rmax 0 (f_sigma sigma q)) 0.
  Proof.
    intros q_range p_small. split; try apply ChiSquare_lowers; try lra; [exact U_centred | |].
    - generalize (formula_le sigma p), (formula_le sigma q), (formula_rises sigma sigma_pos q p). lra.
    - intros d goal s V toss _ V_range.
      generalize (worst_le_nominal U_centred d V), (above_formula d 1 goal s V toss).
      unfold f_sigma. replace (sigma * 1 * (1 - 1)) with 0 by ring. rewrite toss, sqrt_0.
      specialize (V_range s). lra.
  Qed.

  Lemma worst_success_formula x : 2 <= #|S| -> 0 < x < 1 -> worst_success U x = Rmax 0 (f_sigma sigma x).
  Proof. intros two_states x_range. apply worst_success_eq, ChiSquare_lowers; lra. Qed.
End Ball.

Lemma small_ball sigma h Delta : 0 < sigma < h / 4 -> h <= 1 / 4 -> 0 < Delta <= h / 4 ->
  h / 2 < f_sigma sigma h < h /\
  f_sigma sigma h + 3 / 4 * Delta <= f_sigma sigma (h + Delta) <= f_sigma sigma h + Delta.
Proof.
  intros [sigma_pos sigma_small] h_small Delta_range.
  assert (threshold : sigma / (1 + sigma) <= sigma / 1) by monotone.
  destruct (shi_lem_55 sigma h (h + Delta)) as (_ & _ & _ & from_q); try lra.
  destruct (shi_lem_55 sigma (h + Delta) h) as (_ & _ & _ & from_p); try lra.
  destruct (named_root sigma sigma_pos h) as (r & r_pos & r_eq & f_eq & slope_eq); [lra |].
  assert (r_range : 2 * sigma * (1 - 2 * h) <= r < h / 2).
  { clear - r_pos r_eq sigma_pos sigma_small h_small. assert (r_large : (2 * sigma) ^ 2 * (1 - h) <= r ^ 2).
    { rewrite r_eq. enough (0 <= sigma * (h - 4 * sigma) * (1 - h)) by lra. positivity. }
    assert (r_small : r ^ 2 <= sigma * h * 1) by (rewrite r_eq; monotone). split; [| nra].
    assert (squares : (2 * sigma) ^ 2 * (1 - 2 * h) ^ 2 <= (2 * sigma) ^ 2 * (1 - h)) by (monotone; nra).
    apply Rsqr_incr_0_var; unfold Rsqr; lra. }
  assert (slope_q : 3 / 4 <= f_sigma' sigma h) by (rewrite slope_eq; clear_denominators; lra).
  assert (slope_p : f_sigma' sigma (h + Delta) <= 1).
  { destruct (named_root sigma sigma_pos (h + Delta)) as (t & t_pos & _ & _ & ->); [lra |].
    clear - t_pos sigma_pos h_small Delta_range. clear_denominators. nra. }
  clear - from_q from_p f_eq r_pos r_range slope_q slope_p Delta_range. nra.
Qed.

Lemma wide_ball sigma Delta : 0 < sigma -> 0 < Delta -> let p := sigma / (1 + sigma) + Delta in p < 1 ->
  (sigma + 1) / 2 * Delta <= f_sigma sigma p <= (1 + sigma) * Delta.
Proof.
  intros sigma_pos Delta_pos p p_small. pose proof (threshold_range sigma sigma_pos) as q_range. split.
  - destruct (shi_lem_55 sigma (sigma / (1 + sigma)) p) as (_ & _ & _ & tangent); try (unfold p in *; lra).
    destruct (at_threshold sigma sigma_pos) as [zero slope]. rewrite zero, slope in tangent. unfold p in *.
    lra.
  - assert (p_pos : 0 < p) by (unfold p; lra).
    destruct (named_root sigma sigma_pos p) as (r & r_pos & r_eq & -> & _); [lra |].
    assert (product : (p - r) * (p + r) = p * ((1 + sigma) * Delta)).
    { transitivity (p ^ 2 - r ^ 2); [ring | rewrite r_eq; unfold p; field; lra]. }
    apply (Rmult_le_reg_r (p + r)); [lra |]. rewrite product, Rmult_comm. monotone.
Qed.

Theorem shi_lem_53 : Statements.lemma_53.
Proof.
  intros S gamma sigma q Delta p_low q_low two_states gamma_range sigma_pos Delta_pos. unfold p_low, q_low.
  split.
  - intros sigma_small -> Delta_small. destruct (small_ball sigma (1 - gamma) Delta); try lra.
    rewrite !worst_success_formula, !Rmax_right; lra.
  - intros -> Delta_small. pose proof (threshold_range sigma sigma_pos) as q_range.
    assert (p_small : sigma / (1 + sigma) + 1 / (2 * (1 + sigma)) < 1) by (clear_denominators; nra).
    destruct (wide_ball sigma Delta); try lra. destruct (at_threshold sigma sigma_pos) as [zero _].
    rewrite !worst_success_formula, !Rmax_right; nra.
Qed.

Example shi_lem_53_witness : 1 / 8 <= worst_success (@ChiSquare two 1) (1 / 2 + 1 / 8).
Proof. destruct (shi_lem_53 two (3 / 4) 1 (1 / 2) (1 / 8)) as [_ wide]; rewrite ?size_two; lra. Qed.

Theorem shi_lem_54 : Statements.lemma_54.
Proof.
  intros S A gamma sigma p q phi M U V two_states sigma_pos q_range p_small reward_eq kernel_eq.
  pose proof (@ChiSquare_lowered S sigma sigma_pos p q q_range p_small) as ball_lowers.
  pose proof (discount_range M) as gamma_range. unfold U. rewrite !worst_success_formula by lra.
  assert (V_eq : forall z, 0 <= z -> V z = floor_value gamma 0 z).
  { intros z z_nonneg. unfold V, floor_value, lead. field. clear - z_nonneg gamma_range. repeat split; nra. }
  split; [intros pi | rewrite V_eq by apply Rmax_l; apply
    (escape_optimal two_states ball_lowers reward_eq kernel_eq)].
  rewrite (escape_start two_states ball_lowers reward_eq kernel_eq). symmetry.
  apply V_eq, (mean_success_range ball_lowers).
Qed.

Example shi_lem_54_witness : exists M :
  mdp two two (1 / 2), robust_optimal (ChiSquare 1) M (pure (fun _ => true : two)).
Proof.
  assert (gamma_range : 0 <= 1 / 2 < 1) by lra.
  exists (escape gamma_range (@escape_kernel two two (3 / 4) (1 / 2) true)).
  apply (shi_lem_54 two two (1 / 2) 1 (3 / 4) (1 / 2) true); try reflexivity; cbn; lra.
Qed.
