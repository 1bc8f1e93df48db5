"""Undiscounted Bellman residuals that keep their digits, however long a run lasts.

``r + P v - v`` is computed as ``r + sum of P[t] (v[t] - v[s])``. A state's chance of staying then drops out: it counts
as 1 less the chance of leaving, whatever rounding did to the row's sum. And the rounding error is that of the
differences, not of the values, provided that these are held in two floats each.
"""

from typing import NamedTuple

import numpy as np

from thesislib.compiled import kernel
from thesislib.models.arguments import Floats, Ints
from thesislib.models.rows import Index, Rows
from thesislib.planning.backup import EPSILON, NEGLIGIBLE

RESOLUTION = 1e-26
"""Differences below this share of a value count as rounding."""


class Values(NamedTuple):
    """Each value is ``head + tail``, to twice the digits of a float."""

    head: Floats
    tail: Floats

    def plus(self, correction: Floats) -> "Values":
        """Add by Knuth's two-sum, which finds what the rounded sum leaves out."""
        tail = self.tail + correction
        head = self.head + tail
        absorbed = head - self.head
        return Values(head, (self.head - (head - absorbed)) + (tail - absorbed))


@kernel(_nrt=False, forceinline=True)
def _gain(rows: Rows, row: Index, s: int, reward: float, v: Values) -> tuple[float, float, float]:
    """Return ``r + P v - v`` for one row of state ``s``, its rounding error, and the chance of leaving ``s``."""
    gain, size, leaving = reward, abs(reward), 0.0
    begin, end = np.uint64(rows.starts[row]), np.uint64(rows.starts[row + 1])
    for k in range(begin, end):
        t = rows.states[k]
        p, difference = rows.probs[k] * (t != s), (v.head[t] - v.head[s]) + (v.tail[t] - v.tail[s])
        gain, leaving = gain + p * difference, leaving + p
        size += p * (abs(difference) + abs(v.tail[t]) + abs(v.tail[s]))
    noise = (2 + np.sqrt(end - begin)) * EPSILON * size + leaving * (RESOLUTION * abs(v.head[s]) + NEGLIGIBLE)
    return gain, noise, leaving


@kernel
def gains(rows: Rows, rewards: Floats, v: Values) -> tuple[Floats, Floats]:
    """Return ``r + P v - v`` and its rounding error. ``rewards`` and both results are ``(S, A)``."""
    (S, A), gain, noise = rewards.shape, np.empty(rewards.shape), np.empty(rewards.shape)
    for s in range(S):
        for a in range(A):
            gain[s, a], noise[s, a], _ = _gain(rows, s * A + a, s, rewards[s, a], v)
    return gain, noise


@kernel(error_model="numpy")
def improve(rows: Rows, rewards: Floats, v: Values, policy: Ints) -> None:
    """Raise ``v`` and change ``policy`` in place, forwards and then backwards, wherever a gain is more than rounding.

    An action is repeated until it leaves the state. One that is not allowed has the reward ``-inf``.
    """
    S, A = rewards.shape
    for i in range(2 * S):
        s, best, action = min(i, 2 * S - 1 - i), 0.0, 0
        for a in range(A):
            gain, noise, leaving = _gain(rows, s * A + a, s, rewards[s, a], v)
            rise = (gain - 2 * noise) / (leaving if leaving > 0 else 1.0)
            if gain > 4 * noise and rise > best:
                best, action = rise, a
        if best > 0:
            v.tail[s], policy[s] = v.tail[s] + best, action
