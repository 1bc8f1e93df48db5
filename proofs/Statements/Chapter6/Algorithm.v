From Thesis Require Import Definitions.DRVI Definitions.EmpiricalRobust Definitions.Spread.

Module Statements.

(** Lemma 38, for any ball that holds its centre. *)
Definition lemma_38 : Prop :=
  forall (S A : finite) (gamma : R) (M : mdp S A gamma) (U : ball S),
  let T := robust_bellman U gamma (reward M) (kernel M) in
  let in_range (Q : S -> A -> R) := forall s a, 0 <= Q s a <= 1 / (1 - gamma) in
  let distance (Q1 Q2 : S -> A -> R) := \max_(s in S) \max_(a in A) Rabs (Q1 s a - Q2 s a) in
  centred U ->
  (* (D.10) *)
  (forall Q1 Q2, in_range Q1 -> in_range Q2 -> distance (T Q1) (T Q2) <= gamma * distance Q1 Q2) /\
  in_range (robust_Q_star U M) /\
  (forall Q, in_range Q -> (forall s a, T Q s a = Q s a) <-> (forall s a, Q s a = robust_Q_star U M s a)).

(** Lemma 39. It adds that some row attains the infimum, which (D.3) takes for granted. *)
Definition lemma_39 : Prop :=
  forall (S : finite) (p : distr S) (sigma : R) (V : S -> R),
  let dual alpha := E p (clip V alpha) - sigma * (alpha - minimum (clip V alpha)) in
  0 <= sigma -> (forall s, 0 <= V s) ->
  (* (D.12) *)
  (forall alpha, minimum V <= alpha <= maximum V -> dual alpha <= worst (TV sigma) p V) /\
  (exists alpha, minimum V <= alpha <= maximum V /\ dual alpha = worst (TV sigma) p V) /\
  (exists q, worst_row (TV sigma) p V q).

(** Lemma 40. It adds that some row attains the infimum, which (D.3) takes for granted. *)
Definition lemma_40 : Prop :=
  forall (S : finite) (p : distr S) (sigma : R) (V : S -> R),
  let dual alpha := E p (clip V alpha) - sqrt (sigma * Var p (clip V alpha)) in
  0 <= sigma -> (forall s, 0 <= V s) ->
  (* (D.14) *)
  (forall alpha, minimum V <= alpha <= maximum V -> dual alpha <= worst (ChiSquare sigma) p V) /\
  (exists alpha, minimum V <= alpha <= maximum V /\ dual alpha = worst (ChiSquare sigma) p V) /\
  (exists q, worst_row (ChiSquare sigma) p V q).

(** Lemma 41, for any data and any ball that holds its centre. In (D.26), [t] is the text's [T - 1]. *)
Definition lemma_41 : Prop :=
  forall (S A : finite) (gamma : R) (M : mdp S A gamma) (U : ball S) (D : dataset S A) (t : nat),
  let M_hat := estimated M D in
  let eps_opt := norm (fun s => robust_V_star U M_hat s - drvi_V U gamma (reward M) D t s) in
  centred U ->
  (* (D.25) *)
  (forall s a,
     Rabs (drvi_Q U gamma (reward M) D t s a - robust_Q_star U M_hat s a) <= gamma ^ t / (1 - gamma)) /\
  eps_opt <= gamma ^ t / (1 - gamma) /\
  (* (D.26) *)
  robust_loss U M_hat (drvi U gamma (reward M) D t.+1) <= 2 * gamma * eps_opt / (1 - gamma).

End Statements.
