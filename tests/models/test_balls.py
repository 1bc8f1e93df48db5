"""Each ball against an independent solver, in exact or 60-digit arithmetic."""

from fractions import Fraction

import mpmath
import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.optimize import linprog
from scipy.special import rel_entr

from thesislib.models.balls import KL, TV, ChiSquare, worst_cases
from thesislib.models.rows import Rows

BALLS = [TV, ChiSquare, KL]
WEIGHTS = st.sampled_from([0, 0, 1e-300, 1e-30, 1e-9, 1, 1, 2]) | st.floats(0.01, 1)
VALUES = st.sampled_from([0, 1e-200, 1e-13, 1, 1, 1 + 2**-52, -3]) | st.floats(-100, 100)
RADII = st.sampled_from([0, 1e-40, 1e-20, 1e-12, 1e-6, 0.5, 1, 30, 600, 1e12]) | st.floats(1e-3, 3)


@st.composite
def rows(draw):
    pairs = draw(st.lists(st.tuples(WEIGHTS, VALUES), min_size=1, max_size=8).filter(lambda x: max(x)[0] > 1e-3))
    weights, v = np.array(pairs, dtype=float).T
    return weights / weights.sum(), v


def exact_tv(p, v, sigma):
    total, left, value = sum(map(Fraction, p)), max(1 - Fraction(sigma), 0), Fraction(min(v))
    for x, w in sorted(zip(v, p)):
        kept = min(Fraction(w) / total, left)
        value, left = value + kept * (Fraction(x) - Fraction(min(v))), left - kept
    return float(value)


def on_support(p, v):
    total = mpmath.fsum(p)
    return [(mpmath.mpf(w) / total, mpmath.mpf(x)) for w, x in zip(p, v) if w > 0]


def precise_chi_square(p, v, sigma):
    """The best feasible candidate over every set of lowest states: a primal solution, unlike the library's search."""
    with mpmath.workdps(700):
        row, candidates = sorted(on_support(p, v), key=lambda entry: entry[1]), []
        for n in range(1, len(row) + 1):
            mass, rest = mpmath.fsum(w for w, _ in row[:n]), mpmath.fsum(w for w, _ in row[n:])
            mean = mpmath.fsum(w * x for w, x in row[:n]) / mass
            variance, c = mpmath.fsum(w * (x - mean) ** 2 for w, x in row[:n]) / mass, sigma * mass - rest
            if c >= 0 and (row[0][1] == row[n - 1][1] or (row[n - 1][1] - mean) ** 2 * c <= variance):
                candidates.append(mean - mpmath.sqrt(c * variance))
        return float(min(candidates))


def precise_kl(p, v, sigma):
    """Bisection on the logarithm of the tilt, at 60 digits."""
    with mpmath.workdps(60):
        row = on_support(p, v)
        low = min(x for _, x in row)
        spread = max(x for _, x in row) - low
        if sigma == 0 or spread == 0:
            return float(mpmath.fsum(w * x for w, x in row))
        below, above = mpmath.mpf(-60), mpmath.mpf(60)
        for _ in range(64):
            middle = (below + above) / 2
            beta = mpmath.exp(middle) / spread
            tilted = [w * mpmath.exp(-beta * (x - low)) for w, x in row]
            z = mpmath.fsum(tilted)
            mean = mpmath.fsum(t * (x - low) for t, (_, x) in zip(tilted, row)) / z
            below, above = (below, middle) if -beta * mean - mpmath.log(z) > sigma else (middle, above)
        return float(low + mean)


@pytest.mark.parametrize(("ball", "oracle"), [(TV, exact_tv), (ChiSquare, precise_chi_square), (KL, precise_kl)])
@settings(max_examples=120, deadline=None)
@given(rows(), RADII)
def test_value_matches_high_precision(ball, oracle, row, sigma):
    p, v = row
    expected, tolerance = oracle(p, v, sigma), 1e-12 * np.abs(v).max() + 1e-290
    assert ball(sigma).worst_case(p, v) == pytest.approx(expected, abs=tolerance, rel=0)
    assert worst_cases(ball(sigma), p, v) == pytest.approx(expected, abs=tolerance, rel=0)


@pytest.mark.parametrize("ball", BALLS)
@settings(max_examples=100, deadline=None)
@given(rows(), RADII)
@example((np.array([2e-301, 0.2, 0.4, 0.4]), np.array([-6.0, 0, 0, 1])), 30)
def test_worst_row_is_in_the_ball_and_attains_the_value(ball, row, sigma):
    p, v = row
    q = ball(sigma).worst_row(p, v)
    assert q.min() >= 0
    assert q.sum() == pytest.approx(1, abs=1e-12)
    assert q @ v == pytest.approx(ball(sigma).worst_case(p, v), abs=1e-9)
    if ball is TV:
        distance = np.abs(q - p).sum() / 2
    else:
        assert not q[p == 0].any()
        distance = rel_entr(q, p).sum() if ball is KL else ((q - p)[p > 0] ** 2 / p[p > 0]).sum()
    assert distance <= sigma * (1 + 1e-9) + 1e-9


@pytest.mark.parametrize("sigma", [0.01, 0.3, 0.99])
def test_tv_matches_a_linear_programme_on_a_long_row(sigma):
    rng, S = np.random.default_rng(0), 60
    p, v = rng.dirichlet(np.ones(S)), rng.integers(-9, 9, S).astype(float)
    moved = linprog(np.r_[v, -v], [np.ones(2 * S)], [2 * sigma], [np.r_[np.ones(S), -np.ones(S)]], [0],
                    [(0, None)] * S + [(0, w) for w in p])  # fmt: skip
    assert TV(sigma).worst_case(p, v) == pytest.approx(p @ v + moved.fun, abs=1e-9)


def test_chi_square_optimum_can_lie_between_entries():
    assert ChiSquare(1).worst_case([1 / 3] * 3, [0, 1, 2]) == pytest.approx(0.5 - 12**-0.5, abs=1e-15)


@pytest.mark.parametrize(
    ("p", "v", "sigma", "multiplier"),
    [
        ([0.4, 0.6], [0, 1], 0.1, 1.106495854248336),
        ([0.2, 0.3, 0.5], [0, 1, 3], 0.5, 1.061895483493844),
        ([0.2, 0.3, 0.5], [1, 1, 3], 0.5, 0.670411754863665),
        ([0.2, 0.3, 0.5], [1, 1, 3], 0.7, 0),
        ([0, 0.5, 0.5], [-9, 1, 2], 50, 0),
        ([0.5, 0.5], [0, 1], 1e-20, 3.5355339059e9),
        ([1e-300, 1], [0, 1], 100, 0.001451370170662),
        ([0.5, 0.5], [0, 1], 0, np.inf),
    ],
)
def test_kl_corner_cases(p, v, sigma, multiplier):
    assert KL(sigma).worst_case(p, v) == pytest.approx(precise_kl(p, v, sigma), abs=1e-14)
    assert KL(sigma).multiplier(p, v) == pytest.approx(multiplier, rel=1e-10)


@pytest.mark.parametrize("offset", [-1e-16, -1e-12, -1e-6, 1e-16])
def test_kl_where_the_multiplier_vanishes(offset):
    p, v, sigma = [0.25, 0.5, 0.25], [0, 1e-9, 1], np.log(4) + offset
    assert KL(sigma).worst_case(p, v) == pytest.approx(precise_kl(p, v, sigma), abs=1e-14)


@pytest.mark.parametrize("ball", BALLS)
def test_whole_kernel_equals_row_by_row_and_a_subclass_is_obeyed(ball):
    class Cautious(ball):
        def worst_case(self, p, v):
            return (super().worst_case(p, v) + v.min()) / 2

    rng = np.random.default_rng(1)
    P, v = rng.multinomial(4, np.ones(6) / 6, (6, 2)) / 4, rng.normal(size=6)
    expected = np.array([[ball(0.2).worst_case(p, v) for p in pair] for pair in P])
    assert_allclose(worst_cases(Cautious(0.2), P, v), (expected + v.min()) / 2, atol=1e-14)
    P[0, 0] = expected[0, 0] = 0
    assert_allclose(worst_cases(ball(0.2), P, v), expected, atol=1e-14)
    assert_allclose(Cautious(0.2).worst_row(P[1, 0], v), ball(0.2).worst_row(P[1, 0], v))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: TV(-0.1), "sigma.*-0.1"),
        (lambda: KL(np.nan), "sigma.*nan"),
        (lambda: KL(1).worst_case([0.5, 0.6], [0, 1]), "sum of p is 1.1"),
        (lambda: KL(1).worst_case([1.5, -0.5], [0, 1]), r"p\[1\] is -0.5"),
        (lambda: TV(1).worst_case([0.5, 0.5], [0, 1, 2]), r"v must have shape \(2,\)"),
        (lambda: TV(1).worst_case([0.5, 0.5], [0, np.inf]), r"v\[1\] is inf"),
        (lambda: worst_cases(TV(1), [[1, 0], [0.5, 0]], [0, 1]), r"sum of P\[1\] is 0.5"),
        (lambda: worst_cases(TV(1), Rows.from_dense(np.eye(3)), [0, 1]), "v has 2 entries"),
        (lambda: worst_cases(TV, np.eye(2), [0, 1]), "ball must be"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.parametrize(("ball", "oracle"), [(TV, exact_tv), (KL, precise_kl)])
@settings(max_examples=30, deadline=None)
@given(st.lists(rows(), min_size=6, max_size=8), RADII)
def test_long_rows_match_high_precision(ball, oracle, parts, sigma):
    p, v = np.concatenate(parts, axis=1)
    p /= p.sum()
    tolerance = 1e-14 * np.abs(v).max() + 1e-290
    assert worst_cases(ball(sigma), p, v) == pytest.approx(oracle(p, v, sigma), abs=tolerance, rel=0)


@pytest.mark.parametrize("ball", [TV(0.2), ChiSquare(0.2), KL(0.2)])
def test_dense_rows_with_and_without_zeros_equal_their_compressed_form(ball):
    rng = np.random.default_rng(0)
    weights, v = rng.random((6, 40)), rng.integers(-5, 5, 40) / 3  # with ties
    weights[::2, v == v.min()] = 0
    P = weights / weights.sum(axis=1, keepdims=True)
    assert_allclose(worst_cases(ball, Rows.viewing(P), v), worst_cases(ball, P, v), rtol=0, atol=1e-13)
