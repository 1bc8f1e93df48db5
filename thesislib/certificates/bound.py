"""The one confidence bound behind a certificate: a bet of fixed size on nonnegative numbers."""

import numpy as np

from thesislib.models.arguments import Floats

OFFSETS = 2.0 ** np.arange(-10, 11)  # as multiples of the width of the returns' range


def running_bound(x: Floats, offset: float, level: float) -> Floats:
    """Return g(x_1..x_n) = exp((sum of ln(offset + x_i) - ln(1/level)) / n) - offset, for n = 1, 2, ...

    For nonnegative x, with probability at least 1 - level no g exceeds the average conditional mean of its n
    terms. The offset must be chosen without seeing x. This is the book's Lemma 10.B.

    >>> running_bound(np.array([3.0, 1.5, 0.0, 6.0]), offset=1.0, level=0.5).round(4)
    array([1.    , 1.2361, 0.71  , 1.4323])
    """
    growth = np.cumsum(np.log1p(x / offset)) + np.log(level)
    return np.asarray(offset * np.expm1(growth / np.arange(1, len(x) + 1)))


def choose_offset(trial: Floats, n: float, width: float, level: float) -> float:
    """Return the offset that would give the best bound on ``n`` numbers that are spread like ``trial``.

    One zero is added to the n, so that a trial with no bad luck in it does not lead to a reckless bet.

    >>> coin = np.array([0.0, 1.0])
    >>> choose_offset(coin, 400, width=1, level=0.04), choose_offset(coin, 40_000, width=1, level=0.04)
    (4.0, 32.0)
    """
    offsets = width * OFFSETS
    values, counts = np.unique(np.round(trial / width, 4) * width, return_counts=True)
    growth = n * np.log1p(values / offsets[:, None]) @ counts / len(trial) + np.log(level)
    return float(offsets[np.argmax(offsets * np.expm1(growth / (n + 1)))])
