(** The visits of independent episodes: how many there are, and that they are independent once padded. *)
From Thesis Require Export Definitions.Subsampling Math.Counts Math.Episodic Math.Padding Math.Shuffle.

Section Episodes.
  Context {S A : finite} {H : nat} (M : mdp S A H) (rho : distr S) (pi : policy S A).
  Implicit Types (log path : list (transition S A)) (h : nat) (s : S).

  Lemma size_visits log h s : #|visits log h s| = \sum_(t in log) indicator ((step t, state t) = (h, s)).
  Proof. unfold visits. now rewrite size_outcomes, sum_map. Qed.

  Lemma size_visits_concat paths h s :
    #|visits (concat paths) h s| = \sum_(path in paths) #|visits (A := A) path h s|.
  Proof.
    induction paths as [| path paths IH]; [reflexivity |]. cbn [concat sum].
    now rewrite <- IH, !size_visits, sum_app.
  Qed.

  Lemma rollout_steps steps s : likely (rollout M pi steps s) 0 (fun path => map step path = steps).
  Proof.
    revert s. induction steps as [| h later IH]; intros s; cbn [rollout]; [now apply likely_certainly |].
    apply likely_average; intros a. apply likely_average; intros s'.
    apply likely_image, (likely_impl (IH s')); cbn; [lra | congruence].
  Qed.

  Lemma one_visit_a_step :
    likely (episode M rho pi) 0 (fun path => forall h, \sum_(s in S) #|visits path h s| <= 1).
  Proof.
    apply likely_average; intros start. apply (likely_impl (rollout_steps _ start)); [lra |].
    intros path steps h.
    rewrite (sum_ext _ _ _ (fun s _ => size_visits path h s)), sum_swap.
    transitivity (\sum_(j in map step path) 1 * indicator (h = j)).
    - rewrite sum_map. apply sum_le; intros t _.
      rewrite (sum_ext _ _ (fun s => indicator (h = step t) * indicator (state t = s))).
      + rewrite sum_indicator by apply distinct. case_indicators; lra.
      + intros s _. case_indicators; lra || congruence.
    - rewrite steps, sum_indicator by apply seq_NoDup. case_indicators; lra.
  Qed.

  Lemma mean_along_rollout (g : nat -> S -> R) : forall h, (1 <= h <= H.+1)%nat ->
    E[s ~ occupancy M rho pi h](E[path ~ rollout M pi (range h H) s](\sum_(t in path) g (step t) (state t)))
    = \sum_(j in range h H) E (occupancy M rho pi j) (g j).
  Proof.
    refine (downward_ind H _ _ _).
    - rewrite range_nil by lia. cbn [rollout sum]. now rewrite E_const, E_certainly.
    - intros h h_range%in_range IH. rewrite range_cons by lia. cbn [sum].
      rewrite <- IH, E_occupancy_next, <- E_plus by lia. apply E_ext; intros s.
      rewrite E_rollout, <- (E_const (pi h s) (g h s)), <- E_plus. apply E_ext; intros a.
      rewrite <- (E_const (kernel M h s a) (g h s)), <- E_plus. apply E_ext; intros s'.
      cbn [sum step state]. now rewrite E_plus, E_const.
  Qed.

  Lemma mean_visits h s :
    In h (range 1 H) -> E[path ~ episode M rho pi](#|visits path h s|) = occupancy M rho pi h s.
  Proof.
    intros h_in. rewrite (E_ext _ _ _ (fun path => size_visits path h s)). unfold episode. rewrite E_bind.
    etransitivity; [apply (mean_along_rollout (fun j x => indicator ((j, x) = (h, s))) 1); lia |].
    rewrite (sum_ext _ _ (fun j => occupancy M rho pi j s * indicator (h = j))).
    - rewrite sum_indicator by apply seq_NoDup. case_indicators; [ring | contradiction].
    - intros j _. rewrite Rmult_comm. unfold mass, Pr. rewrite <- E_scale.
      apply E_ext; intros x. case_indicators; lra || congruence.
  Qed.

  Lemma visits_near_mean (n : nat) L : 0 <= L ->
    likely (iid (episode M rho pi) n) (2 * (H * #|S|) * exp (- L)) (fun paths =>
      for_all h in range 1 H, for_all s in S,
        near_mean L (n * occupancy M rho pi h s) #|visits (concat paths) h s|).
  Proof.
    intros L_nonneg. replace (2 * _ * _) with (\sum_(h in range 1 H) \sum_(s in S) 2 * exp (- L))
      by (rewrite !sum_const, size_range; ring).
    apply union_bound; intros h h_in. apply union_bound; intros s s_in.
    eapply likely_impl; [apply (count_near_mean _ n (fun path => #|visits path h s|) L L_nonneg) | lra |].
    - apply (likely_impl one_visit_a_step); [lra |]. intros path once. split; [positivity |].
      etransitivity; [| apply (once h)].
      apply (term_le_sum S (fun x => #|visits path h x|)); auto using pos_INR.
    - intros paths. now rewrite mean_visits, size_visits_concat.
  Qed.

  Lemma visits_total (n : nat) :
    likely (iid (episode M rho pi) n) 0 (fun paths => forall h, \sum_(s in S) #|visits (concat paths) h s|
      <= n).
  Proof.
    apply (likely_impl (likely_and (iid_length _ n) (iid_sure _ n _ one_visit_a_step))); [lra |].
    intros paths [<- once] h. rewrite Forall_forall in once.
    rewrite (sum_ext _ _ _ (fun s _ => size_visits_concat paths h s)), sum_swap, <- (Rmult_1_r #|paths|),
      <- sum_const.
    apply sum_le; auto.
  Qed.

  Lemma shuffle_steps_visits steps log : likely (shuffle_steps steps log) 0 (fun shuffled =>
    for_all h in steps, forall s, #|visits log h s| <= #|visits shuffled h s|).
  Proof.
    induction steps as [| j later IH]; cbn [shuffle_steps]; [now apply likely_certainly |].
    apply (likely_after _ (shuffle_sums _)); intros now same_sums.
    apply likely_image, (likely_impl IH); [lra |]. intros rest enough_later h h_in s.
    rewrite (size_visits (now ++ rest)), sum_app, same_sums, <- !size_visits. destruct h_in as [-> | h_in].
    - enough (#|visits log h s| = #|visits (filter (fun t => same (step t) h) log) h s|)
        by (generalize (pos_INR (length (visits rest h s))); lra).
      rewrite !size_visits. clear. induction log as [| t log IH]; [reflexivity |]. cbn [filter].
      unfold same at 1.
      destruct (holds_spec (step t = h)); cbn [sum]; rewrite IH; [reflexivity |].
      unfold indicator at 1. destruct (holds_spec ((step t, state t) = (h, s))); [congruence | lra].
    - specialize (enough_later h h_in s). rewrite <- (Rplus_0_l #|visits log h s|). monotone. positivity.
  Qed.

  (** The episodes may be drawn side by side, one step at a time. *)
  Definition move h s : distr (A * S) := draw a <- pi h s; draw s' <- kernel M h s a; certainly (a, s').
  Let transit h s := draw x <- move h s;
    certainly {| step := h; state := s; action := fst x; next_state := snd x |}.
  Let at_step h := filter (fun t : transition S A => same (step t) h).
  Let other_steps h := filter (fun t : transition S A => negb (same (step t) h)).

  Lemma without_step h path : ~ In h (map step path) -> at_step h path = [] /\ other_steps h path = path.
  Proof.
    induction path as [| t path IH]; cbn; [easy |]. intros h_new.
    destruct IH as [-> ->]; [tauto |]. case_indicators; tauto.
  Qed.

  Lemma side_by_side h later : ~ In h later -> forall starts F,
    E[paths ~ each (rollout M pi (h :: later)) starts](F (at_step h (concat paths))
      (other_steps h (concat paths)))
    = E[now ~ each
      (transit h) starts](E[paths ~ each (rollout M pi later) (map next_state now)](F now (concat paths))).
  Proof.
    intros h_new. induction starts as [| s starts IH]; intros F; cbn [each].
    { rewrite 2 E_certainly. cbn [map each]. now rewrite E_certainly. }
    rewrite !E_pair, E_rollout. unfold transit at 1, move. rewrite E_image, E_in_turn.
    apply E_ext; intros a. apply E_ext; intros s'. cbn [fst snd map each next_state].
    set (t := {| step := h |}).
    rewrite (E_ext (each (transit h) starts) _ _ (fun now => E_pair _ _ _ _)), (E_swap (each _ _)).
    apply (E_ext_sure (rollout_steps later s')); intros rest steps. cbn [concat].
    rewrite <- (IH (fun now log => F (t :: now) (rest ++ log))). apply E_ext; intros paths.
    destruct (without_step h rest) as [none all]; [now rewrite steps |].
    unfold at_step, other_steps in *. rewrite !filter_app. cbn [filter step t]. rewrite none, all.
    now case_indicators.
  Qed.

  Lemma shuffle_other_steps h later log : ~ In h later ->
    shuffle_steps later log = shuffle_steps later (other_steps h log).
  Proof.
    induction later as [| j later IH]; intros h_new; [reflexivity |]. cbn [shuffle_steps In] in *.
    rewrite IH by tauto. do 2 f_equal. clear IH. induction log as [| t log IH]; [reflexivity |]. cbn.
    rewrite IH. unfold same. destruct (holds_spec (step t = h)); cbn; case_indicators; intuition congruence.
  Qed.

  Variable n : nat -> S -> nat.
  Definition padded log (fresh : nat -> S -> list (A * S)) h s :=
    firstn (n h s) (visits log h s ++ fresh h s).
  Let mean_padded log f := E[fresh ~ fresh_visits M pi n](f (padded log fresh)).

  Lemma padded_app log log' f :
    mean_padded (log ++ log') f = mean_padded log' (fun fresh => f (padded log fresh)).
  Proof.
    apply E_ext; intros fresh. f_equal. unfold padded at 1, visits. rewrite map_app. apply (pad_app n).
  Qed.

  Lemma padded_nil f : mean_padded [] f = E (fresh_visits M pi n) f.
  Proof. etransitivity; [| apply (fair_nil (range 1 H) S move n)]. now rewrite E_certainly. Qed.

  Lemma one_step_fair h : In h (range 1 H) -> forall starts f,
    E[now ~ each (transit h) starts](mean_padded now f) = E (fresh_visits M pi n) f.
  Proof.
    intros h_in. induction starts as [| s starts IH]; intros f; cbn [each];
      [rewrite E_certainly; apply padded_nil |].
    etransitivity;
      [| apply (push_fresh (range 1 H) S move (seq_NoDup _ _) (distinct S) n h s f h_in (complete S s))].
    rewrite E_pair. unfold transit at 1. rewrite E_image. apply E_ext; intros [a s'].
    etransitivity; [| apply IH].
    apply E_ext; intros now. exact (padded_app [Build_transition S A h s a s'] now f).
  Qed.

  Lemma steps_fair steps : NoDup steps -> incl steps (range 1 H) -> forall starts f,
    E[paths ~ each
      (rollout M pi steps) starts](E[log ~ shuffle_steps steps (concat paths)](mean_padded log f))
    = E (fresh_visits M pi n) f.
  Proof.
    induction 1 as [| h later h_new _ IH]; intros in_horizon starts f; cbn [shuffle_steps].
    { now rewrite E_const, E_certainly, padded_nil. }
    apply incl_cons_inv in in_horizon as [h_in in_horizon].
    pose (F now log := E[first ~ shuffle now](E[rest ~ shuffle_steps later log](mean_padded
      (first ++ rest) f))).
    rewrite (E_ext _ _ (fun paths => F (at_step h (concat paths)) (other_steps h (concat paths))))
      by (intros paths; now rewrite E_pair, (shuffle_other_steps h)).
    rewrite side_by_side, (E_ext _ _ (fun now => E[first ~ shuffle now](mean_padded first f)));
      [| | exact h_new].
    - rewrite shuffle_each, (E_ext _ _ _ (fun order => one_step_fair h h_in order f)). apply E_const.
    - intros now. unfold F. rewrite E_swap. apply E_ext; intros first.
      etransitivity; [| apply (IH in_horizon (map next_state now))].
      apply E_ext; intros paths. apply E_ext; intros rest. apply padded_app.
  Qed.

  Theorem padded_independent count f :
    E[paths ~ iid (episode M rho pi) count](E[log ~ shuffle_steps (range 1 H) (concat paths)](
      E[fresh ~ fresh_visits M pi n](f (padded log fresh)))) = E (fresh_visits M pi n) f.
  Proof.
    unfold episode. rewrite iid_bind.
    rewrite (E_ext _ _ _ (fun starts => steps_fair _ (seq_NoDup _ _) (incl_refl _) starts f)). apply E_const.
  Qed.
End Episodes.
