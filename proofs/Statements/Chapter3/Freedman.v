(** Freedman's inequality with a random variance. *)
From Thesis Require Import Definitions.Process.

Module Statements.
  (** - Each draw takes finitely many values, given the past. The thesis allows any filtration.
      - [X past x] is the next term, and [R_] is the bound R. The conditions on the terms are asked of every
        history; where a history cannot occur, set its term to 0.
      - The floor is [sigma2 / 2 ^ m], as the thesis uses it. Our copy prints [2 * m], which is weaker. *)
  Definition theorem_18 : Prop :=
    forall (Draw : Type) (next : list Draw -> distr Draw) (X : list Draw -> Draw -> R),
    forall (R_ sigma2 delta : R) (n m : nat),
    let W := along (fun past _ => E[x ~ next past](X past x ^ 2)) in
    let L := ln (2 * m / delta) in
    (forall past x, Rabs (X past x) <= R_) -> (forall past, E (next past) (X past) = 0) ->
    Pr[h ~ process next n](W h <= sigma2) = 1 -> 1 <= m -> 0 < delta < 1 ->
    Pr[h ~ process next n](Rabs (along X h) <= sqrt (8 * Rmax (W h) (sigma2 / 2 ^ m) * L) + 4 / 3 * R_ * L)
    >= 1 - delta.
End Statements.
