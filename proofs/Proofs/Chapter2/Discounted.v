(** Propositions 2.B, 2.C and 2.D. *)
From Thesis Require Import Math.RobustDiscounted Proofs.DiscountedExample Statements.Chapter2.Discounted.

Lemma Q_star_fixed_point {S A gamma} (M : mdp S A gamma) Q :
  (forall s a, Q s a = Q_star M s a) <-> (forall s a, Q s a = bellman M Q s a).
Proof.
  split; intros Q_eq s a; rewrite Q_eq, Q_star_step; apply (discounts_ext (backup_discounts M s)); intros x.
  - rewrite V_star_step. symmetry. apply maximum_ext, Q_eq.
  - symmetry. revert x. apply V_star_unique; intros x. apply maximum_ext, Q_eq.
Qed.

Theorem book_2_b : Statements.proposition_2_b.
Proof.
  split.
  { intros X gamma T gamma_range T_discounts.
    destruct (fixed_point_exists gamma_range T_discounts) as [F F_eq].
    exists F. split; [exact F_eq |]. intros V. repeat split.
    1-2: intros one_side; apply (compare gamma_range T_discounts); auto using Req_le, Req_le_sym.
    intros t. apply maximum_le, (iterate_error gamma_range T_discounts); [exact F_eq |].
    apply (le_maximum (fun x => Rabs (V x - F x))). }
  intros S A gamma M. split; [| split; [| auto using Q_star_fixed_point, V_star_step, greedy_optimal]].
  - intros pi V. split; intros V_eq s; [| symmetry; now apply value_unique].
    rewrite V_eq, value_step. symmetry. now apply E_ext, (discounts_ext (backup_discounts M s)).
  - intros Q Q' c close s a. apply (discounts_close (backup_discounts M s)); auto using maximum_close.
    etransitivity; [apply Rabs_pos | apply (close s a)].
Qed.

Example book_2_b_witness : value lamp (greedy (Q_star lamp)) false = 3 / 4.
Proof. destruct (proj2 book_2_b _ _ _ lamp) as (_ & _ & _ & _ & ->). rewrite lamp_V_star. lra. Qed.

Theorem book_2_c : Statements.proposition_2_c.
Proof.
  intros S A gamma M rho pi other d. unfold d. pose proof (discount_range M) as gamma_range. repeat split.
  - destruct (occupancy_distr M rho pi) as (law & law_eq & _). rewrite <- (mass_total law).
    apply sum_ext; intros s _. unfold pair_occupancy. rewrite sum_scale, mass_total, law_eq. ring.
  - rewrite sum_pair_occupancy. unfold value. field. lra.
  - rewrite sum_pair_occupancy, <- E_minus, <- Rmult_assoc.
    replace (1 / (1 - gamma) * (1 - gamma)) with 1 by (field; lra). rewrite Rmult_1_l.
    apply E_ext; intros s. rewrite value_minus. apply (discounted_ext gamma_range); intros x.
    now rewrite E_minus, E_const.
Qed.

Example book_2_c_witness :
  \sum_(s in two) \sum_(a in two) pair_occupancy lamp (certainly false) (pure
    (keep true)) s a * reward lamp s a
  = 3 / 8.
Proof.
  destruct (book_2_c _ _ _ lamp (certainly false) (pure (keep true)) (pure (keep true))) as (_ & mean & _).
  rewrite E_certainly, lamp_value in mean. lra.
Qed.

Theorem book_2_d : Statements.proposition_2_d.
Proof.
  intros S A gamma M U U_centred. repeat split; auto using robust_V_star_step, greedy_robust_optimal.
  - rewrite robust_value_step by assumption. symmetry. apply E_ext; intros b. now apply robust_Q_value_step.
  - now apply robust_Q_value_step.
  - now apply robust_Q_star_step.
Qed.

Example book_2_d_witness : robust_optimal (TV (1 / 10)) lamp (greedy (robust_Q_star (TV (1 / 10)) lamp)).
Proof. apply book_2_d, TV_centred. lra. Qed.
