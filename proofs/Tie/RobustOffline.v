(** Algorithms 13 and 14. Given the counts, the rewards, [sigma], [c_b], [delta], the size of the data
    and, for
    Algorithm 14, [gamma] and the sweeps, it returns the policy and [Q]. An infimum cannot run, so each worst
    case is taken from its dual. *)
From Tie Require Import Harness.
From Thesis Require Import Math.KL.
From Thesis Require Definitions.DiscountedDRVILCB Definitions.DRVILCB.
Import RobustRows.

Section Dual.
  Context {S : finite} (sigma : R) (p : distr S) (V : S -> R).

  (** The dual, with values measured from the least one [m] so that nothing underflows. *)
  Definition dual (m l : R) : R :=
    if Rle_dec l 0 then m else m - l * (ln E[s ~ p](exp (/ l * (m - V s))) + sigma).

  (** The dual is concave, so each round may drop a third of the interval that Lemma 57 gives. *)
  Definition by_dual : R :=
    let m := least_value p V in
    let narrow '(low, high) :=
      let third := (high - low) / 3 in
      if Rle_dec (dual m (low + third)) (dual m (high - third)) then (low + third, high)
        else (low, high - third) in
    dual m (fst (iterate narrow 70 (0, (maximum V - m) / sigma))).

  (** Only this half is proved. That the search finds the best multiplier is left to the comparison. *)
  Remark below_worst : 0 < sigma -> by_dual <= worst (KL sigma) p V.
  Proof.
    intros sigma_pos. unfold by_dual. generalize (iterate (X := R * R)). intros search.
    set (l := fst _). unfold dual. destruct Rle_dec.
    - rewrite <- (kl_dual_zero sigma). apply weak_duality; lra.
    - rewrite <- kl_dual_from by lra. apply weak_duality; lra.
  Qed.
End Dual.

Section Stored.
  Context {S A : finite} (W : distr S -> (S -> R) -> R) (sigma c_b delta size : R).

  Definition observed (xs : list S) (V : S -> R) : R := match xs with [] => 0 | _ => W (empirical xs) V end.

  Definition episodic_Q (H : nat) r (D : nat -> S -> A -> list S) : nat -> S -> A -> R :=
    let Q h V s := stored (fun a =>
      Rmax (r h s a + observed (D h s a) V - DRVILCB.penalty H sigma c_b delta size (D h s a)) 0) in
    let V := stored (Episodic.backward H (fun h V => stored (fun s => maximum (Q h V s)))) in
    stored (fun h => stored (Q h (V h.+1))).

  Definition discounted_Q (gamma : R) r (D : S -> A -> list S) (sweeps : nat) : S -> A -> R :=
    let b := stored (fun s =>
      stored (fun a => DiscountedDRVILCB.penalty gamma sigma c_b delta size (D s a))) in
    let sweep Q :=
      let V := stored (fun x => maximum (Q x)) in
      stored (fun s => stored (fun a => Rmax (r s a + gamma * observed (D s a) V - b s a) 0)) in
    iterate sweep sweeps (fun _ _ => 0).
End Stored.

Remark is_algorithm_13 {S A : finite} H sigma c_b delta K r (D : nat -> S -> A -> list S) h s :
  DRVILCB.drvi_lcb H sigma c_b delta K r D h s
    = argmax (episodic_Q (worst (KL sigma)) sigma c_b delta K H r D h s).
Proof. reflexivity. Qed.

Remark is_algorithm_14 {S A : finite} gamma sigma c_b delta N r (D : S -> A -> list S) sweeps :
  DiscountedDRVILCB.drvi_lcb gamma sigma c_b delta N r D sweeps
  = Discounted.greedy (discounted_Q (worst (KL sigma)) sigma c_b delta N gamma r D sweeps).
Proof. reflexivity. Qed.

(** With a discount there is one layer of counts and rewards. *)
Definition run (input : data) : data :=
  let '(counts, rewards, sigma) := (input.[0], input.[1], number input.[2]) in
  let '(c_b, delta, size) := (number input.[3], number input.[4], number input.[5]) in
  let H := length (entries rewards) in
  let S := set_of (length (entries rewards.[0])) in
  let A := set_of (length (entries rewards.[0].[0])) in
  let r h (s : S) (a : A) := number rewards.[h - 1].[place s].[place a] in
  let D h (s : S) (a : A) := sample_of S counts.[h - 1].[place s].[place a] in
  let Q := match skipn 6 (entries input) with
    | [gamma; sweeps] =>
        stored (fun h =>
          discounted_Q (by_dual sigma) sigma c_b delta size (number gamma) (r h) (D h) (count sweeps))
    | _ => episodic_Q (by_dual sigma) sigma c_b delta size H r D
    end in
  Table [ tabulate (range 1 H) (fun h => tabulate S (fun s => Count (place (argmax (Q h s)))));
          tabulate (range 1 H) (fun h => tabulate S (fun s => tabulate A (fun a => Number (Q h s a)))) ].
