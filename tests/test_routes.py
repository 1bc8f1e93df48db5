"""One model gives one answer, as arrays, as a table, from Gymnasium and on the command line."""

import json
from types import SimpleNamespace

import gymnasium
import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import sparse

import thesislib as tl
from thesislib.cli.main import main

BALLS = {None: None, "tv": tl.TV(0.25), "chi2": tl.ChiSquare(0.25), "kl": tl.KL(0.2)}


class Contamination:
    def worst_case(self, p, v):
        return 0.75 * p @ v + 0.25 * v.min()


def listed(table):
    return [(s, a, *outcome) for s in range(len(table)) for a in range(len(table[s])) for outcome in table[s][a]]


def as_arrays(table, **timing):
    S, A = len(table), len(table[0])
    rows = [(s * A + a, S if end else t, p, r) for s, a, p, t, r, end in listed(table)]
    pair, target, p, r = map(np.array, zip(*rows, *[(S * A + a, S, 1, 0) for a in range(A)]))
    P, mean = sparse.coo_array((p, (pair, target))), np.bincount(pair, p * r)
    return tl.MDP(P, mean.reshape(-1, A) if np.allclose(mean[pair], r) else r, ended=np.arange(S + 1) == S, **timing)


def as_environment(table):
    return SimpleNamespace(P=table, initial_state_distrib=np.eye(len(table))[0])


@pytest.fixture
def values_by_route(tmp_path, capsys):
    def values(table, kind, **timing):
        S, ball, path = len(table), BALLS[kind], tmp_path / "model.csv"
        lines = [f"{s},{a},{p!r},{'end' if end and s == 0 else t},{r},{end}" for s, a, p, t, r, end in listed(table)]
        path.write_text("\n".join(["state,action,probability,next_state,reward,terminated", *lines]))
        model, names = tl.read_model(path), [str(s) for s in range(S)]
        models = as_arrays(table, **timing), tl.from_gymnasium(as_environment(table), **timing), model.mdp(**timing)
        arrays, environment, read = (np.atleast_2d(tl.solve(mdp, ball).value)[0] for mdp in models)
        options = [f"--{name}={value}" for name, value in timing.items()]
        assert main(["solve", str(path), "--json", *options, *(["--ball", kind, str(ball.sigma)] if ball else [])]) == 0
        printed = np.atleast_1d(json.loads(capsys.readouterr().out)["value"])[0]
        return arrays[:S], environment[:S], read[list(map(model.states.index, names))], [printed[s] for s in names]

    return values


@pytest.mark.parametrize(
    ("table", "kind", "gamma", "value"),
    [
        ([[[(0.5, 0, 10, True), (0.5, 0, 0, True)], [(1, 0, 4, True)]]], None, 0.9, 5),
        ([[[(0.5, 0, 10, True), (0.5, 0, 0, True)], [(1, 0, 4, True)]]], "kl", 0.9, 4),
        ([[[(0.5, 0, 8, False), (0.5, 0, -4, False)], [(1, 0, 1, False)]]], "chi2", 0.5, 2),
        ([[[(0.5, 0, 8, False), (0.5, 0, -4, False)]]], "chi2", 0.5, -2),
        ([[[(1, 0, -6, True)]]], "tv", 0.8, -7.5),
    ],
)
def test_models_worked_by_hand(values_by_route, table, kind, gamma, value):
    assert_allclose(values_by_route(table, kind, gamma=gamma), value)


def by_definition(table, ball, gamma, steps):
    def worth(outcomes, v):
        # The last outcomes have no mass, and are where a TV ball can move some.
        p = [p for p, *_ in outcomes] + [0] * (len(v) + 1)
        gains = [r + (0 if end else gamma * v[t]) for _, t, r, end in outcomes] + [
            *(outcomes[0][2] + gamma * np.r_[v, 0])
        ]
        return np.dot(p, gains) if ball is None else ball.worst_case(p, gains)

    v = np.zeros(len(table))
    for _ in range(steps):
        v = np.array([max(worth(outcomes, v) for outcomes in actions) for actions in table])
    return v


@pytest.mark.parametrize("kind", BALLS)
@pytest.mark.parametrize("timing", [dict(gamma=0.5), dict(gamma=0.9, horizon=3)], ids=repr)
@pytest.mark.parametrize("seed", range(3))
def test_random_tables_match_the_definition(values_by_route, kind, timing, seed):
    rng = np.random.default_rng(seed)

    def outcomes():
        rewards = np.resize(rng.integers(-5, 3, 1 if kind == "tv" else 4), 4)
        columns = rng.dirichlet(np.ones(4)), rng.integers(3, size=4), rewards, rng.random(4) < 0.3
        return list(zip(*(column.tolist() for column in columns)))

    table = [[outcomes(), outcomes()] for _ in range(3)]
    expected = by_definition(table, BALLS[kind], timing["gamma"], timing.get("horizon", 40))
    assert_allclose(values_by_route(table, kind, **timing), [expected] * 4, atol=1e-7)


def test_slippery_cliff_walking_keeps_its_falls_apart(values_by_route):
    table = gymnasium.make("CliffWalking-v1", is_slippery=True).unwrapped.P
    expected = by_definition([list(actions.values()) for actions in table.values()], BALLS["kl"], 1, 4)
    assert_allclose(values_by_route(table, "kl", horizon=4), [expected] * 4)


@pytest.mark.parametrize("ball", [tl.TV(0.25), Contamination()], ids=["tv", "own"])
@pytest.mark.parametrize(("timing", "value"), [(dict(gamma=0.8), -7.5), (dict(horizon=3), -7.875)])
def test_an_ended_episode_stays_ended(ball, timing, value):
    mdp = tl.from_gymnasium(as_environment([[[(1, 0, -6, True)]]]), **timing)
    for values in map(np.atleast_2d, (tl.solve(mdp, ball).value, tl.evaluate(mdp, [0, 0], ball))):
        assert values[0, 0] == pytest.approx(value) and not values[:, 1].any()


@pytest.mark.parametrize("flagged", [True, False])
def test_an_end_that_lists_a_row_of_its_own_is_worth_nothing(values_by_route, flagged):
    table = [[[(1, 0, -6, True)]], [[(1, 1, 0, flagged)]], [[(1, 1, -6, True)]]]
    _, *from_outcomes = values_by_route(table, "tv", gamma=0.8)
    assert_allclose(from_outcomes, [[-7.5, 0, -7.5]] * 3)


@pytest.mark.parametrize(("P", "r"), [([[[0, 1]], [[1, 0]]], [[0], [0]]), ([[[0, 1]], [[0, 1]]], [[0], [2]])])
def test_a_state_that_goes_on_or_pays_cannot_be_called_ended(P, r):
    with pytest.raises(ValueError, match=r"state 1, action 0 pays .* an ended state must"):
        tl.MDP(P, r, gamma=0.5, ended=[False, True])


def test_outcomes_with_one_next_state_are_sampled_apart_and_counted_together():
    mdp = as_arrays([[[(0.5, 0, 8, False), (0.5, 0, -4, False)]]], horizon=50, initial=0)
    assert set(tl.sample_episodes(mdp, [0, 0], K=1).rewards.flat) == {8, -4}
    assert tl.sample_counts(mdp, 100)[:, 0].tolist() == [[100, 0], [0, 100]]
    assert tl.sample_counts(mdp, 100, sparse=True).data.tolist() == [100, 100]
