"""gamma = 1 with no horizon."""

import itertools

import gymnasium
import numpy as np
import pytest
from gymnasium.envs.toy_text.frozen_lake import generate_random_map
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import sparse

from thesislib.models.mdp import MDP
from thesislib.models.toy_text import from_gymnasium
from thesislib.planning.solver import evaluate, solve


def deterministic(targets, rewards):
    return MDP(np.eye(len(targets))[targets], rewards, gamma=1)


def test_the_policy_leaves_a_free_loop_that_ties_with_the_way_out():
    best = solve(deterministic([[0, 1], [0, 2], [2, 2]], [[0, 0], [0, 1], [0, 0]]))
    assert_allclose(best.value, [1, 1, 0])
    assert best.policy[:2].tolist() == [1, 1]


def test_the_policy_rests_in_a_free_cycle_when_leaving_costs():
    assert_allclose(solve(deterministic([[2, 1], [2, 0], [2, 2]], [[-1, 0], [-3, 0], [0, 0]])).value, 0)


def test_a_cycle_may_mix_signs_if_it_loses_on_the_whole():
    assert_allclose(solve(deterministic([[1, 2], [0, 2], [2, 2]], [[1, 0], [-2, 4], [0, 0]])).value, [5, 4, 0])


@pytest.mark.parametrize(
    ("targets", "rewards", "message"),
    [
        ([[1, 2], [0, 2], [2, 2]], [[2, 0], [-1, 0], [0, 0]], "unbounded: a policy can return to state 0"),
        ([[0, 1], [1, 1]], [[1e-6, 100], [0, 0]], "unbounded: a policy can return to state 0"),
        ([[0, 0], [1, 1]], [[0, 0], [-1, -2]], "unbounded or undefined: from state 1"),
        ([[1, 2], [0, 2], [2, 2]], [[1, -5], [-1, -5], [0, 0]], "undefined: state 0 lies on a cycle"),
    ],
)
def test_an_infinite_or_undefined_total_is_refused(targets, rewards, message):
    with pytest.raises(ValueError, match=f"gamma = 1.*{message}"):
        solve(deterministic(targets, rewards))


def test_a_policy_is_evaluated_only_if_its_rewards_stop():
    mdp = deterministic([[0, 1], [1, 1]], [[-1, -3], [0, 0]])
    assert_allclose(evaluate(mdp, [[0.75, 0.25], [1, 0]]), [-6, 0])
    with pytest.raises(ValueError, match="returns to state 0 for ever, and it pays -1"):
        evaluate(mdp, [0, 0])


@settings(max_examples=40, deadline=None)
@given(st.integers(0, 10**6), st.sampled_from([-1, 1]))
def test_matches_the_best_of_all_policies(seed, sign):
    rng, S, A = np.random.default_rng(seed), 5, 2
    P, r = rng.multinomial(2, np.ones(S) / S, (S, A)) / 2, sign * rng.choice([0.0, 0, 0, 1, 2], (S, A))
    P[0], r[0] = np.eye(S)[0], 0
    totals = {}
    for policy in itertools.product(range(A), repeat=S):
        K, total = P[range(S), policy], r[range(S), policy]
        for _ in range(24):  # 2**24 steps, by doubling
            K, total = K @ K, total + K @ total
        totals[policy] = total
    optimum = np.max(list(totals.values()), axis=0)
    if np.abs(optimum).max() > 1e4:
        with pytest.raises(ValueError, match="unbounded"):
            solve(MDP(P, r, gamma=1))
    else:
        best = solve(MDP(P, r, gamma=1))
        assert_allclose([best.value, totals[tuple(best.policy)]], [optimum, optimum], atol=1e-9)


def test_a_long_fair_walk_wins_in_proportion_to_its_start():
    S = 400
    walk = sparse.diags_array([0.5, 0.5], offsets=[-1, 1], shape=(S, S)).toarray()
    walk[[0, -1]] = np.eye(S)[[0, -1]]
    r = np.zeros((S, 2))
    r[-2, 1] = 0.5
    best = solve(MDP(np.stack([np.eye(S), walk], axis=1), r, gamma=1))
    assert np.abs(best.value[:-1] - np.arange(S - 1) / (S - 1)).max() <= best.error_bound <= 1e-9


@pytest.mark.parametrize("excess", [1e-10, -1e-10])
@pytest.mark.parametrize("loop", [[0, 1], [1, 0]])
def test_rounding_in_the_sum_of_a_free_loop_is_no_gain(loop, excess):
    P = np.eye(3)[[[loop[0], 2], [loop[1], 2], [2, 2]]]
    P[:2, 0] *= 1 + excess
    best = solve(MDP(P, [[0, 1], [0, 1], [0, 0]], gamma=1))
    assert best.value.tolist() == [1, 1, 0] and best.error_bound < 1e-12


@pytest.mark.parametrize("seed", range(3))
def test_a_large_lake_on_which_the_safe_way_is_long(seed):
    mdp = from_gymnasium(gymnasium.make("FrozenLake-v1", desc=generate_random_map(50, 0.9, seed)), gamma=1)
    best = solve(mdp)
    assert 0.999 < best.value[0] < 1 and best.error_bound < 1e-12
    assert_allclose(best.q.max(axis=1), best.value, atol=1e-14, rtol=0)
    assert_allclose(evaluate(mdp, best.policy), best.value, atol=1e-12, rtol=0)


@pytest.mark.parametrize(("length", "leak"), [(1, 1e-9), (1, 1e-16), (1, 1e-40), (2, 1e-9), (3, 1e-13)])
@pytest.mark.parametrize("prize", [1 + 1e-7, 2])
def test_a_tiny_chance_of_a_better_exit_is_worth_waiting_for(length, leak, prize):
    P, r = np.zeros((length + 2, 2, length + 2)), np.zeros((length + 2, 2))
    P[:, :, -1], r[:length, 0], r[length] = 1, 1, prize
    P[:length, 1] = (1 - leak) * np.eye(length + 2)[np.roll(range(length), 1)] + leak * np.eye(length + 2)[length]
    best = solve(MDP(P, r, gamma=1))
    assert np.abs(best.value[:-1] - prize).max() <= best.error_bound < 1e-12
    assert best.policy[:length].all()


def test_a_run_too_long_for_floating_point_is_refused():
    P = [[[0, 1, 1e-30]], [[1, 0, 0]], [[0, 0, 1]]]
    with pytest.raises(ValueError, match="too long for floating point"):
        solve(MDP(P, [[1e-30], [0], [0]], gamma=1))


def test_rewards_shaped_by_a_potential_do_not_pass_for_a_cycle_that_pays():
    lake = from_gymnasium(gymnasium.make("FrozenLake8x8-v1"), gamma=1)
    (P, r), potential = lake.dense(), -np.random.default_rng(0).random(lake.n_states) * ~lake.ended
    shaped = MDP(P, r[..., None] + potential - potential[:, None, None], gamma=1)
    assert_allclose(solve(shaped).value, solve(lake).value - potential, atol=1e-9)
