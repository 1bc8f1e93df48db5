(** Lemma 20 and Theorems 9 and 6. Given the pairs of the log, its next states are independent. *)
From Thesis Require Import Definitions.Offline Math.Logs Math.Padding Proofs.Chapter5.DiscountedGap.
From Thesis Require Import Proofs.Chapter5.Lemma14 Proofs.Chapter5.Lemma19 Proofs.DiscountedExample.
From Thesis Require Import Statements.Chapter5.DiscountedBound.

Lemma counts_total {S A : finite} (pairs : list (S * A)) :
  \sum_(s in S) \sum_(a in A) occurrences pairs (s, a) = #|pairs|.
Proof.
  rewrite <- (Rmult_1_r #|pairs|), <- sum_const.
  rewrite (sum_ext _ _ (fun s => \sum_(sa in pairs) \sum_(a in A) indicator (sa = (s, a)))), sum_swap.
  - apply sum_ext; intros [s a] _. rewrite <- (mass_total (certainly s)). apply sum_ext; intros x _.
    rewrite <- Rmult_1_r, <- (mass_total (certainly a)), <- sum_scale. apply sum_ext; intros b _.
    unfold mass, Pr. rewrite !E_certainly. case_indicators; congruence || lra.
  - intros s _. rewrite sum_swap. apply sum_ext; intros a _. apply occurrences_as_sum.
Qed.

Lemma given_counts {S A gamma} (M : mdp S A gamma) d_b (N : nat) a b good P :
  likely (iid d_b N) a good -> 0 <= b ->
  (forall pairs, good pairs -> \sum_(s in S) \sum_(a in A) occurrences pairs (s, a) = N ->
     likely (sample M (fun s a => occurrences pairs (s, a))) b P) ->
  likely (offline_data M d_b N) (a + b) P.
Proof.
  intros good_likely b_nonneg given.
  apply (likely_same_law (d := draw pairs <- iid d_b N; sample M (fun s a => occurrences pairs (s, a)))).
  - intros f. unfold offline_data. rewrite E_image, E_bind.
    replace (uncurry (kernel M)) with (fun sa => kernel M (fst sa) (snd sa)).
    + apply (grouped_stacks S A (kernel M)); apply complete || apply distinct.
    + apply FunctionalExtensionality.functional_extensionality. now intros [].
  - rewrite <- (Rplus_0_r a). apply (likely_bind b P (likely_and good_likely (iid_length d_b N)) b_nonneg).
    intros pairs [is_good <-]. auto using counts_total.
Qed.

Theorem shi_lem_20 : Statements.lemma_20.
Proof.
  intros S A gamma M d_b N c_b delta H L gamma_large c_b_pos delta_range N_large.
  assert (gamma_range : 1 / 2 <= gamma < 1) by (generalize (discount_range M); lra).
  pose proof (log_factor_large gamma delta N gamma_range delta_range N_large) as L0_large.
  set (L0 := ln (N / _)) in L0_large. assert (L0_le : L0 <= L) by (unfold L0, L; monotone).
  apply Rle_ge. rewrite <- (Rplus_0_l delta) at 1.
  apply (given_counts M d_b N 0 delta (fun _ => True)); [now apply likely_sure | lra |]. intros pairs _ total.
  pose proof (book_5_d S A gamma M _ N c_b delta gamma_large c_b_pos delta_range N_large total) as near.
  apply (likely_impl (likely_and (sample_sizes M _) (Rge_le _ _ near))); [nra | clear near].
  intros D [sizes accurate] Q V s a Q_eq close bounded n P_hat visited.
  destruct (accurate Q Q_eq s a V) as [mean_le variance_le]; rewrite <- ?sizes in *; [exact visited | | |].
  - intros x. generalize (norm_range V x). fold H. lra.
  - intros x. etransitivity; [| exact close]. apply (le_maximum (fun x => Rabs (V x - maximum (Q x)))).
  - fold n P_hat L0 H in mean_le, variance_le. assert (H_pos : 0 < H) by (unfold H; positivity).
    destruct (positive_root (2 * L0 / n)) as (q & q_pos & q_eq); [positivity |].
    rewrite <- q_eq, sqrt_pow2 in mean_le, variance_le by lra.
    assert (q_le : q ^ 2 <= 2 * (L / n)) by (transitivity (2 * (L0 / n)); monotone).
    assert (t_pos : 0 < L / n) by positivity. clear q_eq. split; [| clear mean_le; nra].
    etransitivity; [exact mean_le |]. apply Rplus_le_compat; [| clear mean_le variance_le; nra].
    enough (sqrt (Var P_hat V) * q / 2 <= sqrt (L / n * Var P_hat V))
      by (generalize (sqrt_pos (L / n * Var P_hat V)); lra).
    apply le_sqrt_of_square; [positivity |].
    transitivity (q ^ 2 / 4 * sqrt (Var P_hat V) ^ 2); [lra | rewrite pow2_sqrt by positivity; monotone].
Qed.

(** Lemma 19, also for a single sample, where the logarithm [L] alone is enough. *)
Lemma shares_likely {S A : finite} (d_b : distr (S * A)) (N : nat) delta L :
  0 < delta < 1 -> 1 <= N -> 1 / 2 <= L -> ln (N / delta) <= L ->
  likely (iid d_b N) delta (fun pairs => forall s a, N * d_b (s, a) / 12
  <= Rmax (occurrences pairs (s, a)) L).
Proof.
  intros delta_range N_large L_large L_ge. destruct (Rle_dec 2 N) as [several | single].
  - apply (likely_impl (Rge_le _ _ (shi_lem_19 S A d_b N delta delta_range several))); [lra |].
    intros pairs often s a. etransitivity; [apply Rge_le, often | apply Rle_max_compat_l; lra].
  - apply likely_always; [lra |]. intros pairs s a. etransitivity; [| apply Rmax_r].
    assert (mass_le : d_b (s, a) <= 1) by (apply E_at_most; intros sa; case_indicators; lra). nra.
Qed.

Theorem shi_thm_9 : Statements.theorem_9.
Proof.
  intros S A gamma M rho pi_star d_b N.
  intros C c_b delta L gamma_large c_b_large delta_range N_large is_optimal covered.
  assert (gamma_range : 1 / 2 <= gamma < 1) by (generalize (discount_range M); lra).
  pose proof (log_factor_large gamma delta N gamma_range delta_range N_large) as L0_large.
  pose proof (coefficient_large M rho pi_star d_b C covered) as C_large. pose proof (card_ge_1 S) as S_large.
  destruct (horizon_facts gamma_range) as [H_large _]. assert (C_pos : 0 < C) by nra.
  set (L0 := ln (N / _)) in L0_large. assert (L0_le : L0 <= L) by (unfold L0, L; monotone; nra).
  apply Rlt_le_trans with (1 - (delta + delta ^ 2)); [nra |].
  eapply given_counts; [apply (shares_likely d_b N delta L0); auto;
    [lra | unfold L0; monotone; nra] | positivity |].
  intros pairs shares total. eapply likely_impl.
  { apply (discounted_vi_lcb_bound M rho pi_star d_b _ N C N L0 c_b delta); auto; lra. }
  { lra. }
  intros D [_ bound] Q_fixed Q pi Q_eq close is_greedy. etransitivity; [now apply (bound Q_fixed Q) |].
  fold L0.
  set (H := 1 / (1 - gamma)) in *. set (t := c_b * H * #|S| * C * L / N).
  assert (t_ge : c_b * H * #|S| * C * L0 / N <= t) by (unfold t; monotone).
  assert (few_le : 96 * H * L0 * #|S| * C / N <= t).
  { transitivity (96 * H * #|S| * C * L0 / N); [lra | unfold t; monotone]. }
  assert (slack_le : 21 / N <= t).
  { transitivity (c_b * H * (#|S| * C) * L / N); [monotone | unfold t; lra].
    transitivity (144 * 2 * (1 / 2) * (1 / 2)); monotone. }
  assert (t_nonneg : 0 <= t) by (unfold t; positivity).
  replace (_ / ((1 - gamma) ^ 3 * N)) with (H ^ 2 * t) by (unfold t, H; field; lra).
  replace (_ / ((1 - gamma) ^ 2 * N)) with (H * (3464 * t)) by (unfold t, H; field; lra).
  rewrite sqrt_mult, sqrt_pow2 by positivity. apply sqrt_le_1_alt in t_ge as root_ge.
  transitivity (H * (120 * sqrt t + 3464 * t)); [apply Rmult_le_compat_l; generalize (sqrt_pos t) |]; lra.
Qed.

Lemma library_sweeps_suffice gamma (N sweeps : nat) : 1 / 2 <= gamma < 1 -> 1 <= N ->
  1 / (1 - gamma) * ln (N / (1 - gamma)) <= sweeps -> ln (N / (1 - gamma)) / ln (1 / gamma) <= sweeps.
Proof.
  intros gamma_range N_large many. assert (log_nonneg : 0 <= ln (N / (1 - gamma))).
  { apply ln_nonneg. clear_denominators. lra. }
  transitivity (ln (N / (1 - gamma)) / (1 - gamma)); [monotone | lra].
  rewrite ln_div, ln_1 by lra. generalize (ln_le_tangent gamma). lra.
Qed.

Lemma offline_size {S A gamma} (M : mdp S A gamma) d_b N :
  likely (offline_data M d_b N) 0 (fun D => data_size D = N).
Proof.
  rewrite <- (Rplus_0_l 0). apply (given_counts M d_b N 0 0 (fun _ => True)); [now apply likely_sure | lra |].
  intros pairs _ <-. apply (likely_impl (sample_sizes M _)); [lra |]. intros D. apply sizes_total.
Qed.

Theorem shi_thm_6 : Statements.theorem_6.
Proof.
  intros S A gamma M rho pi_star d_b N sweeps C c_b delta epsilon.
  intros gamma_large c_b_large delta_range epsilon_range N_large is_optimal covered many enough_data.
  assert (gamma_range : 1 / 2 <= gamma < 1) by (generalize (discount_range M); lra).
  pose proof (shi_thm_9 S A gamma M rho pi_star d_b N C c_b delta) as theorem. cbv zeta in theorem.
  apply Rgt_ge, Rge_le in theorem; auto. apply Rle_ge.
  apply (likely_impl (likely_and theorem (offline_size M d_b N))); [lra |]. clear theorem.
  intros D [bound size] Q_out pi is_greedy.
  destruct (shi_lem_14 S A gamma c_b delta (reward M) D) as (_ & _ & Q & Q_eq & _); auto using reward_range;
    try lra.
  etransitivity; [apply (bound Q (Q_hat gamma c_b delta (reward M) D sweeps) pi Q_eq) | clear bound].
  - intros s a. pose proof (shi_lem_15 S A gamma c_b delta (reward M) D Q) as lemma. cbv zeta in lemma.
    rewrite size in lemma. destruct lemma with (sweeps := sweeps) (s := s) (a := a) as [below close];
      auto using reward_range; try lra.
    apply Rabs_le_iff. generalize (close (library_sweeps_suffice gamma N sweeps gamma_range N_large many)).
    lra.
  - exact is_greedy.
  - set (L := ln (N * #|S| / _)) in *. set (u := c_b * #|S| * C * L / ((1 - gamma) ^ 3 * N)).
    assert (u_small : u <= epsilon ^ 2 / 21000).
    { apply (Rmult_le_compat_l (epsilon ^ 2 / 21000 / N)) in enough_data; [| positivity].
      etransitivity; [| etransitivity; [exact enough_data |]]; apply Req_le; unfold u; field; lra. }
    replace (_ / ((1 - gamma) ^ 2 * N)) with (3464 * ((1 - gamma) * u)) by (unfold u; field; lra).
    assert (root_le : sqrt u <= epsilon / 144)
      by (apply sqrt_le_of_square; generalize (pow2_ge_0 epsilon); lra).
    assert (e_small : (1 - gamma) * epsilon <= 1).
    { transitivity ((1 - gamma) * (1 / (1 - gamma))); [monotone | apply Req_le; field; lra]. }
    clearbody u. clear - u_small root_le e_small epsilon_range gamma_range. nra.
Qed.

Lemma lamp_log_small (n : nat) : INR n = 10 ^ 15 -> ln (n * #|two| / ((1 - 1 / 2) * (1 / 100))) <= 60.
Proof. intros ->. etransitivity; [apply (ln_le_digits _ 60) |]; cbn; lra. Qed.

Example shi_lem_20_witness : Pr[D ~ offline_data lamp all_pairs 10](True) >= 1 - 1 / 10.
Proof.
  apply Rle_ge.
  eapply likely_impl; [apply Rge_le, (shi_lem_20 _ _ _ lamp all_pairs 10%nat 144 (1 / 10)) | | easy].
  all: cbn; lra.
Qed.

(** In both witnesses the gap is at most 1/20, where the wrong action loses 1/2. *)
Example shi_thm_9_witness : exists n : nat,
  Pr[D ~ offline_data lamp all_pairs n](forall Q, pessimistic_fixed_point (1 / 2) 144 (1 / 100)
    (reward lamp) D Q ->
    V_star lamp false - value lamp (greedy Q) false <= 1 / 20) >= 1 - 2 * (1 / 100).
Proof.
  destruct (power_of_ten 15) as [n n_eq]. exists n. pose proof (lamp_log_small n n_eq) as L_le.
  apply Rle_ge. eapply likely_impl; [| apply Rle_refl |].
  { apply Rlt_le, (shi_thm_9 _ _ _ lamp (certainly false) (keep true) all_pairs n 2 144 (1 / 100)); try lra.
    - exact lamp_optimal.
    - apply all_pairs_cover. }
  cbv beta. intros D bound Q Q_eq. specialize (bound Q Q (fun s => argmax (Q s)) Q_eq).
  rewrite !E_certainly in bound.
  etransitivity; [apply bound; intros s a;
    [apply Rabs_le_iff; rewrite n_eq; lra | apply argmax_spec] | clear bound].
  set (L := ln _) in *. rewrite n_eq. change #|two| with 2. set (root := sqrt _).
  enough (root <= 1 / 4000) by lra. apply sqrt_le_of_square; lra.
Qed.

Example shi_thm_6_witness : exists n : nat,
  Pr[D ~ offline_data lamp all_pairs n](
    V_star lamp false - value lamp (vi_lcb (1 / 2) 144 (1 / 100) (reward lamp) D 120) false <= 1 / 20)
  >= 1 - 2 * (1 / 100).
Proof.
  destruct (power_of_ten 15) as [n n_eq]. exists n. pose proof (lamp_log_small n n_eq) as L_le.
  apply Rle_ge. eapply likely_impl; [| apply Rle_refl |].
  - apply Rge_le, (shi_thm_6 _ _ _ lamp (certainly false) (keep true) all_pairs n 120%nat 2 144 (1 / 100)
      (1 / 20));
      try lra; [exact lamp_optimal | apply all_pairs_cover | |].
    + rewrite n_eq. generalize (ln_le_digits (10 ^ 15 / (1 - 1 / 2)) 60). cbn. lra.
    + set (L := ln _) in *. rewrite n_eq. change #|two| with 2. lra.
  - cbv beta zeta. intros D bound. specialize (bound _ (fun s => argmax_spec _)).
    now rewrite !E_certainly in bound.
Qed.
