(** Algorithm 12. Given the counts, the rewards, the discount, the radius, the number of sweeps and the ball
    (0 for total variation, 1 for chi-square), it returns the policy and [Q]. An infimum cannot run, so each
    worst case is taken from its dual. *)
From Tie Require Import Harness.
From Thesis Require Import Definitions.DRVI Math.ChiSquare Math.TV.

Section Duals.
  Context {S : finite} (sigma : R) (p : distr S) (V : S -> R).

  Definition tv_by_dual : R := \max_(x in S) (E p (clip V (V x)) - sigma * (V x - minimum V)).

  Remark is_tv : 0 <= sigma -> tv_by_dual = worst (TV sigma) p V.
  Proof.
    intros sigma_nonneg. apply Rle_antisym; [apply maximum_le; intros x; now apply tv_dual_le, minimum_le |].
    destruct (tv_dual_attained sigma sigma_nonneg p V) as [x ->].
    apply (le_maximum (fun x => E p (clip V (V x)) - sigma * (V x - minimum V))).
  Qed.

  (** Where the dual would be stationary, if it clipped just the entries above [V x]. *)
  Definition stationary (x : S) : R :=
    let kept f := E[s ~ p](if Rle_dec (V s) (V x) then f (V s - V x) else 0) in
    let '(m0, m1, m2) := (kept (fun _ => 1), kept (fun v => v), kept (fun v => v ^ 2)) in
    let slack := (1 + sigma) * m0 - 1 in
    if Rle_dec slack 0 then V x else V x + (m1 + sqrt (Rabs (m0 * m2 - m1 ^ 2) / slack)) / m0.

  Definition chi_square_by_dual : R :=
    \max_(x in S) let W := clip V (stationary x) in E p W - sqrt (sigma * Var p W).

  (** Only this half is proved. That these levels hold the best one is left to the comparison. *)
  Remark below_chi_square : 0 <= sigma -> chi_square_by_dual <= worst (ChiSquare sigma) p V.
  Proof. intros sigma_nonneg. apply maximum_le; intros x. now apply chi_square_dual_le. Qed.
End Duals.

Section Stored.
  Context {S A : finite} (gamma : R) (r : S -> A -> R) (D : dataset S A).

  Definition stored_Q (W : distr S -> (S -> R) -> R) (T : nat) : S -> A -> R :=
    let sweep Q := stored (fun s => stored (fun a =>
      r s a + gamma * W (empirical (D s a)) (stored (fun x => maximum (Q x))))) in
    iterate sweep T (fun _ _ => 0).

  Remark is_drvi U T s : drvi U gamma r D T s = argmax (stored_Q (worst U) T s).
  Proof. reflexivity. Qed.
End Stored.

Definition run (input : data) : data :=
  let '(counts, rewards, sigma) := (input.[0], input.[1], number input.[3]) in
  let S := set_of (length (entries rewards)) in
  let A := set_of (length (entries rewards.[0])) in
  let r (s : S) (a : A) := number rewards.[place s].[place a] in
  let D (s : S) (a : A) := sample_of S counts.[place s].[place a] in
  let W := match count input.[5] with O => tv_by_dual sigma | _ => chi_square_by_dual sigma end in
  let Q := stored_Q (number input.[2]) r D W (count input.[4]) in
  Table [ tabulate S (fun s => Count (place (argmax (Q s))));
          tabulate S (fun s => tabulate A (fun a => Number (Q s a))) ].
