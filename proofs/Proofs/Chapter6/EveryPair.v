(** No sampler avoids the factor [S A]. *)
From Coq Require Import Classical_Prop FunctionalExtensionality.
From Thesis Require Import Math.Laws Math.Stopping Proofs.Chapter6.Theorem13 Statements.Chapter6.EveryPair.

Lemma coin_kl_pos p q : 0 < q < p -> p < 1 -> 0 < coin_kl q p.
Proof.
  intros q_range p_small.
  assert (test_range : forall b : bool, 0 <= (if b then 1 else 0) <= 1) by (intros [|]; lra).
  pose proof (pinsker _ (kl_coin q p true false ltac:(lra) ltac:(lra)) test_range) as bound.
  rewrite !E_coin in bound by lra. nra.
Qed.

Section OneCopy.
  Context {S A : finite} (two_actions : 2 <= #|A|) (p q : R) (q_range : 0 < q < p) (p_small : p < 1).
  Context (phi : S -> A) (k : S) (k_copy : k <> second S).
  Context (ask : answers S A -> distr (option (S * A))) (n : nat).

  (** [names a past] is the chance that the learner's policy favours [a] at the copy [k]. *)
  Context (names : A -> answers S A -> R) (names_range : forall a past, 0 <= names a past <= 1).
  Hypothesis names_one : forall past, \sum_(a in A) names a past <= 1.

  Definition at_copy (x : S * A) : R := indicator (fst x = k).
  Definition quota : R := #|A| / (8 * coin_kl q p).
  Let run P := inquiry P (halted ask at_copy quota) n [].
  Let world a := copies_kernel p q (update phi k a).

  (** The world in which the copy [k] has no better action. *)
  Let blank s a := if same s k then coin q (second S) s else copies_kernel p q phi s a.
  Let price a (x : S * A) := coin_kl q p * (at_copy x * indicator (snd x = a)).

  Lemma kl_blank best s a : kl_le (blank s a) (world best s a) (price best (s, a)).
  Proof.
    unfold blank, world, copies_kernel, price, at_copy, update. cbn [fst snd].
    destruct (classic (s = k)) as [-> | other]; [rewrite !if_same | rewrite !(if_differ s k) by exact other].
    - rewrite if_differ by exact k_copy. case_indicators; try easy.
      all: eapply kl_weaken; [apply kl_refl || (apply kl_coin; lra) | lra].
    - apply (kl_weaken (kl_refl _)). case_indicators; lra || easy.
  Qed.

  (** Pinsker's inequality, with [x <= 1 / 8 + 2 x^2] in place of its square root. *)
  Lemma hardly_likelier a : E[r ~ run (world a)](names a (fst r))
    <= 1 / 8 + E[r ~ run blank](names a (fst r) + bill (price a) (fst r)).
  Proof.
    pose proof (kl_inquiry _ _ (halted ask at_copy quota) _ (kl_blank a) n []) as close.
    apply (fun close => pinsker _ close (fun r => names_range a (fst r))) in close.
    rewrite E_plus. fold (run blank) (run (world a)) in close. change (bill (price a) []) with 0 in close.
    set (there := E (run (world a)) _) in *. set (here := E[r ~ run blank](names a (fst r))) in *.
    generalize (pow2_ge_0 (there - here - 1 / 4)). lra.
  Qed.

  Lemma halted_often_wrong : \sum_(a in A) E[r ~ run (world a)](names a (fst r)) <= 3 / 4 * #|A|.
  Proof.
    pose proof (coin_kl_pos p q q_range p_small) as kl_pos.
    etransitivity; [apply sum_le; intros a _; apply hardly_likelier |]. rewrite sum_plus, sum_const, <- E_sum.
    enough (E[r ~ run blank](\sum_(a in A) (names a (fst r) + bill (price a) (fst r))) <= 1 + #|A| / 8)
      by lra.
    transitivity E[r ~ run blank](1 + coin_kl q p * bill at_copy (fst r)).
    - apply E_le; intros r. rewrite sum_plus. apply Rplus_le_compat; [apply names_one | apply Req_le].
      unfold bill, price. rewrite sum_swap, <- sum_scale. apply sum_ext; intros x _.
      now rewrite sum_scale, (sum_single (snd (fst x)) (fun _ => at_copy (fst x))).
    - rewrite E_plus, E_const, E_scale.
      replace (#|A| / 8) with (coin_kl q p * quota) by (unfold quota; field; lra).
      monotone. apply halted_bill. change (0 <= quota). unfold quota. positivity.
  Qed.

  Theorem copy_costs success :
    (forall a, success <= E[r ~ inquiry (world a) ask n []](names a (fst r))) ->
    #|A| * (quota * (success - 3 / 4))
      <= \sum_(a in A) E[r ~ inquiry (world a) ask n []](bill at_copy (fst r)).
  Proof.
    intros succeeds. pose proof (coin_kl_pos p q q_range p_small) as kl_pos.
    assert (quota_pos : 0 < quota) by (unfold quota; positivity). set (draws := sum _ _).
    enough (#|A| * success - / quota * draws <= 3 / 4 * #|A|).
    { replace draws with (quota * (/ quota * draws)) by (field; lra). clearbody draws. nra. }
    etransitivity; [| apply halted_often_wrong]. unfold draws.
    rewrite <- sum_const, <- sum_scale, <- sum_minus.
    apply sum_le; intros a _. etransitivity; [| apply halted_succeeds; auto].
    - rewrite E_minus, E_scale. specialize (succeeds a). lra.
    - intros x. unfold at_copy. case_indicators; lra.
  Qed.
End OneCopy.

(** Draw the better actions independently and uniformly: redrawing one of them changes nothing. *)
Lemma sum_over_copies {S A : finite} (draws : (S -> A) -> S -> R) (least : S -> R) budget :
  (forall phi, sum S (draws phi) <= budget) ->
  (forall phi k, #|A| * least k <= \sum_(a in A) draws (update phi k a) k) -> sum S least <= budget.
Proof.
  intros total each_copy. set (any := uniform (first A) (others A)).
  set (prior := independent (first A) S (fun _ => any)).
  transitivity E[phi ~ prior](sum S (draws phi)); [| now apply E_at_most]. rewrite E_sum.
  apply sum_le; intros k k_in.
  unfold prior. rewrite <- (independent_change _ _ (fun _ => any) _ k any (fun a _ => a)); try easy.
  - apply E_at_least; intros phi. unfold any. rewrite E_uniform. fold (elements A).
    specialize (each_copy phi k).
    clear_denominators. lra.
  - apply distinct.
  - intros f. apply E_const.
Qed.

Section AllCopies.
  Context {S A : finite} {U : ball S} {gamma epsilon p q p_low q_low leak : R}.
  Hypotheses (two_states : 2 <= #|S|) (two_actions : 2 <= #|A|) (q_range : 0 < q < p) (p_small : p < 1).
  Hypotheses (ball_lowers : lowered U p q p_low q_low leak) (costly : decisive A U gamma epsilon p q).
  Variable M : (S -> A) -> mdp S A gamma.
  Hypothesis copies : forall phi, reward (M phi) = escape_reward /\ kernel (M phi) = copies_kernel p q phi.
  Variables (ask : answers S A -> distr (option (S * A))) (learn : learner (answers S A) (policy S A))
    (budget : R).
  Let run phi n := inquiry (kernel (M phi)) ask n [].
  Let misses phi pi := exists s, robust_V_star U (M phi) s - robust_value U (M phi) pi s > epsilon.
  Hypothesis reliable :
    forall phi n, E[r ~ run phi n](if snd r then learn (fst r) (misses phi) else 0) <= 1 / 8.
  Hypothesis frugal : forall phi n, E[r ~ run phi n](#|fst r|) <= budget.
  Let names k a past := 1 - learn past (fun pi => pi k a <= 1 / 2).

  Lemma names_the_best phi k (n : nat) : k <> second S -> 0 < n ->
    7 / 8 - budget / n <= E[r ~ run phi n](names k (phi k) (fst r)).
  Proof.
    intros k_copy n_pos. pose proof (seldom_unfinished (kernel (M phi)) ask n [] n ltac:(cbn; lra)) as markov.
    assert (unfinished : E[r ~ run phi n](if snd r then 0 else 1) <= budget / n).
    { generalize (frugal phi n). unfold run. intros few. clear_denominators. lra. }
    transitivity E[r ~ run phi n](1 - (if snd r then learn (fst r) (misses phi) else 0)
      - (if snd r then 0 else 1)).
    - rewrite !E_minus, E_const. specialize (reliable phi n). lra.
    - apply E_le; intros [past [|]]; unfold names; cbn [fst snd].
      + enough (learn past (fun pi => pi k (phi k) <= 1 / 2) <= learn past (misses phi)) by lra.
        apply chance_monotone; intros pi wrong. exists k. destruct (copies phi) as [reward_eq kernel_eq].
        now apply (every_copy_counts two_states ball_lowers reward_eq kernel_eq).
      + generalize (chance_range (learn past) (fun pi => pi k (phi k) <= 1 / 2)). lra.
  Qed.

  Lemma budget_for_rounds (n : nat) : 0 < n -> (#|S| - 1) * (@quota A p q * (1 / 8 - budget / n)) <= budget.
  Proof.
    intros n_pos. set (each := _ * (_ - budget / n)).
    replace (_ * each) with (\sum_(k in S) (each - each * indicator (second S = k)))
      by (rewrite sum_minus, sum_const, (sum_single (second S) (fun _ => each)); ring).
    apply (sum_over_copies (fun phi k => E[r ~ run phi n](bill (at_copy k) (fst r)))).
    - intros phi. etransitivity; [| apply (frugal phi n)]. rewrite <- E_sum. apply E_le; intros r.
      unfold bill. rewrite sum_swap, <- (Rmult_1_r #|fst r|), <- sum_const. apply sum_le; intros x _.
      rewrite <- (sum_single (fst (fst x)) (fun _ => 1)). apply sum_le; intros k _. unfold at_copy. lra.
    - intros phi k. case_indicators.
      + transitivity 0; [lra |]. apply sum_nonneg; intros a _. apply E_at_least; intros r.
        apply bill_nonneg; intros x. unfold at_copy. case_indicators; lra.
      + unfold run. erewrite sum_ext by (intros a _; now rewrite (proj2 (copies _))).
        etransitivity; [| apply copy_costs with (names := names k) (success := 7 / 8 - budget / n); auto].
        * unfold each. lra.
        * intros a past. generalize (chance_range (learn past) (fun pi => pi k a <= 1 / 2)). unfold names.
          lra.
        * intros past. apply chance_exclusive; [apply distinct |]. intros a _ b _ differ pi.
          generalize (masses_of_two (pi k) a b differ). lra.
        * intros a. generalize (names_the_best (update phi k a) k n). unfold run.
          rewrite update_same, (proj2 (copies _)). auto.
  Qed.

  Lemma budget_large : (#|S| - 1) * #|A| / (64 * coin_kl q p) <= budget.
  Proof.
    pose proof (coin_kl_pos p q q_range p_small) as kl_pos. set (total := (#|S| - 1) * @quota A p q).
    assert (total_pos : 0 < total) by (unfold total, quota; positivity).
    assert (budget_nonneg : 0 <= budget).
    { etransitivity; [| apply (frugal (fun _ => first A) 0%nat)]. apply E_at_least; intros r. positivity. }
    replace (_ / _) with (total / 8) by (unfold total, quota; field; lra).
    apply le_of_le_plus_small; intros e e_pos.
    destruct (archimed_cor1 (e / (total * (budget + 1)))) as (n & n_large & n_pos%lt_0_INR); [positivity |].
    assert (slack : total * budget * / n <= total * (budget + 1) * (e / (total * (budget + 1)))).
    { pose proof (Rinv_0_lt_compat _ n_pos) as inverse_pos. monotone. }
    replace (_ * (e / _)) with e in slack by (field; lra). generalize (budget_for_rounds n n_pos).
    unfold total in *. lra.
  Qed.
End AllCopies.

Lemma copies_need_draws (S A : finite) gamma sigma epsilon U p q D (M : (S -> A) -> mdp S A gamma) :
  2 <= #|S| -> 2 <= #|A| -> 0 < sigma -> 0 < q < p -> p < 1 ->
  U = ChiSquare sigma \/ (U = TV sigma /\ sigma <= q) ->
  decisive A U gamma epsilon p q -> coin_kl q p <= D ->
  (forall phi, reward (M phi) = escape_reward /\ kernel (M phi) = copies_kernel p q phi) ->
  needs_draws U M epsilon ((#|S| - 1) * #|A| / (64 * D)).
Proof.
  intros two_states two_actions sigma_pos q_range p_small which costly close copies ask learn budget run
    misses reliable frugal.
  pose proof (coin_kl_pos p q q_range p_small) as kl_pos.
  transitivity ((#|S| - 1) * #|A| / (64 * coin_kl q p)); [monotone |].
  assert (exists p_low q_low leak, lowered U p q p_low q_low leak) as (p_low & q_low & leak & ball_lowers).
  { destruct which as [-> | [-> sigma_small]]; do 3 eexists; [apply ChiSquare_lowered | apply TV_lowered];
      lra. }
  exact (budget_large two_states two_actions q_range p_small ball_lowers costly M copies ask learn budget
    reliable frugal).
Qed.

Theorem book_6_c : Statements.proposition_6_c.
Proof.
  intros S A gamma sigma epsilon hard two_states two_actions sigma_pos. split; [| split].
  - intros U p q q_range p_small which costly M.
    apply (copies_need_draws S A gamma sigma); auto using Rle_refl.
  - intros c_0 m p c_range sigma_small gamma_range epsilon_range M.
    destruct (book_6_j S A gamma sigma epsilon c_0) as (q_range & p_small & costly & _ & close); auto.
    pose proof (Rmax_r (1 - gamma) sigma) as m_large. fold m p in q_range, p_small, costly, close, m_large.
    replace (_ / (2 ^ 17 * _ * _ * _)) with
      ((#|S| - 1) * #|A| / (64 * (2048 * (1 - gamma) ^ 2 * m * epsilon ^ 2 / c_0)))
      by (field; lra).
    apply (copies_need_draws S A gamma sigma); auto; [lra | right; easy].
  - intros q gamma_range epsilon_range M.
    destruct (book_6_k S A gamma sigma epsilon) as (q_range & p_small & costly & close); auto.
    fold q in q_range, p_small, costly, close.
    replace (_ / (5000 * _ * _)) with
      ((#|S| - 1) * #|A| / (64 * (5000 / 64 * (1 - gamma) ^ 4 * epsilon ^ 2 / sigma))) by (field; lra).
    apply (copies_need_draws S A gamma sigma); auto. set (p := q + _) in *.
    pose proof (kl_nonneg (kl_coin p q true false ltac:(lra) ltac:(lra))) as other_way.
    transitivity (69 * (1 - gamma) ^ 4 * epsilon ^ 2 / sigma); monotone.
Qed.

(** With one copy and two actions, the accuracy [1 / 100] takes over a thousand draws. *)
Example book_6_c_witness : exists M :
  (two -> two) -> mdp two two (3 / 4), needs_draws (ChiSquare 1) M (1 / 100) 1024.
Proof.
  assert (gamma_range : 0 <= 3 / 4 < 1) by lra.
  eexists (fun phi => escape gamma_range (copies_kernel _ _ phi)).
  destruct (book_6_c two two (3 / 4) 1 (1 / 100)) as (_ & _ & hard); rewrite ?size_two in *; try lra.
  replace 1024 with (1 * (2 - 1) * 2 / (5000 * (1 - 3 / 4) ^ 4 * (1 / 100) ^ 2)) by lra. apply hard; try lra.
  split; reflexivity.
Qed.
