(** Running definitions on floats, beside the library. This is a test, and no theorem rests on it.
    Each other file here defines [run : data -> data], which [tests/proofs] extracts and calls. *)
From Coq Require Export Extraction ExtrOcamlBasic ExtrOcamlNatInt ExtrOcamlZInt.
From Coq Require Import FinFun.
From Thesis Require Export Definitions.Probability.

(** Python's ints, floats and lists. *)
Inductive data := Count (n : nat) | Number (x : R) | Table (entries : list data).

Definition count (d : data) : nat := match d with Count n => n | _ => 0%nat end.
Definition number (d : data) : R := match d with Count n => n | Number x => x | Table _ => 0 end.
Definition entries (d : data) : list data := match d with Table ds => ds | _ => [] end.
Definition entry (d : data) (i : nat) : data := nth i (entries d) (Table []).
Notation "d .[ i ]" := (entry d i) (at level 1, left associativity).
Definition tabulate {X} (xs : list X) (f : X -> data) : data := Table (map f xs).

Definition one : finite.
Proof.
  refine {| element := unit; first := tt; others := [] |}; [repeat constructor; easy | intros []; now left].
Defined.

Definition one_more (X : finite) : finite.
Proof.
  refine {| element := option X; first := None; others := map Some X |}.
  - constructor; [now intros (x & ? & _)%in_map_iff |].
    apply Injective_map_NoDup; [now injection 1 | apply distinct].
  - intros [x |]; [right; apply in_map, complete | now left].
Defined.

(** A set of [n] elements, which Python knows by their places. *)
Definition set_of (n : nat) : finite := iterate one_more (n - 1) one.
Definition element_at (X : finite) (i : nat) : X := nth i X (first X).
Definition place {X : finite} (x : X) : nat :=
  fold_right (fun y later => if same y x then 0%nat else later.+1) 0%nat X.

(** The sample in which each element occurs as often as [counts] says. *)
Definition sample_of (X : finite) (counts : data) : list X :=
  flat_map (fun x => repeat x (count counts.[place x])) X.

(** [f] itself, but when it runs it remembers its values. Without that, a recursion over steps or sweeps takes
    exponential time. *)
Definition stored {X Y} (f : X -> Y) : X -> Y := f.

(** The test trusts the lines below. They read reals as floats, and give meaning to what Coq cannot run. *)
Extract Constant stored => "Runtime.stored".
Extract Inlined Constant same => "( = )".
Extract Constant mass => "Runtime.mass".
Extract Inlined Constant holds => "(failwith ""a proposition cannot be run"")".
Extract Constant R => "float".
Extract Constant R0 => "0.".
Extract Constant R1 => "1.".
Extract Constant Rplus => "( +. )".
Extract Constant Rmult => "( *. )".
Extract Constant Ropp => "( ~-. )".
Extract Constant Rinv => "Runtime.divide 1.".
Extract Inlined Constant Rdiv => "Runtime.divide".
Extract Inlined Constant sqrt => "Runtime.sqrt".
Extract Inlined Constant ln => "Runtime.ln".
Extract Inlined Constant exp => "Stdlib.exp".
Extract Inlined Constant Rabs => "Stdlib.abs_float".
Extract Inlined Constant INR => "Stdlib.float_of_int".
Extract Inlined Constant Rle_dec => "(fun (x : float) y -> x <= y)".
Extract Inlined Constant Rlt_dec => "(fun (x : float) y -> x < y)".
Extract Inlined Constant Req_EM_T => "(fun (x : float) y -> x = y)".
Extract Constant up => "fun x -> int_of_float (floor x) + 1".
(** The library's construction of the reals is dragged along, but never run. *)
Extract Constant Rabst => "fun _ -> assert false".
Extract Constant Rrepr => "fun _ -> assert false".
Extract Constant ClassicalDedekindReals.sig_forall_dec => "fun _ -> assert false".
