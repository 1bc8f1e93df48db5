(** The Kullback-Leibler divergence and its chain rule. *)
From Coq Require Import Classical_Prop.
From Thesis Require Export Definitions.Balls Definitions.Coins Math.Expectation.

(** KL(p || q) <= D, in the form of Donsker and Varadhan. It needs no masses, so it serves any type of
    outcomes, and it makes the chain rule three lines long. *)
Definition kl_le {X} (p q : distr X) (D : R) : Prop := forall F, E p F <= D + ln E[x ~ q](exp (F x)).

Lemma exp_mean_le {X} (d : distr X) F : exp (E d F) <= E[x ~ d](exp (F x)).
Proof.
  transitivity E[x ~ d](exp (E d F) * (1 + (F x - E d F))).
  - rewrite E_scale, E_plus, E_minus, !E_const. lra.
  - apply E_le; intros x. replace (F x) with (E d F + (F x - E d F)) at 2 by ring.
    rewrite exp_plus. monotone. apply exp_ineq1_le.
Qed.

Lemma mean_exp_pos {X} (d : distr X) F : 0 < E[x ~ d](exp (F x)).
Proof. eapply Rlt_le_trans; [apply exp_pos | apply exp_mean_le]. Qed.
#[export] Hint Resolve mean_exp_pos : positivity.

Lemma kl_refl {X} (p : distr X) : kl_le p p 0.
Proof. intros F. rewrite <- (ln_exp (E p F)), Rplus_0_l. monotone. apply exp_mean_le. Qed.

Lemma kl_weaken {X} {p q : distr X} {D D'} : kl_le p q D -> D <= D' -> kl_le p q D'.
Proof. intros close D_le F. specialize (close F). lra. Qed.

Lemma kl_nonneg {X} {p q : distr X} {D} : kl_le p q D -> 0 <= D.
Proof. intros close. specialize (close (fun _ => 0)). rewrite !E_const, ln_exp in close. lra. Qed.

Section ChainRule.
  Context {X Y : Type} {p q : distr X} {k k' : X -> distr Y}.

  Theorem kl_chain {D D'} :
    kl_le p q D -> (forall x, kl_le (k x) (k' x) (D' x)) -> kl_le (bind p k) (bind q k') (D + E p D').
  Proof.
    intros outer inner F. rewrite !E_bind. specialize (outer (fun x => ln E[y ~ k' x](exp (F y)))).
    rewrite (E_ext q _ (fun x => E[y ~ k' x](exp (F y)))) in outer by (intros; apply exp_ln; positivity).
    etransitivity; [apply E_le; intros x; apply inner |]. rewrite E_plus. lra.
  Qed.

  Corollary kl_chain_const {D D'} :
    kl_le p q D -> (forall x, kl_le (k x) (k' x) D') -> kl_le (bind p k) (bind q k') (D + D').
  Proof. intros outer inner. rewrite <- (E_const p D'). now apply kl_chain. Qed.
End ChainRule.

(** The first draw is shared. *)
Lemma kl_average {X Y} (d : distr X) {k k' : X -> distr Y} D :
  (forall x, kl_le (k x) (k' x) (D x)) -> kl_le (bind d k) (bind d k') (E d D).
Proof. intros inner. apply (kl_weaken (kl_chain (kl_refl d) inner)). lra. Qed.

(** The second draw is shared: processing the data adds no information. *)
Lemma kl_process {X Y} {p q : distr X} (k : X -> distr Y) D : kl_le p q D -> kl_le (bind p k) (bind q k) D.
Proof. intros outer. apply (kl_weaken (kl_chain_const outer (fun x => kl_refl (k x)))). lra. Qed.

Lemma kl_iid {X} {p q : distr X} {D} (n : nat) : kl_le p q D -> kl_le (iid p n) (iid q n) (n * D).
Proof.
  intros one_draw. induction n as [| n IH]; cbn [iid]; [apply (kl_weaken (kl_refl _)); cbn; lra |].
  replace (n.+1 * D) with (n * D + D) by (rewrite S_INR; ring).
  apply (kl_chain_const IH); intros xs. now apply kl_process.
Qed.

Lemma kl_independent {I X} (blank : X) (keys : list I) {p q : I -> distr X} D :
  (for_all i in keys, kl_le (p i) (q i) (D i)) ->
  kl_le (independent blank keys p) (independent blank keys q) (sum keys D).
Proof.
  induction keys as [| i keys IH]; intros each; cbn [independent sum]; [apply kl_refl |].
  rewrite Rplus_comm. apply kl_chain_const; [apply IH | intros table; apply kl_process]; auto with datatypes.
Qed.

Lemma entropy_young a b z : 0 <= a -> 0 <= b -> (b = 0 -> a = 0) -> a * z <= a * ln (a / b) + b * exp z - a.
Proof.
  intros [a_pos | <-] b_nonneg support; [| enough (0 <= b * exp z) by lra; positivity].
  assert (b_pos : 0 < b) by lra.
  replace (b * exp z) with (a * exp (z + - ln (a / b))).
  - pose proof (exp_ineq1_le (z + - ln (a / b))) as tangent. nra.
  - rewrite exp_plus, exp_Ropp, exp_ln by positivity. field. lra.
Qed.

(** It is enough to bound the logarithm by its tangent at 1. *)
Lemma kl_of_tangent {X} (p q : distr X) D : (forall F, E p F <= D + E[x ~ q](exp (F x)) - 1) -> kl_le p q D.
Proof.
  intros tangent F. set (Z := E[x ~ q](exp (F x))). assert (Z_pos : 0 < Z) by apply mean_exp_pos.
  specialize (tangent (fun x => - ln Z + F x)).
  rewrite (E_ext q _ (fun x => / Z * exp (F x))) in tangent
    by (intros; now rewrite exp_plus, exp_Ropp, exp_ln).
  rewrite E_plus, E_const, E_scale in tangent. fold Z in tangent. rewrite Rinv_l in tangent; lra.
Qed.

Theorem kl_finite {X : finite} (p q : distr X) : dominated p q -> kl_le p q (kullback_leibler p q).
Proof.
  intros support. apply kl_of_tangent; intros F. unfold kullback_leibler.
  rewrite !E_as_sum, <- (mass_total p), <- sum_plus, <- sum_minus. apply sum_le; intros x _.
  apply entropy_young; [positivity | positivity | apply support].
Qed.

Theorem kl_coin {X} p q (x y : X) : 0 <= p <= 1 -> 0 < q < 1 -> kl_le (coin p x y) (coin q x y) (coin_kl p q).
Proof.
  intros p_range q_range. apply kl_of_tangent; intros F. rewrite !E_coin by lra. unfold coin_kl.
  generalize (entropy_young p q (F x)), (entropy_young (1 - p) (1 - q) (F y)). lra.
Qed.

Lemma coin_chi_square_eq p q : 0 < q < 1 -> coin_chi_square p q = (p - q) ^ 2 / (q * (1 - q)).
Proof. intros q_range. unfold coin_chi_square. field. lra. Qed.

Lemma coin_kl_le p q : 0 <= p <= 1 -> 0 < q < 1 -> coin_kl p q <= (p - q) ^ 2 / (q * (1 - q)).
Proof.
  intros p_range q_range.
  assert (term : forall a b, 0 <= a -> 0 < b -> a * ln (a / b) <= a * (a / b - 1)).
  { intros a b [a_pos | <-] b_pos; monotone. apply ln_le_tangent. positivity. }
  etransitivity; [apply Rplus_le_compat; apply term; lra |]. apply Req_le. field. lra.
Qed.

(** The form in which hard instances use it: [v] is a lower bound on the second coin's variance. *)
Lemma coin_kl_le_variance p q v : 0 <= p <= 1 -> 0 < v <= q * (1 - q) -> coin_kl p q <= (p - q) ^ 2 / v.
Proof. intros p_range v_range. etransitivity; [apply coin_kl_le; nra | monotone]. Qed.

Lemma kl_coin_variance {X} p q v (x y : X) :
  0 <= p <= 1 -> 0 < v <= q * (1 - q) -> kl_le (coin p x y) (coin q x y) ((p - q) ^ 2 / v).
Proof. intros p_range v_range. eapply kl_weaken; [apply kl_coin; nra | now apply coin_kl_le_variance]. Qed.

(** A randomised test is a coin, and is no more informative than the data. *)
Lemma kl_test {X} {p q : distr X} {D} test u v :
  kl_le p q D -> (forall x, 0 <= test x <= 1) ->
  E p test * u + (1 - E p test) * v <= D + ln (E q test * exp u + (1 - E q test) * exp v).
Proof.
  intros close test_range. apply (kl_process (fun x => coin (test x) u v)) in close.
  assert (mean : forall d f, E (draw x <- d; coin (test x) u v) f = E d test * f u + (1 - E d test) * f v).
  { intros d f. rewrite E_bind, (E_ext _ _ (fun x => f v + (f u - f v) * test x)).
    - rewrite E_plus, E_scale, E_const. ring.
    - intros x. rewrite E_coin by apply test_range. ring. }
  specialize (close (fun z => z)). now rewrite !mean in close.
Qed.
