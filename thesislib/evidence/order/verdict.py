"""The answer to an order-wise question: AM-GM certificates or a ray, each checked exactly, and their display."""

from collections import Counter
from dataclasses import dataclass
from fractions import Fraction

from thesislib.evidence.order.terms import (
    Exponents,
    Expr,
    growth,
    power_of_t,
    typeset,
    typeset_powers,
    typeset_ray,
    typeset_terms,
)

LONGEST_FORMULA = 110  # characters of LaTeX; a page cannot break a line inside a formula


@dataclass(frozen=True)
class Ratio:
    """A quotient of two monomials, each a mapping from symbols to exponents, raised to ``weight``."""

    top: Exponents
    bottom: Exponents
    weight: Fraction


@dataclass(frozen=True)
class OrderCertificate:
    """An identity between monomials that proves the claim in one case.

    ``case`` maps a sum, Min or Max to the term that sets its order. In that case each ratio of ``claim`` is at least
    of the order of lhs/rhs, and each ratio of ``hypotheses`` is at most a constant. The claim's weights sum to 1,
    and the two weighted products are equal, so lhs/rhs is at most a constant.
    """

    case: dict[Expr, Expr]
    claim: tuple[Ratio, ...]
    hypotheses: tuple[Ratio, ...]

    @property
    def weights(self) -> tuple[Fraction, ...]:
        """The weights of the AM-GM inequality."""
        return tuple(ratio.weight for ratio in self.claim)

    def is_valid(self) -> bool:
        """Check the identity, the weights' signs and their sum, in rational arithmetic."""
        balance: dict[Expr, Fraction] = {}
        for sign, ratios in ((1, self.claim), (-1, self.hypotheses)):
            for ratio in ratios:
                for side, monomial in ((sign, ratio.top), (-sign, ratio.bottom)):
                    for symbol, power in monomial.items():
                        balance[symbol] = balance.get(symbol, Fraction(0)) + side * ratio.weight * power
        positive = all(ratio.weight > 0 for ratio in self.claim + self.hypotheses)
        return positive and sum(self.weights) == 1 and not any(balance.values())

    def latex(self) -> str:
        """Return the identity: terms of the left side = terms of the right side, times bounded ratios."""
        left = _geometric_mean([(ratio.top, ratio.weight) for ratio in self.claim])
        right = _geometric_mean([(ratio.bottom, ratio.weight) for ratio in self.claim])
        bounded = [_raised(_quotient(ratio), ratio.weight) for ratio in self.hypotheses]
        if not bounded:
            return f"{left} = {right}"
        return rf"{left} = {right} \cdot \underbrace{{{' '.join(bounded)}}}_{{\lesssim 1}}"


def _quotient(ratio: Ratio) -> str:
    if any(power < 0 for power in (*ratio.top.values(), *ratio.bottom.values())):  # no fraction of fractions
        net = {
            symbol: ratio.top.get(symbol, 0) - ratio.bottom.get(symbol, 0) for symbol in {**ratio.top, **ratio.bottom}
        }
        return typeset_powers({symbol: Fraction(power) for symbol, power in net.items() if power})
    top, bottom = typeset_powers(ratio.top), typeset_powers(ratio.bottom)
    return top if bottom == "1" else rf"\frac{{{top}}}{{{bottom}}}"


def _raised(text: str, weight: Fraction) -> str:
    return rf"\left({text}\right)" + ("" if weight == 1 else f"^{{{weight}}}")


def _geometric_mean(terms: list[tuple[Exponents, Fraction]]) -> str:
    weights: dict[str, Fraction] = {}
    for monomial, weight in terms:
        text = typeset_powers(monomial)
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
        admissible = all(growth(small, self.ray) <= growth(large, self.ray) for small, large in self.given)
        return admissible and growth(self.lhs, self.ray) > growth(self.rhs, self.ray)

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
