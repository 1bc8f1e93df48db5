(** Two coins, and the samples that a value needs. *)
From Thesis Require Import Definitions.Survival Math.Chains Math.Testing.
From Thesis Require Import Statements.Tools.TwoCoins Proofs.Tools.Concentration.

Theorem book_t_p : Statements.lemma_t_p.
Proof. split; [intros X P Q n F close%kl_finite; now apply kl_iid | exact coin_kl_le]. Qed.

Theorem book_t_q : Statements.theorem_t_q.
Proof.
  intros X P Q n test support. intros test_range. apply Rle_ge, two_point_test; [| easy]. intros F.
  now apply book_t_p.
Qed.

Lemma two_coins {Y} (p q delta : R) (n : nat) (learn : learner (list bool) Y) (fails : R -> Y -> Prop) :
  0 <= p <= 1 -> 0 < q < 1 -> 0 < delta -> n * ((p - q) ^ 2 / (q * (1 - q))) <= ln (1 / (4 * delta)) ->
  (forall y, fails p y \/ fails q y) ->
  exists bias, (bias = p \/ bias = q) /\ Pr_output (iid (coin bias true false) n) learn (fails bias) >= delta.
Proof.
  intros p_range q_range delta_pos few exclusive. set (bias := fun second : bool => if second then q else p).
  destruct (two_point (fun i => iid (coin (bias i) true false) n) (fun i => fails (bias i)) learn (ln (1 /
    (4 * delta))))
    as [i errs]; [| exact exclusive |].
  - eapply kl_weaken; [| exact few]. apply kl_iid, kl_coin_variance; cbn; nra.
  - exists (bias i). rewrite risk_of_delta in errs by lra. split; [destruct i; auto | lra].
Qed.

Theorem book_t_r : Statements.corollary_t_r.
Proof.
  intros p q delta n guess p_range q_range differ delta_pos few. assert (apart : 0 < (p - q) ^ 2) by nra.
  apply (two_coins p q delta n guess (fun bias y => y <> bias)); auto; [| intros y; lra].
  etransitivity; [apply Rmult_le_compat_r; [positivity | exact few] |]. apply Req_le. field. lra.
Qed.

Lemma survival_value_eq gamma p :
  0 <= gamma < 1 -> 0 <= p <= 1 -> survival_value gamma p = 1 / (1 - gamma * p).
Proof.
  intros gamma_range p_range.
  apply (discounted_unique (S := two) gamma_range _ _ (fun works => if works then 1 /
    (1 - gamma * p) else 0)).
  intros [|]; rewrite ?E_coin, ?E_certainly by easy; field. nra.
Qed.

(** Near [p = gamma] the value moves by the horizon squared times the change in [p]. *)
Lemma survival_slope gamma step : 1 / 2 <= gamma < 1 -> 0 < step <= 1 - gamma ->
  2 / 9 * step / (1 - gamma) ^ 2 <= survival_value gamma (gamma + step) - survival_value gamma gamma.
Proof.
  intros gamma_range step_range. rewrite !survival_value_eq by lra.
  assert (low : 0 < 1 - gamma * (gamma + step) <= 1 - gamma * gamma) by nra.
  replace (_ - 1 / _) with (gamma * step / ((1 - gamma * (gamma + step)) * (1 - gamma * gamma)))
    by (field; lra).
  transitivity (gamma * step / ((1 - gamma * gamma) * (1 - gamma * gamma))); [| monotone].
  transitivity (gamma / (1 + gamma) ^ 2 * step / (1 - gamma) ^ 2); [| apply Req_le; field; lra].
  monotone. clear - gamma_range. clear_denominators. nra.
Qed.

Theorem book_t_s : Statements.theorem_t_s.
Proof.
  intros gamma epsilon delta N estimate H gamma_range epsilon_range delta_pos few.
  assert (H_pos : 0 < H) by (unfold H; positivity). set (step := 10 * epsilon * (1 - gamma) ^ 2).
  assert (step_range : 0 < step <= 1 - gamma).
  { unfold step. split; [positivity |].
    transitivity (H * (1 - gamma) ^ 2); [monotone | right; unfold H; field; lra]. }
  destruct (two_coins (gamma + step) gamma delta N estimate (fun p v => Rabs
    (v - survival_value gamma p) > epsilon))
    as (p & p_eq & errs); [lra | lra | lra | | | exists p; split; [lra | exact errs]].
  - transitivity (N * ((gamma + step - gamma) ^ 2 / (1 / 2 * (1 - gamma)))); [monotone |].
    etransitivity; [apply Rmult_le_compat_r; [positivity | exact few] |]. apply Req_le. unfold step, H. field.
    lra.
  - intros v. pose proof (survival_slope gamma step gamma_range step_range) as apart.
    replace (_ / (1 - gamma) ^ 2) with (20 / 9 * epsilon) in apart by (unfold step; field; lra).
    unfold Rabs. repeat destruct Rcase_abs; lra.
Qed.

Theorem book_t_t : Statements.theorem_t_t.
Proof.
  intros I X P Q D n guess many close. assert (ln_I_pos : 0 < ln #|I|) by (apply ln_pos; lra).
  destruct (fano_test I (fun i => iid (P i) n) (iid Q n) (fun i xs => guess xs i) (n * D)) as (i & _ & rare).
  - lra.
  - intros i _. destruct (close i) as [support small].
    apply (kl_weaken (D := n * kullback_leibler (P i) Q)); [| monotone].
    intros F. now apply book_t_p.
  - intros i xs. apply E_range; intros j. case_indicators; lra.
  - intros xs. apply Req_le, mass_total.
  - exists i. clear_denominators. lra.
Qed.

Lemma fair_dominates (P : distr two) : dominated P fair.
Proof.
  intros x. unfold mass at 1, Pr, fair. rewrite E_coin by lra. destruct x; case_indicators; lra || easy.
Qed.

Example book_t_p_witness (P : distr two) n F :
  E (iid P n) F <= n * kullback_leibler P fair + ln E[xs ~ iid fair n](exp (F xs)).
Proof. apply book_t_p, fair_dominates. Qed.

Example book_t_q_witness (P : distr two) n : let test xs := heads (hd false xs) in
  Rmax (E (iid P n) test) (1 - E (iid fair n) test) >= exp (- (n * kullback_leibler P fair)) / 4.
Proof. apply book_t_q; [apply fair_dominates | intros xs; apply heads_range]. Qed.

(** Twelve tosses cannot tell a chance of 0.6 from a fair coin. *)
Example book_t_r_witness guess :
  exists bias, (bias = 3 / 5 \/ bias = 1 / 2) /\
  Pr[y ~ guess on iid (coin bias true false) 12](y <> bias) >= 1 / 8.
Proof.
  apply book_t_r; try lra. replace (1 / (4 * _)) with 2 by lra. generalize ln_2_range. cbn [INR]. lra.
Qed.

Example book_t_s_witness estimate (N : nat) : N <= 2500 -> exists p, 0 <= p <= 1 /\
  Pr[v ~ estimate on iid (coin p true false) N](Rabs (v - survival_value (99 / 100) p) > 1) >= 1 / 8.
Proof.
  intros few. apply book_t_s; try lra. replace (1 / (4 * _)) with 2 by lra. generalize ln_2_range. lra.
Qed.

Example book_t_t_witness (guess : list two -> distr two) n : let P (i : two) := certainly i in
  let D := \max_(i in two) kullback_leibler (P i) fair in
  exists i, E[xs ~ iid (P i) n](guess xs i) <= (n * D + ln 2) / ln #|two|.
Proof.
  intros P D. apply (book_t_t two two P fair); [cbn; lra |]. intros i.
  split; [apply fair_dominates | apply (le_maximum (fun j => kullback_leibler (P j) fair))].
Qed.
