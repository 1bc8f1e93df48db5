(** Numbers, finite sets and sums. *)
From Coq Require Export List Reals.
Export ListNotations.
Open Scope R_scope.

(** A count that stands in a formula is read as a real number, so [n - 1] and [n / 2] are not rounded. *)
Coercion INR : nat >-> R.
Notation "n .+1" := (S n) (at level 1, left associativity, format "n .+1").
Notation "#| xs |" := (INR (length xs)) (at level 0, xs at level 99, format "#| xs |").

(** A nonempty finite set. It serves as a type, and as the list of its elements. *)
Record finite := {
  element :> Type;
  first : element;
  others : list element;
  distinct : NoDup (first :: others);
  complete : forall x, In x (first :: others) }.
Coercion elements (X : finite) : list X := first X :: others X.

(** The set [{false, true}]. *)
Definition two : finite.
Proof.
  refine {| element := bool; first := false; others := [true] |}.
  - repeat constructor; cbn; intuition congruence.
  - intros [|]; cbn; auto.
Defined.

(** The integers [a, ..., b]; none if [b < a]. *)
Definition range (a b : nat) : list nat := seq a (b.+1 - a).

Notation "'for_all' x 'in' xs , P" := (forall x, In x xs -> P) (at level 200, x name, right associativity).

Fixpoint sum {X} (xs : list X) (f : X -> R) : R :=
  match xs with
  | [] => 0
  | x :: rest => f x + sum rest f
  end.
Notation "\sum_ ( x 'in' xs ) e" := (sum xs (fun x => e))
  (at level 34, x name, e at level 41, format "\sum_ ( x  'in'  xs )  e").

(** The first element at which [f] is largest. *)
Definition argmax {X : finite} (f : X -> R) : X :=
  fold_left (fun best x => if Rle_dec (f x) (f best) then best else x) (others X) (first X).

Definition maximum {X : finite} (f : X -> R) : R := f (argmax f).
Notation "\max_ ( x 'in' X ) e" := (@maximum X (fun x => e))
  (at level 34, x name, e at level 41, format "\max_ ( x  'in'  X )  e").

Definition minimum {X : finite} (f : X -> R) : R := - \max_(x in X) - f x.
Notation "\min_ ( x 'in' X ) e" := (@minimum X (fun x => e))
  (at level 34, x name, e at level 41, format "\min_ ( x  'in'  X )  e").

(** The largest absolute entry. *)
Definition norm {X : finite} (f : X -> R) : R := \max_(x in X) Rabs (f x).

(** The axioms of the real numbers already decide every proposition. *)
Definition holds (P : Prop) : bool := if ClassicalDedekindReals.sig_not_dec P then true else false.
Definition indicator (P : Prop) : R := if holds P then 1 else 0.
Definition same {X} (x y : X) : bool := holds (x = y).

(** The table with [x] in place of its entry [i]. *)
Definition update {I X} (table : I -> X) (i : I) (x : X) : I -> X :=
  fun j => if same j i then x else table j.

(** [f] applied [n] times to [x]. *)
Fixpoint iterate {X} (f : X -> X) (n : nat) (x : X) : X :=
  match n with
  | O => x
  | m.+1 => f (iterate f m x)
  end.
