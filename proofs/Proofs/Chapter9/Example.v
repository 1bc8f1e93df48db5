(** The lamp is linear in two features: its next state depends on the action alone. *)
From Thesis Require Export Math.Linear Proofs.DiscountedExample.

Definition unit_vector (a k : two) : R := if Bool.eqb a k then 1 else 0.

Lemma dot_unit_vector a w : dot (unit_vector a) w = w a.
Proof. destruct a; cbn; lra. Qed.

Definition linear_lamp : anchored two two two (1 / 2).
Proof.
  refine {| model := lamp; features _ := unit_vector; anchor k := (first two, k); weights _ := unit_vector |}.
  intros s a j. now rewrite dot_unit_vector.
Defined.

Lemma lamp_linear : linear_in (features linear_lamp) (kernel lamp).
Proof.
  exists (fun s' k => kernel lamp false k s'). intros s a s'. cbn [features linear_lamp].
  now rewrite dot_unit_vector.
Qed.

Lemma lamp_convex : convex_linear linear_lamp.
Proof. split; [exact lamp_linear |]. intros s [|]; (split; [intros [|] |]); cbn; lra. Qed.

Lemma lamp_nearly_linear : nearly_linear linear_lamp 1 0.
Proof.
  split; [intros s [|]; cbn; rewrite Rabs_R0, Rabs_R1; lra |]. exists (kernel lamp).
  split; [exact lamp_linear |].
  intros s a. rewrite sum_zero; [lra |]. intros s' _.
  rewrite <- Rabs_R0. f_equal. cbn [model linear_lamp]. ring.
Qed.
