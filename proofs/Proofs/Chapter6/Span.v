(** Lemmas 37, 42 and 43, and Propositions 6.A and 6.H: under total variation, values lie close together. *)
From Thesis Require Export Proofs.Chapter6.Algorithm.
From Thesis Require Import Math.TotalVariance Statements.Chapter6.Span.

Theorem shi_lem_37 : Statements.lemma_37.
Proof.
  intros S p gamma x V1 V2 gamma_range V1_range%(sd_le_range p) V2_range%(sd_le_range p) close.
  assert (gap : Rabs (sd p V1 - sd p V2) <= (x - - x) / 2).
  { apply sd_close; intros s. generalize (norm_range (fun s => V1 s - V2 s) s). lra. }
  assert (x_nonneg : 0 <= x) by exact (Rle_trans _ _ _ (norm_nonneg _) close).
  rewrite <- !sd_square. replace (_ ^ 2 - _) with ((sd p V1 - sd p V2) * (sd p V1 + sd p V2)) by ring.
  rewrite Rabs_mult, (Rabs_pos_eq (_ + _)) by positivity. transitivity (2 * x * (1 / (1 - gamma))); monotone.
Qed.

Lemma memory_range {gamma sigma} : 0 <= gamma < 1 -> 0 <= sigma <= 1 ->
  0 < Rmax (1 - gamma) sigma <= 1 - gamma * (1 - sigma).
Proof. intros gamma_range sigma_range. unfold Rmax. destruct Rle_dec; nra. Qed.

Theorem shi_lem_42 : Statements.lemma_42.
Proof.
  intros S A gamma M sigma pi m gamma_pos sigma_range. pose proof (discount_range M) as gamma_range.
  pose proof (memory_range gamma_range sigma_range) as m_range. fold m in m_range. split; [| monotone; nra].
  pose proof (TV_centred (S := S) sigma (proj1 sigma_range)) as TV_ok.
  set (V := robust_value (TV sigma) M pi).
  assert (top : maximum V <= 1 + gamma * (sigma * minimum V + (1 - sigma) * maximum V)).
  { apply maximum_le; intros s. unfold V at 1. rewrite robust_value_step by easy. apply E_at_most; intros a.
    unfold robust_backup. fold V. monotone; [apply reward_range |].
    generalize (tv_shift sigma (kernel M s a) V (fun _ => 0) (maximum V) sigma_range
                  ltac:(intros x; generalize (le_maximum V x); lra)).
    generalize (worst_le_nominal TV_ok (kernel M s a) (fun _ => 0)). rewrite E_const.
    destruct (minimum_attained (fun _ : S => 0)) as [_ ->]. lra. }
  assert (bottom : 0 <= (1 - gamma) * minimum V).
  { apply Rmult_le_pos; [lra | apply le_minimum; intros s; now apply robust_value_range]. }
  clear_denominators. transitivity (span V * (1 - gamma * (1 - sigma))); [monotone | unfold span; lra].
Qed.

Theorem book_6_a : Statements.proposition_6_a.
Proof. intros S gamma K V b s gamma_range V_nonneg residual. now apply total_variance. Qed.

Theorem shi_lem_43 : Statements.lemma_43.
Proof.
  intros S A gamma M pi s K V gamma_pos. pose proof (discount_range M) as gamma_range.
  apply (Rmult_le_reg_l gamma); [easy |]. etransitivity; [apply (book_6_a _ _ K V 1 s gamma_range) |].
  - intros x. apply value_range.
  - intros x. unfold V at 1. rewrite value_step. change (Q_value M pi x) with (backup M V x).
    rewrite E_backup. generalize (E_range (pi x) (reward_range M x)). fold K. lra.
  - rewrite <- Rpow_mult_distr, sqrt_div_alt, sqrt_pow2 by positivity.
    transitivity (sqrt (8 * span V) / (1 - gamma)); [monotone | right; field; lra].
Qed.

Section Sweeps.
  Context {S A : finite} {gamma : R} (M : mdp S A gamma) (sigma : R) (sigma_range : 0 <= sigma <= 1).
  Let gamma_range := discount_range M.
  Let TV_ok := TV_centred (S := S) sigma (proj1 sigma_range).
  Let sweep V s := maximum (robust_backup (TV sigma) M V s).

  Lemma sweep_shrinks_span V W low w : (forall s, low <= V s - W s <= low + w) ->
    exists low', forall s, low' <= sweep V s - sweep W s <= low' + gamma * (1 - sigma) * w.
  Proof.
    assert (one_side : forall V W c s, (forall x, V x <= W x + c) ->
      sweep V s <= sweep W s + gamma * (sigma * (minimum V - minimum W) + (1 - sigma) * c)).
    { clear V W. intros V W c s V_le. apply maximum_shift; intros a.
      generalize (tv_shift sigma (kernel M s a) V W c sigma_range V_le). unfold robust_backup. nra. }
    intros gap. exists (gamma * (sigma * (minimum V - minimum W) + (1 - sigma) * low)). intros s.
    generalize (one_side V W (low + w) s ltac:(intros x; specialize (gap x); lra)).
    generalize (one_side W V (- low) s ltac:(intros x; specialize (gap x); lra)). lra.
  Qed.

  (** If a sweep moves all entries by nearly the same amount, the greedy policy is nearly optimal. *)
  Lemma loss_le_span V low w : (forall s, low <= sweep V s - V s <= low + w) ->
    robust_loss (TV sigma) M (fun s => argmax (robust_backup (TV sigma) M V s)) <= w / (1 - gamma).
  Proof.
    intros gap. set (pi := fun s => argmax _).
    assert (shifted : forall c s a, robust_backup (TV sigma) M (fun x => V x + c / (1 - gamma)) s a
                                    = robust_backup (TV sigma) M V s a + c / (1 - gamma) - c).
    { intros c s a. unfold robust_backup. set (d := c / (1 - gamma)).
      replace (worst _ _ _) with (worst (TV sigma) (kernel M s a) V + d); [unfold d; field; lra |].
      generalize (worst_shift TV_ok (kernel M s a) (fun x => V x + d) V d ltac:(intros; cbv beta; lra)).
      generalize (worst_shift TV_ok (kernel M s a) V (fun x => V x + d) (- d) ltac:(intros; cbv beta; lra)).
      lra. }
    apply maximum_le; intros s. rewrite <- (greedy_robust_optimal TV_ok).
    enough (V s + low / (1 - gamma) <= robust_value (TV sigma) M (pure pi) s /\
            robust_value (TV sigma) M (greedy (robust_Q_star (TV sigma) M)) s
              <= V s + (low + w) / (1 - gamma)) by lra.
    split; revert s; [apply (le_robust_value TV_ok) | apply (robust_value_le TV_ok)]; intros s.
    - rewrite E_pure, shifted. generalize (gap s). unfold sweep, maximum, pi. lra.
    - apply E_at_most; intros a. rewrite shifted.
      generalize (gap s), (le_maximum (robust_backup (TV sigma) M V s) a). unfold sweep. lra.
  Qed.
End Sweeps.

Theorem book_6_h : Statements.proposition_6_h.
Proof.
  intros S A gamma M sigma D t sigma_range. set (V := drvi_V (TV sigma) gamma (reward M) D).
  enough (exists low, forall s, low <= V t.+1 s - V t s <= low + (gamma * (1 - sigma)) ^ t) as [low gap].
  { exact (loss_le_span (estimated M D) sigma sigma_range (V t) low _ gap). }
  induction t as [| t [low gap]];
    [| exact (sweep_shrinks_span (estimated M D) sigma sigma_range _ _ _ _ gap)].
  exists 0. intros s. change (V 0%nat s) with 0. unfold V, drvi_V, maximum. set (a := argmax _).
  rewrite drvi_Q_step. unfold robust_backup. change (drvi_V _ _ _ _ _) with (fun _ : S => 0).
  pose proof (worst_range (TV_centred sigma (proj1 sigma_range)) (kernel (estimated M D) s a)
                (fun _ => conj (Rle_refl 0) (Rle_refl 0))) as zero. cbv beta in zero.
  generalize (reward_range (estimated M D) s a), (discount_range M). cbn [pow]. nra.
Qed.
