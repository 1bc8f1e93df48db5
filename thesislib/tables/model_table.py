"""A known model as a table of outcomes, in the user's labels."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from thesislib.models.arguments import SUM_TOLERANCE, Flags, Floats, Ints
from thesislib.models.mdp import MDP
from thesislib.models.outcomes import Outcomes, outcome_mdp
from thesislib.tables.allowed import allowed_table, check_allowed, check_size
from thesislib.tables.header import Columns
from thesislib.tables.sources import ENCODING, Source
from thesislib.tables.table import BLANK, Kind, Table, read_table

MODEL_COLUMNS: dict[str, Kind] = {
    "state": "state",
    "action": "action",
    "next_state": "state",
    "probability": "number",
    "reward": "number",
    "terminated": "flag",
}


@dataclass(frozen=True, eq=False)
class ModelTable:
    """One row for each outcome of a state and action. :func:`read_model` makes one and checks it.

    ``state``, ``action`` and ``next_state`` are indices into ``states`` and ``actions``.

    >>> read_model("examples/machine.csv").actions
    ('run', 'scrap', 'service')
    """

    states: tuple[str, ...]
    actions: tuple[str, ...]
    state: Ints
    action: Ints
    next_state: Ints
    probability: Floats
    reward: Floats
    terminated: Flags

    @property
    def listed(self) -> Flags:
        """Which pairs have rows, ``(S, A)``."""
        listed = np.zeros((len(self.states), len(self.actions)), dtype=bool)
        listed[self.state, self.action] = True
        return listed

    @property
    def acts(self) -> Flags:
        """Which states have rows, ``(S,)``."""
        return np.bincount(self.state, minlength=len(self.states)) > 0

    def mdp(
        self, gamma: float | None = None, horizon: int | None = None, allowed: Mapping[Any, Iterable[Any]] | None = None
    ) -> MDP:
        """Return the MDP. Its first states are ``states``. One more may follow, in which the episode has ended."""
        mask = self.listed
        if allowed is not None:
            mask &= allowed_table(self._checked(allowed), self.states, self.actions)
            if (emptied := self.acts & ~mask.any(axis=1)).any():
                raise ValueError(f"state {self.states[emptied.argmax()]!r} has no rows for any of its allowed actions")
        outcomes = Outcomes(self.state, self.action, self.next_state, self.probability, self.reward, self.terminated)
        return outcome_mdp(outcomes, mask, gamma, horizon)

    def in_labels(self, message: str) -> str:
        """Rewrite a message about :meth:`mdp`, which numbers states and actions, with their labels."""

        def label(match: re.Match[str]) -> str:
            labels, index = self.states if match[1] == "state" else self.actions, int(match[2])
            return f"{match[1]} {labels[index]!r}" if index < len(labels) else "the end"

        return re.sub(r"\b(state|action) (\d+)", label, message)

    def _checked(self, allowed: Mapping[Any, Iterable[Any]]) -> dict[str, tuple[str, ...]]:
        checked = check_allowed(allowed, [self.states[s] for s in np.flatnonzero(self.acts)])
        named = {"state": set(checked) - set(self.states), "action": set().union(*checked.values()) - set(self.actions)}
        for kind, unknown in named.items():
            if unknown:
                raise ValueError(f"allowed names the {kind} {min(unknown)!r}, which the model does not have")
        return checked


def read_model(source: Source, columns: Columns | None = None, *, encoding: str = ENCODING) -> ModelTable:
    """Read a model from a file or data frame, as :func:`thesislib.read_log` reads a log.

    The columns are ``state``, ``action``, ``next_state``, ``probability``, ``reward`` and, optionally, ``terminated``.
    A pair with no rows is not allowed. The probabilities of a pair must sum to 1, and are never rescaled.

    >>> read_model("examples/machine.csv").mdp(gamma=0.9)
    MDP(n_states=4, n_actions=3, gamma=0.9)
    """
    table = read_table(source, MODEL_COLUMNS, optional=["terminated"], columns=columns, encoding=encoding)
    check_size(table.states, table.actions)
    table.columns.setdefault("terminated", np.zeros(len(table.row), dtype=bool))
    blank = table.columns["next_state"] == BLANK
    if (missing := blank & ~table.columns["terminated"]).any():
        raise table.error(missing.argmax(), "next_state is missing")
    table.columns["next_state"][blank] = table.columns["state"][blank]  # never used
    indices: dict[str, Any] = {name: table.columns[name].astype(np.int64) for name in ("state", "action", "next_state")}
    model = ModelTable(table.states, table.actions, **(table.columns | indices))
    _check_outcomes(model, table)
    return model


def _check_outcomes(model: ModelTable, table: Table) -> None:
    if (faulty := (model.probability < 0) | (model.probability > 1 + SUM_TOLERANCE)).any():
        raise table.error(faulty.argmax(), f"probability {model.probability[faulty][0]:g} is not between 0 and 1")
    pair = model.state * len(model.actions) + model.action
    sums = np.bincount(pair, model.probability)[pair]
    if (faulty := np.abs(sums - 1) > SUM_TOLERANCE).any():
        i = faulty.argmax()
        names = f"state {model.states[model.state[i]]!r}, action {model.actions[model.action[i]]!r}"
        hint = f"; they must agree within {SUM_TOLERANCE:g}, so give more digits" if abs(sums[i] - 1) < 2e-3 else ""
        raise table.error(i, f"the probabilities of {names} sum to {sums[i]:.12g}, not 1{hint}")
    goes_on = ~model.terminated & (model.probability > 0)
    if (faulty := goes_on & ~model.acts[model.next_state]).any():
        raise table.error(
            faulty.argmax(),
            f"next_state {model.states[model.next_state[faulty][0]]!r} has no rows of its own. If the episode ends "
            "there, say so in a column 'terminated'",
        )
