(** The average that Q-learning keeps of a log, its potential, and sums over the counts of visits. *)
From Thesis Require Export Definitions.Advantage Math.LearningRates Math.Visits.

Lemma sum_inverse_roots (N : nat) : \sum_(n in range 1 N) 1 / sqrt n <= 2 * sqrt N.
Proof.
  induction N as [| N IH]; [cbn; positivity |]. rewrite range_snoc, sum_app by lia. cbn [sum].
  enough (1 / sqrt N.+1 <= 2 * sqrt N.+1 - 2 * sqrt N) by lra. rewrite S_INR.
  generalize (pow2_sqrt N (pos_INR N)), (pow2_sqrt (N + 1) ltac:(positivity)); intros old new.
  clear_denominators. generalize (pow2_ge_0 (sqrt (N + 1) - sqrt N)). lra.
Qed.

Lemma sum_inverses (N : nat) x : 1 <= x -> N <= x -> \sum_(n in range 1 N) 1 / n <= 1 + ln x.
Proof.
  revert x. induction N as [| [| N] IH]; intros x x_large N_le; [generalize (ln_nonneg x); cbn; lra .. |].
  rewrite range_snoc, sum_app by lia. cbn [sum]. rewrite (S_INR N.+1) in *.
  assert (one_le : 1 <= N.+1) by (apply (le_INR 1); lia). specialize (IH _ one_le (Rle_refl _)).
  generalize (ln_le_tangent (N.+1 / (N.+1 + 1)) ltac:(positivity)), (ln_le (N.+1 + 1) x).
  rewrite ln_div by lra. replace (N.+1 / _ - 1) with (- (1 / (N.+1 + 1))) by (field; lra). lra.
Qed.

Lemma fourth_root_pos x : 0 < x -> 0 < fourth_root x.
Proof. intros x_pos. unfold fourth_root. positivity. Qed.

Lemma fourth_root_nonneg x : 0 <= fourth_root x.
Proof. apply sqrt_pos. Qed.
#[export] Hint Resolve fourth_root_pos fourth_root_nonneg : positivity.

Lemma fourth_root_square x : fourth_root x ^ 2 = sqrt x.
Proof. apply pow2_sqrt, sqrt_pos. Qed.

Lemma fourth_root_power x : 0 <= x -> fourth_root x ^ 4 = x.
Proof. intros x_nonneg. rewrite <- (pow2_sqrt x) at 2 by easy. rewrite <- fourth_root_square. ring. Qed.

Section Average.
  Context {Y : Type} (H : R).
  Hypothesis H_ge_1 : 1 <= H.
  Implicit Types (f g : list Y -> Y -> R) (log : list Y).

  (** The targets [f earlier v] of the visits, with the weights of (3.12). *)
  Definition average f log : R :=
    along (fun earlier v => eta_weight H (length earlier).+1 (length log) * f earlier v) log.

  Lemma average_cons f v log : average f (v :: log) = blend (eta H (length log).+1) (average f log) (f log v).
  Proof.
    unfold average, blend. cbn [along length]. rewrite eta_weight_new, <- along_scale by assumption. f_equal.
    apply Rle_antisym; apply along_le_on; intros earlier w before%precedes_length;
      rewrite eta_weight_old by assumption; lra.
  Qed.

  Lemma eta_weights N : weights (fun n => eta_weight H n N) (2 * H / N) N.
  Proof. intros n n_range. split; [now apply eta_weight_nonneg | now apply eta_weight_le]. Qed.

  Lemma average_le f g log :
    (forall earlier v, precedes (v :: earlier) log -> f earlier v <= g earlier v) ->
    average f log <= average g log.
  Proof. intros below. apply along_le_on; intros. apply Rmult_le_compat_l; auto using eta_weight_nonneg. Qed.

  Lemma average_ext f g log : (forall earlier v, f earlier v = g earlier v) -> average f log = average g log.
  Proof. intros equal. apply along_ext; intros. now rewrite equal. Qed.

  Lemma average_plus f g log : average (fun l v => f l v + g l v) log = average f log + average g log.
  Proof. unfold average. rewrite <- along_plus. apply along_ext; intros; ring. Qed.

  Lemma average_minus f g log : average (fun l v => f l v - g l v) log = average f log - average g log.
  Proof. unfold average. rewrite <- along_minus. apply along_ext; intros; ring. Qed.

  Lemma average_scale c f log : average (fun l v => c * f l v) log = c * average f log.
  Proof. unfold average. rewrite <- along_scale. apply along_ext; intros; ring. Qed.

  Lemma average_count (x : nat -> R) log :
    average (fun l _ => x (length l).+1) log
    = \sum_(n in range 1 (length log)) eta_weight H n (length log) * x n.
  Proof. apply (along_count (fun n => eta_weight H n (length log) * x n)). Qed.

  Lemma average_const c log : (1 <= length log)%nat -> average (fun _ _ => c) log = c.
  Proof.
    intros visited. etransitivity; [apply (weighted_const (fun n => eta_weight H n (length log)) c log) |].
    rewrite eta_weights_total by assumption. ring.
  Qed.

  Lemma average_nonneg f log :
    (forall earlier v, precedes (v :: earlier) log -> 0 <= f earlier v) -> 0 <= average f log.
  Proof.
    intros nonneg. rewrite <- (Rmult_0_l (average f log)), <- average_scale at 1.
    apply average_le; intros earlier v before%nonneg. lra.
  Qed.

  Lemma average_inverses c log : 0 <= c -> (1 <= length log)%nat ->
    average (fun l _ => c / (length l).+1) log <= 2 * c / #|log|.
  Proof.
    intros c_nonneg visited. rewrite (average_count (fun n => c / n)).
    rewrite (sum_ext _ _ (fun n => c * (eta_weight H n (length log) / Rpower n 1))), sum_scale.
    2: { intros n [n_pos _]%in_range. rewrite Rpower_1 by positivity. lra. }
    etransitivity; [apply Rmult_le_compat_l, eta_powers_upper; auto; lra |]. rewrite Rpower_1 by positivity.
    clear_denominators. assert (0 <= c * (H - 1) * #|log|) by positivity. lra.
  Qed.

  (** An estimate that starts anywhere, and is moved to each target in turn, is their average. *)
  Lemma unroll (x : list Y -> R) f :
    (forall v log, x (v :: log) = blend (eta H (length log).+1) (x log) (f log v)) ->
    forall log, (1 <= length log)%nat -> x log = average f log.
  Proof.
    intros step. induction log as [| v [| w log] IH]; cbn [length]; intros visited; [lia | |];
      rewrite step, average_cons.
    - unfold blend. cbn [length]. rewrite eta_1 by assumption. ring.
    - rewrite IH by (cbn; lia). reflexivity.
  Qed.

  (** The potential [(H + n) / H * x] pays for each use of the estimate, and each target feeds it [1 + 1 /
      H]. *)
  Theorem potential (x : list Y -> R) f :
    (forall v log, x (v :: log) = blend (eta H (length log).+1) (x log) (f log v)) ->
    forall log, along (fun l _ => x l) log + (H + #|log|) / H * x log = x [] + (1 + 1 / H) * along f log.
  Proof.
    intros step. induction log as [| v log IH]; cbn [along]; [cbn; field; lra |].
    rewrite (Rmult_plus_distr_l _ (along f log)), <- Rplus_assoc, <- IH, step, size_cons.
    unfold blend, eta. rewrite S_INR. field. positivity.
  Qed.
End Average.
