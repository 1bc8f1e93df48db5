"""The greedy sweep without the actions that provably cannot be the best. Its results are those of the full sweep."""

import math
from typing import NamedTuple

import numpy as np

from thesislib.compiled import kernel, row_kernel
from thesislib.models.arguments import Floats, Ints
from thesislib.models.extremes import greater
from thesislib.models.rows import Index, Rows, is_dense
from thesislib.planning.backup import EPSILON, TIE, Adversary, Model, q_value


class Ceilings(NamedTuple):
    """What earlier sweeps tell about the next one.

    If no value has risen by more than x since ``Q[row]`` was computed, then ``Q[row]`` has risen by at most gamma x.
    ``drift[0]`` sums those rises, so ``heights[row] + drift[0]`` bounds ``Q[row]``.
    """

    heights: Floats
    drift: Floats
    last_value: Floats
    sum_error: float


@row_kernel
def raise_ceilings(ceilings: Ceilings, gamma: float, v: Floats) -> None:
    """Make the ceilings hold for a sweep that starts from ``v``."""
    rise, size = -math.inf, 0.0
    for s in range(len(v)):
        rise, size = greater(rise, v[s] - ceilings.last_value[s]), greater(size, abs(v[s]))
        ceilings.last_value[s] = v[s]
    slack = (64 * EPSILON + ceilings.sum_error) * (abs(rise) + abs(ceilings.drift[0]) + size)
    ceilings.drift[0] += gamma * rise + slack


@row_kernel
def skipping_sweep(
    model: Model,
    adversary: Adversary | None,
    ceilings: Ceilings,
    v: Floats,
    lowest: float,
    out: Floats,
    policy: Ints,
    begin: Index,
    end: int,
) -> tuple[float, float, int]:
    """Do what ``greedy_sweep`` does: compute last time's best action, then only those whose ceilings reach it."""
    A, heights, drift = model.n_actions, ceilings.heights, ceilings.drift[0]
    low, high, changes = math.inf, -math.inf, 0
    for s in range(np.uint64(begin), np.uint64(end)):  # in a loop of their own, these scattered rows load side by side
        row = np.uint64(np.int64(s) * A + policy[s])
        out[s], heights[row] = q_value(model, adversary, row, v, lowest), -math.inf
    for s in range(np.uint64(begin), np.uint64(end)):
        first, leader = np.int64(s) * A, policy[s]
        best, chosen, action, tie = out[s], out[s], leader, TIE * abs(out[s])
        for a in range(A):
            row = np.uint64(first + a)
            if heights[row] + drift >= best - tie:
                q = q_value(model, adversary, row, v, lowest)
                heights[row], best = q - drift, max(best, q)
                if q > chosen + tie or (a < action and q >= best - tie):
                    chosen, action = q, a
        heights[np.uint64(first + leader)] = out[s] - drift
        low, high, changes = min(low, chosen - v[s]), max(high, best - v[s]), changes + (action != leader)
        out[s], policy[s] = best, action
    return low, high, changes


@row_kernel
def drop_copies(model: Model, heights: Floats) -> None:
    """Skip for ever an action that repeats one of the few before it. It would tie, so its ceiling would never fall.

    Estimated models often fill the actions that they know nothing about with one and the same row.
    """
    A = model.n_actions
    for first in range(0, len(heights), A):
        for row in range(first + 1, first + A):
            if model.rewards[row] > -math.inf:
                for other in range(max(first, row - 8), row):
                    if model.rewards[row] == model.rewards[other] and _same_row(model.rows, row, other):
                        heights[row] = -math.inf
                        break


@kernel(_nrt=False, forceinline=True, no_cfunc_wrapper=True)
def _same_row(rows: Rows, row: int, other: int) -> bool:
    i, j, n = np.uint64(rows.starts[row]), np.uint64(rows.starts[other]), rows.starts[row + 1] - rows.starts[row]
    same = n == rows.starts[other + 1] - rows.starts[other] and rows.probs[i] == rows.probs[j]
    if same and not is_dense(rows):
        for k in range(np.uint64(n)):
            same &= rows.states[i + k] == rows.states[j + k]
    if same:
        for k in range(np.uint64(n)):
            same &= rows.probs[i + k] == rows.probs[j + k]
    return bool(same)
