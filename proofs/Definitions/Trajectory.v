(** One long trajectory (appendix C.4), and steps 1 to 3 of Algorithm 15. *)
From Thesis Require Export Definitions.Discounted Definitions.Logs.

Section Data.
  Context {S A : finite} {gamma : R} (M : mdp S A gamma) (pi_b : policy S A).

  (** (C.146): [T] transitions [(s, a, s')] of the behaviour [pi_b], first to last. *)
  Fixpoint trajectory (T : nat) (s : S) : distr (list (S * A * S)) :=
    match T with
    | O => certainly []
    | t.+1 =>
        draw a <- pi_b s; draw s' <- kernel M s a; draw rest <- trajectory t s';
        certainly ((s, a, s') :: rest)
    end.

  (** (C.147): [mu] is a stationary law of the pairs, and from every state the pair at time [t] is within 1/4
      of it in total variation. The mixing time is the least such [t]. *)
  Definition mixes (mu : distr (S * A)) (t : nat) : Prop :=
    same_law mu (draw x <- mu; draw s <- kernel M (fst x) (snd x); draw a <- pi_b s; certainly (s, a)) /\
    forall s_0,
      1 / 2 * \sum_(s in S) \sum_(a in A) Rabs (after (chain M pi_b) t s_0 s * pi_b s a - mu (s, a)) <= 1 / 4.
End Data.

Section Algorithm.
  (** No MDP is in scope. *)
  Context {S A : finite} (delta : R).
  Implicit Types log main aux : list (S * A * S).

  (** The main half and the auxiliary half. An odd transition is left out. *)
  Definition first_half log := firstn (length log / 2) log.
  Definition second_half log := firstn (length log / 2) (skipn (length log / 2) log).

  (** (C.151). *)
  Definition markov_quota (k : nat) aux (s : S) (a : A) : R :=
    let n := #|outcomes aux (s, a)| in if Rle_dec n (k * ln (#|S| * #|A| / delta)) then 0 else n / 3.

  Definition fillable (k : nat) main aux : Prop :=
    forall s a, markov_quota k aux s a <= #|outcomes main (s, a)|.

  (** Each pair's first transitions in the main half, up to the quota rounded down. *)
  Definition trimmed (k : nat) main aux : dataset S A :=
    fun s a => firstn (round_down (markov_quota k aux s a)) (outcomes main (s, a)).
End Algorithm.
