(** The support of a distribution on a finite set: its least value, and its smallest probability. *)
From Thesis Require Export Definitions.KLDual Definitions.Rarest Math.TwoActions.

Section Support.
  Context {S : finite} (p : distr S).

  Lemma least_on_support f c : (forall s, f s <= c) ->
    let m := \min_(s in S) (if Rle_dec (p s) 0 then c else f s) in
    (forall s, 0 < p s -> m <= f s) /\ exists s, 0 < p s /\ m = f s.
  Proof.
    intros f_le m. assert (below : forall s, 0 < p s -> m <= f s).
    { intros s possible. etransitivity; [apply (minimum_le _ s) |]. cbv beta. destruct Rle_dec; lra. }
    split; [exact below |]. destruct (support_inhabited p) as [x possible].
    destruct (minimum_attained (fun s => if Rle_dec (p s) 0 then c else f s)) as [s m_eq]. fold m in m_eq.
    destruct Rle_dec; [exists x; generalize (below x), (f_le x) | exists s]; lra.
  Qed.

  Lemma least_value_le V s : 0 < p s -> least_value p V <= V s.
  Proof. apply (least_on_support V _ (le_maximum V)). Qed.

  Lemma least_value_attained V : exists s, 0 < p s /\ least_value p V = V s.
  Proof. apply (least_on_support V _ (le_maximum V)). Qed.

  Lemma least_value_possible V : 0 < Pr[s ~ p](V s = least_value p V).
  Proof.
    destruct (least_value_attained V) as (x & possible & ->). apply (Rlt_le_trans _ _ _ possible).
    apply E_le; intros s. case_indicators; congruence || lra.
  Qed.

  Lemma rarest_le s : 0 < p s -> rarest p <= p s.
  Proof. apply (least_on_support p 1), mass_range. Qed.

  Lemma rarest_attained : exists s, 0 < p s /\ rarest p = p s.
  Proof. apply (least_on_support p 1), mass_range. Qed.

  Lemma rarest_range : 0 < rarest p <= 1.
  Proof. destruct rarest_attained as (s & possible & ->). generalize (mass_range p s). lra. Qed.

  Lemma rarest_pos : 0 < rarest p.
  Proof. apply rarest_range. Qed.

  Lemma reweigh w : (forall s, 0 <= w s) -> E p w = 1 ->
    exists q : distr S, (forall s, q s = p s * w s) /\ forall f, E q f = E[s ~ p](w s * f s).
  Proof.
    intros w_nonneg total. destruct (distr_of_masses (fun s => p s * w s)) as [q q_eq].
    - intros s. specialize (w_nonneg s). positivity.
    - now rewrite <- E_as_sum.
    - exists q. split; [exact q_eq |]. intros f. rewrite !E_as_sum. apply sum_ext; intros s _.
      rewrite q_eq. ring.
  Qed.
End Support.
#[export] Hint Resolve rarest_pos : positivity.
