"""An MDP on which value iteration needs many sweeps to find the right action."""

import numpy as np

from thesislib.models.arguments import check_number
from thesislib.models.mdp import MDP


def late_reward(extra: float, gamma: float) -> MDP:
    """Return the counterexample to the iteration count of the thesis's Theorems 10 and 12.

    - **States and start:** it starts in state 0. State 1 is absorbing. Every move is certain.
    - **Actions:** in state 0, action 0 stays and action 1 leads to state 1.
    - **Rewards:** 1/2 for staying in state 0, nothing for leaving it, and 1/2 + ``extra`` at every step in state 1.
    - **End:** none; the discount is ``gamma``.

    Examples
    --------
    >>> late_reward(0.25, gamma=0.9).r
    array([[0.5 , 0.  ],
           [0.75, 0.75]])
    """
    wage = 0.5 + check_number("extra", extra, 0, 0.5)
    return MDP(np.eye(2)[[[0, 1], [1, 1]]], [[0.5, 0], [wage, wage]], gamma=gamma, initial=0)
