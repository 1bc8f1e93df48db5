"""The steps of a proof. A machine step does its work when it is made, and raises if it cannot."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from thesislib.evidence.checks.cases import failure_of
from thesislib.evidence.checks.comparisons import CheckError, links_of
from thesislib.evidence.naming import name_of, split_claim


@dataclass(frozen=True)
class Step:
    """One step. ``by`` is "machine", "hand", "cited" or "lemma"; the last rests on the label in ``uses``."""

    by: str
    why: str
    tool: str = ""
    uses: str = ""


def by_hand(why: str) -> Step:
    """A step that the reader must check, such as the frame of an induction.

    >>> by_hand("induct on $N$").by
    'hand'
    """
    return Step("hand", why)


def cited(why: str) -> Step:
    """A known result from outside the book.

    >>> cited("Hoeffding's inequality").by
    'cited'
    """
    return Step("cited", why)


def by_lemma(label: str, why: str = "") -> Step:
    """A use of another statement of the book. In the ledger the proof is no stronger than that statement.

    >>> by_lemma("shi-lem-1", "the weights sum to one").tool
    'Lemma 1'
    """
    label = split_claim(label)[0]
    return Step("lemma", why, name_of(label), label)


def by_sympy(why: str, *identities: tuple[Any, Any]) -> Step:
    """Close identities, each a pair of sympy expressions, by simplification.

    What is shown is that the two sides agree wherever both are defined. They may hold powers, elementary functions,
    ``gamma``, factorials, derivatives, and binomials whose upper number is not negative.

    >>> from sympy.abc import x
    >>> by_sympy("expand", ((x + 1) ** 2, x**2 + 2 * x + 1)).by
    'machine'
    """
    import sympy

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
    import sympy
    from sympy.core.function import AppliedUndef
    from sympy.functions.elementary.hyperbolic import HyperbolicFunction
    from sympy.functions.elementary.trigonometric import TrigonometricFunction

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
    import sympy

    difference = left - right
    if isinstance(difference, sympy.MatrixBase):
        return all(_identical(entry, sympy.S.Zero) for entry in difference)
    if (
        difference.has(sympy.gamma, sympy.factorial, sympy.binomial)
        and sympy.simplify(sympy.gammasimp(left / right)) == 1
    ):
        return True
    return bool(sympy.expand(sympy.numer(sympy.together(difference))) == 0 or sympy.simplify(difference) == 0)


def by_z3(why: str = "", *, given: Iterable[Any] = (), show: Iterable[Any], seconds: float = 120) -> Step:
    """Show that the hypotheses can be met, and that they imply each goal for all real values of the symbols.

    Formulas are sympy's or z3's. A symbol's sign counts, and so do ``integer``, ``even`` and ``odd``. The hypotheses
    must keep each goal's divisors from 0, and what is under its roots from being negative. What sympy cancels as you
    type it, such as ``x / x``, is not seen. A time-out, or any other answer of "unknown", is a failure.

    >>> from sympy.abc import x
    >>> by_z3("squaring shrinks", given=[0 <= x, x <= 1], show=[x**2 <= x]).tool
    'z3'
    """
    from thesislib.evidence.checks.implication import require_implication

    require_implication(f"step {why!r}", given, show, seconds)
    return Step("machine", why, "z3")


def by_exact(why: str, *comparisons: Any) -> Step:
    """Close comparisons between constants, made by ``at_most`` or ``equal`` on rationals or intervals.

    >>> from flint import arb
    >>> from thesislib.evidence import at_most
    >>> by_exact("$e < 3$", at_most(arb(1).exp(), 3)).by
    'machine'
    """
    links = links_of(comparisons)
    if not links or not all(link.exact for _, link in links):
        raise CheckError(f"step {why!r} must compare ints, Fractions or flint.arb intervals with at_most or equal")
    if failure := failure_of(links):
        raise CheckError(f"step {why!r} is false: {failure}")
    return Step("machine", why, "exact arithmetic")
