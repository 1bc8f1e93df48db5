(** The visits of one trajectory: how many there are, and that they are independent once padded. *)
From Thesis Require Export Definitions.Trajectory Math.Mixing Math.Padding.

Section Trajectory.
  Context {S A : finite} {gamma : R} (M : mdp S A gamma) (pi : policy S A).
  Implicit Types log main aux : list (S * A * S).
  Local Notation run := (trajectory M pi).

  Lemma E_trajectory n s f :
    E (run n.+1 s) f = E[a ~ pi s](E[s' ~ kernel M s a](E[rest ~ run n s'](f ((s, a, s') :: rest)))).
  Proof. cbn [trajectory]. rewrite E_bind. apply E_ext; intros a. apply E_in_turn. Qed.

  Lemma trajectory_length n s : likely (run n s) 0 (fun log => length log = n).
  Proof.
    revert s. induction n as [| n IH]; intros s; cbn [trajectory]; [now apply likely_certainly |].
    apply likely_average; intros a. apply likely_average; intros s'.
    apply likely_image, (likely_impl (IH s')); cbn; [lra | congruence].
  Qed.

  Definition last_state (start : S) log : S := fold_left (fun _ => snd) log start.

  Lemma E_trajectory_app m n : forall s f,
    E (run (m + n) s) f = E[main ~ run m s](E[aux ~ run n (last_state s main)](f (main ++ aux))).
  Proof.
    induction m as [| m IH]; intros s f; [cbn [trajectory plus]; now rewrite E_certainly |].
    cbn [plus]. rewrite !E_trajectory. apply E_ext; intros a. apply E_ext; intros s'. apply IH.
  Qed.

  Lemma E_trajectory_halves T s F :
    E[log ~ run T s](F (first_half log) (second_half log))
    = E[main ~ run (T / 2) s](E[aux ~ run (T / 2) (last_state s main)](F main aux)).
  Proof.
    set (half := (T / 2)%nat).
    assert (half_le : (half + half <= T)%nat) by (generalize (Nat.mul_div_le T 2); lia).
    transitivity E[log ~ run T s](F (firstn half log) (firstn half (skipn half log))).
    { apply (E_ext_sure (trajectory_length T s)); intros log size. unfold first_half, second_half.
      now rewrite size. }
    replace T with (half + (half + (T - half - half)))%nat at 1 by lia. rewrite E_trajectory_app.
    apply (E_ext_sure (trajectory_length _ _)); intros main main_size. rewrite E_trajectory_app.
    apply (E_ext_sure (trajectory_length _ _)); intros aux aux_size.
    etransitivity; [apply E_ext; intros rest | apply E_const].
    now rewrite skipn_prefix, !firstn_prefix.
  Qed.

  (** However slowly the chain mixes, only the number of visits to a pair depends on their outcomes. *)
  Theorem trajectory_fair N n : forall s, fair S A (kernel M) N (run n s).
  Proof.
    induction n as [| n IH]; intros s; cbn [trajectory]; [apply fair_nil |].
    apply fair_average; intros a.
    apply fair_cons; [apply distinct | apply distinct | apply complete | apply complete | exact IH].
  Qed.

  Variables (mu : distr (S * A)) (t : nat) (target : S * A).
  Hypotheses (mixing : mixes M pi mu t) (t_large : 1 <= t).
  Let nu := draw x <- mu; kernel M (fst x) (snd x).
  Let hit s := E[a ~ pi s](indicator ((s, a) = target)).
  Local Notation count log := #|outcomes log target|.

  Lemma E_stationary f : E mu f = E[s ~ nu](E[a ~ pi s](f (s, a))).
  Proof. unfold nu. rewrite (proj1 mixing f), !E_bind. apply E_ext; intros x. apply E_in_turn. Qed.

  Lemma states_mix start : \sum_(s in S) Rabs (after (chain M pi) t start s - nu s) <= 1 / 2.
  Proof.
    pose proof (proj2 mixing start) as close. erewrite sum_ext in close; [| intros s _].
    { enough (1 / 2 * \sum_(s in S) Rabs (after (chain M pi) t start s - nu s) <= 1 / 4) by lra.
      exact close. }
    cbv beta. rewrite <- (Rmult_1_r (Rabs (_ - nu s))), <- (mass_total (pi s)), <- sum_scale.
    apply sum_ext; intros a _.
    rewrite <- (Rabs_right (pi s a)), <- Rabs_mult, (Rabs_right (pi s a)) by (apply Rle_ge; positivity).
    f_equal.
    enough (mu (s, a) = nu s * pi s a) by lra. rewrite <- mass_in_turn. unfold mass, Pr.
    now rewrite E_stationary, E_in_turn.
  Qed.

  Lemma excess_visits error : 0 < error -> exists h, forall s,
    - (2 * t) <= h s <= 2 * t /\ - error <= E (chain M pi s) h - h s + (hit s - mu target) <= error.
  Proof.
    apply (poisson (chain M pi) nu t); [| exact states_mix | |].
    - intros g. unfold nu at 2. rewrite E_bind, E_stationary. apply E_ext; intros s. apply E_bind.
    - rewrite E_minus, E_const. unfold mass, Pr. rewrite E_stationary. now apply Rminus_diag_eq.
    - intros s. enough (0 <= hit s <= 1 /\ 0 <= mu target <= 1) by lra.
      split; apply E_range; intros; case_indicators; lra.
  Qed.

  (** A weight [G] on the states that pays for each visit bounds the exponential moment of their number. *)
  Lemma count_moment (G : S -> R) theta c : (forall s, 0.95 <= G s) ->
    (forall s, E[a ~ pi s](E[s' ~ kernel M s a](exp (theta * indicator ((s, a) = target)) * G s'))
      <= exp c * G s) ->
    forall (n : nat) s, 0.95 * E[log ~ run n s](exp (theta * count log)) <= exp (n * c) * G s.
  Proof.
    intros G_large one_step. induction n as [| n IH]; intros s.
    { cbn [trajectory]. rewrite E_certainly. cbn. rewrite Rmult_0_r, Rmult_0_l, exp_0. generalize (G_large s).
      lra. }
    rewrite S_INR, Rmult_plus_distr_r, Rmult_1_l, exp_plus, Rmult_assoc, E_trajectory.
    etransitivity; [| apply Rmult_le_compat_l; [positivity | apply one_step]].
    rewrite <- !E_scale. apply E_le; intros a. rewrite <- !E_scale. apply E_le; intros s'.
    set (gain := exp (theta * indicator _)).
    rewrite (E_ext _ _ (fun rest => gain * exp (theta * count rest))), E_scale.
    - specialize (IH s'). apply (Rmult_le_compat_l gain) in IH; [lra | unfold gain; positivity].
    - intros rest. unfold gain. rewrite <- exp_plus, !size_outcomes. cbn [sum fst]. f_equal. ring.
  Qed.

  Lemma count_tail l theta c error (n : nat) start x : 0 < error -> Rabs l * t <= 1 / 40 ->
    (forall G, 0.95 <= G <= 1.05 -> (exp theta - 1) * G <= l /\
       forall e, - error <= e <= error -> l * (mu target + e) <= c * G) ->
    likely (run n start) (exp (- x)) (fun log => theta * count log <= n * c + 0.11 + x).
  Proof.
    intros [h h_eq]%excess_visits l_small tuned. set (G s := 1 + l * h s).
    assert (G_range : forall s, 0.95 <= G s <= 1.05).
    { intros s. destruct (h_eq s) as [h_range _]. revert l_small. unfold G, Rabs. clear - h_range.
      destruct Rcase_abs; nra. }
    apply exponential_tail. rewrite exp_plus.
    enough (moment : 0.95 * E[log ~ run n start](exp (theta * count log)) <= exp (n * c) * G start).
    { generalize (G_range start), (exp_ineq1_le 0.11), (exp_pos (n * c)). clear - moment. nra. }
    apply count_moment; [apply G_range |]. intros s.
    transitivity E[a ~ pi s](1 + l * E (kernel M s a) h + l * indicator ((s, a) = target)).
    - apply E_le; intros a. rewrite <- E_scale, <- (E_const (kernel M s a) 1), <- E_plus.
      rewrite <- (E_const (kernel M s a) (l * indicator _)), <- E_plus. apply E_le; intros s'. fold (G s').
      destruct (tuned _ (G_range s')) as [paid _].
      case_indicators; rewrite ?Rmult_1_r, ?Rmult_0_r, ?exp_0; lra.
    - rewrite !E_plus, !E_scale, E_const, <- E_bind. fold (hit s). change (bind (pi s) _) with (chain M pi s).
      pose proof (proj2 (tuned _ (G_range s)) _ (proj2 (h_eq s))) as growth.
      transitivity ((1 + c) * G s); [unfold G in *; lra |]. generalize (G_range s); intros ?. monotone.
      apply exp_ineq1_le.
  Qed.

  Theorem count_near_stationary (n : nat) start x : 1 <= x ->
    likely (run n start) (2 * exp (- x)) (fun log =>
      Rabs (count log - n * mu target) <= 0.16 * (n * mu target) + 50 * t * x).
  Proof.
    intros x_large. set (l := 1 / (40 * t)). set (error := 1 / (n + 1)).
    pose proof (mass_nonneg mu target) as mu_nonneg.
    assert (l_range : 0 < l <= 1 / 40) by (unfold l; split; [positivity | monotone]).
    assert (l_eq : l * t = 1 / 40) by (unfold l; field; lra).
    assert (error_pos : 0 < error) by (unfold error; positivity).
    assert (error_small : n * error <= 1) by (unfold error; clear_denominators; lra). clearbody l error.
    assert (upper : forall G, 0.95 <= G <= 1.05 -> (exp (0.92 * l) - 1) * G <= l /\
      forall e, - error <= e <= error -> l * (mu target + e) <= l * (1.06 * (mu target + error)) * G).
    { intros G G_range. split;
        [| intros e e_range; rewrite Rmult_assoc; monotone; clear - G_range e_range mu_nonneg; nra].
      assert (growth : exp (0.92 * l) * (1 - 0.92 * l) <= 1) by apply exp_times_tangent.
      assert (exp_small : exp (0.92 * l) - 1 <= 0.95 * l) by (clear - growth l_range; nra).
      clear - exp_small G_range l_range. nra. }
    assert (lower : forall G, 0.95 <= G <= 1.05 -> (exp (-1.1 * l) - 1) * G <= - l /\
      forall e, - error <= e <= error -> - l * (mu target + e) <= l * (1.06 * error - 0.95 * mu target) * G).
    { intros G G_range. split.
      - assert (growth : exp (-1.1 * l) * (1 - -1.1 * l) <= 1) by apply exp_times_tangent.
        assert (exp_small : exp (-1.1 * l) - 1 <= -1.06 * l) by (clear - growth l_range; nra).
        clear - exp_small G_range l_range. nra.
      - intros e e_range. transitivity (l * - (mu target + e)); [lra |]. rewrite Rmult_assoc. monotone.
        clear - G_range e_range mu_nonneg. nra. }
    apply (count_tail _ _ _ _ n start x error_pos) in upper, lower; try (rewrite ?Rabs_Ropp, Rabs_right; lra).
    apply (likely_impl (likely_and upper lower)); [lra |]. intros log [above below]. clear upper lower.
    assert (m_nonneg : 0 <= n * mu target) by positivity.
    replace (_ + 0.11 + x) with (l * (1.06 * (n * mu target + n * error) + 40 * t * (0.11 + x))) in above
      by nra.
    replace (_ + 0.11 + x) with
      (l * (1.06 * (n * error) - 0.95 * (n * mu target) + 40 * t * (0.11 + x))) in below by nra.
    rewrite (Rmult_comm 0.92), Rmult_assoc in above. rewrite (Rmult_comm (-1.1)), Rmult_assoc in below.
    apply Rmult_le_reg_l in above, below; try lra.
    assert (product : t <= t * x) by (clear - t_large x_large; nra). apply Rabs_le_iff. lra.
  Qed.
End Trajectory.
