import dataclasses
import random
from decimal import ROUND_CEILING, ROUND_FLOOR

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binom

import thesislib as tl
from thesislib.certificates import trials
from thesislib.certificates.bound import OFFSETS, running_bound
from thesislib.certificates.results import rounded
from thesislib.logs.candidates import DEFAULT_CANDIDATES
from thesislib.logs.objective import Objective
from thesislib.logs.tasks import machine
from thesislib.logs.training import Training

TASK = machine()
LOG = TASK.sample(1000, seed=0)
BEST = {"broken": "scrap", "good": "run", "worn": "service"}


def certify(log=LOG, **changes):
    return tl.certify(log, **(TASK.settings | dict(order="any", seed=0) | changes))


def one_step(actions, rewards, labels=("a", "b")):
    zeros = np.zeros(len(rewards))
    return tl.Log(("s",), labels, np.arange(len(rewards) + 1), zeros, actions, rewards, zeros, zeros + 1)


@pytest.mark.parametrize("order", ["any", "started"])
def test_the_bounds_enclose_the_exact_values(order):
    result = certify(order=order)
    assert result.policy == BEST and result.improved
    assert TASK.value(TASK.behaviour) <= result.behaviour_upper < result.lower <= TASK.optimum
    assert result.needs_data[0]["state"] == "worn" and result.needs_data[0]["visits"] == result.visits["worn"]


@pytest.mark.parametrize("name", DEFAULT_CANDIDATES)
def test_each_default_learner_works_alone(name):
    result = certify(candidates={name: DEFAULT_CANDIDATES[name]}, split=500)
    assert result.policy == (BEST | {"worn": "run"} if name == "commonest action" else BEST)


def test_under_any_the_order_of_the_file_cannot_matter():
    totals = np.add.reduceat(LOG.reward, LOG.starts[:-1])
    best_first = LOG.take(np.argsort(-totals))
    assert certify(best_first) == certify() != certify(seed=1)
    assert "sorted by return" in certify(best_first, order="started").warnings[0]


def test_the_reported_seed_repeats_a_run():
    for seed in None, np.random.default_rng(0):
        result = certify(seed=seed)
        assert certify(seed=result.seed) == result and f"seed {result.seed}." in " ".join(repr(result).split())
    assert certify(order="started", seed=None).seed is None


@pytest.mark.parametrize("episodes, p", [(13, 0.5), (70, 0.014)])
def test_the_default_shuffle_keeps_the_level_on_small_logs(monkeypatch, episodes, p):
    """Each number of successes is weighted by its exact chance. A fixed seed misses with chance 0.21 and 0.37."""
    monkeypatch.setattr("secrets.randbits", random.Random(0).getrandbits)
    chances, missed = binom.pmf(np.arange(episodes + 1), episodes, p), 0
    for successes, chance in enumerate(chances):
        log, runs = one_step(np.zeros(episodes), np.arange(episodes) < successes), int(np.ceil(200 * chance))
        for _ in range(runs if chance > 1e-4 else 0):
            result = tl.certify(log, gamma=1, returns=(0, 1), order="any", candidates={"only": {"s": "a"}})
            missed += chance / runs * (result.lower > p or result.behaviour_upper < p)
    assert missed <= 0.05


def test_the_name_of_a_final_state_cannot_matter():
    state, next_state = (np.array([0, 1, 0, 2])[codes] for codes in (LOG.state, LOG.next_state))
    unnamed = dataclasses.replace(LOG, states=("broken", "good", "worn"), state=state, next_state=next_state)
    assert certify(unnamed) == certify()


def test_a_learner_sees_nothing_of_the_held_out_episodes():
    seen = []

    def learner(training):
        seen.append((training.log.states, training.log.actions, training.log.reward.tolist()))
        return {}

    log = one_step([1, 1, 0, 0], [0.1, 0.2, 0.3, 0.4])
    result = certify(log, order="started", candidates={"spy": learner})
    assert seen == [(("s",), ("b",), [0.1, 0.2])]
    assert result.policy == {"s": "b"} and result.unplanned == ["s"] and result.action("new") == "b"


def test_under_started_a_longer_log_makes_the_same_bets():
    rewards = np.random.default_rng(0).integers(2, size=1023)
    lower = [
        certify(one_step(0 * rewards[:K], rewards[:K]), returns=(0, 1), order="started").lower for K in (512, 700, 1023)
    ]
    assert 0.3 < lower[0] <= lower[1] <= lower[2]


@pytest.mark.parametrize("order", ["any", "started"])
def test_the_best_of_many_equal_candidates_is_not_overrated(order):
    """At delta = 1/2 misses are common enough to count. Without the union bound, nearly every run would miss."""
    rng, labels, misses = np.random.default_rng(0), tuple("abcdefghijkl"), 0
    candidates = {action: {"s": action} for action in labels}
    for _ in range(100):
        log = one_step(rng.integers(12, size=1200), rng.integers(2, size=1200), labels)
        result = certify(log, returns=(0, 1), delta=0.5, order=order, split=200, candidates=candidates)
        misses += result.lower > 0.5 or result.behaviour_upper < 0.5
    assert 5 <= misses <= 50


def bets(result, held_out, spent):
    """Recover the offset behind each bound of a one-step log. Fail unless the bounds are those of Algorithm 10.E."""

    def offset(bound, x, level, best):
        [found] = [c for c in OFFSETS if abs(best(running_bound(x, c, level)) - bound) < 1e-12]
        return found

    sizes = [candidate["trained_on"] for candidate in result.candidates]
    lower = [
        offset(candidate["lower"], held_out(n), 0.8 * spent / len(set(sizes)) / sizes.count(n), max)
        for candidate, n in zip(result.candidates, sizes)
    ]
    return [*lower, offset(1 - result.behaviour_upper, 1 - held_out(min(sizes)), 0.2 * spent, lambda g: g[-1])]


def test_no_bet_is_sized_on_the_held_out_episodes():
    def after(held_out):
        rewards = np.append(np.random.default_rng(0).uniform(0.1, 0.9, 128), held_out)
        result = certify(one_step(0 * rewards, rewards), returns=(0, 1), order="started", split=128)
        return bets(result, lambda n: rewards[n:], spent=0.05)

    assert after(np.full(128, 0.5)) == after(np.full(3000, 0.5)) == after(np.arange(3000) % 2)


@pytest.mark.parametrize("order, spent, tried", [("any", 0.05, 6), ("started", 0.05 / (9 * 10), 3)])
def test_the_bounds_spend_exactly_delta_and_see_only_held_out_episodes(order, spent, tried):
    """Rewards are constant, so a bound depends only on its level, its offset and how many episodes it saw."""
    candidates = {name: {"s": "a", name: "a"} for name in "xyz"} | {"twin": lambda training: {"s": "a"}}
    result = certify(one_step(np.zeros(1000), np.full(1000, 0.5)), returns=(0, 1), order=order, candidates=candidates)
    assert len(bets(result, lambda n: np.full(1000 - n, 0.5), spent)) == tried + 1


def test_threads_change_nothing(monkeypatch):
    alone = certify()
    monkeypatch.setattr(trials, "ROWS_FOR_THREADS", 0)
    assert certify() == alone


def test_a_misspelt_state_does_not_get_the_fallback():
    with pytest.raises(ValueError, match="spells 'worn'"):
        certify().action("Worn")


def test_a_candidates_stray_state_is_pointed_out():
    result = certify(candidates={"mine": {"good": "run", "wron": "service", "broken": "scrap"}})
    assert "no action for the state 'worn', but names 'wron'" in result.warnings[0]


def test_a_time_limit_marked_as_termination_does_not_flatter_a_policy():
    """Waiting costs 1 and never ends the episode, so three steps cost 3, whichever rows a walker takes."""
    rng, K = np.random.default_rng(0), 3000
    action = np.column_stack([rng.random((K, 2)) < 0.9, np.zeros(K)]).ravel()
    zeros, last = np.zeros(3 * K), np.arange(3 * K) % 3 == 2
    log = tl.Log(("s",), ("wait", "other"), 3 * np.arange(K + 1), zeros, action, zeros - 1, zeros, last)
    given = dict(gamma=1, returns=(-4, 0), candidates={"wait": {"s": "wait"}})
    assert -3.1 < certify(log, horizon=3, **given).lower <= -3
    assert "time limit" in certify(log, **given | dict(gamma=0.75)).warnings[0]


def test_a_lucky_start_of_the_rehearsal_does_not_spoil_the_bet():
    rewards = np.append(np.ones(25), np.random.default_rng(0).integers(2, size=3975))
    assert certify(one_step(0 * rewards, rewards), returns=(0, 1), order="started", split=500).lower > 0.46


def test_a_cut_episode_counts_at_its_best_for_the_behaviour():
    zeros = np.zeros(2000)
    cut = tl.Log(("s",), ("a",), np.arange(2001), zeros, zeros, zeros, zeros, zeros)
    assert 5 <= certify(cut, gamma=0.5, returns=(0, 10)).behaviour_upper < 5.1


def test_a_small_log_certifies_nothing_and_says_so():
    result = certify(LOG.take(np.arange(2)))
    assert result.lower < -15 and not result.improved and result.verdict == "no certified improvement"
    assert "no guarantee" in repr(result)


def test_allowed_actions_bind_the_policy_but_not_the_behaviour():
    allowed = {"good": ["run"], "worn": ["run"], "broken": ["scrap"], "new": ["wait", "call"]}
    result = certify(allowed=allowed)
    assert result.policy == BEST | {"worn": "run", "new": "call"}
    assert result.forbidden_rows == (LOG.action == LOG.actions.index("service")).sum()
    assert result.behaviour_upper == certify().behaviour_upper


def test_an_action_that_was_never_logged_earns_no_credit():
    allowed = dict.fromkeys(BEST, (*LOG.actions, "replace"))
    result = certify(candidates={"mine": BEST | {"good": "replace"}}, allowed=allowed)
    assert "never shows the allowed action 'replace'" in result.warnings[0]
    assert result.lower == -20 and result.needs_data[0]["action"] == "replace" and result.visits["good"] == 0


@pytest.mark.parametrize(
    "message, changes",
    [
        ("give gamma, horizon or both", dict(gamma=None)),
        ("gamma must be", dict(gamma=1.5)),
        ("delta must be", dict(delta=1)),
        ("low <= 0 <= high", dict(returns=(1, 100))),
        (r"row \d+.*outside returns=\(-20, 50\)", dict(returns=(-20, 50))),
        ("can repeat without end", dict(gamma=1, returns=(-1e3, 1e3))),
        ("order must be", dict(order="random")),
        ("leaves none", dict(split=1000)),
        ("leaves state 'broken' with no action", dict(allowed={"good": ["run"], "worn": ["run"]})),
        ("'Worn', which the table spells 'worn'", dict(allowed={s: [a] for s, a in BEST.items()} | {"Worn": ["run"]})),
        ("'Run', which the table spells 'run'", dict(candidates={"mine": {"good": "Run"}})),
        ("never shows it; the nearest is 'service'", dict(candidates={"mine": {"worn": "servce"}})),
        ("sum to 0.95 in state 'worn'", dict(candidates={"mine": {"worn": {"run": 0.7, "service": 0.25}}})),
        ("'worn' twice", dict(candidates={"mine": {"worn": "run", "worn ": "service"}})),
        ("must be a list of actions", dict(allowed={s: {"run": True, "scrap": False} for s in BEST})),
        ("'WORN', which the table spells", dict(allowed={s: [a] for s, a in BEST.items()} | {"WORN": []})),
        ("not allowed", dict(allowed={s: [a] for s, a in BEST.items()}, candidates={"mine": {"worn": "run"}})),
        ("names none of the log's states", dict(candidates={"mine": {0: "run"}})),
        ("must give a mapping", dict(candidates={"mine": [0, 1]})),
        ("one episode", dict(log=LOG.take(np.arange(1)))),
    ],
)
def test_bad_settings_are_refused_with_the_cause(message, changes):
    with pytest.raises(ValueError, match=message):
        certify(**changes)


@given(st.integers(0, 2**32), st.integers(2, 60), st.sampled_from([0, 0.5, 0.9]), st.sampled_from([None, 1, 4]))
def test_small_logs_and_corner_settings_give_a_whole_answer(seed, episodes, gamma, horizon):
    result = certify(TASK.sample(episodes, seed), gamma=gamma, horizon=horizon)
    assert -20 <= result.lower <= 100 and -20 <= result.behaviour_upper <= 100
    assert "good" in result.policy and "Assumptions" in repr(result)


def test_labels_stay_text_in_both_displays():
    result = certify(dataclasses.replace(LOG, states=("<script>", "\x1b[31m", "retired", "worn")))
    assert "<script>" not in result._repr_html_() and "&lt;script&gt;" in result._repr_html_()
    assert "\x1b" not in repr(result)


@given(st.floats(-1e9, 1e9))
def test_rounding_never_tightens_a_bound(x):
    assert float(rounded(x, ROUND_FLOOR)) <= x <= float(rounded(x, ROUND_CEILING))


@pytest.mark.parametrize("order", ["any", "started"])
def test_a_randomised_candidate_is_bounded_near_its_own_value(order):
    action = np.random.default_rng(0).integers(2, size=20_000)
    given = dict(returns=(0, 1), order=order, candidates={"mix": {"s": {"a": 0.25, "b": 0.75}}})
    result = certify(one_step(action, action), **given | dict(seed=None))
    assert result.policy == {"s": {"a": 0.25, "b": 0.75}} and "a 25%, b 75%" in repr(result)
    assert certify(one_step(action, action), **given | dict(seed=result.seed)) == result
    assert 0.7 < certify(one_step(action, action), **given).lower < 0.75


def test_a_policy_is_not_certified_again_on_the_log_that_trained_it():
    with pytest.raises(ValueError, match="learned from this log"):
        certify(candidates={"again": certify().policy})
    with pytest.raises(ValueError, match="learned from this log"):
        tl.estimate(LOG, certify().candidates[-1]["policy"], gamma=0.9)
    assert certify(TASK.sample(1000, seed=1), candidates={"again": certify().policy}).improved


def test_open_last_rows_keep_the_level_and_dropping_them_does_not():
    """Each step costs 1 and ends the episode with probability 1/2. The logging stops after two steps."""
    rng, truth, misses = np.random.default_rng(0), -1 / (1 - 0.45), np.zeros(2)
    for _ in range(20):
        ended = rng.random((1500, 2)) < 0.5
        rows = pd.DataFrame(
            dict(episode=np.arange(3000) // 2, state="s", action="a", reward=-1, terminated=ended.ravel())
        )
        logged, second = np.column_stack([np.ones(1500, bool), ~ended[:, 0]]).ravel(), rows.index % 2 == 1
        for i, frame in enumerate([rows[logged], rows[logged & ~(second & ~rows.terminated)].assign(next_state="s")]):
            result = certify(frame, returns=(-10, 0), candidates={"only": {"s": "a"}}, seed=rng)
            misses[i] += result.lower > truth or result.behaviour_upper < truth
    assert misses[0] <= 1 and misses[1] >= 18


def test_open_last_rows_do_not_bias_the_empirical_model():
    zeros = np.zeros(4)
    log = tl.Log(("s",), ("a",), [0, 2, 3, 4], zeros, zeros, [1, 2, 3, 6], [0, 0, -1, -1], [0, 1, 0, 0])
    training = Training.of(log, 3, Objective(0.5, 0, 20))
    assert training.counts.toarray().tolist() == [[3, 1]] and training.rewards.tolist() == [[3]]


def test_a_horizon_that_the_discount_hides_changes_nothing():
    assert certify(horizon=10**6).candidates == certify(horizon=10**5).candidates == certify().candidates
