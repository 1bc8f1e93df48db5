"""The learners that :func:`thesislib.certify` tries. They only propose policies: no guarantee rests on them."""

from collections.abc import Callable, Mapping
from functools import partial
from types import MappingProxyType
from typing import Any

import numpy as np
from scipy.sparse import csr_array, diags_array

from thesislib.learners.drvi_lcb import drvi_lcb
from thesislib.learners.vi_lcb import vi_lcb
from thesislib.logs.training import Learner, Training
from thesislib.models.arguments import Floats
from thesislib.models.mdp import MDP
from thesislib.planning.solver import solve

# With a discount below 1, a free self-loop cannot tie with the way to the goal.
PLANNING_DISCOUNT = 0.999
PENALISED_DISCOUNT = 0.99
SWEEP_BUDGET = 20_000_000  # entries of the empirical model that one learner may read, over all its sweeps
STEP_COST = 2000  # a sweep of even the smallest model takes as long as reading this many


def plug_in(training: Training, share: float = 0.0, doubt: float = 0.0) -> dict[str, str]:
    """Plan in the empirical model, on the actions with at least ``share`` of the rows of their state's commonest one.

    Each pair also gets ``doubt`` imagined visits that end with the lowest return. Replay charges for a scarce pair in
    the same way, by leaving walkers stuck there. With a horizon, a state takes the action planned for its usual step.
    """
    objective, (S, A) = training.objective, training.allowed.shape
    visits = training.visits * training.allowed
    kept = training.allowed & (visits >= share * visits.max(axis=1, keepdims=True))
    imagined = np.where(visits > 0, doubt, 1.0)
    total = visits + imagined
    ending = csr_array((imagined.ravel(), (np.arange(S * A), np.full(S * A, S))), shape=(S * A, S + 1))
    P = diags_array((kept / total).ravel()) @ (training.counts + ending)
    r = (visits * training.rewards + imagined * objective.low) / total

    allowed = np.vstack([kept, np.ones(A, dtype=bool)])
    gamma = min(objective.gamma, PLANNING_DISCOUNT)
    # A horizon that costs too much to plan for, or that the discount hides, is planned as an endless one.
    short = objective.steps * (S * A + P.nnz + STEP_COST) <= SWEEP_BUDGET
    short = short and (gamma == 0 or gamma ** (objective.steps - training.usual_steps.max()) > 1e-6)
    mdp = MDP(_with_end(P), np.vstack([r, np.zeros(A)]), gamma, objective.horizon if short else None, allowed=allowed)
    q = solve(mdp, tol=1e-6 * objective.width).q
    return training.greedy(np.where(kept, q[training.usual_steps, np.arange(S)] if short else q[:S], -np.inf))


def penalised(training: Training, learner: Callable[..., Any], cost: int) -> dict[str, str]:
    """Run VI-LCB or DRVI-LCB (Algorithms 11 and 14), with rewards mapped to [0, 1] and a discount of at most 0.99.

    A sweep of the learner reads each entry of the model about ``cost`` times.
    """
    objective, (S, A) = training.objective, training.allowed.shape
    counts = diags_array(1.0 * training.allowed.ravel()) @ training.counts
    counts.data = np.diff(np.rint(np.cumsum(counts.data)), prepend=0)  # whole numbers, with each pair's total kept
    r = np.vstack([training.rewards, np.zeros(A)])
    unit: Floats = (r - r.min()) / (np.ptp(r) or 1.0)
    gamma = min(objective.gamma, PENALISED_DISCOUNT)
    sweeps = min(3 / (1 - gamma), objective.steps, SWEEP_BUDGET / (cost * counts.nnz + S * A))
    # The end is known exactly, so it gets enough visits to escape the penalty.
    fit = learner(_with_end(counts, 1e12), unit, gamma=gamma, iterations=max(int(sweeps), 1))
    return training.greedy(fit.q[:S] * objective.width)


def _with_end(rows: csr_array, weight: float = 1.0) -> csr_array:
    """Append the rows of the end, a last state that every action keeps."""
    S, A = rows.shape[1] - 1, rows.shape[0] // (rows.shape[1] - 1)
    data, targets = np.append(rows.data, np.full(A, weight)), np.append(rows.indices, np.full(A, S))
    starts = np.append(rows.indptr, rows.indptr[-1] + np.arange(1, A + 1))
    return csr_array((data, targets, starts), shape=((S + 1) * A, S + 1))


# The constants were tuned on chapter 10's tasks, and affect only how tight a bound is. Among equals, the first stays.
DEFAULT_CANDIDATES: Mapping[str, Learner] = MappingProxyType(
    {
        "cautious plug-in": partial(plug_in, doubt=0.1),
        "very cautious plug-in": partial(plug_in, doubt=1.0),
        "plug-in": plug_in,
        "plug-in on common actions": partial(plug_in, share=0.25),
        "commonest action": partial(plug_in, share=1.0),
        "VI-LCB": partial(penalised, learner=partial(vi_lcb, c_b=1e-4), cost=2),
        "DRVI-LCB": partial(penalised, learner=partial(drvi_lcb, sigma=1e-3, c_b=1e-6), cost=20),
    }
)
