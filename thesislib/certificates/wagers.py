"""The arithmetic of a certificate of gain: one round's bet, and the pooling of many rounds (Algorithm 10.G)."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import brentq
from scipy.special import logsumexp, softmax

from thesislib.logs.objective import Objective
from thesislib.models.arguments import Floats, Ints

SHRINKAGE = 4  # imagined average episodes in each state's par
LARGEST_STAKE = 0.9  # of the wealth, on one episode


def soft_mean(x: Floats, temperature: float) -> float:
    """Return t times the sum of ln(1 + x / (n t)) over the n numbers: their mean, less about their mean square / 2nt.

    >>> round(soft_mean(np.array([3.0, -1.0]), temperature=1.0), 4)
    0.2231
    """
    return float(temperature * np.log1p(x / (len(x) * temperature)).sum())


@dataclass(frozen=True, eq=False)
class Wager:
    """A round's terms: the ``par`` that an episode from each state is measured against, and the ``temperature``."""

    par: Floats
    temperature: float

    def margin(self, walker_starts: Ints, scores: Floats, episode_starts: Ints, ceilings: Floats) -> float:
        """Return how far the walkers beat par, plus how far the behaviour's episodes fall short of it."""
        ahead, behind = scores - self.par[walker_starts], self.par[episode_starts] - ceilings
        return soft_mean(ahead, self.temperature) + soft_mean(behind, self.temperature)


def set_wager(starts: Ints, returns: Floats, S: int, m: int, n: int, objective: Objective, level: float) -> Wager:
    """Set the terms from a pilot's first states and returns, for ``m`` walkers against ``n`` episodes.

    The guarantee needs only that par stays below low + m t and above high - n t. The rest affects tightness.
    """
    mean, seen = returns.mean(), np.bincount(starts, minlength=S)
    excess = np.bincount(starts, returns - mean, S)
    others = (excess[starts] - (returns - mean)) / (seen[starts] - 1 + SHRINKAGE)
    variance = np.mean((returns - mean - others) ** 2) * (1 / m + 1 / n)
    safe = max((mean - objective.low) / m, (objective.high - mean) / n) / LARGEST_STAKE
    temperature = float(max(np.sqrt(variance / (-1.5 * np.log(level))), safe))
    stake = LARGEST_STAKE * temperature
    par = np.clip(mean + excess / (seen + SHRINKAGE), objective.high - n * stake, objective.low + m * stake)
    return Wager(par, temperature)


def pool(margins: Floats, temperatures: Floats, delta: float) -> tuple[float, Floats]:
    """Return the gain at which the rounds' average wealth is 1 / delta, and each round's share of that wealth.

    >>> gain, shares = pool(np.array([5.0, 6.0]), np.array([1.0, 1.0]), delta=0.05)
    >>> round(gain, 3), shares.round(3)
    (2.624, array([0.269, 0.731]))
    """
    target, unit = np.log(len(margins) / delta), temperatures.min()

    def surplus(gain: float) -> float:
        return float(logsumexp((margins - gain) / temperatures) - target)

    # One round alone has more than enough at the first end, and none has its share at the second.
    ends = (margins - temperatures * (target + 1)).max(), margins.max() + unit
    gain = brentq(surplus, *ends, xtol=1e-10 * unit) - 1e-9 * unit  # on the side where the wealth is enough
    return float(gain), softmax((margins - gain) / temperatures)
