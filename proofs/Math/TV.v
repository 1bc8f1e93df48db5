(** The worst mean in a total variation ball, and its dual. *)
From Coq Require Import Classical_Prop.
From Thesis Require Export Math.Balls Math.Spread.

Section Distance.
  Context {S : finite}.
  Implicit Types (p q : distr S) (f : S -> R).

  Lemma E_gap_le_variation p q f a b :
    (forall s, a <= f s <= b) -> E p f - E q f <= total_variation q p * (b - a).
  Proof.
    intros f_range. transitivity (E[s ~ p](f s - (a + b) / 2) - E[s ~ q](f s - (a + b) / 2)).
    { rewrite !E_minus, !E_const. lra. }
    transitivity (\sum_(s in S) (b - a) / 2 * Rabs (q s - p s));
      [| rewrite sum_scale; unfold total_variation; lra].
    rewrite !E_as_sum, <- sum_minus. apply sum_le; intros s _. specialize (f_range s).
    unfold Rabs. destruct Rcase_abs; nra.
  Qed.

  Lemma E_gap_in_ball {sigma p q f a b} :
    TV sigma p q -> (forall s, a <= f s <= b) -> E p f - E q f <= sigma * (b - a).
  Proof.
    intros q_in f_range. etransitivity; [apply (E_gap_le_variation p q f a b f_range) |].
    apply Rmult_le_compat_r; [specialize (f_range (first S)); lra | exact q_in].
  Qed.

  (** The adversary sends the share [t s] of the mass of each state [s] to the state [z]. *)
  Lemma divert p z t : (forall s, 0 <= t s <= 1) ->
    exists q, TV (E p t) p q /\ forall f, E q f = E[s ~ p](f s - t s * (f s - f z)).
  Proof.
    intros t_range. set (q := draw s <- p; coin (t s) z s).
    assert (q_mean : forall f, E q f = E[s ~ p](f s - t s * (f s - f z))).
    { intros f. unfold q. rewrite E_bind. apply E_ext; intros s. rewrite E_coin by easy. ring. }
    exists q. split; [| exact q_mean]. set (sign := fun s => if Rcase_abs (q s - p s) then -1 else 1).
    unfold TV. transitivity (1 / 2 * (E q sign - E p sign)).
    - unfold total_variation. monotone. rewrite !E_as_sum, <- sum_minus. apply sum_le; intros s _.
      unfold sign, Rabs. destruct Rcase_abs; lra.
    - rewrite q_mean, <- E_minus, <- E_scale. apply E_le; intros s. specialize (t_range s).
      unfold sign. do 2 destruct Rcase_abs; lra.
  Qed.

  Lemma Var_in_ball {sigma p q} f : TV sigma p q -> Var p f <= Var q f + sigma * span f ^ 2.
  Proof.
    intros q_in. assert (square_range : forall s, 0 <= (f s - E q f) ^ 2 <= span f ^ 2).
    { intros s. split; [positivity |]. apply pow_maj_Rabs, Rabs_le_iff. unfold span.
      generalize (between_extremes f s), (E_range q (between_extremes f)). lra. }
    generalize (E_gap_in_ball q_in square_range), (Var_le_about p (E q f) f). unfold Var at 3. lra.
  Qed.
End Distance.

Section Dual.
  Context {S : finite} (sigma : R) (sigma_nonneg : 0 <= sigma) (p : distr S) (V : S -> R).
  Let dual alpha := E p (clip V alpha) - sigma * (alpha - minimum V).

  Lemma tv_dual_le alpha : minimum V <= alpha -> dual alpha <= worst (TV sigma) p V.
  Proof.
    intros alpha_ge. apply (le_worst (TV_centred sigma sigma_nonneg)); intros q q_in.
    generalize (E_gap_in_ball q_in (clip_range V (minimum_le V) alpha_ge)).
    generalize (E_le q (clip V alpha) V (fun s => Rmin_l _ _)). unfold dual. lra.
  Qed.

  (** The top mass [sigma] of [p] ends at some entry of [V], unless it is all the mass. *)
  Lemma upper_quantile : exists x,
    Pr[s ~ p](V x < V s) <= sigma /\ (V x = minimum V \/ sigma <= Pr[s ~ p](V x <= V s)).
  Proof.
    destruct (least_where V (fun x => Pr[s ~ p](V x < V s) <= sigma) (argmax V)) as (x & light & least).
    { apply E_at_most; intros s. generalize (argmax_spec V s). case_indicators; lra. }
    exists x. split; [exact light |]. destruct (minimum_attained V) as [z z_least].
    destruct (minimum_le V x) as [above | at_bottom]; [right | now left].
    destruct (least_where (fun s => - V s) (fun s => V s < V x) z) as (y & below & next); [lra |].
    transitivity Pr[s ~ p](V y < V s).
    - apply Rnot_lt_le; intros y_light%Rlt_le%least. lra.
    - apply E_le; intros s. specialize (next s). case_indicators; lra.
  Qed.

  Lemma top_share : exists x t,
    (forall s, 0 <= t s <= 1 /\ (V x < V s -> t s = 1) /\ (V s < V x -> t s = 0)) /\
    E p t <= sigma /\ (V x = minimum V \/ E p t = sigma).
  Proof.
    destruct upper_quantile as (x & light & heavy).
    set (above := Pr[s ~ p](V x < V s)) in *. set (from := Pr[s ~ p](V x <= V s)) in *.
    assert (exists u, 0 <= u <= 1 /\ (1 - u) * above + u * from <= sigma /\
              (V x = minimum V \/ (1 - u) * above + u * from = sigma)) as (u & u_range & total).
    { destruct heavy as [at_bottom | heavy]; [exists 0; lra |].
      destruct light as [light | full]; [| exists 0; lra].
      exists ((sigma - above) / (from - above)). repeat split; [positivity | clear_denominators; lra | ..].
      all: right; field; lra. }
    exists x, (fun s => (1 - u) * indicator (V x < V s) + u * indicator (V x <= V s)).
    split; [intros s; case_indicators; lra | now rewrite E_plus, !E_scale].
  Qed.

  (** Send the top mass [sigma] to the worst state. *)
  Theorem tv_worst_row : exists q x, TV sigma p q /\ E q V = worst (TV sigma) p V /\ E q V = dual (V x).
  Proof.
    destruct top_share as (x & t & shares & within & spent), (minimum_attained V) as [z z_least].
    destruct (divert p z t) as (q & q_in & q_mean); [apply shares |].
    assert (in_ball : TV sigma p q) by (unfold TV in *; lra).
    assert (meets_dual : E q V = dual (V x)).
    { rewrite q_mean, (E_ext _ _ (fun s => clip V (V x) s - (V x - V z) * t s)), E_minus, E_scale.
      - unfold dual. rewrite <- z_least. destruct spent as [-> | ->]; ring.
      - intros s. destruct (shares s) as (_ & all & none). unfold clip, Rmin.
        destruct Rle_dec as [[below | ->] | above]; [rewrite none | | rewrite all]; lra. }
    exists q, x. generalize (worst_le p q V in_ball), (tv_dual_le (V x) (minimum_le V x)). intuition lra.
  Qed.

  Corollary tv_dual_attained : exists x, worst (TV sigma) p V = dual (V x).
  Proof. destruct tv_worst_row as (q & x & _ & <- & meets_dual). now exists x. Qed.
End Dual.

(** Apart from a term that all rows share, the worst mean moves by only [1 - sigma] times as much as [V]. *)
Lemma tv_shift {S : finite} sigma (p : distr S) V W c : 0 <= sigma <= 1 -> (forall s, V s <= W s + c) ->
  worst (TV sigma) p V - sigma * minimum V <= worst (TV sigma) p W - sigma * minimum W + (1 - sigma) * c.
Proof.
  intros [sigma_nonneg sigma_le] V_le. destruct (tv_dual_attained sigma sigma_nonneg p V) as [x ->].
  set (level := Rmax (V x - c) (minimum W)).
  assert (clip_le : forall s, clip V (V x) s <= clip W level s + (V x - level)).
  { intros s. generalize (V_le s), (minimum_le W s). unfold clip, level, Rmax, Rmin.
    repeat destruct Rle_dec; lra. }
  generalize (tv_dual_le sigma sigma_nonneg p W level (Rmax_r _ _)), (E_shift p _ _ _ clip_le).
  assert (V x - c <= level) by apply Rmax_l. nra.
Qed.
