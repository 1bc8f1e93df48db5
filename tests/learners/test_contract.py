"""What every learner promises, whatever it learns from."""

import importlib
import inspect
import pickle
import pkgutil
from functools import partial

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import thesislib as tl
from thesislib import learners
from thesislib.experiments.gambler import gambler_dual_lcb, gambler_lcb
from thesislib.learners.estimate import Estimate, PessimisticEstimate
from thesislib.learners.ucb_m_q import ucb_m_q
from thesislib.learners.ucb_q import ucb_q_bernstein, ucb_q_hoeffding
from thesislib.learners.ucb_vi import ucb_vi
from thesislib.models.instances.gambler import gambler

H, S, A, K = 2, 5, 3, 300
ALLOWED = gambler(goal=S - 1).allowed
rng = np.random.default_rng(0)
P, r = rng.dirichlet(np.ones(S), (S, A)), np.where(ALLOWED, rng.uniform(0.2, 0.8, (S, A)), 1)  # barred pays best
DATA = tl.sample_episodes(tl.MDP(P, r, horizon=H), np.full((S, A), 1 / A), K)
COUNTS, HEADS = rng.multinomial(1000, P, (H, S, A)), rng.binomial(100, 0.5, (2, H, S, A))
FINITE = tl.MDP(P, r, horizon=H, allowed=ALLOWED)
LINEAR = tl.LinearMDP(np.eye(S * A).reshape(S, A, -1), P.reshape(-1, S), r, gamma=0.5)
STEPS, ENDLESS = dict(counts=COUNTS, r=r, allowed=ALLOWED), dict(counts=COUNTS[0], r=r, allowed=ALLOWED, gamma=0.5)

CALLS = [
    *(
        partial(online, FINITE, episodes=K, c_b=0.01)
        for online in (tl.cb_q_advantage, ucb_q_hoeffding, ucb_q_bernstein, ucb_m_q, ucb_vi)
    ),
    partial(tl.lcb_q, DATA, c_b=0.01),
    partial(tl.lcb_q_advantage, DATA, c_b=0.01),
    partial(tl.vi_lcb, **STEPS, c_b=0.01),
    partial(tl.vi_lcb, **ENDLESS, c_b=0.01),
    partial(tl.drvi, **ENDLESS, ball=tl.KL(0.5)),
    partial(tl.drvi_lcb, **STEPS, ball=tl.KL(0.5), c_b=0.01, episodes=K),
    partial(tl.drvi_lcb, **ENDLESS, ball=tl.KL(0.5), c_b=0.01),
    partial(gambler_lcb, HEADS, 100, c=0.01),
    partial(gambler_dual_lcb, HEADS, 100, sigma=0.1, c=0.01),
    partial(tl.ppq, LINEAR, 10_000),
    partial(tl.oppq, LINEAR, 0.5),
    partial(tl.linear_plug_in, LINEAR, 1000),
]


def returned(function):
    kind = inspect.signature(function).return_annotation
    return kind if inspect.isclass(kind) else object


def each(taking=None, returning=Estimate):
    calls = [call for call in CALLS if taking is None or taking in inspect.signature(call).parameters]
    calls = [call for call in calls if issubclass(returned(call), returning)]
    return pytest.mark.parametrize("learn", calls, ids=lambda call: call.func.__name__)


def test_no_learner_is_left_out():
    modules = [
        importlib.import_module(f"{learners.__name__}.{m.name}") for m in pkgutil.iter_modules(learners.__path__)
    ]
    found = {f for module in modules for _, f in inspect.getmembers(module, inspect.isfunction)}
    left_out = {f.__name__ for f in found - {call.func for call in CALLS} if issubclass(returned(f), Estimate)}
    helpers = {"run_offline", "run_rounds", "solve_linear"}
    assert {name for name in left_out if not name.startswith("_")} == helpers


@each()
def test_the_tables_have_one_form_and_come_out_the_same_each_time(learn):
    fit, again = learn(), pickle.loads(pickle.dumps(learn()))
    assert isinstance(fit, Estimate)
    shapes = fit.value.shape, fit.q.shape, fit.policy.shape
    assert shapes in [((H + 1, S), (H, S, A), (H, S)), ((S,), (S, A), (S,))]
    assert (fit.value.dtype, fit.q.dtype, fit.policy.dtype) == (np.float64, np.float64, np.int64)
    assert np.isfinite(fit.value).all() and (fit.value.ndim == 1 or not fit.value[H].any())
    for name in ("value", "q", "policy"):
        assert_array_equal(getattr(fit, name), getattr(again, name))


@each()
def test_the_policy_is_greedy_and_a_barred_action_has_minus_infinity(learn):
    fit, bars = learn(), not any(given is DATA or given is LINEAR for given in learn.args)
    assert_array_equal(fit.q == -np.inf, np.broadcast_to(~ALLOWED & bars, fit.q.shape))
    if learn.func is not tl.lcb_q:  # it keeps the action that set the record
        assert_array_equal(fit.policy, fit.q.argmax(axis=-1))


@each(taking="seed")
def test_a_seed_is_an_int_or_a_generator(learn):
    assert_array_equal(learn(seed=1).q, learn(seed=np.random.default_rng(1)).q)
    assert (learn(seed=1).q != learn(seed=2).q).any()


@each(taking="checkpoints")
def test_a_history_has_one_form_and_changes_nothing(learn):
    plain, run = learn(), learn(checkpoints=[0, 7, K])
    assert (plain.checkpoints.tolist(), run.checkpoints.tolist()) == ([K], [0, 7, K])
    assert run.iota == pytest.approx(np.log(S * A * K * H / 0.1))
    assert run.history["visits"].sum(axis=(1, 2, 3)).tolist() == [0, 7 * H, K * H]
    for name in ("value", "q", "policy"):
        assert getattr(run.history, name) is run.history[name]
        assert_array_equal(run.history[name][-1], getattr(plain, name), strict=True)
    with pytest.raises(AttributeError, match="it has q, visits"):
        _ = run.history.Q


@each(returning=PessimisticEstimate)
def test_a_pessimistic_result_says_when_it_promises_nothing(learn):
    erased = learn(**{"c" if "c" in learn.keywords else "c_b": 1e6})
    assert erased.vacuous and "vacuous=True" in repr(erased) and not erased.value.any()
    assert not learn().vacuous


def test_a_promise_that_begins_after_the_first_step_is_vacuous():
    counts = np.array([0, 1000]).reshape(2, 1, 1, 1)
    fit = tl.vi_lcb(counts, [[1]], c_b=1)
    assert fit.vacuous and fit.value[1, 0] > 0


@each(taking="c_b")
def test_bad_settings_are_named(learn):
    for name, value in [("c_b", -1), ("c_b", np.nan), ("delta", 1)]:
        with pytest.raises(ValueError, match=name):
            learn(**{name: value})


@each(taking="counts")
def test_episodes_in_place_of_their_counts_are_named(learn):
    with pytest.raises(ValueError, match=r"counts must be .*, not Episodes"):
        learn(counts=DATA)
