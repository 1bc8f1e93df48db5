(** The subsampling on two models: one where it works, and one with so many states that it keeps nothing. *)
From Thesis Require Import Definitions.VILCB Math.Coverage Math.Large Math.Testing Proofs.EpisodicExample.
From Thesis Require Import Proofs.Chapter5.Subsampled Proofs.Chapter5.Theorem4 Proofs.Chapter5.VILCB.
From Thesis Require Statements.Chapter5.Subsampling Statements.Chapter5.Theorem4.

Definition either : distr two := uniform true [false].
Definition dither : policy two two := fun _ _ => either.

Lemma dither_even h s a : In h (range 1 2) -> pair_occupancy lamp either dither h (s, a) = 1 / 4.
Proof.
  intros h_in. rewrite pair_mass. unfold mass, Pr.
  destruct h_in as [<- | [<- | []]], s, a; cbn; case_indicators; congruence || lra.
Qed.

Example shi_lem_17_witness K :
  Pr[both ~ draw episodes <- iid (episode lamp either dither) K; augment lamp dither (1 / 100) episodes](
    snd both = fst both) > 1 - 8 * (1 / 100).
Proof. apply (shi_lem_17 two two 2%nat lamp either dither K (1 / 100)). lra. Qed.

(** Of a million episodes, each pair keeps at least 17000 transitions at each step. *)
Example shi_lem_13r_witness : exists K : nat,
  Pr[run ~ draw episodes <- iid (episode lamp either dither) K; draw D <- subsample 2 (1 / 100) episodes;
           certainly (episodes, D)](for_all h in range 1 2, forall s a, 17000 <= #|snd run h s a|)
             >= 95 / 100.
Proof.
  destruct (power_of_ten 6) as [K K_eq]. exists K. replace (95 / 100) with (1 - 5 * (1 / 100)) by lra.
  apply Rle_ge.
  eapply likely_impl; [apply Rge_le, (shi_lem_13r two two 2%nat lamp either dither K (1 / 100)); lra | lra |].
  intros [episodes D] shares h h_in s a. etransitivity; [| now apply shares].
  rewrite dither_even, K_eq by exact h_in.
  set (L := ln _). assert (L_le : L <= 29) by (etransitivity; [apply (ln_le_digits _ 29) |]; cbn; lra).
  enough (sqrt (10 ^ 6 * (1 / 4) * L) <= 2700) by lra. apply sqrt_le_of_square; lra.
Qed.

(** The gap is at most 1/20, where the wrong action loses 1/2. *)
Example shi_thm_4r_witness : exists K : nat,
  Pr[D ~ subsampled lamp either dither K (1 / 100)](forall pi,
    vi_lcb_output 2 16 (1 / 100) (reward lamp) D pi ->
    E (certainly false) (V_star lamp 1) - E (certainly false) (value lamp (pure pi) 1) <= 1 / 20)
  > 1 - 12 * (1 / 100).
Proof.
  destruct (power_of_ten 12) as [K K_eq]. exists K.
  apply (shi_thm_4r two two 2%nat lamp _ either (keep true) dither K 2); try (cbn [INR]; lra).
  - exact lamp_optimal.
  - intros h h_in s a. rewrite dither_even by exact h_in. etransitivity; [apply Rmin_r | cbn; lra].
  - rewrite K_eq. set (L := ln _).
    assert (L_le : L <= 49) by (etransitivity; [apply (ln_le_digits _ 49) |]; cbn; lra).
    cbn. lra.
Qed.

Example book_5_b_witness : exists n : nat,
  Pr[D ~ sample lamp (fun _ _ _ => n)](
    E (certainly false) (V_star lamp 1)
    - E (certainly false) (value lamp (pure (vi_lcb 2 16 (1 / 100) (reward lamp) D)) 1) <= 1 / 20)
  >= 1 - 4 * (1 / 100).
Proof.
  destruct (power_of_ten 11) as [n n_eq]. exists n. apply Rle_ge. eapply likely_impl; [| apply Rle_refl |].
  - apply Rge_le, (book_5_b two two 2%nat lamp (certainly false) (keep true) (fun _ => all_pairs) _
      (4 * 10 ^ 11) 2 16 _ 100);
      try (cbn; lra).
    + etransitivity; [apply (ln_le_digits _ 48) |]; cbn; lra.
    + exact lamp_optimal.
    + intros h _. apply all_pairs_cover.
    + intros h _ s a. rewrite all_pairs_mass. set (root := sqrt _). enough (0 <= root) by lra. apply sqrt_pos.
  - intros D bound. etransitivity; [apply bound, vi_lcb_is_output |].
    transitivity (80 * (1 / 1600)); [monotone | lra].
    apply sqrt_le_of_square; cbn; lra.
Qed.

Section Crowded.
  Variables (S : finite) (K : nat).
  Hypotheses (S_large : 2 <= #|S|) (crowded : K <= ln #|S|).

  (** The action [true] leads to the one state that pays, and [false] to the start. No other state
      is reached. *)
  Definition fork : mdp S two 2.
  Proof.
    refine {| reward h s a := indicator (s = second S); kernel h s (a : two) :=
      certainly (if a then second S else first S) |}.
    intros h s a. case_indicators; lra.
  Defined.
  Let start := certainly (first S).
  Let expert : nat -> S -> two := fun _ _ => true.

  Lemma fork_value (choice : nat -> S -> two) s :
    value fork (pure choice) 1 s = indicator (s = second S) + if choice 1%nat s then 1 else 0.
  Proof.
    pose proof (second_ne_first S S_large) as differ. unfold value. cbn [range seq Nat.sub].
    rewrite E_rollout, E_pure. cbn [fork kernel]. rewrite E_certainly, E_rollout, E_pure.
    cbn [fork kernel rollout].
    rewrite !E_certainly. cbn. destruct (choice 1%nat s); case_indicators; congruence || lra.
  Qed.

  Lemma expert_optimal : optimal fork (pure expert).
  Proof.
    intros h h_in s. rewrite <- (greedy_optimal fork h h_in). apply Rle_antisym.
    { rewrite (greedy_optimal fork h h_in). now apply value_le_V_star, step_and_next. }
    destruct h_in as [<- | [<- | []]].
    - rewrite !fork_value. cbn [expert]. destruct (argmax _); lra.
    - rewrite !value_pure_step by (cbn; auto). unfold backup. cbn [fork kernel reward].
      rewrite !E_certainly, !value_end. lra.
  Qed.

  Lemma expert_occupancy h s a : In h (range 1 2) ->
    pair_occupancy fork start (pure expert) h (s, a)
      = indicator ((if (h =? 1)%nat then first S else second S, true) = (s, a)).
  Proof.
    unfold mass, Pr, start. intros [<- | [<- | []]]; rewrite E_pair_occupancy; cbn [occupancy].
    - now rewrite E_certainly, E_pure.
    - rewrite E_bind, E_certainly, E_bind, E_pure. cbn [fork kernel]. now rewrite E_certainly, E_pure.
  Qed.

  Lemma nothing_kept : likely (iid (episode fork start (pure expert)) K) 0 (fun episodes =>
    likely (subsample 2 (1 / 100) episodes) 0 (fun D => forall h s a, D h s a = [])).
  Proof.
    destruct (likely_halves _ K 0 (fun aux => forall h, \sum_(s in S) #|visits aux h s| <= (K / 2)%nat)
      (visits_total fork start (pure expert) _)) as [_ few].
    apply (likely_impl few); [lra |]. intros episodes total. apply likely_image, likely_sure.
    intros shuffled h s a.
    unfold by_action, kept. replace (round_down _) with 0%nat; [reflexivity |]. symmetry.
    apply Nat.le_0_r, INR_le.
    etransitivity; [apply round_down_range, Rmax_r |]. apply Rmax_lub; [| apply Rle_refl].
    pose proof (term_le_sum S (fun x => #|visits (aux_half episodes) h x|) s (fun _ _ => pos_INR _)
      (complete S s)) as term.
    cbv beta in term. set (n := #|visits _ h s|) in *. assert (n_nonneg : 0 <= n) by apply pos_INR.
    set (L := ln _).
    assert (n_le : n <= L).
    { transitivity (ln #|S|); [generalize (total h), (half_range K); lra | apply ln_le; cbn [INR]; lra]. }
    enough (n <= sqrt (n * L)) by (cbn [INR]; lra). apply le_sqrt_of_square; nra.
  Qed.

  Lemma no_data_loses c_b delta D : (forall h s a, D h s a = []) ->
    E start (V_star fork 1) - E start (value fork (pure (vi_lcb 2 c_b delta (reward fork) D)) 1) = 1.
  Proof.
    intros empty. unfold start. rewrite !E_certainly, <- expert_optimal, !fork_value by (cbn; auto).
    unfold vi_lcb, pi_hat, argmax, Q_hat. cbn [two others first fold_left expert]. rewrite !empty.
    cbn [fork reward].
    destruct Rle_dec; lra.
  Qed.
End Crowded.

Theorem shi_lem_13_refuted : ~ Subsampling.Statements.lemma_13.
Proof.
  intros printed. destruct (power_of_ten 6) as [K K_eq]. destruct (crowd K) as (S & S_large & crowded).
  specialize (printed S two 2%nat (fork S) (certainly (first S)) (pure (A := two) (fun _ _ => true)) K
    (1 / 100)).
  specialize (printed ltac:(lra) ltac:(lra)).
  eassert (empty : likely
    (bind _ (fun episodes => draw D <- subsample 2 (1 / 100) episodes; certainly (episodes, D))) 0
    (fun run => forall h s a, snd run h s a = [])).
  { apply (likely_after _ (nothing_kept S K S_large crowded)); intros episodes none. now apply likely_image. }
  destruct (likely_exists _ _ _ (likely_and (Rge_le _ _ printed) empty) ltac:(lra)) as
    ([episodes D] & shares & none).
  destruct (shares 1%nat (in_eq _ _) (first S)) as [_ share]. specialize (share true). cbn [snd] in none.
  rewrite none, expert_occupancy, K_eq in share by (cbn; auto). revert share. cbn [Nat.eqb length INR].
  case_indicators; [| easy].
  set (L := ln _). assert (L_le : L <= 28) by (etransitivity; [apply (ln_le_digits _ 28) |]; cbn; lra).
  enough (sqrt (10 ^ 6 * 1 * L) <= 6000) by lra. apply sqrt_le_of_square; lra.
Qed.

Theorem shi_thm_4_refuted : ~ Theorem4.Statements.theorem_4.
Proof.
  intros (c_b & c_k & _ & c_k_pos & printed).
  destruct (outgrows_log (32 * c_k) 200) as (K & K_pos & K_large); [lra | lra |].
  destruct (crowd K) as (S & S_large & crowded).
  set (start := certainly (first S)). set (expert := fun (_ : nat) (_ : S) => true : two).
  specialize (printed S two 2%nat (fork S) start start expert (pure expert) K (1 / #|S|) (1 / 2) (1 / 100)).
  pose proof (likely_after _ (nothing_kept S K S_large crowded) (fun _ none => none)) as empty.
  eassert (learns : likely _ (12 * (1 / 100)) _).
  { apply Rlt_le, printed; try (cbn [INR]; lra); [now apply expert_optimal | |].
    - intros h h_in s a. rewrite (expert_occupancy S) by exact h_in.
      case_indicators; etransitivity; [apply Rmin_r | lra | apply Rmin_l | lra].
    - etransitivity; [| exact K_large]. cbn [INR]. replace (K * (1 + 1) / (1 / 100)) with (200 * K) by lra.
      apply Req_le. field. lra. }
  destruct (likely_exists _ _ _ (likely_and learns empty) ltac:(lra)) as (D & gap & none).
  rewrite (no_data_loses S S_large) in gap by exact none. lra.
Qed.
