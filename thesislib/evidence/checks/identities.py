"""Closing identities with sympy, where its simplification can be trusted."""

from typing import Any

import sympy
from sympy.core.function import AppliedUndef
from sympy.functions.elementary.hyperbolic import HyperbolicFunction
from sympy.functions.elementary.trigonometric import TrigonometricFunction

from thesislib.evidence.checks.comparisons import CheckError
from thesislib.evidence.checks.steps import Step


def by_sympy(why: str, *identities: tuple[Any, Any]) -> Step:
    """Close identities, each a pair of sympy expressions, by simplification.

    What is shown is that the two sides agree wherever both are defined. They may hold powers, elementary functions,
    ``gamma``, factorials, derivatives, and binomials whose upper number is not negative.

    >>> from sympy.abc import x
    >>> by_sympy("expand", ((x + 1) ** 2, x**2 + 2 * x + 1)).by
    'machine'
    """
    if not identities:
        raise CheckError(f"step {why!r} has no identity to close")
    for pair in identities:
        left, right = map(sympy.sympify, pair)
        for term in (*sympy.preorder_traversal(left), *sympy.preorder_traversal(right)):
            if fault := _fault(term):
                raise CheckError(f"step {why!r} holds {fault}")
        if not _identical(left, right):
            raise CheckError(f"step {why!r}: sympy cannot show that {left} equals {right}")
    return Step("machine", why, "sympy")


def _fault(term: Any) -> str | None:
    """Say why simplifying ``term`` could prove a falsehood. sympy's other rules may hold only for generic values."""
    if isinstance(term, sympy.Float):
        return "a float; write sympy.Rational"
    if isinstance(term, sympy.binomial):
        if term.args[0].is_nonnegative or term.args[1].is_Integer:
            return None
        return f"{term}, whose rules fail if {term.args[0]} is negative; build it from symbols with nonnegative=True"
    if isinstance(term, sympy.Pow) and term.exp.is_negative and sympy.cancel(term.base) == 0:
        return f"a division by {term.base}, which is always 0"
    atoms = sympy.Symbol, sympy.Rational, sympy.NumberSymbol, type(sympy.I), AppliedUndef
    algebra = sympy.Add, sympy.Mul, sympy.Pow, sympy.Abs, sympy.Max, sympy.Min, sympy.MatrixBase, sympy.Tuple
    analysis = sympy.exp, sympy.log, TrigonometricFunction, HyperbolicFunction, sympy.Derivative
    if isinstance(term, (*atoms, *algebra, *analysis, sympy.gamma, sympy.factorial)):
        return None
    return f"{term}, which simplification cannot be trusted with; state the step without it"


def _identical(left: Any, right: Any) -> bool:
    difference = left - right
    if isinstance(difference, sympy.MatrixBase):
        return all(_identical(entry, sympy.S.Zero) for entry in difference)
    if (
        difference.has(sympy.gamma, sympy.factorial, sympy.binomial)
        and sympy.simplify(sympy.gammasimp(left / right)) == 1
    ):
        return True
    return bool(sympy.expand(sympy.numer(sympy.together(difference))) == 0 or sympy.simplify(difference) == 0)
