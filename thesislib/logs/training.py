"""The part of a log that a learner may see, with its empirical model."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from thesislib.logs.log import UNKNOWN, Log
from thesislib.logs.objective import ROUNDING, Objective, telling_rows
from thesislib.models.arguments import Flags, Floats, Ints
from thesislib.tables.allowed import Allowed, allowed_table
from thesislib.tables.labels import sorted_labels


@dataclass(frozen=True, eq=False)
class Training:
    """What :func:`thesislib.certify` hands to a learner. Not even its labels depend on the rest of the log.

    ``log`` has S states and A actions, ``allowed`` is ``(S, A)``, and ``objective`` has ``gamma``, ``horizon``,
    ``low`` and ``high``.

    >>> from thesislib.logs.reading import read_log
    >>> training = Training.of(read_log("examples/machine-log.csv"), 100, Objective(0.9, -20, 100))
    >>> training.counts.shape, training.greedy(training.visits)["good"]
    ((9, 4), 'run')
    """

    log: Log
    allowed: Flags
    objective: Objective

    @classmethod
    def of(cls, log: Log, episodes: int, objective: Objective, allowed: Allowed | None = None) -> "Training":
        """Take the first ``episodes``. The actions are those that they show, and those that ``allowed`` names."""
        starts, rows = log.starts[: episodes + 1], slice(log.starts[episodes])
        state, action, terminated = log.state[rows], log.action[rows], log.terminated[rows]
        next_state = np.where(terminated, state, log.next_state[rows])
        seen = np.zeros(len(log.states), dtype=bool)
        seen[state] = seen[next_state[next_state != UNKNOWN]] = True
        states = tuple(log.states[s] for s in np.flatnonzero(seen))
        shown = {log.actions[a] for a in np.flatnonzero(np.bincount(action))}
        actions = sorted_labels(shown.union(*(allowed or {}).values()))
        number = {label: a for a, label in enumerate(actions)}
        new_state = np.append(np.cumsum(seen) - 1, UNKNOWN).astype(np.int32)
        new_action = np.array([number.get(label, 0) for label in log.actions], dtype=np.int32)
        columns = new_state[state], new_action[action], log.reward[rows], new_state[next_state], terminated
        return cls(Log(states, actions, starts, *columns), allowed_table(allowed, states, actions), objective)

    @cached_property
    def _weights(self) -> Floats:
        return telling_rows(self.log, self.objective.steps).astype(np.float64)

    @cached_property
    def counts(self) -> csr_array:
        """Transitions seen, sparse ``(S*A, S + 1)`` with row ``s*A + a``. The last column counts terminations.

        A row whose next state is not known is shared among those that its pair led to: to drop it would overstate the
        chance of a termination. If there are none, it counts as a termination.
        """
        log, pair, weights, S = self.log, self.log.pair, self._weights, len(self.log.states)
        targets = np.where(log.terminated | (log.next_state == UNKNOWN), S, log.next_state)
        if len(log.open_rows):
            known = np.bincount(pair, weights * (targets < S))
            unknown = np.bincount(pair[log.open_rows], weights[log.open_rows], len(known))
            weights = np.where(targets < S, weights * (1 + unknown / np.maximum(known, 1))[pair], weights)
            weights[log.open_rows] *= known[pair[log.open_rows]] == 0
        counts = csr_array((weights, (pair, targets)), shape=(self.allowed.size, S + 1))
        counts.eliminate_zeros()
        return counts

    @cached_property
    def visits(self) -> Floats:
        """The number of rows of each pair, ``(S, A)``."""
        return self.log.per_pair(self._weights)

    @cached_property
    def rewards(self) -> Floats:
        """The mean reward of each pair, ``(S, A)``, or 0 if it has no rows."""
        return np.asarray(self.log.per_pair(self._weights * self.log.reward) / np.maximum(self.visits, 1))

    @cached_property
    def usual_steps(self) -> Ints:
        """The mean step, rounded, at which each state is logged within the horizon, ``(S,)``."""
        step = np.arange(len(self.log.state)) - np.repeat(self.log.starts[:-1], self.log.lengths)
        within, S = step < self.objective.steps, len(self.log.states)
        states = self.log.state[within]
        mean = np.bincount(states, step[within], S) / np.maximum(np.bincount(states, minlength=S), 1)
        return np.asarray(np.rint(mean), dtype=np.int64)

    def greedy(self, q: Floats) -> dict[str, str]:
        """Return the best allowed action of each state under ``q`` ``(S, A)``. Ties go to the most-logged action."""
        q = np.where(self.allowed, q, -np.inf)
        tied = self.allowed & (q >= q.max(axis=1, keepdims=True) - ROUNDING * self.objective.width)
        choice = np.where(tied, self.visits, -1).argmax(axis=1)
        return {state: self.log.actions[a] for state, a in zip(self.log.states, choice.tolist())}


Learner = Callable[[Training], Mapping[Any, Any]]
