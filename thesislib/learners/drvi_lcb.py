"""DRVI-LCB: robust value iteration over a KL ball, less a penalty (thesis, Algorithms 13 and 14).

Both penalties depend on a pair through ``rarest``, its smallest positive count, which the thesis writes as
P_min N(s, a). Neither depends on the values, so each is computed once. The ball around an unvisited pair's row is
empty; its worst case is read as 0, as in (E.40), and the capped penalty then gives it Q = 0.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from thesislib.compiled import kernel
from thesislib.learners.estimate import greedy_among
from thesislib.learners.penalised import PenalisedEstimate, checked_problem
from thesislib.models.arguments import Floats, check_int, check_number
from thesislib.models.balls import KL
from thesislib.models.counts import EmpiricalModel
from thesislib.models.rows import Rows
from thesislib.models.worst_rows import Threat, worst_in_row


def drvi_lcb(
    counts: Any,
    r: ArrayLike,
    *,
    c_b: float,
    ball: KL | None = None,
    sigma: float | None = None,
    delta: float = 0.1,
    episodes: int | None = None,
    gamma: float | None = None,
    iterations: int | None = None,
    allowed: ArrayLike | None = None,
) -> PenalisedEstimate:
    """Learn a pessimistic robust value and its greedy policy: Algorithm 13 or, with ``gamma``, Algorithm 14.

    The result is read as that of ``vi_lcb``. Theorem 14 is about counts from ``subsample_episodes``.

    Parameters
    ----------
    counts, r, delta, allowed
        As in ``vi_lcb``.
    ball, sigma
        A ``KL`` ball, as in ``drvi``, or only its radius. The penalty divides by the radius, so it must be positive.
    c_b
        The constant in the penalty (7.14) or (7.32). The thesis gives no value; the book proves that 4 is enough
        after the burn-in, but far smaller ones may give better policies. With 0, Algorithm 13 is plain robust value
        iteration on the visited pairs, while Algorithm 14 keeps two terms of order 1/(sigma N).
    episodes
        The number K of episodes behind the counts, before any subsampling. Algorithm 13 needs it for that logarithm.
    gamma
        The discount, in [0, 1). It multiplies the worst case, as in (7.34); the printed (7.35) omits it.
    iterations
        The number of sweeps of Algorithm 14. By default it is that of Theorem 16's proof,
        log(sigma N / (1 - gamma)) / log(1 / gamma) rounded up, which ends within 1/(sigma N) of the fixed point.

    Examples
    --------
    One state and two actions. The second pays more, but it was tried only five times.

    >>> fit = drvi_lcb([[[10_000], [5]]], [[0.5, 1.0]], ball=KL(0.5), c_b=0.1, gamma=0.5)
    >>> fit.policy, fit.value.round(2), fit.penalty.round(2)
    (array([0]), array([0.95]), array([[0.02, 1.01]]))
    """
    if (ball is None) == (sigma is None):
        raise ValueError("give either ball=KL(sigma) or sigma, its radius")
    if ball is not None and not isinstance(ball, KL):
        raise ValueError(f"ball must be KL(sigma), for which the penalty is made, not {ball!r}; drvi takes any ball")
    sigma = check_number("sigma", sigma if ball is None else ball.sigma, 0, ends="(]")
    c_b, delta = check_number("c_b", c_b, 0), check_number("delta", delta, 0, 1, "()")
    model, gamma, mask = checked_problem(counts, r, gamma, iterations, allowed)
    threat, rarest = KL(sigma).threat(np.full(model.r.size, sigma), model.rows.longest()), rarest_counts(model) * mask
    if gamma is None:
        if episodes is None:
            raise ValueError("give episodes, the number of episodes behind these counts: the penalty (7.14) uses it")
        b = episodic_penalty(rarest, sigma, c_b, delta, check_int("episodes", episodes))
        v, q = backward_pass(threat, model.rows, model.r - b)
    else:
        if episodes is not None:
            raise ValueError("episodes is for counts with steps: with gamma, the penalty uses the sum of the counts")
        N = max(model.total, 1.0)
        sweeps = enough_sweeps(sigma, N, gamma) if iterations is None else check_int("iterations", iterations)
        b = discounted_penalty(rarest, sigma, c_b, delta, N, gamma)
        v, q = pessimistic_sweeps(threat, model.rows, model.r - b, gamma, sweeps)
    return PenalisedEstimate(v, *greedy_among(mask, q), b)


def rarest_counts(model: EmpiricalModel) -> Floats:
    """Return each pair's smallest positive count, or 0 if it has none."""
    visited, rarest = model.visits > 0, model.visits.copy()
    rarest[visited] *= np.minimum.reduceat(model.rows.probs, model.rows.starts[:-1][visited.ravel()])
    return rarest


def episodic_penalty(rarest: Floats, sigma: float, c_b: float, delta: float, K: int) -> Floats:
    """Return (7.14) for a table ``(H, S, A)`` of smallest positive counts.

    >>> episodic_penalty(np.array([[[100.0, 0.0]]]), sigma=1, c_b=1, delta=0.1, K=100).round(2)
    array([[[0.26, 1.  ]]])
    """
    H, S, _ = rarest.shape
    log_term = math.log(K * H * S) - math.log(delta)
    return float(H) * _capped(rarest, c_b / sigma * math.sqrt(log_term), 0.0)


def discounted_penalty(rarest: Floats, sigma: float, c_b: float, delta: float, N: float, gamma: float) -> Floats:
    """Return (7.32) for a table ``(S, A)`` of smallest positive counts.

    >>> discounted_penalty(np.array([[100.0, 0.0]]), sigma=1, c_b=1, delta=0.1, N=100, gamma=0.5).round(2)
    array([[0.95, 2.02]])
    """
    log_term = math.log(2 * len(rarest) / (1 - gamma)) + math.log1p(sigma) + 3 * math.log(N) - math.log(delta)
    return _capped(rarest, c_b / sigma * math.sqrt(log_term), 4 / (sigma * N)) / (1 - gamma) + 2 / (sigma * N)


def enough_sweeps(sigma: float, N: float, gamma: float) -> int:
    """Return the number of sweeps that brings Algorithm 14 within 1/(sigma N) of its fixed point, by Lemma 23.

    >>> enough_sweeps(sigma=1, N=1e6, gamma=0.9)
    153
    """
    if gamma == 0:
        return 1
    return max(math.ceil((math.log(sigma) + math.log(N / (1 - gamma))) / -math.log(gamma)), 1)


def _capped(rarest: Floats, weight: float, extra: float) -> Floats:
    return np.where(rarest > 0, np.minimum(weight / np.sqrt(np.maximum(rarest, 1)) + extra, 1), 1)


@kernel
def backward_pass(threat: Threat, rows: Rows, net: Floats) -> tuple[Floats, Floats]:
    """Run Algorithm 13, where ``net`` is r - b. Return V ``(H+1, S)`` and Q ``(H, S, A)``."""
    H, S, A = net.shape
    v, q, work = np.zeros((H + 1, S)), np.zeros((H, S, A)), np.empty((3, threat.longest_row))
    for h in range(H - 1, -1, -1):
        v_next, highest = v[h + 1], v[h + 1].max()
        for s in range(S):
            for a in range(A):
                if net[h, s, a] + highest > 0:  # otherwise Q is 0 whatever the adversary does
                    worst = worst_in_row(threat, rows, (h * S + s) * A + a, 1.0, v_next, 0.0, work)
                    q[h, s, a] = max(net[h, s, a] + worst, 0.0)
                    v[h, s] = max(v[h, s], q[h, s, a])
    return v, q


@kernel
def pessimistic_sweeps(threat: Threat, rows: Rows, net: Floats, gamma: float, sweeps: int) -> tuple[Floats, Floats]:
    """Apply the operator (7.30) ``sweeps`` times to Q = 0, where ``net`` is r - b. Return V and Q.

    Only the last sweep needs all of Q. Until then ``q`` holds ceilings, which rise by gamma times the largest rise
    of V, and an action whose ceiling is not above the best value so far is skipped. The iterates are the same.
    """
    S, A = net.shape
    v, previous, q, work = np.zeros(S), np.zeros(S), net.copy(), np.empty((3, threat.longest_row))
    leader, rise, settled = np.zeros(S, np.int64), 0.0, False
    for sweep in range(1, sweeps + 1):
        v, previous, last = previous, v, settled or sweep == sweeps
        for s in range(S):
            v[s], first = 0.0, leader[s]
            for turn in range(A):
                a = (first + turn) % A
                q[s, a] += gamma * rise
                if last or q[s, a] > v[s]:
                    q[s, a] = net[s, a] + worst_in_row(threat, rows, s * A + a, gamma, previous, 0.0, work)
                    if q[s, a] > v[s]:
                        v[s], leader[s] = q[s, a], a
        if last:
            break
        rise = (v - previous).max()
        settled = rise <= 0  # the iterates never fall, so every later sweep would repeat this one
    return v, np.maximum(q, 0.0)
