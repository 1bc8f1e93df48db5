(** Theorem 1, and the total of the widths. *)
From Thesis Require Export Proofs.Chapter3.Totals.
From Thesis Require Import Statements.Chapter3.Regret.

Section Theorem1.
  Context {G : game} {large : tuned} (history : list States).
  Hypothesis usual : typical history.
  Local Notation B := (cell_width H c_b iota).
  Local Notation n := (#|States| * #|Actions|).

  Lemma widths_total :
    @total _ _ H pi (fun k v => B (cell_at k (snd v :: fst v))) history
    + \sum_(k in sites H) visited (cell_at k history) * B (cell_at k history)
    <= 21 * c_b * leading + 2550 * c_b ^ 2 * (H ^ 4 * n * iota ^ 2).
  Proof.
    transitivity (\sum_(k in sites H) 3 / 2 * budget k (log_of k history));
      [| rewrite sum_scale; generalize (budget_total _ usual); lra].
    rewrite (by_sites pi H_pos), <- sum_plus. apply sum_le; intros k k_in.
    destruct (logs_sound _ usual k k_in) as [good short].
    generalize (widths k k_in _ good short). rewrite cell_is, visited_is by easy.
    unfold log_of at 1, site_log. rewrite along_visits.
    rewrite (sum_ext _ _ (fun v => B (cell_at k (snd v :: fst v)))); [unfold site_log; lra |].
    intros [past x] [here _]%in_visits. rewrite cell_is by easy. unfold log_of, site_log.
    now rewrite visits_cons, here.
  Qed.

  Lemma regret_bound :
    regret M pi history <= 150000 * c_b ^ 2 * (sqrt (H ^ 2 * n * (K * H) * iota ^ 4) + H ^ 6 * n * iota ^ 3).
  Proof.
    pose proof c_b_large. pose proof leading_le as small. etransitivity; [exact (regret_total _ usual) |].
    set (root := sqrt _) in *. assert (0 <= root) by apply sqrt_pos.
    assert (c_b * leading <= c_b * (3 * root) /\ c_b * root * 1 <= c_b * root * c_b /\ 0 <= c_b * root)
      by (repeat split; [monotone .. | positivity]).
    lra.
  Qed.
End Theorem1.

Theorem book_3_g : Statements.proposition_3_g.
Proof.
  intros S A h_max K M start c_b delta iota pi cell_at after B SA c_large delta_range size.
  destruct (run_not_empty size) as [H_pos _].
  apply (@on_typical_paths (Build_game S A h_max K M c_b iota H_pos)); try easy.
  intros large history usual. exact (widths_total history usual).
Qed.

Theorem shi_thm_1 : Statements.theorem_1.
Proof.
  intros S A h_max K M start c_b delta iota pi SA H_pos%(INR_le 1) K_pos%(INR_le 1) c_large delta_range.
  pose (G := Build_game S A h_max K M c_b iota H_pos).
  destruct (@run_sizes G delta eq_refl K_pos delta_range) as [size | (no_choice & _ & _ & iota_nonneg)].
  - apply (@on_typical_paths G); try easy. intros large history usual. exact (regret_bound history usual).
  - apply (@on_all_paths G); [lra |]. intros history _.
    rewrite (regret_one_action pi H_pos) by exact no_choice.
    cbn in iota_nonneg. unfold SA. positivity.
Qed.
