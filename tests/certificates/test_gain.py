from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import logsumexp

import thesislib as tl
from thesislib.certificates import gain
from thesislib.certificates.replayable import replayable
from thesislib.certificates.wagers import pool, set_wager
from thesislib.logs.objective import Objective
from thesislib.logs.problem import Problem
from thesislib.logs.tasks import machine, retention

TASK = machine()
SETTINGS = dict(**TASK.settings, order="any", rounds=8)
BEST = {"broken": "scrap", "good": "run", "worn": "service"}
quick = settings(max_examples=60, derandomize=True, deadline=None)


def test_retention_is_certified_where_the_two_bounds_still_overlap():
    task = retention()
    log = task.sample(6000, seed=0)
    found = tl.certify_gain(log, **task.settings, order="any", seed=0)
    assert 0 < found.gain < task.value_of(found) - task.value(task.behaviour)
    assert not tl.certify(log, **task.settings, order="any", seed=0).improved


def test_a_fixed_candidate_is_returned_as_it_is_and_the_behaviour_gains_nothing():
    log = TASK.sample(1000, seed=0, open_ends=True)
    found = tl.certify_gain(log, **SETTINGS, candidates={"mine": BEST}, seed=0)
    assert (found.policy, found.policy.learned_from, found.improved) == (BEST, "", True)
    same = tl.certify_gain(log, **SETTINGS, candidates={"crew": TASK.labelled(TASK.behaviour)}, seed=0)
    assert same.gain < 0 and repr(same).startswith("No certified improvement")


def test_a_learned_policy_keeps_to_the_allowed_actions_and_is_not_certified_twice():
    log, allowed = TASK.sample(300, seed=0), {"good": ["run"], "worn": ["run"], "broken": ["scrap"]}
    found = tl.certify_gain(log, **SETTINGS | {"allowed": allowed}, seed=0)
    assert found.policy == BEST | {"worn": "run"}
    with pytest.raises(ValueError, match="learned from this log"):
        tl.certify_gain(log, **SETTINGS, candidates={"again": found.policy})


def test_the_order_of_the_episodes_cannot_matter_but_the_seed_is_drawn_by_chance():
    log = TASK.sample(200, seed=0)
    found = tl.certify_gain(log, **SETTINGS)
    assert tl.certify_gain(log.take(np.arange(200)[::-1]), **SETTINGS, seed=found.seed) == found
    assert tl.certify_gain(log, **SETTINGS).seed != found.seed


def test_the_wager_reads_only_the_pilot_and_the_learner_only_the_first_two_piles():
    log, other = TASK.sample(200, seed=0), np.random.default_rng(0).integers(200, size=200)
    inputs, pilot, first = Problem(log, Objective(0.9, -20, 100), None), 20, 80
    entry = gain.Entry("learner", lambda training: replayable(training, 50, 120), 50, first)

    def keeping(n):
        return gain.play_round(inputs, log.take(np.append(np.arange(n), other[n:])), entry, dice=0, level=0.05)

    assert keeping(pilot - 1).temperature != keeping(pilot).temperature == keeping(200).temperature
    assert keeping(pilot).policy != keeping(first).policy == keeping(200).policy


def test_the_round_is_drawn_by_its_share_and_not_taken_for_the_largest(monkeypatch):
    monkeypatch.setattr(gain, "pool", lambda *_: (0.0, np.array([0.75, 0.25])))
    log, two = TASK.sample(10, seed=0), {"a": BEST, "b": BEST}
    drawn = [tl.certify_gain(log, **SETTINGS | {"rounds": 2}, candidates=two, seed=i).candidate for i in range(100)]
    assert 12 < drawn.count("b") < 40


@quick
@given(st.lists(st.tuples(st.integers(0, 2), st.floats(-3, 5)), min_size=1), st.integers(1, 999), st.integers(1, 999))
def test_no_episode_can_lose_the_whole_stake(pilot, m, n):
    starts, returns = map(np.array, zip(*pilot))
    wager = set_wager(starts, returns, 4, m, n, Objective(1, -3, 5), level=0.001)
    assert (5 - n * wager.temperature < wager.par).all() and (wager.par < -3 + m * wager.temperature).all()


@quick
@given(st.lists(st.tuples(st.floats(-99, 99), st.floats(1e-3, 99)), min_size=1), st.floats(1e-12, 0.999))
def test_the_pooled_wealth_is_just_enough(rounds, delta):
    margins, temperatures = map(np.array, zip(*rounds))
    found, _ = pool(margins, temperatures, delta)
    assert 0 <= logsumexp((margins - found) / temperatures) - np.log(len(rounds) / delta) < 1e-6


@pytest.mark.parametrize("episodes", [3, 4, 7])
@pytest.mark.parametrize("horizon", [None, 1])
@pytest.mark.parametrize("candidates", [None, {"mine": {"good": "run"}}])
def test_a_tiny_log_certifies_nothing(episodes, horizon, candidates):
    log = TASK.sample(episodes, seed=0)
    assert not tl.certify_gain(log, **SETTINGS, horizon=horizon, candidates=candidates, seed=0).improved


def test_the_gain_scales_with_the_rewards():
    log = TASK.sample(300, seed=0)
    entry, gains = gain.Entry("mine", BEST, 20, 100), []
    for unit in 1, 1e-9, 1e9:
        scaled = replace(log, reward=unit * log.reward)
        inputs = Problem(scaled, Objective(0.9, -20 * unit, 100 * unit), None)
        played = gain.play_round(inputs, scaled, entry, dice=0, level=0.05)
        gains.append(pool(np.array([played.margin]), np.array([played.temperature]), 0.05)[0] / unit)
    np.testing.assert_allclose(gains, gains[0])


@pytest.mark.parametrize(
    ("episodes", "changes", "message"),
    [
        (2, {}, "at least 3 episodes"),
        (9, {"order": "started"}, "use certify"),
        (9, {"rounds": 0}, "rounds"),
        (9, {"rounds": 10**9}, "limit"),
        (9, {"rounds": 1, "candidates": {"a": BEST, "b": BEST}}, "each of the candidates"),
        (9, {"returns": (0, 1)}, "outside returns"),
    ],
)
def test_bad_input_is_refused(episodes, changes, message):
    with pytest.raises(ValueError, match=message):
        tl.certify_gain(TASK.sample(episodes, seed=0), **SETTINGS | changes)
