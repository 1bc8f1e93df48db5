"""Decide whether one expression is at most a constant times another, under hypotheses of the same kind.

On a logarithmic scale, and up to constants, a monomial is a linear form and a sum is a maximum. The claim fails
exactly if some ray x = t**a meets the hypotheses and makes lhs/rhs grow. The search proposes a ray, and adds one
linear inequality that the ray violates, splitting into cases on a sum, Min or Max only when it must. It ends with
a ray that violates nothing, or with inequalities that contradict each other in every case.
"""

import math
from collections.abc import Iterable
from dataclasses import replace
from fractions import Fraction
from itertools import count, pairwise

import sympy

from thesislib.evidence.order.simplex import motzkin
from thesislib.evidence.order.terms import Exponents, Expr, as_order, as_pair, growth, split_power
from thesislib.evidence.order.verdict import Cut, OrderCertificate, OrderVerdict

MAX_PROGRAMS = 1000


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

    verdict = _search(OrderVerdict(lhs, rhs, tuple(dict.fromkeys(pairs))), symbols)
    if not verdict.is_valid():
        raise RuntimeError(f"the witness failed its exact check: {verdict}")
    return verdict


def _cut(small: Expr, large: Expr, strict: bool, ray: Exponents, case: dict[Expr, Expr]) -> Cut:
    """Bound ``small`` below and ``large`` above by monomials, as tightly at ``ray`` as the case allows.

    Where ``case`` does not say which term leads, the cut assumes that the first does.
    """
    assumed: dict[Expr, Expr] = {}

    def monomial(expr: Expr, above: bool) -> Expr:
        if expr.is_Symbol:
            return expr
        if expr.is_number:
            return sympy.S.One
        if expr.is_Mul or expr.is_Pow:
            factors = map(split_power, sympy.Mul.make_args(expr))
            return sympy.Mul(*(monomial(base, above == (power > 0)) ** power for base, power in factors))
        # Any term bounds a minimum above, and a sum or maximum below. The other direction needs the leading term.
        if isinstance(expr, sympy.Min) == above:
            return monomial((min if above else max)(expr.args, key=lambda term: growth(term, ray)), above)
        assumed[expr] = case.get(expr, expr.args[0])
        return monomial(assumed[expr], above)

    return Cut(monomial(small, above=False), monomial(large, above=True), strict, assumed)


def _search(question: OrderVerdict, symbols: list[Expr]) -> OrderVerdict:
    programs = count(1)

    def explore(cuts: list[Cut], ray: Exponents, case: dict[Expr, Expr]) -> OrderVerdict:
        """Return a failing ray, or certificates that cover ``case``. The given ray obeys ``cuts``."""
        while (missed := question.missed_by(ray)) is not None:
            cut = _cut(*missed, ray, case)
            if unsettled := [expr for expr in cut.case if expr not in case]:
                return split(unsettled[0], cuts, ray, case)
            if next(programs) > MAX_PROGRAMS:
                raise ValueError(f"the claim needs over {MAX_PROGRAMS} linear programs: check it one factor at a time")
            cuts = [*cuts, cut]
            rows = [[cut.powers[x] for x in symbols] for cut in cuts]
            solvable, vector = motzkin(rows, [cut.strict for cut in cuts])
            if not solvable:
                weighted = tuple(replace(cut, weight=weight) for cut, weight in zip(cuts, vector) if weight)
                return replace(question, certificates=(OrderCertificate(weighted),))
            ray = dict(zip(symbols, vector))
        return replace(question, ray=_in_lowest_integers(ray))

    def split(expr: Expr, cuts: list[Cut], ray: Exponents, case: dict[Expr, Expr]) -> OrderVerdict:
        certificates: list[OrderCertificate] = []
        for term in expr.args:
            verdict = explore(cuts, ray, case | {expr: term})
            # Certificates that never use this choice cover the other terms too.
            if not verdict or all(expr not in certificate.case for certificate in verdict.certificates):
                return verdict
            certificates += verdict.certificates
        return replace(question, certificates=tuple(certificates))

    # Starting from the hypotheses that are linear already saves a round for each.
    linear = [pair for pair in question.given if not any(side.has(sympy.Add, sympy.Min, sympy.Max) for side in pair)]
    return explore([_cut(*pair, False, {}, {}) for pair in linear], dict.fromkeys(symbols, Fraction(0)), {})


def _in_lowest_integers(ray: Exponents) -> dict[Expr, Fraction]:
    scale = Fraction(
        math.lcm(*(rate.denominator for rate in ray.values())), math.gcd(*(rate.numerator for rate in ray.values()))
    )
    return {symbol: rate * scale for symbol, rate in ray.items()}
