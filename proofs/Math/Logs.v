(** Reading a log by key, and rounding down. *)
From Coq Require Import FunctionalExtensionality ZArith.
From Thesis Require Export Definitions.Logs Math.Laws.

Lemma round_down_range x : 0 <= x -> x - 1 <= round_down x <= x.
Proof.
  intros x_nonneg. destruct (base_Int_part x) as [below close]. unfold round_down.
  assert (above : (-1 < Int_part x)%Z) by (apply lt_IZR; lra). rewrite INR_IZR_INZ, Z2Nat.id by lia. lra.
Qed.

Lemma half_range (n : nat) : n - 1 <= 2 * (n / 2)%nat <= n.
Proof.
  pose proof (Nat.div_mod_eq n 2) as parts. pose proof (Nat.mod_upper_bound n 2 ltac:(lia)) as small.
  assert (bounds : (n <= 2 * (n / 2) + 1 /\ 2 * (n / 2) <= n)%nat) by lia.
  destruct bounds as [upper%le_INR lower%le_INR]. rewrite ?plus_INR, mult_INR in *. cbn [INR] in *. lra.
Qed.

Section Outcomes.
  Context {Key X : Type}.
  Implicit Types (log : list (Key * X)) (key : Key).

  Lemma outcomes_cons k x log key :
    outcomes ((k, x) :: log) key = if same k key then x :: outcomes log key else outcomes log key.
  Proof. unfold outcomes. cbn. now destruct (same k key). Qed.

  Lemma outcomes_app log log' key : outcomes (log ++ log') key = outcomes log key ++ outcomes log' key.
  Proof. unfold outcomes. now rewrite filter_app, map_app. Qed.

  Lemma size_outcomes log key : #|outcomes log key| = \sum_(entry in log) indicator (fst entry = key).
  Proof.
    induction log as [| [k x] log IH]; [reflexivity |]. rewrite outcomes_cons. cbn [sum fst]. rewrite <- IH.
    case_indicators; cbn [length]; rewrite ?S_INR; lra.
  Qed.

  Lemma occurrences_cons k (keys : list Key) key :
    occurrences (k :: keys) key = if same k key then (occurrences keys key).+1 else occurrences keys key.
  Proof. unfold occurrences. cbn. now destruct (same k key). Qed.

  Lemma occurrences_as_sum (keys : list Key) key :
    INR (occurrences keys key) = \sum_(k in keys) indicator (k = key).
  Proof.
    induction keys as [| k keys IH]; [reflexivity |]. rewrite occurrences_cons. cbn [sum]. rewrite <- IH.
    case_indicators; rewrite ?S_INR; lra.
  Qed.
End Outcomes.

Lemma occurrences_total {X : finite} (xs : list X) : \sum_(x in X) occurrences xs x = #|xs|.
Proof.
  rewrite (sum_ext _ _ _ (fun x _ => occurrences_as_sum xs x)), sum_swap, <- (Rmult_1_r #|xs|), <- sum_const.
  apply sum_ext; intros y _. rewrite <- (mass_total (certainly y)).
  apply sum_ext; intros x _. symmetry. apply (E_certainly y (fun z => indicator (z = x))).
Qed.

Lemma independent_certainly {I X} (blank : X) (keys : list I) f :
  E (independent blank keys (fun _ => certainly blank)) f = f (fun _ => blank).
Proof.
  revert f. induction keys as [| i keys IH]; intros f; cbn [independent]; [apply E_certainly |].
  rewrite E_pair, IH, E_certainly. f_equal. extensionality j. unfold update. now destruct same.
Qed.

(** Given how often each key was drawn, the outcomes under the keys are independent samples. *)
Theorem grouped {Key : finite} {X} (d : distr Key) (law : Key -> distr X) n f :
  E[log ~ iid (draw k <- d; draw x <- law k; certainly (k, x)) n](f (outcomes log))
  = E[keys ~ iid d n](E (independent [] Key (fun k => iid (law k) (occurrences keys k))) f).
Proof.
  revert f. induction n as [| n IH]; intros f; cbn [iid].
  { rewrite !E_certainly. symmetry. apply independent_certainly. }
  rewrite !E_pair. etransitivity;
    [| etransitivity; [apply (IH (fun T => E[k ~ d](E[x ~ law k](f (update T k (x :: T k)))))) |]].
  - apply E_ext; intros log. rewrite E_in_turn. apply E_ext; intros k. apply E_ext; intros x.
    f_equal. extensionality j. rewrite outcomes_cons. unfold update. case_indicators; congruence.
  - apply E_ext; intros keys. rewrite E_swap. apply E_ext; intros k.
    apply (independent_change _ _ _ _ k (law k) cons (distinct Key) (complete Key k)).
    + intros j j_ne g. rewrite occurrences_cons. case_indicators; congruence.
    + intros g. rewrite occurrences_cons. case_indicators; [symmetry; apply E_pair | easy].
Qed.
