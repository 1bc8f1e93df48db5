(** Theorem 2 and Proposition 9.A: PPQ is value iteration with errors. *)
From Thesis Require Import Math.Concentration Math.Rounding Proofs.Chapter9.Model Statements.Chapter9.PPQ.
From Thesis Require Import Proofs.Tools.Concentration.

Section Mismatch.
  Context {S A K : finite} {gamma L xi : R} (X : anchored S A K gamma) (nearly : nearly_linear X L xi).

  (** The row that the anchors predict, less the true one. *)
  Definition mismatch s a s' := dot (weights X s a) (fun k => anchor_row X k s') - kernel (model X) s a s'.

  Lemma dot_mismatch s a V :
    dot (mismatch s a) V = dot (weights X s a) (fun k => E (anchor_row X k) V) - E (kernel (model X) s a) V.
  Proof.
    rewrite (dot_ext (weights X s a) _ _ (fun k => E_as_dot _ V)), <- dot_assoc, E_as_dot.
    unfold dot at 1 2 4. rewrite <- sum_minus. apply sum_ext; intros s' _. unfold mismatch. ring.
  Qed.

  (** Pass through the linear kernel, once at the anchors and once at the pair. *)
  Lemma mismatch_on s a V c : (forall s', Rabs (V s') <= c) ->
    Rabs (dot (mismatch s a) V) <= (L + 1) * xi * c.
  Proof.
    intros V_small. destruct nearly as (regular & P & P_linear & close).
    assert (rows : forall s a, Rabs (E (P s a) V - E (kernel (model X) s a) V) <= xi * c).
    { intros x b. etransitivity; [| exact (holder _ V _ _ (close x b) V_small)]. right. f_equal.
      rewrite !E_as_sum, <- sum_minus. apply sum_ext; intros; ring. }
    generalize (holder _ _ _ _ (regular s a) (fun k => rows (fst (anchor X k)) (snd (anchor X k)))),
      (rows s a).
    rewrite dot_minus, <- (linear_mixes X P V s a P_linear), dot_mismatch, !Rabs_le_iff. unfold anchor_row.
    lra.
  Qed.

  Lemma mismatch_size s a : \sum_(s' in S) Rabs (mismatch s a s') <= (L + 1) * xi.
  Proof.
    set (sign s' := if Rcase_abs (mismatch s a s') then -1 else 1).
    replace (sum _ _) with (dot (mismatch s a) sign).
    - etransitivity; [apply Rle_abs |]. rewrite <- Rmult_1_r. apply mismatch_on; intros s'.
      apply Rabs_le_iff. unfold sign. destruct (Rcase_abs _); lra.
    - apply sum_ext; intros s' _. unfold sign, Rabs. destruct (Rcase_abs _); lra.
  Qed.

  Lemma mismatch_centred s a V c : dot (mismatch s a) V = dot (mismatch s a) (fun s' => V s' - c).
  Proof.
    destruct nearly as (_ & P & P_linear & _).
    pose proof (linear_mixes X P (fun _ => c) s a P_linear) as total.
    rewrite E_const, (dot_ext _ _ _ (fun k => E_const _ c)) in total.
    rewrite dot_minus, (dot_mismatch s a (fun _ => c)), E_const, (dot_ext _ _ _ (fun k => E_const _ c)). lra.
  Qed.

  Lemma sizes_nonneg : 0 <= L /\ 0 <= xi.
  Proof.
    destruct nearly as (regular & P & _ & close).
    split; (etransitivity; [| apply (regular (first S) (first A)) || apply (close (first S) (first A))]).
    all: apply sum_nonneg; intros; positivity.
  Qed.
End Mismatch.

(** A greedy action is at most [2 d] worse than the best, at each of [H] steps. *)
Lemma greedy_loss {S A gamma} (M : mdp S A gamma) Q choice d :
  (forall s, Q s (choice s) = maximum (Q s)) ->
  (forall s a, Rabs (Q s a - Q_star M s a) <= d) -> loss M (pure choice) <= 2 * d / (1 - gamma).
Proof.
  intros best close. pose proof (fun s a => proj1 (Rabs_le_iff _ _) (close s a)) as near.
  apply maximum_le; intros s.
  enough (V_star M s <= value M (pure choice) s + 2 * d / (1 - gamma)) by lra.
  apply (compare_within (discount_range M) (T_pi_discounts M (pure choice))).
  - specialize (near s (first A)). lra.
  - intros x. rewrite (value_step M (pure choice) x), V_star_step. unfold T_pi. rewrite !E_pure.
    generalize (near x (choice x)), (near x (argmax (Q_star M x))), (best x),
      (argmax_spec (Q x) (argmax (Q_star M x))).
    rewrite (Q_star_step M x (choice x)). unfold maximum, backup, Q_value. lra.
Qed.

Section Phases.
  Context {S A K : finite} {gamma L xi : R} (X : anchored S A K gamma) (nearly : nearly_linear X L xi).
  Let H := 1 / (1 - gamma).
  Let M := model X.
  Let gamma_range := discount_range M.
  Let near d w := forall s a, Rabs (Q_w (known X) w s a - Q_star M s a) <= d.

  Lemma phase_error w w' noise d : near d w ->
    (forall k, Rabs (w' k - E (anchor_row X k) (clipped_value (known X) w)) <= noise) ->
    near (gamma * (d + (L * noise + (L + 1) * xi * H))) w'.
  Proof.
    intros before accurate s a. set (V := clipped_value (known X) w) in *.
    assert (V_close : forall x, - d <= V x - V_star M x <= d).
    { intros x. apply Rabs_le_iff, clipped_close; [apply V_star_range |]. rewrite V_star_step.
      apply maximum_close, before. }
    assert (V_small : forall x, Rabs (V x) <= H).
    { intros x. apply Rabs_le_iff. generalize (clipped_range X (maximum (Q_w (known X) w x))).
      unfold V, clipped_value, H. lra. }
    generalize (holder _ _ _ _ (proj1 nearly s a) accurate), (mismatch_on X nearly s a V H V_small),
      (E_range (kernel M s a) V_close).
    rewrite dot_minus, dot_mismatch, E_minus, Q_star_step, !Rabs_le_iff. unfold Q_w, backup, M.
    cbn [known known_gamma known_reward known_weights]. clear - gamma_range. nra.
  Qed.

  Lemma phases_likely (phases m : nat) iota (e := L * (H * sqrt (iota / (2 * m))) + (L + 1) * xi * H) :
    0 < m ->
    likely (iid (batch X m) phases) (phases * (#|K| * (2 * exp (- iota)))) (fun batches =>
      length batches = phases /\ near (gamma * H * (gamma ^ length batches + e))
        (ppq_parameter (known X) batches)).
  Proof.
    intros m_pos. destruct (horizon_facts _ gamma_range) as [H_large H_eq]. fold H in H_large, H_eq.
    destruct (sizes_nonneg X nearly) as [L_nonneg xi_nonneg]. apply iid_invariant; [positivity | |].
    - intros s a. assert (spare : 0 <= gamma * H * e) by (unfold e; positivity).
      generalize (E_range (kernel M s a) (V_star_range M)). rewrite Rabs_le_iff, Q_star_step.
      unfold Q_w, backup.
      cbn [ppq_parameter fold_right length known known_gamma known_reward]. rewrite dot_const. fold H M.
      clear - spare gamma_range. nra.
    - intros past _ before. set (w := ppq_parameter _ past) in *.
      eapply likely_impl; [apply batch_likely; intros k | apply Rle_refl |].
      + apply (by_hoeffding _ m m_pos (clipped_value (known X) w) 0 H iota). intros x. apply clipped_range.
      + intros D accurate s a. etransitivity; [apply (phase_error w _ _ _ before accurate) |].
        rewrite Rminus_0_r. fold e. apply (f_equal (Rmult (gamma * e))) in H_eq. cbn [length pow]. lra.
  Qed.

  Lemma ppq_likely (phases m : nat) delta (iota := ln (2 * #|K| * phases / delta)) : 0 < delta ->
    0 < phases -> 0 < m ->
    likely (iid (batch X m) phases) delta (fun batches =>
      let Q := Q_w (known X) (ppq_parameter (known X) batches) in
      forall choice, (forall s, Q s (choice s) = maximum (Q s)) -> loss M (pure choice)
      <= 2 * gamma * H ^ 2 * (gamma ^ phases + L * (H * sqrt (iota / (2 * m))) + (L + 1) * xi * H)).
  Proof.
    intros delta_pos phases_pos m_pos. apply (likely_impl (phases_likely phases m iota m_pos)).
    - unfold iota. rewrite exp_neg_ln by positivity. right. field. positivity.
    - intros batches [-> close] Q choice best. etransitivity; [apply (greedy_loss M _ _ _ best close) |].
      right. unfold H. field. lra.
  Qed.
End Phases.

Theorem yw_thm_2 : Statements.theorem_2.
Proof.
  intros S A K gamma X L xi delta phases m H iota within nearly delta_range phases_pos m_pos.
  pose proof (ppq_likely X nearly phases m delta ltac:(lra) ltac:(lra) ltac:(lra)) as bound.
  fold iota H in bound. split; [now apply Rle_ge |]. intros N [long _] share.
  pose proof (discount_range (model X)) as gamma_range. pose proof (card_ge_1 K) as K_large.
  destruct (sizes_nonneg X nearly) as [L_nonneg xi_nonneg]. assert (H_pos : 0 < H) by (unfold H; positivity).
  assert (iota_pos : 0 <= iota) by (apply ln_nonneg; clear_denominators; nra).
  assert (N_eq : INR N = N / (#|K| * phases) * (#|K| * phases)) by (field; lra).
  assert (N_pos : 0 < N) by (rewrite N_eq; positivity).
  apply Rle_ge, (likely_impl bound); [lra |]. intros batches small Q choice best.
  etransitivity; [exact (small choice best) |].
  clear bound small best. apply Rmult_le_compat_l; [positivity |]. monotone.
  - rewrite <- exp_neg_ln by exact N_pos. now apply discount_decays.
  - replace (_ * iota / N) with (iota / (N / (#|K| * phases))) by (field; lra).
    apply Rmult_le_compat_l; [easy |]. apply Rinv_le_contravar; lra.
Qed.

(** Ten phases of a million draws lose at most [1 / 10], where the bad policy loses [1 / 2]. *)
Example yw_thm_2_witness : exists m : nat,
  Pr[D ~ iid (batch linear_lamp m) 10](loss lamp (ppq (known linear_lamp) D) <= 1 / 10) >= 1 - 1 / 10.
Proof.
  destruct (power_of_ten 6) as [m m_eq]. exists m. assert (ten : INR 10 = 10) by (cbn; lra).
  destruct (yw_thm_2 _ _ _ _ linear_lamp 1 0 (1 / 10) 10%nat m lamp_nearly_linear) as [bound _]; try lra.
  apply Rle_ge, (likely_impl (Rge_le _ _ bound)); [lra |]. intros D small.
  etransitivity; [now apply small |].
  set (root := sqrt _). enough (root <= 1 / 100) by lra. apply sqrt_le_of_square; [lra |].
  set (iota := ln _). enough (iota <= INR 10) by (rewrite m_eq; lra). apply ln_le_digits. cbn. lra.
Qed.

Section Settled.
  Context {S A K : finite} {gamma L xi eta : R} (X : anchored S A K gamma) (w : K -> R).
  Let H := 1 / (1 - gamma).
  Let M := model X.
  Let Q := Q_w (known X) w.
  Let V := clipped_value (known X) w.
  Hypotheses (nearly : nearly_linear X L xi) (fixed : forall k, w k = E (anchor_row X k) V).
  Hypothesis eta_bounds : forall s a, \sum_(s' in S) Rabs (mismatch X s a s') <= eta.

  Lemma settled_backup s a : Rabs (Q s a - backup M V s a) <= gamma * (eta * (H / 2)).
  Proof.
    assert (centred : forall x, Rabs (V x - H / 2) <= H / 2).
    { intros x. apply Rabs_le_iff. generalize (clipped_range X (maximum (Q x))).
      unfold V, clipped_value, H, Q. lra. }
    generalize (holder _ _ _ _ (eta_bounds s a) centred), (discount_range M).
    rewrite <- (mismatch_centred X nearly), dot_mismatch, <- (dot_ext _ _ _ fixed), !Rabs_le_iff.
    unfold Q, Q_w, backup, M. cbn [known known_gamma known_reward known_weights]. clear. nra.
  Qed.

  Lemma settled_loss choice : (forall s, Q s (choice s) = maximum (Q s)) ->
    loss M (pure choice) <= gamma * eta * H ^ 2.
  Proof.
    intros best. set (pi := pure choice).
    pose proof (discount_range M) as gamma_range. set (e := gamma * (eta * (H / 2))).
    assert (e_nonneg : 0 <= e).
    { etransitivity; [apply Rabs_pos | apply (settled_backup (first S) (first A))]. }
    assert (in_range : forall s a, 0 <= backup M V s a <= H)
      by (intros; apply backup_range; intros; apply clipped_range).
    assert (near_best : forall s, V_star M s <= V s + e / (1 - gamma)).
    { apply (compare_within gamma_range (T_star_discounts M)); [easy |]. intros s. rewrite <- V_star_fixed.
      enough (Rabs (V s - T_star M V s) <= e) by (rewrite Rabs_le_iff in *; lra).
      apply clipped_close; [apply in_range | apply maximum_close, settled_backup]. }
    assert (near_own : forall s, V s <= value M pi s + e / (1 - gamma)).
    { apply (compare_within gamma_range (T_pi_discounts M pi)); [easy |]. intros s.
      change (T_pi M _ (value M _) s) with (E (pi s) (Q_value M pi s)). rewrite <- value_step.
      enough (Rabs (V s - T_pi M pi V s) <= e) by (rewrite Rabs_le_iff in *; lra).
      unfold T_pi, pi. rewrite E_pure. apply clipped_close; [apply in_range |]. fold Q. rewrite <- best.
      apply settled_backup. }
    apply maximum_le; intros s. generalize (near_best s), (near_own s).
    replace (gamma * eta * H ^ 2) with (2 * (e / (1 - gamma))) by (unfold e, H; field; lra). lra.
  Qed.
End Settled.

Theorem book_9_a : Statements.proposition_9_a.
Proof.
  intros S A K gamma X L xi w H eta nearly fixed. split.
  - do 2 (apply maximum_le; intro). apply (mismatch_size X nearly).
  - apply (settled_loss X w nearly fixed). intros s a.
    etransitivity; [| apply (le_maximum _ s)]. cbv beta. etransitivity; [| apply (le_maximum _ a)].
    apply Rle_refl.
Qed.

Example book_9_a_witness (w := fun k : two => if k then 3 / 2 else 1) :
  loss lamp (greedy (Q_w (known linear_lamp) w)) <= 0.
Proof.
  assert (V_eq : forall s : two, clipped_value (known linear_lamp) w s = (if s then 1 else 0) + 3 / 4).
  { intros s. unfold clipped_value. replace (maximum _) with ((if s then 1 else 0) + 3 / 4).
    - unfold clipped. rewrite Rmin_left, Rmax_right; destruct s; cbn; lra.
    - apply Rle_antisym;
        [etransitivity; [| apply (le_maximum (X := two) _ true)] | apply maximum_le; intros [|]].
      all: unfold Q_w; cbn; lra. }
  destruct (book_9_a _ _ _ _ linear_lamp 1 0 w lamp_nearly_linear) as [exact_rows small].
  - intros k. rewrite (E_ext _ _ _ V_eq). destruct k; cbn; lra.
  - etransitivity; [now apply small |]. cbn [model linear_lamp] in *. lra.
Qed.
