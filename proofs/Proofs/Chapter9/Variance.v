(** Lemmas 6 and 7, and Proposition 9.B. *)
From Thesis Require Export Math.TotalVariance Proofs.Chapter9.Example.
From Thesis Require Import Statements.Chapter9.Variance.

Theorem yw_lem_6 : Statements.lemma_6.
Proof.
  intros S A K gamma X V_1 V_2 k. rewrite (sd_ext _ V_2 (fun s => V_1 s + V_2 s - V_1 s)) by (intros; ring).
  apply (sd_triangle _ (fun s => V_1 s + V_2 s)).
Qed.

Example yw_lem_6_witness V (p := anchor_row linear_lamp true) : sd p (fun s => V s + V s) <= sd p V + sd p V.
Proof. apply yw_lem_6. Qed.

Theorem yw_lem_7 : Statements.lemma_7.
Proof.
  intros S A K gamma X V s a convex. destruct (proj2 convex s a) as [nonneg total]. set (d := dot _ _).
  etransitivity; [apply Rle_abs |]. apply le_sqrt_of_square; [positivity |]. rewrite pow2_abs.
  unfold Var. rewrite (convex_mixes X _ s a convex).
  transitivity (dot (weights X s a) (fun k => 2 * d * sd (anchor_row X k) V + - d ^ 2)).
  - rewrite dot_affine by exact total. fold d. lra.
  - apply dot_le; [exact nonneg |]. intros k. etransitivity; [| apply Var_le_about]. rewrite <- sd_square.
    generalize (pow2_ge_0 (sd (anchor_row X k) V - d)). lra.
Qed.

Example yw_lem_7_witness V a :
  dot (unit_vector a) (fun k => sd (anchor_row linear_lamp k) V) <= sd (kernel lamp true a) V.
Proof. exact (yw_lem_7 _ _ _ _ linear_lamp V true a lamp_convex). Qed.

Lemma E_chain_pure {S A gamma} (M : mdp S A gamma) choice s V :
  E (chain M (pure choice) s) V = E (kernel M s (choice s)) V.
Proof. unfold chain. now rewrite E_bind, E_pure. Qed.

(** The squares of [V - H / 2] telescope. Centring them halves the constant of [total_variance]. *)
Lemma centred_variances {S A gamma} (M : mdp S A gamma) choice s (V := value M (pure choice)) :
  gamma ^ 2 * discounted gamma (chain M (pure choice)) (fun x => Var (kernel M x (choice x)) V) s
  <= (1 / (1 - gamma)) ^ 2 / 2.
Proof.
  pose proof (discount_range M) as gamma_range. destruct (horizon_facts _ gamma_range) as [H_large H_eq].
  pose proof (value_range M (pure choice)) as V_range. fold V in V_range. set (H := 1 / (1 - gamma)) in *.
  transitivity (H ^ 2 / 2 - (V s - H / 2) ^ 2); [| generalize (pow2_ge_0 (V s - H / 2)); lra].
  rewrite <- (discounted_scale gamma_range). revert s. apply (discounted_le gamma_range); intros s.
  rewrite E_chain_pure, E_minus, E_const, E_square_about. set (p := kernel M s (choice s)).
  set (u := V s - H / 2). set (y := E p V - H / 2).
  assert (centred_reward : - (1 / 2) <= u - gamma * y <= 1 / 2).
  { generalize (value_pure_step M choice s), (reward_range M s (choice s)). unfold backup, u, y. fold V p.
    lra. }
  assert (u_range : - (H / 2) <= u <= H / 2) by (specialize (V_range s); unfold u; lra).
  assert (cross : u * (u - gamma * y) <= H / 4) by (clear - centred_reward u_range; nra).
  assert (spare : 0 <= gamma * (1 - gamma) * (Var p V + y ^ 2) + (u - gamma * y) ^ 2) by positivity.
  apply (f_equal (Rmult H)) in H_eq. lra.
Qed.

Theorem book_9_b : Statements.proposition_9_b.
Proof.
  intros S A gamma M choice s H spread. pose proof (discount_range M) as gamma_range.
  pose proof (centred_variances M choice s) as squares. cbv zeta in squares.
  etransitivity.
  { apply Rmult_le_compat_l; [lra |]. apply (discounted_sqrt_le gamma_range). intros; apply Var_nonneg. }
  rewrite <- (sqrt_pow2 gamma) at 1 by lra. rewrite <- sqrt_mult_alt by positivity. apply sqrt_le_1_alt.
  replace (H ^ 3 / 2) with ((1 / (1 - gamma)) ^ 2 / 2 / (1 - gamma)) by (unfold H; field; lra).
  unfold Rdiv at 1. rewrite <- Rmult_assoc.
  apply Rmult_le_compat_r; [apply Rlt_le, Rinv_0_lt_compat; lra | easy].
Qed.

Example book_9_b_witness (pi := pure (keep true)) :
  1 / 2 * discounted (1 / 2) (chain lamp pi) (fun x => sd (kernel lamp x true) (value lamp pi)) true <= 2.
Proof. etransitivity; [apply (book_9_b _ _ _ lamp (keep true)) | apply sqrt_le_of_square; lra]. Qed.
