(** The hard instance of Theorems 11 and 13. The action [phi] is a little more likely to escape from state 0,
    which pays nothing, to the goal, state 1. *)
From Thesis Require Export Definitions.Learners Definitions.RobustDiscounted.

Section Escape.
  Context {S A : finite}.

  (** (D.106). The thesis has two actions in state 0; any further ones copy the worse. *)
  Definition escape_kernel (p q : R) (phi : A) (s : S) (a : A) : distr S :=
    if same s (first S) then coin (if same a phi then p else q) (second S) s else certainly (second S).

  (** (D.108). *)
  Definition escape_reward (s : S) (a : A) : R := if same s (second S) then 1 else 0.

  (** Every state [s] but the goal is a copy of state 0, with its own better action [phi s]. *)
  Definition copies_kernel (p q : R) (phi : S -> A) (s : S) (a : A) : distr S :=
    if same s (second S) then certainly s else coin (if same a (phi s) then p else q) (second S) s.

  (** (D.182): the least chance of the goal, in the ball around a row that gives it the chance [x]. *)
  Definition worst_success (U : ball S) (x : R) : R :=
    \inf_(row | U (coin x (second S) (first S)) row) row (second S).
End Escape.

(** The formula (D.209), and the derivative that Lemma 55 gives it. *)
Definition f_sigma (sigma x : R) : R := x - sqrt (sigma * x * (1 - x)).
Definition f_sigma' (sigma x : R) : R := 1 + sqrt sigma * (2 * x - 1) / (2 * sqrt (x * (1 - x))).

(** With the coins [p] and [q], a policy that does not favour the better action loses more than [epsilon]. *)
Definition decisive {S : finite} (A : finite) (U : ball S) (gamma epsilon p q : R) : Prop :=
  forall (M : mdp S A gamma) (phi : A) (pi : policy S A),
  reward M = escape_reward -> kernel M = escape_kernel p q phi -> pi (first S) phi <= 1 / 2 ->
  robust_V_star U M (first S) - robust_value U M pi (first S) > epsilon.

(** (6.19): there are two MDPs, with the same rewards, on one of which any learner that sees [N] draws from
    each pair loses more than [epsilon] with probability [1 / 8]. *)
Definition too_few {S : finite} (A : finite) (U : ball S) (gamma epsilon : R) (N : nat) : Prop :=
  exists (M : bool -> mdp S A gamma) (start : distr S), reward (M false) = reward (M true) /\
  forall learn : learner (dataset S A) (policy S A), exists phi,
    Pr[pi ~ learn on sample (M phi) (fun _ _ => N)](
      E start (robust_V_star U (M phi)) - E start (robust_value U (M phi) pi) > epsilon) >= 1 / 8.
