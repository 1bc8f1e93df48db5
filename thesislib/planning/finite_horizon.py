"""Backward induction over a finite horizon, thesis section 2.1."""

import numpy as np

from thesislib.models.arguments import Floats, Ints
from thesislib.planning import sweeps
from thesislib.planning.bellman import Bellman, Evaluation, Optimality

ENTRIES_PER_CALL = 10_000_000
"""Compiled code is deaf to Ctrl-C, so it returns to Python after this much work."""


def optimise(operator: Optimality, H: int) -> tuple[Floats, Ints, float]:
    """Return the optimal values ``(H+1, S)``, a policy ``(H, S)`` and a bound on the rounding error."""
    mdp = operator.mdp
    values, policy = np.zeros((H + 1, mdp.n_states)), np.zeros((H, mdp.n_states), np.int64)
    policy[-1] = operator.policy
    if operator.own_ball is None and operator.team.size == 1:
        stride, work = int(mdp.step_dependent), operator.workspace()
        shared = operator.model, operator.threat, operator.memory, stride, values, policy, work
        steps = 1 + ENTRIES_PER_CALL // operator.effort
        for end in range(H, 0, -steps):
            sweeps.backward_induction(*shared, max(end - steps, 0), end)
    else:
        for h in reversed(range(H)):
            operator.apply(values[h + 1], values[h], h)
            policy[h] = operator.policy
    return values, policy, _rounding_error(operator, values)


def evaluate(operator: Evaluation, H: int) -> tuple[Floats, float]:
    """Return the values ``(H+1, S)`` of the operator's policy, and a bound on the rounding error."""
    values = np.zeros((H + 1, operator.mdp.n_states))
    for h in reversed(range(H)):
        operator.sweep(values[h + 1], values[h], h)
    return values, _rounding_error(operator, values)


def _rounding_error(operator: Bellman, values: Floats) -> float:
    largest = float(max(values.max(), -values.min()))
    if not largest < 1e300:
        raise ValueError("the values are too large for floating point; scale r down")
    H, gamma = len(values) - 1, operator.mdp.gamma
    return (H if gamma == 1 else min(H, 1 / (1 - gamma))) * (operator.rounding + sweeps.TIE) * largest
