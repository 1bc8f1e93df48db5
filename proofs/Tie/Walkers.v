(** Algorithm 10.C. Given the episodes, the policy's cumulative probabilities, the objective, the offset and
    the level, it returns the walkers' scores and the bounds [L] and [U]. *)
From Tie Require Import Harness.
From Thesis Require Import Definitions.Walkers.

Definition row_of (x : data) : row nat nat R :=
  {| state := count x.[0]; action := count x.[1]; lost := same (count x.[5]) 1%nat; throw := number x.[6];
     result := {| reward := number x.[2]; next := count x.[3]; ended := same (count x.[4]) 1%nat |} |}.

Definition run (input : data) : data :=
  let log :=
    rev (map (fun e => (count e.[0], number e.[1], map row_of (entries e.[2]))) (entries input.[0])) in
  let pi s z := length (filter (fun edge => if Rle_dec (number edge) z then true else false)
                          (entries input.[1].[s])) in
  let goal := {| gamma := number input.[2]; low := number input.[4]; high := number input.[5];
                 horizon := match count input.[3] with O => None | H => Some H end |} in
  let '(c, alpha) := (number input.[6], number input.[7]) in
  Table [ tabulate (replay goal pi log) (fun w => Number (score goal w));
          Number (lower_bound goal pi c alpha log); Number (upper_bound goal c alpha log) ].
