(** What the two lower bounds share: the rows of the instance, their divergence, and the coverage. *)
From Coq Require Import Classical_Prop.
From Thesis Require Export Definitions.Coverage Definitions.Fall Math.Testing Math.TwoActions.
From Thesis Require Import Proofs.Chapter5.Lemma33.

Definition fair : distr two := coin (1 / 2) true false.

Lemma fall_reward_range {S : finite} (s : S) a : 0 <= fall_reward s a <= 1.
Proof. unfold fall_reward. destruct a; case_indicators; lra. Qed.

(** The ranges that both constructions keep to. *)
Definition fall_ranges (S : finite) (mu_0 p q : R) : Prop :=
  2 <= #|S| /\ 0 < mu_0 <= 1 / 2 /\ 1 / 2 <= q /\ q < p < 1.

Section Rows.
  Context {S : finite} {mu_0 p q : R} (ranges : fall_ranges S mu_0 p q) (idle : R).
  Let P := @fall_kernel S mu_0 p q idle.
  Let differ := second_ne_first S (proj1 ranges).
  Implicit Types (V : S -> R) (theta a : two).

  Lemma E_mu V : E (mu mu_0) V = mu_0 * V (first S) + (1 - mu_0) * V (second S).
  Proof. apply E_coin. red in ranges. lra. Qed.

  Lemma E_stay x s V : 0 <= x <= 1 -> E (stay mu_0 x s) V = x * V s + (1 - x) * E (mu mu_0) V.
  Proof. intros x_range. unfold stay. now rewrite E_bind, E_coin, E_certainly. Qed.

  Lemma E_top theta a V : E (P theta (first S) a) V
    = V (first S) - (1 - if same a theta then p else q) * (1 - mu_0) * (V (first S) - V (second S)).
  Proof.
    unfold P, fall_kernel. rewrite if_same, E_stay, E_mu; [ring |]. red in ranges. case_indicators; lra.
  Qed.

  Lemma E_bottom theta a V : E (P theta (second S) a) V
    = V (second S) + (if a then 2 - p - q else 0) * mu_0 * (V (first S) - V (second S)).
  Proof.
    unfold P, fall_kernel. rewrite if_differ, if_same by exact differ.
    destruct a; [rewrite E_stay, E_mu by (red in ranges; lra) | rewrite E_certainly]; ring.
  Qed.

  Lemma reward_top a : fall_reward (first S) a = 1.
  Proof. apply if_same. Qed.

  Lemma reward_bottom a : fall_reward (second S) a = if a then 0 else 1 / 2.
  Proof. unfold fall_reward. now rewrite if_differ, if_same. Qed.

  Lemma choice_top theta : fall_choice theta (first S) = theta.
  Proof. apply if_same. Qed.

  Lemma choice_bottom theta : fall_choice theta (second S) = false.
  Proof. now apply if_differ. Qed.

  (** One step of look-ahead, with the discount [g]: 1 for an episode. *)
  Definition look g theta V s a := fall_reward s a + g * E (P theta s a) V.

  Lemma look_top g theta V (d : distr two) :
    E d (look g theta V (first S)) = 1 + g * (V (first S) -
      (1 - (p * d theta + q * (1 - d theta))) * (1 - mu_0) * (V (first S) - V (second S))).
  Proof.
    set (f x := 1 + g * (V (first S) - (1 - x) * (1 - mu_0) * (V (first S) - V (second S)))).
    rewrite (E_right_or_wrong d theta _ (f p) (f q)); [unfold f; ring |].
    intros a. unfold look. rewrite reward_top, E_top. now case_indicators.
  Qed.

  Lemma look_choice g theta V :
    look g theta V (first S) (fall_choice theta (first S))
    = 1 + g * (V (first S) - (1 - p) * (1 - mu_0) * (V (first S) - V (second S))) /\
    look g theta V (second S) (fall_choice theta (second S)) = 1 / 2 + g * V (second S).
  Proof.
    unfold look. rewrite choice_top, choice_bottom, reward_top, reward_bottom, E_top, E_bottom, if_same. lra.
  Qed.

  (** State 0 is worth keeping, but not worth an attempt to climb back. *)
  Lemma choice_greedy g theta V s a :
    0 <= g -> V (second S) <= V (first S) -> g * (2 - p - q) * mu_0 * (V (first S) - V (second S)) <= 1 / 2 ->
    look g theta V s a <= look g theta V s (fall_choice theta s).
  Proof.
    intros g_nonneg worth_keeping not_worth_climbing. unfold look.
    destruct (classic (s = first S)) as [-> | not_top];
      [| destruct (classic (s = second S)) as [-> | further]].
    - rewrite choice_top, !reward_top, !E_top, if_same. case_indicators; [lra |]. red in ranges.
      enough (0 <= g * (p - q) * (1 - mu_0) * (V (first S) - V (second S))) by lra. positivity.
    - rewrite choice_bottom, !reward_bottom, !E_bottom. destruct a; lra.
    - unfold fall_reward, P, fall_kernel. rewrite !(if_differ s) by assumption. lra.
  Qed.

  (** Under the fair coin the data's states keep the law [mu]. *)
  Lemma mu_stationary theta V : E[s ~ mu mu_0](E[a ~ fair](E (P theta s a) V)) = E (mu mu_0) V.
  Proof.
    unfold fair. rewrite !E_mu, !E_coin, !E_top, !E_bottom by lra.
    destruct theta; case_indicators; easy || field.
  Qed.

  (** Only the rows of state 0 tell the models apart. *)
  Definition information (s : S) := (p - q) ^ 2 / (p * (1 - p)) * indicator (s = first S).

  Lemma kl_row theta other s a : kl_le (P theta s a) (P other s a) (information s).
  Proof.
    pose proof ranges as (_ & _ & q_large & p_range).
    destruct (shi_lem_33 p q q_large p_range) as [[one_way other_way] chi_eq].
    unfold P, fall_kernel, information, indicator. fold (same s (first S)).
    destruct (same s (first S)); [apply kl_process | rewrite Rmult_0_r; apply kl_refl].
    assert (chi_nonneg : 0 <= (p - q) ^ 2 / (p * (1 - p))) by positivity.
    case_indicators; try (apply (kl_weaken (kl_refl _)); lra).
    all: eapply kl_weaken; [apply kl_coin |]; lra.
  Qed.

  Lemma mean_information : E (mu mu_0) information = mu_0 * ((p - q) ^ 2 / (p * (1 - p))).
  Proof. rewrite E_mu. unfold information. pose proof differ as ne. case_indicators; easy || ring. Qed.

  (** A policy that keeps to states 0 and 1, and is at state 0 half the time, is clipped there. *)
  Lemma fall_coverage theta (d_star d_b : S * two -> R) C :
    mu_0 = 2 / (#|S| * C) -> 0 < C -> (forall s a, d_b (s, a) = mu mu_0 s / 2) ->
    1 / 2 <= d_star (first S, theta) -> (forall s a, s <> first S -> s <> second S -> d_star (s, a) = 0) ->
    least (fun c => covers_clipped c d_star d_b) C.
  Proof.
    intros mu_eq C_pos d_b_eq often_top never_further. pose proof differ as ne. red in ranges.
    assert (cap : 1 / #|S| = C * (mu_0 / 2)) by (rewrite mu_eq; field; lra). split.
    - intros s a. rewrite d_b_eq. unfold mass, Pr. rewrite E_mu. case_indicators; try congruence.
      1, 2: etransitivity; [apply Rmin_r | rewrite cap; monotone].
      rewrite never_further by congruence. etransitivity; [apply Rmin_l | lra].
    - intros c covered. specialize (covered (first S) theta).
      rewrite Rmin_right in covered by (transitivity (1 / 2); monotone).
      revert covered. rewrite cap, d_b_eq. unfold mass, Pr. rewrite E_mu. case_indicators; easy || nra.
  Qed.
End Rows.

Lemma mass_with_fair {S} (d e : distr S) s (a : two) :
  same_law d e -> (draw s <- d; draw a <- fair; certainly (s, a)) (s, a) = e s / 2.
Proof.
  intros same_states. unfold mass, Pr, Rdiv, fair. rewrite E_pair, same_states, Rmult_comm, <- E_scale.
  apply E_ext; intros x. rewrite E_coin by lra. destruct a; case_indicators; lra || congruence.
Qed.
