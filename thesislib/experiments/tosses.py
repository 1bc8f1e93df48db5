"""Exact probabilities for a tossed coin, against which the concentration bounds are run."""

from collections.abc import Callable
from typing import Any

import numpy as np


def chance_ever(n: int, p: float, event: Callable[[int, Any], Any]) -> float:
    """Return the chance that ``event(k, heads)`` holds after some toss ``k <= n`` of a coin with the bias ``p``.

    ``event`` is given all the counts of heads at once, as an array. The time grows as ``n`` squared.

    >>> chance_ever(3, 0.5, lambda k, heads: 2 * heads > k)  # heads lead at some time
    0.625
    """
    if not 0 <= p <= 1:
        raise ValueError(f"p={p} must lie between 0 and 1")
    not_yet, happened = np.ones(1), 0.0
    for k in range(1, n + 1):
        not_yet = np.convolve(not_yet, [1 - p, p])
        now = event(k, np.arange(k + 1))
        happened += not_yet[now].sum()
        not_yet[now] = 0
    return float(happened)
