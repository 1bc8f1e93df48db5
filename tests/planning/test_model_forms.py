"""Balls, final values, costs and barred actions, in the forms that people give them."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse

import thesislib as tl
from thesislib.models.instances.generic import dense, garnet, gridworld

BALLS = {"tv": tl.TV, "listed": lambda sigma: tl.TV(sigma, on_support=True), "chi2": tl.ChiSquare, "kl": tl.KL}


def row_by_row(mdp, make, radii, v):
    P, r = mdp.dense()
    worst = [make(radii[pair]).worst_case(P[pair], v) for pair in np.ndindex(r.shape)]
    return r + mdp.gamma * np.reshape(worst, r.shape)


@pytest.mark.parametrize("kind", BALLS)
@pytest.mark.parametrize(
    "mdp", [garnet(9, 3, 3, gamma=0.9), gridworld(9, gamma=0.99), dense(5, 2, gamma=0.9)], ids=repr
)
def test_each_pair_has_its_radius_and_the_worst_kernel_attains_the_value(kind, mdp):
    radii = np.random.default_rng(0).choice([0, 0.05, 0.4, 2], mdp.r.shape)
    best = tl.solve(mdp, BALLS[kind](radii))
    assert_allclose(row_by_row(mdp, BALLS[kind], radii, best.value).max(axis=1), best.value, rtol=1e-8)
    assert_allclose(tl.solve(tl.MDP(best.worst_kernel(), mdp.r, mdp.gamma)).q, best.q, rtol=1e-4)


def test_the_worst_kernel_follows_the_step():
    rng = np.random.default_rng(1)
    P = rng.multinomial(5, np.ones(4) / 4, (3, 4, 2)) / 5
    mdp = tl.MDP(P, rng.random((3, 4, 2)), final=rng.random(4), costs=True)
    best = tl.solve(mdp, tl.TV(0.1))
    for h in range(3):
        assert_allclose(best.worst_kernel(h) @ best.value[h + 1] - mdp.r[h], best.q[h])
        assert np.abs(best.worst_kernel(h) - P[h]).sum(axis=-1).max() <= 0.2 + 1e-12


def test_a_readers_ball_that_keeps_to_the_support_gets_only_that_and_the_outcomes_rewards():
    class Listed:
        on_support = True

        def worst_case(self, p, v):
            assert len(p) == 3
            return tl.ChiSquare(0.2).worst_case(p, v)

    P = garnet(8, 2, 3, gamma=0.5).P
    mdp = tl.MDP(P, np.cos(np.arange(P.nnz)), gamma=0.5)
    assert_allclose(tl.solve(mdp, Listed()).value, tl.solve(mdp, tl.ChiSquare(0.2)).value, atol=1e-8)


@pytest.mark.parametrize("kind", BALLS)
@settings(max_examples=8)
@given(st.integers(0, 10**6), st.integers(2, 6))
def test_a_ball_without_a_discount_gives_the_limit_of_long_horizons(kind, seed, S):
    rng = np.random.default_rng(seed)
    P, r = 0.6 * rng.multinomial(3, np.ones(S) / S, (S, 2)) / 3 + 0.4 * np.eye(S)[0], rng.normal(size=(S, 2))
    P[0], r[0] = np.eye(S)[0], 0
    ball, policy = BALLS[kind](0.15), rng.dirichlet([1, 1], S)
    total, long = (tl.MDP(P, r, 1, horizon, ended=np.arange(S) == 0) for horizon in (None, 400))
    best = tl.solve(total, ball)
    assert np.abs(best.value - tl.solve(long, ball).value[0]).max() <= best.error_bound + 1e-13
    assert_allclose(tl.evaluate(total, policy, ball), tl.evaluate(long, policy, ball)[0], atol=1e-9)


@pytest.mark.parametrize(("kind", "enough"), [("listed", 0.2), ("chi2", 0.25), ("kl", -np.log(0.8))])
def test_a_ball_that_can_close_the_exit_is_refused(kind, enough):
    mdp = tl.MDP([[[0.8, 0.2]], [[0, 1]]], [[-1], [0]], gamma=1)
    ball = BALLS[kind](0.9 * enough)
    assert tl.solve(mdp, ball).value[0] == pytest.approx(-1 / ball.worst_case([0.8, 0.2], [0, 1]))
    with pytest.raises(ValueError, match="from state 0 the policy and the adversary"):
        tl.solve(mdp, BALLS[kind](enough))


@pytest.mark.parametrize("ball", [None, tl.TV(0.1)], ids=repr)
def test_final_values_are_one_more_step(ball):
    (P, r), final = dense(40, 3, gamma=0.9).dense(), np.linspace(-50, 50, 40)
    longer = tl.MDP(np.stack([P] * 5), np.stack([r] * 4 + [np.tile(final[:, None], 3)]), 0.9)
    mdp = tl.MDP(P, r, 0.9, 4, final=final)
    best = tl.solve(mdp, ball)
    assert_allclose([best.value, tl.evaluate(mdp, best.policy, ball)], [tl.solve(longer, ball).value[:5]] * 2)


def test_an_infinite_reward_or_cost_bars_the_action():
    P, r = np.array([[[1, 0], [0, 1]], [[0, 1], [0, 1]]]), np.array([[2, 7], [1, -np.inf]])
    assert_allclose(tl.solve(tl.MDP(P, r, gamma=0.5)).value, [8, 2])
    cheapest = tl.solve(tl.MDP(sparse.csr_array(P.reshape(4, 2)), -r, gamma=0.5, costs=True))
    assert_allclose(cheapest.q, [[-6, -8], [-2, np.inf]])


@pytest.mark.parametrize("rounded", [np.float32, lambda P: P.round(3), np.vectorize(lambda p: float(f"{p:.3g}"))])
@pytest.mark.parametrize("stored", [np.asarray, lambda P: sparse.csr_array(P.reshape(-1, 12))])
def test_rounded_rows_are_rescaled_in_a_copy(rounded, stored):
    exact = dense(12, 3, gamma=0.9)
    P = stored(rounded(exact.P))
    before, mdp = P.copy(), tl.MDP(P, exact.r, 0.9, copy=False)
    assert_allclose(mdp.dense()[0].sum(axis=-1), 1, atol=1e-9)
    assert_allclose(tl.solve(mdp).value, tl.solve(exact).value, rtol=1e-3)
    assert abs(P - before).max() == 0


@pytest.mark.parametrize("row", [[0.5, 0.4], [0.5, 0.49], [0.3333, 0.6657]])
def test_a_gap_that_the_digits_do_not_explain_is_refused(row):
    with pytest.raises(ValueError, match="state 0, action 0 sums to"):
        tl.MDP([[row], [[0, 1]]], [[0], [0]], gamma=0.5)


def test_a_bare_gymnasium_table_and_a_policy_over_its_own_states():
    mdp = tl.from_gymnasium({0: {0: [(1.0, 1, 2.0, False)]}, 1: {0: [(1.0, 1, 6.0, True)]}}, gamma=0.5)
    for value in tl.solve(mdp, tl.KL([[0.1], [0.2]])).value, tl.evaluate(mdp, [0, 0]), tl.evaluate(mdp, [[1.0], [1.0]]):
        assert_array_equal(value, [5, 6, 0])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: tl.solve(gridworld(2, gamma=0.5), tl.TV([0.1] * 4)), r"shape \(4, 4\), not \(4,\)"),
        (lambda: tl.KL([[0.1, -1]]), r"sigma\[0, 1\] is -1"),
        (lambda: tl.TV([[0.1]]).worst_case([1], [0]), "one radius"),
        (lambda: tl.solve(gridworld(2, gamma=0.5)).worst_kernel(), "needs one of the balls"),
        (lambda: tl.MDP([[[1]]], [[0]], 0.5, final=[1]), "needs a horizon"),
        (lambda: tl.MDP([[[1]]], [[0]], horizon=1, final=[1], ended=[True]), "has ended"),
        (lambda: tl.MDP([[[1]]], [[-np.inf]], 0.5), "bars every action of state 0"),
        (lambda: tl.MDP([[1, 0], [0, 1], [0, 1]], [2, 7, 1], 0.5), "allowed="),
        (lambda: tl.evaluate(gridworld(2, gamma=0.5), np.zeros((4, 4))), "sum of policy"),
    ],
)
def test_what_makes_no_sense_is_refused(call, message):
    with pytest.raises(ValueError, match=message):
        call()
