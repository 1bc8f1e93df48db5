import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import thesislib as tl
from thesislib.experiments.gambler import gambler_dual_lcb, gambler_lcb
from thesislib.models.instances.gambler import gambler


def test_the_game_has_the_values_that_the_thesis_s_notebook_prints():
    assert_allclose(
        tl.solve(gambler()).value[0, [0, 1, 10, 25, 49, 50]],
        [0, 0.01057309, 0.15046039, 0.45, 0.96455773, 0],
        atol=1e-8,
    )


def test_stake_zero_gives_up_and_can_be_forbidden():
    assert not tl.evaluate(gambler(goal=7, horizon=4), np.zeros(8, int)).any()
    assert np.flatnonzero(gambler(goal=7, stake_zero=False).allowed[:, 0]).tolist() == [0, 7]


def test_exact_shares_and_no_penalty_solve_the_game():
    fit = gambler_lcb(np.full((2, 6, 10, 5), 45), 100, c=0)
    assert_allclose(fit.value, tl.solve(gambler(goal=9, horizon=6)).value, atol=1e-12)


def test_the_policy_comes_from_the_second_set_of_flips():
    heads = np.zeros((2, 1, 3, 2), int)
    heads[0] = 50
    fit = gambler_lcb(heads, 100, c=1)
    assert (fit.value[0, 1], fit.policy[0, 1]) == (pytest.approx(0.5 - 0.01 - 0.05), 0)


def test_the_same_flips_replay_the_published_point_at_n_54():
    """The thesis's notebook seeds run i with i + 10 + n, and flips for each pass, falling step, balance and stake."""
    game, n, gaps = gambler(), 54, []
    balance, stake = np.nonzero(game.allowed & (np.arange(26) > 0))
    for run in range(10):
        wins = np.random.RandomState(run + 10 + n).random_sample((2, 100, len(stake), n)) < 0.45
        heads = np.zeros((2, 100, 51, 26), int)
        heads[:, :, balance, stake] = wins.sum(axis=-1)[:, ::-1]
        gaps.append((tl.solve(game).value - tl.evaluate(game, gambler_lcb(heads, n, c=0.05).policy))[0].mean())
    assert np.std(gaps) == pytest.approx(0.00373853, abs=1e-8)


@pytest.mark.parametrize(("heads", "message"), [(np.full((2, 1, 3, 2), 11), "heads"), (np.ones((2, 1, 5, 2)), "shape")])
def test_bad_flips_are_named(heads, message):
    with pytest.raises(ValueError, match=message):
        gambler_lcb(heads, 10, c=0.05)


@settings(max_examples=20, deadline=None)
@given(st.integers(0, 2**32), st.sampled_from([0.01, 0.3, 5]), st.sampled_from([0, 0.5, 50]))
def test_the_dual_estimator_agrees_with_one_solve_for_each_backup(seed, sigma, c):
    H, goal, flips, ball = 3, 6, 8, tl.KL(sigma)
    heads = np.random.default_rng(seed).binomial(flips, 0.6, (2, H, goal + 1, goal // 2 + 1))
    fit, v = gambler_dual_lcb(heads, flips, sigma=sigma, c=c), np.zeros(goal + 1)
    for h in reversed(range(H)):
        q, v[goal] = np.zeros((2, *heads.shape[2:])), 1
        for sample, s, stake in np.ndindex(q.shape):
            if 1 <= stake <= min(s, goal - s):
                seen = np.array([heads[sample, h, s, stake], flips - heads[sample, h, s, stake]])
                row = seen / flips, v[[s + stake, s - stake]]
                b = min(H - h, c * ball.multiplier(*row) / math.sqrt(seen[seen > 0].min()))
                q[sample, s, stake] = max(ball.worst_case(*row) - b, 0)
        v = q[0].max(axis=1)
        assert_allclose(fit.value[h], v, atol=1e-9)
        assert_allclose(fit.q[h].clip(0), q[1], atol=1e-9)


def test_the_dual_estimator_refuses_counts_that_would_leave_its_table():
    with pytest.raises(ValueError, match="from 0 to 8"):
        gambler_dual_lcb(np.full((2, 1, 3, 2), 9), 8, sigma=1, c=0)
    with pytest.raises(ValueError, match="above the limit"):
        gambler_dual_lcb(np.zeros((2, 1, 3, 2)), 10**9, sigma=1, c=0)
