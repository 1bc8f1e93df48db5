(** Theorem 1's hard instance. The state [first S] is worthless, and [second S] is safe. A needle is a pair
    that pays 1 and may stay in place. Every other pair of a live state leads to the safe one. *)
From Coq Require Import Classical_Prop.
From Thesis Require Export Math.Linear Math.Testing Math.TwoActions.

Lemma room_for {T K} (t_0 : T) (k_0 : K) ts ks : NoDup ks -> (length ts <= length ks)%nat ->
  exists (code : T -> K) (decode : K -> T), for_all t in ts, In (code t) ks /\ decode (code t) = t.
Proof.
  intros no_repeats. revert ts.
  induction no_repeats as [| k ks fresh _ IH]; intros [| t ts] fits; cbn in fits.
  1, 3: now exists (fun _ => k_0), (fun _ => t_0).
  - lia.
  - destruct (IH ts ltac:(lia)) as (code & decode & inverse). exists (update code t k), (update decode k t).
    intros u u_in. destruct (classic (u = t)) as [-> | other]; [rewrite !update_same; auto using in_eq |].
    destruct u_in as [-> | [code_in back]%inverse]; [easy |]. rewrite (update_other code) by easy.
    rewrite update_other by congruence. auto using in_cons.
Qed.

(** A kernel with at most [#|K|] different rows is linear: give each kind of row a unit vector. *)
Lemma few_rows {S A : finite} (K : finite) (kinds : list (S * A)) (like : S -> A -> S * A) :
  #|kinds| <= #|K| -> (forall s a, In (like s a) kinds) -> exists phi : S -> A -> K -> R,
  forall P, (forall s a, P s a = P (fst (like s a)) (snd (like s a))) -> linear_in phi P.
Proof.
  intros fits%INR_le listed.
  destruct (room_for (first S, first A) (first K) kinds K (distinct K) fits) as (code & decode & inverse).
  exists (fun s a k => indicator (code (like s a) = k)). intros P alike.
  exists (fun s' k => P (fst (decode k)) (snd (decode k)) s'). intros s a s'. unfold dot.
  rewrite (sum_ext _ _ _ (fun k _ => Rmult_comm _ _)), sum_single, (proj2 (inverse _ (listed s a))).
  now rewrite <- alike.
Qed.

Section Instance.
  Context {S A : finite} {gamma : R} (needles : list (S * A)) (safe_value : R).
  Hypotheses (gamma_range : 0 <= gamma < 1) (wage_range : 0 <= (1 - gamma) * safe_value <= 1).
  Hypothesis two_states : second S <> first S.
  Hypothesis placed : forall s a, In (s, a) needles -> s <> first S /\ s <> second S /\ a <> first A.

  Definition by_kind {Y} (s : S) (a : A) (needle dead safe : Y) : Y :=
    if holds (In (s, a) needles) then needle else if same s (first S) then dead else safe.

  Lemma needle_reward_range s a : 0 <= by_kind s a 1 0 ((1 - gamma) * safe_value) <= 1.
  Proof. unfold by_kind. case_indicators; lra. Qed.

  Definition haystack (stay : S * A -> R) : mdp S A gamma := {|
    reward s a := by_kind s a 1 0 ((1 - gamma) * safe_value);
    kernel s a := by_kind s a (coin (stay (s, a)) s (first S)) (certainly (first S)) (certainly (second S));
    reward_range := needle_reward_range; discount_range := gamma_range |}.

  Lemma at_dead {Y} a (x y w : Y) : by_kind (first S) a x y w = y.
  Proof. unfold by_kind. specialize (placed (first S) a). case_indicators; tauto. Qed.

  Lemma at_safe {Y} a (x y w : Y) : by_kind (second S) a x y w = w.
  Proof. unfold by_kind. specialize (placed (second S) a). case_indicators; tauto. Qed.

  Lemma haystack_linear (K : finite) : #|needles| + 2 <= #|K| ->
    exists phi : S -> A -> K -> R, forall stay, linear_in phi (kernel (haystack stay)).
  Proof.
    intros fits. set (dead := (first S, first A)). set (safe := (second S, first A)).
    destruct (few_rows K (dead :: safe :: needles) (fun s a => by_kind s a (s, a) dead safe)) as [phi linear].
    - cbn [length]. rewrite !S_INR. lra.
    - intros s a. unfold by_kind. case_indicators; cbn; auto.
    - exists phi. intros stay. apply linear. intros s a. cbn [kernel haystack].
      destruct (holds (In (s, a) needles)) eqn: needle; [| destruct (same s (first S)) eqn: worthless].
      all: unfold by_kind at 1 3 4 5 6 7; rewrite ?needle, ?worthless; cbn [fst snd dead safe].
      + unfold by_kind. now rewrite needle.
      + now rewrite at_dead.
      + now rewrite at_safe.
  Qed.

  (** What the action [a] gains over the value [v], at a live state. *)
  Definition gain stay s a v := by_kind s a (1 + gamma * stay (s, a) * v) 0 safe_value - v.

  Lemma Q_value_haystack stay pi s a : 0 <= stay (s, a) <= 1 -> s <> first S ->
    Q_value (haystack stay) pi s a = gain stay s a (value (haystack stay) pi s) + value (haystack stay) pi s.
  Proof.
    intros stay_range live. set (V := value (haystack stay) pi).
    assert (dead : V (first S) = 0 + gamma * V (first S)).
    { unfold V at 1. rewrite value_step, <- (E_const (pi (first S))). apply E_ext; intros b. unfold Q_value.
      cbn [reward kernel haystack]. now rewrite !at_dead, E_certainly. }
    assert (safe : V (second S) = (1 - gamma) * safe_value + gamma * V (second S)).
    { unfold V at 1. rewrite value_step, <- (E_const (pi (second S))). apply E_ext; intros b. unfold Q_value.
      cbn [reward kernel haystack]. now rewrite !at_safe, E_certainly. }
    unfold Q_value, gain. fold V. cbn [reward kernel haystack]. unfold by_kind. case_indicators; try easy.
    - rewrite E_coin by easy. replace (V (first S)) with 0 by nra. ring.
    - rewrite E_certainly. replace (V (second S)) with safe_value by nra. ring.
  Qed.

  Lemma gains_balance stay pi s : (forall x, 0 <= stay x <= 1) -> s <> first S ->
    E[a ~ pi s](gain stay s a (value (haystack stay) pi s)) = 0.
  Proof.
    intros stay_range live. generalize (value_step (haystack stay) pi s).
    rewrite (E_ext _ _ _ (fun a => Q_value_haystack stay pi s a (stay_range _) live)), E_plus, E_const. lra.
  Qed.

  Lemma no_gain stay s a : 0 <= stay (s, a) <= 1 -> s <> first S ->
    gain stay s a (V_star (haystack stay) s) <= 0.
  Proof.
    intros stay_range live. set (M := haystack stay). pose proof (greedy_optimal M) as best.
    generalize (Q_value_haystack stay (greedy (Q_star M)) s a stay_range live), (le_maximum (Q_star M s) a).
    fold M. unfold Q_value. rewrite (E_ext _ _ _ best), best, <- V_star_step, Q_star_step. unfold backup. lra.
  Qed.

  Context (p epsilon : R) (p_range : gamma <= p <= 1) (epsilon_pos : 0 < epsilon).
  Hypothesis plain_value : (1 - gamma * gamma) * (safe_value - 2 * epsilon) = 1.
  Hypothesis hidden_value : (1 - gamma * p) * (safe_value + 2 * epsilon) = 1.

  Definition hidden (x : S * A) : S * A -> R := update (fun _ => gamma) x p.

  Lemma hidden_range x y : 0 <= hidden x y <= 1.
  Proof. unfold hidden, update. case_indicators; lra. Qed.

  (** If a policy did well in both models, each action's two gains would have a negative sum. *)
  Lemma no_policy_suits_both x pi : In x needles ->
    loss (haystack (fun _ => gamma)) pi >= epsilon \/ loss (haystack (hidden x)) pi >= epsilon.
  Proof.
    destruct x as [s a]. intros needle. destruct (placed s a needle) as (live & _).
    set (M_0 := haystack _). set (M_1 := haystack _).
    assert (rates : 0 < 1 - gamma * p <= 1 - gamma * gamma) by nra.
    assert (best_0 : safe_value <= V_star M_0 s).
    { generalize (no_gain (fun _ => gamma) s (first A) ltac:(lra) live), (placed s (first A)). fold M_0.
      unfold gain, by_kind. case_indicators; intros; tauto || lra. }
    assert (best_1 : safe_value + 2 * epsilon <= V_star M_1 s).
    { generalize (no_gain (hidden (s, a)) s a (hidden_range _ _) live). fold M_1.
      unfold gain, by_kind, hidden.
      rewrite update_same. case_indicators; try easy. clear - rates hidden_value. nra. }
    enough (value M_0 pi s <= safe_value - epsilon \/ value M_1 pi s <= safe_value + epsilon).
    { generalize (le_maximum (fun s => V_star M_0 s - value M_0 pi s) s),
        (le_maximum (fun s => V_star M_1 s - value M_1 pi s) s). unfold loss. lra. }
    generalize (E_le_maximum (pi s) (fun b =>
      gain (fun _ => gamma) s b (value M_0 pi s) + gain (hidden (s, a)) s b (value M_1 pi s))).
    unfold M_0, M_1. rewrite E_plus, !gains_balance by (auto using hidden_range; intros; lra). fold M_0 M_1.
    unfold maximum. generalize (value M_0 pi s), (value M_1 pi s). intros v_0 v_1. set (b := argmax _).
    destruct (Rle_dec v_0 (safe_value - epsilon)); [auto |]. unfold gain, by_kind, hidden, update.
    case_indicators; try easy; intros total; right; clear best_0 best_1; nra.
  Qed.

  Lemma kl_haystack x cost s a : kl_le (coin gamma s (first S)) (coin p s (first S)) cost ->
    kl_le (kernel (haystack (fun _ => gamma)) s a) (kernel (haystack (hidden x)) s a)
      (cost * indicator ((s, a) = x)).
  Proof.
    intros close. pose proof (kl_nonneg close) as cost_nonneg. cbn [kernel haystack].
    unfold by_kind, hidden, update.
    case_indicators; (eapply kl_weaken; [apply kl_refl || exact close | lra]).
  Qed.
End Instance.
