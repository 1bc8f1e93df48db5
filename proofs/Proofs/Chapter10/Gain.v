(** Theorem 10.I: pool the rounds, and draw one in proportion to its wealth. *)
From Thesis Require Import Proofs.Chapter10.Round Statements.Chapter10.Gain.

Lemma E_in_proportion {X} (w : X -> R) f xs : (forall x, 0 < w x) ->
  sum xs w * E (in_proportion w xs) f = \sum_(x in xs) w x * f (Some x).
Proof.
  intros w_pos. induction xs as [| x xs IH]; cbn [in_proportion sum]; [ring |].
  assert (rest_nonneg : 0 <= sum xs w) by (apply sum_nonneg; intros y _; apply Rlt_le, w_pos).
  specialize (w_pos x). rewrite E_bind, E_coin, E_certainly, <- IH; [field; lra |].
  split; [positivity | clear_denominators; lra].
Qed.

Section Pool.
  Context {S A Dice Label : Type} (goal : objective).
  Local Notation round := (round S A Dice Label).

  (** A round is drawn with a false claim only as often as its wealth at the truth allows. *)
  Lemma false_draws (gain : round -> R) rounds theta total : 0 < total <= sum rounds (wealth theta) ->
    (for_all r in rounds, 0 < temperature (terms r)) ->
    1 - / total * \sum_(r in rounds) wealth (gain r) r
    <= Pr[drawn ~ in_proportion (wealth theta) rounds](exists r, drawn = Some r /\ theta <= gain r).
  Proof.
    intros enough warm. set (chance := Pr _ _). set (at_truth := \sum_(r in rounds) wealth (gain r) r).
    assert (chance_le : chance <= 1) by (apply E_at_most; intros drawn; case_indicators; lra).
    assert (missed : sum rounds (wealth theta) - at_truth <= sum rounds (wealth theta) * chance).
    { unfold chance, Pr, at_truth. rewrite E_in_proportion, <- sum_minus by (intros r; apply exp_pos).
      apply sum_le; intros r t_pos%warm. assert (0 < wealth (gain r) r) by apply exp_pos.
      unfold indicator.
      destruct (holds_spec (exists q, Some r = Some q /\ theta <= gain q)) as [| wrong]; [lra |].
      enough (wealth theta r <= wealth (gain r) r) by lra.
      assert (gain r < theta) by (apply Rnot_le_lt; eauto).
      apply exp_le, Rmult_le_compat_r; [now apply Rlt_le, Rinv_0_lt_compat | lra]. }
    apply (Rmult_le_reg_l total); [easy |]. replace (total * _) with (total - at_truth) by (field; lra). nra.
  Qed.

  Variable log : list (Label * (S * Dice * list (row S A Dice))).

  Lemma rounds_shape plans : (for_all p in plans, prudent goal p) -> likely (play_rounds goal log plans) 0
    (fun rounds => length rounds = length plans /\ for_all r in rounds, 0 < temperature (terms r)).
  Proof.
    induction plans as [| p plans IH]; intros careful; cbn [play_rounds fold_right];
      [now apply likely_certainly |].
    apply (likely_after (P := fun r : round => 0 < temperature (terms r))).
    - apply likely_image, likely_sure; intros dealt. apply (careful p (in_eq _ _)).
    - intros r t_pos.
      apply likely_image, (likely_impl (IH (fun q q_in => careful q (in_cons _ _ _ q_in)))); [lra |].
      intros rounds [size warm]. split; [cbn; congruence | intros q [<- | q_in]; auto].
  Qed.

  Lemma E_rounds f plans : E[rounds ~ play_rounds goal log plans](sum rounds f)
    = \sum_(p in plans) E[dealt ~ shuffle log](f (play_round goal p dealt)).
  Proof.
    induction plans as [| p plans IH]; cbn [play_rounds fold_right sum]; [now rewrite E_certainly |].
    rewrite E_pair. cbn [sum]. rewrite (E_ext _ _ _ (fun r => E_plus _ _ _)), E_plus, E_const, E_image, <- IH.
    f_equal. apply E_ext; intros dealt. apply E_const.
  Qed.
End Pool.

Theorem book_10_i : Statements.theorem_10_i.
Proof.
  intros S A Dice W goal T J behaviours plans threshold delta declared converges delta_pos some valid enough.
  pose (gain (r : round S A Dice _) := J (policy r) - behaviour_value W goal T (yardstick r)).
  assert (size_pos : 0 < #|plans|) by (destruct plans; [easy | positivity]).
  assert (fair : E[log ~ play_each W T behaviours](E[rounds ~ play_rounds goal log plans](
                   \sum_(r in rounds) wealth (gain r) r)) <= #|plans| * 1).
  { rewrite (E_ext _ _ _ (fun log => E_rounds goal log _ plans)), E_sum, <- sum_const.
    apply sum_le; intros p (careful & m_pos & n_pos & long)%valid.
    rewrite play_each_is_each, shuffle_each, <- (E_const (shuffle behaviours) 1).
    apply (E_le_sure (shuffle_sums behaviours)); intros order same_sums.
    specialize (same_sums (fun _ => 1)). rewrite !sum_const, !Rmult_1_r in same_sums.
    apply INR_eq in same_sums.
    rewrite <- play_each_is_each. apply book_10_h; auto. lia. }
  apply Rle_ge. unfold Pr. rewrite E_bind. set (total := #|plans| / delta) in *.
  assert (total_pos : 0 < total) by (unfold total; positivity).
  transitivity E[log ~ play_each W T behaviours](1 - / total *
    E[rounds ~ play_rounds goal log plans](\sum_(r in rounds) wealth (gain r) r)).
  - rewrite E_minus, E_const, E_scale.
    replace delta with (/ total * (#|plans| * 1)) at 1 by (unfold total; field; lra).
    apply Rinv_0_lt_compat in total_pos. nra.
  - apply E_le; intros log. rewrite <- E_scale, <- (E_const (play_rounds goal log plans) 1), <- E_minus.
    unfold certify_gain. rewrite E_in_turn.
    apply (E_le_sure (rounds_shape goal log plans (fun p p_in => proj1 (valid p p_in))));
      intros rounds [size warm].
    apply (false_draws gain); auto.
Qed.

(** Two rounds on a coin that no policy can improve. The threshold lets the first alone reach the wealth 2 /
    delta. *)
Example book_10_i_witness :
  let threshold rounds :=
    match rounds with r :: _ => margin r - temperature (terms r) * ln 40 | [] => 0 end in
  Pr[answer ~ draw log <- play_each toss 1 (repeat tosser 15);
              certify_gain plain_sum [toss_plan; toss_plan] threshold log](
    exists r, snd answer = Some r /\ fst answer <= 1 / 2 - behaviour_value toss plain_sum 1 (yardstick r))
  >= 1 - 1 / 20.
Proof.
  apply (book_10_i _ _ _ toss plain_sum 1%nat (fun _ => 1 / 2) _ _ _ _ toss_in_range toss_value);
    [lra | easy | |].
  - intros p [<- | [<- | []]]; (split; [apply toss_prudent | cbn; lia]).
  - intros [| r rest] size warm; [easy |]. specialize (warm r (in_eq _ _)).
    etransitivity; [| apply (term_le_sum _ _ r); [intros q _; apply Rlt_le, exp_pos | apply in_eq]].
    unfold wealth. replace (_ / temperature _) with (ln 40) by (field; lra). rewrite exp_ln; cbn; lra.
Qed.
