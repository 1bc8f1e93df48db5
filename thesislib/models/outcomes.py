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

    An episode has ended in a state that allows no action, and in one that outcomes terminate in and that only stays
    put for nothing. Termination belongs to the outcome, so if it names a state with actions, it leads to an added last
    state instead.
    """
    (S, A), acts = allowed.shape, np.asarray(allowed.any(axis=1))
    used = (outcomes.probability > 0) & allowed[outcomes.state, outcomes.action]
    state, action, next_state, probability, reward, terminated = Outcomes._make(column[used] for column in outcomes)
    idle = np.bincount(state[(next_state != state) | (reward != 0)], minlength=S) == 0
    ended = ~acts | (idle & (np.bincount(next_state[terminated], minlength=S) > 0))
    next_state[terminated & acts[next_state]] = S
    added = int((next_state == S).any())
    ended, empty = np.append(ended, np.ones(added, dtype=bool)), np.append(~acts, np.ones(added, dtype=bool))
    mask = np.pad(allowed, ((0, added), (0, 0))) | empty[:, None]

    resting = np.flatnonzero(np.repeat(empty, A))
    pair, next_state = np.append(state * A + action, resting), np.append(next_state, resting // A)
    probability, reward = np.append(probability, np.ones(len(resting))), np.append(reward, np.zeros(len(resting)))
    P = coo_array((probability, (pair, next_state)), shape=(mask.size, len(mask)))

    by_pair = np.zeros(mask.size)
    by_pair[pair] = reward
    r = by_pair.reshape(mask.shape) if (by_pair[pair] == reward).all() else reward
    start = None if initial is None else np.pad(np.asarray(initial), (0, added))
    return MDP(P, r, gamma, horizon, start, None if mask.all() else mask, ended=ended, copy=False)
