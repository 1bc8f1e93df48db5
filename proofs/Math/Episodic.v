(** Bellman's equations and occupancies in a finite-horizon MDP. *)
From Thesis Require Export Math.Backward.

Section Model.
  Context {S A : finite} {H : nat} (M : mdp S A H).
  Implicit Types (pi : policy S A) (h : nat).

  Definition backup h (V : S -> R) s a := reward M h s a + E (kernel M h s a) V.

  Lemma backup_discounts h s : discounts 1 (fun V => backup h V s).
  Proof. intros V W c _ V_le a. apply (E_shift (kernel M h s a)) in V_le. unfold backup. lra. Qed.

  Lemma E_rollout pi h later s f :
    E (rollout M pi (h :: later) s) f
    = E[a ~ pi h s](E[s' ~ kernel M h s a](E[rest ~ rollout M pi later s'](
        f ({| step := h; state := s; action := a; next_state := s' |} :: rest)))).
  Proof.
    cbn [rollout]. rewrite E_bind. apply E_ext; intros a. rewrite E_bind. apply E_ext; intros s'.
    rewrite E_bind. apply E_ext; intros rest. apply E_certainly.
  Qed.

  Lemma value_end pi s : value M pi H.+1 s = 0.
  Proof. unfold value. rewrite range_nil by lia. cbn [rollout]. now rewrite E_certainly. Qed.

  Theorem value_step pi h s : In h (range 1 H) -> value M pi h s = E (pi h s) (backup h (value M pi h.+1) s).
  Proof.
    intros [_ h_le]%in_range. unfold value at 1. rewrite (range_cons h H h_le), E_rollout.
    apply E_ext; intros a. unfold backup. rewrite <- (E_const (kernel M h s a) (reward M h s a)), <- E_plus.
    apply E_ext; intros s'. cbn [sum]. now rewrite E_plus, E_const.
  Qed.

  Lemma value_pure_step (choice : nat -> S -> A) h s : In h (range 1 H) ->
    value M (pure choice) h s = backup h (value M (pure choice) h.+1) s (choice h s).
  Proof. intros h_in. rewrite value_step by exact h_in. apply E_pure. Qed.

  Lemma value_ext pi other h s :
    (for_all j in range h H, pi j = other j) -> value M pi h s = value M other h s.
  Proof.
    unfold value. set (total := fun _ : list _ => _). generalize total. clear total. revert s.
    induction (range h H) as [| j later IH]; intros s total agree; [reflexivity |].
    rewrite !E_rollout, agree by apply in_eq. apply E_ext; intros a. apply E_ext; auto using in_cons.
  Qed.

  Theorem Q_value_step pi h s a : In h (range 1 H) -> Q_value M pi h s a = backup h (value M pi h.+1) s a.
  Proof.
    intros h_in. unfold Q_value. rewrite value_step, update_same, E_certainly by exact h_in.
    apply (discounts_ext (backup_discounts h s)); intros s'.
    apply value_ext; intros j j_range%in_range. apply update_other. lia.
  Qed.

  Lemma value_steps_left pi : forall h, (1 <= h <= H.+1)%nat -> forall s, 0 <= value M pi h s <= H + 1 - h.
  Proof.
    refine (downward_ind H _ _ _); [intros s; rewrite value_end, S_INR; lra |].
    intros h h_in IH s. rewrite value_step by exact h_in. apply E_range; intros a. unfold backup.
    generalize (E_range (kernel M h s a) IH), (reward_range M h s a). rewrite S_INR. lra.
  Qed.

  Lemma value_range pi h s : (1 <= h <= H.+1)%nat -> 0 <= value M pi h s <= H.
  Proof.
    intros h_range. generalize (value_steps_left pi h h_range s), (le_INR 1 h (proj1 h_range)). cbn. lra.
  Qed.

  Lemma V_star_end s : V_star M H.+1 s = 0.
  Proof. apply (best_end backup_discounts value_end value_step). Qed.

  Theorem Q_star_step h s a : In h (range 1 H) -> Q_star M h s a = backup h (V_star M h.+1) s a.
  Proof. intros h_in. apply (best_backup backup_discounts value_end value_step); auto using Q_value_step. Qed.

  Theorem V_star_step h s : In h (range 1 H) -> V_star M h s = maximum (Q_star M h s).
  Proof.
    intros h_in. rewrite (maximum_ext _ _ (fun a => Q_star_step h s a h_in)).
    now apply (best_step backup_discounts value_end value_step).
  Qed.

  Lemma V_star_unique (V : nat -> S -> R) :
    (forall s, V H.+1 s = 0) -> (for_all h in range 1 H, forall s, V h s = maximum (backup h (V h.+1) s)) ->
    forall h, (1 <= h <= H.+1)%nat -> forall s, V_star M h s = V h s.
  Proof. apply (best_unique backup_discounts value_end value_step). Qed.

  Lemma value_le_V_star pi h s : (1 <= h <= H.+1)%nat -> value M pi h s <= V_star M h s.
  Proof. apply (le_best backup_discounts value_end value_step). Qed.

  Theorem greedy_optimal : optimal M (pure (fun h s => argmax (Q_star M h s))).
  Proof.
    intros h [h_range _]%step_and_next.
    apply (greedy_attains backup_discounts value_end value_step); [| exact h_range].
    intros j j_in s a. now apply Q_star_step.
  Qed.

  Lemma optimal_value pi h s : optimal M pi -> (1 <= h <= H.+1)%nat -> value M pi h s = V_star M h s.
  Proof.
    intros pi_optimal h_range. destruct (Nat.eq_dec h H.+1) as [-> | earlier].
    - now rewrite value_end, V_star_end.
    - apply pi_optimal, in_range. lia.
  Qed.

  Lemma V_star_range h s : (1 <= h <= H.+1)%nat -> 0 <= V_star M h s <= H.
  Proof. intros h_range. rewrite <- (optimal_value _ h s greedy_optimal); auto using value_range. Qed.

  Lemma E_pair_occupancy rho pi h f :
    E (pair_occupancy M rho pi h) f = E[s ~ occupancy M rho pi h](E[a ~ pi h s](f (s, a))).
  Proof.
    unfold pair_occupancy. rewrite E_bind. apply E_ext; intros s. rewrite E_bind. apply E_ext; intros a.
    apply E_certainly.
  Qed.

  Lemma E_occupancy_next rho pi h f : (1 <= h)%nat ->
    E (occupancy M rho pi h.+1) f = E[s ~ occupancy M rho pi h](E[a ~ pi h s](E (kernel M h s a) f)).
  Proof.
    intros h_pos. destruct h as [| h]; [lia |]. etransitivity; [apply E_bind |].
    apply E_ext; intros s. apply E_bind.
  Qed.
End Model.
