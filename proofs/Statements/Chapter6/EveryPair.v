From Thesis Require Import Definitions.Coins Definitions.Escape Definitions.Stopping.

Module Statements.

(** Proposition 6.C. The model [M phi] has the better action [phi s] at the copy [s]. *)
Definition proposition_6_c : Prop :=
  forall (S A : finite) (gamma sigma epsilon : R),
  let hard U p q draws := forall M : (S -> A) -> mdp S A gamma,
    (forall phi, reward (M phi) = escape_reward /\ kernel (M phi) = copies_kernel p q phi) ->
    needs_draws U M epsilon draws in
  2 <= #|S| -> 2 <= #|A| -> 0 < sigma ->
  (* (a) *)
  (forall U p q, 0 < q < p -> p < 1 -> U = ChiSquare sigma \/ (U = TV sigma /\ sigma <= q) ->
     decisive A U gamma epsilon p q -> hard U p q ((#|S| - 1) * #|A| / (64 * coin_kl q p))) /\
  (* (b) *)
  (forall c_0, let m := Rmax (1 - gamma) sigma in let p := (1 + c_0 / 2) * m in
     0 < c_0 <= 1 / 8 -> sigma <= 1 - c_0 -> 1 / 2 <= gamma < 1 -> 0 < epsilon < c_0 / (256 * (1 - gamma)) ->
     hard (TV sigma) p (p - 32 * (1 - gamma) * m * epsilon)
       (c_0 * (#|S| - 1) * #|A| / (2 ^ 17 * (1 - gamma) ^ 2 * m * epsilon ^ 2))) /\
  (* (c) *)
  (let q := sigma / (1 + sigma) in
     3 / 4 <= gamma < 1 -> 0 < epsilon <= 1 / (32 * (1 - gamma)) ->
     hard (ChiSquare sigma) (q + 8 * (1 - gamma) ^ 2 * epsilon / (1 + sigma)) q
       (sigma * (#|S| - 1) * #|A| / (5000 * (1 - gamma) ^ 4 * epsilon ^ 2))).

End Statements.
