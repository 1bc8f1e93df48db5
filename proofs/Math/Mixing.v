(** Poisson's equation for a chain that mixes: what a start adds to a sum over time is at most twice the
    mixing time. An approximate solution is enough, and needs no infinite sum. *)
From Thesis Require Export Math.Chains.

Section Mixing.
  Context {S : finite} (K : S -> distr S) (nu : distr S) (t : nat).
  Hypothesis stationary : forall g, E[s ~ nu](E (K s) g) = E nu g.
  Hypothesis mixed : forall start, \sum_(s in S) Rabs (after K t start s - nu s) <= 1 / 2.
  Implicit Types g h : S -> R.

  Lemma stationary_after j g : E[s ~ nu](E (after K j s) g) = E nu g.
  Proof.
    induction j as [| j IH]; cbn [after]; [apply E_ext; intros s; apply E_certainly |].
    rewrite <- IH, <- (stationary (fun s => E (after K j s) g)). apply E_ext; intros s. apply E_bind.
  Qed.

  Lemma halved_after_mixing g c start :
    E nu g = 0 -> (forall s, - c <= g s <= c) -> - (c / 2) <= E (after K t start) g <= c / 2.
  Proof.
    intros centred g_range. assert (c_nonneg : 0 <= c) by (specialize (g_range start); lra).
    enough (side : forall sign, sign = 1 \/ sign = -1 ->
      sign * (E (after K t start) g - E nu g) <= c * (1 / 2))
      by (generalize (side 1), (side (-1)); lra).
    intros sign sign_eq. etransitivity; [| apply Rmult_le_compat_l; [exact c_nonneg | apply (mixed start)]].
    rewrite !E_as_sum, <- sum_minus, <- !sum_scale. apply sum_le; intros s _. specialize (g_range s).
    unfold Rabs. destruct Rcase_abs, sign_eq as [-> | ->]; nra.
  Qed.

  Lemma partial_sums g c (j : nat) : (forall s, - c <= g s <= c) ->
    exists h, forall s, - (j * c) <= h s <= j * c /\ E (K s) h - h s + g s = E (after K j s) g.
  Proof.
    intros g_range. induction j as [| j [h IH]].
    - exists (fun _ => 0). intros s. cbn [after INR]. rewrite E_const, E_certainly. lra.
    - exists (fun s => h s + E (after K j s) g). intros s. cbn [after]. rewrite E_plus, E_bind, S_INR.
      generalize (IH s), (E_range (after K j s) g_range). lra.
  Qed.

  Lemma halvings (i : nat) : forall g c, E nu g = 0 -> (forall s, - c <= g s <= c) ->
    exists h, forall s, - (2 * t * c) <= h s <= 2 * t * c /\ Rabs (E (K s) h - h s + g s) <= c * (/ 2) ^ i.
  Proof.
    induction i as [| i IH]; intros g c centred g_range.
    - exists (fun _ => 0). intros s. rewrite E_const, Rabs_le_iff. generalize (g_range s), (pos_INR t). cbn.
      nra.
    - destruct (partial_sums g c t g_range) as [h h_eq].
      destruct (IH (fun s => E (after K t s) g) (c / 2)) as [h' h'_eq];
        [now rewrite stationary_after | intros s; now apply halved_after_mixing |].
      exists (fun s => h s + h' s). intros s. generalize (h_eq s), (h'_eq s). rewrite E_plus, !Rabs_le_iff.
      cbn. lra.
  Qed.

  Theorem poisson g error : E nu g = 0 -> (forall s, -1 <= g s <= 1) -> 0 < error ->
    exists h, forall s, - (2 * t) <= h s <= 2 * t /\ - error <= E (K s) h - h s + g s <= error.
  Proof.
    intros centred g_range error_pos.
    destruct (pow_lt_1_zero (/ 2) ltac:(rewrite Rabs_right; lra) error error_pos) as [i small].
    specialize (small i (le_n i)). destruct (halvings i g 1 centred g_range) as [h h_eq]. exists h. intros s.
    generalize (h_eq s), (Rle_abs ((/ 2) ^ i)). rewrite Rabs_le_iff. lra.
  Qed.
End Mixing.
