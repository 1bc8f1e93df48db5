(** Theorem 10.F: condition on the training episodes, and take a union over splits and candidates. *)
From Thesis Require Import Definitions.Logs Math.Shuffle Proofs.Chapter10.Risk Statements.Chapter10.Replay.

Section Training.
  Context {X : Type} (next : list X -> distr X).

  Lemma E_process_app m n : forall f, E (process next (m + n)) f
    = E[early ~ process next n](E[late ~ process (fun h => next (h ++ early)) m](f (late ++ early))).
  Proof.
    induction m as [| m IH]; intros f;
      [apply E_ext; intros early; symmetry; apply (E_certainly [] (fun late => f (late ++ early))) |].
    cbn [plus]. rewrite E_process, IH. apply E_ext; intros early. now rewrite E_process.
  Qed.

  Lemma split_app (late early : list X) :
    training (length early) (late ++ early) = early /\ held_out (length early) (late ++ early) = late.
  Proof.
    clear next. unfold training, held_out. replace (length (late ++ early) - _)%nat with (length late).
    - induction late as [| x late IH]; cbn; intuition congruence.
    - rewrite app_length. lia.
  Qed.

  Lemma so_far_short (P : list X -> Prop) n log :
    (length log <= n)%nat -> so_far (fun h => (n < length h)%nat -> P h) log.
  Proof. induction log as [| x log IH]; cbn; intros short; split; auto with arith; intros long; exfalso; lia.
  Qed.

  Lemma always_after_training n risk (P : list X -> list X -> Prop) : 0 <= risk ->
    (forall early, always (fun h => next (h ++ early)) risk (fun late => late <> [] -> P early late)) ->
    always next risk (fun log => (n < length log)%nat -> P (training n log) (held_out n log)).
  Proof.
    intros risk_nonneg given K. destruct (le_dec K n) as [short | long].
    { apply (likely_impl (process_length K)); [lra |]. intros log <-. now apply so_far_short. }
    replace K with (K - n + n)%nat by lia. unfold likely, Pr. rewrite E_process_app.
    rewrite <- (E_const (process next n) (1 - risk)). apply (E_le_sure (process_length n)); intros early <-.
    apply (likely_impl (given early (K - length early)%nat)); [lra |].
    intros late. induction late as [| e late IH]; [intros _; now apply so_far_short |].
    intros [present before]. split; [intros _ | now apply IH].
    destruct (split_app (e :: late) early) as [is_early is_late]. cbn [app] in *. rewrite is_early, is_late.
    now apply present.
  Qed.
End Training.

Section Bounds.
  Context {S A Dice : Type} (W : world S A Dice) (goal : objective) (T : nat).
  Local Notation next logger := (fun past => play W T (logger past)).

  Lemma candidates_always logger (J : (S -> Dice -> A) -> R) candidates alpha :
    range_holds W goal -> (forall pi, Un_cv (mean_return W goal pi) (J pi)) -> 0 < alpha ->
    always (next logger) alpha (fun log => for_all candidate in candidates,
      let (pi, c) :=
        candidate : _ * R in 0 < c -> lower_bound goal pi c (alpha / #|candidates|) (map snd log) <= J pi).
  Proof.
    intros declared converges alpha_pos. destruct candidates as [| one others].
    { apply (always_impl (always_sure (fun _ => True) (fun _ => I))); [lra | easy]. }
    set (level := alpha / _). assert (level_pos : 0 < level) by (unfold level; positivity).
    replace alpha with (\sum_(candidate in one :: others) level)
      by (rewrite sum_const; unfold level; field; positivity).
    apply always_all; intros [pi c] _. destruct (Rlt_dec 0 c) as [c_pos | no_bet].
    - apply (always_impl (a := level) (P := fun log => lower_bound goal pi c level (map snd log) <= J pi));
        [| lra | easy].
      intros K. now apply Rge_le, book_10_d.
    - apply (always_impl (always_sure (fun _ => True) (fun _ => I))); [lra | easy].
  Qed.

  Lemma play_label b : likely (play W T b) 0 (fun e => fst e = b).
  Proof. do 3 (apply likely_average; intros ?). now apply likely_certainly. Qed.

  Lemma behaviour_always logger c beta : 0 < c -> 0 < beta ->
    always (next logger) beta (fun log => log <> [] ->
    behaviour_value W goal T log <= upper_bound goal c beta (map snd log)).
  Proof.
    intros c_pos beta_pos.
    set (f := fun e : behaviour S A Dice * (S * Dice * list (row S A Dice)) => high goal - ceiling goal (snd
      (snd e))).
    assert (f_nonneg : forall e, 0 <= f e)
      by (intros e; unfold f, ceiling; generalize (Rmin_l (high goal) (best_case goal 0 (snd (snd e)))); lra).
    assert (labelled : always (next logger) 0 (fun log => drift (next logger) (fun _ => f) log
    = \sum_(e in log) E (play W T (fst e)) f)).
    { refine (process_invariant (fun _ => so_far _) _ _); [now split |]. intros n past before.
      apply (likely_impl (play_label (logger past))); [lra |]. intros e label. split; [| exact before].
      cbn [sum]. rewrite <- (so_far_now _ _ before), label. apply Rplus_comm. }
    pose proof (fun K => Rge_le _ _ (book_10_b _ (next logger) f c beta K c_pos beta_pos f_nonneg)) as bet.
    apply (always_impl (always_and labelled bet)); [lra |]. intros log [drift_eq bound] nonempty.
    specialize (bound nonempty). assert (size_pos : 0 < #|log|) by (destruct log; [easy | positivity]).
    assert (drift_nonneg : 0 <= drift (next logger) (fun _ => f) log)
      by (apply along_nonneg; intros; now apply E_at_least).
    replace (behaviour_value W goal T log) with (high goal - drift (next logger) (fun _ => f) log / #|log|).
    - unfold upper_bound. rewrite map_map.
      apply Rplus_le_compat_l, Ropp_le_contravar, Rmax_lub; [positivity | exact bound].
    - rewrite drift_eq. unfold f. rewrite (sum_ext _ _ _ (fun e _ => E_minus _ _ _)), sum_minus.
      rewrite (sum_ext _ _ _ (fun e _ => E_const _ _)), sum_const. unfold behaviour_value. field. lra.
  Qed.

  (** Independent episodes in a given order are a log whose logger only counts them. *)
  Lemma each_as_process blank behaviours : forall later f,
    E (each (play W T) behaviours) f
    = E (process (fun past => play W T (nth (length past) (rev behaviours ++ later) blank))
      (length behaviours)) f.
  Proof.
    induction behaviours as [| b earlier IH]; intros later f; [reflexivity |].
    cbn [each length rev]. rewrite E_pair, E_swap, E_process, <- app_assoc, (IH (b :: later)).
    apply (E_ext_sure (process_length _)); intros past ->. cbn [app].
    now rewrite <- (rev_length earlier), nth_middle.
  Qed.

  Lemma shuffled_likely behaviours risk P : (forall logger, always (next logger) risk P) ->
    likely (draw episodes <- play_each W T behaviours; shuffle episodes) risk P.
  Proof.
    intros started. replace (play_each W T behaviours) with (each (play W T) behaviours)
      by (induction behaviours as [| b rest IH]; cbn; [| rewrite IH]; reflexivity).
    unfold likely, Pr. rewrite E_bind, shuffle_each. apply E_at_least; intros order.
    set (blank := {| acts _ _ := certainly None; loses _ _ _ := certainly false |} : behaviour S A Dice).
    rewrite (each_as_process blank order []).
    apply (likely_impl (started (fun past => nth (length past) (rev order ++ []) blank) (length order)));
      [lra | apply so_far_now].
  Qed.
End Bounds.

Theorem book_10_f : Statements.theorem_10_f.
Proof.
  intros S A Dice W goal T J lower upper learn offset delta sound declared converges shares_pos budget.
  assert (started : forall logger, always (fun past => play W T (logger past)) delta sound).
  2: { split; intros; apply Rle_ge; [apply started | now apply shuffled_likely]. }
  intros logger. rewrite sum_app in budget. refine (always_impl (always_and _ _) budget (fun _ both => both)).
  all: apply always_all; intros [n level] listed; cbn [snd].
  all: assert (level_pos : 0 < level) by (apply (shares_pos (n, level)), in_or_app; auto).
  - apply (always_after_training _ n level (fun early late => for_all candidate in learn early,
      let (pi, c) :=
        candidate in 0 < c ->
        lower_bound goal pi c (level / #|learn early|) (map snd late) <= J pi)); [lra |].
    intros early.
    now apply (always_impl (candidates_always W goal T _ J (learn early) level declared converges level_pos));
      [lra |].
  - apply (always_after_training _ n level (fun early late => 0 < offset early ->
      behaviour_value W goal T late <= upper_bound goal (offset early) level (map snd late))); [lra |].
    intros early. destruct (Rlt_dec 0 (offset early)) as [c_pos | no_bet].
    + apply (always_impl (behaviour_always W goal T _ _ level c_pos level_pos)); [lra | auto].
    + apply (always_impl (always_sure (fun _ => True) (fun _ => I))); [lra | easy].
Qed.

(** One toss of a fair coin pays 1 or 0, and ends the episode. *)
Definition toss : world unit unit unit :=
  {| start := certainly tt; dice := certainly tt;
     dynamics _ _ := coin (1 / 2) {| reward := 1; next := tt; ended := true |} {| reward := 0; next :=
       tt; ended := true |} |}.
Definition plain_sum : objective := {| gamma := 1; horizon := None; low := 0; high := 1 |}.
Definition tosser : behaviour unit unit unit := {| acts _ _ := certainly (Some tt); loses _ _ _ :=
  certainly false |}.

Lemma toss_return pi k h s a f : E (returns toss plain_sum pi k.+1 h s a) f = (f 1 + f 0) / 2.
Proof.
  assert (ends : forall r (d : distr R), E[G ~ d](f (r + 0 * G)) = f r).
  { intros r d. rewrite <- (E_const d (f r)). apply E_ext; intros G. f_equal. ring. }
  cbn [returns]. rewrite E_bind. cbn [dynamics dice toss]. rewrite E_coin, !E_in_turn, !E_certainly by lra.
  cbn [carry ended reward orb]. rewrite !ends. lra.
Qed.

Lemma toss_in_range : range_holds toss plain_sum.
Proof.
  split; [cbn; lra |].
  intros pi [| k] h s a; unfold Pr; [cbn [returns]; rewrite E_certainly | rewrite toss_return].
  all: cbn [low plain_sum]; case_indicators; lra.
Qed.

Lemma toss_value pi : Un_cv (mean_return toss plain_sum pi) (1 / 2).
Proof.
  intros e e_pos. exists 1%nat. intros [| k] k_pos; [lia |]. unfold mean_return. cbn [start dice toss].
  rewrite !E_certainly, toss_return, Rplus_0_r, R_dist_eq. exact e_pos.
Qed.

Example book_10_d_witness K :
  Pr[log ~ process (fun _ => play toss 1 tosser) K](
    so_far (fun past => lower_bound plain_sum (fun _ _ => tt) 1 (1 / 25) (map snd past)
    <= 1 / 2) log) >= 1 - 1 / 25.
Proof. apply (book_10_d _ _ _ toss plain_sum 1%nat K (fun _ => tosser)); auto using toss_in_range, toss_value;
  lra. Qed.

(** The bound may not exceed the true value 1/2, although a lucky log has the mean 1. *)
Example book_10_f_witness K :
  Pr[log ~ draw episodes <- play_each toss 1 (repeat tosser K); shuffle episodes]((5 < length log)%nat ->
    lower_bound plain_sum (fun _ _ => tt) 1 (1 / 25 / 1) (map snd (held_out 5 log)) <= 1 / 2) >= 1 - 1 / 20.
Proof.
  destruct (book_10_f _ _ _ toss plain_sum 1%nat (fun _ => 1 / 2) [(5%nat, 1 / 25)] [(5%nat, 1 / 100)]
              (fun _ => [(fun _ _ => tt, 1)]) (fun _ => 1) (1 / 20) toss_in_range toss_value) as [_ any].
  - intros split [<- | [<- | []]]; cbn; lra.
  - cbn. lra.
  - apply Rle_ge, (likely_impl (Rge_le _ _ (any (repeat tosser K)))); [lra |]. intros log [lower _] long.
    apply (lower _ (in_eq _ _) long _ (in_eq _ _)). lra.
Qed.
