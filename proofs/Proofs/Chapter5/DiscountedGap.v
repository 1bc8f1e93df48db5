(** The gap of Algorithm 11 on accurate data. The mean penalty along the optimal policy bounds the gap, and
    the mean variance, and so itself. *)
From Thesis Require Export Math.Coverage Proofs.Chapter5.LeaveOneOut.
From Thesis Require Import Proofs.DiscountedExample Statements.Chapter5.GivenCounts.

Section Penalty.
  Context {S : finite} (gamma c_b L N : R) (d : distr S) (xs : list S) (V : S -> R).
  Local Notation H := (1 / (1 - gamma)).
  Local Notation b := (penalty gamma c_b L N xs V).
  Hypotheses (gamma_range : 1 / 2 <= gamma < 1) (c_b_large : 144 <= c_b) (L_pos : 0 < L).
  Hypothesis V_range : forall s, 0 <= V s <= H.
  Hypothesis bounds : 0 < #|xs| -> bernstein_bounds d xs V H (sqrt (2 * L / #|xs|)) 30 18.
  Let H_large := proj1 (horizon_facts gamma_range).

  (** (5.79). *)
  Lemma penalty_covers : Rabs (E (empirical xs) V - E d V) + 5 / N <= b.
  Proof.
    apply Rplus_le_compat_r. destruct xs as [| x rest] eqn:xs_eq; [now apply E_distance |].
    apply Rmin_glb; [| now apply E_distance]. destruct (bounds (size_pos _ _)) as [error_le _].
    etransitivity; [exact error_le | clear error_le]. set (t := L / #|x :: rest|).
    assert (t_pos : 0 < t) by (unfold t; positivity). replace (2 * L / _) with (2 * t) by (unfold t; lra).
    set (v := Var _ V). assert (v_nonneg : 0 <= v) by apply Var_nonneg.
    assert (root : 8 * sqrt v * sqrt (2 * t) <= sqrt (c_b * t * v)).
    { apply le_sqrt_of_square; [positivity |]. rewrite !Rpow_mult_distr, !pow2_sqrt by lra.
      transitivity (128 * t * v); monotone. }
    assert (rest_le : H * (144 * t) <= H * (c_b * t)) by monotone. assert (sign : 0 <= H * t) by positivity.
    replace (30 * _ * _) with (30 * H * sqrt (2 * t) ^ 2) by ring. rewrite pow2_sqrt by lra.
    generalize (Rmax_l (sqrt (c_b * t * v)) (2 * H * (c_b * t))), (Rmax_r (sqrt (c_b * t * v)) (2 * H *
      (c_b * t))).
    lra.
  Qed.

  Lemma penalty_le_variance l : 0 < #|xs| -> 0 < l -> l * H <= 1 ->
    b <= l * Var d V + (1 / l / 2 + 3 * H) * (c_b * (L / #|xs|)) + 5 / N.
  Proof.
    intros visited l_pos l_small. destruct (bounds visited) as [_ variance_le]. apply Rplus_le_compat_r.
    destruct xs as [| x rest]; [cbn in visited; lra |]. etransitivity; [apply Rmin_l |].
    rewrite Rpow_mult_distr, pow2_sqrt in variance_le by positivity.
    assert (t_pos : 0 < L / #|x :: rest|) by positivity.
    replace (2 * L / _) with (2 * (L / #|x :: rest|)) in variance_le by lra. set (t := L / _) in *.
    apply (Rmult_le_compat_l l) in variance_le; [| lra].
    assert (small_term : l * H * (H * t) <= c_b / 144 * (H * t)) by monotone.
    assert (signs : 0 <= l * Var d V /\ 0 <= c_b * t / l /\ 0 <= H * (c_b * t)) by positivity.
    apply Rmax_lub; [etransitivity; [apply (sqrt_le_mean _ _ l); positivity |] |]; lra.
  Qed.

  (** A pair that should have [y] samples has a twelfth of them, or else [y] is so small that the
      cap will do. *)
  Lemma penalty_le_share l y few : 0 < y -> 0 < l -> l * H <= 1 -> 0 <= few -> y / 12 <= Rmax #|xs| few ->
    b <= l * Var d V + 12 * ((1 / l / 2 + 3 * H) * (c_b * L) + H * few) / y + 5 / N.
  Proof.
    intros y_pos l_pos l_small few_nonneg. set (k := 1 / l / 2 + 3 * H).
    assert (k_pos : 0 < k) by (unfold k; positivity).
    assert (signs : 0 <= l * Var d V /\ 0 <= H * few / y /\ 0 <= k * (c_b * L) / y) by positivity.
    apply Rmax_case; intros share.
    - etransitivity; [apply (penalty_le_variance l); lra |]. fold k.
      enough (k * (c_b * (L / #|xs|)) <= k * (c_b * (L / (y / 12)))) as by_share by
        (replace (L / (y / 12)) with (12 * L / y) in by_share by (field; lra); lra).
      monotone.
    - etransitivity; [now apply penalty_range |].
      enough (H * 1 <= H * (12 * few / y)) by lra. monotone. clear_denominators. lra.
  Qed.
End Penalty.

Section Gap.
  Context {S A : finite} {gamma : R} (M : mdp S A gamma) (c_b L N : R) (D : dataset S A) (Q : S -> A -> R).
  Local Notation H := (1 / (1 - gamma)).
  Let V s := maximum (Q s).
  Let b s a := penalty gamma c_b L N (D s a) V.
  Hypotheses (gamma_range : 1 / 2 <= gamma < 1) (c_b_large : 144 <= c_b) (L_pos : 0 < L) (N_pos : 0 < N).
  Hypothesis Q_eq : @settled S A gamma c_b L N (reward M) D Q.
  Hypothesis bounds :
    forall s a, 0 < #|D s a| -> bernstein_bounds (kernel M s a) (D s a) V H (sqrt (2 * L / #|D s a|)) 30 18.
  Let H_large := proj1 (horizon_facts gamma_range).

  Lemma estimate_range s : 0 <= V s <= H.
  Proof. eapply (settled_range (reward M)); [.. | exact Q_eq]; auto using reward_range; lra. Qed.

  Lemma estimate_between s a : backup M V s a - 2 * b s a <= Q s a <= Rmax (backup M V s a - 5 / N) 0.
  Proof.
    pose proof (penalty_covers gamma c_b L N _ _ V gamma_range c_b_large L_pos estimate_range (bounds s a))
      as covered. fold (b s a) in covered.
    assert (error : - (b s a - 5 / N) <= E (empirical (D s a)) V - E (kernel M s a) V <= b s a - 5 / N)
      by (apply Rabs_le_iff; lra).
    assert (slack : 0 < 5 / N) by positivity. rewrite Q_eq. unfold penalised, backup. fold V (b s a).
    clear covered. split; [etransitivity; [| apply Rmax_l] | apply Rle_max_compat_r]; nra.
  Qed.

  (** (5.85): the estimate is a promise that any nearly greedy policy keeps. *)
  Lemma promise_kept pi :
    (forall s, V s - 2 / N <= Q s (pi s)) -> forall s, V s - 2 / N <= value M (pure pi) s.
  Proof.
    intros nearly_greedy s. etransitivity; [apply (Rmax_l _ 0) |]. revert s. apply le_value; intros s.
    rewrite E_pure. set (W := fun x => Rmax (V x - 2 / N) 0). assert (slack : 0 < 2 / N) by positivity.
    assert (W_nonneg : 0 <= backup M W s (pi s)).
    { generalize (E_at_least (kernel M s (pi s)) W 0 (fun x => Rmax_r _ _)), (reward_range M s (pi s)).
      unfold backup. nra. }
    apply Rmax_lub; [| exact W_nonneg]. etransitivity; [apply nearly_greedy |].
    etransitivity; [apply estimate_between | apply Rmax_lub; [| exact W_nonneg]].
    enough (backup M V s (pi s) <= backup M W s (pi s) + gamma * (2 / N)) by nra.
    apply (backup_discounts M s); [lra |]. intros x. generalize (Rmax_l (V x - 2 / N) 0). unfold W. lra.
  Qed.

  Lemma residual_le s a : backup M V s a - V s <= 2 * b s a.
  Proof. generalize (estimate_between s a), (le_maximum (Q s) a). fold (V s). lra. Qed.

  Lemma variance_le_reserve s a : let reserve x := 2 * H * V x - V x ^ 2 in
    gamma ^ 2 * Var (kernel M s a) V <= reserve s - gamma * E (kernel M s a) reserve + 4 * H * b s a.
  Proof.
    cbv zeta. pose proof (residual_le s a) as residual. unfold backup in residual.
    rewrite Var_as_moments, E_minus, E_scale. set (P := kernel M s a) in *.
    assert (b_nonneg : 0 <= b s a) by (etransitivity; [| now apply penalty_range]; positivity).
    assert (squares : gamma * gamma * E[x ~ P](V x ^ 2) <= 1 * gamma * E[x ~ P](V x ^ 2)).
    { apply Rmult_le_compat_r; [apply E_at_least; intros; positivity | monotone]. }
    assert (next_range : 0 <= gamma * E P V <= H) by (generalize (E_range P estimate_range); nra).
    pose proof (estimate_range s) as now_range. pose proof (reward_range M s a) as r_range.
    assert (product : 0 <= (2 * H - V s - gamma * E P V) * (V s - gamma * E P V + 2 * b s a)) by positivity.
    enough (0 <= (V s + gamma * E P V) * b s a) by lra. positivity.
  Qed.

  Variables (rho : distr S) (pi_star : S -> A) (d_b : distr (S * A)) (C T few : R).
  Hypotheses (T_pos : 0 < T) (few_nonneg : 0 <= few).
  Hypothesis covered : covers_clipped C (uncurry (pair_occupancy M rho (pure pi_star))) d_b.
  Hypothesis shares : forall s a, T * d_b (s, a) / 12 <= Rmax #|D s a| few.

  Section Occupancy.
    Variable d : distr S.
    Hypothesis d_eq : forall s, occupancy M rho (pure pi_star) s = d s.
    Hypothesis d_mean : forall f, E d f = (1 - gamma) * E rho (discounted gamma (chain M (pure pi_star)) f).
    Let B := E[s ~ d](b s (pi_star s)).

    Lemma states_covered s : Rmin (d s) (1 / #|S|) <= C * d_b (s, pi_star s).
    Proof.
      revert s. refine (covered_states d pi_star _ _ C _ covered). intros s. cbn. unfold pair_occupancy.
      rewrite d_eq. unfold mass at 2, Pr. rewrite E_pure. case_indicators; [ring | easy].
    Qed.

    (** (5.93). *)
    Lemma width_le : E rho (value M (pure pi_star)) - E rho V <= 2 * H * B.
    Proof.
      rewrite <- E_minus, (E_ext _ _ _ (value_minus M _ V)).
      transitivity (H * E[s ~ d](E (pure pi_star s) (backup M V s) - V s));
        [rewrite d_mean; apply Req_le; field; lra |].
      transitivity (H * E[s ~ d](2 * b s (pi_star s))); [monotone | rewrite E_scale; fold B; lra].
      apply E_le; intros s. rewrite E_pure. apply residual_le.
    Qed.

    (** (5.105): the reserve telescopes along the chain. *)
    Lemma mean_variance_le : E[s ~ d](Var (kernel M s (pi_star s)) V) <= 4 * H + 16 * H * B.
    Proof.
      set (reserve := fun x => 2 * H * V x - V x ^ 2). set (v := E d _).
      assert (telescopes : E[s ~ d](reserve s - gamma * E (kernel M s (pi_star s)) reserve) <= H).
      { rewrite d_mean, (E_ext _ _ reserve).
        - transitivity ((1 - gamma) * H ^ 2); [monotone | apply Req_le; field; lra].
          apply E_at_most; intros s. generalize (pow2_ge_0 (H - V s)). unfold reserve. lra.
        - apply discounted_unique; [lra |]. intros s. unfold chain. rewrite E_bind, E_pure. ring. }
      pose proof (E_le d _ _ (fun s => variance_le_reserve s (pi_star s))) as total.
      rewrite E_plus, !E_scale in total. fold reserve v B in total.
      assert (v_nonneg : 0 <= v) by (apply E_at_least; intros; positivity).
      enough ((1 / 2) ^ 2 * v <= gamma ^ 2 * v) by (unfold reserve in *; lra). monotone.
    Qed.

    Lemma mean_penalty_le x : 0 < C -> 0 < x <= 1 / 32 ->
      B <= 8 * x + (24 / x + 144) * (c_b * H * #|S| * C * L / T) + 48 * H * few * #|S| * C / T + 10 / N.
    Proof.
      intros C_pos x_range. set (l := x / H). assert (l_pos : 0 < l) by (unfold l; positivity).
      assert (l_eq : l * H = x) by (unfold l; field; lra).
      set (k := 12 * ((1 / l / 2 + 3 * H) * (c_b * L) + H * few) / T).
      assert (by_coverage : E[s ~ d](b s (pi_star s) - l * Var (kernel M s (pi_star s)) V - 5 / N)
                            <= k * (2 * #|S| * C)).
      { apply (coverage d (fun s => d_b (s, pi_star s))); auto using states_covered; [unfold k; positivity |].
        intros s seen. pose proof (shares s (pi_star s)) as share.
        apply (penalty_le_share gamma c_b L N (kernel M s (pi_star s)) _ V)
          with (l := l) in share; auto; try positivity.
        replace (k / _) with (k * T / (T * d_b (s, pi_star s))) by (field; lra).
        replace (k * T) with (12 * ((1 / l / 2 + 3 * H) * (c_b * L) + H * few)) by (unfold k; field; lra).
        unfold b. lra. }
      rewrite !E_minus, E_scale, E_const in by_coverage. fold B in by_coverage.
      pose proof (Rmult_le_compat_l l _ _ (Rlt_le _ _ l_pos) mean_variance_le) as variance_le.
      assert (B_nonneg : 0 <= B).
      { apply E_at_least; intros s. etransitivity; [| now apply penalty_range]. positivity. }
      assert (absorbed : l * H * B <= 1 / 32 * B) by monotone.
      transitivity (8 * x + 2 * (k * (2 * #|S| * C)) + 10 / N); [lra |]. apply Req_le. unfold k, l. field.
      lra.
    Qed.
  End Occupancy.

  Lemma coefficient_large : 1 <= 2 * #|S| * C.
  Proof.
    destruct (occupancy_distr M rho (pure pi_star)) as (d & d_eq & _).
    pose proof (states_covered d d_eq) as each.
    rewrite <- (E_const d 1), <- Rmult_1_l. apply (coverage d (fun s => d_b (s, pi_star s))); auto; try lra.
    - eapply coefficient_pos; [| exact each]. intros s. apply mass_nonneg.
    - intros s seen. clear_denominators. apply E_at_most; intros sa. case_indicators; lra.
  Qed.

  Theorem gap_le pi : (forall s, V s - 2 / N <= Q s (pi s)) ->
    let t := c_b * H * #|S| * C * L / T in
    E rho (value M (pure pi_star)) - E rho (value M (pure pi))
    <= H * (80 * sqrt t + 1824 * t + 96 * H * few * #|S| * C / T + 21 / N).
  Proof.
    intros nearly_greedy t. assert (C_pos : 0 < C) by (generalize coefficient_large, (card_pos S); nra).
    destruct (occupancy_distr M rho (pure pi_star)) as (d & d_eq & d_mean).
    pose proof (E_le rho _ _ (promise_kept pi nearly_greedy)) as kept. rewrite E_minus, E_const in kept.
    pose proof (width_le d d_mean) as width. set (B := E d _) in width.
    destruct (positive_root t) as (q & q_pos & q_eq); [unfold t; positivity |].
    assert (B_le : B <= 40 * q + 912 * t + 48 * H * few * #|S| * C / T + 10 / N).
    { etransitivity; [apply (mean_penalty_le d d_eq d_mean (Rmin q (1 / 32)) C_pos) |].
      - split; [positivity | apply Rmin_r].
      - do 2 apply Rplus_le_compat_r. fold t. rewrite <- q_eq. clear - q_pos. unfold Rmin.
        destruct Rle_dec; clear_denominators; nra. }
    rewrite <- q_eq at 1. rewrite sqrt_pow2 by lra. apply (Rmult_le_compat_l H) in B_le; [| lra].
    enough (2 * (1 / N) <= H * (1 / N)) by lra. monotone.
  Qed.
End Gap.

Theorem book_5_e : Statements.proposition_5_e.
Proof.
  intros S A gamma M rho pi_star d_b N_ N C T few c_b delta H t.
  intros gamma_large c_b_large delta_range N_large T_pos few_nonneg N_total is_optimal covered shares.
  assert (gamma_range : 1 / 2 <= gamma < 1) by (generalize (discount_range M); lra).
  pose proof (log_factor_large gamma delta N gamma_range delta_range N_large) as L_large.
  pose proof (book_5_d S A gamma M N_ N c_b delta gamma_large ltac:(lra) delta_range N_large N_total) as near.
  apply Rle_ge, (likely_impl (likely_and (sample_sizes M N_) (Rge_le _ _ near))); [lra | clear near].
  intros D [sizes accurate] Q_fixed Q pi Q_eq close is_greedy.
  specialize (accurate Q_fixed Q_eq). unfold pessimistic_fixed_point, pessimistic_bellman in Q_eq.
  rewrite (sizes_total D N_ sizes), N_total in Q_eq. rewrite <- (E_ext rho _ _ is_optimal).
  apply gap_le with (D := D) (Q := Q_fixed) (d_b := d_b); auto; try lra.
  - intros s a. rewrite sizes. intros visited. apply accurate; [exact visited | |]; intros x.
    + enough (0 <= maximum (Q_fixed x) <= 1 / (1 - gamma)) by lra.
      eapply (estimate_range M); [.. | exact Q_eq]; auto; lra.
    + rewrite Rminus_diag_eq, Rabs_R0 by reflexivity. positivity.
  - intros s a. rewrite sizes. apply shares.
  - intros s. generalize (close s (pi s)), (close s (argmax (Q_fixed s))), (is_greedy s (argmax (Q_fixed s))).
    rewrite !Rabs_le_iff. unfold maximum. lra.
Qed.

(** The same, with the size of the data, which Lemma 15 reads. *)
Corollary discounted_vi_lcb_bound {S A gamma} (M : mdp S A gamma) rho pi_star (d_b : distr (S * A))
    (N_ : S -> A -> nat) (N : nat) C T few c_b delta :
  1 / 2 <= gamma -> 144 <= c_b -> 0 < delta < 1 -> 1 <= N -> 0 < T -> 0 <= few ->
  \sum_(s in S) \sum_(a in A) N_ s a = N ->
  optimal M (pure pi_star) -> covers_clipped C (uncurry (pair_occupancy M rho (pure pi_star))) d_b ->
  (forall s a, T * d_b (s, a) / 12 <= Rmax (N_ s a) few) ->
  let H := 1 / (1 - gamma) in
  let t := c_b * H * #|S| * C * ln (N / ((1 - gamma) * delta)) / T in
  likely (sample M N_) (delta ^ 2) (fun D => data_size D = N /\ forall Q_fixed Q pi,
    pessimistic_fixed_point gamma c_b delta (reward M) D Q_fixed ->
    (forall s a, Rabs (Q s a - Q_fixed s a) <= 1 / N) -> (forall s a, Q s a <= Q s (pi s)) ->
    E rho (V_star M) - E rho (value M (pure pi))
    <= H * (80 * sqrt t + 1824 * t + 96 * H * few * #|S| * C / T + 21 / N)).
Proof.
  intros gamma_large c_b_large delta_range N_large T_pos few_nonneg N_total is_optimal covered shares H t.
  pose proof (book_5_e S A gamma M rho pi_star d_b N_ N C T few c_b delta) as bound.
  apply Rge_le in bound; auto.
  apply (likely_impl (likely_and (sample_sizes M N_) bound)); [lra |].
  intros D [sizes gap]. split; [now rewrite (sizes_total D N_) | exact gap].
Qed.

Example book_5_e_witness : exists bound,
  Pr[D ~ sample lamp (fun _ _ => 1%nat)](forall Q, pessimistic_fixed_point (1 / 2) 144 (1 / 10)
    (reward lamp) D Q ->
    E (certainly false) (V_star lamp) - E (certainly false) (value lamp (greedy Q))
    <= bound) >= 1 - (1 / 10) ^ 2.
Proof.
  eexists. apply Rle_ge. eapply likely_impl; [| apply Rle_refl |].
  - apply Rge_le, (book_5_e _ _ _ lamp (certainly false) (keep true) all_pairs _ 4%nat 2 4 0 144 (1 / 10));
      auto using lamp_optimal, all_pairs_cover; try (cbn; lra).
    intros s a. rewrite all_pairs_mass. etransitivity; [| apply Rmax_l]. cbn. lra.
  - intros D bound Q Q_eq.
    apply (bound Q Q _ Q_eq); intros s a; [apply Rabs_le_iff; cbn; lra | apply argmax_spec].
Qed.
