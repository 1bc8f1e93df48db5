import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse

import thesislib as tl
from thesislib.learners.online import STEPS_PER_BLOCK
from thesislib.learners.ucb_m_q import ucb_m_q
from thesislib.learners.ucb_q import ucb_q_bernstein, ucb_q_hoeffding
from thesislib.learners.ucb_vi import ucb_vi
from thesislib.models.instances.generic import random_episodic
from thesislib.models.instances.two_state_chain import two_state_chain

LEARNERS = [tl.cb_q_advantage, ucb_q_hoeffding, ucb_q_bernstein, ucb_m_q, ucb_vi]
P, r = (table[0] for table in random_episodic(1, S=3, A=3).dense())


def test_the_simulator_follows_the_model():
    kernel, rewards = random_episodic(3, S=3, A=1).dense()
    mdp = tl.MDP(kernel, rewards, initial=[0.2, 0.3, 0.5])
    data = tl.cb_q_advantage(mdp, episodes=30_000, c_b=1, record=True).episodes
    assert_allclose(data.counts() / data.visits()[..., None], kernel, atol=0.03)
    assert_allclose(np.bincount(data.states[:, 0]) / len(data), mdp.initial, atol=0.01)


@pytest.mark.parametrize("learner", LEARNERS)
def test_checkpoints_hold_the_visits_and_regret_of_the_episodes_so_far(learner):
    block = STEPS_PER_BLOCK // 3
    mdp, marks = random_episodic(3), [0, 1, block - 1, block, block + 1, 2 * block, 2 * block + 50]
    unrecorded = learner(mdp, episodes=marks[-1], c_b=0.05, checkpoints=marks)
    run, best = learner(mdp, episodes=marks[-1], c_b=0.05, checkpoints=marks, record=True), tl.solve(mdp)
    data, h = run.episodes, np.arange(3)
    gaps = best.value[h, data.states[:, :-1]] - best.q[h, data.states[:, :-1], data.actions]
    assert_allclose(run.regret, [gaps[:k].sum() for k in marks], atol=1e-9)
    assert_array_equal(run.history["visits"][1:], [data[:k].visits() for k in marks[1:]])
    assert_array_equal(run.history["q"], unrecorded.history["q"])
    assert_array_equal(run.history["value"][-1], run.value)
    assert (data.actions[0] == 0).all(), "ties go to the lowest action"


def test_the_three_layouts_of_one_model_give_one_run():
    forms = [(P, r), (sparse.csr_array(P.reshape(9, 3)), r), (np.stack([P] * 4), np.stack([r] * 4))]
    runs = [tl.cb_q_advantage(tl.MDP(*form, horizon=4), episodes=200, c_b=0.02, seed=3) for form in forms]
    assert_array_equal(runs[0].q, runs[1].q)
    assert_array_equal(runs[0].q, runs[2].q)
    assert (runs[0].q != tl.cb_q_advantage(tl.MDP(P, r, horizon=4), episodes=200, c_b=0.02, seed=4).q).any()


@pytest.mark.parametrize("learner", [*LEARNERS, lambda *a, **k: ucb_vi(*a, **k, bonus="simplified")])
def test_a_barred_action_is_never_played(learner):
    allowed = ~np.eye(3, dtype=bool)
    mdp = tl.MDP(P * allowed[..., None], r, horizon=3, allowed=allowed)
    run = learner(mdp, episodes=300, c_b=0.05, record=True)
    assert (run.episodes.actions != run.episodes.states[:, :-1]).all()
    assert np.isfinite(tl.evaluate(mdp, run.policy)).all() and np.isfinite(run.regret).all()


def test_memory_does_not_grow_with_the_episodes():
    mdp, peaks = two_state_chain(3, 0.1), []
    for episodes in (1, 20_000, 400_000):
        tracemalloc.start()
        tl.cb_q_advantage(mdp, episodes=episodes, c_b=0.3)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[2] < 1.5 * peaks[1]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (dict(mdp=tl.MDP(P, r, gamma=0.9)), "horizon"),
        (dict(mdp=tl.MDP(P, r, gamma=0.9, horizon=3)), "gamma = 1"),
        (dict(mdp=tl.MDP(P, r + 1, horizon=3)), r"r\[0, 0\]"),
        (dict(mdp=tl.MDP(P, P, horizon=3)), "next state"),
        (dict(mdp=P), "mdp must be"),
        (dict(episodes=0), "episodes"),
        (dict(episodes=2.5), "episodes"),
        (dict(c_b=-1), "c_b"),
        (dict(c_b=np.nan), "c_b"),
        (dict(delta=1), "delta"),
        (dict(seed=None), "seed"),
        (dict(checkpoints=[11]), "checkpoints"),
        (dict(mdp=tl.MDP(P, r, horizon=10**11)), "the tables for .* above the limit"),
        (dict(episodes=10**12, record=True), "above the limit"),
    ],
)
def test_bad_input_is_named(change, message):
    with pytest.raises(ValueError, match=message):
        tl.cb_q_advantage(**dict(mdp=two_state_chain(2, 0.1), episodes=10, c_b=1) | change)


@pytest.mark.parametrize("marks", [[5, 5], [3, 2], [-1], [11], [1.5], [np.nan], [[1]], "all", 3])
def test_bad_checkpoints_are_named(marks):
    with pytest.raises(ValueError, match="checkpoints"):
        tl.cb_q_advantage(two_state_chain(2, 0.1), episodes=10, c_b=1, checkpoints=marks)
