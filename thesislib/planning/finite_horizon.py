"""Backward induction over a finite horizon, thesis section 2.1."""

import numpy as np

from thesislib.compiled import row_kernel
from thesislib.models.arguments import Floats, Ints
from thesislib.models.extremes import extremes
from thesislib.planning.backup import TIE, Adversary, Model, check_size, greedy_sweep
from thesislib.planning.bellman import Bellman, Evaluation, Optimality
from thesislib.planning.skipping import Ceilings, raise_ceilings, skipping_sweep

ENTRIES_PER_CALL = 10_000_000
"""Compiled code is deaf to Ctrl-C, so it returns to Python after this much work."""


def optimise(operator: Optimality, H: int) -> tuple[Floats, Ints, float]:
    """Return the optimal values ``(H+1, S)``, a policy ``(H, S)`` and a bound on the rounding error."""
    mdp = operator.mdp
    values, policy = np.zeros((H + 1, mdp.n_states)), np.zeros((H, mdp.n_states), np.int64)
    values[H], policy[-1] = mdp.final, operator.policy
    if operator.own_ball is None and operator.team.size == 1:
        shared = operator.model, operator.adversary(), operator.ceilings, int(mdp.step_dependent), values, policy
        steps = 1 + ENTRIES_PER_CALL // operator.effort
        for end in range(H, 0, -steps):
            _backward_induction(*shared, max(end - steps, 0), end)
    else:
        for h in reversed(range(H)):
            operator.apply(values[h + 1], values[h], h)
            policy[h] = operator.policy
    return values, policy, _rounding_error(operator, values)


@row_kernel
def _backward_induction(
    model: Model,
    adversary: Adversary | None,
    ceilings: Ceilings | None,
    stride: int,
    values: Floats,
    policy: Ints,
    begin: int,
    end: int,
) -> None:
    """Fill ``values`` and ``policy`` back from step ``end`` to ``begin``. ``stride`` is 1 if the model has steps."""
    (H, S), first = policy.shape, np.int64(0)  # a literal 0 would compile the sweep a second time
    for h in range(end - 1, begin - 1, -1):
        for s in range(S):
            policy[h, s] = policy[min(h + 1, H - 1), s]
        later = values[h + 1]
        lowest = 0.0 if adversary is None else extremes(later)[0]
        if ceilings is None:
            greedy_sweep(model, adversary, h * stride, later, lowest, values[h], policy[h], first, S)
        else:
            raise_ceilings(ceilings, model.gamma, later)
            skipping_sweep(model, adversary, ceilings, later, lowest, values[h], policy[h], first, S)


def evaluate(operator: Evaluation, H: int) -> tuple[Floats, float]:
    """Return the values ``(H+1, S)`` of the operator's policy, and a bound on the rounding error."""
    values = np.zeros((H + 1, operator.mdp.n_states))
    values[H] = operator.mdp.final
    for h in reversed(range(H)):
        operator.sweep(values[h + 1], values[h], h)
    return values, _rounding_error(operator, values)


def _rounding_error(operator: Bellman, values: Floats) -> float:
    largest = check_size(float(max(values.max(), -values.min())))
    H, gamma = len(values) - 1, operator.mdp.gamma
    return (H if gamma == 1 else min(H, 1 / (1 - gamma))) * (operator.rounding + TIE) * largest
