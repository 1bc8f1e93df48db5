(** The learners that a lower bound must defeat. They see data, and never a model. *)
From Thesis Require Export Definitions.Probability.

(** The law of a random output: [chance F] is the probability that the output meets [F].
    Every probability measure obeys these rules, finite or not, if an event that it cannot measure is given
    its outer probability. So a learner may use any random seed. *)
Record law (Y : Type) := {
  chance :> (Y -> Prop) -> R;
  chance_never : chance (fun _ => False) = 0;
  chance_always : chance (fun _ => True) = 1;
  chance_monotone : forall F G : Y -> Prop, (forall y, F y -> G y) -> chance F <= chance G;
  chance_union : forall F G : Y -> Prop,
    chance (fun y => F y \/ G y) + chance (fun y => F y /\ G y) <= chance F + chance G }.

(** A randomised learner. A lower bound names its models first, so the learner may be tailored to them. *)
Definition learner (Data Output : Type) := Data -> law Output.

(** The probability, over the data and the learner's seed, that the output meets [F]. *)
Definition Pr_output {Data Output} (data : distr Data) (learn : learner Data Output) (F : Output -> Prop) :=
  E[D ~ data](learn D F).
Notation "'Pr[' y ~ learn 'on' data ] ( F )" := (Pr_output data learn (fun y => F))
  (at level 0, y name, format "'Pr[' y  ~  learn  'on'  data ] ( F )").

(** The draws [(s, a, s')] that a generative model has answered, latest first. *)
Definition answers (S A : finite) := list (S * A * S).

(** A sampler picks the next pair at random, in the light of all earlier answers. *)
Definition sampler (S A : finite) := answers S A -> distr (S * A).

(** The first [n] answers of the kernel [P] to the sampler [ask]. *)
Fixpoint interview {S A : finite} (P : S -> A -> distr S) (ask : sampler S A) n : distr (answers S A) :=
  match n with
  | O => certainly []
  | m.+1 =>
      draw past <- interview P ask m; draw pair <- ask past; draw s' <- P (fst pair) (snd pair);
      certainly ((pair, s') :: past)
  end.

(** Hard instances call [first X] "0" and [second X] "1". The two differ if [2 <= #|X|]. *)
Definition second (X : finite) : X := hd (first X) (others X).
