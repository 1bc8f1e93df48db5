(** Lemmas 31 and 18: the empirical Bernstein inequality, with the thesis's constants. *)
From Thesis Require Import Math.Bernstein Math.Laws Proofs.EpisodicExample Statements.Chapter5.Bernstein.

Definition printed_bounds {S : finite} (P P_hat : distr S) V H t : Prop :=
  Rabs (E P_hat V - E P V) <= sqrt (48 * Var P_hat V * t) + 48 * H * t /\
  Var P_hat V <= 2 * Var P V + 5 / 3 * H ^ 2 * t.

Lemma printed_bounds_likely {S : finite} (P : distr S) (n : nat) V H L :
  0 < n -> 0 < H -> 0 < L -> (forall s, 0 <= V s <= H) ->
  likely (iid P n) (4 * exp (- L)) (fun xs => printed_bounds P (empirical xs) V H (L / n)).
Proof.
  intros n_pos H_pos L_pos V_range. destruct (positive_root (L / n)) as (q & q_pos & q_eq); [positivity |].
  apply (likely_impl (empirical_bernstein P n q n_pos q_pos V H H_pos V_range)).
  - replace (n * q ^ 2) with L by (rewrite q_eq; field; lra). lra.
  - intros xs [mean_le variance_le]. rewrite <- q_eq. split; [| generalize (pow2_ge_0 (H * q)); lra].
    etransitivity; [exact mean_le |]. apply Rplus_le_compat; [| transitivity (16 * H * q ^ 2); monotone].
    apply le_sqrt_of_square; [positivity |]. rewrite !Rpow_mult_distr, pow2_sqrt by positivity. monotone.
Qed.

Theorem shi_lem_31 : Statements.lemma_31.
Proof.
  intros S P n N gamma delta X other V H L gamma_range delta_range n_range V_range.
  assert (n_large : 1 <= n) by (apply (le_INR 1), (INR_lt 0); easy).
  assert (L_pos : 0 < L) by (apply ln_pos; clear_denominators; lra).
  apply Rle_ge, likely_average; intros x. apply likely_image.
  eapply likely_impl; [apply (printed_bounds_likely P n (V x) H L); auto; unfold H; positivity | | easy].
  unfold L. rewrite exp_Ropp, exp_ln by positivity. replace (/ _) with (delta / N) by (field; lra).
  clear_denominators. nra.
Qed.

Theorem shi_lem_18 : Statements.lemma_18.
Proof.
  intros S A H M N_ h delta X other V N L delta_range N_large h_in V_range.
  assert (H_large : 1 <= H) by (apply (le_INR 1); apply in_range in h_in; lia).
  assert (L_pos : 0 < L) by (apply ln_pos; clear_denominators; nra).
  apply Rle_ge, likely_average; intros x. apply likely_image.
  apply (likely_impl (a := 4 * exp (- L) * \sum_(s in S) \sum_(a in A) N_ h s a) (P := fun D =>
    for_all s in S, for_all a in A, 0 < N_ h s a ->
      printed_bounds (kernel M h s a) (empirical (D h s a)) (V x) H (L / N_ h s a))).
  - rewrite <- sum_scale. apply union_bound; intros s s_in. rewrite <- sum_scale.
    apply union_bound; intros a a_in.
    destruct (Nat.eq_0_gt_0_cases (N_ h s a)) as [none | n_large%(le_INR 1)].
    { apply likely_always; [positivity |]. rewrite none. cbn. intros; lra. }
    change (1 <= N_ h s a) in n_large. apply (condition_on_others h _ h_in); intros D.
    apply (condition_on_others s _ s_in); intros D_h. apply (condition_on_others a _ a_in); intros D_hs.
    eapply likely_impl;
      [apply (printed_bounds_likely _ _ (V x) H L); auto; lra | generalize (exp_pos (- L)); nra |].
    intros xs bounds _. now rewrite !update_same.
  - transitivity (4 * exp (- L) * N).
    + monotone.
      apply (term_le_sum _ (fun j => \sum_(s in S) \sum_(a in A) N_ j s a)); auto using sum_nonneg, pos_INR.
    + unfold L. rewrite exp_Ropp, exp_ln by positivity. apply Req_le. field. lra.
  - intros D bounds s a. apply bounds; apply complete.
Qed.

Example shi_lem_31_witness : exists Good, Pr (draw x <- certainly tt;
  draw xs <- iid (uniform true [false]) 10;
  certainly (fun s : two => if s then 2 else 0, @empirical two xs)) Good >= 1 - 4 * (1 / 10).
Proof.
  eexists. apply (shi_lem_31 two _ 10%nat 10%nat (1 / 2) (1 / 10) unit _ (fun _ s => if s then 2 else 0)).
  1-3: cbn; lra.
  intros _ [|]; lra.
Qed.

Example shi_lem_18_witness : exists Good, Pr (draw x <- certainly tt;
  draw D <- sample lamp (fun _ _ _ => 1%nat);
  certainly (V_star lamp 2, D 1%nat)) Good >= 1 - 4 * (1 / 10) / 2%nat.
Proof.
  eexists.
  apply (shi_lem_18 _ _ _ lamp _ 1%nat (1 / 10) unit _ (fun _ => V_star lamp 2));
    [lra | cbn; lra | apply in_eq |].
  intros _ s. apply V_star_range. lia.
Qed.
