(** Finite probability. The proofs here only show that weights are valid: a reader may skip them. *)
From Thesis Require Export Definitions.Finite.
From Thesis Require Import Math.Sums.
#[local] Obligation Tactic := idtac.

(** A distribution is a list of outcomes, each with a weight. An outcome may appear twice. *)
Record distr (X : Type) := {
  atoms : list (R * X);
  weights_nonneg : for_all atom in atoms, 0 <= fst atom;
  weights_total : sum atoms fst = 1 }.
Arguments atoms {X}.

Definition E {X} (d : distr X) (f : X -> R) : R := \sum_(atom in atoms d) fst atom * f (snd atom).
Notation "'E[' x ~ d ] ( e )" := (E d (fun x => e)) (at level 0, x name, format "'E[' x  ~  d ] ( e )").

Definition Var {X} (d : distr X) (f : X -> R) : R := let mean := E d f in E[x ~ d]((f x - mean) ^ 2).

Definition Pr {X} (d : distr X) (P : X -> Prop) : R := E[x ~ d](indicator (P x)).
Notation "'Pr[' x ~ d ] ( P )" := (Pr d (fun x => P)) (at level 0, x name, format "'Pr[' x  ~  d ] ( P )").

(** [d x] is the probability of the outcome [x]. *)
Definition mass {X} (d : distr X) (x : X) : R := Pr[y ~ d](y = x).
Coercion mass : distr >-> Funclass.

(** One entry of the list [x :: xs], each as likely as the others. *)
Program Definition uniform {X} (x : X) (xs : list X) : distr X :=
  {| atoms := let weight := 1 / #|x :: xs| in map (pair weight) (x :: xs) |}.
Next Obligation. intros X x xs atom (y & <- & _)%in_map_iff. cbn [fst]. positivity. Qed.
Next Obligation.
  intros X x xs. cbv zeta. rewrite sum_map. cbn [fst]. rewrite sum_const. field. positivity.
Qed.

Definition certainly {X} (x : X) : distr X := uniform x [].

(** [x] with probability [p], and [y] otherwise. A [p] outside [0, 1] is moved to the nearer end. *)
Program Definition coin {X} (p : R) (x y : X) : distr X :=
  {| atoms := let weight := Rmax 0 (Rmin p 1) in [(weight, x); (1 - weight, y)] |}.
Next Obligation.
  intros X p x y atom [<- | [<- | []]]; cbn [fst]; [apply Rmax_l |].
  apply Rmax_case; generalize (Rmin_r p 1); lra.
Qed.
Next Obligation. intros X p x y. cbn. ring. Qed.

(** The empirical law of a sample; uniform if the sample is empty, as in (5.5). *)
Definition empirical {X : finite} (sample : list X) : distr X :=
  match sample with
  | [] => uniform (first X) (others X)
  | x :: xs => uniform x xs
  end.

(** Draw [x] from [d], then draw from [next x]. *)
Program Definition bind {X Y} (d : distr X) (next : X -> distr Y) : distr Y :=
  {| atoms := flat_map (fun p => map (fun q => (fst p * fst q, snd q)) (atoms (next (snd p)))) (atoms d) |}.
Next Obligation.
  intros X Y d next atom (p & p_in & (q & <- & q_in)%in_map_iff)%in_flat_map.
  apply weights_nonneg in p_in, q_in. cbn [fst]. positivity.
Qed.
Next Obligation.
  intros X Y d next. rewrite sum_flat_map, <- (weights_total _ d). apply sum_ext; intros p _.
  rewrite sum_map. cbn [fst]. rewrite sum_scale, weights_total. ring.
Qed.
Notation "'draw' x <- d ; rest" := (bind d (fun x => rest)) (at level 200, x name, d at level 99).

(** [n] independent draws from [d]. *)
Fixpoint iid {X} (d : distr X) (n : nat) : distr (list X) :=
  match n with
  | O => certainly []
  | m.+1 => draw xs <- iid d m; draw x <- d; certainly (x :: xs)
  end.

(** A table of independent entries: entry [i] has the law [law i] if [i] is listed, and is [blank] if not. *)
Fixpoint independent {I X} (blank : X) (keys : list I) (law : I -> distr X) : distr (I -> X) :=
  match keys with
  | [] => certainly (fun _ => blank)
  | i :: rest => draw table <- independent blank rest law; draw x <- law i; certainly (update table i x)
  end.

(** Two distributions that no function tells apart. *)
Definition same_law {X} (d e : distr X) : Prop := forall f, E d f = E e f.
