"""Falsehoods that a solver would accept if it were asked carelessly, and truths near them that it must still close."""

import pytest
import sympy as sp
import z3

from thesislib.evidence import CheckError, by_sympy, by_z3

x, y = sp.symbols("x y", real=True)
n, k = sp.symbols("n k", integer=True)
m = sp.Symbol("m", integer=True, nonnegative=True)
loss = sp.Symbol("loss", negative=True)
u, w = z3.Reals("u w")
UNDEFINED = "divides by 0 or takes a root of a negative number"


@pytest.mark.parametrize(
    ("given", "show", "message"),
    [
        ([sp.Eq(x, 0), sp.Eq(y, 0)], [sp.Eq(y / x, 0)], UNDEFINED),
        ([x < 0], [(1 + sp.sqrt(x)) ** 2 >= 0], UNDEFINED),
        ([x >= 0], [(y + 1 / sp.sqrt(x)) ** 2 >= 0], UNDEFINED),
        ([], [sp.Or(x > 1, (y + 1 / x) ** 2 >= 0)], UNDEFINED),
        ([], [sp.Implies(x >= 0, (y + 1 / x) ** 2 >= 0)], UNDEFINED),
        ([u == 0, w == 0], [w * (1 / u) == 0], UNDEFINED),
        ([u < 0], [u**0.5 * w == w * u**0.5], "cannot take"),
        ([sp.Eq(x, 0), y / x > 1], [y**2 > 0], "cannot be met"),
        ([x < 0, sp.sqrt(x) > y], [x < 1], "cannot be met"),
        ([0 < n, n < 1], [n < 2], "cannot be met"),
        ([sp.Eq(sp.Symbol("odd", odd=True), 2 * n)], [x**2 + y**2 >= x * y], "cannot be met"),
        ([loss > x, x > 0], [loss > 0], "cannot be met"),
        ([], [sp.Symbol("p", prime=True) > x], "cannot take the assumptions"),
        ([], [sp.Eq(sp.Symbol("i", imaginary=True) ** 2, x)], "cannot take the assumptions"),
        ([], [n**2 > n], "is false"),
        ([], (goal for goal in []), "nothing to show"),
        ([], [x + 1], "not a formula"),
    ],
)
def test_z3_refuses(given, show, message):
    with pytest.raises(CheckError, match=message):
        by_z3(given=given, show=show)


@pytest.mark.parametrize(
    ("given", "show"),
    [
        ([0 < n, n < 2], [sp.Eq(n, 1)]),
        ([x > 0], [loss * x < 0]),
        ([sp.sqrt(x) <= 1], [x <= 1, x >= 0]),
        ([], [sp.Implies(x > 0, x + 1 / x >= 2), sp.Or(x <= 0, x + 1 / x >= 2)]),
        ([u > 0], [u**2 + 1 / u > 0]),
        ((given for given in [x > 1]), (goal for goal in [x > 0, x**2 > x])),
    ],
)
def test_z3_closes(given, show):
    assert by_z3(given=given, show=show).by == "machine"


NOUGHT = (x + 1) ** 2 - x**2 - 2 * x - 1


@pytest.mark.parametrize(
    ("left", "right", "message"),
    [
        (sp.binomial(n, k), sp.binomial(n, n - k), "if n is negative"),
        (sp.Matrix([sp.binomial(n + 99, k)]), sp.Matrix([sp.binomial(n + 99, n + 99 - k)]), "is negative"),
        (sp.rf(n, k) * sp.gamma(n), sp.gamma(n + k), "cannot be trusted"),
        (sp.Sum(1, (k, 1, n)), n, "cannot be trusted"),
        (1 / NOUGHT, 2 / (2 * x * NOUGHT), "always 0"),
    ],
)
def test_sympy_refuses(left, right, message):
    with pytest.raises(CheckError, match=message):
        by_sympy("", (left, right))


def test_sympy_closes():
    symmetry, pairs = (sp.binomial(m, k), sp.binomial(m, m - k)), (sp.binomial(n, 2), n * (n - 1) / 2)
    assert by_sympy("", symmetry, pairs, (sp.Matrix([x * (x + 1)]), sp.Matrix([x**2 + x]))).by == "machine"
