(** Optimistic estimates bound the gaps, if each site's excess is paid for by the next step's. *)
From Thesis Require Export Math.Online.

Section Regret.
  Context {S A : finite} {H : nat} (M : mdp S A H) (pi : @strategy S A) (V : list S -> nat -> S -> R).
  Hypothesis H_pos : (1 <= H)%nat.
  Hypothesis unchanged : forall past x, V (x :: past) (clock H past).+1 x = V past (clock H past).+1 x.
  Hypothesis last : forall past s, V past H.+1 s = 0.

  Theorem gaps_le (excess extra : site -> list S * S -> R) (cost : site -> R) history :
    let above past h s := V past h s - V_star M h s in
    clock H history = 0%nat -> (for_all v in starts H history, 0 <= above (fst v) 1%nat (snd v)) ->
    (for_all v in played H history, let k := site_of H pi (fst v) in
       at_site (action_gap M) k + above (fst v) (step_of k) (current (fst v)) <= excess k v) ->
    (for_all k in sites H, 0 <= cost k /\
       sum (site_log H pi k history) (excess k)
       <= cost k + (1 + 1 / H) * \sum_(v in site_log H pi k history) (above (fst v) (step_of k).+1 (snd v)
       + extra k v)) ->
    total_gap pi M history
    <= 3 * sum (sites H) cost + total (H := H) pi (fun k v => growth H (step_of k).+1 * extra k v) history.
  Proof.
    intros above ended optimistic greedy paid. set (F past h s := growth H h * above past h s).
    assert (by_site : total (H := H) pi (fun k v => growth H (step_of k) * excess k v) history
      <= \sum_(k in sites H) 3 * cost k + total (H := H) pi (fun k v =>
           F (fst v) (step_of k).+1 (snd v) + growth H (step_of k).+1 * extra k v) history).
    { apply (site_by_site pi H_pos); intros k k_in. destruct (paid k k_in) as [nonneg bound].
      apply in_sites in k_in.
      unfold F. rewrite sum_plus in *. rewrite !sum_scale, (growth_next k_in). apply in_range in k_in.
      destruct (growth_range H (step_of k) H_pos) as [g_low g_high]; [lia |].
      apply (Rmult_le_compat_l (growth H (step_of k))) in bound; [| lra].
      apply (Rmult_le_compat_r _ _ _ nonneg) in g_high. lra. }
    assert (forward := step_forward H_pos F history). lapply forward; [clear forward; intros forward |].
    2: { intros past x. unfold F, above. now rewrite unchanged. }
    specialize (forward ltac:(intros; unfold F, above; rewrite last, V_star_end; ring) ended).
    assert (0 <= \sum_(v in starts H history) F (fst v) 1%nat (snd v)).
    { apply sum_nonneg; intros v v_in%optimistic. unfold F. cbn [growth pred pow]. lra. }
    assert (total_gap pi M history
      + \sum_(v in played H history) F (fst v) (clock H (fst v)) (current (fst v))
            <= total (H := H) pi (fun k v => growth H (step_of k) * excess k v) history).
    { unfold total_gap, total. rewrite <- sum_plus. apply sum_le; intros v v_in. specialize (greedy v v_in).
      destruct (in_played H_pos v_in) as [h_in _].
      assert (gap_nonneg : 0 <= at_site (action_gap M) (site_of H pi (fst v))) by now apply action_gap_nonneg.
      apply in_range in h_in. destruct (growth_range H (clock H (fst v)) H_pos) as [g_low _]; [lia |].
      unfold F. cbn [site_of step_of fst] in *. clear - greedy gap_nonneg g_low. nra. }
    unfold total in *. rewrite sum_plus, sum_scale in by_site. cbn [site_of step_of fst] in *. lra.
  Qed.
End Regret.
