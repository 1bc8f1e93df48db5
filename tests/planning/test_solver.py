import json
from pathlib import Path

import numba
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from scipy.sparse import csgraph

from thesislib.models.balls import KL, TV, ChiSquare, worst_cases
from thesislib.models.instances.generic import dense, garnet, gridworld, river
from thesislib.models.mdp import MDP
from thesislib.planning.occupancy import occupancy
from thesislib.planning.solver import evaluate, solve

CASES = json.loads(Path(__file__).with_name("planning_cases.json").read_text())
REFUSALS = {"endless-reward-undiscounted": "gamma = 1.*horizon.*unbounded", "row-sums-to-1.6": "state 1, action 1.*1.6"}


class Contamination:
    def worst_case(self, p, v):
        return 0.8 * p @ v + 0.2 * v.min()


BALLS = [None, TV(0.15), ChiSquare(0.4), KL(0.2), Contamination()]


def backup(mdp, ball, v, step=0):
    P, r = mdp.dense()
    P, r = (P[step], r[step]) if mdp.step_dependent else (P, r)
    return np.where(mdp.allowed, r + mdp.gamma * (P @ v if ball is None else worst_cases(ball, P, v)), -np.inf)


def exact_value(mdp, policy):
    (P, r), states = mdp.dense(), np.arange(mdp.n_states)
    return np.linalg.solve(np.eye(mdp.n_states) - mdp.gamma * P[states, policy], r[states, policy])


def exact_optimum(mdp, policy):
    for _ in range(200):
        v = exact_value(mdp, policy)
        q = backup(mdp, None, v)
        better = q.max(axis=1) > v + 1e-14 * np.abs(v).max()
        if not better.any():
            return v
        policy = np.where(better, q.argmax(axis=1), policy)
    raise AssertionError("the oracle did not converge")


@pytest.mark.parametrize("stored", ["dense", "sparse"])
@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_cases_that_trip_other_solvers(case, stored):
    P, r = np.array(case["P"]), np.array(case["r"])
    if stored == "sparse":
        P, r = sparse.coo_array(P.reshape(-1, len(P))), r.reshape(-1, len(P)) if r.ndim == 3 else r

    def build():
        return MDP(P, r, case.get("gamma"), case.get("horizon"), allowed=case.get("allowed"))

    if "error" in case:
        with pytest.raises(ValueError, match=REFUSALS[case["name"]]):
            solve(build())
        return
    best = solve(build())
    for value in (best.value, evaluate(build(), best.policy), best.q.max(axis=-1)):
        assert_allclose(value[0] if "horizon" in case else value, case["value"], rtol=1e-11, atol=1e-13)


def remade(mdp, P=None, r=None, **options):
    return MDP(mdp.P if P is None else P, mdp.r if r is None else r, mdp.gamma, mdp.horizon, **options)


def cycle(gamma, S=300):
    rng = np.random.default_rng(0)
    order, P = rng.permutation(S), np.zeros((S, 2, S))
    P[order, 0, np.roll(order, 1)] = P[order, 1, np.roll(order, 2)] = 1
    return MDP(P, rng.random((S, 2)) - [0, 0.8], gamma)


def absorbing(gamma):
    mdp = garnet(120, 3, 2, gamma=gamma, seed=1)
    P = mdp.dense()[0].copy()
    P[:6] = np.eye(120)[:6, None]
    return remade(mdp, P)


def masked(gamma):
    mdp, rng = garnet(100, 6, 8, gamma=gamma), np.random.default_rng(2)
    allowed = (rng.random((100, 6)) < 0.4) | (np.arange(6) == rng.integers(6, size=(100, 1)))
    return remade(mdp, mdp.dense()[0] * allowed[..., None], -mdp.r, allowed=allowed)


FAMILIES = {
    "garnet": lambda gamma: garnet(150, 4, 6, gamma=gamma),
    "dense": lambda gamma: dense(80, 5, gamma=gamma),
    "grid": lambda gamma: gridworld(14, gamma=gamma),
    "ties": lambda gamma: remade(gridworld(11, gamma=gamma), r=np.outer(np.arange(121) == 60, np.ones(4))),
    "river": lambda gamma: river(150, gamma=gamma),
    "sizes": lambda gamma: remade(m := garnet(90, 3, 5, gamma=gamma), r=(m.r - 0.7) * 10 ** (16 * m.r[::-1] - 8)),
    "inexact rows": lambda gamma: remade(m := dense(70, 2, gamma=gamma), m.P * (1 + 9e-10 * m.r[..., None])),
    "cycle": cycle,
    "absorbing": absorbing,
    "masked": masked,
}


@pytest.mark.parametrize(("gamma", "relative"), [(0, None), (0.9, 1e-2), (0.99, 1e-4), (0.9999, None)])
@pytest.mark.parametrize("family", FAMILIES)
def test_the_error_bound_holds_for_value_and_policy(family, gamma, relative):
    mdp = FAMILIES[family](gamma)
    optimum = exact_optimum(mdp, solve(mdp).policy)
    target = (relative or 1e-9) * np.abs(optimum).max()
    best = solve(mdp, tol=relative and target)
    attained = exact_value(mdp, best.policy)
    assert np.ptp([best.value, optimum, attained], axis=0).max() <= best.error_bound <= target * 1.001
    assert_allclose(evaluate(mdp, best.policy, tol=relative and target), attained, atol=target, rtol=0)


@pytest.mark.parametrize("ball", BALLS[1:4], ids=repr)
@pytest.mark.parametrize("family", FAMILIES)
def test_robust_value_is_a_fixed_point_that_the_policy_attains(family, ball):
    mdp = FAMILIES[family](0.999)
    best = solve(mdp, ball)
    q = backup(mdp, ball, best.value)
    assert np.abs(q.max(axis=1) - best.value).max() / (1 - mdp.gamma) <= 2 * best.error_bound
    assert_allclose(best.q, q, rtol=1e-12, atol=1e-12 * np.abs(best.value).max())
    assert_allclose(evaluate(mdp, best.policy, ball), best.value, atol=2e-9 * np.abs(best.value).max(), rtol=0)


@pytest.mark.parametrize("ball", BALLS, ids=lambda ball: type(ball).__name__)
@settings(max_examples=8, deadline=None)
@given(st.integers(0, 10**6), st.integers(1, 6), st.integers(1, 3))
def test_small_models_match_value_iteration(ball, seed, S, A):
    rng = np.random.default_rng(seed)
    mdp = MDP(rng.multinomial(3, np.ones(S) / S, (S, A)) / 3, rng.integers(-2, 3, (S, A)), gamma=0.6)
    policy, optimum, value = rng.dirichlet(np.ones(A), S), np.zeros(S), np.zeros(S)
    for _ in range(60):
        optimum, value = backup(mdp, ball, optimum).max(axis=1), (policy * backup(mdp, ball, value)).sum(axis=1)
    best = solve(mdp, ball, tol=1e-3)
    assert np.abs(best.value - optimum).max() <= best.error_bound + 1e-12 <= 1e-3
    assert_allclose(evaluate(mdp, policy, ball), value, atol=1e-8)


@pytest.mark.parametrize("ball", BALLS, ids=lambda ball: type(ball).__name__)
@pytest.mark.parametrize("by_step", [False, True])
def test_finite_horizon_matches_backward_induction(ball, by_step):
    rng, (H, S, A) = np.random.default_rng(3), (12, 7, 4)
    pairs, allowed = (H, S, A) if by_step else (S, A), np.arange(A) != np.arange(S)[:, None]
    mdp = MDP(rng.dirichlet(np.full(S, 0.2), pairs), rng.normal(size=pairs), 0.9, H, allowed=allowed)
    policy = allowed * rng.random((H, S, A))
    policy /= policy.sum(axis=-1, keepdims=True)
    best, value = solve(mdp, ball), evaluate(mdp, policy, ball)
    assert not best.value[H].any() and not value[H].any()
    for h in range(H):
        q = backup(mdp, ball, best.value[h + 1], h)
        assert_allclose(best.q[h], q, atol=1e-12)
        assert_allclose(best.value[h], q.max(axis=1), atol=1e-12)
        assert_array_equal(best.policy[h], q.argmax(axis=1))
        q = np.where(allowed, backup(mdp, ball, value[h + 1], h), 0)
        assert_allclose(value[h], (policy[h] * q).sum(axis=1), atol=1e-12)
    assert_allclose(evaluate(mdp, best.policy, ball), best.value, atol=1e-12)


@pytest.mark.parametrize("ball", BALLS, ids=lambda ball: type(ball).__name__)
@pytest.mark.parametrize("timing", [dict(gamma=0.9), dict(horizon=5)])
def test_ties_go_to_the_lowest_action(ball, timing):
    P, r = dense(70, 2, gamma=0.9).dense()
    assert solve(MDP(np.tile(P, (1, 3, 1)), np.tile(r, (1, 3)), **timing), ball).policy.max() == 1


@pytest.mark.parametrize("ball", BALLS[1:], ids=lambda ball: type(ball).__name__)
def test_a_reward_on_the_transition_goes_inside_the_worst_case_or_is_refused(ball):
    mdp = MDP([[[0.5, 0.5], [1, 0]]] * 2, [[[0, 10], [3, 99]]] * 2, gamma=0.5)
    if isinstance(ball, ChiSquare | KL):
        gamble = ball.worst_case([0.5, 0.5], [0, 10])
        assert_allclose(evaluate(mdp, [0, 0], ball), 2 * gamble)
        assert_allclose(solve(mdp, ball).value, 2 * max(gamble, 3))
    else:
        with pytest.raises(ValueError, match="r depends on the next state"):
            solve(mdp, ball)


@pytest.mark.parametrize("ball", BALLS[:2], ids=repr)
@pytest.mark.parametrize("timing", [dict(gamma=0.9), dict(horizon=8)])
def test_threads_change_no_bit(monkeypatch, ball, timing):
    models = [garnet(10_000, 2, 30, **timing), gridworld(140, **timing), dense(550, 2, **timing)]
    results = []
    for count in (1, 3):
        monkeypatch.setattr(numba.config, "NUMBA_NUM_THREADS", count)
        results.append([(best.value, best.policy, best.error_bound) for best in (solve(m, ball) for m in models)])
    np.testing.assert_equal(*results)


@pytest.mark.parametrize("family", ["garnet", "grid", "cycle", "absorbing"])
def test_occupancy_solves_the_flow_equation(family):
    mdp, rng = remade(FAMILIES[family](0.95), initial=3), np.random.default_rng(4)
    policy = rng.dirichlet(np.ones(mdp.n_actions), mdp.n_states)
    d = occupancy(mdp, policy)
    arrivals = 0.05 * mdp.initial + 0.95 * np.einsum("sa,sat->t", d, mdp.dense()[0])
    assert_allclose(d, arrivals[:, None] * policy, atol=1e-14)
    assert (d * mdp.r).sum() / 0.05 == pytest.approx(evaluate(mdp, policy)[3], rel=1e-8)
    assert family != "absorbing" or np.flatnonzero(d.sum(axis=1)).tolist() == [3]


def test_finite_occupancy_gives_the_value():
    rng = np.random.default_rng(5)
    mdp = MDP(rng.dirichlet(np.ones(4), (3, 4, 2)), rng.random((3, 4, 2)), initial=[0.1, 0.2, 0.3, 0.4])
    policy = rng.integers(2, size=(3, 4))
    assert (occupancy(mdp, policy) * mdp.r).sum() == pytest.approx(mdp.initial @ evaluate(mdp, policy)[0])


class Broken:
    def worst_case(self, p, v):
        return np.nan


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: solve(gridworld(12, gamma=0.999), tol=1e-15), "tol=1e-15 is out of reach"),
        (lambda: solve(gridworld(3, gamma=0.9), Contamination(), tol=1e-18), "tol=1e-18 is out of reach"),
        (lambda: solve(gridworld(3, horizon=9), tol=1e-18), "tol=1e-18 is out of reach"),
        (lambda: solve(gridworld(3, gamma=0.9), tol=0), "tol must be"),
        (lambda: solve(gridworld(3, gamma=0.9), 0.1), "ball must be"),
        (lambda: solve(gridworld(3, gamma=0.9), Broken()), "worst_case gave nan"),
        (lambda: solve(gridworld(3, gamma=1), TV(0.1)), "a ball needs every run to end"),
        (lambda: solve(MDP([[[1]]], [[1e308]], gamma=0.9)), "too large"),
        (lambda: solve(np.eye(2)), "mdp must be"),
        (lambda: occupancy(gridworld(2, gamma=1), [0] * 4), "needs gamma < 1"),
    ],
)
def test_what_cannot_be_done_is_refused(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.parametrize("leak", [0, 1e-4])
def test_a_large_shuffled_cycle_needs_no_factors(monkeypatch, leak):
    rng, S = np.random.default_rng(6), 5000
    order = rng.permutation(S)
    targets = np.c_[np.roll(order, 1)[order.argsort()], rng.integers(S, size=(S, 2))]
    P = sparse.csr_array((np.tile([1 - 2 * leak, leak, leak], S), targets.ravel(), np.arange(0, 3 * S + 1, 3)))
    mdp = MDP(P, rng.random((S, 1)), gamma=0.9999, initial=0)
    monkeypatch.setattr("scipy.sparse.linalg.splu", None)  # with a leak they would be nearly dense
    best = solve(mdp)
    assert np.abs(mdp.r[:, 0] + 0.9999 * P @ best.value - best.value).max() / 1e-4 <= best.error_bound
    assert (occupancy(mdp, best.policy) * mdp.r).sum() / 1e-4 == pytest.approx(best.value[0], rel=1e-9)


def ring_of_layers(S, gamma, layers=300):
    """Each state moves to two in the next layer. The period is so long that Krylov's method stalls in any order."""
    rng, width = np.random.default_rng(0), S // layers
    targets = ((np.arange(S) // width + 1) % layers * width)[:, None] + rng.integers(width, size=(S, 2))
    names = rng.permutation(S)
    P = sparse.csr_array((np.full(2 * S, 0.5), (names.repeat(2), names[targets.ravel()])), (S, S))
    return MDP(P, rng.random((S, 1)), gamma, initial=0)


@pytest.mark.parametrize("S", [900, 1500])
def test_steps_that_make_no_progress_end_in_policy_iteration(S):
    mdp = ring_of_layers(S, gamma=0.99999)
    best = solve(mdp)
    assert best.method == "policy iteration"
    assert_allclose(best.value, exact_value(mdp, best.policy), rtol=2e-9)


def test_a_game_on_which_newton_makes_no_progress_ends_in_policy_iteration():
    mdp, ball = river(30, gamma=0.99), TV(0.001)
    best = solve(mdp, ball)
    assert best.method == "policy iteration"
    assert np.abs(backup(mdp, ball, best.value).max(axis=1) - best.value).max() / 0.01 <= 2 * best.error_bound


@pytest.mark.parametrize(("S", "gamma"), [(30, 0.9), (900, 0.9), (900, 0.99999), (1500, 0.9), (1500, 0.99999)])
def test_a_state_out_of_reach_has_an_occupancy_of_exactly_0(S, gamma):
    mdp = ring_of_layers(S, gamma, layers=min(S // 3, 300))
    reached = np.isfinite(csgraph.dijkstra(mdp.P, indices=0))
    d = occupancy(mdp, np.zeros(S, int))[:, 0]
    assert not reached.all() and not d[~reached].any()
    assert_allclose(d, (1 - gamma) * mdp.initial + gamma * d @ mdp.P, atol=1e-13)


@pytest.mark.parametrize("ragged", [False, True])
def test_a_model_too_large_for_the_cache(ragged):
    base = garnet(1500, 10, 10, gamma=0.9)
    P = base.P.copy()
    if ragged:
        P.data[P.data < 0.02] = 0
        P.eliminate_zeros()
    mdp = remade(base, P / P.sum(axis=1)[:, None])
    best = solve(mdp)
    q = mdp.r + 0.9 * (mdp.P @ best.value).reshape(mdp.r.shape)
    assert np.abs(q.max(axis=1) - best.value).max() / 0.1 <= best.error_bound
    assert_array_equal(best.policy, q.argmax(axis=1))


def walk_with_resets(S, reset, gamma=0.999):
    rng, s = np.random.default_rng(S), np.arange(S)
    P = np.zeros((S, 2, S))
    for move in (-2, 0, 1):
        np.add.at(P, (s, 0, np.clip(s + move, 0, S - 1)), rng.random(S))
    P[:, 1, reset] = 1
    return MDP(P / P.sum(axis=-1, keepdims=True), np.c_[np.sin(s / 9), np.full(S, -30)], gamma)


@pytest.mark.parametrize("reset", [0, -1])
def test_a_line_with_resets_to_either_end_is_factorised(reset):
    mdp = walk_with_resets(500, reset)
    best = solve(mdp)
    assert best.method == "banded policy iteration"
    assert_allclose(best.value, exact_optimum(mdp, best.policy), rtol=1e-9)


def test_only_exact_copies_of_an_action_are_dropped():
    P, r = dense(70, 1, gamma=0.9).dense()
    P, r = np.tile(P, (1, 12, 1)), np.tile(r, 12)
    P[:, 10, -2:] = P[:, 10, :-3:-1]
    mdp, radii = MDP(P, r, gamma=0.9), np.tile(np.linspace(0.3, 0.1, 12), (70, 1))
    best = solve(mdp)
    assert set(best.policy) == {0, 10}
    assert_allclose(best.value, exact_optimum(mdp, best.policy), rtol=1e-9)
    assert set(solve(mdp, TV(radii)).policy) == {10, 11}


def test_an_occupancy_on_which_krylov_stalls_is_summed_as_a_series(monkeypatch):
    mdp = ring_of_layers(3000, gamma=0.999)
    monkeypatch.setattr("scipy.sparse.linalg.splu", None)
    d = occupancy(mdp, np.zeros(3000, int))[:, 0]
    assert_allclose(d, 0.001 * mdp.initial + 0.999 * d @ mdp.P, atol=1e-15)
