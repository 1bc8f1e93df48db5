(** Events that are sure or likely after several draws, and different ways to draw the same table. *)
From Coq Require Import Classical_Prop FunctionalExtensionality.
From Thesis Require Export Math.Expectation.

Section Events.
  Context {X : Type} {d : distr X}.
  Implicit Types (P Q : X -> Prop) (f g : X -> R).

  (** Markov's inequality. *)
  Lemma exponential_tail f c t : E[x ~ d](exp (f x)) <= exp c -> likely d (exp (- t)) (fun x => f x <= c + t).
  Proof.
    intros moment. unfold likely. transitivity E[x ~ d](1 - exp (- (c + t)) * exp (f x)).
    - rewrite E_minus, E_const, E_scale. replace (- t) with (- (c + t) + c) by ring. rewrite exp_plus.
      apply Rplus_le_compat_l, Ropp_le_contravar. monotone.
    - apply E_le; intros x. rewrite <- exp_plus.
      generalize (exp_pos (- (c + t) + f x)), (exp_ineq1_le (- (c + t) + f x)). case_indicators; lra.
  Qed.

  Lemma likely_always risk P : 0 <= risk -> (forall x, P x) -> likely d risk P.
  Proof. intros risk_nonneg always. now apply (likely_impl (likely_sure P always)). Qed.

  Lemma E_le_sure {P f g} : likely d 0 P -> (forall x, P x -> f x <= g x) -> E d f <= E d g.
  Proof.
    intros sure f_le. assert (null : E[x ~ d](1 - indicator (P x)) <= 0).
    { rewrite E_minus, E_const. unfold likely, Pr in sure. lra. }
    apply sum_le; intros atom atom_in. pose proof (weights_nonneg _ d atom atom_in) as weight_nonneg.
    assert (term : fst atom * (1 - indicator (P (snd atom))) <= 0).
    { etransitivity; [| exact null].
      apply (term_le_sum _ (fun y => fst y * (1 - indicator (P (snd y))))); auto.
      intros y y_nonneg%weights_nonneg. case_indicators; lra. }
    revert term. case_indicators; intros term; [monotone; auto | replace (fst atom) with 0; lra].
  Qed.

  Lemma E_ext_sure {P f g} : likely d 0 P -> (forall x, P x -> f x = g x) -> E d f = E d g.
  Proof. intros sure f_eq. apply Rle_antisym; apply (E_le_sure sure); intros x ->%f_eq; lra. Qed.

  Lemma likely_given {risk P Q} : likely d 0 P -> likely d risk (fun x => P x -> Q x) -> likely d risk Q.
  Proof. intros sure implied. apply (likely_impl (likely_and sure implied)); [lra | tauto]. Qed.

  Lemma likely_bind {Y} {next : X -> distr Y} {a} b {P} (Q : Y -> Prop) :
    likely d a P -> 0 <= b -> (forall x, P x -> likely (next x) b Q) -> likely (bind d next) (a + b) Q.
  Proof.
    unfold likely. intros P_likely b_nonneg given. transitivity E[x ~ d](indicator (P x) - b).
    - rewrite E_minus, E_const. unfold Pr in P_likely. lra.
    - unfold Pr. rewrite E_bind. apply E_le; intros x. specialize (given x). unfold indicator at 1.
      destruct (holds_spec (P x)); [now apply given |]. apply E_at_least; intros y. case_indicators; lra.
  Qed.

  Lemma likely_after {Y} {next : X -> distr Y} {risk P} (Q : Y -> Prop) :
    likely d 0 P -> (forall x, P x -> likely (next x) risk Q) -> likely (bind d next) risk Q.
  Proof.
    intros sure given. unfold likely, Pr. rewrite E_bind, <- (E_const d (1 - risk)).
    exact (E_le_sure sure given).
  Qed.

  Lemma likely_average {Y} (next : X -> distr Y) risk (Q : Y -> Prop) :
    (forall x, likely (next x) risk Q) -> likely (bind d next) risk Q.
  Proof. intros each. now apply (likely_after Q (likely_sure (fun _ => True) (fun _ => I))). Qed.

  Lemma likely_image {Y} (g : X -> Y) risk (Q : Y -> Prop) :
    likely (draw x <- d; certainly (g x)) risk Q <-> likely d risk (fun x => Q (g x)).
  Proof. unfold likely, Pr. now rewrite E_bind, (E_ext _ _ _ (fun x => E_certainly (g x) _)). Qed.

  Lemma likely_same_law {e risk P} : same_law e d -> likely d risk P -> likely e risk P.
  Proof. unfold likely, Pr. now intros ->. Qed.
End Events.

Lemma likely_certainly {X} (x : X) (P : X -> Prop) : P x -> likely (certainly x) 0 P.
Proof. intros P_x. unfold likely, Pr. rewrite E_certainly. case_indicators; [lra | tauto]. Qed.

Lemma E_image {X Y} (d : distr X) (g : X -> Y) f : E (draw x <- d; certainly (g x)) f = E[x ~ d](f (g x)).
Proof. rewrite E_bind. apply E_ext; intros x. apply E_certainly. Qed.

Lemma E_in_turn {X Y Z} (d : distr X) (e : X -> distr Y) (g : X -> Y -> Z) f :
  E (draw x <- d; draw y <- e x; certainly (g x y)) f = E[x ~ d](E[y ~ e x](f (g x y))).
Proof. rewrite E_bind. apply E_ext; intros x. apply E_image. Qed.

(** The chance of a pair that is drawn in turn. *)
Lemma mass_in_turn {X Y} (d : distr X) (e : X -> distr Y) x y :
  (draw u <- d; draw v <- e u; certainly (u, v)) (x, y) = d x * e x y.
Proof.
  unfold mass, Pr. rewrite E_in_turn, Rmult_comm, <- E_scale. apply E_ext; intros u.
  unfold indicator at 3. destruct (holds_spec (u = x)) as [-> | differ].
  - rewrite Rmult_1_r. apply E_ext; intros v. case_indicators; congruence.
  - rewrite Rmult_0_r, <- (E_const (e u) 0). apply E_ext; intros v. case_indicators; congruence.
Qed.

Lemma pair_mass_total {X Y : finite} (d : distr (X * Y)) : \sum_(x in X) \sum_(y in Y) d (x, y) = 1.
Proof.
  unfold mass, Pr. rewrite
    (sum_ext _ _ _ (fun x _ => eq_sym (E_sum d Y (fun y z => indicator (z = (x, y)))))), <- E_sum.
  rewrite <- (E_const d 1). apply E_ext; intros [u v]. rewrite <- (mass_total (certainly u)).
  apply sum_ext; intros x _.
  rewrite <- (Rmult_1_r (certainly u x)), <- (mass_total (certainly v)), <- sum_scale.
  apply sum_ext; intros y _.
  unfold mass, Pr. rewrite !E_certainly. case_indicators; lra || congruence.
Qed.

(** The first draws and the later ones are independent. *)
Lemma E_iid_app {X} (d : distr X) m n f :
  E (iid d (m + n)) f = E[xs ~ iid d m](E[ys ~ iid d n](f (xs ++ ys))).
Proof.
  revert f. induction m as [| m IH]; intros f; cbn [iid plus]; [now rewrite E_certainly |].
  rewrite !E_pair, IH. apply E_ext; intros xs. apply E_swap.
Qed.

Lemma firstn_prefix {X} n (xs ys : list X) : length xs = n -> firstn n (xs ++ ys) = xs.
Proof. intros <-. now rewrite firstn_app, Nat.sub_diag, firstn_all, app_nil_r. Qed.

Lemma skipn_prefix {X} n (xs ys : list X) : length xs = n -> skipn n (xs ++ ys) = ys.
Proof. intros <-. now rewrite skipn_app, Nat.sub_diag, skipn_all. Qed.

Lemma E_iid_firstn {X} (d : distr X) m n f : (m <= n)%nat -> E[xs ~ iid d n](f (firstn m xs)) = E (iid d m) f.
Proof.
  intros m_le. replace n with (m + (n - m))%nat by lia. rewrite E_iid_app.
  apply (E_ext_sure (iid_length d m)); intros xs <-. rewrite <- (E_const (iid d (n - length xs)) (f xs)).
  apply E_ext; intros ys. now rewrite firstn_prefix.
Qed.

Lemma iid_sure {X} (d : distr X) n P : likely d 0 P -> likely (iid d n) 0 (Forall P).
Proof.
  intros sure. induction n as [| n IH]; cbn [iid]; [now apply likely_certainly |].
  apply (likely_after _ IH); intros xs rest. apply (likely_after _ sure); intros x head.
  now apply likely_certainly, Forall_cons.
Qed.

Section Tables.
  Context {I : Type}.
  Implicit Types keys : list I.

  Lemma independent_same_law {X} (blank : X) keys law law' :
    (for_all i in keys, same_law (law i) (law' i)) ->
    same_law (independent blank keys law) (independent blank keys law').
  Proof.
    induction keys as [| i keys IH]; intros agree f; [reflexivity |]. cbn [independent].
    rewrite !E_pair, IH by auto using in_cons. apply E_ext; intros table. apply agree, in_eq.
  Qed.

  Lemma independent_blank {X} (blank : X) keys law :
    likely (independent blank keys law) 0 (fun table => forall i, ~ In i keys -> table i = blank).
  Proof.
    induction keys as [| i keys IH]; cbn [independent]; [now apply likely_certainly |].
    apply (likely_after _ IH); intros table rest. apply likely_average; intros x.
    apply likely_certainly; intros j j_new. rewrite update_other; [apply rest |]; cbn in j_new; intuition.
  Qed.

  Lemma likely_entries {X} {blank : X} {keys law} risk (P : I -> X -> Prop) :
    (for_all i in keys, likely (law i) (risk i) (P i)) ->
    likely (independent blank keys law) (sum keys risk) (fun table => for_all i in keys, P i (table i)).
  Proof.
    intros each. apply union_bound; intros i i_in. apply (condition_on_others i _ i_in); intros table.
    apply (likely_impl (each i i_in)); [lra |]. intros x. now rewrite update_same.
  Qed.

  Lemma sure_entries {X} {blank : X} {keys law} (P : I -> X -> Prop) :
    (for_all i in keys, likely (law i) 0 (P i)) ->
    likely (independent blank keys law) 0 (fun table => for_all i in keys, P i (table i)).
  Proof. intros each%(likely_entries (blank := blank)). now rewrite sum_const, Rmult_0_r in each. Qed.

  (** Changing one entry by a fresh draw changes the law of that entry alone. *)
  Lemma independent_change {X Z} (blank : X) keys law law' i (e : distr Z) (change : Z -> X -> X) :
    NoDup keys -> In i keys -> (forall j, j <> i -> same_law (law j) (law' j)) ->
    (forall f, E[x ~ law i](E[z ~ e](f (change z x))) = E (law' i) f) -> forall f,
    E[table ~ independent blank keys law](E[z ~ e](f (update table i (change z (table i)))))
    = E (independent blank keys law') f.
  Proof.
    intros no_repeat i_in others changed. induction no_repeat as [| j keys j_new _ IH]; [easy |].
    intros f. cbn [independent]. rewrite !E_pair. destruct i_in as [-> | i_in].
    - rewrite (independent_same_law _ _ law law') by (intros; apply others; congruence).
      apply E_ext; intros table. rewrite <- changed. apply E_ext; intros x. apply E_ext; intros z.
      f_equal. rewrite update_same. extensionality k. unfold update. now case_indicators.
    - assert (j_ne : j <> i) by congruence. rewrite <- (IH i_in). apply E_ext; intros table.
      rewrite E_swap. apply E_ext; intros z. rewrite (others j j_ne). apply E_ext; intros x.
      f_equal. rewrite update_other by congruence. extensionality k. unfold update.
      case_indicators; congruence.
  Qed.

  (** If each entry can be drawn in two stages, so can the table. *)
  Lemma independent_stages {X Y Z} (x0 : X) (y0 : Y) (view : X -> Z) keys law early late :
    NoDup keys -> (for_all i in keys, forall f, E[x ~ law i](f (view x)) = E[y ~ early i](E (late i y) f)) ->
    forall f, E[table ~ independent x0 keys law](f (fun i => view (table i)))
    = E[ys ~ independent y0 keys early](E (independent (view x0) keys (fun i => late i (ys i))) f).
  Proof.
    induction 1 as [| i keys i_new _ IH]; intros stages f; cbn [independent]; [now rewrite !E_certainly |].
    rewrite !E_pair. specialize (IH (fun j j_in => stages j (or_intror j_in))).
    etransitivity; [| etransitivity; [apply (IH (fun zs => E[x ~ law i](f (update zs i (view x))))) |]].
    - apply E_ext; intros table. apply E_ext; intros x. f_equal. extensionality j. unfold update.
      now case_indicators.
    - apply E_ext; intros ys. rewrite
        (E_ext _ _ _ (fun zs => stages i (in_eq _ _) (fun z => f (update zs i z)))).
      rewrite E_swap. apply E_ext; intros y. rewrite E_pair, update_same. apply independent_same_law.
      intros j j_in. now rewrite update_other by congruence.
  Qed.
End Tables.
