"""Running a statement over cases: what met its hypotheses, how close it came, and which mutants fell."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import product
from numbers import Number
from typing import Any

import numpy as np

from thesislib.evidence.checks.aiming import Aim
from thesislib.evidence.checks.comparisons import Case, CheckError, Comparison, Links, Undecided, Unmet, links_of
from thesislib.evidence.naming import called
from thesislib.evidence.output import Record, digits

Statement = Callable[..., Any]
Cases = Iterable[Case] | Callable[[np.random.Generator], Case]


class Mutant:
    """A false variant near the truth: the statement with some keywords changed, or another function ``instead``.

    ``fails_at`` names its witness; without it, the check looks for one among its own cases.

    >>> Mutant("the constant 3/2 for 2", C=Fraction(3, 2)).changes
    {'C': Fraction(3, 2)}
    """

    def __init__(
        self, why: str = "", /, *, fails_at: Case | None = None, instead: Statement | None = None, **changes: Any
    ) -> None:
        if not changes and instead is None:
            raise ValueError("a mutant must change a keyword of the statement, or give a function `instead`")
        self.why, self.fails_at, self.instead, self.changes = why or describe(changes), fails_at, instead, changes

    def applied(self, **arguments: Any) -> dict[str, Any]:
        """Return the arguments of a check that runs no statement, as this mutant changes them."""
        if self.instead or self.fails_at or not self.changes.keys() <= arguments.keys():
            *others, last = arguments
            raise ValueError(f"a mutant of this check changes {', '.join(others)} or {last}, and nothing else")
        return arguments | self.changes


def grid(**axes: Iterable[Any]) -> list[dict[str, Any]]:
    """List every combination of the given values as a case.

    >>> grid(H=[1, 2], N=[3])
    [{'H': 1, 'N': 3}, {'H': 2, 'N': 3}]
    """
    return [dict(zip(axes, values)) for values in product(*axes.values())]


def describe(case: Case) -> str:
    """Name the scalars of a case. Arrays and models are left out."""
    shown = []
    for key, value in case.items():
        if isinstance(value, str | bool) or (isinstance(value, Fraction) and len(str(value)) < 10):
            shown.append(f"`{key}={value}`")
        elif isinstance(value, Number) or hasattr(value, "denominator") or hasattr(value, "mid"):
            shown.append(f"`{key}={digits(value)}`")
    return ", ".join(shown)


def _in_full(case: Case) -> str:
    """List a whole case for an error, with long arrays abridged."""
    with np.printoptions(threshold=60, legacy="1.25"):
        shown = {key: str(value) if isinstance(value, Number) else repr(value) for key, value in case.items()}
    return "".join(
        f"\n  {key} = " + text[:800].replace("\n", "\n" + " " * (len(key) + 5)) for key, text in shown.items()
    )


def list_cases(cases: Cases, n: int, seed: int) -> list[Case]:
    """Draw ``n`` cases from a function of a generator, or list the given ones."""
    rng = np.random.default_rng(seed)
    return [cases(rng) for _ in range(n)] if callable(cases) else list(cases)


def run(statement: Statement, case: Case) -> Links:
    """Return the statement's links at one case. There are none if its hypotheses are not met."""
    if not isinstance(case, Mapping):
        raise ValueError(f"each case must be a dict of the statement's arguments, as in [dict(n=1)], not {case!r:.80}")
    try:
        return links_of(statement(**case))
    except Unmet:
        return []


def failure_of(links: Links) -> str | None:
    """Describe the first link that fails, if there is one."""
    return next(((f"{name}: " if name else "") + link.failure() for name, link in links if not link), None)


@dataclass
class _Closeness:
    """How near one link came to failing, over all cases. Running totals keep a long check's memory flat."""

    relations: set[str]
    comparisons: int = 0
    trivial: int = 0
    tol: float = 0.0
    ratio: float = -math.inf
    margin: float = math.inf

    def add(self, link: Comparison) -> None:
        self.comparisons += 1
        self.trivial += link.trivial
        self.relations.add(link.relation)
        self.tol = max(self.tol, link.tol)
        if link.relation in ("at_most", "rarely") and not link.trivial:
            self.ratio, self.margin = max(self.ratio, link.ratio), min(self.margin, link.margin)

    def summary(self) -> str:
        if self.trivial == self.comparisons:
            return "trivial in every case"
        if self.relations == {"rarely"}:
            text = (
                f"the failure rate reaches {digits(self.ratio)} of the allowed one" if self.ratio else "no run failed"
            )
        elif digits(self.ratio) == "1":
            text = "the two sides meet, to three digits"
        elif self.ratio > 1e-9:
            text = f"the left side reaches {digits(self.ratio)} of the right"
        elif self.margin < math.inf:
            touches = abs(self.margin) <= 10 * self.tol
            text = "equality is reached" if touches else f"the least margin is {digits(self.margin)}"
        elif "equal" in self.relations:
            text = f"equal to within {digits(self.tol)}" if self.tol else "exactly equal"
        else:
            text = "true (a yes-or-no condition)"
        return text + (f" (trivial in {self.trivial} of {self.comparisons})" if self.trivial else "")


def survey(
    claim: str,
    statement: Statement,
    cases: list[Case],
    mutants: Sequence[Mutant],
    *,
    exact: bool,
    aim: Aim | None = None,
) -> Record:
    """Run the statement on every case and reject every mutant, or raise. ``aim`` looks beyond the cases."""
    if not cases:
        raise CheckError(f"{called(claim)}: there are no cases to check")
    closeness: dict[str, _Closeness] = {}
    met = 0
    for index, case in enumerate(cases, 1):
        links = run(statement, case)
        met += bool(links)
        if failure := failure_of(links):
            raise CheckError(f"{called(claim)} is false in case {index}: {failure}{_in_full(case)}", case)
        if exact and links:
            _require_exact(claim, [link for _, link in links])
        for name, link in links:
            closeness.setdefault(name, _Closeness(set())).add(link)
    if not met:
        raise CheckError(f"{called(claim)} is vacuous: none of the {len(cases)} cases met its hypotheses")
    if all(link.trivial == link.comparisons for link in closeness.values()):
        raise CheckError(f"{called(claim)} is vacuous: its bound is trivial in every case")
    if aim and (aimed := aim(partial(run, statement))) is not None:
        failure = failure_of(run(statement, aimed))
        raise CheckError(f"{called(claim)} is false in an aimed case: {failure}{_in_full(aimed)}", aimed)
    return {
        "cases": len(cases),
        "met": met,
        "closeness": [{"link": name, "summary": link.summary()} for name, link in closeness.items()],
        "mutants": [_reject(claim, statement, mutant, cases, aim) for mutant in mutants],
    }


def _require_exact(claim: str, links: list[Comparison]) -> None:
    numeric = [link for link in links if link.left is not None]
    if not all(link.exact for link in numeric) or all(link.relation == "truth" for link in links):
        raise CheckError(f"{called(claim)}: exhaust needs at_most or equal of ints, Fractions or flint.arb intervals")


def _reject(claim: str, statement: Statement, mutant: Mutant, cases: list[Case], aim: Aim | None) -> Record:
    def links_at(case: Case) -> Links:
        return run(mutant.instead or statement, {**case, **mutant.changes})

    def rejection(case: Case, unnamed: str, failure: str | None) -> Record:
        kept = describe({key: value for key, value in case.items() if key not in mutant.changes})
        return {"why": mutant.why, "witness": f"fails {f'at {kept}' if kept else unnamed} ({failure})"}

    if mutant.fails_at is not None:
        if failure := failure_of(run(statement, mutant.fails_at)):
            raise CheckError(f"{called(claim)} is itself false at the witness of mutant {mutant.why!r}: {failure}")
        cases = [mutant.fails_at]
    for index, case in enumerate(cases, 1):
        with suppress(Undecided):
            if failure := failure_of(links_at(case)):
                return rejection(case, f"in case {index}", failure)
    if aim and mutant.fails_at is None and (aimed := aim(links_at)) is not None:
        return rejection(aimed, "in an aimed case", failure_of(links_at(aimed)))
    raise CheckError(f"{called(claim)}: the mutant {mutant.why!r} survived all {len(cases)} cases")
