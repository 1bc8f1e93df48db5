(** The guarantee of LCB-Q-Advantage. *)
From Thesis Require Import Definitions.BatchRuns.

Module Statements.
  (** "Large enough" is [5000 <= c_b], for every [delta], and the risk is [delta / 16] in place of [delta].
      One event serves all steps, pairs and episodes. *)
  Definition lemma_30 : Prop :=
    forall (B : batch) (c_b : R), 5000 <= c_b ->
    Pr[data ~ data_law](so_far (fun past => for_all h in range 1 H, forall s a,
      Rabs (recent H (xi c_b h s a) (pair_log h s a past))
        <= recent H (charge c_b h s a) (pair_log h s a past))
      data) >= 1 - delta / 16.

  (** "Large enough" is [5000 <= c_b], and the risk is [delta / 8] in place of [delta]. [so_far] ranges over
      the tables before each episode, and the final ones. Ties may be broken in any way. *)
  Definition lemma_10 : Prop :=
    forall (B : batch) (c_b : R), 5000 <= c_b ->
    Pr[data ~ data_law](so_far (fun past =>
      forall pi, (forall h s, adv_Q (cell_before c_b h s (pi h s) past) = adv_value c_b past h s) ->
      pessimistic (adv_value c_b) (fun _ => pi) past) data) >= 1 - delta / 8.

  (** "Large enough" is [5000 <= c_b] and [60 c_b <= c_a], and the risk is [delta / 3] in place of [delta].
      One event serves all steps. *)
  Definition lemma_11 : Prop :=
    forall (B : batch) (c_b c_a : R), 5000 <= c_b -> 60 * c_b <= c_a ->
    Pr[data ~ data_law](for_all h in range 1 H,
      deficit (adv_value c_b) h data
      <= J_1 c_b h data + J_2 c_b h data + ((1 + 1 / H) * deficit (adv_value c_b) h.+1 data + adv_slack c_a))
    >= 1 - delta / 3.

  (** - It adds [2 <= SAT]. The hidden constants are written out, and the risk is [delta / 3] in place of
        [delta].
      - (4.45b) is stated for every bound [D] on the shortfalls, and so for their maximum. *)
  Definition lemma_12 : Prop :=
    forall (B : batch) (c_b c_a : R), 5000 <= c_b -> 0 <= c_a -> 2 <= SAT ->
    let SC := #|States| * C in
    Pr[data ~ data_law](
      \sum_(h in range 1 H) growth H h * J_1 c_b h data
      <= 500 * c_b * (fourth_root (H ^ 11 * SC ^ 3 * K) * iota ^ 2 + H ^ 3 * SC * iota ^ 3) /\
      (forall D, (for_all h in range 1 H, deficit (adv_value c_b) h data <= D) ->
       \sum_(h in range 1 H) growth H h * J_2 c_b h data
       <= 4000 * c_b * (sqrt (H ^ 4 * SC * iota ^ 3 * D) + sqrt (H ^ 3 * SC * K * iota ^ 5)
         + H ^ 4 * SC * iota ^ 4)) /\
      \sum_(h in range 1 H) growth H h * adv_slack c_a
      <= 144 * sqrt (H ^ 3 * C * K * step_log) + 84 * c_a * H ^ 4 * C * sqrt #|States| * iota ^ 2)
    >= 1 - delta / 3.

  (** "Large enough" is [5000 <= c_b], and [c_g] is [4 * 10 ^ 7 * c_b ^ 2]. It holds for every number of
      episodes, whether or not they fill the last epoch. Ties may be broken in any way; [adv_policy] is one
      such output. *)
  Definition theorem_3 : Prop :=
    forall (B : batch) (c_b : R), 5000 <= c_b ->
    let T := K * H in
    Pr[data ~ data_law](
      forall pi, (forall h s, adv_Q (cell_before c_b h s (pi h s) data) = adv_value c_b data h s) ->
      policy_loss pi
      <= 4 * 10 ^ 7 * c_b ^ 2 * (sqrt (H ^ 4 * #|States| * C * iota ^ 5 / T)
        + H ^ 5 * #|States| * C * iota ^ 4 / T))
    >= 1 - delta.
End Statements.
