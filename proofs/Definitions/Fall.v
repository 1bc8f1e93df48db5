(** The hard instance of Theorems 5 and 7. State 0 pays most, and the action [theta] is a little less likely
    to fall from it. *)
From Thesis Require Export Definitions.Learners.

Section Fall.
  Context {S : finite} (mu_0 p q idle : R).

  (** (C.56) and (C.111), where [mu_0] is the thesis's [1 / (C S)]. *)
  Definition mu : distr S := coin mu_0 (first S) (second S).

  (** Stay at [s] with probability [x], and otherwise draw the next state from [mu]. *)
  Definition stay (x : R) (s : S) : distr S :=
    draw kept <- coin x true false; if kept then certainly s else mu.

  (** (C.58) and (C.113). Action 1 is [true]. The thesis's [1 - 2 c_1 / H] and [2 gamma - 1] are both
      [p + q - 1]. The further states, which are never reached, stay with probability [idle]. *)
  Definition fall_kernel (theta : two) (s : S) (a : two) : distr S :=
    if same s (first S) then stay (if same a theta then p else q) s
    else if same s (second S) then (if a then stay (p + q - 1) s else certainly s)
    else stay idle s.

  (** (C.62) and (C.116). *)
  Definition fall_reward (s : S) (a : two) : R :=
    if same s (first S) then 1 else if same s (second S) then (if a then 0 else 1 / 2) else 0.

  (** Take [theta] in state 0, and action 0 elsewhere. *)
  Definition fall_choice (theta : two) (s : S) : two := if same s (first S) then theta else false.
End Fall.
