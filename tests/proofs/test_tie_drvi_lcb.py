import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from thesislib import drvi_lcb

pytestmark = pytest.mark.coq


def sparse_data(H, S, A):
    """Rows miss some next states, and the first pair of each step is unvisited."""
    rng = np.random.default_rng([H, S, A])
    counts = rng.multinomial(rng.integers(20, 120, (H, S, A)), rng.dirichlet(np.full(S, 0.5), (H, S, A)))
    counts[:, 0, 0] = 0
    return counts, rng.random((H, S, A))


@pytest.mark.parametrize(
    ("H", "S", "A", "sigma", "c_b"),
    [(1, 1, 2, 5.0, 4.0), (4, 5, 3, 0.01, 1e-4), (5, 4, 2, 0.5, 0.01), (3, 4, 3, 3.0, 0.1)],
)
def test_theorem_14s_algorithm_is_the_librarys(tie, H, S, A, sigma, c_b):
    counts, r = sparse_data(H, S, A)
    policy, q = tie("RobustOffline")(counts, r, sigma, c_b, 0.1, 2000)
    fit, other = (drvi_lcb(counts, r, sigma=sigma, c_b=c_b, episodes=K) for K in (2000, 1000))
    assert fit.q.any(), "where the penalty zeroes every Q, any two programs agree"
    assert_allclose(q, fit.q, rtol=0, atol=1e-9)
    assert_array_equal(policy, fit.policy)
    assert np.abs(q - other.q).max() > 1e-4


@pytest.mark.parametrize(
    ("S", "A", "sigma", "c_b", "gamma", "sweeps"),
    [(1, 2, 20.0, 4.0, 0.0, 1), (5, 3, 0.1, 1e-4, 0.8, 12), (4, 2, 0.5, 0.003, 0.9, 3), (4, 3, 3.0, 0.05, 0.5, 8)],
)
def test_theorem_16s_algorithm_is_the_librarys(tie, S, A, sigma, c_b, gamma, sweeps):
    counts, r = sparse_data(1, S, A)
    (policy,), (q,) = tie("RobustOffline")(counts, r, sigma, c_b, 0.1, int(counts.sum()), gamma, sweeps)
    fit, other = (
        drvi_lcb(counts[0], r[0], sigma=sigma, c_b=c_b, delta=delta, gamma=gamma, iterations=sweeps)
        for delta in (0.1, 0.01)
    )
    assert fit.q.any()
    assert_allclose(q, fit.q, rtol=0, atol=1e-9)
    assert_array_equal(policy, fit.policy)
    assert np.abs(q - other.q).max() > 1e-4
