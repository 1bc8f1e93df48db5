(** The hard instances of Theorems 15 and 17. Both actions of state 0 risk a rare fall into state 1: the
    action [phi] with probability [alpha], and the other with [alpha + Delta]. *)
From Thesis Require Export Definitions.Balls Definitions.Fall.

(** State 2. It differs from states 0 and 1 if [3 <= #|X|]. *)
Definition third (X : finite) : X := hd (first X) (tl (others X)).

(** (E.62) and (E.191), where [H] is the horizon or [1 / (1 - gamma)]. *)
Definition rare (H alpha Delta : R) : Prop := 2 * exp 8 <= H /\ 0 < alpha <= 1 / H /\ 0 < Delta <= alpha / 2.

(** (E.73) and (E.200), multiplied out. The thesis's [beta] is [l / 2]. *)
Definition large_radius (alpha Delta sigma : R) : Prop :=
  let l := ln (1 / (alpha + Delta)) in l - 6 <= sigma <= l - 4.

Section RareFall.
  Context {S : finite}.

  (** (E.74) and (E.201): the least probability of [s] in the ball around [p]. *)
  Definition lowest (sigma : R) (p : distr S) (s : S) : R := \inf_(q | KL sigma p q) q s.

  (** (E.60a), where the [safe] state is 0, and (E.189), where it is 2. *)
  Definition first_move (safe : S) (alpha Delta : R) (phi : two) (s : S) (a : two) : distr S :=
    if same s (first S) then coin (if same a phi then 1 - alpha else 1 - alpha - Delta) safe (second S)
    else if (same s (second S) || same s safe)%bool then certainly s
    else coin (1 - alpha - Delta) s (second S).

  (** (E.60): nothing moves after the first step. *)
  Definition move_once (alpha Delta : R) (phi : two) (h : nat) (s : S) (a : two) : distr S :=
    if Nat.eqb h 1 then first_move (first S) alpha Delta phi s a else certainly s.

  (** (E.65) and (E.193). *)
  Definition rare_reward (safe s : S) (a : two) : R :=
    if (same s (first S) || same s safe)%bool then 1 else 0.

  (** (E.194) and (E.196), where [mu_0] is [1 / (C S)]. *)
  Definition rare_data (mu_0 : R) : distr (S * two) :=
    draw s <- (draw pays <- coin (2 * mu_0) true false;
               if pays then coin (1 / 2) (first S) (third S) else certainly (second S));
    draw a <- coin (1 / 2) true false; certainly (s, a).
End RareFall.
