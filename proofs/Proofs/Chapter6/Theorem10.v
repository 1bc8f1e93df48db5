(** Theorem 10, repaired. *)
From Coq Require Import FunctionalExtensionality.
From Thesis Require Export Proofs.Chapter6.UpperTV.
From Thesis Require Import Statements.Chapter6.UpperTV.

Section Accuracy.
  Context {S A : finite} {gamma : R} (sigma x : R).
  Hypotheses (gamma_range : 0 < gamma < 1) (sigma_range : 0 < sigma < 1) (x_nonneg : 0 <= x).
  Let y := x / (1 - gamma).
  Hypothesis y_small : y <= 1 / 14.
  Let TV_ok := TV_centred (S := S) sigma (Rlt_le _ _ (proj1 sigma_range)).
  Let root := sqrt (Rmax (1 - gamma) sigma).

  Let x_le_y : x <= y.
  Proof. unfold y. transitivity (x / 1); monotone. Qed.

  (** (D.33): the gap between a policy's values in two models is the error of one step, carried along
      the chain of rows that are worst for the lower value. *)
  Lemma carry (M M' : mdp S A gamma) pi : reward M' = reward M ->
    let V' := robust_value (TV sigma) M' (pure pi) in
    (forall s, Rabs (worst (TV sigma) (kernel M s (pi s)) V' - worst (TV sigma) (kernel M' s (pi s)) V')
               <= 2 * x * sd (kernel M s (pi s)) V' + 10 * x * y) ->
    forall s, V' s - robust_value (TV sigma) M (pure pi) s <= 6 * y / root + 10 * y ^ 2.
  Proof.
    intros same_reward V' close s. set (V := robust_value _ M _). set (P := fun s => kernel M s (pi s)).
    destruct (finite_choice (fun s => worst_row (TV sigma) (P s) V)) as [K K_worst].
    { intros z. apply shi_lem_39; [lra |]. intros; now apply robust_value_range. }
    transitivity (discounted gamma K (fun z => 2 * x * (gamma * sd (P z) V') + 10 * x * y) s).
    { revert s. apply (le_discounted (discount_range M)); intros s. destruct (K_worst s) as [K_in K_eq].
      rewrite E_minus, K_eq. unfold V' at 1, V at 1. rewrite !robust_value_pure by easy. unfold robust_backup.
      rewrite same_reward. fold V V'. generalize (close s), (worst_le _ _ V' K_in). rewrite Rabs_le_iff.
      unfold P.
      assert (spare : 0 <= (1 - gamma) * (x * y)) by positivity. clear - gamma_range spare. nra. }
    rewrite discounted_plus, !discounted_scale, discounted_const by lra.
    destruct (book_6_d _ _ _ M' sigma 1 pi P K s) as [_ noise]; [lra | lra | | apply K_worst |].
    { intros z. etransitivity; [apply close |]. transitivity (2 * x * (1 / (1 - gamma) / 2) + 10 * y * y).
      - monotone. generalize (sd_le_range (P z) V' _ _ (robust_value_range TV_ok M' _)). unfold P. lra.
      - replace (2 * x * _) with y by (unfold y; lra). nra. }
    replace (2 * (1 + 1)) with (2 ^ 2) in noise by ring. rewrite sqrt_pow2 in noise by lra.
    fold V' root in noise.
    assert (root_pos : 0 < root) by (generalize (Rmax_r (1 - gamma) sigma); intros; unfold root; positivity).
    apply (Rmult_le_compat_l (2 * x)) in noise; [| lra].
    replace (6 * y / root) with (2 * x * ((1 + 2) / ((1 - gamma) * root))) by (unfold y; field; lra).
    unfold y. lra.
  Qed.

  Variables (M : mdp S A gamma) (D : dataset S A) (pi_star pi : S -> A).
  Let V_star := robust_V_star (TV sigma) M.
  Let M_hat := estimated M D.
  Hypothesis optimal : robust_optimal (TV sigma) M (pure pi_star).
  Hypothesis at_optimum : forall s, let p := kernel M s (pi_star s) in let xs := D s (pi_star s) in
    step_error (TV sigma) p xs V_star <= 2 * x * sd p V_star + x * y /\
    Rabs (sd (empirical xs) V_star - sd p V_star) <= 2 * y.
  Hypothesis at_output : forall s, let p := kernel M s (pi s) in
    step_error (TV sigma) p (D s (pi s)) (robust_value (TV sigma) M_hat (pure pi))
    <= 2 * x * sd p (robust_V_star (TV sigma) M_hat) + 9 * x * y.
  Hypothesis planned : robust_loss (TV sigma) M_hat pi <= x * y.

  Lemma tv_loss_le : robust_loss (TV sigma) M pi <= 12 * y / root + 21 * y ^ 2.
  Proof.
    assert (xy_range : 0 <= x * y <= y * y) by (split; [positivity | monotone]).
    etransitivity; [eapply (split_loss TV_ok M M_hat pi_star pi _ _ optimal); apply carry; try reflexivity |];
      [| | lra].
    - intros s. replace (robust_value _ _ _) with V_star by (extensionality z; now rewrite optimal).
      destruct (at_optimum s) as [error_le sd_close%Rabs_le_iff]. apply (Rle_trans _ _ _ error_le).
      cbn [M_hat estimated with_kernel kernel]. clear - sd_close xy_range x_nonneg. nra.
    - intros s. rewrite Rabs_minus_sym. apply (Rle_trans _ _ _ (at_output s)).
      assert (near : forall z, Rabs (robust_V_star (TV sigma) M_hat z - robust_value (TV sigma) M_hat
        (pure pi) z) <= x * y).
      { intros z. apply Rabs_le_iff. generalize (robust_loss_range TV_ok M_hat pi z). lra. }
      apply (sd_shift (kernel M s (pi s))), (Rmult_le_compat_l x) in near; [| lra].
      assert (x * (x * y) <= 1 / 2 * (x * y)) by monotone. lra.
  Qed.
End Accuracy.

Lemma enough_tv_sweeps {S A gamma} (M : mdp S A gamma) sigma D (N T : nat) :
  0 <= sigma <= 1 -> 1 <= N -> 1 + ln N / Rmax (1 - gamma) sigma <= T ->
  robust_loss (TV sigma) (estimated M D) (drvi (TV sigma) gamma (reward M) D T) <= 1 / N / (1 - gamma).
Proof.
  intros sigma_range N_pos T_large. pose proof (discount_range M) as gamma_range.
  pose proof (memory_range gamma_range sigma_range) as m_range. pose proof (ln_nonneg N N_pos) as log_nonneg.
  destruct T as [| t]; [enough (0 <= ln N / Rmax (1 - gamma) sigma) by (cbn in T_large; lra); positivity |].
  etransitivity; [now apply book_6_h |]. rewrite S_INR in T_large. monotone.
  apply (pow_le_exp _ (Rmax (1 - gamma) sigma)); nra.
Qed.

(** What (6.11) gives. *)
Lemma tv_sample_size h m epsilon Y n : 0 < h <= 3 / 4 -> 0 < m <= 1 -> 0 < epsilon <= sqrt (1 / m) ->
  1 <= n <= h * Y -> 600 / (h ^ 2 * m * epsilon ^ 2) * ln Y <= n ->
  let y := sqrt (3 * ln Y / n) / h in
  162 <= Y /\ y <= 1 / 14 /\ 12 * y / sqrt m + 21 * y ^ 2 <= epsilon.
Proof.
  intros h_range m_range epsilon_range n_range n_large y. assert (Y_ge : 4 / 3 * n <= Y) by nra.
  assert (log_ge : 1 / 4 <= ln Y).
  { transitivity (ln (4 / 3)); [| monotone]. generalize (ln_le_tangent (3 / 4)). rewrite !ln_div; lra. }
  assert (root_range : 0 < sqrt m <= 1) by (split; [positivity | apply sqrt_le_of_square; lra]).
  rewrite sqrt_div_alt, sqrt_1 in epsilon_range by lra. set (w := sqrt m * epsilon).
  assert (w_range : 0 < w <= 1).
  { unfold w. split; [positivity |]. transitivity (sqrt m * (1 / sqrt m)); [monotone | right; field; lra]. }
  replace (h ^ 2 * m * epsilon ^ 2) with ((h * w) ^ 2) in n_large
    by (unfold w; rewrite !Rpow_mult_distr, pow2_sqrt; lra).
  assert (log_le : 600 * ln Y <= (h * w) ^ 2 * n).
  { transitivity ((h * w) ^ 2 * (600 / (h * w) ^ 2 * ln Y)); [right; field; lra | monotone]. }
  assert (y_range : 0 <= y <= w / 14).
  { unfold y. split; [positivity |]. transitivity (h * w / 14 / h); [monotone | right; field; lra].
    apply sqrt_le_of_square; [positivity | clear_denominators; lra]. }
  repeat split; [| lra |].
  - enough ((h * w) ^ 2 * n <= (3 / 4 * 1) ^ 2 * n) by lra. monotone.
  - assert (y / sqrt m <= epsilon / 14) by (unfold w in *; clear_denominators; lra).
    assert (w <= 1 * epsilon) by (unfold w; monotone). assert (y * y <= 1 / 14 * (epsilon / 14)) by monotone.
    lra.
Qed.

(** Lemmas 44, 46 and 47, each with a third of the risk, and with their logarithms replaced by [3 ln Y]. *)
Section Events.
  Context {S A : finite} {gamma : R} (M : mdp S A gamma) (sigma delta : R) (N : nat).
  Let Y := #|S| * #|A| * N / ((1 - gamma) * delta).
  Let x := sqrt (3 * ln Y / N).
  Let y := x / (1 - gamma).
  Hypotheses (gamma_range : 0 < gamma < 1) (sigma_range : 0 < sigma < 1) (third : 0 < delta / 3 < 1).
  Hypotheses (N_pos : 1 <= N) (N_le_Y : N <= Y) (Y_large : 162 <= Y) (y_small : y <= 1).

  Lemma log_absorbed l : l <= 3 * ln Y -> l <= N /\ sqrt (l / N) <= x /\ l / (N * (1 - gamma)) <= x * y.
  Proof.
    intros l_le. assert (log_large : 2 <= ln Y) by (apply ln_ge_2; lra).
    assert (ratio : l / N <= x ^ 2) by (unfold x; rewrite pow2_sqrt by positivity; monotone).
    assert (x_nonneg : 0 <= x) by apply sqrt_pos.
    assert (x_le : x <= 1) by (transitivity y; [unfold y; transitivity (x / 1); monotone | lra]).
    repeat split; [| unfold x; monotone |].
    - transitivity (l / N * N); [right; field; lra |]. transitivity (1 * N); monotone.
      clear - ratio x_le x_nonneg. nra.
    - transitivity (l / N / (1 - gamma)); [right; field; lra |].
      transitivity (x ^ 2 / (1 - gamma)); [monotone | unfold y; lra].
  Qed.

  Variable pi_star : S -> A.
  Hypothesis optimal : robust_optimal (TV sigma) M (pure pi_star).
  Let V := robust_V_star (TV sigma) M.

  Lemma optimum_event : likely (draws M N) (delta / 3) (fun D => forall s,
    let p := kernel M s (pi_star s) in step_error (TV sigma) p (D s (pi_star s)) V <= 2 * x * sd p V + x * y).
  Proof.
    destruct (log_absorbed (ln (18 * #|S| * #|A| * N / (delta / 3)))) as (N_large & root_le & square_le).
    { apply (log_le_thrice Y (54 * (1 - gamma))); [unfold Y; field | ..]; lra. }
    pose proof (shi_lem_44 _ _ _ M sigma _ pi_star N sigma_range third N_pos optimal N_large) as event.
    apply likely_iff in event. apply (likely_impl event); [lra |]. intros D close s p.
    apply (Rle_trans _ _ _ (proj1 (close s))). fold p V. monotone.
  Qed.

  Lemma deviation_event : likely (draws M N) (delta / 3) (fun D => forall s,
    Rabs (sd (empirical (D s (pi_star s))) V - sd (kernel M s (pi_star s)) V) <= 2 * y).
  Proof.
    pose proof (robust_V_star_range (TV_centred sigma ltac:(lra)) M) as V_range. fold V in V_range.
    pose proof (proj2 (shi_lem_46 _ V N N_pos) _ _ M pi_star _ third (fun s => proj1 (V_range s))) as event.
    apply likely_iff in event. apply (likely_impl event); [lra |]. set (l := ln _). intros D close s.
    destruct (log_absorbed l) as (_ & root_le & _).
    { apply (log_le_thrice Y (6 * (1 - gamma) / N)); [unfold Y; field; lra | lra | split; [positivity |]].
      transitivity (6 * (1 - gamma) / 1); monotone. }
    apply (Rle_trans _ _ _ (close s)). replace (2 * _ * l / N) with (2 * norm V ^ 2 * (l / N)) by lra.
    rewrite sqrt_mult_alt by positivity. transitivity (2 * (1 / (1 - gamma)) * x); [| unfold y; lra].
    apply Rmult_le_compat; [positivity .. | | exact root_le].
    assert (norm_small : norm V <= 1 / (1 - gamma)) by (apply norm_le; intros z; specialize (V_range z); lra).
    pose proof (norm_nonneg V) as nonneg. apply sqrt_le_of_square; [lra |]. clear - norm_small nonneg. nra.
  Qed.

  Lemma output_event : likely (draws M N) (delta / 3) (fun D => forall pi,
    let M_hat := estimated M D in
    robust_loss (TV sigma) M_hat pi <= x * y -> forall s,
    step_error (TV sigma) (kernel M s (pi s)) (D s (pi s)) (robust_value (TV sigma) M_hat (pure pi))
    <= 2 * x * sd (kernel M s (pi s)) (robust_V_star (TV sigma) M_hat) + 9 * x * y).
  Proof.
    destruct (log_absorbed (ln (54 * #|S| * #|A| * N ^ 2 / ((1 - gamma) * (delta / 3)))))
      as (N_large & root_le & square_le).
    { apply (log_le_thrice Y (162 * N)); [unfold Y; field | ..]; lra. }
    pose proof (shi_lem_47 _ _ _ M sigma _ N sigma_range third N_pos N_large) as event%likely_iff.
    apply (likely_impl event); [lra |]. cbv zeta. intros D close pi planned s.
    specialize (close pi (x ^ 2 / (2 * gamma)) s).
    replace (2 * gamma * _ / _) with (x * y) in close by (unfold y; field; lra).
    apply (Rle_trans _ _ _ (proj1 (close planned))). rewrite Rplus_assoc. apply Rplus_le_compat; monotone.
  Qed.
End Events.

Theorem shi_thm_10r : Statements.theorem_10r.
Proof.
  intros S A gamma M sigma delta epsilon N T m L.
  intros gamma_ge sigma_range delta_range epsilon_range N_pos T_large N_large.
  pose proof (discount_range M) as gamma_range. pose proof (TV_centred (S := S) sigma ltac:(lra)) as TV_ok.
  assert (m_range : 0 < m <= 1) by (unfold m; apply Rmax_case; lra). set (Y := _ * N / _) in L.
  assert (N_le : N <= (1 - gamma) * Y).
  { replace (_ * Y) with (1 * #|S| * #|A| * N / delta) by (unfold Y; field; lra).
    etransitivity; [| apply log_argument_ge]; lra. }
  destruct (tv_sample_size (1 - gamma) m epsilon Y N) as (Y_large & y_small & total); auto; [lra |].
  assert (L_large : 2 <= L) by (apply ln_ge_2; lra). destruct (optimal_choice TV_ok M) as [pi_star optimal].
  assert (N_le_Y : N <= Y) by (clear - N_le Y_large gamma_range; nra). eapply likely_iff, likely_impl.
  { eapply likely_and; [apply (optimum_event M sigma delta N) with (pi_star := pi_star) | eapply likely_and;
      [apply (deviation_event M sigma delta N) with (pi_star := pi_star)
      | apply (output_event M sigma delta N)]].
    all: fold Y; assumption || lra. }
  { lra. }
  cbv zeta. fold Y. set (x := sqrt (3 * ln Y / N)) in *.
  intros D (at_optimum & sd_close & at_output) pi output.
  assert (planned : robust_loss (TV sigma) (estimated M D) pi <= L / N / (1 - gamma)).
  { destruct output as [-> | accurate]; [| exact accurate].
    destruct T_large as [T_large%(enough_sweeps TV_ok M D) | T_large%(enough_tv_sweeps M sigma D)]; try lra.
    all: apply (Rle_trans _ _ _ T_large); monotone. }
  assert (small : L / N / (1 - gamma) <= x ^ 2 / (1 - gamma)).
  { unfold x. fold L. rewrite pow2_sqrt by positivity. monotone. }
  etransitivity; [| exact total]. apply (tv_loss_le sigma x) with D pi_star; auto; try lra.
  - apply sqrt_pos.
  - intros s. split; [apply at_optimum | apply sd_close].
  - apply at_output. lra.
Qed.
