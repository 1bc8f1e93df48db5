import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats

from thesislib.models.alias import alias_table, draw
from thesislib.models.instances.generic import dense, garnet
from thesislib.models.mdp import MDP
from thesislib.models.rows import Rows
from thesislib.models.sampling import sample_counts, sample_episodes
from thesislib.planning.occupancy import occupancy


@settings(deadline=None)
@given(st.lists(st.sampled_from([0, 1e-12, 1, 1, 2, 0.3, 50]), min_size=1, max_size=9).filter(any))
def test_alias_table_holds_the_distribution_exactly(weights):
    p = np.array(weights) / sum(weights)
    table, held = alias_table(Rows.from_dense(p)), np.zeros(len(p))
    kept = table.cutoffs.clip(0, 1)
    np.add.at(held, table.states, kept)
    np.add.at(held, table.states[table.aliases], 1 - kept)
    assert_allclose(held / len(kept), p, atol=1e-14)
    assert p[draw(table, 0, 0.0)] > 0
    assert p[draw(table, 0, 1 - 2**-53)] > 0


@pytest.mark.parametrize("policy_by_step", [False, True])
def test_episodes_follow_the_kernel_and_policy_of_each_step(policy_by_step):
    rng, (H, S, A, K) = np.random.default_rng(0), (3, 4, 2, 100_000)
    P, r = rng.dirichlet(np.ones(S), (H, S, A)), rng.random((H, S, A, S))
    mdp, policy = MDP(P, r, initial=[0.1, 0.2, 0.3, 0.4]), rng.dirichlet(np.ones(A), (H, S) if policy_by_step else S)
    data = sample_episodes(mdp, policy, K, seed=1)
    expected = K * occupancy(mdp, policy)[..., None] * P
    assert stats.chisquare(data.counts().reshape(H, -1), expected.reshape(H, -1), axis=1).pvalue.min() > 1e-4
    assert_array_equal(data.rewards, r[np.arange(H), data.states[:, :-1], data.actions, data.states[:, 1:]])
    assert_array_equal(sample_episodes(mdp, policy, 10, np.random.default_rng(1)).states, data.states[:10])


def test_episodes_of_a_discounted_model_need_a_length():
    mdp = garnet(5, 2, 2, gamma=0.9)
    data = sample_episodes(mdp, [1, 0, 1, 0, 0], 20, horizon=6)
    assert_array_equal(data.rewards, mdp.r[data.states[:, :-1], np.array([1, 0, 1, 0, 0])[data.states[:, :-1]]])
    with pytest.raises(ValueError, match="horizon="):
        sample_episodes(mdp, [0] * 5, 1)


@pytest.mark.parametrize("n", [3, 15, 16, 40, 200, 3000, 10**6, 10**15])
def test_counts_are_binomial_in_every_column(n):
    p, copies = np.array([0.6, 0.02, 0, 0.3, 0.08]), 8000
    counts = sample_counts(MDP(np.tile(p, (5, copies, 1)), np.zeros((5, copies)), gamma=0.5), n, seed=n).reshape(-1, 5)
    assert (counts.sum(axis=1) == n).all()
    assert not counts[:, 2].any()
    for column in np.flatnonzero(p):
        law = stats.binom(n, p[column])
        if n > 10**12:  # older versions of SciPy get so large a binomial wrong by 0.01, and its normal limit is closer
            law = stats.norm(law.mean(), law.std())
        cuts = np.unique(np.floor(law.mean() + law.std() * np.linspace(-3, 3, 19)).clip(0, n - 1))
        observed = np.bincount(np.searchsorted(cuts, counts[:, column]), minlength=len(cuts) + 1)
        assert stats.chisquare(observed, len(counts) * np.diff([0, *law.cdf(cuts), 1])).pvalue > 1e-4


def test_a_rare_outcome_keeps_its_rate_in_a_huge_sample():
    mdp = MDP(np.tile([1 - 1e-17, 1e-17], (2, 5000, 1)), np.zeros((2, 5000)), gamma=0.5)
    assert sample_counts(mdp, 3 * 10**17)[..., 1].mean() == pytest.approx(3, abs=0.1)


def test_counts_respect_sizes_masks_and_seeds():
    mdp = MDP(*dense(3, 2, gamma=0.9).dense(), gamma=0.9, allowed=[[1, 0], [1, 1], [1, 1]])
    n = np.array([[5, 9], [0, 7], [1000, 1]])
    counts = sample_counts(mdp, n, seed=4)
    assert_array_equal(counts.sum(axis=-1), [[5, 0], [0, 7], [1000, 1]])
    assert_array_equal(sample_counts(mdp, n, seed=4, sparse=True).toarray(), counts.reshape(6, 3))
    assert (sample_counts(mdp, n, seed=5) != counts).any()
    for bad, message in [(dict(n=-1), "n is -1"), (dict(n=[1, 2]), "n must be"), (dict(n=1, seed=None), "seed")]:
        with pytest.raises(ValueError, match=message):
            sample_counts(mdp, **bad)
