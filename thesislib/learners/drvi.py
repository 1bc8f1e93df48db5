"""DRVI: robust planning in the empirical model of a generative model's samples (thesis, Algorithm 12)."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from thesislib.learners.estimate import Estimate
from thesislib.models.arguments import action_mask, check_int, check_number
from thesislib.models.balls import Ball
from thesislib.models.counts import empirical_model
from thesislib.models.mdp import MDP
from thesislib.planning.backup import check_size
from thesislib.planning.bellman import Optimality
from thesislib.planning.solver import solve


@dataclass(frozen=True, eq=False)
class RobustEstimate(Estimate):
    """An estimate with ``error_bound``, which covers the planning and not the sampling.

    In the empirical model, ``value``, the optimum and the value of ``policy`` differ by at most that much.

    >>> drvi([[[1]]], [[1]], gamma=0.5, ball=None).error_bound < 1e-9
    True
    """

    error_bound: float


def drvi(
    counts: Any,
    r: ArrayLike,
    *,
    gamma: float,
    ball: Ball | None,
    iterations: int | None = None,
    tol: float | None = None,
    allowed: ArrayLike | None = None,
) -> RobustEstimate:
    """Learn the policy that is best against the worst model in a ball around the observed frequencies.

    The result has ``value`` ``(S,)``, ``q`` ``(S, A)``, ``policy`` ``(S,)`` and ``error_bound``. Ties go to the lowest
    action. DRVI trusts its frequencies, so for data that cover the pairs unevenly use ``drvi_lcb`` or ``vi_lcb``.

    Parameters
    ----------
    counts
        Transitions seen, ``(S, A, S)`` or SciPy sparse ``(S*A, S)``. Every allowed pair needs at least one.
    r
        The known rewards, ``(S, A)``. The guarantees of Theorems 10 and 12 need them in [0, 1].
    gamma
        The discount, in [0, 1).
    ball
        ``TV``, ``ChiSquare``, ``KL`` or any object with a ``worst_case`` method. ``None`` gives the standard MDP.
    iterations
        Stop after this many sweeps from Q = 0, as printed. The count in Theorems 10 and 12 is too small, so by default
        ``solve`` finds the fixed point of those sweeps.
    tol
        The largest ``error_bound`` to accept, as in ``solve``. It cannot be combined with ``iterations``.
    allowed
        ``(S, A)`` booleans. Any other pair has Q = ``-inf`` and needs no samples.

    Examples
    --------
    State 1 is a ruin. In state 0, action 1 pays more but was seen to lead there once in 100 draws.

    >>> from thesislib.models.balls import ChiSquare
    >>> counts, r = [[[100, 0], [99, 1]], [[0, 100], [0, 100]]], [[0.8, 1], [0, 0]]
    >>> drvi(counts, r, gamma=0.9, ball=None).policy, drvi(counts, r, gamma=0.9, ball=ChiSquare(0.5)).policy
    (array([1, 0]), array([0, 0]))
    """
    mdp = empirical_mdp(counts, r, gamma, allowed)
    if iterations is None:
        best = solve(mdp, ball, tol)
        return RobustEstimate(best.value, best.q, best.policy, best.error_bound)
    if tol is not None:
        raise ValueError("give iterations or tol, not both: a fixed number of sweeps cannot promise an accuracy")
    return _sweep_from_zero(Optimality(mdp, ball), check_int("iterations", iterations))


def empirical_mdp(counts: Any, r: ArrayLike, gamma: float, allowed: ArrayLike | None = None) -> MDP:
    """Return the discounted model whose rows are the observed frequencies, thesis (6.5). Shapes are as in ``drvi``.

    >>> empirical_mdp([[[1, 3]], [[0, 2]]], [[0], [1]], gamma=0.9).dense()[0][:, 0]
    array([[0.25, 0.75],
           [0.  , 1.  ]])
    """
    gamma, model = check_number("gamma", gamma, 0, 1, "[)"), empirical_model(counts, r)
    if model.r.ndim == 3:
        raise ValueError(f"counts must not have steps, but they have {len(model.r)}: sum over them")
    unseen = (model.visits == 0) & action_mask(allowed, model.r.shape)
    if unseen.any():
        state, action = np.argwhere(unseen)[0]
        raise ValueError(
            f"counts has no transition from state {state}, action {action}, and DRVI needs one from every pair; "
            "rule such pairs out with allowed=, or use drvi_lcb or vi_lcb, which handle missing data"
        )
    return MDP(model.rows.to_scipy(len(model.r)), model.r, gamma, allowed=allowed, copy=False)


def _sweep_from_zero(operator: Optimality, sweeps: int) -> RobustEstimate:
    S, gamma = operator.mdp.n_states, operator.mdp.gamma
    v, previous = np.zeros(S), np.empty(S)
    for _ in range(sweeps):
        v, previous = previous, v
        change = operator.apply(previous, out=v)  # (6.8), then the maximum over actions
        if change.low == change.high == 0:  # every later sweep would repeat this one
            break
    # The sweeps not made would add between gamma / (1 - gamma) times the least and the largest change.
    unfinished = gamma * (max(change.high, 0) - min(change.low, 0))
    bound = (unfinished + operator.rounding * check_size(np.abs(v).max())) / (1 - gamma)
    return RobustEstimate(v, operator.q(previous), operator.policy, float(bound))
