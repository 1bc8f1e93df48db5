(** Lemma 10.D. Let each walker go on with fresh draws, to [depth] steps in all, and bet on their returns in
    turn. The chance that this bet ever wins is a supermartingale in the log, and it is 1 once the bound is
    false. *)
From Thesis Require Export Definitions.Logging Math.Laws Proofs.Chapter10.Bet.
From Thesis Require Import Statements.Chapter10.Replay Proofs.Tools.Concentration.

Section Risk.
  Context {S A Dice : Type} (W : world S A Dice) (goal : objective) (pi : S -> Dice ->
  A) (depth : nat) (c J : R).
  Hypotheses (c_pos : 0 < c) (declared : range_holds W goal) (J_large : mean_return W goal pi depth <= J).
  Implicit Types (w : walker S A) (ws : list (walker S A)).
  Local Notation low := (low goal).

  Let above_low k h s a : likely (returns W goal pi k h s a) 0 (fun G => low <= G).
  Proof. unfold likely. generalize (proj2 declared pi k h s a). lra. Qed.

  Lemma low_le_value : low <= J.
  Proof.
    etransitivity; [| exact J_large]. apply E_at_least; intros s. apply E_at_least; intros z.
    rewrite <- (E_const (returns W goal pi depth 0 s (pi s z)) low).
    now apply (E_le_sure (above_low _ _ _ _)).
  Qed.

  (** What a return [G] adds to the logarithm of the wealth. *)
  Definition gain G := ln (c + (Rmax low G - low)) - ln (c + (J - low)).

  Lemma gain_monotone G G' : G <= G' -> gain G <= gain G'.
  Proof.
    intros G_le.
    apply Rplus_le_compat_r, ln_le; [generalize (Rmax_l low G) | generalize (Rle_max_compat_l _ _ low G_le)].
    all: lra.
  Qed.

  Definition future w := returns W goal pi (depth - steps w) (steps w) (stands w) (wants w).

  (** [x] is the logarithm of the wealth. A walker that has no room for [spare] more steps counts as
      a loss. *)
  Fixpoint risk (spare : nat) ws (x : R) : R :=
    if holds (0 <= x) then 1 else
    match ws with
    | [] => exp x
    | w :: others =>
        if holds (0 <= weight w /\ (steps w + spare <= depth)%nat)
        then E[G ~ future w](risk spare others (x + gain (total w + weight w * G))) else 1
    end.

  Lemma risk_range spare ws : forall x, 0 <= risk spare ws x <= 1.
  Proof.
    induction ws as [| w others IH]; intros x; cbn [risk]; case_indicators; try lra; [| now apply E_range].
    split; [positivity | rewrite <- exp_0; monotone].
  Qed.

  Lemma risk_nil spare x : risk spare [] x <= exp x.
  Proof. cbn. case_indicators; [rewrite <- exp_0; monotone | lra]. Qed.

  Lemma risk_monotone spare spare' ws :
    (spare <= spare')%nat -> forall x y, x <= y -> risk spare ws x <= risk spare' ws y.
  Proof.
    intros fewer. induction ws as [| w others IH]; intros x y x_le.
    all: cbn [risk].
    - case_indicators; rewrite <- ?exp_0; monotone.
    - case_indicators; try lra; try (apply E_at_most; intros G; apply risk_range); [| intuition lia].
      apply E_le; intros G. apply IH. lra.
  Qed.

  (** To bound a mean of risks, it is enough to treat a first walker that has room, before the bet is won. *)
  Lemma risk_cons {Y} (d : distr Y) (later : Y -> list (walker S A)) spare spare' w ws x :
    (x < 0 -> 0 <= weight w -> (steps w + spare' <= depth)%nat ->
       E[y ~ d](risk spare (later y) x)
       <= E[G ~ future w](risk spare' ws (x + gain (total w + weight w * G)))) ->
    E[y ~ d](risk spare (later y) x) <= risk spare' (w :: ws) x.
  Proof.
    intros main. cbn [risk]. case_indicators; [| apply main; intuition lra |].
    all: apply E_at_most; intros y; apply risk_range.
  Qed.

  Lemma risk_unfold spare w ws x : x < 0 -> 0 <= weight w -> (steps w + spare <= depth)%nat ->
    risk spare (w :: ws) x = E[G ~ future w](risk spare ws (x + gain (total w + weight w * G))).
  Proof. intros x_neg weight_nonneg room. cbn [risk]. case_indicators; lra || tauto. Qed.

  (** A new walker is a fair bet. *)
  Lemma risk_new spare ws : (spare <= depth)%nat -> forall x,
    E[sz ~ draw s <- start W; draw z <- dice W; certainly (s, z)](
      risk spare (ws ++ [new_walker pi (fst sz) (snd sz)]) x) <= risk spare ws x.
  Proof.
    intros room. pose proof low_le_value as J_ge. induction ws as [| w others IH]; intros x.
    - cbn [risk]. destruct (holds_spec (0 <= x)); [apply E_at_most; intros sz; apply risk_range |].
      set (k := exp x / (c + (J - low))). assert (k_pos : 0 < k) by (unfold k; positivity).
      transitivity (k * (c - low + mean_return W goal pi depth)).
      2: { transitivity (k * (c + (J - low)));
        [apply Rmult_le_compat_l; lra | apply Req_le; unfold k; field; lra]. }
      assert (affine : forall Y (d : distr Y) f, k * (c - low + E d f) = E[y ~ d](k * (c - low + f y))).
      { intros Y d f. now rewrite E_scale, E_plus, E_const. }
      unfold mean_return. rewrite E_pair, affine. apply E_le; intros s. rewrite affine. apply E_le; intros z.
      cbn [app fst snd]. rewrite affine, risk_unfold by (cbn; lra || lia).
      unfold future; cbn [new_walker steps stands wants total weight]. rewrite Nat.sub_0_r.
      apply (E_le_sure (above_low _ _ _ _)); intros G G_ge. etransitivity; [apply risk_nil |]. unfold gain.
      rewrite Rmax_right, exp_plus, <- ln_div, exp_ln by positivity. unfold k. apply Req_le. field. lra.
    - apply risk_cons; intros x_neg weight_nonneg w_room. cbn [app].
      rewrite (E_ext _ _ _ (fun sz => risk_unfold spare w _ x x_neg weight_nonneg w_room)), E_swap.
      apply E_le; intros G. apply IH.
  Qed.

  Lemma carry_nonneg h (o : outcome S) : 0 <= carry goal h o.
  Proof. unfold carry. destruct (_ || _)%bool; [lra | apply declared]. Qed.

  (** A walker that takes a row is no better off than with a fresh draw of the same outcome. *)
  Lemma risk_take spare w ws x (r : row S A Dice) :
    x < 0 -> 0 <= weight w -> (steps w + spare.+1 <= depth)%nat ->
    risk spare (take goal pi w r :: ws) x
    <= E[G ~ future (take goal pi w r)](risk spare.+1 ws
         (x + gain (total w + weight w * (reward (result r) + carry goal (steps w) (result r) * G)))).
  Proof.
    intros x_neg weight_nonneg room. pose proof (carry_nonneg (steps w) (result r)) as carry_ge.
    assert (left_nonneg : 0 <= weight w * carry goal (steps w) (result r)) by positivity.
    rewrite risk_unfold; [| exact x_neg | cbn; destruct (lost r); lra | cbn; lia].
    apply (E_le_sure (above_low _ _ _ _)); intros G G_ge. apply risk_monotone; [lia |].
    apply Rplus_le_compat_l, gain_monotone. cbn. destruct (lost r); nra.
  Qed.

  Definition next_row s a (hide : outcome S -> distr bool) : distr (row S A Dice) :=
    draw o <- dynamics W s a; draw gone <- hide o; draw z <- dice W;
    certainly {| state := s; action := a; result := o; lost := gone; throw := z |}.

  Lemma E_next_row s a hide f :
    E (next_row s a hide) f = E[o ~ dynamics W s a](E[gone ~ hide o](E[z ~ dice W](
    f {| state := s; action := a; result := o; lost := gone; throw := z |}))).
  Proof. unfold next_row. rewrite E_bind. apply E_ext; intros o. apply E_pair. Qed.

  (** Who takes a row is settled before its outcome is drawn. *)
  Lemma risk_serve spare h s a hide ws : forall x,
    E[r ~ next_row s a hide](risk spare (serve goal pi h r ws) x) <= risk spare.+1 ws x.
  Proof.
    induction ws as [| w others IH]; intros x; [now apply E_at_most; intros r; apply Rle_refl |].
    apply risk_cons; intros x_neg weight_nonneg room. destruct (waits goal w h s a) eqn:waiting.
    - assert (stands w = s /\ wants w = a) as [<- <-].
      { revert waiting. unfold waits. destruct Rle_dec; [easy |]. now case_indicators. }
      unfold future. replace (depth - steps w)%nat with (depth - (steps w).+1).+1 by lia.
      cbn [returns]. rewrite E_next_row, E_bind. apply E_le; intros o. apply E_at_most; intros gone.
      rewrite E_in_turn. apply E_le; intros z. cbn [serve state action]. rewrite waiting.
      now apply risk_take.
    - transitivity E[r ~ next_row s a hide](risk spare (w :: serve goal pi h r others) x).
      { rewrite !E_next_row. cbn [serve state action]. rewrite waiting. apply Rle_refl. }
      rewrite (E_ext _ _ _ (fun r => risk_unfold spare w _ x x_neg weight_nonneg ltac:(lia))), E_swap.
      apply E_le; intros G. apply IH.
  Qed.

  Lemma risk_rows spare b x T : forall seen s h ws,
    E[rows ~ rows_of W b T seen s](risk spare (serve_all goal pi h rows ws) x) <= risk (T + spare) ws x.
  Proof.
    assert (stop : forall t h ws, E[rows ~ certainly []](risk spare (serve_all goal pi h rows ws) x)
                                  <= risk (t + spare) ws x).
    { intros t h ws. rewrite E_certainly. apply risk_monotone; [lia | lra]. }
    induction T as [| t IH]; intros seen s h ws; [apply stop |].
    cbn [rows_of]. rewrite E_bind. apply E_at_most; intros [a |]; [| apply stop].
    etransitivity; [| apply (risk_serve (t + spare) h s a (loses b seen a))].
    rewrite E_next_row, E_bind. apply E_le; intros o. rewrite E_bind. apply E_le; intros gone.
    rewrite E_bind. apply E_le; intros z. rewrite E_image. cbn [serve_all].
    destruct (ended o || gone)%bool; [apply stop | apply IH].
  Qed.

  Lemma risk_episode spare b x T log : (T + spare <= depth)%nat ->
    E[e ~ play W T b](risk spare (replay goal pi (snd e :: log)) x)
    <= risk (T + spare) (replay goal pi log) x.
  Proof.
    intros room. etransitivity; [| now apply risk_new]. unfold play. rewrite E_pair, E_bind.
    apply E_le; intros s. rewrite E_in_turn. apply E_le; intros z. apply risk_rows.
  Qed.

  (** A walker's return is at least its score. So if the bet on the scores is won, the risk is 1. *)
  Lemma scores_lose spare ws : forall x m, risk spare ws x < 1 ->
    x + \sum_(y in firstn m (map (fun w => score goal w - low) ws)) (ln (c + y) - ln (c + (J - low))) < 0.
  Proof.
    induction ws as [| w others IH]; intros x [| m]; cbn [risk map firstn sum]; case_indicators; try lra.
    intros small. rewrite <- Rplus_assoc. apply IH. eapply Rle_lt_trans; [| exact small].
    rewrite <- (E_const (future w) (risk _ _ _)) at 1. apply (E_le_sure (above_low _ _ _ _)); intros G G_ge.
    apply risk_monotone; [lia |]. apply Rplus_le_compat_l, (gain_monotone (total w + weight w * low)). nra.
  Qed.

  Lemma bound_holds spare alpha log :
    risk spare (replay goal pi log) (ln alpha) < 1 -> lower_bound goal pi c alpha log <= J.
  Proof.
    intros small. pose proof low_le_value as J_ge. unfold lower_bound.
    pose proof (fun m => scores_lose spare _ _ m small) as lose. set (xs := map _ (replay _ _ _)) in *.
    assert (each : for_all m in range 1 (length xs), marked_down c alpha (firstn m xs) <= J - low).
    { intros m m_range%in_range. apply marked_down_le; [| lra | apply Rlt_le, lose].
      clear - m_range. destruct m, xs; cbn in m_range; discriminate || lia. }
    enough (fold_right Rmax 0 (map (fun m => marked_down c alpha (firstn m xs)) (range 1 (length xs)))
    <= J - low) by lra.
    induction (range 1 (length xs)) as [| m ms IH]; cbn; [lra | apply Rmax_lub; auto using in_eq, in_cons].
  Qed.

  Lemma bound_likely T K logger alpha : 0 < alpha -> (K * T <= depth)%nat ->
    likely (process (fun past => play W T (logger past)) K) alpha
      (so_far (fun past => lower_bound goal pi c alpha (map snd past) <= J)).
  Proof.
    intros alpha_pos room. set (next := fun past => play W T (logger past)).
    set (M := fun past : list (behaviour S A Dice * _) =>
      if le_dec (length past) K then risk ((K - length past) * T) (replay goal pi (map snd past))
        (ln alpha) else 0).
    assert (M_nonneg : forall past, 0 <= M past)
      by (intros past; unfold M; destruct le_dec; [apply risk_range | lra]).
    assert (falls : forall past, E[e ~ next past](M (e :: past)) <= M past).
    { intros past. unfold M at 1; cbn [length]. destruct le_dec as [early | late]; [| now rewrite E_const].
      unfold M. destruct le_dec; [| lia]. replace (K - length past)%nat with (K - (length past).+1).+1 by lia.
      cbn [map Nat.mul]. apply (risk_episode ((K - (length past).+1) * T) (logger past) (ln alpha) T).
      clear - room early. nia. }
    apply (likely_impl (likely_and (process_length K) (as_likely
      (book_t_a _ _ M 1 K M_nonneg falls Rlt_0_1)))).
    - generalize (risk_nil ((K - 0) * T) (ln alpha)). rewrite exp_ln by lra. unfold M.
      cbn [length map replay].
      destruct le_dec; lra.
    - intros log [size small]. rewrite so_far_iff in *. intros later past ->.
      specialize (small later past eq_refl).
      rewrite app_length in size. unfold M in small. destruct le_dec; [| lia].
      exact (bound_holds _ _ _ small).
  Qed.
End Risk.

Theorem book_10_d : Statements.lemma_10_d.
Proof.
  intros S A Dice W goal T K logger pi J c alpha declared converges c_pos alpha_pos. apply Rle_ge. revert K.
  refine (always_impl (always_limit alpha (fun e past => lower_bound goal pi c alpha (map snd past)
  <= J + e) _ _) _ _).
  - intros e e' past e_le. lra.
  - intros e e_pos K. destruct (converges e e_pos) as [start close].
    apply bound_likely with (depth := (start + K * T)%nat); auto; [| lia].
    generalize (Rlt_le _ _ (close (start + K * T)%nat ltac:(lia))). unfold R_dist. rewrite Rabs_le_iff. lra.
  - lra.
  - intros past. apply le_of_le_plus_small.
Qed.
