(** What the reference-advantage learners of chapters 3 and 4 keep for one pair: Algorithms 2 and 6. *)
From Thesis Require Export Definitions.LearningRates.

(** (3.2): move the fraction [rate] of the way to the target. *)
Definition blend (rate old target : R) : R := (1 - rate) * old + rate * target.

(** The difference is never negative. The maximum only guards against rounding, when this is run in floats. *)
Definition standard_deviation (mean square : R) : R := sqrt (Rmax 0 (square - mean ^ 2)).

Record moments := { mu_ref : R; sigma_ref : R; mu_adv : R; sigma_adv : R }.

Definition no_moments : moments := {| mu_ref := 0; sigma_ref := 0; mu_adv := 0; sigma_adv := 0 |}.

(** update-moments, at the [n]-th visit. *)
Definition update_moments (H : R) (n : nat) (m : moments) (reference advantage : R) : moments :=
  {| mu_ref := blend (1 / n) (mu_ref m) reference;
     sigma_ref := blend (1 / n) (sigma_ref m) (reference ^ 2);
     mu_adv := blend (eta H n) (mu_adv m) advantage;
     sigma_adv := blend (eta H n) (sigma_adv m) (advantage ^ 2) |}.

(** update-bonus: the width [B] after [n] visits. *)
Definition width (H c_b iota : R) (n : nat) (m : moments) : R :=
  if Nat.eqb n 0 then 0 else
  c_b * sqrt (iota / n) * (standard_deviation (mu_ref m) (sigma_ref m)
                           + sqrt H * standard_deviation (mu_adv m) (sigma_adv m)).

(** The bonus that puts the width [new] in the place of the width [old]. *)
Definition telescoping (rate old new : R) : R := new + (1 - rate) * (new - old) / rate.

Definition fourth_root (x : R) : R := sqrt (sqrt x).
