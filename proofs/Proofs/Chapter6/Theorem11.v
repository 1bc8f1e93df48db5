(** The testing argument, and the lower bound under total variation. *)
From Coq Require Import ZArith.
From Thesis Require Export Proofs.Chapter6.Escape.
From Thesis Require Import Math.TV Statements.Chapter6.LowerTV.

Theorem shi_lem_36 : Statements.lemma_36.
Proof. intros p q p_range q_range. apply coin_kl_le; lra. Qed.

Example shi_lem_36_witness : coin_kl (1 / 4) (1 / 2) <= 1 / 4.
Proof. generalize (shi_lem_36 (1 / 4) (1 / 2)). lra. Qed.

Lemma close_coins p q v : 0 < q < p -> p < 1 -> 0 < v <= q * (1 - p) ->
  coin_kl p q <= (p - q) ^ 2 / v /\ coin_kl q p <= (p - q) ^ 2 / v.
Proof.
  intros q_range p_small v_range. split; (etransitivity; [apply shi_lem_36; lra |]).
  - monotone. nra.
  - replace ((q - p) ^ 2) with ((p - q) ^ 2) by ring. monotone. nra.
Qed.

Lemma kl_escape {S A : finite} p q (phi other : A) (s : S) a : 0 < q < p -> p < 1 -> phi <> other ->
  kl_le (escape_kernel p q phi s a) (escape_kernel p q other s a)
    ((coin_kl p q * indicator (phi = a) + coin_kl q p * indicator (other = a)) * indicator (first S = s)).
Proof.
  intros q_range p_small differ. unfold escape_kernel. case_indicators; try congruence.
  all: eapply kl_weaken; [apply kl_refl || (apply kl_coin; lra) | lra].
Qed.

Theorem book_6_i : Statements.lemma_6_i.
Proof.
  intros S A U gamma epsilon p q N two_states differ%second_ne_first gamma_range q_range p_small costly few.
  set (phi (b : bool) := if b then first A else second A).
  exists (fun b => escape gamma_range (escape_kernel p q (phi b))), (certainly (first S)).
  split; [reflexivity |]. intros learn. apply two_point_eighth.
  - eapply kl_weaken.
    + apply kl_independent; intros s _. apply kl_independent; intros a _. eapply kl_iid. now apply kl_escape.
    + erewrite sum_ext;
        [rewrite (sum_single (first S) (fun _ => N * (coin_kl p q + coin_kl q p))); exact few |].
      intros s _. cbv beta. rewrite sum_scale, Rmult_assoc. f_equal.
      erewrite sum_ext by (intros a _; apply Rmult_comm). rewrite sum_scale, sum_plus, !sum_single. ring.
  - intros pi. rewrite !E_certainly. pose proof (masses_of_two (pi (first S)) _ _ differ) as total.
    destruct (Rle_dec (pi (first S) (second A)) (1 / 2)); [left | right].
    all: eapply costly; [reflexivity .. | cbn [phi]; lra].
Qed.

Lemma TV_lowers {S : finite} sigma x : 0 <= sigma <= x -> x <= 1 -> lowers (@TV S sigma) x (x - sigma).
Proof.
  intros sigma_range x_small d goal s V toss differ V_range.
  pose proof (TV_centred (S := S) sigma (proj1 sigma_range)) as U_centred.
  assert (moved : tosses (coin (x - sigma) goal s) (x - sigma) goal s) by (apply coin_tosses; lra).
  apply Rle_antisym.
  - etransitivity; [apply (worst_le _ (coin (x - sigma) goal s)) | rewrite moved; lra].
    destruct (tosses_mass toss differ) as (d_goal & d_s & d_rest), (tosses_mass moved differ)
      as (e_goal & e_s & e_rest).
    unfold TV, total_variation. rewrite (sum_on_two goal s _ differ).
    + rewrite d_goal, d_s, e_goal, e_s, Rabs_left1, Rabs_pos_eq; lra.
    + intros z not_goal not_s. rewrite d_rest, e_rest, Rminus_0_r by assumption. apply Rabs_R0.
  - apply (le_worst U_centred); intros row in_ball. generalize (E_gap_in_ball in_ball V_range). rewrite toss.
    lra.
Qed.

Lemma TV_lowered {S : finite} sigma p q :
  0 < sigma <= q -> q < p <= 1 -> lowered (@TV S sigma) p q (p - sigma) (q - sigma) sigma.
Proof. intros sigma_range p_range. split; try apply TV_centred; try apply TV_lowers; lra. Qed.

Theorem shi_lem_49 : Statements.lemma_49.
Proof.
  intros S A gamma sigma p q phi M V two_states sigma_range p_range reward_eq kernel_eq.
  pose proof (@TV_lowered S sigma p q sigma_range p_range) as ball_lowers.
  pose proof (discount_range M) as gamma_range.
  assert (V_eq : forall z, sigma <= z -> V z = floor_value gamma sigma (z - sigma)).
  { intros z z_large. unfold V, floor_value, lead. field. clear - z_large sigma_range gamma_range.
    repeat split; nra. }
  split; [intros pi | rewrite V_eq by lra; apply (escape_optimal two_states ball_lowers reward_eq kernel_eq)].
  rewrite (escape_start two_states ball_lowers reward_eq kernel_eq), V_eq.
  - f_equal. unfold mean_success. ring.
  - generalize (mass_range (pi (first S)) phi). clear - sigma_range p_range. nra.
Qed.

Example shi_lem_49_witness : exists M : mdp two two (1 / 2), robust_V_star (TV (1 / 4)) M false = 1 / 3.
Proof.
  assert (gamma_range : 0 <= 1 / 2 < 1) by lra.
  exists (escape gamma_range (@escape_kernel two two (1 / 2) (1 / 4) true)).
  etransitivity; [apply (shi_lem_49 two two (1 / 2) (1 / 4) (1 / 2) (1 / 4) true) |]; try reflexivity; cbn;
    lra.
Qed.

Lemma TV_decisive {S : finite} A gamma sigma epsilon p q m :
  2 <= #|S| -> 0 < sigma <= q -> q < p <= 1 -> 0 < m <= 1 - gamma + gamma * sigma ->
  epsilon < gamma * ((p - q) / 2) * m / ((1 - gamma) * ((1 - gamma + gamma * p) * (1 - gamma + gamma * p))) ->
  decisive A (@TV S sigma) gamma epsilon p q.
Proof.
  intros two_states sigma_range p_range m_range small M phi pi reward_eq kernel_eq wrong.
  destruct (shi_lem_49 S A gamma sigma p q phi M) as (-> & -> & _); auto.
  pose proof (discount_range M) as gamma_range.
  set (z := p * _ + _). assert (z_range : q <= z <= (p + q) / 2).
  { generalize (mass_range (pi (first S)) phi). unfold z. clear - wrong p_range. nra. }
  apply (Rlt_le_trans _ _ _ small).
  transitivity (gamma * (p - z) * (1 - gamma + gamma * sigma)
    / ((1 - gamma) * ((1 - gamma + gamma * p) * (1 - gamma + gamma * z)))).
  - apply fraction_le; split; positivity || monotone.
  - apply Req_le. field. clearbody z. clear - z_range gamma_range sigma_range p_range. repeat split; nra.
Qed.

Theorem book_6_j : Statements.lemma_6_j.
Proof.
  intros S A gamma sigma epsilon c_0 m p q D two_states c_range sigma_range gamma_range
    [epsilon_pos epsilon_small].
  assert (m_range : 1 - gamma <= m /\ sigma <= m <= 1 - c_0 /\ m <= 1 - gamma + gamma * sigma).
  { unfold m, Rmax. clear - c_range sigma_range gamma_range. destruct Rle_dec; nra. }
  clearbody m. assert (gap_pos : 0 < 32 * (1 - gamma) * m * epsilon) by positivity.
  assert (gap_small : 32 * (1 - gamma) * m * epsilon <= c_0 / 8 * m).
  { transitivity (32 * (1 - gamma) * m * (c_0 / (256 * (1 - gamma)))); [monotone | apply Req_le; field; lra].
    }
  assert (coins : m <= q < p /\ p <= 1 - c_0 / 2 /\ p <= 17 / 16 * m).
  { unfold q, p. clear - gap_pos gap_small m_range c_range sigma_range. nra. }
  split; [lra | split; [lra | split]].
  - apply (TV_decisive A gamma sigma epsilon p q m); try lra.
    apply Rlt_le_trans with
      (1 / 2 * ((p - q) / 2) * m / ((1 - gamma) * ((m + 1 * (17 / 16 * m)) * (m + 1 * (17 / 16 * m))))).
    + apply Rlt_le_trans with (2048 / 1089 * epsilon); [| apply Req_le; unfold q; field]; lra.
    + apply fraction_le; split; positivity || monotone.
  - replace D with ((p - q) ^ 2 / (m * (c_0 / 2))) by (unfold D, q; field; lra).
    apply close_coins; [lra | lra | split; [positivity | monotone]].
Qed.

Example book_6_j_witness : exists p q, 0 < q < p /\ p < 1 /\
  decisive two (@TV two (1 / 2)) (1 / 2) (1 / 2000) p q /\ coin_kl p q + coin_kl q p <= 1 / 900.
Proof.
  destruct (book_6_j two two (1 / 2) (1 / 2) (1 / 2000) (1 / 8)) as (q_range & p_small & costly & close).
  1-5: rewrite ?size_two; lra.
  rewrite Rmax_right in * by lra. do 2 eexists. refine (conj _ (conj p_small (conj costly _))); lra.
Qed.

Example book_6_i_witness : too_few two (@TV two (1 / 2)) (1 / 2) (1 / 2000) 10.
Proof.
  destruct book_6_j_witness as (p & q & q_range & p_small & costly & close).
  apply (book_6_i two two _ _ _ p q); rewrite ?size_two; try easy; generalize ln_2_range; cbn [INR]; lra.
Qed.

Lemma per_pair (S A : finite) N x : N * #|S| * #|A| <= x * #|S| * #|A| -> N <= x.
Proof. intros total. apply (Rmult_le_reg_r #|S|), (Rmult_le_reg_r #|A|); positivity. Qed.

Theorem shi_thm_11 : Statements.theorem_11.
Proof.
  intros S A gamma sigma epsilon c_0 N two_states two_actions c_range sigma_range gamma_range epsilon_range
    few.
  destruct (book_6_j S A gamma sigma epsilon c_0) as (q_range & p_small & costly & one_way & other_way); auto.
  pose proof (Rmax_r (1 - gamma) sigma) as m_large. set (m := Rmax _ _) in *.
  eapply book_6_i; [.. | exact costly |]; try lra. set (D := 2048 * _ * _ * _ / _) in *.
  assert (D_pos : 0 < D) by (unfold D; positivity).
  assert (N_le : N <= ln 2 / (4 * D)).
  { apply (per_pair S A), (Rle_trans _ _ _ few), Req_le. unfold D. field. lra. }
  transitivity (N * (4 * D)); [monotone |].
  transitivity (ln 2 / (4 * D) * (4 * D)); [monotone | apply Req_le; field; lra].
Qed.

Example shi_thm_11_witness : too_few two (@TV two (1 / 2)) (1 / 2) (1 / 2000) 100.
Proof.
  apply (shi_thm_11 two two _ _ _ (1 / 8)); rewrite ?size_two, ?Rmax_right; try lra.
  generalize ln_2_range. rewrite INR_IZR_INZ. cbn [Z.of_nat Pos.of_succ_nat Pos.succ]. lra.
Qed.
