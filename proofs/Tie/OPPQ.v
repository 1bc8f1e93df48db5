(** Yang and Wang's Algorithm 2. It is given the rewards, the weights, [gamma], each round's large and small
    counts, newest first, the schedule, and [epsilon], [delta] and [c]. It returns the policy, [Q], and the
    sizes that the theorem asks for, before rounding. *)
From Tie Require Import Harness.
From Thesis Require Import Definitions.OPPQ.

Section Stored.
  Context {S A K : finite} (G : knowledge S A K) (z : schedule).

  Fixpoint stored_oppq (data : list ((K -> list S) * list (K -> list S))) : list (K -> R) :=
    match data with
    | [] => []
    | (large, smalls) :: past =>
        let start := stored_oppq past in
        fold_right (fun small theta => stored (new_vector G z (length past) start large small theta) :: theta)
          start smalls
    end.

  Remark is_oppq : oppq G z = stored_oppq.
  Proof. reflexivity. Qed.
End Stored.

Definition asked (K : finite) (gamma epsilon delta c : R) (z : schedule) : list R :=
  let H := 1 / (1 - gamma) in
  [ Rmax 1 (ln (H / epsilon) / ln 2); 3 * H; c * H ^ 3 * Rpower (iota z) (4 / 3) / epsilon ^ 2;
    c * H ^ 2 * iota z; ln (4 * rounds z * steps z * #|K| / delta) ].

Remark is_scheduled K gamma epsilon delta c z (x := fun i => nth i (asked K gamma epsilon delta c z) 0) :
  scheduled K gamma epsilon delta c z =
  (0 < epsilon <= 1 /\ 0 < delta < 1 /\ 256 <= c /\ x 1%nat <= steps z /\ rounds_up (x 0%nat) (rounds z) /\
   iota z = x 4%nat /\ rounds_up (x 2%nat) (large_size z) /\ rounds_up (x 3%nat) (small_size z)).
Proof. reflexivity. Qed.

Definition run (input : data) : data :=
  let '(rewards, lambda, sizes) := (input.[0], input.[1], input.[4]) in
  let S := set_of (length (entries rewards)) in
  let A := set_of (length (entries rewards.[0])) in
  let K := set_of (length (entries lambda.[0].[0])) in
  let G := {| known_gamma := number input.[2];
              known_reward := stored (fun s : S => stored (fun a : A => number rewards.[place s].[place a]));
              known_weights := stored (fun s : S => stored (fun a : A =>
                stored (fun k : K => number lambda.[place s].[place a].[place k]))) |} in
  let z := {| rounds := count sizes.[0]; steps := count sizes.[1]; large_size := count sizes.[2];
              small_size := count sizes.[3]; iota := number sizes.[4] |} in
  let batch_of counts := stored (fun k : K => sample_of S counts.[place k]) in
  let round_of counts := (batch_of counts.[0], map batch_of (entries counts.[1])) in
  let Q := Q_theta G (stored_oppq G z (map round_of (entries input.[3]))) in
  Table [ tabulate S (fun s => Count (place (argmax (Q s))));
          tabulate S (fun s => tabulate A (fun a => Number (Q s a)));
          tabulate (asked K (known_gamma G) (number input.[5]) (number input.[6]) (number input.[7]) z)
            Number ].
