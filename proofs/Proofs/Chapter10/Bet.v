(** Lemma 10.B: a bet of fixed size on nonnegative numbers. *)
From Thesis Require Export Definitions.Walkers Math.Process.
From Thesis Require Import Statements.Chapter10.Replay.

Lemma marked_down_le c alpha xs mean : xs <> [] -> 0 < c + mean ->
  ln alpha + \sum_(x in xs) (ln (c + x) - ln (c + mean)) <= 0 -> marked_down c alpha xs <= mean.
Proof.
  intros nonempty mean_pos wealth. rewrite sum_minus, sum_const in wealth.
  assert (size_pos : 0 < #|xs|) by (destruct xs; [easy | positivity]).
  enough (marked_down c alpha xs + c <= exp (ln (c + mean))) as le_mean by (rewrite exp_ln in le_mean; lra).
  unfold marked_down. ring_simplify. apply exp_le. clear_denominators. lra.
Qed.

(** The logarithm lies below its tangent at the average. *)
Lemma along_ln_le {X} (f : list X -> X -> R) h c : h <> [] -> 0 < c -> (forall past x, 0 <= f past x) ->
  along (fun past x => ln (c + f past x)) h <= #|h| * ln (c + along f h / #|h|).
Proof.
  intros nonempty c_pos f_nonneg. assert (size_pos : 0 < #|h|) by (destruct h; [easy | positivity]).
  pose proof (along_nonneg f h f_nonneg) as total_nonneg. set (m := c + _ / _).
  assert (m_pos : 0 < m) by (unfold m; positivity).
  transitivity (along (fun past x => ln m + c / m - 1 + 1 / m * f past x) h).
  - apply along_le; intros past x. specialize (f_nonneg past x).
    generalize (ln_le_tangent ((c + f past x) / m) ltac:(positivity)). rewrite ln_div; lra.
  - rewrite along_plus, along_const, along_scale.
    replace (along f h) with ((m - c) * #|h|) by (unfold m; field; lra). apply Req_le. field. lra.
Qed.

Theorem book_10_b : Statements.lemma_10_b.
Proof.
  intros X next f c alpha n c_pos alpha_pos f_nonneg. apply Rle_ge. revert n.
  assert (mean_nonneg : forall past, 0 <= E (next past) f) by (intros past; now apply E_at_least).
  refine (always_impl (ville_along (fun past x => ln (c + f x) - ln (c + E (next past) f))
    (- ln alpha) _) _ _).
  - intros past. specialize (mean_nonneg past).
    rewrite (E_ext _ _ (fun x => 1 / (c + E (next past) f) * (c + f x))).
    + rewrite E_scale, E_plus, E_const. apply Req_le. field. lra.
    + intros x. specialize (f_nonneg x). rewrite <- ln_div, exp_ln by positivity. lra.
  - rewrite Ropp_involutive, exp_ln; lra.
  - intros h wealth nonempty. rewrite along_minus, along_sum in wealth.
    assert (size_pos : 0 < #|h|) by (destruct h; [easy | positivity]).
    pose proof (along_nonneg (fun past _ => E (next past) f) h
      (fun past _ => mean_nonneg past)) as drift_nonneg.
    apply marked_down_le; [now intros ?%map_eq_nil | unfold drift; positivity |].
    rewrite sum_map, sum_minus, sum_const. unfold drift.
    generalize (along_ln_le (fun past _ => E (next past) f) h c nonempty c_pos
      (fun past _ => mean_nonneg past)). lra.
Qed.

Example book_10_b_witness :
  Pr[history ~ process (fun _ => uniform true [false]) 100](so_far (fun h => h <> [] ->
    marked_down 1 (1 / 25) (map (fun x : bool => if x then 1 else 0) h)
    <= drift (fun _ => uniform true [false]) (fun _ (x : bool) => if x then 1 else 0) h / #|h|) history)
  >= 1 - 1 / 25.
Proof. apply book_10_b; [lra | lra | intros [|]; lra]. Qed.
