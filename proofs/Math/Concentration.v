(** Independent draws: the inequalities of Hoeffding, Bernstein and Chernoff, with their classical constants.
    Each fails with probability [exp (- L)] on each side. *)
From Thesis Require Export Math.Martingale.

Section Totals.
  Context {X : Type} (d : distr X) (n : nat).
  Implicit Types f : X -> R.

  Lemma always_iid {risk P} :
    always (fun _ => d) risk P -> likely (iid d n) risk (fun xs => length xs = n /\ P xs).
  Proof. rewrite iid_is_process. apply always_at. Qed.

  Lemma drift_iid f xs : drift (fun _ => d) (fun _ => f) xs = #|xs| * E d f.
  Proof. unfold drift, variance. now rewrite along_const. Qed.

  Lemma variance_iid f xs : variance (fun _ => d) (fun _ => f) xs = #|xs| * Var d f.
  Proof. unfold drift, variance. now rewrite along_const. Qed.

  Lemma noise_iid f xs : noise (fun _ => d) (fun _ => f) xs = sum xs f - #|xs| * E d f.
  Proof. unfold noise. now rewrite along_sum, drift_iid. Qed.

  Theorem hoeffding_sum f a b L :
    (forall x, a <= f x <= b) ->
    likely (iid d n) (exp (- L)) (fun xs => sum xs f - n * E d f <= (b - a) * sqrt (n * L / 2)).
  Proof.
    intros f_range. assert (a_le_b : a <= b) by (generalize (E_range d f_range); lra).
    apply (likely_impl (always_iid (azuma _ (fun _ => f) a b n L a_le_b (fun _ => f_range)))); [lra |].
    intros xs [size small]. rewrite noise_iid, size in small. auto.
  Qed.

  Theorem bernstein_sum f b v L :
    (forall x, f x - E d f <= b) -> Var d f <= v ->
    likely (iid d n) (exp (- L)) (fun xs => sum xs f - n * E d f <= sqrt (2 * (n * v) * L) + b / 3 * L).
  Proof.
    intros f_le Var_le. assert (b_nonneg : 0 <= b).
    { generalize (E_at_most d _ _ f_le). rewrite E_minus, E_const. lra. }
    apply (likely_impl (always_iid (freedman _ (fun _ => f) b (n * v) L b_nonneg (fun _ => f_le)))); [lra |].
    intros xs [size small]. rewrite noise_iid, variance_iid, size in small. apply small. monotone.
  Qed.

  (** For a binomial count, [f] is an indicator. *)
  Theorem chernoff_lower f e :
    0 < e -> (forall x, 0 <= f x <= 1) ->
    likely (iid d n) (exp (- (e ^ 2 * (n * E d f) / 2))) (fun xs => (1 - e) * (n * E d f) < sum xs f).
  Proof.
    intros e_pos f_range. set (L := e ^ 2 * _ / 2). assert (u_pos : 0 < 1 / e) by positivity.
    apply (likely_impl (always_iid (drift_le_sum _ (fun _ => f) 1 _ L u_pos (fun _ => f_range)))); [lra |].
    intros xs [size small]. rewrite along_sum, drift_iid, size in small.
    replace (_ + _ * L) with (e * (n * E d f)) in small by (unfold L; field; lra). lra.
  Qed.

  Theorem chernoff_upper f e :
    0 < e -> (forall x, 0 <= f x <= 1) ->
    likely (iid d n) (exp (- (e ^ 2 * (n * E d f) / (2 + 2 * e / 3)))) (fun xs =>
      sum xs f < (1 + e) * (n * E d f)).
  Proof.
    intros e_pos f_range. set (L := e ^ 2 * _ / _). assert (u_pos : 0 < 1 / e) by positivity.
    apply (likely_impl (always_iid (sum_le_drift _ (fun _ => f) 1 _ L Rle_0_1 u_pos (fun _ => f_range))));
      [lra |].
    intros xs [size small]. rewrite along_sum, drift_iid, size in small.
    replace (_ + _ * L) with (e * (n * E d f)) in small by (unfold L; field; lra). lra.
  Qed.
End Totals.

Section Means.
  Context {X : finite} (d : distr X) (n : nat).
  Hypothesis n_pos : 0 < n.
  Implicit Types f : X -> R.

  Lemma mean_of_sum {f risk c} bound :
    likely (iid d n) risk (fun xs => sum xs f - n * E d f <= c) -> c = n * bound ->
    likely (iid d n) risk (fun xs => E (empirical xs) f - E d f <= bound).
  Proof.
    intros total ->. apply (likely_impl (likely_and (iid_length d n) total)); [lra |]. intros xs [size small].
    rewrite sum_empirical, size in small. nra.
  Qed.

  Lemma count_under_root y : n * sqrt y = sqrt (n ^ 2 * y).
  Proof. now rewrite sqrt_mult_alt, sqrt_pow2 by positivity. Qed.

  Theorem hoeffding_upper f a b L :
    (forall x, a <= f x <= b) ->
    likely (iid d n) (exp (- L)) (fun xs => E (empirical xs) f - E d f <= (b - a) * sqrt (L / (2 * n))).
  Proof.
    intros f_range. apply (mean_of_sum _ (hoeffding_sum d n f a b L f_range)).
    replace (n * L / 2) with (n ^ 2 * (L / (2 * n))) by (field; lra). rewrite <- count_under_root. ring.
  Qed.

  Theorem hoeffding_lower f a b L :
    (forall x, a <= f x <= b) ->
    likely (iid d n) (exp (- L)) (fun xs => E d f - E (empirical xs) f <= (b - a) * sqrt (L / (2 * n))).
  Proof.
    intros f_range. eapply likely_impl; [apply (hoeffding_upper (fun x => - f x) (- b) (- a) L) | lra |].
    - intros x. specialize (f_range x). lra.
    - intros xs. cbv beta. rewrite !E_opposite. lra.
  Qed.

  Theorem hoeffding_abs f a b L :
    (forall x, a <= f x <= b) ->
    likely (iid d n) (2 * exp (- L)) (fun xs =>
      Rabs (E (empirical xs) f - E d f) <= (b - a) * sqrt (L / (2 * n))).
  Proof.
    intros f_range.
    apply (likely_impl (likely_and (hoeffding_upper f a b L f_range) (hoeffding_lower f a b L f_range)));
      [lra |].
    intros xs. rewrite Rabs_le_iff. lra.
  Qed.

  Theorem bernstein_upper f b v L :
    (forall x, f x - E d f <= b) -> Var d f <= v ->
    likely (iid d n) (exp (- L)) (fun xs =>
      E (empirical xs) f - E d f <= sqrt (2 * v * L / n) + b * L / (3 * n)).
  Proof.
    intros f_le Var_le. apply (mean_of_sum _ (bernstein_sum d n f b v L f_le Var_le)).
    replace (2 * (n * v) * L) with (n ^ 2 * (2 * v * L / n)) by (field; lra).
    rewrite <- count_under_root. field. lra.
  Qed.

  Theorem bernstein_lower f b v L :
    (forall x, E d f - f x <= b) -> Var d f <= v ->
    likely (iid d n) (exp (- L)) (fun xs =>
      E d f - E (empirical xs) f <= sqrt (2 * v * L / n) + b * L / (3 * n)).
  Proof.
    intros le_f Var_le. eapply likely_impl; [apply (bernstein_upper (fun x => - f x) b v L) | lra |].
    - intros x. specialize (le_f x). rewrite E_opposite. lra.
    - now rewrite Var_opposite.
    - intros xs. cbv beta. rewrite !E_opposite. lra.
  Qed.

  Theorem bernstein_abs f b v L :
    (forall x, Rabs (f x - E d f) <= b) -> Var d f <= v ->
    likely (iid d n) (2 * exp (- L)) (fun xs =>
      Rabs (E (empirical xs) f - E d f) <= sqrt (2 * v * L / n) + b * L / (3 * n)).
  Proof.
    intros f_close Var_le. eapply likely_impl.
    - eapply likely_and; [apply (bernstein_upper f b v L) | apply (bernstein_lower f b v L)]; auto.
      all: intros x; generalize (f_close x); rewrite Rabs_le_iff; lra.
    - lra.
    - intros xs. cbv beta. rewrite Rabs_le_iff. lra.
  Qed.
End Means.

(** The hypothesis of [bernstein_abs] and [freedman_abs], from a range. *)
Lemma distance_from_mean {X} (d : distr X) f a b :
  (forall x, a <= f x <= b) -> forall x, Rabs (f x - E d f) <= b - a.
Proof. intros f_range x. apply Rabs_le_iff. generalize (f_range x), (E_range d f_range). lra. Qed.
