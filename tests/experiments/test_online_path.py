import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

from thesislib import evaluate
from thesislib.experiments.paths import OnlinePath
from thesislib.models.instances.generic import random_episodic

MDP = random_episodic(3)
PATH = OnlinePath(MDP, K=200, c_b=0.1)


def test_running_sums_count_the_visits_from_either_end():
    ones, visits = np.ones((200, 3)), PATH.after("visits")
    assert_array_equal(PATH.running_sum(ones), visits)
    assert_array_equal(PATH.before("visits"), visits - 1)
    assert_array_equal(PATH.running_sum(ones, backwards=True), PATH.at(PATH.history["visits"][-1]) - visits + 1)


def test_what_a_step_sees_ahead_is_where_the_next_step_stands():
    assert_array_equal(PATH.seen(PATH.ahead("value"))[:, :-1], PATH.before("value")[:, 1:])


def test_policy_values_are_the_planners():
    values = PATH.values_of(PATH.history.policy)
    for k in (0, 70, 199):
        assert_allclose(values[k], evaluate(MDP, PATH.history["q"][k].argmax(axis=2)))


def test_regret_is_the_gaps_less_the_sampling_errors():
    loss = (PATH.best.value - PATH.values_of(PATH.history.policy[:-1]))[:, 1:]
    assert PATH.losses().any()
    assert_allclose(PATH.losses(), np.sum(PATH.gaps() + PATH.mean(loss) - PATH.seen(loss), axis=1), atol=1e-12)


def test_a_run_with_no_bonus_does_not_enclose_the_optimum():
    assert OnlinePath(MDP, K=200, c_b=1).encloses() and not OnlinePath(MDP, K=200, c_b=0).encloses()
