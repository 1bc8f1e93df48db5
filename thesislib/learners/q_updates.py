"""The update rules that the thesis's Algorithms 1-8 share, online and offline.

Throughout, ``n`` counts the visits to a triple (h, s, a), the present one included, ``H`` is the whole horizon and
``iota`` is ``log(S A T / delta)``. An online learner adds a bonus to its target; an offline learner subtracts it.
"""

from math import sqrt
from typing import Any

import numpy as np

from thesislib.compiled import kernel

#: What `advantage_bonus` keeps for each (h, s, a). A learner appends its own fields to make one record.
ADVANTAGE_FIELDS = [
    ("reference_mean", np.float64),
    ("reference_variance", np.float64),
    ("advantage_mean", np.float64),
    ("advantage_variance", np.float64),
    ("width", np.float64),
]


@kernel(error_model="numpy")
def learning_rate(n: int, H: int) -> float:
    """Return the step size (H + 1) / (H + n) of the n-th visit, thesis (3.11)."""
    return (H + 1) / (H + n)


@kernel
def blend(old: float, target: float, eta: float) -> float:
    """Move an estimate the fraction eta of the way to its target: the Q-learning step, thesis (3.2).

    >>> blend(1.0, 5.0, 0.25)
    2.0
    """
    return (1 - eta) * old + eta * target


@kernel(error_model="numpy")
def hoeffding_bonus(n: int, H: int, c_b: float, log_factor: float) -> float:
    """Return c_b sqrt(H^3 log_factor / n). The factor is iota in Algorithm 2, and iota^2 in Algorithms 4 and 6."""
    return c_b * sqrt(float(H) ** 3 * log_factor / n)


@kernel
def update_moments(mean: float, variance: float, sample: float, weight: float) -> tuple[float, float]:
    """Give a new sample this weight in a running mean and variance: update-moments of Algorithms 2 and 6.

    The thesis keeps the second moment and subtracts the squared mean. That is the same number, but rounding can take
    it below zero, and its root is needed.

    >>> update_moments(1.0, 0.0, 5.0, 0.5)
    (3.0, 4.0)
    """
    deviation = sample - mean
    return mean + weight * deviation, (1 - weight) * (variance + weight * deviation * deviation)


@kernel(error_model="numpy")
def telescoping_bonus(width: float, previous_width: float, eta: float) -> float:
    """Return the bonus b with (1 - eta) previous_width + eta b = width. It may be negative.

    With one such bonus at each visit, the weighted sum of all the bonuses in Q is exactly the latest width.

    >>> blend(3.0, telescoping_bonus(2.0, 3.0, 0.25), 0.25)
    2.0
    """
    return width + (1 - eta) * (width - previous_width) / eta


@kernel(error_model="numpy")
def advantage_bonus(pair: Any, reference: float, advantage: float, n: int, H: int, c_b: float, iota: float) -> float:
    """Record one sample in ``pair`` and return the variance part of this visit's bonus (Algorithms 2 and 6).

    ``pair`` is a record with the `ADVANTAGE_FIELDS`; its ``width`` is the thesis's B. The reference is averaged
    evenly, and the advantage with the learning rate. The caller adds its own lower-order term.

    >>> pair = np.zeros(1, ADVANTAGE_FIELDS)[0]
    >>> advantage_bonus(pair, 1.0, 0.0, 1, 1, 1.0, 2.0), advantage_bonus(pair, 5.0, 0.0, 2, 1, 1.0, 2.0)
    (0.0, 3.0)
    >>> float(pair["reference_mean"]), float(pair["width"])
    (3.0, 2.0)
    """
    eta = learning_rate(n, H)
    pair["reference_mean"], pair["reference_variance"] = update_moments(
        pair["reference_mean"], pair["reference_variance"], reference, 1 / n
    )
    pair["advantage_mean"], pair["advantage_variance"] = update_moments(
        pair["advantage_mean"], pair["advantage_variance"], advantage, eta
    )
    previous_width = pair["width"]
    pair["width"] = c_b * sqrt(iota / n) * (sqrt(pair["reference_variance"]) + sqrt(H * pair["advantage_variance"]))
    return telescoping_bonus(pair["width"], previous_width, eta)


@kernel
def three_quarter_power(n: float) -> float:
    """Return n^(3/4), for the lower-order bonuses. Two roots are several times faster than a general power."""
    return sqrt(n * sqrt(n))
