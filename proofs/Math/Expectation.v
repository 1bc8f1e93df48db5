(** The rules of expectation and probability. No later file looks at the atoms of a distribution. *)
From Coq Require Import Bool Classical_Prop FunctionalExtensionality.
From Thesis Require Export Definitions.Probability Math.Sums.

Lemma holds_spec P : reflect P (holds P).
Proof. unfold holds. destruct (_ P) as [yes | no]; constructor; [now apply NNPP | exact no]. Qed.

Ltac case_indicators :=
  unfold indicator, same; repeat match goal with |- context [holds ?P] => destruct (holds_spec P) end.

Section Expectation.
  Context {X : Type} (d : distr X).
  Implicit Types f g : X -> R.

  Lemma E_le f g : (forall x, f x <= g x) -> E d f <= E d g.
  Proof. intros f_le_g. apply sum_le; intros atom weight_nonneg%weights_nonneg. monotone. apply f_le_g. Qed.

  Lemma E_ext f g : (forall x, f x = g x) -> E d f = E d g.
  Proof. intros f_eq_g. apply sum_ext; congruence. Qed.

  Lemma E_plus f g : E[x ~ d](f x + g x) = E d f + E d g.
  Proof. unfold E. rewrite <- sum_plus. apply sum_ext; intros; ring. Qed.

  Lemma E_scale c f : E[x ~ d](c * f x) = c * E d f.
  Proof. unfold E. rewrite <- sum_scale. apply sum_ext; intros; ring. Qed.

  Lemma E_const c : E[x ~ d](c) = c.
  Proof.
    transitivity (c * sum (atoms d) fst); [| rewrite weights_total; ring].
    rewrite <- sum_scale. apply sum_ext; intros; ring.
  Qed.

  Lemma E_minus f g : E[x ~ d](f x - g x) = E d f - E d g.
  Proof. rewrite (E_ext _ (fun x => f x + -1 * g x)), E_plus, E_scale; intros; ring. Qed.

  Lemma E_sum {I} (keys : list I) (f : I -> X -> R) :
    E[x ~ d](\sum_(i in keys) f i x) = \sum_(i in keys) E d (f i).
  Proof. induction keys as [| i keys IH]; cbn [sum]; [apply E_const | now rewrite E_plus, IH]. Qed.

  Lemma E_at_most f c : (forall x, f x <= c) -> E d f <= c.
  Proof. intros f_le. rewrite <- (E_const c). now apply E_le. Qed.

  Lemma E_at_least f c : (forall x, c <= f x) -> c <= E d f.
  Proof. intros le_f. rewrite <- (E_const c). now apply E_le. Qed.

  Lemma E_range {f a b} : (forall x, a <= f x <= b) -> a <= E d f <= b.
  Proof. intros f_range. split; [apply E_at_least | apply E_at_most]; apply f_range. Qed.

  Lemma Var_nonneg f : 0 <= Var d f.
  Proof. apply E_at_least; intros; positivity. Qed.

  Lemma E_square_about m f : E[x ~ d]((f x - m) ^ 2) = Var d f + (E d f - m) ^ 2.
  Proof.
    rewrite (E_ext _ (fun x => (f x - E d f) ^ 2 + 2 * (E d f - m) * f x + (m ^ 2 - E d f ^ 2))).
    - rewrite !E_plus, E_scale, E_const. unfold Var. ring.
    - intros x. ring.
  Qed.

  Lemma mass_nonneg x : 0 <= d x.
  Proof. apply E_at_least; intros y. case_indicators; lra. Qed.
End Expectation.
#[export] Hint Resolve Var_nonneg mass_nonneg : positivity.

Lemma Var_as_moments {X} (d : distr X) f : Var d f = E[x ~ d](f x ^ 2) - E d f ^ 2.
Proof. rewrite (E_ext _ _ (fun x => (f x - 0) ^ 2)), E_square_about; intros; ring. Qed.

Lemma mass_range {X} (d : distr X) x : 0 <= d x <= 1.
Proof. apply E_range; intros y. case_indicators; lra. Qed.

Lemma Pr_complement {X} (d : distr X) P Q : (forall x, Q x <-> ~ P x) -> Pr d Q = 1 - Pr d P.
Proof.
  intros opposite. unfold Pr. rewrite <- (E_const d 1), <- E_minus. apply E_ext; intros x.
  specialize (opposite x). case_indicators; tauto || lra.
Qed.

Lemma Pr_weaken {X} {d : distr X} {P Q : X -> Prop} {p} : Pr d P >= p -> (forall x, P x -> Q x) ->
  Pr d Q >= p.
Proof.
  intros held follows. apply Rle_ge, (Rle_trans _ _ _ (Rge_le _ _ held)), E_le; intros x.
  specialize (follows x). case_indicators; intuition lra.
Qed.

Lemma E_opposite {X} (d : distr X) f : E[x ~ d](- f x) = - E d f.
Proof. rewrite (E_ext _ _ (fun x => -1 * f x)), E_scale; intros; ring. Qed.

Lemma Var_opposite {X} (d : distr X) f : Var d (fun x => - f x) = Var d f.
Proof. unfold Var. rewrite E_opposite. apply E_ext; intros; ring. Qed.

Lemma E_square_le_mean {X} (d : distr X) f b : (forall x, 0 <= f x <= b) -> E[x ~ d](f x ^ 2) <= b * E d f.
Proof. intros f_range. rewrite <- E_scale. apply E_le; intros x. specialize (f_range x). nra. Qed.

Lemma Var_le_mean {X} (d : distr X) f b : (forall x, 0 <= f x <= b) -> Var d f <= b * E d f.
Proof. intros second%(E_square_le_mean d). rewrite Var_as_moments. nra. Qed.

Lemma E_shift {X} (d : distr X) V W c : (forall x, V x <= W x + c) -> E d V <= E d W + c.
Proof. intros V_le%(E_le d). now rewrite E_plus, E_const in V_le. Qed.

Lemma E_distance {X} (d e : distr X) f b : (forall x, 0 <= f x <= b) -> Rabs (E d f - E e f) <= b.
Proof. intros f_range. apply Rabs_le_iff. generalize (E_range d f_range), (E_range e f_range). lra. Qed.

Lemma E_uniform {X} (x : X) xs f : E (uniform x xs) f = sum (x :: xs) f / #|x :: xs|.
Proof. unfold E, uniform; cbn [atoms]. rewrite sum_map. cbn [fst snd]. rewrite sum_scale. lra. Qed.

Lemma E_certainly {X} (x : X) f : E (certainly x) f = f x.
Proof. unfold certainly. rewrite E_uniform. cbn. lra. Qed.

Lemma E_coin {X} p (x y : X) f : 0 <= p <= 1 -> E (coin p x y) f = p * f x + (1 - p) * f y.
Proof. intros p_range. cbn. rewrite Rmin_left, Rmax_right; lra. Qed.

Lemma mass_certainly {X} (x s : X) : certainly x s = indicator (x = s).
Proof. unfold mass, Pr. now rewrite E_certainly. Qed.

Lemma mass_coin {X} p (x y s : X) :
  0 <= p <= 1 -> coin p x y s = p * indicator (x = s) + (1 - p) * indicator (y = s).
Proof. intros p_range. unfold mass, Pr. now rewrite E_coin. Qed.

Lemma sum_empirical {X : finite} (xs : list X) f : sum xs f = #|xs| * E (empirical xs) f.
Proof. destruct xs as [| x xs]; [cbn; ring |]. unfold empirical. rewrite E_uniform. field. positivity. Qed.

Lemma E_bind {X Y} d (next : X -> distr Y) f : E (bind d next) f = E[x ~ d](E (next x) f).
Proof.
  unfold E, bind; cbn [atoms]. rewrite sum_flat_map. apply sum_ext; intros p _.
  rewrite sum_map, <- sum_scale. apply sum_ext; intros q _. cbn. ring.
Qed.

Lemma E_pair {X Y Z} (d : distr X) (e : distr Y) (g : X -> Y -> Z) f :
  E (draw x <- d; draw y <- e; certainly (g x y)) f = E[x ~ d](E[y ~ e](f (g x y))).
Proof. rewrite E_bind. apply E_ext; intros x. rewrite E_bind. apply E_ext; intros y. apply E_certainly. Qed.

Lemma E_swap {X Y} (d : distr X) (e : distr Y) f : E[x ~ d](E[y ~ e](f x y)) = E[y ~ e](E[x ~ d](f x y)).
Proof. unfold E at 2. rewrite E_sum. apply sum_ext; intros atom _. apply E_scale. Qed.

Lemma sum_indicator {X} (x : X) xs f :
  NoDup xs -> \sum_(y in xs) f y * indicator (x = y) = f x * indicator (In x xs).
Proof.
  induction 1 as [| y ys y_new _ IH]; cbn [sum In]; rewrite ?IH.
  all: case_indicators; subst; try lra; intuition congruence.
Qed.

Lemma sum_single {X : finite} (x : X) f : \sum_(y in X) f y * indicator (x = y) = f x.
Proof.
  rewrite sum_indicator by apply distinct. pose proof (complete X x) as x_in. case_indicators; [ring | easy].
Qed.

Lemma sum_at {X} (xs : list X) x f : NoDup xs -> \sum_(y in xs) (if same x y then f y else 0)
  = f x * indicator (In x xs).
Proof. intros once. rewrite <- sum_indicator by easy. apply sum_ext; intros y _. case_indicators; ring. Qed.

Lemma E_as_sum {X : finite} (d : distr X) f : E d f = \sum_(x in X) d x * f x.
Proof.
  transitivity E[x ~ d](\sum_(y in X) f y * indicator (x = y)).
  - apply E_ext; intros x. rewrite sum_indicator by apply distinct.
    pose proof (complete X x) as x_in. case_indicators; [ring | contradiction].
  - rewrite E_sum. apply sum_ext; intros x _. rewrite E_scale. apply Rmult_comm.
Qed.

Lemma mass_total {X : finite} (d : distr X) : \sum_(x in X) d x = 1.
Proof. rewrite <- (E_const d 1), E_as_sum. apply sum_ext; intros; ring. Qed.

Section Support.
  Context {X : finite} (d : distr X).

  Lemma E_le_on_support f g : (forall x, 0 < d x -> f x <= g x) -> E d f <= E d g.
  Proof.
    intros f_le. rewrite !E_as_sum. apply sum_le; intros x _.
    destruct (mass_nonneg d x) as [possible | <-]; [monotone; auto | lra].
  Qed.

  Lemma E_on_support f g : (forall x, 0 < d x -> f x = g x) -> E d f = E d g.
  Proof. intros agree. apply Rle_antisym; apply E_le_on_support; intros x ->%agree; lra. Qed.

  Lemma some_state_common : 1 / #|X| <= d (argmax d).
  Proof.
    pose proof (sum_le X d _ (fun x _ => argmax_spec d x)) as total.
    rewrite sum_const, (mass_total d : sum X d = 1) in total. clear_denominators. lra.
  Qed.

  Lemma support_inhabited : exists x, 0 < d x.
  Proof. exists (argmax d). eapply Rlt_le_trans; [| apply some_state_common]. positivity. Qed.
End Support.

Lemma distr_of_masses {X : finite} (w : X -> R) :
  (forall x, 0 <= w x) -> sum X w = 1 -> exists d : distr X, forall x, d x = w x.
Proof.
  intros w_nonneg w_total. unshelve eexists {| atoms := map (fun x => (w x, x)) X |}.
  - intros atom (x & <- & _)%in_map_iff. apply w_nonneg.
  - now rewrite sum_map.
  - intros x. unfold mass, Pr, E; cbn [atoms]. rewrite sum_map; cbn [fst snd].
    rewrite (sum_ext _ _ (fun y => w y * indicator (x = y))) by (intros; case_indicators; congruence).
    rewrite sum_indicator by apply distinct.
    pose proof (complete X x) as x_in. case_indicators; [ring | contradiction].
Qed.

(** Events are kept in positive form, as in the thesis, so that no proof has to negate one. *)
Definition likely {X} (d : distr X) (risk : R) (P : X -> Prop) : Prop := 1 - risk <= Pr d P.

Section Likely.
  Context {X : Type} {d : distr X}.
  Implicit Types P Q : X -> Prop.

  Lemma likely_impl {a b P Q} : likely d a P -> a <= b -> (forall x, P x -> Q x) -> likely d b Q.
  Proof.
    unfold likely. intros P_likely a_le_b P_Q. enough (Pr d P <= Pr d Q) by lra.
    apply E_le; intros x. specialize (P_Q x). case_indicators; lra || tauto.
  Qed.

  Lemma likely_sure P : (forall x, P x) -> likely d 0 P.
  Proof. intros sure. apply E_at_least; intros x. specialize (sure x). case_indicators; lra || tauto. Qed.

  Lemma likely_and {a b P Q} : likely d a P -> likely d b Q -> likely d (a + b) (fun x => P x /\ Q x).
  Proof.
    unfold likely. intros P_likely Q_likely. enough (Pr d P + Pr d Q - Pr[x ~ d](P x /\ Q x) <= 1) by lra.
    unfold Pr. rewrite <- E_plus, <- E_minus. apply E_at_most; intros x. case_indicators; lra || tauto.
  Qed.

  Lemma union_bound {I} (keys : list I) risk (P : I -> X -> Prop) :
    (for_all i in keys, likely d (risk i) (P i)) ->
    likely d (sum keys risk) (fun x => for_all i in keys, P i x).
  Proof.
    induction keys as [| i keys IH]; intros each_likely; [now apply likely_sure |].
    assert (rest_likely := IH (fun j j_in => each_likely j (or_intror j_in))).
    apply (likely_impl (likely_and (each_likely i (in_eq _ _)) rest_likely)); [apply Rle_refl |].
    intros x [head rest] j [<- | j_in]; auto.
  Qed.
End Likely.

(** Statements write [Pr d P >= 1 - risk], and proofs write [likely]. *)
Lemma likely_iff {X} (d : distr X) risk P : Pr d P >= 1 - risk <-> likely d risk P.
Proof. unfold likely. lra. Qed.

Lemma as_likely {X} {d : distr X} {risk P} : Pr d P >= 1 - risk -> likely d risk P.
Proof. apply Rge_le. Qed.

Lemma likely_trivial {X} (d : distr X) risk P : 1 <= risk -> likely d risk P.
Proof. intros risk_large. apply E_at_least; intros x. case_indicators; lra. Qed.

Lemma from_likely {X} {d : distr X} {a b P} {Q : X -> Prop} :
  likely d a P -> a <= b -> (forall x, P x -> Q x) -> Pr d Q >= 1 - b.
Proof. intros held small implies. now apply Rle_ge, (likely_impl held). Qed.

Lemma iid_length {X} (d : distr X) n : likely (iid d n) 0 (fun xs => length xs = n).
Proof.
  unfold likely, Pr. induction n as [| n IH]; cbn [iid].
  - rewrite E_certainly. case_indicators; lra || easy.
  - rewrite E_pair. etransitivity; [exact IH |]. apply E_le; intros xs. apply E_at_least; intros x.
    cbn [length]. case_indicators; lra || congruence.
Qed.

Lemma update_same {I X} (table : I -> X) i x : update table i x i = x.
Proof. unfold update, same. now destruct (holds_spec (i = i)). Qed.

Lemma update_other {I X} (table : I -> X) i x j : j <> i -> update table i x j = table j.
Proof. unfold update, same. now destruct (holds_spec (j = i)). Qed.

(** Conditioning: fix every entry but one. *)
Lemma condition_on_others {I X} {blank : X} {keys law} (i : I) risk : In i keys -> forall P,
  (forall table, likely (law i) risk (fun x => P (update table i x))) ->
  likely (independent blank keys law) risk P.
Proof.
  unfold likely, Pr. induction keys as [| j keys IH]; [easy |]. intros i_in P given_others.
  cbn [independent]. rewrite E_pair. destruct (classic (j = i)) as [-> | j_ne_i]; [now apply E_at_least |].
  rewrite E_swap. apply E_at_least; intros y.
  apply IH with (P := fun table => P (update table j y)); [now destruct i_in |]. intros table.
  etransitivity; [apply (given_others (update table j y)) |]. apply Req_le, E_ext; intros x.
  do 2 f_equal. extensionality k. unfold update. case_indicators; congruence.
Qed.
