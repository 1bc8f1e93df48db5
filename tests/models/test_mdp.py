import copy
import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse

from thesislib.models.episodes import Episodes
from thesislib.models.mdp import MDP

P = np.array([[[0.25, 0.75], [1, 0], [0, 1]], [[0.5, 0.5], [0, 1], [1, 0]]])
R = np.arange(6.0).reshape(2, 3)


def changed(array, index, value):
    array = np.array(array)
    array[index] = value
    return array


def as_sparse(array):
    return sparse.csr_array(array.reshape(-1, array.shape[-1]))


@pytest.mark.parametrize("form", [np.array, as_sparse])
def test_reward_on_the_transition_is_weighted_and_kept(form):
    mdp = MDP(form(P), form(np.arange(12.0).reshape(2, 3, 2)), gamma=0.5)
    assert_allclose(mdp.r, [[0.75, 2, 5], [6.5, 9, 10]])
    assert_array_equal(mdp.transition_rewards, [0, 1, 2, 5, 6, 7, 9, 10])
    assert_array_equal(mdp.dense()[0], P)


def test_repeated_sparse_entries_add_up_and_the_input_is_left_alone():
    given = sparse.csr_array(([0.5, 0.25, 0.25, 1], [1, 0, 1, 1], [0, 3, 4]), (2, 2))
    assert_array_equal(MDP(given, [[0], [0]], gamma=0.5).dense()[0][:, 0], [[0.25, 0.75], [0, 1]])
    assert given.nnz == 4


@pytest.mark.parametrize("form", [np.array, as_sparse])
def test_later_edits_do_not_reach_the_model(form):
    kernel, rewards = form(P), R.copy()
    mdp = MDP(kernel, rewards, gamma=0.5)
    kernel *= 0
    rewards *= 0
    assert_array_equal(mdp.dense()[0], P)
    assert_array_equal(pickle.loads(pickle.dumps(mdp)).r, R)
    with pytest.raises(ValueError, match="read-only"):
        mdp.r[0, 0] = 1
    with pytest.raises(AttributeError, match="new MDP"):
        mdp.n_states = 5


def test_steps_give_the_horizon_and_forbidden_pairs_are_ignored():
    allowed = changed(np.ones((2, 3), bool), (1, 2), False)
    mdp = MDP(np.stack([changed(P, (1, 2), 0)] * 4), changed(R, (1, 2), -np.inf), initial=1, allowed=allowed)
    assert (mdp.horizon, mdp.gamma, mdp.r.shape, mdp.r[3, 1, 2]) == (4, 1, (4, 2, 3), 0)
    assert_array_equal(mdp.initial, [0, 1])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (dict(P=changed(P, (1, 2, 1), 0.6)), "state 1, action 2 sums to 1.6"),
        (dict(P=as_sparse(changed(P, (1, 0), 0))), "state 1, action 0 sums to 0.*allowed="),
        (dict(P=changed(P, (0, 1), [1.5, -0.5])), "state 0, action 1, next state 1 is -0.5"),
        (dict(P=as_sparse(changed(P, (1, 1, 0), np.nan))), "state 1, action 1, next state 0 is nan"),
        (dict(P=np.stack([P, changed(P, (0, 2, 0), np.inf)])), "step 1, state 0, action 2, next state 0 is inf"),
        (dict(P=P.transpose(1, 0, 2)), r"\(S, A, S\).*\(3, 2, 2\)"),
        (dict(P=[[[1], [0.5, 0.5]]]), "P must be a rectangular array"),
        (dict(P=sparse.eye_array(3, 2)), r"\(S\*A, S\).*\(3, 2\)"),
        (dict(P=sparse.csr_array((np.ones(6), [0, 1, 0, 7, 0, 1], np.arange(7)), (6, 2))), r"P.indices\[3\] is 7"),
        (dict(P=sparse.csc_array((np.ones(2), [0, -9], np.arange(3)), (6, 2))), r"P.indices\[1\] is -9"),
        (dict(P=sparse.csr_array((np.ones(6), [0, 1, 0, 2**32, 0, 1], np.arange(7)), (6, 2))), "is 4294967296"),
        (dict(r=changed(R, (1, 2), -np.inf), costs=True), "r at state 1, action 2 is -inf"),
        (dict(P=sparse.bsr_array((np.ones((6, 1, 1)), [0, 1, 0, 7, 0, 1], np.arange(7)), (6, 2))), r"\[3\] is 7"),
        (dict(r=np.ma.masked_equal(R, 4)), "r has masked entries"),
        (dict(P=[sparse.csr_array(P[:, a]) for a in range(3)]), "P must be one matrix"),
        (dict(P=as_sparse(P), r=R.ravel()), r"r must have shape \(2, 3\) or \(6, 2\) or \(8,\) to match P"),
        (dict(r=sparse.csr_array(([1.0], [7], [0, 1, 1]), (2, 3))), r"r.indices\[0\] is 7"),
        (dict(r=R.T), r"r must have shape \(2, 3\).*not \(3, 2\)"),
        (dict(r=changed(R, (1, 2), np.nan)), "r at state 1, action 2 is nan"),
        (dict(r=changed(P, (1, 0, 1), np.inf)), "r at state 1, action 0, next state 1 is inf"),
        (dict(gamma=1.01), r"gamma.*\[0, 1\].*1.01"),
        (dict(gamma=None), "gamma, horizon or both"),
        (dict(horizon=2.5), "horizon.*2.5"),
        (dict(P=np.stack([P, P]), horizon=3), "horizon is 3, but P has 2 steps"),
        (dict(allowed=[[1, 0, 0], [0, 0, 0]]), "state 1 with no action"),
        (dict(initial=2), "initial is 2"),
        (dict(initial=[0.5, 0.6]), "sum of initial is 1.1"),
    ],
)
def test_bad_model_is_named(arguments, message):
    with pytest.raises(ValueError, match=message):
        MDP(**dict(P=P, r=R, gamma=0.9) | arguments)


@pytest.mark.parametrize(
    ("policy", "message"),
    [
        ([0, 3], r"policy\[1\] is 3"),
        ([-1, 0], r"policy\[0\] is -1"),
        ([0, 2], r"policy\[1\] is 2, but it must be an allowed action"),
        ([0.0, 1.0], r"actions \(ints\)"),
        ([[1.0, 0, 0], [0.5, 0.4, 0]], r"sum of policy\[1\] is 0.9"),
        ([[1.0, 0, 0], [0.5, 0, 0.5]], r"policy\[1, 2\] is 0.5.*not allowed"),
    ],
)
def test_bad_policy_is_named(policy, message):
    with pytest.raises(ValueError, match=message):
        MDP(P, R, gamma=0.9, allowed=[[1, 1, 1], [1, 1, 0]]).check_policy(policy)


def test_episodes_count_each_step_apart():
    data = Episodes([[0, 2, 1], [0, 2, 2]], [[1, 0], [1, 0]], np.zeros((2, 2)), n_states=3, n_actions=2)
    counts = data.counts()
    assert {tuple(i): counts[tuple(i)] for i in np.argwhere(counts)} == {
        (0, 0, 1, 2): 2,
        (1, 2, 0, 1): 1,
        (1, 2, 0, 2): 1,
    }
    assert_array_equal(data.visits(), counts.sum(axis=-1))
    assert_array_equal(data[1:].states, [[0, 2, 2]])


@pytest.mark.parametrize(
    ("states", "actions", "rewards", "message"),
    [
        ([[0, 3]], [[0]], [[0]], r"states\[0, 1\] is 3"),
        ([[0, 0.5]], [[0]], [[0]], r"states\[0, 1\] is 0.5"),
        ([[0, 1]], [[-1]], [[0]], r"actions\[0, 0\] is -1"),
        ([[0]], [[0]], [[0]], r"states must have shape \(1, 2\)"),
        ([[0, 1]], [[0]], [[np.nan]], r"rewards\[0, 0\] is nan"),
    ],
)
def test_bad_episodes_are_named(states, actions, rewards, message):
    with pytest.raises(ValueError, match=message):
        Episodes(states, actions, rewards, n_states=3, n_actions=2)


@pytest.mark.parametrize("junk", [np.nan, np.inf, -1])
@pytest.mark.parametrize("store", [np.array, as_sparse])
def test_a_row_that_is_not_allowed_may_hold_anything(store, junk):
    allowed = changed(np.ones(R.shape), (1, 1), 0)
    given = store(changed(P, (1, 1), junk))
    mdp = MDP(given, R, gamma=0.9, allowed=allowed, copy=False)
    np.testing.assert_array_equal(mdp.dense()[0], changed(P, (1, 1), 0))
    assert given.sum() != pytest.approx(mdp.P.sum())


def test_checked_episodes_cannot_be_changed():
    with pytest.raises(AttributeError, match="n_states cannot be changed"):
        Episodes([[0, 1]], [[0]], [[1.0]], n_states=2, n_actions=1).n_states = 1


def test_a_sparse_reward_reads_as_the_dense_one():
    assert_array_equal(MDP(P, sparse.csr_array(changed(R, (1, 2), -np.inf)), 0.5).allowed, R != 5)
    assert_allclose(MDP(P, sparse.coo_array(P), 0.5).r, (P * P).sum(axis=2))


def test_distributions_in_float32_are_rescaled():
    mdp = MDP(P, R, 0.5, initial=np.float32([0.1, 0.9]))
    for chances in (mdp.initial, mdp.check_policy(np.float32([[0.1, 0.9, 0]] * 2))[0, :2]):
        assert chances.sum() == pytest.approx(1, abs=1e-15)
        assert_allclose(chances, [0.1, 0.9])


@pytest.mark.parametrize("form", [np.array, as_sparse])
@pytest.mark.parametrize("clone", [copy.deepcopy, lambda thing: pickle.loads(pickle.dumps(thing))])
def test_a_copy_is_read_only_too_and_leaves_the_caches_behind(form, clone):
    mdp, data = MDP(form(P), R, 0.5), Episodes([[0, 1]], [[1]], [[0.5]], n_states=2, n_actions=2)
    size, other = len(pickle.dumps(mdp)), clone(mdp)
    assert_array_equal(other.dense()[0], mdp.dense()[0])
    assert len(pickle.dumps(mdp)) == size
    assert not any(array.flags.writeable for array in (*other.packed_rows, other.r, clone(data).states))
    with pytest.raises(AttributeError, match="gamma cannot be changed"):
        other.gamma = 2
