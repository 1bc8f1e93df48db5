import numpy as np
import pytest
from numpy.testing import assert_allclose

from thesislib import Log
from thesislib.certificates.bound import running_bound
from thesislib.certificates.replay import replay, throws
from thesislib.logs.log import UNKNOWN
from thesislib.logs.objective import Objective

pytestmark = pytest.mark.coq
LABELS, OFFSET, LEVEL = ("0", "1"), 3.0, 0.04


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
