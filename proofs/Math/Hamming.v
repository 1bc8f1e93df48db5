(** Many strings of bits that are far apart: the bound of Gilbert and Varshamov. *)
From Thesis Require Export Math.Testing.

Definition hamming {I} (places : list I) (x y : I -> bool) : R := \sum_(i in places) indicator (x i <> y i).

Lemma hamming_sym {I} (places : list I) x y : hamming places x y = hamming places y x.
Proof. apply sum_ext; intros i _. case_indicators; intuition congruence. Qed.

Section RandomString.
  Context {I : Type} (x : I -> bool).
  Let random (places : list I) := independent false places (fun _ => coin (1 / 2) true false).

  (** Hoeffding's lemma, one place at a time. *)
  Lemma mgf_hamming places :
    NoDup places -> E[y ~ random places](exp (- hamming places x y)) <= exp (- 3 / 8 * #|places|).
  Proof.
    unfold random.
    induction 1 as [| i places i_new _ IH]; cbn [independent]; [rewrite E_certainly; cbn; monotone |].
    rewrite E_pair. cbn [length]. rewrite S_INR, Rplus_comm, Rmult_plus_distr_l, exp_plus.
    etransitivity; [| apply Rmult_le_compat_l, IH; positivity]. rewrite <- E_scale. apply E_le; intros y.
    assert (split_off : forall b, - hamming (i :: places) x (update y i b)
      = - indicator (x i <> b) + - hamming places x y).
    { intros b. unfold hamming. cbn [sum]. rewrite update_same, Ropp_plus_distr. do 2 f_equal.
      apply sum_ext; intros j j_in. rewrite update_other; congruence. }
    rewrite E_coin, !split_off, !exp_plus, <- !Rmult_assoc, <- Rmult_plus_distr_r by lra. monotone_step.
    replace (- 3 / 8 * 1) with (1 / 2 * -1 + (-1) ^ 2 / 8) by field.
    etransitivity; [| apply exp_hoeffding; lra].
    destruct (x i); case_indicators; try congruence; rewrite Ropp_0, exp_0; change (- (1)) with (-1); lra.
  Qed.

  Lemma random_is_far places :
    NoDup places ->
    likely (random places) (exp (- (#|places| / 8))) (fun y => #|places| / 4 <= hamming places x y).
  Proof.
    intros mgf%mgf_hamming. unfold likely.
    transitivity E[y ~ random places](1 - exp (#|places| / 4) * exp (- hamming places x y)).
    - rewrite E_minus, E_const, E_scale.
      replace (- (#|places| / 8)) with (#|places| / 4 + - 3 / 8 * #|places|) by field.
      rewrite exp_plus. apply Rplus_le_compat_l, Ropp_le_contravar. monotone.
    - apply E_le; intros y. rewrite <- exp_plus. set (z := _ + _).
      generalize (exp_pos z), (exp_ineq1_le z). unfold z. case_indicators; lra.
  Qed.
End RandomString.

Theorem gilbert_varshamov {I} (places : list I) : NoDup places -> 0 < #|places| ->
  exists code, NoDup code /\ exp (#|places| / 8) <= #|code| /\
    for_all x in code, for_all y in code, x <> y -> #|places| / 4 <= hamming places x y.
Proof.
  intros places_distinct nonempty.
  edestruct @packing with (4 := fun x : I -> bool => random_is_far x places places_distinct)
    as (code & no_repeat & size & apart).
  - positivity.
  - intros x. unfold hamming. rewrite sum_zero; [lra |]. intros i _.
    now case_indicators.
  - intros x y. now rewrite hamming_sym.
  - exists code. repeat split; auto. rewrite exp_Ropp in size.
    apply (Rmult_le_reg_r (/ exp (#|places| / 8))); [apply Rinv_0_lt_compat | rewrite Rinv_r]; positivity.
Qed.
