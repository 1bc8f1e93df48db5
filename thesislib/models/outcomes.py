"""Models that are given as a list of outcomes. Every reader of such a list builds its MDP here."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import coo_array

from thesislib.models.arguments import Flags, Floats, Ints
from thesislib.models.mdp import MDP


class Outcomes(NamedTuple):
    """One entry for each thing that can happen when an action is taken in a state. The indices are not checked."""

    state: Ints
    action: Ints
    next_state: Ints
    probability: Floats
    reward: Floats
    terminated: Flags


def outcome_mdp(
    outcomes: Outcomes, allowed: Flags, gamma: float | None, horizon: int | None, initial: ArrayLike | None = None
) -> MDP:
    """Return the MDP of the ``allowed`` pairs, ``(S, A)``. Each outcome keeps its own reward.

    An episode has ended in a state that allows no action. Termination belongs to the outcome, so if one terminates in
    a state that also goes on, it leads to an added last state instead.
    """
    (S, A), acts = allowed.shape, np.asarray(allowed.any(axis=1))
    pair = outcomes.state * A + outcomes.action
    used = (outcomes.probability > 0) & allowed.reshape(-1)[pair]
    pair, next_state = pair[used], outcomes.next_state[used]
    next_state[outcomes.terminated[used] & acts[next_state]] = S
    added = int((next_state == S).any())
    ended = np.append(~acts, np.ones(added, dtype=bool))
    mask = np.pad(allowed, ((0, added), (0, 0))) | ended[:, None]

    resting = np.flatnonzero(np.repeat(ended, A))
    pair, next_state = np.append(pair, resting), np.append(next_state, resting // A)
    probability = np.append(outcomes.probability[used], np.ones(len(resting)))
    reward = np.append(outcomes.reward[used], np.zeros(len(resting)))
    P = coo_array((probability, (pair, next_state)), shape=(mask.size, len(mask)))

    by_pair = np.zeros(mask.size)
    by_pair[pair] = reward
    r = by_pair.reshape(mask.shape) if (by_pair[pair] == reward).all() else reward
    start = None if initial is None else np.pad(np.asarray(initial), (0, added))
    return MDP(P, r, gamma, horizon, start, None if mask.all() else mask, ended=ended, copy=False)
