(** Concentration along the visits to one place. Bounds on the terms are premises inside the events, so a
    learner's tables need to stay in range only on the paths that matter. *)
From Thesis Require Export Math.Visits Math.Martingale.

Lemma Var_le_square {X} (d : distr X) f b : (forall x, - b <= f x <= b) -> Var d f <= b ^ 2.
Proof.
  intros bounded. rewrite Var_as_moments. enough (E[x ~ d](f x ^ 2) <= b ^ 2) by nra.
  apply E_at_most; intros x. specialize (bounded x). nra.
Qed.

Lemma Var_times {X} (d : distr X) c f : Var d (fun x => c * f x) = c ^ 2 * Var d f.
Proof. unfold Var. rewrite <- E_scale. apply E_ext; intros x. rewrite E_scale. ring. Qed.

Lemma grid_above q b (n : nat) :
  (1 <= n)%nat -> 0 <= q <= n * b -> exists j, In j (range 1 n) /\ q <= j * b <= q + b.
Proof.
  induction 1 as [| n n_pos IH]; intros q_range; [exists 1%nat; cbn in *; split; [auto | lra] |].
  destruct (Rle_dec q (n * b)) as [below | above].
  - destruct IH as (j & j_in%in_range & near); [lra |]. exists j. split; [apply in_range; lia | exact near].
  - exists n.+1. split; [apply in_range; lia |]. rewrite S_INR in *. lra.
Qed.

Section Noise.
  Context {X : Type} (next : list X -> distr X).
  Implicit Types (f : list X -> X -> R) (here : list X -> bool).

  (** The best [u] in [freedman_linear] depends on the variance, so we try [n] values at once. *)
  Lemma freedman_any_variance f b (n : nat) L :
    (1 <= n)%nat -> 1 / 2 <= L -> 0 < b -> (forall past x, - b <= f past x <= b) ->
    always next (n * exp (- L)) (fun h =>
      (length h <= n)%nat -> noise next f h <= sqrt (2 * L * variance next f h) + 2 * b * L).
  Proof.
    intros n_pos L_large b_pos bounded. eapply always_impl.
    - apply (always_all (range 1 n)); intros j [j_pos%le_INR _]%in_range. cbn in j_pos.
      apply (freedman_linear next f (2 * b) (j * b) L); [lra | positivity |].
      intros past x. generalize (bounded past x), (E_range (next past) (bounded past)). lra.
    - rewrite sum_const, size_range. lra.
    - intros h each short%le_INR. set (v := variance next f h) in *.
      assert (v_le : v <= #|h| * b ^ 2) by (rewrite <- along_const; apply along_le; auto using Var_le_square).
      assert (v_nonneg : 0 <= v) by apply variance_nonneg. set (q := sqrt (v / (2 * L))).
      assert (v_eq : v = 2 * L * q ^ 2) by (unfold q; rewrite pow2_sqrt by positivity; field; lra).
      assert (q_nonneg : 0 <= q) by apply sqrt_pos. pose proof (le_INR _ _ n_pos) as one_le. cbn in one_le.
      destruct (grid_above q b n n_pos) as (j & j_in & near).
      { split; [assumption |]. apply sqrt_le_of_square; [positivity |]. clear_denominators.
        assert (#|h| * 1 * 1 * b ^ 2 <= n * n * (2 * L) * b ^ 2) by monotone. lra. }
      specialize (each j j_in). apply in_range, proj1, le_INR in j_in. cbn in j_in.
      assert (v / (2 * (j * b)) <= q * L).
      { assert (q * L * q <= q * L * (j * b)) by monotone. rewrite v_eq. clear_denominators. lra. }
      assert (2 * L * q <= sqrt (2 * L * v)) by (apply le_sqrt_of_square; [positivity | rewrite v_eq; lra]).
      assert ((j * b + 2 * b / 3) * L <= (q + 2 * b) * L) by (apply Rmult_le_compat_r; lra).
      cbv beta in each. fold v in each. lra.
  Qed.

  Definition in_bounds {Past} (a b : R) (W : Past -> X -> R) (log : list (Past * X)) : Prop :=
    for_all v in log, forall x, a <= W (fst v) x <= b.

  (** A bound for bounded terms holds for the terms of a log, as long as they are in range. *)
  Lemma on_visits (Bound : list X -> R -> R -> R -> Prop) here f a b risk :
    a <= 0 <= b ->
    (forall g, (forall past x, a <= g past x <= b) ->
       always next risk (fun h => Bound h (along g h) (drift next g h) (variance next g h))) ->
    always next risk (fun h => let log := visits here h in in_bounds a b f log ->
      Bound h (sum log (seen f)) (sum log (expected next f)) (sum log (scatter next f))).
  Proof.
    intros zero_in bound.
    set (g past := if (here past && holds (forall x, a <= f past x <= b))%bool then f past else fun _ => 0).
    eapply always_impl; [apply (bound g) | lra |].
    { intros past x. unfold g. destruct (here past); case_indicators; cbn; auto. }
    intros h held log bounded. cbv beta in held.
    enough (along g h = sum log (seen f) /\ drift next g h = sum log (expected next f) /\
            variance next g h = sum log (scatter next f)) as (<- & <- & <-) by exact held.
    subst log. clear held. unfold drift, variance. induction h as [| x h IH]; [auto |].
    rewrite visits_cons in *. cbn [along]. unfold g at 2 4 6. destruct (here h); cbn [andb].
    - destruct IH as (-> & -> & ->); [intros v v_in; apply bounded; now right |].
      case_indicators; [| now specialize (bounded _ (in_eq _ _))]. repeat split; apply Rplus_comm.
    - destruct (IH bounded) as (-> & -> & ->). rewrite Var_as_moments, !E_const. lra.
  Qed.

  Lemma sum_error {Past} (P : Past -> distr X) W log :
    sum log (error P W) = sum log (seen W) - sum log (expected P W).
  Proof. apply sum_minus. Qed.

  Theorem visit_azuma here f a b (n : nat) L : a <= 0 <= b ->
    always next (2 * exp (- L)) (fun h => in_bounds a b f (visits here h) -> (length h <= n)%nat ->
      Rabs (sum (visits here h) (error next f)) <= (b - a) * sqrt (n * L / 2)).
  Proof.
    intros zero_in. eapply always_impl; [| apply Rle_refl | intros h; rewrite sum_error; exact (fun x => x)].
    apply (on_visits (fun h s m _ => (length h <= n)%nat -> Rabs (s - m) <= _)); [exact zero_in |].
    intros g. apply azuma_abs. lra.
  Qed.

  Theorem visit_drift here f b L : 0 < b ->
    always next (exp (- L)) (fun h => in_bounds 0 b f (visits here h) ->
      sum (visits here h) (expected next f) <= 2 * sum (visits here h) (seen f) + 2 * b * L).
  Proof.
    intros b_pos. apply (on_visits (fun _ s m _ => m <= 2 * s + 2 * b * L)); [lra |].
    intros g. now apply drift_le_twice_sum.
  Qed.

  Theorem visit_freedman here f b (n : nat) L : (1 <= n)%nat -> 1 / 2 <= L -> 0 <= b ->
    always next (2 * n * exp (- L)) (fun h => in_bounds (- b) b f (visits here h) -> (length h <= n)%nat ->
      Rabs (sum (visits here h) (error next f))
      <= sqrt (2 * L * sum (visits here h) (scatter next f)) + 2 * b * L).
  Proof.
    intros n_pos L_large [b_pos | <-].
    - eapply always_impl; [| apply Rle_refl | intros h; rewrite sum_error; exact (fun x => x)].
      apply (on_visits (fun h s m v => (length h <= n)%nat -> Rabs (s - m) <= sqrt (2 * L * v) + _)); [lra |].
      intros g bounded. eapply always_impl.
      + eapply always_and; [now apply (freedman_any_variance g b n L) |].
        apply (freedman_any_variance (fun past x => - g past x) b n L); auto.
        intros past x. specialize (bounded past x). lra.
      + lra.
      + intros h [above below] short. rewrite noise_opposite, variance_opposite in below.
        apply Rabs_le_iff. generalize (above short), (below short). unfold noise. lra.
    - eapply always_impl; [apply (always_sure (fun _ => True)); auto | positivity |]. intros h _ zero _.
      rewrite sum_zero, Rabs_R0; [positivity |].
      intros v v_in. generalize (zero v v_in (snd v)), (E_range (next (fst v)) (zero v v_in)).
      unfold error, seen, expected. lra.
  Qed.

  (** The errors of a log, with weights of at most [c], are within Freedman's bound. *)
  Definition calm {Past} (P : Past -> distr X) (L : R) (u : nat -> R) (c : R) W (b : R) log : Prop :=
    in_bounds (- b) b W log ->
    Rabs (weighted u (error P W) log) <= sqrt (2 * L * c * weighted u (scatter P W) log) + 2 * c * b * L.

  (** The weights [u N] may depend on the final count [N], since every count is covered at once. *)
  Theorem visits_calm here P (u : nat -> nat -> R) (c : nat -> R) W b (n : nat) L :
    (forall past, here past = true -> next past = P past) -> (1 <= n)%nat -> 1 / 2 <= L -> 0 <= b ->
    (forall N, (1 <= N)%nat -> weights (u N) (c N) N) ->
    always next (2 * n ^ 2 * exp (- L)) (fun h => let N := length (visits here h) in
      (length h <= n)%nat -> (1 <= N)%nat -> calm P L (u N) (c N) W b (visits here h)).
  Proof.
    intros law n_pos L_large b_nonneg bounded. eapply always_impl.
    - apply (always_all (range 1 n)); intros N [N_pos _]%in_range.
      apply (visit_freedman here (fun past x => u N (length (visits here past)).+1 * W past x) (c N * b) n L);
        auto.
      destruct (bounded N N_pos 1%nat); [lia | positivity].
    - rewrite sum_const, size_range. lra.
    - intros h each N short N_pos W_range. specialize (each N). unfold weighted. rewrite !along_visits.
      assert (u_range : for_all v in visits here h, 0 <= u N (length (visits here (fst v))).+1 <= c N).
      { intros v [passes before%(visits_precede here)%precedes_length]%in_visits.
        rewrite visits_cons, passes in before. apply bounded; [| cbn [length] in before]; unfold N; lia. }
      etransitivity; [| etransitivity; [apply each; [| | exact short] |]].
      + right. f_equal. apply sum_ext; intros v [passes%law _]%in_visits.
        unfold error, seen, expected. rewrite E_scale, passes. ring.
      + apply in_range. generalize (visits_length here h). unfold N in *. lia.
      + intros v v_in x. generalize (u_range v v_in), (W_range v v_in x). nra.
      + apply Rplus_le_compat; [| lra]. rewrite (Rmult_assoc _ (c N)). monotone.
        rewrite <- sum_scale. apply sum_le; intros v v_in. unfold scatter.
        rewrite Var_times, (law _ (proj1 (in_visits v_in))), <- Rmult_assoc.
        apply Rmult_le_compat_r; [positivity |]. generalize (u_range v v_in). nra.
  Qed.
End Noise.
