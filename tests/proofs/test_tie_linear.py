import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from thesislib import LinearMDP, oppq, ppq
from thesislib.learners.oppq import run_rounds
from thesislib.models.instances.linear import grouped

pytestmark = pytest.mark.coq


def counts(model, n, rng):
    """The batch that the library draws from this generator, as a count for each anchor and state."""
    states, shares = model.sample(n, rng)
    return np.rint(n * shares @ np.eye(model.n_states)[states]).astype(int)


def extrapolating(S, gamma):
    """The anchors lie close together, so some weights are negative and the noise is magnified."""
    base = grouped(S, A=2, K=3, gamma=gamma)
    features = base.weights.copy()
    features[:3, 0] = 0.01 * np.eye(3) + 0.99 / 3
    return LinearMDP(features, base.rows, base.r, gamma, base.anchors)


@pytest.mark.parametrize(
    ("model", "phases", "m", "clips"),
    [(grouped(6, gamma=0.8), 12, 50, False), (grouped(20, K=3), 8, 2, False), (extrapolating(8, 0.7), 20, 3, True)],
)
def test_the_theorems_ppq_is_the_librarys(tie, model, phases, m, clips):
    rng = np.random.default_rng(0)
    batches = [counts(model, m, rng) for _ in range(phases)]
    policy, q = tie("PPQ")(model.r, model.weights, model.gamma, batches[::-1])
    fit = ppq(model, model.n_features * phases * m, phases=phases, seed=0)
    values = np.array([model.q(w).max(axis=1) for w in fit.theta[:-1]])
    assert (values.min() < 0 and values.max() > 1 / (1 - model.gamma)) == clips
    assert_allclose(q, fit.q, rtol=0, atol=1e-10)
    assert_array_equal(policy, fit.policy)


@pytest.mark.parametrize(("gamma", "epsilon", "c"), [(0.2, 1.0, 256.0), (0.5, 0.3, 1.0), (0.6, 0.9, 4.0)])
def test_the_theorems_oppq_is_the_librarys(tie, gamma, epsilon, c):
    model, rng = grouped(4, A=2, K=2, gamma=gamma), np.random.default_rng(0)
    fit = oppq(model, epsilon, 0.1, c=c, seed=0)
    sizes = fit.schedule
    data = [
        [counts(model, sizes.m, rng), [counts(model, sizes.m1, rng) for _ in range(sizes.steps)][::-1]]
        for _ in range(sizes.rounds)
    ]
    policy, q, asked = tie("OPPQ")(model.r, model.weights, gamma, data[::-1], list(sizes), epsilon, 0.1, c)
    assert fit.theta.any(), "where the margins zero every vector, any two programs agree"
    assert_allclose(q, fit.q, rtol=0, atol=1e-10)
    assert_array_equal(policy, fit.policy)
    assert_allclose(sizes, [*np.ceil(asked[:4]), asked[4]], rtol=1e-12)
    wider = run_rounds(model, sizes._replace(iota=1.1 * sizes.iota), np.random.default_rng(0))
    assert np.abs(q - wider.q).max() > 1e-4
