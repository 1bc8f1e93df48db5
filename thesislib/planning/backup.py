"""Bellman's backup, compiled: ``q_value`` for one pair, and ``greedy_sweep`` for every state. Read this file first.

``adversary`` is ``None`` for the plain operator. ``lowest`` is the least entry of ``v``, which the TV ball needs.
"""

import math
from typing import NamedTuple

import numpy as np

from thesislib.compiled import kernel, row_kernel
from thesislib.models.arguments import Floats, Ints
from thesislib.models.extremes import extremes
from thesislib.models.rows import Index, Rows, expectation
from thesislib.models.worst_rows import Threat, worst_in_row

EPSILON = float(np.finfo(np.float64).eps)
TIE = 4 * EPSILON
"""Actions whose values differ by less than this share of their size tie, and the lowest one is chosen."""

NEGLIGIBLE = 1e-280
"""A residual this small counts as 0, as floats lose their digits not far below."""


class Model(NamedTuple):
    """An MDP as the sweeps see it. ``rewards`` has an entry for each row, and is ``-inf`` where that is not allowed."""

    rows: Rows
    rewards: Floats
    n_actions: int
    gamma: float


class Adversary(NamedTuple):
    """A built-in ball, one thread's scratch memory, and the worst row last found for each pair, on its support."""

    threat: Threat
    work: Floats
    answers: Floats


def check_size(largest: float) -> float:
    """Return the size of the largest value, unless it has overflowed or is about to."""
    if not largest < 1e300:
        raise ValueError("the values are too large for floating point; scale r down")
    return largest


@kernel(_nrt=False, fastmath=False, forceinline=True, no_cfunc_wrapper=True)
def q_value(model: Model, adversary: Adversary | None, row: Index, v: Floats, lowest: float) -> float:
    """Return ``r + gamma P v`` for one pair, with the worst row of the ball in place of ``P`` if there is one."""
    reward: float = model.rewards[np.uint64(row)]
    if adversary is None:
        return reward + model.gamma * expectation(model.rows, row, v)
    worst = worst_in_row(adversary.threat, model.rows, row, model.gamma, v, lowest, adversary.work)
    begin, end = np.uint64(model.rows.starts[row]), np.uint64(model.rows.starts[row + 1])
    for j in range(min(end - begin, np.uint64(adversary.threat.longest_row))):
        adversary.answers[begin + j] = adversary.work[2, j]
    return reward + worst


@row_kernel
def greedy_sweep(
    model: Model,
    adversary: Adversary | None,
    step: int,
    v: Floats,
    lowest: float,
    out: Floats,
    policy: Ints,
    begin: Index,
    end: int,
) -> tuple[float, float, int]:
    """Set ``out = max_a Q``, and ``policy`` to the best actions, on the states from ``begin`` to ``end``.

    Return the least and the largest entry of ``out - v``, and the number of actions that changed.
    """
    low, high, changes = math.inf, -math.inf, 0
    for s in range(np.uint64(begin), np.uint64(end)):
        first, best, chosen, action = (step * len(v) + np.int64(s)) * model.n_actions, -math.inf, -math.inf, 0
        for a in range(model.n_actions):
            q = q_value(model, adversary, np.uint64(first + a), v, lowest)
            best = max(best, q)
            chosen, action = (q, a) if q - TIE * abs(q) > chosen else (chosen, action)
        low, high, changes = min(low, chosen - v[s]), max(high, best - v[s]), changes + (action != policy[s])
        out[s], policy[s] = best, action
    return low, high, changes


@row_kernel
def policy_sweep(
    model: Model, adversary: Adversary | None, step: int, actions: Ints, weights: Floats, v: Floats, out: Floats
) -> None:
    """Set ``out[s]`` to the mean of ``Q[s, actions[s, j]]`` under ``weights[s, j]``."""
    lowest = extremes(v)[0]
    for s in range(len(v)):
        first, total = (step * len(v) + s) * model.n_actions, 0.0
        for j in range(actions.shape[1]):
            if weights[s, j] > 0:
                total += weights[s, j] * q_value(model, adversary, np.uint64(first + actions[s, j]), v, lowest)
        out[s] = total


@kernel
def all_q_values(model: Model, adversary: Adversary | None, step: int, v: Floats, lowest: float) -> Floats:
    """Return ``Q`` for every pair of one step, flat."""
    q = np.empty(len(v) * model.n_actions)
    for pair in range(len(q)):
        q[pair] = q_value(model, adversary, np.uint64(step * len(q) + pair), v, lowest)
    return q
