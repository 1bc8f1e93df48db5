(** A small finite-horizon model on which the witnesses meet their theorems' hypotheses. *)
From Thesis Require Export Math.Episodic.

(** Two steps. The state [true] pays 1, and an action leads to the state of its name three times in four. *)
Definition lamp : mdp two two 2.
Proof.
  refine {| reward h (s a : two) := if s then 1 else 0; kernel h s a := uniform a [a; a; negb a] |}.
  intros h [|] a; lra.
Defined.

Definition keep (a : two) : nat -> two -> two := fun _ _ => a.

Lemma lamp_value (choice : nat -> two -> two) (s : two) :
  value lamp (pure choice) 1 s = (if s then 1 else 0) + (if choice 1%nat s then 3 / 4 else 1 / 4).
Proof. cbn. destruct (choice 1%nat s); cbn; lra. Qed.

Lemma lamp_optimal : optimal lamp (pure (keep true)).
Proof.
  intros h [h_range _]%step_and_next s. symmetry. apply V_star_unique; [apply value_end | | exact h_range].
  intros j j_in x. rewrite value_pure_step by exact j_in.
  apply Rle_antisym; [apply le_maximum | apply maximum_le].
  unfold backup. intros [|]; destruct j_in as [<- | [<- | []]]; cbn; lra.
Qed.

Lemma lamp_V_star (s : two) : V_star lamp 1 s = (if s then 1 else 0) + 3 / 4.
Proof. rewrite <- lamp_optimal by apply in_eq. apply lamp_value. Qed.
