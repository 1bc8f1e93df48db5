(** The example of "How to read the evidence". *)
From Thesis Require Import Math.Expectation Statements.Start.

Theorem book_0_a : Statements.lemma_0_a.
Proof.
  intros X d f M bounded. transitivity (E[x ~ d]((f x - M / 2) ^ 2)).
  - rewrite E_square_about. pose proof (pow2_ge_0 (E d f - M / 2)). lra.
  - apply E_at_most; intro x. specialize (bounded x). nra.
Qed.

Example book_0_a_witness p : Var (coin p true false) (fun heads => if heads then 1 else 0) <= 1 ^ 2 / 4.
Proof. apply book_0_a. intros [|]; lra. Qed.
