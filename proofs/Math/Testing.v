(** Data with little information cannot identify their law: Pinsker's, the two-point and Fano's bounds. *)
From Coq Require Import Classical_Prop.
From Thesis Require Export Math.Exponential Math.Learners.

(** Pinsker's inequality: take a multiple of the test for [F], and apply Hoeffding's lemma. *)
Theorem pinsker {X} {p q : distr X} {D} test :
  kl_le p q D -> (forall x, 0 <= test x <= 1) -> 2 * (E p test - E q test) ^ 2 <= D.
Proof.
  intros close test_range. set (l := 4 * (E p test - E q test)).
  specialize (close (fun x => l * (test x - E q test))). cbv beta in close.
  pose proof (ln_le _ _ (mean_exp_pos q _) (mgf_hoeffding q test 0 1 l test_range)) as hoeffding.
  rewrite ln_exp in hoeffding. rewrite E_scale, E_minus, E_const in close. unfold l in *. lra.
Qed.

Lemma entropy_le_ln_2 e : 0 < e < 1 -> - ln 2 <= e * ln e + (1 - e) * ln (1 - e).
Proof.
  intros e_range. generalize (entropy_young e (1 / 2) 0), (entropy_young (1 - e) (1 / 2) 0).
  rewrite exp_0, !ln_div, ln_1 by lra. lra.
Qed.

(** The bound of Bretagnolle and Huber. [test x] is the chance of answering [q] on the data [x]. *)
Theorem two_point_test {X} {p q : distr X} {D} test :
  kl_le p q D -> (forall x, 0 <= test x <= 1) -> exp (- D) / 4 <= Rmax (E p test) (1 - E q test).
Proof.
  intros close test_range. set (e := exp (- D) / 4). assert (e_range : 0 < e <= 1 / 4).
  { pose proof (kl_nonneg close) as D_nonneg. unfold e. split; [positivity | rewrite <- exp_0; monotone]. }
  apply Rnot_lt_le; intros [p_small q_small]%Rmax_Rlt.
  pose proof (E_range q test_range) as q_range. set (odds := (1 - e) / e).
  assert (odds_large : 1 < odds) by (unfold odds; clear_denominators; lra).
  pose proof (kl_test test (- ln odds) (ln odds) close test_range) as bound.
  rewrite exp_Ropp, exp_ln in bound by lra. set (mean := E q test * / odds + _) in bound.
  assert (mean_eq : mean = 1 - (e - (1 - E q test)) * ((1 - 2 * e) / (e * (1 - e)))).
  { unfold mean, odds. field. lra. }
  assert (mean_pos : 0 < mean) by (unfold mean; fold (E q test / odds); positivity).
  assert (ln_mean : ln mean <= 0).
  { rewrite <- ln_1. monotone. enough (0 <= (e - (1 - E q test)) * ((1 - 2 * e) / (e * (1 - e)))) by lra.
    positivity. }
  assert (ln_e : ln e = - D - 2 * ln 2).
  { unfold e. replace 4 with (2 * 2) by ring. rewrite ln_div, ln_exp, ln_mult by positivity. ring. }
  assert (slope : (1 - 2 * e) * ln odds < D).
  { apply ln_pos in odds_large. clear - bound ln_mean odds_large p_small. nra. }
  unfold odds in slope. rewrite ln_div in slope by lra.
  generalize (entropy_le_ln_2 e), (ln_le_tangent (1 - e)). lra.
Qed.

(** If no output suits both laws of the data, every learner often fails under one of them. *)
Theorem two_point {X Y} (data : bool -> distr X) (fails : bool -> Y -> Prop) (learn : learner X Y) D :
  kl_le (data false) (data true) D -> (forall y, fails false y \/ fails true y) ->
  exists theta, exp (- D) / 4 <= Pr_output (data theta) learn (fails theta).
Proof.
  intros close exclusive.
  destruct (proj1 (Rmax_Rle _ _ _) (two_point_test _ close (fun x => chance_range (learn x) (fails false))))
    as [errs | errs]; [now exists false | exists true].
  etransitivity; [exact errs |]. rewrite <- (E_const (data true) 1), <- E_minus. apply E_le; intros x.
  generalize (chance_either (learn x) _ _ exclusive). lra.
Qed.

Corollary two_point_eighth {X Y} (data : bool -> distr X) (fails : bool -> Y -> Prop) (learn : learner X Y) :
  kl_le (data false) (data true) (ln 2) -> (forall y, fails false y \/ fails true y) ->
  exists theta, Pr_output (data theta) learn (fails theta) >= 1 / 8.
Proof.
  intros close exclusive. destruct (two_point data fails learn _ close exclusive) as [theta errs].
  exists theta. rewrite exp_Ropp, exp_ln in errs; lra.
Qed.

Lemma below_average {I} (keys : list I) f c :
  0 < #|keys| -> sum keys f <= #|keys| * c -> exists i, In i keys /\ f i <= c.
Proof.
  intros nonempty total. apply NNPP; intros none. destruct keys as [| i keys]; [cbn in nonempty; lra |].
  assert (above : for_all j in i :: keys, c < f j) by (intros j j_in; apply Rnot_le_lt; eauto).
  assert (rest : \sum_(j in keys) c <= sum keys f) by (apply sum_le; auto using Rlt_le with datatypes).
  rewrite <- sum_const in total. cbn [sum] in total. specialize (above i (in_eq _ _)). lra.
Qed.

(** Fano's inequality. [guess i x] is the chance of answering [i] on the data [x]. *)
Theorem fano_test {I X} (keys : list I) (data : I -> distr X) (centre : distr X) (guess : I -> X -> R) D :
  0 < #|keys| -> (for_all i in keys, kl_le (data i) centre D) ->
  (forall i x, 0 <= guess i x <= 1) -> (forall x, \sum_(i in keys) guess i x <= 1) ->
  exists i, In i keys /\ E (data i) (guess i) * ln #|keys| <= D + ln 2.
Proof.
  intros nonempty close guess_range exclusive.
  destruct (below_average keys (fun i => #|keys| * E centre (guess i)) 1 nonempty) as (i & i_in & rare).
  { rewrite sum_scale, <- E_sum. monotone. now apply E_at_most. }
  exists i. split; [exact i_in |]. pose proof (E_range centre (guess_range i)) as mean_range.
  pose proof (kl_test (guess i) (ln #|keys|) 0 (close i i_in) (guess_range i)) as bound.
  rewrite exp_ln, exp_0, Rmult_0_r, Rplus_0_r in bound by lra.
  etransitivity; [exact bound |]. apply Rplus_le_compat_l, ln_le; nra.
Qed.

(** If no output suits two of the laws, then under one of them a learner seldom succeeds. *)
Theorem fano {I X Y} (keys : list I) (data : I -> distr X) (centre : distr X) (fails : I -> Y -> Prop)
    (learn : learner X Y) D :
  0 < #|keys| -> NoDup keys -> (for_all i in keys, kl_le (data i) centre D) ->
  (for_all i in keys, for_all j in keys, i <> j -> forall y, fails i y \/ fails j y) ->
  exists i, In i keys /\ (1 - Pr_output (data i) learn (fails i)) * ln #|keys| <= D + ln 2.
Proof.
  intros nonempty keys_distinct close exclusive.
  destruct (fano_test keys data centre (fun i x => 1 - learn x (fails i)) D nonempty close)
    as (i & i_in & bound).
  - intros i x. generalize (chance_range (learn x) (fails i)). lra.
  - intros x. now apply chance_exclusive.
  - exists i. now rewrite E_minus, E_const in bound.
Qed.

Lemma likely_exists {X} (d : distr X) risk P : likely d risk P -> risk < 1 -> exists x, P x.
Proof.
  unfold likely. intros P_likely risk_small. apply NNPP; intros none. enough (Pr d P <= 0) by lra.
  apply E_at_most; intros x. case_indicators; [destruct none; eauto | lra].
Qed.

(** Greedy packing: if a random point is far from any given one but for the chance [e], then [1 / e] points
    are far from each other. *)
Theorem packing {X} (d : distr X) (far : X -> X -> Prop) e :
  0 < e -> (forall x, ~ far x x) -> (forall x y, far x y -> far y x) -> (forall x, likely d e (far x)) ->
  exists code, NoDup code /\ 1 <= #|code| * e /\ for_all x in code, for_all y in code, x <> y -> far x y.
Proof.
  intros e_pos irreflexive symmetric mostly_far.
  assert (rounds : forall n : nat, exists code, NoDup code /\ Rmin (n * e) 1 <= #|code| * e /\
                   for_all x in code, for_all y in code, x <> y -> far x y).
  { induction n as [| n (code & no_repeat & size & apart)].
    - exists []. split; [constructor | split; [apply Rmin_l | easy]].
    - destruct (Rle_dec 1 (#|code| * e)) as [done | room].
      + exists code. repeat split; auto. etransitivity; [apply Rmin_r | exact done].
      + destruct (likely_exists _ _ _ (union_bound code (fun _ => e) far (fun x _ => mostly_far x)))
          as [y y_far].
        { rewrite sum_const. lra. }
        exists (y :: code). repeat split.
        * constructor; [| exact no_repeat]. now intros y_in%y_far%irreflexive.
        * cbn [length]. rewrite !S_INR. revert size. unfold Rmin. repeat destruct Rle_dec; lra.
        * intros x [<- | x_in] z [<- | z_in]; auto. easy. }
  destruct (archimed_cor1 e e_pos) as (n & enough_rounds & n_pos%lt_0_INR).
  destruct (rounds n) as [code found]. exists code. rewrite Rmin_right in found; [exact found |].
  rewrite <- (Rinv_r n) by lra. monotone.
Qed.
