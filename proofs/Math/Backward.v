(** Backward induction, and Bellman's principle for any [backup] that keeps order: plain or robust. *)
From Thesis Require Export Definitions.Episodic Math.Contraction.

Lemma backward_step {S} H backup h (s : S) :
  In h (range 1 H) -> backward H backup h s = backup h (backward H backup h.+1) s.
Proof. intros [_ h_le]%in_range. unfold backward. now rewrite (range_cons h H h_le). Qed.

Lemma backward_end {S} H backup (s : S) : backward H backup H.+1 s = 0.
Proof. unfold backward. now rewrite range_nil by lia. Qed.

Lemma backward_range {S} (H : nat) backup :
  (forall h V c (s : S), (forall s', 0 <= V s' <= c) -> 0 <= backup h V s <= c + 1) ->
  forall h s, (1 <= h)%nat -> 0 <= backward H backup h s <= H.
Proof.
  intros adds_at_most_1 h s h_pos.
  assert (by_count : forall count j s', 0 <= fold_right backup (fun _ => 0) (seq j count) s' <= count).
  { induction count as [| count IH]; intros j s'; [cbn; lra |]. rewrite S_INR. apply adds_at_most_1, IH. }
  split; [apply by_count |]. etransitivity; [apply by_count | apply le_INR; lia].
Qed.

Lemma step_and_next H h : In h (range 1 H) -> (1 <= h <= H.+1)%nat /\ (1 <= h.+1 <= H.+1)%nat.
Proof. intros h_range%in_range. lia. Qed.

Lemma E_pure {S A : finite} (choice : nat -> S -> A) h s f : E (pure choice h s) f = f (choice h s).
Proof. apply E_certainly. Qed.

Section Principle.
  Context {S A : finite} {H : nat} {backup : nat -> (S -> R) -> S -> A -> R}.
  Hypothesis backup_discounts : forall h s, discounts 1 (fun V => backup h V s).
  Context {V_of : policy S A -> nat -> S -> R}.
  Hypothesis V_end : forall pi s, V_of pi H.+1 s = 0.
  Hypothesis V_step :
    forall pi h s, In h (range 1 H) -> V_of pi h s = E (pi h s) (backup h (V_of pi h.+1) s).
  Let best h s := \sup_(pi | True) V_of pi h s.

  Lemma below_supersolution (V : nat -> S -> R) pi :
    (forall s, 0 <= V H.+1 s) -> (for_all h in range 1 H, forall s a, backup h (V h.+1) s a <= V h s) ->
    forall h, (1 <= h <= H.+1)%nat -> forall s, V_of pi h s <= V h s.
  Proof.
    intros at_end le_V. refine (downward_ind H _ _ _); [intros s; now rewrite V_end |].
    intros h h_in IH s. rewrite V_step by exact h_in. apply E_at_most; intros a.
    etransitivity; [| now apply (le_V h h_in s a)]. now apply (discounts_monotone (backup_discounts h s)).
  Qed.

  Lemma policy_attains (V : nat -> S -> R) pi :
    (forall s, V H.+1 s = 0) ->
    (for_all h in range 1 H, forall s, V h s = E (pi h s) (backup h (V h.+1) s)) ->
    forall h, (1 <= h <= H.+1)%nat -> forall s, V_of pi h s = V h s.
  Proof.
    intros at_end V_eq. refine (downward_ind H _ _ _); [intros s; now rewrite V_end, at_end |].
    intros h h_in IH s. rewrite V_step, V_eq by exact h_in.
    now apply E_ext, (discounts_ext (backup_discounts h s)).
  Qed.

  Theorem best_unique (V : nat -> S -> R) :
    (forall s, V H.+1 s = 0) -> (for_all h in range 1 H, forall s, V h s = maximum (backup h (V h.+1) s)) ->
    forall h, (1 <= h <= H.+1)%nat -> forall s, best h s = V h s.
  Proof.
    intros at_end V_eq h h_range s. set (greedy := pure (fun h s => argmax (backup h (V h.+1) s))).
    assert (attained : V_of greedy h s = V h s).
    { apply policy_attains; auto. intros j j_in x. unfold greedy. rewrite E_pure. now apply V_eq. }
    rewrite <- attained. apply (supremum_attained (f := fun pi => V_of pi h s)); [easy |]. intros pi _.
    rewrite attained. apply below_supersolution; auto using Req_le_sym.
    intros j j_in x a. rewrite (V_eq j j_in). apply le_maximum.
  Qed.

  Let by_induction := best_unique _ (backward_end H (fun h V s => maximum (backup h V s)))
                        (fun h h_in s => backward_step H _ h s h_in).

  Lemma best_end s : best H.+1 s = 0.
  Proof. rewrite by_induction by lia. apply backward_end. Qed.

  Theorem best_step h s : In h (range 1 H) -> best h s = maximum (backup h (best h.+1) s).
  Proof.
    intros h_in. destruct (step_and_next H h h_in) as [h_range next_range].
    rewrite by_induction, backward_step by assumption. symmetry.
    now apply maximum_ext, (discounts_ext (backup_discounts h s)), by_induction.
  Qed.

  Lemma le_best pi h s : (1 <= h <= H.+1)%nat -> V_of pi h s <= best h s.
  Proof.
    intros h_range. apply below_supersolution; auto using Req_le_sym, best_end.
    intros j j_in x a. rewrite (best_step j x j_in). apply le_maximum.
  Qed.

  Lemma greedy_attains (Q : nat -> S -> A -> R) :
    (for_all h in range 1 H, forall s a, Q h s a = backup h (best h.+1) s a) ->
    forall h, (1 <= h <= H.+1)%nat -> forall s, V_of (pure (fun h s => argmax (Q h s))) h s = best h s.
  Proof.
    intros Q_eq. apply (policy_attains best _ best_end). intros h h_in s.
    rewrite E_pure, best_step, <- Q_eq by exact h_in. symmetry. now apply maximum_ext, Q_eq.
  Qed.

  Lemma best_backup (Q_of : policy S A -> nat -> S -> A -> R) h s a : In h (range 1 H) ->
    (forall pi, Q_of pi h s a = backup h (V_of pi h.+1) s a) ->
    \sup_(pi | True) Q_of pi h s a = backup h (best h.+1) s a.
  Proof.
    intros [_ next_range]%step_and_next Q_eq.
    set (greedy := pure (fun h s => argmax (backup h (best h.+1) s))).
    assert (attained : Q_of greedy h s a = backup h (best h.+1) s a).
    { rewrite Q_eq. now apply (discounts_ext (backup_discounts h s)), greedy_attains. }
    rewrite <- attained. apply (supremum_attained (f := fun pi => Q_of pi h s a)); [easy |]. intros pi _.
    rewrite attained, Q_eq. apply (discounts_monotone (backup_discounts h s)); auto using le_best.
  Qed.
End Principle.
