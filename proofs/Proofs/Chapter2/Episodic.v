(** Propositions 2.A and 2.E. *)
From Thesis Require Import Math.RobustEpisodic Proofs.EpisodicExample Statements.Chapter2.Episodic.

Theorem book_2_a : Statements.proposition_2_a.
Proof.
  intros S A H M. repeat split; auto using V_star_step, greedy_optimal.
  - rewrite value_step by assumption. symmetry. apply E_ext; intros b. now apply Q_value_step.
  - now apply Q_value_step.
  - now apply Q_star_step.
Qed.

Example book_2_a_witness : value lamp (pure (fun h s => argmax (Q_star lamp h s))) 1 false = 3 / 4.
Proof. destruct (book_2_a _ _ _ lamp) as (_ & _ & ->); [rewrite lamp_V_star; lra | apply in_eq]. Qed.

Theorem book_2_e : Statements.proposition_2_e.
Proof.
  intros S A H M U U_centred. repeat split; auto using robust_V_star_step, greedy_robust_optimal.
  - rewrite robust_value_step by assumption. symmetry. apply E_ext; intros b. now apply robust_Q_value_step.
  - now apply robust_Q_value_step.
  - now apply robust_Q_star_step.
Qed.

Example book_2_e_witness :
  robust_optimal (KL (1 / 10)) lamp (pure (fun h s => argmax (robust_Q_star (KL (1 / 10)) lamp h s))).
Proof. apply book_2_e, KL_centred. lra. Qed.
