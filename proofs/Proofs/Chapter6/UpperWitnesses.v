(** The hypotheses of chapter 6's upper bounds can be met: each statement is applied to the lamp. *)
From Thesis Require Import Proofs.Chapter6.Theorem10 Proofs.Chapter6.Theorem12 Proofs.DiscountedExample.
From Thesis Require Import Math.ChiSquare Proofs.Chapter6.Rows.

Definition lit (s : two) : R := if s then 1 else 0.
Definition row : distr two := kernel lamp true true.
Definition seen : dataset two two := fun _ a => [a; negb a].
Definition radius : ball two := TV (1 / 10).
Definition best (s : two) : two := argmax (robust_Q_star radius lamp s).

Lemma radius_centred : centred radius.
Proof. apply TV_centred. lra. Qed.

Lemma best_optimal : robust_optimal radius lamp (pure best).
Proof. apply greedy_robust_optimal, radius_centred. Qed.

Lemma count_128 : INR 128 = 128.
Proof. now rewrite INR_IZR_INZ. Qed.

Lemma log_le_32 y : 0 < y <= 2 ^ 32 -> ln y <= 32.
Proof. intros digits%ln_le_digits. now rewrite INR_IZR_INZ in digits. Qed.

Ltac met := cbv zeta; change #|two| with (1 + 1); rewrite ?count_128; first [lra | intros [|]; cbn; lra].
Ltac many_draws :=
  change #|two| with (1 + 1); rewrite count_128;
  lazymatch goal with |- context [ln ?y] => generalize (log_le_32 y); lra end.

Example shi_lem_37_witness :=
  shi_lem_37 two row (1 / 2) _ lit (fun _ => 1) ltac:(met) ltac:(met) ltac:(met) (Rle_refl _).
Example shi_lem_38_witness := shi_lem_38 _ _ _ lamp _ radius_centred.
Example shi_lem_39_witness := shi_lem_39 two row (1 / 10) lit ltac:(met) ltac:(met).
Example shi_lem_40_witness := shi_lem_40 two row (1 / 10) lit ltac:(met) ltac:(met).
Example shi_lem_41_witness := shi_lem_41 _ _ _ lamp _ seen 5%nat radius_centred.
Example shi_lem_42_witness := shi_lem_42 _ _ _ lamp (3 / 4) (pure best) ltac:(met) ltac:(met).
Example shi_lem_43_witness := shi_lem_43 _ _ _ lamp (pure best) true ltac:(met).
Example shi_lem_44_witness :=
  shi_lem_44 _ _ _ lamp (1 / 10) (1 / 10) best 128%nat ltac:(met) ltac:(met) ltac:(met) best_optimal
    ltac:(many_draws).
Example shi_lem_45_witness :=
  shi_lem_45 _ _ _ lamp (1 / 10) (1 / 10) best 128%nat ltac:(met) ltac:(met) ltac:(met)
    ltac:(met) best_optimal.
Example shi_lem_46_witness :=
  proj2 (shi_lem_46 two lit 128%nat ltac:(met)) _ _ lamp best (1 / 10) ltac:(met) ltac:(met).
Example shi_lem_47_witness :=
  shi_lem_47 _ _ _ lamp (1 / 10) (1 / 10) 128%nat ltac:(met) ltac:(met) ltac:(met) ltac:(many_draws).
Example shi_lem_48r_witness :=
  shi_lem_48r _ _ _ lamp (1 / 10) (1 / 10) 128%nat 5%nat ltac:(met) ltac:(met) ltac:(met) ltac:(met)
    ltac:(many_draws).
Example shi_lem_50_witness := shi_lem_50 _ _ _ lamp 1 (1 / 10) best 128%nat ltac:(met) ltac:(met) ltac:(met).
Example shi_lem_51_witness := shi_lem_51 _ _ _ lamp 1 (1 / 10) 128%nat ltac:(met) ltac:(met) ltac:(met).
Example shi_lem_52_witness :=
  shi_lem_52 two row (kernel lamp true false) (1 / 2) lit 0 1 ltac:(met) ltac:(apply norm_le; met).

Example book_6_a_witness := book_6_a two (1 / 2) (fun _ => row) lit 1 true ltac:(met) ltac:(met) ltac:(met).
Example book_6_d_witness :=
  book_6_d _ _ _ lamp (1 / 10) _ best (fun s => kernel lamp s (best s)) _ true ltac:(met) ltac:(met)
    (fun _ => Req_le _ _ (f_equal Rabs (Rminus_diag_eq _ _ eq_refl))) (fun _ => radius_centred _).
Example book_6_f_witness V :=
  book_6_f two row (1 / 2) (1 / 10) 10 V 128%nat ltac:(met) ltac:(met) ltac:(met) ltac:(met).
Example book_6_e_witness :=
  book_6_e _ _ _ lamp _ 128%nat true true _ _ radius_centred ltac:(met) book_6_f_witness.
Example book_6_g_witness :=
  book_6_g two row (1 / 2) 1 10 lit 128%nat ltac:(met) ltac:(met) ltac:(met) ltac:(met) ltac:(met).
Example book_6_h_witness := book_6_h _ _ _ lamp (1 / 10) seen 5%nat ltac:(met).

(** In a ball that lowers a mean by at most 1/10, a policy that always aims at the dark loses 2/5. *)
Lemma dark_loses (U : ball two) : centred U ->
  (forall q c, U row q -> 3 / 4 + c - 1 / 10 <= E[s ~ q](lit s + c)) ->
    2 / 5 <= robust_loss U lamp (keep false).
Proof.
  intros U_centred mild.
  assert (light : forall s, lit s + 13 / 20 <= robust_value U lamp (pure (keep true)) s).
  { apply (le_robust_value U_centred); intros s. rewrite E_pure. unfold robust_backup.
    generalize (le_worst U_centred row _ _ (fun q => mild q (13 / 20))).
    change (kernel lamp s _) with row. change (reward lamp s _) with (lit s). lra. }
  pose proof (robust_value_le_value U_centred lamp (pure (keep false)) (kernel lamp) true
    (fun _ _ => U_centred _)) as dark.
  change (value _ _ _) with (value lamp (pure (keep false)) true) in dark. rewrite lamp_value in dark.
  generalize (light true), (robust_loss_range U_centred lamp (keep false) true).
  generalize (robust_value_le_V_star U_centred lamp (pure (keep true)) true). unfold lit. lra.
Qed.

Lemma large_counts : exists N T : nat, INR N = 10 ^ 9 /\ INR T = 10 ^ 2.
Proof. destruct (power_of_ten 9) as [N N_eq], (power_of_ten 2) as [T T_eq]. now exists N, T. Qed.

Lemma log_le_40 y : 0 < y <= 2 ^ 40 -> ln y <= 40.
Proof. intros digits%ln_le_digits. now rewrite INR_IZR_INZ in digits. Qed.

Example shi_thm_10r_witness : exists N T,
  Pr[D ~ draws lamp N](drvi radius (1 / 2) (reward lamp) D T <> keep false) >= 1 - 1 / 10.
Proof.
  destruct large_counts as (N & T & N_eq & T_eq). exists N, T. eapply likely_iff, likely_impl.
  - apply likely_iff, (shi_thm_10r _ _ _ lamp (1 / 10) (1 / 10) (1 / 10) N T).
    all: change #|two| with (1 + 1); rewrite ?N_eq, ?T_eq, ?Rmax_left; try lra.
    + split; [| apply le_sqrt_of_square]; lra.
    + left. generalize (log_le_40 (10 ^ 9 / (1 - 1 / 2))). lra.
    + set (y := _ * 10 ^ 9 / _). generalize (log_le_40 y ltac:(unfold y; lra)). lra.
  - lra.
  - intros D accurate dark. specialize (accurate _ (or_introl (eq_sym dark))).
    enough (2 / 5 <= robust_loss (TV (1 / 10)) lamp (keep false)) by lra. apply (dark_loses _ radius_centred).
    intros q c q_in. assert (lit_range : forall s, 0 <= lit s <= 1) by met. rewrite E_plus, E_const.
    generalize (E_gap_in_ball q_in lit_range). replace (E row lit) with (3 / 4) by (cbn; lra). lra.
Qed.

Example shi_thm_12r_witness : exists N T,
  Pr[D ~ draws lamp N](drvi (ChiSquare (1 / 25)) (1 / 2) (reward lamp) D T <> keep false) >= 1 - 1 / 10.
Proof.
  destruct large_counts as (N & T & N_eq & T_eq). exists N, T. eapply likely_iff, likely_impl.
  - apply likely_iff, (shi_thm_12r _ _ _ lamp (1 / 25) (1 / 10) (1 / 10) N T).
    all: change #|two| with (1 + 1); rewrite ?N_eq, ?T_eq; try lra.
    + generalize (log_le_40 (10 ^ 9 / (1 - 1 / 2))). lra.
    + set (y := _ * 10 ^ 9 / _). generalize (log_le_40 y ltac:(unfold y; lra)). lra.
  - lra.
  - intros D accurate dark. specialize (accurate _ (or_introl (eq_sym dark))).
    enough (2 / 5 <= robust_loss (ChiSquare (1 / 25)) lamp (keep false)) by lra.
    apply dark_loses; [apply ChiSquare_centred; lra |]. intros q c q_in. rewrite E_plus, E_const.
    assert (sqrt (1 / 25 * Var row lit) <= 1 / 10) by (apply sqrt_le_of_square; cbn; lra).
    generalize (E_gap_chi_square row lit q_in). replace (E row lit) with (3 / 4) by (cbn; lra). lra.
Qed.
