(** Algorithm 15's subsampling. Given a trajectory, the numbers of states and actions, [delta] and [k], it
    returns the counts that are kept, and by how much the main half exceeds each quota. *)
From Tie Require Import Harness.
From Thesis Require Import Definitions.Trajectory.

Definition run (input : data) : data :=
  let S := set_of (count input.[2]) in
  let A := set_of (count input.[3]) in
  let '(delta, k) := (number input.[4], count input.[5]) in
  let states := map (fun s => element_at S (count s)) (entries input.[0]) in
  let log := combine (combine states (map (fun a => element_at A (count a)) (entries input.[1])))
    (tl states) in
  let '(main, aux) := (first_half log, second_half log) in
  let by_pair f := tabulate S (fun s => tabulate A (f s)) in
  Table [ by_pair (fun s a => tabulate S (fun s' => Count (occurrences (trimmed delta k main aux s a) s')));
          by_pair (fun s a => Number (#|outcomes main (s, a)| - markov_quota delta k aux s a)) ].
