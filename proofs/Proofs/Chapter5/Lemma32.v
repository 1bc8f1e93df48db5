(** The values of the episodic hard instance, and what wrong actions cost. *)
From Thesis Require Export Math.Episodic Proofs.Chapter5.Fall.
From Thesis Require Import Statements.Chapter5.EpisodicLowerBound.

Definition episodic_fall (S : finite) (H : nat) mu_0 p q (theta : nat -> two) : mdp S two H :=
  {| reward := fun _ => fall_reward; kernel := fun h => fall_kernel mu_0 p q (1 - 1 / H) (theta h);
     reward_range := fun _ => fall_reward_range |}.

Section Values.
  Context {S : finite} {H : nat} {mu_0 p q idle : R} (ranges : fall_ranges S mu_0 p q).
  Context {theta : nat -> two} {M : mdp S two H}.
  Hypothesis reward_eq : reward M = fun _ => fall_reward.
  Hypothesis kernel_eq : kernel M = fun h => fall_kernel mu_0 p q idle (theta h).
  Hypothesis rare_falls : (2 - p - q) * H <= 1.
  Let W := value M (pure (fun h => fall_choice (theta h))).

  Lemma backup_is_look h V s a : backup M h V s a = @look S mu_0 p q idle 1 (theta h) V s a.
  Proof. unfold backup, look. now rewrite reward_eq, kernel_eq, Rmult_1_l. Qed.

  Lemma choice_values : forall h, (1 <= h <= H.+1)%nat ->
    W h (second S) = (H + 1 - h) / 2 /\ (H + 1 - h) / 6 <= W h (first S) - W h (second S) <= (H + 1 - h) / 2.
  Proof.
    apply downward_ind; [unfold W; rewrite !value_end, S_INR; lra |]. intros h h_in [bottom lead].
    unfold W. rewrite !(value_pure_step M _ h), !backup_is_look by exact h_in. fold W.
    destruct (look_choice ranges idle 1 (theta h) (W h.+1)) as [-> ->]. rewrite S_INR in *.
    apply in_range in h_in as [after_start%le_INR before_end%le_INR]. cbn [INR] in after_start. red in ranges.
    enough (0 <= (1 - p) * (1 - mu_0) * (W h.+1 (first S) - W h.+1 (second S))
      <= (2 - p - q) / 2 * 1 * (H / 2)) by lra.
    split; [positivity | monotone].
  Qed.

  Lemma choice_optimal : optimal M (pure (fun h => fall_choice (theta h))).
  Proof.
    intros h h_in s. symmetry. apply (V_star_unique M W); [apply value_end | | now apply step_and_next].
    clear h h_in s. intros h h_in s. unfold W at 1. rewrite value_pure_step by exact h_in. fold W.
    apply Rle_antisym; [apply le_maximum | apply maximum_le; intros a]. rewrite !backup_is_look.
    destruct (choice_values h.+1) as [_ lead]; [now apply step_and_next |]. rewrite S_INR in lead.
    apply in_range in h_in as [_ before_end%le_INR]. pose proof (pos_INR h) as h_nonneg.
    apply (choice_greedy ranges); red in ranges; try lra.
    transitivity (1 * (2 - p - q) * 1 * (H / 2)); monotone.
  Qed.
End Values.

Lemma episodic_ranges (S : finite) (H : nat) c_1 gap mu_0 :
  2 <= #|S| -> 1 <= H -> 0 < gap <= c_1 / (2 * H) -> c_1 / (2 * H) <= 1 / 8 -> 0 < mu_0 <= 1 / 4 ->
  fall_ranges S mu_0 (1 - c_1 / H + gap) (1 - c_1 / H - gap).
Proof.
  intros two_states H_large. replace (c_1 / (2 * H)) with (c_1 / H / 2) by (field; lra). unfold fall_ranges.
  lra.
Qed.

Theorem shi_lem_32 : Statements.lemma_32.
Proof.
  intros S H c_1 epsilon mu_0 theta M p q mu_1 two_states H_large c_range epsilon_pos gap_range mu_range.
  intros reward_eq kernel_eq.
  assert (ranges : fall_ranges S mu_0 p q) by (apply episodic_ranges; positivity).
  assert (rare_falls : (2 - p - q) * H <= 1)
    by (transitivity (2 * c_1); [apply Req_le; unfold p, q; field |]; lra).
  pose proof (choice_optimal ranges reward_eq kernel_eq rare_falls) as best. split; [| split; [exact best |]].
  - intros pi h h_in. rewrite mass_negb, value_step by exact h_in.
    rewrite (E_ext _ _ _ (backup_is_look reward_eq kernel_eq h _ _)), (look_top ranges). unfold mu_1. ring.
  - intros h h_in. rewrite <- !best by exact h_in.
    destruct (choice_values ranges reward_eq kernel_eq rare_falls h); [now apply step_and_next | lra].
Qed.

Example shi_lem_32_witness : exists M : mdp two two 2, V_star M 1 true = 1.
Proof.
  eexists (episodic_fall two 2 (1 / 4) _ _ (fun _ => true)). etransitivity.
  - eapply (shi_lem_32 two 2%nat (1 / 4) (1 / 100000) (1 / 4) (fun _ => true)); try reflexivity; cbn; auto;
      lra.
  - cbn. lra.
Qed.
