(** Propositions 1 and 2, and Fact 4. *)
From Thesis Require Export Proofs.Chapter9.Example.
From Thesis Require Import Statements.Chapter9.Model.

Theorem yw_prop_1 : Statements.proposition_1.
Proof.
  intros S A K gamma M phi pi P_linear. destruct (linear_mean _ _ (value M pi) P_linear) as [w mean].
  exists w. intros s a. now rewrite <- mean.
Qed.

Example yw_prop_1_witness pi :
  exists w, forall s a, Q_value lamp pi s a = reward lamp s a + 1 / 2 * dot (unit_vector a) w.
Proof. exact (yw_prop_1 _ _ _ _ lamp _ pi lamp_linear). Qed.

Section Converse.
  Context {S A K : finite} {gamma : R} (M : mdp S A gamma) (phi : S -> A -> K -> R).
  Let fitted (V : S -> R) := exists w, forall s a, E (kernel M s a) V = dot (phi s a) w.

  Lemma backup_fitted Q : 0 < gamma -> (exists w, forall s a, reward M s a = dot (phi s a) w) ->
    in_span (reward M) phi (bellman M Q) -> fitted (fun s => maximum (Q s)).
  Proof.
    intros gamma_pos [u reward_eq] (c & w & backup_eq).
    exists (fun k => (c - 1) / gamma * u k + 1 / gamma * w k).
    intros s a. rewrite dot_combine, <- reward_eq. specialize (backup_eq s a). unfold bellman in backup_eq.
    replace (dot _ w) with ((1 - c) * reward M s a + gamma * E[s' ~ kernel M s a](maximum (Q s'))) by lra.
    field. lra.
  Qed.

  Lemma combination_fitted {T} (terms : list T) c (V : T -> S -> R) :
    (for_all t in terms, fitted (V t)) -> fitted (fun s => \sum_(t in terms) c t * V t s).
  Proof.
    induction terms as [| t rest IH]; intros each; cbn [sum].
    - exists (fun _ => 0). intros s a. rewrite E_const, dot_const. ring.
    - destruct (each t (in_eq _ _)) as [u first_eq]. destruct IH as [w rest_eq]; [auto using in_cons |].
      exists (fun k => c t * u k + 1 * w k). intros s a.
      rewrite E_plus, E_scale, dot_combine, first_eq, rest_eq. ring.
  Qed.
End Converse.

Theorem yw_prop_2 : Statements.proposition_2.
Proof.
  intros S A K gamma M phi F closed. split.
  - intros P_linear Q _. destruct (linear_mean _ _ (fun s => maximum (Q s)) P_linear) as [w mean].
    exists 1, (fun k => gamma * w k + 0 * w k). intros s a. unfold bellman. rewrite dot_combine, mean. ring.
  - intros gamma_pos reward_linear spanning stays.
    destruct (finite_choice (fun s' w => forall s a, kernel M s a s' = dot (phi s a) w)) as [psi factors].
    2: now exists psi.
    intros s'. destruct (spanning s') as (terms & in_class & unit_eq).
    destruct (combination_fitted M phi terms fst (fun t s => maximum (snd t s))) as [w mean].
    + intros t t_in. apply backup_fitted; auto. now apply stays, in_class.
    + exists w. intros s a. rewrite <- mean. apply E_ext, unit_eq.
Qed.

(** If no action changes the lamp, then a feature for each state meets the hypotheses of the converse. *)
Example yw_prop_2_witness : linear_in (fun (s _ : two) => unit_vector s) (fun s _ => certainly s).
Proof.
  set (M := with_kernel lamp (fun s _ => certainly s)). set (phi := fun s _ : two => unit_vector s).
  assert (any : forall V, in_span (reward M) phi (fun s _ => V s)).
  { intros V. exists 0, V. intros s a. unfold phi. rewrite dot_unit_vector. ring. }
  apply (yw_prop_2 _ _ _ _ M phi); [lra | | |].
  - exists (fun s => reward M s false). intros s a. unfold phi. now rewrite dot_unit_vector.
  - intros s'. exists [(1, fun s _ => indicator (s = s'))]. split; [intros t [<- | []]; apply any |].
    intros s. unfold maximum. cbn [sum fst snd]. ring.
  - intros Q _. exact (any (fun s => bellman M Q s false)).
Qed.

Section Operator.
  Context {S : finite} {gamma : R} (T : (S -> R) -> S -> R) (F V : S -> R).
  Hypotheses (gamma_range : 0 <= gamma < 1) (T_discounts : discounts gamma T) (fixed : forall s, F s = T F s).

  Lemma approaches n s : Rabs (iterate T n V s - F s) <= gamma ^ n * norm (fun x => V x - F x).
  Proof.
    apply (iterate_error gamma_range T_discounts); [exact fixed |]. intros x.
    apply Rabs_le_iff, (norm_range (fun x => V x - F x)).
  Qed.

  Lemma contracts : norm (fun s => T V s - F s) <= gamma * norm (fun s => V s - F s).
  Proof. apply norm_le; intros s. generalize (approaches 1 s). rewrite Rabs_le_iff. cbn [iterate]. lra. Qed.

  Lemma converges s : Un_cv (fun t => iterate T t V s) (F s).
  Proof. eapply converges_geometrically; [exact gamma_range | | intros n; apply approaches]. positivity. Qed.
End Operator.

Lemma V_star_fixed {S A gamma} (M : mdp S A gamma) s : V_star M s = T_star M (V_star M) s.
Proof. rewrite V_star_step. apply maximum_ext, Q_star_step. Qed.

Lemma T_star_discounts {S A gamma} (M : mdp S A gamma) : discounts gamma (T_star M).
Proof. exact (greedy_discounts (backup_discounts M)). Qed.

Lemma T_pi_discounts {S A gamma} (M : mdp S A gamma) pi : discounts gamma (T_pi M pi).
Proof. exact (policy_discounts (backup_discounts M) pi). Qed.

Theorem yw_fact_4 : Statements.fact_4.
Proof.
  intros S A gamma M pi V. pose proof (discount_range M) as gamma_range.
  pose proof (T_star_discounts M) as star. pose proof (T_pi_discounts M pi) as own.
  pose proof (V_star_fixed M) as star_fixed. pose proof (value_step M pi) as own_fixed. repeat split.
  - now apply (discounts_monotone star).
  - now apply (discounts_monotone own).
  - now apply contracts.
  - now apply contracts.
  - now apply (converges (gamma := gamma)).
  - now apply (converges (gamma := gamma)).
Qed.

Example yw_fact_4_witness : Un_cv (fun t => iterate (T_star lamp) t (fun _ => 0) true) (1 + 3 / 4).
Proof. rewrite <- (lamp_V_star true). apply (yw_fact_4 _ _ _ lamp (pure (keep true))). Qed.
