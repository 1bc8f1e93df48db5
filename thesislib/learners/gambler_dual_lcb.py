"""The estimator behind the thesis's Figure 7.1, which differs from Algorithm 13.

It is written for the gambler's problem alone. Its penalty has the backup's own dual multiplier in place of H / sigma,
and no logarithm; the goal's value is known; and it chooses the policy from a second, independent set of flips.
"""

import math

import numpy as np
from numpy.typing import ArrayLike

from thesislib.compiled import kernel
from thesislib.learners.estimate import PessimisticEstimate
from thesislib.learners.gambler_lcb import check_heads, gambler_estimate
from thesislib.models.arguments import Floats, Ints, check_int, check_number
from thesislib.models.worst_rows import kl_row

MAX_FLIPS = 10**6


def gambler_dual_lcb(heads: ArrayLike, flips: int, *, sigma: float, c: float) -> PessimisticEstimate:
    """Run Figure 7.1's estimator on ``gambler(goal=S - 1, horizon=H)``. With ``c`` = 0 it is that figure's DRVI.

    ``heads`` is ``(2, H, S, A)``: how many of the ``flips`` tosses (at most a million) were won, for each pass, step,
    balance and stake. Entries of illegal stakes are ignored. The first pass gives ``value``, and the second ``q`` and
    ``policy``. The penalty is min(H - h, c lambda / sqrt(m)), where lambda is the multiplier of the KL ball of radius
    ``sigma`` and m the smallest positive count. It is no confidence bound.

    >>> gambler_dual_lcb(np.full((2, 1, 3, 2), 60), flips=100, sigma=0.1, c=0.5).value[0].round(3)
    array([0.  , 0.29, 0.  ])
    """
    flips, sigma, c = check_int("flips", flips), check_number("sigma", sigma, 0, ends="(]"), check_number("c", c, 0)
    if flips > MAX_FLIPS:
        raise ValueError(f"flips is {flips}, above the limit of {MAX_FLIPS}")
    return gambler_estimate(*two_passes(check_heads(heads, flips), *_unit_backups(flips, sigma, c)))


@kernel
def _unit_backups(flips: int, sigma: float, c: float) -> tuple[Floats, Floats]:
    """Tabulate the worst case and the penalty for outcomes 0 and 1, by the count of the 1. Both scale with the gap."""
    worst, penalty, outcomes, work = np.zeros(flips + 1), np.zeros(flips + 1), np.array([0.0, 1.0]), np.empty(2)
    worst[flips] = 1.0
    for k in range(1, flips):
        worst[k], multiplier = kl_row(np.array([flips - k, k]) / flips, outcomes, sigma, work, 1e-14)
        penalty[k] = c * multiplier / math.sqrt(min(k, flips - k))
    return worst, penalty


@kernel
def two_passes(heads: Ints, worst: Floats, penalty: Floats) -> tuple[Floats, Floats]:
    """Return V from the first pass and Q from the second. The tables are for a gap of 1 between the outcomes."""
    _, H, S, A = heads.shape
    v, q, flips = np.zeros((H + 1, S)), np.zeros((2, H, S, A)), len(worst) - 1
    for h in range(H - 1, -1, -1):
        for s in range(1, S - 1):
            for stake in range(1, min(s, S - 1 - s) + 1):
                win, lose = (s + stake == S - 1) + v[h + 1, s + stake], v[h + 1, s - stake]
                low, gap = min(win, lose), abs(win - lose)
                for sample in range(2):
                    k = heads[sample, h, s, stake] if win >= lose else flips - heads[sample, h, s, stake]
                    q[sample, h, s, stake] = max(low + gap * worst[k] - min(H - h, gap * penalty[k]), 0.0)
            v[h, s] = q[0, h, s].max()
    return v, q[1]
