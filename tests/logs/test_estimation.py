import dataclasses

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import thesislib as tl
from thesislib.logs.empirical import Tally
from thesislib.logs.objective import Objective
from thesislib.logs.tasks import machine

TASK = machine()
LOG = TASK.sample(1000, seed=0)
MIXED = {"broken": "scrap", "good": "run", "worn": {"run": 0.2, "service": 0.8}}
CHANCES = np.array([[0, 1, 0], [1, 0, 0], [1, 0, 0], [0.2, 0, 0.8]])


def one_step(actions, rewards):
    zeros = np.zeros(len(rewards))
    return tl.Log(("s",), ("a", "b"), np.arange(len(rewards) + 1), zeros, actions, rewards, zeros, zeros + 1)


def test_in_one_step_it_is_the_textbook_interval():
    rng = np.random.default_rng(0)
    action, reward = rng.integers(2, size=200), 1e9 + rng.random(200)
    answer, own = tl.estimate(one_step(action, reward), {"s": "b"}, gamma=1), reward[action == 1]
    assert answer.value == pytest.approx(own.mean(), abs=1e-5)
    assert answer.high - answer.value == pytest.approx(1.96 * own.std(ddof=1) / len(own) ** 0.5, rel=1e-4)
    assert answer.gain.value == pytest.approx(own.mean() - reward.mean(), abs=1e-5)


@pytest.mark.parametrize("gamma, horizon", [(0.9, None), (1, None), (1, 6), (0.9, 2), (0, None), (1, 10**9)])
def test_the_errors_have_the_size_that_the_intervals_claim(gamma, horizon):
    """Episodes are cut after four steps, and their last next state is lost."""
    task, errors = dataclasses.replace(TASK, cut=4), []
    mdp = TASK.model.mdp(gamma, horizon if horizon != 10**9 else None)
    crew = TASK.behaviour + np.outer(np.eye(4)[2], np.eye(3)[0])
    value, base = (np.atleast_2d(tl.evaluate(mdp, policy))[0, 1] for policy in (CHANCES, crew))
    for seed in range(150):
        answer = tl.estimate(task.sample(1500, seed, open_ends=True), MIXED, gamma=gamma, horizon=horizon)
        pairs = [(answer, value), (answer.behaviour, base), (answer.gain, value - base)][gamma == 0 :]
        errors.append([1.96 * (i.value - truth) / (i.high - i.value) for i, truth in pairs if i.high is not None])
    assert (abs(np.mean(errors, axis=0)) < 0.3).all() and (abs(np.std(errors, axis=0) - 1) < 0.2).all() and errors[0]


def test_the_gain_of_a_near_copy_is_sharper_than_either_value():
    answer = tl.estimate(
        LOG, {**MIXED, "good": {"run": 0.9, "service": 0.1}, "worn": {"run": 0.7, "service": 0.3}}, gamma=0.9
    )
    assert answer.gain.high - answer.gain.low < 0.5 * (answer.high - answer.low)


def test_a_learner_is_valued_only_on_the_other_half():
    reward, seen = np.arange(100.0) ** 2, []
    answer = tl.estimate(one_step(0 * reward, reward), lambda t: seen.extend(t.log.reward) or {"s": "a"}, gamma=1)
    assert (answer.trained_on, answer.episodes) == (50, 50)
    assert answer.value == pytest.approx(np.setdiff1d(reward, seen).mean())


@pytest.mark.parametrize("rows, shown", [(4, False), (5, True)])
def test_an_interval_needs_five_rows(rows, shown):
    answer = tl.estimate(one_step(np.arange(100) < rows, np.arange(100) % 2), {"s": "b"}, gamma=1)
    assert (answer.low is not None) == (answer.gain.low is not None) == shown and answer.behaviour.low is not None
    assert answer.thin == [dict(state="s", action="b", rows=4, share=1)] * (not shown)
    assert ("fewer than 5 rows" in repr(answer)) != shown


def test_an_action_or_an_outcome_that_was_never_seen_gets_no_interval():
    allowed = dict.fromkeys(MIXED, (*LOG.actions, "replace"))
    answer = tl.estimate(LOG, MIXED | {"worn": "replace"}, gamma=0.9, allowed=allowed)
    assert answer.low is None and answer.thin[0]["action"] == "replace"
    assert "never vary" in tl.estimate(one_step(np.zeros(50), np.zeros(50)), gamma=1).withheld
    lost = dataclasses.replace(one_step(np.zeros(50), np.arange(50)), terminated=[0] * 50, next_state=[-1] * 50)
    assert tl.estimate(lost, gamma=0.5).withheld and not tl.estimate(lost, horizon=1).withheld


def test_a_time_limit_is_not_taken_for_an_ending():
    reward = -np.random.default_rng(0).random(3000) * 2
    zeros = np.zeros(3000)
    log = tl.Log(("s",), ("a",), np.arange(0, 3001, 3), zeros, zeros, reward, zeros, np.arange(3000) % 3 == 2)
    assert tl.estimate(log, horizon=3).value == pytest.approx(-3, abs=0.1)
    assert "time limit" in tl.estimate(log, gamma=0.9).warnings[0]


@pytest.mark.parametrize(
    "message, policy, options",
    [
        ("give gamma", None, {}),
        ("no action for the state 'broken'", {"good": "run", "worn": "run"}, dict(gamma=0.9)),
        ("read_policy", "policy.csv", dict(gamma=0.9)),
        ("without end", MIXED | {"good": "service"}, dict(gamma=1)),
        ("too long", MIXED | {"good": "service"}, dict(horizon=10**9)),
    ],
)
def test_bad_input_is_refused_with_the_cause(message, policy, options):
    with pytest.raises(ValueError, match=message):
        tl.estimate(LOG, policy, **options)


def test_a_learned_policy_is_refused_on_its_own_log_in_any_order():
    policy = tl.estimate(LOG, "learn", gamma=0.9).policy
    with pytest.raises(ValueError, match="learned from this log"):
        tl.estimate(LOG.take(np.arange(1000)[::-1]), policy, gamma=0.9)
    with pytest.raises(ValueError, match="learned from this log"):
        tl.estimate(LOG, lambda training: policy, gamma=0.9)
    assert tl.estimate(TASK.sample(1000, seed=1), policy, gamma=0.9).gain.low > 0


@settings(deadline=None)
@given(
    st.integers(0, 2**32),
    st.integers(2, 30),
    st.sampled_from([0, 0.9]),
    st.sampled_from([None, 1, 4]),
    st.integers(1, 5),
)
def test_small_logs_give_a_whole_answer(seed, episodes, gamma, horizon, cut):
    log = dataclasses.replace(TASK, cut=cut).sample(episodes, seed, open_ends=True)
    answer = tl.estimate(log, "learn", gamma=gamma, horizon=horizon)
    assert -20.001 <= answer.value <= 100.001 and "no guarantee" in answer._repr_html_()
    result = tl.certify(log, gamma=gamma, horizon=horizon, returns=(-20, 100), order="any", seed=seed)
    assert "nan" not in tl.review(log, result)._repr_html_()


def test_a_large_sparse_model_agrees_with_following_its_steps():
    rng, n = np.random.default_rng(0), 20_000
    state, next_state = rng.integers(2000, size=(2, n))
    log = tl.Log(range(2000), "a", np.arange(n + 1), state, 0 * state, rng.random(n), next_state, rng.random(n) < 0.3)
    solved, stepped = Tally(log, Objective(1, 0, 1)), Tally(log, Objective(1, 0, 1, 500))
    (one, error), (other, same) = solved.evaluate(None), stepped.evaluate(None)
    assert one == pytest.approx(other) and np.linalg.norm(error) == pytest.approx(np.linalg.norm(same))


def test_rounding_does_not_pass_for_variation():
    answer = tl.estimate(one_step(np.zeros(1000), np.full(1000, 0.1)), gamma=1)
    assert answer.low is None and "never vary" in answer.withheld


def test_a_reward_whose_square_would_overflow_is_refused():
    with pytest.raises(ValueError, match=r"row 1 .*beyond the limit"):
        tl.estimate(one_step([0, 0], [0, -1e200]), gamma=1)


def test_a_policy_is_valued_as_it_acts():
    policy = tl.Policy({"good": "run"}, {"worn": ("service",), "broken": ("scrap",)}, fallback="run")
    plain = {state: policy.action(state) for state in ("good", "worn", "broken")}
    assert tl.estimate(LOG, policy, gamma=0.9).value == tl.estimate(LOG, plain, gamma=0.9).value
    model = tl.read_model("examples/machine.csv")
    assert model.evaluate(policy, gamma=0.9) == model.evaluate(plain, gamma=0.9)


def test_a_misspelt_fallback_is_refused_where_it_is_taken():
    with pytest.raises(ValueError, match=r"'servise' in state 'worn'.*nearest is 'service'"):
        tl.estimate(LOG, tl.Policy({"good": "run", "broken": "scrap"}, fallback="servise"), gamma=0.9)
