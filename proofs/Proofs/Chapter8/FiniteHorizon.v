(** Spans and variances under total variation, with a finite horizon: Propositions 8.A and 8.B. *)
From Thesis Require Import Proofs.Chapter8.Leaks Math.RobustEpisodic Statements.Chapter8.FiniteHorizon.

Theorem book_8_a : Statements.proposition_8_a.
Proof.
  intros S A H h n M sigma sigma_range started to_go.
  pose proof (TV_centred (S := S) sigma ltac:(lra)) as centre. split.
  - revert h started to_go. induction n as [| n IH]; intros h started to_go.
    + replace h with H.+1 by lia. etransitivity; [apply (@span_le _ _ 0 0) | cbn; lra].
      intros s. rewrite (robust_V_star_end centre). lra.
    + specialize (IH h.+1 ltac:(lia) ltac:(lia)). set (next := robust_V_star _ M h.+1) in IH.
      assert (h_in : In h (range 1 H)) by (apply in_range; lia).
      transitivity (1 + 1 * ((1 - sigma) * span next)).
      * apply (span_of_backup _ (reward M h) (fun s a => worst (TV sigma) (kernel M h s a) next) 1
          (minimum next));
          [lra | apply reward_range | intros s a; apply leaked_mean, TV_leaks; easy || lra | intros s].
        rewrite (robust_V_star_step centre) by easy. apply maximum_ext; intros a.
        now rewrite (robust_Q_star_step centre), Rmult_1_l.
      * transitivity (1 + 1 * ((1 - sigma) * ((1 - (1 - sigma) ^ n) / sigma))); [monotone |].
        apply Req_le. cbn [pow]. field. lra.
  - pose proof (bernoulli sigma n ltac:(lra)) as linear. assert (0 <= (1 - sigma) ^ n) by positivity.
    set (power := _ ^ n) in *. apply Rmin_glb; [clear_denominators; lra | monotone].
Qed.

Example book_8_a_witness (M : mdp two two 5) : span (robust_V_star (TV (1 / 2)) M 1) <= 2.
Proof.
  destruct (book_8_a _ _ _ 1%nat 5%nat M (1 / 2)) as [bound _]; lia || lra.
Qed.

Section Path.
  Context {S A : finite} {H : nat} (M : mdp S A H) (sigma : R) (pi : nat -> S -> A).
  Hypotheses (sigma_range : 0 < sigma <= 1) (best : robust_optimal (TV sigma) M (pure pi)).
  Let V := robust_V_star (TV sigma) M.
  Let B := Rmin H (1 / sigma).
  Let u h s := V h s - minimum (V h).
  Let centre := TV_centred (S := S) sigma (Rlt_le _ _ (proj1 sigma_range)).

  Lemma span_below h : (1 <= h <= H.+1)%nat -> span (V h) <= B.
  Proof.
    intros h_range. destruct (book_8_a _ _ _ h (H.+1 - h)%nat M sigma) as [exact simple]; try lia; [easy |].
    apply (Rle_trans _ _ _ exact), (Rle_trans _ _ _ simple), Rle_min_compat_r, le_INR. lia.
  Qed.

  Lemma height_kept h s : In h (range 1 H) ->
    u h s - 1 <= worst (TV sigma) (kernel M h s (pi h s)) (V h.+1) - minimum (V h.+1).
  Proof.
    intros h_in. assert (step : forall x, V h x = robust_backup (TV sigma) M h (V h.+1) x (pi h x)).
    { intros x. unfold V. rewrite <- best, (robust_value_step centre), E_pure by easy. unfold robust_backup.
      f_equal. apply (worst_ext centre); intros y. apply in_range in h_in.
      destruct (Nat.eq_dec h H) as [-> | early].
      - now rewrite (robust_value_end centre), (robust_V_star_end centre).
      - apply best, in_range. lia. }
    unfold u. destruct (minimum_attained (V h)) as [z ->]. rewrite !step. unfold robust_backup.
    generalize (reward_range M h s (pi h s)), (reward_range M h z (pi h z)),
      (worst_range centre (kernel M h z (pi h z)) (between_extremes (V h.+1))). lra.
  Qed.

  Lemma variance_telescopes h s q : In h (range 1 H) -> let p := kernel M h s (pi h s) in
    TV sigma p q -> E q (V h.+1) = worst (TV sigma) p (V h.+1) ->
    Var p (V h.+1) <= E[x ~ q](u h.+1 x ^ 2) - u h s ^ 2 + 3 * B.
  Proof.
    intros h_in p near is_worst. pose proof (height_kept h s h_in) as kept. fold p in kept.
    rewrite <- is_worst in kept. destruct (step_and_next H h h_in) as [now%span_below next%span_below].
    unfold u at 1. rewrite E_square_about. pose proof (Var_in_ball (V h.+1) near) as close.
    assert (moved : sigma * span (V h.+1) ^ 2 <= B).
    { transitivity (sigma * (1 / sigma * B)); [| apply Req_le; field; lra]. cbn [pow]. rewrite Rmult_1_r.
      monotone. apply (Rle_trans _ _ _ next), Rmin_r. }
    assert (u_range : 0 <= u h s <= B) by (generalize (between_extremes (V h) s); unfold u, span in *; lra).
    enough (u h s ^ 2 - 2 * B <= (E q (V h.+1) - minimum (V h.+1)) ^ 2) by lra.
    set (m := E q _ - _) in *. clearbody m. clear - kept u_range. destruct (Rle_dec 1 (u h s)); nra.
  Qed.

  (** Bound each root by the mean of [Var / l] and [l]. *)
  Lemma deviations_to_go P l : admissible (TV sigma) M P -> 0 < l -> l ^ 2 = 3 * B ->
    (forall h s a, E (P h s a) (V h.+1) = worst (TV sigma) (kernel M h s a) (V h.+1)) ->
    forall h, (1 <= h <= H.+1)%nat -> forall s,
    E[path ~ rollout (with_kernel M P) (pure pi) (range h H) s](
      \sum_(t in path) sd (kernel M (step t) (state t) (action t)) (V (step t).+1))
    <= (H + 1 - h) * l - / (2 * l) * u h s ^ 2.
  Proof.
    intros near l_pos l_eq is_worst. apply (downward_ind H (fun h => forall s, _ <= _)).
    - intros s. rewrite range_nil, S_INR by lia. cbn [rollout]. rewrite E_certainly. unfold u.
      destruct (minimum_attained (V H.+1)) as [z ->]. unfold V. rewrite !(robust_V_star_end centre). cbn. lra.
    - intros h h_in IH s. rewrite range_cons, E_rollout, E_pure by (apply in_range in h_in; lia).
      cbn [sum step state action kernel with_kernel]. set (d := sd _ (V h.+1)).
      etransitivity; [apply E_le; intros x; rewrite E_plus, E_const; apply Rplus_le_compat_l, IH |].
      rewrite E_plus, E_minus, !E_const, E_scale, S_INR.
      pose proof (variance_telescopes h s _ h_in (near _ _ _) (is_worst _ _ _)) as variance.
      rewrite <- sd_square, <- l_eq in variance. fold d in variance. set (later := E _ _) in *.
      assert (square : 0 <= (d - l) ^ 2) by positivity.
      apply (Rmult_le_reg_r (2 * l)); [lra |]. field_simplify; lra.
  Qed.
End Path.

Theorem book_8_b : Statements.proposition_8_b.
Proof.
  intros S A H M sigma pi P V sigma_range H_pos best near is_worst s. set (l := sqrt _).
  assert (l_pos : 0 < l) by (unfold l; positivity).
  etransitivity; [apply (deviations_to_go M sigma pi sigma_range best P l); auto; [| lia] |].
  - apply pow2_sqrt. positivity.
  - change (INR 1) with 1. set (u := _ - minimum _). assert (0 < / (2 * l)) by (apply Rinv_0_lt_compat; lra).
    enough (0 <= / (2 * l) * u ^ 2) by lra. positivity.
Qed.

(** Every model has such a policy and such rows. *)
Example book_8_b_witness (M : mdp two two 5) : exists pi P, admissible (TV 1) M P /\
  E[path ~ rollout (with_kernel M P) (pure pi) (range 1 5) true](
    \sum_(t in path) sd (kernel M (step t) (state t) (action t)) (robust_V_star (TV 1) M (step t).+1))
  <= 5%nat * sqrt (3 * Rmin 5%nat (1 / 1)).
Proof.
  pose proof (TV_centred (S := two) 1 Rle_0_1) as centre.
  (* At radius 1 the worst row is the worst state. *)
  set (P h (_ _ : two) := certainly (argmax (fun s => - robust_V_star (TV 1) M h.+1 s))).
  assert (near : admissible (TV 1) M P).
  { intros h s a. unfold TV, total_variation.
    etransitivity; [apply Rmult_le_compat_l, (sum_le _ _ (fun x => P h s a x + kernel M h s a x)); [lra |] |].
    - intros x _. apply Rabs_le_iff. generalize (mass_nonneg (P h s a) x), (mass_nonneg (kernel M h s a) x).
      lra.
    - rewrite sum_plus, !mass_total. lra. }
  eexists _, P. split; [exact near |].
  apply book_8_b; [lra | cbn; lra | apply (greedy_robust_optimal centre) | exact near |].
  intros h s a. apply Rle_antisym; [| apply worst_le, near]. unfold P. rewrite E_certainly.
  etransitivity; [| apply (worst_range centre _ (between_extremes _))]. unfold minimum, maximum. lra.
Qed.
