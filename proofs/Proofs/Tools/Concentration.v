(** The boxes on concentration, which restate [Math] with a failure probability [delta]. *)
From Thesis Require Export Math.Bernstein.
From Thesis Require Import Statements.Tools.Concentration.

Lemma always_until {X} {next : list X -> distr X} {risk} {P : list X -> Prop} n :
  always next risk (fun h => (length h <= n)%nat -> P h) -> likely (process next n) risk (so_far P).
Proof.
  intros P_always%always_so_far%(always_at n). apply (likely_impl P_always); [lra |].
  intros h [short%Nat.eq_le_incl kept]. induction h as [| x past IH]; cbn in *; intuition auto with arith.
Qed.

Theorem book_t_a : Statements.theorem_t_a.
Proof. intros X next M c n M_nonneg falls c_pos. now apply Rle_ge, ville. Qed.

Theorem book_t_b : Statements.lemma_t_b.
Proof. intros X d Y. split; intros; [now apply mgf_shift, mgf_hoeffding | now apply mgf_bernstein]. Qed.

Theorem book_t_c : Statements.theorem_t_c.
Proof.
  intros X d Y a b delta n Y_range n_pos [delta_pos _] error width.
  rewrite <- (risk_of_delta delta delta_pos).
  split; apply Rle_ge; [now apply hoeffding_upper | now apply hoeffding_abs].
Qed.

Theorem book_t_d : Statements.theorem_t_d.
Proof.
  intros X d Y b delta n close n_pos [delta_pos _] error width. rewrite <- (risk_of_delta delta delta_pos).
  split; apply Rle_ge; [apply bernstein_upper | apply bernstein_abs]; auto using Rle_refl.
  intros x. now apply Rabs_le_iff.
Qed.

(** The chapters cite these two boxes with the logarithm [L] in place of [delta]. *)
Lemma at_level {X} (d : distr X) (P : R -> X -> Prop) L :
  (forall delta, 0 < delta < 1 -> Pr d (P (ln (1 / delta))) >= 1 - 2 * delta) ->
  likely d (2 * exp (- L)) (P L).
Proof.
  intros box. destruct (Rle_dec 1 (exp (- L))); [apply likely_trivial; lra |].
  replace L with (ln (1 / exp (- L))) at 2 by (rewrite ln_div, ln_1, ln_exp by positivity; ring).
  apply as_likely, box. split; [positivity | lra].
Qed.

Corollary by_hoeffding {X : finite} (d : distr X) (n : nat) (n_pos : 0 < n) f a b L :
  (forall x, a <= f x <= b) ->
  likely (iid d n) (2 * exp (- L))
    (fun xs => Rabs (E (empirical xs) f - E d f) <= (b - a) * sqrt (L / (2 * n))).
Proof.
  intros f_range.
  apply (at_level _ (fun L xs => Rabs (E (empirical xs) f - E d f) <= _ * sqrt (L / (2 * n)))).
  intros delta delta_range. now apply book_t_c.
Qed.

Corollary by_bernstein {X : finite} (d : distr X) (n : nat) (n_pos : 0 < n) f b v L :
  (forall x, Rabs (f x - E d f) <= b) -> Var d f <= v ->
  likely (iid d n) (2 * exp (- L))
    (fun xs => Rabs (E (empirical xs) f - E d f) <= sqrt (2 * v * L / n) + b * L / (3 * n)).
Proof.
  intros close Var_le. apply (at_level _ (fun L xs =>
    Rabs (E (empirical xs) f - E d f) <= sqrt (2 * v * L / n) + b * L / (3 * n))); intros delta delta_range.
  assert (L_pos : 0 < ln (1 / delta)) by (apply ln_pos; clear_denominators; lra).
  apply (Pr_weaken (proj2 (book_t_d X d f b delta n close n_pos delta_range))); intros xs small.
  apply (Rle_trans _ _ _ small). monotone.
Qed.

Theorem book_t_e : Statements.theorem_t_e.
Proof.
  intros X d Y b delta n b_pos Y_range n_pos delta_range q width.
  assert (L_pos : 0 < ln (4 / delta)) by (apply ln_pos; clear_denominators; lra).
  apply Rle_ge, (likely_impl (empirical_bernstein d n q n_pos ltac:(unfold q; positivity) Y b b_pos Y_range)).
  - replace (n * q ^ 2) with (ln (4 / delta)) by (unfold q; rewrite pow2_sqrt by positivity; field; lra).
    rewrite exp_neg_ln by positivity. apply Req_le. field. lra.
  - intros xs. unfold width. lra.
Qed.

Theorem book_t_f : Statements.theorem_t_f.
Proof.
  intros X d Y e n Y_range e_pos. split; apply Rle_ge; [now apply chernoff_lower | now apply chernoff_upper].
Qed.

Theorem book_t_g : Statements.theorem_t_g.
Proof.
  intros X next Y a b delta n Y_range [delta_pos _] width. apply Rle_ge, always_until.
  rewrite <- (risk_of_delta delta delta_pos). apply azuma; [| exact Y_range].
  generalize (E_range (next []) (Y_range [])). lra.
Qed.

Theorem book_t_h : Statements.theorem_t_h.
Proof.
  intros X next Y b delta n b_nonneg Y_le [delta_pos _] Z W L. rewrite <- (risk_of_delta delta delta_pos).
  split; intros; apply Rle_ge; [now apply freedman_linear | now apply freedman].
Qed.

(** The witnesses toss a fair coin. *)
Definition fair : distr two := coin (1 / 2) true false.
Definition heads (x : two) : R := if x then 1 else 0.

Lemma heads_range x : 0 <= heads x <= 1.
Proof. destruct x; cbn; lra. Qed.

Lemma heads_close x : Rabs (heads x - E fair heads) <= 1 - 0.
Proof. apply distance_from_mean, heads_range. Qed.

(** Double or nothing, on heads. *)
Example book_t_a_witness n : let M := fold_right (fun x wealth => 2 * heads x * wealth) 1 in
  Pr[h ~ process (fun _ => fair) n](so_far (fun past => M past < 8) h) >= 1 - 1 / 8.
Proof.
  intros M. apply (book_t_a _ _ M); [| intros past; unfold fair; rewrite E_coin; cbn; lra | lra].
  intros h. induction h as [| [|] past IH]; cbn in *; lra.
Qed.

Example book_t_b_witness : E[x ~ fair](exp (1 * (heads x - E fair heads) - 1 ^ 2 * (1 - 0) ^ 2 / 8)) <= 1.
Proof. apply book_t_b, heads_range. Qed.

Section Tosses.
  Variable n : nat.
  Let error xs := E (empirical xs) heads - E fair heads.
  Let L := ln (1 / (1 / 20)).
  Let tosses (_ : list two) := fair.

  Example book_t_c_witness : Pr[xs ~ iid fair n.+1](error xs
  <= (1 - 0) * sqrt (L / (2 * n.+1))) >= 1 - 1 / 20.
  Proof. apply book_t_c; [apply heads_range | apply lt_0_INR; lia | lra]. Qed.

  Example book_t_d_witness :
    Pr[xs ~ iid fair n.+1](error xs <= sqrt (2 * Var fair heads * L / n.+1) + (1 - 0) * L / (3 * n.+1))
    >= 1 - 1 / 20.
  Proof. apply book_t_d; [apply heads_close | apply lt_0_INR; lia | lra]. Qed.

  Example book_t_e_witness : let q := sqrt (ln (4 / (1 / 20)) / n.+1) in
    Pr[xs ~ iid fair n.+1](
      Rabs (error xs) <= 4 * sqrt (Var (empirical xs) heads) * q + 16 * 1 * q ^ 2 /\
      Var (empirical xs) heads <= 2 * Var fair heads + 5 / 3 * (1 * q) ^ 2)
    >= 1 - 1 / 20.
  Proof. apply book_t_e; [lra | apply heads_range | apply lt_0_INR; lia | lra]. Qed.

  Example book_t_f_witness : let m := n * E fair heads in
    Pr[xs ~ iid fair n]((1 - 1 / 2) * m < sum xs heads) >= 1 - exp (- ((1 / 2) ^ 2 * m / 2)).
  Proof. apply book_t_f; [apply heads_range | lra]. Qed.

  Example book_t_g_witness :
    Pr[h ~ process tosses n](so_far (fun past => noise tosses (fun _ => heads) past
    <= (1 - 0) * sqrt (n * L / 2)) h)
    >= 1 - 1 / 20.
  Proof. apply book_t_g; [intros _; apply heads_range | lra]. Qed.

  Example book_t_h_witness : let Y (_ : list two) := heads in
    Pr[h ~ process tosses n](so_far (fun past =>
      noise tosses Y past < variance tosses Y past / (2 * 1) + (1 + (1 - 0) / 3) * L) h) >= 1 - 1 / 20.
  Proof. apply book_t_h; try lra. intros past x. apply Rabs_le_iff, heads_close. Qed.
End Tosses.
