import gymnasium
import numpy as np
import pandas as pd
import pytest

import thesislib as tl
from thesislib.logs.tasks import frozen_lake, icu_sepsis, machine

COLUMNS = ["state", "action", "next_state", "probability", "reward", "terminated"]


def model_of(*rows):
    return tl.read_model(pd.DataFrame(rows, columns=COLUMNS))


def test_termination_belongs_to_the_row_and_not_to_the_state_it_names():
    model = model_of(("s", "a", "s", 0.25, 1, False), ("s", "a", "s", 0.25, 3, False), ("s", "a", "s", 0.5, 4, True))
    assert tl.solve(model.mdp(gamma=0.8)).value[0] == pytest.approx(3 / (1 - 0.8 * 0.5))


def test_a_reward_that_depends_on_the_outcome_goes_inside_the_worst_case():
    model = model_of(("s", "a", "win", 0.5, 1, True), ("s", "a", "lose", 0.5, 0, True))
    value = tl.solve(model.mdp(gamma=0.9), tl.ChiSquare(0.25)).value
    assert value[model.states.index("s")] == pytest.approx(0.25)


@pytest.mark.parametrize(
    "message, row",
    [
        ("probabilities of state 's', action 'a' sum to 0.9,", ("s", "a", "s", 0.9, 0, False)),
        ("probability -1 is not between", ("s", "a", "s", -1, 0, False)),
        ("next_state 't' has no rows of its own", ("s", "a", "t", 1, 0, False)),
    ],
)
def test_a_faulty_model_is_refused(message, row):
    with pytest.raises(ValueError, match=message):
        model_of(row)


def test_a_misspelt_state_among_the_allowed_actions_is_refused():
    allowed = {"good": ["run"], "worn": ["run"], "wron": ["service"], "broken": ["scrap"]}
    with pytest.raises(ValueError, match="state 'wron', which the model does not have"):
        machine().model.mdp(0.9, allowed=allowed)


def test_a_task_agrees_with_from_gymnasium():
    mdp = tl.from_gymnasium(gymnasium.make("FrozenLake-v1"), gamma=0.99)
    assert frozen_lake().optimum == pytest.approx(mdp.initial @ tl.solve(mdp).value)


def test_sampled_returns_average_to_the_exact_value():
    task = machine()
    log = task.sample(20_000, seed=1)
    step = np.arange(len(log.reward)) - np.repeat(log.starts[:-1], log.lengths)
    returns = np.add.reduceat(0.9**step * log.reward, log.starts[:-1])
    assert returns.mean() == pytest.approx(task.value(task.behaviour), abs=4 * returns.std() / np.sqrt(len(returns)))


def test_icu_sepsis_has_its_published_values():
    task = icu_sepsis()
    values = task.value(np.full((716, 25), 1 / 25)), task.value(task.behaviour), task.optimum
    assert np.round(values, 2).tolist() == [0.78, 0.78, 0.88]
