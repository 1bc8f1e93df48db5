(** Theorem 19, from Proposition 5.E. *)
From Thesis Require Import Proofs.Chapter5.Coverage Proofs.Chapter5.DiscountedGap Proofs.Chapter5.Lemma14.
From Thesis Require Import Proofs.Chapter5.Lemma35 Proofs.Chapter5.Midpoint Proofs.Chapter5.Theorem9.
From Thesis Require Import Statements.Chapter5.Theorem19.

(** Proposition 5.E for the output of Algorithm 11, which Lemma 15 puts near the fixed point. *)
Lemma output_bound {S A gamma} (M : mdp S A gamma) rho pi_star (d_b : distr (S * A)) (N_ : S -> A -> nat)
    (sweeps : nat) C T few c_b delta :
  let H := 1 / (1 - gamma) in
  let N := \sum_(s in S) \sum_(a in A) N_ s a in
  let t := c_b * H * #|S| * C * ln (N / ((1 - gamma) * delta)) / T in
  1 / 2 <= gamma < 1 -> 144 <= c_b -> 0 < delta < 1 -> 1 <= N -> 0 < T -> 0 <= few ->
  optimal M (pure pi_star) -> covers_clipped C (uncurry (pair_occupancy M rho (pure pi_star))) d_b ->
  (forall s a, T * d_b (s, a) / 12 <= Rmax (N_ s a) few) -> H * ln (N / (1 - gamma)) <= sweeps ->
  likely (sample M N_) delta (fun D =>
    let Q := Q_hat gamma c_b delta (reward M) D sweeps in forall pi, (forall s a, Q s a <= Q s (pi s)) ->
    E rho (V_star M) - E rho (value M (pure pi))
    <= H * (80 * sqrt t + 1824 * t + 96 * H * few * #|S| * C / T + 21 / N)).
Proof.
  intros H N t gamma_range c_b_large delta_range N_large T_pos few_nonneg is_optimal covered shares many.
  assert (exists n : nat, N = n) as [n n_eq] by (do 2 (apply sum_of_counts; intros ?); eauto).
  unfold t. rewrite n_eq in *. apply (likely_given (stacks_sizes S A (kernel M) N_)).
  eapply likely_impl; [apply Rge_le, (book_5_e S A gamma M rho pi_star d_b N_ n C T few c_b delta) | |];
    auto; try nra.
  intros D bound sizes pi is_greedy. assert (size : data_size D = n).
  { rewrite <- n_eq. apply sum_ext; intros s s_in. apply sum_ext; intros a a_in. now rewrite sizes. }
  destruct (shi_lem_14 S A gamma c_b delta (reward M) D) as (_ & _ & Q & Q_eq & _);
    auto using reward_range; try lra.
  apply (bound Q (Q_hat gamma c_b delta (reward M) D sweeps) pi Q_eq); intros s a; [| apply is_greedy].
  pose proof (shi_lem_15 S A gamma c_b delta (reward M) D Q) as lemma. cbv zeta in lemma.
  rewrite size in lemma.
  destruct lemma with (sweeps := sweeps) (s := s) (a := a) as [below close]; auto using reward_range; try lra.
  apply Rabs_le_iff. generalize (close (library_sweeps_suffice gamma n sweeps gamma_range N_large many)). lra.
Qed.

(** The sample size (C.159) pays for each term of the gap. Here [u] is [S C L / T]. *)
Lemma terms_small H c_b t u epsilon : 1 <= H -> 144 <= c_b -> 1 <= t -> 0 <= u -> 0 < epsilon ->
  22000 * c_b * u * (H ^ 3 / epsilon ^ 2 + t * H ^ 2 / epsilon) <= 1 ->
  H * (80 * sqrt (2 * c_b * H * u) + 1824 * (2 * c_b * H * u) + 96 * 222 * H * t * u + 252 * u) <= epsilon.
Proof.
  intros H_large c_b_large t_large u_nonneg epsilon_pos enough_data.
  assert (signs : 0 <= c_b * u * (H ^ 3 / epsilon ^ 2) /\ 0 <= c_b * u * (t * H ^ 2 / epsilon)) by positivity.
  assert (root_le : H * sqrt (2 * c_b * H * u) <= epsilon / 104).
  { rewrite <- (sqrt_pow2 H), <- sqrt_mult_alt at 1 by positivity. apply sqrt_le_of_square; [lra |].
    transitivity (2 * epsilon ^ 2 * (c_b * u * (H ^ 3 / epsilon ^ 2))); [apply Req_le; field; lra |].
    transitivity (2 * epsilon ^ 2 * (1 / 22000)); [monotone | generalize (pow2_ge_0 epsilon); lra]. }
  assert (linear : c_b * t * H * H * u <= epsilon / 22000).
  { transitivity (epsilon * (c_b * u * (t * H ^ 2 / epsilon))); [apply Req_le; field; lra |].
    transitivity (epsilon * (1 / 22000)); monotone. }
  enough (c_b * 1 * H * H * u <= c_b * t * H * H * u /\ 144 * t * H * H * u <= c_b * t * H * H * u /\
          144 * 1 * 1 * H * u <= c_b * t * H * H * u) by lra.
  repeat split; monotone.
Qed.

Section Trajectory.
  Context {S A : finite} {gamma : R} (M : mdp S A gamma) (rho : distr S) (pi_star : S -> A)
    (mu : distr (S * A)).
  Variables (t T sweeps : nat) (C c_b epsilon delta : R).
  Let H := 1 / (1 - gamma).
  Let L := ln (665 * #|S| * #|A| * t * T * H / delta).
  Let few := 222 * t * ln (#|S| * #|A| / delta).
  Let risk := delta / (#|S| * T).
  Hypotheses (gamma_range : 1 / 2 <= gamma < 1) (c_b_large : 144 <= c_b) (delta_range : 0 < delta < 1).
  Hypotheses (epsilon_range : 0 < epsilon <= H) (t_large : 1 <= t) (T_pos : 1 <= T)
    (is_optimal : optimal M (pure pi_star)).
  Hypothesis covered : covers_clipped C (uncurry (pair_occupancy M rho (pure pi_star))) mu.
  Hypothesis many : H * ln (T * H) <= sweeps.
  Hypothesis T_large : 22000 * c_b * #|S| * C * L * (H ^ 3 / epsilon ^ 2 + t * H ^ 2 / epsilon) <= T.
  Definition good (D : dataset S A) : Prop :=
    let Q := Q_hat gamma c_b risk (reward M) D sweeps in
    forall pi, (forall s a, Q s a <= Q s (pi s)) -> E rho (V_star M) - E rho (value M (pure pi)) <= epsilon.

  Lemma H_large : 1 <= H.
  Proof. unfold H. clear_denominators. lra. Qed.

  Lemma logs_le : 1 <= L /\ 0 <= ln (#|S| * #|A| / delta) <= L /\ ln (T * H / risk) <= 2 * L.
  Proof.
    pose proof H_large as H_ge. pose proof (card_ge_1 S) as S_large. pose proof (card_ge_1 A) as A_large.
    assert (split_L : L = ln 665 + ln #|S| + ln #|A| + ln t + ln T + ln H - ln delta)
      by (unfold L; now rewrite ln_div, !ln_mult by positivity).
    assert (signs : 0 <= ln #|S| /\ 0 <= ln #|A| /\ 0 <= ln t /\ 0 <= ln T /\ 0 <= ln H)
      by auto 6 using ln_nonneg.
    assert (constants : ln delta <= ln 1 /\ ln (2 * 2) <= ln 665) by (split; monotone).
    rewrite ln_1, ln_mult in constants by lra.
    unfold risk. rewrite !ln_div, !ln_mult by positivity. generalize ln_2_range. lra.
  Qed.

  Lemma common_pair : exists s, 1 <= #|S| * C * mu (s, pi_star s) /\ 1 <= #|S| * C.
  Proof.
    destruct (occupancy_distr M rho (pure pi_star)) as (d & d_eq & _).
    destruct (book_5_a S A d pi_star (uncurry (pair_occupancy M rho (pure pi_star))) mu C) as [[s common] _];
      [| exact covered |].
    { intros s. unfold uncurry, pair_occupancy, mass at 1, Pr. rewrite E_pure, d_eq.
      case_indicators; [ring | easy]. }
    exists s. split; [exact common |].
    assert (mu_range : 0 <= mu (s, pi_star s) <= 1) by apply mass_range.
    clear - common mu_range. destruct (Rle_dec (#|S| * C) 0); nra.
  Qed.

  Lemma long_enough : 3000 * t * L * (#|S| * C) <= T.
  Proof.
    destruct common_pair as (_ & _ & coefficient_large), logs_le as [L_large _]. pose proof H_large as H_ge.
    etransitivity; [| exact T_large].
    assert (ratio : 1 <= H ^ 2 / epsilon) by (clear_denominators; clear - H_ge epsilon_range; nra).
    transitivity (22000 * c_b * (0 + t * (H ^ 2 / epsilon)) * L * (#|S| * C)).
    - apply Rmult_le_compat_r; [lra |]. monotone. clear - ratio t_large. nra.
    - transitivity (22000 * c_b * (H ^ 3 / epsilon ^ 2 + t * (H ^ 2 / epsilon)) * L * (#|S| * C)); [| lra].
      apply Rmult_le_compat_r; [lra |]. monotone. positivity.
  Qed.

  Lemma thresholds_few : 665 * t <= T.
  Proof.
    destruct common_pair as (_ & _ & coefficient_large), logs_le as [L_large _].
    etransitivity; [| apply long_enough].
    transitivity (3000 * t * 1 * 1); monotone.
  Qed.

  Section Counts.
    Variable N_ : S -> A -> nat.
    Let N := \sum_(s in S) \sum_(a in A) N_ s a.
    Hypotheses (shares : forall s a, T * mu (s, a) / 12 <= Rmax (N_ s a) few) (N_le : N <= T).

    Lemma some_data : 1 <= N /\ T <= 12 * (#|S| * C) * N.
    Proof.
      destruct common_pair as (s & common & coefficient_large), logs_le as (L_large & ell_range & _).
      set (y := mu (s, pi_star s)) in *. assert (y_nonneg : 0 <= y) by apply mass_nonneg.
      assert (y_large : 3000 * t * L * 1 <= T * y).
      { transitivity (3000 * t * L * (#|S| * C * y)); [monotone |]. rewrite <- Rmult_assoc. monotone.
        apply long_enough. }
      assert (few_small : few <= 222 * t * L /\ 1 * 1 <= t * L) by (unfold few; split; monotone).
      assert (N_large : T * y / 12 <= N).
      { transitivity (N_ s (pi_star s)); [generalize (shares s (pi_star s)); fold y; apply Rmax_case; lra |].
        etransitivity; [| apply (term_le_sum _ _ s); [auto using sum_nonneg, pos_INR | apply complete]].
        apply (term_le_sum A (fun a => N_ s a)); [auto using pos_INR | apply complete]. }
      split; [lra |]. clear - N_large common coefficient_large T_pos. nra.
    Qed.

    Lemma given_counts : likely (sample M N_) risk good.
    Proof.
      destruct some_data as [N_large N_share], logs_le as (L_large & ell_range & penalty_log).
      destruct common_pair as (_ & _ & coefficient_large). pose proof H_large as H_ge.
      pose proof (card_ge_1 S) as S_large.
      assert (C_pos : 0 < C) by (clear - coefficient_large S_large; nra).
      assert (risk_range : 0 < risk < 1)
        by (unfold risk; split; [positivity | clear_denominators; clear - S_large T_pos delta_range; nra]).
      eapply likely_impl; [apply (output_bound M rho pi_star mu N_ sweeps C T few c_b risk);
        auto; try lra | lra |].
      { unfold few. positivity. }
      { etransitivity; [| exact many]. fold N H. replace (N / _) with (N * H) by (unfold H; lra). monotone. }
      fold N H. intros D bound pi is_greedy. apply (Rle_trans _ _ _ (bound pi is_greedy)). clear bound.
      set (u := #|S| * C * L / T).
      assert (t_le : c_b * H * #|S| * C * ln (N / ((1 - gamma) * risk)) / T <= 2 * c_b * H * u).
      { transitivity (c_b * H * #|S| * C * (2 * L) / T); [monotone | unfold u; lra].
        etransitivity; [| exact penalty_log].
        replace (N / _) with (N * H / risk) by (unfold H; field; lra). monotone. }
      etransitivity; [| apply (terms_small H c_b t u epsilon); try (unfold u; positivity)].
      - apply Rmult_le_compat_l; [lra |]. repeat apply Rplus_le_compat; [monotone | lra | |].
        + transitivity (96 * H * (222 * t * L) * #|S| * C / T); [unfold few; monotone | unfold u; lra].
        + transitivity (252 * (#|S| * C * 1 / T)); [clear_denominators; lra | unfold u; monotone].
      - transitivity (T / T); [| apply Req_le; field; lra].
        etransitivity; [| apply Rmult_le_compat_r; [apply Rlt_le, Rinv_0_lt_compat; lra | exact T_large]].
        unfold u. lra.
    Qed.
  End Counts.

  Definition usable (k : nat) main aux : Prop :=
    fillable delta k main aux /\
      forall s a, T * mu (s, a) / 12 <= Rmax (round_down (markov_quota delta k aux s a)) few.

  Lemma quota_nonneg k (aux : list (S * A * S)) s a : 0 <= markov_quota delta k aux s a.
  Proof. unfold markov_quota. destruct Rle_dec; positivity. Qed.

  Lemma given_threshold pi_b start k aux :
    likely (trajectory M pi_b (T / 2) start) risk (fun main => usable k main aux ->
      good (trimmed delta k main aux)).
  Proof.
    set (N_ s a := round_down (markov_quota delta k aux s a)).
    assert (rounded : forall main, fillable delta k main aux ->
      forall s a, N_ s a <= #|outcomes main (s, a)|).
    { intros main filled s a. etransitivity; [apply round_down_range, quota_nonneg | apply filled]. }
    destruct (holds_spec (exists main, length main = (T / 2)%nat /\
      usable k main aux)) as [(some & size & filled & shares) | never].
    - eapply likely_impl; [apply (first_visits_likely M pi_b N_), (given_counts N_ shares) | lra |].
      + transitivity #|some|; [rewrite <- size_all_outcomes | rewrite size; generalize (half_range T); lra].
        apply sum_le; intros s _. apply sum_le; intros a _. now apply rounded.
      + intros main is_good [is_filled _]. apply is_good. intros s a. now apply INR_le, rounded.
    - apply (likely_impl (trajectory_length M pi_b _ start)); [unfold risk; positivity |].
      intros main size is_usable.
      destruct never. eauto.
  Qed.

  Lemma every_threshold pi_b start : likely (trajectory M pi_b T start) delta (fun log =>
    for_all k in range 1 T, usable k (first_half log) (second_half log) ->
      good (trimmed delta k (first_half log) (second_half log))).
  Proof.
    replace delta with (#|S| * \sum_(k in range 1 T) risk) at 1
      by (rewrite sum_const, size_range; unfold risk; field; positivity).
    apply (over_midpoints M pi_b T start _ (fun main aux => for_all k in range 1 T, usable k main aux ->
      good (trimmed delta k main aux))).
    intros aux. apply union_bound; intros k _. apply given_threshold.
  Qed.
End Trajectory.

Theorem shi_thm_19r : Statements.theorem_19r.
Proof.
  intros S A gamma M rho pi_star pi_b mu start t T sweeps C c_b epsilon delta H L.
  intros gamma_large c_b_large delta_range epsilon_range t_large T_pos mixing is_optimal covered many T_large.
  assert (gamma_range : 1 / 2 <= gamma < 1) by (generalize (discount_range M); lra).
  assert (T_long : 665 * t <= T)
    by (eapply (thresholds_few M rho pi_star mu t T C c_b epsilon delta); eassumption).
  pose proof (Rge_le _ _
    (shi_lem_35 S A gamma M pi_b mu t T start delta delta_range t_large mixing)) as quotas.
  apply Rle_ge. eapply likely_impl; [eapply (likely_and quotas),
    (every_threshold M rho pi_star mu t T sweeps C c_b epsilon); eassumption | lra |].
  clear quotas. intros log [quotas all_good] suits k rule.
  assert (known_eq : INR (665 * t) = 665 * t) by (rewrite mult_INR, INR_IZR_INZ; reflexivity).
  assert (known_suits : suits (665 * t)%nat) by (split; [lra | apply quotas; lra]).
  assert (suits k /\ k <= 665 * t) as [[k_pos filled] k_small].
  { rewrite <- known_eq. destruct rule as [-> | [k_suits least]]; auto using Rle_refl. }
  apply all_good; [apply in_range; split; apply INR_le; cbn [INR]; lra |].
  split; [exact filled |]. intros s a. now apply Rge_le, quotas.
Qed.
