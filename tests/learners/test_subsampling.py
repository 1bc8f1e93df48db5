import itertools
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

import thesislib as tl
from thesislib.learners.subsampling import episodic_quota, markov_quota, subsample_episodes, subsample_trajectory
from thesislib.models.instances.generic import dense


@given(st.integers(0, 1000), st.sampled_from([1, 101, 9001]))
def test_each_state_keeps_its_quota_of_the_main_half(seed, K):
    data = tl.sample_episodes(dense(3, 2, horizon=2, seed=seed), np.full((3, 2), 0.5), K, seed=seed)
    kept, main = subsample_episodes(data, delta=0.2, seed=seed), data[: K // 2].counts()
    aux = data[K // 2 : K // 2 * 2].visits().sum(axis=-1)
    quota = np.floor(np.maximum(aux - 10 * np.sqrt(aux * math.log(6 / 0.2)), 0))
    assert_array_equal(kept.sum(axis=(2, 3)), np.minimum(quota, main.sum(axis=(2, 3))))
    assert (kept <= main).all()


def test_the_kept_episodes_are_drawn_at_random():
    actions = (np.arange(2000) % 1000 >= 500)[:, None].astype(int)
    data = tl.Episodes(np.zeros((2000, 2)), actions, np.zeros((2000, 1)), n_states=1, n_actions=2)
    kept = subsample_episodes(data, seed=1).ravel()
    assert kept.sum() == episodic_quota(1000, math.log(10))
    assert abs(kept[0] - kept[1]) < 80  # five standard deviations; the first episodes would give 480
    assert_array_equal(subsample_episodes(data, seed=1).ravel(), kept)


@given(st.integers(0, 40), st.integers(0, 120), st.floats(0.5, 30))
def test_an_unknown_mixing_time_takes_the_least_k_that_fits(main, aux, log_term):
    quotas = (aux // 3 * (aux > k * log_term) for k in itertools.count(1))
    assert markov_quota(main, aux, log_term, None) == next(quota for quota in quotas if quota <= main)


@given(st.lists(st.tuples(st.integers(0, 40), st.integers(0, 120)), min_size=1), st.sampled_from([0.5, 2.7183, 30]))
def test_a_common_k_is_the_least_that_fits_every_pair(visits, log_term):
    main, aux = np.transpose(visits)
    quotas = (aux / 3 * (aux > k * log_term) for k in itertools.count(1))
    least = next(quota for quota in quotas if (quota <= main).all())
    assert_array_equal(markov_quota(main, aux, log_term, None, common_k=True), np.floor(least))


def test_a_known_mixing_time_sets_the_threshold():
    assert markov_quota([0, 0], [3990, 3991], 2, t_mix=3).tolist() == [0, 1330]


@given(st.integers(0, 1000), st.integers(0, 301))
def test_a_trajectory_keeps_the_first_transitions_of_each_pair(seed, T):
    rng = np.random.default_rng(seed)
    states, actions = rng.integers(3, size=T + 1), rng.integers(2, size=T)
    pairs, expected = 2 * states[:-1] + actions, np.zeros((6, 3), int)
    for pair in range(6):
        times = np.flatnonzero(pairs[: T // 2] == pair)
        quota = markov_quota(len(times), (pairs[T // 2 : T // 2 * 2] == pair).sum(), math.log(60), None)
        expected[pair] = np.bincount(states[times[:quota] + 1], minlength=3)
    assert_array_equal(subsample_trajectory(states, actions, n_states=3, n_actions=2).toarray(), expected)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (dict(states=[0, 2]), r"states\[1\]"),
        (dict(states=[0]), "states"),
        (dict(t_mix=0), "t_mix"),
        (dict(delta=1), "delta"),
    ],
)
def test_a_bad_trajectory_is_named(change, message):
    with pytest.raises(ValueError, match=message):
        subsample_trajectory(**dict(states=[0, 1], actions=[0], n_states=2, n_actions=1) | change)


def test_counts_are_not_taken_for_episodes():
    with pytest.raises(ValueError, match="must be Episodes"):
        subsample_episodes(np.ones((1, 1, 1, 1)))
