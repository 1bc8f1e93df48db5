(** Lemmas 17 and 13: the quota can be filled, so that padding is rare, and it keeps a share of each pair. *)
From Coq Require Import FunctionalExtensionality.
From Thesis Require Export Proofs.Chapter5.Episodes.
From Thesis Require Import Statements.Chapter5.Subsampling.

(** The quota's margin is wide enough even for counts that stray twice as far, as in chapter 7. *)
Lemma quota_below_wide l m main aux : 0 <= l -> 0 <= m -> 0 <= main -> 0 <= aux ->
  near_mean (4 * l) m main -> near_mean (4 * l) m aux -> Rmax (aux - 10 * sqrt (aux * l)) 0 <= main.
Proof.
  intros l_nonneg m_nonneg main_nonneg aux_nonneg [lower _]%Rabs_le_iff [_ upper]%Rabs_le_iff.
  apply Rmax_lub; [| exact main_nonneg]. rewrite !sqrt_mult in * by lra.
  replace (sqrt 4) with 2 in * by (rewrite <- (sqrt_square 2) at 1 by lra; f_equal; lra).
  generalize (pow2_sqrt l l_nonneg), (pow2_sqrt m m_nonneg), (pow2_sqrt aux aux_nonneg).
  generalize (sqrt_pos l), (sqrt_pos m), (sqrt_pos aux). revert lower upper.
  generalize (sqrt l), (sqrt m), (sqrt aux). intros u v a lower upper u_nonneg v_nonneg a_nonneg <- <- <-.
  clear l_nonneg m_nonneg aux_nonneg. destruct (Rle_dec a (10 * u)) as [small | large]; [nra |].
  assert (a_le : a <= v + 2 * u) by (clear lower large; nra).
  assert (squares : (a - 4 * u) ^ 2 <= (v - 2 * u) ^ 2) by monotone. clear upper. nra.
Qed.

Lemma quota_below_count L m main aux : 0 <= L -> 0 <= m -> 0 <= main -> 0 <= aux ->
  near_mean L m main -> near_mean L m aux -> Rmax (aux - 10 * sqrt (aux * L)) 0 <= main.
Proof.
  intros L_nonneg m_nonneg main_nonneg aux_nonneg main_near aux_near.
  apply (quota_below_wide L m); try assumption; (eapply Rle_trans; [eassumption | monotone; nra]).
Qed.

Lemma quota_above_share L m aux : 0 <= L -> 750 * L <= m -> near_mean L m aux ->
  0.53 * m <= Rmax (aux - 10 * sqrt (aux * L)) 0.
Proof.
  intros L_nonneg m_large aux_large%near_large_mean; try lra. etransitivity; [| apply Rmax_l].
  enough (sqrt (aux * L) <= aux / 25) by lra. apply sqrt_le_of_square; nra.
Qed.

Lemma E_halves {S A} (d : distr (list (transition S A))) K F :
  E[episodes ~ iid d K](F (main_half episodes) (aux_half episodes))
  = E[aux ~ iid d (K / 2)](E[main ~ iid d (K / 2)](F (concat main) (concat aux))).
Proof.
  set (half := (K / 2)%nat). assert (half_le : (half + half <= K)%nat)
    by (generalize (Nat.mul_div_le K 2); lia).
  transitivity E[episodes ~ iid d K](F (concat (firstn half episodes))
    (concat (firstn half (skipn half episodes)))).
  { apply (E_ext_sure (iid_length d K)); intros episodes size. unfold main_half, aux_half. now rewrite size. }
  replace K with (half + (K - half))%nat at 1 by lia. rewrite E_iid_app, (E_swap (iid d half) (iid d half)).
  apply (E_ext_sure (iid_length d half)); intros main size.
  rewrite <- (E_iid_firstn d half (K - half)) by lia. apply E_ext; intros rest.
  now rewrite firstn_prefix, skipn_prefix.
Qed.

Lemma likely_halves {S A} (d : distr (list (transition S A))) K risk (P : list (transition S A) -> Prop) :
  likely (iid d (K / 2)) risk (fun paths => P (concat paths)) ->
  likely (iid d K) risk (fun episodes => P (main_half episodes)) /\
  likely (iid d K) risk (fun episodes => P (aux_half episodes)).
Proof.
  unfold likely, Pr. intros P_likely. rewrite (E_halves d K (fun main _ => indicator (P main))).
  rewrite (E_halves d K (fun _ aux => indicator (P aux))), E_const, E_swap, E_const. tauto.
Qed.

Section Subsampling.
  Context {S A : finite} {H : nat} (M : mdp S A H) (rho : distr S) (pi : policy S A) (K : nat) (delta : R).
  Hypothesis delta_range : 0 < delta < 1.
  Implicit Types (episodes : list (list (transition S A))) (aux : list (transition S A)).
  Local Notation data := (iid (episode M rho pi) K).
  Local Notation d_b := (pair_occupancy M rho pi).
  Local Notation quotas aux := (fun h s => round_down (quota H delta aux h s)).
  Let ell := ln (H * #|S| / delta).

  (** The episodes, what is kept of them, and the same after padding. *)
  Definition trial :=
    draw episodes <- data; draw both <- augment M pi delta episodes; certainly (episodes, both).

  Lemma E_augment episodes f : E (augment M pi delta episodes) f
    = E[shuffled ~ shuffle_steps (range 1 H) (main_half episodes)](
      E[fresh ~ fresh_visits M pi (quotas (aux_half episodes))](
        f (kept H delta (aux_half episodes) shuffled, padded (quotas (aux_half episodes)) shuffled fresh))).
  Proof.
    unfold augment. cbv zeta. rewrite E_pair. apply E_ext; intros shuffled. apply E_ext; intros fresh.
    do 2 f_equal. extensionality h. extensionality s. unfold padded, kept. rewrite firstn_app. do 2 f_equal.
    set (n := round_down _). generalize (visits shuffled h s).
    induction n as [| n IH]; intros [| x xs]; cbn; auto.
  Qed.

  Lemma trial_kept f :
    E[x ~ trial](f (fst x, by_action (fst (snd x))))
    = E (draw episodes <- data; draw D <- subsample H delta episodes; certainly (episodes, D)) f.
  Proof.
    unfold trial, subsample. rewrite !E_in_turn. apply E_ext; intros episodes. rewrite E_augment, E_image.
    apply E_ext; intros shuffled. cbn [fst snd]. apply E_const.
  Qed.

  Lemma trial_padded F :
    E[x ~ trial](F (aux_half (fst x)) (snd (snd x)))
    = E[episodes ~ data](E (fresh_visits M pi (quotas (aux_half episodes))) (F (aux_half episodes))).
  Proof.
    unfold trial. rewrite E_in_turn, (E_ext data _ _ (fun episodes => E_augment episodes _)). cbn [fst snd].
    rewrite (E_halves _ K (fun _ aux => E (fresh_visits M pi (quotas aux)) (F aux))).
    rewrite (E_halves _ K (fun main aux => E[shuffled ~ shuffle_steps (range 1 H) main](
               E[fresh ~ fresh_visits M pi (quotas aux)](F aux (padded (quotas aux) shuffled fresh))))).
    apply E_ext; intros aux. rewrite E_const. apply padded_independent.
  Qed.

  Lemma trial_episodes risk P : likely data risk P -> likely trial risk (fun x => P (fst x)).
  Proof.
    unfold likely, Pr, trial. rewrite E_in_turn. cbn [fst].
    now rewrite (E_ext data _ _ (fun episodes => E_const (augment M pi delta episodes) _)).
  Qed.

  Definition filled episodes : Prop :=
    for_all h in range 1 H, forall s, quota H delta (aux_half episodes) h s
      <= #|visits (main_half episodes) h s|.

  Lemma nothing_added : likely trial 0 (fun x => filled (fst x) -> snd (snd x) = fst (snd x)).
  Proof.
    apply likely_average; intros episodes. apply likely_image. unfold likely, Pr. rewrite E_augment.
    cbn [fst snd].
    rewrite <- (E_const (shuffle_steps (range 1 H) (main_half episodes)) (1 - 0)).
    apply (E_le_sure (shuffle_steps_visits _ _)); intros shuffled same_visits.
    apply (likely_impl (independent_blank _ _ _)); [lra |]. intros fresh blank is_filled.
    extensionality h. extensionality s. unfold padded, kept.
    destruct (holds_spec (In h (range 1 H))) as [h_in | h_out]; [| now rewrite blank, app_nil_r].
    rewrite firstn_app, (proj2 (Nat.sub_0_le _ _)); [apply app_nil_r |]. apply INR_le.
    etransitivity; [apply round_down_range, Rmax_r |].
    etransitivity; [now apply is_filled | now apply same_visits].
  Qed.

  Let typical log := for_all h in range 1 H, for_all s in S,
    near_mean ell ((K / 2)%nat * occupancy M rho pi h s) #|visits (A := A) log h s|.

  Lemma ratio_large h : In h (range 1 H) -> 1 / delta <= H * #|S| / delta /\ 1 < 1 / delta.
  Proof.
    intros h_range%in_range. assert (H_large : 1 <= H) by (apply (le_INR 1); lia).
    split; [monotone; generalize (card_ge_1 S); nra | clear_denominators; lra].
  Qed.

  Lemma ell_nonneg h : In h (range 1 H) -> 0 <= ell.
  Proof. intros ratio%ratio_large. apply ln_nonneg. lra. Qed.

  Lemma both_typical :
    likely data (4 * delta) (fun episodes => typical (main_half episodes) /\ typical (aux_half episodes)).
  Proof.
    destruct (Nat.eq_0_gt_0_cases H) as [no_steps | H_pos].
    { apply likely_always; [lra |]. intros episodes. split; intros h h_range%in_range; lia. }
    assert (one_in : In 1%nat (range 1 H)) by (apply in_range; lia). apply lt_0_INR in H_pos.
    destruct (likely_halves _ K _ typical
      (visits_near_mean M rho pi _ ell (ell_nonneg _ one_in))) as [main aux].
    apply (likely_impl (likely_and main aux)); [| easy].
    unfold ell. rewrite exp_Ropp, exp_ln by positivity. apply Req_le. field. positivity.
  Qed.

  Lemma typical_filled episodes :
    typical (main_half episodes) -> typical (aux_half episodes) -> filled episodes.
  Proof.
    intros main aux h h_in s. apply (quota_below_count ell ((K / 2)%nat * occupancy M rho pi h s));
      try positivity.
    - now apply (ell_nonneg h).
    - apply main; [exact h_in | apply complete].
    - apply aux; [exact h_in | apply complete].
  Qed.

  Lemma padding_rare : likely trial (4 * delta) (fun x => snd (snd x) = fst (snd x)).
  Proof.
    apply (likely_given nothing_added), (likely_impl (trial_episodes _ _ both_typical)); [lra |].
    intros x [main aux]. auto using typical_filled.
  Qed.

  Lemma pair_mass h s a : d_b h (s, a) = occupancy M rho pi h s * pi h s a.
  Proof. apply mass_in_turn. Qed.

  Hypotheses (K_large : 1 <= K) (delta_small : delta <= 1 / 2).
  Let L := ln (K * H * #|S| / delta).

  Lemma L_large h : In h (range 1 H) -> ell <= L /\ 1 / 2 <= L.
  Proof.
    intros ratio%ratio_large. assert (ell_le : ell <= L) by (apply ln_le; nra). split; [exact ell_le |].
    enough (ln 2 <= ell) by (generalize ln_2_range; lra). apply ln_le; [lra |].
    transitivity (1 / delta); [clear_denominators |]; lra.
  Qed.

  Lemma quota_large aux h s : typical aux -> In h (range 1 H) -> 1600 * L <= K * occupancy M rho pi h s ->
    K * occupancy M rho pi h s / 4 <= round_down (quota H delta aux h s).
  Proof.
    intros is_typical h_in common. destruct (L_large h h_in) as [ell_le L_ge].
    assert (d_range : 0 <= occupancy M rho pi h s <= 1) by (apply E_range; intros; case_indicators; lra).
    assert (m_large : K * occupancy M rho pi h s - 1 <= 2 * ((K / 2)%nat * occupancy M rho pi h s))
      by (generalize (half_range K); clear - d_range; nra).
    specialize (is_typical h h_in s (complete S s)).
    apply quota_above_share in is_typical; [| now apply (ell_nonneg h) | lra].
    change (Rmax _ 0) with (quota H delta aux h s) in is_typical.
    generalize (round_down_range (quota H delta aux h s) (Rmax_r _ _)). lra.
  Qed.

  Definition has_share (n : R) h s a : Prop := K * d_b h (s, a) / 8 - 5 * sqrt (K * d_b h (s, a) * L) <= n.

  (** A pair that is rare needs no data, and the others are too few to spoil a union bound. *)
  Lemma pair_has_share aux h s a : typical aux -> In h (range 1 H) ->
    likely (iid (move M pi h s) (round_down (quota H delta aux h s))) (K * exp (- L) * d_b h (s, a))
      (fun xs => has_share #|outcomes xs a| h s a).
  Proof.
    intros is_typical h_in. destruct (L_large h h_in) as [_ L_ge]. unfold has_share.
    set (n := round_down _). set (y := K * d_b h (s, a)).
    assert (y_nonneg : 0 <= y) by (unfold y; positivity).
    destruct (Rle_dec y (1600 * L)) as [rare | common].
    { apply likely_always; [positivity |]. intros xs. transitivity 0; [| positivity].
      enough (y / 40 <= sqrt (y * L)) by lra. apply le_sqrt_of_square; nra. }
    assert (pi_range : 0 <= pi h s a <= 1) by apply mass_range.
    assert (y_eq : y = K * occupancy M rho pi h s * pi h s a) by (unfold y; rewrite pair_mass; ring).
    assert (state_nonneg : 0 <= K * occupancy M rho pi h s) by positivity.
    assert (n_large : K * occupancy M rho pi h s / 4 <= n) by (apply quota_large; auto; nra).
    eapply likely_impl; [apply (count_near_mean _ n (fun x => indicator (fst x = a)) L); [lra |] | |].
    - apply likely_sure; intros x. case_indicators; lra.
    - transitivity (y * exp (- L)); [monotone | unfold y; lra].
    - intros xs. cbv beta. unfold move. rewrite size_outcomes, E_in_turn. cbn [fst].
      rewrite (E_ext (pi h s) _ _ (fun x => E_const (kernel M h s x) _)).
      change (E (pi h s) _) with (pi h s a).
      assert (mean_large : y / 4 <= n * pi h s a) by nra.
      intros count_large%near_large_mean; try lra. generalize (sqrt_pos (y * L)). lra.
  Qed.

  Definition all_have_share (D : dataset S A) : Prop :=
    for_all h in range 1 H, forall s a, has_share #|D h s a| h s a.

  Lemma fresh_have_share aux : typical aux ->
    likely (fresh_visits M pi (quotas aux)) delta (fun table => all_have_share (by_action table)).
  Proof.
    intros is_typical. set (risk h s a := K * exp (- L) * d_b h (s, a)).
    pose (row_shares h s (xs : list (A * S)) := for_all a in A, has_share #|outcomes xs a| h s a).
    eapply likely_impl.
    - apply (likely_entries (fun h => \sum_(s in S) sum A (risk h s)) (fun h row =>
        for_all s in S, row_shares h s (row s))).
      intros h h_in. apply (likely_entries _ (row_shares h)); intros s _.
      apply union_bound; intros a _. now apply pair_has_share.
    - rewrite (sum_ext _ _ (fun _ => K * exp (- L))), sum_const, size_range.
      + destruct (pos_INR H) as [H_pos | <-]; [| lra]. unfold L. rewrite exp_Ropp, exp_ln by positivity.
        transitivity (delta / #|S|); [apply Req_le; field; positivity |].
        generalize (card_ge_1 S); intros S_large. clear_denominators. nra.
      + intros h _. unfold risk.
        now rewrite (sum_ext _ _ _ (fun s _ => sum_scale A _ (fun a => d_b h (s, a)))), sum_scale,
          pair_mass_total, Rmult_1_r.
    - intros table shares h h_in s a. exact (shares h h_in s (complete S s) a (complete A a)).
  Qed.

  Lemma kept_have_share :
    likely trial (5 * delta) (fun x => filled (fst x) /\ all_have_share (by_action (fst (snd x)))).
  Proof.
    assert (padded_shares : likely trial delta (fun x => typical (aux_half (fst x)) ->
      all_have_share (by_action (snd (snd x))))).
    { unfold likely, Pr. rewrite
        (trial_padded (fun aux table => indicator (typical aux -> all_have_share (by_action table)))).
      apply E_at_least; intros episodes. destruct (holds_spec (typical (aux_half episodes))) as [yes | no].
      - apply (likely_impl (fresh_have_share _ yes)); [lra | easy].
      - apply likely_always; [lra | easy]. }
    apply (likely_given nothing_added),
      (likely_impl (likely_and (trial_episodes _ _ both_typical) padded_shares)); [lra |].
    intros x [[main aux] shares] <-; auto using typical_filled.
  Qed.
End Subsampling.

Theorem shi_lem_17 : Statements.lemma_17.
Proof.
  intros S A H M rho pi K delta data delta_range. split.
  - intros f. rewrite E_in_turn, E_bind.
    etransitivity; [| apply (trial_padded M rho pi K delta (fun _ => f))].
    unfold trial. now rewrite E_in_turn.
  - pose proof (padding_rare M rho pi K delta delta_range) as rare. unfold likely, Pr, trial in *.
    rewrite E_in_turn in rare. rewrite E_bind. eapply Rlt_le_trans; [| exact rare]. lra.
Qed.

Theorem shi_lem_13r : Statements.lemma_13r.
Proof.
  intros S A H M rho pi K delta d_b L delta_range K_large. apply Rle_ge.
  destruct (Rle_dec delta (1 / 2)) as [small | large]; [| apply likely_trivial; lra].
  unfold Pr. rewrite <- (trial_kept M rho pi).
  apply (likely_impl (kept_have_share M rho pi K delta delta_range K_large small)); [lra |].
  intros x [is_filled shares] h h_in s. split; [now apply is_filled | now apply shares].
Qed.
