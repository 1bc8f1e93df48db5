(** The classical concentration inequalities. Each draw takes finitely many values. *)
From Thesis Require Import Definitions.Process.

Module Statements.
  (** [M h] is the gambler's wealth after the history [h]. *)
  Definition theorem_t_a : Prop :=
    forall (X : Type) (next : list X -> distr X) (M : list X -> R) (c : R) (n : nat),
    (forall h, 0 <= M h) -> (forall past, E[x ~ next past](M (x :: past)) <= M past) -> 0 < c ->
    Pr[h ~ process next n](so_far (fun past => M past < c) h) >= 1 - M [] / c.

  Definition lemma_t_b : Prop :=
    forall (X : Type) (d : distr X) (Y : X -> R),
    (forall a b lambda, (forall x, a <= Y x <= b) ->
      E[x ~ d](exp (lambda * (Y x - E d Y) - lambda ^ 2 * (b - a) ^ 2 / 8)) <= 1) /\
    (forall b u, 0 <= b -> 0 < u -> (forall x, Y x <= b) ->
      E[x ~ d](exp ((Y x - E d Y - E[y ~ d](Y y ^ 2) / (2 * u)) / (u + b / 3))) <= 1).

  (** [E (empirical xs) Y] is the mean of [Y] over the sample [xs]. *)
  Definition theorem_t_c : Prop :=
    forall (X : finite) (d : distr X) (Y : X -> R) (a b delta : R) (n : nat),
    (forall x, a <= Y x <= b) -> 0 < n -> 0 < delta < 1 ->
    let error xs := E (empirical xs) Y - E d Y in
    let width := (b - a) * sqrt (ln (1 / delta) / (2 * n)) in
    Pr[xs ~ iid d n](error xs <= width) >= 1 - delta /\
    Pr[xs ~ iid d n](Rabs (error xs) <= width) >= 1 - 2 * delta.

  Definition theorem_t_d : Prop :=
    forall (X : finite) (d : distr X) (Y : X -> R) (b delta : R) (n : nat),
    (forall x, Rabs (Y x - E d Y) <= b) -> 0 < n -> 0 < delta < 1 ->
    let error xs := E (empirical xs) Y - E d Y in
    let width := sqrt (2 * Var d Y * ln (1 / delta) / n) + b * ln (1 / delta) / (3 * n) in
    Pr[xs ~ iid d n](error xs <= width) >= 1 - delta /\
    Pr[xs ~ iid d n](Rabs (error xs) <= width) >= 1 - 2 * delta.

  Definition theorem_t_e : Prop :=
    forall (X : finite) (d : distr X) (Y : X -> R) (b delta : R) (n : nat),
    0 < b -> (forall x, 0 <= Y x <= b) -> 0 < n -> 0 < delta < 1 ->
    let q := sqrt (ln (4 / delta) / n) in
    let width xs := 4 * sqrt (Var (empirical xs) Y) * q + 16 * b * q ^ 2 in
    Pr[xs ~ iid d n](
      Rabs (E (empirical xs) Y - E d Y) <= width xs /\
      Var (empirical xs) Y <= 2 * Var d Y + 5 / 3 * (b * q) ^ 2)
    >= 1 - delta.

  Definition theorem_t_f : Prop :=
    forall (X : Type) (d : distr X) (Y : X -> R) (e : R) (n : nat),
    (forall x, 0 <= Y x <= 1) -> 0 < e ->
    let m := n * E d Y in
    Pr[xs ~ iid d n]((1 - e) * m < sum xs Y) >= 1 - exp (- (e ^ 2 * m / 2)) /\
    Pr[xs ~ iid d n](sum xs Y < (1 + e) * m) >= 1 - exp (- (e ^ 2 * m / (2 + 2 * e / 3))).

  (** [Y past x] is the next term, and [noise next Y] is the sum of the terms less their conditional means. *)
  Definition theorem_t_g : Prop :=
    forall (X : Type) (next : list X -> distr X) (Y : list X -> X -> R) (a b delta : R) (n : nat),
    (forall past x, a <= Y past x <= b) -> 0 < delta < 1 ->
    let width := (b - a) * sqrt (n * ln (1 / delta) / 2) in
    Pr[h ~ process next n](so_far (fun past => noise next Y past <= width) h) >= 1 - delta.

  Definition theorem_t_h : Prop :=
    forall (X : Type) (next : list X -> distr X) (Y : list X -> X -> R) (b delta : R) (n : nat),
    0 <= b -> (forall past x, Y past x - E (next past) (Y past) <= b) -> 0 < delta < 1 ->
    let Z := noise next Y in
    let W := variance next Y in
    let L := ln (1 / delta) in
    (forall u, 0 < u ->
      Pr[h ~ process next n](so_far (fun past => Z past < W past / (2 * u) + (u + b / 3) * L) h)
      >= 1 - delta) /\
    (forall v, 0 <= v ->
      Pr[h ~ process next n](so_far (fun past => W past <= v -> Z past <= sqrt (2 * v * L) + b / 3 * L) h)
      >= 1 - delta).
End Statements.
