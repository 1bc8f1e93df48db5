(** A bandit whose arms are coins, and the optimistic and pessimistic rules. *)
From Thesis Require Export Definitions.Process.

Section Bandit.
  Context {A : finite}.

  (** A history lists the arms that were pulled, each with whether it won. *)
  Definition pulls (h : list (A * bool)) (a : A) : R := \sum_(x in h) (if same (fst x) a then 1 else 0).
  Definition wins (h : list (A * bool)) (a : A) : R :=
    \sum_(x in h) (if same (fst x) a then if snd x then 1 else 0 else 0).

  (** Hoeffding's width, and the two ends of the interval. An arm that was never pulled has [0, 1]. *)
  Definition half_width (L : R) h a : R := sqrt (L / (2 * pulls h a)).
  Definition best_case L h a : R :=
    if Rle_dec (pulls h a) 0 then 1 else wins h a / pulls h a + half_width L h a.
  Definition worst_case L h a : R :=
    if Rle_dec (pulls h a) 0 then 0 else wins h a / pulls h a - half_width L h a.

  Definition optimist L h : A := argmax (best_case L h).
  Definition pessimist L h : A := argmax (worst_case L h).

  (** [T] rounds, in which [strategy] picks an arm [a] that then wins with probability [mu a]. *)
  Definition play (mu : A -> R) (strategy : list (A * bool) -> distr A) (T : nat) : distr (list (A * bool)) :=
    process (fun past => draw a <- strategy past; coin (mu a) (a, true) (a, false)) T.
End Bandit.
