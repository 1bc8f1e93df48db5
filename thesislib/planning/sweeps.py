"""Compiled Bellman sweeps. ``threat`` is ``None`` for the plain operator, and a built-in ball for the robust one."""

import math
from typing import NamedTuple

import numpy as np

from thesislib.compiled import kernel
from thesislib.models.arguments import Floats, Ints
from thesislib.models.rows import Index, Indices, Rows
from thesislib.models.worst_rows import KULLBACK_LEIBLER, TOTAL_VARIATION, Threat, row_kernel, worst_in_row
from thesislib.planning.prefetch import prefetch

EPSILON = float(np.finfo(np.float64).eps)
TIE = 4 * EPSILON
"""Actions whose values differ by less than this share of their size tie, and the lowest one is chosen."""

NEGLIGIBLE = 1e-280
"""A residual this small counts as 0, as floats lose their digits not far below."""

CACHED_ENTRIES = 50_000
"""A model this small stays in the processor's cache, so its rows may be read in any order."""


class Model(NamedTuple):
    """An MDP as the sweeps see it. ``rewards`` has an entry for each row, and is ``-inf`` where that is not allowed.

    If ``answers`` is not empty, a robust sweep leaves there the worst row that it found for each pair, for ``freeze``.
    """

    rows: Rows
    rewards: Floats
    n_actions: int
    gamma: float
    answers: Floats


class Memory(NamedTuple):
    """What earlier sweeps tell about the next one.

    If no value has risen by more than x since ``Q[row]`` was computed, then ``Q[row]`` has risen by at most gamma x.
    ``drift[0]`` sums those rises, so ``ceilings[row] + drift[0]`` bounds ``Q[row]``. An action whose bound is below the
    value of last time's best action need not be computed. With empty ``ceilings``, every action is.
    """

    ceilings: Floats
    drift: Floats
    last_value: Floats
    sum_error: float


@kernel(_nrt=False, fastmath={"reassoc", "contract"}, forceinline=False)
def dense_dot(probs: Floats, begin: Index, v: Floats) -> float:
    total = 0.0
    for j in range(np.uint64(len(v))):
        total += probs[np.uint64(begin) + j] * v[j]
    return total


@kernel(_nrt=False, fastmath={"contract"}, forceinline=True)
def expectation(rows: Rows, row: Index, v: Floats) -> float:
    """Return ``P[row] . v``. Unsigned indices spare numba a test for negative ones."""
    i, one = np.uint64(row), np.uint64(1)
    k, end, total = np.uint64(rows.starts[i]), np.uint64(rows.starts[i + one]), 0.0
    if len(rows.states) == 0:
        return dense_dot(rows.probs, k, v)
    while k + one < end:  # two at a time: the compiler would unroll a plain loop too far for short rows
        total += rows.probs[k] * v[rows.states[k]]
        total += rows.probs[k + one] * v[rows.states[k + one]]
        k += one + one
    if k < end:
        total += rows.probs[k] * v[rows.states[k]]
    return total


@kernel(_nrt=False, fastmath=False, forceinline=True, no_cfunc_wrapper=True)
def q_value(model: Model, threat: Threat | None, row: Index, v: Floats, lowest: float, work: Floats) -> float:
    """Return ``r + gamma P v`` for one pair, with the worst row of the ball in place of ``P`` if there is one."""
    reward: float = model.rewards[np.uint64(row)]
    if threat is None:
        return reward + model.gamma * expectation(model.rows, row, v)
    worst = worst_in_row(threat, model.rows, row, model.gamma, v, lowest, work)
    if len(model.answers):
        begin, end = np.uint64(model.rows.starts[row]), np.uint64(model.rows.starts[row + 1])
        for j in range(min(end - begin, np.uint64(threat.longest_row))):
            model.answers[begin + j] = work[2, j]
    return reward + worst


@kernel(_nrt=False, forceinline=True)
def _fetch_row(rows: Rows, row: Index) -> None:
    begin, end = np.int64(rows.starts[row]), np.int64(rows.starts[row + np.uint64(1)])
    prefetch(rows.probs, begin)
    prefetch(rows.probs, end - 1)
    prefetch(rows.states, begin)
    prefetch(rows.states, end - 1)


@row_kernel
def observe(memory: Memory, gamma: float, v: Floats) -> tuple[float, float]:
    """Tell the memory that the next sweep starts from ``v``. Return the least and the largest entry of ``v``."""
    lowest, highest, rise = math.inf, -math.inf, -math.inf
    for s in range(len(v)):
        lowest, highest = min(lowest, v[s]), max(highest, v[s])
    if len(memory.ceilings):
        for s in range(len(v)):
            rise = max(rise, v[s] - memory.last_value[s])
            memory.last_value[s] = v[s]
        slack = (64 * EPSILON + memory.sum_error) * (abs(rise) + abs(memory.drift[0]) + max(-lowest, highest))
        memory.drift[0] += gamma * rise + slack
    return lowest, highest


@row_kernel
def greedy_sweep(
    model: Model,
    threat: Threat | None,
    memory: Memory,
    step: int,
    v: Floats,
    lowest: float,
    out: Floats,
    policy: Ints,
    work: Floats,
    begin: Index,
    end: int,
) -> tuple[float, float, int]:
    """Set ``out = max_a Q`` and update ``policy`` on the states from ``begin`` to ``end``.

    Return the least and the largest entry of ``out - v``, and the number of actions that changed.
    """
    A, skipping, drift = model.n_actions, len(memory.ceilings) > 0, memory.drift[0]
    prefetching = len(model.rows.states) > CACHED_ENTRIES
    low, high, changes = math.inf, -math.inf, 0
    if skipping:  # in a loop of their own, the scattered rows of the last policy are fetched side by side
        for s in range(np.uint64(begin), np.uint64(end)):
            if prefetching:
                ahead = min(int(np.int64(s)) + 12, end - 1)
                _fetch_row(model.rows, np.uint64(ahead * A + policy[ahead]))
            row = np.uint64(np.int64(s) * A + policy[s])
            out[s], memory.ceilings[row] = q_value(model, threat, row, v, lowest, work), -math.inf
    for s in range(np.uint64(begin), np.uint64(end)):
        first, last_action = (step * len(v) + np.int64(s)) * A, policy[s]
        best, chosen, action = -math.inf, -math.inf, 0
        if skipping:
            if prefetching:
                ahead = min(int(np.int64(s)) + 6, end - 1)
                for pair in range(np.uint64(ahead * A), np.uint64(ahead * A + A)):
                    if memory.ceilings[pair] + drift >= out[ahead]:
                        _fetch_row(model.rows, pair)
            best, chosen, action, tie = out[s], out[s], last_action, TIE * abs(out[s])
            for a in range(A):
                row = np.uint64(first + a)
                if memory.ceilings[row] + drift >= best - tie:
                    q = q_value(model, threat, row, v, lowest, work)
                    memory.ceilings[row], best = q - drift, max(best, q)
                    if q > chosen + tie or (a < action and q >= best - tie):
                        chosen, action = q, a
            memory.ceilings[np.uint64(first + last_action)] = out[s] - drift
        else:
            for a in range(A):
                q = q_value(model, threat, np.uint64(first + a), v, lowest, work)
                best = max(best, q)
                chosen, action = (q, a) if q - TIE * abs(q) > chosen else (chosen, action)
        out[s], policy[s] = best, action
        low, high, changes = min(low, chosen - v[s]), max(high, best - v[s]), changes + (action != last_action)
    return low, high, changes


@row_kernel
def backward_induction(
    model: Model,
    threat: Threat | None,
    memory: Memory,
    stride: int,
    values: Floats,
    policy: Ints,
    work: Floats,
    begin: int,
    end: int,
) -> None:
    """Fill ``values`` and ``policy`` back from step ``end`` to ``begin``. ``stride`` is 1 if the model has steps."""
    (H, S), first = policy.shape, np.int64(0)  # a literal 0 would compile the sweep a second time
    for h in range(end - 1, begin - 1, -1):
        for s in range(S):
            policy[h, s] = policy[min(h + 1, H - 1), s]
        lowest = observe(memory, model.gamma, values[h + 1])[0]
        greedy_sweep(model, threat, memory, h * stride, values[h + 1], lowest, values[h], policy[h], work, first, S)


@kernel(error_model="numpy")
def stay_lengths(model: Model, n_states: int) -> Floats:
    """Return ``1 / (1 - gamma P[s, a, s])`` for each pair: the discounted time that it takes to leave ``s``."""
    rows, lengths = model.rows, np.empty(n_states * model.n_actions)
    for s in range(n_states):
        for row in range(s * model.n_actions, (s + 1) * model.n_actions):
            lengths[row] = 1 / (1 - model.gamma * self_loop(rows, row, s))
    return lengths


@kernel(_nrt=False, forceinline=True)
def self_loop(rows: Rows, row: Index, s: int) -> float:
    """Return the probability with which a row moves to ``s``."""
    begin, total = np.uint64(rows.starts[row]), 0.0
    if len(rows.states) == 0:
        return float(rows.probs[begin + np.uint64(s)])
    for k in range(begin, np.uint64(rows.starts[row + 1])):
        total += rows.probs[k] if np.int64(rows.states[k]) == s else 0.0
    return total


@row_kernel
def gauss_seidel(
    model: Model, threat: Threat | None, stays: Floats, v: Floats, policy: Ints, lowest: float, work: Floats
) -> None:
    """Back up in place, forwards and then backwards, so that news crosses a slowly mixing model at once.

    Given the ``stay_lengths``, an action is repeated until it leaves the state.
    """
    S, A = len(v), model.n_actions
    for i in range(2 * S):
        s, best, action = min(i, 2 * S - 1 - i), -math.inf, 0
        for a in range(A):
            row = np.uint64(s * A + a)
            gain = (q_value(model, threat, row, v, lowest, work) - v[s]) * (stays[row] if len(stays) else 1.0)
            best, action = (gain, a) if gain > best else (best, action)
        v[s], policy[s] = v[s] + best, action


@kernel
def all_q_values(model: Model, threat: Threat | None, step: int, v: Floats, lowest: float, work: Floats) -> Floats:
    """Return ``Q`` for every pair of one step, flat."""
    q = np.empty(len(v) * model.n_actions)
    for pair in range(len(q)):
        q[pair] = q_value(model, threat, np.uint64(step * len(q) + pair), v, lowest, work)
    return q


@row_kernel
def policy_sweep(
    model: Model, threat: Threat | None, step: int, actions: Ints, weights: Floats, v: Floats, out: Floats, work: Floats
) -> None:
    """Set ``out[s]`` to the mean of ``Q[s, actions[s, j]]`` under ``weights[s, j]``."""
    lowest = math.inf
    for x in v:
        lowest = min(lowest, x)
    for s in range(len(v)):
        first, total = (step * len(v) + s) * model.n_actions, 0.0
        for j in range(actions.shape[1]):
            if weights[s, j] > 0:
                total += weights[s, j] * q_value(model, threat, np.uint64(first + actions[s, j]), v, lowest, work)
        out[s] = total


@kernel
def term_sizes(model: Model, threat: Threat | None, actions: Ints, weights: Floats, v: Floats) -> tuple[Floats, Floats]:
    """Return the size of the terms in each state's backup: their mean, and the size that sets the rounding error.

    Only the losses are added up. Gains that count show in the value unless losses cancel them, and an adversary may
    ignore the others. The KL and TV solvers measure every outcome from the worst one, however unlikely that is.
    """
    rows, means, peaks, lowest = model.rows, np.zeros(len(v)), np.zeros(len(v)), v.min()
    for s in range(len(v)):
        for j in range(actions.shape[1]):
            row, losses = s * model.n_actions + actions[s, j], 0.0
            if weights[s, j] == 0:
                continue
            begin = np.uint64(rows.starts[row])
            for k in range(begin, np.uint64(rows.starts[row + 1])):
                loss = model.gamma * max(-v[np.uint64(rows.states[k]) if len(rows.states) else k - begin], 0.0)
                if threat is not None and rows.probs[k] > 0:
                    loss += max(-threat.rewards[k], 0.0) if len(threat.rewards) else 0.0
                    peaks[s] = max(peaks[s], loss * (threat.kind == KULLBACK_LEIBLER))
                losses += rows.probs[k] * loss
            if threat is not None and threat.kind == TOTAL_VARIATION and threat.radii[row] > 0:
                peaks[s] = max(peaks[s], -lowest)
            means[s] += weights[s, j] * max(losses, abs(model.rewards[row]))
        means[s] = max(means[s], abs(v[s]))
        peaks[s] = max(peaks[s], means[s])
    return means, peaks


@kernel
def freeze(
    model: Model, threat: Threat | None, actions: Ints, weights: Floats, worst_state: int
) -> tuple[Indices, Indices, Floats]:
    """Return the rows of the Markov chain that the policy and the adversary's last answers define."""
    rows, S, size = model.rows, len(actions), 0
    for s in range(S):
        for j in range(actions.shape[1]):
            row = s * model.n_actions + actions[s, j]
            size += (np.int64(rows.starts[row + 1]) - np.int64(rows.starts[row]) + 1) * (weights[s, j] > 0)
    starts, states, probs = np.zeros(S + 1, np.uint32), np.empty(size, np.uint32), np.empty(size)
    n, one = np.uint64(0), np.uint64(1)
    for s in range(S):
        ahead = min(s + 12, S - 1)
        _fetch_row(rows, np.uint64(ahead * model.n_actions + actions[ahead, 0]))
        for j in range(actions.shape[1]):
            row, weight = s * model.n_actions + actions[s, j], weights[s, j]
            if weight == 0:
                continue
            begin = kept = np.uint64(rows.starts[row])
            for k in range(begin, np.uint64(rows.starts[row + 1])):
                if rows.probs[k] > 0:
                    states[n] = rows.states[k] if len(rows.states) else k - begin
                    probs[n] = weight * (rows.probs[k] if threat is None else model.answers[kept])
                    n, kept = n + one, kept + one
            if threat is not None and threat.kind == TOTAL_VARIATION:
                states[n], probs[n] = worst_state, weight * min(threat.radii[row], 1.0)
                n += one
        starts[s + 1] = n
    return starts, states[:n], probs[:n]


@row_kernel
def patch(model: Model, policy: Ints, held: Ints, starts: Indices, states: Indices, probs: Floats) -> bool:
    """Turn the frozen chain of the policy ``held`` into that of ``policy``. Give up if a new row does not fit."""
    for s in range(len(policy)):
        if policy[s] != held[s]:
            row, held[s] = s * model.n_actions + policy[s], policy[s]
            source, target = np.uint64(model.rows.starts[row]), np.uint64(starts[s])
            if model.rows.starts[row + 1] - source != starts[s + 1] - target:
                return False
            for j in range(starts[s + 1] - target):
                states[target + j], probs[target + j] = model.rows.states[source + j], model.rows.probs[source + j]
    return True
