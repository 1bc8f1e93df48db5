(** Bellman's equations and occupancies in a discounted MDP. *)
From Thesis Require Export Math.Optimality.

Lemma E_pure {S A : finite} (choice : S -> A) s f : E (pure choice s) f = f (choice s).
Proof. apply E_certainly. Qed.

Lemma E_greedy {S A : finite} (Q : S -> A -> R) s f : E (greedy Q s) f = f (argmax (Q s)).
Proof. apply E_certainly. Qed.

Section Model.
  Context {S A : finite} {gamma : R} (M : mdp S A gamma).
  Implicit Types (pi : policy S A) (V : S -> R).
  Let gamma_range := discount_range M.

  Definition backup V s a := reward M s a + gamma * E (kernel M s a) V.

  Lemma backup_discounts s : discounts gamma (fun V => backup V s).
  Proof. intros V W c _ V_le a. apply (E_shift (kernel M s a)) in V_le. unfold backup. nra. Qed.

  Lemma E_backup pi V s : E (pi s) (backup V s) = E (pi s) (reward M s) + gamma * E (chain M pi s) V.
  Proof. unfold backup, chain. now rewrite E_plus, E_scale, E_bind. Qed.

  Theorem value_step pi s : value M pi s = E (pi s) (Q_value M pi s).
  Proof. etransitivity; [exact (discounted_step gamma_range _ _ s) | symmetry; apply E_backup]. Qed.

  Lemma value_pure_step (choice : S -> A) s :
    value M (pure choice) s = backup (value M (pure choice)) s (choice s).
  Proof. rewrite value_step at 1. apply E_pure. Qed.

  Lemma value_range pi s : 0 <= value M pi s <= 1 / (1 - gamma).
  Proof.
    replace 0 with (0 / (1 - gamma)) by lra. apply (discounted_range gamma_range); intros x.
    apply E_range, reward_range.
  Qed.

  Lemma value_le pi V : (forall s, E (pi s) (backup V s) <= V s) -> forall s, value M pi s <= V s.
  Proof. intros le_V. apply (discounted_le gamma_range); intros s. now rewrite <- E_backup. Qed.

  Lemma le_value pi V : (forall s, V s <= E (pi s) (backup V s)) -> forall s, V s <= value M pi s.
  Proof. intros V_le. apply (le_discounted gamma_range); intros s. now rewrite <- E_backup. Qed.

  Lemma value_unique pi V : (forall s, V s = E (pi s) (backup V s)) -> forall s, value M pi s = V s.
  Proof. intros V_eq. apply (discounted_unique gamma_range); intros s. now rewrite <- E_backup. Qed.

  (** The distance from any [V] to a value is the discounted sum of its Bellman residuals. *)
  Theorem value_minus pi V s :
    value M pi s - V s = discounted gamma (chain M pi) (fun x => E (pi x) (backup V x) - V x) s.
  Proof.
    symmetry. revert s. apply (discounted_unique gamma_range); intros s.
    rewrite E_minus, E_backup. unfold value at 1. rewrite (discounted_step gamma_range). fold (value M pi).
    ring.
  Qed.

  Theorem Q_star_step s a : Q_star M s a = backup (V_star M) s a.
  Proof. now apply (best_backup gamma_range backup_discounts value_step). Qed.

  Theorem V_star_step s : V_star M s = maximum (Q_star M s).
  Proof.
    rewrite (maximum_ext _ _ (Q_star_step s)). apply (best_step gamma_range backup_discounts value_step).
  Qed.

  Lemma V_star_unique V : (forall s, V s = maximum (backup V s)) -> forall s, V_star M s = V s.
  Proof. apply (best_unique gamma_range backup_discounts value_step). Qed.

  Lemma value_le_V_star pi s : value M pi s <= V_star M s.
  Proof. apply (le_best gamma_range backup_discounts value_step). Qed.

  Theorem greedy_optimal : optimal M (greedy (Q_star M)).
  Proof. exact (greedy_attains gamma_range backup_discounts value_step _ _ V_star_step Q_star_step). Qed.

  Lemma V_star_range s : 0 <= V_star M s <= 1 / (1 - gamma).
  Proof. rewrite <- greedy_optimal. apply value_range. Qed.

  Lemma backup_range V s a :
    (forall s, 0 <= V s <= 1 / (1 - gamma)) -> 0 <= backup V s a <= 1 / (1 - gamma).
  Proof.
    intros V_range%(E_range (kernel M s a)). pose proof (reward_range M s a) as r_range.
    replace (1 / (1 - gamma)) with (1 + gamma * (1 / (1 - gamma))) by (field; lra). unfold backup. nra.
  Qed.

  (** The occupancy is a distribution, under which a mean is a discounted sum. *)
  Lemma occupancy_distr rho pi : exists d : distr S,
    (forall s, occupancy M rho pi s = d s) /\
    (forall f, E d f = (1 - gamma) * E rho (discounted gamma (chain M pi) f)).
  Proof.
    destruct (discounted_as_mean gamma_range (chain M pi) rho) as [d d_mean].
    exists d. split; [| exact d_mean]. intros s. symmetry. apply d_mean.
  Qed.

  Lemma sum_pair_occupancy rho pi f :
    \sum_(s in S) \sum_(a in A) pair_occupancy M rho pi s a * f s a
    = (1 - gamma) * E rho (discounted gamma (chain M pi) (fun s => E (pi s) (f s))).
  Proof.
    destruct (occupancy_distr rho pi) as (d & d_eq & <-). rewrite E_as_sum. apply sum_ext; intros s _.
    rewrite E_as_sum, <- sum_scale. apply sum_ext; intros a _. unfold pair_occupancy. rewrite d_eq. ring.
  Qed.
End Model.
