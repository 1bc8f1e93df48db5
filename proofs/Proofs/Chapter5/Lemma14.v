(** Lemmas 14 and 15: the sweeps of Algorithm 11 rise to the one fixed point. *)
From Thesis Require Export Proofs.Chapter5.Operator.
From Thesis Require Import Statements.Chapter5.Operator.

Theorem shi_lem_14 : Statements.lemma_14.
Proof.
  intros S A gamma c_b delta r D T fixed in_range gamma_range c_b_pos delta_range r_range N_large.
  pose proof (log_factor_large gamma delta _ gamma_range delta_range N_large) as L_large. split; [| split].
  - intros Q Q' c _ Q'_range c_nonneg Q_le. apply operator_shift; auto; lra.
  - intros Q Q' c Q_range Q'_range close s a. apply Rabs_le_iff.
    assert (c_nonneg : 0 <= c) by (etransitivity; [apply Rabs_pos | apply (close s a)]).
    enough (T Q s a <= T Q' s a + gamma * c /\ T Q' s a <= T Q s a + gamma * c) by lra.
    split; apply operator_shift; auto; try lra; intros x b; generalize (close x b); rewrite Rabs_le_iff; lra.
  - assert (exists Q, fixed Q) as [Q Q_eq] by (apply settled_exists; auto; lra).
    exists Q. split; [exact Q_eq | split].
    + hnf. eapply (settled_range r); [.. | exact Q_eq]; auto; lra.
    + intros Q' Q'_eq. eapply (settled_unique r); [.. | exact Q'_eq | exact Q_eq]; auto; lra.
Qed.

Lemma enough_sweeps gamma size (sweeps : nat) :
  0 < gamma < 1 -> 0 < size -> ln size / ln (1 / gamma) <= sweeps -> gamma ^ sweeps <= 1 / size.
Proof.
  intros gamma_range size_pos many.
  assert (rate_pos : 0 < ln (1 / gamma)) by (apply ln_pos; clear_denominators; lra).
  rewrite <- (exp_ln (gamma ^ sweeps)), <- (exp_ln (1 / size)) by positivity. apply exp_le.
  assert (total : ln size <= sweeps * ln (1 / gamma)).
  { transitivity (ln size / ln (1 / gamma) * ln (1 / gamma)); [apply Req_le; field; lra | monotone]. }
  rewrite ln_pow by lra. rewrite ln_div, ln_1 in * by lra. lra.
Qed.

Theorem shi_lem_15 : Statements.lemma_15.
Proof.
  intros S A gamma c_b delta r D Q N gamma_range c_b_pos delta_range r_range N_large Q_eq sweeps s a error.
  unfold N in *.
  destruct (shi_lem_14 S A gamma c_b delta r D) as (keeps_order & contracts & Q' & _ & Q_range & unique);
    auto.
  assert (in_box : forall s a, 0 <= Q s a <= 1 / (1 - gamma))
    by (intros; rewrite (unique Q Q_eq); apply Q_range).
  assert (rises : forall n x b, 0 <= Q_hat gamma c_b delta r D n x b <= Q x b).
  { induction n as [| n IH]; intros x b; [generalize (in_box x b); cbn; lra |]. split; [apply Rmax_r |].
    rewrite Q_eq, <- Rplus_0_r, <- (Rmult_0_r gamma).
    apply (keeps_order (Q_hat gamma c_b delta r D n) Q); auto; try lra.
    all: intros y c; generalize (IH y c), (in_box y c); lra. }
  assert (close : forall n x b, Rabs (Q x b - Q_hat gamma c_b delta r D n x b) <= gamma ^ n / (1 - gamma)).
  { induction n as [| n IH]; intros x b; [apply Rabs_le_iff; generalize (in_box x b); cbn; lra |].
    replace (gamma ^ n.+1 / _) with (gamma * (gamma ^ n / (1 - gamma))) by (cbn; lra).
    rewrite Q_eq. apply (contracts Q (Q_hat gamma c_b delta r D n)); auto.
    intros y c. generalize (rises n y c), (in_box y c). lra. }
  specialize (rises sweeps s a). specialize (close sweeps s a). apply Rabs_le_iff in close. unfold error.
  split; [lra |]. intros many%enough_sweeps; [| lra | positivity].
  transitivity (1 / (data_size D / (1 - gamma)) / (1 - gamma)); [| apply Req_le; field; lra].
  etransitivity; [apply close | monotone].
Qed.

(** One sample from each pair, which stays where it is. *)
Definition stay : dataset two two := fun s _ => [s].

Example shi_lem_14_witness : exists Q, pessimistic_fixed_point (1 / 2) 144 (1 / 10) (fun _ _ => 1) stay Q.
Proof.
  destruct (shi_lem_14 two two (1 / 2) 144 (1 / 10) (fun _ _ => 1) stay) as (_ & _ & Q & Q_eq & _); [..
  | now exists Q].
  all: intros; cbn; lra.
Qed.

Example shi_lem_15_witness : exists Q : two -> two -> R,
  Q true true - Q_hat (1 / 2) 144 (1 / 10) (fun _ _ => 1) stay 3 true true <= (1 / 2) ^ 3 / (1 - 1 / 2).
Proof.
  destruct shi_lem_14_witness as [Q Q_eq]. exists Q. apply shi_lem_15; [.. | exact Q_eq]; intros; cbn; lra.
Qed.
