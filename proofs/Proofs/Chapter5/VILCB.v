(** What the iterates of Algorithm 9 obey, first for any data and then for accurate data. *)
From Thesis Require Export Definitions.VILCBOutputs Math.Episodic Proofs.Chapter5.Penalty.
From Thesis Require Import Proofs.Chapter5.Lemma16.

Lemma vi_lcb_is_output {S A : finite} H c_b delta r (D : dataset S A) :
  vi_lcb_output H c_b delta r D (vi_lcb H c_b delta r D).
Proof. intros h s a. apply argmax_spec. Qed.

Section Iterates.
  Context {S A : finite} {H : nat} (M : mdp S A H) (c_b L : R).
  Hypotheses (H_pos : 0 < H) (c_b_large : 16 <= c_b) (L_pos : 0 < L).
  Local Notation V := (V_hat H c_b L (reward M)).
  Local Notation b := (penalty H c_b L).

  Lemma V_step D h s : In h (range 1 H) ->
    V D h s = Q_hat H c_b L (reward M) D h (V D h.+1) s (pi_hat H c_b L (reward M) D h s).
  Proof. exact (backward_step H _ h s). Qed.

  Lemma V_range D h s : (1 <= h)%nat -> 0 <= V D h s <= H.
  Proof.
    intros h_pos. destruct (Nat.le_gt_cases h H) as [h_le | h_gt].
    - pose proof (shi_lem_16 S A H (reward M) D c_b L ltac:(lra) ltac:(lra) (reward_range M) h) as in_steps.
      destruct (in_steps ltac:(now apply in_range) s (first A)) as [_ V_le]. apply (le_INR 1) in h_pos.
      cbn [INR] in h_pos. lra.
    - unfold V_hat, backward. rewrite range_nil by exact h_gt. cbn. lra.
  Qed.

  (** The estimate for step [h + 1] is random, but it does not read the data of step [h]. *)
  Lemma V_ignores_step D h draws : V (update D h draws) h.+1 = V D h.+1.
  Proof.
    assert (later : for_all j in range h.+1 H, j <> h) by (intros j j_range%in_range; lia).
    unfold V_hat, backward. induction (range h.+1 H) as [| j steps IH]; [reflexivity |]. cbn [fold_right].
    rewrite IH by auto using in_cons. unfold Q_hat. now rewrite update_other by auto using in_eq.
  Qed.

  Definition all_accurate N (D : dataset S A) : Prop :=
    for_all h in range 1 H, for_all s in S, for_all a in A,
      accurate H c_b L (kernel M h s a) (N h s a) (V D h.+1) (D h s a).

  Lemma all_accurate_likely (N : nat -> S -> A -> nat) :
    let risk := 4 * exp (- L) * \sum_(h in range 1 H) \sum_(s in S) \sum_(a in A) N h s a in
    likely (sample M N) risk (all_accurate N).
  Proof.
    cbv zeta. rewrite <- sum_scale. apply union_bound; intros h h_in.
    rewrite <- sum_scale. apply union_bound; intros s s_in.
    rewrite <- sum_scale. apply union_bound; intros a a_in.
    apply (condition_on_others h _ h_in); intros D.
    apply (condition_on_others s _ s_in); intros D_h.
    apply (condition_on_others a _ a_in); intros D_hs.
    eapply likely_impl; [apply (accurate_likely H c_b L) with (V := V D h.+1); auto | apply Rle_refl |].
    - intros s'. apply V_range. lia.
    - intros xs. now rewrite V_ignores_step, !update_same.
  Qed.

  Variables (N : nat -> S -> A -> nat) (D : dataset S A).
  Hypothesis D_accurate : all_accurate N D.

  Lemma error_le_penalty h s a : In h (range 1 H) ->
    Rabs (E (empirical (D h s a)) (V D h.+1) - E (kernel M h s a) (V D h.+1)) <= b (D h s a) (V D h.+1).
  Proof. intros h_in. apply (D_accurate h h_in s (complete S s) a (complete A a)). Qed.

  Lemma pessimism pi : is_greedy H c_b L (reward M) D pi ->
    forall h, (1 <= h <= H.+1)%nat -> forall s, V D h s <= value M (pure pi) h s.
  Proof.
    intros greedy.
    refine (downward_ind H _ _ _); [intros s; unfold V_hat; rewrite backward_end, value_end; lra |].
    intros h h_in IH s. rewrite V_step by exact h_in. etransitivity; [apply greedy |].
    apply Rmax_lub; [| apply value_range, (step_and_next H h h_in)].
    rewrite value_pure_step by exact h_in. unfold backup. set (a := pi h s).
    apply (E_le (kernel M h s a)) in IH. apply (error_le_penalty h s a), Rabs_le_iff in h_in. lra.
  Qed.

  Lemma V_lower h s a : In h (range 1 H) ->
    reward M h s a + E (kernel M h s a) (V D h.+1) - 2 * b (D h s a) (V D h.+1) <= V D h s.
  Proof.
    intros h_in. rewrite (V_step D h s h_in).
    etransitivity; [| apply (argmax_spec (Q_hat _ _ _ _ _ _ _ s) a)].
    etransitivity; [| apply Rmax_l]. apply (error_le_penalty h s a), Rabs_le_iff in h_in. lra.
  Qed.

  (** [V (2 H - V)] falls by the variance at each step, so variances add up to [H ^ 2] and not [H ^ 3]. *)
  Definition reserve h s := 2 * H * V D h s - V D h s ^ 2.

  Lemma variance_le_reserve h s a : In h (range 1 H) ->
    Var (kernel M h s a) (V D h.+1)
    <= reserve h s - E (kernel M h s a) (reserve h.+1) + 4 * H * b (D h s a) (V D h.+1).
  Proof.
    intros h_in. pose proof (V_lower h s a h_in) as now_ge. set (P := kernel M h s a) in *.
    assert (next_reserve : E P (reserve h.+1) = H ^ 2 - E[s' ~ P]((V D h.+1 s' - H) ^ 2)).
    { rewrite <- (E_const P (H ^ 2)), <- E_minus. apply E_ext; intros s'. unfold reserve. ring. }
    rewrite next_reserve, E_square_about. unfold reserve.
    assert (now_range : 0 <= V D h s <= H) by (apply V_range; now apply in_range in h_in).
    assert (next_range : 0 <= E P (V D h.+1) <= H) by (apply E_range; intros s'; apply V_range; lia).
    pose proof (reward_range M h s a) as r_range.
    assert (b_nonneg : 0 <= b (D h s a) (V D h.+1)) by now apply penalty_range.
    clear next_reserve. nra.
  Qed.
End Iterates.
