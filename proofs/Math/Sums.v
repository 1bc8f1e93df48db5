(** Sums, ranges and maximisers. *)
From Thesis Require Export Math.Numbers.

Section Sums.
  Context {X : Type}.
  Implicit Types (xs : list X) (f g : X -> R).

  Lemma sum_le xs f g : (for_all x in xs, f x <= g x) -> sum xs f <= sum xs g.
  Proof. induction xs as [| x xs IH]; cbn; intros f_le_g; [lra | apply Rplus_le_compat; auto]. Qed.

  Lemma sum_ext xs f g : (for_all x in xs, f x = g x) -> sum xs f = sum xs g.
  Proof. intros f_eq_g. apply Rle_antisym; apply sum_le; intros x ->%f_eq_g; lra. Qed.

  Lemma sum_plus xs f g : \sum_(x in xs) (f x + g x) = sum xs f + sum xs g.
  Proof. induction xs as [| x xs IH]; cbn; lra. Qed.

  Lemma sum_scale xs c f : \sum_(x in xs) c * f x = c * sum xs f.
  Proof. induction xs as [| x xs IH]; cbn; [| rewrite IH]; ring. Qed.

  Lemma sum_const xs c : \sum_(x in xs) c = #|xs| * c.
  Proof. induction xs as [| x xs IH]; cbn [sum length]; [cbn | rewrite S_INR, IH]; ring. Qed.

  Lemma sum_app xs ys f : sum (xs ++ ys) f = sum xs f + sum ys f.
  Proof. induction xs as [| x xs IH]; cbn; lra. Qed.

  Lemma sum_map {Y} (g : Y -> X) ys f : sum (map g ys) f = \sum_(y in ys) f (g y).
  Proof. induction ys as [| y ys IH]; cbn; lra. Qed.

  Lemma sum_flat_map {Y} (g : Y -> list X) ys f : sum (flat_map g ys) f = \sum_(y in ys) sum (g y) f.
  Proof. induction ys as [| y ys IH]; cbn; rewrite ?sum_app; lra. Qed.

  Lemma sum_minus xs f g : \sum_(x in xs) (f x - g x) = sum xs f - sum xs g.
  Proof. induction xs as [| x xs IH]; cbn; lra. Qed.

  Lemma sum_nonneg xs f : (for_all x in xs, 0 <= f x) -> 0 <= sum xs f.
  Proof. intros f_nonneg%sum_le. rewrite sum_const in f_nonneg. lra. Qed.

  Lemma term_le_sum xs f x : (for_all y in xs, 0 <= f y) -> In x xs -> f x <= sum xs f.
  Proof.
    intros f_nonneg (before & after & ->)%in_split. rewrite sum_app. cbn.
    enough (0 <= sum before f /\ 0 <= sum after f) by lra.
    split; apply sum_nonneg; auto using in_or_app, in_cons.
  Qed.

  Lemma size_pos x xs : 0 < #|x :: xs|.
  Proof. apply lt_0_INR, Nat.lt_0_succ. Qed.
End Sums.

Lemma sum_swap {X Y} (xs : list X) (ys : list Y) f :
  \sum_(x in xs) \sum_(y in ys) f x y = \sum_(y in ys) \sum_(x in xs) f x y.
Proof. induction xs as [| x xs IH]; cbn; [rewrite sum_const; ring | now rewrite sum_plus, IH]. Qed.

Lemma sum_list_prod {X Y} (xs : list X) (ys : list Y) f :
  sum (list_prod xs ys) f = \sum_(x in xs) \sum_(y in ys) f (x, y).
Proof. induction xs as [| x xs IH]; cbn; [reflexivity | now rewrite sum_app, sum_map, IH]. Qed.

Lemma sum_zero {X} (xs : list X) f : (for_all x in xs, f x = 0) -> sum xs f = 0.
Proof. intros zero. rewrite (sum_ext _ _ _ zero), sum_const. ring. Qed.

Lemma size_pairs {X Y} (xs : list X) (ys : list Y) : #|list_prod xs ys| = #|xs| * #|ys|.
Proof. rewrite <- (Rmult_1_r #|list_prod xs ys|), <- sum_const, sum_list_prod, !sum_const. ring. Qed.

Lemma sum_of_counts {X} (xs : list X) (f : X -> R) : (forall x, exists n : nat, f x = n) -> exists n :
  nat, sum xs f = n.
Proof.
  intros counts. induction xs as [| x xs [n IH]]; [now exists 0%nat |].
  destruct (counts x) as [m m_eq]. exists (m + n)%nat. rewrite plus_INR. cbn. lra.
Qed.

Lemma card_ge_1 (X : finite) : 1 <= #|X|.
Proof. apply (le_INR 1). cbn. lia. Qed.

Lemma card_pos (X : finite) : 0 < #|X|.
Proof. apply size_pos. Qed.

Lemma size_two : #|two| = 2.
Proof. cbn. lra. Qed.

Lemma only_element (S : finite) : #|S| < 2 -> forall x y : S, x = y.
Proof.
  intros small x y. generalize (complete S x), (complete S y). unfold elements in small.
  destruct (others S) as [| z rest]; [now intros [<- | []] [<- | []] |].
  cbn [length] in small. rewrite !S_INR in small. generalize (pos_INR (length rest)). lra.
Qed.
#[export] Hint Resolve size_pos card_pos : positivity.

Lemma in_range a b i : In i (range a b) <-> (a <= i <= b)%nat.
Proof. unfold range. rewrite in_seq. lia. Qed.

Lemma range_cons a b : (a <= b)%nat -> range a b = a :: range a.+1 b.
Proof. intros a_le_b. unfold range. now rewrite (Nat.sub_succ_l a b a_le_b). Qed.

Lemma range_nil a b : (b < a)%nat -> range a b = [].
Proof. intros b_lt_a. unfold range. now replace (b.+1 - a)%nat with 0%nat by lia. Qed.

Lemma range_snoc a b : (a <= b.+1)%nat -> range a b.+1 = range a b ++ [b.+1].
Proof. intros a_le. unfold range. rewrite Nat.sub_succ_l, seq_S by lia. do 2 f_equal. lia. Qed.

Lemma size_range (n : nat) : #|range 1 n| = n.
Proof.
  induction n as [| n IH]; [reflexivity |].
  rewrite <- (Rmult_1_r #|_|), <- sum_const, range_snoc, sum_app, sum_const, IH, S_INR by lia. cbn. ring.
Qed.

Lemma sum_from (f : nat -> R) n last : (1 <= n)%nat -> (for_all i in range 1 last, 0 <= f i) ->
  sum (range n last) f <= sum (range 1 last) f.
Proof.
  intros n_pos nonneg. induction n_pos as [| n n_pos IH]; [lra |]. etransitivity; [| exact IH].
  destruct (le_lt_dec n last); [| rewrite !range_nil by lia; lra].
  rewrite (range_cons n) by easy. cbn [sum]. enough (0 <= f n) by lra. apply nonneg, in_range. lia.
Qed.

(** Dynamic programming is analysed from the last step to the first. *)
Lemma downward_ind (H : nat) (P : nat -> Prop) :
  P H.+1 -> (for_all h in range 1 H, P h.+1 -> P h) -> forall h, (1 <= h <= H.+1)%nat -> P h.
Proof.
  intros base step h. remember (H.+1 - h)%nat as togo eqn:togo_eq. revert h togo_eq.
  induction togo as [| togo IH]; intros h togo_eq h_range.
  - now replace h with H.+1 by lia.
  - apply step; [apply in_range | apply IH]; lia.
Qed.

Lemma argmax_spec {X : finite} (f : X -> R) x : f x <= f (argmax f).
Proof.
  unfold argmax. generalize (first X), (complete X x). revert x.
  induction (others X) as [| y ys IH]; cbn [fold_left]; intros x best x_in.
  - destruct x_in as [-> | []]. lra.
  - destruct x_in as [-> | [-> | x_in]]; [| | apply IH; now right].
    all: etransitivity; [| apply IH; now left]; destruct Rle_dec; lra.
Qed.

Section Extremes.
  Context {X : finite}.
  Implicit Types f : X -> R.

  Lemma le_maximum f x : f x <= maximum f.
  Proof. apply argmax_spec. Qed.

  Lemma maximum_le f c : (forall x, f x <= c) -> maximum f <= c.
  Proof. intros f_le. apply f_le. Qed.

  Lemma minimum_le f x : minimum f <= f x.
  Proof. unfold minimum. generalize (le_maximum (fun y => - f y) x). lra. Qed.

  Lemma minimum_attained f : exists x, minimum f = f x.
  Proof. eexists. apply Ropp_involutive. Qed.

  Lemma le_minimum f c : (forall x, c <= f x) -> c <= minimum f.
  Proof. now destruct (minimum_attained f) as [x ->]. Qed.

  Lemma norm_range f x : - norm f <= f x <= norm f.
  Proof. apply Rabs_le_iff, (le_maximum (fun y => Rabs (f y))). Qed.

  Lemma norm_le f c : (forall x, - c <= f x <= c) -> norm f <= c.
  Proof. intros f_range. apply maximum_le; intros x. now apply Rabs_le_iff. Qed.

  Lemma norm_nonneg f : 0 <= norm f.
  Proof. apply Rabs_pos. Qed.
End Extremes.
#[export] Hint Resolve norm_nonneg : positivity.
