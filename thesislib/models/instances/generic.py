"""Families of test models that belong to no theorem. Each takes the ``gamma`` and ``horizon`` of ``MDP``."""

from typing import Any

import numpy as np
from scipy import sparse

from thesislib.models.arguments import Floats, Ints, Seed, check_int, check_number, check_seed
from thesislib.models.mdp import MDP


def garnet(
    S: int, A: int, successors: int, *, gamma: float | None = None, horizon: int | None = None, seed: Seed = 0
) -> MDP:
    """Return a random sparse model, which mixes fast.

    Each pair has ``successors`` distinct next states, with weights uniform on the simplex and a reward uniform on
    [0, 1].

    >>> garnet(10, 2, 3, gamma=0.9).P.nnz
    60
    """
    S, A, b, rng = check_int("S", S), check_int("A", A), check_int("successors", successors), check_seed(seed)
    if b > S:
        raise ValueError(f"successors must be at most S = {S}, not {b}")
    targets = np.empty((S * A, b), np.int32)
    for j in range(b):  # Floyd's algorithm draws a uniform subset in every row at once
        pick = rng.integers(S - b + j + 1, size=S * A, dtype=np.int32)
        targets[:, j] = np.where((targets[:, :j] == pick[:, None]).any(axis=1), S - b + j, pick)
    targets.sort(axis=1)
    P = _kernel(targets, rng.dirichlet(np.ones(b), S * A), S)
    return MDP(P, rng.random((S, A)), gamma, horizon, copy=False)


def dense(S: int, A: int, *, gamma: float | None = None, horizon: int | None = None, seed: Seed = 0) -> MDP:
    """Return a random dense model: rows uniform on the simplex, and rewards uniform on [0, 1].

    >>> dense(4, 2, horizon=3).P.shape
    (4, 2, 4)
    """
    S, A, rng = check_int("S", S), check_int("A", A), check_seed(seed)
    return MDP(rng.dirichlet(np.ones(S), (S, A)), rng.random((S, A)), gamma, horizon, copy=False)


def gridworld(
    n: int, slip: float = 0.2, *, gamma: float | None = None, horizon: int | None = None, seed: Seed = 0
) -> MDP:
    """Return an ``n`` by ``n`` grid with walls, which mixes slowly.

    Cell ``(i, j)`` is state ``i*n + j``. The actions are up, down, left and right, and the three that were not chosen
    share the probability ``slip``. Three random cells pay 1, 0.9 and 0.8 for each step there; other rewards are
    uniform on [0, 0.01]. Nothing absorbs.

    >>> gridworld(3, gamma=0.9)
    MDP(n_states=9, n_actions=4, gamma=0.9)
    """
    n, slip, rng = check_int("n", n, minimum=2), check_number("slip", slip, 0, 1), check_seed(seed)
    i, j = np.divmod(np.arange(n * n)[:, None], n)
    neighbours = (i + np.array([-1, 1, 0, 0])).clip(0, n - 1) * n + (j + np.array([0, 0, -1, 1])).clip(0, n - 1)
    weights = np.where(np.eye(4, dtype=bool), 1 - slip, slip / 3)
    r = rng.uniform(0, 0.01, (n * n, 4))
    r[rng.choice(n * n, 3, replace=False)] = [[1.0], [0.9], [0.8]]
    return MDP(_kernel(neighbours.repeat(4, axis=0), np.tile(weights, (n * n, 1)), n * n), r, gamma, horizon)


def river(S: int, *, gamma: float | None = None, horizon: int | None = None) -> MDP:
    """Return a chain of ``S`` states with a current, starting at state 0.

    Action 0 drifts one state down, and pays 0.005 at the bottom. Action 1 swims: up with probability 0.35 and down
    with 0.05. It pays 1 at the top.

    >>> river(3, gamma=0.9).dense()[0][1]
    array([[1.  , 0.  , 0.  ],
           [0.05, 0.6 , 0.35]])
    """
    S = check_int("S", S, minimum=2)
    targets = (np.arange(S).repeat(2)[:, None] + np.array([-1, 0, 1])).clip(0, S - 1)
    r = np.zeros((S, 2))
    r[0, 0], r[-1, 1] = 0.005, 1
    return MDP(_kernel(targets, np.tile([[1, 0, 0], [0.05, 0.6, 0.35]], (S, 1)), S), r, gamma, horizon, initial=0)


def _kernel(targets: Ints | np.typing.NDArray[np.int32], weights: Floats, S: int) -> Any:
    starts = np.arange(0, targets.size + 1, targets.shape[1], dtype=np.int32 if targets.size < 2**31 else np.int64)
    P = sparse.csr_array((weights.reshape(-1), targets.reshape(-1), starts), (len(targets), S))
    P.sum_duplicates()
    P.eliminate_zeros()
    return P
