"""Exact planning in a linear MDP, by linear systems with K unknowns."""

import numpy as np
from numpy.typing import ArrayLike

from thesislib.models.arguments import Floats, check_array, check_distributions, check_indices
from thesislib.models.linear import LinearMDP, best_values, check_linear
from thesislib.planning.estimate import Estimate

_ROUNDING = 1e-14


def evaluate_linear(model: LinearMDP, policy: ArrayLike) -> Floats:
    """Return the value ``(S,)`` of a policy, which holds actions (ints, ``(S,)``) or probabilities (``(S, A)``).

    The vector ``w = rows @ value`` solves ``w = rows @ (r + gamma weights @ w)``, with the policy's ``r`` and
    ``weights``. That is a system of size K, so the time is of order S K (A + K).

    >>> bandit = LinearMDP([[[1], [1]]], [[1]], [[1, 3]], gamma=0.5)
    >>> evaluate_linear(bandit, [0]), evaluate_linear(bandit, [[0.5, 0.5]])
    (array([2.]), array([4.]))
    """
    S, A = check_linear(model).r.shape
    given = check_array("policy", policy)
    if given.dtype.kind in "iu":
        pairs = np.arange(S) * A + check_indices("policy", given, A, (S,))
        r, weights = model.r.take(pairs), model.weights.reshape(S * A, -1).take(pairs, axis=0)
    else:
        chances = check_distributions("policy (floats are probabilities)", given, (S, A))
        r, weights = np.einsum("sa,sa->s", chances, model.r), np.einsum("sa,sak->sk", chances, model.weights)
    w = np.linalg.solve(np.eye(model.n_features) - model.gamma * (model.rows @ weights), model.rows @ r)
    return np.asarray(r + model.gamma * (weights @ w))


def solve_linear(model: LinearMDP) -> Estimate:
    """Return the optimum of a linear MDP, exact up to rounding, by policy iteration.

    >>> solve_linear(LinearMDP([[[1], [1]]], [[1]], [[1, 2]], gamma=0.5)).q
    array([[3., 4.]])
    """
    policy, seen = check_linear(model).r.argmax(axis=1), set()
    while True:
        value = evaluate_linear(model, policy)
        q = model.q(model.rows @ value)
        gains = best_values(q) - q[np.arange(model.n_states), policy]
        better = gains > _ROUNDING * np.abs(value).max()
        # Only rounding can bring a policy back, and then those in the cycle are equally good.
        fingerprint = hash(policy.tobytes())
        if not better.any() or fingerprint in seen:
            return Estimate(value, q, policy)
        seen.add(fingerprint)
        policy[better] = q[better].argmax(axis=1)
