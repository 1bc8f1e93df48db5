(** Algorithm 11. Given the counts, the rewards, [gamma], [c_b], [delta] and the sweeps, it returns the policy
    and [Q]. *)
From Tie Require Import Harness.
From Thesis Require Import Definitions.DiscountedVILCB.

Section Stored.
  Context {S A : finite} (gamma c_b delta : R) (r : S -> A -> R) (D : dataset S A).

  Definition stored_Q (sweeps : nat) : S -> A -> R :=
    let sweep Q := let T := pessimistic_bellman gamma c_b delta r D Q in stored (fun s => stored (T s)) in
    iterate sweep sweeps (fun _ _ => 0).

  Remark is_vi_lcb sweeps : vi_lcb gamma c_b delta r D sweeps = greedy (stored_Q sweeps).
  Proof. reflexivity. Qed.
End Stored.

Definition run (input : data) : data :=
  let '(counts, rewards) := (input.[0], input.[1]) in
  let S := set_of (length (entries rewards)) in
  let A := set_of (length (entries rewards.[0])) in
  let r (s : S) (a : A) := number rewards.[place s].[place a] in
  let D := stored (fun s : S => stored (fun a : A => sample_of S counts.[place s].[place a])) in
  let Q := stored_Q (number input.[2]) (number input.[3]) (number input.[4]) r D (count input.[5]) in
  Table [ tabulate S (fun s => Count (place (argmax (Q s))));
          tabulate S (fun s => tabulate A (fun a => Number (Q s a))) ].
