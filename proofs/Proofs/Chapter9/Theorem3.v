(** Lemma 11 and Theorem 3: each round of OPPQ halves the gap. *)
From Thesis Require Import Math.Testing Proofs.Chapter9.Margins.

Section Round.
  Context {S A K : finite} {gamma epsilon delta c : R} (X : anchored S A K gamma) (z : schedule).
  Context (i : nat) (start : list (K -> R)) (large : K -> list S).
  Hypotheses (convex : convex_linear X) (sizes : scheduled K gamma epsilon delta c z)
    (well : starts_well X i start).
  Let M := model X.
  Let gamma_range := discount_range M.
  Let H := 1 / (1 - gamma).
  Let D := H / 2 ^ i.
  Let best s := argmax (Q_star M s).
  Let path := discounted gamma (chain M (pure best)).
  Let spread s := sd (kernel M s (best s)) (V_star M).
  Let x := sqrt (2 * iota z / large_size z).
  Let flat := 7 / 2 * (H * iota z / Rpower (large_size z) (3 / 4)) + D * sqrt (2 * iota z / small_size z).

  Lemma flat_nonneg : 0 <= flat.
  Proof. pose proof (iota_large gamma_range sizes) as iota_2. unfold flat, D, H, Rpower. positivity. Qed.

  Lemma mixed_margin s : large_accurate X z start large ->
    dot (weights X s (best s)) (margin (known X) z i start large) <= x * spread s + flat.
  Proof.
    intros event. destruct (proj2 convex s (best s)) as [nonneg total].
    pose proof (iota_large gamma_range sizes) as iota_2.
    pose proof (batches_ordered gamma_range sizes) as ordered.
    transitivity (dot (weights X s (best s)) (fun k => x * sd (anchor_row X k) (V_star M) + flat)).
    - apply dot_le; [easy |]. intros k.
      destruct (yw_lem_10 S A K gamma epsilon delta c X z i start large k sizes well event) as [_ small].
      unfold margin_ceiling in small. rewrite root_of_variance in small by positivity.
      unfold flat, x, D, H, M. lra.
    - rewrite dot_affine by easy. unfold x. monotone. now apply yw_lem_7.
  Qed.

  (** Inequality (7), applied once for each step so far. *)
  Lemma gap_unrolled smalls : accurate X z i start large smalls -> forall s,
    V_star M s - V_theta (known X) (round (known X) z i start large smalls) s
    <= 2 * gamma * x * path spread s + (gamma ^ length smalls * D + 2 * H * flat).
  Proof.
    pose proof flat_nonneg as flat_sign. destruct (horizon_facts _ gamma_range) as [H_large H_eq].
    fold H in H_large, H_eq. induction smalls as [| small past IH]; intros events s.
    - assert (path_nonneg : 0 <= path spread s).
      { apply (le_discounted gamma_range _ _ (fun _ => 0)); intros y. rewrite E_const. unfold spread.
        positivity. }
      assert (spare : 0 <= gamma * x * path spread s + H * flat) by (unfold x; positivity).
      generalize (well s). cbn [round fold_right length]. unfold D, H, M in *. lra.
    - destruct (yw_lem_8 S A K gamma X z i start large _ convex well events) as [_ one_step].
      etransitivity; [apply (one_step best small past s (greedy_optimal M) eq_refl) |].
      etransitivity.
      { apply Rplus_le_compat; apply Rmult_le_compat_l;
          [lra | apply E_le, (IH (proj1 events)) | lra | apply mixed_margin,
            (accurate_large _ _ _ _ _ _ events)]. }
      unfold path at 2. rewrite (discounted_step gamma_range), E_chain_pure, E_plus, E_scale, E_const.
      fold path M.
      apply (f_equal (Rmult flat)) in H_eq. cbn [length pow]. clear - H_eq flat_sign gamma_range. nra.
  Qed.

  Lemma gap_halves smalls s : (i < rounds z)%nat -> length smalls = steps z ->
    accurate X z i start large smalls ->
    V_star M s - V_theta (known X) (round (known X) z i start large smalls) s <= D / 2.
  Proof.
    intros early size events. etransitivity; [now apply gap_unrolled |]. rewrite size.
    pose proof (proj2 (halvings gamma_range sizes) i early) as D_large.
    pose proof (basic_sizes gamma_range sizes) as basics. fold H D in D_large.
    assert (forgotten : gamma ^ steps z * D <= 1 / 14 * D).
    { monotone. etransitivity; [apply discount_decays | apply exp_3_large]; [easy |].
      destruct sizes as (_ & _ & _ & long & _). lra. }
    assert (variances : x * (gamma * path spread s) <= epsilon / 16).
    { etransitivity; [| apply (variance_term gamma_range sizes)]. unfold x. monotone.
      etransitivity; [| apply (book_9_b S A gamma M best s)]. right. f_equal.
      apply (discounted_ext gamma_range); intros y. apply sd_ext; intros y'. symmetry.
      apply (greedy_optimal M). }
    assert (small : D * (H * sqrt (2 * iota z / small_size z)) <= D * (3 / 32)).
    { apply Rmult_le_compat_l; [lra | exact (small_term gamma_range sizes)]. }
    generalize (constant_term gamma_range sizes). fold H. unfold flat. lra.
  Qed.
End Round.

Theorem yw_lem_11 : Statements.lemma_11.
Proof.
  intros S A K gamma epsilon delta c X z i start convex sizes early well.
  assert (complete_round : likely (round_data X z) 0 (fun D => length (snd D) = steps z)).
  { apply likely_average; intros large. apply likely_image, iid_length. }
  pose proof (Rge_le _ _ (yw_lem_9 S A K gamma epsilon delta c X z i start convex sizes well)) as events.
  apply Rle_ge, (likely_impl (likely_and complete_round events)); [lra |]. clear events.
  intros [large smalls] [size events] s. cbn [fst snd] in *.
  destruct (yw_lem_8 S A K gamma X z i start large smalls convex well events) as [promise _].
  generalize (promise s), (well s), (since_start X z i start large smalls s),
    (gap_halves X z i start large convex sizes well smalls s early size events).
  replace (_ / 2 ^ i.+1) with (1 / (1 - gamma) / 2 ^ i / 2); [cbn [round fold_right]; lra |].
  cbn [pow]. field. generalize (discount_range (model X)). intros gamma_range. positivity.
Qed.

(** The first value is the largest reward. *)
Lemma starts_well_at_first {S A K gamma} (X : anchored S A K gamma) : starts_well X 0 [].
Proof.
  set (M := model X). set (V := V_theta (known X) []). set (pi := pi_theta (known X) []).
  pose proof (discount_range M) as gamma_range.
  assert (V_nonneg : forall s, 0 <= V s) by (intros; apply (reward_range M)).
  assert (promise : forall s, V s <= T_pi M pi V s).
  { intros s. unfold T_pi, pi, pi_theta. rewrite E_greedy. set (a := argmax _).
    change (V s) with (reward M s a).
    generalize (E_at_least (kernel M s a) V 0 V_nonneg). nra. }
  intros s. fold M V pi. repeat split; auto.
  - etransitivity; [| apply (value_le_V_star M pi)]. rewrite value_step.
    apply (yw_fact_4 S A gamma M pi V), (le_value M pi V promise).
  - generalize (V_nonneg s), (V_star_range M s). cbn [pow]. lra.
Qed.

Theorem yw_thm_3 : Statements.theorem_3.
Proof.
  intros S A K gamma epsilon delta c X z H M convex sizes. pose proof (discount_range M) as gamma_range.
  pose proof (basic_sizes gamma_range sizes) as basics.
  split; [| monotone; exact (draws_few gamma_range sizes)].
  apply Rle_ge. eapply likely_impl.
  - apply (iid_invariant _ (delta / rounds z) (fun data =>
      starts_well X (length data) (oppq (known X) z data))).
    + positivity.
    + apply starts_well_at_first.
    + intros past early well.
      apply (likely_impl (Rge_le _ _ (yw_lem_11 S A K gamma epsilon delta c X z _ _ convex sizes early
        well))); [lra |].
      now intros [large smalls].
  - right. field. lra.
  - intros data [-> well] theta s. repeat split; [| | apply value_le_V_star].
    + generalize (well s), (proj1 (halvings gamma_range sizes)). fold theta M. lra.
    + apply le_value; intros y. apply well.
Qed.

Lemma lamp_schedule : exists z, scheduled two (1 / 2) (1 / 10) (1 / 10) 256 z /\ 1 <= rounds z.
Proof.
  destruct (schedule_exists two (1 / 2) (1 / 10) (1 / 10)) as [z sizes]; try lra. exists z. split; [easy |].
  apply (basic_sizes (discount_range lamp) sizes).
Qed.

(** The bad policy loses [1 / 2]. *)
Example yw_thm_3_witness : exists z, Pr[data ~ iid (round_data linear_lamp z) (rounds z)](
  loss lamp (pi_theta (known linear_lamp) (oppq (known linear_lamp) z data)) <= 1 / 10) >= 1 - 1 / 10.
Proof.
  destruct lamp_schedule as (z & sizes & _). exists z.
  destruct (yw_thm_3 _ _ _ _ _ _ _ linear_lamp z lamp_convex sizes) as [bound _].
  apply Rle_ge, (likely_impl (Rge_le _ _ bound)); [lra |]. intros data close. apply maximum_le; intros s.
  specialize (close s). cbn [model linear_lamp] in close. lra.
Qed.

Example yw_lem_11_witness : exists z, Pr[D ~ round_data linear_lamp z](
  starts_well linear_lamp 1 (round (known linear_lamp) z 0 [] (fst D) (snd D))) >= 1 - 1 / 10 / rounds z.
Proof.
  destruct lamp_schedule as (z & sizes & some_round). exists z.
  apply (yw_lem_11 _ _ _ _ _ _ _ linear_lamp z _ _ lamp_convex sizes); [| apply starts_well_at_first].
  apply INR_lt. cbn. lra.
Qed.

Example yw_lem_9_witness : exists z large smalls,
  scheduled two (1 / 2) (1 / 10) (1 / 10) 256 z /\ accurate linear_lamp z 0 [] large smalls.
Proof.
  destruct lamp_schedule as (z & sizes & some_round).
  pose proof (yw_lem_9 _ _ _ _ _ _ _ linear_lamp z _ _ lamp_convex sizes (starts_well_at_first _)) as events.
  apply Rge_le, likely_exists in events as [D events]; [eauto |]. clear_denominators. lra.
Qed.

Example yw_lem_8_witness : exists z large smalls, forall s,
  V_theta (known linear_lamp) (round (known linear_lamp) z 0 [] large smalls) s <= V_star lamp s.
Proof.
  destruct yw_lem_9_witness as (z & large & smalls & _ & events). exists z, large, smalls. intros s.
  destruct (yw_lem_8 _ _ _ _ _ z _ _ large smalls lamp_convex (starts_well_at_first _) events) as [below _].
  specialize (below s). cbn [model linear_lamp] in below. lra.
Qed.

Example yw_lem_10_witness : exists z large, margin (known linear_lamp) z 0 [] large true
  <= margin_ceiling linear_lamp z (V_star lamp) true
     + 1 / (1 - 1 / 2) / 2 ^ 0 * sqrt (2 * iota z / small_size z).
Proof.
  destruct yw_lem_9_witness as (z & large & smalls & sizes & event%accurate_large). exists z, large.
  apply (yw_lem_10 _ _ _ _ _ _ _ linear_lamp z _ _ large true sizes (starts_well_at_first _) event).
Qed.
