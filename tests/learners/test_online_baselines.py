from collections import defaultdict
from math import log, sqrt

import numpy as np
import pytest
from numpy.testing import assert_allclose

from thesislib.learners.ucb_m_q import ucb_m_q
from thesislib.learners.ucb_q import ucb_q_bernstein, ucb_q_hoeffding
from thesislib.learners.ucb_vi import ucb_vi, value_error_scale
from thesislib.models.instances.generic import random_episodic
from thesislib.models.instances.two_state_chain import two_state_chain

MODELS = [two_state_chain(2, 0.2), random_episodic(3, S=4, A=3)]


def steps(data, Q):
    """Yield the recorded steps, checking that each action was greedy for the table Q as it then stood."""
    for k in range(len(data)):
        for h in range(data.horizon):
            s, a = data.states[k, h], data.actions[k, h]
            assert Q[h, s, a] >= Q[h, s].max() - 1e-9
            yield h, s, a, data.rewards[k, h], data.states[k, h + 1]


def tables(mdp, start):
    H, S, A = mdp.horizon, mdp.n_states, mdp.n_actions
    V = np.array([[start(h)] * S for h in range(H)] + [[0] * S], dtype=float)
    return H, S, A, np.repeat(V[:H, :, None], A, axis=2), V, np.zeros((H, S, A))


def assert_tables(run, Q, V):
    assert_allclose(run.q, Q, rtol=0, atol=1e-9)
    assert_allclose(run.value, V, rtol=0, atol=1e-9)


@pytest.mark.parametrize("mdp", MODELS)
@pytest.mark.parametrize("episodes", [30, 500])
@pytest.mark.parametrize("bonus", ["printed", "simplified"])
def test_hoeffding(mdp, episodes, bonus):
    run = ucb_q_hoeffding(mdp, episodes=episodes, c_b=0.3, delta=0.2, record=True, bonus=bonus)
    cap = (lambda h: mdp.horizon) if bonus == "printed" else (lambda h: mdp.horizon - h)
    H, S, A, Q, V, N = tables(mdp, cap)
    for h, s, a, r, y in steps(run.episodes, Q):
        n = N[h, s, a] = N[h, s, a] + 1
        b = 0.3 * sqrt(H**3 * log(S * A * H * episodes / 0.2) / n)
        if bonus == "simplified":
            b = min(0.3 / sqrt(n) + (H - h) / n, H - h)
        Q[h, s, a] += (H + 1) / (H + n) * (r + V[h + 1, y] + b - Q[h, s, a])
        V[h, s] = min(cap(h), Q[h, s].max())
    assert_tables(run, Q, V)


def test_bernstein_on_both_sides_of_its_minimum():
    mdp, K, c = two_state_chain(2, 0.5), 20_000, 0.2
    run = ucb_q_bernstein(mdp, episodes=K, c_b=c / 2, delta=0.9, record=True)
    (H, S, A, Q, V, N), beta, sums = tables(mdp, lambda h: 2), defaultdict(float), defaultdict(lambda: np.zeros(2))
    iota, sides = log(S * A * H * K / 0.9), set()
    for h, s, a, r, y in steps(run.episodes, Q):
        x, v = (h, s, a), V[h + 1, y]
        t = N[x] = N[x] + 1
        alpha = (H + 1) / (H + t)
        sums[x] += v, v * v
        W = sums[x][1] / t - (sums[x][0] / t) ** 2
        both = c * (sqrt(H / t * (W + H) * iota) + sqrt(H**7 * S * A) * iota / t), c * sqrt(H**3 * iota / t)
        sides.add((h, both[0] < both[1]))
        b, beta[x] = (min(both) - (1 - alpha) * beta[x]) / (2 * alpha), min(both)
        Q[x] = (1 - alpha) * Q[x] + alpha * (r + v + b)
        V[h, s] = min(H, Q[h, s].max())
    assert {(0, True), (0, False)} <= sides
    assert_tables(run, Q, V)


@pytest.mark.parametrize("mdp", MODELS)
def test_momentum(mdp):
    run = ucb_m_q(mdp, episodes=300, c_b=0.7, record=True)
    H, S, A, Q_bar, V, N = tables(mdp, lambda h: mdp.horizon - h)
    Q, U = np.zeros((H, S, A)), np.repeat(Q_bar[..., None], S, axis=3)
    for h, s, a, r, y in steps(run.episodes, Q_bar):
        x = h, s, a
        n = N[x] = N[x] + 1
        alpha, gamma = 1 / n, H / (H + n) * (n - 1) / n
        Q[x] += alpha * (r + V[h + 1, y] - Q[x]) + gamma * (V[h + 1, y] - U[x][y])
        Q_bar[x] = Q[x] + min(0.7 / sqrt(n) + (H - h) / n, H - h)
        V[h, s] = np.clip(Q_bar[h, s].max(), 0, V[h, s])
        U[x] += (alpha + gamma) * (V[h + 1] - U[x])
    assert_tables(run, Q_bar, V)
    assert run.memory > U.size


@pytest.mark.parametrize("mdp", MODELS)
@pytest.mark.parametrize("episodes", [1, 8, 300])
@pytest.mark.parametrize("bonus", ["printed", "simplified"])
def test_ucb_vi_skips_only_backups_that_change_nothing(mdp, episodes, bonus):
    run = ucb_vi(mdp, episodes=episodes, c_b=0.02, record=True, bonus=bonus)
    H, S, A, Q, V, _ = tables(mdp, lambda h: mdp.horizon)
    counts, R, L = np.zeros((H, S, A, S)), np.zeros((H, S, A)), log(5 * S * A * H * episodes / 0.1)
    for step, s, a, r, y in steps(run.episodes, Q):
        counts[step, s, a, y] += 1
        R[step, s, a] = r
        for h in reversed(range(H)) if step == H - 1 else ():
            visited, v = counts[h].sum(axis=2) > 0, V[h + 1]
            n = np.maximum(counts[h].sum(axis=2), 1)
            P = np.where(visited[..., None], counts[h] / n[..., None], 1 / S)
            if bonus == "printed":
                variance = (P * (v - (P @ v)[..., None]) ** 2).sum(axis=2)
                error = np.minimum(1e4 * H**3 * S**2 * A * L**2 / np.maximum(counts[h].sum(axis=(0, 1)), 1), H**2)
                b = np.sqrt(8 * L * variance / n) + 14 * H * L / (3 * n) + np.sqrt(8 * P @ error / n)
                Q[h] = np.where(visited, np.minimum(Q[h], R[h] + P @ v + 0.02 * b), H)
            else:
                Q[h] = R[h] + np.minimum(0.02 / np.sqrt(n) + (H - h) / n, H - h) + P @ v
            V[h] = np.minimum(H, Q[h].max(axis=1))
    assert_tables(run, Q, V)


def test_ucb_vi_shrinks_its_last_term_after_very_many_arrivals():
    mdp, K = random_episodic(1, S=1, A=1), 4_000_000
    L = log(5 * K / 0.9)
    assert 1e4 * L**2 < K
    bonus = 14 * L / (3 * K) + sqrt(8e4) * L / K
    assert ucb_vi(mdp, episodes=K, c_b=1, delta=0.9).q.item() == pytest.approx(mdp.r.item() + bonus, abs=1e-12)


def test_ucb_vi_scales_its_last_term_with_the_printed_power_of_each_size():
    # With more than one state, a run would need tens of millions of episodes to show this.
    assert value_error_scale(3, 5, 7, 11.0) == 100**2 * 3**3 * 5**2 * 7 * 11**2


def test_ucb_vi_refuses_more_episodes_than_it_can_count():
    with pytest.raises(ValueError, match="episodes must be below"):
        ucb_vi(two_state_chain(2, 0.1), episodes=2**32, c_b=1)


@pytest.mark.parametrize("learner", [ucb_vi, ucb_q_hoeffding])
def test_an_unknown_bonus_is_refused(learner):
    with pytest.raises(ValueError, match="bonus must be"):
        learner(two_state_chain(2, 0.1), episodes=1, c_b=1, bonus="bernstein")
