(** The simplest chain whose value is hard to learn. *)
From Thesis Require Export Definitions.Discounted.

(** A machine earns 1 at each step while it works. It survives a step with probability [p]. *)
Definition survival_value (gamma p : R) : R :=
  discounted (S := two) gamma (fun works => if works then coin p true false else certainly false)
    (fun works => if works then 1 else 0) true.
