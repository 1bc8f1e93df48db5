(** The robust values of the escape instance, for any ball that acts on a coin by lowering its chance. *)
From Coq Require Import Classical_Prop.
From Thesis Require Export Definitions.Escape Math.RobustDiscounted Math.Testing Math.TwoActions.

(** The row [d] goes to [goal] with probability [x], and otherwise to [s]. *)
Definition tosses {S} (d : distr S) (x : R) (goal s : S) : Prop :=
  forall f, E d f = x * f goal + (1 - x) * f s.

Lemma coin_tosses {S} x (goal s : S) : 0 <= x <= 1 -> tosses (coin x goal s) x goal s.
Proof. intros x_range f. now apply E_coin. Qed.

Lemma certainly_tosses {S} (goal s : S) : tosses (certainly goal) 1 goal s.
Proof. intros f. rewrite E_certainly. ring. Qed.

Lemma tosses_mass {S} {d : distr S} {x goal s} : tosses d x goal s -> goal <> s ->
  d goal = x /\ d s = 1 - x /\ forall z, z <> goal -> z <> s -> d z = 0.
Proof.
  intros toss differ. unfold mass, Pr.
  repeat split; intros; rewrite toss; case_indicators; congruence || ring.
Qed.

(** Between the best state and the worst, the adversary lowers the chance [x] to [low]. *)
Definition lowers {S : finite} (U : ball S) (x low : R) : Prop :=
  forall d goal s V, tosses d x goal s -> goal <> s -> (forall z, V s <= V z <= V goal) ->
  worst U d V = V s + low * (V goal - V s).

Lemma worst_success_eq {S : finite} (U : ball S) x low :
  2 <= #|S| -> 0 <= x <= 1 -> lowers U x low -> worst_success U x = low.
Proof.
  intros differ%second_ne_first x_range lowered.
  change (worst U (coin x (second S) (first S)) (fun z => indicator (z = second S)) = low).
  rewrite (lowered _ _ _ _ (coin_tosses _ _ _ x_range) differ); intros; case_indicators; lra || congruence.
Qed.

(** The ball lowers the coins [p] and [q] to [p_low] and [q_low], and takes [leak] out of the goal. *)
Record lowered {S : finite} (U : ball S) (p q p_low q_low leak : R) : Prop := {
  is_centred : centred U;
  coin_range : 0 <= p <= 1 /\ 0 <= q <= 1;
  low_range : 0 <= leak /\ 0 <= q_low <= p_low /\ p_low <= 1 - leak;
  lowers_p : lowers U p p_low;
  lowers_q : lowers U q q_low;
  lowers_goal : lowers U 1 (1 - leak) }.

Definition escape {S A : finite} {gamma} (gamma_range : 0 <= gamma < 1) (P : S -> A -> distr S) :
  mdp S A gamma.
Proof.
  refine {| reward := escape_reward; kernel := P; discount_range := gamma_range |}.
  intros s a. unfold escape_reward. case_indicators; lra.
Defined.

Section Levels.
  Context (gamma leak : R) (gamma_range : 0 <= gamma < 1) (leak_nonneg : 0 <= leak).

  (** If the worst chance of escape is [z], state 0 is worth [floor_value z], and the goal [lead z] more. *)
  Definition lead z := 1 / (1 - gamma + gamma * leak + gamma * z).
  Definition floor_value z := gamma * z * lead z / (1 - gamma).
  Definition goal_value z := floor_value z + lead z.

  Lemma level_equations z : 0 <= z <= 1 - leak ->
    floor_value z = gamma * (floor_value z + z * lead z) /\
    goal_value z = 1 + gamma * (floor_value z + (1 - leak) * lead z) /\ 0 <= floor_value z /\ 1 <= lead z.
  Proof.
    intros z_range. unfold goal_value, floor_value, lead.
    repeat split; [field; positivity | field; positivity | positivity | clear_denominators; nra].
  Qed.

  Lemma levels_rise y z : 0 <= y <= z -> floor_value y <= floor_value z /\ goal_value y <= goal_value z.
  Proof.
    intros y_range. assert (falls : lead z <= lead y) by (unfold lead; monotone).
    assert (by_lead : forall x, 0 <= x ->
      floor_value x = (1 - (1 - gamma + gamma * leak) * lead x) / (1 - gamma) /\
      goal_value x = (1 - gamma * leak * lead x) / (1 - gamma)).
    { intros x x_nonneg. unfold goal_value, floor_value, lead. split; field; positivity. }
    destruct (by_lead y ltac:(lra)) as [-> ->], (by_lead z ltac:(lra)) as [-> ->].
    split; monotone; apply Rplus_le_compat_l, Ropp_le_contravar; monotone.
  Qed.
End Levels.

Section Values.
  Context {S A : finite} {U : ball S} {gamma p q p_low q_low leak : R} (two_states : 2 <= #|S|).
  Context (ball_lowers : lowered U p q p_low q_low leak).
  Let U_centred := is_centred _ _ _ _ _ _ ball_lowers.
  Let ranges := low_range _ _ _ _ _ _ ball_lowers.
  Let differ := second_ne_first S two_states.

  Definition mean_success w := p_low * w + q_low * (1 - w).

  Lemma mean_success_range (d : distr A) phi : 0 <= mean_success (d phi) <= p_low.
  Proof. generalize (mass_range d phi), ranges. unfold mean_success. clear. nra. Qed.

  (** The two rows that matter, when [s] is the worst state and the goal is the best. *)
  Lemma worst_rows (s : S) V (d : distr A) phi : second S <> s -> (forall z, V s <= V z <= V (second S)) ->
    worst U (certainly (second S)) V = V s + (1 - leak) * (V (second S) - V s) /\
    E[a ~ d](worst U (coin (if same a phi then p else q) (second S) s) V)
    = V s + mean_success (d phi) * (V (second S) - V s).
  Proof.
    intros not_goal V_range. pose proof ball_lowers as [_ [p_range q_range] _ at_p at_q at_goal].
    split; [apply at_goal; auto using certainly_tosses |].
    rewrite (E_right_or_wrong d phi _ (V s + p_low * (V (second S) - V s)) (V s
      + q_low * (V (second S) - V s))).
    - unfold mean_success. ring.
    - intros a. case_indicators; [apply at_p | apply at_q]; auto using coin_tosses.
  Qed.

  Lemma E_escape_backup (M : mdp S A gamma) V (d : distr A) s : reward M = escape_reward ->
    E d (robust_backup U M V s) = (if same s (second S) then 1 else 0)
      + gamma * E[a ~ d](worst U (kernel M s a) V).
  Proof.
    intros reward_eq. unfold robust_backup. rewrite reward_eq, E_plus, E_scale. f_equal. apply E_const.
  Qed.

  Section OneTrap.
    Context {phi : A} {M : mdp S A gamma}.
    Hypotheses (reward_eq : reward M = escape_reward) (kernel_eq : kernel M = escape_kernel p q phi).
    Let gamma_range := discount_range M.
    Let level z (s : S) :=
      if same s (first S) then floor_value gamma leak z
      else if same s (second S) then goal_value gamma leak z else goal_value gamma leak z - 1.

    Lemma escape_values pi s : robust_value U M pi s = level (mean_success (pi (first S) phi)) s.
    Proof.
      revert s. apply (robust_value_unique U_centred); intros s.
      rewrite E_escape_backup, kernel_eq by exact reward_eq.
      pose proof (mean_success_range (pi (first S)) phi) as z_range. set (z := mean_success _) in *.
      destruct (level_equations gamma leak gamma_range (proj1 ranges) z) as (floor & goal & _ & apart);
        [lra |].
      destruct (worst_rows (first S) (level z) (pi (first S)) phi differ) as [goal_row trap_row].
      { intros x. unfold level, goal_value. case_indicators; lra || congruence. }
      unfold escape_kernel. destruct (classic (s = first S)) as [-> | elsewhere].
      - erewrite E_ext by (intros a; now rewrite if_same). rewrite trap_row. fold z.
        unfold level, goal_value. case_indicators; lra || congruence.
      - erewrite E_ext by (intros a; now rewrite if_differ). rewrite E_const, goal_row.
        unfold level, goal_value in *. case_indicators; lra || congruence.
    Qed.

    Lemma escape_start pi :
      robust_value U M pi (first S) = floor_value gamma leak (mean_success (pi (first S) phi)).
    Proof. rewrite escape_values. apply if_same. Qed.

    Lemma escape_optimal :
      robust_V_star U M (first S) = floor_value gamma leak p_low /\ robust_optimal U M (pure (fun _ => phi)).
    Proof.
      assert (sure : mean_success (pure (fun _ => phi) (first S) phi) = p_low).
      { unfold mean_success, mass, Pr. rewrite E_pure. case_indicators; [ring | easy]. }
      enough (best : robust_optimal U M (pure (fun _ => phi))) by now rewrite <- best, escape_start, sure.
      intros s. apply Rle_antisym; [now apply robust_value_le_V_star |].
      rewrite <- (greedy_robust_optimal U_centred M s), !escape_values, sure.
      destruct (levels_rise gamma leak gamma_range (proj1 ranges) _ _
        (mean_success_range (greedy (robust_Q_star U M) (first S)) phi)).
      unfold level. case_indicators; lra.
    Qed.
  End OneTrap.

  Section Copies.
    Context {phi : S -> A} {M : mdp S A gamma}.
    Hypotheses (reward_eq : reward M = escape_reward) (kernel_eq : kernel M = copies_kernel p q phi).
    Let gamma_range := discount_range M.

    Lemma E_copies_backup V (d : distr A) s : E d (robust_backup U M V s) =
      if same s (second S) then 1 + gamma * worst U (certainly s) V
      else gamma * E[a ~ d](worst U (coin (if same a (phi s) then p else q) (second S) s) V).
    Proof.
      rewrite E_escape_backup, kernel_eq by exact reward_eq. unfold copies_kernel.
      destruct (same s (second S)); [rewrite E_const |]; ring.
    Qed.

    (** With the better action everywhere, each copy is worth as much as state 0 was. *)
    Lemma copies_best k : k <> second S -> floor_value gamma leak p_low <= robust_V_star U M k.
    Proof.
      intros k_copy. etransitivity; [| apply (robust_value_le_V_star U_centred M (pure phi))].
      set (V s := if same s (second S) then goal_value gamma leak p_low else floor_value gamma leak p_low).
      transitivity (V k); [unfold V; now rewrite if_differ; [apply Rle_refl |] |].
      apply (le_robust_value U_centred); intros s. rewrite E_copies_backup.
      destruct (level_equations gamma leak gamma_range (proj1 ranges) p_low) as (floor & goal & _ & apart);
        [lra |].
      assert (V_range : forall x, second S <> x -> forall z, V x <= V z <= V (second S)).
      { intros x x_copy z. unfold V, goal_value. case_indicators; lra || congruence. }
      destruct (classic (s = second S)) as [-> | s_copy];
        [rewrite if_same | rewrite if_differ by exact s_copy].
      - destruct (worst_rows k V (pure phi k) (phi k)) as [-> _]; auto.
        unfold V, goal_value in *. case_indicators; lra || congruence.
      - destruct (worst_rows s V (pure phi s) (phi s)) as [_ ->]; auto.
        unfold mean_success, mass, Pr, V, goal_value. rewrite E_pure. case_indicators; lra || congruence.
    Qed.

    (** Even if every other copy were worth as much as the goal, copy [k] would not beat state 0. *)
    Lemma copies_value pi k :
      k <> second S -> robust_value U M pi k <= floor_value gamma leak (mean_success (pi k (phi k))).
    Proof.
      intros k_copy. pose proof (mean_success_range (pi k) (phi k)) as z_range.
      set (z := mean_success _) in *.
      set (V s := if same s k then floor_value gamma leak z else goal_value gamma leak z).
      transitivity (V k); [| unfold V; rewrite if_same; lra]. apply (robust_value_le U_centred); intros s.
      destruct (level_equations gamma leak gamma_range (proj1 ranges) z) as (floor & goal & positive & apart);
        [lra |].
      assert (V_range : forall x, V k <= V x <= V (second S)).
      { intros x. unfold V, goal_value. case_indicators; lra || congruence. }
      destruct (worst_rows k V (pi k) (phi k)) as [goal_row trap_row]; auto. fold z in trap_row.
      rewrite E_copies_backup.
      destruct (classic (s = second S)) as [-> | s_copy];
        [rewrite if_same, goal_row | rewrite if_differ by exact s_copy].
      - unfold V, goal_value in *. case_indicators; lra || congruence.
      - destruct (classic (s = k)) as [-> | other]; [rewrite trap_row | transitivity (gamma * V (second S))].
        + unfold V, goal_value. case_indicators; lra || congruence.
        + monotone. apply E_at_most; intros a. now apply (worst_range U_centred _ V_range).
        + unfold V, goal_value. rewrite !if_differ by congruence. clear - positive apart gamma_range. nra.
    Qed.

    (** A policy loses at least as much at a copy as it would at state 0. *)
    Lemma every_copy_counts epsilon (pi : policy S A) k :
      decisive A U gamma epsilon p q -> k <> second S -> pi k (phi k) <= 1 / 2 ->
      robust_V_star U M k - robust_value U M pi k > epsilon.
    Proof.
      intros costly k_copy wrong. set (alone := escape gamma_range (@escape_kernel S A p q (phi k))).
      specialize (costly alone (phi k) (fun _ => pi k) eq_refl eq_refl wrong).
      rewrite (@escape_start (phi k) alone eq_refl eq_refl),
        (proj1 (@escape_optimal (phi k) alone eq_refl eq_refl)) in costly.
      generalize (copies_best k k_copy), (copies_value pi k k_copy). lra.
    Qed.
  End Copies.
End Values.
