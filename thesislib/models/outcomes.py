"""Models that are given as a list of outcomes. Every reader of such a list builds its MDP here."""

from typing import Any, NamedTuple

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
    outcomes: Outcomes,
    allowed: Flags,
    gamma: float | None,
    horizon: int | None,
    initial: ArrayLike | None = None,
    step: Ints | None = None,
    **options: Any,
) -> MDP:
    """Return the MDP of the ``allowed`` pairs: ``(S, A)``, or ``(H, S, A)`` with each outcome's ``step``.

    Each outcome keeps its own reward. An episode has ended in a state that allows no action, unless a run goes on to
    it, and in one that outcomes terminate in and that only stays put for nothing. Termination belongs to the outcome,
    so if it names any other state, it leads to an added last state instead. A state with no action stays put.
    """
    (S, A), by_step = allowed.shape[-2:], allowed.reshape(-1, *allowed.shape[-2:])
    steps = np.zeros_like(outcomes.state) if step is None else step
    used = (outcomes.probability > 0) & by_step[steps, outcomes.state, outcomes.action]
    state, action, next_state, probability, reward, terminated = Outcomes._make(column[used] for column in outcomes)
    live = by_step.any(axis=(0, 2)) | (np.bincount(next_state[~terminated], minlength=S) > 0)
    idle = np.bincount(state[(next_state != state) | (reward != 0)], minlength=S) == 0
    ended = ~live | (by_step.any(axis=(0, 2)) & idle & (np.bincount(next_state[terminated], minlength=S) > 0))
    next_state[terminated & live[next_state]] = S
    added = int((next_state == S).any())
    ended, mask = np.append(ended, np.ones(added, dtype=bool)), np.pad(by_step, ((0, 0), (0, added), (0, 0)))
    empty, S = ~mask.any(axis=-1, keepdims=True), S + added
    mask = (mask | empty).reshape(*allowed.shape[:-2], S, A)

    resting = np.flatnonzero(np.repeat(empty, A))
    pair, next_state = (
        np.append((steps[used] * S + state) * A + action, resting),
        np.append(next_state, resting // A % S),
    )
    probability, reward = np.append(probability, np.ones(len(resting))), np.append(reward, np.zeros(len(resting)))
    P = coo_array((probability, (pair, next_state)), shape=(mask.size, S))

    by_pair = np.zeros(mask.size)
    by_pair[pair] = reward
    r = by_pair.reshape(mask.shape) if (by_pair[pair] == reward).all() else reward
    start = None if initial is None else np.pad(np.asarray(initial), (0, added))
    return MDP(
        P, r, gamma, horizon, start, None if step is None and mask.all() else mask, ended=ended, copy=False, **options
    )
