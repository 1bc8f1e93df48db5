(** Bellman's equations with a finite horizon. *)
From Thesis Require Import Definitions.RobustEpisodic.

Module Statements.

(** Proposition 2.A: (2.3) and (2.6). Policies may be random. *)
Definition proposition_2_a : Prop :=
  forall (S A : finite) (H : nat) (M : mdp S A H),
  (forall pi, for_all h in range 1 H, forall s a,
     value M pi h s = E (pi h s) (Q_value M pi h s) /\
     Q_value M pi h s a = reward M h s a + E (kernel M h s a) (value M pi h.+1)) /\
  (for_all h in range 1 H, forall s a,
     V_star M h s = \max_(b in A) Q_star M h s b /\
     Q_star M h s a = reward M h s a + E (kernel M h s a) (V_star M h.+1)) /\
  optimal M (pure (fun h s => argmax (Q_star M h s))).

(** Proposition 2.E: (2.18) and (2.19), for any ball that holds its nominal row. *)
Definition proposition_2_e : Prop :=
  forall (S A : finite) (H : nat) (M : mdp S A H) (U : ball S), centred U ->
  (forall pi, for_all h in range 1 H, forall s a,
     robust_value U M pi h s = E (pi h s) (robust_Q_value U M pi h s) /\
     robust_Q_value U M pi h s a = reward M h s a + worst U (kernel M h s a) (robust_value U M pi h.+1)) /\
  (for_all h in range 1 H, forall s a,
     robust_V_star U M h s = \max_(b in A) robust_Q_star U M h s b /\
     robust_Q_star U M h s a = reward M h s a + worst U (kernel M h s a) (robust_V_star U M h.+1)) /\
  robust_optimal U M (pure (fun h s => argmax (robust_Q_star U M h s))).

End Statements.
