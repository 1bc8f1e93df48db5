(** The setting of chapter 4 (section 4.1), and the sums in which its lemmas are stated. *)
From Thesis Require Export Definitions.Coverage Definitions.Online Definitions.Replay.

(** An MDP, [K] episodes of the behaviour [mu] from [rho], and a deterministic optimal policy that they cover.
    [C] is the concentrability of Definition 1, or any larger number. *)
Class batch := {
  States : finite; Actions : finite; H : nat; K : nat; M : mdp States Actions H;
  rho : distr States; mu : policy States Actions; pi_star : nat -> States -> Actions; C : R; delta : R;
  some_steps : (1 <= H)%nat;
  some_episodes : (1 <= K)%nat;
  pi_star_optimal : optimal M (pure pi_star);
  C_ge_1 : 1 <= C;
  covered : for_all h in range 1 H,
    covers C (pair_occupancy M rho (pure pi_star) h) (pair_occupancy M rho mu h);
  delta_range : 0 < delta < 1 }.

Notation episodes := (list (list (transition States Actions))).

Section Batch.
  Context {B : batch}.
  Definition data_law : distr episodes := iid (episode M rho mu) K.

  Definition SAT : R := #|States| * #|Actions| * (K * H).
  Definition iota : R := log_term States Actions H K delta.

  (** The logarithm of Lemmas 8 and 11. *)
  Definition step_log : R := ln (2 * H / delta).

  Definition d_star (h : nat) : distr (States * Actions) := pair_occupancy M rho (pure pi_star) h.
  Definition d_mu (h : nat) : distr (States * Actions) := pair_occupancy M rho mu h.

  (** Where the divisor is 0 so is the dividend, and the ratio is 0. *)
  Definition ratio h s a : R := d_star h (s, a) / d_mu h (s, a).

  (** The law of the next state of a visit to [(h, s, a)], whatever came before. *)
  Definition true_row h s a (past : episodes) : distr States := kernel M h s a.

  (** The larger of the number of visits and 1. *)
  Definition count_or_1 h s a (past : episodes) : R := Rmax (visit_count h s a past) 1.

  (** The sum, over the episodes [k], of the mean under [d_star h] of a table that is known before episode
      [k]. *)
  Definition optimal_sum h (F : episodes -> States -> Actions -> R) : episodes -> R :=
    along (fun past _ => E[p ~ d_star h](F past (fst p) (snd p))).

  (** The shape of (B.7) and (B.8), with the last term [extra] and the logarithm [L]. *)
  Definition reweighting_bound (C_d extra L : R) h (F : episodes -> States -> Actions -> States -> R) data :=
    let X past e :=
      let t := at_step h e in
      C_d * (ratio h (state t) (action t) * F past (state t) (action t) (next_state t)
             - E[p ~ d_star h](E (kernel M h (fst p) (snd p)) (F past (fst p) (snd p)))) in
    let v := C_d ^ 2 * C * optimal_sum h (fun past s a => E[x ~ kernel M h s a](F past s a x ^ 2)) data in
    Rabs (along X data) <= sqrt (8 * v * L) + extra.

  (** What a policy loses. *)
  Definition policy_loss (pi : nat -> States -> Actions) : R :=
    E rho (V_star M 1) - E rho (value M (pure pi) 1).

  (** [V past h s] is a learner's value after the episodes [past], and [pi past] its policy. *)
  Context (V : episodes -> nat -> States -> R).

  (** (4.23) and (4.38). *)
  Definition pessimistic (pi : episodes -> nat -> States -> Actions) (past : episodes) : Prop :=
    for_all h in range 1 H.+1, forall s, V past h s <= value M (pure (pi past)) h s <= V_star M h s.

  (** The shortfall of step [h], (4.40). *)
  Definition deficit h : episodes -> R :=
    along (fun past _ => E[s ~ occupancy M rho (pure pi_star) h](V_star M h s - V past h s)).

  (** The left side of (4.31). *)
  Definition inherited h : episodes -> R :=
    optimal_sum h (fun past s a =>
      recent H (fun v => E[x ~ kernel M h s a](V_star M h.+1 x - V (fst v) h.+1 x)) (pair_log h s a past)).
End Batch.

(** The two bounds of Proposition 4.B, for a log with the weights [u], on the scale [e]. *)
Definition within_deviation {Past X} (P : Past -> distr X) W (u : nat -> R) (e b : R) log : Prop :=
  let spread := e * sqrt (weighted u (scatter P W) log) in
  (for_all v in log, forall x, - b <= W (fst v) x <= b) ->
  Rabs (weighted u (error P W) log) <= spread + b * e ^ 2 /\
  spread <= e * standard_deviation (weighted u (seen W) log) (weighted u (fun v => seen W v ^ 2) log)
            + 5 / 2 * b * sqrt e ^ 3.
