(** Adaptive samplers that may stop: the chain rule, and a quota on their draws. *)
From Thesis Require Export Definitions.Stopping Math.Testing.

Section Inquiry.
  Context {S A : finite}.
  Implicit Types (P : S -> A -> distr S) (ask : answers S A -> distr (option (S * A))) (past : answers S A).

  (** What the draws have cost, at [price] for each. *)
  Definition bill (price : S * A -> R) past : R := \sum_(x in past) price (fst x).

  Lemma bill_nonneg price past : (forall x, 0 <= price x) -> 0 <= bill price past.
  Proof. intros price_nonneg. now apply sum_nonneg. Qed.

  Theorem kl_inquiry P P' ask price : (forall s a, kl_le (P s a) (P' s a) (price (s, a))) -> forall n past,
    kl_le (inquiry P ask n past) (inquiry P' ask n past)
      (E[r ~ inquiry P ask n past](bill price (fst r)) - bill price past).
  Proof.
    intros rows. induction n as [| n IH]; intros past; cbn [inquiry].
    - apply (kl_weaken (kl_refl _)). rewrite E_certainly. cbn [fst]. lra.
    - rewrite E_bind, <- (E_const (ask past) (bill price past)), <- E_minus.
      apply kl_average; intros [[s a] |].
      + apply (kl_weaken (kl_chain (rows s a) (fun s' => IH ((s, a, s') :: past)))).
        rewrite E_bind, E_minus. unfold bill at 2 4. cbn [sum fst]. rewrite E_const. lra.
      + apply (kl_weaken (kl_refl _)). rewrite E_certainly. cbn [fst]. lra.
  Qed.

  Lemma bill_grows P ask price : (forall x, 0 <= price x) ->
    forall n past, bill price past <= E[r ~ inquiry P ask n past](bill price (fst r)).
  Proof.
    intros price_nonneg.
    induction n as [| n IH]; intros past; cbn [inquiry]; [rewrite E_certainly; apply Rle_refl |].
    rewrite E_bind. apply E_at_least; intros [[s a] |]; [| rewrite E_certainly; apply Rle_refl].
    rewrite E_bind. apply E_at_least; intros s'. etransitivity; [| apply IH].
    specialize (price_nonneg (s, a)). unfold bill. cbn [sum fst]. lra.
  Qed.

  (** Markov's inequality: a run that has not stopped has drawn in every round. *)
  Lemma seldom_unfinished P ask : forall (n : nat) past (total : R), total <= n + #|past| ->
    total * E[r ~ inquiry P ask n past](if snd r then 0 else 1) <= E[r ~ inquiry P ask n past](#|fst r|).
  Proof.
    intros n past total. rewrite <- E_scale. revert past.
    induction n as [| n IH]; intros past total_le; cbn [inquiry].
    - rewrite !E_certainly. cbn [fst snd]. change (INR 0) with 0 in total_le. lra.
    - rewrite !E_bind. apply E_le; intros [[s a] |].
      + rewrite !E_bind. apply E_le; intros s'. apply IH. cbn [length]. rewrite S_INR in *. lra.
      + rewrite !E_certainly. cbn [fst snd]. rewrite Rmult_0_r. positivity.
  Qed.

  Section Quota.
    Context (ask : answers S A -> distr (option (S * A))) (price : S * A -> R) (quota : R).

    (** The same sampler, halted just before a draw would take its bill past the quota. *)
    Definition halted past : distr (option (S * A)) :=
      draw next <- ask past;
      certainly match next with
                | Some x => if Rle_dec (price x + bill price past) quota then next else None
                | None => None
                end.

    Lemma halted_bill P n : forall past,
      bill price past <= quota -> E[r ~ inquiry P halted n past](bill price (fst r)) <= quota.
    Proof.
      induction n as [| n IH]; intros past within; cbn [inquiry]; [now rewrite E_certainly |].
      unfold halted at 1. rewrite !E_bind. apply E_at_most; intros next. rewrite E_certainly.
      destruct next as [[s a] |]; [destruct Rle_dec as [still_within | over] |];
        [| now rewrite E_certainly ..].
      rewrite E_bind. apply E_at_most; intros s'. now apply IH.
    Qed.

    (** Markov's inequality again: halting spoils only the runs whose bill passes the quota. *)
    Lemma halted_succeeds P success :
      0 < quota -> (forall x, 0 <= price x) -> (forall past, 0 <= success past <= 1) ->
      forall n past, E[r ~ inquiry P ask n past](success (fst r) - / quota * bill price (fst r))
                     <= E[r ~ inquiry P halted n past](success (fst r)).
    Proof.
      intros quota_pos price_nonneg success_range. pose proof (Rinv_0_lt_compat _ quota_pos) as rate_pos.
      assert (stops : forall past (b : bool),
        E[r ~ certainly (past, b)](success (fst r) - / quota * bill price (fst r))
        <= E[r ~ certainly (past, b)](success (fst r))).
      { intros past b. rewrite !E_certainly. cbn [fst]. generalize (bill_nonneg price past price_nonneg). nra.
        }
      induction n as [| n IH]; intros past; cbn [inquiry]; [apply stops |].
      unfold halted at 1. rewrite !E_bind. apply E_le; intros next. rewrite E_certainly.
      destruct next as [[s a] |]; [destruct Rle_dec as [within | over] | apply stops].
      - rewrite !E_bind. apply E_le; intros s'. apply IH.
      - rewrite E_bind, E_certainly. apply E_at_most; intros s'. rewrite E_minus, E_scale.
        transitivity (1 - / quota * quota);
          [| rewrite Rinv_l by lra; generalize (success_range past); cbn [fst]; lra].
        apply Rplus_le_compat;
          [apply E_at_most; intros r; apply success_range | apply Ropp_le_contravar; monotone].
        etransitivity; [| now apply bill_grows]. unfold bill in *. cbn [sum fst]. lra.
    Qed.
  End Quota.
End Inquiry.
