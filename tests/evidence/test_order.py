import itertools
from dataclasses import replace
from fractions import Fraction

import pytest
import sympy
import z3
from hypothesis import given, settings
from hypothesis import strategies as st
from sympy import Max, Min, Rational, sqrt

from thesislib.evidence.order.decision import dominated
from thesislib.evidence.order.terms import typeset

S, A, H, K, T, iota, sigma = sympy.symbols("S A H K T iota sigma", positive=True)
SIZES = [(1, S), (1, A), (1, H), (1, iota)]


def test_am_gm_weights_are_exact():
    (certificate,) = dominated(H ** Rational(1, 3) * T ** Rational(2, 3), H + T).certificates
    assert {cut.small: cut.weight for cut in certificate.cuts} == {H: Fraction(1, 3), T: Fraction(2, 3)}


def test_a_step_of_theorem_3_holds_and_its_mutant_fails():
    middle = H**2.75 * S**0.75 * K**0.25 * iota**2
    first = sqrt(H**3 * S * K * iota**5)
    assert dominated(middle, first + H**4 * S * iota**4, SIZES).certificates[0].weights == (0.5, 0.5)
    assert not dominated(middle, first + H**3.9 * S * iota**4, SIZES)


def test_the_ray_makes_the_ratio_grow():
    lhs, rhs = S * A * H**6, sqrt(H**2 * S * A * T)
    verdict = dominated(lhs, rhs, [*SIZES, (S * A * H**9, T)])
    assert verdict.ray == {S: 0, A: 0, H: 1, T: 9, iota: 0}
    assert (lhs / rhs).subs({x: 100**rate for x, rate in verdict.ray.items()}) == 10


@pytest.mark.parametrize(
    ("lhs", "rhs", "hypotheses", "expected"),
    [
        (1000, 1, [], True),
        (sympy.pi * H, H / sympy.log(2), [], True),
        (H, H**2, [], False),
        (H, H**2, [(1, H)], True),
        (Min(H, T), sqrt(H * T), [], True),
        (sqrt(H * T), Min(H, T), [], False),
        (1 / (1 / H + 1 / T), Min(H, T), [], True),
        (Min(H, T), 1 / (1 / H + 1 / T), [], True),
        (sigma / (1 + sigma) ** 4, 1, [], True),
        (K, H + T, [(K, sqrt(H * K) + T)], True),
        (K, H, [(K, sqrt(H * K) + T)], False),
        (H ** (1 + Rational(1, 10**30)), H, [(1, H)], False),
        (H ** (1 / 3), H ** Rational(1, 3), [], True),
    ],
)
def test_known_verdicts(lhs, rhs, hypotheses, expected):
    assert bool(dominated(lhs, rhs, hypotheses)) is expected


@pytest.mark.parametrize(("bounded", "free"), [(A, S), (S, A)])
def test_a_split_that_only_some_subcases_need_is_still_explored(bounded, free):
    # The second hypothesis says that K or `bounded` is at most T, so the claim fails only where `free` leads.
    verdict = dominated(K, T, [(K, A + S), (K, T + K * T / bounded)])
    assert not verdict and verdict.ray[free] > verdict.ray[bounded]


def test_an_integer_symbol_is_at_least_one():
    n = sympy.Symbol("n", positive=True, integer=True)
    assert dominated(n, n**2)


@pytest.mark.parametrize(
    ("expr", "cause"),
    [
        (H - 1, "subtracts"),
        (1 / (T - H), "subtracts"),
        (-H, "subtracts"),
        (H**T, "symbolic exponent"),
        (2**H, "symbolic exponent"),
        (H ** sqrt(2), "no simple fraction"),
        (H**1e-9, "no simple fraction"),
        (H * sympy.log(T), "uses log"),
        (sympy.exp(H), "uses exp"),
        (sympy.Symbol("x"), "positive=True"),
        (0, "constant 0"),
        (sympy.oo, "constant oo"),
        (float("nan"), "constant nan"),
        ("H", "must be a sympy expression"),
        (H <= T, "must be a sympy expression"),
    ],
)
def test_what_has_no_order_is_refused_wherever_it_stands(expr, cause):
    for place, arguments in {"lhs": (expr, H), "rhs": (H, expr), r"given\[1\]": (H, H, [(1, H), (expr, T)])}.items():
        with pytest.raises(ValueError, match=f"{place} .*{cause}"):
            dominated(*arguments)


@pytest.mark.parametrize("hypotheses", [(1, H), [H <= T], [(1, H, T)]])
def test_a_hypothesis_must_be_a_pair(hypotheses):
    with pytest.raises(ValueError, match=r"given\[0\] must be a pair"):
        dominated(H, T, hypotheses)


def test_two_symbols_with_one_name_are_refused():
    with pytest.raises(ValueError, match="two different symbols are named H"):
        dominated(H, H**2, [(1, sympy.Symbol("H", positive=True, integer=True))])


def test_too_many_cases_are_refused():
    product = sympy.prod(1 + x + x**2 + x**3 + 1 / x + 1 / x**2 for x in sympy.symbols("x:6", positive=True))
    with pytest.raises(ValueError, match="over 1000 linear programs"):
        dominated(product, product)


def test_a_tampered_witness_is_invalid():
    (certificate,) = dominated(H * T, H**2 + T**2).certificates
    first, second = certificate.cuts
    for weights in [(Fraction(1, 3), Fraction(2, 3)), (1, 1)]:
        cuts = (replace(first, weight=weights[0]), replace(second, weight=weights[1]))
        assert not replace(certificate, cuts=cuts).is_valid()
    verdict = dominated(H, T, [(1, T)])
    assert verdict.is_valid()
    assert not replace(verdict, ray={H: 1, T: 1}).is_valid()
    assert not replace(verdict, ray={H: 0, T: -1}).is_valid()


def test_certificates_that_leave_out_a_case_are_invalid():
    verdict = dominated((S + A) * (H + T), S * H + S * T + A * H + A * T)
    assert verdict.is_valid() and len(verdict.certificates) == 4
    for kept in itertools.combinations(verdict.certificates, 3):
        assert not replace(verdict, certificates=kept).is_valid()
    assert not replace(verdict, certificates=()).is_valid()


def test_a_long_relation_may_break_after_each_term():
    terms = [S**9 * A**9 * H**9 * K**power for power in range(2, 6)]
    formulas = dominated(sum(terms[:2]), sum(terms)).statement().strip("$").split("$ $")
    assert formulas[2] == r"\lesssim " + typeset(terms[0]) and formulas[-1] == "{}+ " + typeset(terms[-1])
    assert len(formulas) == 6


def test_display():
    assert dominated(H, T, [(1, H), (H**2, T)])._repr_markdown_() == (
        r"**True:** $H \lesssim T$ when $H \gtrsim 1$, $H^{2} \lesssim T$."
        "\n\n"
        r"- $\displaystyle H = T \cdot \underbrace{\left(\frac{1}{H}\right) \left(\frac{H^{2}}{T}\right)}_{\lesssim 1}$"
    )
    assert "Along $H = t$, the left side is of order $t^{2}$ and the right $t$" in dominated(H**2, H).witness()
    assert typeset(S * H**4 * sigma / (1 + sigma) ** 4) == r"\frac{S H^{4} \sigma}{\left(1 + \sigma\right)^{4}}"
    assert typeset(2 * Min(H, 1 / sigma)) == r"2\,\min\left\{H, \frac{1}{\sigma}\right\}"
    assert typeset(H**T * sympy.log(S)) == r"H^{T} \log{\left(S \right)}"


VARIABLES = (S, H, T)
POWERS = st.sampled_from([Rational(n, 2) for n in (-2, -1, 1, 2, 3, 4)])
MONOMIALS = st.dictionaries(st.sampled_from(VARIABLES), POWERS).map(
    lambda powers: sympy.Mul(*(x**power for x, power in powers.items()))
)
EXPRESSIONS = st.recursive(
    MONOMIALS,
    lambda inner: (
        st.builds(lambda node, a, b: node(a, b), st.sampled_from([sympy.Add, sympy.Add, sympy.Mul]), inner, inner)
        | st.builds(lambda node, a, b: node(a, b, evaluate=False), st.sampled_from([Min, Max]), inner, inner)
        | st.builds(sympy.Pow, inner, POWERS)
    ),
    max_leaves=5,
)


def z3_logarithm(expr):
    if expr.is_number:
        return z3.RealVal(0)
    if expr.is_Symbol:
        return z3.Real(expr.name)
    if expr.is_Pow:
        return z3.RealVal(str(expr.exp)) * z3_logarithm(expr.base)
    result, *others = map(z3_logarithm, expr.args)
    for other in others:
        if expr.is_Mul:
            result = result + other
        else:
            result = z3.If(other < result if isinstance(expr, Min) else other > result, other, result)
    return result


@settings(max_examples=150, deadline=None)
@given(EXPRESSIONS, EXPRESSIONS, st.lists(st.tuples(EXPRESSIONS, EXPRESSIONS), max_size=3))
def test_verdicts_agree_with_z3_on_the_unexpanded_formula(lhs, rhs, hypotheses):
    solver = z3.SolverFor("QF_LRA")
    solver.add(z3_logarithm(lhs) > z3_logarithm(rhs), *(z3_logarithm(a) <= z3_logarithm(b) for a, b in hypotheses))
    verdict = dominated(lhs, rhs, hypotheses)
    assert solver.check() == (z3.unsat if verdict else z3.sat)

    cases = [certificate.case for certificate in verdict.certificates]
    splits = list({whole for case in cases for whole in case})
    for leaders in itertools.product(*(whole.args for whole in splits)) if verdict else ():
        assert any(case.items() <= dict(zip(splits, leaders)).items() for case in cases)
