from itertools import count, permutations

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from thesislib import sample_episodes
from thesislib.learners.subsampling import subsample_episodes, subsample_trajectory
from thesislib.models.episodes import Episodes
from thesislib.models.instances.generic import dense

pytestmark = pytest.mark.coq


def in_coq(tie, data, delta, seed):
    """Coq is given the random orders that the library draws from this seed."""
    rng = np.random.default_rng(seed)
    orders = np.array([rng.permutation(len(data) // 2) for _ in range(data.horizon)])
    return tie("Subsampling")(data.states, data.actions, orders, data.n_states, data.n_actions, delta)


@pytest.mark.parametrize(
    ("H", "S", "A", "K", "delta"), [(1, 1, 2, 801, 0.5), (2, 2, 3, 2000, 0.3), (3, 3, 2, 3001, 0.9)]
)
def test_the_theorems_subsampling_of_episodes_is_the_librarys(tie, H, S, A, K, delta):
    data = sample_episodes(dense(S, A, horizon=H, seed=K), np.full((S, A), 1 / A), K, seed=0)
    counts, _ = in_coq(tie, data, delta, seed=1)
    assert np.any(counts), "where every quota is 0, any two programs agree"
    assert_array_equal(counts, subsample_episodes(data, delta=delta, seed=1))
    assert not np.array_equal(counts, subsample_episodes(data, delta=delta / 2, seed=1))


def test_both_keep_all_of_a_main_half_that_cannot_fill_its_quota(tie):
    states = np.zeros((2000, 2), dtype=int)
    states[50:1000] = 1
    data = Episodes(states, np.zeros((2000, 1), dtype=int), np.zeros((2000, 1)), n_states=2, n_actions=1)
    counts, _ = in_coq(tie, data, 0.5, seed=0)
    assert np.sum(counts) == 50
    assert_array_equal(counts, subsample_episodes(data, delta=0.5))


def test_the_theorems_shuffle_is_uniform(tie):
    _, law = in_coq(tie, sample_episodes(dense(1, 1, horizon=1, seed=0), [0], 2), 0.5, seed=0)
    assert sorted(tuple(order) for _, order in law) == sorted(permutations([1, 2, 3, 4]))
    assert_allclose([weight for weight, _ in law], 1 / 24)


def test_the_theorems_subsampling_of_a_trajectory_is_the_librarys(tie):
    path = sample_episodes(dense(2, 2, gamma=0.5, seed=0), np.tile([0.9, 0.1], (2, 1)), 1, horizon=6001, seed=0)
    states, actions = path.states[0], path.actions[0]
    counts, _ = tie("Trajectory")(states, actions, 2, 2, 0.9, 665)
    assert 0 < np.any(counts, axis=2).sum() < 4
    kept = subsample_trajectory(states, actions, n_states=2, n_actions=2, delta=0.9, t_mix=1)
    assert_array_equal(np.reshape(counts, (4, 2)), kept.toarray())


def test_the_common_threshold_is_the_least_that_suits_every_pair(tie):
    rng = np.random.default_rng(0)
    halves = [rng.choice(3, 200, p=p) for p in ([0.89, 0.1, 0.01], [0.85, 0.06, 0.09])]
    states, actions = np.append(halves, 0), np.zeros(400, dtype=int)
    for k in count(1):
        counts, spare = tie("Trajectory")(states, actions, 3, 1, 0.1, k)
        if np.min(spare) >= 0:
            break
    assert k > 1 and np.any(counts)
    common, each = (
        subsample_trajectory(states, actions, n_states=3, n_actions=1, common_k=flag) for flag in (True, False)
    )
    assert_array_equal(np.reshape(counts, (3, 3)), common.toarray())
    assert common.sum() < each.sum()
