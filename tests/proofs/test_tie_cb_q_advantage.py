import numpy as np
import pytest
from numpy.testing import assert_allclose

from thesislib import cb_q_advantage
from thesislib.learners.ucb_q import ucb_q_hoeffding
from thesislib.models.instances.generic import random_episodic

pytestmark = pytest.mark.coq

MOMENTS = ["reference_mean", "reference_variance", "advantage_mean", "advantage_variance"]
PAIR_TABLES = ["visits", "q", "q_ucb", "q_lcb", "q_ref", "width", *MOMENTS]
STATE_TABLES = ["value", "value_lcb", "reference", "settled"]
RUNS = [(1, 1, 2, 600, 0.1), (2, 2, 2, 3000, 0.1), (3, 3, 2, 1000, 0.02), (5, 4, 3, 500, 0.005), (3, 2, 2, 100, 400.0)]


def replay(tie, learner, H, S, A, K, c_b, stated_episodes=None):
    """Give Coq's learners the states that the library's drew. They choose their own actions."""
    mdp = random_episodic(H, S, A)
    run = learner(mdp, episodes=K, c_b=c_b, delta=0.1, record=True)
    tables = tie("CBQ")(run.episodes.states.ravel()[::-1], mdp.dense()[1], stated_episodes or K, c_b, 0.1)
    return run, [np.array(table) for table in tables]


@pytest.mark.parametrize(("H", "S", "A", "K", "c_b"), RUNS)
def test_the_theorems_learner_is_the_librarys(tie, H, S, A, K, c_b):
    run, (pairs, states, _) = replay(tie, cb_q_advantage, H, S, A, K, c_b)
    # The printed variance is a difference of moments, whose root magnifies rounding to about 1e-8 of c_b.
    for names, tables in [(PAIR_TABLES, pairs), (STATE_TABLES, states)]:
        for i, name in enumerate(names):
            assert_allclose(tables[..., i], run.history[name][-1, :H], rtol=1e-7, atol=1e-7 * max(1, c_b), err_msg=name)


def test_the_runs_reach_every_branch():
    runs = [cb_q_advantage(random_episodic(H, S, A), episodes=K, c_b=c_b).history for H, S, A, K, c_b in RUNS]
    last = {name: np.concatenate([run[name].ravel() for run in runs]) for name in runs[0]}
    assert (last["reference"] > last["value"]).any()
    assert (last["q"] == last["q_ref"])[last["q_ref"] < last["q_ucb"]].any()
    assert (last["q"] == last["q_ucb"])[last["q_ucb"] < last["q_ref"]].any()
    assert (last["q"] < np.minimum(last["q_ref"], last["q_ucb"])).any()
    assert last["advantage_variance"].any()


@pytest.mark.parametrize(("H", "S", "A", "K", "c_b"), RUNS)
def test_the_warm_ups_learner_is_the_librarys(tie, H, S, A, K, c_b):
    run, (*_, q) = replay(tie, ucb_q_hoeffding, H, S, A, K, c_b)
    assert_allclose(q, run.q, rtol=1e-10)


def test_the_comparison_sees_a_logarithm_that_lacks_the_horizon(tie):
    run, (pairs, *_) = replay(tie, cb_q_advantage, 2, 2, 2, 200, 0.1, stated_episodes=100)
    assert np.abs(pairs[..., 2] - run.history["q_ucb"][-1]).max() > 1e-3
