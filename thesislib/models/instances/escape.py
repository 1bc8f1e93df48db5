"""The hard instances of the thesis's chapter 6, in which a learner must find the best way out of a poor state."""

import math

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import bisect, brentq, minimize_scalar

from thesislib.models.arguments import check_indices, check_int, check_number
from thesislib.models.balls import Ball, check_ball
from thesislib.models.mdp import MDP

GOAL = 1


def escape(p: float, q: float, gamma: float, best: int = 0, n_states: int = 2, n_actions: int = 2) -> MDP:
    """Return the MDP of the thesis's Theorems 11 and 13: (D.106), (D.108) and (D.109).

    - **States and start:** it starts in state 0. State 1 is the goal, and is absorbing. Other states lead to it.
    - **Actions:** in state 0, action ``best`` reaches the goal with probability p, and any other with probability q.
      Otherwise the state stays 0. The thesis has two actions there; further ones copy the worse action.
    - **Rewards:** 1 in the goal, and 0 elsewhere.
    - **End:** none; the discount is ``gamma``.

    >>> escape(0.75, 0.5, gamma=0.9, best=1).P[0]
    array([[0.5 , 0.5 ],
           [0.25, 0.75]])
    """
    return _with_traps(p, q, gamma, [0], [best], check_int("n_states", n_states, minimum=2), n_actions)


def escape_copies(p: float, q: float, gamma: float, best: ArrayLike, n_actions: int = 2) -> MDP:
    """Return this book's variant of :func:`escape`, in which every state but the goal is a copy of state 0.

    ``best`` has shape (K,) and gives the better action of each copy. The copies are the states 0, 2, 3, ..., K.

    >>> escape_copies(0.75, 0.5, gamma=0.9, best=[0, 1]).P[:, :, 1]
    array([[0.75, 0.5 ],
           [1.  , 1.  ],
           [0.5 , 0.75]])
    """
    copies = check_int("the length of best", np.size(best))
    return _with_traps(p, q, gamma, [0, *range(2, copies + 1)], best, copies + 1, n_actions)


def worst_success(x: float, ball: Ball | None) -> float:
    """Return the least probability of the goal in the ball around a row that gives it probability x, thesis (D.182).

    >>> from thesislib.models.balls import TV
    >>> worst_success(0.75, TV(0.25))
    0.5
    """
    x = check_number("x", x, 0, 1)
    return x if ball is None else check_ball(ball).worst_case(np.array([1 - x, x]), np.array([0.0, 1.0]))


def escape_value(p: float, q: float, gamma: float, ball: Ball | None, weight: float = 1.0) -> float:
    """Return the robust value of state 0 for a policy that gives the better action probability ``weight``.

    One formula covers Lemma 49 (TV) and Lemma 54 (chi-square): gamma z / (h (h + gamma leak + gamma z)). Here h is
    1 - gamma, z is the policy's mean worst-case success rate, and leak is the mass that can be taken out of the goal.

    >>> escape_value(1.0, 0.5, gamma=0.5, ball=None)
    1.0
    """
    h, weight = 1 - check_number("gamma", gamma, 0, 1, ends="[)"), check_number("weight", weight, 0, 1)
    z = weight * worst_success(p, ball) + (1 - weight) * worst_success(q, ball)
    return gamma * z / (h * (h + gamma * (1 - worst_success(1, ball)) + gamma * z))


def success_floor(ball: Ball | None) -> float:
    """Return the largest success probability that the adversary can push to zero.

    >>> from thesislib.models.balls import ChiSquare
    >>> round(success_floor(ChiSquare(3)), 9)
    0.75
    """
    if ball is None:
        return 0.0
    if worst_success(1, ball) <= 0:
        return 1.0
    return float(bisect(lambda x: 1 if worst_success(x, ball) > 0 else -1, 0, 1, xtol=1e-15))


def critical_success(q: float, gamma: float, ball: Ball | None, epsilon: float) -> float:
    """Return the p at which the policy that mixes the two actions evenly loses exactly ``epsilon`` in state 0.

    To lose less than ``epsilon`` on this instance, a learner must then tell which action is the better one.

    >>> round(critical_success(0.0, gamma=0.5, ball=None, epsilon=1 / 3), 9)
    1.0
    """
    h, epsilon = 1 - check_number("gamma", gamma, 0, 1, ends="()"), check_number("epsilon", epsilon, 0, ends="(]")
    q, top = check_number("q", q, 0, 1), worst_success(1, ball)
    # With u = h + gamma (leak + z), the value is 1/h - scale/u. The even policy's u is the mean of the two actions'.
    base = h + gamma * (1 - top)
    scale, low = base / h, base + gamma * worst_success(q, ball)
    # The loss scale (2 / (2 low + d) - 1 / (low + d)) equals epsilon at the smaller root d of a quadratic.
    middle = scale - 3 * epsilon * low
    discriminant = middle**2 - 8 * (epsilon * low) ** 2
    rise = 4 * epsilon * low**2 / (middle + math.sqrt(discriminant)) if min(middle, discriminant) > 0 else math.inf
    target = (low + rise - base) / gamma
    if target > top + 1e-12:
        raise ValueError(f"no p makes the even policy lose epsilon = {epsilon} when q = {q}; choose a smaller epsilon")
    return float(brentq(lambda p: worst_success(p, ball) - min(target, top), q, 1, xtol=2e-16))


def hardest_escape(gamma: float, ball: Ball | None, epsilon: float) -> tuple[float, float]:
    """Return the critical pair (p, q) whose two actions are hardest to tell apart, by the normal approximation.

    Below :func:`success_floor` a smaller q only makes the test easier, so the search starts there.

    >>> from thesislib.models.balls import TV
    >>> [round(x, 4) for x in hardest_escape(0.99, TV(0.3), epsilon=1.0)]
    [0.3064, 0.3]
    """
    floor = success_floor(ball)
    at_floor = critical_success(floor, gamma, ball, epsilon), floor

    def ease(p: float, q: float) -> float:
        return (p - q) ** 2 / (p * (1 - p) + q * (1 - q))

    def ease_at(q: float) -> float:
        try:
            return ease(critical_success(q, gamma, ball, epsilon), q)
        except ValueError:  # no p is critical for so large a q
            return 2 * ease(*at_floor) + q

    # The value saturates once the success rate passes 1 - gamma, and then the actions must be far apart to matter.
    room = min(1 - gamma, (1 - floor) / 2)
    found = minimize_scalar(ease_at, bounds=(floor, floor + room), method="bounded", options={"xatol": room / 100})
    q = float(found.x)
    return (critical_success(q, gamma, ball, epsilon), q) if found.fun < ease(*at_floor) else at_floor


def late_reward(extra: float, gamma: float) -> MDP:
    """Return the counterexample to the iteration count of the thesis's Theorems 10 and 12.

    Value iteration needs many sweeps to see that leaving state 0 pays.

    - **States and start:** it starts in state 0. State 1 is absorbing. Every move is certain.
    - **Actions:** in state 0, action 0 stays and action 1 leads to state 1.
    - **Rewards:** 1/2 for staying in state 0, nothing for leaving it, and 1/2 + ``extra`` at every step in state 1.
    - **End:** none; the discount is ``gamma``.

    >>> late_reward(0.25, gamma=0.9).r
    array([[0.5 , 0.  ],
           [0.75, 0.75]])
    """
    wage = 0.5 + check_number("extra", extra, 0, 0.5)
    return MDP(np.eye(2)[[[0, 1], [1, 1]]], [[0.5, 0], [wage, wage]], gamma=gamma, initial=0)


def _with_traps(p: float, q: float, gamma: float, traps: list[int], best: ArrayLike, S: int, n_actions: int) -> MDP:
    p, q = check_number("p", p, 0, 1), check_number("q", q, 0, 1)
    if q > p:
        raise ValueError(f"p belongs to the better action, but p = {p} and q = {q}")
    A = check_int("n_actions", n_actions, minimum=2)
    success = np.ones((S, A))
    success[traps] = q
    success[traps, check_indices("best", best, A, (len(traps),))] = p
    P, r = np.zeros((S, A, S)), np.zeros((S, A))
    P[np.arange(S), :, np.arange(S)] = 1 - success
    P[:, :, GOAL] = success
    r[GOAL] = 1
    return MDP(P, r, gamma=gamma, initial=0)
