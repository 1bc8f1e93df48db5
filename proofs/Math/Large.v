(** Large sets and large counts, for counterexamples to a claim about unknown constants. *)
From Thesis Require Export Math.Learners Math.Logs.

Lemma count_above x : exists n : nat, x < n.
Proof.
  exists (round_down (Rabs x + 2)). generalize (round_down_range (Rabs x + 2) ltac:(positivity)), (Rle_abs x).
  lra.
Qed.

Lemma crowd (x : R) : exists S : finite, 2 <= #|S| /\ x <= ln #|S|.
Proof.
  destruct (count_above (exp x + 2)) as [n n_large]. pose proof (exp_pos x) as power_pos.
  destruct (finite_of_size n) as [S size]; [apply INR_le; cbn; lra |]. exists S. split; [lra |].
  rewrite <- (ln_exp x). monotone.
Qed.

Lemma outgrows_log c b : 0 < c -> 0 < b -> exists n : nat, 1 <= n /\ c * ln (b * n) <= n.
Proof.
  intros c_pos b_pos. destruct (count_above (4 * b * c ^ 2 + 1)) as [n n_large].
  assert (product : 0 < 4 * b * c ^ 2) by positivity. exists n. split; [lra |].
  replace (b * n) with (n / (2 * c) * (2 * b * c)) by (field; lra). rewrite ln_mult by positivity.
  transitivity (c * (n / (2 * c) + 2 * b * c));
    [| replace (c * _) with (n / 2 + 2 * b * c ^ 2) by (field; lra); lra].
  monotone; (etransitivity; [apply ln_le_tangent; positivity | lra]).
Qed.
