"""The answer to an order-wise question: AM-GM certificates or a ray, each checked exactly, and their display."""

from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

import sympy

from thesislib.evidence.order.terms import Exponents, Expr, growth, power_of_t, typeset, typeset_ray, typeset_terms

LONGEST_FORMULA = 110  # characters of LaTeX; a page cannot break a line inside a formula


@dataclass(frozen=True)
class Cut:
    """An inequality between monomials that a failing ray obeys in ``case``, raised to the power ``weight``.

    A strict cut says large > small, as lhs outgrows rhs. Any other says large >= small, by a hypothesis.
    ``case`` maps a sum, Min or Max to the term that sets its order.
    """

    small: Expr
    large: Expr
    strict: bool
    case: dict[Expr, Expr]
    weight: Fraction = Fraction(1)

    @cached_property
    def powers(self) -> Any:
        """The exponents in large / small, and 0 for any other symbol."""
        return (self.large / self.small).as_powers_dict()


@dataclass(frozen=True)
class OrderCertificate:
    """Cuts whose product says 1 > 1. No ray obeys them all, so the claim holds in their case."""

    cuts: tuple[Cut, ...]

    @property
    def case(self) -> dict[Expr, Expr]:
        """The leading terms that the cuts assume."""
        return {expr: term for cut in self.cuts for expr, term in cut.case.items()}

    @property
    def weights(self) -> tuple[Fraction, ...]:
        """The weights of the AM-GM inequality."""
        return tuple(cut.weight for cut in self.cuts if cut.strict)

    def is_valid(self) -> bool:
        """Check the product, the weights' signs and their sum, in rational arithmetic."""
        product = sympy.Mul(*((cut.large / cut.small) ** cut.weight for cut in self.cuts))
        return product == 1 and sum(self.weights) == 1 and all(cut.weight > 0 for cut in self.cuts)

    def latex(self) -> str:
        """Return the identity: terms of the left side = terms of the right side, times bounded ratios."""
        left = _geometric_mean([(cut.large, cut.weight) for cut in self.cuts if cut.strict])
        right = _geometric_mean([(cut.small, cut.weight) for cut in self.cuts if cut.strict])
        bounded = [_raised(_quotient(cut.small, cut.large), cut.weight) for cut in self.cuts if not cut.strict]
        if not bounded:
            return f"{left} = {right}"
        return rf"{left} = {right} \cdot \underbrace{{{' '.join(bounded)}}}_{{\lesssim 1}}"


def _quotient(top: Expr, bottom: Expr) -> str:
    if bottom == 1 or r"\frac" in typeset(top) + typeset(bottom):  # no fraction of fractions
        return typeset(top / bottom)
    return rf"\frac{{{typeset(top)}}}{{{typeset(bottom)}}}"


def _raised(text: str, weight: Fraction) -> str:
    return rf"\left({text}\right)" + ("" if weight == 1 else f"^{{{weight}}}")


def _geometric_mean(terms: list[tuple[Expr, Fraction]]) -> str:
    weights: dict[str, Fraction] = {}
    for monomial, weight in terms:
        text = typeset(monomial)
        weights[text] = weights.get(text, Fraction(0)) + weight
    return next(iter(weights)) if len(weights) == 1 else " ".join(_raised(*item) for item in weights.items())


@dataclass(frozen=True, repr=False)
class OrderVerdict:
    """What ``dominated`` found. It is true if lhs is at most a constant times rhs under ``given``.

    A true verdict has ``certificates``, whose cases cover all values of the symbols. A false one has a ``ray``:
    with each symbol x at t**ray[x], the hypotheses hold up to constants and lhs/rhs grows as a power of t.
    """

    lhs: Expr
    rhs: Expr
    given: tuple[tuple[Expr, Expr], ...]
    certificates: tuple[OrderCertificate, ...] = ()
    ray: dict[Expr, Fraction] | None = None

    def __bool__(self) -> bool:
        return self.ray is None

    def is_valid(self) -> bool:
        """Check each certificate and that no case is left out, or the ray against the original expressions."""
        if self.ray is None:
            cases = [certificate.case for certificate in self.certificates]
            return _exhaustive(cases) and all(certificate.is_valid() for certificate in self.certificates)
        return self.missed_by(self.ray) is None

    def missed_by(self, ray: Exponents) -> tuple[Expr, Expr, bool] | None:
        """Return (small, large, strict) for an inequality that a failing ray obeys and this one does not."""
        if growth(self.lhs, ray) <= growth(self.rhs, ray):
            return self.rhs, self.lhs, True
        for small, large in self.given:
            if growth(small, ray) > growth(large, ray):
                return small, large, False
        return None

    def statement(self) -> str:
        """Return the claim and its hypotheses as one line of Markdown."""
        sizes = [large for small, large in self.given if small == 1 and large.is_Symbol]
        others = [(small, large) for small, large in self.given if small != 1 or not large.is_Symbol]
        sides = [self.lhs, self.rhs, *(side for pair in others for side in pair)]
        in_use = [typeset(size) for size in sizes if any(side.has(size) for side in sides)]
        conditions = [rf"${', '.join(in_use)} \gtrsim 1$"] if in_use else []
        conditions += [_relation(*pair) for pair in others]
        hypotheses = " when " + ", ".join(conditions) if conditions else ""
        return _relation(self.lhs, self.rhs) + hypotheses

    def witness(self) -> str:
        """Return the ray, or the certificates as a list, in Markdown."""
        if self.ray is None:
            return "\n".join(f"- {_case(each.case)}$\\displaystyle {each.latex()}$" for each in self.certificates)
        left, right = (power_of_t(growth(side, self.ray)) for side in (self.lhs, self.rhs))
        return f"Along {typeset_ray(self.ray)}, the left side is of order ${left}$ and the right ${right}$."

    def _repr_markdown_(self) -> str:
        return f"**{'True' if self else 'False'}:** {self.statement()}.\n\n{self.witness()}"

    def __repr__(self) -> str:
        if self.ray is None:
            weights = "; ".join(", ".join(map(str, certificate.weights)) for certificate in self.certificates)
            return f"True: {self.lhs} ≲ {self.rhs}, with AM-GM weights {weights}"
        along = ", ".join(f"{symbol} = t^{rate}" for symbol, rate in self.ray.items() if rate)
        return f"False: {self.lhs} ≲ {self.rhs} fails along {along}"


def _exhaustive(cases: list[dict[Expr, Expr]]) -> bool:
    """Say whether every choice of leading terms falls under one of the cases."""
    if not cases or {} in cases:
        return bool(cases)
    # Splitting first on what most cases share keeps the recursion small.
    ((whole, _),) = Counter(expr for case in cases for expr in case).most_common(1)
    return all(
        _exhaustive([_without(case, whole) for case in cases if case.get(whole, term) == term]) for term in whole.args
    )


def _without(case: dict[Expr, Expr], whole: Expr) -> dict[Expr, Expr]:
    return {expr: term for expr, term in case.items() if expr != whole}


def _relation(small: Expr, large: Expr) -> str:
    whole = rf"${typeset(small)} \lesssim {typeset(large)}$"
    if len(whole) <= LONGEST_FORMULA:
        return whole
    left, right = ("$ ${}+ ".join(typeset_terms(side)) for side in (small, large))
    return rf"${left}$ $\lesssim {right}$"


def _case(case: dict[Expr, Expr]) -> str:
    leaders = " and ".join(f"${typeset(term)}$" for term in case.values())
    return f"Where {leaders} lead{'s' * (len(case) == 1)}: " if case else ""
