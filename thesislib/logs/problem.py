"""A log with the user's settings, checked against each other. The estimate and both certificates start from it."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from thesislib.logs.log import Log
from thesislib.logs.objective import Objective
from thesislib.logs.policy import Policy
from thesislib.logs.reading import read_log
from thesislib.logs.training import Learner, Training
from thesislib.tables.allowed import check_allowed, check_size
from thesislib.tables.labels import lookalikes
from thesislib.tables.sources import Source

ENOUGH_EPISODES = 20  # below this, a pattern may well be chance
PAIRS_SHOWN = 5
MAX_REWARD = 1e100  # its square must stay finite

Candidate = Learner | Mapping[Any, Any]
Fields = dict[str, Any]  # of one row of a table in a result, whose docstring names the keys


class Problem:
    """``states`` are those of the log that need an action, and ``allowed`` is spelt as the log is."""

    def __init__(self, log: Log | Source, objective: Objective, allowed: Mapping[Any, Iterable[Any]] | None) -> None:
        self.log = log = log if isinstance(log, Log) else read_log(log)
        check_size(log.states, log.actions)
        if (huge := np.abs(log.reward) > MAX_REWARD).any():
            raise log.error(huge.argmax(), f"reward {log.reward[huge][0]:g} is beyond the limit of {MAX_REWARD:g}")
        self.objective = objective
        self.states = [log.states[s] for s in np.flatnonzero(log.reached)]
        self.allowed = None if allowed is None else check_allowed(allowed, self.states, log.actions)

    def fit(self, place: str, candidate: Candidate, training: Training) -> Policy:
        """Return a candidate's policy. The whole log only checks its spelling, and that it was not learned there."""
        given = candidate(training) if callable(candidate) else candidate
        policy = Policy.of(given, self.log, self.allowed, place, training.log.actions[0])
        if policy.learned_from == self.log.fingerprint:
            raise ValueError(f"{place} gives a policy that was learned from this log, so it cannot be tested on it")
        if callable(candidate):
            policy.learned_from = self.log.fingerprint
        return policy

    def scarce_pairs(self, policy: Policy, rows: NDArray[Any], need: NDArray[Any]) -> Iterator[tuple[Any, ...]]:
        """Yield the state, action, ``rows`` and ``need`` of the neediest pairs. ``need`` is as ``policy.table``."""
        states, actions = self.log.states, self.log.actions
        for pair in np.argsort(-need, axis=None, kind="stable")[: min(PAIRS_SHOWN, np.count_nonzero(need > 0))]:
            s, a = divmod(int(pair), len(actions) + 1)
            if a < len(actions):
                yield states[s], actions[a], int(rows[s, a]), need[s, a].item()
            else:
                yield states[s], min(set(policy.chances(states[s])) - set(actions)), 0, need[s, a].item()

    def lookalikes(self) -> list[str]:
        """Warn of labels that may be one and the same."""
        return lookalikes("state", self.log.states) + lookalikes("action", self.log.actions)

    def time_limit(self) -> list[str]:
        """Warn of a time limit that seems to be marked as a termination."""
        log, length = self.log, self.log.lengths.max()
        last = log.starts[1:][log.lengths == length] - 1
        if len(last) >= ENOUGH_EPISODES and length != self.objective.horizon and log.terminated[last].all():
            goes_on = log.per_pair(~log.terminated) > 0
            if goes_on[log.state[last], log.action[last]].sum() >= ENOUGH_EPISODES:
                return [
                    f"Every episode that reaches {length} steps is marked terminated there. If that is a time limit, "
                    f"the answer may be false: set the horizon to {length}, or do not mark those steps."
                ]
        return []
