"""The checks that run a statement. Each sets the level that its own work earns."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict
from functools import partial

from thesislib.evidence.checks.aiming import aim
from thesislib.evidence.checks.cases import Cases, Mutant, Statement, list_cases, survey
from thesislib.evidence.checks.comparisons import Case
from thesislib.evidence.checks.records import Shown, emit_check
from thesislib.evidence.checks.steps import Step


def search(
    claim: str,
    statement: Statement,
    cases: Cases,
    *,
    mutants: Sequence[Mutant],
    scope: str,
    n: int = 200,
    seed: int = 0,
) -> Shown:
    """Look for a violation, and earn ``tested`` if there is none.

    ``cases`` lists the statement's keyword arguments, or draws one set of them from a generator, ``n`` times. Drawn
    cases are followed by up to ``2 n`` aimed ones, which steer the generator towards the case where a bound is
    closest. So is a mutant that survives. The record counts the plain draws alone. A ``rarely`` is never aimed at.

    >>> from thesislib.evidence import at_most
    >>> def square(x, c=1):
    ...     return at_most(x * x, c * x)
    >>> search("book-square", square, lambda rng: dict(x=rng.random()), mutants=[Mutant(c=0.9)], scope="[0, 1]").level
    'tested'
    """
    aimed = partial(aim, draw=cases, steps=2 * n, seed=seed) if callable(cases) else None
    findings = survey(claim, statement, list_cases(cases, n, seed), mutants, exact=False, aim=aimed)
    return emit_check(claim, "tested", scope, findings)


def exhaust(claim: str, statement: Statement, cases: Iterable[Case], *, mutants: Sequence[Mutant], scope: str) -> Shown:
    """Decide every case of a finite domain in exact or interval arithmetic, and earn ``certified``. Floats are refused.

    >>> from thesislib.evidence import at_most, grid
    >>> def powers(n, c=1):
    ...     return at_most(n + c, 2**n)
    >>> exhaust("book-powers", powers, grid(n=range(50)), mutants=[Mutant(c=2)], scope="n < 50").level
    'certified'
    """
    return emit_check(claim, "certified", scope, survey(claim, statement, list(cases), mutants, exact=True))


def prove(
    claim: str,
    statement: Statement,
    steps: Sequence[Step],
    *,
    cases: Cases,
    mutants: Sequence[Mutant],
    scope: str,
    fixed_size: bool = False,
    n: int = 200,
    seed: int = 0,
) -> Shown:
    """Record an argument with machine steps, run the statement whole on ``cases``, and earn ``argued``.

    Nothing ties the steps to the statement, so this never earns ``proved``. An argument with no machine step, or for
    one ``fixed_size`` only, earns nothing, which leaves the ``tested`` of the run.

    >>> from sympy import Symbol
    >>> from thesislib.evidence import at_most, by_z3, grid
    >>> def mean(x, c=2):
    ...     return at_most(c * x, x * x + 1)
    >>> x = Symbol("x", real=True)
    >>> steps = [by_z3("a square is not negative", show=[2 * x <= x**2 + 1])]
    >>> prove("book-mean", mean, steps, cases=grid(x=range(5)), mutants=[Mutant(c=3)], scope="all x").level
    'argued'
    """
    findings = survey(claim, statement, list_cases(cases, n, seed), mutants, exact=False)
    findings["steps"] = [asdict(step) for step in steps]
    if not fixed_size and any(step.by == "machine" for step in steps):
        return emit_check(claim, "argued", scope, findings)
    reason = "The argument covers one size only" if fixed_size else "No step is closed by a machine"
    findings["notes"] = [f"{reason}, so the level is that of the run alone."]
    return emit_check(claim, "tested", scope, findings)
