(** The one event of the chapter, and what the tables do on it. *)
From Thesis Require Export Proofs.Chapter3.Site.

Section Typical.
  Context {G : game}.
  Implicit Types (past history : list States) (k : @site States Actions).

  Definition enclosed past : Prop :=
    (for_all k in sites H, Q_lcb (cell_at k past) <= at_site (Q_star M) k <= Q_est (cell_at k past)) /\
    (for_all h in range 1 H, forall s, V_lcb (tables past h s) <= V_star M h s).

  Lemma backed_up_is k : In k (sites H) -> at_site (Q_star M) k = backed_up k /\ 0 <= backed_up k <= H.
  Proof.
    intros h_in%in_sites. assert (equal : at_site (Q_star M) k = backed_up k) by now apply Q_star_step.
    destruct (step_and_next _ _ h_in) as [now next]. repeat split; [exact equal | |].
    - apply Rplus_le_le_0_compat; [apply reward_range | apply E_at_least; intros x; now apply V_star_range].
    - rewrite <- equal.
      generalize (action_gap_nonneg M _ (snd (fst k)) (snd k) h_in), (V_star_range M _ (snd (fst k)) now).
      unfold action_gap, at_site. lra.
  Qed.

  Lemma value_above past : (for_all k in sites H, at_site (Q_star M) k <= Q_est (cell_at k past)) ->
    for_all h in range 1 H, forall s, V_star M h s <= V_est (tables past h s).
  Proof.
    intros pairs h h_in s. rewrite (greedy _ _ (rows_tidy past s h_in)), V_star_step by easy.
    apply maximum_le; intros a.
    etransitivity; [apply (pairs (h, s, a));
      now apply in_sites | apply (le_maximum (fun b => Q_est (cells _ b)))].
  Qed.

  Lemma values_enclosed {past} h s : enclosed past -> (1 <= h <= H.+1)%nat -> let here := tables past h s in
    0 <= V_lcb here <= V_star M h s /\ V_star M h s <= V_est here <= V_ref here /\
    V_ref here <= H /\ V_ref here <= V_est here + 1.
  Proof.
    intros [pairs states] h_range here. subst here. pose proof H_ge_1.
    destruct (Nat.eq_dec h H.+1) as [-> | inside].
    { destruct (row_end past s) as (-> & -> & -> & _). rewrite V_star_end. lra. }
    assert (h_in : In h (range 1 H)) by (apply in_range; lia). specialize (states h h_in s).
    destruct (rows_tidy past s h_in) as [_ _ order track].
    enough (V_star M h s <= V_est (tables past h s)) by (destruct (settled _); lra).
    apply value_above; [apply pairs | exact h_in].
  Qed.

  Lemma all_readable {past k} x : enclosed past -> In k (sites H) -> readable k past x.
  Proof. intros inside h_in%in_sites%step_and_next. now apply values_enclosed. Qed.

  (** Only a state that has not settled can still move its reference, and by no more than its interval. *)
  Lemma reference_moves {past history} h s : enclosed past -> enclosed history -> precedes past history ->
    In h (range 1 H) -> let here := tables past h s in
    0 <= V_ref here - V_ref (tables history h s) <= if settled here then 0 else V_est here - V_lcb here.
  Proof.
    intros early late before h_in here. subst here. destruct (step_and_next _ _ h_in) as [h_range _].
    destruct (rows_follow h s h_range before) as [falls stays].
    pose proof (tracking _ _ (rows_tidy past s h_in)).
    generalize (values_enclosed h s early h_range), (values_enclosed h s late h_range). cbv zeta.
    destruct (settled (tables past h s)); [destruct stays; [easy |] |]; lra.
  Qed.

  Lemma anchor_moves {past history} k x : enclosed past -> enclosed history -> precedes past history ->
    In k (sites H) -> anchor k history x <= anchor k past x <= anchor k history x + 2 * slack k past x.
  Proof.
    intros early late before h_in%in_sites%in_range. unfold slack, anchor, upper, lower, ahead.
    destruct (Nat.eq_dec (step_of k) H) as [-> | inside].
    - destruct (row_end past x) as (_ & _ & -> & _), (row_end history x) as (_ & _ & -> & _). case_parts; lra.
    - assert (next_in : In (step_of k).+1 (range 1 H)) by (apply in_range; lia).
      generalize (reference_moves _ x early late before next_in), (tracking _ _ (rows_tidy past x next_in)).
      cbv zeta. destruct (settled _); case_parts; lra.
  Qed.

  Definition all_quiet past : Prop := for_all k in sites H, quiet k (log_of k past).

  Lemma log_sound k history : In k (sites H) -> so_far all_quiet history ->
    (forall x past, precedes (x :: past) history -> enclosed past) -> sound k (log_of k history).
  Proof.
    intros k_in calm inside.
    assert (entries : for_all v in log_of k history, enclosed (fst v)) by (intros v [_ before]%in_visits;
      eauto).
    split.
    - intros v v_in x. apply all_readable; auto.
    - intros w earlier before v v_in x.
      apply anchor_moves; [apply entries, (precedes_in _ before) .. | | easy]; [easy | now left |].
      destruct v_in as [<- | v_in]; [apply precedes_refl |]. rewrite (log_before before) in v_in.
      apply (precedes_tail (proj2 (in_visits v_in))).
    - apply so_far_log. revert calm. apply so_far_impl. intros past each. now apply each.
  Qed.

  Lemma lower_stays_below past x : enclosed past ->
    (for_all k in sites H, Q_lcb (cell_at k (x :: past)) <= at_site (Q_star M) k) ->
    for_all h in range 1 H, forall s, V_lcb (tables (x :: past) h s) <= V_star M h s.
  Proof.
    intros [_ old] pairs h h_in s.
    assert (each := fun a => pairs (h, s, a) (proj2 (in_sites (h, s, a)) h_in)).
    unfold cell_at, at_site in each. cbn [step_of fst snd] in each. revert each.
    destruct (row_cases past x h s) as [[-> _] | (_ & _ & ->)]; intros each; [now apply old |].
    apply Rmax_lub; [| now apply old]. rewrite V_star_step by easy. apply maximum_le; intros a.
    apply (Rle_trans _ _ _ (each a)), le_maximum.
  Qed.

  Context {large : tuned}.

  Theorem ever_enclosed history : so_far all_quiet history -> so_far enclosed history.
  Proof.
    assert (pairs : forall now, so_far all_quiet now ->
      (forall x past, precedes (x :: past) now -> enclosed past) ->
              for_all k in sites H, Q_lcb (cell_at k now) <= at_site (Q_star M) k <= Q_est (cell_at k now)).
    { intros now calm inside k k_in. destruct (backed_up_is k k_in) as [-> truth]. rewrite cell_is by easy.
      now apply site_enclosed, log_sound. }
    induction history as [| x past IH]; intros calm.
    - split; [split; [apply pairs; [easy | now intros x past [[|] [=]]] |] | easy].
      intros h [h_range _]%step_and_next s. now apply V_star_range.
    - specialize (IH (proj2 calm)). split; [| exact IH].
      lapply (pairs _ calm); [intros now; split; [exact now |] |].
      + apply lower_stays_below; [exact (so_far_now _ _ IH) | apply now].
      + intros y earlier [[| z later] [= _ ->]]; apply (so_far_at IH); [apply precedes_refl |].
        apply (@precedes_tail _ y). now exists later.
  Qed.

  (** A vector that depends on the site, read at the site that is visited next. *)
  Definition on_path (W : site -> list States -> States -> R) past := W (site_of H pi past) past.
  Definition grown_miss k past x : R := growth H (step_of k).+1 * miss k past x.
  Definition loss k past : States -> R := shortfall pi M past (step_of k).+1.
  Definition grown_loss k past x : R := growth H (step_of k) * loss k past x.

  Record typical history : Prop := {
    whole : length history = (K * H.+1)%nat;
    sites_quiet : so_far all_quiet history;
    loss_balanced : balanced pi M K (10 * iota) (on_path loss) H history;
    grown_loss_balanced : balanced pi M K (10 * iota) (on_path grown_loss) (3 * H) history;
    square_balanced : balanced pi M K (10 * iota) (on_path (fun k => squared (best k))) (H ^ 2) history;
    miss_balanced : so_far (balanced pi M K (10 * iota) (on_path grown_miss) (3 * H)) history;
    slack_seen : in_bounds 0 H (on_path slack) (played H history) ->
      @total _ _ H pi (fun k => expected (law k) (slack k)) history
      <= 2 * @total _ _ H pi (fun k => seen (slack k)) history + 2 * H * (10 * iota) }.

  Variable start : list States -> distr States.
  Let draws := (K * H.+1)%nat.

  Lemma site_quiet k : (1 <= K)%nat -> In k (sites H) ->
    always (world M start pi) (14 * draws ^ 2 * exp (- (10 * iota))) (fun past =>
      (length past <= draws)%nat -> quiet k (log_of k past)).
  Proof.
    intros K_pos k_in. generalize H_ge_1, iota_large; intros H_ge_1 iota_large.
    assert (calm := fun u c bounded W b b_nonneg =>
      visits_calm (world M start pi) _ (law k) u c W b draws (10 * iota)
      (fun past => world_at_site pi H_pos M start k past k_in) ltac:(unfold draws;
      lia) ltac:(lra) b_nonneg bounded).
    assert (fading := calm (fun N n => eta_weight H n N) (fun N => 2 * H / N) (fun N _ =>
      eta_weights H H_ge_1 N)).
    assert (even := calm (fun (N _ : nat) => 1 / N) (fun N => 2 * 1 / N) (fun N _ => flat_weights N)).
    assert (plain := calm (fun _ _ => 1) (fun _ => 1) ltac:(intros N _ n _; lra)).
    assert (0 <= H /\ 0 <= H ^ 2) as [one two] by positivity.
    apply (always_impl (always_and (fading (best k) _ one) (always_and (fading (miss k) _ one)
      (always_and (fading (advantage k) _ one) (always_and (fading (squared (advantage k)) _ two)
      (always_and (even (anchor k) _ one)
      (always_and (even (squared (anchor k)) _ two) (plain (surprise k) _ two)))))))).
    - lra.
    - cbv zeta. intros past each short visited. repeat split; now apply each.
  Qed.

  Lemma typical_likely : (1 <= K)%nat ->
    likely (play M start pi K) ((16 * (H * (#|States| * #|Actions|)) * draws ^ 2
    + 64) * exp (- (10 * iota))) typical.
  Proof.
    intros K_pos. generalize H_ge_1, iota_large; intros H_ge_1 iota_large.
    assert (L_nonneg : 0 <= 10 * iota) by lra.
    assert (azuma := fun W b b_nonneg => steps_balanced pi H_pos M start K _ W b b_nonneg L_nonneg).
    assert (0 <= H /\ 0 <= 3 * H /\ 0 <= H ^ 2) as (one & three & two) by positivity.
    eapply likely_impl.
    { eapply always_at, always_so_far.
      exact (always_and (always_all _ _ _ (fun k => site_quiet k K_pos))
        (always_and (azuma (on_path loss) _ one)
        (always_and (azuma (on_path grown_loss) _ three)
        (always_and (azuma (on_path (fun k => squared (best k))) _ two)
        (always_and (azuma (on_path grown_miss) _ three)
                    (visit_drift (world M start pi) (playing H) (on_path slack) H
                    (10 * iota) H_positive)))))). }
    { rewrite sum_const, sites_size.
      assert (0 <= H * (#|States| * #|Actions|) * draws ^ 2 * exp (- (10 * iota))) by positivity.
      generalize (exp_pos (- (10 * iota))). lra. }
    intros history [size held]. pose proof (so_far_now _ _ held) as now. cbv beta in now.
    split; [exact size | | apply now; lia .. | |].
    1, 2: apply so_far_iff; intros later past split; assert (before : precedes past history)
      by (now exists later);
          pose proof (precedes_length before); apply (so_far_at held) in before.
    - intros k k_in. apply before; [easy | unfold draws; lia].
    - apply before. lia.
    - intros bounded%now. fold (@played States H) in bounded.
      rewrite (world_on_steps pi M start (fun P => expected P (on_path slack))) in bounded; [exact bounded |].
      intros P P' v equal. unfold expected. now rewrite equal.
  Qed.
End Typical.

Lemma large_is_tuned {G : game} delta :
  iota = log_term States Actions H K delta -> 400 <= c_b -> 0 < delta < 1 ->
  2 <= #|States| * #|Actions| * (K * H) -> tuned.
Proof.
  intros iota_is c_large delta_range size. destruct (run_not_empty size) as [_ K_pos%(le_INR 1)].
  destruct (log_term_large size delta_range) as [half above]. rewrite <- iota_is in *. split; [easy .. |].
  intros N short%le_INR. rewrite mult_INR, S_INR in short. cbn in K_pos. pose proof H_ge_1.
  etransitivity; [apply (sum_inverses N (2 * (K * H))); nra |]. rewrite ln_mult by positivity.
  generalize ln_2_range. lra.
Qed.

(** What holds on every typical path holds with probability [1 - delta]. *)
Theorem on_typical_paths {G : game} start delta (P : list States -> Prop) :
  iota = log_term States Actions H K delta -> 400 <= c_b -> 0 < delta < 1 ->
  2 <= #|States| * #|Actions| * (K * H) ->
  (tuned -> forall history, typical history -> P history) -> Pr (play M start pi K) P >= 1 - delta.
Proof.
  intros iota_is c_large delta_range size follows. destruct (run_not_empty size) as [_ K_pos].
  assert (large : tuned) by now apply (large_is_tuned delta).
  apply Rle_ge, (likely_impl (typical_likely start K_pos));
    [rewrite iota_is; now apply risk_budget | now apply follows].
Qed.

(** The only run with [S A T < 2] is one step with no choice. *)
Lemma run_sizes {G : game} delta : iota = log_term States Actions H K delta -> (1 <= K)%nat ->
  0 < delta < 1 ->
  2 <= #|States| * #|Actions| * (K * H) \/ #|Actions| < 2 /\ H = 1%nat /\ K = 1%nat /\ 0 <= iota.
Proof.
  intros -> K_pos delta_range. pose proof H_pos as H_pos.
  assert (1 <= length States /\ 1 <= length Actions)%nat as [S_pos A_pos] by (cbn; lia).
  destruct (le_lt_dec 2 (length States * length Actions * (K * H))) as [large%le_INR | small].
  - left. rewrite !mult_INR in large. exact large.
  - assert (one : (length States * length Actions * (K * H) = 1)%nat) by nia.
    apply Nat.eq_mul_1 in one as [[S_one A_one]%Nat.eq_mul_1 [K_one H_one]%Nat.eq_mul_1].
    right. unfold log_term. rewrite S_one, A_one, K_one, H_one. cbn [INR]. repeat split; [lra |].
    apply ln_nonneg. clear_denominators. lra.
Qed.

Lemma on_all_paths {G : game} start delta (P : list States -> Prop) : 0 < delta ->
  (forall history, length history = (K * H.+1)%nat -> P history) -> Pr (play M start pi K) P >= 1 - delta.
Proof. intros delta_pos sure. apply Rle_ge, (likely_impl (process_length _)); [lra | exact sure]. Qed.
