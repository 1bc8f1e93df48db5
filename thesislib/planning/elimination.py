"""Solves ``x = b + gamma K x`` as accurately as floats allow. ``K`` is square, and need not be stochastic."""

import math
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from thesislib.compiled import kernel
from thesislib.models.arguments import Floats, Ints
from thesislib.models.rows import Rows
from thesislib.planning.backup import EPSILON
from thesislib.planning.chains import Chain
from thesislib.planning.interrupts import in_background
from thesislib.planning.krylov import krylov
from thesislib.planning.products import relax

SMALL = 64
"""Up to this many states, elimination is as quick as anything."""

FACTORABLE = 1000
"""Above this many states, the LU factors of a sparse chain can be too full to compute in a moment."""


class System:
    """The system of a chain or its transpose, for several ``b``. The first method that works is kept."""

    def __init__(self, chain: Chain, gamma: float, try_krylov: bool = True, transposed: bool = False) -> None:
        self._methods = _methods(chain, gamma, try_krylov, transposed)
        self._method = next(self._methods)

    def solve(self, b: Floats) -> Floats:
        """Return ``x``. A singular system raises ``LinAlgError`` or ``RuntimeError``."""
        while (x := self._method(b)) is None:
            self._method = next(self._methods)
        return x


def solve_once(chain: Chain, gamma: float, b: Floats) -> Floats:
    """Return ``x`` for a chain that is small, or on which Krylov's method has stalled."""
    if len(b) <= SMALL:
        return np.asarray(np.linalg.solve(_dense_matrix(chain.rows, gamma), b), dtype=np.float64)
    return System(chain, gamma, try_krylov=False).solve(b)


def _methods(
    forward: Chain, gamma: float, try_krylov: bool, transposed: bool
) -> Iterator[Callable[[Floats], Floats | None]]:
    """Yield ways to solve, cheapest first: Krylov's, the same in a better order, the power series, and LU factors."""
    chain = forward.transposed() if transposed else forward
    rows, S = chain.rows, len(chain.picks)
    if try_krylov and S > SMALL:
        yield partial(_refine, chain, gamma)
    if S <= SMALL or 20 * len(rows.probs) > S * S:
        solve = partial(np.linalg.solve, _dense_matrix(rows, gamma))
        yield solve if S <= FACTORABLE else in_background(lambda: solve)
        return
    from scipy import sparse
    from scipy.sparse.linalg import splu

    K = rows.to_scipy(S)
    if S > FACTORABLE:
        order = _successors_first(forward.rows)
        ordered = Chain.from_scipy(K[order][:, order])
        yield lambda b: None if (x := _refine(ordered, gamma, b[order])) is None else x[order.argsort()]
        if 40 * len(rows.probs) < (1 - gamma) * min(S**3 / 30, 1e10):  # the terms fall below rounding soon enough
            yield partial(_sum_series, chain, gamma)
    matrix = (sparse.eye_array(S) - gamma * K).tocsc()
    yield splu(matrix).solve if S <= FACTORABLE else in_background(lambda: splu(matrix).solve)


@kernel
def _dense_matrix(rows: Rows, gamma: float) -> Floats:
    """Return ``I - gamma K``."""
    S = len(rows.starts) - 1
    matrix = np.zeros((S, S))
    for s in range(S):
        for k in range(np.uint64(rows.starts[s]), np.uint64(rows.starts[s + 1])):
            matrix[s, rows.states[k]] += rows.probs[k]
        for t in range(S):
            matrix[s, t] = (s == t) - gamma * matrix[s, t]
    return matrix


def _sum_series(chain: Chain, gamma: float, b: Floats) -> Floats:
    x, spare = b.copy(), np.empty(len(b))
    for _ in range(math.ceil(40 / (1 - gamma))):
        relax(chain, gamma, b, x, spare, 0, len(b))
        x, spare = spare, x
    return x


def _refine(chain: Chain, gamma: float, b: Floats) -> Floats | None:
    """Correct ``x`` for as long as its residual halves. Return ``None`` if that ends above the rounding error."""
    x, image, last = np.zeros(len(b)), b.copy(), math.inf
    while 8 * EPSILON * np.abs(x).max() < (error := np.abs(image - x).max()) < last / 2:
        correction, left = krylov(chain, gamma, image - x, 1e-8)
        if not left < 0.5:
            break
        x += correction
        relax(chain, gamma, b, x, image, 0, len(b))
        last = error
    return x if error <= 1000 * EPSILON * np.abs(x).max() else None


@kernel
def _successors_first(rows: Rows) -> Ints:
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
