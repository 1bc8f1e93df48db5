(** Laws of random outputs, adaptive samplers, and sets of a given size. *)
From Coq Require Import Classical_Prop FinFun.
From Thesis Require Export Definitions.Learners Math.Divergence.

Section Law.
  Context {Y : Type} (m : law Y).
  Implicit Types F G : Y -> Prop.

  Lemma chance_range F : 0 <= m F <= 1.
  Proof. rewrite <- (chance_never _ m), <- (chance_always _ m). now split; apply chance_monotone. Qed.

  Lemma chance_cover F G : (forall y, F y \/ G y) -> 1 + m (fun y => F y /\ G y) <= m F + m G.
  Proof.
    intros cover. etransitivity; [| apply chance_union]. rewrite <- (chance_always _ m).
    apply Rplus_le_compat_r, chance_monotone. auto.
  Qed.

  Lemma chance_either F G : (forall y, F y \/ G y) -> 1 <= m F + m G.
  Proof. intros cover%chance_cover. generalize (chance_range (fun y => F y /\ G y)). lra. Qed.

  (** If no output succeeds twice, the chances of success add up to at most 1. *)
  Lemma chance_exclusive {I} (keys : list I) (fails : I -> Y -> Prop) :
    NoDup keys -> (for_all i in keys, for_all j in keys, i <> j -> forall y, fails i y \/ fails j y) ->
    \sum_(i in keys) (1 - m (fails i)) <= 1.
  Proof.
    intros keys_distinct exclusive. set (all_fail := fun ks y => for_all i in ks, fails i y).
    enough (\sum_(i in keys) (1 - m (fails i)) <= 1 - m (all_fail keys)).
    { generalize (chance_range (all_fail keys)). lra. }
    induction keys_distinct as [| i keys i_new _ IH]; cbn [sum].
    - generalize (chance_range (all_fail [])). lra.
    - assert (split_off : m (all_fail (i :: keys)) <= m (fun y => fails i y /\ all_fail keys y)).
      { apply chance_monotone. unfold all_fail. auto with datatypes. }
      assert (cover : forall y, fails i y \/ all_fail keys y).
      { intros y. destruct (classic (fails i y)) as [yes | no]; [now left | right]. intros j j_in.
        destruct (exclusive i (in_eq _ _) j (in_cons _ _ _ j_in)) with y; congruence || tauto. }
      apply chance_cover in cover. lapply IH; [lra | auto with datatypes].
  Qed.
End Law.

Lemma Pr_output_monotone {Data Y} (data : distr Data) (learn : learner Data Y) (F G : Y -> Prop) :
  (forall y, F y -> G y) -> Pr_output data learn F <= Pr_output data learn G.
Proof. intros F_G. apply E_le; intros D. now apply chance_monotone. Qed.

(** The chain rule for an adaptive sampler: each answer costs the divergence of its row. *)
Theorem kl_interview {S A : finite} (P P' : S -> A -> distr S) ask (D : S * A -> R) n :
  (forall s a, kl_le (P s a) (P' s a) (D (s, a))) ->
  kl_le (interview P ask n) (interview P' ask n) E[past ~ interview P ask n](\sum_(x in past) D (fst x)).
Proof.
  intros rows. induction n as [| n IH]; cbn [interview]; [rewrite E_certainly; apply kl_refl |].
  eapply kl_weaken.
  - eapply (kl_chain IH); intros past. apply (kl_average _ D); intros [s a]. apply kl_process, rows.
  - rewrite E_bind, <- E_plus. apply E_le; intros past. rewrite <- (E_const (ask past) (sum _ _)), <- E_plus.
    rewrite E_bind. apply E_le; intros pair. rewrite E_bind. apply E_at_least; intros s'.
    rewrite E_certainly. cbn. lra.
Qed.

Lemma second_ne_first (X : finite) : 2 <= #|X| -> second X <> first X.
Proof.
  unfold second, elements. pose proof (distinct X) as no_repeat.
  destruct (others X) as [| x xs]; cbn [hd]; [cbn; lra |].
  intros _ ->. inversion no_repeat. auto with datatypes.
Qed.

(** [X] and one more element, [None]. *)
Definition one_more (X : finite) : finite.
Proof.
  refine {| element := option X; first := None; others := map Some X |}.
  - constructor; [now intros (x & absurd & _)%in_map_iff |].
    apply Injective_map_NoDup; [now intros x y [= ->] | apply distinct].
  - intros [x |]; [right; apply in_map, complete | now left].
Defined.

Lemma size_one_more X : #|one_more X| = #|X| + 1.
Proof.
  rewrite <- (Rmult_1_r #|one_more X|), <- sum_const. change (1 + \sum_(x in map Some X) 1 = #|X| + 1).
  rewrite sum_map, sum_const. ring.
Qed.

Lemma finite_of_size (n : nat) : (1 <= n)%nat -> exists X : finite, #|X| = n.
Proof.
  induction 1 as [| n _ [X size]].
  - unshelve eexists {| element := unit; first := tt; others := [] |}.
    + repeat constructor. easy.
    + intros []. now left.
    + reflexivity.
  - exists (one_more X). now rewrite size_one_more, size, S_INR.
Qed.
