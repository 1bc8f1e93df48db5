(** Leaving one state out: a sweep that holds that state at a value, and a grid of such values. *)
From Thesis Require Export Math.Contraction.

(** The sweep [T], with the state [s] held at the value [u]. It reads no data of that state. *)
Definition pinned {S} (T : (S -> R) -> S -> R) (s : S) (u : R) (V : S -> R) : S -> R := update (T V) s u.

Section Pinned.
  Context {S : finite} {gamma : R} {T : (S -> R) -> S -> R}.
  Context (gamma_range : 0 <= gamma < 1) (T_discounts : discounts gamma T) (s : S).

  Lemma pinned_discounts u : discounts gamma (pinned T s u).
  Proof.
    intros V W c c_nonneg V_le x. unfold pinned, update. destruct same; [nra | now apply T_discounts].
  Qed.

  Lemma pinned_solution u b :
    0 <= u <= b -> (forall c, 0 <= c <= b -> forall x, 0 <= T (fun _ => c) x <= b) ->
    exists V, (forall x, V x = pinned T s u V x) /\ forall x, 0 <= V x <= b.
  Proof.
    intros u_range T_range. destruct (fixed_point_exists gamma_range (pinned_discounts u)) as [V V_eq].
    assert (stays : forall c, 0 <= c <= b -> forall x, 0 <= pinned T s u (fun _ => c) x <= b).
    { intros c c_range x. unfold pinned, update. destruct same; auto. }
    exists V. split; [exact V_eq |]. intros x.
    split; revert x; apply (compare gamma_range (pinned_discounts u)); auto using Req_le, Req_le_sym.
    all: intros x; apply stays; lra.
  Qed.

  Lemma pinned_shift u v V W : (forall x, V x = pinned T s u V x) -> (forall x, W x = pinned T s v W x) ->
    forall x, V x <= W x + Rabs (u - v).
  Proof.
    intros V_eq W_eq. apply (compare gamma_range (pinned_discounts u)); [auto using Req_le |]. intros x.
    generalize (pinned_discounts u (fun y => W y + Rabs (u - v)) W _ (Rabs_pos _) (fun _ => Rle_refl _) x).
    rewrite (W_eq x). unfold pinned, update. generalize (Rle_abs (u - v)), (Rabs_pos (u - v)).
    destruct same; nra.
  Qed.

  Lemma pinned_close {u v V W} : (forall x, V x = pinned T s u V x) -> (forall x, W x = pinned T s v W x) ->
    forall x, - Rabs (u - v) <= V x - W x <= Rabs (u - v).
  Proof.
    intros V_eq W_eq x. generalize (pinned_shift u v V W V_eq W_eq x), (pinned_shift v u W V W_eq V_eq x).
    rewrite (Rabs_minus_sym v). lra.
  Qed.
End Pinned.

(** The midpoints of [n] cells of width [w] come within [w / 2] of all that the cells cover. *)
Lemma nearest_midpoint w v (n : nat) :
  0 < n -> 0 <= v <= n * w -> exists i, In i (range 1 n) /\ Rabs (v - (i - 1 / 2) * w) <= w / 2.
Proof.
  intros n_pos%(INR_lt 0). induction n_pos as [| n n_pos IH]; intros v_range.
  - exists 1%nat. rewrite in_range, Rabs_le_iff. cbn in *. split; [lia | lra].
  - destruct (Rle_dec v (n * w)) as [covered | last].
    + destruct IH as (i & i_in%in_range & close); [lra |]. exists i. rewrite in_range. split; [lia | easy].
    + exists n.+1. rewrite in_range, Rabs_le_iff, S_INR in *. split; [lia | lra].
Qed.

Lemma midpoint_range b (n i : nat) : 0 <= b -> In i (range 1 n) -> 0 <= (i - 1 / 2) * (b / n) <= b.
Proof.
  intros b_nonneg [i_ge%le_INR i_le%le_INR]%in_range. cbn in i_ge. split; [positivity |].
  replace b with (n * (b / n)) at 2 by (field; lra). monotone.
Qed.

(** A union bound over [N] evenly spaced levels, one of which is near any level. *)
Lemma on_a_grid {X} (d : distr X) (N : nat) b risk (P : R -> X -> Prop) :
  1 <= N -> 0 <= b -> (forall level, 0 <= level <= b -> likely d risk (P level)) ->
  likely d (N * risk) (fun x =>
    forall alpha, 0 <= alpha <= b -> exists level, Rabs (alpha - level) <= b / N / 2 /\ P level x).
Proof.
  intros N_pos b_nonneg each.
  apply (likely_impl (union_bound (range 1 N) _ _ (fun i i_in => each _
    (midpoint_range b N i b_nonneg i_in)))).
  - rewrite sum_const, size_range. lra.
  - intros x all alpha alpha_range.
    destruct (nearest_midpoint (b / N) alpha N) as (i & i_in & near); [lra | | eauto].
    replace (N * (b / N)) with b by (field; lra). exact alpha_range.
Qed.
