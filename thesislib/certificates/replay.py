"""Replay: stitch logged transitions into independent episodes of another policy. Chapter 10 has the proof."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from thesislib.compiled import kernel
from thesislib.logs.log import Log
from thesislib.logs.objective import Objective
from thesislib.models.arguments import Flags, Floats, Ints, check_indices, check_int

NEGLIGIBLE = 1e-4  # a walker retires at this discount, and leaves the transitions to others
NOBODY = -1
Codes = NDArray[np.int32]


@dataclass(frozen=True, eq=False)
class Walkers:
    """For each walker, a score that its return cannot be below, and the state where it is stuck, or -1."""

    scores: Floats
    stuck_at: Ints


def replay(log: Log, policy: Ints, objective: Objective, *, skip: int = 0, walkers: int | None = None) -> Walkers:
    """Replay ``policy``, an action for each state, on a log in its order, after the first ``skip`` episodes.

    Each episode starts one walker. Each transition moves the lowest-numbered walker that waits for its state and
    action. A walker that is still waiting at the end is scored as if the worst followed. The index
    ``len(log.actions)`` stands for any action that the log never shows.

    No walker affects an earlier one, so a limit on the number of ``walkers`` saves time and changes none of the rest.

    >>> log = Log(("0", "1"), ("0", "1"), starts=[0, 2, 4, 6, 7], state=[0, 1, 0, 1, 0, 1, 1],
    ...           action=[0, 1, 1, 0, 0, 0, 0], reward=[-1, 0, 0, 4, -1, 2, 4], next_state=[1, 1, 1, 1, 1, 0, 1],
    ...           terminated=[0, 1, 0, 1, 0, 0, 1])
    >>> replay(log, np.array([0, 0]), Objective(gamma=0.5, low=-2, high=8)).scores
    array([ 1. , -0.5, -2. ,  4. ])
    """
    policy = np.array(check_indices("policy", policy, len(log.actions) + 1, shape=(len(log.states),)))
    starts = log.starts[min(check_int("skip", skip, 0), log.n_episodes) :]
    n = len(starts) - 1 if walkers is None else min(check_int("walkers", walkers), len(starts) - 1)
    rows = log.state, log.action, log.reward, log.next_state, log.terminated
    total, weight, stuck_at = walk(n, starts, *rows, policy, float(objective.gamma), objective.steps)
    if (outside := (total < objective.limits[0]) | (total > objective.limits[1])).any():
        raise ValueError(f"logged steps join into a path with a return of {objective.outside(total[outside][0])}")
    return Walkers(np.maximum(objective.low, total + weight * objective.low), stuck_at)


@kernel
def walk(
    n: int,
    starts: Ints,
    state: Codes,
    action: Codes,
    reward: Floats,
    next_state: Codes,
    terminated: Flags,
    policy: Ints,
    gamma: float,
    horizon: int,
) -> tuple[Floats, Floats, Ints]:
    """Return each walker's sum of rewards, the discount on what is left (0 if nothing is), and where it waits."""
    total, weight, steps = np.zeros(n), np.ones(n), np.zeros(n, np.int64)
    waits_at = np.full(n, NOBODY)
    # Two heaps of walkers for each state: column 1 holds those with one step left, and column 0 the others.
    first, children = np.full((len(policy), 2), NOBODY), np.full((n, 2), NOBODY, np.int32)

    for k in range(len(starts) - 1):
        if k < n:
            s, last = state[starts[k]], int(horizon == 1)
            waits_at[k], first[s, last] = s, _merge(children, first[s, last], k)
        for t in range(starts[k], starts[k + 1]):
            s = state[t]
            if (action[t] != policy[s]) | (first[s, 0] == first[s, 1]):  # they are equal only if nobody waits
                continue
            # A row at the horizon may be marked terminated only because time ran out: it serves last steps alone.
            at_horizon = t - starts[k] == horizon - 1
            last = int(at_horizon or first[s, 0] == NOBODY or NOBODY < first[s, 1] < first[s, 0])
            i = first[s, last]
            if i == NOBODY:
                continue
            first[s, last] = _merge(children, children[i, 0], children[i, 1])
            children[i, 0] = children[i, 1] = waits_at[i] = NOBODY

            total[i] += weight[i] * reward[t]
            steps[i] += 1
            weight[i] = 0.0 if terminated[t] or steps[i] == horizon else weight[i] * gamma
            if weight[i] > NEGLIGIBLE:
                s, last = next_state[t], int(steps[i] == horizon - 1)
                waits_at[i], first[s, last] = s, _merge(children, first[s, last], i)
    return total, weight, waits_at


@kernel(inline="always")
def _merge(children: Codes, one: int, other: int) -> int:
    """Merge two skew heaps of walkers, given by their roots, and return the new root."""
    if one == NOBODY or other == NOBODY:
        return max(one, other)
    root = parent = min(one, other)
    pending = max(one, other)
    while pending != NOBODY:
        right = int(children[parent, 1])
        children[parent, 1] = children[parent, 0]
        if right == NOBODY or pending < right:
            right, pending = pending, right
        children[parent, 0] = right
        parent = right
    return root
