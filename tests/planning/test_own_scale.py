"""By default each state's value and action are right at that state's own scale."""

import itertools
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse

from thesislib.models.balls import KL, TV, ChiSquare, worst_cases
from thesislib.models.instances.generic import garnet, gridworld
from thesislib.models.mdp import MDP
from thesislib.planning.solver import evaluate, solve


class Cautious:
    def worst_case(self, p, v):
        return 0.9 * p @ v + 0.1 * v[p > 0].min()


def beside_a_trap(mdp, reward):
    P = sparse.block_diag([mdp.P, np.ones((mdp.n_actions, 1))], format="csr")
    return MDP(P, np.vstack([mdp.r, np.full(mdp.n_actions, reward)]), mdp.gamma, mdp.horizon)


@pytest.mark.parametrize("ball", [None, TV(0), TV(0.1), ChiSquare(0.1), KL(0.1)], ids=repr)
@pytest.mark.parametrize("timing", [dict(gamma=0.9), dict(gamma=0.999), dict(horizon=30)], ids=repr)
@pytest.mark.parametrize("size", [5, 20])
@pytest.mark.parametrize("trap", [1e6, -1e12, 1e200])
def test_an_unreachable_state_changes_no_other_value(ball, timing, size, trap):
    mdp = gridworld(size, **timing)
    trap = abs(trap) if ball == TV(0.1) else trap  # that ball does reach a low state
    joined, expected = beside_a_trap(mdp, trap), solve(mdp, ball).value
    best = solve(joined, ball)
    for value in (best.value, evaluate(joined, best.policy, ball)):
        assert_allclose(value[..., :-1], expected, rtol=1e-7, atol=1e-8)


def test_an_unreachable_state_changes_nothing_under_a_readers_own_ball():
    mdp = garnet(12, 2, 3, gamma=0.9)
    assert_allclose(solve(beside_a_trap(mdp, -1e12), Cautious()).value[:-1], solve(mdp, Cautious()).value, rtol=1e-7)


@pytest.mark.parametrize("S", [60, 400])
@pytest.mark.parametrize("gamma", [0.5, 0.9, 1])
def test_a_distant_prize_is_found_and_a_dead_end_is_worth_exactly_nothing(S, gamma):
    ahead = 0.5 * np.eye(S, k=1) + 0.5 * np.eye(S)[-1]
    ahead[-1, -1] = 1
    r = np.zeros((S, 2))
    r[-2, 1] = 1
    best = solve(MDP(np.stack([np.eye(S), ahead], axis=1), r, gamma))
    assert_allclose(best.value, np.append((gamma / 2) ** np.arange(S - 1)[::-1], 0), rtol=1e-7)
    assert_array_equal(best.policy[:-1], 1)


def exact_value(P, r, gamma, policy):
    S = len(r)
    rows = [
        [(s == t) - Fraction(gamma) * Fraction(P[s, a, t]) for t in range(S)] + [Fraction(r[s, a])]
        for s, a in enumerate(policy)
    ]
    rows[0] = [Fraction(t == 0) for t in range(S + 1)]  # state 0 is the end
    for i, j in itertools.permutations(range(S), 2):
        rows[j] = [x - rows[j][i] / rows[i][i] * y for x, y in zip(rows[j], rows[i])]
    return np.array([float(row[-1] / row[s]) for s, row in enumerate(rows)])


@given(st.integers(0, 10**6), st.sampled_from([0.3, 0.99, 0.9999, 1]), st.sampled_from([-1, 1]))
def test_rewards_and_chances_of_all_sizes_against_exact_arithmetic(seed, gamma, sign):
    rng, S, A = np.random.default_rng(seed), 5, 2
    P = rng.multinomial(2, np.ones(S) / S, (S, A)) / 2
    leak = 2.0 ** -rng.integers(1, 40, (S, A, 1))
    P = (1 - leak) * P + leak * np.eye(S)[0]
    r = sign * 10.0 ** rng.integers(-30, 30, (S, A)) * (rng.random((S, A)) < 0.7)
    P[0], r[0] = np.eye(S)[0], 0
    values = {(0, *rest): exact_value(P, r, gamma, (0, *rest)) for rest in itertools.product(range(A), repeat=S - 1)}
    best, optimum = solve(MDP(P, r, gamma)), np.max(list(values.values()), axis=0)
    attained = values[(0, *best.policy[1:])]
    assert_allclose([best.value, attained], [optimum, optimum], rtol=1e-7)
    assert np.ptp([best.value, optimum, attained], axis=0).max() <= best.error_bound


@pytest.mark.parametrize("ball", [TV(0.1), ChiSquare(0.3), KL(0.1)], ids=repr)
def test_a_huge_prize_that_the_adversary_takes_away_does_not_set_the_scale(ball):
    base = garnet(100, 2, 3, gamma=0.9)
    P, r = beside_a_trap(base, 1e18).dense()
    mdp = MDP(0.999 * P + 0.001 * np.eye(101)[-1], r, gamma=0.9)
    value = np.zeros(101)
    for _ in range(300):
        value = (r + 0.9 * worst_cases(ball, mdp.P, value)).max(axis=1)
    assert_allclose(solve(mdp, ball).value, value, rtol=1e-7)


@pytest.mark.parametrize("gamma", [0, 1e-30])
def test_a_trap_counts_against_tv_only_as_far_as_the_discount_lets_it(gamma):
    mdp = MDP(np.eye(2)[:, None], [[1], [-1e20]], gamma)
    assert_allclose(solve(mdp, TV(0.1)).value, [1, -1e20], rtol=1e-7)


@pytest.mark.parametrize("ball", [TV(0.01, on_support=True), ChiSquare(0.01), KL(0.01)], ids=repr)
@pytest.mark.parametrize("S", [10, 200])
def test_a_robust_total_is_right_beside_a_huge_one(ball, S):
    inner = garnet(S, 2, 3, gamma=0.9)
    P = sparse.block_array([[0.9 * inner.P, np.full((2 * S, 1), 0.1)], [None, np.ones((2, 1))]], format="csr")
    r = np.vstack([inner.r, [0, 0]])
    expected = solve(MDP(P, r, 1), ball).value
    twice = MDP(sparse.block_diag([P, P]), np.vstack([r, -1e18 * r]), 1)
    best = solve(twice, ball)
    for value in (best.value, evaluate(twice, best.policy, ball)):
        assert_allclose(value[: S + 1], expected, rtol=1e-9)


@pytest.mark.parametrize("cost", [0, 1])
def test_a_huge_cost_that_is_avoided_does_not_spoil_a_robust_total(cost):
    mdp = MDP([[[0.5, 0.5]] * 2, [[0, 1]] * 2], [[cost, 1e12], [0, 0]], 1, ended=[0, 1], costs=True)
    assert_allclose(solve(mdp, TV(0.1)).value, [cost / 0.4, 0])
