(** Counts and noise in a fixed data set. *)
From Thesis Require Import Definitions.Batch.

Module Statements.
  (** [N] counts the heads in [n] tosses of a coin. *)
  Definition lemma_27 : Prop :=
    forall (n : nat) (p risk : R), 1 <= n -> 0 <= p <= 1 -> 0 < risk < 1 ->
    let L := ln (1 / risk) in
    Pr[tosses ~ iid (coin p true false) n](
      let N := \sum_(heads in tosses) (if heads then 1 else 0) in
      p / Rmax N 1 <= 8 * L / n /\ (n * p >= 8 * L -> N >= n * p / (8 * L)) /\
      (n * p >= L -> N <= exp 2 * (n * p)) /\ (n * p <= 2 * L -> N <= 2 * exp 2 * L)) >= 1 - 4 * risk.

  (** - [W h s a past before] is the vector that step [h] reads. It may depend on that step's state and
        action, on the earlier episodes, and on the transitions [before] step [h] of this one.
      - The second bound is the printed one, with the constant 4. The first is sharper.
      - It holds for every [N] from 1 on, and not only from [H] on. [risk] is the lemma's own delta. *)
  Definition lemma_28 : Prop :=
    forall (B : batch) (C_w risk : R),
    forall W : nat -> States -> Actions -> episodes -> list (transition States Actions) -> States -> R,
    (forall h s a past before x, Rabs (W h s a past before x) <= C_w) -> 0 < risk < 1 ->
    let L := ln (SAT / risk) in
    Pr[data ~ data_law](so_far (fun read => for_all h in range 1 H, forall s a, for_all N in range 1 K,
      let total := along (fun past e =>
        let w := W h s a past (firstn (pred h) e) in
        if passes h s a e
        then eta_weight H (visit_count h s a past).+1 N *
          (w (next_state (at_step h e)) - E (kernel M h s a) w)
        else 0) read in
      Rabs total <= 2 * C_w * sqrt (H * (L + ln 2) / N) /\
        Rabs total <= 4 * sqrt (H / N * C_w ^ 2 * L ^ 2)) data)
    >= 1 - risk.

  (** As printed. [bound] is (B.7) for [F past s a _ := P W], and (B.8) for [F := W]. *)
  Definition lemma_29 : Prop :=
    forall (B : batch) (W : nat -> episodes -> States -> Actions -> States -> R) (C_w C_d : R),
    (forall h past s a x, Rabs (W h past s a x) <= C_w) -> 0 <= C_d ->
    let bound := reweighting_bound C_d (2 * C_d * C * C_w * step_log) step_log in
    Pr[data ~ data_law](for_all h in range 1 H,
      bound h (fun past s a _ => E (kernel M h s a) (W h past s a)) data /\ bound h (W h) data) >= 1 - delta.

  (** The repair has [4 H m] for [2 H] in the logarithm, and 6 for 2 in the last term. [bound] is (B.7) for
      [F past s a _ := P W], and (B.8) for [F := W]. *)
  Definition lemma_29r : Prop :=
    forall (B : batch) (W : nat -> episodes -> States -> Actions -> States -> R) (C_w C_d : R) (m : nat),
    (forall h past s a x, Rabs (W h past s a x) <= C_w) -> 0 <= C_d -> 1 <= m -> K <= 2 ^ m ->
    let L := ln (4 * H * m / delta) in
    let bound := reweighting_bound C_d (6 * C_d * C * C_w * L) L in
    Pr[data ~ data_law](for_all h in range 1 H,
      bound h (fun past s a _ => E (kernel M h s a) (W h past s a)) data /\ bound h (W h) data) >= 1 - delta.

  (** Counts along the optimal policy. *)
  Definition proposition_4_a : Prop :=
    forall B : batch, 2 <= SAT ->
    Pr[data ~ data_law](for_all h in range 1 H,
      optimal_sum h (fun past s a => 1 / count_or_1 h s a past) data <= 20 * #|States| * C * iota)
    >= 1 - delta / 16.

  (** [u N n] is the weight of the [n]-th of [N] visits. The range of [W] is a premise inside the event. *)
  Definition proposition_4_b : Prop :=
    forall (B : batch) h s a (W : episodes -> States -> R) (u : nat -> nat -> R) (c : nat -> R) (b L : R),
    In h (range 1 H) -> 0 < b -> 1 / 2 <= L ->
    (for_all N in range 1 K, (for_all n in range 1 N, 0 <= u N n <= c N) /\ sum (range 1 N) (u N) = 1) ->
    Pr[data ~ data_law](so_far (fun past => let N := visit_count h s a past in (1 <= N)%nat ->
      within_deviation (true_row h s a) W (u N) (sqrt (2 * L * c N)) b (pair_log h s a past)) data)
    >= 1 - 4 * K ^ 2 * exp (- L).

  (** [u N n] is the weight of the [n]-th of [N] visits. The range of [f] is a premise inside the event. *)
  Definition proposition_4_c : Prop :=
    forall (B : batch) h (f : episodes -> States -> Actions -> States -> R) (u : nat -> nat -> R),
    forall b tau theta L : R, In h (range 1 H) -> 0 < b -> 1 <= tau -> 0 < theta <= 1 -> 0 <= L ->
    (for_all N in range 1 K, (for_all n in range 1 N, 0 <= u N n) /\ sum (range 1 N) (u N) = 1) ->
    (for_all n in range 1 K, \sum_(N in range n K) u N n <= tau) ->
    Pr[data ~ data_law](so_far (fun past => forall s a x, 0 <= f past s a x <= b) data ->
      optimal_sum h (fun past s a =>
        weighted (u (visit_count h s a past)) (fun v => f (fst v) s a (snd v)) (pair_log h s a past)) data
      <= tau * ((1 + theta) * optimal_sum h (fun past s a => E (kernel M h s a) (f past s a)) data
                + 5 * b * C * L / theta))
    >= 1 - 2 * exp (- L).
End Statements.
