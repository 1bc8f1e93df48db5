from functools import partial
from math import sqrt

import numba
import numpy as np
import pytest
from numpy.testing import assert_allclose

import thesislib as tl
from thesislib.learners.ucb_m_q import ucb_m_q
from thesislib.learners.ucb_q import ucb_q_bernstein, ucb_q_hoeffding
from thesislib.models.instances.generic import random_episodic

MDP = random_episodic(3, S=3, A=2)
DATA = tl.sample_episodes(MDP, np.full((3, 2), 0.5), 400)
ONLINE = dict(mdp=MDP, episodes=400)


def bernstein(n, h, H, iota, variance):
    return min(sqrt(H * (variance + H) * iota / n) + sqrt(H**7 * 6) * iota / n, sqrt(H**3 * iota / n))


@pytest.mark.parametrize(
    ("learn", "keyword", "printed"),
    [
        (partial(tl.cb_q_advantage, **ONLINE), "bonus", lambda n, h, H, iota: sqrt(H**3 * iota / n)),
        (partial(ucb_q_hoeffding, **ONLINE), "bonus", lambda n, h, H, iota: sqrt(H**3 * iota / n)),
        (partial(ucb_q_bernstein, MDP, episodes=30_000), "bonus", bernstein),
        (partial(ucb_m_q, **ONLINE), "bonus", lambda n, h, H, iota: min(n**-0.5 + 64 * (H - h) / n, 64 * (H - h))),
        (partial(tl.lcb_q, DATA), "penalty", lambda n, h, H, iota: iota * sqrt(H**3 / n)),
        (partial(tl.lcb_q_advantage, DATA), "penalty", lambda n, h, H, iota: iota * sqrt(H**3 / n)),
        (
            partial(tl.vi_lcb, DATA.counts(), MDP.r),
            "penalty",
            lambda n, h, H, iota, variance: 8 * sqrt(iota * variance / n) + iota * H / n,
        ),
    ],
)
def test_the_printed_rule_as_a_function_gives_the_printed_learner(learn, keyword, printed):
    own = {keyword: numba.njit(printed)}
    assert_allclose(learn(c_b=1 / 64, **own).q, learn(c_b=1 / 64).q, atol=1e-9)
    assert np.abs(learn(c_b=1 / 32, **own).q - learn(c_b=1 / 64).q).max() > 1e-3


def test_a_discounted_penalty_is_paid_as_given_and_an_unvisited_pair_gets_nothing():
    def penalty(n, h, H, iota, variance):
        return H / n + h + variance

    fit = tl.vi_lcb([[[40], [0]]], [[0.5, 1]], gamma=0.75, c_b=2, iterations=200, penalty=penalty)
    assert_allclose([fit.penalty, fit.q], [[[0.2, 4]], [[1.2, 0]]])


def test_a_variable_that_the_function_reads_is_read_afresh():
    table = np.zeros(3)

    def by_step(n, h, H, iota):
        return table[h]

    assert not tl.lcb_q(DATA, c_b=1, penalty=by_step).vacuous
    table[0] = 5
    run = tl.lcb_q(DATA, c_b=1, penalty=by_step)
    assert run.vacuous and run.value[1].all()


@pytest.mark.parametrize(
    ("penalty", "message"),
    [
        (0.5, r"penalty must be a function of \(n, h, H, iota\)"),
        (lambda n: 1 / n, r"penalty must be a function of \(n, h, H, iota\)"),
        (lambda n, h, H, iota: MDP.gamma, "cannot compile penalty"),
        (lambda n, h, H, iota: -1 / n, "negative"),
        (lambda n, h, H, iota: 1 / (n - 1), "infinite"),
        (lambda n, h, H, iota: np.ones(2)[h], "raised an error"),
    ],
)
def test_a_bad_function_is_named(penalty, message):
    with pytest.raises(ValueError, match=message):
        tl.lcb_q(DATA, c_b=1, penalty=penalty)
