(** Theorem 18: Freedman's inequality at [m] levels of the variance. *)
From Thesis Require Export Math.Martingale.
From Thesis Require Import Statements.Chapter3.Freedman.

Lemma lowest_level w top (m : nat) : (1 <= m)%nat -> w <= top ->
  exists j, In j (range 1 m) /\ w <= 2 * (top / 2 ^ j) /\ top / 2 ^ j <= Rmax w (top / 2 ^ m).
Proof.
  intros m_pos w_le.
  enough (exists j, (1 <= j <= m)%nat /\ w <= 2 * (top / 2 ^ j) /\ (top / 2 ^ j <= w \/ j = m))
    as (j & j_in%in_range & above & [below | ->]).
  - exists j. rewrite Rmax_Rle. auto.
  - exists m. auto using Rmax_r.
  - induction m_pos as [| m m_pos (j & j_range & above & below)]; [exists 1%nat; repeat split; auto; lra |].
    destruct (Rle_dec (top / 2 ^ j) w) as [fits | too_high]; [exists j; repeat split; auto; lia |].
    destruct below as [below | ->]; [easy |]. exists m.+1. repeat split; auto.
    replace (2 * _) with (top / 2 ^ m) by (cbn; field; positivity). lra.
Qed.

Theorem shi_thm_18 : Statements.theorem_18.
Proof.
  intros Draw next X R_ sigma2 delta n m W L bounded centred W_sure m_pos delta_range. apply Rle_ge.
  assert (R_nonneg : 0 <= R_).
  { rewrite <- (E_const (next []) R_). apply E_at_least; intros x.
    exact (Rle_trans _ _ _ (Rabs_pos _) (bounded [] x)). }
  assert (L_nonneg : 0 <= L) by (apply ln_nonneg; clear_denominators; lra).
  assert (close : forall past x, Rabs (X past x - E (next past) (X past)) <= R_).
  { intros past x. now rewrite centred, Rminus_0_r. }
  assert (W_likely : likely (process next n) 0 (fun h => W h <= sigma2)) by (unfold likely; lra).
  pose proof (always_all (range 1 m) _ _
    (fun j _ => freedman_abs next X R_ (2 * (sigma2 / 2 ^ j)) L R_nonneg close)) as levels.
  apply (likely_impl (likely_and W_likely (always_at n levels))).
  { unfold L. rewrite sum_const, size_range, exp_neg_ln by positivity. apply Req_le. field. lra. }
  intros h (W_le & _ & each).
  destruct (lowest_level _ _ m (INR_le 1 _ m_pos) W_le) as (j & j_in & above & below).
  replace (along X h) with (noise next X h)
    by (rewrite noise_as_sum; apply along_ext; intros; rewrite centred; ring).
  etransitivity; [apply (each j j_in) |].
  - etransitivity; [| exact above]. apply along_le; intros past _. rewrite Var_as_moments, centred. lra.
  - monotone. enough (0 <= W h) by (generalize (Rmax_l (W h) (sigma2 / 2 ^ m)); lra).
    apply along_nonneg; intros past _. apply E_at_least; intros x. positivity.
Qed.

(** A fair walk of 1,600 steps ends within 200 of its start, where it could have gone 1,600. *)
Example shi_thm_18_witness (n : nat) : INR n = 1600 ->
  Pr[h ~ process (fun _ => coin (1 / 2) true false) n](Rabs (along (fun _
    (up : bool) => if up then 1 else -1) h) <= 200)
  >= 1 - 1 / 4.
Proof.
  intros n_eq. set (next := fun _ => _). set (X := fun _ up => _).
  assert (W_sure : likely (process next n) 0 (fun h =>
    along (fun past _ => E[x ~ next past](X past x ^ 2)) h = 1600)).
  { apply (likely_impl (process_length n)); [lra |]. intros h <-. unfold next, X.
    rewrite along_const, E_coin, n_eq; lra. }
  assert (L_range : 0 <= ln (2 * 1%nat / (1 / 4)) <= 3).
  { cbn [INR]. split; [apply ln_nonneg | etransitivity; [apply (ln_le_digits _ 3) | cbn]]; lra. }
  eapply Rle_ge, likely_impl;
    [eapply (likely_and W_sure), Rge_le, (shi_thm_18 _ next X 1 1600 (1 / 4) n 1%nat) | lra |].
  - intros past [|]; apply Rabs_le_iff; cbn; lra.
  - intros past. unfold next, X. rewrite E_coin; lra.
  - apply Rle_antisym; [apply E_at_most; intros h; case_indicators; lra |].
    rewrite <- (Rminus_0_r 1) at 1. apply (likely_impl W_sure); intros; lra.
  - cbn. lra.
  - lra.
  - intros h [-> small]. rewrite Rmax_left in small by lra.
    enough (sqrt (8 * 1600 * ln (2 * 1%nat / (1 / 4))) <= 196) by lra. apply sqrt_le_of_square; lra.
Qed.
