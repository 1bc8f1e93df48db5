(** The weights of Q-learning, for any real [H >= 1]. Every fact follows from what one more visit does. *)
From Thesis Require Export Definitions.LearningRates Math.Sums.

Lemma Rpower_pos x a : 0 < Rpower x a.
Proof. apply exp_pos. Qed.
#[export] Hint Resolve Rpower_pos : positivity.

Section Weights.
  Variable H : R.
  Hypothesis H_ge_1 : 1 <= H.

  Lemma eta_pos n : 0 < eta H n.
  Proof. unfold eta. positivity. Qed.

  Lemma eta_1 : eta H 1 = 1.
  Proof. unfold eta. cbn. field. lra. Qed.

  Lemma one_minus_eta (N : nat) : 1 - eta H N.+1 = N / (H + N + 1).
  Proof. unfold eta. rewrite S_INR. field. positivity. Qed.

  Lemma eta_le (N : nat) : (1 <= N)%nat -> eta H N <= 2 * H / N.
  Proof. intros N_pos%lt_0_INR. unfold eta. clear_denominators. nra. Qed.

  Lemma eta_weight_early n N : (N < n)%nat -> eta_weight H n N = 0.
  Proof. unfold eta_weight. now intros ->%Nat.ltb_lt. Qed.

  Lemma eta_weight_new N : eta_weight H N.+1 N.+1 = eta H N.+1.
  Proof. unfold eta_weight. rewrite Nat.ltb_irrefl, range_nil by lia. cbn [Nat.eqb map fold_right]. ring. Qed.

  Lemma eta_weight_old n N : (n <= N)%nat -> eta_weight H n N.+1 = (1 - eta H N.+1) * eta_weight H n N.
  Proof.
    intros n_le. unfold eta_weight. rewrite !(proj2 (Nat.ltb_ge _ _)), range_snoc, map_app by lia.
    assert (last_factor : forall xs x, fold_right Rmult 1 (xs ++ [x]) = x * fold_right Rmult 1 xs).
    { intros xs x. induction xs as [| y ys IH]; cbn; [| rewrite IH]; ring. }
    cbn [map]. rewrite last_factor. destruct (Nat.eqb n 0); ring.
  Qed.

  Lemma eta_weight_start N : eta_weight H 0 N = if Nat.eqb N 0 then 1 else 0.
  Proof.
    induction N as [| N IH]; [reflexivity |]. rewrite eta_weight_old, IH by lia.
    destruct N; cbn [Nat.eqb]; rewrite ?eta_1; ring.
  Qed.

  Lemma eta_weight_range n N : (1 <= n)%nat -> 0 <= eta_weight H n N <= eta H N.
  Proof.
    intros n_pos. destruct (le_lt_dec n N) as [n_le | early].
    2: { rewrite eta_weight_early by easy. generalize (eta_pos N). lra. }
    induction n_le as [| N n_le IH].
    - destruct n as [| n]; [lia |]. rewrite eta_weight_new. generalize (eta_pos n.+1). lra.
    - rewrite eta_weight_old, one_minus_eta by easy. split; [positivity |].
      transitivity (N / (H + N + 1) * eta H N); [monotone |]. unfold eta. rewrite S_INR.
      replace (_ * (_ / _)) with (N / (H + N) * ((H + 1) / (H + (N + 1)))) by (field; positivity).
      rewrite <- (Rmult_1_l ((H + 1) / _)) at 2. pose proof (pos_INR N) as N_nonneg. monotone.
      clear_denominators. lra.
  Qed.

  Lemma eta_weight_nonneg n N : 0 <= eta_weight H n N.
  Proof. destruct n; [rewrite eta_weight_start; destruct Nat.eqb; lra | apply eta_weight_range; lia]. Qed.
  #[local] Hint Resolve eta_weight_nonneg : positivity.

  Lemma eta_weight_le n (N : nat) : (1 <= n <= N)%nat -> eta_weight H n N <= 2 * H / N.
  Proof. intros n_range. transitivity (eta H N); [apply eta_weight_range | apply eta_le]; lia. Qed.

  (** The weighted sum obeys the update rule of Q-learning. *)
  Lemma eta_average_step N (x : nat -> R) :
    \sum_(n in range 1 N.+1) eta_weight H n N.+1 * x n
    = (1 - eta H N.+1) * (\sum_(n in range 1 N) eta_weight H n N * x n) + eta H N.+1 * x N.+1.
  Proof.
    rewrite range_snoc, sum_app, <- sum_scale by lia. cbn [sum]. rewrite eta_weight_new, Rplus_0_r. f_equal.
    apply sum_ext; intros n n_in%in_range. rewrite eta_weight_old by lia. ring.
  Qed.

  Lemma eta_weights_total N : (1 <= N)%nat -> \sum_(n in range 1 N) eta_weight H n N = 1.
  Proof.
    rewrite (sum_ext _ _ (fun n => eta_weight H n N * 1)) by (intros; ring).
    induction 1 as [| N _ IH]; rewrite (eta_average_step _ (fun _ => 1)); [rewrite eta_1 | rewrite IH]; ring.
  Qed.

  Lemma eta_powers_lower a (N : nat) :
    0 <= a -> (1 <= N)%nat -> 1 / Rpower N a <= \sum_(n in range 1 N) eta_weight H n N / Rpower n a.
  Proof.
    intros a_nonneg N_pos. transitivity (\sum_(n in range 1 N) / Rpower N a * eta_weight H n N).
    - rewrite sum_scale, eta_weights_total by easy. lra.
    - apply sum_le; intros n [n_pos%lt_0_INR n_le%le_INR]%in_range.
      transitivity (eta_weight H n N / Rpower N a); monotone. apply Rle_Rpower_l; lra.
  Qed.

  Lemma eta_powers_upper a (N : nat) :
    a <= 1 -> (1 <= N)%nat -> \sum_(n in range 1 N) eta_weight H n N / Rpower n a <= (1 + 1 / H) / Rpower N a.
  Proof.
    intros a_le N_pos. assert (inverse_pos : 0 < 1 / H) by positivity. unfold Rdiv at 1.
    induction N_pos as [| N N_pos%lt_0_INR IH]; rewrite (eta_average_step _ (fun n => / Rpower n a)).
    { rewrite eta_1. transitivity (1 / Rpower 1%nat a); monotone. }
    assert (power : forall x, 0 < x -> x / Rpower x a = Rpower x (1 - a)).
    { intros x x_pos. unfold Rminus. now rewrite Rpower_plus, Rpower_1, Rpower_Ropp. }
    assert (grows : N / Rpower N a <= (N + 1) / Rpower (N + 1) a)
      by (rewrite !power by lra; apply Rle_Rpower_l; lra).
    rewrite one_minus_eta. unfold eta. rewrite S_INR. set (fresh := _ * / Rpower (N + 1) a).
    transitivity (N / (H + N + 1) * ((1 + 1 / H) / Rpower N a) + fresh); [monotone; exact IH |].
    transitivity ((1 + 1 / H) / (H + N + 1) * (N / Rpower N a) + fresh); [lra |].
    transitivity ((1 + 1 / H) / (H + N + 1) * ((N + 1) / Rpower (N + 1) a) + fresh); [monotone |].
    apply Req_le. unfold fresh. field. positivity.
  Qed.

  (** The case [a = 1 / 2], which averages the bonuses. *)
  Lemma eta_roots (N : nat) :
    (1 <= N)%nat -> 1 / sqrt N <= \sum_(n in range 1 N) eta_weight H n N / sqrt n <= (1 + 1 / H) / sqrt N.
  Proof.
    intros N_pos. rewrite (sum_ext _ _ (fun n => eta_weight H n N / Rpower n (/ 2))).
    - rewrite <- Rpower_sqrt by now apply lt_0_INR.
      split; [apply eta_powers_lower | apply eta_powers_upper]; lra || easy.
    - intros n [n_pos%lt_0_INR _]%in_range. now rewrite Rpower_sqrt.
  Qed.

  Lemma eta_squares (N : nat) : (1 <= N)%nat -> \sum_(n in range 1 N) eta_weight H n N ^ 2 <= 2 * H / N.
  Proof.
    intros N_pos. transitivity (\sum_(n in range 1 N) 2 * H / N * eta_weight H n N).
    - apply sum_le; intros n largest%in_range%eta_weight_le. generalize (eta_weight_nonneg n N). nra.
    - rewrite sum_scale, eta_weights_total by easy. lra.
  Qed.

  (** The uses of one target telescope. *)
  Lemma eta_uses n (M : nat) :
    (1 <= n <= M)%nat -> \sum_(N in range n M) eta_weight H n N = 1 + 1 / H - M * eta_weight H n M / H.
  Proof.
    intros [n_pos n_le]. induction n_le as [| M n_le IH].
    - destruct n as [| n]; [lia |]. rewrite range_cons, range_nil by lia. cbn [sum]. rewrite eta_weight_new.
      unfold eta. field. positivity.
    - rewrite range_snoc, sum_app, IH by lia. cbn [sum]. rewrite eta_weight_old, one_minus_eta, S_INR by easy.
      field. positivity.
  Qed.

  Lemma eta_uses_le n M : (1 <= n)%nat -> \sum_(N in range n M) eta_weight H n N <= 1 + 1 / H.
  Proof.
    intros n_pos. destruct (le_lt_dec n M) as [n_le | early]; [| rewrite range_nil by easy; cbn; positivity].
    rewrite eta_uses by easy. enough (0 <= M * eta_weight H n M / H) by lra. positivity.
  Qed.
End Weights.
#[export] Hint Resolve eta_pos eta_weight_nonneg : positivity.
