(** The two learners of chapter 4 in its setting, and the terms of their lemmas. *)
From Thesis Require Export Definitions.LCBQAdvantage Definitions.Batch.

Section Runs.
  Context {B : batch} (c_b : R).
  Implicit Types (past data : episodes) (h : nat) (s : States) (a : Actions) (v : episodes * States).

  Definition lcb_value past h s : R := lcb_V (lcb_q H c_b iota (reward M) past h s).
  Definition lcb_policy past h s : Actions := lcb_action (lcb_q H c_b iota (reward M) past h s).

  (** The right side of (4.22). *)
  Definition lcb_paid (N : nat) : R := \sum_(n in range 1 N) eta_weight H n N * lcb_penalty H c_b iota n.

  (** [I_h] of (4.30), and the last two terms of (4.31). *)
  Definition I_term h : episodes -> R :=
    optimal_sum h (fun past s a =>
      let N := visit_count h s a past in H * eta_weight H 0 N + 2 * lcb_paid N).
  Definition lcb_slack : R := 24 * sqrt (H ^ 2 * C * K * step_log) + 12 * H * C * step_log.

  Definition adv_tables : episodes -> nat -> States -> adv_row Actions :=
    lcb_q_advantage H c_b iota (reward M).
  Definition adv_value past h s : R := adv_V (adv_tables past h s).
  Definition adv_policy past h s : Actions := adv_action (adv_tables past h s).
  Definition cell_before h s a past : adv_cell := adv_cells (adv_tables past h s) a.

  (** The reference and the advantage that step [h] reads, at the next state [x]. *)
  Definition reference_ahead h past x : R := V_bar (adv_tables past h.+1 x).
  Definition advantage_ahead h past x : R := adv_value past h.+1 x - reference_ahead h past x.

  (** The error (B.69) of the visit [v], and its penalty b-bar. *)
  Definition xi h s a v : R :=
    - error (true_row h s a) (advantage_ahead h) v
    + (expected (true_row h s a) (reference_ahead h) v - mu_bar (cell_before h s a (fst v))).
  Definition charge h s a v : R :=
    adv_penalty H c_b iota (cell_before h s a (fst v)) (adv_tables (fst v) h.+1 (snd v)).

  (** (4.42): [J_1], [J_2], and the last two terms of [J_3]. *)
  Definition J_1 h : episodes -> R :=
    optimal_sum h (fun past s a =>
      H * eta_weight H 0 (visit_count h s a past) + 4 * small_penalty H c_b iota (count_or_1 h s a past)).
  Definition J_2 h data : R :=
    2 * optimal_sum h (fun past s a => adv_width H c_b iota (cell_before h s a past)) data.
  Definition adv_slack (c_a : R) : R :=
    48 * sqrt (H * C * K * step_log) + 28 * c_a * H ^ 3 * C * sqrt #|States| * iota ^ 2.
End Runs.
