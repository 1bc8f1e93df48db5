"""The adversary's problem for one row: the least ``q . v`` over the distributions ``q`` in a ball around ``p``.

Each solver takes the support only: ``p`` is positive and sums to 1, and ``v`` holds the values there. It writes the
minimiser into ``q``. None of them sorts, so a row costs a few linear passes and needs no memory of earlier sweeps.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numba import types
from numba.extending import overload_method

from thesislib.compiled import kernel, row_kernel
from thesislib.models.arguments import Floats
from thesislib.models.extremes import extremes, greater, lesser
from thesislib.models.rows import Index, Rows, is_dense, state_at

# A loop that only sums becomes vector instructions, and one that multiplies by a comparison mispredicts no branch.
summing_kernel = kernel(_nrt=False, error_model="numpy", fastmath={"reassoc"}, forceinline=False, no_cfunc_wrapper=True)


@summing_kernel
def tv_row(p: Floats, v: Floats, sigma: float, lowest: float, q: Floats) -> float:
    """Solve the total-variation problem by its dual, thesis (D.12): clip ``v`` at its upper sigma-quantile.

    The adversary moves the top ``sigma`` of the mass to a state of value ``lowest``, which may lie outside the support.
    So ``q`` receives only the mass that stays.
    """
    level = _upper_quantile(p, v, sigma)
    mass_below, mass_at, kept = 0.0, 0.0, 0.0
    for i in range(len(p)):
        below = p[i] * (v[i] < level)
        mass_below, mass_at, kept = mass_below + below, mass_at + p[i] * (v[i] == level), kept + below * (v[i] - lowest)
    stays = min(max(1 - sigma - mass_below, 0.0), mass_at)
    share = stays / mass_at
    for i in range(len(p)):
        q[i] = p[i] * ((v[i] < level) + share * (v[i] == level))
    return float(lowest + kept + stays * (level - lowest))


@row_kernel
def chi_square_row(p: Floats, v: Floats, sigma: float, q: Floats) -> float:
    """Solve the chi-square problem, whose minimiser is proportional to ``p * max(level - v, 0)``.

    If the states below the level have mass M, mean mu and variance s^2, and c = sigma M - (1 - M), then the level is
    mu + s / sqrt(c) and the value is mu - s sqrt(c). Too large a set gives too high a level, so we start with every
    state and drop those above the level until none is left to drop.
    """
    low, high = extremes(v)
    if high - low < 1e-300:
        _condition_on(p, v, high, q)
        return low
    scale = 1 / (high - low)
    # Values are measured from the likeliest one that is kept, so that rounding cannot swamp a tiny variance.
    centre, top, level, size, mean, slope, loss = low, high, math.inf, -1, 0.0, 0.0, 0.0
    while True:
        mass, dropped, count, heaviest, likeliest, highest = 0.0, 0.0, 0, 0.0, low, low
        for i in range(len(p)):
            keep = (v[i] <= top) & ((v[i] - centre) * scale <= level)
            kept = p[i] if keep else 0.0
            mass, dropped, count = mass + kept, dropped + (p[i] - kept), count + keep
            heaviest, likeliest = max(heaviest, kept), v[i] if kept > heaviest else likeliest
            highest = max(highest, v[i] if keep else low)
        c = sigma * mass - dropped
        if count == size or c < 0:  # c < 0 only by rounding, when the last set was already right
            break
        centre, top, size, mean, variance = likeliest, highest, count, 0.0, 0.0
        for i in range(len(p)):
            u, q[i] = (v[i] - centre) * scale, p[i] / mass if v[i] <= top else 0.0
            mean, variance = mean + q[i] * u, variance + q[i] * u * u
        variance = max(variance - mean * mean, 0.0)
        loss = math.sqrt(c) * math.sqrt(variance)
        if loss == 0:
            slope = 0.0
            break
        slope = loss / variance
        level = mean + 1 / slope + 1e-15 * abs(mean)
        if (top - centre) * scale <= level:
            break
    total = 0.0
    for i in range(len(p)):
        q[i] *= max(1 - slope * ((v[i] - centre) * scale - mean), 0.0)
        total += q[i]
    for i in range(len(p)):
        q[i] /= total
    return max(centre + (high - low) * (mean - loss), low)


@row_kernel
def kl_row(p: Floats, v: Floats, sigma: float, q: Floats, precision: float) -> tuple[float, float]:
    """Solve the KL problem by its dual. Return the value and the multiplier lambda.

    The minimiser is proportional to ``p * exp(-v / lambda)``. With ``v`` scaled to ``u`` in [0, 1], a bracketed Halley
    search finds the tilt ``beta`` at which the divergence is ``sigma``, to the relative ``precision``. The error of the
    value is of the order of its cube.
    """
    low, high = extremes(v)
    spread = high - low
    if spread < 1e-300:
        _condition_on(p, v, high, q)
        return low, 0.0
    scale = 1 / spread
    floor_mass, other_mass, second, mean = 0.0, 0.0, 1.0, 0.0
    for i in range(len(p)):
        u = (v[i] - low) * scale
        floor_mass += p[i] if u == 0 else 0.0
        other_mass += 0.0 if u == 0 else p[i]
        second = min(second, 1.0 if u == 0 else u)
        mean += p[i] * u
    room = (-math.log(floor_mass) if floor_mass < 0.5 else -math.log1p(-other_mass)) - sigma
    if room <= 0:  # the ball holds a row that lives on the minimisers, thesis (E.5)
        _condition_on(p, v, low, q)
        return low, 0.0
    variance, skew = _central_moments(p, v, low, scale, mean)
    for i in range(len(p)):
        q[i] = p[i]
    if sigma == 0:
        return low + spread * mean, math.inf
    beta = math.sqrt(2 * sigma / variance)
    if beta < 1e-9:  # the first term of the expansion in sigma is exact to rounding
        for i in range(len(p)):
            q[i] *= 1 - beta * ((v[i] - low) * scale - mean)
        return low + spread * (mean - beta * variance), spread / beta

    below = max(math.sqrt(8 * sigma), sigma / mean)
    above = min(2 / second * (math.log(2 * other_mass / room) - math.log(floor_mass)), 1e300)
    beta *= min(max(1 + beta * skew / 3, 0.5), 2.0)  # the second term of the expansion
    beta, last_ratio, dual = min(max(beta, below), above), math.inf, 0.0
    for _ in range(200):
        log_z, tilted_mean = _tilt(p, v, low, scale, beta, beta * mean < 0.05, q)
        variance, skew = _central_moments(q, v, low, scale, tilted_mean)
        excess, dual = -beta * tilted_mean - log_z - sigma, -(log_z + sigma) / beta
        below, above = (below, beta) if excess > 0 else (beta, above)
        step = excess / (beta * variance)
        if abs(step) * (1 / beta + abs(skew)) <= precision:
            dual += excess * step / (2 * beta * beta)  # the top of the parabola through this point
            break
        if above - below <= precision * precision * beta:
            break
        proposal = beta - step / min(max(1 - step * (1 / beta - skew) / 2, 0.5), 2.0)
        ratio = max(proposal / beta, beta / proposal)
        if not (below < proposal < above and ratio * ratio <= last_ratio):
            proposal = math.sqrt(below) * math.sqrt(above)
        if proposal == beta:
            break
        beta, last_ratio = proposal, max(proposal / beta, beta / proposal)
    return low + spread * min(max(dual, 0.0), mean), spread / beta


@row_kernel
def _tilt(p: Floats, v: Floats, low: float, scale: float, beta: float, gentle: bool, q: Floats) -> tuple[float, float]:
    """Set q to p exp(-beta u) / Z, with u = (v - low) scale. Return log Z, and the mean of u under q."""
    z, z_minus_one, mean = 0.0, 0.0, 0.0
    for i in range(len(p)):
        u = (v[i] - low) * scale
        if gentle:  # Z is near 1, and log(Z) would lose its digits
            change = p[i] * math.expm1(-beta * u)
            z_minus_one += change
            q[i] = p[i] + change
        else:
            q[i] = p[i] * math.exp(-beta * u)
        z += q[i]
        mean += q[i] * u
    for i in range(len(p)):
        q[i] /= z
    return math.log1p(z_minus_one) if gentle else math.log(z), mean / z


@summing_kernel
def _central_moments(p: Floats, v: Floats, low: float, scale: float, mean: float) -> tuple[float, float]:
    """Return the variance of u = (v - low) scale under p, and its third central moment divided by that."""
    squares, cubes = 0.0, 0.0
    for i in range(len(v)):
        deviation = (v[i] - low) * scale - mean
        squares, cubes = squares + p[i] * deviation**2, cubes + p[i] * deviation**3
    return squares, cubes / squares if squares > 0 else 0.0


@row_kernel
def _upper_quantile(p: Floats, v: Floats, sigma: float) -> float:
    """Return the least entry of ``v`` that has at most ``sigma`` of the mass above it."""
    if len(p) <= 12:  # trying every entry is twice as fast
        level = math.inf
        for x in v:
            level = min(level, x if _mass_above(p, v, x) <= sigma else math.inf)
        return level
    (low, level), too_low = extremes(v), -math.inf
    while low < level:  # the answer lies between them, and above too_low
        for _ in range(10):  # bisecting is far cheaper than the pass below, which moves both bounds onto entries
            pivot = low + (level - low) / 2
            pivot = pivot if pivot < level else low
            too_low, low, level = (pivot, pivot, level) if _mass_above(p, v, pivot) > sigma else (too_low, low, pivot)
        least, largest = level, low
        for i in range(len(v)):
            least = lesser(least, v[i] if v[i] > too_low else level)
            largest = greater(largest, v[i] if v[i] <= level else low)
        low, level = least, largest
    return level


@summing_kernel
def _mass_above(p: Floats, v: Floats, level: float) -> float:
    mass = 0.0
    for i in range(len(p)):
        weight = p[i]  # read outside the condition, which then needs no branch
        mass += weight if v[i] > level else 0.0
    return mass


@row_kernel
def _condition_on(p: Floats, v: Floats, level: float, q: Floats) -> None:
    """Set q to p given v <= level."""
    mass = 0.0
    for i in range(len(p)):
        q[i] = p[i] if v[i] <= level else 0.0
        mass += q[i]
    for i in range(len(p)):
        q[i] /= mass


class Threat(NamedTuple):
    """A built-in ball as compiled code sees it: a radius for each row, and a reward for each entry (or none).

    Each ball is a subclass, so that a process compiles only the solvers that it uses.
    """

    radii: Floats
    rewards: Floats
    longest_row: int
    leaves_support: bool
    measures_from_worst: bool  # so that the worst outcome sets the rounding error, however unlikely it is

    def solve(self, p: Floats, v: Floats, sigma: float, lowest: float, q: Floats, precision: float) -> float:
        """Return the worst expectation of ``v``, and leave the minimiser in ``q``. ``precision`` is ``kl_row``'s."""
        raise NotImplementedError


class TVThreat(Threat):
    def solve(self, p: Floats, v: Floats, sigma: float, lowest: float, q: Floats, precision: float) -> float:
        if self.leaves_support:  # where no mass moves, a distant lowest value would only cost digits
            return tv_row(p, v, sigma, lowest if sigma > 0 else 0.0, q)
        worst = v.argmin()
        value = tv_row(p, v, sigma, v[worst] if sigma > 0 else 0.0, q)
        q[worst] += min(sigma, 1.0)
        return value


class ChiSquareThreat(Threat):
    def solve(self, p: Floats, v: Floats, sigma: float, lowest: float, q: Floats, precision: float) -> float:
        return chi_square_row(p, v, sigma, q)


class KLThreat(Threat):
    def solve(self, p: Floats, v: Floats, sigma: float, lowest: float, q: Floats, precision: float) -> float:
        return kl_row(p, v, sigma, q, precision)[0]


def _compile_solve(self: Any, p: Any, v: Any, sigma: Any, lowest: Any, q: Any, precision: Any) -> Any:
    """Let compiled code call ``threat.solve``: numba knows a named tuple's class, but not its methods."""
    return self.instance_class.solve if issubclass(self.instance_class, Threat) else None


_INLINED = {"_nrt": False, "forceinline": True}
overload_method(types.BaseNamedTuple, "solve", strict=False, jit_options=_INLINED)(_compile_solve)


@summing_kernel
def _copy_full_row(p: Floats, gamma: float, v: Floats, work: Floats) -> float:
    """Fill ``work`` from a dense row, by vector instructions. Return the row's sum, or 0 if it has zeros to drop."""
    total, least = 0.0, 1.0
    for i in range(len(p)):
        work[0, i], work[1, i] = p[i], gamma * v[i]
        total, least = total + p[i], lesser(least, p[i])
    return total if least > 0 else 0.0


@row_kernel
def worst_in_row(threat: Threat, rows: Rows, row: Index, gamma: float, v: Floats, lowest: float, work: Floats) -> float:
    """Return the worst expectation of ``reward + gamma v`` for one row, or 0 if it is empty. ``lowest`` is ``min(v)``.

    ``work`` is ``(3, longest_row)``. Its last row receives the minimiser on the row's positive entries.
    """
    n, total, begin, end = 0, 0.0, np.uint64(rows.starts[row]), np.uint64(rows.starts[row + 1])
    if is_dense(rows) and len(threat.rewards) == 0 and end - begin == threat.longest_row:
        total = _copy_full_row(rows.probs[begin:end], gamma, v, work)
    if total > 0:
        n = threat.longest_row
    else:
        for k in range(begin, end):
            work[0, n] = rows.probs[k]
            work[1, n] = gamma * v[state_at(rows, begin, k)] + (threat.rewards[k] if len(threat.rewards) else 0.0)
            total += rows.probs[k]
            n += rows.probs[k] > 0
    if n == 0:
        return 0.0
    p, outcomes, q = work[0, :n], work[1, :n], work[2, :n]
    for i in range(n):
        p[i] /= total
    return threat.solve(p, outcomes, threat.radii[row], gamma * lowest, q, 1e-5)


@kernel
def worst_in_rows(threat: Threat, rows: Rows, v: Floats) -> Floats:
    """Return the worst expectation of ``v`` for every row."""
    values, work, lowest = np.empty(len(rows.starts) - 1), np.empty((3, threat.longest_row)), v.min()
    for row in range(len(values)):
        values[row] = worst_in_row(threat, rows, row, 1.0, v, lowest, work)
    return values
