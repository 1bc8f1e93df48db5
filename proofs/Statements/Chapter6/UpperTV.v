From Thesis Require Import Definitions.DRVI Definitions.EmpiricalRobust Definitions.Spread.

Module Statements.

(** Lemma 44. The radius is that of Theorem 10, and [1 <= N] gives the logarithm a meaning. *)
Definition lemma_44 : Prop :=
  forall (S A : finite) (gamma : R) (M : mdp S A gamma) (sigma delta : R) (pi_star : S -> A) (N : nat),
  let V := robust_V_star (TV sigma) M in
  let L := ln (18 * #|S| * #|A| * N / delta) in
  0 < sigma < 1 -> 0 < delta < 1 -> 1 <= N -> robust_optimal (TV sigma) M (pure pi_star) -> L <= N ->
  Pr[D ~ draws M N](forall s,
    let p := kernel M s (pi_star s) in
    (* (D.39) *)
    step_error (TV sigma) p (D s (pi_star s)) V
    <= 2 * sqrt (L / N) * sd p V + L / (N * (1 - gamma))
    <= 3 * sqrt (L / ((1 - gamma) ^ 2 * N)))
  >= 1 - delta.

(** Lemma 45, for every choice [K] of worst rows. The radius is that of Theorem 10, and [0 < gamma] and
    [1 <= N] give the bound a meaning. *)
Definition lemma_45 : Prop :=
  forall (S A : finite) (gamma : R) (M : mdp S A gamma) (sigma delta : R) (pi_star : S -> A) (N : nat),
  let V := robust_V_star (TV sigma) M in
  let y := sqrt (ln (18 * #|S| * #|A| * N / delta) / ((1 - gamma) ^ 2 * N)) in
  0 < gamma -> 0 < sigma < 1 -> 0 < delta < 1 -> 1 <= N -> robust_optimal (TV sigma) M (pure pi_star) ->
  Pr[D ~ draws M N](forall K s,
    (forall x, worst_row (TV sigma) (empirical (D x (pi_star x))) V (K x)) ->
    discounted gamma K (fun x => sd (K x) V) s
    <= 4 * sqrt ((1 + y) / (gamma ^ 3 * (1 - gamma) ^ 2 * Rmax (1 - gamma) sigma))
    <= 4 * sqrt ((1 + y) / (gamma ^ 3 * (1 - gamma) ^ 3)))
  >= 1 - delta.

(** Lemma 47, for every deterministic policy that obeys (D.31), as Remark 4 needs. By Lemma 41, DRVI's is one
    of them. The radius is that of Theorem 10, and [1 <= N] gives the logarithm a meaning. *)
Definition lemma_47 : Prop :=
  forall (S A : finite) (gamma : R) (M : mdp S A gamma) (sigma delta : R) (N : nat),
  let L := ln (54 * #|S| * #|A| * N ^ 2 / ((1 - gamma) * delta)) in
  0 < sigma < 1 -> 0 < delta < 1 -> 1 <= N -> L <= N ->
  Pr[D ~ draws M N](forall (pi : S -> A) (eps_opt : R) (s : S),
    let M_hat := estimated M D in
    let p := kernel M s (pi s) in
    let planning := 2 * gamma * eps_opt / (1 - gamma) in
    robust_loss (TV sigma) M_hat pi <= planning ->
    (* (D.55) *)
    step_error (TV sigma) p (D s (pi s)) (robust_value (TV sigma) M_hat (pure pi))
    <= 2 * sqrt (L / N) * sd p (robust_V_star (TV sigma) M_hat) + 8 * L / (N * (1 - gamma)) + planning
    <= 10 * sqrt (L / ((1 - gamma) ^ 2 * N)) + planning)
  >= 1 - delta.

(** Lemma 48 as printed, for DRVI with [t + 1] sweeps and every choice [K] of worst rows. The discount and
    the radius are those of Theorem 10, and [1 <= N] gives the logarithm a meaning. *)
Definition lemma_48 : Prop :=
  forall (S A : finite) (gamma : R) (M : mdp S A gamma) (sigma delta : R) (N t : nat),
  let L := ln (54 * #|S| * #|A| * N ^ 2 / ((1 - gamma) * delta)) in
  1 / 4 <= gamma -> 0 < sigma < 1 -> 0 < delta < 1 -> 1 <= N -> L / (1 - gamma) ^ 2 <= N ->
  Pr[D ~ draws M N](forall K s,
    let pi := drvi (TV sigma) gamma (reward M) D t.+1 in
    let V := robust_value (TV sigma) (estimated M D) (pure pi) in
    norm (fun x => robust_V_star (TV sigma) (estimated M D) x - drvi_V (TV sigma) gamma (reward M) D t x)
      <= (1 - gamma) / gamma ->
    (forall x, worst_row (TV sigma) (kernel M x (pi x)) V (K x)) ->
    discounted gamma K (fun x => sd (K x) V) s
    <= 6 * sqrt (1 / (gamma ^ 3 * (1 - gamma) ^ 2 * Rmax (1 - gamma) sigma))
    <= 6 * sqrt (1 / ((1 - gamma) ^ 3 * gamma ^ 2)))
  >= 1 - delta.

(** Lemma 48, with [gamma ^ 3] for [gamma ^ 2] in its last bound, and for any positive discount. *)
Definition lemma_48r : Prop :=
  forall (S A : finite) (gamma : R) (M : mdp S A gamma) (sigma delta : R) (N t : nat),
  let L := ln (54 * #|S| * #|A| * N ^ 2 / ((1 - gamma) * delta)) in
  0 < gamma -> 0 < sigma < 1 -> 0 < delta < 1 -> 1 <= N -> L / (1 - gamma) ^ 2 <= N ->
  Pr[D ~ draws M N](forall K s,
    let pi := drvi (TV sigma) gamma (reward M) D t.+1 in
    let V := robust_value (TV sigma) (estimated M D) (pure pi) in
    norm (fun x => robust_V_star (TV sigma) (estimated M D) x - drvi_V (TV sigma) gamma (reward M) D t x)
      <= (1 - gamma) / gamma ->
    (forall x, worst_row (TV sigma) (kernel M x (pi x)) V (K x)) ->
    discounted gamma K (fun x => sd (K x) V) s
    <= 6 * sqrt (1 / (gamma ^ 3 * (1 - gamma) ^ 2 * Rmax (1 - gamma) sigma))
    <= 6 * sqrt (1 / (gamma ^ 3 * (1 - gamma) ^ 3)))
  >= 1 - delta.

(** Proposition 6.D. [P] lists the other rows, one for each state. *)
Definition proposition_6_d : Prop :=
  forall (S A : finite) (gamma : R) (M : mdp S A gamma) (sigma e : R) (pi : S -> A)
         (P K : S -> distr S) (s : S),
  let V := robust_value (TV sigma) M (pure pi) in
  let scale := (1 - gamma) * sqrt (Rmax (1 - gamma) sigma) in
  0 < gamma -> 0 < sigma < 1 ->
  (forall x, Rabs (worst (TV sigma) (P x) V - worst (TV sigma) (kernel M x (pi x)) V) <= e) ->
  (forall x, TV sigma (P x) (K x)) ->
  gamma * discounted gamma K (fun x => sd (K x) V) s <= sqrt (2 * (1 + e)) / scale /\
  gamma * discounted gamma K (fun x => sd (P x) V) s <= (1 + sqrt (2 * (1 + e))) / scale.

(** Theorem 10 as printed, in its weakest reading: some two constants serve, and the number of sweeps is
    rounded up. Both sides of (6.11) are divided by [S A]. *)
Definition theorem_10 : Prop :=
  exists C1 C2, 0 < C1 /\ 0 < C2 /\
  forall (S A : finite) (gamma : R) (M : mdp S A gamma) (sigma delta epsilon : R) (N T : nat),
  let m := Rmax (1 - gamma) sigma in
  let L := ln (#|S| * #|A| * N / ((1 - gamma) * delta)) in
  1 / 4 <= gamma -> 0 < sigma < 1 -> 0 < delta < 1 -> 0 < epsilon <= sqrt (1 / m) -> 1 <= N ->
  T - 1 < C1 * ln (N / (1 - gamma)) <= T ->
  C2 / ((1 - gamma) ^ 2 * m * epsilon ^ 2) * L <= N ->
  Pr[D ~ draws M N](robust_loss (TV sigma) M (drvi (TV sigma) gamma (reward M) D T) <= epsilon) >= 1 - delta.

(** Theorem 10 with enough sweeps, by either of two counts, and with [C2 = 600]. It covers Remark 4 too: any
    deterministic policy will do that is accurate to [L / (N (1 - gamma))], which asks less than (6.12) does
    with the constant 1. Both sides of (6.11) are divided by [S A], and [1 <= N] gives [L] a meaning. *)
Definition theorem_10r : Prop :=
  forall (S A : finite) (gamma : R) (M : mdp S A gamma) (sigma delta epsilon : R) (N T : nat),
  let m := Rmax (1 - gamma) sigma in
  let L := ln (#|S| * #|A| * N / ((1 - gamma) * delta)) in
  1 / 4 <= gamma -> 0 < sigma < 1 -> 0 < delta < 1 -> 0 < epsilon <= sqrt (1 / m) -> 1 <= N ->
  ln (N / (1 - gamma)) / (1 - gamma) <= T \/ 1 + ln N / m <= T ->
  (* (6.11) *)
  600 / ((1 - gamma) ^ 2 * m * epsilon ^ 2) * L <= N ->
  Pr[D ~ draws M N](forall pi,
    pi = drvi (TV sigma) gamma (reward M) D T \/
    robust_loss (TV sigma) (estimated M D) pi <= L / N / (1 - gamma) ->
    (* (6.10) *)
    robust_loss (TV sigma) M pi <= epsilon)
  >= 1 - delta.

End Statements.
