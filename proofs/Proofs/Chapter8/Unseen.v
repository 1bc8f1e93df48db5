(** A fall that the data miss, and that a Kullback-Leibler ball makes costly: Proposition 8.E. *)
From Thesis Require Import Math.CoinBall Math.Learners Math.RobustDiscounted Proofs.Chapter8.Leaks.
From Thesis Require Import Definitions.EmpiricalRobust Statements.Chapter8.Discounted.

(** The outcome [x] has a probability of at least [w]. *)
Definition weighs {X} (d : distr X) (x : X) (w : R) : Prop :=
  0 <= w /\ forall f, (forall y, 0 <= f y) -> w * f x <= E d f.

Lemma weighs_certainly {X} (x : X) : weighs (certainly x) x 1.
Proof. split; [lra |]. intros f _. rewrite E_certainly. lra. Qed.

Lemma weighs_pair {X Y Z} d e (g : X -> Y -> Z) x y v w : weighs d x v -> weighs e y w ->
  weighs (draw x <- d; draw y <- e; certainly (g x y)) (g x y) (w * v).
Proof.
  intros [v_nonneg first] [w_nonneg next]. split; [positivity |]. intros f f_nonneg. rewrite E_pair.
  etransitivity; [| apply first; intros x'; now apply E_at_least]. rewrite (Rmult_comm w), Rmult_assoc.
  apply Rmult_le_compat_l, (next (fun y => f (g x y))); easy.
Qed.

Lemma weighs_iid {X} (d : distr X) x w n : weighs d x w -> weighs (iid d n) (repeat x n) (w ^ n).
Proof.
  intros one. induction n as [| n IH]; [apply weighs_certainly |].
  exact (weighs_pair _ _ (fun xs x => x :: xs) _ _ _ _ IH one).
Qed.

Lemma weighs_independent {I X} (blank : X) keys law (x : I -> X) w : (forall i, weighs (law i) (x i) (w i)) ->
  weighs (independent blank keys law) (fold_right (fun i table => update table i (x i)) (fun _ => blank) keys)
    (fold_right (fun i rest => w i * rest) 1 keys).
Proof.
  intros each. induction keys as [| i rest IH]; [apply weighs_certainly |].
  exact (weighs_pair _ _ (fun table => update table i) _ _ _ _ IH (each i)).
Qed.

Section Instance.
  Context {gamma : R} (gamma_range : 0 <= gamma < 1) (p : R) (p_range : 0 < p < 1).

  (** State [true] pays. There the action [theta] is safe, and the other falls with probability [p]. *)
  Definition unseen_fall (theta : two) : mdp two two gamma.
  Proof.
    refine {| reward (s _ : two) := if s then 1 else 0; discount_range := gamma_range;
              kernel (s a : two) :=
                if (s && xorb a theta)%bool then @coin two p false true else certainly s |}.
    intros [|] _; lra.
  Defined.

  Lemma no_fall_seen N : exists D, forall theta, weighs (draws (unseen_fall theta) N) D ((1 - p) ^ N).
  Proof.
    eexists. intros theta. set (w (s a : two) := if (s && xorb a theta)%bool then 1 - p else 1).
    replace ((1 - p) ^ N) with (fold_right (fun s r => fold_right (fun a r => w s a ^ N * r) 1 two * r) 1 two)
      by (destruct theta; cbn; rewrite !pow1; ring).
    apply (weighs_independent _ two _
      (fun s => fold_right (fun a table => update table a (repeat s N)) (fun _ => []) two)); intros s.
    apply (weighs_independent _ two _ (fun _ => repeat s N)); intros a. apply weighs_iid. unfold w.
    cbn [kernel unseen_fall]. destruct s, (xorb a theta); try apply weighs_certainly. cbn [andb].
    split; [lra |]. intros f f_nonneg. rewrite E_coin by lra. generalize (f_nonneg false). nra.
  Qed.

  Context (sigma z : R) (sigma_pos : 0 < sigma) (z_range : 0 < z <= 1) (p_eq : ln p = - (sigma / z)).
  Let centre := KL_centred (S := two) sigma (Rlt_le _ _ sigma_pos).

  Lemma fall_raised (V : two -> R) : V false = 0 -> 0 <= V true ->
    worst (KL sigma) (@coin two p false true) V <= (1 - z) * V true.
  Proof.
    intros fallen worth. destruct (Rle_dec z p) as [likely_enough | rarer].
    - etransitivity; [apply (worst_le_nominal centre) |]. rewrite E_coin, fallen by lra.
      clear - worth likely_enough. nra.
    - etransitivity; [apply worst_le, (coin_in_ball (S := two) Bool.diff_false_true p_range z); [lra |] |].
      + unfold coin_kl. rewrite ln_div, p_eq by lra.
        replace (z * _) with (z * ln z + sigma) by (field; lra).
        assert (heads : 0 <= z * - ln z) by (generalize (ln_le_tangent z); intros; positivity).
        destruct z_range as [_ [z_small | ->]]; [| lra]. rewrite ln_div by lra.
        pose proof (ln_le (1 - z) (1 - p) ltac:(lra) ltac:(lra)) as tails. clear - heads tails z_small. nra.
      + rewrite E_coin, fallen; lra.
  Qed.

  Lemma risky_value theta (pi : policy two two) : pi true theta <= 1 / 2 ->
    robust_value (KL sigma) (unseen_fall theta) pi true * (1 - gamma + gamma * z / 2) <= 1.
  Proof.
    intros risky. pose proof (robust_value_step centre (unseen_fall theta) pi) as step.
    pose proof (proj1 (robust_value_range centre (unseen_fall theta) pi true)) as worth.
    set (V := robust_value _ _ pi) in *. unfold robust_backup in step.
    cbn [reward kernel unseen_fall] in step.
    assert (fallen : V false = 0).
    { generalize (step false). cbn [andb]. rewrite E_const, worst_point by lra. clear - gamma_range. nra. }
    pose proof (fall_raised V fallen worth) as raised. specialize (step true).
    rewrite (E_right_or_wrong _ theta _ (1 + gamma * V true)
      (1 + gamma * worst (KL sigma) (@coin two p false true) V)) in step.
    - apply (Rmult_le_compat_l (gamma * (1 - pi true theta))) in raised; [| positivity].
      enough (0 <= gamma * z * V true * (1 / 2 - pi true theta)) by lra. positivity.
    - intros a. destruct a, theta; case_indicators; try easy; cbn [andb xorb]; rewrite worst_point; lra.
  Qed.

  Lemma safe_value theta : 1 / (1 - gamma) <= robust_V_star (KL sigma) (unseen_fall theta) true.
  Proof.
    etransitivity; [| apply (robust_value_le_V_star centre _ (pure (fun _ => theta)))].
    generalize (robust_value_step centre (unseen_fall theta) (pure (fun _ => theta)) true).
    rewrite E_pure. unfold robust_backup. cbn [reward kernel unseen_fall]. rewrite Bool.xorb_nilpotent.
    cbn [andb]. rewrite worst_point by lra. set (v := robust_value _ _ _ _). intros step. clear_denominators.
    lra.
  Qed.
End Instance.

Theorem book_8_e : Statements.proposition_8_e.
Proof.
  intros gamma sigma epsilon H gamma_large sigma_pos epsilon_range.
  assert (gamma_range : 0 <= gamma < 1) by lra.
  assert (H_large : 2 <= H) by (unfold H; clear_denominators; lra). set (z := 8 * epsilon / H ^ 2).
  assert (H_eq : 1 - gamma = 1 / H) by (unfold H; field; lra).
  assert (z_range : 0 < z <= 1).
  { unfold z. clearbody H. split; [positivity | clear_denominators; clear - H_large epsilon_range; nra]. }
  set (p := exp (- (sigma / z))). assert (p_range : 0 < p < 1).
  { split; [apply exp_pos |]. rewrite <- exp_0. apply exp_increasing, Ropp_lt_gt_0_contravar, Rlt_gt.
    positivity. }
  exists (unseen_fall gamma_range p), true. split; [reflexivity |]. intros N learn few.
  set (fails theta pi := robust_V_star (KL sigma) (unseen_fall gamma_range p theta) true
    - robust_value (KL sigma) (unseen_fall gamma_range p theta) pi true >= epsilon).
  assert (costly : forall theta (pi : policy two two), pi true theta <= 1 / 2 -> fails theta pi).
  { intros theta pi risky%(risky_value gamma_range p p_range sigma z sigma_pos z_range (ln_exp _)).
    pose proof (safe_value gamma_range p sigma sigma_pos theta) as safe. fold H in safe. unfold fails.
    set (v := robust_value _ _ _ _) in *. enough (v <= H - epsilon) by lra. clearbody H v.
    apply (Rmult_le_reg_r (1 - gamma + gamma * z / 2)); [positivity |]. apply (Rle_trans _ _ _ risky).
    transitivity ((H - epsilon) * (1 - gamma + 1 / 2 * z / 2)); [| monotone]. rewrite H_eq. unfold z.
    transitivity (1 + epsilon * (H - 2 * epsilon) / H ^ 2); [| apply Req_le; field; lra].
    enough (0 <= epsilon * (H - 2 * epsilon) / H ^ 2) by lra. positivity. }
  assert (unseen : 1 / 2 <= (1 - p) ^ N).
  { etransitivity; [| apply bernoulli; lra]. apply (Rmult_le_compat_r p) in few; [| lra].
    replace (sigma * H ^ 2 / (8 * epsilon)) with (sigma / z) in few by (unfold z; field; lra).
    enough (exp (sigma / z) * p = 1) by lra. unfold p. now rewrite <- exp_plus, Rplus_opp_r, exp_0. }
  destruct (no_fall_seen gamma_range p p_range N) as [D heavy].
  assert (often : exists theta, 1 / 2 <= learn D (fails theta)).
  { destruct (Rle_dec (1 / 2) (learn D (fails true))); [eauto | exists false].
    enough (1 <= learn D (fails true) + learn D (fails false)) by lra. apply chance_either; intros pi.
    pose proof (mass_negb (pi true) false) as total. cbn [negb] in total.
    destruct (Rle_dec (pi true true) (1 / 2)); [left | right]; apply costly; lra. }
  destruct often as [theta often]. exists theta. apply Rle_ge.
  etransitivity; [| apply (heavy theta); intros y; apply chance_range]. fold (fails theta).
  transitivity (1 / 2 * (1 / 2)); [lra | apply Rmult_le_compat; easy || lra].
Qed.

(** With a horizon of 2, a million draws of each pair are too few for the accuracy [1 / 100]. *)
Example book_8_e_witness : exists (M : bool -> mdp two two (1 / 2)) s (N : nat), INR N = 10 ^ 6 /\
  forall learn, exists theta, Pr[pi ~ learn on draws (M theta) N](
    robust_V_star (KL 1) (M theta) s - robust_value (KL 1) (M theta) pi s >= 1 / 100) >= 1 / 4.
Proof.
  destruct (book_8_e (1 / 2) 1 (1 / 100)) as (M & s & _ & hard); try lra.
  destruct (power_of_ten 6) as [N N_eq]. exists M, s, N. split; [easy |]. intros learn. apply hard.
  enough (2 ^ 21 <= exp (1 * (1 / (1 - 1 / 2)) ^ 2 / (8 * (1 / 100)))) by lra.
  rewrite <- (exp_ln (2 ^ 21)) by lra. apply exp_le. etransitivity; [apply (ln_le_digits _ 21) | cbn]; lra.
Qed.
