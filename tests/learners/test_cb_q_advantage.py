from collections import defaultdict
from decimal import Decimal

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import thesislib as tl
from thesislib.models.instances.generic import random_episodic
from thesislib.models.instances.two_state_chain import two_state_chain


def as_printed(data, c_b, delta, zero_reference=False):
    """Algorithms 1 and 2, line by line, on recorded episodes. Decimals keep the printed sigma - mu^2 accurate."""
    H, S, A, K = data.horizon, data.n_states, data.n_actions, len(data)
    c_b, iota, zero = Decimal(c_b), (S * A * K * H / Decimal(delta)).ln(), Decimal(0)
    Q, Q_ucb, Q_R, V, V_R = (defaultdict(lambda: Decimal(H)) for _ in range(5))
    Q_lcb, V_lcb, N, mu_ref, sigma_ref, mu_adv, sigma_adv, B = (defaultdict(Decimal) for _ in range(8))
    u_ref, reference_won = defaultdict(lambda: True), 0
    for s in range(S):
        V[H, s] = V_R[H, s] = zero
    for states, actions, rewards in zip(data.states.tolist(), data.actions.tolist(), data.rewards.tolist()):
        for h in range(H):
            s, r = states[h], Decimal(rewards[h])
            x, y = (h, s, actions[h]), (h + 1, states[h + 1])
            assert Q[x] >= max(Q[h, s, a] for a in range(A)) - Decimal("1e-9")
            N[x] += 1
            n = N[x]
            eta = (H + 1) / (H + n)
            Q_ucb[x] = (1 - eta) * Q_ucb[x] + eta * (r + V[y] + c_b * (H**3 * iota / n).sqrt())
            Q_lcb[x] = (1 - eta) * Q_lcb[x] + eta * (r + V_lcb[y] - c_b * (H**3 * iota / n).sqrt())
            reference = zero if zero_reference else V_R[y]
            mu_ref[x] = (1 - 1 / n) * mu_ref[x] + reference / n
            sigma_ref[x] = (1 - 1 / n) * sigma_ref[x] + reference**2 / n
            mu_adv[x] = (1 - eta) * mu_adv[x] + eta * (V[y] - reference)
            sigma_adv[x] = (1 - eta) * sigma_adv[x] + eta * (V[y] - reference) ** 2
            spreads = abs(sigma_ref[x] - mu_ref[x] ** 2).sqrt() + (H * abs(sigma_adv[x] - mu_adv[x] ** 2)).sqrt()
            B_next = c_b * (iota / n).sqrt() * spreads
            difference, B[x] = B_next - B[x], B_next
            b = B[x] + (1 - eta) * difference / eta + c_b * H**2 * iota / (n**3).sqrt().sqrt()
            Q_R[x] = (1 - eta) * Q_R[x] + eta * (r + V[y] - reference + mu_ref[x] + b)
            reference_won += Q_R[x] < min(Q_ucb[x], Q[x])
            Q[x] = min(Q_R[x], Q_ucb[x], Q[x])
            V[h, s] = max(Q[h, s, a] for a in range(A))
            V_lcb[h, s] = max(max(Q_lcb[h, s, a] for a in range(A)), V_lcb[h, s])
            if V[h, s] - V_lcb[h, s] > 1:
                V_R[h, s] = V[h, s]
            elif u_ref[h, s]:
                V_R[h, s], u_ref[h, s] = V[h, s], False
    tables = dict(q=Q, q_ucb=Q_ucb, q_lcb=Q_lcb, q_ref=Q_R, width=B, visits=N, value=V, value_lcb=V_lcb)
    return tables if zero_reference else tables | dict(reference=V_R), reference_won


def assert_same_tables(run, printed):
    for name, table in printed.items():
        ours = run.history[name][-1]
        theirs = [float(table[index]) for index in np.ndindex(ours.shape)]
        assert_allclose(ours.ravel(), theirs, rtol=0, atol=1e-9, err_msg=name)


@pytest.mark.parametrize("mdp", [two_state_chain(2, 0.1), random_episodic(3, S=2, A=3)])
@pytest.mark.parametrize("reference", [True, False])
def test_the_kernel_is_the_printed_algorithm_once_the_reference_matters(reference, mdp):
    run = tl.cb_q_advantage(mdp, episodes=5000, c_b=0.05, delta=0.2, record=True, reference=reference)
    printed, reference_won = as_printed(run.episodes, 0.05, 0.2, zero_reference=not reference)
    assert reference_won > 50
    assert_same_tables(run, printed)


@given(st.integers(1, 4), st.integers(1, 3), st.integers(1, 3), st.floats(0.001, 0.3), st.integers(0, 99))
def test_the_kernel_is_the_printed_algorithm_at_every_small_size(H, S, A, c_b, seed):
    run = tl.cb_q_advantage(random_episodic(H, S, A, seed), episodes=40, c_b=c_b, seed=seed, record=True)
    assert_same_tables(run, as_printed(run.episodes, c_b, 0.1)[0])


def test_the_bounds_enclose_the_optimum_and_the_reference_freezes():
    mdp = two_state_chain(3, 0.1)
    path, best = tl.cb_q_advantage(mdp, episodes=8000, c_b=0.3, checkpoints=range(8001)).history, tl.solve(mdp)
    assert (path["q_lcb"] <= best.q).all() and (best.q <= path["q"]).all()
    frozen = path["reference"][path["settled"][:, 0, 0] == 1, 0, 0]
    assert len(frozen) > 100 and np.ptp(frozen) == 0
    assert frozen[0] > path["value"][-1, 0, 0]
