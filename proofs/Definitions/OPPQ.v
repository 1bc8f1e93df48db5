(** Yang and Wang's Algorithm 2, optimal phased parametric Q-learning, with this book's constants.
    No kernel is in scope. Lists of vectors, batches and rounds have the newest first. *)
From Thesis Require Export Definitions.PPQ.

(** The paper's [R'], [R], [m], [m_1] and logarithm. *)
Record schedule := { rounds : nat; steps : nat; large_size : nat; small_size : nat; iota : R }.

(** The sizes [z] are those of Algorithm 2, for some [c >= 256] and some length [R >= 3 H] of a round. *)
Definition scheduled (K : finite) (gamma epsilon delta c : R) (z : schedule) : Prop :=
  let H := 1 / (1 - gamma) in
  0 < epsilon <= 1 /\ 0 < delta < 1 /\ 256 <= c /\ 3 * H <= steps z /\
  rounds_up (Rmax 1 (ln (H / epsilon) / ln 2)) (rounds z) /\
  iota z = ln (4 * rounds z * steps z * #|K| / delta) /\
  rounds_up (c * H ^ 3 * Rpower (iota z) (4 / 3) / epsilon ^ 2) (large_size z) /\
  rounds_up (c * H ^ 2 * iota z) (small_size z).

Section Algorithm.
  Context {S A K : finite} (G : knowledge S A K) (z : schedule).
  Let H := 1 / (1 - known_gamma G).

  (** The maximum over the vectors of [theta] and the zero vector, whose Q-function is the reward. *)
  Definition Q_theta (theta : list (K -> R)) (s : S) (a : A) : R :=
    fold_right (fun w => Rmax (Q_w G w s a)) (known_reward G s a) theta.
  Definition V_theta (theta : list (K -> R)) (s : S) : R := maximum (Q_theta theta s).
  Definition pi_theta (theta : list (K -> R)) : policy S A := greedy (Q_theta theta).

  (** Round [i] starts from the vectors [start], and draws the batch [large]. *)
  Definition large_mean start (large : K -> list S) (k : K) : R := E (empirical (large k)) (V_theta start).

  Definition large_margin start (large : K -> list S) (k : K) : R :=
    sqrt (2 * iota z * Var (empirical (large k)) (V_theta start) / large_size z)
    + 2 * (H * iota z / Rpower (large_size z) (3 / 4)).

  Definition small_margin (i : nat) : R := H / 2 ^ i * sqrt (iota z / (2 * small_size z)).

  Definition margin i start large (k : K) : R := large_margin start large k + small_margin i.

  (** The mean rise of the value since the start, over a small batch. *)
  Definition small_mean start theta (small : K -> list S) (k : K) : R :=
    E[s ~ empirical (small k)](V_theta theta s - V_theta start s).

  Definition new_vector i start large small theta (k : K) : R :=
    clipped G (large_mean start large k + small_mean start theta small k - margin i start large k).

  (** The vectors after one step for each of the batches [smalls]. *)
  Definition round i start large (smalls : list (K -> list S)) : list (K -> R) :=
    fold_right (fun small theta => new_vector i start large small theta :: theta) start smalls.

  Fixpoint oppq (data : list ((K -> list S) * list (K -> list S))) : list (K -> R) :=
    match data with
    | [] => []
    | (large, smalls) :: past => round (length past) (oppq past) large smalls
    end.
End Algorithm.
