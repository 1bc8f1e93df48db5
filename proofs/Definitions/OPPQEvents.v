(** The draws of one round of Algorithm 2, and the events of its analysis. *)
From Thesis Require Export Definitions.OPPQ.

Section Events.
  Context {S A K : finite} {gamma : R} (X : anchored S A K gamma) (z : schedule).
  Let H := 1 / (1 - gamma).

  (** One large batch and [R] small ones, all independent. *)
  Definition round_data : distr ((K -> list S) * list (K -> list S)) :=
    draw large <- batch X (large_size z);
    draw smalls <- iid (batch X (small_size z)) (steps z); certainly (large, smalls).

  (** The event G(i). *)
  Definition starts_well (i : nat) (start : list (K -> R)) : Prop :=
    let V := V_theta (known X) start in
    forall s, 0 <= V s /\ V s <= T_pi (model X) (pi_theta (known X) start) V s <= V_star (model X) s /\
      V_star (model X) s - V s <= H / 2 ^ i.

  (** What the large batch's margin may be, if the variance is that of [V]. *)
  Definition margin_ceiling (V : S -> R) (k : K) : R :=
    sqrt (2 * iota z * Var (anchor_row X k) V / large_size z)
    + 7 / 2 * (H * iota z / Rpower (large_size z) (3 / 4)).

  (** The event E(i, 0). *)
  Definition large_accurate start large : Prop :=
    forall k, Rabs (large_mean (known X) start large k - E (anchor_row X k) (V_theta (known X) start))
      <= large_margin (known X) z start large k <= margin_ceiling (V_theta (known X) start) k.

  (** The events E(i, 0), ..., E(i, j), where [smalls] holds the first [j] small batches. *)
  Fixpoint accurate (i : nat) start large (smalls : list (K -> list S)) : Prop :=
    match smalls with
    | [] => large_accurate start large
    | small :: past =>
        let theta := round (known X) z i start large past in
        accurate i start large past /\ forall k,
        Rabs (small_mean (known X) start theta small k
              - E[s ~ anchor_row X k](V_theta (known X) theta s - V_theta (known X) start s))
        <= small_margin (known X) z i
    end.
End Events.
