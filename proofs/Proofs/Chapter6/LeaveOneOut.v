(** Proposition 6.E: the draws at one state reach the learned value through one number only. *)
From Thesis Require Export Proofs.Chapter6.Rows.
From Thesis Require Import Statements.Chapter6.Rows.

Theorem book_6_e : Statements.proposition_6_e.
Proof.
  intros S A gamma M U N s a good risk U_centred N_pos fixed_vector.
  pose proof (discount_range M) as gamma_range.
  apply likely_iff, (condition_on_others s _ (complete S s)); intros elsewhere.
  apply (condition_on_others a _ (complete A a)); intros rows.
  pose proof (greedy_discounts (robust_backup_discounts U_centred (estimated M elsewhere))) as contracts.
  set (solves := fun u V =>
    forall x, V x = pinned (fun W y => maximum (robust_backup U (estimated M elsewhere) W y)) s u V x).
  eapply likely_impl.
  { apply (on_a_grid _ N (1 / (1 - gamma)) risk (fun u xs => exists V, solves u V /\ good V xs));
      [lra | positivity |].
    intros u u_range. destruct (pinned_solution gamma_range contracts s u _ u_range) as (V & V_eq & V_range).
    { intros c c_range x. now apply robust_backup_range. }
    apply fixed_vector, likely_iff in V_range. apply (likely_impl V_range); [lra | eauto]. }
  { lra. }
  intros xs grid. rewrite !update_same. set (M_hat := estimated M _). set (V_hat := robust_V_star U M_hat).
  destruct (grid (V_hat s)) as (u & near & V & V_eq & V_good); [now apply robust_V_star_range |].
  assert (V_hat_eq : solves (V_hat s) V_hat).
  { intros x. unfold pinned, update at 1. case_indicators; [congruence |]. unfold V_hat at 1.
    rewrite robust_V_star_max by easy.
    apply maximum_ext; intros b. unfold robust_backup. cbn [M_hat estimated with_kernel kernel reward].
    now rewrite update_other. }
  exists V. split; [exact V_good |]. intros x. apply Rabs_le_iff.
  generalize (pinned_close gamma_range contracts s V_eq V_hat_eq x).
  rewrite (Rabs_minus_sym u). replace (1 / (2 * N * _)) with (1 / (1 - gamma) / N / 2) by (field; lra). lra.
Qed.

(** The error at any policy's estimated value, from the error at a vector near the estimated optimum. *)
Lemma step_error_at_policy {S A gamma U} (U_centred : centred U) (M : mdp S A gamma) pi p xs V e :
  (forall x, Rabs (V x - robust_V_star U M x) <= e) ->
  step_error U p xs (robust_value U M (pure pi)) <= step_error U p xs V + 2 * e + robust_loss U M pi.
Proof.
  intros close. set (V_pi := robust_value U M (pure pi)).
  assert (moves : forall q, - e <= worst U q V - worst U q V_pi <= e + robust_loss U M pi).
  { intros q. enough (worst U q V_pi <= worst U q V + e /\ worst U q V <= worst U q V_pi +
      (e + robust_loss U M pi)) by lra.
    split; apply (worst_shift U_centred); intros x;
      generalize (close x), (robust_loss_range U_centred M pi x).
    all: rewrite Rabs_le_iff; unfold V_pi; lra. }
  generalize (moves p), (moves (empirical xs)). unfold step_error, Rabs. do 2 destruct Rcase_abs; lra.
Qed.
