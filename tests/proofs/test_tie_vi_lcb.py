import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from thesislib import vi_lcb

pytestmark = pytest.mark.coq


def random_data(H, S, A, visits):
    """A tenth of the pairs are unvisited."""
    rng = np.random.default_rng([H, S, A])
    n = rng.integers(1, 2 * visits, (H, S, A)) * (rng.random((H, S, A)) > 0.1)
    return rng.multinomial(n, rng.dirichlet(np.ones(S), (H, S, A))), rng.random((H, S, A))


@pytest.mark.parametrize(
    ("H", "S", "A", "visits", "c_b"),
    [(1, 1, 2, 50, 0.1), (5, 10, 3, 100, 0.0), (5, 15, 3, 100, 0.5), (10, 8, 4, 200, 0.05), (3, 6, 2, 5000, 16.0)],
)
def test_the_theorems_algorithm_is_the_librarys(tie, H, S, A, visits, c_b):
    counts, r = random_data(H, S, A, visits)
    policy, q = tie("VILCB")(counts, r, c_b, 0.1)
    fit = vi_lcb(counts, r, c_b=c_b, delta=0.1)
    assert fit.q.any(), "where the penalty zeroes every Q, any two programs agree"
    assert_allclose(q, fit.q, rtol=0, atol=1e-10)
    assert_array_equal(policy, fit.policy)


def test_the_comparison_sees_a_logarithm_that_lacks_the_horizon(tie):
    counts, r = random_data(5, 4, 2, 500)
    _, q = tie("VILCB")(counts, r, 0.5, 0.1)
    assert np.abs(q - vi_lcb(counts, r, c_b=0.5, delta=0.1 * 5).q).max() > 1e-3


def test_a_run_that_leaves_the_domain_of_the_logarithm_fails(tie):
    with pytest.raises(AssertionError, match="ln of a number that is not positive"):
        tie("VILCB")([[[[0]]]], [[[0.5]]], 1.0, 0.1)


@pytest.mark.parametrize(
    ("S", "A", "visits", "gamma", "c_b", "sweeps"),
    [(1, 2, 50, 0.5, 0.1, 5), (8, 3, 100, 0.9, 0.01, 30), (6, 2, 200, 0.7, 0.3, 3), (2, 2, 20_000, 0.5, 144.0, 4)],
)
def test_the_discounted_theorems_algorithm_is_the_librarys(tie, S, A, visits, gamma, c_b, sweeps):
    (counts,), (r,) = random_data(1, S, A, visits)
    policy, q = tie("DiscountedVILCB")(counts, r, gamma, c_b, 0.1, sweeps)
    fit = vi_lcb(counts, r, gamma=gamma, c_b=c_b, delta=0.1, iterations=sweeps)
    assert fit.q.any()
    assert_allclose(q, fit.q, rtol=0, atol=1e-10)
    assert_array_equal(policy, fit.policy)
    assert np.abs(q - vi_lcb(counts, r, gamma=gamma, c_b=c_b, delta=0.2, iterations=sweeps).q).max() > 1e-4
