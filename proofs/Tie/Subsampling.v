(** Algorithm 10's subsampling. Given the episodes, an order of the main half for each step, the numbers of
    states and actions, and [delta], it returns the counts that are kept. It also lists the law of a shuffle.
    *)
From Tie Require Import Harness.
From Thesis Require Import Definitions.Subsampling.

Definition run (input : data) : data :=
  let '(states, actions, orders) := (input.[0], input.[1], input.[2]) in
  let H := length (entries orders) in
  let S := set_of (count input.[3]) in
  let A := set_of (count input.[4]) in
  let move path choices h :=
    {| step := h; state := element_at S (count path.[h - 1]); action := element_at A (count choices.[h - 1]);
       next_state := element_at S (count path.[h]) |} in
  let episodes :=
    map (fun k => map (move (fst k) (snd k)) (range 1 H)) (combine (entries states) (entries actions)) in
  let reordered h :=
    let now := filter (fun t => same (step t) h) (main_half episodes) in
    flat_map (fun i => firstn 1 (skipn (count i) now)) (entries orders.[h - 1]) in
  let D := by_action (kept H (number input.[5]) (aux_half episodes) (flat_map reordered (range 1 H))) in
  Table [ tabulate (range 1 H) (fun h => tabulate S (fun s => tabulate A (fun a =>
            tabulate S (fun s' => Count (occurrences (D h s a) s')))));
          tabulate (atoms (shuffle (range 1 4))) (fun atom =>
            Table [Number (fst atom); tabulate (snd atom) Count]) ].
