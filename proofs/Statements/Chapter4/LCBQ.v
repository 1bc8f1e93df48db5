(** The guarantee of LCB-Q. *)
From Thesis Require Import Definitions.BatchRuns.

Module Statements.
  (** - "Large enough" is [3 <= c_b], and the risk is [delta / 4] in place of [delta].
      - [so_far] ranges over the tables before each episode, and the final ones.
      - The policy is the one that Algorithm 4 records. Section 4.3.1 calls it greedy, which it need not
        be. *)
  Definition lemma_7 : Prop :=
    forall (B : batch) (c_b : R), 3 <= c_b ->
    Pr[data ~ data_law](so_far (fun past =>
      (for_all h in range 1 H, forall s a,
         Rabs (recent H (error (true_row h s a) (fun before => lcb_value c_b before h.+1))
           (pair_log h s a past))
         <= lcb_paid c_b (visit_count h s a past)) /\
      pessimistic (lcb_value c_b) (lcb_policy c_b) past) data) >= 1 - delta / 4.

  (** It keeps Theorem 2's "large enough" constant, as [3 <= c_b]. The risk is [delta / 3] in place of
      [delta]. *)
  Definition lemma_8 : Prop :=
    forall (B : batch) (c_b : R), 3 <= c_b ->
    Pr[data ~ data_law](for_all h in range 1 H,
      inherited (lcb_value c_b) h data <= (1 + 1 / H) * deficit (lcb_value c_b) h.+1 data + lcb_slack)
    >= 1 - delta / 3.

  (** It adds [2 <= SAT]. The hidden constant is [130 c_b], and the risk is [delta / 3] in place of
      [delta]. *)
  Definition lemma_9 : Prop :=
    forall (B : batch) (c_b : R), 3 <= c_b -> 2 <= SAT ->
    Pr[data ~ data_law](\sum_(h in range 1 H) growth H h * (I_term c_b h data + lcb_slack)
      <= 130 * c_b * (H ^ 2 * #|States| * C * iota + sqrt (H ^ 5 * #|States| * C * K * iota ^ 3)))
    >= 1 - delta / 3.

  (** "Large enough" is [3 <= c_b], and [c_a] is [400 c_b]. Here and in the lemmas, ties go to the first
      action. The thesis names no rule. *)
  Definition theorem_2 : Prop :=
    forall (B : batch) (c_b : R), 3 <= c_b ->
    let T := K * H in
    T > #|States| * C * iota ->
    Pr[data ~ data_law](policy_loss (lcb_policy c_b data)
      <= 400 * c_b * sqrt (H ^ 6 * #|States| * C * iota ^ 3 / T))
    >= 1 - delta.
End Statements.
