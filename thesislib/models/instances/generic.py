"""Families of test models that belong to no theorem. ``gamma`` and ``horizon`` are those of ``MDP``."""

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


def random_episodic(H: int, S: int = 3, A: int = 2, seed: Seed = 0) -> MDP:
    """Return a model with horizon H, S states and A actions, drawn afresh for each step.

    Each row of P (H, S, A, S) is uniform on the simplex, and each reward (H, S, A) is uniform on [0, 1].
    Episodes start in state 0 and last H steps. There is no structure for a learner to exploit.
    """
    rng, shape = check_seed(seed), (check_int("H", H), check_int("S", S), check_int("A", A))
    return MDP(rng.dirichlet(np.ones(shape[1]), size=shape), rng.uniform(size=shape), initial=0)


def reshuffle(H: int, S: int) -> MDP:
    """Return the model with horizon H in which every step draws one of S states afresh.

    States and start
        The first state and every next state are uniform, whatever the action.
    Actions and rewards
        Action 0 pays 1 in an even state and 1/2 in an odd one. Action 1 pays nothing.
    End
        After H steps.

    A behaviour that takes action 0 with probability p has the concentrability C* = 1/p. So the horizon, the number of
    states and the coverage of the data can each be changed alone.

    >>> reshuffle(4, 3).r[0].tolist()
    [[1.0, 0.0], [0.5, 0.0], [1.0, 0.0]]
    """
    H, S = check_int("H", H), check_int("S", S)
    r = np.zeros((H, S, 2))
    r[:, ::2, 0], r[:, 1::2, 0] = 1, 0.5
    return MDP(np.full((H, S, 2, S), 1 / S), r, initial=np.full(S, 1 / S))


def sticky(seed: Seed, gamma: float | None = None, max_states: int = 5) -> MDP:
    """Draw a small MDP that mixes slowly, so that bounds in the effective horizon come close to being attained.

    - **States and start:** from 2 to ``max_states`` states, and a uniform start.
    - **Actions:** two. Each row is sparse and random, and is followed with a probability that is log-uniform from
      0.003 to 1. Otherwise the state stays as it is.
    - **Rewards:** mostly 0 or 1 according to the state, with state 0 paying 0 and state 1 paying 1.
    - **End:** none. Unless ``gamma`` is given, 1 - gamma is log-uniform from 0.003 to 0.75.

    >>> sticky(0, gamma=0.9).n_actions
    2
    """
    rng = check_seed(seed)
    S = int(rng.integers(2, check_int("max_states", max_states, minimum=2) + 1))
    moves = rng.exponential(size=(S, 2, S)) * (rng.random((S, 2, S)) < 0.6)
    moves[np.arange(S)[:, None], np.arange(2), rng.integers(S, size=(S, 2))] += 0.1
    pace = 0.003 ** rng.random()
    P = pace * moves / moves.sum(axis=2, keepdims=True) + (1 - pace) * np.eye(S)[:, None, :]
    r = np.where(rng.random((S, 2)) < 0.8, rng.integers(2, size=(S, 1)), rng.random((S, 2)))
    r[:2] = [[0], [1]]
    return MDP(P, r, gamma=1 - 0.75 * 0.004 ** rng.random() if gamma is None else gamma)


def _kernel(targets: Ints | np.typing.NDArray[np.int32], weights: Floats, S: int) -> Any:
    starts = np.arange(0, targets.size + 1, targets.shape[1], dtype=np.int32 if targets.size < 2**31 else np.int64)
    P = sparse.csr_array((weights.reshape(-1), targets.reshape(-1), starts), (len(targets), S))
    P.sum_duplicates()
    P.eliminate_zeros()
    return P
