(** Lemma 10.H: one round. Condition on the first two piles for the walkers, then on the pilot for the
    yardstick. *)
From Thesis Require Export Proofs.Chapter10.Worth Proofs.Chapter10.Certificate.
From Thesis Require Import Statements.Chapter10.Gain.

Lemma exp_soft_mean t xs :
  0 < t -> exp (soft_mean t xs / t) = exp (\sum_(x in xs) ln (1 + / (#|xs| * t) * x)).
Proof.
  intros t_pos. unfold soft_mean, Rdiv. rewrite Rinv_r_simpl_m by lra.
  f_equal. apply sum_ext; intros x _. now rewrite Rmult_comm.
Qed.

Lemma each_split {X Y} (next : X -> distr Y) n xs f c : (n <= length xs)%nat ->
  E[early ~ each next (training n xs)](E[late ~ each next (held_out n xs)](f early late)) <= c ->
  E[ys ~ each next xs](f (training n ys) (held_out n ys)) <= c.
Proof.
  assert (joined : forall later g, E (each next (later ++ training n xs)) g
                   = E[early ~ each next (training n xs)](E[late ~ each next later](g (late ++ early)))).
  { induction later as [| x later IH]; intros g; cbn [app each].
    - apply E_ext; intros early. now rewrite E_certainly.
    - rewrite E_pair, (E_ext _ _ _ (fun y => IH _)), E_swap. apply E_ext; intros early. now rewrite E_pair. }
  intros long bound. etransitivity; [| exact bound].
  rewrite <- (firstn_skipn (length xs - n) xs) at 1. rewrite joined.
  apply (E_le_sure (each_length _ _)); intros early size. apply E_le; intros late.
  replace n with (length early) by (unfold training in size; rewrite skipn_length in size; lia).
  destruct (split_app late early) as [-> ->]. apply Rle_refl.
Qed.

Section Round.
  Context {S A Dice : Type} (W : world S A Dice) (goal : objective) (T : nat).
  Local Notation episodes := (each (play W T)).

  Lemma play_each_is_each behaviours : play_each W T behaviours = episodes behaviours.
  Proof. induction behaviours as [| b rest IH]; cbn; [| rewrite <- IH]; reflexivity. Qed.

  Lemma walkers_fair bet pi J (m : nat) behaviours : let t := temperature bet in
    range_holds W goal -> Un_cv (mean_return W goal pi) J -> 0 < t -> (1 <= m <= length behaviours)%nat ->
    (forall s, par bet s < low goal + m * t) ->
    E[log ~ episodes behaviours](exp (soft_mean t (ahead goal bet pi m (map snd log)) / t))
    <= exp ((J - E (start W) (par bet)) / t).
  Proof.
    intros t declared converges t_pos m_range par_low. assert (m_pos : 0 < m) by (apply lt_0_INR; lia).
    assert (stake_pos : 0 < / (m * t)) by (apply Rinv_0_lt_compat; positivity).
    assert (safe : forall s, / (m * t) * (par bet s - low goal) < 1).
    { intros s. rewrite <- (Rinv_l (m * t)) by nra.
    apply Rmult_lt_compat_l; [easy | generalize (par_low s); lra]. }
    etransitivity; [| etransitivity;
      [apply (mean_worth W goal pi declared _ stake_pos bet J T m safe converges behaviours 0) |]].
    - apply (E_le_sure (each_length _ _)); intros log size. rewrite exp_soft_mean by easy.
      replace (length (ahead _ _ _ _ _)) with m; [now apply Req_le, worth_as_sum |]. unfold ahead, pars.
      rewrite map_length, combine_length, firstn_length, replay_length, rev_length, !map_length. lia.
    - rewrite Nat.min_r by lia. apply exp_le, Req_le. field. lra.
  Qed.

  Local Notation mean_ceiling b := E[again ~ play W T b](ceiling goal (snd (snd again))).

  Lemma episodes_fair bet stake behaviours : 0 < stake -> (forall s, stake * (high goal - par bet s) < 1) ->
    E[log ~ episodes behaviours](exp (\sum_(x in behind goal bet (map snd log)) ln (1 + stake * x)
      + stake * \sum_(e in log) (mean_ceiling (fst e) - E (start W) (par bet)))) <= 1.
  Proof.
    intros stake_pos safe. induction behaviours as [| b rest IH]; cbn [each].
    { rewrite E_certainly. cbn. rewrite Rmult_0_r, Rplus_0_r, exp_0. lra. }
    rewrite E_pair, E_swap. etransitivity; [| exact IH]. apply E_le; intros log.
    set (before := _ + _). set (drift := stake * (E (start W) (par bet) - mean_ceiling b)).
    transitivity E[e ~ play W T b](
      exp (before - drift) * (1 + stake * (par bet (fst (fst (snd e))) - ceiling goal (snd (snd e))))).
    - apply (E_le_sure (play_label W T b)); intros e label. cbn [map behind sum]. rewrite label.
      set (x := 1 + stake * (par bet _ - _)). assert (x_pos : 0 < x).
      { assert (ceiling goal (snd (snd e)) <= high goal) by apply Rmin_l.
        unfold x. generalize (safe (fst (fst (snd e)))). nra. }
      rewrite <- (exp_ln x) at 2 by easy. rewrite <- exp_plus. apply exp_le. unfold before, drift, behind.
      lra.
    - rewrite E_scale, E_plus, E_const, E_scale, E_minus.
      replace E[e ~ play W T b](par bet (fst (fst (snd e)))) with (E (start W) (par bet)).
      + replace before with (before - drift + drift) at 2 by ring. rewrite (exp_plus _ drift).
        apply Rmult_le_compat_l; [positivity | apply exp_ineq1_le].
      + unfold play. rewrite E_bind. apply E_ext; intros s. rewrite E_pair. cbn [fst snd].
        now rewrite !E_const.
  Qed.

  Lemma yardstick_fair bet behaviours : let t := temperature bet in 0 < t -> (1 <= length behaviours)%nat ->
    (forall s, high goal - #|behaviours| * t < par bet s) ->
    E[log ~ episodes behaviours](exp ((soft_mean t (behind goal bet (map snd log))
      + behaviour_value W goal T log - E (start W) (par bet)) / t)) <= 1.
  Proof.
    intros t t_pos some par_high. assert (n_pos : 0 < #|behaviours|) by (apply lt_0_INR; lia).
    assert (stake_pos : 0 < / (#|behaviours| * t)) by (apply Rinv_0_lt_compat; positivity).
    etransitivity; [| apply (episodes_fair bet _ behaviours stake_pos)].
    - apply (E_le_sure (each_length _ _)); intros log size. unfold Rminus at 1. rewrite Rplus_assoc.
      rewrite Rdiv_plus_distr, !exp_plus, exp_soft_mean by easy. unfold behind at 2, behaviour_value.
      rewrite sum_minus, sum_const, !map_length, size. apply Req_le. do 2 f_equal. field. lra.
    - intros s. rewrite <- (Rinv_l (#|behaviours| * t)) by nra.
      apply Rmult_lt_compat_l; [easy | generalize (par_high s); lra].
  Qed.
End Round.

Theorem book_10_h : Statements.lemma_10_h.
Proof.
  intros S A Dice W goal T J behaviours [k n m terms_of fit] declared converges careful.
  unfold prudent, wealth, play_round in *. cbn in *. intros m_pos n_pos long. rewrite play_each_is_each.
  pose (bet (pilot : list (behaviour S A Dice * _)) := terms_of (map snd pilot)).
  pose (yardstick_part pilot measured := let t := temperature (bet pilot) in
    exp ((soft_mean t (behind goal (bet pilot) (map snd measured))
          + behaviour_value W goal T measured - E (start W) (par (bet pilot))) / t)).
  apply (each_split _ (n + k) _ (fun early late =>
    let b := bet (training k early) in let pi := fit (map snd early) in let t := temperature b in
    exp ((soft_mean t (ahead goal b pi m (map snd late))
          + soft_mean t (behind goal b (map snd (held_out k early)))
          - (J pi - behaviour_value W goal T (held_out k early))) / t))); [lia |].
  transitivity E[early ~ each (play W T) (training (n + k) behaviours)](
    yardstick_part (training k early) (held_out k early)).
  - apply E_le; intros early. destruct (careful (map snd (training k early))) as [t_pos in_range].
    fold (bet (training k early)) in *. set (b := bet _) in *. set (pi := fit _). cbv zeta.
    set (rest := yardstick_part (training k early) (held_out k early)
                 / exp ((J pi - E (start W) (par b)) / temperature b)).
    rewrite (E_ext _ _ (fun late =>
      rest * exp (soft_mean (temperature b) (ahead goal b pi m (map snd late)) / temperature b))).
    + rewrite E_scale. etransitivity; [apply Rmult_le_compat_l, (walkers_fair W goal T b pi (J pi)); auto |].
      * unfold rest, yardstick_part. cbv zeta. positivity.
      * unfold held_out. rewrite firstn_length. lia.
      * apply in_range.
      * apply Req_le. unfold rest. field. apply Rgt_not_eq, exp_pos.
    + intros late. unfold rest, yardstick_part, Rdiv. fold b. rewrite <- exp_Ropp, <- !exp_plus. f_equal.
      ring.
  - assert (size : length (training (n + k) behaviours) = (n + k)%nat)
    by (unfold training; rewrite skipn_length; lia).
    apply (each_split _ k _ yardstick_part); [lia |]. apply E_at_most; intros pilot.
    assert (measured : length (held_out k (training (n + k) behaviours)) = n).
    { unfold held_out. rewrite firstn_length. lia. }
    destruct (careful (map snd pilot)) as [t_pos in_range].
    apply yardstick_fair; rewrite ?measured; [easy | easy | apply in_range].
Qed.

(** A round of the tossed coin: five episodes in each pile, par 1/2 and the temperature 1. *)
Definition toss_plan : plan unit unit unit :=
  {| pilot_size := 5; yardstick_size := 5; walkers := 5; learn _ _ _ := tt;
     set_wager _ := {| par _ := 1 / 2; temperature := 1 |} |}.

Lemma toss_prudent : prudent plain_sum toss_plan.
Proof. intros pilot. cbn. split; intros; lra. Qed.

Example book_10_h_witness :
  E[log ~ play_each toss 1 (repeat tosser 15)](let r := play_round plain_sum toss_plan log in
    wealth (1 / 2 - behaviour_value toss plain_sum 1 (yardstick r)) r) <= 1.
Proof.
  apply (book_10_h _ _ _ toss plain_sum 1%nat (fun _ => 1 / 2) _ _ toss_in_range toss_value toss_prudent).
  all: cbn; lia.
Qed.
