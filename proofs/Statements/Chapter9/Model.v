(** The linear model, and the Bellman operators. *)
From Thesis Require Import Definitions.Linear.

Module Statements.

(** Proposition 1, reconstructed from its proof. *)
Definition proposition_1 : Prop :=
  forall (S A K : finite) (gamma : R) (M : mdp S A gamma) (phi : S -> A -> K -> R) (pi : policy S A),
  linear_in phi (kernel M) -> exists w, forall s a, Q_value M pi s a = reward M s a + gamma * dot (phi s a) w.

(** Proposition 2, reconstructed from its proof. The converse has three hypotheses that we add.
    The last says that every unit vector is a combination of vectors [V(Q)], with [Q] in the class. *)
Definition proposition_2 : Prop :=
  forall (S A K : finite) (gamma : R) (M : mdp S A gamma) (phi : S -> A -> K -> R),
  let F := in_span (reward M) phi in
  let closed := forall Q, F Q -> F (bellman M Q) in
  (linear_in phi (kernel M) -> closed) /\
  (0 < gamma -> (exists w, forall s a, reward M s a = dot (phi s a) w) ->
   (forall s' : S, exists terms : list (R * (S -> A -> R)), (for_all t in terms, F (snd t)) /\
      forall s, indicator (s = s') = \sum_(t in terms) fst t * maximum (snd t s)) ->
   closed -> linear_in phi (kernel M)).

(** Fact 4. The policy may be random. *)
Definition fact_4 : Prop :=
  forall (S A : finite) (gamma : R) (M : mdp S A gamma) (pi : policy S A) (V : S -> R),
  (forall V', (forall s, V s <= V' s) ->
     forall s, T_star M V s <= T_star M V' s /\ T_pi M pi V s <= T_pi M pi V' s) /\
  (norm (fun s => T_star M V s - V_star M s) <= gamma * norm (fun s => V s - V_star M s) /\
   norm (fun s => T_pi M pi V s - value M pi s) <= gamma * norm (fun s => V s - value M pi s)) /\
  (forall s, Un_cv (fun t => iterate (T_star M) t V s) (V_star M s) /\
             Un_cv (fun t => iterate (T_pi M pi) t V s) (value M pi s)).

End Statements.
