import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import thesislib as tl
from thesislib.experiments.paths import OfflinePath
from thesislib.models.instances.generic import random_episodic, reshuffle


@given(K=st.integers(1, 40), H=st.integers(1, 4), seed=st.integers(0, 99))
def test_each_summary_is_its_sum_written_out(K, H, seed):
    mdp = random_episodic(H, seed=seed)
    path = OfflinePath(tl.lcb_q, mdp, [[0.8, 0.2]] * 3, K, c_b=0.01, seed=seed)
    penalty = 0.01 * path.iota * np.sqrt(H**3 / (path.before(path.N) + 1))
    assert_allclose(
        path.average(path.data.rewards + path.seen(path.ahead(path.V)) - penalty), path.history.q, atol=1e-12
    )

    means = np.einsum("hsat,kht->khsa", mdp.P, path.V[:, 1:])
    assert_allclose(path.mean(path.ahead(path.V)), path.before(means), atol=1e-12)
    missing = np.broadcast_to((path.best.value - path.V)[:, :-1, :, None], path.N.shape)
    by_hand = [sum((missing[k, h] * path.d_star[h]).sum() for k in range(K)) for h in range(H)]
    assert_allclose(path.total(missing), by_hand)
    assert_allclose(path.shortfall, [*by_hand, 0])
    optimal = path.average(path.data.rewards + path.mean(path.ahead(path.V))) + path.inherited
    assert_allclose(optimal, np.where(path.N > 0, path.best.q, 0), atol=1e-12)
    ratio = np.divide(path.d_star, path.d_mu, out=np.zeros_like(path.d_mu), where=path.d_mu > 0)
    assert_allclose(path.reweighted(path.data.rewards), (path.N[-1] * ratio * path.r).sum(axis=(1, 2)))
    policies = path.history.policy
    assert_allclose(path.values_of(policies), [tl.evaluate(mdp, policy) for policy in policies])


def test_reshuffle_has_the_stated_value_and_coverage():
    path = OfflinePath(tl.lcb_q, reshuffle(3, 4), [[0.2, 0.8]] * 4, K=1, c_b=1)
    assert_allclose([path.C_star, path.best.value[0].mean()], [5, 2.25])


def test_a_discounted_model_is_refused():
    with pytest.raises(ValueError, match="gamma = 1"):
        OfflinePath(tl.lcb_q, tl.MDP([[[1.0]]], [[1.0]], gamma=0.5, horizon=2), [0], K=1, c_b=1)
