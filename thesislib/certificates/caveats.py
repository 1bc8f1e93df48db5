"""What a certificate assumes, and the signs in a log that an assumption may fail."""

from collections.abc import Collection

import numpy as np

from thesislib.certificates.splitting import ORDERS
from thesislib.logs.log import Log
from thesislib.logs.objective import ENOUGH_EPISODES, Objective, time_limit
from thesislib.tables.allowed import Allowed
from thesislib.tables.labels import lookalikes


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
    return found + time_limit(log, objective)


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
