(** The hypotheses of chapter 4's statements can be met. On the lamp a bad policy loses 1/2, and with enough
    episodes of random play both learners lose at most 1/20. *)
From Thesis Require Import Proofs.EpisodicExample Proofs.Chapter4.LCBQ Proofs.Chapter4.Lemma29.
From Thesis Require Import Proofs.Chapter4.Theorem3.

Definition lamp_batch (n : nat) (n_pos : (1 <= n)%nat) : batch.
Proof.
  pose (fair := @uniform two true [false]).
  refine (Build_batch two two 2 n lamp fair (fun _ _ =>
    fair) (keep true) 4 (1 / 10) _ n_pos lamp_optimal _ _ _);
    [auto | lra | | lra].
  intros h h_in s a. transitivity 1; [apply E_at_most; intros; case_indicators; lra |].
  unfold mass, Pr. set (f (p : two * two) := indicator (p = (s, a))).
  enough (f (true, true) + f (true, false) + f (false, true) + f (false, false) = 1).
  - clearbody f. destruct h_in as [<- | [<- | []]]; cbn; lra.
  - unfold f. destruct s, a; case_indicators; easy || lra.
Defined.

Definition once : batch := lamp_batch 1 (le_n 1).

Lemma once_size : 2 <= @SAT once.
Proof. unfold SAT. cbn. lra. Qed.

Example shi_lem_27_witness := shi_lem_27 2%nat (1 / 2) (1 / 10) ltac:(cbn; lra) ltac:(lra) ltac:(lra).

Example shi_lem_28_witness :=
  shi_lem_28 once 1 (1 / 10) (fun _ _ _ _ _ (x : two) => if x then 1 else -1)
    ltac:(intros h s a past before [|]; apply Rabs_le_iff; lra) ltac:(lra).

Example shi_lem_29r_witness :=
  shi_lem_29r once (fun _ _ _ _ (x : two) => if x then 1 else -1) 1 1 1%nat
    ltac:(intros h past s a [|]; apply Rabs_le_iff; lra) Rle_0_1 (Rle_refl 1) ltac:(cbn; lra).

Example book_4_a_witness := book_4_a once once_size.

Example book_4_b_witness :=
  book_4_b once 1%nat true true (fun _ (x : two) => if x then 1 else 0) (fun _ _ => 1) (fun _ => 1) 1 4
    (in_eq _ _) Rlt_0_1 ltac:(lra) ltac:(intros N [<- | []]; cbn; split; intros; lra).

Example book_4_c_witness :=
  book_4_c once 1%nat (fun _ _ _ (x : two) => if x then 1 else 0) (fun _ _ => 1) 1 1 1 4
    (in_eq _ _) Rlt_0_1 (Rle_refl 1) ltac:(lra) ltac:(lra)
    ltac:(intros N [<- | []]; cbn; split; intros; lra) ltac:(intros N [<- | []]; cbn; lra).

Example shi_lem_7_witness := shi_lem_7 once 3 (Rle_refl _).
Example shi_lem_8_witness := shi_lem_8 once 3 (Rle_refl _).
Example shi_lem_9_witness := shi_lem_9 once 3 (Rle_refl _) once_size.
Example shi_lem_30_witness := shi_lem_30 once 5000 (Rle_refl _).
Example shi_lem_10_witness := shi_lem_10 once 5000 (Rle_refl _).
Example shi_lem_11_witness := shi_lem_11 once 5000 (60 * 5000) (Rle_refl _) (Rle_refl _).
Example shi_lem_12_witness := shi_lem_12 once 5000 1 (Rle_refl _) Rle_0_1 once_size.

Lemma long_batch : exists n n_pos, let B := lamp_batch n n_pos in INR n = 10 ^ 50 /\ 0 < iota <= 180.
Proof.
  destruct (power_of_ten 50) as [n size]. assert (n_pos : (1 <= n)%nat) by (apply INR_le; cbn [INR]; lra).
  exists n, n_pos. split; [easy | split; [positivity |]].
  etransitivity; [apply (ln_le_digits _ 180) | rewrite INR_IZR_INZ; cbn; lra]. cbn -[pow]. lra.
Qed.

Example shi_thm_2_witness : exists n n_pos, let B := lamp_batch n n_pos in
  Pr[data ~ data_law](policy_loss (lcb_policy 3 data) <= 1 / 20) >= 9 / 10.
Proof.
  destruct long_batch as (n & n_pos & size & short). exists n, n_pos. intros B. fold B in short.
  replace (9 / 10) with (1 - delta) by (cbn; lra).
  eapply from_likely; [apply as_likely, (shi_thm_2 B 3 (Rle_refl _)); cbn -[iota]; lra | lra |].
  intros data small. etransitivity; [exact small |]. transitivity (400 * 3 * (1 / 10 ^ 6)); [monotone | lra].
  apply sqrt_le_of_square; [lra |]. assert (iota ^ 3 <= 180 ^ 3) by monotone. cbn -[iota pow]. rewrite size.
  lra.
Qed.

Example shi_thm_3_witness : exists n n_pos, let B := lamp_batch n n_pos in
  Pr[data ~ data_law](policy_loss (adv_policy 5000 data) <= 1 / 20) >= 9 / 10.
Proof.
  destruct long_batch as (n & n_pos & size & short). exists n, n_pos. intros B. fold B in short.
  replace (9 / 10) with (1 - delta) by (cbn; lra).
  apply (from_likely (as_likely (shi_thm_3 B 5000 (Rle_refl _)))); [lra |].
  intros data small. etransitivity; [now apply small |].
  assert (iota ^ 5 <= 180 ^ 5 /\ iota ^ 4 <= 180 ^ 4) by (split; monotone).
  transitivity (4 * 10 ^ 7 * 5000 ^ 2 * (1 / 10 ^ 17 + 1 / 10 ^ 17)); [| lra].
  apply Rmult_le_compat_l; [lra |].
  apply Rplus_le_compat; [apply sqrt_le_of_square; [lra |] |]; cbn -[iota pow]; rewrite size; lra.
Qed.
