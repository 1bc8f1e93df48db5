(** Lemma 16: the range of the iterates of Algorithm 9. *)
From Thesis Require Import Definitions.VILCB Proofs.EpisodicExample Statements.Chapter5.Theorem4.

Theorem shi_lem_16 : Statements.lemma_16.
Proof.
  intros S A H r D c_b L V c_b_pos L_nonneg r_range.
  assert (Q_range : forall h W c s a, (forall s', 0 <= W s' <= c) -> 0 <= Q_hat H c_b L r D h W s a <= c + 1).
  { intros h W c s a W_range. split; [apply Rmax_r |].
    assert (b_nonneg : 0 <= penalty H c_b L (D h s a) W) by (unfold penalty; destruct (D h s a); positivity).
    generalize (E_range (empirical (D h s a)) W_range), (r_range h s a). intros mean_range reward_range.
    apply Rmax_lub; lra. }
  assert (V_range : forall h, (1 <= h <= H.+1)%nat -> forall s, 0 <= V h s <= H - h + 1).
  { refine (downward_ind H _ _ _); unfold V, V_hat.
    - intros s. rewrite backward_end, S_INR. lra.
    - intros h h_in IH s. rewrite backward_step by exact h_in. apply Q_range. intros s'. generalize (IH s').
      rewrite S_INR. lra. }
  intros h [now next]%step_and_next s a. split; [apply Q_range | now apply V_range].
  intros s'. generalize (V_range _ next s'). rewrite S_INR. lra.
Qed.

Example shi_lem_16_witness D s : V_hat 2 16 1 (reward lamp) D 2 s <= 1.
Proof.
  destruct (shi_lem_16 two two 2%nat (reward lamp) D 16 1) with (h := 2%nat) (s := s) (a := true)
    as [_ V_range];
    [lra | lra | apply reward_range | cbn; auto | lra].
Qed.
