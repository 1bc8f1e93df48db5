(** Rounding up, and the roots in a sample size. *)
From Thesis Require Export Definitions.Linear Math.Large.

Lemma rounds_up_exists x : 0 <= x -> exists n, rounds_up x n.
Proof.
  intros x_nonneg. destruct (count_above x) as [n below%Rlt_le]. unfold rounds_up.
  induction n as [| n IH]; [exists 0%nat; cbn in *; lra |].
  destruct (Rle_dec x n); [auto |]. exists n.+1. rewrite S_INR in *. lra.
Qed.

Lemma rounds_up_monotone x y m n : rounds_up x m -> rounds_up y n -> x <= y -> m <= n.
Proof.
  unfold rounds_up. intros m_near n_near below. apply le_INR, Nat.lt_succ_r, INR_lt. rewrite S_INR. lra.
Qed.

(** Naming the [n]-th root of [x] turns its fractional powers into whole ones. *)
Lemma nth_root x (n : nat) : 1 <= x -> 0 < n ->
  exists y, 1 <= y /\ x = y ^ n /\ forall (k : nat) e, e * n = k -> Rpower x e = y ^ k.
Proof.
  intros x_large n_pos. pose proof (ln_nonneg x x_large) as ln_large. exists (exp (ln x / n)). repeat split.
  - rewrite <- exp_0. apply exp_le. positivity.
  - rewrite exp_to_the, <- (exp_ln x) at 1 by lra. f_equal. field. lra.
  - intros k e e_eq. rewrite exp_to_the, <- e_eq. unfold Rpower. f_equal. field. lra.
Qed.
