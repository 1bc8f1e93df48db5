from types import SimpleNamespace

import gymnasium
import pytest
from gymnasium import wrappers
from numpy.testing import assert_allclose

from thesislib.models.toy_text import from_gymnasium
from thesislib.planning.solver import evaluate, solve


@pytest.mark.parametrize(
    ("name", "options", "gamma", "value"),
    [
        ("FrozenLake-v1", {}, 0.99, 0.54202593),
        ("FrozenLake-v1", {}, 1, 14 / 17),
        ("FrozenLake8x8-v1", {}, 1, 1),
        ("CliffWalking-v1", {}, 0.99, -(1 - 0.99**13) / 0.01),
        ("CliffWalking-v1", {}, 1, -13),
        ("Taxi-v4", dict(is_rainy=True), 0.99, 2.24762932),
    ],
)
def test_optimal_values_and_that_the_policy_attains_them(name, options, gamma, value):
    mdp = from_gymnasium(gymnasium.make(name, **options), gamma=gamma)
    best = solve(mdp)
    assert mdp.initial @ best.value == pytest.approx(value, abs=1e-7)
    assert_allclose(evaluate(mdp, best.policy), best.value, atol=1e-7)


def test_each_outcome_keeps_its_reward_and_all_endings_share_one_state():
    outcomes = [(0.1, 0, 1, False), (0.3, 0, 5, False), (0.2, 0, 7, True), (0.4, 0, -1, True)]
    mdp = from_gymnasium(SimpleNamespace(P={0: {0: outcomes}}, initial_state_distrib=[1]), horizon=2)
    assert_allclose(mdp.dense()[0][:, 0], [[0.4, 0.6], [0, 1]])
    assert_allclose(mdp.transition_rewards, [1, 5, 7, -1, 0])
    assert mdp.initial.tolist() == [1, 0] and mdp.ended.tolist() == [False, True]


def lake():
    return gymnasium.make("FrozenLake-v1", desc=["SFG"], is_slippery=False)


class Tax(wrappers.RecordEpisodeStatistics):
    def step(self, action):
        state, reward, *rest = super().step(action)
        return state, reward - 1, *rest


@pytest.mark.parametrize(
    "wrap",
    [
        lambda env: wrappers.TransformReward(env, lambda r: 7 * r - 3),
        lambda env: wrappers.TransformAction(env, lambda a: 3 - a, None),
        lambda env: wrappers.TransformObservation(env, lambda s: 2 - s, None),
        lambda env: wrappers.StickyAction(env, 0.5),
        wrappers.Autoreset,
        Tax,
    ],
)
def test_a_wrapper_that_changes_the_task_is_refused_at_any_depth(wrap):
    wrapped = wrap(lake())
    with pytest.raises(ValueError, match=f"wrapped in {type(wrapped).__name__}.*pass env.unwrapped"):
        from_gymnasium(wrappers.TimeLimit(wrapped, 5), gamma=0.5)


@pytest.mark.parametrize("wrap", [wrappers.RecordEpisodeStatistics, wrappers.FlattenObservation, gymnasium.Wrapper])
def test_a_wrapper_that_only_watches_is_accepted(wrap):
    assert solve(from_gymnasium(wrap(lake()), gamma=0.5)).value[0] == pytest.approx(0.5)


@pytest.mark.parametrize(
    ("env", "message"),
    [
        (gymnasium.make("Blackjack-v1"), "transition table"),
        (gymnasium.make("Taxi-v4", fickle_passenger=True), "fickle"),
        (SimpleNamespace(P={0: {0: [(1, 3, 0, False)]}}), r"env.P\[0\]\[0\] is 3"),
        (SimpleNamespace(P={0: {0: [(1, 0)]}}), r"env.P\[0\]\[0\] must be a list"),
    ],
)
def test_an_unreadable_environment_is_refused(env, message):
    with pytest.raises(ValueError, match=message):
        from_gymnasium(env, gamma=0.9)
