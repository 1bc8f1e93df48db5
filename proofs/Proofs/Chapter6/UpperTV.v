(** Lemmas 44, 45, 47 and 48, and Proposition 6.D: the error of one step, and the noise along a chain. *)
From Coq Require Import FunctionalExtensionality.
From Thesis Require Export Proofs.Chapter6.Loss.
From Thesis Require Import Statements.Chapter6.UpperTV.

(** With [x = sqrt (L / N)], Bernstein's two terms are each at most a multiple of [x / (1 - gamma)]. *)
Lemma rate_range L n : 0 < L <= n -> 0 < sqrt (L / n) <= 1 /\ L / n = sqrt (L / n) ^ 2.
Proof.
  intros L_range. rewrite pow2_sqrt by positivity. repeat split; [positivity |].
  apply sqrt_le_of_square; [| clear_denominators]; lra.
Qed.

Lemma bernstein_le_hoeffding {S : finite} (p : distr S) V h L n c :
  0 < h -> 0 < L <= n -> 0 <= c -> (forall s, 0 <= V s <= 1 / h) ->
  2 * sqrt (L / n) * sd p V + c * L / (n * h) <= (1 + c) * sqrt (L / (h ^ 2 * n)).
Proof.
  intros h_pos L_range c_nonneg sd_le%(sd_le_range p). rewrite root_over_square by lra.
  destruct (rate_range L n L_range) as [x_range x_square]. set (x := sqrt (L / n)) in *.
  replace (c * L / (n * h)) with (c * (L / n / h)) by (field; lra). rewrite x_square.
  transitivity (2 * x * (1 / h / 2) + c * (x / h)); [monotone; nra | lra].
Qed.

Theorem shi_lem_44 : Statements.lemma_44.
Proof.
  intros S A gamma M sigma delta pi N V L sigma_range delta_range N_pos _ N_large.
  pose proof (discount_range M) as gamma_range. assert (L_large : 2 <= L) by (apply log_large; lra).
  pose proof (robust_V_star_range (TV_centred sigma ltac:(lra)) M) as V_range. fold V in V_range.
  eapply likely_iff, likely_impl; [apply every_pair; intros s a | |].
  - apply (at_pair M N s a), likely_iff, (book_6_f S (kernel M s a) gamma sigma L V); auto; lra.
  - unfold L. rewrite exp_neg_ln by positivity. transitivity (delta / 9); [right; field; positivity | lra].
  - intros D close s p. split; [etransitivity; [apply close | right; unfold p; field; lra] |].
    generalize (bernstein_le_hoeffding p V (1 - gamma) L N 1 ltac:(lra) ltac:(lra) ltac:(lra) V_range).
    generalize (sqrt_pos (L / ((1 - gamma) ^ 2 * N))). lra.
Qed.

Theorem shi_lem_47 : Statements.lemma_47.
Proof.
  intros S A gamma M sigma delta N L sigma_range delta_range N_pos N_large.
  pose proof (discount_range M) as gamma_range. pose proof (TV_centred (S := S) sigma ltac:(lra)) as TV_ok.
  assert (L_large : 2 <= L) by (apply log_large; nra).
  eapply likely_iff, likely_impl; [apply every_pair; intros s a | |].
  { eapply likely_iff, (book_6_e _ _ _ M _ N s a _ _ TV_ok N_pos). intros V V_range.
    apply (book_6_f S (kernel M s a) gamma sigma L V); auto; lra. }
  { unfold L. rewrite exp_neg_ln by positivity.
    transitivity ((1 - gamma) * delta / 27); [right; field; positivity | nra]. }
  intros D close pi eps_opt s M_hat p planning accurate. destruct (close s (pi s)) as (V & V_error & near).
  split.
  - etransitivity; [apply (step_error_at_policy TV_ok M_hat pi _ _ V _ near) |]. apply (sd_shift p) in near.
    destruct (rate_range L N) as [x_range _]; [lra |]. set (x := sqrt (L / N)) in *.
    fold p M_hat in V_error, near.
    set (e := 1 / (2 * N * (1 - gamma))) in *. assert (e_pos : 0 < e) by (unfold e; positivity).
    replace (8 * L / _) with (16 * (L * e)) by (unfold e; field; lra).
    replace (L / N / _) with (2 * (L * e)) in V_error by (unfold e; field; lra).
    apply (Rmult_le_compat_l x) in near; [| lra].
    assert (x * e <= 1 * e /\ 2 * e <= L * e) by (split; monotone). lra.
  - generalize (bernstein_le_hoeffding p _ (1 - gamma) L N 8 ltac:(lra) ltac:(lra) ltac:(lra)
                  (robust_V_star_range TV_ok M_hat)).
    generalize (sqrt_pos (L / ((1 - gamma) ^ 2 * N))). lra.
Qed.

Theorem book_6_d : Statements.proposition_6_d.
Proof.
  intros S A gamma M sigma e pi P K s V scale gamma_pos sigma_range close K_in.
  pose proof (discount_range M) as gamma_range. pose proof (TV_centred (S := S) sigma ltac:(lra)) as TV_ok.
  destruct (shi_lem_42 _ _ _ M sigma (pure pi)) as [span_le _]; [lra .. |]. fold V in span_le.
  pose proof (Rmax_r (1 - gamma) sigma) as m_ge. set (m := Rmax _ _) in *.
  assert (e_nonneg : 0 <= e) by exact (Rle_trans _ _ _ (Rabs_pos _) (close s)).
  assert (root_pos : 0 < sqrt m) by positivity.
  assert (along : gamma * discounted gamma K (fun x => sd (K x) V) s <= sqrt (2 * (1 + e)) / scale).
  { etransitivity; [apply (book_6_a _ _ K V (1 + e) s gamma_range); intros x |];
      [now apply robust_value_range | |].
    - unfold V at 1. rewrite robust_value_pure by easy. unfold robust_backup. fold V.
      generalize (close x), (worst_le _ _ V (K_in x)), (reward_range M x (pi x)). rewrite Rabs_le_iff.
      clear - gamma_range e_nonneg. nra.
    - transitivity (sqrt (2 * (1 + e) * (1 / m)) / (1 - gamma)); [monotone |].
      rewrite sqrt_mult_alt, sqrt_div_alt, sqrt_1 by lra. right. unfold scale. field. lra. }
  split; [exact along |]. assert (moved : forall x, sd (P x) V <= sd (K x) V + 1 / sqrt m).
  { intros x. rewrite <- sqrt_1, <- sqrt_div_alt by lra. etransitivity; [| apply sqrt_plus_le; positivity].
    apply sqrt_le_1_alt. etransitivity; [apply (Var_in_ball V (K_in x)) |].
    replace (1 / m) with (m * (1 / m) ^ 2) by (field; lra). monotone. }
  apply (discounted_monotone gamma_range K _ _ s) in moved.
  rewrite discounted_plus, discounted_const in moved by easy.
  replace (1 / sqrt m / _) with (1 / scale) in moved by (unfold scale; field; lra).
  assert (unit_pos : 0 < 1 / scale) by (unfold scale; positivity). clear - along moved unit_pos gamma_range.
  nra.
Qed.

(** The bounds of Lemmas 45 and 48 are those of Proposition 6.D, with a factor [gamma] to spare. *)
Lemma printed_bound gamma sigma u c y v :
  0 < gamma < 1 -> 0 <= c -> 0 <= y -> 0 <= v <= c ^ 2 * y ->
  gamma * u <= sqrt v / ((1 - gamma) * sqrt (Rmax (1 - gamma) sigma)) ->
  u <= c * sqrt (y / (gamma ^ 3 * (1 - gamma) ^ 2 * Rmax (1 - gamma) sigma))
    <= c * sqrt (y / (gamma ^ 3 * (1 - gamma) ^ 3)).
Proof.
  intros gamma_range c_nonneg y_nonneg v_range u_le. pose proof (Rmax_l (1 - gamma) sigma) as m_ge.
  set (m := Rmax _ _) in *. assert (root_pos : 0 < sqrt m) by positivity. split.
  - apply (Rmult_le_reg_l gamma); [lra |]. etransitivity; [exact u_le |].
    replace (y / _) with (y / gamma / ((gamma * (1 - gamma)) ^ 2 * m)) by (field; lra).
    rewrite root_over_square, sqrt_div_alt by positivity.
    transitivity (c * sqrt (y / gamma) / ((1 - gamma) * sqrt m)); [monotone | right; field; lra].
    apply sqrt_le_of_square; [positivity |]. rewrite Rpow_mult_distr, pow2_sqrt by positivity.
    transitivity (c ^ 2 * (y / 1)); monotone.
  - replace (_ * (1 - gamma) ^ 3) with (gamma ^ 3 * (1 - gamma) ^ 2 * (1 - gamma)) by ring. monotone.
Qed.

Lemma step_error_le {S : finite} {U} (U_centred : centred U) (p : distr S) xs V b :
  (forall s, 0 <= V s <= b) -> step_error U p xs V <= b.
Proof.
  intros V_range. apply Rabs_le_iff.
  generalize (worst_range U_centred p V_range), (worst_range U_centred (empirical xs) V_range). lra.
Qed.

Theorem shi_lem_45 : Statements.lemma_45.
Proof.
  intros S A gamma M sigma delta pi N V y gamma_pos sigma_range delta_range N_pos optimal.
  pose proof (discount_range M) as gamma_range. pose proof (TV_centred (S := S) sigma ltac:(lra)) as TV_ok.
  assert (y_nonneg : 0 <= y) by apply sqrt_pos. set (L := ln _) in y.
  assert (small_error : likely (draws M N) delta
    (fun D => forall s, step_error (TV sigma) (kernel M s (pi s)) (D s (pi s)) V
      <= 3 * y)).
  { destruct (Rle_dec L N) as [many | few].
    - eapply likely_impl; [apply likely_iff, (shi_lem_44 _ _ _ M sigma delta pi N); easy | lra |].
      intros D close s. destruct (close s) as [first_bound second_bound].
      exact (Rle_trans _ _ _ first_bound second_bound).
    - apply likely_always; [lra |]. intros D s. transitivity (1 / (1 - gamma)).
      + now apply step_error_le, robust_V_star_range.
      + enough (1 / (1 - gamma) <= y) by lra. unfold y. rewrite root_over_square by lra. monotone.
        apply le_sqrt_of_square; [| clear_denominators]; lra. }
  apply likely_iff, (likely_impl small_error); [lra |]. intros D close K s K_worst.
  apply (printed_bound _ _ _ _ _ (2 * (1 + 3 * y))); [lra .. |]. revert close.
  replace V with (robust_value (TV sigma) M (pure pi)) by (extensionality x; apply optimal). intros close.
  apply (book_6_d _ _ _ M sigma _ pi _ K s gamma_pos sigma_range close), K_worst.
Qed.

Theorem shi_lem_48r : Statements.lemma_48r.
Proof.
  intros S A gamma M sigma delta N t L gamma_pos sigma_range delta_range N_pos N_large.
  pose proof (discount_range M) as gamma_range. pose proof (TV_centred (S := S) sigma ltac:(lra)) as TV_ok.
  assert (L_large : 2 <= L) by (apply log_large; nra).
  assert (L_le : L <= N) by (etransitivity; [| exact N_large]; transitivity (L / 1); monotone; nra).
  eapply likely_iff, likely_impl; [apply likely_iff, (shi_lem_47 _ _ _ M sigma delta N); easy | lra |].
  intros D close K s pi V converged K_worst. apply (printed_bound _ _ _ _ _ (2 * (1 + 12))); [lra .. |].
  apply (book_6_d _ _ _ (estimated M D) sigma 12 pi (fun x => kernel M x (pi x)) K s gamma_pos sigma_range).
  2: { intros x. exact (proj1 (K_worst x)). }
  intros x. destruct (close pi ((1 - gamma) / gamma) x) as [first_bound second_bound].
  { etransitivity; [apply (shi_lem_41 _ _ _ M _ D t TV_ok) | monotone]. }
  rewrite Rabs_minus_sym. apply (Rle_trans _ _ _ first_bound), (Rle_trans _ _ _ second_bound). fold L.
  replace (2 * gamma * _ / _) with 2 by (field; lra). enough (sqrt (L / ((1 - gamma) ^ 2 * N)) <= 1) by lra.
  apply sqrt_le_of_square; [lra |]. replace (L / (_ * N)) with (L / (1 - gamma) ^ 2 / N) by (field; lra).
  transitivity (N / N); [monotone | right; field; lra].
Qed.
