(** Events that hold at all times, and Ville's inequality, from which all our concentration follows. *)
From Coq Require Import Classical_Prop.
From Thesis Require Export Definitions.Process Math.Expectation.

(** There are finitely many outcomes, so one margin is small enough for all of them. *)
Lemma likely_limit {X} (d : distr X) risk (P : R -> X -> Prop) :
  (forall e e' x, e <= e' -> P e x -> P e' x) -> (forall e, 0 < e -> likely d risk (P e)) ->
  likely d risk (fun x => forall e, 0 < e -> P e x).
Proof.
  intros P_grows each_likely.
  assert (exists e, 0 < e /\ for_all atom in atoms d, P e (snd atom) -> forall e', 0 < e' -> P e' (snd atom))
    as (e & e_pos & decides).
  { induction (atoms d) as [| atom rest (e & e_pos & IH)]; [exists 1; split; [lra | easy] |].
    destruct (classic (exists e', 0 < e' /\ ~ P e' (snd atom))) as [(e' & e'_pos & fails) | never_fails].
    - exists (Rmin e e'). split; [positivity |]. intros other [<- | other_in] P_min.
      + contradict fails. eauto using Rmin_r.
      + eauto using Rmin_l.
    - exists e. split; [easy |]. intros other [<- | other_in]; [| now apply IH].
      intros _ e' e'_pos. apply NNPP. eauto. }
  unfold likely. etransitivity; [apply (each_likely e e_pos) |]. apply sum_le; intros atom atom_in.
  pose proof (weights_nonneg _ _ _ atom_in) as weight_nonneg. specialize (decides atom atom_in).
  case_indicators; lra || tauto.
Qed.

Section Histories.
  Context {X : Type}.
  Implicit Types (f g : list X -> X -> R) (P Q : list X -> Prop) (h : list X).

  Lemma along_le f g h : (forall past x, f past x <= g past x) -> along f h <= along g h.
  Proof. intros f_le_g. induction h as [| x past IH]; cbn; [lra | now apply Rplus_le_compat]. Qed.

  Lemma along_ext f g h : (forall past x, f past x = g past x) -> along f h = along g h.
  Proof. intros f_eq_g. induction h as [| x past IH]; cbn; congruence. Qed.

  Lemma along_plus f g h : along (fun past x => f past x + g past x) h = along f h + along g h.
  Proof. induction h as [| x past IH]; cbn; lra. Qed.

  Lemma along_minus f g h : along (fun past x => f past x - g past x) h = along f h - along g h.
  Proof. induction h as [| x past IH]; cbn; lra. Qed.

  Lemma along_scale c f h : along (fun past x => c * f past x) h = c * along f h.
  Proof. induction h as [| x past IH]; cbn; [| rewrite IH]; ring. Qed.

  Lemma along_sum (f : X -> R) h : along (fun _ => f) h = sum h f.
  Proof. induction h as [| x past IH]; cbn; lra. Qed.

  Lemma along_const c h : along (fun _ _ => c) h = #|h| * c.
  Proof. now rewrite along_sum, sum_const. Qed.

  Lemma along_nonneg f h : (forall past x, 0 <= f past x) -> 0 <= along f h.
  Proof. intros f_nonneg%(along_le _ _ h). rewrite along_const in f_nonneg. lra. Qed.

  Lemma so_far_now P h : so_far P h -> P h.
  Proof. now destruct h as [| x past]; intros []. Qed.

  Lemma so_far_impl P Q h : (forall past, P past -> Q past) -> so_far P h -> so_far Q h.
  Proof. intros P_Q. induction h as [| x past IH]; cbn; intuition. Qed.

  Lemma so_far_iff P h : so_far P h <-> forall later past, h = later ++ past -> P past.
  Proof.
    induction h as [| x h IH]; cbn [so_far]; rewrite ?IH; split.
    - now intros [now _] later past [_ ->]%eq_sym%app_eq_nil.
    - intros each. split; [now apply (each []) | easy].
    - intros [now before] [| y later] past split; [cbn in split; congruence |].
      injection split as _. eauto.
    - intros each. split; [now apply (each []) |]. intros later past ->. now apply (each (x :: later)).
  Qed.
End Histories.

Lemma iid_is_process {X} (d : distr X) n : iid d n = process (fun _ => d) n.
Proof. induction n as [| n IH]; cbn [iid process]; [| rewrite IH]; reflexivity. Qed.

(** Except with probability [risk], [P] holds at all times, however long the process runs. *)
Definition always {X} (next : list X -> distr X) (risk : R) (P : list X -> Prop) : Prop :=
  forall n, likely (process next n) risk (so_far P).

Section Always.
  Context {X : Type} {next : list X -> distr X}.
  Implicit Types P Q : list X -> Prop.

  Lemma E_process n f : E (process next n.+1) f = E[past ~ process next n](E[x ~ next past](f (x :: past))).
  Proof.
    cbn [process]. rewrite E_bind. apply E_ext; intros past.
    rewrite E_bind. apply E_ext; intros x. apply E_certainly.
  Qed.

  (** An invariant needs to survive only the draws that have a positive probability. *)
  Lemma process_invariant (P : nat -> list X -> Prop) :
    P 0%nat [] -> (forall n past, P n past -> likely (next past) 0 (fun x => P n.+1 (x :: past))) ->
    forall n, likely (process next n) 0 (P n).
  Proof.
    unfold likely, Pr. intros start step n. induction n as [| n IH].
    - cbn [process]. rewrite E_certainly. case_indicators; lra || easy.
    - rewrite E_process. etransitivity; [exact IH |]. apply E_le; intros past.
      unfold indicator at 1. destruct (holds_spec (P n past)) as [kept%step | _]; [lra |].
      apply E_at_least; intros x. case_indicators; lra.
  Qed.

  Lemma process_length n : likely (process next n) 0 (fun h => length h = n).
  Proof.
    apply (process_invariant (fun n h => length h = n)); [easy |]. intros m past <-. now apply likely_sure.
  Qed.

  Lemma always_at {risk P} n :
    always next risk P -> likely (process next n) risk (fun h => length h = n /\ P h).
  Proof.
    intros P_always. apply (likely_impl (likely_and (process_length n) (P_always n))); [lra |].
    now intros h [size now%so_far_now].
  Qed.

  Lemma always_impl {a b P Q} : always next a P -> a <= b -> (forall h, P h -> Q h) -> always next b Q.
  Proof. intros P_always a_le_b P_Q n. apply (likely_impl (P_always n)); eauto using so_far_impl. Qed.

  Lemma always_sure P : (forall h, P h) -> always next 0 P.
  Proof. intros sure n. apply likely_sure; intros h. now apply so_far_iff. Qed.

  Lemma always_and {a b P Q} :
    always next a P -> always next b Q -> always next (a + b) (fun h => P h /\ Q h).
  Proof.
    intros P_always Q_always n. apply (likely_impl (likely_and (P_always n) (Q_always n))); [lra |].
    intros h. rewrite !so_far_iff. firstorder.
  Qed.

  Lemma always_all {I} (keys : list I) risk (P : I -> list X -> Prop) :
    (for_all i in keys, always next (risk i) (P i)) ->
    always next (sum keys risk) (fun h => for_all i in keys, P i h).
  Proof.
    intros each n. apply (likely_impl (union_bound keys risk _ (fun i i_in => each i i_in n))); [lra |].
    intros h all. apply so_far_iff; intros later past split i i_in%all. rewrite so_far_iff in i_in. eauto.
  Qed.

  (** An induction along the history may use the event at every earlier time. *)
  Lemma always_so_far {risk P} : always next risk P -> always next risk (so_far P).
  Proof.
    intros P_always n. apply (likely_impl (P_always n)); [lra |].
    intros h. induction h as [| x past IH]; cbn; tauto.
  Qed.

  Lemma always_limit risk (P : R -> list X -> Prop) :
    (forall e e' h, e <= e' -> P e h -> P e' h) -> (forall e, 0 < e -> always next risk (P e)) ->
    always next risk (fun h => forall e, 0 < e -> P e h).
  Proof.
    intros P_grows each n. eapply likely_impl; [apply (likely_limit _ risk (fun e => so_far (P e))) | lra |].
    - intros e e' h e_le. apply so_far_impl. eauto.
    - intros e e_pos. now apply each.
    - intros h all. apply so_far_iff; intros later past split e e_pos%all. rewrite so_far_iff in e_pos. eauto.
  Qed.

  Lemma supermartingale_mean (M : list X -> R) n :
    (forall past, E[x ~ next past](M (x :: past)) <= M past) -> E (process next n) M <= M [].
  Proof.
    intros falls. induction n as [| n IH]; [cbn [process]; rewrite E_certainly; lra |].
    rewrite E_process. etransitivity; [| exact IH]. now apply E_le.
  Qed.

  (** Ville's inequality: a gambler in an unfavourable game is unlikely ever to hold more than [c]. *)
  Theorem ville (M : list X -> R) c :
    0 < c -> (forall h, 0 <= M h) -> (forall past, E[x ~ next past](M (x :: past)) <= M past) ->
    always next (M [] / c) (fun h => M h < c).
  Proof.
    intros c_pos M_nonneg falls n. set (below := so_far (fun h => M h < c)).
    (* This gambler leaves with [c] at the first chance. *)
    set (stopped := fun h => if holds (below h) then M h else c).
    assert (stopped_falls : E (process next n) stopped <= stopped []).
    { apply supermartingale_mean; intros past. unfold stopped.
      destruct (holds_spec (below past)) as [on | off].
      - etransitivity; [| apply falls]. apply E_le; intros x. case_indicators; [lra |].
        apply Rnot_lt_le. cbn in *. tauto.
      - apply E_at_most; intros x. case_indicators; [cbn in *; tauto | lra]. }
    assert (start : stopped [] <= M []).
    { unfold stopped. case_indicators; [lra |]. apply Rnot_lt_le. cbn in *. tauto. }
    assert (markov : E[h ~ process next n](c - c * indicator (below h)) <= E (process next n) stopped).
    { apply E_le; intros h. specialize (M_nonneg h). unfold stopped. case_indicators; lra. }
    rewrite E_minus, E_const, E_scale in markov. unfold likely, Pr. clear_denominators. lra.
  Qed.

  (** The form that proofs use. [score] may be any function of the history, such as a sum over the visits
      to one pair; a draw that leaves it unchanged meets the hypothesis trivially. *)
  Corollary ville_exp (score : list X -> R) L :
    score [] = 0 -> (forall past, E[x ~ next past](exp (score (x :: past) - score past)) <= 1) ->
    always next (exp (- L)) (fun h => score h < L).
  Proof.
    intros start step. eapply always_impl; [apply (ville (fun h => exp (score h)) (exp L)) | |].
    - positivity.
    - intros h. positivity.
    - intros past. rewrite (E_ext _ _ (fun x => exp (score past) * exp (score (x :: past) - score past))).
      + rewrite E_scale. transitivity (exp (score past) * 1); [monotone; apply step | lra].
      + intros x. rewrite <- exp_plus. f_equal. ring.
    - cbv beta. rewrite start, exp_0, exp_Ropp. lra.
    - intros h. apply exp_lt_inv.
  Qed.

  Corollary ville_along (f : list X -> X -> R) L :
    (forall past, E[x ~ next past](exp (f past x)) <= 1) -> always next (exp (- L)) (fun h => along f h < L).
  Proof.
    intros step. apply ville_exp; [reflexivity |]. intros past. etransitivity; [| apply (step past)].
    apply E_le; intros x. cbn [along]. apply exp_le. lra.
  Qed.
End Always.
