"""The estimators behind the thesis's Figures 5.1 and 7.1, which differ from Algorithms 9 and 13.

They are written for the gambler's problem alone. Their penalties have no logarithm and are capped at the steps that
remain, and they choose the policy from a second, independent set of flips.
"""

import math

import numpy as np
from numpy.typing import ArrayLike

from thesislib.compiled import kernel
from thesislib.learners.estimate import PessimisticEstimate, greedy_among
from thesislib.models.arguments import Floats, Ints, check_indices, check_int, check_number
from thesislib.models.worst_rows import kl_row

MAX_FLIPS = 10**6


def gambler_lcb(heads: ArrayLike, flips: int, *, c: float) -> PessimisticEstimate:
    """Run Figure 5.1's estimator on ``gambler(goal=S - 1, horizon=H)``. With ``c`` = 0 it is that figure's baseline.

    ``heads`` is ``(2, H, S, A)``: how many of the ``flips`` tosses were won, for each pass, step, balance and stake.
    Entries of illegal stakes are ignored. The first pass gives ``value``, and the second ``q`` and ``policy``. The
    penalty is min(H - h, c H / flips + sqrt(c Var / flips)), where a variance below 1e-6 counts as 0.

    >>> gambler_lcb(np.full((2, 1, 3, 2), 50), flips=100, c=1).value[0]
    array([0.  , 0.44, 0.  ])
    """
    return _estimate(heads, check_int("flips", flips), check_number("c", c, 0), None)


def gambler_dual_lcb(heads: ArrayLike, flips: int, *, sigma: float, c: float) -> PessimisticEstimate:
    """Run Figure 7.1's estimator. With ``c`` = 0 it is that figure's DRVI.

    The game, ``heads`` and the passes are as in ``gambler_lcb``, with at most a million ``flips``. The penalty is
    min(H - h, c lambda / sqrt(m)), where lambda is the multiplier of the KL ball of radius ``sigma`` and m the
    smallest positive count. It is no confidence bound.

    >>> gambler_dual_lcb(np.full((2, 1, 3, 2), 60), flips=100, sigma=0.1, c=0.5).value[0].round(3)
    array([0.  , 0.29, 0.  ])
    """
    flips, sigma, c = check_int("flips", flips), check_number("sigma", sigma, 0, ends="(]"), check_number("c", c, 0)
    if flips > MAX_FLIPS:
        raise ValueError(f"flips is {flips}, above the limit of {MAX_FLIPS}")
    return _estimate(heads, flips, c, robust_backups(flips, sigma, c))


def _estimate(heads: ArrayLike, flips: int, c: float, robust: Floats | None) -> PessimisticEstimate:
    won = check_indices("heads", heads, flips + 1, (2, None, None, None))
    _, H, S, A = won.shape
    if H < 1 or S < 3 or (S - 1) // 2 + 1 != A:
        raise ValueError(f"heads must have shape (2, H, goal + 1, goal // 2 + 1) with goal >= 2, not {won.shape}")
    value, q = two_passes(won, flips, c, robust)
    balances, stakes = np.ogrid[:S, :A]
    return PessimisticEstimate(value, *greedy_among(stakes <= np.minimum(balances, balances[::-1]), q))


@kernel
def robust_backups(flips: int, sigma: float, c: float) -> Floats:
    """Tabulate the worst case and the penalty for outcomes 0 and 1, by the count of the 1. Both scale with the gap."""
    table, outcomes, work = np.zeros((flips + 1, 2)), np.array([0.0, 1.0]), np.empty(2)
    table[flips, 0] = 1.0
    for k in range(1, flips):
        table[k, 0], multiplier = kl_row(np.array([flips - k, k]) / flips, outcomes, sigma, work, 1e-14)
        table[k, 1] = c * multiplier / math.sqrt(min(k, flips - k))
    return table


@kernel(error_model="numpy")
def two_passes(heads: Ints, flips: int, c: float, robust: Floats | None) -> tuple[Floats, Floats]:
    """Return V from the first pass and Q from the second."""
    _, H, S, A = heads.shape
    v, q, weight = np.zeros((H + 1, S)), np.zeros((2, H, S, A)), c / flips
    for h in range(H - 1, -1, -1):
        for s in range(1, S - 1):
            for stake in range(1, min(s, S - 1 - s) + 1):
                win, lose = (s + stake == S - 1) + v[h + 1, s + stake], v[h + 1, s - stake]
                for sample in range(2):
                    won = heads[sample, h, s, stake]
                    if robust is None:  # Figure 5.1
                        p = won / flips
                        backup, variance = p * win + (1 - p) * lose, p * (1 - p) * (win - lose) ** 2
                        penalty = weight * H + (math.sqrt(weight * variance) if variance >= 1e-6 else 0.0)
                    else:  # Figure 7.1
                        k, gap = won if win >= lose else flips - won, abs(win - lose)
                        backup, penalty = min(win, lose) + gap * robust[k, 0], gap * robust[k, 1]
                    q[sample, h, s, stake] = max(backup - min(H - h, penalty), 0.0)
            v[h, s] = q[0, h, s].max()
    return v, q[1]
