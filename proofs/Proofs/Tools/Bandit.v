(** Optimism and pessimism in a bandit. *)
From Thesis Require Import Definitions.Bandit Statements.Tools.Bandit Proofs.Tools.Concentration.

Section Counts.
  Context {A : finite}.
  Implicit Types (h : list (A * bool)) (a : A).

  Lemma pulls_cons x h a : pulls (x :: h) a = indicator (fst x = a) + pulls h a.
  Proof. reflexivity. Qed.

  Lemma pulls_count h a : exists n : nat, pulls h a = n /\ (n <= length h)%nat.
  Proof.
    induction h as [| x h (n & n_eq & n_le)]; [now exists 0%nat |]. rewrite pulls_cons, n_eq. cbn [length].
    case_indicators; [exists n.+1; rewrite S_INR | exists n]; split; lra || lia.
  Qed.

  Lemma pulls_nonneg h a : 0 <= pulls h a.
  Proof. destruct (pulls_count h a) as (n & -> & _). positivity. Qed.

  Lemma pulls_total h : \sum_(a in A) pulls h a = #|h|.
  Proof.
    unfold pulls. rewrite sum_swap, <- (Rmult_1_r #|h|), <- sum_const. apply sum_ext; intros x _.
    etransitivity; [| apply (mass_total (certainly (fst x)))]. apply sum_ext; intros a _. symmetry.
    apply E_certainly.
  Qed.

  Lemma interval_length L h a :
    0 < pulls h a -> best_case L h a - worst_case L h a = sqrt (2 * L / pulls h a).
  Proof.
    intros pulled. unfold best_case, worst_case, half_width. destruct Rle_dec; [lra |].
    replace (2 * L / _) with (2 ^ 2 * (L / (2 * pulls h a))) by (field; lra).
    rewrite sqrt_mult_alt, sqrt_pow2; lra.
  Qed.
End Counts.

(** The gambler bets on arm [a] in the rounds in which it is pulled, and sits out the others. *)
Lemma bet_on_arm {A : finite} (mu : A -> R) strategy a l L : 0 <= mu a <= 1 ->
  always (fun past => draw b <- strategy past; coin (mu b) (b, true) (b, false)) (exp (- L))
    (fun h => l * (wins h a - pulls h a * mu a) - l ^ 2 / 8 * pulls h a < L).
Proof.
  intros mu_range. apply ville_exp; [cbn; ring |]. intros past. rewrite E_bind. apply E_at_most; intros b.
  pose proof (proj1 (book_t_b two (coin (mu a) true false) heads) 0 1 l heads_range) as bet.
  rewrite !E_coin in bet by easy. unfold E, coin, wins, pulls; cbn [atoms sum fst snd].
  case_indicators;
    [subst b; rewrite Rmin_left, Rmax_right by lra | rewrite !Rplus_0_l, Rminus_diag_eq, exp_0; lra].
  etransitivity; [| exact bet]. cbn [heads]. rewrite Rplus_0_r. monotone.
Qed.

Theorem book_t_i : Statements.lemma_t_i.
Proof.
  intros A mu strategy T delta mu_range T_pos delta_range L. pose proof (card_ge_1 A) as A_pos.
  assert (L_pos : 0 < L) by (apply ln_pos; clear_denominators; nra).
  set (w := fun n : nat => sqrt (L / (2 * n))).
  pose proof (always_all A _ _ (fun a _ => always_all (range 1 T) _ _ (fun n _ => always_and
    (bet_on_arm mu strategy a (4 * w n) L (mu_range a)) (bet_on_arm mu strategy a (- 4 * w n) L
      (mu_range a))))) as bets.
  apply Rle_ge, always_until, (always_impl bets); clear bets.
  { unfold L. rewrite !sum_const, size_range, exp_neg_ln by positivity. apply Req_le. field. lra. }
  intros h poor short a. unfold worst_case, best_case, half_width. destruct Rle_dec as [_ | pulled]; [easy |].
  destruct (pulls_count h a) as (n & n_eq & n_le). assert (n_pos : 0 < n) by lra.
  destruct (poor a (complete A a) n) as [up down]; [apply in_range; apply (INR_lt 0) in n_pos; lia |].
  rewrite n_eq in *. fold (w n). assert (w_pos : 0 < w n) by (unfold w; positivity).
  assert (L_eq : L = 2 * n * w n ^ 2) by (unfold w; rewrite pow2_sqrt by positivity; field; lra).
  clear - up down w_pos n_pos L_eq. split; clear_denominators; apply (Rmult_le_reg_l (w n)); lra.
Qed.

Theorem book_t_k : Statements.theorem_t_k.
Proof.
  intros A mu strategy T delta mu_range T_pos delta_range L.
  apply Rle_ge, (likely_impl (Rge_le _ _ (book_t_i A mu strategy T delta mu_range T_pos delta_range)));
    [lra |].
  fold L. intros h inside%so_far_now a pulled. rewrite <- interval_length by easy.
  generalize (inside a), (inside (pessimist L h)), (argmax_spec (worst_case L h) a). unfold pessimist. lra.
Qed.

Section Optimist.
  Context {A : finite} (mu : A -> R) (L : R).
  Hypotheses (mu_range : forall a, 0 <= mu a <= 1) (L_pos : 0 < L).
  Let gap a := maximum mu - mu a.
  Let inside h := forall a, worst_case L h a <= mu a <= best_case L h a.

  Lemma gap_range a : 0 <= gap a <= 1.
  Proof. generalize (le_maximum mu a), (mu_range a), (mu_range (argmax mu)). unfold gap, maximum. lra. Qed.

  Lemma chosen_is_uncertain h : inside h -> pulls h (optimist L h) * gap (optimist L h) ^ 2 <= 2 * L.
  Proof.
    intros all_inside. set (a := optimist L h). destruct (pulls_nonneg h a) as [pulled | <-]; [| lra].
    transitivity (pulls h a * sqrt (2 * L / pulls h a) ^ 2).
    - pose proof (gap_range a) as gap_nonneg. monotone. rewrite <- interval_length by easy.
      generalize (all_inside a), (all_inside (argmax mu)), (argmax_spec (best_case L h) (argmax mu)).
      unfold gap, maximum, a, optimist. lra.
    - rewrite pow2_sqrt by positivity. apply Req_le. field. lra.
  Qed.

  Lemma few_bad_pulls T : likely (play mu (fun past => certainly (optimist L past)) T) 0 (fun h =>
    so_far inside h -> forall a, (pulls h a - 1) * gap a ^ 2 <= 2 * L).
  Proof.
    apply (process_invariant (fun _ h => so_far inside h -> forall a, (pulls h a - 1) * gap a ^ 2 <= 2 * L)).
    { intros _ a. unfold pulls. cbn [sum]. nra. }
    intros _ past IH. unfold likely, Pr. rewrite E_bind, E_certainly, E_coin by easy.
    assert (kept : forall won, so_far inside ((optimist L past, won) :: past) ->
      forall a, (pulls ((optimist L past, won) :: past) a - 1) * gap a ^ 2 <= 2 * L).
    { intros won [_ before] a. rewrite pulls_cons. cbn [fst]. specialize (IH before a).
      apply so_far_now, chosen_is_uncertain in before. case_indicators; subst; lra. }
    generalize (kept true), (kept false). case_indicators; lra || tauto.
  Qed.

  Lemma regret_of_few_pulls h : 0 < #|h| -> (forall a, (pulls h a - 1) * gap a ^ 2 <= 2 * L) ->
    \sum_(a in A) pulls h a * gap a <= #|A| + sqrt (2 * #|A| * #|h| * L).
  Proof.
    intros played few. destruct (positive_root (2 * #|A| * L / #|h|)) as (e & e_pos & e_eq); [positivity |].
    assert (L_eq : L = e ^ 2 * #|h| / (2 * #|A|)) by (rewrite e_eq; field; positivity).
    transitivity (\sum_(a in A) (1 + L / e + e / 2 * pulls h a)).
    - apply sum_le; intros a _. specialize (few a). pose proof (gap_range a) as range.
      pose proof (pulls_nonneg h a) as N_nonneg. assert (ratio : 0 < L / e) by positivity.
      destruct (Rle_dec (pulls h a) 1) as [once | often]; [clear - once range N_nonneg ratio e_pos; nra |].
      enough ((pulls h a - 1) * gap a <= L / e + e / 2 * (pulls h a - 1)) by lra.
      assert (square : 0 <= (pulls h a - 1) * (gap a - e) ^ 2) by positivity. clear_denominators. lra.
    - rewrite sum_plus, sum_const, sum_scale, pulls_total.
      replace (2 * _ * _ * L) with ((e * #|h|) ^ 2) by (rewrite L_eq; field; positivity).
      rewrite sqrt_pow2, L_eq by positivity. apply Req_le. field. positivity.
  Qed.
End Optimist.

Theorem book_t_j : Statements.theorem_t_j.
Proof.
  intros A mu T delta mu_range T_pos delta_range L gap. pose proof (card_ge_1 A) as A_pos.
  assert (L_pos : 0 < L) by (apply ln_pos; clear_denominators; nra).
  pose proof (book_t_i A mu (fun past => certainly
    (optimist L past)) T delta mu_range T_pos delta_range) as inside.
  apply Rle_ge, (likely_impl (likely_and (likely_and (Rge_le _ _ inside)
    (few_bad_pulls mu L mu_range L_pos T))
    (process_length T))); [lra |].
  intros h [[good few] size]. specialize (few good). split; [exact few |].
  rewrite <- size in T_pos |- *. apply regret_of_few_pulls; auto; lra.
Qed.

(** The witnesses have two arms, which win with probabilities 0 and 1. *)
Section TwoArms.
  Variable T : nat.
  Hypothesis T_eq : INR T = 1000.
  Let L := ln (2 * #|two| * T / (1 / 10)).

  Example book_t_i_witness : Pr[h ~ play heads (fun _ => fair) T](
    so_far (fun past => forall a, worst_case L past a <= heads a <= best_case L past a) h) >= 1 - 1 / 10.
  Proof. apply book_t_i; [apply heads_range | lra ..]. Qed.

  Example book_t_j_witness :
    Pr[h ~ play heads (fun past => certainly (optimist L past)) T](pulls (A := two) h false
    <= 33) >= 1 - 1 / 10.
  Proof.
    apply Rle_ge, (likely_impl (Rge_le _ _ (book_t_j two heads T
      (1 / 10) heads_range ltac:(lra) ltac:(lra)))); [lra |].
    fold L. intros h [few _]. specialize (few false).
    replace (maximum heads) with 1 in few
      by (apply Rle_antisym; [apply (le_maximum heads true) | apply heads_range]).
    assert (L_le : L <= 16%nat) by (apply ln_le_digits; rewrite T_eq; cbn; lra). cbn [heads INR] in *. lra.
  Qed.

  Example book_t_k_witness : Pr[h ~ play heads (fun _ => fair) T](
    forall a, 0 < pulls h a -> heads a - heads (pessimist L h) <= sqrt (2 * L / pulls h a)) >= 1 - 1 / 10.
  Proof. apply book_t_k; [apply heads_range | lra ..]. Qed.
End TwoArms.
