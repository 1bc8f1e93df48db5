(** The rules of suprema, infima and series, and choice on a finite set. *)
From Coq Require Import Classical_Prop.
From Thesis Require Export Definitions.Limits Math.Expectation.

Section Supremum.
  Context {X : Type} {P : X -> Prop} {f : X -> R}.

  Lemma supremum_spec x c : P x -> (forall y, P y -> f y <= c) -> f x <= supremum P f <= c.
  Proof.
    intros x_in f_le. unfold supremum. set (values := fun y => exists x, P x /\ y = f x).
    assert (c_bounds : is_upper_bound values c) by (intros _ (y & y_in & ->); auto).
    assert (x_value : values (f x)) by now exists x.
    destruct ClassicalDedekindReals.sig_not_dec as [fine | undefined].
    - destruct completeness as (least & bounds & is_least). cbn. auto.
    - contradiction undefined. split; [now exists c | now exists (f x)].
  Qed.

  Lemma supremum_attained x : P x -> (forall y, P y -> f y <= f x) -> supremum P f = f x.
  Proof. intros x_in f_le. generalize (supremum_spec x _ x_in f_le). lra. Qed.
End Supremum.

Section Infimum.
  Context {X : Type} {P : X -> Prop} {f : X -> R}.

  Lemma infimum_spec x c : P x -> (forall y, P y -> c <= f y) -> c <= infimum P f <= f x.
  Proof.
    intros x_in le_f. unfold infimum. enough (- f x <= \sup_(y | P y) - f y <= - c) by lra.
    apply (supremum_spec (f := fun y => - f y)); [exact x_in |]. intros y y_in%le_f. lra.
  Qed.

  Lemma infimum_attained x : P x -> (forall y, P y -> f x <= f y) -> infimum P f = f x.
  Proof. intros x_in le_f. generalize (infimum_spec x _ x_in le_f). lra. Qed.

  Lemma infimum_approached x e : P x -> 0 < e -> exists y, P y /\ f y <= infimum P f + e.
  Proof.
    intros x_in e_pos. apply NNPP; intros none. enough (infimum P f + e <= infimum P f) by lra.
    apply (infimum_spec x); [exact x_in |]. intros y y_in. apply Rnot_lt_le; intros below%Rlt_le. eauto.
  Qed.

  Lemma infimum_eq c :
    (forall y, P y -> c <= f y) -> (forall e, 0 < e -> exists y, P y /\ f y <= c + e) -> infimum P f = c.
  Proof.
    intros le_f approached. apply Rle_antisym; apply le_of_le_plus_small; intros e e_pos.
    all: destruct (approached e e_pos) as (y & y_in & close); generalize (infimum_spec y c y_in le_f); lra.
  Qed.
End Infimum.

Lemma series_eq u total : Un_cv (fun n => \sum_(t in seq 0 n) u t) total -> series u = total.
Proof.
  intros converges. apply (supremum_attained (f := fun x => x)); [exact converges |].
  intros other also_converges. apply Req_le. eapply UL_sequence; eassumption.
Qed.

Lemma converges_geometrically (u : nat -> R) limit gamma c :
  0 <= gamma < 1 -> 0 <= c -> (forall n, Rabs (u n - limit) <= gamma ^ n * c) -> Un_cv u limit.
Proof.
  intros gamma_range c_nonneg close e e_pos.
  destruct (pow_lt_1_zero gamma) with (y := e / (c + 1)) as [N small];
    [now rewrite Rabs_pos_eq | positivity |].
  exists N. intros n n_large%small. rewrite Rabs_pos_eq in n_large by positivity.
  eapply Rle_lt_trans; [apply close |]. apply Rle_lt_trans with (e / (c + 1) * c); [monotone |].
  clear_denominators. lra.
Qed.

Lemma finite_choice {X : finite} {Y} (P : X -> Y -> Prop) :
  (forall x, exists y, P x y) -> exists choice, forall x, P x (choice x).
Proof.
  intros each.
  enough (exists choice, for_all x in X, P x (choice x)) as [choice fits] by eauto using complete.
  induction (elements X) as [| x xs [choice fits]].
  - destruct (each (first X)) as [y _]. now exists (fun _ => y).
  - destruct (each x) as [y y_fits]. exists (update choice x y). intros z z_in.
    unfold update. case_indicators; [congruence | destruct z_in; [congruence | auto]].
Qed.

Lemma finite_choice_2 {X X' : finite} {Y} (P : X -> X' -> Y -> Prop) :
  (forall x x', exists y, P x x' y) -> exists choice, forall x x', P x x' (choice x x').
Proof.
  intros each. apply (finite_choice (fun x row => forall x', P x x' (row x'))); intros x.
  apply finite_choice, each.
Qed.
