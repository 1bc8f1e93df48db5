(** A small discounted model on which the witnesses meet their theorems' hypotheses. *)
From Thesis Require Export Math.Discounted.

(** The state [true] pays 1, and an action leads to the state of its name three times in four. *)
Definition lamp : mdp two two (1 / 2).
Proof.
  refine {| reward (s a : two) := if s then 1 else 0; kernel s a := uniform a [a; a; negb a] |}; [| lra].
  intros [|] a; lra.
Defined.

Definition keep (a : two) : two -> two := fun _ => a.

Lemma lamp_value (a s : two) :
  value lamp (pure (keep a)) s = (if s then 1 else 0) + (if a then 3 / 4 else 1 / 4).
Proof. revert s. apply value_unique; intros s. unfold backup. destruct a; cbn; lra. Qed.

Lemma lamp_V_star (s : two) : V_star lamp s = (if s then 1 else 0) + 3 / 4.
Proof.
  revert s. apply V_star_unique; intros s. unfold backup. apply Rle_antisym.
  - etransitivity; [| apply (le_maximum (X := two) _ true)]. cbn. lra.
  - apply maximum_le; intros [|]; cbn; lra.
Qed.

Lemma lamp_optimal : optimal lamp (pure (keep true)).
Proof. intros s. now rewrite lamp_value, lamp_V_star. Qed.
