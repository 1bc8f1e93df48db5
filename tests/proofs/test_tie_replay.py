import numpy as np
import pytest
from numpy.testing import assert_allclose

from thesislib import Log, certify_gain
from thesislib.certificates import gain
from thesislib.certificates.bound import running_bound
from thesislib.certificates.replay import replay, throws
from thesislib.logs.log import UNKNOWN
from thesislib.logs.objective import Objective

pytestmark = pytest.mark.coq
LABELS, OFFSET, LEVEL = ("0", "1"), 3.0, 0.04


class Spy:
    def __init__(self, function):
        self.function, self.calls = function, []

    def __call__(self, *arguments):
        self.calls.append((arguments, self.function(*arguments)))
        return self.calls[-1][1]


def random_log(rng, episodes=120):
    """Episodes that end, are cut, or lose their last next state. Some are long enough for a walker to retire."""
    rows, starts = [], [0]
    for length in rng.geometric(0.1, episodes):
        path, ending = rng.integers(2, size=length + 1), rng.choice(["ended", "cut", "lost"], p=[0.3, 0.5, 0.2])
        for t in range(length):
            last = t == length - 1
            following = UNKNOWN if last and ending == "lost" else path[t + 1]
            rows.append((path[t], int(rng.random() < 0.2), rng.uniform(-1, 2), following, last and ending == "ended"))
        starts.append(len(rows))
    return Log(LABELS, LABELS, starts, *zip(*rows))


def episodes_of(log, thrown):
    lost = log.next_state == UNKNOWN
    rows = list(zip(log.state, log.action, log.reward, np.maximum(log.next_state, 0), log.terminated, lost))
    return [
        [log.state[start], thrown[start + k], [(*rows[t], thrown[t + k + 1]) for t in range(start, stop)]]
        for k, (start, stop) in enumerate(zip(log.starts, log.starts[1:]))
    ]


@pytest.mark.parametrize("chances", [[[1, 0, 0], [1, 0, 0]], [[0.7, 0.3, 0], [0.9, 0.05, 0.05]]])
@pytest.mark.parametrize(("gamma", "horizon"), [(0.3, None), (0.9, None), (0.9, 6), (1.0, 1), (1.0, 3)])
def test_the_theorems_replay_is_the_librarys(tie, chances, gamma, horizon):
    log, objective = random_log(np.random.default_rng(0)), Objective(gamma, -10.0, 20.0, horizon)
    edges = np.cumsum(chances, axis=1, dtype=float)
    episodes = episodes_of(log, throws(log, 7))
    scores, lower, upper = tie("Walkers")(episodes, edges, gamma, horizon or 0, -10.0, 20.0, OFFSET, LEVEL)

    ours = replay(log, np.array(chances, float), objective, dice=7).scores
    assert len(set(ours)) > 20
    assert_allclose(scores, ours, rtol=0, atol=1e-12)
    assert_allclose(lower, -10 + running_bound(ours + 10, OFFSET, LEVEL).max(), rtol=1e-10)
    assert_allclose(upper, 20 - running_bound(20 - objective.best_case_returns(log), OFFSET, LEVEL)[-1], rtol=1e-10)


@pytest.mark.parametrize("horizon", [None, 4])
def test_the_theorems_certificate_of_gain_is_the_librarys(tie, monkeypatch, horizon):
    spies = {name: Spy(getattr(gain, name)) for name in ("play_round", "set_wager", "pool")}
    for name, spy in spies.items():
        monkeypatch.setattr(gain, name, spy)
    log = random_log(np.random.default_rng(0))
    found = certify_gain(log, gamma=0.9, horizon=horizon, returns=(-10, 20), order="any", rounds=4, seed=0)

    rounds = []
    for ((_, dealt, entry, dice, _), played), (_, wager) in zip(spies["play_round"].calls, spies["set_wager"].calls):
        episodes, edges = episodes_of(dealt, throws(dealt, dice)), played.policy.table(dealt).cumsum(axis=1)
        sizes = entry.pilot, entry.first - entry.pilot, entry.walkers
        rounds.append([episodes, edges, *sizes, wager.par, wager.temperature])
    margins, wealth, chances = tie("Gain")(rounds, 0.9, horizon or 0, -10.0, 20.0, found.gain)

    [((our_margins, *_), (_, shares))] = spies["pool"].calls
    assert_allclose(margins, our_margins, rtol=1e-10)
    assert_allclose(chances, shares, atol=1e-10)
    assert 4 / 0.05 <= wealth < 4 / 0.05 * (1 + 1e-6)
    rounds[0][3] += 1
    assert abs(tie("Gain")(rounds, 0.9, horizon or 0, -10.0, 20.0, found.gain)[0][0] - margins[0]) > 1e-3
