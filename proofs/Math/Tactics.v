(** Three tactics for inequalities between real numbers. *)
From Coq Require Export Lia Lra RelationClasses.
From Thesis Require Export Definitions.Finite.
#[export] Set Default Goal Selector "!".

#[export] Instance Rle_transitive : Transitive Rle := Rle_trans.

(** [positivity] proves [0 <= e], [0 < e] or [e <> 0] from the shape of [e].
    To teach it a new function, add a lemma to the hint database of the same name. *)
Create HintDb positivity.
#[export] Hint Resolve pos_INR lt_0_INR sqrt_pos exp_pos pow2_ge_0 Rabs_pos : positivity.

Ltac positivity_step :=
  multimatch goal with
  | |- _ /\ _ => split
  | |- _ <> 0 => apply Rgt_not_eq, Rlt_gt
  | |- 0 <= _ + _ => apply Rplus_le_le_0_compat
  | |- 0 <= _ * _ => apply Rmult_le_pos
  | |- 0 <= _ / _ => apply Rle_mult_inv_pos
  | |- 0 <= _ ^ _ => apply pow_le
  | |- 0 <= Rmin _ _ => apply Rmin_glb
  | |- 0 <= _ => apply Rlt_le
  | |- 0 < _ + _ => apply Rplus_le_lt_0_compat + apply Rplus_lt_le_0_compat
  | |- 0 < _ * _ => apply Rmult_lt_0_compat
  | |- 0 < _ / _ => apply Rdiv_lt_0_compat
  | |- 0 < _ ^ _ => apply pow_lt
  | |- 0 < sqrt _ => apply sqrt_lt_R0
  | |- 0 < Rmin _ _ => apply Rmin_pos
  end.
Ltac positivity := solve [ auto 2 with nocore positivity | lra | positivity_step; positivity ].

Lemma exp_le x y : x <= y -> exp x <= exp y.
Proof. intros [less | ->]; [now apply Rlt_le, exp_increasing | lra]. Qed.

Lemma ln_le x y : 0 < x -> x <= y -> ln x <= ln y.
Proof. intros x_pos [less | ->]; [now apply Rlt_le, ln_increasing | lra]. Qed.

(** [monotone] strips what the two sides of [_ <= _] have in common, and leaves what [lra] cannot prove. *)
Ltac monotone_step :=
  lazymatch goal with
  | |- _ + _ <= _ + _ => apply Rplus_le_compat
  | |- ?c * _ <= ?c * _ => apply Rmult_le_compat_l; [positivity |]
  | |- _ * ?c <= _ * ?c => apply Rmult_le_compat_r; [positivity |]
  | |- _ * _ <= _ * _ => apply Rmult_le_compat; [positivity | positivity | |]
  | |- _ / ?c <= _ / ?c => apply Rmult_le_compat_r; [apply Rlt_le, Rinv_0_lt_compat; positivity |]
  | |- ?c / _ <= ?c / _ => apply Rmult_le_compat_l; [positivity | apply Rinv_le_contravar; [positivity |]]
  | |- _ ^ ?n <= _ ^ ?n => apply pow_incr; split; [positivity |]
  | |- sqrt _ <= sqrt _ => apply sqrt_le_1_alt
  | |- exp _ <= exp _ => apply exp_le
  | |- ln _ <= ln _ => apply ln_le; [positivity |]
  | |- Rmax _ ?c <= Rmax _ ?c => apply Rle_max_compat_r
  | |- Rmin _ ?c <= Rmin _ ?c => apply Rle_min_compat_r
  end.
Ltac monotone := repeat first [ lra | monotone_step ].

(** [clear_denominators] multiplies [_ <= _] or [_ < _] by each denominator that is not a numeral. *)
Ltac multiply_by d :=
  lazymatch goal with
  | |- _ <= _ => apply (Rmult_le_reg_r d)
  | |- _ < _ => apply (Rmult_lt_reg_r d)
  end; [positivity |].
Ltac for_denominators e action :=
  lazymatch e with
  | ?a / IZR _ => for_denominators a action
  | ?a / ?d => action d; for_denominators a action
  | ?op ?a ?b => for_denominators a action; for_denominators b action
  | _ => idtac
  end.
Ltac clear_denominators :=
  lazymatch goal with |- ?inequality => for_denominators inequality multiply_by end;
  field_simplify; [| positivity ..].

Lemma Rabs_le_iff x c : Rabs x <= c <-> - c <= x <= c.
Proof. unfold Rabs; destruct (Rcase_abs x); lra. Qed.

Lemma sqrt_le_of_square a b : 0 <= b -> a <= b ^ 2 -> sqrt a <= b.
Proof. intros b_nonneg a_le. rewrite <- (sqrt_pow2 b b_nonneg). monotone. Qed.

Lemma le_sqrt_of_square a b : 0 <= b -> b ^ 2 <= a -> b <= sqrt a.
Proof. intros b_nonneg le_a. rewrite <- (sqrt_pow2 b b_nonneg). monotone. Qed.

Lemma sqrt_le_mean a b l : 0 <= a -> 0 <= b -> 0 < l -> sqrt (a * b) <= (a / l + l * b) / 2.
Proof.
  intros a_nonneg b_nonneg l_pos. apply sqrt_le_of_square; [positivity |].
  replace (a * b) with (a / l * (l * b)) by (field; lra).
  enough (0 <= (a / l - l * b) ^ 2) by lra. positivity.
Qed.

Lemma sqrt_plus_le a b : 0 <= a -> 0 <= b -> sqrt (a + b) <= sqrt a + sqrt b.
Proof.
  intros a_nonneg b_nonneg. apply sqrt_le_of_square; [positivity |].
  generalize (pow2_sqrt a a_nonneg), (pow2_sqrt b b_nonneg), (sqrt_pos a), (sqrt_pos b). nra.
Qed.

Lemma ln_le_tangent x : 0 < x -> ln x <= x - 1.
Proof. intros x_pos. generalize (exp_ineq1_le (ln x)). rewrite exp_ln; lra. Qed.

Lemma ln_pos x : 1 < x -> 0 < ln x.
Proof. intros x_large. rewrite <- ln_1. apply ln_increasing; lra. Qed.

Lemma ln_nonneg x : 1 <= x -> 0 <= ln x.
Proof. intros x_large. rewrite <- ln_1. monotone. Qed.

Lemma ln_div x y : 0 < x -> 0 < y -> ln (x / y) = ln x - ln y.
Proof. intros x_pos y_pos. unfold Rdiv. now rewrite ln_mult, ln_Rinv by auto using Rinv_0_lt_compat. Qed.

Lemma ln_2_range : 1 / 2 < ln 2 <= 1.
Proof. generalize ln_lt_2, (ln_le_tangent 2). lra. Qed.

(** A witness bounds a logarithm by the number of binary digits. *)
Lemma ln_le_digits x (n : nat) : 0 < x <= 2 ^ n -> ln x <= n.
Proof.
  intros x_range. transitivity (ln (2 ^ n)); [monotone |].
  rewrite ln_pow by lra. generalize ln_2_range, (pos_INR n). nra.
Qed.

(** A large count is obtained from this lemma, since a numeral in [nat] would be unfolded into unary. *)
Lemma power_of_ten (digits : nat) : exists n : nat, INR n = 10 ^ digits.
Proof. exists (10 ^ digits)%nat. rewrite pow_INR. f_equal. cbn. lra. Qed.

Lemma le_of_le_plus_small a b : (forall e, 0 < e -> a <= b + e) -> a <= b.
Proof. intros close. apply Rnot_lt_le; intros b_lt_a. specialize (close ((a - b) / 2)). lra. Qed.

(** Naming a root turns a goal with [sqrt] into a polynomial one. *)
Lemma positive_root a : 0 < a -> exists q, 0 < q /\ q ^ 2 = a.
Proof. intros a_pos. exists (sqrt a). split; [positivity | apply pow2_sqrt; lra]. Qed.
