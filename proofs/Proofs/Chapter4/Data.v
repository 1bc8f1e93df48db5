(** The log of a pair in a list of episodes, and the law of one step of an episode. *)
From Thesis Require Export Proofs.Chapter4.Setting.

Lemma recent_is {Y} horizon (f : Y -> R) log : recent horizon f log = average horizon (fun _ => f) log.
Proof. reflexivity. Qed.

Section Log.
  Context {B : batch} (h : nat) (s : States) (a : Actions).
  Implicit Types past data : episodes.
  Local Notation log := (pair_log h s a).

  Lemma pair_log_before {data v l} : precedes (v :: l) (log data) -> l = log (fst v) /\ precedes (fst v) data.
  Proof.
    induction data as [| e past IH]; [intros [[|] [=]] |]. cbn [pair_log].
    assert (older : precedes (v :: l) (log past) -> l = log (fst v) /\ precedes (fst v) (e :: past))
      by (intros [? ?]%IH; auto using precedes_cons).
    destruct (passes h s a e); [| exact older].
    intros [[| w later] [= newest rest]]; [subst; auto using precedes_cons, precedes_refl |].
    apply older. now exists later.
  Qed.

  Lemma in_pair_log {data v} : In v (log data) -> precedes (fst v) data.
  Proof. intros (later & l & split)%in_split. apply (pair_log_before (l := l)). now exists later. Qed.

  Lemma pair_log_precedes {past data} : precedes past data -> precedes (log past) (log data).
  Proof.
    intros [later ->]. induction later as [| e later IH]; [apply precedes_refl |].
    cbn [app pair_log]. destruct (passes h s a e); auto using precedes_cons.
  Qed.

  Lemma visit_count_le data : (visit_count h s a data <= length data)%nat.
  Proof.
    unfold visit_count. induction data as [| e past IH]; cbn; [| destruct (passes h s a e); cbn]; lia.
  Qed.

  Lemma along_pair_log F data :
    along F (log data)
    = along (fun past e => if passes h s a e then F (log past) (past, next_state (at_step h e)) else 0) data.
  Proof.
    induction data as [| e past IH]; [reflexivity |]. cbn [pair_log along].
    destruct (passes h s a e); cbn [along]; lra.
  Qed.

  (** (4.20): an estimate that each visit moves towards its target is the average of the targets. *)
  Lemma unroll_pair (x : episodes -> R) f : x [] = 0 ->
    (forall e past, x (e :: past) =
       if passes h s a e
       then blend (eta H (visit_count h s a past).+1) (x past) (f (log past) (past, next_state (at_step h e)))
       else x past) ->
    forall data, x data = average H f (log data).
  Proof.
    intros start moved. induction data as [| e past IH]; [exact start |]. rewrite moved, IH. cbn [pair_log].
    destruct (passes h s a e); [now rewrite average_cons | reflexivity].
  Qed.

  Lemma count_or_1_cases data : let N := visit_count h s a data in
    log data = [] /\ count_or_1 h s a data = 1 \/ (1 <= N)%nat /\ count_or_1 h s a data = N.
  Proof.
    unfold count_or_1, visit_count. destruct (log data) as [| v l]; [left | right].
    - split; [easy | apply Rmax_right; cbn; lra].
    - split; [cbn; lia | apply Rmax_left, (le_INR 1); cbn; lia].
  Qed.

  Lemma unvisited_le data : 0 <= eta_weight H 0 (visit_count h s a data) <= 1 / count_or_1 h s a data.
  Proof.
    rewrite (eta_weight_start H H_ge_1). destruct (count_or_1_cases data) as [[empty ->] | [visited _]].
    - unfold visit_count. rewrite empty. cbn. lra.
    - destruct (Nat.eqb_spec (visit_count h s a data) 0); [lia | split; [lra | positivity]].
  Qed.
End Log.

Section Law.
  Context {B : batch}.

  Definition replay (past : episodes) := episode M rho mu.

  Lemma data_size : likely data_law 0 (fun data => length data = K).
  Proof. apply iid_length. Qed.

  Lemma on_data {risk P} : always replay risk P ->
    likely data_law risk (fun data => length data = K /\ so_far P data).
  Proof. intros held%always_so_far. unfold data_law. rewrite iid_is_process. exact (always_at K held). Qed.

  (** Whatever came before it in the episode, the next state of step [h] is drawn from the kernel. *)
  Lemma step_mean_le h (g : list (transition States Actions) -> States -> Actions -> States -> R) c :
    In h (range 1 H) -> (forall before s a, E (kernel M h s a) (g before s a) <= c) ->
    E[e ~ episode M rho mu](let t := at_step h e in g (firstn (pred h) e) (state t) (action t)
      (next_state t)) <= c.
  Proof.
    intros h_range%in_range. unfold episode, at_step, range. rewrite E_bind. intros small. apply E_at_most.
    assert (place : (1 + pred h = h /\ pred h < H.+1 - 1)%nat) by lia. revert g small place.
    generalize (H.+1 - 1)%nat as n. generalize 1%nat as j. intros j n. revert n j.
    induction (pred h) as [| i IH]; intros [| n] j g small place s; try lia; cbn [seq]; rewrite E_rollout;
      apply E_at_most; intros a; cbn [nth firstn state action next_state].
    - replace j with h by lia. rewrite (E_ext _ _ (g [] s a)); [apply small | intros; apply E_const].
    - apply E_at_most; intros x. apply (IH n j.+1 (fun before => g (_ :: before))); [auto | lia].
  Qed.

  Lemma step_mean h (f : States -> Actions -> States -> R) : In h (range 1 H) ->
    E[e ~ episode M rho mu](let t := at_step h e in f (state t) (action t) (next_state t))
    = E[p ~ d_mu h](E (kernel M h (fst p) (snd p)) (f (fst p) (snd p))).
  Proof.
    intros h_range%in_range. unfold episode, at_step, range, d_mu. rewrite E_bind, E_pair_occupancy.
    change rho with (occupancy M rho mu 1) at 1.
    generalize (H.+1 - 1)%nat, (ltac:(lia) : (pred h < H.+1 - 1)%nat).
    assert (place : (1 <= 1 /\ 1 + pred h = h)%nat) by lia. revert place. generalize 1%nat at 2 3 4 5 as j.
    induction (pred h) as [| i IH]; intros j place [| n] inside; try lia; cbn [seq].
    - replace j with h by lia. apply E_ext; intros s. rewrite E_rollout.
      apply E_ext; intros a. apply E_ext; intros x. cbn [nth state action next_state]. apply E_const.
    - rewrite <- (IH j.+1 ltac:(lia) n), E_occupancy_next by lia. apply E_ext; intros s. apply E_rollout.
  Qed.

  Lemma pair_pick (f : States -> Actions -> R) s0 a0 :
    \sum_(s in States) \sum_(a in Actions) (if (same s0 s && same a0 a)%bool then f s a else 0) = f s0 a0.
  Proof.
    assert (pick : forall (X : finite) (x : X) g, \sum_(y in X) (if same x y then g y else 0) = g x).
    { intros X x g. rewrite sum_at by apply distinct. generalize (complete X x).
      case_indicators; easy || lra. }
    rewrite <- (pick _ s0 (fun s => f s a0)). apply sum_ext; intros s _.
    destruct (same s0 s); [apply pick | now apply sum_zero].
  Qed.

  Lemma E_by_pairs (d : distr (States * Actions)) f :
    E d f = \sum_(s in States) \sum_(a in Actions) f (s, a) * d (s, a).
  Proof.
    rewrite (E_ext _ _ (fun p => \sum_(s in States) \sum_(a in Actions) f (s, a) * indicator (p = (s, a)))).
    - rewrite E_sum. apply sum_ext; intros s _. rewrite E_sum. apply sum_ext; intros a _. apply E_scale.
    - intros [s0 a0]. rewrite <- (pair_pick (fun s a => f (s, a))).
      apply sum_ext; intros s _. apply sum_ext; intros a _. case_indicators; cbn; lra || congruence.
  Qed.

  Lemma all_sites risk (P : nat -> States -> Actions -> episodes -> Prop) :
    (for_all h in range 1 H, forall s a, likely data_law risk (P h s a)) ->
    likely data_law (SAT / K * risk) (fun data => for_all h in range 1 H, forall s a, P h s a data).
  Proof.
    intros each. eapply likely_impl.
    - apply (union_bound (range 1 H)); intros h h_in. apply (union_bound States); intros s _.
      apply (union_bound Actions); intros a _. apply (each h h_in s a).
    - rewrite !sum_const, size_range. right. unfold SAT. field. positivity.
    - intros data held h h_in s a. apply held; [easy | apply complete ..].
  Qed.
End Law.

Section OptimalSum.
  Context {B : batch} (h : nat).
  Implicit Types (F G : episodes -> States -> Actions -> R) (past data : episodes).

  Lemma optimal_sum_le {F} G G' k c c' {data} :
    (forall past, precedes past data -> forall s a, F past s a <= k + c * G past s a + c' * G' past s a) ->
    optimal_sum h F data <= k * #|data| + c * optimal_sum h G data + c' * optimal_sum h G' data.
  Proof.
    intros below. unfold optimal_sum. rewrite (Rmult_comm k), <- along_const, <- !along_scale, <- !along_plus.
    apply along_le_on; intros past e before%precedes_tail.
    rewrite <- (E_const (d_star h) k), <- !E_scale, <- !E_plus. apply E_le; auto.
  Qed.

  Lemma optimal_sum_plus F G c data :
    optimal_sum h (fun past s a => F past s a + c * G past s a) data
      = optimal_sum h F data + c * optimal_sum h G data.
  Proof.
    unfold optimal_sum. rewrite <- along_scale, <- along_plus. apply along_ext; intros.
    now rewrite E_plus, E_scale.
  Qed.

  Lemma optimal_sum_nonneg F data : (forall past s a, 0 <= F past s a) -> 0 <= optimal_sum h F data.
  Proof. intros nonneg. apply along_nonneg; intros. now apply E_at_least. Qed.

  Lemma optimal_sum_bounded F b data :
    (forall past, precedes past data -> forall s a, F past s a <= b) -> optimal_sum h F data <= b * #|data|.
  Proof.
    intros small. etransitivity; [apply (optimal_sum_le F F b 0 0) | lra].
    intros past before s a. specialize (small past before s a). lra.
  Qed.

  Lemma E_d_star f : E (d_star h) f = E[s ~ occupancy M rho (pure pi_star) h](f (s, pi_star h s)).
  Proof. unfold d_star. rewrite E_pair_occupancy. apply E_ext; intros s. now rewrite E_pure. Qed.

  Lemma E_d_star_next f : In h (range 1 H) ->
    E[p ~ d_star h](E (kernel M h (fst p) (snd p)) f) = E (occupancy M rho (pure pi_star) h.+1) f.
  Proof. intros [h_pos _]%in_range. unfold d_star. now rewrite E_pair_occupancy, E_occupancy_next. Qed.

  Lemma deficit_ahead V data : In h (range 1 H) ->
    optimal_sum h (fun past s a => E[x ~ kernel M h s a](V_star M h.+1 x - V past h.+1 x)) data
      = deficit V h.+1 data.
  Proof. intros h_in. apply along_ext; intros past _. now apply E_d_star_next. Qed.

  Lemma V_star_along s : In h (range 1 H) -> V_star M h s = backup M h (V_star M h.+1) s (pi_star h s).
  Proof.
    intros h_in. rewrite <- pi_star_optimal, value_pure_step by easy. unfold backup. f_equal.
    apply E_ext; intros x. apply (optimal_value _ _ _ _ pi_star_optimal). now apply step_and_next.
  Qed.
End OptimalSum.
