(** Lemma 1, and its sharp constants. *)
From Thesis Require Export Math.LearningRates.
From Thesis Require Import Statements.Chapter3.LearningRates.

Section Sharp.
  Variable H : R.
  Hypothesis H_ge_1 : 1 <= H.

  Lemma eta_squares_sharp (N : nat) :
    (1 <= N)%nat -> \sum_(n in range 1 N) eta_weight H n N ^ 2 <= (H + 1) ^ 2 / (2 * H + 1) / N.
  Proof.
    induction 1 as [| N N_pos%lt_0_INR IH].
    { cbn [range seq sum Nat.sub INR]. rewrite eta_weight_new, eta_1 by easy.
      transitivity ((H + 1) ^ 2 / (2 * H + 1)); [clear_denominators; nra | lra]. }
    rewrite range_snoc, sum_app by lia. cbn [sum]. rewrite eta_weight_new, Rplus_0_r.
    rewrite (sum_ext _ _ (fun n => (1 - eta H N.+1) ^ 2 * eta_weight H n N ^ 2)), sum_scale.
    2: { intros n n_in%in_range. rewrite eta_weight_old by lia. ring. }
    set (C := (H + 1) ^ 2 / (2 * H + 1)) in *. assert (C_pos : 0 < C) by (unfold C; positivity).
    transitivity ((1 - eta H N.+1) ^ 2 * (C / N) + eta H N.+1 ^ 2); [monotone |].
    transitivity (C / (N + 1 + H ^ 2 / (2 * H + N + 1))).
    - apply Req_le. unfold C, eta. rewrite S_INR. field. positivity.
    - rewrite S_INR. assert (spare : 0 <= H ^ 2 / (2 * H + N + 1)) by positivity. monotone.
  Qed.

  Lemma eta_weight_decays (n M : nat) :
    (1 <= n <= M)%nat -> M * (M + 1) * eta_weight H n M <= n * (n + 1) * eta_weight H n n.
  Proof.
    intros [n_pos n_le]. induction n_le as [| M n_le IH]; [lra |]. etransitivity; [| exact IH].
    rewrite eta_weight_old, one_minus_eta, S_INR, <- Rmult_assoc by easy. pose proof (pos_INR M) as M_nonneg.
    monotone_step. transitivity ((M + 1) * (M + 1 + 1) * (M / (1 + M + 1))); [monotone |].
    apply Req_le. field. lra.
  Qed.

  Lemma eta_uses_converge (n : nat) :
    (1 <= n)%nat -> Un_cv (fun M => \sum_(N in range n M) eta_weight H n N) (1 + 1 / H).
  Proof.
    intros n_pos e e_pos. set (c := n * (n + 1) * eta_weight H n n).
    assert (c_nonneg : 0 <= c) by (unfold c; positivity).
    destruct (archimed_cor1 (e / (c + 1))) as (far & far_large & far_pos%lt_0_INR); [positivity |].
    exists (n + far)%nat. intros M M_large. unfold R_dist. rewrite eta_uses by (easy || lia).
    replace (_ - _) with (- (M * eta_weight H n M / H)) by ring. rewrite Rabs_Ropp, Rabs_pos_eq by positivity.
    apply Rle_lt_trans with (M * eta_weight H n M / 1); [monotone |].
    assert (far_le : far <= M) by (apply le_INR; lia). apply (Rmult_lt_reg_l (M + 1)); [positivity |].
    assert (c_small : c + 1 <= far * e).
    { transitivity (far * (c + 1) * / far); [right; field; lra |].
      transitivity (far * (c + 1) * (e / (c + 1))); [monotone | right; field; lra]. }
    generalize (eta_weight_decays n M ltac:(lia)). fold c. nra.
  Qed.
End Sharp.

Theorem book_3_a : Statements.proposition_3_a.
Proof.
  intros H a N n H_ge_1 [a_nonneg a_le] N_pos%(INR_le 1) n_pos%(INR_le 1).
  repeat split;
    auto using eta_weights_total, eta_powers_lower, eta_powers_upper, eta_squares_sharp, eta_uses_converge.
Qed.

Theorem shi_lem_1 : Statements.lemma_1.
Proof.
  intros H H_ge_1. split; [intros N N_pos; repeat split | intros n n_pos].
  - apply (book_3_a H a N N); lra.
  - etransitivity; [apply (book_3_a H a N N); lra |]. monotone. clear_denominators. lra.
  - intros n n_in%in_range. now apply eta_weight_le.
  - now apply eta_squares, (INR_le 1).
  - exists (1 + 1 / H). split; [apply (book_3_a H 1 n n) |]; lra.
Qed.

Example shi_lem_1_witness : \sum_(n in range 1 40) eta_weight 2%nat n 40 ^ 2 <= 1 / 10.
Proof. etransitivity; [apply (shi_lem_1 2%nat) |]; cbn [INR]; lra. Qed.

Example book_3_a_witness : Un_cv (fun M => \sum_(N in range 1 M) eta_weight 2 1 N) (1 + 1 / 2).
Proof. apply (book_3_a 2 1 1%nat 1%nat); cbn; lra. Qed.
