"""Where a policy spends its time."""

import numpy as np
from numpy.typing import ArrayLike

from thesislib.compiled import kernel
from thesislib.models.arguments import Floats
from thesislib.models.mdp import MDP, check_mdp
from thesislib.models.rows import Rows
from thesislib.planning.backup import EPSILON
from thesislib.planning.bellman import Evaluation
from thesislib.planning.elimination import System


def occupancy(mdp: MDP, policy: ArrayLike) -> Floats:
    """Return the occupancy distribution of a policy that starts from ``mdp.initial``: thesis section 2.1.

    With a horizon, ``d[h, s, a]`` is the probability of the pair at step ``h``, whatever the discount. Without one,
    ``d[s, a]`` is ``(1 - gamma)`` times the discounted sum of those probabilities, so it also sums to 1.
    Sum over the last axis for the occupancy of states.

    >>> swap = MDP([[[0, 1]], [[1, 0]]], [[0], [0]], gamma=0.25, initial=0)
    >>> occupancy(swap, [0, 0])
    array([[0.8],
           [0.2]])
    """
    weights, S, gamma = check_mdp(mdp).action_probabilities(policy), mdp.n_states, mdp.gamma
    if mdp.horizon is not None:
        by_step = np.array(np.broadcast_to(weights, (mdp.horizon, S, mdp.n_actions)), order="C")
        return _push_forward(mdp.rows, mdp.step_dependent, mdp.initial, by_step)
    if gamma == 1:
        raise ValueError("an occupancy needs gamma < 1 or a horizon")
    if 1000 * (mdp.sum_error + EPSILON) > 1 - gamma:
        raise ValueError(
            f"gamma={gamma!r} is too close to 1 for an occupancy, as rounding leaves the sums of P's rows off by "
            f"{mdp.sum_error + EPSILON:.1e}"
        )
    chain = Evaluation(mdp, None, weights).frozen_chain(np.zeros(S))
    # A state out of reach gets exactly 0, as ratios of occupancies need. Every method passes mass along moves only:
    # the columns of this system are diagonally dominant, so not even elimination swaps two rows.
    states = System(chain, gamma, transposed=True).solve_at_own_scale((1 - gamma) * mdp.initial).clip(min=0)
    return np.asarray((states / states.sum())[:, None] * weights)


@kernel
def _push_forward(rows: Rows, step_dependent: bool, initial: Floats, table: Floats) -> Floats:
    """Turn the policy's ``table`` into occupancies, in place."""
    H, S, A = table.shape
    arrivals = initial.copy()
    for h in range(H):
        here, arrivals = arrivals, np.zeros(S)
        for s in range(S):
            for a in range(A):
                table[h, s, a] *= here[s]
                row = (h * step_dependent * S + s) * A + a
                if table[h, s, a] > 0:
                    for k in range(np.uint64(rows.starts[row]), np.uint64(rows.starts[row + 1])):
                        arrivals[rows.states[k]] += table[h, s, a] * rows.probs[k]
    return table
