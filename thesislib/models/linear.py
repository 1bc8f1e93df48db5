"""The feature-based transition model of Yang and Wang (2019), held in memory of order S A K."""

import copy
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from thesislib.compiled import kernel
from thesislib.models.alias import AliasTable, alias_table, draw
from thesislib.models.anchors import check_anchors, check_mixtures, find_anchors
from thesislib.models.arguments import (
    SUM_TOLERANCE,
    Floats,
    Ints,
    Seed,
    check_distributions,
    check_floats,
    check_int,
    check_number,
    check_seed,
    frozen,
    require,
)
from thesislib.models.rows import Rows

MAX_DRAWS = 2**53
"""The most draws for one anchor in one batch. Above it, floating point cannot count them."""

MAX_DENSE_CELLS = 2**27
"""The largest kernel that ``LinearMDP.dense`` forms."""

WEIGHT_TOLERANCE = 1e-7
"""How far below 0 rounding may leave the weight of an anchor in a convex model."""


class LinearMDP:
    """A discounted MDP with the kernel ``P[s, a] = features[s, a] @ psi``, which is never formed.

    The model is kept in anchor coordinates: ``P[s, a] = weights[s, a] @ rows``, where ``rows`` holds the next-state
    distributions of K pairs, the anchors. A learner knows ``weights`` and ``r``, and sees ``rows`` only by ``sample``.

    Parameters
    ----------
    features
        ``(S, A, K)``, of any sign. The K features must be linearly independent.
    psi
        ``(K, S)``, of any sign, such that each ``features[s, a] @ psi`` is a distribution.
    r
        ``(S, A)``. It need not be linear in the features.
    gamma
        The discount, in [0, 1).
    anchors
        ``(K, 2)``: a state and an action for each of K pairs with independent features. By default they are searched
        for. The search finds pairs in which all features are convex whenever there are K such pairs.

    Attributes
    ----------
    n_states, n_actions, n_features, gamma, r, anchors
        As above.
    weights
        ``(S, A, K)``: each pair's features as a combination of the anchors' features.
    rows
        ``(K, S)``: the anchors' rows of the kernel.
    regularity
        The largest sum of a pair's absolute weights: the L of Assumption 1.
    convex
        Whether no weight is negative: Assumption 2. Then L is 1.

    Examples
    --------
    >>> features = [[[2, 0]], [[1, 1]], [[0, 2]]]
    >>> model = LinearMDP(features, [[0.5, 0, 0], [0, 0, 0.5]], [[1], [0], [0]], gamma=0.9)
    >>> model.anchors.tolist(), model.convex
    ([[0, 0], [2, 0]], True)
    >>> model.dense()[1, 0]
    array([0.5, 0. , 0.5])
    """

    def __init__(
        self, features: ArrayLike, psi: ArrayLike, r: ArrayLike, gamma: float, anchors: ArrayLike | None = None
    ) -> None:
        phi = check_floats("features", features, (None, None, None))
        if phi.size == 0:
            raise ValueError(f"features must have shape (S, A, K) with no empty axis, not {phi.shape}")
        S, A, K = phi.shape
        self.n_states: int = S
        self.n_actions: int = A
        self.n_features: int = K
        self.gamma = check_number("gamma", gamma, 0, 1, ends="[)")
        self.r: Floats = frozen(check_floats("r", r, (S, A)))
        factors, flat = check_floats("psi", psi, (K, S)), phi.reshape(-1, K)
        sums = (flat @ factors.sum(axis=1)).reshape(S, A)
        require("the sum of (features @ psi)", sums, np.abs(sums - 1) <= SUM_TOLERANCE, "1")
        self.anchors: Ints = frozen(find_anchors(phi) if anchors is None else check_anchors(phi, anchors))
        self._searched = anchors is None
        corner = phi[tuple(self.anchors.T)]
        self.weights: Floats = frozen((flat @ np.linalg.inv(corner)).reshape(phi.shape), copy=False)
        self.regularity = float((np.abs(self.weights).reshape(-1, K) @ np.ones(K)).max())
        self.convex = bool(self.weights.min() >= -WEIGHT_TOLERANCE)
        rows = corner @ factors
        if rows.min() < -SUM_TOLERANCE / S:
            k, target = np.unravel_index(rows.argmin(), rows.shape)
            s, a = self.anchors[k]
            raise ValueError(f"(features @ psi)[{s}, {a}, {target}] is {rows.min():.3g}, which is no probability")
        self._set_rows(rows.clip(min=0))

    def __repr__(self) -> str:
        sizes = f"n_states={self.n_states}, n_actions={self.n_actions}, n_features={self.n_features}"
        return f"LinearMDP({sizes}, gamma={self.gamma:g})"

    def with_rows(self, rows: ArrayLike) -> "LinearMDP":
        """Return the model with the same weights and rewards, and other distributions ``(K, S)`` at the anchors."""
        other = copy.copy(self)
        other.__dict__.pop("_sampler", None)
        other._set_rows(check_distributions("rows", rows, self.rows.shape))
        return other

    def q(self, w: Floats, states: Ints | slice = slice(None)) -> Floats:
        """Return ``r + gamma weights @ w`` at the given states, ``(len(states), A)``.

        With ``w = rows @ v``, of shape ``(K,)``, this is one Bellman backup of ``v``.

        >>> LinearMDP([[[1]], [[1]]], [[1, 0]], [[0], [1]], gamma=0.5).q(np.array([4.0]))
        array([[2.],
               [3.]])
        """
        if isinstance(states, slice):
            r, weights = self.r[states], self.weights[states]
        else:  # take is several times faster than indexing
            r, weights = self.r.take(states, axis=0), self.weights.take(states, axis=0)
        return r + (weights.reshape(-1, self.n_features) @ (self.gamma * w)).reshape(r.shape)

    def sample(self, n: int, seed: Seed = 0) -> tuple[Ints | slice, Floats]:
        """Draw ``n`` next states at each anchor, in time of order K min(n K, S).

        Return ``states`` and ``shares``, ``(K, len(states))``, such that ``shares @ v[states]`` holds each anchor's
        sample mean of ``v``. A state may be listed twice. For a large ``n``, ``states`` is a slice of all states.

        >>> states, shares = LinearMDP([[[1]], [[1]]], [[0, 1]], [[0], [0]], gamma=0.5).sample(10)
        >>> shares @ np.array([3.0, 7.0])[states]
        array([7.])
        """
        n, rng, K = check_int("n", n), check_seed(seed), len(self.rows)
        if n > MAX_DRAWS:
            raise ValueError(f"a batch of {n:.3g} draws for each anchor is above the limit of 2**53")
        if n * K >= self.n_states:
            return slice(None), rng.multinomial(n, self.rows) / n
        return _draw_states(self._sampler, rng.random((K, n))), np.repeat(np.eye(K) / n, n, axis=1)

    def dense(self) -> Floats:
        """Form the kernel ``(S, A, S)`` of a small model, for ``thesislib.MDP``. It may have 2**27 cells."""
        cells = self.n_states**2 * self.n_actions
        if cells > MAX_DENSE_CELLS:
            raise ValueError(f"the kernel would have {cells} cells, above {MAX_DENSE_CELLS}; use solve_linear")
        return np.asarray((self.weights @ self.rows).clip(min=0))

    def require_convex(self, user: str) -> None:
        """Raise unless Assumption 2 holds. ``user`` names the algorithm that needs it."""
        if not self.convex:
            s, a, k = np.unravel_index(self.weights.argmin(), self.weights.shape)
            advice = (
                f"no {self.n_features} pairs are convex anchors, so use ppq"
                if self._searched
                else "leave anchors= out to search for convex ones, or use ppq"
            )
            raise ValueError(
                f"{user} needs features that are convex in the anchors, but state {s}, action {a} gives the weight "
                f"{self.weights[s, a, k]:.3g} to the anchor at state {self.anchors[k, 0]}, action "
                f"{self.anchors[k, 1]}; {advice}"
            )

    def _set_rows(self, rows: Floats) -> None:
        self.rows: Floats = frozen(rows / rows.sum(axis=1, keepdims=True), copy=False)
        if not self.convex:
            check_mixtures(self.weights, self.rows)

    @cached_property
    def _sampler(self) -> AliasTable:
        return alias_table(Rows.from_dense(self.rows))


@kernel
def _draw_states(table: AliasTable, uniforms: Floats) -> Ints:
    K, n = uniforms.shape
    states = np.empty(K * n, np.int64)
    for k in range(K):
        for i in range(n):
            states[k * n + i] = draw(table, k, uniforms[k, i])
    return states


def check_linear(model: Any, *, unit_rewards: bool = False) -> LinearMDP:
    """Return ``model`` if it is a ``LinearMDP``, with rewards in [0, 1] if those are needed."""
    if not isinstance(model, LinearMDP):
        raise ValueError(f"model must be a thesislib.LinearMDP, not {type(model).__name__}")
    if unit_rewards:
        check_floats("r", model.r, low=0, high=1)
    return model


def best_values(q: Floats) -> Floats:
    """Return ``q.max(axis=1)``, which numpy computes many times slower when there are few actions."""
    return np.asarray(np.ascontiguousarray(q.T).max(axis=0))
