(** The sizes and logarithms of chapter 4, and the algebra that compares its bounds. *)
From Thesis Require Export Definitions.BatchRuns Math.Advantage Math.Concentration Math.Laws Math.Online.

(** As a keyword, the horizon cannot be hidden by a hypothesis that Coq happens to name after it. *)
Notation "'H'" := Batch.H (only parsing).
(** The standard library has a [C] too. *)
Notation C := Batch.C (only parsing).

Lemma so_far_lift {X} {P Q : list X -> Prop} {data} :
  so_far P data -> (forall past, precedes past data -> so_far P past -> Q past) -> so_far Q data.
Proof.
  intros held implies. apply so_far_iff; intros later past split.
  apply implies; [| apply (so_far_before held)]; now exists later.
Qed.

Section Sizes.
  Context {B : batch}.

  Lemma H_ge_1 : 1 <= H.
  Proof. apply (le_INR 1), some_steps. Qed.

  Lemma K_ge_1 : 1 <= K.
  Proof. apply (le_INR 1), some_episodes. Qed.

  Lemma SAT_large : 1 <= SAT /\ H <= SAT /\ #|States| <= SAT /\ #|Actions| <= SAT.
  Proof.
    generalize H_ge_1, K_ge_1, (card_ge_1 States), (card_ge_1 Actions); intros.
    assert (1 * 1 * (1 * H) <= SAT /\ #|States| * 1 * (1 * 1) <= SAT /\ 1 * #|Actions| * (1 * 1) <= SAT)
      by (unfold SAT; repeat split; monotone). lra.
  Qed.

  Lemma H_positive : 0 < H.
  Proof. generalize H_ge_1. lra. Qed.

  Lemma K_positive : 0 < K.
  Proof. generalize K_ge_1. lra. Qed.

  Lemma C_positive : 0 < C.
  Proof. generalize C_ge_1. lra. Qed.

  Lemma delta_positive : 0 < delta.
  Proof. apply delta_range. Qed.

  Lemma SAT_positive : 0 < SAT.
  Proof. generalize SAT_large. lra. Qed.

  Lemma iota_positive : 0 < iota.
  Proof.
    generalize delta_range, SAT_large; intros. apply ln_pos. fold SAT. clear_denominators. lra.
  Qed.

  Lemma step_log_large : ln 2 <= step_log.
  Proof. generalize delta_range, H_ge_1; intros. apply ln_le; [lra |]. clear_denominators. lra. Qed.

  Lemma step_log_positive : 0 < step_log.
  Proof. generalize step_log_large, ln_2_range. lra. Qed.

  Lemma count_or_1_positive h s a past : 0 < count_or_1 h s a past.
  Proof. generalize (Rmax_r (visit_count h s a past) 1). unfold count_or_1. lra. Qed.
End Sizes.
#[export] Hint Resolve H_positive K_positive C_positive delta_positive SAT_positive iota_positive :
  positivity.
#[export] Hint Resolve step_log_positive count_or_1_positive : positivity.

Section Large.
  Context {B : batch}.
  Hypothesis size : 2 <= SAT.

  Lemma iota_large : 1 / 2 <= iota /\ ln 2 <= iota /\ ln K <= iota /\ step_log <= 2 * iota.
  Proof.
    destruct (log_term_large size delta_range) as [half long]. fold iota in half, long.
    generalize delta_range, SAT_large, H_ge_1, K_ge_1; intros.
    assert (ln 2 <= iota) by (apply ln_le; [lra | fold SAT; clear_denominators; lra]).
    assert (ln (H / delta) <= iota) by (apply ln_le; [positivity | fold SAT; monotone]).
    rewrite ln_mult in long by lra. generalize (ln_nonneg H H_ge_1). unfold step_log.
    replace (2 * H / delta) with (2 * (H / delta)) by lra. rewrite ln_mult by positivity. lra.
  Qed.

  (** All comparisons of monomials come from this one. *)
  Lemma grow m (i j k l : nat) : 0 <= m -> m <= m * (H ^ i * #|States| ^ j * C ^ k * (2 * iota) ^ l).
  Proof.
    intros m_nonneg. generalize iota_large, H_ge_1, C_ge_1, (card_ge_1 States); intros.
    transitivity (m * (1 ^ i * 1 ^ j * 1 ^ k * 1 ^ l)); [rewrite !pow1; lra | monotone].
  Qed.

  (** Each further [iota] in a logarithm halves a risk. *)
  Lemma budget (i j : nat) L : L = (i.+1 + j)%nat * iota -> SAT ^ i.+1 * exp (- L) <= delta / 2 ^ j.
  Proof.
    intros ->. pose proof delta_range. unfold iota, log_term. fold SAT.
    rewrite <- ln_pow, exp_neg_ln, pow_add by positivity.
    set (halves := (SAT / delta) ^ j). assert (0 < halves) by (unfold halves; positivity).
    replace (_ * _) with (delta * delta ^ i / halves)
      by (unfold Rdiv; rewrite (Rpow_mult_distr _ _ i.+1), pow_inv; cbn [pow]; field; repeat split;
        positivity).
    transitivity (delta * 1 ^ i / halves); [monotone |]. rewrite pow1, Rmult_1_r. unfold halves. monotone.
    clear_denominators. lra.
  Qed.

  Lemma step_budget (j : nat) L : L = j.+1 * iota -> H * exp (- L) <= delta / 2 ^ j.
  Proof.
    intros L_is. etransitivity; [| apply (budget 0 j L L_is)]. generalize SAT_large; intros. monotone.
  Qed.
End Large.

(** Hands [lra] a fact whose premise is a sign. *)
Ltac offer fact := lapply fact; [intro | positivity].

Section Steps.
  Context {B : batch}.

  Lemma next_step {h} : In h (range 1 H) -> In h (range 1 H.+1) /\ In h.+1 (range 1 H.+1).
  Proof. rewrite !in_range. lia. Qed.

  Lemma unroll_steps (x cost : nat -> R) : x H.+1 = 0 ->
    (for_all h in range 1 H, 0 <= cost h /\ x h <= cost h + (1 + 1 / H) * x h.+1) ->
    for_all h in range 1 H.+1, x h <= \sum_(j in range 1 H) growth H j * cost j.
  Proof.
    intros last recursion h h_range%in_range.
    assert (nonneg : for_all j in range 1 H, 0 <= growth H j * cost j).
    { intros j [cost_nonneg _]%recursion. unfold growth. positivity. }
    assert (grown : growth H h * x h <= \sum_(j in range h H) growth H j * cost j).
    { revert h h_range. refine (downward_ind H _ _ _); [rewrite last, range_nil by lia; cbn; lra |].
      intros h h_in IH. rewrite range_cons by now apply in_range in h_in. cbn [sum].
      rewrite (growth_next h_in) in IH. destruct (recursion h h_in) as [_ one].
      apply (Rmult_le_compat_l (growth H h)) in one; [lra | unfold growth; positivity]. }
    generalize (sum_from _ h H (proj1 h_range) nonneg), (sum_nonneg _ _ nonneg),
      (growth_range H h some_steps (proj2 h_range)). nra.
  Qed.

  Lemma growth_sum (cost bound : nat -> R) : (for_all h in range 1 H, cost h <= bound h /\ 0 <= bound h) ->
    \sum_(h in range 1 H) growth H h * cost h <= 3 * sum (range 1 H) bound.
  Proof.
    intros small. rewrite <- sum_scale. apply sum_le; intros h h_in. specialize (small h h_in).
    apply in_range in h_in. generalize (growth_range H h some_steps ltac:(lia)). nra.
  Qed.

  Lemma growth_even (cost : nat -> R) b : 0 <= b -> (for_all h in range 1 H, cost h <= b) ->
    \sum_(h in range 1 H) growth H h * cost h <= 3 * H * b.
  Proof.
    intros b_nonneg small. etransitivity; [apply (growth_sum _ (fun _ => b)); auto |].
    rewrite sum_const, size_range. lra.
  Qed.
End Steps.
