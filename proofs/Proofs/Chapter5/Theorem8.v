(** Theorem 8. One potential, the gap less a multiple of [reserve], stands in for the thesis's two sums. *)
From Thesis Require Export Proofs.Chapter5.Coverage Proofs.Chapter5.VILCB.
From Thesis Require Import Statements.Chapter5.Theorem8 Proofs.EpisodicExample.

Lemma pure_pair_occupancy {S A H} (M : mdp S A H) rho choice h s :
  pair_occupancy M rho (pure choice) h (s, choice h s) = occupancy M rho (pure choice) h s.
Proof.
  unfold mass, Pr. rewrite E_pair_occupancy. apply E_ext; intros x. rewrite E_pure.
  case_indicators; congruence.
Qed.

Section AccurateData.
  Context {S A : finite} {H : nat} (M : mdp S A H) (rho : distr S) (pi : nat -> S -> A).
  Variables (d_b : nat -> distr (S * A)) (N : nat -> S -> A -> nat) (K C c_b L : R) (D : dataset S A).
  Hypotheses (H_pos : 0 < H) (c_b_large : 16 <= c_b) (L_pos : 0 < L) (K_pos : 0 < K) (C_pos : 0 < C).
  Local Notation d := (occupancy M rho (pure pi)).
  Local Notation V := (V_hat H c_b L (reward M) D).
  Variable output : nat -> S -> A.
  Hypothesis output_greedy : is_greedy H c_b L (reward M) D output.
  Local Notation learned := (pure output).
  Local Notation gap h := E[s ~ d h](value M (pure pi) h s - value M learned h s).
  Hypothesis covered : for_all h in range 1 H, covers_clipped C (pair_occupancy M rho (pure pi) h) (d_b h).
  Hypothesis enough_data :
    for_all h in range 1 H, forall s a, K * d_b h (s, a) / 8 - 5 * sqrt (K * d_b h (s, a) * L) <= N h s a.
  Hypothesis D_accurate : all_accurate M c_b L N D.

  Section Potential.
    Variable l : R.
    Hypotheses (l_pos : 0 < l) (l_small : l * H <= 1 / 8).
    Let potential h s := value M (pure pi) h s - V h s - 4 * l * reserve M c_b L D h s.
    Let k := 64 * (c_b / l / 2 + 25 * c_b * H) * L / K.

    Lemma potential_step h s : In h (range 1 H) -> 0 < d_b h (s, pi h s) ->
      potential h s - E (kernel M h s (pi h s)) (potential h.+1) <= k / d_b h (s, pi h s).
    Proof.
      intros h_in d_b_pos. unfold potential. rewrite 2 E_minus, E_scale, value_pure_step by exact h_in.
      unfold backup.
      set (a := pi h s) in *. set (b := penalty H c_b L (D h s a) (V h.+1)).
      assert (b_le : b <= l * Var (kernel M h s a) (V h.+1) + k / d_b h (s, a) / 4).
      { pose proof (D_accurate h h_in s (complete S s) a (complete A a)) as pair_accurate.
        apply penalty_le_share with (l := l) (y := K * d_b h (s, a)) in pair_accurate; auto; try positivity.
        etransitivity; [exact pair_accurate |]. apply Req_le. unfold k. field. lra. }
      assert (b_nonneg : 0 <= b) by now apply penalty_range.
      pose proof (V_lower M c_b L N D D_accurate h s a h_in) as V_ge.
      pose proof (variance_le_reserve M c_b L H_pos c_b_large L_pos N D D_accurate h s a h_in) as Var_le.
      fold b in V_ge, Var_le. apply (Rmult_le_compat_l l) in Var_le; [| lra].
      enough (l * H * b <= 1 / 8 * b) by lra. monotone.
    Qed.

    Lemma potential_le : forall h, (1 <= h <= H.+1)%nat ->
      E (d h) (potential h) <= (H + 1 - h) * (k * (2 * #|S| * C)).
    Proof.
      refine (downward_ind H _ _ _).
      - apply E_at_most; intros s. unfold potential, reserve, V_hat. rewrite value_end, backward_end, S_INR.
        lra.
      - intros h h_in IH. rewrite E_occupancy_next, S_INR in IH by now apply in_range in h_in.
        rewrite (E_ext _ _ _ (fun s => E_pure pi h s _)) in IH.
        assert (step : E[s ~ d h](potential h s - E (kernel M h s (pi h s)) (potential h.+1))
                       <= k * (2 * #|S| * C)).
        { destruct (book_5_a S A _ _ _ _ C (pure_pair_occupancy M rho pi h) (covered h h_in)) as [_ mean_le].
          etransitivity; [apply (mean_le _ (fun _ => 0) 0 k); try (intros; unfold k; positivity) |].
          - intros s d_b_pos. etransitivity; [now apply potential_step |].
            set (root := sqrt _). enough (0 <= root) by lra. apply sqrt_pos.
          - rewrite !Rmult_0_l, sqrt_0. lra. }
        rewrite E_minus in step. lra.
    Qed.

    Lemma gap_le_untuned h : In h (range 1 H) -> gap h <= H * (k * (2 * #|S| * C)) + 4 * l * H ^ 2.
    Proof.
      intros h_range%in_range. assert (h_large : 1 <= h) by now apply (le_INR 1).
      transitivity E[s ~ d h](potential h s + 4 * l * H ^ 2).
      - apply E_le; intros s. unfold potential, reserve.
        pose proof (pessimism M c_b L N D D_accurate output output_greedy h ltac:(lia) s) as V_le.
        enough (0 <= l * (H - V h s) ^ 2) by lra. positivity.
      - rewrite E_plus, E_const. monotone. etransitivity; [apply potential_le; lia |]. unfold k. monotone.
    Qed.
  End Potential.

  Lemma gap_le h : In h (range 1 H) -> gap h <= 80 * sqrt (2 * c_b * H ^ 3 * #|S| * C * L / K).
  Proof.
    intros h_in.
    destruct (positive_root (2 * c_b * H * #|S| * C * L / K)) as (q & q_pos & q_eq); [positivity |].
    replace (_ / K) with ((H * q) ^ 2) by (rewrite Rpow_mult_distr, q_eq; lra).
    rewrite sqrt_pow2 by positivity. destruct (Rle_dec q (1 / 80)) as [q_small | q_large].
    - apply (gap_le_untuned (2 * q / H)) in h_in as untuned; [| positivity | clear_denominators; nra].
      etransitivity; [exact untuned | clear untuned].
      transitivity (H * ((16 / q + 1600) * q ^ 2 + 8 * q)); [rewrite q_eq; apply Req_le; field; lra |].
      transitivity (H * (80 * q)); [monotone | lra]. clear_denominators. clear q_eq. nra.
    - (* The bound exceeds H, and no gap does. *)
      apply step_and_next in h_in as [h_range _]. apply E_at_most; intros s.
      transitivity H; [| clear q_eq; nra].
      generalize (value_range M (pure pi) h s h_range), (value_range M learned h s h_range). lra.
  Qed.
End AccurateData.

(** The bound for any logarithm [L]. A larger one lowers the risk. *)
Theorem vi_lcb_bound {S A H} (M : mdp S A H) rho pi_star (d_b : nat -> distr (S * A)) (N : nat -> S -> A ->
  nat)
    K C c_b L :
  0 < H -> 16 <= c_b -> 0 < L -> (0 < C -> 0 < K) -> optimal M (pure pi_star) ->
  (for_all h in range 1 H, covers_clipped C (pair_occupancy M rho (pure pi_star) h) (d_b h)) ->
  (for_all h in range 1 H, forall s a, K * d_b h (s, a) / 8 - 5 * sqrt (K * d_b h (s, a) * L) <= N h s a) ->
  likely (sample M N) (4 * exp (- L) * \sum_(h in range 1 H) \sum_(s in S) \sum_(a in A) N h s a) (fun D =>
    all_accurate M c_b L N D /\ forall pi, is_greedy H c_b L (reward M) D pi -> for_all h in range 1 H,
      E[s ~ occupancy M rho (pure pi_star) h](V_star M h s - value M (pure pi) h s)
      <= 80 * sqrt (2 * c_b * H ^ 3 * #|S| * C * L / K)).
Proof.
  intros H_pos c_b_large L_pos K_pos is_optimal covered enough_data.
  apply (likely_impl (all_accurate_likely M c_b L H_pos c_b_large L_pos N)); [lra |].
  intros D D_accurate. split; [exact D_accurate |]. intros pi greedy h h_in.
  pose proof (fun j j_in => covered_states _ _ _ _ _ (pure_pair_occupancy M rho pi_star j) (covered j j_in))
    as states_covered.
  assert (C_pos : 0 < C)
    by (eapply coefficient_pos; [| apply (states_covered h h_in)]; intros; cbn; positivity).
  etransitivity; [| apply (gap_le M rho pi_star d_b N K C c_b L D) with (h := h) (output := pi); auto].
  apply E_le; intros s. rewrite (is_optimal h h_in). lra.
Qed.

Theorem shi_thm_8 : Statements.theorem_8.
Proof.
  intros S A H M rho pi_star d_b N_ K C c_b delta N L.
  intros delta_range c_b_large N_large is_optimal covered enough_data K_large.
  assert (H_large : 1 <= H). { destruct H; [cbn in N; subst N; lra | apply (le_INR 1); lia]. }
  assert (ratio_large : 1 < N * H / delta) by (clear_denominators; nra).
  assert (L_pos : 0 < L) by now apply ln_pos.
  assert (K_pos : 0 < C -> 0 < K) by (intros C_pos; eapply Rlt_le_trans; [| exact K_large]; positivity).
  apply Rle_ge. eapply likely_impl; [apply (vi_lcb_bound M rho pi_star d_b N_ K C c_b L); auto; lra | |].
  - fold N. unfold L. rewrite exp_Ropp, exp_ln by lra.
    replace (4 * _ * N) with (4 * delta / H) by (field; lra). clear_denominators. nra.
  - intros D [D_accurate bound]. unfold vi_lcb_output. replace (log_factor H delta D) with L; [exact bound |].
    apply (f_equal (fun size => ln (size * H / delta))).
    apply sum_ext; intros j j_in. apply sum_ext; intros s s_in. apply sum_ext; intros a a_in.
    now destruct (D_accurate j j_in s s_in a a_in) as [->].
Qed.

(** The gap is at most 1/20, where the wrong action loses 1/2. *)
Example shi_thm_8_witness : exists n : nat,
  Pr[D ~ sample lamp (fun _ _ _ => n)](
    V_star lamp 1 false - value lamp (pure (vi_lcb 2 16 (1 / 100) (reward lamp) D)) 1 false <= 1 / 20)
  >= 96 / 100.
Proof.
  destruct (power_of_ten 11) as [n n_eq]. exists n.
  assert (L_le : ln (16 * 10 ^ 13) <= 48) by (etransitivity; [apply (ln_le_digits _ 48) | cbn]; lra).
  pose proof (shi_thm_8 two two 2%nat lamp (certainly false) (keep true) (fun _ => all_pairs)
                (fun _ _ _ => n) (4 * 10 ^ 11) 2 16 (1 / 100)) as theorem.
  cbv zeta in theorem. change #|two| with 2 in theorem. change (INR 2) with 2 in theorem.
  replace (sum (range 1 2) _) with (8 * 10 ^ 11) in theorem by (cbn; lra).
  replace (_ * 2 / (1 / 100)) with (16 * 10 ^ 13) in theorem by lra.
  replace (96 / 100) with (1 - 4 * (1 / 100)) by lra.
  apply Rle_ge. eapply likely_impl; [apply Rge_le, theorem; try lra | apply Rle_refl |]; clear theorem.
  - exact lamp_optimal.
  - intros h _. apply all_pairs_cover.
  - intros h _ s a. rewrite all_pairs_mass. set (root := sqrt _). enough (0 <= root) by lra. apply sqrt_pos.
  - intros D bound. specialize (bound _ (vi_lcb_is_output _ _ _ _ _) 1%nat (in_eq _ _)).
    cbn [occupancy] in bound. rewrite E_certainly in bound. etransitivity; [exact bound |].
    transitivity (80 * (1 / 1600)); [monotone | lra]. apply sqrt_le_of_square; lra.
Qed.
