(** The two steps of every regret bound here, and their first use. *)
From Thesis Require Import Definitions.UCBQ.

Module Statements.
  Definition proposition_3_c : Prop :=
    forall (S A : finite) (H K : nat) (M : mdp S A H) start (pi : strategy) (L : R),
    1 <= H -> 0 <= L -> steady H pi ->
    Pr[history ~ play M start pi K](
      Rabs (regret M pi history - \sum_(v in played H history) at_site (action_gap M) (site_of H pi (fst v)))
      <= H * sqrt (K * H * L)) >= 1 - 2 * exp (- L).

  Definition proposition_3_d : Prop :=
    forall (H : R) (x y : nat -> R) (N : nat), 1 <= H ->
    (forall n, x n.+1 = blend (eta H n.+1) (x n) (y n.+1)) ->
    \sum_(n in range 1 N) x (pred n) + (H + N) / H * x N = x 0%nat + (1 + 1 / H) * sum (range 1 N) y.

  Definition proposition_3_e : Prop :=
    forall (S A : finite) (H K : nat) (M : mdp S A H) start (c_b delta : R),
    let iota := log_term S A H K delta in
    let pi := ucb_q_policy H c_b iota (reward M) in
    let SA := #|S| * #|A| in
    400 <= c_b -> 0 < delta < 1 -> 2 <= SA * (K * H) ->
    Pr[history ~ play M start pi K](
      regret M pi history <= 13 * c_b * sqrt (H ^ 4 * SA * (K * H) * iota) + 3 * H ^ 2 * SA) >= 1 - delta.
End Statements.
