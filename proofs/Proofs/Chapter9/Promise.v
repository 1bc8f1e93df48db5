(** Lemmas 5 and 8: OPPQ's value rises, and stays below what its policy earns. *)
From Thesis Require Export Definitions.OPPQEvents Proofs.Chapter9.Model.
From Thesis Require Export Statements.Chapter9.OPPQ.

(** Raising some entries moves the first maximiser only to an entry that was raised. *)
Lemma argmax_stays {X : finite} (f g : X -> R) :
  (forall x, f x <= g x) -> g (argmax g) <= f (argmax g) -> argmax f = argmax g.
Proof.
  intros below. unfold argmax.
  set (pick (h : X -> R) best x := if Rle_dec (h x) (h best) then best else x). fold (pick f) (pick g).
  enough (scan : forall xs a b, f a <= g b -> (g b <= f b -> a = b) ->
    let b' := fold_left (pick g) xs b in g b' <= f b' -> fold_left (pick f) xs a = b') by now apply scan.
  induction xs as [| x xs IH]; intros a b order agree; [exact agree |]. pose proof (below x) as at_x.
  apply IH; unfold pick; do 2 destruct (Rle_dec _ _); auto; try lra.
  intros kept. rewrite (agree kept) in *. lra.
Qed.

Section Rising.
  Context {S A K : finite} (G : knowledge S A K) (z : schedule).

  Lemma V_theta_cons w theta s : V_theta G theta s <= V_theta G (w :: theta) s.
  Proof. apply maximum_le; intros a. etransitivity; [| apply (le_maximum _ a)]. apply Rmax_r. Qed.

  Lemma round_rises i start large smalls more s :
    V_theta G (round G z i start large smalls) s <= V_theta G (round G z i start large (more ++ smalls)) s.
  Proof.
    induction more as [| small more IH]; [apply Rle_refl |]. etransitivity; [exact IH | apply V_theta_cons].
  Qed.
End Rising.

Theorem yw_lem_5 : Statements.lemma_5.
Proof.
  intros S A K G z large smalls more s. split; [intros; apply round_rises |]. intros past later.
  induction later as [| [next batches] later IH]; [apply round_rises |]. etransitivity; [exact IH |].
  rewrite <- (app_nil_r batches). apply (round_rises G z _ _ next [] batches).
Qed.

Example yw_lem_5_witness z D s (G := known linear_lamp) :
  V_theta G (oppq G z [(D, [])]) s <= V_theta G (oppq G z [(D, [D]); (D, [D])]) s.
Proof. exact (proj2 (yw_lem_5 _ _ _ G z D [] [D] s) [] [(D, [D])]). Qed.

Section Round.
  Context {S A K : finite} {gamma : R} (X : anchored S A K gamma) (z : schedule) (i : nat).
  Context (start : list (K -> R)) (large : K -> list S).
  Hypotheses (convex : convex_linear X) (well : starts_well X i start).
  Let M := model X.
  Let G := known X.
  Let theta := round G z i start large.
  Let V past := V_theta G (theta past).
  Let promised past := forall s, V past s <= T_pi M (pi_theta G (theta past)) (V past) s.

  Lemma accurate_large smalls : accurate X z i start large smalls -> large_accurate X z start large.
  Proof. induction smalls; cbn [accurate]; tauto. Qed.

  Lemma since_start past s : V [] s <= V past s.
  Proof. rewrite <- (app_nil_r past). apply (yw_lem_5 S A K G z large [] past s). Qed.

  Lemma promised_range past s : promised past -> 0 <= V past s <= V_star M s.
  Proof.
    intros promise. split; [transitivity (V [] s); [apply well | apply since_start] |].
    etransitivity; [apply (le_value M _ _ promise) | apply value_le_V_star].
  Qed.

  (** The new Q-function is below the exact backup, by at most two margins. *)
  Lemma new_backup small past s a : promised past -> accurate X z i start large (small :: past) ->
    backup M (V past) s a - 2 * gamma * dot (weights X s a) (margin G z i start large)
    <= Q_w G (new_vector G z i start large small (theta past)) s a <= backup M (V past) s a.
  Proof.
    intros promise [first_events%accurate_large last_event]. set (w := new_vector _ _ _ _ _ _ _).
    assert (between : forall k, let y := E (anchor_row X k) (V past) in
      y - 2 * margin G z i start large k <= w k <= y + 0).
    { intros k. generalize (proj1 (first_events k)), (last_event k). rewrite E_minus, !Rabs_le_iff.
      intros first_error last_error. apply clipped_between; unfold margin, V, theta, G; try lra.
      apply E_range; intros x. generalize (promised_range past x promise), (V_star_range M x).
      unfold V, theta, G. lra. }
    destruct (proj2 convex s a) as [nonneg _]. unfold backup, M. rewrite (convex_mixes X _ s a convex).
    assert (above : dot (weights X s a) w <= dot (weights X s a) (fun k => E (anchor_row X k) (V past))).
    { apply dot_le; [easy |]. intros k. specialize (between k). cbv zeta in between. lra. }
    assert (below : dot (weights X s a) (fun k =>
      1 * E (anchor_row X k) (V past) + -2 * margin G z i start large k)
      <= dot (weights X s a) w).
    { apply dot_le; [easy |]. intros k. specialize (between k). cbv zeta in between. lra. }
    rewrite dot_combine in below. generalize (discount_range M).
    change (Q_w G w s a) with (reward (model X) s a + gamma * dot (weights X s a) w). clear - above below.
    nra.
  Qed.

  Lemma promise_kept smalls : accurate X z i start large smalls -> promised smalls.
  Proof.
    induction smalls as [| small past IH]; intros events s; [apply well |]. specialize (IH (proj1 events)).
    transitivity (T_pi M (pi_theta G (theta (small :: past))) (V past) s).
    2: { apply (yw_fact_4 S A gamma M _ (V past)). intros x. apply V_theta_cons. }
    unfold T_pi, pi_theta. rewrite E_greedy. set (Q := Q_theta G (theta (small :: past)) s).
    destruct (Rle_dec (Q (argmax Q)) (Q_theta G (theta past) s (argmax Q))) as [old | new].
    - etransitivity; [exact old |]. rewrite <- (argmax_stays (Q_theta G (theta past) s) Q); auto.
      + specialize (IH s). unfold T_pi, pi_theta in IH. now rewrite E_greedy in IH.
      + intros a. apply Rmax_r.
    - etransitivity; [| apply (new_backup small past s (argmax Q) IH events)].
      change (V (small :: past) s) with (Q (argmax Q)). revert new. generalize (argmax Q). intros a.
      change (Q a) with (Rmax (Q_w G (new_vector G z i start large small (theta past)) s a)
        (Q_theta G (theta past) s a)).
      apply Rmax_case; lra.
  Qed.
End Round.

Theorem yw_lem_8 : Statements.lemma_8.
Proof.
  intros S A K gamma X z i start large smalls M theta V convex well events.
  pose proof (promise_kept X z i start large convex well) as promise. split.
  - intros s. split; [split; [now apply promise | apply E_le_maximum] |]. rewrite V_star_fixed.
    apply (yw_fact_4 S A gamma M (pi_theta (known X) start) (V smalls)). intros x.
    apply (promised_range X z i start large well smalls x), promise, events.
  - intros best small past s best_optimal ->.
    destruct (new_backup X z i start large convex well small past s (best s) (promise _ (proj1 events))
      events)
      as [below _].
    assert (kept : Q_w (known X) (new_vector (known X) z i start large small (theta past)) s (best s)
      <= V (small :: past) s) by (etransitivity; [| apply (le_maximum _ (best s))]; apply Rmax_l).
    rewrite E_minus, <- (best_optimal s), value_pure_step. unfold backup in *.
    rewrite (E_ext _ _ _ best_optimal).
    unfold V, theta, M in *. change (E ?d (fun x => ?f x)) with (E d f). lra.
Qed.
