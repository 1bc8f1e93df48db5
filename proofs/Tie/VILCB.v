(** Algorithm 9. Given the counts, the rewards, [c_b] and [delta], it returns the policy and [Q]. *)
From Tie Require Import Harness.
From Thesis Require Import Definitions.VILCB.

Section Stored.
  Context {S A : finite} (H : nat) (c_b delta : R) (r : nat -> S -> A -> R) (D : dataset S A).

  Definition stored_Q : nat -> S -> A -> R :=
    let Q := Q_hat H c_b (log_factor H delta D) r D in
    let V := stored (backward H (fun h V => stored (fun s => Q h V s (argmax (Q h V s))))) in
    stored (fun h => Q h (V h.+1)).

  Remark is_vi_lcb h s : vi_lcb H c_b delta r D h s = argmax (stored_Q h s).
  Proof. reflexivity. Qed.
End Stored.

Definition run (input : data) : data :=
  let '(counts, rewards) := (input.[0], input.[1]) in
  let H := length (entries rewards) in
  let S := set_of (length (entries rewards.[0])) in
  let A := set_of (length (entries rewards.[0].[0])) in
  let r h (s : S) (a : A) := number rewards.[h - 1].[place s].[place a] in
  let D h (s : S) (a : A) := sample_of S counts.[h - 1].[place s].[place a] in
  let Q := stored_Q H (number input.[2]) (number input.[3]) r D in
  Table [ tabulate (range 1 H) (fun h => tabulate S (fun s => Count (place (argmax (Q h s)))));
          tabulate (range 1 H) (fun h => tabulate S (fun s => tabulate A (fun a => Number (Q h s a)))) ].
