(** Bellman's equations and occupancies with a discount. *)
From Thesis Require Import Definitions.RobustDiscounted.

Module Statements.

(** Proposition 2.B. *)
Definition proposition_2_b : Prop :=
  (* a *)
  (forall (X : finite) (gamma : R) (T : (X -> R) -> X -> R), 0 <= gamma < 1 ->
     (forall V W c, 0 <= c -> (forall x, V x <= W x + c) -> forall x, T V x <= T W x + gamma * c) ->
     exists F, (forall x, F x = T F x) /\ forall V,
       ((forall x, V x <= T V x) -> forall x, V x <= F x) /\
       ((forall x, T V x <= V x) -> forall x, F x <= V x) /\
       forall t, norm (fun x => iterate T t V x - F x) <= gamma ^ t * norm (fun x => V x - F x)) /\
  forall (S A : finite) (gamma : R) (M : mdp S A gamma),
  (* b *)
  (forall pi V, (forall s, V s = value M pi s) <->
                (forall s, V s = E[a ~ pi s](reward M s a + gamma * E (kernel M s a) V))) /\
  (* c *)
  (forall Q Q' c, (forall s a, Rabs (Q s a - Q' s a) <= c) ->
     forall s a, Rabs (bellman M Q s a - bellman M Q' s a) <= gamma * c) /\
  (forall Q, (forall s a, Q s a = Q_star M s a) <-> (forall s a, Q s a = bellman M Q s a)) /\
  (forall s, V_star M s = \max_(a in A) Q_star M s a) /\
  optimal M (greedy (Q_star M)).

(** Proposition 2.C, the performance difference lemma. *)
Definition proposition_2_c : Prop :=
  forall (S A : finite) (gamma : R) (M : mdp S A gamma) (rho : distr S) (pi other : policy S A),
  let d := pair_occupancy M rho in
  \sum_(s in S) \sum_(a in A) d pi s a = 1 /\
  E rho (value M pi) = 1 / (1 - gamma) * (\sum_(s in S) \sum_(a in A) d pi s a * reward M s a) /\
  E rho (value M other) - E rho (value M pi)
  = 1 / (1 - gamma) * (\sum_(s in S) \sum_(a in A) d other s a * (Q_value M pi s a - value M pi s)).

(** Proposition 2.D: (2.27), for any ball that holds its nominal row. *)
Definition proposition_2_d : Prop :=
  forall (S A : finite) (gamma : R) (M : mdp S A gamma) (U : ball S), centred U ->
  (forall pi s a,
     robust_value U M pi s = E (pi s) (robust_Q_value U M pi s) /\
     robust_Q_value U M pi s a = reward M s a + gamma * worst U (kernel M s a) (robust_value U M pi)) /\
  (forall s a,
     robust_V_star U M s = \max_(b in A) robust_Q_star U M s b /\
     robust_Q_star U M s a = reward M s a + gamma * worst U (kernel M s a) (robust_V_star U M)) /\
  robust_optimal U M (greedy (robust_Q_star U M)).

End Statements.
