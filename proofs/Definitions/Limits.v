(** Suprema, infima and infinite sums. Each is 0 where it does not exist. *)
From Coq Require Import Classical_Prop.
From Thesis Require Export Definitions.Finite.

(** The least upper bound of [f x], over the [x] that meet [P]. *)
Definition supremum {X} (P : X -> Prop) (f : X -> R) : R :=
  let values y := exists x, P x /\ y = f x in
  match ClassicalDedekindReals.sig_not_dec (bound values /\ ex values) with
  | left fine => proj1_sig (completeness values (proj1 (NNPP _ fine)) (proj2 (NNPP _ fine)))
  | right _ => 0
  end.
Notation "\sup_ ( x | P ) e" := (supremum (fun x => P) (fun x => e))
  (at level 34, x name, e at level 41, format "\sup_ ( x  |  P )  e").

Definition infimum {X} (P : X -> Prop) (f : X -> R) : R := - \sup_(x | P x) - f x.
Notation "\inf_ ( x | P ) e" := (infimum (fun x => P) (fun x => e))
  (at level 34, x name, e at level 41, format "\inf_ ( x  |  P )  e").

(** [u 0 + u 1 + ...]: the number to which the partial sums converge. *)
Definition series (u : nat -> R) : R := \sup_(total | Un_cv (fun n => \sum_(t in seq 0 n) u t) total) total.
