"""Replay: stitch logged transitions into independent episodes of another policy. Chapter 10 has the proof."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from thesislib.compiled import kernel
from thesislib.logs.log import UNKNOWN, Log
from thesislib.logs.objective import Objective
from thesislib.logs.policy import Policy
from thesislib.models.arguments import Flags, Floats, Ints, check_floats, check_indices, check_int
from thesislib.tables.labels import sorted_labels

NEGLIGIBLE = 1e-4  # a walker retires at this discount, and leaves the transitions to others
NOBODY = -1
Codes = NDArray[np.int32]


@dataclass(frozen=True, eq=False)
class Walkers:
    """For each walker, a score that its return cannot be below, and the state and action where it is stuck, or -1."""

    scores: Floats
    stuck_at: Ints
    waits_for: Ints


def throws(log: Log, seed: int) -> Floats:
    """Return a uniform number for each episode's start and each row, in the log's order. A longer log extends them."""
    return np.random.default_rng([check_int("dice", seed, 0), 1]).random(log.n_episodes + len(log.state))


def replay(
    log: Log,
    policy: Policy | Ints | Floats,
    objective: Objective,
    *,
    skip: int = 0,
    walkers: int | None = None,
    dice: int | None = None,
) -> Walkers:
    """Replay a policy, or actions ``(S,)`` or probabilities ``(S, A + 1)``, on a log after ``skip`` episodes.

    Each episode starts one walker. Each transition moves the lowest-numbered walker that waits for its state and
    action. A walker that is still waiting at the end, or that took a row with no known next state, is scored as if
    the worst followed. The index ``A`` stands for any action that the log never shows. A randomised policy needs
    the seed ``dice``: a walker picks its action by the throw that came with its start, or with the row that it took.

    No walker affects an earlier one, so a limit on the number of ``walkers`` saves time and changes none of the rest.

    >>> log = Log(("0", "1"), ("0", "1"), starts=[0, 2, 4, 6, 7], state=[0, 1, 0, 1, 0, 1, 1],
    ...           action=[0, 1, 1, 0, 0, 0, 0], reward=[-1, 0, 0, 4, -1, 2, 4], next_state=[1, 1, 1, 1, 1, 0, 1],
    ...           terminated=[0, 1, 0, 1, 0, 0, 1])
    >>> replay(log, np.array([0, 0]), Objective(gamma=0.5, low=-2, high=8)).scores
    array([ 1. , -0.5, -2. ,  4. ])
    """
    action, labels = log.action, log.actions
    if isinstance(policy, Policy):
        if policy.randomised:  # a throw must pick the same action when a longer log shows more of them
            labels = sorted_labels(set(labels).union(*map(policy.chances, log.states)))
            action = action if labels == log.actions else _places(log.actions, labels)[action]
        policy = policy.table(log, labels)
    S, A = len(log.states), len(labels)
    if np.ndim(policy) == 1:
        policy = 1.0 * (check_indices("policy", policy, A + 1, shape=(S,))[:, None] == np.arange(A + 1))
    chances = check_floats("policy", policy, (S, A + 1))
    edges = np.cumsum(chances, axis=1)
    if not ((chances >= 0).all() and (abs(edges[:, -1] - 1) < 1e-5).all()):
        raise ValueError("policy must hold a distribution for each state")
    randomised = np.count_nonzero(chances) > S
    if randomised and dice is None:
        raise ValueError("a randomised policy needs the seed of its dice")
    thrown = throws(log, dice or 0) if randomised else np.zeros(log.n_episodes + len(log.state))

    skip = min(check_int("skip", skip, 0), log.n_episodes)
    n = log.n_episodes - skip if walkers is None else min(check_int("walkers", walkers), log.n_episodes - skip)
    rows = log.starts[skip:], log.state, action, log.reward, log.next_state, log.terminated
    total, weight, pair = walk(n, *rows, edges / edges[:, -1:], thrown[skip:], float(objective.gamma), objective.steps)
    if (outside := (total < objective.limits[0]) | (total > objective.limits[1])).any():
        raise ValueError(f"logged steps join into a path with a return of {objective.outside(total[outside][0])}")
    scores = np.maximum(objective.low, total + weight * objective.low)
    logged = np.append(_places(labels, log.actions), len(log.actions))
    return Walkers(scores, *np.where(pair == NOBODY, NOBODY, (pair // (A + 1), logged[pair % (A + 1)])))


def _places(labels: tuple[str, ...], among: tuple[str, ...]) -> Codes:
    number = {label: a for a, label in enumerate(among)}
    return np.array([number.get(label, len(among)) for label in labels], np.int32)


@kernel
def walk(
    n: int,
    starts: Ints,
    state: Codes,
    action: Codes,
    reward: Floats,
    next_state: Codes,
    terminated: Flags,
    edges: Floats,
    thrown: Floats,
    gamma: float,
    horizon: int,
) -> tuple[Floats, Floats, Ints]:
    """Return each walker's sum of rewards, the discount on what is left (0 if nothing is), and the pair it waits for.

    Row s of ``edges`` holds the running sums of the policy's probabilities in state s.
    """
    total, weight, steps = np.zeros(n), np.ones(n), np.zeros(n, np.int64)
    waits_for, A = np.full(n, NOBODY), edges.shape[1]
    # Two heaps of walkers for each pair: column 1 holds those with one step left, and column 0 the others.
    first, children = np.full((edges.size, 2), NOBODY, np.int32), np.full((n, 2), NOBODY, np.int32)

    for k in range(len(starts) - 1):
        if k < n:
            pair, last = _pick(edges, state[starts[k]], thrown[starts[k] + k]), int(horizon == 1)
            waits_for[k], first[pair, last] = pair, _merge(children, first[pair, last], k)
        for t in range(starts[k], starts[k + 1]):
            pair = state[t] * A + action[t]
            if first[pair, 0] == first[pair, 1]:  # they are equal only if nobody waits
                continue
            # A row at the horizon may be marked terminated only because time ran out: it serves last steps alone.
            at_horizon = t - starts[k] == horizon - 1
            last = int(at_horizon or first[pair, 0] == NOBODY or NOBODY < first[pair, 1] < first[pair, 0])
            i = first[pair, last]
            if i == NOBODY:
                continue
            first[pair, last] = _merge(children, children[i, 0], children[i, 1])
            children[i, 0] = children[i, 1] = waits_for[i] = NOBODY

            total[i] += weight[i] * reward[t]
            steps[i] += 1
            weight[i] = 0.0 if terminated[t] or steps[i] == horizon else weight[i] * gamma
            if weight[i] > NEGLIGIBLE and next_state[t] != UNKNOWN:
                pair, last = _pick(edges, next_state[t], thrown[t + k + 1]), int(steps[i] == horizon - 1)
                waits_for[i], first[pair, last] = pair, _merge(children, first[pair, last], i)
    return total, weight, waits_for


@kernel(inline="always")
def _pick(edges: Floats, state: int, throw: float) -> int:
    """Return the pair of a state and the action that a throw picks there."""
    return int(state * edges.shape[1] + np.searchsorted(edges[state], throw, side="right"))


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
