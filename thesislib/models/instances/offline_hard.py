"""The MDPs behind the offline lower bounds (thesis, Theorems 5 and 7).

States
    0 pays 1. State 1 pays 1/2 under action 0 and nothing under action 1. Further states pay nothing and are never
    reached; they only raise S.
Actions
    In state 0, action ``theta`` stays put with probability p and the other with q < p. Otherwise the next state is
    drawn from mu = (mu0, 1 - mu0). In state 1, action 0 stays put, and action 1 sometimes draws from mu.
Start and end
    A policy is judged from state 0. The data start from mu and choose actions uniformly, which keeps the state's
    distribution at mu. S times the clipped concentrability is then 2 / mu0.

The default ``theta`` is 1, so that an estimate of 0 everywhere, whose ties go to action 0, is not optimal by luck.
"""

import numpy as np
from numpy.typing import ArrayLike

from thesislib.models.arguments import Floats, check_indices, check_int, check_number
from thesislib.models.mdp import MDP

THESIS_C_2, TIGHT_C_2 = 4096, 12
_ROUNDING = 1 + 1e-12  # lets a parameter sit on the end of its range


def hard_kernel(p: float, q: float, rate: float, mu0: float, theta: int = 1) -> Floats:
    """Return the kernel ``(2, 2, 2)`` on states 0 and 1: (C.58) with ``rate`` = c_1 / H, or (C.113) with 1 - gamma.

    >>> hard_kernel(p=0.75, q=0.25, rate=0.5, mu0=0.5)[0]
    array([[0.625, 0.375],
           [0.875, 0.125]])
    """
    stay = (q, p) if theta else (p, q)
    to_zero = [[x + (1 - x) * mu0 for x in stay], [0, 2 * rate * mu0]]
    return np.array([[[x, 1 - x] for x in row] for row in to_zero])


def discounted_odds(gamma: float, epsilon: float) -> tuple[float, float]:
    """Return p and q of (C.114).

    >>> discounted_odds(0.875, 0.25)
    (0.9375, 0.8125)
    """
    shift = 14 * (1 - gamma) ** 2 * epsilon / gamma
    return gamma + shift, gamma - shift


def episodic_odds(H: int, epsilon: float, c_2: float = THESIS_C_2) -> tuple[float, float]:
    """Return p and q of (C.59), with c_1 = 1/4.

    >>> episodic_odds(2, 2**-14)
    (0.9375, 0.8125)
    """
    centre, shift = 1 - 0.25 / H, c_2 * epsilon / H**2
    return centre + shift, centre - shift


def hard_discounted(gamma: float, epsilon: float, mu0: float = 0.25, theta: int = 1, n_states: int = 2) -> MDP:
    """Return Theorem 7's MDP (C.113), on which the wrong action in state 0 costs more than 2 ``epsilon``.

    It needs 2/3 <= gamma < 1, 0 < epsilon <= gamma / (28 (1 - gamma)) and 0 < mu0 <= 1 / (4 gamma).

    >>> hard_discounted(0.9, 0.2).P[0, :, 1].round(4)
    array([0.0983, 0.0517])
    """
    gamma = check_number("gamma", gamma, 2 / 3, 1, "[)")
    epsilon = check_number("epsilon", epsilon, 0, _ROUNDING * gamma / (28 * (1 - gamma)), "(]")
    mu0 = check_number("mu0", mu0, 0, _ROUNDING / (4 * gamma), "(]")
    core = hard_kernel(*discounted_odds(gamma, epsilon), 1 - gamma, mu0, int(check_indices("theta", theta, 2, ())))
    P, r = _padded(core, 1 - gamma, mu0, n_states)
    return MDP(P, r, gamma=gamma, initial=0)


def hard_episodic(
    H: int, epsilon: float, mu0: float = 0.25, theta: ArrayLike = 1, n_states: int = 2, *, c_2: float | None = None
) -> MDP:
    """Return Theorem 5's MDP (C.58). ``theta`` is the better action in state 0: one for all steps, or ``(H,)``.

    The two actions' chances of staying differ by 2 ``c_2`` ``epsilon`` / H^2. It needs 0 < epsilon <= H / (8 c_2) and
    0 < mu0 <= 1/4. By default ``c_2`` is the thesis's 4096 where that allows, up to epsilon = H / 32768, and 12 beyond.
    With 12 and H >= 2, always taking the wrong action still costs more than 2 ``epsilon``, but Theorem 5's constants
    do not apply. Give ``c_2`` to compare accuracies on both sides of that limit.

    >>> hard_episodic(32, 2**-10).P[0, 0, :, 1] * 1024
    array([9., 3.])
    >>> hard_episodic(10, 0.1).P[0, 0, :, 1].round(5)
    array([0.02775, 0.00975])
    """
    H = check_int("H", H)
    if c_2 is None:
        c_2 = THESIS_C_2 if check_number("epsilon", epsilon) <= _ROUNDING * H / (8 * THESIS_C_2) else TIGHT_C_2
    c_2 = check_number("c_2", c_2, 0, ends="(]")
    epsilon = check_number("epsilon", epsilon, 0, _ROUNDING * H / (8 * c_2), "(]")
    mu0 = check_number("mu0", mu0, 0, 0.25, "(]")
    better = check_indices("theta", theta, 2, (H,) if np.ndim(theta) else ())
    cores = [hard_kernel(*episodic_odds(H, epsilon, c_2), 0.25 / H, mu0, action) for action in (0, 1)]
    (P0, r), (P1, _) = (_padded(core, 1 / H, mu0, n_states) for core in cores)
    return MDP(np.stack([P0, P1])[np.broadcast_to(better, H)], r, initial=0)


def hard_data_distribution(mu0: float, n_states: int = 2) -> Floats:
    """Return the distribution ``(S, 2)`` of a pair in the data, at every step: (C.67) and (C.120).

    >>> hard_data_distribution(0.25)
    array([[0.125, 0.125],
           [0.375, 0.375]])
    """
    d_b = np.zeros((check_int("n_states", n_states, minimum=2), 2))
    d_b[0] = check_number("mu0", mu0, 0, 1) / 2
    d_b[1] = 0.5 - d_b[0]
    return d_b


def _padded(core: Floats, drift: float, mu0: float, n_states: int) -> tuple[Floats, Floats]:
    S = check_int("n_states", n_states, minimum=2)
    P, r, idle = np.zeros((S, 2, S)), np.zeros((S, 2)), np.arange(2, S)
    P[:2, :, :2] = core
    P[2:, :, :2] = drift * mu0, drift * (1 - mu0)
    P[idle, :, idle] = 1 - drift
    r[0], r[1, 0] = 1, 0.5
    return P, r
