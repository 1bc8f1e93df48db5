(** Algorithm 13, DRVI-LCB with a finite horizon. It is given the rewards, the data and the number [K] of
    episodes behind them; no MDP is in scope. *)
From Thesis Require Export Definitions.Episodic Definitions.RobustRows.

Section Algorithm.
  Context {S A : finite} (H : nat) (sigma c_b delta K : R).

  (** (7.14). *)
  Definition penalty (xs : list S) : R :=
    match xs with
    | [] => H
    | _ => Rmin (c_b * H / sigma * sqrt (ln (K * H * #|S| / delta) / rarest_count xs)) H
    end.

  Context (r : nat -> S -> A -> R) (D : dataset S A).

  (** (7.13), where [V] is the estimate for step [h + 1]. Lemma 56 turns the worst case into the printed dual.
      *)
  Definition Q_hat (h : nat) (V : S -> R) (s : S) (a : A) : R :=
    Rmax (r h s a + observed_worst sigma (D h s a) V - penalty (D h s a)) 0.

  Definition V_hat : nat -> S -> R := backward H (fun h V s => maximum (Q_hat h V s)).

  (** Ties go to the first action. *)
  Definition drvi_lcb (h : nat) (s : S) : A := argmax (Q_hat h (V_hat h.+1) s).
End Algorithm.
