(** Yang and Wang's Algorithm 1, phased parametric Q-learning. No kernel is in scope.
    A parameter [w] has one entry for each anchor, and a batch [D] lists the states drawn at each anchor. *)
From Thesis Require Export Definitions.Linear.

Section Algorithm.
  Context {S A K : finite} (G : knowledge S A K).

  Definition Q_w (w : K -> R) (s : S) (a : A) : R :=
    known_reward G s a + known_gamma G * dot (known_weights G s a) w.

  (** The nearest point of [[0, H]]. *)
  Definition clipped (x : R) : R := Rmax 0 (Rmin x (1 / (1 - known_gamma G))).

  Definition clipped_value (w : K -> R) (s : S) : R := clipped (maximum (Q_w w s)).

  Definition phase (D : K -> list S) (w : K -> R) (k : K) : R := E (empirical (D k)) (clipped_value w).

  (** The batches are listed newest first. *)
  Definition ppq_parameter (batches : list (K -> list S)) : K -> R := fold_right phase (fun _ => 0) batches.

  Definition ppq (batches : list (K -> list S)) : policy S A := greedy (Q_w (ppq_parameter batches)).
End Algorithm.
