(** The robust Bellman equations with a finite horizon. *)
From Thesis Require Export Definitions.RobustEpisodic Math.Balls Math.Episodic.

Definition robust_backup {S A H} (U : ball S) (M : mdp S A H) h (V : S -> R) s a : R :=
  reward M h s a + worst U (kernel M h s a) V.

Section Robust.
  Context {S A : finite} {H : nat} {U : ball S} (U_centred : centred U) (M : mdp S A H).
  Implicit Types (pi : policy S A) (h : nat).

  Lemma robust_backup_discounts h s : discounts 1 (fun V => robust_backup U M h V s).
  Proof.
    intros V W c _ V_le a. apply (worst_shift U_centred (kernel M h s a)) in V_le. unfold robust_backup. lra.
  Qed.

  Lemma robust_backup_le P h V W s a : admissible U M P -> (forall x, V x <= W x) ->
    robust_backup U M h V s a <= backup (with_kernel M P) h W s a.
  Proof.
    intros P_in V_le. apply Rplus_le_compat_l. etransitivity; [now apply worst_le, P_in | now apply E_le].
  Qed.

  (** Rectangularity: rows that are nearly the worst, one for each step and pair, make one
      admissible kernel. *)
  Lemma nearly_worst_kernel (V : nat -> S -> R) e : 0 < e -> exists P, admissible U M P /\
    for_all h in range 1 H, forall s a, E (P h s a) (V h.+1) <= worst U (kernel M h s a) (V h.+1) + e.
  Proof.
    intros e_pos. induction (range 1 H) as [| h steps (P & P_in & near)]; [now exists (kernel M) |].
    destruct (finite_choice_2 _ (fun s a => worst_approached U_centred (kernel M h s a) (V h.+1) e e_pos))
      as [rows rows_near].
    exists (update P h rows). unfold update. split; [intros j s a | intros j j_in s a].
    - case_indicators; [subst; apply rows_near | apply P_in].
    - case_indicators; [subst; apply rows_near | destruct j_in; [congruence | auto]].
  Qed.

  Section Solution.
    Variable pi : policy S A.
    Let V := backward H (fun h W s => E (pi h s) (robust_backup U M h W s)).

    Lemma solution_le P : admissible U M P ->
      forall h, (1 <= h <= H.+1)%nat -> forall s, V h s <= value (with_kernel M P) pi h s.
    Proof.
      intros P_in. unfold V.
      refine (downward_ind H _ _ _); [intros s; rewrite backward_end, value_end; lra |].
      intros h h_in IH s. rewrite backward_step, value_step by exact h_in.
      apply E_le; intros a. now apply robust_backup_le.
    Qed.

    Lemma solution_approached e : 0 < e -> exists P, admissible U M P /\ for_all h in range 1 H, forall s a,
      backup (with_kernel M P) h (value (with_kernel M P) pi h.+1) s a
      <= robust_backup U M h (V h.+1) s a + e.
    Proof.
      intros e_pos. destruct (nearly_worst_kernel V (e / (H + 1))) as (P & P_in & near); [positivity |].
      assert (e_eq : e = (H + 1) * (e / (H + 1))) by (field; positivity).
      assert (share_pos : 0 < e / (H + 1)) by positivity. set (share := e / (H + 1)) in *.
      assert (one_step : for_all h in range 1 H, forall W c s a, (forall x, W x <= V h.+1 x + c) ->
                backup (with_kernel M P) h W s a <= robust_backup U M h (V h.+1) s a + (c + share)).
      { intros h h_in W c s a W_le%(E_shift (P h s a)). specialize (near h h_in s a).
        unfold backup, robust_backup; cbn [reward kernel with_kernel]. lra. }
      assert (all_steps : forall h, (1 <= h <= H.+1)%nat ->
                forall s, value (with_kernel M P) pi h s <= V h s + (H + 1 - h) * share).
      { refine (downward_ind H _ _ _); [intros s; unfold V; rewrite backward_end, value_end, S_INR; lra |].
        intros h h_in IH s. unfold V. rewrite backward_step, value_step by exact h_in.
        apply E_shift; intros a.
        apply (one_step h h_in _ _ s a) in IH. rewrite S_INR in IH. fold V. lra. }
      exists P. split; [exact P_in |]. intros h h_in s a.
      etransitivity; [apply (one_step h h_in), all_steps, (step_and_next H h h_in) |].
      apply Rplus_le_compat_l. rewrite e_eq, S_INR. generalize (pos_INR h). clear - share_pos. nra.
    Qed.

    Lemma robust_value_by_induction h s : (1 <= h <= H.+1)%nat -> robust_value U M pi h s = V h s.
    Proof.
      intros h_range. apply infimum_eq; [auto using solution_le |]. intros e e_pos.
      destruct (solution_approached e e_pos) as (P & P_in & near). exists P. split; [exact P_in |].
      unfold V. destruct (Nat.eq_dec h H.+1) as [-> | earlier]; [rewrite backward_end, value_end; lra |].
      assert (h_in : In h (range 1 H)) by (apply in_range; lia).
      rewrite backward_step, value_step by exact h_in. now apply E_shift, near.
    Qed.

    Theorem robust_Q_value_step h s a : In h (range 1 H) ->
      robust_Q_value U M pi h s a = robust_backup U M h (robust_value U M pi h.+1) s a.
    Proof.
      intros h_in. destruct (step_and_next H h h_in) as [_ next_range].
      rewrite (discounts_ext (robust_backup_discounts h s) _ (V h.+1))
        by auto using robust_value_by_induction.
      apply infimum_eq.
      - intros P P_in. rewrite Q_value_step by exact h_in. apply robust_backup_le; auto using solution_le.
      - intros e (P & P_in & near)%solution_approached. exists P. rewrite Q_value_step; auto.
    Qed.

    Lemma robust_value_end s : robust_value U M pi H.+1 s = 0.
    Proof. rewrite robust_value_by_induction by lia. apply backward_end. Qed.

    Theorem robust_value_step h s : In h (range 1 H) ->
      robust_value U M pi h s = E (pi h s) (robust_backup U M h (robust_value U M pi h.+1) s).
    Proof.
      intros h_in. destruct (step_and_next H h h_in) as [h_range next_range].
      rewrite robust_value_by_induction by exact h_range. unfold V. rewrite backward_step by exact h_in.
      symmetry.
      apply E_ext, (discounts_ext (robust_backup_discounts h s)); auto using robust_value_by_induction.
    Qed.
  End Solution.

  Lemma robust_value_unique (V : nat -> S -> R) pi : (forall s, V H.+1 s = 0) ->
    (for_all h in range 1 H, forall s, V h s = E (pi h s) (robust_backup U M h (V h.+1) s)) ->
    forall h, (1 <= h <= H.+1)%nat -> forall s, robust_value U M pi h s = V h s.
  Proof. apply (policy_attains robust_backup_discounts robust_value_end robust_value_step). Qed.

  Lemma robust_V_star_end s : robust_V_star U M H.+1 s = 0.
  Proof. apply (best_end robust_backup_discounts robust_value_end robust_value_step). Qed.

  Theorem robust_Q_star_step h s a : In h (range 1 H) ->
    robust_Q_star U M h s a = robust_backup U M h (robust_V_star U M h.+1) s a.
  Proof.
    intros h_in.
    apply (best_backup robust_backup_discounts robust_value_end robust_value_step);
      auto using robust_Q_value_step.
  Qed.

  Theorem robust_V_star_step h s :
    In h (range 1 H) -> robust_V_star U M h s = maximum (robust_Q_star U M h s).
  Proof.
    intros h_in. rewrite (maximum_ext _ _ (fun a => robust_Q_star_step h s a h_in)).
    now apply (best_step robust_backup_discounts robust_value_end robust_value_step).
  Qed.

  Theorem greedy_robust_optimal : robust_optimal U M (pure (fun h s => argmax (robust_Q_star U M h s))).
  Proof.
    intros h [h_range _]%step_and_next.
    apply (greedy_attains robust_backup_discounts robust_value_end robust_value_step); [| exact h_range].
    intros j j_in s a. now apply robust_Q_star_step.
  Qed.
End Robust.
