import numpy as np
import pytest
from numpy.testing import assert_allclose

import thesislib as tl

pytestmark = pytest.mark.coq

# Coq subtracts two moments and takes a root, which turns a rounding error of 1e-16 into 1e-8.
TOL = 1e-6
MOMENTS = "reference_mean reference_variance advantage_mean advantage_variance"
TABLES = {  # for each pair and for each state, in the order of Tie/OfflineQ.v
    tl.lcb_q: ["q visits", "value action"],
    tl.lcb_q_advantage: [
        f"q q_lcb q_bar mean next_mean visits epoch_visits {MOMENTS} width",
        "value reference next_reference action",
    ],
}


def stacked(tables):
    return np.stack(list(tables.values()), axis=-1)


def both_sides(tie, H, S, A, K, c_b, delta=0.1):
    """Every table of the two learners, from Coq's definitions and from the library."""
    rng = np.random.default_rng([H, S, A, K])
    r = 0.9 * rng.random((H, S, 1)) + 0.1 * rng.random((H, S, A))  # close actions overtake each other
    mdp = tl.MDP(rng.dirichlet(np.ones(S), (H, S, A)), r)
    data = tl.sample_episodes(mdp, rng.dirichlet(np.ones(A), (H, S)), K, rng)
    proved, shipped = tie("OfflineQ")(data.states, data.actions, r, K, c_b, 0.1), []
    for learn, groups in TABLES.items():
        history = learn(data, c_b=c_b, delta=delta, checkpoints=[K]).history
        shipped += [{name: history[name][0, :H] for name in names.split()} for names in groups]
    # The library counts the reward as part of the advantage, which shifts its mean and nothing else.
    shipped[2]["advantage_mean"] -= r * (shipped[2]["visits"] > 0)
    return proved, shipped


@pytest.mark.parametrize(
    ("H", "S", "A", "K", "c_b"),
    [(1, 1, 2, 5, 0.01), (3, 3, 2, 126, 0.003), (3, 3, 2, 127, 0.0), (5, 4, 3, 200, 0.001), (2, 2, 2, 600, 0.05)],
)
def test_the_theorems_learners_are_the_librarys_table_by_table(tie, H, S, A, K, c_b):
    proved, shipped = both_sides(tie, H, S, A, K, c_b)
    assert shipped[1]["value"].any() and shipped[3]["next_reference"].any(), "any two programs agree on zero"
    for ours, theirs in zip(proved, shipped, strict=True):
        assert_allclose(ours, stacked(theirs), rtol=0, atol=TOL)


def test_the_runs_reach_both_estimates_and_a_policy_that_is_not_greedy(tie):
    _, (plain, nodes, pairs, _) = both_sides(tie, 5, 4, 3, 200, 0.001)
    assert (plain["q"].argmax(axis=-1) != nodes["action"]).any()
    assert (pairs["q_bar"] > pairs["q_lcb"]).any() and (pairs["q_bar"] < pairs["q_lcb"]).any()


def test_the_comparison_sees_another_logarithm(tie):
    proved, shipped = both_sides(tie, 3, 3, 2, 126, 0.003, delta=0.2)
    for ours, theirs in zip(proved, shipped, strict=True):
        assert np.abs(ours - stacked(theirs)).max() > 100 * TOL
