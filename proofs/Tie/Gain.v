(** Algorithm 10.G. Given the objective, a threshold and, for each round, its shuffled episodes, sizes, wager
    and policy, it returns the margins, the total wealth and each round's chance to be drawn. *)
From Tie Require Import Harness.
From Thesis Require Import Definitions.Gain.

Definition row_of (x : data) : row nat nat R :=
  {| state := count x.[0]; action := count x.[1]; lost := same (count x.[5]) 1%nat; throw := number x.[6];
     result := {| reward := number x.[2]; next := count x.[3]; ended := same (count x.[4]) 1%nat |} |}.

Definition round_of (goal : objective) (d : data) : round nat nat R unit :=
  let log :=
    rev (map (fun e => (tt, (count e.[0], number e.[1], map row_of (entries e.[2])))) (entries d.[0])) in
  let pi s z :=
    length (filter (fun edge => if Rle_dec (number edge) z then true else false) (entries d.[1].[s])) in
  play_round goal {| pilot_size := count d.[2]; yardstick_size := count d.[3]; walkers := count d.[4];
                     set_wager _ := {| par s := number d.[5].[s]; temperature := number d.[6] |};
                     learn _ := pi |} log.

Definition run (input : data) : data :=
  let goal := {| gamma := number input.[1]; low := number input.[3]; high := number input.[4];
                 horizon := match count input.[2] with O => None | H => Some H end |} in
  let rounds := map (round_of goal) (entries input.[0]) in
  let wealths := map (wealth (number input.[5])) rounds in
  let places := seq 0 (length rounds) in
  let drawn := in_proportion (fun j => nth j wealths 0) places in
  Table [ tabulate rounds (fun r => Number (margin r)); Number (sum wealths id);
          tabulate places (fun j => Number E[i ~ drawn](if same i (Some j) then 1 else 0)) ].
