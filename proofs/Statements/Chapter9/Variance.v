(** Three facts about variance. *)
From Thesis Require Import Definitions.Linear Definitions.Spread.

Module Statements.

(** Lemma 6. *)
Definition lemma_6 : Prop :=
  forall (S A K : finite) (gamma : R) (X : anchored S A K gamma) (V_1 V_2 : S -> R) (k : K),
  sd (anchor_row X k) (fun s => V_1 s + V_2 s) <= sd (anchor_row X k) V_1 + sd (anchor_row X k) V_2.

(** Lemma 7. The weights stand for the paper's features, which it has rescaled to equal them. *)
Definition lemma_7 : Prop :=
  forall (S A K : finite) (gamma : R) (X : anchored S A K gamma) (V : S -> R) (s : S) (a : A),
  convex_linear X -> dot (weights X s a) (fun k => sd (anchor_row X k) V) <= sd (kernel (model X) s a) V.

(** Proposition 9.B. The policy takes the action [choice s]. *)
Definition proposition_9_b : Prop :=
  forall (S A : finite) (gamma : R) (M : mdp S A gamma) (choice : S -> A) (s : S),
  let H := 1 / (1 - gamma) in
  let spread x := sd (kernel M x (choice x)) (value M (pure choice)) in
  gamma * discounted gamma (chain M (pure choice)) spread s <= sqrt (H ^ 3 / 2).

End Statements.
