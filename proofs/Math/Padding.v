(** Draws that are made adaptively, and padded with fresh ones, are independent.

    Keep a stack of fresh draws for each key. To push one more draw onto a stack, and drop the one at its
    bottom, leaves its law unchanged. Push a whole log in this way, from its last entry to its first. *)
From Coq Require Import FunctionalExtensionality.
From Thesis Require Export Math.Logs.

Section Padding.
  Context {I J X : Type} (rows : list I) (columns : list J) (law : I -> J -> distr X).
  Hypotheses (rows_distinct : NoDup rows) (columns_distinct : NoDup columns).

  Definition stacks (n : I -> J -> nat) : distr (I -> J -> list X) :=
    independent (fun _ => []) rows (fun i => independent [] columns (fun j => iid (law i j) (n i j))).

  Definition with_stack (T : I -> J -> list X) i j xs := update T i (update (T i) j xs).

  Lemma with_stack_eq T i j xs i' j' :
    with_stack T i j xs i' j' = if same (i, j) (i', j') then xs else T i' j'.
  Proof. unfold with_stack, update. case_indicators; congruence. Qed.

  Lemma stacks_change n n' i j (change : X -> list X -> list X) : In i rows -> In j columns ->
    (forall i' j', (i, j) <> (i', j') -> n i' j' = n' i' j') ->
    (forall f, E[xs ~ iid (law i j) (n i j)](E[x ~ law i j](f (change x xs)))
      = E (iid (law i j) (n' i j)) f) ->
    forall f, E[T ~ stacks n](E[x ~ law i j](f (with_stack T i j (change x (T i j))))) = E (stacks n') f.
  Proof.
    intros i_in j_in others changed.
    apply (independent_change _ _ _ _ i (law i j) (fun x row => update row j (change x (row j)))); auto.
    - intros i' i_ne. apply independent_same_law; intros j' _ f. rewrite others; congruence.
    - apply independent_change; auto. intros j' j_ne f. rewrite others; congruence.
  Qed.

  Lemma stacks_sizes n :
    likely (stacks n) 0 (fun T => for_all i in rows, for_all j in columns, length (T i j) = n i j).
  Proof.
    apply (sure_entries (fun i row => for_all j in columns, length (row j) = n i j)); intros i _.
    apply (sure_entries (fun j xs => length xs = n i j)); intros j _. apply iid_length.
  Qed.

  (** Given how often each key was drawn, the outcomes under the keys are independent samples. *)
  Theorem grouped_stacks (d : distr (I * J)) n f : (forall i, In i rows) -> (forall j, In j columns) ->
    E[log ~ iid (draw k <- d; draw x <- law (fst k) (snd k);
      certainly (k, x)) n](f (fun i j => outcomes log (i, j)))
    = E[keys ~ iid d n](E (stacks (fun i j => occurrences keys (i, j))) f).
  Proof.
    intros all_rows all_columns. revert f. induction n as [| n IH]; intros f; cbn [iid].
    { rewrite !E_certainly. unfold stacks.
      rewrite (independent_same_law _ _ _ (fun _ => certainly (fun _ => [])));
        [now rewrite independent_certainly |].
      intros i _ g. rewrite E_certainly. apply independent_certainly. }
    pose (one_more T := E[k ~ d](let (i, j) := k in E[x ~ law i j](f (with_stack T i j (x :: T i j))))).
    rewrite !E_pair. etransitivity; [| etransitivity; [apply (IH one_more) |]]; unfold one_more.
    - apply E_ext; intros log. rewrite E_in_turn. apply E_ext; intros [i j]. apply E_ext; intros x.
      f_equal. extensionality i'. extensionality j'. rewrite outcomes_cons, with_stack_eq.
      case_indicators; congruence.
    - apply E_ext; intros keys. rewrite E_swap. apply E_ext; intros [i j].
      apply (stacks_change _ _ i j cons); auto.
      + intros i' j' differ. rewrite occurrences_cons. now case_indicators.
      + intros g. rewrite occurrences_cons. case_indicators; [symmetry; apply E_pair | easy].
  Qed.

  Variable n : I -> J -> nat.

  (** The first outcomes of the log under each key, followed by as many of [T] as are missing. *)
  Definition pad (log : list (I * J * X)) (T : I -> J -> list X) i j :=
    firstn (n i j) (outcomes log (i, j) ++ T i j).

  (** To pad the log with fresh draws gives nothing but fresh draws. *)
  Definition fair (d : distr (list (I * J * X))) : Prop :=
    forall f, E[log ~ d](E[T ~ stacks n](f (pad log T))) = E (stacks n) f.

  Lemma pad_filled log T i j :
    (n i j <= length (outcomes log (i, j)))%nat -> pad log T i j = firstn (n i j) (outcomes log (i, j)).
  Proof. intros filled%Nat.sub_0_le. unfold pad. now rewrite firstn_app, filled, app_nil_r. Qed.

  Lemma pad_app log log' T : pad (log ++ log') T = pad log (pad log' T).
  Proof.
    extensionality i. extensionality j. unfold pad. rewrite outcomes_app, <- app_assoc.
    rewrite 2 (firstn_app _ (outcomes log _)), firstn_firstn. do 2 f_equal. lia.
  Qed.

  Lemma stacks_short : likely (stacks n) 0 (fun T => forall i j, firstn (n i j) (T i j) = T i j).
  Proof.
    assert (no_column : likely (stacks n) 0 (fun T => for_all i in rows, forall j, ~ In j columns ->
      T i j = [])).
    { apply (sure_entries (fun i row => forall j, ~ In j columns -> row j = [])); intros i _.
      apply independent_blank. }
    apply (likely_impl (likely_and (stacks_sizes n) (likely_and no_column (independent_blank _ _ _))));
      [lra |].
    intros T (sizes & outside & no_row) i j.
    destruct (holds_spec (In i rows)) as [i_in | i_out]; [| rewrite no_row by easy; apply firstn_nil].
    destruct (holds_spec (In j columns)) as [j_in | j_out]; [| rewrite outside by easy; apply firstn_nil].
    rewrite <- sizes by easy. apply firstn_all.
  Qed.

  Lemma fair_nil : fair (certainly []).
  Proof.
    intros f. rewrite E_certainly. apply (E_ext_sure stacks_short); intros T short.
    f_equal. extensionality i. extensionality j. apply short.
  Qed.

  Lemma push_fresh i j f : In i rows -> In j columns ->
    E[x ~ law i j](E[T ~ stacks n](f (pad [(i, j, x)] T))) = E (stacks n) f.
  Proof.
    intros i_in j_in. rewrite E_swap,
      <- (stacks_change n n i j (fun x xs => firstn (n i j) (x :: xs))) with (f := f); auto.
    - apply (E_ext_sure stacks_short); intros T short. apply E_ext; intros x.
      f_equal. extensionality i'. extensionality j'. unfold pad. rewrite with_stack_eq, outcomes_cons.
      case_indicators; [now replace i' with i by congruence; replace j' with j by congruence | apply short].
    - intros g. rewrite <- (E_iid_firstn _ (n i j) (n i j).+1 g) by lia. cbn [iid]. now rewrite E_pair.
  Qed.

  (** The rest of a log may depend in any way on what came before it. *)
  Theorem fair_cons i j rest : In i rows -> In j columns -> (forall x, fair (rest x)) ->
    fair (draw x <- law i j; draw log <- rest x; certainly ((i, j, x) :: log)).
  Proof.
    intros i_in j_in rest_fair f. rewrite <- (push_fresh i j f), E_bind by easy. apply E_ext; intros x.
    rewrite E_image, <- (rest_fair x). apply E_ext; intros log. apply E_ext; intros T. now rewrite <- pad_app.
  Qed.

  Lemma fair_average {Y} (d : distr Y) next : (forall y, fair (next y)) -> fair (bind d next).
  Proof. intros each f. rewrite E_bind, (E_ext _ _ _ (fun y => each y f)). apply E_const. Qed.
End Padding.
