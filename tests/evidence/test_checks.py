from fractions import Fraction

import numpy as np
import pytest
import sympy as sp
from flint import arb
from hypothesis import given
from hypothesis import strategies as st

from thesislib.evidence import (
    CheckError,
    Mutant,
    assume,
    at_most,
    by_exact,
    by_hand,
    by_sympy,
    by_z3,
    chain,
    equal,
    erratum,
    exhaust,
    fit_exponent,
    grid,
    measure,
    prove,
    rarely,
    refute,
    search,
)

x, y, z = sp.symbols("x y z", real=True)
UNIT = grid(x=[Fraction(k, 4) for k in range(5)])
NEAR = dict(mutants=[Mutant(c=Fraction(9, 10))], scope="")
FINDING = dict(summary="", weight="corner", survives="")


def square(x, c=1, top=1):
    assume(0 <= x <= top)
    return at_most(x * x, c * x)


def test_each_check_sets_the_level_of_its_own_work():
    machine = [by_z3(given=[0 <= x, x <= 1], show=[x**2 <= x])]
    assert search("book-t", square, UNIT, **NEAR).level == "tested"
    assert exhaust("book-t", square, UNIT, **NEAR).level == "certified"
    assert prove("book-t", square, machine, cases=UNIT, **NEAR).level == "argued"
    assert prove("book-t", square, machine, cases=UNIT, fixed_size=True, **NEAR).level == "tested"
    assert prove("book-t", square, [by_hand("clear")], cases=UNIT, **NEAR).level == "tested"


def test_the_record_counts_cases_and_says_how_close_they_came():
    record = search("book-t", square, grid(x=[0.5, 0.95, 2.0]), **NEAR).record
    assert (record["cases"], record["met"]) == (3, 2)
    assert "0.95 of the right" in record["closeness"][0]["summary"]
    assert "x=0.95" in record["mutants"][0]["witness"]


@pytest.mark.parametrize("check", [search, exhaust, lambda *a, **k: prove(*a[:2], [], cases=a[2], **k)])
@pytest.mark.parametrize(
    ("cases", "mutants", "message"),
    [
        (grid(x=[1, 2], top=[2]), [Mutant(c=0)], "is false in case 2"),
        (UNIT, [Mutant(c=2)], "survived"),
        (UNIT, [Mutant(c=0, fails_at=dict(x=0))], "survived"),
        (UNIT, [Mutant(c=0, fails_at=dict(x=2, top=2))], "itself false"),
        (UNIT, [], "at least one mutant"),
        (grid(x=[2, 3]), [Mutant(c=0)], "none of the 2 cases met"),
        ([], [Mutant(c=0)], "no cases"),
    ],
)
def test_a_check_fails(check, cases, mutants, message):
    with pytest.raises(CheckError, match=message):
        check("book-t", square, cases, mutants=mutants, scope="")


def test_a_bound_that_is_always_trivial_fails_and_one_that_is_sometimes_trivial_says_so():
    def bounded(x, c=1):
        return at_most(x, c * x, trivial=x > 1)

    with pytest.raises(CheckError, match="trivial in every case"):
        search("book-t", bounded, grid(x=[2, 3]), **NEAR)
    assert "trivial in 1 of 2" in search("book-t", bounded, grid(x=[1, 3]), **NEAR).record["closeness"][0]["summary"]


def test_a_dropped_hypothesis_is_a_mutant():
    assert search("book-t", square, grid(x=[1, 2]), mutants=[Mutant(top=2)], scope="").level == "tested"


def test_a_statement_that_forgets_to_return_is_an_error():
    with pytest.raises(TypeError, match="NoneType"):
        search("book-t", lambda x, c=1: None, UNIT, **NEAR)


@pytest.mark.parametrize("statement", [lambda x, c=1: square(float(x), c), lambda x, c=1: x * x <= c * x])
def test_floats_and_bare_truths_certify_nothing(statement):
    with pytest.raises(CheckError, match="exhaust needs"):
        exhaust("book-t", statement, UNIT, **NEAR)


def test_overlapping_intervals_and_nan_decide_nothing():
    with pytest.raises(CheckError, match="too close"):
        at_most(arb(2).sqrt() ** 2, 2)
    with pytest.raises(CheckError, match="NaN"):
        at_most([0.0, np.nan], 1)


def test_an_imaginary_part_is_not_dropped():
    with pytest.raises(CheckError, match="complex"):
        at_most((-4) ** 0.5, 1.0)


@given(st.fractions(), st.fractions(), st.fractions(min_value=0, max_value=1))
def test_exact_comparisons_are_those_of_fractions(a, b, tol):
    assert bool(at_most(a, b, tol=tol)) == (a <= b + tol)
    assert bool(equal([a, b], b, tol=tol)) == (abs(a - b) <= tol)
    assert not at_most(a + Fraction(1, 10**400), a)


def test_a_chain_fails_on_a_middle_link_though_its_ends_agree():
    with pytest.raises(CheckError, match="link 2: 3 > 2"):
        search("book-t", lambda c=1: chain(1, 3, 2, 4), [{}], **NEAR)


def test_a_failure_rate_is_judged_by_the_binomial_tail():
    assert rarely(0, 100, 0.1) and rarely(20, 100, 0.1) and not rarely(21, 100, 0.1)
    assert rarely(2, 2, 0.1).trivial


@pytest.mark.parametrize(
    ("step", "message"),
    [
        (lambda: by_z3(given=[x >= 0], show=[x**2 <= x]), "is false"),
        (lambda: by_z3(given=[x > 1, x < 0], show=[x > 5]), "cannot be met"),
        (lambda: by_z3(show=[sp.sqrt(x) + y**2 >= 0]), "is false"),
        (lambda: by_z3(show=[x == x]), "Python bool"),
        (lambda: by_z3(show=[]), "nothing to show"),
        (lambda: by_z3(given=[x > 0], show=[sp.log(x) <= x]), "cannot take"),
        (lambda: by_z3(given=[x > 1], show=[x > 0.5]), "cannot take"),
        (lambda: by_z3(given=[sp.Symbol("x") > 1], show=[x > 0]), "both named"),
        (lambda: by_sympy("", ((x + 1) ** 2, x**2 + 1)), "cannot show"),
        (lambda: by_sympy("", (0.5 * x, x / 2)), "float"),
        (lambda: by_exact("", at_most(arb(1).exp(), 2)), "is false"),
        (lambda: by_exact("", at_most(2.7, 3)), "must compare"),
    ],
)
def test_a_machine_step_fails(step, message):
    with pytest.raises(CheckError, match=message):
        step()


def test_a_solver_time_out_is_a_failure():
    v = sp.symbols("v:9", positive=True)
    with pytest.raises(CheckError, match="unknown"):
        by_z3(show=[sum(a**9 for a in v) >= 9 * sp.prod(v)], seconds=0.05)


def test_z3_takes_roots_signs_and_extremes():
    n, p = sp.Symbol("n", integer=True, positive=True), sp.Symbol("p", positive=True)
    goals = [sp.sqrt(n) <= n + p, sp.Max(x, y) - sp.Min(x, y) >= abs(x - y), (1 + p) ** sp.Rational(-3, 2) < 1 + z**2]
    assert by_z3(show=goals).by == "machine"


def test_a_counterexample_must_meet_the_hypotheses_and_break_the_conclusion():
    assert refute("book-t", square, at=dict(x=2, top=2), **FINDING).record["fault"] == "false"
    with pytest.raises(CheckError, match="does not meet"):
        refute("book-t", square, at=dict(x=2), **FINDING)
    with pytest.raises(CheckError, match="holds at"):
        refute("book-t", square, at=dict(x=1), **FINDING)
    with pytest.raises(ValueError, match="needs refute"):
        erratum("book-t", "false", **FINDING)


SIZES = 4.0 ** np.arange(5)


def noisy_root(seed):
    return SIZES**0.5 * np.random.default_rng(seed).lognormal(0, 0.3, (6, 5))


@pytest.mark.parametrize(
    ("claim", "message"),
    [
        (dict(exponent=1, mutants=[Mutant(exponent=2)]), "disagrees"),
        (dict(exponent=np.nan, mutants=[Mutant(exponent=2)]), "NaN"),
        (dict(exponent=0.5, mutants=[Mutant(exponent=np.nan)]), "NaN"),
        (dict(exponent=0.25, relation="<=", mutants=[Mutant(exponent=0)]), "disagrees"),
        (dict(exponent=0.5, mutants=[Mutant(exponent=0.52)]), "survived"),
        (dict(exponent=0.5, mutants=[Mutant("control", y=noisy_root(1))]), "survived"),
        (dict(exponent=0.5, allowance=1, mutants=[Mutant(exponent=1)]), "survived"),
        (dict(exponent=0.5, mutants=[]), "at least one mutant"),
    ],
)
def test_a_measurement_fails(claim, message):
    with pytest.raises(CheckError, match=message):
        measure("book-t", SIZES, noisy_root(0), scope="", **claim)


@pytest.mark.parametrize("runs", [slice(None), 0])
def test_the_interval_covers_the_true_exponent(runs):
    fits = [fit_exponent(SIZES, noisy_root(seed)[runs]) for seed in range(40)]
    assert sum(fit.low <= 0.5 <= fit.high for fit in fits) >= 34
    assert np.median([fit.high - fit.low for fit in fits]) < 0.6
