(** Balls that can leave the support of their row. *)
From Thesis Require Export Definitions.Balls.

(** The ball around any row holds that row with the share [l] moved to any one state [z]. *)
Definition leaks {S : finite} (U : ball S) (l : R) : Prop :=
  forall p z, exists q, U p q /\ forall V, E q V = (1 - l) * E p V + l * V z.
