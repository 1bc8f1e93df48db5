(** The guarantee of a certificate of gain. As for Theorem 10.F, outcomes take finitely many values, and
    episodes have some largest length [T]. *)
From Thesis Require Import Definitions.Gain.

Module Statements.

(** Lemma 10.H. The episodes are independent, one of each behaviour, and [J] gives the policies' values. *)
Definition lemma_10_h : Prop :=
  forall (S A Dice : Type) (W : world S A Dice) (goal : objective) (T : nat) (J : (S -> Dice -> A) -> R)
         behaviours (p : plan S A Dice),
  range_holds W goal -> (forall pi, Un_cv (mean_return W goal pi) (J pi)) ->
  prudent goal p -> (1 <= walkers p)%nat -> (1 <= yardstick_size p)%nat ->
  (pilot_size p + yardstick_size p + walkers p <= length behaviours)%nat ->
  E[log ~ play_each W T behaviours](let r := play_round goal p log in
    wealth (J (policy r) - behaviour_value W goal T (yardstick r)) r) <= 1.

(** Theorem 10.I. The [threshold] may be any number at which the average wealth is at least [1 / delta]. A
    throw of the dice may have a part for each round, so that the rounds need not share their throws. *)
Definition theorem_10_i : Prop :=
  forall (S A Dice : Type) (W : world S A Dice) (goal : objective) (T : nat) (J : (S -> Dice -> A) -> R)
         behaviours (plans : list (plan S A Dice)) threshold (delta : R),
  range_holds W goal -> (forall pi, Un_cv (mean_return W goal pi) (J pi)) -> 0 < delta -> plans <> [] ->
  (for_all p in plans, prudent goal p /\ (1 <= walkers p)%nat /\ (1 <= yardstick_size p)%nat /\
     (pilot_size p + yardstick_size p + walkers p <= length behaviours)%nat) ->
  (forall rounds, length rounds = length plans -> (for_all r in rounds, 0 < temperature (terms r)) ->
     #|plans| / delta <= sum rounds (wealth (threshold rounds))) ->
  Pr[answer ~ draw log <- play_each W T behaviours; certify_gain goal plans threshold log](
    exists r, snd answer = Some r /\ fst answer <= J (policy r) - behaviour_value W goal T (yardstick r))
  >= 1 - delta.

End Statements.
