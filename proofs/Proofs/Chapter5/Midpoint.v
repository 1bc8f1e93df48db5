(** The two halves of a trajectory depend on each other only through the state between them. *)
From Coq Require Import FunctionalExtensionality.
From Thesis Require Export Proofs.Chapter5.Trajectory.

Lemma size_all_outcomes {S A : finite} {X} (log : list (S * A * X)) :
  \sum_(s in S) \sum_(a in A) #|outcomes log (s, a)| = #|log|.
Proof.
  rewrite <- (Rmult_1_r #|log|), <- sum_const.
  rewrite (sum_ext S _ (fun s => \sum_(entry in log) \sum_(a in A) certainly (fst entry) (s, a))), sum_swap.
  - apply sum_ext; intros entry _. apply pair_mass_total.
  - intros s _. rewrite sum_swap. apply sum_ext; intros a _. rewrite size_outcomes.
    apply sum_ext; intros entry _. now rewrite mass_certainly.
Qed.

Section Midpoint.
  Context {S A : finite} {gamma : R} (M : mdp S A gamma) (pi : policy S A).

  (** What is likely for independent samples is likely for the first visits, if there are enough of them. *)
  Lemma first_visits_likely N n start risk P : likely (sample M N) risk P ->
    likely (trajectory M pi n start) risk (fun log =>
      (forall s a, (N s a <= length (outcomes log (s, a)))%nat) ->
        P (fun s a => firstn (N s a) (outcomes log (s, a)))).
  Proof.
    intros P_likely. apply (Rle_trans _ _ _ P_likely). unfold Pr.
    change (sample M N) with (stacks S A (kernel M) N). rewrite <- (trajectory_fair M pi N n start).
    apply E_le; intros log. apply E_at_most; intros fresh. unfold indicator.
    destruct (holds_spec (P (pad N log fresh))) as [padded | _]; [| case_indicators; lra].
    set (claim := (forall s a, (N s a <= _)%nat) -> _). destruct (holds_spec claim) as [_ | fails]; [lra |].
    destruct fails. intros filled. replace (fun s a => _) with (pad N log fresh); [exact padded |].
    extensionality s. extensionality a. apply pad_filled, filled.
  Qed.

  (** A union bound over the state at the midpoint makes the second half a constant. *)
  Theorem over_midpoints T start risk (P : list (S * A * S) -> list (S * A * S) -> Prop) :
    (forall aux, likely (trajectory M pi (T / 2) start) risk (fun main => P main aux)) ->
    likely (trajectory M pi T start) (#|S| * risk) (fun log => P (first_half log) (second_half log)).
  Proof.
    intros given_aux. unfold likely, Pr.
    rewrite (E_trajectory_halves M pi T start (fun main aux => indicator (P main aux))).
    pose (failure main middle := E[aux ~ trajectory M pi (T / 2) middle](1 - indicator (P main aux))).
    transitivity E[main ~ trajectory M pi (T / 2) start](1 - sum S (failure main)).
    - rewrite E_minus, E_const, <- sum_const, (E_sum _ S (fun middle main => failure main middle)).
      apply Rplus_le_compat_l, Ropp_le_contravar, sum_le; intros middle _. unfold failure. rewrite E_swap.
      apply E_at_most; intros aux. rewrite E_minus, E_const. specialize (given_aux aux).
      unfold likely, Pr in given_aux. lra.
    - apply E_le; intros main.
      enough (one_term : failure main (last_state start main) <= sum S (failure main)).
      { unfold failure at 1 in one_term. rewrite E_minus, E_const in one_term. lra. }
      apply term_le_sum; [| apply complete]. intros middle _. apply E_at_least; intros aux.
      case_indicators; lra.
  Qed.
End Midpoint.
