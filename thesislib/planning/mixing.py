"""The long-run behaviour of the Markov chain that a stationary policy drives (thesis, section C.4.1)."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array

from thesislib.models.arguments import Floats, check_number
from thesislib.models.mdp import MDP, check_mdp
from thesislib.planning.backup import NEGLIGIBLE
from thesislib.planning.graphs import closed_classes

MAX_STATES = 4096
"""Mixing times come from powers of a dense S x S matrix."""

_MAX_DOUBLINGS = 50


def stationary_distribution(mdp: MDP, policy: ArrayLike) -> Floats:
    """Return the stationary distribution ``(S, A)`` of state and action, which must be unique. S is at most 4096.

    >>> stationary_distribution(MDP([[[0.9, 0.1]], [[0.3, 0.7]]], [[0], [0]], gamma=0.5), [0, 0]).ravel()
    array([0.75, 0.25])
    """
    chain, weights = _chain(mdp, policy)
    return np.asarray(_stationary(chain)[:, None] * weights)


def mixing_time(mdp: MDP, policy: ArrayLike, distance: float = 0.25) -> int:
    """Return (C.147): the first t at which the pair is within ``distance`` of stationarity, from every first state.

    The distance is total variation. The result is at least 1, as the thesis's proofs assume. A chain that is periodic,
    or has several closed classes, is refused. S is at most 4096.

    >>> mixing_time(MDP([[[0.99, 0.01]], [[0.01, 0.99]]], [[0], [0]], gamma=0.5), [0, 0])
    35
    """
    distance = check_number("distance", distance, 0, 1, "()")
    chain, _ = _chain(mdp, policy)
    limit = _stationary(chain)

    def is_far(power: Floats) -> bool:
        # The action is drawn from the state by one rule, so it adds nothing to the distance.
        return bool(np.abs(power - limit).sum(axis=1).max() / 2 > distance)

    powers = [chain]
    while is_far(powers[-1]):
        if len(powers) > _MAX_DOUBLINGS:
            raise ValueError(f"the chain has not mixed after 2**{_MAX_DOUBLINGS} steps: it is periodic, or nearly so")
        square = powers[-1] @ powers[-1]
        powers.append(square / square.sum(axis=1, keepdims=True))
    # The distance never grows, so the last time that is too far can be built bit by bit.
    last_far, reached = 0, np.eye(len(chain))
    for bit in range(len(powers) - 2, -1, -1):
        if is_far(further := reached @ powers[bit]):
            last_far, reached = last_far + 2**bit, further
    return last_far + 1


def _chain(mdp: MDP, policy: ArrayLike) -> tuple[Floats, Floats]:
    check_mdp(mdp)
    S, A = mdp.n_states, mdp.n_actions
    if S > MAX_STATES:
        raise ValueError(f"mdp has {S} states, above the limit of {MAX_STATES}")
    weights = mdp.action_probabilities(policy)
    if mdp.step_dependent or weights.ndim == 3:
        raise ValueError("a stationary distribution needs a kernel and a policy that do not depend on the step")
    pairs = mdp.rows.owners()
    flow = weights.ravel()[pairs] * mdp.rows.probs
    chain = np.bincount(pairs // A * S + mdp.rows.states, flow, S * S)
    return chain.reshape(S, S).astype(np.float64), weights


def _stationary(chain: Floats) -> Floats:
    labels = closed_classes(csr_array(chain))
    closed = np.unique(labels[labels >= 0])
    if len(closed) > 1:
        first, second = (np.argmax(labels == label) for label in closed[:2])
        raise ValueError(f"the stationary distribution is not unique: states {first} and {second} never meet")
    inside = labels == closed[0]
    limit = np.zeros(len(chain))
    limit[inside] = _balance(chain[np.ix_(inside, inside)])
    return limit


def _balance(K: Floats) -> Floats:
    """Return an irreducible chain's stationary distribution, by Grassmann, Taksar and Heyman's elimination in place.

    It never subtracts, so a rare state keeps its digits, as ratios need, and so does a slow chain.
    """
    leaving, shares = np.ones(len(K)), np.ones(len(K))
    for s in range(len(K) - 1, 0, -1):  # the moves from and to s, if the chain is watched only on the states up to s
        K[s, :s] += K[s, s + 1 :] @ K[s + 1 :, :s]
        K[:s, s] += K[:s, s + 1 :] @ K[s + 1 :, s]
        leaving[s] = max(K[s, :s].sum(), NEGLIGIBLE)
        K[s, :s] /= leaving[s]
    for s in range(1, len(K)):
        shares[s] = shares[:s] @ K[:s, s] / leaving[s]
        shares[: s + 1] /= shares[: s + 1].sum()
    return shares
