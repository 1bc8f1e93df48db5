(** Learners that choose which pairs to sample, and when to stop. *)
From Thesis Require Export Definitions.Learners Definitions.RobustDiscounted.

Section Inquiry.
  (** In the light of all earlier answers, [ask] picks the next pair at random, or [None] to stop. *)
  Context {S A : finite} (P : S -> A -> distr S) (ask : answers S A -> distr (option (S * A))).

  (** The answers of the kernel [P] after at most [n] more rounds, and whether the learner has stopped. *)
  Fixpoint inquiry (n : nat) (past : answers S A) : distr (answers S A * bool) :=
    match n with
    | O => certainly (past, false)
    | m.+1 =>
        draw next <- ask past;
        match next with
        | None => certainly (past, true)
        | Some (s, a) => draw s' <- P s a; inquiry m ((s, a, s') :: past)
        end
    end.
End Inquiry.

(** Take a learner that, on each model, stops with a policy that misses (6.4) with probability at most
    [1 / 8]. Then any bound on its expected number of draws, for all the models, is at least [draws].
    A probability or a mean over an unlimited run is the supremum of those over [n] rounds, so each is
    bounded for every [n]. *)
Definition needs_draws {S A : finite} {gamma I} (U : ball S) (M : I -> mdp S A gamma) epsilon draws : Prop :=
  forall ask (learn : learner (answers S A) (policy S A)) (budget : R),
  let run i n := inquiry (kernel (M i)) ask n [] in
  let misses i pi := exists s, robust_V_star U (M i) s - robust_value U (M i) pi s > epsilon in
  (forall i n, E[r ~ run i n](if snd r then learn (fst r) (misses i) else 0) <= 1 / 8) ->
  (forall i n, E[r ~ run i n](#|fst r|) <= budget) ->
  draws <= budget.
