(** Logs of visits, and sums over them. *)
From Thesis Require Export Definitions.Visits Math.Process.

(** [past] is [history] itself, or what it was at an earlier time. *)
Definition precedes {X} (past history : list X) : Prop := exists later, history = later ++ past.

Section Order.
  Context {X : Type}.
  Implicit Types (h past : list X) (P : list X -> Prop).

  Lemma precedes_refl h : precedes h h.
  Proof. now exists []. Qed.

  Lemma precedes_cons x past h : precedes past h -> precedes past (x :: h).
  Proof. intros [later ->]. now exists (x :: later). Qed.

  Lemma precedes_trans {a b c : list X} : precedes a b -> precedes b c -> precedes a c.
  Proof. intros [u ->] [v ->]. exists (v ++ u). apply app_assoc. Qed.

  Lemma precedes_tail {x past h} : precedes (x :: past) h -> precedes past h.
  Proof. apply precedes_trans, precedes_cons, precedes_refl. Qed.

  Lemma precedes_length {past h} : precedes past h -> (length past <= length h)%nat.
  Proof. intros [later ->]. rewrite app_length. lia. Qed.

  Lemma precedes_in {past h} x : precedes past h -> In x past -> In x h.
  Proof. intros [later ->] x_in. apply in_or_app. now right. Qed.

  Lemma so_far_at {P h past} : so_far P h -> precedes past h -> P past.
  Proof. intros held [later split]. now apply (proj1 (so_far_iff P h) held later). Qed.

  Lemma so_far_before {P h past} : so_far P h -> precedes past h -> so_far P past.
  Proof. intros held [later ->]. induction later as [| x later IH]; [exact held | apply IH, held]. Qed.

  Lemma along_le_on f g h :
    (forall past x, precedes (x :: past) h -> f past x <= g past x) -> along f h <= along g h.
  Proof.
    induction h as [| y h IH]; intros below; cbn [along]; [lra |].
    apply Rplus_le_compat; auto using precedes_cons, precedes_refl.
  Qed.

  Lemma along_shift (f : list X -> R) h :
    along (fun past _ => f past) h + f h = f [] + along (fun past x => f (x :: past)) h.
  Proof. induction h as [| x h IH]; cbn [along]; lra. Qed.

  (** What is added after [past] obeys any bound on the terms. *)
  Lemma along_since f g {past h} : precedes past h ->
    (forall earlier x, precedes past earlier -> precedes (x :: earlier) h -> f earlier x <= g earlier x) ->
    along f h - along f past <= along g h - along g past.
  Proof.
    intros [later ->]. induction later as [| x later IH]; cbn [app along]; intros below; [lra |].
    generalize (below (later ++ past) x (ex_intro _ later eq_refl) (precedes_refl _)).
    specialize (IH (fun e y after before => below e y after (precedes_cons x _ _ before))). lra.
  Qed.

  Lemma sum_before f {past h} : precedes past h -> (for_all x in h, 0 <= f x) -> sum past f <= sum h f.
  Proof.
    intros [later ->] nonneg. rewrite sum_app. enough (0 <= sum later f) by lra.
    apply sum_nonneg. auto using in_or_app.
  Qed.
End Order.

Section Logs.
  Context {X : Type}.
  Implicit Types (h past : list X) (here : list X -> bool).

  Lemma visits_cons here x past :
    visits here (x :: past) = if here past then (past, x) :: visits here past else visits here past.
  Proof. reflexivity. Qed.

  Lemma in_visits {here h v} : In v (visits here h) -> here (fst v) = true /\ precedes (snd v :: fst v) h.
  Proof.
    intros [v_in passes]%filter_In. split; [exact passes |]. clear passes.
    induction h as [| x h IH]; [easy |].
    destruct v_in as [<- | v_in]; auto using precedes_cons, precedes_refl.
  Qed.

  Lemma visits_precede here {past h} : precedes past h -> precedes (visits here past) (visits here h).
  Proof.
    intros [later ->]. induction later as [| x later IH]; [apply precedes_refl |].
    cbn [app]. rewrite visits_cons. destruct (here _); auto using precedes_cons.
  Qed.

  (** What precedes an entry in the log is the log of that entry's past. *)
  Lemma log_before {here h v log} : precedes (v :: log) (visits here h) -> log = visits here (fst v).
  Proof.
    induction h as [| x h IH]; [intros [[|] [=]] |]. rewrite visits_cons. destruct (here h); [| exact IH].
    intros [[| w later] [= first rest]]; [now subst | apply IH; now exists later].
  Qed.

  Lemma visits_length here h : (length (visits here h) <= length h)%nat.
  Proof. induction h as [| x h IH]; [auto |]. rewrite visits_cons. destruct (here h); cbn [length]; lia. Qed.

  Lemma sum_visits here f h :
    sum (visits here h) f = along (fun past x => if here past then f (past, x) else 0) h.
  Proof.
    induction h as [| x h IH]; [reflexivity |].
    rewrite visits_cons. cbn [along]. destruct (here h); cbn [sum]; lra.
  Qed.

  Lemma along_visits here F h :
    along F (visits here h) = \sum_(v in visits here h) F (visits here (fst v)) v.
  Proof.
    induction h as [| x h IH]; [reflexivity |].
    rewrite visits_cons. destruct (here h); cbn [along sum fst]; lra.
  Qed.
End Logs.

Lemma so_far_log {X} here (P : list (list X * X) -> Prop) h :
  so_far (fun past => P (visits here past)) h -> so_far P (visits here h).
Proof.
  induction h as [| x h IH]; [exact (fun held => held) |]. intros [now before%IH].
  rewrite visits_cons in *. now destruct (here h).
Qed.

Section Weighted.
  Context {Y : Type}.
  Implicit Types (u : nat -> R) (f g : Y -> R) (log : list Y).

  Definition weights u (c : R) (N : nat) : Prop := forall n, (1 <= n <= N)%nat -> 0 <= u n <= c.

  Lemma weighted_le {u c} f g log :
    weights u c (length log) -> (for_all v in log, f v <= g v) -> weighted u f log <= weighted u g log.
  Proof.
    intros bounded below. apply along_le_on; intros earlier v before.
    apply Rmult_le_compat_l; [| apply below, (precedes_in v before), in_eq].
    apply bounded. apply precedes_length in before. cbn in before. lia.
  Qed.

  Lemma weighted_minus u f g log : weighted u (fun v => f v - g v) log = weighted u f log - weighted u g log.
  Proof. unfold weighted. rewrite <- along_minus. apply along_ext; intros; ring. Qed.

  Lemma weighted_scale u c f log : weighted u (fun v => c * f v) log = c * weighted u f log.
  Proof. unfold weighted. rewrite <- along_scale. apply along_ext; intros; ring. Qed.

  Lemma weighted_flat c f log : weighted (fun _ => c) f log = c * sum log f.
  Proof. unfold weighted. now rewrite along_scale, along_sum. Qed.

  Lemma along_count u log : along (fun earlier _ => u (length earlier).+1) log = sum (range 1 (length log)) u.
  Proof.
    induction log as [| v log IH]; [reflexivity |].
    cbn [along length]. rewrite range_snoc, sum_app, IH by lia. cbn [sum]. ring.
  Qed.

  Lemma weighted_const u c log : weighted u (fun _ => c) log = c * sum (range 1 (length log)) u.
  Proof. rewrite <- along_count, <- along_scale. apply along_ext; intros; ring. Qed.

  Lemma size_cons v log : #|v :: log| = #|log| + 1.
  Proof. apply S_INR. Qed.
End Weighted.
