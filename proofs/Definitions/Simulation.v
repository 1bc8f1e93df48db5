(** Planning in a model whose kernel is wrong. *)
From Thesis Require Export Definitions.Discounted.

(** The errors that [P] makes in the mean of [V], discounted and summed along its own chain under [pi]. *)
Definition accumulated_error {S A gamma} (M : mdp S A gamma) (P : S -> A -> distr S) pi V : S -> R :=
  discounted gamma (chain (with_kernel M P) pi)
    (fun s => gamma * E[a ~ pi s](E (P s a) V - E (kernel M s a) V)).
