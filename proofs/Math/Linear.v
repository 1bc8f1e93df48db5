(** Inner products, mixtures of the anchors' rows, and fresh batches. *)
From Thesis Require Export Definitions.PPQ Math.Discounted Math.Laws.

Section Dot.
  Context {K : finite}.
  Implicit Types u v w : K -> R.

  Lemma dot_ext u v w : (forall k, v k = w k) -> dot u v = dot u w.
  Proof. intros equal. apply sum_ext; intros k _. now rewrite equal. Qed.

  Lemma dot_le u v w : (forall k, 0 <= u k) -> (forall k, v k <= w k) -> dot u v <= dot u w.
  Proof. intros u_nonneg below. apply sum_le; intros k _. now apply Rmult_le_compat_l. Qed.

  Lemma dot_combine u a v b w : dot u (fun k => a * v k + b * w k) = a * dot u v + b * dot u w.
  Proof. unfold dot. rewrite <- !sum_scale, <- sum_plus. apply sum_ext; intros; ring. Qed.

  Lemma dot_minus u v w : dot u (fun k => v k - w k) = dot u v - dot u w.
  Proof. unfold dot. rewrite <- sum_minus. apply sum_ext; intros; ring. Qed.

  Lemma dot_const u c : dot u (fun _ => c) = c * sum K u.
  Proof. rewrite <- sum_scale. apply sum_ext; intros; ring. Qed.

  Lemma dot_affine u a v b : sum K u = 1 -> dot u (fun k => a * v k + b) = a * dot u v + b.
  Proof.
    intros total.
    rewrite (dot_ext _ _ (fun k => a * v k + 1 * b)), dot_combine, dot_const, total; intros; ring.
  Qed.

  Lemma holder u w size c : \sum_(k in K) Rabs (u k) <= size -> (forall k, Rabs (w k) <= c) ->
    Rabs (dot u w) <= size * c.
  Proof.
    intros u_small w_small.
    assert (c_nonneg : 0 <= c) by (etransitivity; [apply Rabs_pos | apply (w_small (first K))]).
    transitivity (c * \sum_(k in K) Rabs (u k)); [| nra]. clear u_small. unfold dot.
    induction (elements K) as [| k rest IH]; cbn [sum]; [rewrite Rabs_R0; lra |].
    etransitivity; [apply Rabs_triang |]. rewrite Rabs_mult. generalize (w_small k), (Rabs_pos (u k)). nra.
  Qed.

  Lemma dot_assoc {J : finite} u (m : K -> J -> R) (w : J -> R) :
    dot (fun j => dot u (fun k => m k j)) w = dot u (fun k => dot (m k) w).
  Proof.
    transitivity (\sum_(j in J) \sum_(k in K) u k * (m k j * w j)).
    - apply sum_ext; intros j _. unfold dot. rewrite Rmult_comm, <- sum_scale. apply sum_ext; intros; ring.
    - rewrite sum_swap. apply sum_ext; intros k _. apply sum_scale.
  Qed.

  Lemma dot_ext_left u v w : (forall k, u k = v k) -> dot u w = dot v w.
  Proof. intros equal. apply sum_ext; intros k _. now rewrite equal. Qed.

  Lemma E_as_dot (d : distr K) w : E d w = dot d w.
  Proof. apply E_as_sum. Qed.
End Dot.

Lemma linear_mean {S A K : finite} (phi : S -> A -> K -> R) P V :
  linear_in phi P -> exists w, forall s a, E (P s a) V = dot (phi s a) w.
Proof.
  intros [psi factors]. exists (fun k => dot (fun s' => psi s' k) V). intros s a.
  rewrite E_as_dot, <- dot_assoc. apply dot_ext_left, factors.
Qed.

Lemma horizon_facts gamma : 0 <= gamma < 1 -> 1 <= 1 / (1 - gamma) /\ 1 / (1 - gamma) * (1 - gamma) = 1.
Proof. intros gamma_range. split; [clear_denominators | field]; lra. Qed.

Section Anchored.
  Context {S A K : finite} {gamma : R} (X : anchored S A K gamma).

  Lemma linear_mixes P V s a : linear_in (features X) P ->
    E (P s a) V = dot (weights X s a) (fun k => E (P (fst (anchor X k)) (snd (anchor X k))) V).
  Proof.
    intros P_linear. destruct (linear_mean _ P V P_linear) as [w mean].
    rewrite mean, (dot_ext_left _ _ w (represented _ _ _ _ X s a)), dot_assoc. apply dot_ext; intros k.
    now rewrite mean.
  Qed.

  Lemma convex_mixes V s a : convex_linear X ->
    E (kernel (model X) s a) V = dot (weights X s a) (fun k => E (anchor_row X k) V).
  Proof. intros [P_linear _]. now apply linear_mixes. Qed.

  Lemma clipped_range x : 0 <= clipped (known X) x <= 1 / (1 - gamma).
  Proof.
    destruct (horizon_facts _ (discount_range (model X))) as [H_large _]. unfold clipped.
    cbn [known_gamma known].
    unfold Rmax, Rmin. repeat destruct (Rle_dec _ _); lra.
  Qed.

  (** Clipping moves a number no further from any point of [[0, H]], on either side. *)
  Lemma clipped_between x y below above : 0 <= y <= 1 / (1 - gamma) -> 0 <= below -> 0 <= above ->
    y - below <= x <= y + above -> y - below <= clipped (known X) x <= y + above.
  Proof. unfold clipped. cbn [known_gamma known]. unfold Rmax, Rmin. repeat destruct (Rle_dec _ _); lra. Qed.

  Lemma clipped_close x y c :
    0 <= y <= 1 / (1 - gamma) -> Rabs (x - y) <= c -> Rabs (clipped (known X) x - y) <= c.
  Proof. rewrite !Rabs_le_iff. intros y_range close. generalize (clipped_between x y c c). lra. Qed.

  Lemma batch_likely m risk (P : K -> list S -> Prop) :
    (forall k, likely (iid (anchor_row X k) m) risk (P k)) ->
    likely (batch X m) (#|K| * risk) (fun D => forall k, P k (D k)).
  Proof.
    intros each. apply (likely_impl (likely_entries (fun _ => risk) P (fun k _ => each k))).
    - rewrite sum_const. lra.
    - intros D all k. apply all, complete.
  Qed.
End Anchored.

(** An invariant that each fresh draw breaks with probability at most [risk]. *)
Lemma iid_invariant {Y} (d : distr Y) risk (P : list Y -> Prop) (n : nat) :
  0 <= risk -> P [] ->
  (forall past, (length past < n)%nat -> P past -> likely d risk (fun y => P (y :: past))) ->
  likely (iid d n) (n * risk) (fun ys => length ys = n /\ P ys).
Proof.
  intros risk_nonneg start. induction n as [| n IH]; intros step.
  - rewrite Rmult_0_l. now apply likely_certainly.
  - rewrite S_INR, Rmult_plus_distr_r, Rmult_1_l. apply (likely_bind risk _ (IH ltac:(auto))); [easy |].
    intros past [size holds]. apply likely_image, (likely_impl (step past ltac:(lia) holds)); [lra |].
    cbn. auto.
Qed.
