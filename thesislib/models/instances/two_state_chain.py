"""A two-state chain on which one number sets how hard the best action is to find."""

import numpy as np

from thesislib.models.arguments import check_int, check_number
from thesislib.models.mdp import MDP


def two_state_chain(H: int, gap: float) -> MDP:
    """Return the two-state chain with horizon H in which the better action adds ``gap`` to one probability.

    States
        0 pays nothing and 1 pays 1, at every step and for either action.
    Actions
        Each step switches state with probability 1/H. In state 0 at step h (from 0), action (h + 1) mod 2 adds
        ``gap`` to the chance of moving to state 1. The better action alternates, so no tie-breaking rule finds it.
    Start and end
        Episodes start in state 0 and last H steps.

    The values of the two states differ by an amount of order H, so the next value is noisy.

    >>> two_state_chain(4, 0.25).horizon
    4
    """
    H = check_int("H", H, minimum=2)
    gap = check_number("gap", gap, 0, 1 - 1 / H)
    to_paying = np.empty((H, 2, 2))
    to_paying[:, 0], to_paying[:, 1] = 1 / H, 1 - 1 / H
    steps = np.arange(H)
    to_paying[steps, 0, (steps + 1) % 2] = min(1 / H + gap, 1)
    r = np.zeros((H, 2, 2))
    r[:, 1] = 1
    return MDP(np.stack([1 - to_paying, to_paying], axis=-1), r, initial=0)
