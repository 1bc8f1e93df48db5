import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import thesislib as tl
from thesislib.certificates.bound import running_bound
from thesislib.certificates.replay import replay, throws
from thesislib.logs.objective import Objective


def random_log(rng, episodes):
    lengths = rng.integers(1, 6, episodes)
    starts = np.append(0, lengths.cumsum())
    state, next_state = rng.integers(3, size=(2, starts[-1]))
    inner = np.setdiff1d(np.arange(starts[-1]), starts[1:] - 1)
    next_state[inner] = state[inner + 1]
    terminated = rng.random(starts[-1]) < 0.5
    terminated[inner] = False
    last = starts[1:] - 1
    next_state[last[~terminated[last] & (rng.random(episodes) < 0.5)]] = -1
    action, reward = rng.integers(2, size=starts[-1]), rng.integers(-1, 2, starts[-1])
    return tl.Log(tuple("xyz"), tuple("ab"), starts, state, action, reward, next_state, terminated)


def by_definition(log, policy, gamma, horizon, low):
    walkers, dice = [], iter(throws(log, 5))

    def pick(state, throw):
        return int(throw >= policy[state, 0])

    for start, stop in zip(log.starts, log.starts[1:]):
        walkers.append(dict(at=log.state[start], wants=pick(log.state[start], next(dice)), total=0, steps=0))
        for t, throw in zip(range(start, stop), dice):
            for w in walkers:
                may_take = t - start + 1 != horizon or w["steps"] + 1 == horizon
                if w["at"] == log.state[t] and w["wants"] == log.action[t] and may_take:
                    w["total"] += gamma ** w["steps"] * log.reward[t]
                    w["steps"] += 1
                    w["at"] = None if log.terminated[t] or w["steps"] == horizon else log.next_state[t]
                    w["wants"] = pick(log.next_state[t], throw)
                    break
    return [w["total"] if w["at"] is None else max(low, w["total"] + gamma ** w["steps"] * low) for w in walkers]


@settings(max_examples=150)
@given(st.integers(0, 2**32), st.integers(1, 60), st.sampled_from([None, 1, 2, 3, 5]))
def test_the_kernel_follows_the_definition(seed, episodes, horizon):
    rng = np.random.default_rng(seed)
    log, policy, objective = random_log(rng, episodes), rng.choice([0, 0.3, 1], 3), Objective(0.95, -20, 20, horizon)
    policy = np.column_stack([policy, 1 - policy, 0 * policy])
    scores = replay(log, policy, objective, dice=5).scores
    np.testing.assert_allclose(scores, by_definition(log, policy, 0.95, horizon, -20), atol=1e-12)
    np.testing.assert_array_equal(replay(log, policy, objective, walkers=7, dice=5).scores, scores[:7])


def test_skipped_episodes_lend_no_transition():
    log, policy, objective = random_log(np.random.default_rng(0), 50), np.zeros(3, int), Objective(0.9, -10, 10)
    expected = replay(log.take(np.arange(20, 50)), policy, objective).scores
    np.testing.assert_array_equal(replay(log, policy, objective, skip=20).scores, expected)


def test_a_retired_walker_is_charged_for_what_is_left():
    loop = tl.Log(("s",), ("a",), [0, 40], [0] * 40, [0] * 40, [-1] * 40, [0] * 40, [False] * 40)
    assert replay(loop, np.array([0]), Objective(0.5, -2, 0)).scores == pytest.approx([-2], abs=1e-12)


def test_the_bound_on_the_worked_example():
    bounds = running_bound(np.array([1, -0.5, -2, 4]) + 2, offset=1, level=0.5) - 2
    assert bounds.argmax() == 3 and bounds[3] == pytest.approx(35**0.25 - 3)


def test_steps_that_join_into_a_return_outside_the_range_are_refused():
    log = tl.Log(("s", "t"), ("a",), [0, 1, 2], [0, 1], [0, 0], [1, 1], [1, 1], [False, True])
    with pytest.raises(ValueError, match="join into a path with a return of 2"):
        replay(log, np.array([0, 0]), Objective(1, 0, 1))


def test_a_throw_picks_the_same_action_once_the_log_shows_another():
    policy, objective = tl.Policy({"s": {"c": 0.3, "a": 0.3, "b": 0.4}}), Objective(1, 0, 3)

    def replayed(labels, taken):
        zeros, action = np.zeros(len(taken)), [labels.index(a) for a in taken]
        reward = ["abc".index(a) + 1 for a in taken]
        log = tl.Log("s", labels, np.arange(len(taken) + 1), zeros, action, reward, zeros, zeros + 1)
        walkers = replay(log, policy, objective, dice=0, walkers=20)
        return ["abc"[int(y) - 1] if y else (labels + "a")[a] for y, a in zip(walkers.scores, walkers.waits_for)]

    assert replayed("cb", "bc" * 20) == replayed("abc", "bc" * 20 + "a") and set(replayed("cb", "bc" * 20)) == set(
        "abc"
    )
