(** The least mean in a ball behaves like a mean: it keeps order and moves with a constant. *)
From Thesis Require Export Definitions.Balls Math.Contraction.

Section Centred.
  Context {S : finite} (sigma : R) (sigma_nonneg : 0 <= sigma).

  Lemma TV_centred : @centred S (TV sigma).
  Proof.
    intros p. unfold TV, total_variation. rewrite sum_zero; [lra |].
    intros s _. rewrite Rminus_diag_eq by reflexivity. apply Rabs_R0.
  Qed.

  Lemma ChiSquare_centred : @centred S (ChiSquare sigma).
  Proof. intros p. split; [easy |]. unfold chi_square. rewrite sum_zero; [lra |]. intros s _. lra. Qed.

  Lemma KL_centred : @centred S (KL sigma).
  Proof.
    intros p. split; [easy |]. unfold kullback_leibler. rewrite sum_zero; [lra |].
    intros s _. destruct (mass_nonneg p s) as [p_pos | <-]; [rewrite ln_div |]; lra.
  Qed.
End Centred.

Section Worst.
  Context {S : finite} {U : ball S} (U_centred : centred U).
  Implicit Types (p q : distr S) (V W : S -> R).

  Lemma worst_le p q V : U p q -> worst U p V <= E q V.
  Proof.
    intros q_in. apply (infimum_spec (f := fun q => E q V) q (minimum V) q_in).
    intros other _. apply E_at_least, minimum_le.
  Qed.

  Lemma le_worst p V c : (forall q, U p q -> c <= E q V) -> c <= worst U p V.
  Proof. intros le_mean. now apply (infimum_spec (f := fun q => E q V) p). Qed.

  Lemma worst_approached p V e : 0 < e -> exists q, U p q /\ E q V <= worst U p V + e.
  Proof. now apply (infimum_approached (f := fun q => E q V) p). Qed.

  Lemma worst_le_nominal p V : worst U p V <= E p V.
  Proof. now apply worst_le. Qed.

  Lemma worst_range p {V a b} : (forall s, a <= V s <= b) -> a <= worst U p V <= b.
  Proof.
    intros V_range. split; [apply le_worst; intros q _; apply (E_range q V_range) |].
    etransitivity; [apply worst_le_nominal | apply (E_range p V_range)].
  Qed.

  Lemma worst_shift p V W c : (forall s, V s <= W s + c) -> worst U p V <= worst U p W + c.
  Proof.
    intros V_le. enough (worst U p V - c <= worst U p W) by lra. apply le_worst; intros q q_in.
    generalize (worst_le p q V q_in), (E_shift q V W c V_le). lra.
  Qed.

  Lemma worst_monotone p V W : (forall s, V s <= W s) -> worst U p V <= worst U p W.
  Proof.
    intros V_le. rewrite <- Rplus_0_r. apply worst_shift; intros s. now rewrite Rplus_0_r.
  Qed.

  Lemma worst_ext p V W : (forall s, V s = W s) -> worst U p V = worst U p W.
  Proof. intros V_eq. apply Rle_antisym; apply worst_monotone; intros s; rewrite V_eq; lra. Qed.
End Worst.
