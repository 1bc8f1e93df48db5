(** Bernstein's inequality for the pessimistic fixed point, which is computed from the same samples. *)
From Thesis Require Export Math.Bernstein Math.Laws Math.LeaveOneOut Proofs.Chapter5.Operator.
From Thesis Require Import Proofs.DiscountedExample Statements.Chapter5.GivenCounts Math.Padding.

Lemma Var_close {X} (d : distr X) V W H e :
  0 <= e <= H -> (forall x, - H <= W x <= H) -> (forall x, - e <= V x - W x <= e) ->
  Var d V <= Var d W + 5 * H * e.
Proof.
  intros e_range W_range close. pose proof (E_range d W_range) as mean_range.
  transitivity E[x ~ d]((V x - E d W) ^ 2);
    [rewrite E_square_about; generalize (pow2_ge_0 (E d V - E d W)); lra |].
  apply E_shift; intros x. generalize (W_range x), (close x); intros W_x close_x.
  assert ((W x - E d W) * (V x - W x) <= 2 * H * e) by nra. nra.
Qed.

(** The two bounds for a sample [xs] from [d], where [q] is the root of a logarithm over the sample's size. *)
Definition bernstein_bounds {S : finite} (d : distr S) xs V H q (c_mean c_variance : R) : Prop :=
  Rabs (E (empirical xs) V - E d V) <= 4 * sqrt (Var (empirical xs) V) * q + c_mean * (H * q) * q /\
  Var (empirical xs) V <= 2 * Var d V + c_variance * (H * q) ^ 2.

Lemma bernstein_bounds_nearby {S : finite} (d : distr S) xs V W H q e :
  0 <= q -> 0 <= e <= H -> e <= H * q ^ 2 -> (forall s, - H <= V s <= H) -> (forall s, - H <= W s <= H) ->
  (forall s, - e <= V s - W s <= e) -> bernstein_bounds d xs W H q 16 3 -> bernstein_bounds d xs V H q 30 18.
Proof.
  intros q_nonneg e_range e_small V_range W_range close [mean_le variance_le].
  assert (close' : forall s, - e <= W s - V s <= e) by (intros s; specialize (close s); lra).
  assert (shift : H * e <= (H * q) ^ 2) by nra. split.
  - assert (root : sqrt (Var (empirical xs) W) <= sqrt (Var (empirical xs) V) + 3 * (H * q)).
    { rewrite <- (sqrt_pow2 (3 * (H * q))) by positivity. etransitivity; [| apply sqrt_plus_le; positivity].
      monotone. generalize (Var_close (empirical xs) W V H e e_range V_range close'), (pow2_ge_0 (H * q)).
      lra. }
    apply (Rmult_le_compat_r q) in root; [| exact q_nonneg]. rewrite Rabs_le_iff in *.
    generalize (E_range d close), (E_range (empirical xs) close). rewrite !E_minus. lra.
  - generalize (Var_close (empirical xs) V W H e e_range W_range close),
      (Var_close d W V H e e_range V_range close').
    lra.
Qed.

Lemma sample_sizes {S A gamma} (M : mdp S A gamma) N :
  likely (sample M N) 0 (fun D => forall s a, length (D s a) = N s a).
Proof.
  apply (likely_impl (stacks_sizes S A (kernel M) N)); [lra |]. intros D size s a. apply size; apply complete.
Qed.

Lemma sizes_total {S A} (D : dataset S A) (N : S -> A -> nat) :
  (forall s a, length (D s a) = N s a) -> data_size D = \sum_(s in S) \sum_(a in A) N s a.
Proof. intros size. apply sum_ext; intros s _. apply sum_ext; intros a _. now rewrite size. Qed.

Section LeaveOneOut.
  Context {S A : finite} {gamma : R} (M : mdp S A gamma) (N_ : S -> A -> nat) (N : nat) (c_b delta : R).
  Hypotheses (gamma_range : 1 / 2 <= gamma < 1) (c_b_pos : 0 < c_b) (delta_range : 0 < delta < 1).
  Hypotheses (N_large : 1 <= N) (N_total : \sum_(s in S) \sum_(a in A) N_ s a = N).
  Local Notation H := (1 / (1 - gamma)).
  Local Notation L := (ln (N / ((1 - gamma) * delta))).
  Local Notation q s a := (sqrt (2 * L / N_ s a)).
  Local Notation T := (@sweep S A gamma c_b L N (reward M)).
  Let L_large := log_factor_large gamma delta N gamma_range delta_range N_large.
  Let H_large := proj1 (horizon_facts gamma_range).

  Let discount : 0 <= gamma < 1 := discount_range M.

  Let contracts D : discounts gamma (T D).
  Proof. apply sweep_discounts; auto; lra. Qed.

  Lemma pinned_ignores D s rows u V x : pinned (T (update D s rows)) s u V x = pinned (T D) s u V x.
  Proof. unfold pinned, sweep, penalised, update. now case_indicators. Qed.

  Let midpoint (k : nat) := (k - 1 / 2) * (H / N).

  Definition grid_accurate (D : dataset S A) : Prop :=
    for_all s in S, for_all a in A, for_all k in range 1 N, 0 < N_ s a ->
      exists W, (forall x, W x = pinned (T D) s (midpoint k) W x) /\ (forall x, 0 <= W x <= H) /\
                bernstein_bounds (kernel M s a) (D s a) W H (q s a) 16 3.

  Lemma grid_accurate_likely : likely (sample M N_) (N * (4 * exp (- (2 * L))) * N) grid_accurate.
  Proof.
    rewrite <- N_total at 3. rewrite <- sum_scale. apply union_bound; intros s s_in.
    rewrite <- sum_scale. apply union_bound; intros a a_in.
    rewrite <- (size_range N) at 1. rewrite Rmult_assoc, <- sum_const. apply union_bound; intros k k_in.
    destruct (Nat.eq_0_gt_0_cases (N_ s a)) as [none | n_large%(le_INR 1)].
    { apply likely_always; [positivity |]. rewrite none. cbn. intros; lra. }
    change (1 <= N_ s a) in n_large.
    apply (condition_on_others s _ s_in); intros D. apply (condition_on_others a _ a_in); intros rows.
    destruct (pinned_solution discount (contracts D) s (midpoint k) H) as (W & W_eq & W_range).
    { apply midpoint_range; [lra | exact k_in]. }
    { intros c _ x. apply sweep_range; auto using reward_range; lra. }
    eapply likely_impl;
      [apply (empirical_bernstein _ (N_ s a) (q s a)) with (b := H); [.. | exact W_range] | |].
    1-3: positivity.
    - rewrite pow2_sqrt by positivity. replace (N_ s a * _) with (2 * L) by (field; lra).
      generalize (exp_pos (- (2 * L))). nra.
    - intros xs [mean_le variance_le] _. exists W. split; [intros x; now rewrite pinned_ignores |].
      split; [exact W_range |]. rewrite !update_same. split; [lra | generalize (pow2_ge_0 (H * q s a)); lra].
  Qed.

  Lemma count_le_total s a : N_ s a <= N.
  Proof.
    rewrite <- N_total. transitivity (\sum_(b in A) N_ s b).
    - apply (term_le_sum A (fun b => N_ s b)); [auto using pos_INR | apply complete].
    - apply (term_le_sum S (fun x => \sum_(b in A) N_ x b));
        [auto using pos_INR, sum_nonneg | apply complete].
  Qed.

  Definition accurate_near (D : dataset S A) (V_hat : S -> R) : Prop :=
    forall s a V, 0 < N_ s a -> (forall x, - H <= V x <= H) -> (forall x, Rabs (V x - V_hat x) <= 1 / N) ->
      bernstein_bounds (kernel M s a) (D s a) V H (q s a) 30 18.

  Lemma grid_suffices D V_hat : grid_accurate D -> (forall x, V_hat x = T D V_hat x) -> accurate_near D V_hat.
  Proof.
    intros accurate V_eq s a V visited V_range close.
    assert (top_range : 0 <= V_hat s <= N * (H / N)).
    { replace (N * _) with H by (field; lra). rewrite V_eq. apply sweep_range; auto using reward_range; lra. }
    apply nearest_midpoint in top_range as (k & k_in & near); [| lra]. fold (midpoint k) in near.
    destruct (accurate s (complete S s) a (complete A a) k k_in visited) as (W & W_eq & W_range & bounds).
    assert (V_pinned : forall x, V_hat x = pinned (T D) s (V_hat s) V_hat x).
    { intros x. unfold pinned, update. case_indicators; [congruence | apply V_eq]. }
    assert (spacing : 2 / N <= H / N) by monotone.
    apply (bernstein_bounds_nearby _ _ V W H _ (H / N)); auto using sqrt_pos.
    - split; [positivity |]. transitivity (H / 1); monotone.
    - rewrite pow2_sqrt by positivity. transitivity (H * (1 / N)); [lra | monotone].
      transitivity (1 / N_ s a); monotone. apply count_le_total.
    - intros x. generalize (W_range x). lra.
    - intros x. specialize (close x). apply Rabs_le_iff in close.
      generalize (pinned_close discount (contracts D) s V_pinned W_eq x). lra.
  Qed.
End LeaveOneOut.

Theorem book_5_d : Statements.lemma_5_d.
Proof.
  intros S A gamma M N_ N c_b delta H gamma_large c_b_pos delta_range N_large N_total.
  assert (gamma_range : 1 / 2 <= gamma < 1) by (generalize (discount_range M); lra).
  pose proof (log_factor_large gamma delta N gamma_range delta_range N_large) as L_large.
  pose proof
    (grid_accurate_likely M N_ N c_b delta gamma_range c_b_pos delta_range N_large N_total) as on_grid.
  apply Rle_ge, (likely_impl (likely_and (sample_sizes M N_) on_grid)).
  - rewrite exp_Ropp, double, exp_plus, exp_ln by positivity.
    transitivity ((2 * (1 - gamma) * delta) ^ 2); [apply Req_le; field; lra | monotone; nra].
  - intros D [size accurate] Q. unfold pessimistic_fixed_point, pessimistic_bellman.
    rewrite (sizes_total D N_ size), N_total. intros Q_eq.
    apply (grid_suffices M N_ N c_b delta); auto. apply settled_sweep; auto using reward_range; lra.
Qed.

Example book_5_d_witness :
  Pr[D ~ sample lamp (fun _ _ => 1%nat)](forall Q, pessimistic_fixed_point (1 / 2) 144 (1 / 10)
    (reward lamp) D Q ->
    accurate_near lamp (fun _ _ => 1%nat) 4 (1 / 10) D (fun s => maximum (Q s))) >= 1 - (1 / 10) ^ 2.
Proof. apply (book_5_d _ _ _ lamp (fun _ _ => 1%nat) 4%nat); cbn; lra. Qed.
