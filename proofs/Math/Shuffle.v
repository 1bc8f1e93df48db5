(** Shuffling independent draws is the same as drawing them in a shuffled order. *)
From Thesis Require Export Math.Logs.

Lemma shuffle_sums {X} (xs : list X) : likely (shuffle xs) 0 (fun ys => forall f, sum ys f = sum xs f).
Proof.
  induction xs as [| x xs IH]; cbn [shuffle]; [now apply likely_certainly |].
  apply (likely_after _ IH); intros ys same_sums. apply likely_average; intros place.
  apply likely_certainly; intros f. cbn [sum]. rewrite <- same_sums.
  rewrite <- (firstn_skipn place ys) at 3. rewrite !sum_app. cbn. ring.
Qed.

Section Each.
  Context {X Y : Type} (next : X -> distr Y).

  (** One independent draw from [next x] for each [x] of the list. *)
  Fixpoint each (xs : list X) : distr (list Y) :=
    match xs with
    | [] => certainly []
    | x :: rest => draw y <- next x; draw ys <- each rest; certainly (y :: ys)
    end.

  Lemma each_length xs : likely (each xs) 0 (fun ys => length ys = length xs).
  Proof.
    induction xs as [| x xs IH]; cbn [each]; [now apply likely_certainly |].
    apply likely_average; intros y. apply likely_image, (likely_impl IH); cbn; [lra | congruence].
  Qed.

  Lemma iid_bind d n f : E (iid (bind d next) n) f = E[xs ~ iid d n](E (each xs) f).
  Proof.
    revert f. induction n as [| n IH]; intros f; cbn [iid];
      [now rewrite 2 E_certainly; cbn [each]; rewrite E_certainly |].
    rewrite !E_pair, IH. apply E_ext; intros xs. rewrite E_swap, E_bind. apply E_ext; intros x.
    symmetry. apply E_pair.
  Qed.

  Lemma each_insert x place : forall xs f,
    E (each (firstn place xs ++ x :: skipn place xs)) f
    = E[y ~ next x](E[ys ~ each xs](f (firstn place ys ++ y :: skipn place ys))).
  Proof.
    induction place as [| place IH]; intros xs f; [apply E_pair |].
    destruct xs as [| x' xs]; cbn [firstn skipn app each]; rewrite E_pair.
    - apply E_ext; intros y. now rewrite !E_certainly.
    - rewrite (E_ext _ _ _ (fun y' => IH xs (fun ys => f (y' :: ys)))), E_swap.
      apply E_ext; intros y. now rewrite E_pair.
  Qed.

  Theorem shuffle_each xs :
    forall f, E[ys ~ each xs](E (shuffle ys) f) = E[order ~ shuffle xs](E (each order) f).
  Proof.
    induction xs as [| x xs IH]; intros f; cbn [each shuffle]; [now rewrite 2 E_certainly |].
    set (places := uniform 0%nat (range 1 (length xs))). rewrite !E_pair.
    pose (inserted y ys := E[place ~ places](f (firstn place ys ++ y :: skipn place ys))).
    transitivity E[y ~ next x](E[order ~ shuffle xs](E (each order) (inserted y))).
    - apply E_ext; intros y. rewrite <- IH. apply (E_ext_sure (each_length xs)); intros ys size.
      cbn [shuffle]. now rewrite E_pair, size.
    - rewrite E_swap. apply E_ext; intros order.
      rewrite (E_ext places _ _ (fun place => each_insert x place order f)).
      rewrite (E_swap places). apply E_ext; intros y. apply E_swap.
  Qed.
End Each.
