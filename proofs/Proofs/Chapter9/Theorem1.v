(** Theorem 1: a learner cannot afford to examine every needle. *)
From Thesis Require Import Math.Laws Proofs.Chapter9.Needles Statements.Chapter9.LowerBound.

Lemma NoDup_pairs {X Y} (xs : list X) (ys : list Y) : NoDup xs -> NoDup ys -> NoDup (list_prod xs ys).
Proof.
  intros xs_distinct ys_distinct. induction xs_distinct as [| x xs fresh _ IH]; cbn; [constructor |].
  enough (forall zs, NoDup zs -> NoDup (map (pair x) zs ++ list_prod xs ys)) by auto.
  induction 1 as [| y zs new _ rest]; cbn; [exact IH |]. constructor; [| exact rest].
  now intros [(y' & [= ->] & ?)%in_map_iff | [? _]%in_prod_iff]%in_app_or.
Qed.

Lemma some_of {X} (xs : list X) : NoDup xs ->
  forall n, exists ys, NoDup ys /\ incl ys xs /\ length ys = Nat.min n (length xs).
Proof.
  induction 1 as [| x xs fresh _ IH]; intros [| n]; try (exists []; now repeat constructor).
  destruct (IH n) as (ys & no_repeats & within & size). exists (x :: ys). cbn.
  repeat split; auto with datatypes.
  constructor; auto.
Qed.

(** There is room for [K / 6] needles, among the pairs and among the features. *)
Lemma needles_exist (S A K : finite) : 3 <= #|S| -> 2 <= #|A| -> 3 <= #|K| <= #|S| * #|A| ->
  exists needles : list (S * A), NoDup needles /\ #|K| / 6 <= #|needles| <= #|K| - 2 /\
    forall s a, In (s, a) needles -> s <> first S /\ s <> second S /\ a <> first A.
Proof.
  intros S_large A_large K_range. pose proof (distinct S) as states. pose proof (distinct A) as actions.
  assert (spare : INR (length K - 2) = #|K| - 2) by (rewrite minus_INR; [| apply INR_le]; cbn [INR]; lra).
  unfold second. unfold elements at 1 in S_large. unfold elements at 1 in A_large.
  change (#|S| * #|A|) with (#|first S :: others S| * #|first A :: others A|) in K_range.
  destruct (others S) as [| safe rest]; [cbn in S_large; lra |]. cbn [length hd] in *. rewrite !S_INR in *.
  apply NoDup_cons_iff in states as [not_dead [not_safe states]%NoDup_cons_iff],
    actions as [not_first actions].
  destruct (some_of _ (NoDup_pairs _ _ states actions) (length K - 2)) as
    (needles & no_repeats & within & size).
  exists needles. split; [easy | split].
  - rewrite size. destruct (Nat.min_spec (length K - 2) (length (list_prod rest (others A))))
      as [[_ ->] | [fits%le_INR ->]]; [lra |]. rewrite size_pairs in *. nra.
  - intros s a [s_in a_in]%within%in_prod_iff. cbn in not_dead. repeat split; intros ->; tauto.
Qed.

Lemma seldom_drawn {S A : finite} (P : S -> A -> distr S) ask (N : nat) (needles : list (S * A)) :
  NoDup needles -> 0 < #|needles| -> exists x, In x needles /\
  E[past ~ interview P ask N](\sum_(y in past) indicator (fst y = x)) <= N / #|needles|.
Proof.
  intros no_repeats some. apply below_average; [easy |]. rewrite <- E_sum.
  replace (_ * (N / _)) with (INR N) by (field; lra).
  induction N as [| N IH]; cbn [interview]; [rewrite E_certainly; cbn [sum]; rewrite sum_const; cbn; lra |].
  rewrite E_bind, S_INR. etransitivity; [| apply Rplus_le_compat_r, IH]. apply E_shift; intros past.
  rewrite E_in_turn. apply E_at_most; intros pair. apply E_at_most; intros s'. cbn [sum fst].
  rewrite sum_plus.
  generalize (sum_indicator pair needles (fun _ => 1) no_repeats). rewrite sum_scale.
  enough (indicator (In pair needles) <= 1) by lra. case_indicators; lra.
Qed.

(** By Pinsker's inequality, the two chances of any event differ by at most [1 / 3]. *)
Lemma one_third {X Y} (p q : distr X) (learn : learner X Y) (F G : Y -> Prop) :
  kl_le p q (2 / 9) -> (forall y, F y \/ G y) -> Pr_output p learn F >= 1 / 3 \/ Pr_output q learn G >= 1 / 3.
Proof.
  intros close either. pose proof (pinsker _ close (fun x => chance_range (learn x) F)) as near.
  pose proof (E_at_least q _ 1 (fun x => chance_either (learn x) F G either)) as total.
  rewrite E_plus in total.
  unfold Pr_output. destruct (Rle_dec (1 / 3) E[x ~ p](learn x F)); [left; lra | right; nra].
Qed.

(** The chance [p] of staying that is worth [4 epsilon] more than the chance [gamma]. *)
Lemma hard_coins gamma epsilon (H := 1 / (1 - gamma)) : 1 / 2 <= gamma < 1 -> 0 < epsilon <= H / 36 ->
  exists v p, 0 <= (1 - gamma) * v <= 1 /\ gamma <= p <= 1 /\
    (1 - gamma * gamma) * (v - 2 * epsilon) = 1 /\ (1 - gamma * p) * (v + 2 * epsilon) = 1 /\
    0 < (1 - gamma) / 4 <= p * (1 - p) /\ (gamma - p) ^ 2 <= (18 * epsilon * (1 - gamma) ^ 2) ^ 2.
Proof.
  intros gamma_range epsilon_range. set (u := 1 - gamma * gamma). assert (u_pos : 0 < u) by (unfold u; nra).
  assert (epsilon_small : epsilon * (1 - gamma) <= 1 / 36).
  { transitivity (H / 36 * (1 - gamma)); [monotone | right; unfold H; field; lra]. }
  set (d := 4 * epsilon * u ^ 2 / (gamma * (1 + 4 * epsilon * u))).
  assert (d_pos : 0 < d) by (unfold d; positivity).
  assert (d_small : d <= 18 * epsilon * (1 - gamma) ^ 2).
  { transitivity (4 * epsilon * u ^ 2 / (gamma * 1)); [unfold d; monotone; nra |].
    transitivity (4 * epsilon * (1 - gamma) ^ 2 * ((1 + gamma) ^ 2 / gamma)); [right; unfold u; field; lra |].
    transitivity (4 * epsilon * (1 - gamma) ^ 2 * (9 / 2)); [| lra]. monotone. clear_denominators.
    clear - gamma_range. nra. }
  assert (d_half : d <= (1 - gamma) / 2) by (clear - d_small epsilon_small gamma_range; clearbody d; nra).
  assert (wage : 0 <= (1 - gamma) * (1 / u) <= 2 / 3).
  { split; [positivity |]. clear_denominators. unfold u. clear - gamma_range. nra. }
  exists (1 / u + 2 * epsilon), (gamma + d). repeat split; try lra.
  - positivity.
  - field. lra.
  - replace (1 - gamma * (gamma + d)) with (u - gamma * d) by (unfold u; ring). unfold d. field. positivity.
  - transitivity (1 / 2 * ((1 - gamma) / 2)); monotone.
  - transitivity (d ^ 2); monotone.
Qed.

Theorem yw_thm_1 : Statements.theorem_1.
Proof.
  intros S A K gamma epsilon N H S_large A_large K_range gamma_large epsilon_range few.
  destruct (needles_exist S A K S_large A_large K_range) as (needles & no_repeats & many & placed).
  destruct (hard_coins gamma epsilon gamma_large epsilon_range) as
    (v & p & wage & p_range & plain & better & fair & near).
  assert (gamma_range : 0 <= gamma < 1) by lra. pose proof (second_ne_first S ltac:(lra)) as two_states.
  destruct (haystack_linear needles v gamma_range wage two_states placed K) as [phi linear]; [lra |].
  set (M := haystack needles v gamma_range wage) in *. exists phi, (reward (M (fun _ => gamma))).
  intros ask learn.
  destruct (seldom_drawn (kernel (M (fun _ => gamma))) ask N needles no_repeats) as (x & needle & seldom);
    [lra |].
  set (cost := (18 * epsilon * (1 - gamma) ^ 2) ^ 2 / ((1 - gamma) / 4)).
  assert (close : kl_le (interview (kernel (M (fun _ => gamma))) ask N)
    (interview (kernel (M (@hidden S A gamma p x))) ask N) (2 / 9)).
  { eapply kl_weaken; [apply (kl_interview _ _ ask (fun y => cost * indicator (y = x))); intros s a |].
    - apply kl_haystack. apply (kl_weaken (kl_coin_variance gamma p _ _ _ ltac:(lra) fair)). unfold cost.
      monotone.
    - erewrite E_ext by (intros past; apply sum_scale). rewrite E_scale.
      transitivity (cost * (#|K| * H ^ 3 / (35000 * epsilon ^ 2) / (#|K| / 6))).
      + apply Rmult_le_compat_l; [unfold cost; positivity |]. etransitivity; [exact seldom |].
        transitivity (N / (#|K| / 6)); monotone.
      + transitivity (7776 / 35000); [right; unfold cost, H; field |]; lra. }
  edestruct (one_third _ _ learn _ _ close (fun pi =>
    no_policy_suits_both needles v gamma_range wage two_states placed p epsilon p_range (proj1 epsilon_range)
      plain
      better x pi needle)); (eexists (M _); split; [| split]; [| apply linear | eassumption]; reflexivity).
Qed.

(** With five features and the horizon 10, a thousand draws leave a loss of [1 / 100]. *)
Example yw_thm_1_witness : exists (S K : finite) (N : nat) (phi : S -> two -> K -> R), INR N = 1000 /\
  forall ask learn, exists M : mdp S two (9 / 10), linear_in phi (kernel M) /\
    Pr[pi ~ learn on interview (kernel M) ask N](loss M pi >= 1 / 100) >= 1 / 3.
Proof.
  destruct (power_of_ten 3) as [N N_eq]. destruct (finite_of_size 5) as [S size]; [lia |]. cbn [INR] in size.
  destruct (yw_thm_1 S two S (9 / 10) (1 / 100) N) as (phi & r & hard); rewrite ?size, ?size_two, ?N_eq;
    try lra.
  exists S, S, N, phi. split; [lra |]. intros ask learn. destruct (hard ask learn) as (M & _ & fails). eauto.
Qed.
