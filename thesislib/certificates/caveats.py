"""What a certificate assumes, and the signs in a log that an assumption may fail."""

from collections.abc import Collection

import numpy as np

from thesislib.certificates.splitting import ORDERS
from thesislib.logs.log import Log
from thesislib.logs.objective import Objective
from thesislib.tables.allowed import Allowed
from thesislib.tables.labels import lookalikes

ENOUGH_EPISODES = 20  # below this, a pattern may well be chance


def assumptions(objective: Objective, order: str, own_candidates: bool) -> list[str]:
    """List the assumptions that no log can confirm.

    >>> len(assumptions(Objective(0.9, 0, 1), "any", own_candidates=False))
    6
    """
    chosen = "The settings and the candidates" if own_candidates else "The settings"
    return [
        "The state holds everything that affects a step's outcome, including whatever the logger saw when it chose. "
        "A time limit is not marked as a termination.",
        "Future episodes start and evolve as the logged ones did.",
        f"Every possible run of rewards has a discounted sum from {objective.low:g} to {objective.high:g}.",
        "The log is complete: nothing was dropped because of how it turned out, and no episode was copied.",
        ORDERS[order],
        f"{chosen} were chosen without looking at this log's results. Each run with others, or with another seed, "
        "spends delta again.",
    ]


def warnings(log: Log, objective: Objective, order: str, allowed: Allowed | None = None) -> list[str]:
    """List what looks wrong with a log, though it could be right.

    >>> from thesislib.logs.reading import read_log
    >>> warnings(read_log("examples/machine-log.csv"), Objective(0.9, -20, 100), "started")
    []
    """
    found = lookalikes("state", log.states) + lookalikes("action", log.actions)
    if unseen := set().union(*(allowed or {}).values()) - set(log.actions):
        found.append(f"The log never shows the allowed action {min(unseen)!r}. Check its spelling.")
    if order == "started" and log.n_episodes >= ENOUGH_EPISODES:
        for returns in objective.best_case_returns(log), np.add.reduceat(log.reward, log.starts[:-1]):
            changes = np.diff(returns)
            if changes.any() and ((changes >= 0).all() or (changes <= 0).all()):
                found.append(
                    "The episodes are sorted by return. Unless they began in this order, the bounds are false."
                )
                break
    length = log.lengths.max()
    last = log.starts[1:][log.lengths == length] - 1
    if len(last) >= ENOUGH_EPISODES and length != objective.horizon and log.terminated[last].all():
        goes_on = np.zeros((len(log.states), len(log.actions)), dtype=bool)
        goes_on[log.state[~log.terminated], log.action[~log.terminated]] = True
        if goes_on[log.state[last], log.action[last]].sum() >= ENOUGH_EPISODES:
            found.append(
                f"Every episode that reaches {length} steps is marked terminated there. If that is a time limit, the "
                f"bounds may be false: set the horizon to {length}, or do not mark those steps."
            )
    return found


def unmatched_states(name: str, planned: Collection[str], states: Collection[str]) -> list[str]:
    """Warn if a candidate both lacks a state of the log and names one that the log lacks.

    >>> unmatched_states("mine", ["good", "wron"], ["good", "worn"])
    ["'mine' has no action for the state 'worn', but names 'wron', which the log never shows. Check its spelling."]
    """
    lacking, strange = set(states) - set(planned), set(planned) - set(states)
    if not (lacking and strange):
        return []
    problem = f"has no action for the state {min(lacking)!r}, but names {min(strange)!r}, which the log never shows"
    return [f"{name!r} {problem}. Check its spelling."]
