import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from thesislib import TV, ChiSquare, drvi

pytestmark = pytest.mark.coq
BALLS = (TV, ChiSquare)


def random_data(S, A, N):
    """Most rows miss some state, where the two balls differ most."""
    rng = np.random.default_rng([S, A, N])
    return rng.multinomial(N, rng.dirichlet(np.full(S, 0.4), (S, A))), rng.random((S, A))


@pytest.mark.parametrize("ball", BALLS)
@pytest.mark.parametrize(
    ("S", "A", "N", "gamma", "sigma", "sweeps"),
    [(1, 2, 1, 0.5, 0.3, 1), (6, 3, 40, 0.9, 0.03, 25), (8, 2, 20, 0.99, 0.3, 10), (5, 4, 60, 0.25, 3.1, 5)],
)
def test_the_theorems_algorithm_is_the_librarys(tie, ball, S, A, N, gamma, sigma, sweeps):
    counts, r = random_data(S, A, N)
    policy, q = tie("DRVI")(counts, r, gamma, sigma, sweeps, BALLS.index(ball))
    fit = drvi(counts, r, gamma=gamma, ball=ball(sigma), iterations=sweeps)
    assert_allclose(q, fit.q, rtol=0, atol=1e-10)
    assert_array_equal(policy, fit.policy)


@pytest.mark.parametrize("ball", BALLS)
@pytest.mark.parametrize(("sigma", "sweeps"), [(0.05, 10), (0.1, 11)])
def test_the_comparison_sees_half_the_radius_and_one_more_sweep(tie, ball, sigma, sweeps):
    counts, r = random_data(5, 2, 30)
    _, q = tie("DRVI")(counts, r, 0.9, 0.1, 10, BALLS.index(ball))
    assert np.abs(q - drvi(counts, r, gamma=0.9, ball=ball(sigma), iterations=sweeps).q).max() > 1e-3
