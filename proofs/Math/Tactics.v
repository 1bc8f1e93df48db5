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
