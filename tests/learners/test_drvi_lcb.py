"""DRVI-LCB against plain transcriptions of its formulas."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.sparse import csr_array

from thesislib.learners.drvi_lcb import drvi_lcb
from thesislib.models.balls import KL, TV, worst_cases

SEEDS, RADII, CONSTANTS = st.integers(0, 2**32), st.sampled_from([0.01, 0.3, 5]), st.sampled_from([0, 1e-3, 0.03, 1])


def random_data(seed, steps=()):
    rng = np.random.default_rng(seed)
    S, A = rng.integers(1, 5, 2)
    counts = rng.integers(1, 3000, (*steps, S, A, S)) * (rng.random((*steps, S, A, S)) < 0.6)
    return counts, rng.random((*steps, S, A))


def frequencies_and_rarest(counts):
    visits = counts.sum(axis=-1, keepdims=True)
    return counts / np.maximum(visits, 1), np.where(counts > 0, counts, np.inf).min(axis=-1), visits[..., 0] > 0


@settings(max_examples=60, deadline=None)
@given(SEEDS, RADII, CONSTANTS)
def test_algorithm_13_follows_the_printed_formulas(seed, sigma, c_b):
    H, K, delta = 3, 5000, 0.05
    counts, r = random_data(seed, (H,))
    P, m, seen = frequencies_and_rarest(counts)
    S = r.shape[1]
    b = np.where(seen, np.minimum(c_b * H / sigma * np.sqrt(math.log(K * H * S / delta) / m), H), H)
    fit, v = drvi_lcb(counts, r, sigma=sigma, c_b=c_b, delta=delta, episodes=K), np.zeros(S)
    for h in reversed(range(H)):
        q = np.maximum(r[h] + worst_cases(KL(sigma), P[h], v) - b[h], 0)
        v = q.max(axis=1)
        assert_allclose(fit.q[h], q, atol=1e-12)
        assert_allclose(fit.value[h], v, atol=1e-12)
    assert_allclose(fit.penalty, b)
    assert not fit.q[~seen].any()
    sparse = drvi_lcb(csr_array(counts.reshape(-1, S)), r, ball=KL(sigma), c_b=c_b, delta=delta, episodes=K)
    assert_array_equal(sparse.q, fit.q)


@settings(max_examples=80, deadline=None)
@given(SEEDS, RADII, CONSTANTS, st.sampled_from([0, 0.3, 0.8]), st.sampled_from([None, 1, 2, 7, 200]))
def test_algorithm_14_returns_the_printed_iterate(seed, sigma, c_b, gamma, iterations):
    counts, r = random_data(seed)
    P, m, seen = frequencies_and_rarest(counts)
    N, S, horizon = max(float(counts.sum()), 1), len(r), 1 / (1 - gamma)
    root = c_b * horizon / sigma * np.sqrt(math.log(2 * (1 + sigma) * N**3 * S * horizon / 0.1) / m)
    b = np.where(seen, np.minimum(root + 4 * horizon / (sigma * N), horizon), horizon) + 2 / (sigma * N)
    enough = max(math.ceil(math.log(sigma * N * horizon) / math.log(1 / gamma)), 1) if gamma else 1
    q = np.zeros_like(r)
    for _ in range(iterations or enough):
        q = np.maximum(r + gamma * worst_cases(KL(sigma), P, q.max(axis=1)) - b, 0)
    fit = drvi_lcb(counts, r, sigma=sigma, c_b=c_b, gamma=gamma, iterations=iterations)
    assert_allclose(fit.penalty, b)
    assert_allclose(fit.q, q, atol=1e-12)
    assert_array_equal(fit.value, fit.q.max(axis=1))


@pytest.mark.parametrize("n", [10**12, 4 * 10**18])
def test_huge_counts_do_not_overflow(n):
    counts = np.full((2, 2, 2), n, dtype=np.int64)
    fit = drvi_lcb(counts, [[1, 0], [1, 0]], sigma=1, c_b=1, gamma=0.9)
    b = 10 * math.sqrt(math.log(4 * (8 * n) ** 3 * 200) / n) + 42 / (8 * n)
    assert_allclose(fit.penalty, b, rtol=1e-12)
    assert_allclose(fit.value, 10 * (1 - b), rtol=1e-12)
    steps = drvi_lcb(counts[None], [[1, 0], [1, 0]], sigma=1, c_b=1, episodes=2**63 - 1)
    assert_allclose(steps.penalty, math.sqrt(math.log(2**63 * 20) / n), rtol=1e-12)


@settings(max_examples=30, deadline=None)
@given(SEEDS, CONSTANTS, st.booleans())
def test_a_pair_that_is_not_allowed_is_never_chosen_and_leaves_the_other_penalties_alone(seed, c_b, discounted):
    counts, r = random_data(seed, () if discounted else (3,))
    scores = np.random.default_rng(seed + 1).random(r.shape[-2:])
    allowed = scores >= np.minimum(scores.max(axis=1, keepdims=True), 0.5)
    options = dict(sigma=0.3, c_b=c_b, **(dict(gamma=0.8) if discounted else dict(episodes=5000)))
    fit = drvi_lcb(counts, r, allowed=allowed, **options)
    assert allowed[np.arange(len(allowed)), fit.policy].all()
    assert np.isneginf(fit.q[..., ~allowed]).all()
    assert_array_equal(fit.penalty[..., allowed], drvi_lcb(counts, r, **options).penalty[..., allowed])
    if not discounted:  # with a discount, dropping counts would change N
        assert_allclose(fit.q[..., allowed], drvi_lcb(counts * allowed[..., None], r, **options).q[..., allowed])


def test_a_pair_whose_penalty_exceeds_its_reward_still_counts_for_where_it_leads():
    counts = np.zeros((2, 3, 1, 3))
    counts[..., 2] = 10**4  # every state leads to the only one that pays
    fit = drvi_lcb(counts, [[0], [0], [1]], sigma=1, c_b=8, episodes=10**4)
    b = 16 * math.sqrt(math.log(6e5) / 10**4)
    assert 0.5 < b < 1
    assert_allclose(fit.value[0], [0, 0, 2 - 2 * b])
    assert_allclose(drvi_lcb(counts, [[0], [0], [1]], sigma=2, c_b=8, episodes=10**4).value[0, 0], 1 - b)


def test_no_data_gives_zero():
    assert not drvi_lcb(np.zeros((2, 2, 2)), np.ones((2, 2)), sigma=1, c_b=0, gamma=0.9).q.any()
    assert not drvi_lcb(np.zeros((3, 2, 2, 2)), np.ones((2, 2)), sigma=1, c_b=0, episodes=1).q.any()


@pytest.mark.parametrize(
    ("steps", "options", "message"),
    [
        ((), dict(sigma=0, gamma=0.9), "sigma must be"),
        ((), dict(sigma=None, gamma=0.9), "give either ball"),
        ((), dict(ball=KL(1), gamma=0.9), "give either ball"),
        ((), dict(sigma=None, ball=TV(0.1), gamma=0.9), "ball must be KL"),
        ((), dict(c_b=-1, gamma=0.9), "c_b must be"),
        ((), dict(gamma=1), "gamma must be"),
        ((), dict(episodes=5), "no steps"),
        ((), dict(gamma=0.9, episodes=5), "episodes is for counts with steps"),
        ((2,), {}, "give episodes"),
        ((2,), dict(episodes=0), "episodes must be"),
        ((2,), dict(episodes=5, iterations=3), "iterations needs gamma"),
        ((2,), dict(gamma=0.9), "must not have steps"),
    ],
)
def test_bad_input_is_named(steps, options, message):
    with pytest.raises(ValueError, match=message):
        drvi_lcb(*random_data(0, steps), **{"sigma": 1, "c_b": 1, **options})
