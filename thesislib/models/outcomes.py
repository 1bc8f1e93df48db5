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
    S, A = allowed.shape[-2:]
    by_step = allowed.reshape(-1, S, A)
    steps = np.zeros_like(outcomes.state) if step is None else step
    used = (outcomes.probability > 0) & by_step[steps, outcomes.state, outcomes.action]
    state, action, next_state, probability, reward, terminated = Outcomes._make(column[used] for column in outcomes)

    acts = by_step.any(axis=(0, 2))
    live = acts | _marks(next_state[~terminated], S)
    idle = ~_marks(state[(next_state != state) | (reward != 0)], S)
    ended = ~live | (acts & idle & _marks(next_state[terminated], S))
    next_state[terminated & live[next_state]] = S
    if (next_state == S).any():
        S, ended, by_step = S + 1, np.append(ended, True), np.pad(by_step, ((0, 0), (0, 1), (0, 0)))
        initial = None if initial is None else np.append(initial, 0)

    stuck = ~by_step.any(axis=-1, keepdims=True)
    mask = (by_step | stuck).reshape(*allowed.shape[:-2], S, A)
    resting = np.flatnonzero(np.repeat(stuck, A))
    pair = np.append((steps[used] * S + state) * A + action, resting)
    next_state = np.append(next_state, resting // A % S)
    probability, reward = np.append(probability, np.ones(len(resting))), np.append(reward, np.zeros(len(resting)))
    P = coo_array((probability, (pair, next_state)), shape=(mask.size, S))

    by_pair = np.zeros(mask.size)
    by_pair[pair] = reward
    r = by_pair.reshape(mask.shape) if (by_pair[pair] == reward).all() else reward
    return MDP(P, r, gamma, horizon, initial, mask, ended=ended, copy=False, **options)


def _marks(states: Ints, n_states: int) -> Flags:
    return np.bincount(states, minlength=n_states) > 0
