(** What DRVI-LCB reads from the sample [xs] of one row, and when that sample is good enough. *)
From Thesis Require Export Definitions.Balls Definitions.Rarest.

Section Row.
  Context {S : finite}.
  Implicit Types (p : distr S) (xs : list S).

  (** The worst case around the frequencies. An unvisited pair has an empty ball, whose worst case is read as
      0, as in (E.40). *)
  Definition observed_worst (sigma : R) xs (V : S -> R) : R :=
    match xs with
    | [] => 0
    | _ => worst (KL sigma) (empirical xs) V
    end.

  (** The count of the rarest next state that was seen. *)
  Definition rarest_count xs : R := rarest (empirical xs) * #|xs|.

  (** (7.20) and (7.42) with [c_1 = 16000], for a pair that the data visit [mean] times on average. The thesis
      asks more: it takes the least mean and the least probability over all covered pairs. *)
  Definition burnt_in (L mean : R) p : Prop := 0 < mean -> 16000 * L <= mean * rarest p.

  (** The sample gets the smallest probability of [p] nearly right, and every worst case at once. *)
  Definition accurate (sigma L : R) p xs : Prop :=
    Rabs (rarest (empirical xs) - rarest p) <= rarest p / 25 /\
    forall V H, norm V <= H ->
      Rabs (observed_worst sigma xs V - worst (KL sigma) p V)
      <= H * Rmin (4 / Rmax 2 sigma * sqrt (L / rarest_count xs)) 1.

  (** A covered pair has an eighth of its mean count and is accurate. Any other pair has no sample. *)
  Definition well_sampled (sigma L mean : R) p xs : Prop :=
    (0 < mean -> mean / 8 <= #|xs| /\ accurate sigma L p xs) /\ (mean = 0 -> xs = []).
End Row.
