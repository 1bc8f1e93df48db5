"""The estimator behind the thesis's Figure 5.1, which differs from Algorithm 9.

It is written for the gambler's problem alone. Its penalty has no logarithm and is capped at the steps that remain; it
estimates the reward along with the coin; and it chooses the policy from a second, independent set of flips.
"""

import math

import numpy as np
from numpy.typing import ArrayLike

from thesislib.compiled import kernel
from thesislib.learners.estimate import PessimisticEstimate, greedy_among
from thesislib.models.arguments import Floats, Ints, check_indices, check_int, check_number


def gambler_lcb(heads: ArrayLike, flips: int, *, c: float) -> PessimisticEstimate:
    """Run Figure 5.1's estimator on ``gambler(goal=S - 1, horizon=H)``. With ``c`` = 0 it is that figure's baseline.

    ``heads`` is ``(2, H, S, A)``: how many of the ``flips`` tosses were won, for each pass, step, balance and stake.
    Entries of illegal stakes are ignored. The first pass gives ``value``, and the second ``q`` and ``policy``. The
    penalty is min(H - h, c H / flips + sqrt(c Var / flips)), where a variance below 1e-6 counts as 0.

    >>> gambler_lcb(np.full((2, 1, 3, 2), 50), flips=100, c=1).value[0]
    array([0.  , 0.44, 0.  ])
    """
    flips, c = check_int("flips", flips), check_number("c", c, 0)
    won = check_heads(heads, flips)
    return gambler_estimate(*two_passes(won / flips, c / flips))


def gambler_estimate(value: Floats, q: Floats) -> PessimisticEstimate:
    """Bar the illegal stakes, and add the greedy policy."""
    balances, stakes = np.ogrid[: q.shape[1], : q.shape[2]]
    return PessimisticEstimate(value, *greedy_among(stakes <= np.minimum(balances, balances[::-1]), q))


def check_heads(heads: ArrayLike, flips: int) -> Ints:
    """Return ``heads`` as counts ``(2, H, goal + 1, goal // 2 + 1)`` from 0 to ``flips``.

    >>> check_heads(np.ones((2, 1, 3, 2)), flips=5).shape
    (2, 1, 3, 2)
    """
    won = check_indices("heads", heads, flips + 1, (2, None, None, None))
    _, H, S, A = won.shape
    if H < 1 or S < 3 or (S - 1) // 2 + 1 != A:
        raise ValueError(f"heads must have shape (2, H, goal + 1, goal // 2 + 1) with goal >= 2, not {won.shape}")
    return won


@kernel
def two_passes(shares: Floats, weight: float) -> tuple[Floats, Floats]:
    _, H, S, A = shares.shape
    v, q = np.zeros((H + 1, S)), np.zeros((2, H, S, A))
    for h in range(H - 1, -1, -1):
        for s in range(1, S - 1):
            for stake in range(1, min(s, S - 1 - s) + 1):
                win, lose = (s + stake == S - 1) + v[h + 1, s + stake], v[h + 1, s - stake]
                for sample in range(2):
                    p = shares[sample, h, s, stake]
                    variance = p * (1 - p) * (win - lose) ** 2
                    penalty = min(H - h, weight * H + math.sqrt(weight * variance * (variance >= 1e-6)))
                    q[sample, h, s, stake] = max(p * win + (1 - p) * lose - penalty, 0.0)
            v[h, s] = q[0, h, s].max()
    return v, q[1]
