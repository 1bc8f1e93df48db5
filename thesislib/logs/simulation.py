"""Make logs from a known model."""

from os import PathLike

import numpy as np

from thesislib.logs.log import ROW_TYPES, Log
from thesislib.models.arguments import Floats, Seed, check_int, check_seed
from thesislib.tables.model_table import ModelTable
from thesislib.tables.sources import connect
from thesislib.tables.writing import whole_file


def sample_log(model: ModelTable, behaviour: Floats, initial: Floats, episodes: int, cut: int, seed: Seed = 0) -> Log:
    """Log episodes of ``behaviour`` ``(S, A)`` from ``initial`` ``(S,)``, each for at most ``cut`` steps."""
    rng, episodes = check_seed(seed), check_int("episodes", episodes)
    chance = behaviour[model.state, model.action] * model.probability
    outcomes = np.flatnonzero(chance)
    outcomes = outcomes[np.argsort(model.state[outcomes], kind="stable")]
    mass = np.bincount(model.state, chance, len(model.states))
    edges, offset = np.cumsum(chance[outcomes]), np.cumsum(mass) - mass  # one draw picks the action and its outcome
    last = np.searchsorted(model.state[outcomes], np.arange(len(mass)), side="right") - 1

    alive, state = np.arange(episodes), rng.choice(len(initial), episodes, p=initial)
    history, lengths = [], np.zeros(episodes, dtype=np.int64)
    for _ in range(check_int("cut", cut)):
        if (np.abs(mass[state] - 1) > 1e-6).any():
            raise ValueError("in each state that is reached, behaviour must be a distribution on the listed actions")
        row = outcomes[np.minimum(np.searchsorted(edges, offset[state] + rng.random(len(state))), last[state])]
        history.append((alive, row))
        lengths[alive] += 1
        going = ~model.terminated[row]
        alive, state = alive[going], model.next_state[row[going]]
    starts = np.append(0, np.cumsum(lengths))
    rows = np.empty(starts[-1], dtype=np.int64)
    for step, (alive, row) in enumerate(history):
        rows[starts[alive] + step] = row
    return Log(model.states, model.actions, starts, **{name: getattr(model, name)[rows] for name in ROW_TYPES})


def write_log(log: Log, path: str | PathLike[str], *, force: bool = False) -> None:
    """Write a log as CSV or, by the file's extension, as Parquet. Only ``force`` lets it replace a file."""
    episode = np.repeat(np.arange(log.n_episodes), log.lengths)
    columns = {name: getattr(log, name) for name in ROW_TYPES}
    columns |= {"episode": episode, "step": np.arange(len(episode)) - log.starts[episode]}
    with whole_file(path, force) as draft, connect() as connection:
        connection.register("numbered", columns)
        connection.execute(
            "COPY (SELECT episode, step, $states[state + 1] AS state, $actions[action + 1] AS action, reward, "
            "$states[next_state + 1] AS next_state, terminated FROM numbered) TO $path",
            {"states": list(log.states), "actions": list(log.actions), "path": str(draft)},
        )
