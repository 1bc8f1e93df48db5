"""The offline Q-learners against slow transcriptions of the printed algorithms."""

from collections import defaultdict
from functools import partial
from math import log, sqrt

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from thesislib.learners.lcb_q import lcb_q
from thesislib.learners.lcb_q_advantage import lcb_q_advantage
from thesislib.models.episodes import Episodes

LEARNERS = [lcb_q, lcb_q_advantage, partial(lcb_q_advantage, reference=False)]


def random_data(K, H, S, A, seed, coarse=False):
    """The last action is rare, so that some epochs miss it. Coarse rewards make ties."""
    rng = np.random.default_rng(seed)
    r = rng.integers(2, size=(H, S, A)).astype(float) if coarse else rng.random((H, S, A))
    weights = np.append(np.ones(A - 1), 0.1)
    states, actions = rng.integers(S, size=(K, H + 1)), rng.choice(A, size=(K, H), p=weights / weights.sum())
    return Episodes(states, actions, r[np.arange(H), states[:, :-1], actions], n_states=S, n_actions=A)


def algorithm_4(data, c_b, delta):
    K, H, S, A = len(data), data.horizon, data.n_states, data.n_actions
    iota = log(S * A * K * H / delta)
    Q, N, V, policy = np.zeros((H, S, A)), np.zeros((H, S, A)), np.zeros((H + 1, S)), np.zeros((H, S), int)
    for states, actions, rewards in zip(data.states, data.actions, data.rewards):
        for h in range(H):
            s, a = states[h], actions[h]
            N[h, s, a] += 1
            n = N[h, s, a]
            b = c_b * sqrt(H**3 * iota**2 / n)
            Q[h, s, a] += (H + 1) / (H + n) * (rewards[h] + V[h + 1, states[h + 1]] - Q[h, s, a] - b)
            V[h, s] = max(V[h, s], Q[h, s].max())
            if V[h, s] == Q[h, s].max():
                policy[h, s] = Q[h, s].argmax()
    return Q, V, policy


def algorithm_5(data, c_b, delta, references=True):
    K, H, S, A = len(data), data.horizon, data.n_states, data.n_actions
    iota = log(S * A * K * H / delta)
    # Wide floats keep the printed difference of moments accurate.
    t = defaultdict(lambda: np.zeros((H, S, A), np.longdouble))
    V, V_bar, V_next = np.zeros((3, H + 1, S), np.longdouble)
    k, m = 0, 0
    while k < K:
        m += 1
        t["N_hat"][:] = 0
        for states, actions, rewards in list(zip(data.states, data.actions, data.rewards))[k : k + 2**m]:
            for h in range(H):
                x, y, r = (h, states[h], actions[h]), (h + 1, states[h + 1]), rewards[h]
                t["N"][x] += 1
                n = t["N"][x]
                eta = (H + 1) / (H + n)
                t["q_lcb"][x] = (1 - eta) * t["q_lcb"][x] + eta * (r + V[y] - c_b * sqrt(H**3 * iota**2 / n))
                t["mu_ref"][x] = (1 - 1 / n) * t["mu_ref"][x] + V_next[y] / n
                t["sigma_ref"][x] = (1 - 1 / n) * t["sigma_ref"][x] + V_next[y] ** 2 / n
                t["mu_adv"][x] = (1 - eta) * t["mu_adv"][x] + eta * (V[y] - V_bar[y])
                t["sigma_adv"][x] = (1 - eta) * t["sigma_adv"][x] + eta * (V[y] - V_bar[y]) ** 2
                ref, adv = (sqrt(max(t[f"sigma_{z}"][x] - t[f"mu_{z}"][x] ** 2, 0)) for z in ("ref", "adv"))
                B_next = c_b * sqrt(iota / n) * (ref + sqrt(H) * adv)
                change, t["width"][x] = B_next - t["width"][x], B_next
                b = B_next + (1 - eta) * change / eta + c_b * H**1.75 * iota / n**0.75 + c_b * H**2 * iota / n
                t["q_bar"][x] = (1 - eta) * t["q_bar"][x] + eta * (r + V[y] - V_bar[y] + t["mean"][x] - b)
                t["q"][x] = max(t["q_lcb"][x], t["q_bar"][x], t["q"][x])
                V[x[:2]] = t["q"][x[:2]].max()
                t["N_hat"][x] += 1
                t["next_mean"][x] = (1 - 1 / t["N_hat"][x]) * t["next_mean"][x] + V_next[y] / t["N_hat"][x]
        k += 2**m
        if references and k <= K:
            V_bar, t["mean"] = V_next.copy(), t["next_mean"].copy()
            V_next, t["next_mean"][:] = V.copy(), 0
    return t, V, V_bar


@pytest.mark.parametrize(("K", "H", "S", "A", "c_b"), [(900, 3, 2, 3, 0.02), (300, 2, 3, 2, 0.1), (40, 4, 2, 3, 1.0)])
def test_lcb_q_is_algorithm_4(K, H, S, A, c_b):
    data = random_data(K, H, S, A, seed=K)
    run, (Q, V, policy) = lcb_q(data, c_b=c_b, delta=0.03), algorithm_4(data, c_b, 0.03)
    assert_allclose(run.q, Q, rtol=0, atol=1e-9)
    assert_allclose(run.value, V, rtol=0, atol=1e-9)
    assert_array_equal(run.policy, policy)


@pytest.mark.parametrize("references", [True, False])
@pytest.mark.parametrize(("K", "H", "S", "A", "c_b"), [(900, 3, 2, 3, 0.02), (510, 2, 3, 2, 0.05)])
def test_lcb_q_advantage_is_algorithm_5(K, H, S, A, c_b, references):
    data = random_data(K, H, S, A, seed=K)
    run = lcb_q_advantage(data, c_b=c_b, delta=0.03, reference=references)
    tables, V, V_bar = algorithm_5(data, c_b, 0.03, references)
    assert (tables["q_bar"] > np.maximum(tables["q_lcb"], 0))[:-1].any(), "the reference branch was never in the lead"
    assert (tables["q_lcb"] > np.maximum(tables["q_bar"], 0)).any(), "the plain branch was never in the lead"
    assert V_bar.any() == references
    for name in ("q", "q_lcb", "q_bar", "mean", "width"):
        assert_allclose(run.history[name][0], tables[name].astype(float), rtol=0, atol=1e-9, err_msg=name)
    assert_allclose(run.history["reference"][0], V_bar.astype(float), rtol=0, atol=1e-9)
    assert_allclose(run.value, V.astype(float), rtol=0, atol=1e-9)
    assert_array_equal(run.policy, tables["q"].argmax(axis=-1))


def bandit(actions, rewards, A=3):
    return Episodes([[0, 0]] * len(actions), np.c_[actions], np.c_[rewards], n_states=1, n_actions=A)


def test_lcb_q_keeps_the_action_that_set_the_record():
    run = lcb_q(bandit([1, 0, 1], [0.9, 0.6, 0.0]), c_b=0)
    assert_allclose(run.q, [[[0.6, 0.3, 0]]])
    assert (run.value[0, 0], run.policy[0, 0]) == (0.9, 1)


def test_lcb_q_prefers_an_unvisited_action_to_a_negative_one():
    assert lcb_q(bandit([0], [0.5]), c_b=1).policy[0, 0] == 1


@pytest.mark.parametrize("learner", LEARNERS)
@pytest.mark.parametrize("actions", [[2, 1], [1, 2]])
def test_the_lowest_action_wins_a_tie(learner, actions):
    assert learner(bandit(actions, [0.5, 0.5]), c_b=0).policy[0, 0] == 1


def test_references_move_after_episodes_2_6_14_30():
    data = Episodes([[0, 0]] * 40, [[0]] * 40, [[1.0]] * 40, n_states=1, n_actions=1)
    history = lcb_q_advantage(data, c_b=0.01, checkpoints=range(41)).history
    reference, upcoming = history["reference"][:, 0, 0], history["next_reference"][:, 0, 0]
    assert (np.flatnonzero(np.diff(upcoming)) + 1).tolist() == [2, 6, 14, 30]
    assert_array_equal(reference[[6, 14, 30]], history.value[[2, 6, 14], 0, 0])


def test_the_penalty_pays_for_the_noise_of_random_rewards():
    run = lcb_q_advantage(bandit([0] * 1000, [0, 1] * 500, A=1), c_b=2, checkpoints=[1000])
    assert_allclose(run.history["width"], 2 * sqrt(run.iota / 1000) * 0.5, rtol=1e-3)


sizes = dict(K=st.integers(1, 80), H=st.integers(1, 4), S=st.integers(1, 3), A=st.integers(1, 3))


@pytest.mark.parametrize("learner", LEARNERS)
@given(**sizes, seed=st.integers(0, 99), c_b=st.sampled_from([0, 0.01, 1]), coarse=st.booleans())
def test_values_only_rise_and_checkpoints_change_nothing(learner, K, H, S, A, seed, c_b, coarse):
    data = random_data(K, H, S, A, seed, coarse)
    plain, watched = learner(data, c_b=c_b), learner(data, c_b=c_b, checkpoints=range(K + 1))
    history = watched.history
    for name in ("q", "value", "policy"):
        assert_array_equal(getattr(plain, name), getattr(watched, name))
        assert_array_equal(getattr(plain, name), getattr(history, name)[-1])
    assert_array_equal(history["visits"].sum(axis=(2, 3)).T, [range(K + 1)] * H)
    assert_array_equal(history.value[:, :-1], np.maximum.accumulate(history.q.max(axis=-1)))
    assert not history.value[:, -1].any()
    if learner is not lcb_q:
        assert_array_equal(history.policy, history.q.argmax(axis=-1))


@pytest.mark.parametrize("learner", LEARNERS)
@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        (bandit([0, 1], [0.5, 1.5]), {}, r"data.rewards\[1, 0\] is 1.5"),
        (bandit([0], [-0.1]), {}, r"in \[0, 1\]"),
        (bandit([0], [0.5])[:0], {}, "no episodes"),
        (np.zeros((2, 2)), {}, "data must be Episodes"),
        (bandit([0], [0.5]), dict(c_b=-1), "c_b"),
        (bandit([0], [0.5]), dict(delta=1), "delta"),
        (bandit([0], [0.5]), dict(checkpoints=[2]), "checkpoints"),
    ],
)
def test_bad_input_is_named(learner, data, options, message):
    with pytest.raises(ValueError, match=message):
        learner(data, **{"c_b": 1, **options})
