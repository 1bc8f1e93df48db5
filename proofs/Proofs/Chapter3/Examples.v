(** The statements of chapter 3, applied to the lamp. Every episode starts with the lamp off. *)
From Coq Require Import Classical_Prop.
From Thesis Require Import Proofs.EpisodicExample Proofs.Chapter3.Concentration Proofs.Chapter3.WarmUp.
From Thesis Require Import Proofs.Chapter3.Settling Proofs.Chapter3.Theorem1 Proofs.Chapter3.Lemma6.

Definition off (_ : list two) : distr two := certainly false.
Notation lamp_log K := (log_term two two 2 K (1 / 10)).
Notation learner K := (cb_q_policy 2 400 (lamp_log K) (reward lamp)).
Definition lit (_ : list two) (x : two) : R := if x then 1 else 0.

Example book_3_b_witness : Pr[h ~ process (fun _ => coin (1 / 2) true false) 3](
  Rabs (sum (visits (fun _ => true) h) (error (fun _ => coin (1 / 2) true false) lit))
  <= sqrt (2 * 5 * sum (visits (fun _ => true) h) (scatter (fun _ => coin (1 / 2) true false) lit))
  + 2 * 1 * 5)
  >= 1 - 2 * 3%nat * exp (- 5).
Proof.
  eapply Pr_weaken; [apply (book_3_b two _ (fun _ => true) lit 1 5 3%nat); cbn; lra |].
  intros h held%so_far_now. apply held. intros v _ [|]; apply Rabs_le_iff; cbn; lra.
Qed.

Example shi_lem_24_witness : exists bound, Pr[h ~ play lamp off (learner 1) 1](for_all k in sites 2,
  Rabs (\sum_(v in site_log 2 (learner 1) k h) (if Nat.eqb (length (fst v)) 1 then 1 else 0) * error
  (next_law lamp (learner 1)) lit v)
  <= bound k h) >= 1 - 1 / 10.
Proof.
  eexists. eapply Pr_weaken.
  - apply (shi_lem_24 two two 2%nat 1%nat lamp off (learner 1) lit (fun past _ =>
      if Nat.eqb (length past) 1 then 1 else 0) 1 1);
      try (cbn; lra); [intros past [|]; apply Rabs_le_iff; cbn; lra | intros past _; destruct (Nat.eqb _ _);
      lra |].
    intros past k _. unfold site_log. rewrite sum_visits. cbn [fst].
    transitivity (along (fun (earlier : list two) _ => if Nat.eqb (length earlier) 1 then 1 else 0) past).
    + apply along_le; intros. destruct (Nat.eqb _ _); case_indicators; lra.
    + induction past as [| x [| y [| z past]] IH]; cbn [along length Nat.eqb] in *; lra.
  - intros h held%so_far_now k k_in. exact (held k k_in 1%nat (in_eq _ _)).
Qed.

Example shi_lem_25_witness : Pr[h ~ play lamp off (learner 9) 9](
  Rabs (\sum_(v in played 2 h) 1 * error (next_law lamp (learner 9)) lit v)
  <= 8 * (1 * sqrt (9%nat * 2%nat * ln (1 / (1 / 2))) + 1 * ln (1 / (1 / 2)))) >= 1 - 1 / 2.
Proof.
  eapply Pr_weaken; [apply (shi_lem_25 two two 2%nat 9%nat lamp off (learner 9) lit (fun _ _ => 1) (fun _ =>
    1) 1 1) | intros h held; apply held];
    try (cbn; lra); [intros past [|]; cbn; lra | intros; lra | intros _; generalize (exp_ineq1_le 1); lra].
Qed.

Example book_3_c_witness : Pr[h ~ play lamp off (fun _ => keep false) 9](
  Rabs (regret lamp (fun _ => keep false) h
  - \sum_(v in played 2 h) at_site (action_gap lamp) (site_of 2 (fun _ => keep false) (fst v)))
  <= 2%nat * sqrt (9%nat * 2%nat * 3)) >= 1 - 2 * exp (- 3).
Proof. apply (book_3_c two two 2%nat 9%nat lamp off (fun _ => keep false) 3); [cbn; lra | lra | easy]. Qed.

Example book_3_d_witness :
  \sum_(n in range 1 3) 1 + (2 + 3%nat) / 2 * 1 = 1 + (1 + 1 / 2) * \sum_(n in range 1 3) 1.
Proof. apply (book_3_d 2 (fun _ => 1) (fun _ => 1)); [lra | intros n; unfold blend; ring]. Qed.

Lemma long_run : exists K : nat, INR K = 10 ^ 36 /\ 0 <= lamp_log K <= 130.
Proof.
  destruct (power_of_ten 36) as [K size]. exists K. split; [exact size |]. unfold log_term. rewrite size.
  split.
  - apply ln_nonneg. cbn. lra.
  - etransitivity; [apply (ln_le_digits _ 130) | rewrite INR_IZR_INZ]; cbn; lra.
Qed.

(** Over a long run the learners lose a hundredth an episode, where the wrong action loses a half. *)
Example shi_thm_1_witness : exists K : nat, 1 <= K /\
  Pr[h ~ play lamp off (learner K) K](regret lamp (learner K) h <= K / 100) >= 1 - 1 / 10.
Proof.
  destruct long_run as (K & size & small). exists K. split; [lra |].
  eapply Pr_weaken; [apply (shi_thm_1 two two 2%nat K lamp off 400 (1 / 10)); cbn [INR]; lra |]. cbv beta.
  intros h bound. etransitivity; [exact bound |]. change #|two| with 2. change (INR 2) with 2. rewrite size.
  assert (lamp_log K ^ 4 <= 130 ^ 4 /\ lamp_log K ^ 3 <= 130 ^ 3) as [? ?] by (split; monotone).
  assert (sqrt (2 ^ 2 * (2 * 2) * (10 ^ 36 * 2) * lamp_log K ^ 4) <= 10 ^ 23) by (apply sqrt_le_of_square;
    lra). lra.
Qed.

Example book_3_e_witness : exists K : nat, 1 <= K /\ let pi :=
  ucb_q_policy 2 400 (lamp_log K) (reward lamp) in
  Pr[h ~ play lamp off pi K](regret lamp pi h <= K / 100) >= 1 - 1 / 10.
Proof.
  destruct long_run as (K & size & small). exists K. split; [lra |].
  eapply Pr_weaken; [apply (book_3_e two two 2%nat K lamp off 400 (1 / 10)); cbn; lra |]. cbv beta.
  intros h bound. etransitivity; [exact bound |]. change #|two| with 2. change (INR 2) with 2. rewrite size.
  assert (sqrt (2 ^ 4 * (2 * 2) * (10 ^ 36 * 2) * lamp_log K) <= 10 ^ 23) by (apply sqrt_le_of_square; lra).
  lra.
Qed.

(** Nothing below should unfold the law of a run. *)
#[local] Opaque play.
Notation nine := (play lamp off (learner 9) 9).
Notation tables_9 := (cb_q 2 400 (lamp_log 9) (reward lamp)).
Definition phi_9 (v : list two * two) := interval 2 400 (lamp_log 9) (reward lamp) (fst v).

Example shi_lem_2_witness : Pr[h ~ nine](V_est (tables_9 h 1%nat false) >= 3 / 4) >= 1 - 1 / 10.
Proof.
  eapply Pr_weaken; [apply (shi_lem_2 two two 2%nat 9%nat lamp off 400 (1 / 10)); cbn; lra |].
  intros h held%so_far_now.
  destruct (held 1%nat (in_eq _ _) false true) as [_ above]. rewrite lamp_V_star, Rplus_0_l in above.
  exact above.
Qed.

Example shi_lem_3_witness : Pr[h ~ nine](V_lcb (tables_9 h 1%nat false) <= 3 / 4) >= 1 - 1 / 10.
Proof.
  eapply Pr_weaken; [apply (shi_lem_3 two two 2%nat 9%nat lamp off 400 (1 / 10)); cbn; lra |].
  intros h [held%so_far_now _].
  destruct (held 1%nat (in_eq _ _) false true) as [_ below]. rewrite lamp_V_star, Rplus_0_l in below.
  exact below.
Qed.

Example shi_lem_4_witness :
  Pr[h ~ nine](V_ref (tables_9 h 1%nat false) - V_est (tables_9 h 1%nat false) <= 1) >= 1 - 1 / 10.
Proof.
  eapply Pr_weaken; [apply (shi_lem_4 two two 2%nat 9%nat lamp off 400 (1 / 10)); cbn; lra |].
  intros h [held%so_far_now _].
  apply (held 1%nat (in_eq _ _) false).
Qed.

Lemma recurring_run : exists h, length h = (9 * 3)%nat /\
  so_far (intervals_recur 2 400 (lamp_log 9) (reward lamp)) h.
Proof.
  apply NNPP; intros none. enough (Pr[h ~ nine](False) >= 1 - 1 / 10) as absurd.
  { unfold Pr in absurd. rewrite E_const in absurd. revert absurd. case_indicators; [easy | lra]. }
  apply (@on_typical_paths (Build_game two two 2 9 lamp 400 (lamp_log 9) (le_S _ _ (le_n 1))));
    [easy | cbn; lra .. |].
  intros large h usual. apply none. exists h. split; [apply usual | exact (recurs h usual)].
Qed.

Example book_3_f_witness : exists h, length h = (9 * 3)%nat /\ \sum_(v in played 2 h) Rmax (phi_9 v - 1) 0
  <= (48 * 400 ^ 2 + 6) * (2%nat ^ 6 * (#|two| * #|two|) * lamp_log 9) / 1.
Proof.
  destruct recurring_run as (h & size & recur). exists h. split; [exact size |].
  apply (book_3_f two two 2%nat 9%nat lamp 400 (lamp_log 9) 1 h);
    [cbn; lra | lra | apply log_term_large; cbn; lra | cbn; lra | exact size | exact recur].
Qed.

Example shi_lem_26_witness : exists h, length h = (9 * 3)%nat /\
  \sum_(v in played 2 h) indicator (2 ^ 0 * 1 <= phi_9 v < 2 ^ 1 * 1)
  <= (768 * 400 ^ 2 + 96) * (2%nat ^ 6 * (#|two| * #|two|) * lamp_log 9) / (4 ^ 1 * 1 ^ 2).
Proof.
  destruct recurring_run as (h & size & recur). exists h. split; [exact size |].
  apply (shi_lem_26 two two 2%nat 9%nat lamp 400 (1 / 10) 1 1%nat h);
    [cbn; lra .. | exact size | exact recur].
Qed.

Example book_3_g_witness : exists bound, Pr[h ~ nine](
  \sum_(v in played 2 h) cell_width 2 400 (lamp_log 9) (at_site (fun j s =>
  cells (tables_9 (snd v :: fst v) j s)) (site_of 2 (learner 9) (fst v)))
  + \sum_(k in sites 2) (let c := at_site (fun j s => cells (tables_9 h j s)) k in
  visited c * cell_width 2 400 (lamp_log 9) c)
  <= bound) >= 1 - 1 / 10.
Proof. eexists. apply (book_3_g two two 2%nat 9%nat lamp off 400 (1 / 10)); cbn; lra. Qed.

Example shi_lem_5_witness : Pr[h ~ nine](excess lamp 400 (lamp_log 9) h
  <= R_1 lamp 9 400 (lamp_log 9) h + R_2 lamp 400 (lamp_log 9) h + R_3 lamp 400 (lamp_log 9) h) >= 1 - 1 / 10.
Proof. apply (shi_lem_5 two two 2%nat 9%nat lamp off 400 (1 / 10)); cbn; lra. Qed.

Example shi_lem_6_witness : exists bound, Pr[h ~ nine](R_3 lamp 400 (lamp_log 9) h <= bound) >= 1 - 1 / 10.
Proof.
  eexists. eapply Pr_weaken; [apply (shi_lem_6 two two 2%nat 9%nat lamp off 400 (1 / 10)); cbn; lra |].
  intros h (_ & _ & third). exact third.
Qed.
