"""VI-LCB: value iteration on the empirical model, less a Bernstein penalty (thesis, Algorithms 9 and 11).

Throughout, ``n`` is the number of transitions from one pair, ``N`` the number in the whole data set, and ``weight`` is
c_b times the logarithm in the penalty. An unvisited pair takes the capped penalty, which is at least any value that
its uniform row could give. Its Q is therefore 0, and that row is never built.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from thesislib.compiled import kernel
from thesislib.learners.bonuses import Own, Rule, compile_own, own_bonus
from thesislib.learners.estimate import greedy_among
from thesislib.learners.penalised import PenalisedEstimate, checked_problem
from thesislib.models.arguments import Floats, check_int, check_number
from thesislib.models.counts import EmpiricalModel
from thesislib.models.rows import MAX_ENTRIES, Rows


def vi_lcb(
    counts: Any,
    r: ArrayLike,
    *,
    c_b: float,
    delta: float = 0.1,
    gamma: float | None = None,
    iterations: int | None = None,
    allowed: ArrayLike | None = None,
    penalty: Rule | None = None,
) -> PenalisedEstimate:
    """Learn a pessimistic value and its greedy policy: Algorithm 9 or, with ``gamma``, Algorithm 11.

    Ties go to the lowest action. If ``.vacuous`` is true, the penalty has outweighed the rewards and the policy says
    nothing about the data; ``.penalty`` shows by how much. For Algorithms 10 and 15, pass counts from
    ``thesislib.learners.subsampling``.

    Parameters
    ----------
    counts
        Transitions seen: ``(H, S, A, S)`` or SciPy sparse ``(H*S*A, S)``; with ``gamma``, ``(S, A, S)`` or sparse
        ``(S*A, S)``. Time for each sweep and memory are in proportion to the pairs and the nonzero counts.
    r
        The known rewards, in [0, 1]: ``(H, S, A)`` or ``(S, A)``. Sparse counts for H steps need the former.
    c_b
        The constant in the penalty (5.9) or (5.33). The thesis proposes 16 and 144. With 0 this is plain value
        iteration on the visited pairs, except for the term 5/N of (5.33).
    delta
        The failure probability inside the penalty's logarithm.
    gamma
        The discount, in [0, 1). The guarantees need at least 1/2.
    iterations
        The number of sweeps of Algorithm 11. By default it is Theorem 6's, log(N / (1 - gamma)) / (1 - gamma)
        rounded up, which ends within 1/N of the fixed point.
    allowed
        ``(S, A)`` booleans. Any other pair has Q = ``-inf`` and is never chosen.
    penalty
        Your own function of ``(n, h, H, iota, variance)``. A visited pair then pays ``c_b`` times it, and nothing
        else. With ``gamma``, ``h`` is 0 and ``H`` is 1 / (1 - gamma), and the sweeps need not converge.

    Examples
    --------
    One state and two actions. The second pays more, but it was tried only five times.

    >>> fit = vi_lcb([[[10_000], [5]]], [[0.5, 1.0]], gamma=0.5, c_b=1)
    >>> fit.policy, fit.value.round(2)
    (array([0]), array([0.99]))
    """
    c_b, delta = check_number("c_b", c_b, 0), check_number("delta", delta, 0, 1, "()")
    model, gamma, mask = checked_problem(counts, r, gamma, iterations, allowed)
    model, N = model._replace(visits=model.visits * mask), max(model.total, 1.0)
    iota = math.log(N * len(model.r) if gamma is None else N / (1 - gamma)) - math.log(delta)
    if c_b * iota == math.inf:
        raise ValueError(f"c_b is {c_b:g}, so large that the penalty overflows")
    own = compile_own("penalty", penalty, c_b, iota, variance=True)
    if gamma is None:
        v, q, b = backward_pass(model, c_b * iota, own)
    else:
        enough = max(math.ceil(math.log(N / (1 - gamma)) / (1 - gamma)), 1)
        sweeps = enough if iterations is None else check_int("iterations", iterations)
        v, q, b = pessimistic_sweeps(_with_zeros(model), np.zeros(len(model.r)), gamma, c_b * iota, sweeps, own)
    return PenalisedEstimate(v, *greedy_among(mask, q), b)


@kernel(_nrt=False, fastmath={"reassoc"}, forceinline=True)
def moments(rows: Rows, i: int, v: Floats) -> tuple[float, float]:
    """Return the mean and the variance of ``v`` under row ``i``, in one pass."""
    begin, end = np.uint64(rows.starts[i]), np.uint64(rows.starts[i + 1])
    full = end - begin == len(v)  # such a row lists the states in order, and a loop with no look-up is vectorised
    # Measuring from the row's first value keeps a small variance from cancelling in large squares.
    origin = v[0] if full else v[rows.states[begin]] if end > begin else 0.0
    first = second = 0.0
    for k in range(begin, end):
        offset = (v[k - begin] if full else v[rows.states[k]]) - origin
        first += rows.probs[k] * offset
        second += rows.probs[k] * offset * offset
    return origin + first, max(second - first * first, 0.0)


@kernel(error_model="numpy")
def episodic_penalty(variance: float, n: float, H: float, weight: float) -> float:
    """Return (5.9), where ``weight`` is c_b log(N H / delta)."""
    if n == 0:
        return H
    return min(math.sqrt(weight * variance / n) + weight * H / n, H)


@kernel(error_model="numpy")
def discounted_penalty(variance: float, n: float, gamma: float, weight: float, N: float) -> float:
    """Return (5.33), where ``weight`` is c_b log(N / ((1 - gamma) delta))."""
    horizon = 1 / (1 - gamma)
    if n == 0:
        return horizon + 5 / N
    share = weight / n
    return min(max(math.sqrt(share * variance), 2 * share * horizon), horizon) + 5 / N


@kernel
def backward_pass(model: EmpiricalModel, weight: float, own: Own | None) -> tuple[Floats, Floats, Floats]:
    """Run Algorithm 9. Return V ``(H+1, S)``, and Q and b ``(H, S, A)``."""
    H, S, A = model.r.shape
    v, q, b = np.zeros((H + 1, S)), np.zeros((H, S, A)), np.zeros((H, S, A))
    for h in range(H - 1, -1, -1):
        v_next = v[h + 1]
        for s in range(S):
            for a in range(A):
                mean, variance = moments(model.rows, (h * S + s) * A + a, v_next)
                n = model.visits[h, s, a]
                if own is None:
                    b[h, s, a] = episodic_penalty(variance, n, H, weight)
                else:
                    b[h, s, a] = own_bonus(own, n, h, H, variance) if n else H
                q[h, s, a] = max(model.r[h, s, a] + mean - b[h, s, a], 0.0)
                v[h, s] = max(v[h, s], q[h, s, a])
    return v, q, b


@kernel
def pessimistic_sweeps(
    model: EmpiricalModel, start: Floats, gamma: float, weight: float, sweeps: int, own: Own | None
) -> tuple[Floats, Floats, Floats]:
    """Apply the operator (5.32) ``sweeps`` times to a Q whose value is ``start``. Return V, Q and b."""
    S, A = model.r.shape
    N, horizon = max(model.total, 1.0), 1 / (1 - gamma)
    v, previous, q, b = start.copy(), np.empty(S), np.zeros((S, A)), np.zeros((S, A))
    for _ in range(sweeps):
        v, previous, moved = previous, v, False
        for s in range(S):
            best = 0.0
            for a in range(A):
                mean, variance = moments(model.rows, s * A + a, previous)
                n = model.visits[s, a]
                if own is None:
                    b[s, a] = discounted_penalty(variance, n, gamma, weight, N)
                else:
                    b[s, a] = own_bonus(own, n, 0, horizon, variance) if n else horizon
                q[s, a] = max(model.r[s, a] + gamma * mean - b[s, a], 0.0)
                best = max(best, q[s, a])
            v[s] = best
            moved |= best != previous[s]
        if not moved:  # every later sweep would repeat this one, bit for bit
            break
    return v, q, b


def _with_zeros(model: EmpiricalModel) -> EmpiricalModel:
    """Store the zeros too where long rows are over a third full: a sweep is then quicker without look-ups."""
    S = len(model.r)
    if S < 32 or model.r.size * S > min(3 * len(model.rows.probs), MAX_ENTRIES):
        return model
    return model._replace(rows=Rows.viewing(model.rows.to_scipy(S).toarray()))
