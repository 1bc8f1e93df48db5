"""Solves ``x = b + gamma K x`` roughly by a preconditioned Krylov method, for a chain ``K`` that mixes slowly."""

import math
from typing import NamedTuple

import numpy as np

from thesislib.compiled import kernel, row_kernel
from thesislib.models.arguments import Floats, Ints
from thesislib.models.rows import Rows, dense_dot, is_dense, self_loop
from thesislib.planning.chains import Chain
from thesislib.planning.products import combine

_FORWARDS, _BACKWARDS = np.False_, np.True_  # numba would compile a kernel once for each Python literal


class _Split(NamedTuple):
    """``I - gamma K`` as ``D (I - L - U)``: the strict triangles L and U, and the inverse of the diagonal D.

    The triangles of a dense chain are left empty, as reading them in place is quicker.
    """

    lower: Rows
    upper: Rows
    scales: Floats
    chain: Chain
    gamma: float


@kernel(error_model="numpy")
def _split(chain: Chain, gamma: float) -> _Split:
    rows, S, size = chain.rows, len(chain.picks), np.int64(1)
    for row in chain.picks:
        size += 0 if is_dense(rows) else np.int64(rows.starts[row + 1]) - np.int64(rows.starts[row])
    lower = Rows(np.zeros(S + 1, np.uint32), np.empty(size, np.uint32), np.empty(size))
    upper = Rows(np.zeros(S + 1, np.uint32), np.empty(size, np.uint32), np.empty(size))
    scales, n_lower, n_upper = np.empty(S), np.uint64(0), np.uint64(0)
    for s in range(S):
        row = chain.picks[s]
        scales[s] = 1 / (1 - gamma * self_loop(rows, row, s))
        begin, end = np.uint64(rows.starts[row]), np.uint64(rows.starts[row + 1])
        # Each triangle lists the state nearest to s last, as its value is the last to be ready.
        for j in range(np.uint64(0) if is_dense(rows) else end - begin):
            rising, falling = begin + j, end - j - np.uint64(1)
            lower.states[n_lower], lower.probs[n_lower] = rows.states[rising], gamma * scales[s] * rows.probs[rising]
            upper.states[n_upper], upper.probs[n_upper] = rows.states[falling], gamma * scales[s] * rows.probs[falling]
            n_lower += np.uint64(np.int64(rows.states[rising]) < s)
            n_upper += np.uint64(np.int64(rows.states[falling]) > s)
        lower.starts[s + 1], upper.starts[s + 1] = n_lower, n_upper
    return _Split(lower, upper, scales, chain, gamma)


@kernel(_nrt=False, fastmath={"contract"})
def _substitute(split: _Split, backwards: np.bool_, b: Floats, x: Floats) -> None:
    """Set ``x = (I - L)^-1 b``, or ``(I - U)^-1 b`` if ``backwards``. They may be the same array."""
    triangle, rows, S = split.upper if backwards else split.lower, split.chain.rows, len(x)
    if is_dense(rows):
        for i in range(S):
            s, first = (S - 1 - i, S - i) if backwards else (i, 0)
            known = dense_dot(rows.probs, np.uint64(rows.starts[split.chain.picks[s]] + first), x[first : first + i])
            x[s] = b[s] + split.gamma * split.scales[s] * known
        return
    for i in range(S):
        state = np.uint64(S - 1 - i if backwards else i)
        total = b[state]
        for k in range(np.uint64(triangle.starts[state]), np.uint64(triangle.starts[state + np.uint64(1)])):
            total += triangle.probs[k] * x[triangle.states[k]]
        x[state] = total


@kernel(_nrt=False, fastmath={"reassoc", "contract"})
def _dot(x: Floats, y: Floats) -> float:
    total = 0.0
    for i in range(len(x)):
        total += x[i] * y[i]
    return total


@row_kernel
def _product(split: _Split, y: Floats, out: Floats, spare: Floats) -> None:
    """Set ``out = (I - L)^-1 (I - L - U) (I - U)^-1 y``, by Eisenstat's trick, at the cost of one product."""
    _substitute(split, _BACKWARDS, y, spare)
    combine(out, y, -1.0, spare)
    _substitute(split, _FORWARDS, out, out)
    combine(out, out, 1.0, spare)


@kernel(error_model="numpy")
def krylov(chain: Chain, gamma: float, b: Floats, goal: float) -> tuple[Floats, float]:
    """Solve by BiCGSTAB with a symmetric Gauss-Seidel preconditioner, until the residual has shrunk to ``goal``.

    Return ``x`` and the share of the residual that is left, which may be large or NaN: the method can stall.
    """
    split, S = _split(chain, gamma), len(b)
    residual, unit = np.empty(S), 1e-300  # the squares of a very small or very large b are not floats
    for s in range(S):
        unit = max(unit, abs(b[s]))
    for s in range(S):
        residual[s] = split.scales[s] * b[s] * (1 / unit)
    _substitute(split, _FORWARDS, residual, residual)
    x, shadow, direction = np.zeros(S), residual.copy(), residual.copy()
    image, second, spare = np.empty(S), np.empty(S), np.empty(S)
    rho = start = left = _dot(residual, residual)
    for _ in range(50):
        if not left > goal * goal * start:
            break
        _product(split, direction, image, spare)
        alpha = rho / _dot(shadow, image)
        combine(x, x, alpha, direction)
        combine(residual, residual, -alpha, image)
        left = _dot(residual, residual)
        if not left > goal * goal * start:
            break
        _product(split, residual, second, spare)
        omega = _dot(second, residual) / _dot(second, second)
        combine(x, x, omega, residual)
        combine(residual, residual, -omega, second)
        left, previous, rho = _dot(residual, residual), rho, _dot(shadow, residual)
        combine(direction, direction, -omega, image)
        combine(direction, residual, rho / previous * alpha / omega, direction)
    _substitute(split, _BACKWARDS, x, x)
    for s in range(S):
        x[s] *= unit
    return x, math.sqrt(left / start) if start != 0 else 0.0


def krylov_in_order(order: Ints, chain: Chain, gamma: float, b: Floats, goal: float) -> tuple[Floats, float]:
    """Run ``krylov`` on a frozen chain, with the sweeps of its preconditioner in this ``order``."""
    (starts, states, probs), rank = chain.rows, np.empty(len(b), np.uint32)
    rank[order] = np.arange(len(b))
    x, left = krylov(Chain(Rows.of(starts, rank[states], probs), order), gamma, b[order], goal)
    return x[rank], left


@kernel
def successors_first(rows: Rows) -> Ints:
    """Put each state after its likeliest successor, except once on each cycle.

    Krylov methods stall on long, nearly certain paths. In this order, one Gauss-Seidel sweep runs the length of them.
    """
    S = len(rows.starts) - 1
    order, seen, size = np.empty(S, np.int64), np.zeros(S, np.bool_), 0
    for first in range(S):
        s, begin = np.int64(first), size
        while not seen[s]:
            seen[s], order[size], size, likeliest = True, s, size + 1, 0.0
            for k in range(rows.starts[s], rows.starts[s + 1]):
                if rows.probs[k] > likeliest and rows.states[k] != order[size - 1]:
                    likeliest, s = rows.probs[k], np.int64(rows.states[k])
        for i in range((size - begin) // 2):
            order[begin + i], order[size - 1 - i] = order[size - 1 - i], order[begin + i]
    return order
