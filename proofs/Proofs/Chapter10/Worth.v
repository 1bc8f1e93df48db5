(** A bet on the first [m] walkers is unfavourable. Give each walker a hope, which is at least its score and
    does not rise on average; a row changes one hope alone, so their product does not rise either. *)
From Thesis Require Export Definitions.Gain Math.Shuffle.

Section Worth.
  Context {S A Dice : Type} (W : world S A Dice) (goal : objective) (pi : S -> Dice -> A).
  Hypothesis declared : range_holds W goal.
  Implicit Types (w : walker S A) (ws : list (walker S A)).
  Local Notation low := (low goal).

  Definition step w o gone z :=
    take goal pi w {| state := stands w; action := wants w; result := o; lost := gone; throw := z |}.

  (** The most that a walker can expect to score with at most [k] more rows. *)
  Fixpoint hope (k : nat) w : R :=
    match k with
    | O => score goal w
    | j.+1 => Rmax (hope j w) E[o ~ dynamics W (stands w) (wants w)](
                Rmax E[z ~ dice W](hope j (step w o true z)) E[z ~ dice W](hope j (step w o false z)))
    end.

  Lemma hope_ge k w : low <= hope k w.
  Proof. induction k as [| k IH]; [apply Rmax_l | etransitivity; [exact IH | apply Rmax_l]]. Qed.

  Let above_low k h s a : likely (returns W goal pi k h s a) 0 (fun G => low <= G).
  Proof. unfold likely. generalize (proj2 declared pi k h s a). lra. Qed.

  Lemma hope_le k : forall j w, (k <= j)%nat -> 0 <= weight w ->
    hope k w <= E[G ~ returns W goal pi j (steps w) (stands w) (wants w)](Rmax low (total w + weight w * G)).
  Proof.
    induction k as [| k IH]; intros j w k_le weight_nonneg; cbn [hope].
    - rewrite <- (E_const (returns W goal pi j (steps w) (stands w) (wants w)) (score goal w)).
      apply (E_le_sure (above_low _ _ _ _)); intros G G_ge. apply Rle_max_compat_l. nra.
    - apply Rmax_lub; [apply IH; [lia | easy] |]. destruct j as [| j]; [lia |].
      cbn [returns]. rewrite E_bind. apply E_le; intros o. rewrite E_in_turn.
      assert (left_nonneg : 0 <= weight w * carry goal (steps w) o).
      { apply Rmult_le_pos; [easy |]. unfold carry. destruct (_ || _)%bool; [lra | apply declared]. }
      apply Rmax_lub; apply E_le; intros z; (etransitivity; [apply (IH j); [lia | cbn; lra] |]).
      all: apply (E_le_sure (above_low _ _ _ _)); intros G G_ge; apply Rle_max_compat_l; cbn; nra.
  Qed.

  Lemma hope_new J k : Un_cv (mean_return W goal pi) J ->
    E[s ~ start W](E[z ~ dice W](hope k (new_walker pi s z))) <= J.
  Proof.
    intros converges. apply le_of_le_plus_small; intros e e_pos. destruct (converges e e_pos) as [j close].
    transitivity (mean_return W goal pi (j + k)).
    - apply E_le; intros s. apply E_le; intros z.
      etransitivity; [apply (hope_le k (j + k)); cbn; lia || lra |].
      apply (E_le_sure (above_low _ _ _ _)); intros G G_ge. cbn. apply Rmax_lub; lra.
    - generalize (Rlt_le _ _ (close (j + k)%nat ltac:(lia))). unfold R_dist. rewrite Rabs_le_iff. lra.
  Qed.

  Variable stake : R.
  Hypothesis stake_pos : 0 < stake.
  Local Notation safe := (Forall (fun p => stake * (p - low) < 1)).

  Definition factor k p w := 1 + stake * (hope k w - p).

  Fixpoint worth k (ps : list R) ws : R :=
    match ps, ws with p :: ps', w :: ws' => factor k p w * worth k ps' ws' | _, _ => 1 end.

  Lemma factor_pos k p w : stake * (p - low) < 1 -> 0 < factor k p w.
  Proof. intros small. unfold factor. generalize (hope_ge k w). nra. Qed.

  Lemma factor_grows k p w : factor k p w <= factor k.+1 p w.
  Proof. apply Rplus_le_compat_l, Rmult_le_compat_l, Rplus_le_compat_r, Rmax_l. lra. Qed.

  Lemma worth_nonneg k ps : safe ps -> forall ws, 0 <= worth k ps ws.
  Proof.
    induction 1 as [| p ps small _ IH]; intros [| w ws]; cbn [worth]; try lra.
    apply Rmult_le_pos; [now apply Rlt_le, factor_pos | apply IH].
  Qed.

  Lemma worth_grows k ps : safe ps -> forall ws, worth k ps ws <= worth k.+1 ps ws.
  Proof.
    induction 1 as [| p ps small rest IH]; intros [| w ws]; cbn [worth]; try lra.
    apply Rmult_le_compat; auto using Rlt_le, factor_pos, worth_nonneg, factor_grows.
  Qed.

  Definition over_rows s a (hide : outcome S -> distr bool) (f : row S A Dice -> R) : R :=
    E[o ~ dynamics W s a](E[gone ~ hide o](E[z ~ dice W](
      f {| state := s; action := a; result := o; lost := gone; throw := z |}))).

  Lemma over_rows_affine s a hide f g b c :
    (forall x, state x = s -> action x = a -> f x = b + c * g x) ->
    over_rows s a hide f = b + c * over_rows s a hide g.
  Proof.
    assert (affine : forall Y (d : distr Y) u, b + c * E d u = E[y ~ d](b + c * u y)).
    { intros Y d u. now rewrite E_plus, E_scale, E_const. }
    intros f_eq. unfold over_rows. do 3 (rewrite affine; apply E_ext; intros ?). now apply f_eq.
  Qed.

  (** Who takes a row is settled before its outcome is drawn. *)
  Lemma worth_serve k h s a hide ps : safe ps -> forall ws,
    over_rows s a hide (fun x => worth k ps (serve goal pi h x ws)) <= worth k.+1 ps ws.
  Proof.
    induction 1 as [| p ps small rest IH]; [| intros [| w ws]]; intros.
    1, 2: do 3 (apply E_at_most; intros ?); apply Rle_refl.
    cbn [serve]. destruct (waits goal w h s a) eqn:waiting.
    - assert (stands w = s /\ wants w = a) as [<- <-].
      { revert waiting. unfold waits. destruct Rle_dec; [easy |]. now case_indicators. }
      pose proof (worth_nonneg k ps rest ws) as others_nonneg.
      rewrite (over_rows_affine _ _ _ _ (fun x => hope k (take goal pi w x))
                 ((1 - stake * p) * worth k ps ws) (stake * worth k ps ws)).
      2: { intros x -> ->. rewrite waiting. cbn [worth]. unfold factor. ring. }
      set (mean := over_rows _ _ _ _). assert (falls : mean <= hope k.+1 w).
      { etransitivity; [| apply Rmax_r]. apply E_le; intros o.
        apply E_at_most; intros [|]; [apply Rmax_l | apply Rmax_r]. }
      transitivity (factor k.+1 p w * worth k ps ws).
      + unfold factor. assert (0 <= stake * worth k ps ws) by positivity. nra.
      + apply Rmult_le_compat_l; auto using Rlt_le, factor_pos, worth_grows.
    - rewrite (over_rows_affine _ _ _ _ (fun x => worth k ps (serve goal pi h x ws)) 0 (factor k p w)).
      2: { intros x -> ->. rewrite waiting. cbn [worth]. ring. }
      rewrite Rplus_0_l. apply Rmult_le_compat; auto using Rlt_le, factor_pos, factor_grows.
      do 3 (apply E_at_least; intros ?). now apply worth_nonneg.
  Qed.

  Lemma worth_rows k b ps T : safe ps -> forall seen s h ws,
    E[rows ~ rows_of W b T seen s](worth k ps (serve_all goal pi h rows ws)) <= worth (T + k) ps ws.
  Proof.
    intros all_safe.
    assert (stop : forall t h ws,
      E[rows ~ certainly []](worth k ps (serve_all goal pi h rows ws)) <= worth (t + k) ps ws).
    { intros t h ws. rewrite E_certainly. induction t as [| t IH]; [apply Rle_refl |].
      etransitivity; [exact IH | now apply worth_grows]. }
    induction T as [| t IH]; intros seen s h ws; [apply stop |].
    cbn [rows_of]. rewrite E_bind. apply E_at_most; intros [a |]; [| apply stop].
    etransitivity; [| now apply (worth_serve (t + k) h s a (loses b seen a))].
    do 3 (rewrite E_bind; apply E_le; intros ?). rewrite E_image. cbn [serve_all].
    destruct (_ || _)%bool; [apply stop | apply IH].
  Qed.

  Lemma worth_snoc k p w ps : forall ws m, length ps = length ws ->
    worth k (firstn m (ps ++ [p])) (ws ++ [w])
    = worth k (firstn m ps) ws * (if (length ps <? m)%nat then factor k p w else 1).
  Proof.
    induction ps as [| q ps IH]; intros [| v ws] [| m] same_length; try easy; cbn [app firstn worth].
    all: rewrite ?firstn_nil, ?IH by auto; cbn; ring.
  Qed.

  Lemma replay_length log : length (replay goal pi log) = length log.
  Proof.
    assert (one : forall h x ws, length (serve goal pi h x ws) = length ws).
    { intros h x ws. induction ws as [| w ws IH]; cbn; [| destruct waits; cbn]; congruence. }
    assert (all : forall rows h ws, length (serve_all goal pi h rows ws) = length ws).
    { induction rows as [| x rows IH]; intros h ws; cbn; now rewrite ?IH. }
    induction log as [| [[s z] rows] log IH]; cbn; [easy |]. rewrite all, app_length. cbn. lia.
  Qed.

  Variables (bet : wager S) (J : R) (T m : nat).
  Hypotheses (par_safe : forall s, stake * (par bet s - low)
      < 1) (converges : Un_cv (mean_return W goal pi) J).
  Local Notation drift := (stake * (J - E (start W) (par bet))).

  Lemma pars_safe (log : list (S * Dice * list (row S A Dice))) : safe (firstn m (pars bet log)).
  Proof.
    assert (all : safe (pars bet log)) by (apply Forall_rev, Forall_map, Forall_forall; auto).
    rewrite <- (firstn_skipn m) in all. now apply Forall_app in all.
  Qed.

  Lemma factor_new k :
    E[s ~ start W](E[z ~ dice W](factor k (par bet s) (new_walker pi s z))) <= exp drift.
  Proof.
    rewrite (E_ext _ _ (fun s => 1 + stake * (E[z ~ dice W](hope k (new_walker pi s z)) - par bet s))).
    2: { intros s. unfold factor. now rewrite E_plus, E_scale, E_minus, !E_const. }
    rewrite E_plus, E_scale, E_minus, E_const. etransitivity; [| apply exp_ineq1_le].
    generalize (hope_new J k converges). nra.
  Qed.

  Definition log_worth k log := worth k (firstn m (pars bet log)) (replay goal pi log).

  Lemma worth_episode k b log : E[e ~ play W T b](log_worth k (snd e :: log))
    <= (if (length log <? m)%nat then exp drift else 1) * log_worth (T + k) log.
  Proof.
    assert (size : length (pars bet log) = length log) by (unfold pars; now rewrite rev_length, map_length).
    transitivity E[s ~ start W](E[z ~ dice W](log_worth (T + k) log *
      if (length log <? m)%nat then factor (T + k) (par bet s) (new_walker pi s z) else 1)).
    - unfold play. rewrite E_bind. apply E_le; intros s. rewrite E_in_turn. apply E_le; intros z.
      unfold log_worth. rewrite <- size, <- worth_snoc by now rewrite replay_length.
      apply (worth_rows k b _ T (pars_safe ((s, z, []) :: log))).
    - rewrite (E_ext _ _ _ (fun s => E_scale _ _ _)), E_scale, Rmult_comm.
      apply Rmult_le_compat_r; [apply worth_nonneg, pars_safe |].
      destruct (_ <? _)%nat; [apply factor_new | rewrite !E_const; lra].
  Qed.

  Lemma mean_worth behaviours : forall k,
    E[log ~ each (play W T) behaviours](log_worth k (map snd log))
    <= exp (Nat.min (length behaviours) m * drift).
  Proof.
    induction behaviours as [| b earlier IH]; intros k; cbn [each length].
    { rewrite E_certainly. unfold log_worth. cbn. rewrite firstn_nil, Rmult_0_l, exp_0. apply Rle_refl. }
    rewrite E_pair, E_swap. set (growth := if (length earlier <? m)%nat then exp drift else 1).
    transitivity E[log ~ each (play W T) earlier](growth * log_worth (T + k) (map snd log)).
    { apply (E_le_sure (each_length _ _)); intros log size. unfold growth.
      rewrite <- size, <- (map_length snd log). apply worth_episode. }
    rewrite E_scale. unfold growth. destruct (Nat.ltb_spec (length earlier) m) as [counts | too_late].
    - replace (Nat.min (length earlier).+1 m) with (Nat.min (length earlier) m).+1 by lia.
      rewrite S_INR, Rmult_plus_distr_r, Rmult_1_l, exp_plus, Rmult_comm.
      apply Rmult_le_compat_r; [positivity | apply IH].
    - rewrite Rmult_1_l. replace (Nat.min (length earlier).+1 m) with (Nat.min (length earlier) m) by lia.
      apply IH.
  Qed.

  Lemma worth_as_sum log : exp (\sum_(x in ahead goal bet pi m log) ln (1 + stake * x)) = log_worth 0 log.
  Proof.
    unfold ahead, log_worth. generalize (replay goal pi log).
    induction (pars_safe log) as [| p ps small _ IH]; intros [| w ws]; try apply exp_0.
    cbn [combine map sum worth fst snd]. rewrite exp_plus, IH, exp_ln; [easy | now apply (factor_pos 0)].
  Qed.
End Worth.
