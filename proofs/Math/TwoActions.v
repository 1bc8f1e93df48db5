(** Choices with one right answer: deciding equality, single masses, and sums with one or two terms. *)
From Thesis Require Export Math.Expectation.

Lemma if_same {X Y} (x : X) (yes no : Y) : (if same x x then yes else no) = yes.
Proof. now case_indicators. Qed.

Lemma if_differ {X Y} (x y : X) (yes no : Y) : x <> y -> (if same x y then yes else no) = no.
Proof. now case_indicators. Qed.

Lemma E_right_or_wrong {X} (d : distr X) x f u v :
  (forall y, f y = if same y x then u else v) -> E d f = u * d x + v * (1 - d x).
Proof.
  intros f_eq. rewrite (E_ext _ _ (fun y => v + (u - v) * indicator (y = x))).
  - rewrite E_plus, E_scale, E_const. unfold mass, Pr. ring.
  - intros y. rewrite f_eq. case_indicators; ring.
Qed.

Lemma masses_of_two {X} (d : distr X) x y : x <> y -> d x + d y <= 1.
Proof.
  intros differ. unfold mass, Pr. rewrite <- E_plus. apply E_at_most; intros z.
  case_indicators; lra || congruence.
Qed.

Lemma mass_negb (d : distr two) (a : two) : d (negb a) = 1 - d a.
Proof.
  pose proof (mass_total d) as total. cbn [sum elements two first others] in total.
  destruct a; cbn [negb]; lra.
Qed.

Lemma sum_on_two {X : finite} (x y : X) f :
  x <> y -> (forall z, z <> x -> z <> y -> f z = 0) -> sum X f = f x + f y.
Proof.
  intros differ zero. rewrite <- (sum_single x f), <- (sum_single y f), <- sum_plus.
  apply sum_ext; intros z _.
  case_indicators; try congruence; try ring. rewrite zero by congruence. ring.
Qed.
