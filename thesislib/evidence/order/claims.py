"""Order-wise claims as steps of a proof, and as whole checks whose mutants fall to a ray."""

from collections.abc import Sequence
from dataclasses import asdict
from textwrap import indent

import sympy

from thesislib.evidence.checks.cases import Mutant
from thesislib.evidence.checks.comparisons import CheckError
from thesislib.evidence.checks.records import Shown, emit_check
from thesislib.evidence.checks.steps import Step
from thesislib.evidence.naming import called
from thesislib.evidence.order.decision import dominated
from thesislib.evidence.order.terms import Exponents, Expr, as_order, as_pair, split_power, typeset, typeset_ray
from thesislib.evidence.order.verdict import OrderVerdict
from thesislib.evidence.output import Record

Pair = tuple[Expr, Expr]
_MOST_CASES_SHOWN = 4


def by_order(why: str, lhs: Expr, rhs: Expr, given: Sequence[Pair] = ()) -> Step:
    """Close the step lhs ≲ rhs with ``dominated``, and show its certificate. A false or vacuous step raises.

    >>> H, T = sympy.symbols("H T", positive=True)
    >>> by_order("the mixed term is absorbed", H * T, H**2 + T**2).by
    'machine'
    """
    return _step(why, _require(f"step {why!r}", lhs, rhs, given))


def prove_order(
    claim: str,
    lhs: Expr,
    rhs: Expr,
    given: Sequence[Pair] = (),
    *,
    mutants: Sequence[Mutant],
    scope: str = "up to constants",
    steps: Sequence[Step] = (),
) -> Shown:
    """Decide lhs ≲ rhs under ``given``, and earn ``proved``. ``steps`` are those that lead up to it.

    If one of those steps is prose, the level is ``argued``. Each mutant replaces ``lhs``, ``rhs`` or ``given``,
    and must fail along a ray.

    >>> H, T = sympy.symbols("H T", positive=True)
    >>> prove_order("book-mixed", H * T, H**2 + T**2, mutants=[Mutant("a lower power", rhs=H**1.9 + T**2)]).level
    'proved'
    """
    verdict = _require(called(claim), lhs, rhs, given)
    rejected = [_reject(claim, verdict, mutant) for mutant in mutants]
    return _emit(claim, scope, [*steps, _step("", verdict)], notes=[_tightness(verdict)], mutants=rejected)


def prove_threshold(
    claim: str,
    lhs: Expr,
    rhs: Expr,
    given: Sequence[Pair] = (),
    *,
    exactly_when: Pair,
    slack: Expr,
    scope: str = "up to constants",
    steps: Sequence[Step] = (),
) -> Shown:
    """Decide that, under ``given``, lhs ≲ rhs holds if and only if a ≲ b, the pair ``exactly_when``; earn ``proved``.

    The mutants move the threshold by the factor ``slack``, such as H**0.1. The weaker condition must not suffice,
    and the stronger one must not be needed.

    >>> H, T = sympy.symbols("H T", positive=True)
    >>> prove_threshold("book-burn-in", H**3, sympy.sqrt(H * T), [(1, H)], exactly_when=(H**5, T), slack=H**0.1).level
    'proved'
    """
    small, large = as_pair(exactly_when, "exactly_when")
    enough = _require(f"{called(claim)} (the condition suffices)", lhs, rhs, [*given, exactly_when])
    needed = _require(f"{called(claim)} (the condition is needed)", small, large, [*given, (lhs, rhs)])
    factor = typeset(as_order(slack, "slack"))
    weaker = Mutant(f"a condition weaker by ${factor}$ suffices", given=[*given, (small, large * slack)])
    stronger = Mutant(f"a condition stronger by ${factor}$ is needed", lhs=small * slack)
    directions = [
        _step("the condition suffices", enough),
        _step("it is needed", needed, rf"that bound forces ${typeset(small)} \lesssim {typeset(large)}$"),
    ]
    rejected = [_reject(claim, enough, weaker), _reject(claim, needed, stronger)]
    return _emit(claim, scope, [*steps, *directions], mutants=rejected)


def solve_order(lhs: Expr, rhs: Expr, unknown: Expr, given: Sequence[Pair] = ()) -> list[Pair]:
    """Return the pairs a ≲ b that together say lhs ≲ rhs, each solved for ``unknown`` if it involves it.

    lhs/rhs must expand to a sum of terms, each a power of the unknown times something free of it. A condition that
    follows from ``given`` and the others is left out, so an empty list means that the claim always holds.

    >>> H, T = sympy.symbols("H T", positive=True)
    >>> solve_order(sympy.sqrt(H * T) + H**2 + H**3, sympy.sqrt(H * T), T, [(1, H)])
    [(H**5, T)]
    """
    if not isinstance(unknown, sympy.Symbol):
        raise ValueError(f"unknown must be a sympy symbol, got {unknown!r}")
    terms = sympy.Add.make_args(sympy.expand_mul(as_order(lhs, "lhs") / as_order(rhs, "rhs")))
    conditions = [_solved(term, unknown) for term in sorted(terms, key=sympy.default_sort_key)]
    for condition in list(conditions):
        others = list(conditions)
        others.remove(condition)
        if dominated(*condition, [*given, *others]):
            conditions = others
    return conditions


def _solved(term: Expr, unknown: Expr) -> Pair:
    factor, dependent = term.as_coeff_Mul()[1].as_independent(unknown, as_Add=False)
    if dependent == 1:
        return factor, sympy.S.One
    base, power = split_power(dependent)
    if base != unknown:
        raise ValueError(f"the term {term} of lhs/rhs is no power of {unknown}: guess the threshold, and check it")
    root = factor ** sympy.Rational(-1 / power)
    return (root, unknown) if power < 0 else (unknown, root)


def _emit(claim: str, scope: str, steps: Sequence[Step], **findings: object) -> Shown:
    level = "proved" if all(step.by == "machine" for step in steps) else "argued"
    return emit_check(claim, level, scope, {"steps": [asdict(step) for step in steps], **findings})


def _require(name: str, lhs: Expr, rhs: Expr, given: Sequence[Pair]) -> OrderVerdict:
    verdict = dominated(lhs, rhs, given)
    if not verdict:
        raise CheckError(f"{name} is {verdict}")
    if _escape(verdict, verdict.given) is None:
        raise CheckError(f"{name} is vacuous: its hypotheses hold each of its symbols at a constant")
    return verdict


def _escape(verdict: OrderVerdict, given: Sequence[Pair]) -> Exponents | None:
    """Find a ray within ``given`` that moves a symbol of the claim. The point where all are 1 would show nothing."""
    ratio = verdict.lhs / verdict.rhs
    symbols = verdict.lhs.free_symbols | verdict.rhs.free_symbols
    # Symbols that cancel between the sides come last, as moving them says the least.
    ordered = sorted(symbols, key=lambda symbol: (not ratio.has(symbol), symbol.name))
    rays = (dominated(direction, 1, given).ray for symbol in ordered for direction in (symbol, 1 / symbol))
    return next(filter(None, rays), None)


def _tightness(verdict: OrderVerdict) -> str:
    if ray := _escape(verdict, [*verdict.given, (verdict.rhs, verdict.lhs)]):
        return f"*Not vacuous:* the hypotheses hold, and the two sides have the same order, along {typeset_ray(ray)}."
    ray = _escape(verdict, verdict.given) or {}
    return f"*Not vacuous:* the hypotheses hold along {typeset_ray(ray)}. The bound has room to spare on every ray."


def _step(why: str, verdict: OrderVerdict, statement: str = "") -> Step:
    statement = statement or verdict.statement()
    text = f"{why.rstrip('.')}: {statement}." if why else f"{statement}."
    if len(verdict.certificates) > _MOST_CASES_SHOWN:
        text += f" Each of its {len(verdict.certificates)} cases has an exact certificate."
    else:
        text += "\n" + indent(verdict.witness(), "    ")
    return Step("machine", text, "order calculus")


def _reject(claim: str, verdict: OrderVerdict, mutant: Mutant) -> Record:
    mutated = dominated(**mutant.applied(lhs=verdict.lhs, rhs=verdict.rhs, given=verdict.given))
    if mutated.ray is None:
        raise CheckError(f"{called(claim)}: the mutant {mutant.why or mutated!r} survived, as it is true")
    return {"why": mutant.why or mutated.statement(), "witness": f"fails along {typeset_ray(mutated.ray)}"}
