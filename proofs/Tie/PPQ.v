(** Yang and Wang's Algorithm 1. Given the rewards, the weights, [gamma] and each batch's counts,
    newest first, it returns the policy and [Q]. *)
From Tie Require Import Harness.
From Thesis Require Import Definitions.PPQ.

Section Stored.
  Context {S A K : finite} (G : knowledge S A K).

  Definition stored_parameter := fold_right (fun D w => stored (phase G D w)) (fun _ => 0).

  Remark is_ppq batches : ppq G batches = greedy (Q_w G (stored_parameter batches)).
  Proof. reflexivity. Qed.
End Stored.

Definition run (input : data) : data :=
  let '(rewards, lambda) := (input.[0], input.[1]) in
  let S := set_of (length (entries rewards)) in
  let A := set_of (length (entries rewards.[0])) in
  let K := set_of (length (entries lambda.[0].[0])) in
  let G := {| known_gamma := number input.[2];
              known_reward (s : S) (a : A) := number rewards.[place s].[place a];
              known_weights s a (k : K) := number lambda.[place s].[place a].[place k] |} in
  let batch_of counts (k : K) := sample_of S counts.[place k] in
  let Q := Q_w G (stored_parameter G (map batch_of (entries input.[3]))) in
  Table [ tabulate S (fun s => Count (place (argmax (Q s))));
          tabulate S (fun s => tabulate A (fun a => Number (Q s a))) ].
