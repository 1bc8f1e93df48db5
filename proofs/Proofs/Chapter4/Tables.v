(** What holds of LCB-Q-Advantage's tables on every path, likely or not. *)
From Thesis Require Export Proofs.Chapter4.Recursion.

Lemma last_end_range k : (last_end k <= k < 2 * last_end k + 2)%nat.
Proof.
  induction k as [| k IH]; [cbn; lia |]. cbn [last_end]. destruct (Nat.eqb_spec k.+1 (2 * last_end k + 2));
    lia.
Qed.

Lemma last_end_next k : last_end k.+1 = if closes k then k.+1 else last_end k.
Proof. reflexivity. Qed.

(** An epoch is twice as long as the one before. So a copy [x] that is refreshed from a falling [y] at the end
    of each epoch has at most twice its sum. *)
Lemma stale_sum {X} (x y : list X -> R) data :
  (forall e past, y (e :: past) <= y past /\
    x (e :: past) <= if closes (length past) then y past else x past) ->
  0 <= x data -> 0 <= y data -> along (fun past _ => x past) data <= 2 * x [] + 2 * along (fun past _ =>
    y past) data.
Proof.
  intros step x_nonneg y_nonneg.
  assert (clock : forall k : nat, last_end k <= k /\ k + 1 <= 2 * last_end k + 2).
  { intros k. destruct (last_end_range k) as [low%le_INR high%le_INR].
    rewrite S_INR, plus_INR, mult_INR in high. cbn in high. lra. }
  enough (along (fun past _ => x past) data + (2 * last_end (length data) + 2 - #|data|) * x data
          + 2 * (#|data| - last_end (length data)) * y data <= 2 * x [] + 2 * along (fun past _ =>
              y past) data)
    by (generalize (clock (length data)); nra).
  clear x_nonneg y_nonneg. induction data as [| e past IH]; [cbn; lra |].
  cbn [along length]. rewrite last_end_next. generalize (step e past), (clock (length past)). unfold closes.
  destruct (Nat.eqb_spec (length past).+1 (2 * last_end (length past) + 2)) as [ends%(f_equal INR) | _].
  - rewrite plus_INR, mult_INR in ends. change (INR 2) with (1 + 1) in ends. rewrite S_INR in *.
    replace #|past| with (2 * last_end (length past) + 1) in * by lra.
    generalize (pos_INR (last_end (length past))). nra.
  - rewrite S_INR. nra.
Qed.

Section Tables.
  Context {B : batch} (c_b : R).
  Implicit Types past data : episodes.
  Local Notation V := (adv_value c_b).
  Local Notation tables := (adv_tables c_b).

  Definition upcoming h past x : R := V_next (tables past h.+1 x).

  Let read e past := read_episode H (reward M) (adv_visit H c_b iota) e (tables past).

  Lemma tables_cons e past h s :
    tables (e :: past) h s = if closes (length past) then close_row (read e past h s) else read e past h s.
  Proof. reflexivity. Qed.

  Lemma read_rises e past h s : V past h s <= adv_V (read e past h s).
  Proof.
    unfold read, read_episode. destruct (_ && _)%bool; [| apply Rle_refl]. apply maximum_le; intros a.
    etransitivity; [| apply (le_maximum _ a)]. cbn [adv_visit adv_cells]. unfold update.
    case_indicators; [subst; apply Rmax_r | lra].
  Qed.

  Lemma row_step e past h s : let old := tables past h s in let new := tables (e :: past) h s in
    adv_V new = adv_V (read e past h s) /\
    V_next new = (if closes (length past) then adv_V new else V_next old) /\
    V_bar new = (if closes (length past) then V_next old else V_bar old).
  Proof.
    cbv zeta. rewrite tables_cons. unfold read, read_episode. now destruct (closes _), (_ && _)%bool.
  Qed.

  Lemma adv_rising : rising V.
  Proof.
    split; [reflexivity | |].
    - intros past s. induction past as [| e past IH]; [reflexivity |]. unfold adv_value.
      rewrite (proj1 (row_step e past _ s)). unfold read, read_episode. destruct (Nat.leb_spec H.+1 H);
        [lia | exact IH].
    - intros e past h s. unfold adv_value at 2. rewrite (proj1 (row_step e past h s)). apply read_rises.
  Qed.

  Lemma references_in_order data h x : 0 <= reference_ahead c_b h data x <= upcoming h data x /\
    upcoming h data x <= V data h.+1 x.
  Proof.
    induction data as [| e past IH]; [cbn; lra |]. generalize (rises _ adv_rising e past h.+1 x).
    unfold reference_ahead, upcoming, adv_value in *. destruct (row_step e past h.+1 x) as (_ & -> & ->).
    destruct (closes _); lra.
  Qed.

  Context (h : nat) (s : States) (a : Actions).
  Hypothesis h_in : In h (range 1 H).
  Local Notation cell := (cell_before c_b h s a).
  Local Notation log := (pair_log h s a).
  Local Notation P := (true_row h s a).

  Lemma cell_step e past : cell (e :: past) =
    let c := if passes h s a e
             then visit_cell H c_b iota (cell past) (reward M h s a)
               (tables past h.+1 (next_state (at_step h e)))
             else cell past in
    if closes (length past) then close_cell c else c.
  Proof.
    pose proof h_in as [_ inside%Nat.leb_le]%in_range. unfold cell_before. rewrite tables_cons.
    unfold read, read_episode, passes. rewrite inside.
    destruct (closes _), (same (state (at_step h e)) s); cbn [andb close_row adv_visit adv_cells];
      try reflexivity;
      unfold update; case_indicators; subst; reflexivity || congruence.
  Qed.

  Ltac open_cell e past :=
    rewrite (cell_step e past); cbv zeta; unfold visit_count; cbn [pair_log];
      destruct (passes h s a e), (closes (length past));
    cbn [close_cell visit_cell adv_count epoch_count adv_Q Q_safe Q_bar mu_bar mu_next adv_moments length].

  Lemma adv_count_is data : adv_count (cell data) = visit_count h s a data.
  Proof. induction data as [| e past IH]; [reflexivity |]. open_cell e past; now rewrite IH. Qed.

  Lemma adv_moments_are data :
    adv_moments (cell data) = moments_of H (seen (upcoming h)) (seen (advantage_ahead c_b h)) (log data).
  Proof.
    induction data as [| e past IH]; [reflexivity |]. open_cell e past; unfold new_moments;
      now rewrite IH, ?adv_count_is.
  Qed.

  Lemma adv_Q_step e past :
    adv_Q (cell (e :: past)) <= Rmax (Rmax (Q_safe (cell (e :: past))) (Q_bar (cell (e :: past))))
      (adv_Q (cell past)).
  Proof. open_cell e past; apply Rle_refl || apply Rmax_r. Qed.

  Lemma Q_bar_le data : Q_bar (cell data) <= V data h s.
  Proof.
    transitivity (adv_Q (cell data)); [| apply (le_maximum (fun b => adv_Q (cell_before c_b h s b data)))].
    induction data as [| e past IH]; [apply Rle_refl |].
    open_cell e past; easy || (etransitivity; [apply Rmax_r | apply Rmax_l]).
  Qed.

  Lemma Q_safe_le data : noise_paid c_b V h data -> Q_safe (cell data) <= aimed V h s a data.
  Proof.
    intros paid. apply (lcb_sandwich c_b V h s a (fun past => Q_safe (cell past)));
      [reflexivity | | exact paid].
    intros e past. open_cell e past; now rewrite ?adv_count_is.
  Qed.

  (** (B.70). *)
  Lemma Q_bar_is data :
    Q_bar (cell data) = aimed V h s a data - recent H (xi c_b h s a) (log data) - recent H (charge c_b h s a)
      (log data).
  Proof.
    unfold aimed. rewrite !recent_is, <- !average_minus.
    apply (unroll_pair h s a (fun past => Q_bar (cell past))); [easy |].
    intros e past. open_cell e past; try easy; rewrite adv_count_is; f_equal.
    all: unfold xi, charge, backup, error, seen, expected, advantage_ahead, true_row; cbn [fst snd];
      rewrite E_minus.
    all: unfold reference_ahead, adv_value; ring_simplify; reflexivity.
  Qed.

  (** The widths telescope. *)
  Lemma charges_are data :
    adv_width H c_b iota (cell data)
    = recent H (charge c_b h s a) (log data) - average H (fun l _ => small_penalty H c_b iota (length l).+1)
      (log data).
  Proof.
    rewrite recent_is, <- average_minus.
    apply (unroll_pair h s a (fun past => adv_width H c_b iota (cell past))); [easy |].
    intros e past. unfold adv_width at 1. open_cell e past; try easy.
    all: unfold charge, adv_penalty, blend, telescoping; cbn [fst snd]; rewrite adv_count_is;
      unfold visit_count.
    all: field; apply Rgt_not_eq, eta_pos, H_ge_1.
  Qed.

  Lemma means_range b data : (forall x, V data h.+1 x <= b) -> 0 <= mu_bar (cell data) <= b /\
    0 <= mu_next (cell data) <= b.
  Proof.
    induction data as [| e past IH]; intros small; [specialize (small s); cbn in *; lra |].
    assert (earlier : forall x, V past h.+1 x <= b)
      by (intros x; generalize (small x), (rises _ adv_rising e past h.+1 x); lra).
    specialize (IH earlier). set (x := next_state (at_step h e)).
    assert (0 <= blend (1 / (epoch_count (cell past)).+1) (mu_next (cell past)) (upcoming h past x) <= b).
    { generalize (references_in_order past h x), (earlier x). unfold blend. rewrite S_INR.
      assert (0 <= 1 / (epoch_count (cell past) + 1) <= 1); [| nra].
      generalize (pos_INR (epoch_count (cell past))). split; [positivity | clear_denominators; lra]. }
    unfold upcoming, x in *. open_cell e past; lra.
  Qed.

  Definition reference_noise past : R := sum (log past) (error P (upcoming h)).

  (** This epoch began after the episodes [start], and the one before it after [older]. The error of each
      epoch's mean is a stretch of one martingale. *)
  Lemma epoch_means data : exists older start,
    precedes older start /\ precedes start data /\ length start = last_end (length data) /\
    (2 * length older <= length start)%nat /\
    INR (epoch_count (cell data)) = #|log data| - #|log start| /\
    epoch_count (cell data) * (mu_next (cell data) - E (kernel M h s a) (upcoming h data))
    = reference_noise data - reference_noise start /\
    (#|log start| - #|log older|) * (mu_bar (cell data) - E (kernel M h s a) (reference_ahead c_b h data))
    = reference_noise start - reference_noise older.
  Proof.
    induction data as [| e past (older & start & first & second & length & doubled & count & next & current)].
    { exists [], []. repeat split; try apply precedes_refl; cbn; lia || lra. }
    assert (grown : ((epoch_count (cell past)).+1) *
      (blend (1 / (epoch_count (cell past)).+1) (mu_next (cell past))
                       (upcoming h past (next_state (at_step h e))) - E (kernel M h s a) (upcoming h past))
                    = error P (upcoming h) (past, next_state (at_step h e)) + reference_noise past
                      - reference_noise start).
    { unfold Rminus at 2. rewrite Rplus_assoc. fold (reference_noise past - reference_noise start).
      rewrite <- next, S_INR.
      unfold blend, error, seen, expected, true_row. cbn [fst snd]. field. positivity. }
    rewrite (E_ext _ (reference_ahead _ _ _) _ (fun x => proj2 (proj2 (row_step e past h.+1 x)))).
    rewrite (E_ext _ (upcoming h (e :: past)) _ (fun x => proj1 (proj2 (row_step e past h.+1 x)))).
    rewrite cell_step. cbn [List.length]. rewrite last_end_next. unfold closes.
    unfold reference_noise, upcoming, reference_ahead in *.
    destruct (Nat.eqb_spec (List.length past).+1 (2 * last_end (List.length past) + 2));
      [exists start, (e :: past) | exists older, start].
    all: repeat split; auto using precedes_cons, precedes_refl; try (cbn [List.length]; lia).
    all: cbn [pair_log]; destruct (passes h s a e);
      cbn [close_cell visit_cell epoch_count mu_bar mu_next sum].
    all: rewrite ?size_cons, ?S_INR, ?count in *; cbn [INR]; lra.
  Qed.
End Tables.
