"""Uncertainty balls around the rows of a kernel: thesis sections 2.2, 6.1 and 7.1."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import Any, ClassVar, Protocol, runtime_checkable

import numpy as np
from numpy.typing import ArrayLike

from thesislib.models.arguments import (
    SUM_TOLERANCE,
    Floats,
    check_distributions,
    check_floats,
    check_number,
    frozen,
    require,
)
from thesislib.models.extremes import extremes
from thesislib.models.mdp import MDP
from thesislib.models.rows import Rows
from thesislib.models.worst_rows import ChiSquareThreat, KLThreat, Threat, TVThreat, kl_row, worst_in_rows

_NO_REWARDS = frozen(np.empty(0))
_FULL_PRECISION = 1e-14


@runtime_checkable
class Ball(Protocol):
    """A set of distributions around each row. Any object with a ``worst_case`` method is one.

    The planner calls it with whole rows, zeros included. A ball that keeps to a row's own outcomes can say so with
    ``on_support = True``. It then gets only those, which is far quicker, and may meet rewards that depend on them.
    The error bound relies on the result being a minimum of ``q . v`` over a set of distributions that ignores ``v``.

    >>> class Contamination:
    ...     def worst_case(self, p, v):
    ...         return 0.9 * p @ v + 0.1 * v.min()
    >>> worst_cases(Contamination(), [[0, 1], [1, 0]], [0, 10])
    array([9., 0.])
    """

    def worst_case(self, p: Floats, v: Floats) -> float:
        """Return the least ``q . v`` over the ball around ``p``. Both arrays are ``(S,)``."""
        ...


@dataclass(frozen=True, eq=False)
class DivergenceBall(ABC):
    """What the three built-in balls share: a compiled solver, and a radius ``sigma``, or one for each pair."""

    sigma: Any
    solver: ClassVar[type[Threat]]

    def __post_init__(self) -> None:
        if np.ndim(self.sigma):
            object.__setattr__(self, "sigma", frozen(check_floats("sigma", self.sigma, low=0)))
        else:
            object.__setattr__(self, "sigma", check_number("sigma", self.sigma, low=0))

    def __eq__(self, other: Any) -> bool:
        alike = type(self) is type(other) and vars(self).keys() == vars(other).keys()
        return alike and all(np.array_equal(value, vars(other)[name]) for name, value in vars(self).items())

    def __hash__(self) -> int:
        return hash(float(np.sum(self.sigma)))

    def worst_case(self, p: ArrayLike, v: ArrayLike) -> float:
        """Return the least ``q . v`` over the ball around ``p``. Both are ``(S,)``."""
        return self._solve(p, v)[0]

    def worst_row(self, p: ArrayLike, v: ArrayLike) -> Floats:
        """Return a distribution ``q`` in the ball around ``p`` that attains ``worst_case(p, v)``."""
        return self._solve(p, v)[1]

    def threat(self, radii: Floats, longest_row: int, rewards: Floats = _NO_REWARDS) -> Threat:
        """Return the ball in the form that compiled sweeps take, with a radius for each row."""
        leaves_support = isinstance(self, TV) and not self.on_support
        measures_from_worst = not (leaves_support or isinstance(self, ChiSquare))
        return self.solver(radii, rewards, longest_row, leaves_support, measures_from_worst)

    def threat_to(self, mdp: MDP) -> Threat:
        """Return ``threat`` for a model's rows. It moves nothing once the episode has ended."""
        radii = np.empty(mdp.r.shape)
        given = mdp.with_added_state(self.sigma, axis=-2) if np.ndim(self.sigma) > 1 else self.sigma
        if np.shape(given) not in ((), radii.shape, radii.shape[-2:]):
            raise ValueError(f"sigma must be a number or have shape {radii.shape}, not {self.sigma.shape}")
        radii[...] = given
        radii[..., mdp.ended, :] = 0
        rewards = _NO_REWARDS if mdp.transition_rewards is None else mdp.transition_rewards
        return self.threat(radii.reshape(-1), mdp.longest_row, rewards)

    @abstractmethod
    def removable(self, radii: Floats) -> Floats:
        """Return the largest probability that a ball of each radius can take away from a set of outcomes entirely."""

    def _solve(self, p: ArrayLike, v: ArrayLike) -> tuple[float, Floats]:
        """Return the worst case of one row and its minimiser, by the solver of the sweeps at its full precision."""
        p, v = self._check_row(p, v)
        support, q, kept = p > 0, np.zeros(len(p)), np.empty(np.count_nonzero(p))
        threat, worst = self.threat(np.array([self.sigma]), len(kept)), v.argmin()
        value = threat.solve(p[support], v[support], self.sigma, v[worst], kept, _FULL_PRECISION)
        q[support] = kept
        if threat.leaves_support:
            q[worst] += min(self.sigma, 1)
        return value, q

    def _check_row(self, p: ArrayLike, v: ArrayLike) -> tuple[Floats, Floats]:
        if np.ndim(self.sigma):
            raise ValueError("this ball has a radius for each pair, and one row needs a ball with one radius")
        row = check_distributions("p", p, (None,))
        return row / row.sum(), check_floats("v", v, row.shape)


@dataclass(frozen=True, eq=False, repr=False)
class TV(DivergenceBall):
    """The total-variation ball ``sum(abs(q - p)) / 2 <= sigma``, thesis (6.1).

    It covers the whole simplex: mass can move to a state that ``p`` never reaches, also out of an absorbing state,
    unless the model says that the episode has ``ended`` there. With ``on_support=True`` it stays on ``p``'s support.

    >>> TV(0.25).worst_case([0, 0.5, 0.5], [0, 1, 2])
    1.0
    >>> TV(0.25).worst_row([0, 0.5, 0.5], [0, 1, 2])
    array([0.25, 0.5 , 0.25])
    >>> TV(0.25, on_support=True).worst_row([0, 0.5, 0.5], [0, 1, 2])
    array([0.  , 0.75, 0.25])
    """

    on_support: bool = field(default=False, kw_only=True)
    solver = TVThreat

    def __repr__(self) -> str:
        option = ", on_support=True" if self.on_support else ""
        return f"{type(self).__name__}(sigma={self.sigma!r}{option})"

    def removable(self, radii: Floats) -> Floats:
        return radii


class ChiSquare(DivergenceBall):
    """The chi-square ball ``sum((q - p)**2 / p) <= sigma``, thesis (6.2). It stays on the support of ``p``.

    >>> ChiSquare(0.25).worst_case([0, 0.5, 0.5], [0, 1, 2])
    1.25
    """

    solver = ChiSquareThreat

    def removable(self, radii: Floats) -> Floats:
        return radii / (1 + radii)


class KL(DivergenceBall):
    """The Kullback-Leibler ball ``sum(q * log(q / p)) <= sigma`` of chapter 7. It stays on the support of ``p``.

    >>> round(KL(0.1).worst_case([0.4, 0.6], [0, 1]), 6), round(KL(0.1).multiplier([0.4, 0.6], [0, 1]), 6)
    (0.377943, 1.106496)
    """

    solver = KLThreat

    def removable(self, radii: Floats) -> Floats:
        return -np.expm1(-radii)

    def multiplier(self, p: ArrayLike, v: ArrayLike) -> float:
        """Return the lambda that maximises the dual ``-lambda log(p . exp(-v / lambda)) - lambda sigma``.

        It is 0 when the adversary can put all the mass on the lowest values, and otherwise infinite at ``sigma = 0``.
        """
        p, v = self._check_row(p, v)
        return kl_row(p[p > 0], v[p > 0], self.sigma, np.empty(np.count_nonzero(p)), _FULL_PRECISION)[1]


def check_ball(ball: Any) -> Ball:
    """Return ``ball`` if it is an object with a ``worst_case`` method."""
    if isinstance(ball, type) or not callable(getattr(ball, "worst_case", None)):
        raise ValueError(f"ball must be an object with a worst_case(p, v) method, such as TV(0.1), not {ball!r}")
    return ball  # type: ignore[no-any-return]


def as_built_in(ball: Ball) -> DivergenceBall | None:
    """Return the ball if the compiled solvers stand for it. A subclass that overrides ``worst_case`` is not one."""
    compiled = getattr(ball.worst_case, "__func__", None) is DivergenceBall.worst_case
    return ball if compiled and isinstance(ball, DivergenceBall) else None


def keeps_to_support(ball: Ball) -> bool:
    """Tell whether the ball is known to move mass only among a row's own outcomes."""
    if (built_in := as_built_in(ball)) and not isinstance(built_in, TV):
        return True
    return bool(getattr(ball, "on_support", False))


def worst_cases(ball: Ball, P: ArrayLike | Rows, v: ArrayLike) -> Floats:
    """Return ``ball.worst_case(p, v)`` for every row ``p`` of a kernel: the robust counterpart of ``P @ v``.

    ``P`` is an array ``(..., S)``, and the result is ``(...)``. A row of zeros gives 0. In a loop, pass
    ``Rows.from_dense(P)`` or ``mdp.rows``: their sums are not checked again, and the result is flat.

    >>> worst_cases(TV(0.25), [[0.5, 0.5], [0, 1]], [0, 4])
    array([1., 3.])
    """
    values = check_floats("v", v, (None,))
    if not len(values):
        raise ValueError("v must hold a value for each state, but it is empty")
    if not isinstance(P, Rows):
        dense = check_floats("P", P, low=0)
        if dense.shape[-1:] != values.shape:
            raise ValueError(f"P must have shape (..., {len(values)}) to match v, not {dense.shape}")
        sums = np.asarray(dense.sum(axis=-1))
        require("the sum of P", sums, np.asarray((sums == 0) | (np.abs(sums - 1) <= SUM_TOLERANCE)), "1 or 0")
        return worst_cases(ball, Rows.from_dense(dense), values).reshape(sums.shape)
    n_rows, longest = len(P.starts) - 1, P.longest()
    if (P.states.max() + 1 if len(P.states) else longest) > len(values):
        raise ValueError(f"v has {len(values)} entries, but P reaches more states")
    if (built_in := as_built_in(check_ball(ball))) is None:
        return np.array([ask_ball(ball, P, row, values) for row in range(n_rows)])
    if np.ndim(built_in.sigma) and built_in.sigma.size != n_rows:
        raise ValueError(f"sigma has {built_in.sigma.size} radii, but P has {n_rows} rows")
    threat = built_in.threat(np.full(n_rows, np.ravel(built_in.sigma)), longest)
    return worst_in_rows(threat, P, frozen(values, copy=False))


def ask_ball(ball: Ball, rows: Rows, row: int, v: Floats, gamma: float = 1.0, rewards: Floats | None = None) -> float:
    """Ask a reader's own ball for one row's worst ``reward + gamma v``, and check that it could be an expectation."""
    states, p = rows.row(row)
    if not p.any():
        return 0.0
    if getattr(ball, "on_support", False):
        paid = 0 if rewards is None else rewards[rows.starts[row] : rows.starts[row + 1]]
        listed = p > 0
        p, outcomes = p[listed], (gamma * v[states] + paid)[listed]
    else:
        p, outcomes = np.asarray(np.bincount(states, p, len(v)), dtype=np.float64), gamma * v
    low, high = extremes(outcomes)
    value, slack = float(ball.worst_case(p, outcomes)), 1e-6 * max(-low, high, 1)
    if not (math.isfinite(value) and low - slack <= value <= high + slack):
        raise ValueError(f"ball.worst_case gave {value} for row {row}, outside the range [{low:g}, {high:g}] of v")
    return value
