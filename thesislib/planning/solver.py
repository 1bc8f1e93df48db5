"""Solving a known model, and evaluating a policy in it."""

from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from thesislib.compiled import job_of_size
from thesislib.models.arguments import Floats, Ints, check_int, check_number
from thesislib.models.balls import Ball
from thesislib.models.mdp import MDP, check_mdp
from thesislib.planning import finite_horizon
from thesislib.planning.bellman import Evaluation, Optimality
from thesislib.planning.discounted import RELATIVE_TOLERANCE, fixed_point


@dataclass(frozen=True, eq=False)
class Solution:
    """What ``solve`` found.

    Attributes
    ----------
    value
        ``(S,)``, or ``(H+1, S)`` whose last row holds the final values.
    policy
        Actions, ``(S,)`` or ``(H, S)``.
    error_bound
        At every state, ``value``, the optimum and the true value of ``policy`` differ by at most this much. It includes
        an allowance for rounding, which assumes that the errors in a row's sum do not all point the same way. For the
        total reward, two actions count as equal if changing the last digits of their entries would make them so.
    method
        The method that finished the job, such as ``"policy iteration"``.
    q
        ``(S, A)`` or ``(H, S, A)``, computed on first access. An action that is not allowed has ``-inf``, or the cost
        ``inf``.

    Examples
    --------
    >>> solve(MDP([[[1.0], [1.0]]], [[1, 2]], gamma=0.5)).q
    array([[3., 4.]])
    """

    value: Floats
    policy: Ints
    error_bound: float
    method: str
    mdp: MDP = field(repr=False)
    ball: Ball | None = field(repr=False)

    @cached_property
    def q(self) -> Floats:
        with _job(self.mdp):
            operator, value = Optimality(self.mdp, self.ball), _signed(self.mdp, self.value)
            if self.mdp.horizon is None:
                return _signed(self.mdp, operator.q(value))
            return _signed(self.mdp, np.stack([operator.q(v, h) for h, v in enumerate(value[1:])]))

    def worst_kernel(self, step: int = 0) -> Any:
        """Return the rows that the adversary picks, as ``(S, A, S)`` or, for a sparse model, sparse ``(S*A, S)``.

        With a horizon they depend on the ``step``. A KL row's divergence is its radius to about five digits.

        >>> from thesislib.models.balls import TV
        >>> solve(MDP([[[1, 0]], [[0, 1]]], [[1], [0]], gamma=0.9), TV(0.1)).worst_kernel()[0]
        array([[0.9, 0.1]])
        """
        mdp, step = self.mdp, check_int("step", step, minimum=0)
        if step >= (mdp.horizon or 1):
            raise ValueError(f"step must be from 0 to {(mdp.horizon or 1) - 1}, not {step}")
        later = _signed(mdp, self.value if mdp.horizon is None else self.value[step + 1])
        with _job(mdp):
            kernel = Optimality(mdp, self.ball).worst_kernel(later, step)
        return kernel if mdp.is_sparse else kernel.toarray().reshape(mdp.n_states, mdp.n_actions, -1)


def solve(mdp: MDP, ball: Ball | None = None, tol: float | None = None) -> Solution:
    """Return the optimal value and an optimal policy: thesis section 2.1, or 2.2 with a ``ball``.

    With a ball, an adversary replaces each row of ``P``, separately, with the worst one in the ball around it.

    The result's ``error_bound`` is at most ``tol``. If floating point cannot certify that, a ``ValueError`` says what
    it can. By default the bound is 1e-9 of the largest value, and each state is also right at its own scale: to about
    seven digits of the rewards that follow from it, however large they are elsewhere.

    With ``gamma=1`` and no horizon the value is the total reward, and the chance of staying in a state is taken to be 1
    less that of leaving. A model whose total is infinite or undefined is refused. A ball needs every run to end,
    whatever the policy and the adversary do.

    >>> from thesislib.models.balls import TV
    >>> stay = MDP([[[1, 0]], [[0, 1]]], [[1], [0]], gamma=0.9)
    >>> solve(stay).value.round(3), solve(stay, TV(0.1)).value.round(3)
    (array([10.,  0.]), array([5.263, 0.   ]))
    """
    tol = _check(mdp, tol)
    with _job(mdp):
        if mdp.horizon is not None:
            value, policy, bound = finite_horizon.optimise(Optimality(mdp, ball), mdp.horizon)
            method = "backward induction"
        elif mdp.gamma < 1:
            operator = Optimality(mdp, ball)
            value, bound, method = fixed_point(operator, tol, start=operator.rewards_of_policy())
            policy = operator.policy
        else:
            from thesislib.planning import robust_total, total_reward  # SciPy's graph algorithms take long to import

            value, policy, bound = total_reward.optimise(mdp) if ball is None else robust_total.optimise(mdp, ball)
            method = "policy iteration"
    _certify(value, bound, tol)
    return Solution(_signed(mdp, value), policy, float(bound), method, mdp, ball)


def evaluate(mdp: MDP, policy: ArrayLike, ball: Ball | None = None, tol: float | None = None) -> Floats:
    """Return the value of a policy, ``(S,)`` or ``(H+1, S)``; with a ``ball``, its robust value.

    ``policy`` holds actions (ints), ``(S,)`` or ``(H, S)``, or probabilities (floats), ``(S, A)`` or ``(H, S, A)``.
    It may leave out a last state in which the episode has ended, and give all zeros where no choice matters.
    A random policy averages the robust Q-values of its actions. ``tol`` and ``gamma=1`` are as in ``solve``.

    >>> bandit = MDP([[[1.0], [1.0]]], [[1, 3]], gamma=0.5)
    >>> evaluate(bandit, [0]), evaluate(bandit, [[0.5, 0.5]])
    (array([2.]), array([4.]))
    """
    tol = _check(mdp, tol)
    with _job(mdp):
        operator = Evaluation(mdp, ball, mdp.check_policy(policy))
        if mdp.horizon is not None:
            value, bound = finite_horizon.evaluate(operator, mdp.horizon)
        elif mdp.gamma < 1:
            value, bound, _ = fixed_point(operator, tol)
        else:
            from thesislib.planning import robust_total, total_reward

            value, bound = total_reward.evaluate(operator) if ball is None else robust_total.evaluate(operator, ball)
    _certify(value, bound, tol)
    return _signed(mdp, value)


def _job(mdp: MDP) -> AbstractContextManager[None]:
    return job_of_size(len(mdp.packed_rows.probs) * (mdp.horizon or 20))


def _signed(mdp: MDP, values: Floats) -> Floats:
    """Turn rewards into the model's own terms, or back: the planner always maximises."""
    return 0.0 - values if mdp.costs else values


def _check(mdp: MDP, tol: float | None) -> float | None:
    check_mdp(mdp)
    return None if tol is None else check_number("tol", tol, low=0, ends="(]")


def _certify(value: Floats, bound: float, tol: float | None) -> None:
    target = RELATIVE_TOLERANCE * np.abs(value).max() if tol is None else tol
    if not bound <= target:
        raise ValueError(
            f"tol={target:.2g} is out of reach: rounding leaves an error bound of {bound:.2g} for this model; "
            f"pass tol={4 * bound:.1g} or more"
        )
