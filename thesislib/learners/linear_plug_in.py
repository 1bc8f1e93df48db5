"""The model-based baseline for a linear MDP. It is not in Yang and Wang's paper."""

import numpy as np

from thesislib.learners.estimate import Estimate
from thesislib.models.arguments import Floats, Seed, check_int
from thesislib.models.linear import LinearMDP, check_linear
from thesislib.planning.linear import solve_linear


def linear_plug_in(model: LinearMDP, samples: int, *, seed: Seed = 0) -> Estimate:
    """Share ``samples`` draws equally among the anchors, and solve the model that has their frequencies as rows.

    The features must be convex in the anchors, or that model could have negative probabilities.

    >>> linear_plug_in(LinearMDP([[[1], [1]]], [[1]], [[0.25, 1]], gamma=0.5), samples=10).value
    array([2.])
    """
    check_linear(model).require_convex("linear_plug_in")
    n = check_int("samples", samples, minimum=model.n_features) // model.n_features
    return solve_linear(model.with_rows(empirical_rows(model, n, seed)))


def empirical_rows(model: LinearMDP, n: int, seed: Seed = 0) -> Floats:
    """Return the frequencies ``(K, S)`` of the next states in ``n`` draws at each anchor.

    >>> empirical_rows(LinearMDP([[[1]], [[1]]], [[0, 1]], [[0], [0]], gamma=0.5), n=1)
    array([[0., 1.]])
    """
    states, shares = model.sample(n, seed)
    if isinstance(states, slice):
        return shares
    return np.array([np.bincount(states, row, model.n_states) for row in shares])
