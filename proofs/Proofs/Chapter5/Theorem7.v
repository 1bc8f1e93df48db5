(** The discounted lower bound: Lemma 34 and Theorem 7. *)
From Thesis Require Import Math.Discounted Proofs.Chapter5.Fall Statements.Chapter5.DiscountedLowerBound.

Definition discounted_fall {S : finite} {gamma} (gamma_range : 0 <= gamma < 1) mu_0 p q theta :
  mdp S two gamma :=
  {| reward := fall_reward; kernel := fall_kernel mu_0 p q gamma theta;
     reward_range := fall_reward_range; discount_range := gamma_range |}.

Section Values.
  Context {S : finite} {gamma mu_0 p q : R} (ranges : fall_ranges S mu_0 p q).
  Context {theta : two} {M : mdp S two gamma}.
  Hypotheses (reward_eq : reward M = fall_reward) (kernel_eq : kernel M = fall_kernel mu_0 p q gamma theta).
  Let gamma_range := discount_range M.
  Let W := value M (pure (fall_choice theta)).

  Lemma backup_is_look : backup M = @look S mu_0 p q gamma gamma theta.
  Proof. unfold backup. now rewrite reward_eq, kernel_eq. Qed.

  Lemma value_top (pi : policy S two) : let x := p * pi (first S) theta + q * (1 - pi (first S) theta) in
    value M pi (first S) * (1 - gamma + gamma * (1 - x) * (1 - mu_0))
    = 1 + gamma * (1 - x) * (1 - mu_0) * value M pi (second S).
  Proof.
    pose proof (value_step M pi (first S)) as step.
    change (Q_value M pi) with (backup M (value M pi)) in step.
    rewrite backup_is_look, (look_top ranges) in step. cbv zeta. lra.
  Qed.

  Lemma choice_values : W (second S) * (1 - gamma) = 1 / 2 /\
    (W (first S) - W (second S)) * (1 - gamma + gamma * (1 - p) * (1 - mu_0)) = 1 / 2.
  Proof.
    generalize (value_pure_step M (fall_choice theta) (first S)),
      (value_pure_step M (fall_choice theta) (second S)).
    rewrite backup_is_look. fold W. destruct (look_choice ranges gamma gamma theta W) as [-> ->]. lra.
  Qed.

  Lemma choice_optimal : p + q = 2 * gamma -> optimal M (pure (fall_choice theta)).
  Proof.
    intros centred s. apply Rle_antisym; [apply value_le_V_star |]. rewrite <- (greedy_optimal M s).
    apply value_le; intros x. apply E_at_most; intros a. rewrite (value_pure_step M _ x), backup_is_look.
    fold W.
    destruct choice_values as [_ gap]. pose proof ranges as (_ & mu_range & _ & p_range).
    assert (leak : 0 <= gamma * (1 - p) * (1 - mu_0)) by positivity.
    assert (gap_range : 0 <= (W (first S) - W (second S)) * (1 - gamma) <= 1 / 2).
    { assert (0 <= W (first S) - W (second S)) by (clear - gap leak gamma_range; nra).
      split; [positivity | nra]. }
    apply (choice_greedy ranges); [lra | nra |].
    transitivity (2 * (gamma * mu_0) * ((W (first S) - W (second S)) * (1 - gamma))).
    - replace (2 - p - q) with (2 * (1 - gamma)) by lra. lra.
    - transitivity (2 * (1 * (1 / 2)) * (1 / 2)); monotone.
  Qed.

  (** Under the best policy the chain never leaves states 0 and 1, and it mostly stays at state 0. *)
  Lemma choice_occupancy s : gamma <= p ->
    let d := occupancy M (certainly (first S)) (pure (fall_choice theta)) s in
    (s = first S -> 1 / 2 <= d) /\ (s <> first S -> s <> second S -> d = 0).
  Proof.
    intros p_large. unfold occupancy. rewrite E_certainly. set (u := discounted _ _ _).
    assert (step : forall x, u x = indicator (x = s) + gamma * E (kernel M x (fall_choice theta x)) u).
    { intros x. unfold u at 1. rewrite (discounted_step gamma_range). unfold chain.
      now rewrite E_bind, E_pure. }
    generalize (step (first S)), (step (second S)). clearbody u. clear step.
    rewrite kernel_eq, choice_top, (choice_bottom ranges), (E_top ranges), (E_bottom ranges), if_same.
    pose proof ranges as (differ%second_ne_first & mu_range & _ & p_range). intros top bottom.
    assert (leak : 0 <= gamma * ((1 - p) * (1 - mu_0)) <= 1 * ((1 - gamma) * 1))
      by (split; [positivity | monotone]).
    split; [intros -> | intros not_top not_bottom]; revert top bottom; case_indicators; try congruence.
    all: intros top bottom; assert (bottom_zero : u (second S) = 0) by (clear - bottom gamma_range; nra).
    all: rewrite bottom_zero in top; set (l := gamma * _) in leak.
    - assert (solved : u (first S) * (1 - gamma + l) = 1) by (unfold l; lra). clearbody l.
      assert (0 <= u (first S)); clear - solved leak gamma_range; nra.
    - assert (solved : u (first S) * (1 - gamma + l) = 0) by (unfold l; lra).
      apply Rmult_integral in solved as [-> | absurd]; lra.
  Qed.
End Values.

Lemma discounted_ranges (S : finite) gamma epsilon mu_0 :
  2 <= #|S| -> 2 / 3 <= gamma < 1 -> 0 < epsilon -> 14 * (1 - gamma) * epsilon / gamma <= 1 / 2 ->
  0 < mu_0 <= 1 / (4 * gamma) -> let gap := 14 * (1 - gamma) ^ 2 * epsilon / gamma in
  0 < gap <= (1 - gamma) / 2 /\ mu_0 <= 3 / 8 /\ fall_ranges S mu_0 (gamma + gap) (gamma - gap).
Proof.
  intros two_states gamma_range epsilon_pos epsilon_small mu_range gap.
  assert (gap_pos : 0 < gap) by (unfold gap; positivity).
  assert (gap_small : gap <= (1 - gamma) * (1 / 2)).
  { transitivity ((1 - gamma) * (14 * (1 - gamma) * epsilon / gamma)); [unfold gap |]; monotone. }
  assert (mu_small : 1 / (4 * gamma) <= 3 / 8) by (clear_denominators; lra).
  unfold fall_ranges. lra.
Qed.

Theorem shi_lem_34 : Statements.lemma_34.
Proof.
  intros S gamma epsilon mu_0 theta M p q mu_1 two_states gamma_large epsilon_pos epsilon_small mu_range.
  intros reward_eq kernel_eq. pose proof (discount_range M) as gamma_range.
  destruct (discounted_ranges S gamma epsilon mu_0) as (_ & _ & ranges); try lra. fold p q in ranges.
  assert (best : optimal M (pure (fall_choice theta))).
  { apply (choice_optimal ranges reward_eq kernel_eq). unfold p, q. ring. }
  split; [| split; [exact best |]].
  - intros pi. rewrite mass_negb. pose proof (value_top ranges reward_eq kernel_eq pi) as top.
    intros x V_0 V_1. cbv zeta in top. fold x V_0 V_1 in top. red in ranges.
    assert (x_small : x <= 1)
      by (generalize (mass_range (pi (first S)) theta); unfold x; clear - ranges; nra).
    assert (leak : 0 <= gamma * (1 - x) * (1 - mu_0)) by positivity.
    replace V_0 with ((1 + gamma * (1 - x) * (1 - mu_0) * V_1) / (1 - gamma + gamma * (1 - x) * (1 - mu_0))).
    + unfold mu_1. split; field; lra.
    + rewrite <- top. field. lra.
  - rewrite <- best. destruct (choice_values ranges reward_eq kernel_eq) as [bottom _].
    apply (Rmult_eq_reg_r (1 - gamma)); [rewrite bottom; field |]; lra.
Qed.

Example shi_lem_34_witness : exists M : mdp two two (2 / 3), V_star M true = 3 / 2.
Proof.
  assert (gamma_range : 0 <= 2 / 3 < 1) by lra. eexists (discounted_fall gamma_range (1 / 4) _ _ true).
  etransitivity; [eapply (shi_lem_34 two (2 / 3) (1 / 100) (1 / 4) true) |]; try reflexivity; cbn; lra.
Qed.

(** The loss is a fraction, whose two denominators are at most a few times [h = 1 - gamma]. *)
Lemma loss_exceeds h mu_1 near far epsilon loss :
  0 < h -> 5 / 8 <= mu_1 <= 1 -> 0 < epsilon -> 0 < near <= h * (1 + mu_1) ->
  0 < far <= h * (1 + 3 / 2 * mu_1) ->
  epsilon * (7 * h ^ 2 * mu_1) <= loss * (far * near) -> loss > epsilon.
Proof.
  intros h_pos mu_range epsilon_pos near_range far_range fraction.
  apply (Rmult_lt_reg_r (far * near)); [positivity |]. eapply Rlt_le_trans; [| exact fraction].
  apply Rmult_lt_compat_l; [lra |].
  apply Rle_lt_trans with (h * (1 + 3 / 2 * mu_1) * (h * (1 + mu_1))); [monotone |].
  enough (0 < h ^ 2 * (3 / 2 * (mu_1 - 1 / 2) * (1 - mu_1) + 9 / 4 * (mu_1 - 1 / 9))) by lra. positivity.
Qed.

Section Hard.
  Context (S : finite) (gamma epsilon mu_0 : R) (gamma_range : 0 <= gamma < 1).
  Hypotheses (two_states : 2 <= #|S|) (gamma_large : 2 / 3 <= gamma) (epsilon_pos : 0 < epsilon).
  Hypothesis epsilon_small : 14 * (1 - gamma) * epsilon / gamma <= 1 / 2.
  Hypothesis mu_range : 0 < mu_0 <= 1 / (4 * gamma).
  Let gap := 14 * (1 - gamma) ^ 2 * epsilon / gamma.
  Let M : two -> mdp S two gamma := discounted_fall gamma_range mu_0 (gamma + gap) (gamma - gap).
  Let d_b := draw s <- @mu S mu_0; draw a <- fair; certainly (s, a).
  Let all_ranges :
    0 < gap <= (1 - gamma) / 2 /\ mu_0 <= 3 / 8 /\ fall_ranges S mu_0 (gamma + gap) (gamma - gap).
  Proof. apply discounted_ranges; lra. Qed.
  Let ranges := proj2 (proj2 all_ranges).

  Lemma hard_optimal theta : optimal (M theta) (pure (fall_choice theta)).
  Proof. now apply (shi_lem_34 S gamma epsilon mu_0 theta). Qed.

  Lemma wrong_action_costs theta (pi : policy S two) :
    pi (first S) theta <= 1 / 2 -> V_star (M theta) (first S) - value (M theta) pi (first S) > epsilon.
  Proof.
    intros wrong. pose proof (mass_range (pi (first S)) theta) as w_range.
    pose proof all_ranges as (gap_range & mu_small & _).
    destruct (@choice_values _ _ _ _ _ ranges theta (M theta) eq_refl eq_refl) as [bottom top].
    pose proof (@value_top _ _ _ _ _ ranges theta (M theta) eq_refl eq_refl pi) as step. cbv zeta in step.
    rewrite !hard_optimal in *. set (x := _ * pi _ _ + _) in step. set (loss := _ - value _ _ _).
    set (lead := V_star _ _ - _) in top. set (mu_1 := 1 - mu_0) in *.
    assert (5 / 8 <= mu_1 <= 1) by (unfold mu_1; lra).
    assert (x_range : gamma - gap <= x <= gamma) by (unfold x; clear - w_range wrong gap_range; nra).
    assert (recursion : gamma * (gamma + gap - x) * mu_1 * lead
      <= loss * (1 - gamma + gamma * (1 - x) * mu_1)).
    { pose proof (value_le_V_star (M theta) pi (second S)) as below.
      apply (Rmult_le_compat_l (gamma * (1 - x) * mu_1)) in below; [unfold loss, lead in *; lra | positivity].
      }
    set (near := 1 - gamma + _) in top. set (far := 1 - gamma + _) in recursion.
    apply (loss_exceeds (1 - gamma) mu_1 near far); try lra.
    - unfold near. split; [positivity |]. transitivity (1 - gamma + 1 * (1 - gamma) * mu_1); monotone.
    - unfold far. split; [positivity |].
      transitivity (1 - gamma + 1 * (3 / 2 * (1 - gamma)) * mu_1); monotone.
    - transitivity (gamma * gap * mu_1 * (1 / 2)); [apply Req_le; unfold gap; field; lra |].
      transitivity (gamma * (gamma + gap - x) * mu_1 * (1 / 2)); [monotone |].
      rewrite <- top, <- !Rmult_assoc. apply Rmult_le_compat_r; [unfold near; positivity | exact recursion].
  Qed.

  Lemma hard_coverage theta C : mu_0 = 2 / (#|S| * C) -> 0 < C ->
    let d_star := pair_occupancy (M theta) (certainly (first S)) (pure (fall_choice theta)) in
    least (fun c => covers_clipped c (uncurry d_star) d_b) C.
  Proof.
    intros mu_eq C_pos. pose proof all_ranges as (gap_range & _).
    pose proof (fun s => @choice_occupancy _ _ _ _ _ ranges theta (M theta) eq_refl s ltac:(lra)) as visits.
    apply (fall_coverage ranges theta); auto; unfold uncurry, pair_occupancy.
    - intros s a. now apply mass_with_fair.
    - unfold mass, Pr. rewrite E_pure, choice_top.
      case_indicators; [rewrite Rmult_1_r; now apply visits | easy].
    - intros s a not_top not_bottom. rewrite (proj2 (visits s)) by assumption. ring.
  Qed.

  Lemma kl_transition :
    let one theta := draw sa <- d_b; draw s' <- uncurry (kernel (M theta)) sa; certainly (sa, s') in
    kl_le (one false) (one true) (mu_0 * (5292 * ((1 - gamma) ^ 3 * epsilon ^ 2))).
  Proof.
    pose proof all_ranges as (gap_range & _). eapply kl_weaken.
    - apply (kl_average d_b (fun sa => @information S (gamma + gap) (gamma - gap) (fst sa))); intros [s a].
      apply kl_process, (kl_row ranges).
    - unfold d_b. rewrite E_pair. erewrite E_ext by (intros s; cbn [fst]; apply E_const).
      rewrite (mean_information ranges). apply Rmult_le_compat_l; [lra |].
      transitivity ((gamma + gap - (gamma - gap)) ^ 2 / (2 / 3 * ((1 - gamma) / 2))); [monotone |].
      transitivity (2352 / gamma ^ 2 * ((1 - gamma) ^ 3 * epsilon ^ 2));
        [apply Req_le; unfold gap; field; lra |].
      apply Rmult_le_compat_r; [positivity |]. transitivity (2352 / (2 / 3) ^ 2); monotone.
  Qed.
End Hard.

Theorem shi_thm_7 : Statements.theorem_7.
Proof.
  intros S gamma C epsilon [gamma_large gamma_small] two_states C_large [epsilon_pos epsilon_le].
  assert (gamma_range : 0 <= gamma < 1) by lra. set (mu_0 := 2 / (#|S| * C)).
  assert (C_pos : 0 < C) by (eapply Rlt_le_trans; [| exact C_large]; positivity).
  assert (epsilon_small : 14 * (1 - gamma) * epsilon / gamma <= 1 / 2).
  { transitivity (14 * (1 - gamma) * (1 / (42 * (1 - gamma))) / gamma); [monotone |].
    replace (14 * _ * _) with (1 / 3) by (field; lra). clear_denominators. lra. }
  assert (mu_range : 0 < mu_0 <= 1 / (4 * gamma)).
  { unfold mu_0. split; [positivity |].
    transitivity (2 / (#|S| * (8 * gamma / #|S|))); [monotone | apply Req_le; field; lra]. }
  set (gap := 14 * (1 - gamma) ^ 2 * epsilon / gamma).
  exists (discounted_fall gamma_range mu_0 (gamma + gap) (gamma - gap)), (certainly (first S)).
  exists (draw s <- mu mu_0; draw a <- fair; certainly (s, a)). split; [reflexivity | split].
  - intros theta. exists (fall_choice theta). split; [now apply hard_optimal | now apply hard_coverage].
  - intros N learn few. apply two_point_eighth.
    + eapply kl_weaken; [eapply kl_iid; now apply (kl_transition S gamma epsilon mu_0) |].
      etransitivity; [apply Rmult_le_compat_r, few; positivity | apply Req_le; unfold mu_0; field; lra].
    + intros pi. rewrite !E_certainly. pose proof (mass_negb (pi (first S)) false) as total.
      cbn [negb] in total.
      destruct (Rle_dec (pi (first S) false) (1 / 2)); [left | right]; apply wrong_action_costs; lra.
Qed.

(** With two states, a thousand transitions are too few for the accuracy [1 / 1000]. *)
Example shi_thm_7_witness : exists (M : bool -> mdp two two (2 / 3)) rho d_b (N : nat), INR N = 1000 /\
  forall learn, exists theta,
    let data := iid (draw sa <- d_b; draw s' <- uncurry (kernel (M theta)) sa; certainly (sa, s')) N in
    Pr[pi ~ learn on data](E rho (V_star (M theta)) - E rho (value (M theta) pi) > 1 / 1000) >= 1 / 8.
Proof.
  destruct (shi_thm_7 two (2 / 3) 4 (1 / 1000)) as (M & rho & d_b & _ & _ & hard); rewrite ?size_two; try lra.
  destruct (power_of_ten 3) as [N N_eq]. exists M, rho, d_b, N. split; [lra |]. intros learn.
  apply hard. rewrite size_two. generalize ln_2_range. lra.
Qed.
