(** The terms of (3.31) and (3.32). A step [v] is a draw [snd v] beside its past [fst v]. *)
From Thesis Require Export Definitions.CBQ.

Section Terms.
  Context {S A : finite} {H : nat} (M : mdp S A H) (K : nat) (c_b iota : R) (history : list S).
  Let tables := cb_q H c_b iota (reward M).
  Let pi := cb_q_policy H c_b iota (reward M).
  Let SA := #|S| * #|A|.

  Definition excess : R :=
    \sum_(v in starts H history) (V_est (tables (fst v) 1%nat (snd v))
    - value M (pure (pi (fst v))) 1 (snd v)).

  (** From step [h] on, the policy [pi past] is still the one with which the episode began. *)
  Definition R_1 : R :=
    let loss past x := V_star M (clock H past).+1 x - value M (pure (pi past)) (clock H past).+1 x in
    \sum_(h in range 1 H) growth H h * (H * SA + 8 * c_b * H ^ 2 * fourth_root SA ^ 3 * fourth_root K * iota)
    - \sum_(v in played H history) growth H (clock H (fst v)) * error (next_law M pi) loss v.

  Definition R_2 : R :=
    \sum_(v in played H history)
      growth H (clock H (fst v)) * cell_width H c_b iota (next_cell H c_b iota (reward M) (fst v)).

  (** [skipn] drops the last episode. *)
  Definition lambda (past : list S) : R :=
    let count earlier := length (site_log H pi (site_of H pi past) earlier) in
    let n := (count past).+1 in
    growth H (clock H past) * \sum_(N in range n (count (skipn H.+1 history))) eta_weight H n N.

  Definition R_3 : R :=
    \sum_(v in played H history)
      (let h := clock H (fst v) in
       let reference past x := V_ref (tables past h.+1 x) in
       let log := site_log H pi (site_of H pi (fst v)) (snd v :: fst v) in
       lambda (fst v) * (error (next_law M pi) (fun past x => V_star M h.+1 x - reference past x) v
                         + (sum log (seen reference) / #|log| - expected (next_law M pi) reference v))).
End Terms.
