"""Fitting a power law, and the check that compares its exponent with a claimed one."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from thesislib.evidence.checks.cases import Mutant
from thesislib.evidence.checks.comparisons import CheckError
from thesislib.evidence.checks.records import Shown, emit_check
from thesislib.evidence.naming import called
from thesislib.evidence.output import digits

Summary = Callable[[Any], Any]
RESAMPLES = 500


@dataclass(frozen=True)
class Fit:
    """A least-squares slope on log axes, with its 95% confidence interval."""

    slope: float
    low: float
    high: float

    def __str__(self) -> str:
        slope, low, high = (f"{round(x, 3) + 0.0:.3f}" for x in (self.slope, self.low, self.high))
        return f"{slope} (95% interval {low} to {high})"


def fit_exponent(x: ArrayLike, y: ArrayLike, summary: Summary | None = None) -> Fit:
    """Fit ``y ~ x**slope``.

    For ``y`` of shape (len(x),) the interval is Student's, from the residuals. For (runs, len(x), ...) the curve is
    ``summary(y)``, by default the mean over runs, and the interval comes from resampling the runs.

    >>> round(fit_exponent([1, 4, 16], [1, 2, 4]).slope, 6)
    0.5
    """
    from scipy.special import stdtrit

    sizes, values = np.asarray(x, dtype=float), np.asarray(y, dtype=float)
    if sizes.ndim != 1 or len(np.unique(sizes)) < 3:
        raise CheckError("a fitted exponent needs at least three different values of x")
    if values.ndim == 1:
        slope, error = _slope(sizes, values)
        half_width = float(stdtrit(len(sizes) - 2, 0.975)) * error
        return Fit(slope, slope - half_width, slope + half_width)
    runs = len(values)
    if runs < 3:
        raise CheckError(f"y has {runs} runs, and an interval needs at least three")
    curve = summary or (lambda sample: sample.mean(axis=0))
    picks = np.random.default_rng(0).integers(runs, size=(RESAMPLES, runs))
    spread = np.std([_slope(sizes, curve(values[pick]))[0] for pick in picks]) * np.sqrt(runs / (runs - 1))
    # With a handful of runs the bootstrap's own percentiles are too narrow.
    slope, half_width = _slope(sizes, curve(values))[0], float(stdtrit(runs - 1, 0.975) * spread)
    return Fit(slope, slope - half_width, slope + half_width)


def _slope(x: Any, y: Any) -> tuple[float, float]:
    if y.shape != x.shape or not (np.all(np.isfinite(y)) and np.all(y > 0) and np.all(x > 0)):
        raise CheckError(f"a power law needs one positive, finite y for each positive x; got x={x}, y={y}")
    u, v = (np.log(z) - np.log(z).mean() for z in (x, y))
    slope = u @ v / (u @ u)
    return float(slope), float(np.sqrt(np.sum((v - slope * u) ** 2) / (len(u) - 2) / (u @ u)))


def measure(
    claim: str,
    x: ArrayLike,
    y: ArrayLike,
    *,
    exponent: float,
    mutants: Sequence[Mutant],
    scope: str,
    relation: Literal["=", "<=", ">="] = "=",
    allowance: float = 0.05,
    summary: Summary | None = None,
) -> Shown:
    """Earn ``measured`` if the fitted exponent of ``y`` in ``x`` agrees with the claimed one.

    They agree when the claim is within ``allowance`` of the confidence interval, on the side that ``relation`` gives.
    The allowance covers lower-order terms, is printed, and counts for the mutants too. A mutant changes the
    ``exponent``, or gives the ``y`` (and ``x``) of a control experiment. See ``fit_exponent`` for the shapes.

    >>> measure("book-root", [1, 4, 16], [1, 2, 4], exponent=0.5, mutants=[Mutant(exponent=1)], scope="a root").level
    'measured'
    """

    def agrees(fit: Fit, claimed: float) -> bool:
        if np.isnan([fit.low, claimed]).any():
            raise CheckError(f"{called(claim)}: an exponent is NaN")
        too_high, too_low = fit.low - allowance > claimed, fit.high + allowance < claimed
        return not {"=": too_high or too_low, "<=": too_high, ">=": too_low}[relation]

    fit = fit_exponent(x, y, summary)
    if not agrees(fit, exponent):
        raise CheckError(f"{called(claim)}: the fitted exponent {fit} disagrees with {relation} {exponent}")
    rejected = []
    for mutant in mutants:
        changed = mutant.applied(exponent=exponent, x=x, y=y)
        is_control = "y" in mutant.changes
        control = fit_exponent(changed["x"], changed["y"], summary) if is_control else fit
        if agrees(control, changed["exponent"]):
            raise CheckError(f"{called(claim)}: the mutant {mutant.why!r} survived, with the fitted exponent {control}")
        witness = f"has the exponent {control}" if is_control else "lies outside the interval and its allowance"
        rejected.append({"why": mutant.why, "witness": witness})
    claimed = {"=": "", "<=": "at most ", ">=": "at least "}[relation] + digits(exponent)
    sizes = np.asarray(x, dtype=float)
    runs = f", {len(np.asarray(y))} runs each" if np.ndim(y) > 1 else ""
    notes = [
        f"*Fitted exponent* {fit}, against the claimed {claimed} with an allowance of {digits(allowance)}.",
        f"*Run on* {len(sizes)} sizes from {digits(sizes.min(), 4)} to {digits(sizes.max(), 4)}{runs}.",
    ]
    return emit_check(claim, "measured", scope, {"slope": round(fit.slope, 3), "notes": notes, "mutants": rejected})
