(** What holds of CB-Q-Advantage's tables on every path, likely or not. *)
From Coq Require Import FunctionalExtensionality.
From Thesis Require Export Definitions.CBQ Math.Online Math.Advantage.

(** All that the proofs of this chapter keep fixed. *)
Class game := {
  States : finite; Actions : finite; horizon : nat; K : nat; M : mdp States Actions horizon; c_b : R; iota :
  R;
  H_pos : (1 <= horizon)%nat }.

(** A keyword, since Coq would hide a mere name behind the first hypothesis that it calls [H]. *)
Notation "'H'" := horizon.

Lemma H_ge_1 {G : game} : 1 <= H.
Proof. apply (le_INR 1), H_pos. Qed.

Lemma H_positive {G : game} : 0 < H.
Proof. generalize H_ge_1. lra. Qed.
#[export] Hint Resolve H_positive : positivity.
#[export] Hint Extern 1 (0 < fourth_root _) => apply fourth_root_pos; positivity : positivity.

Definition positive_part (x : R) : R := Rmax x 0.

Lemma positive_part_nonneg x : 0 <= positive_part x.
Proof. apply Rmax_r. Qed.
#[export] Hint Resolve positive_part_nonneg : positivity.

Ltac case_parts := unfold positive_part, Rmax; repeat destruct (Rle_dec _ _).

Section Tables.
  Context {G : game}.
  Implicit Types (past history : list States) (k : @site States Actions) (log : list (list States * States)).

  Definition tables := cb_q H c_b iota (reward M).
  Definition pi := cb_q_policy H c_b iota (reward M).
  Definition log_of := site_log H pi.
  Definition cell_at k past : cell := at_site (fun h s => cells (tables past h s)) k.

  (** What a visit to the site [k] reads at the next step. *)
  Definition ahead k past : States -> row Actions := tables past (step_of k).+1.
  Definition law k past : distr States := at_site (kernel M) k.
  Definition best k past : States -> R := V_star M (step_of k).+1.
  Definition upper k past x : R := V_est (ahead k past x).
  Definition lower k past x : R := V_lcb (ahead k past x).
  Definition anchor k past x : R := V_ref (ahead k past x).
  Definition advantage k past x : R := upper k past x - anchor k past x.
  Definition slack k past x : R := positive_part (upper k past x - lower k past x - 1 / 2).

  Fixpoint cell_of k log : cell :=
    match log with
    | [] => new_cell H
    | v :: earlier => visit H c_b iota (cell_of k earlier) (at_site (reward M) k) (ahead k (fst v) (snd v))
    end.

  Lemma visited_is k log : visited (cell_of k log) = length log.
  Proof. induction log as [| v log IH]; cbn; congruence. Qed.

  Lemma stats_are k log : stats (cell_of k log) = moments_of H (seen (anchor k)) (seen (advantage k)) log.
  Proof.
    induction log as [| v log IH]; [reflexivity |]. cbn [cell_of visit stats]. now rewrite IH, visited_is.
  Qed.

  Lemma Q_est_least k log :
    Q_est (cell_of k log) <= Q_ref (cell_of k log) /\ Q_est (cell_of k log) <= Q_ucb (cell_of k log).
  Proof.
    destruct log; [cbn; lra |]. split; (etransitivity; [apply Rmin_l |]); [apply Rmin_l | apply Rmin_r].
  Qed.

  Lemma row_cases past x h s :
    let k := site_of H pi past in
    let old := tables past h s in
    tables (x :: past) h s = old /\ (In h (range 1 H) -> fst k <> (h, s)) \/
    In h (range 1 H) /\ fst k = (h, s) /\
    tables (x :: past) h s = revise old (update (cells old) (snd k)
      (visit H c_b iota (cells old (snd k)) (at_site (reward M) k) (ahead k past x))).
  Proof.
    unfold tables at 2 3, cb_q. cbn [tables_after site_of fst snd]. generalize (playing_iff H_pos past).
    destruct (playing H past); intros inside;
      [| left; split; [reflexivity | intros h_in [= <- _]; now apply inside in h_in]].
    unfold cb_q_step at 1 3, update at 1 4. destruct (same_spec h (clock H past)) as [-> | other];
      [| left; split; [reflexivity | congruence]].
    unfold update at 1 3. destruct (same_spec s (current past)) as [-> | other];
      [right; now intuition | left; split; [reflexivity | congruence]].
  Qed.

  Lemma row_steady past x h s : (clock H past < h)%nat -> tables (x :: past) h s = tables past h s.
  Proof. intros later. destruct (row_cases past x h s) as [[-> _] | (_ & [= now _] & _)]; [easy | lia]. Qed.

  Lemma pi_steady : steady H pi.
  Proof.
    intros past x h later. extensionality s.
    apply (f_equal greedy_action), row_steady, later.
  Qed.

  Lemma row_end past s : let last := tables past H.+1 s in
    V_est last = 0 /\ V_lcb last = 0 /\ V_ref last = 0 /\ settled last = true.
  Proof.
    induction past as [| x past IH]; [| rewrite row_steady; [exact IH | apply Nat.lt_succ_r, clock_le]].
    cbn [tables cb_q tables_after new_row V_est V_lcb V_ref settled].
    destruct (Nat.leb_spec H.+1 H); [lia | easy].
  Qed.

  Theorem cell_is k past : In k (sites H) -> cell_at k past = cell_of k (log_of k past).
  Proof.
    intros h_in%in_sites. induction past as [| x past IH]; [reflexivity |].
    unfold log_of, site_log. rewrite visits_cons. destruct k as [[h s] a]. unfold cell_at, at_site in *.
    cbn [step_of fst snd] in *. destruct (row_cases past x h s) as [[-> other] | (_ & here & ->)].
    - destruct (same_spec (site_of H pi past) (h, s, a)) as [equal |]; [| exact IH].
      rewrite equal in other. now destruct other.
    - destruct (site_of H pi past) as [place b]. cbn [fst snd revise cells] in *. subst place. unfold update.
      case_indicators; try congruence; [subst b; now rewrite IH | exact IH].
  Qed.

  Lemma sum_of_cells k f history : In k (sites H) ->
    \sum_(v in log_of k history) f (cell_at k (fst v))
    = along (fun log _ => f (cell_of k log)) (log_of k history).
  Proof.
    intros k_in. unfold log_of, site_log. rewrite along_visits. apply sum_ext; intros. now rewrite cell_is.
  Qed.

  Record tidy (h : nat) (here : row Actions) : Prop := {
    greedy : V_est here = \max_(a in Actions) Q_est (cells here a);
    lcb_best : forall a, Q_lcb (cells here a) <= V_lcb here;
    in_order : 0 <= V_lcb here /\ V_est here <= V_ref here <= H;
    tracking : if settled here then V_ref here <= V_lcb here + 1
               else V_ref here = V_est here /\ 1 <= V_est here - V_lcb here /\
                    (1 < V_est here - V_lcb here \/ here = new_row H h) }.

  (** A reference only falls, and a settled one stays. *)
  Definition follows (old new : row Actions) : Prop :=
    V_ref new <= V_ref old /\ (settled old = true -> settled new = true /\ V_ref new = V_ref old).

  Lemma revise_tidy h old new : tidy h old -> (forall a, Q_est (new a) <= Q_est (cells old a)) ->
    tidy h (revise old new) /\ follows old (revise old new).
  Proof.
    intros [top _ order track] falls. unfold follows, revise.
    assert (V_falls : \max_(a in Actions) Q_est (new a) <= V_est old).
    { rewrite top. apply maximum_le; intros a.
      apply (Rle_trans _ _ _ (falls a)), (le_maximum (fun b => Q_est (cells old b))). }
    pose proof (Rmax_r (\max_(a in Actions) Q_lcb (new a)) (V_lcb old)) as lcb_rises.
    split; [split |]; cbn [cells V_est V_lcb V_ref settled]; [reflexivity | | ..].
    1: { intros a. etransitivity; [apply (le_maximum (fun a => Q_lcb (new a))) | apply Rmax_l]. }
    all: destruct (Rle_dec _ 1), (settled old); cbn [andb orb]; repeat split; (easy || lra || (left; lra)).
  Qed.

  Lemma row_step past x h s : tidy h (tables past h s) ->
    tidy h (tables (x :: past) h s) /\ follows (tables past h s) (tables (x :: past) h s).
  Proof.
    intros neat. destruct (row_cases past x h s) as [[-> _] | (_ & _ & ->)];
      [unfold follows; intuition lra |].
    apply revise_tidy; [exact neat |]. intros a. unfold update.
    destruct (same_spec a (snd (site_of H pi past))) as [-> | _]; [apply Rmin_r | lra].
  Qed.

  Lemma rows_tidy past {h} s : In h (range 1 H) -> tidy h (tables past h s).
  Proof.
    intros h_in%in_range. induction past as [| x past IH]; [| now apply row_step]. pose proof H_ge_1.
    change (tables [] h s) with (@new_row Actions H h).
    split; cbn; destruct (Nat.leb_spec h H); cbn; intros; repeat split; auto; lia || lra.
  Qed.

  Lemma rows_follow {past history} h s : (1 <= h <= H.+1)%nat -> precedes past history ->
    follows (tables past h s) (tables history h s).
  Proof.
    intros h_range [later ->]. unfold follows. destruct (Nat.eq_dec h H.+1) as [-> | inside].
    - destruct (row_end past s) as (_ & _ & -> & _), (row_end (later ++ past) s) as (_ & _ & -> & ->).
      intuition lra.
    - induction later as [| x later IH]; cbn [app]; [intuition lra |].
      destruct (row_step (later ++ past) x h s) as [_ [falls stays]]; [apply rows_tidy, in_range; lia |].
      split; [lra |]. intros [now <-]%IH. auto.
  Qed.

  Lemma site_played {history v} : In v (played H history) -> In (site_of H pi (fst v)) (sites H).
  Proof. intros [h_in _]%(in_played H_pos). now apply in_sites. Qed.

  (** The action is greedy, so the interval of the state is no longer than that of the pair. *)
  Lemma greedy_cell past : In (clock H past) (range 1 H) ->
    let here := tables past (clock H past) (current past) in
    V_est here = Q_est (cell_at (site_of H pi past) past) /\
    V_est here - V_lcb here <= interval H c_b iota (reward M) past.
  Proof.
    intros h_in here. destruct (rows_tidy past (current past) h_in) as [top lcb _ _]. split; [exact top |].
    apply Rplus_le_compat; [right; exact top | apply Ropp_le_contravar, lcb].
  Qed.
End Tables.
