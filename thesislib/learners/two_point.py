"""Exact error probabilities for telling which of two coins is the better one.

Two coins succeed with probabilities p > q, and each is tossed n times. X and Y count their successes. A learner sees
the two counts without their labels and must point at the better coin. The two-point lower bounds of the thesis reduce
to this problem, so its exact solution shows how many samples their hard instances really need.
"""

import math
from collections.abc import Callable

import numpy as np
from scipy.special import ndtri
from scipy.stats import binom

from thesislib.models.arguments import Floats, Ints, check_int, check_number

LARGEST_WINDOW = 20_000_000


def best_test_error(n: int, p: float, q: float) -> float:
    """Return Pr(X < Y) + Pr(X = Y) / 2, the least worst-case error of any test, as in thesis (D.124).

    The likelihood ratio increases with X - Y, so the best test picks the coin with more successes and breaks ties at
    random. The result is within 1e-13 of the truth, and its cost does not grow with n.

    >>> round(best_test_error(1, 0.75, 0.5), 12)
    0.375
    """
    _check_coins(p, q)
    n = check_int("n", n, minimum=0)
    mean, variance = n * (p - q), n * (p * (1 - p) + q * (1 - q))
    if mean > _reach(variance):
        return 0.0
    # The mean sign of X - Y is a sum over its characteristic function, exact as long as |X - Y| < period.
    period = 2 * math.ceil((mean + _reach(variance)) / 2)
    # That function is below exp(-2 variance sin(t/2)^2), so the terms past `last` are below exp(-40).
    last = 2 * math.asin(math.sqrt(20 / max(variance, 20)))
    t = (2 * np.arange(min(period // 2, math.ceil(last * period / (2 * math.pi)))) + 1) * math.pi / period
    drop = 4 * np.sin(t / 2) ** 2
    with np.errstate(divide="ignore"):
        modulus = np.exp(n / 2 * (np.log1p(-p * (1 - p) * drop) + np.log1p(-q * (1 - q) * drop))) if n else 1.0
    phase = n * np.arctan2((p - q) * np.sin(t), 1 - (p + q - 2 * p * q) * drop / 2)
    mean_sign = 2 / period * np.sum(modulus * np.sin(phase) / np.tan(t / 2))
    return max(float(1 - mean_sign) / 2, 0.0)


def samples_needed(p: float, q: float, error: float = 1 / 8) -> int:
    """Return the least n at which some test errs with probability at most ``error``, whichever coin is better.

    >>> samples_needed(0.6, 0.5)
    66
    """
    return _crossing(lambda n: best_test_error(n, p, q), p, q, error, precision=0.0)


def plug_in_error(n: int, p: float, q: float, floor: float = 0.0) -> float:
    """Return Pr(X <= max(Y, n floor)), the error of a learner that trusts its estimates and loses every tie.

    This is converged DRVI (Algorithm 12) on the instance (D.106) whose better action is listed last. ``floor`` is the
    largest success rate that the adversary can push to zero: all rates up to it look alike. The cost grows as sqrt(n).

    >>> round(plug_in_error(1, 0.75, 0.5), 12)
    0.625
    """
    _check_coins(p, q)
    n = check_int("n", n, minimum=0)
    check_number("floor", floor, 0, 1)
    if n * (p - max(q, floor)) > _reach(n * (p * (1 - p) + q * (1 - q))):
        return 0.0
    x = _likely_counts(n, p)
    y_reaches = binom.sf(x[-1], n, q) + np.cumsum(binom.pmf(x, n, q)[::-1])[::-1]
    return float(binom.pmf(x, n, p) @ np.where(x <= n * floor, 1.0, y_reaches))


def plug_in_samples(p: float, q: float, floor: float = 0.0, error: float = 1 / 8) -> int:
    """Return an n, to 0.1%, at which :func:`plug_in_error` falls to ``error``.

    That error is a sawtooth in n when ``floor`` is positive, so it may cross the level again close by.

    >>> plug_in_samples(0.6, 0.5)
    75
    """
    if check_number("floor", floor, 0, 1) >= check_number("p", p, 0, 1):
        raise ValueError(f"floor = {floor} must be below p = {p}, or no number of samples is enough")
    return _crossing(lambda n: plug_in_error(n, p, q, floor), p, q, error, precision=1e-3)


def likely_rows(n: int, p: float) -> tuple[Floats, Floats]:
    """Return the frequencies (failure, success) that n tosses can give, ``(m, 2)``, and their probabilities ``(m,)``.

    Those left out have a total probability below 1e-16, so a sum over the rows is an exact expectation.

    >>> rows, chances = likely_rows(2, 0.5)
    >>> rows[:, 1], chances.round(12)
    (array([0. , 0.5, 1. ]), array([0.25, 0.5 , 0.25]))
    """
    x = _likely_counts(check_int("n", n), check_number("p", p, 0, 1))
    return np.stack([n - x, x], axis=1) / n, binom.pmf(x, n, p)


def _likely_counts(n: int, p: float) -> Ints:
    reach = _reach(n * p * (1 - p))
    if 2 * reach > LARGEST_WINDOW:
        raise ValueError(f"n = {n} needs a sum of {2 * reach:.3g} terms, and the limit is {LARGEST_WINDOW:,}")
    return np.arange(max(math.floor(n * p - reach), 0), min(math.ceil(n * p + reach), n) + 1)


def _crossing(error_at: Callable[[int], float], p: float, q: float, error: float, precision: float) -> int:
    _check_coins(p, q)
    check_number("error", error, 1e-9, 0.5, ends="[)")
    normal_guess = float(ndtri(error)) ** 2 * (p * (1 - p) + q * (1 - q)) / (p - q) ** 2
    if normal_guess > 1e18:
        raise ValueError(f"p = {p} and q = {q} need about {normal_guess:.1g} tosses, and the limit is 1e18")
    too_few, enough = 0, math.ceil(1.25 * normal_guess) + 1
    error += 1e-15  # an error that equals the level exactly must not be lost to rounding
    while error_at(enough) > error:
        too_few, enough = enough, 2 * enough
    while enough - too_few > max(1, precision * enough):
        middle = (too_few + enough) // 2
        too_few, enough = (middle, enough) if error_at(middle) > error else (too_few, middle)
    return enough


def _reach(variance: float) -> float:
    """By Bernstein's inequality, a sum of coin tosses strays this far from its mean with probability below 1e-17."""
    return 9 * math.sqrt(variance) + 30


def _check_coins(p: float, q: float) -> None:
    if not check_number("q", q, 0, 1) < check_number("p", p, 0, 1):
        raise ValueError(f"p must be the better coin, but p = {p} and q = {q}")
