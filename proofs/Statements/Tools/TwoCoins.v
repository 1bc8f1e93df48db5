(** The classical lower bounds. *)
From Thesis Require Import Definitions.Balls Definitions.Coins Definitions.Learners Definitions.Survival.

Module Statements.
  Definition lemma_t_p : Prop :=
    (forall (X : finite) (P Q : distr X) (n : nat) (F : list X -> R), dominated P Q ->
      E (iid P n) F <= n * kullback_leibler P Q + ln E[xs ~ iid Q n](exp (F xs))) /\
    (forall p q, 0 <= p <= 1 -> 0 < q < 1 -> coin_kl p q <= (p - q) ^ 2 / (q * (1 - q))).

  (** [test xs] is the probability that the test answers "Q" on the sample [xs]. *)
  Definition theorem_t_q : Prop :=
    forall (X : finite) (P Q : distr X) (n : nat) (test : list X -> R),
    dominated P Q -> (forall xs, 0 <= test xs <= 1) ->
    Rmax (E (iid P n) test) (1 - E (iid Q n) test) >= exp (- (n * kullback_leibler P Q)) / 4.

  (** [guess] sees the tosses, and names a chance of heads. *)
  Definition corollary_t_r : Prop :=
    forall (p q delta : R) (n : nat) (guess : learner (list bool) R),
    0 <= p <= 1 -> 0 < q < 1 -> p <> q -> 0 < delta ->
    n <= q * (1 - q) / (p - q) ^ 2 * ln (1 / (4 * delta)) ->
    exists bias, (bias = p \/ bias = q) /\ Pr[y ~ guess on iid (coin bias true false) n](y <> bias) >= delta.

  (** [estimate] sees [N] steps from the working state. *)
  Definition theorem_t_s : Prop :=
    forall (gamma epsilon delta : R) (N : nat) (estimate : learner (list bool) R),
    let H := 1 / (1 - gamma) in
    1 / 2 <= gamma < 1 -> 0 < epsilon <= H / 10 -> 0 < delta ->
    N <= H ^ 3 / (200 * epsilon ^ 2) * ln (1 / (4 * delta)) ->
    exists p, 0 <= p <= 1 /\
      Pr[v ~ estimate on iid (coin p true false) N](Rabs (v - survival_value gamma p) > epsilon) >= delta.

  (** [guess xs] is the law of the answer on the sample [xs]. *)
  Definition theorem_t_t : Prop :=
    forall (I X : finite) (P : I -> distr X) (Q : distr X) (D : R) (n : nat) (guess : list X -> distr I),
    2 <= #|I| -> (forall i, dominated (P i) Q /\ kullback_leibler (P i) Q <= D) ->
    exists i, E[xs ~ iid (P i) n](guess xs i) <= (n * D + ln 2) / ln #|I|.
End Statements.
