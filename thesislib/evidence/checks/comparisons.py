"""What a statement is written in: hypotheses, and comparisons that know how close they came."""

import math
import traceback
from collections.abc import Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import pairwise
from pathlib import Path
from typing import Any

import flint
import numpy as np

from thesislib.evidence.output import as_real, digits

Case = Mapping[str, Any]
Links = list[tuple[str, "Comparison"]]
_CHECKER = Path(__file__).parents[1]


class CheckError(AssertionError):
    """A check did not earn its level. If a case broke the statement, ``case`` holds its arguments."""

    def __init__(self, message: str, case: Case | None = None) -> None:
        super().__init__(message)
        self.case = case

    def _render_traceback_(self) -> list[str]:
        """IPython shows this: the message, and the reader's own line in place of the checker's frames."""
        frames = traceback.extract_tb(self.__traceback__)
        ours = next((index for index, frame in enumerate(frames) if _CHECKER in Path(frame.filename).parents), 0)
        return [f"CheckError: {self}", f"Raised by line {frames[ours - 1].lineno}: {frames[ours - 1].line}"]


class Undecided(CheckError):
    """Two intervals overlap, so the comparison has no certain answer."""


class Unmet(Exception):
    """The case lies outside the statement's hypotheses."""


@dataclass(frozen=True)
class Comparison:
    """The outcome of ``left <= right`` or ``left == right``, with the two sides at the worst entry."""

    holds: bool
    relation: str = "truth"
    exact: bool = False
    trivial: bool = False
    left: Any = None
    right: Any = None
    tol: float = 0.0
    ratio: float = -math.inf
    margin: float = math.inf

    def __bool__(self) -> bool:
        return self.holds

    def failure(self) -> str:
        """Show the two sides of a failed comparison, with enough digits to tell them apart."""
        if self.relation == "truth":
            return "the condition is false"
        places = next((n for n in (3, 6, 9, 12) if digits(self.left, n) != digits(self.right, n)), 15)
        left, right = (self._shown(side, places) for side in (self.left, self.right))
        return f"{left} {'≠' if self.relation == 'equal' else '>'} {right}"

    def _shown(self, side: Any, places: int) -> str:
        rounding_noise = not self.exact and abs(as_real(side)) <= self.tol / 100
        return "0" if rounding_noise else digits(side, places)


def assume(*hypotheses: Any) -> None:
    """State hypotheses inside a statement. A case that fails one is counted, and tests nothing.

    >>> assume(2 >= 1)
    """
    if not all(np.all(hypothesis) for hypothesis in hypotheses):
        raise Unmet


def at_most(left: Any, right: Any, *, tol: Any = 0, trivial: Any = False) -> Comparison:
    """Compare ``left <= right + tol``, entry by entry, in floats, rationals or ``flint.arb`` intervals.

    ``trivial`` says that in this case the bound would hold whatever the statement's content.

    >>> at_most(Fraction(1, 2), 2).ratio
    0.25
    """
    return _compare("at_most", left, right, tol, bool(np.all(trivial)))


def equal(left: Any, right: Any, *, tol: Any = 0, trivial: Any = False) -> Comparison:
    """Compare ``abs(left - right) <= tol``, entry by entry.

    >>> bool(equal([0.1 + 0.2], [0.3], tol=1e-12))
    True
    """
    return _compare("equal", left, right, tol, bool(np.all(trivial)))


def chain(*terms: Any, tol: Any = 0) -> dict[str, Comparison]:
    """Compare ``terms[0] <= terms[1] <= ...`` link by link.

    >>> [bool(link) for link in chain(1, 3, 2).values()]
    [True, False]
    """
    return {f"link {i}": at_most(left, right, tol=tol) for i, (left, right) in enumerate(pairwise(terms), 1)}


def rarely(failures: int, runs: int, delta: float, *, trivial: Any = False) -> Comparison:
    """Compare a sampled failure rate with ``delta``. It fails if that rate gives so many once in 1000 tries.

    >>> bool(rarely(7, 100, 0.05)), bool(rarely(20, 100, 0.05))
    (True, False)
    """
    from scipy.special import bdtrc

    if not 0 <= failures <= runs or runs < 1:
        raise ValueError(f"failures={failures} must lie between 0 and runs={runs}, which must be positive")
    plausible = delta >= 1 or bdtrc(int(failures) - 1, int(runs), delta) > 1e-3
    cannot_fail = delta >= 1 or delta**runs > 1e-3
    rate = at_most(failures / runs, delta, trivial=trivial or cannot_fail)
    return replace(rate, holds=bool(plausible), relation="rarely")


def links_of(outcome: Any, name: str = "") -> Links:
    """Flatten what a statement returned. Keys of a dict name the links; the items of a list share a name."""
    if isinstance(outcome, Comparison):
        return [(name, outcome)]
    if isinstance(outcome, bool | np.bool_):
        return [(name, Comparison(bool(outcome)))]
    if isinstance(outcome, Mapping):
        return [link for key, item in outcome.items() for link in links_of(item, f"{name}, {key}" if name else key)]
    if isinstance(outcome, list | tuple):
        return [link for item in outcome for link in links_of(item, name)]
    raise TypeError(f"a statement returns comparisons, or a list or dict of them, not {type(outcome).__name__}")


def _compare(relation: str, left: Any, right: Any, tol: Any, trivial: bool) -> Comparison:
    lefts, rights = (side.ravel() for side in np.broadcast_arrays(np.asarray(left), np.asarray(right)))
    if lefts.size == 0:
        return Comparison(True, relation, trivial=True)
    kinds = {lefts.dtype.kind, rights.dtype.kind}
    if "c" in kinds and (lefts.imag.any() or rights.imag.any()):
        raise CheckError("a side of a comparison is complex; compare its real and imaginary parts, or its modulus")
    if "f" in kinds and "O" not in kinds:
        return _compare_floats(relation, lefts.astype(float), rights.astype(float), float(tol), trivial)
    entries = [_compare_numbers(relation, a, b, tol) for a, b in zip(lefts.tolist(), rights.tolist())]
    return replace(
        min(entries, key=lambda entry: (entry.holds, entry.margin)),
        exact=all(entry.exact for entry in entries),
        ratio=max(entry.ratio for entry in entries),
        trivial=trivial,
    )


def _compare_floats(relation: str, left: Any, right: Any, tol: float, trivial: bool) -> Comparison:
    if np.isnan(left).any() or np.isnan(right).any():
        raise CheckError("a side of a comparison is NaN")
    with np.errstate(all="ignore"):
        margins = np.where(left == right, 0.0, -np.abs(right - left) if relation == "equal" else right - left)
        sizeable = (right > 1000 * tol) & np.isfinite(right)
        ratio = float(np.max(left[sizeable] / right[sizeable], initial=-math.inf))
    worst = int(margins.argmin())
    margin = float(margins[worst])
    trivial = trivial or (relation != "equal" and bool(np.isposinf(right).all()))
    return Comparison(margin >= -tol, relation, False, trivial, left[worst], right[worst], tol, ratio, margin)


def _compare_numbers(relation: str, left: Any, right: Any, tol: Any) -> Comparison:
    low, high = as_real(left), as_real(right)
    if not (_is_exact(left) and _is_exact(right)):
        if low != low or high != high:
            raise CheckError("a side of a comparison is NaN")
        exact, difference, room = False, high - low, as_real(tol)
    else:
        exact, difference, room = True, _in_flint(right) - _in_flint(left), _in_flint(Fraction(tol))
    slack = room + (-abs(difference) if relation == "equal" else difference)
    if not (slack >= 0 or slack < 0 or (low == high and not exact)):
        raise Undecided(f"{digits(left)} and {digits(right)} are too close to compare; raise flint.ctx.prec")
    ratio = float(low / high) if high > 1000 * as_real(tol) else -math.inf
    margin = float(as_real(slack - room))
    return Comparison(not slack < 0, relation, exact, False, left, right, float(tol), ratio, margin)


def _is_exact(number: Any) -> bool:
    return isinstance(number, flint.arb) or hasattr(number, "denominator")


def _in_flint(number: Any) -> Any:
    return number if isinstance(number, flint.arb) else flint.fmpq(int(number.numerator), int(number.denominator))
