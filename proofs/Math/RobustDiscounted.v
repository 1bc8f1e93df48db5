(** The robust Bellman equations with a discount. A ball need be neither closed nor convex. *)
From Thesis Require Export Definitions.RobustDiscounted Math.Balls Math.Discounted.

Definition robust_backup {S A gamma} (U : ball S) (M : mdp S A gamma) (V : S -> R) s a : R :=
  reward M s a + gamma * worst U (kernel M s a) V.

Section Robust.
  Context {S A : finite} {gamma : R} {U : ball S} (U_centred : centred U) (M : mdp S A gamma).
  Implicit Types (pi : policy S A) (V : S -> R).
  Let gamma_range := discount_range M.

  Lemma robust_backup_discounts s : discounts gamma (fun V => robust_backup U M V s).
  Proof.
    intros V W c _ V_le a. apply (worst_shift U_centred (kernel M s a)) in V_le. unfold robust_backup. nra.
  Qed.

  Lemma robust_backup_le P V s a :
    admissible U M P -> robust_backup U M V s a <= backup (with_kernel M P) V s a.
  Proof.
    intros P_in. unfold robust_backup, backup; cbn [reward kernel with_kernel]. monotone.
    now apply worst_le.
  Qed.

  (** Rectangularity: rows that are nearly the worst, one for each pair, make one admissible kernel. *)
  Lemma nearly_worst_kernel V e : 0 < e ->
    exists P, admissible U M P /\ forall s a, backup (with_kernel M P) V s a <= robust_backup U M V s a + e.
  Proof.
    intros e_pos.
    destruct (finite_choice_2 _ (fun s a => worst_approached U_centred (kernel M s a) V e e_pos)) as [P near].
    exists P. split; intros s a; destruct (near s a) as [row_in close]; [exact row_in |].
    unfold robust_backup, backup; cbn [reward kernel with_kernel]. nra.
  Qed.

  Section Solution.
    Variables (pi : policy S A) (V : S -> R).
    Hypothesis V_eq : forall s, V s = E (pi s) (robust_backup U M V s).

    Lemma solution_le P : admissible U M P -> forall s, V s <= value (with_kernel M P) pi s.
    Proof.
      intros P_in. apply le_value; intros s. rewrite V_eq. apply E_le; intros a.
      now apply robust_backup_le.
    Qed.

    Lemma solution_approached e : 0 < e -> exists P, admissible U M P /\
      forall s a, value (with_kernel M P) pi s <= V s + e /\
                  Q_value (with_kernel M P) pi s a <= robust_backup U M V s a + e.
    Proof.
      intros e_pos. destruct (nearly_worst_kernel V (e * (1 - gamma))) as (P & P_in & near); [positivity |].
      assert (shifted : forall s a, backup (with_kernel M P) (fun x => V x + e) s a
      <= robust_backup U M V s a + e).
      { intros s a. specialize (near s a). unfold backup in *. rewrite E_plus, E_const. lra. }
      assert (value_near : forall s, value (with_kernel M P) pi s <= V s + e).
      { apply value_le; intros s. rewrite (V_eq s). apply E_shift, shifted. }
      exists P. repeat split; auto. etransitivity; [| apply shifted].
      now apply (discounts_monotone (backup_discounts _ s)).
    Qed.

    Theorem robust_value_unique s : robust_value U M pi s = V s.
    Proof.
      apply infimum_eq; [auto using solution_le |]. intros e (P & P_in & near)%solution_approached.
      exists P. split; [exact P_in | apply (near s (first A))].
    Qed.

    Lemma robust_Q_value_unique s a : robust_Q_value U M pi s a = robust_backup U M V s a.
    Proof.
      apply infimum_eq.
      - intros P P_in. etransitivity; [now apply (robust_backup_le P) |].
        now apply (discounts_monotone (backup_discounts _ s)), solution_le.
      - intros e (P & P_in & near)%solution_approached. exists P. split; [exact P_in | apply near].
    Qed.
  End Solution.

  Theorem robust_value_step pi s :
    robust_value U M pi s = E (pi s) (robust_backup U M (robust_value U M pi) s).
  Proof.
    pose proof (policy_discounts robust_backup_discounts pi) as contracts.
    destruct (fixed_point_exists gamma_range contracts) as [V V_eq].
    pose proof (robust_value_unique pi V V_eq) as is_V. now rewrite (discounts_ext contracts _ V is_V), is_V.
  Qed.

  Theorem robust_Q_value_step pi s a :
    robust_Q_value U M pi s a = robust_backup U M (robust_value U M pi) s a.
  Proof. apply robust_Q_value_unique, robust_value_step. Qed.

  Lemma robust_value_le_value pi P s :
    admissible U M P -> robust_value U M pi s <= value (with_kernel M P) pi s.
  Proof. intros P_in. apply solution_le; [apply robust_value_step | exact P_in]. Qed.

  Lemma robust_value_le pi V :
    (forall s, E (pi s) (robust_backup U M V s) <= V s) -> forall s, robust_value U M pi s <= V s.
  Proof.
    apply (compare gamma_range (policy_discounts robust_backup_discounts pi)).
    intros s. apply Req_le, robust_value_step.
  Qed.

  Lemma le_robust_value pi V :
    (forall s, V s <= E (pi s) (robust_backup U M V s)) -> forall s, V s <= robust_value U M pi s.
  Proof.
    intros V_le. apply (compare gamma_range (policy_discounts robust_backup_discounts pi)); [exact V_le |].
    intros s. apply Req_le_sym, robust_value_step.
  Qed.

  Lemma robust_value_range pi s : 0 <= robust_value U M pi s <= 1 / (1 - gamma).
  Proof.
    destruct (infimum_spec (P := admissible U M) (f := fun P => value (with_kernel M P) pi s) (kernel M) 0)
      as [nonneg le_nominal]; [easy | intros; apply value_range |].
    split; [exact nonneg |]. etransitivity; [exact le_nominal | apply value_range].
  Qed.

  Theorem robust_Q_star_step s a : robust_Q_star U M s a = robust_backup U M (robust_V_star U M) s a.
  Proof.
    apply (best_backup gamma_range robust_backup_discounts robust_value_step). intros.
    apply robust_Q_value_step.
  Qed.

  Theorem robust_V_star_step s : robust_V_star U M s = maximum (robust_Q_star U M s).
  Proof.
    rewrite (maximum_ext _ _ (robust_Q_star_step s)).
    apply (best_step gamma_range robust_backup_discounts robust_value_step).
  Qed.

  Lemma robust_V_star_unique V :
    (forall s, V s = maximum (robust_backup U M V s)) -> forall s, robust_V_star U M s = V s.
  Proof. apply (best_unique gamma_range robust_backup_discounts robust_value_step). Qed.

  Lemma robust_value_le_V_star pi s : robust_value U M pi s <= robust_V_star U M s.
  Proof. apply (le_best gamma_range robust_backup_discounts robust_value_step). Qed.

  Theorem greedy_robust_optimal : robust_optimal U M (greedy (robust_Q_star U M)).
  Proof.
    exact (greedy_attains gamma_range robust_backup_discounts robust_value_step _ _
             robust_V_star_step robust_Q_star_step).
  Qed.

  Lemma robust_V_star_range s : 0 <= robust_V_star U M s <= 1 / (1 - gamma).
  Proof. rewrite <- greedy_robust_optimal. apply robust_value_range. Qed.
End Robust.
