"""Solves ``x = b + gamma K x`` as accurately as floats allow. ``K`` is square, and need not be stochastic."""

import math
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from thesislib.compiled import kernel
from thesislib.models.arguments import Floats, Ints
from thesislib.models.rows import Rows, dense_dot
from thesislib.planning.backup import EPSILON, NEGLIGIBLE, Adversary, Model
from thesislib.planning.chains import Chain, freeze
from thesislib.planning.interrupts import Solver, in_background
from thesislib.planning.krylov import krylov, krylov_in_order, successors_first
from thesislib.planning.products import combine, relax

SMALL = 64
"""Up to this many states, elimination is as quick as anything."""

FACTORABLE = 1000
"""Above this many states, the LU factors of a sparse chain can be too full to compute in a moment."""


class System:
    """The system of a frozen chain or its transpose, for several ``b``. The first method that works is kept."""

    def __init__(self, chain: Chain, gamma: float, transposed: bool = False) -> None:
        self._chain = chain.transposed() if transposed else chain
        self._gamma = gamma
        self._methods = _methods(self._chain, gamma, chain.rows)
        self._method = next(self._methods)

    def solve(self, b: Floats) -> Floats:
        """Return ``x``. A singular system raises ``LinAlgError`` or ``RuntimeError``."""
        while (x := self._method(b)) is None:
            self._method = next(self._methods)
        return x

    def solve_at_own_scale(self, b: Floats) -> Floats:
        """Return ``x`` for ``b >= 0``, refined until even its smallest entries meet their equations to ten digits."""
        x, image, last = self.solve(b), np.empty(len(b)), math.inf
        while True:
            relax(self._chain, self._gamma, b, x, image, 0, len(b))
            # The rounding error of a large state would drown the residuals of the small ones.
            pending = np.where(np.abs(image - x) > 1e-10 * x + NEGLIGIBLE, image - x, 0)
            if not 0 < (size := np.abs(pending).max()) < last / 2:
                return x
            x += self.solve(pending)
            last = size


@kernel
def correct_small(
    model: Model, adversary: Adversary | None, actions: Ints, weights: Floats, v: Floats, backed_up: Floats
) -> None:
    """Add to ``v`` the solution for ``b = backed_up - v``, in one call, as calls are most of a small model's cost."""
    starts, states, probs = freeze(model, adversary, actions, weights, v)
    x = np.empty(len(v))
    combine(x, backed_up, -1.0, v)
    _gauss(_dense_matrix(Rows(starts, states, probs), model.gamma), x)
    combine(v, v, 1.0, x)


@kernel(error_model="numpy")
def _gauss(matrix: Floats, b: Floats) -> None:
    """Solve in place, with no pivoting, as the diagonal dominates. LAPACK is no faster, and compiles for seconds."""
    for s in range(len(b)):
        for t in range(s + 1, len(b)):
            factor = matrix[t, s] / matrix[s, s]
            if factor != 0:
                combine(matrix[t, s:], matrix[t, s:], -factor, matrix[s, s:])
                b[t] -= factor * b[s]
    for s in range(len(b) - 1, -1, -1):
        b[s] = (b[s] - dense_dot(matrix[s], s + 1, b[s + 1 :])) / matrix[s, s]


def _methods(chain: Chain, gamma: float, forward: Rows) -> Iterator[Callable[[Floats], Floats | None]]:
    """Yield ways to solve, cheapest first: Krylov's, the same in a better order, the power series, and LU factors.

    ``forward`` holds the moves before any transposition, which set that order.
    """
    rows, S = chain.rows, len(chain.picks)
    if S > SMALL:
        yield partial(_refine, krylov, chain, gamma)
    if S <= FACTORABLE:
        yield _factorise(rows, gamma)
        return
    yield partial(_refine, partial(krylov_in_order, successors_first(forward)), chain, gamma)
    if 40 * len(rows.probs) < (1 - gamma) * min(S**3 / 30, 1e10):  # the terms fall below rounding soon enough
        yield partial(_sum_series, chain, gamma)
    yield in_background(partial(_factorise, rows, gamma))


def _factorise(rows: Rows, gamma: float) -> Solver:
    S = len(rows.starts) - 1
    if S <= SMALL or 20 * len(rows.probs) > S * S:
        return partial(np.linalg.solve, _dense_matrix(rows, gamma))
    from scipy import sparse
    from scipy.sparse.linalg import splu

    return splu((sparse.eye_array(S) - gamma * rows.to_scipy(S)).tocsc()).solve  # type: ignore[no-any-return]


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


def _refine(roughly: Callable[..., tuple[Floats, float]], chain: Chain, gamma: float, b: Floats) -> Floats | None:
    """Correct ``x`` for as long as its residual halves. Return ``None`` if that ends above the rounding error."""
    x, image, last = np.zeros(len(b)), b.copy(), math.inf
    while 8 * EPSILON * np.abs(x).max() < (error := np.abs(image - x).max()) < last / 2:
        correction, left = roughly(chain, gamma, image - x, 1e-8)
        if not left < 0.5:
            break
        x += correction
        relax(chain, gamma, b, x, image, 0, len(b))
        last = error
    return x if error <= 1000 * EPSILON * np.abs(x).max() else None
