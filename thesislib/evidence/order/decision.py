"""Decide whether one expression is at most a constant times another, under hypotheses of the same kind.

On a logarithmic scale, and up to constants, a monomial is a linear form and a sum is a maximum. The claim fails
exactly if some ray x = t**a meets the hypotheses and makes lhs/rhs grow. The search proposes a ray, and adds one
linear inequality that the ray violates, splitting into cases on a sum, Min or Max only when it must. It ends with
a ray that violates nothing, or with inequalities that contradict each other in every case.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import pairwise

import sympy

from thesislib.evidence.order.simplex import motzkin
from thesislib.evidence.order.terms import Exponents, Expr, as_order, as_pair, growth, split_power
from thesislib.evidence.order.verdict import OrderCertificate, OrderVerdict, Ratio

MAX_PROGRAMS = 1000
_ZERO = Fraction(0)


def dominated(lhs: Expr, rhs: Expr, given: Iterable[tuple[Expr, Expr]] = ()) -> OrderVerdict:
    """Decide whether lhs ≲ rhs whenever a ≲ b for each pair (a, b) in ``given``.

    The expressions are built from positive sympy symbols and positive constants by sums, products, quotients,
    rational powers, Min and Max. Anything else raises a ValueError, as does a claim that needs more than 1000 linear
    programs. A symbol ranges over all positive numbers, so state its domain: (1, H) says that H ≳ 1. That one is
    added for an integer symbol.

    The result is true or false. It carries the AM-GM weights that prove the claim (``.certificates``) or a ray along
    which it fails (``.ray``), verified in rational arithmetic, and a notebook shows them as mathematics.

    >>> H, T = sympy.symbols("H T", positive=True)
    >>> dominated(H * T, H**2 + T**2)
    True: H*T ≲ H**2 + T**2, with AM-GM weights 1/2, 1/2
    >>> dominated(H**3, sympy.sqrt(H * T), given=[(1, H), (H**4, T)])
    False: H**3 ≲ sqrt(H)*sqrt(T) fails along H = t^1, T = t^4
    """
    lhs, rhs = as_order(lhs, "lhs"), as_order(rhs, "rhs")
    pairs = [as_pair(pair, f"given[{index}]") for index, pair in enumerate(given)]
    sides = [lhs, rhs, *(side for pair in pairs for side in pair)]
    symbols = sorted(set().union(*(side.free_symbols for side in sides)), key=sympy.default_sort_key)
    for symbol, following in pairwise(symbols):
        if str(symbol) == str(following):
            raise ValueError(f"two different symbols are named {symbol}: create it once, with one set of assumptions")
    pairs += [(sympy.S.One, symbol) for symbol in symbols if symbol.is_integer]

    question = OrderVerdict(lhs, rhs, tuple(dict.fromkeys(pairs)))
    verdict = _Search(question, symbols).run()
    if not verdict.is_valid():
        raise RuntimeError(f"the witness failed its exact check: {verdict}")
    return verdict


@dataclass(frozen=True)
class _Cut:
    """An inequality between monomials that a failing ray obeys in ``case``: large > small if strict, else >=."""

    small: Exponents
    large: Exponents
    strict: bool
    case: dict[Expr, Expr]


class _NeedsCase(Exception):
    """The bound depends on which term of ``args[0]`` sets its order."""


def _cut(small: Expr, large: Expr, strict: bool, ray: Exponents, case: dict[Expr, Expr]) -> _Cut:
    """Bound ``small`` below and ``large`` above by monomials, as tightly at ``ray`` as the case allows."""
    used: dict[Expr, Expr] = {}

    def monomial(expr: Expr, above: bool) -> dict[Expr, Fraction]:
        if expr.is_Symbol:
            return {expr: Fraction(1)}
        if expr.is_number:
            return {}
        if expr.is_Mul or expr.is_Pow:
            product: dict[Expr, Fraction] = {}
            for base, power in map(split_power, sympy.Mul.make_args(expr)):
                for symbol, inner in monomial(base, above == (power > 0)).items():
                    product[symbol] = product.get(symbol, Fraction(0)) + power * inner
            return product
        # Any term bounds a minimum above, and a sum or maximum below. The other direction needs the leading term.
        if isinstance(expr, sympy.Min) == above:
            return monomial((min if above else max)(expr.args, key=lambda term: growth(term, ray)), above)
        if expr not in case:
            raise _NeedsCase(expr)
        used[expr] = case[expr]
        return monomial(case[expr], above)

    return _Cut(monomial(small, above=False), monomial(large, above=True), strict, used)


class _Search:
    def __init__(self, question: OrderVerdict, symbols: list[Expr]) -> None:
        self.question, self.symbols, self.programs = question, symbols, 0

    def run(self) -> OrderVerdict:
        """Start from the hypotheses that are linear already, which saves a round for each."""
        piecewise = (sympy.Add, sympy.Min, sympy.Max)
        linear = [pair for pair in self.question.given if not any(side.has(*piecewise) for side in pair)]
        cuts = [_cut(small, large, False, {}, {}) for small, large in linear]
        return self.explore(cuts, dict.fromkeys(self.symbols, Fraction(0)), {})

    def explore(self, cuts: list[_Cut], ray: dict[Expr, Fraction], case: dict[Expr, Expr]) -> OrderVerdict:
        """Return a failing ray, or certificates that cover ``case``. The given ray obeys ``cuts``."""
        while (violated := self.violated(ray)) is not None:
            try:
                cuts = [*cuts, _cut(*violated, ray, case)]
            except _NeedsCase as split:
                return self.branch(split.args[0], cuts, ray, case)
            self.programs += 1
            if self.programs > MAX_PROGRAMS:
                raise ValueError(f"the claim needs over {MAX_PROGRAMS} linear programs: check it one factor at a time")
            rows = [[cut.large.get(x, _ZERO) - cut.small.get(x, _ZERO) for x in self.symbols] for cut in cuts]
            solvable, vector = motzkin(rows, [cut.strict for cut in cuts])
            if not solvable:
                return replace(self.question, certificates=(_certificate(cuts, vector),))
            ray = dict(zip(self.symbols, vector))
        return replace(self.question, ray=_in_lowest_integers(ray))

    def violated(self, ray: Exponents) -> tuple[Expr, Expr, bool] | None:
        """Return (small, large, strict) for a condition on a failing ray that this one misses."""
        if growth(self.question.lhs, ray) <= growth(self.question.rhs, ray):
            return self.question.rhs, self.question.lhs, True
        for small, large in self.question.given:
            if growth(small, ray) > growth(large, ray):
                return small, large, False
        return None

    def branch(self, expr: Expr, cuts: list[_Cut], ray: dict[Expr, Fraction], case: dict[Expr, Expr]) -> OrderVerdict:
        certificates: list[OrderCertificate] = []
        for term in expr.args:
            verdict = self.explore(cuts, ray, case | {expr: term})
            # Certificates that never use this choice cover the other terms too.
            if not verdict or all(expr not in certificate.case for certificate in verdict.certificates):
                return verdict
            certificates += verdict.certificates
        return replace(self.question, certificates=tuple(certificates))


def _certificate(cuts: list[_Cut], weights: list[Fraction]) -> OrderCertificate:
    active = [(cut, weight) for cut, weight in zip(cuts, weights) if weight]
    return OrderCertificate(
        case={expr: term for cut, _ in active for expr, term in cut.case.items()},
        claim=tuple(Ratio(cut.large, cut.small, weight) for cut, weight in active if cut.strict),
        hypotheses=tuple(Ratio(cut.small, cut.large, weight) for cut, weight in active if not cut.strict),
    )


def _in_lowest_integers(ray: dict[Expr, Fraction]) -> dict[Expr, Fraction]:
    scale = Fraction(
        math.lcm(*(rate.denominator for rate in ray.values())), math.gcd(*(rate.numerator for rate in ray.values()))
    )
    return {symbol: rate * scale for symbol, rate in ray.items()}
