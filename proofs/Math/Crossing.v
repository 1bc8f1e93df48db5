(** A fair walk leaves a fixed multiple of the root of its time in the end: the easy half of the law of the
    iterated logarithm. *)
From Thesis Require Export Math.Laws Math.Process.

Section Walk.
  Context {X : Type} (d : distr X) (sign : X -> R).
  Hypothesis fair : forall g, E[x ~ d](g (sign x)) = (g 1 + g (-1)) / 2.
  Hypothesis bounded : forall x, -1 <= sign x.

  Lemma walk_moments (n : nat) : forall a b c e f,
    E[xs ~ iid d n](let s := sum xs sign in a + b * s + c * s ^ 2 + e * s ^ 3 + f * s ^ 4)
    = a + c * n + f * (3 * n ^ 2 - 2 * n).
  Proof.
    induction n as [| n IH]; intros a b c e f; [cbn; lra |]. cbn [iid]. rewrite E_pair, S_INR.
    etransitivity; [| etransitivity; [apply (IH (a + c + f) (b + 3 * e) (c + 6 * f) e f) | ring]].
    apply E_ext; intros xs. etransitivity.
    - apply (fair (fun y => let s := y + sum xs sign in a + b * s + c * s ^ 2 + e * s ^ 3 + f * s ^ 4)).
    - cbv zeta. lra.
  Qed.

  (** A quartic that lies below the event's indicator has a positive mean. *)
  Lemma one_stride (t : nat) : 0 < t -> 1 / 144 <= Pr[xs ~ iid d (t * t)](t / 2 <= sum xs sign).
  Proof.
    intros t_pos. pose (k := 1 / 144).
    etransitivity; [| etransitivity; [right; symmetry |]].
    2: apply (walk_moments (t * t) (-8 * k) (10 * k / t) (12 * k / t ^ 2) (k / 2 / t ^ 3) (- k / t ^ 4)).
    - rewrite mult_INR. transitivity (k + 2 * k / t ^ 2); [| right; field; lra].
      assert (0 <= 2 * k / t ^ 2) by (unfold k; positivity). unfold k in *. lra.
    - apply E_le; intros xs. cbv zeta. set (x := sum xs sign / t).
      replace (sum xs sign) with (x * t) by (unfold x; field; lra). clearbody x.
      transitivity ((x - 1 / 2) * (4 - x) * (x + 2) ^ 2 / 144); [right; unfold k; field; lra |].
      assert (square := pow2_ge_0 (x + 2)).
      destruct (Rle_dec ((x - 1 / 2) * (4 - x)) 0) as [outside | inside].
      + set (p := (x - 1 / 2) * (4 - x)) in *. case_indicators; nra.
      + assert (x_range : 1 / 2 <= x <= 4) by (clear - inside; nra). case_indicators; [| nra].
        assert ((x - 1 / 2) * (4 - x) * (x + 2) ^ 2 <= 4 * 6 ^ 2); [| lra].
        apply Rmult_le_compat; [lra | easy | generalize (pow2_ge_0 (x - 9 / 4)); lra | monotone].
  Qed.

  Lemma many_strides (t m : nat) : 0 < t ->
    (1 / 144) ^ m <= Pr[xs ~ iid d (m * (t * t))](m * (t / 2) <= sum xs sign).
  Proof.
    intros t_pos. induction m as [| m IH]; [unfold Pr; cbn; case_indicators; lra |].
    pose proof (one_stride t t_pos) as first. assert (0 <= (1 / 144) ^ m) by (apply pow_le; lra).
    cbn [pow]. etransitivity; [apply Rmult_le_compat; [| | exact first | exact IH]; lra |].
    unfold Pr. cbn [Nat.mul]. rewrite E_iid_app, Rmult_comm, <- E_scale. apply E_le; intros xs.
    rewrite Rmult_comm, <- E_scale. apply E_le; intros ys. rewrite sum_app, S_INR. case_indicators; lra.
  Qed.

  Let inside (xs : list X) : Prop := Rabs (sum xs sign) <= 4 * sqrt #|xs| + 12.

  (** Whatever happened in the first [k] steps, 99 good strides of a new length carry the walk outside. *)
  Lemma another_chance (m k : nat) : INR m = 99 ->
    exists n, Pr (iid d n) (so_far inside) <= (1 - (1 / 144) ^ m) * Pr (iid d k) (so_far inside).
  Proof.
    intros m_is. pose (t := k.+1.+1). assert (t_is : INR t = k + 2) by (unfold t; rewrite !S_INR; ring).
    pose proof (pos_INR k) as k_nonneg. exists (m * (t * t) + k)%nat.
    transitivity (Pr (iid d k) (so_far inside) *
      (1 - Pr[xs ~ iid d (m * (t * t))](m * (t / 2) <= sum xs sign))).
    2: { rewrite Rmult_comm. apply Rmult_le_compat_r; [apply E_at_least; intros; case_indicators; lra |].
         generalize (many_strides t m). lra. }
    unfold Pr. rewrite <- (E_const (iid d (m * (t * t))) 1), <- E_minus, E_iid_app, <- E_scale.
    apply (E_le_sure (iid_length d _)); intros new new_size. rewrite Rmult_comm, <- E_scale.
    apply (E_le_sure (iid_length d _)); intros old old_size.
    assert (before : so_far inside (new ++ old) -> so_far inside old).
    { clear. induction new as [| x new IH]; [easy | intros [_ held]; auto]. }
    enough (so_far inside (new ++ old) -> ~ m * (t / 2) <= sum new sign) by (case_indicators; lra || tauto).
    intros now%so_far_now%Rabs_le_iff. rewrite sum_app, app_length, new_size, old_size in now.
    generalize (sum_le old _ _ (fun x _ => bounded x)). rewrite sum_const, old_size, m_is.
    enough (sqrt (m * (t * t) + k)%nat <= 10 * t) by lra.
    apply sqrt_le_of_square; [lra |]. rewrite plus_INR, !mult_INR, m_is, t_is. clear - k_nonneg. nra.
  Qed.

  Theorem walk_crosses : exists n, (1 <= n)%nat /\ Pr (iid d n) (so_far inside) < 1 / 2.
  Proof.
    assert (exists m : nat, INR m = 99) as [m m_is] by (exists 99%nat; now rewrite INR_IZR_INZ).
    assert (chance : 0 < (1 / 144) ^ m <= 1 ^ m) by (split; [positivity | monotone]). rewrite pow1 in chance.
    destruct (pow_lt_1_zero (1 - (1 / 144) ^ m) ltac:(rewrite Rabs_pos_eq; lra) (1 / 2) ltac:(lra))
      as [j small].
    assert (exists n, Pr (iid d n) (so_far inside) <= (1 - (1 / 144) ^ m) ^ j) as [n rare].
    { clear small. induction j as [| j [k IH]]; [exists 0%nat; apply E_at_most; intros; case_indicators;
        lra |].
      destruct (another_chance m k m_is) as [n fewer]. exists n. cbn [pow]. nra. }
    specialize (small j (le_n _)). rewrite Rabs_pos_eq in small by positivity. exists n. split; [| lra].
    destruct n; [exfalso | lia]. revert rare. unfold Pr. cbn [iid]. rewrite E_certainly.
    enough (so_far inside []) by (case_indicators; lra || tauto).
    split; [| easy]. unfold inside. cbn [sum]. rewrite Rabs_R0. positivity.
  Qed.

  (** Bet 1 until the walk first leaves. *)
  Definition stake (past : list X) : R := indicator (so_far inside past).

  Lemma stopped_walk xs :
    Rabs (along (fun past x => stake past * sign x) xs) <= 4 * sqrt (along (fun past _ => stake past) xs)
      + 12 ->
    so_far inside xs.
  Proof.
    assert (running : forall ys, so_far inside ys ->
      along (fun past x => stake past * sign x) ys = sum ys sign /\ along (fun past _ => stake past) ys
        = #|ys|).
    { induction ys as [| y ys IH]; [easy |]. intros [_ held]. cbn [along sum length].
      destruct (IH held) as [-> ->]. rewrite S_INR. unfold stake. case_indicators; [lra | easy]. }
    induction xs as [| x xs IH]; [now split |]. cbn [along]. unfold stake at 2 4. case_indicators.
    - destruct (running xs) as [-> ->]; [easy |]. rewrite Rmult_1_l, Rplus_comm, <- S_INR. now split.
    - rewrite Rmult_0_l, !Rplus_0_r. tauto.
  Qed.
End Walk.
