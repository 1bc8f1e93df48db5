"""The actions that a policy may take, in the user's labels."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from thesislib.models.arguments import Flags
from thesislib.tables.labels import Labels, sorted_labels
from thesislib.tables.sources import ENCODING, Source
from thesislib.tables.table import Kind, read_table

MAX_PAIRS = 5_000_000

Allowed = dict[str, tuple[str, ...]]


def read_allowed(source: Source, *, encoding: str = ENCODING) -> dict[str, list[str]]:
    """Read the allowed actions from a table with one row for each allowed ``state`` and ``action``.

    If there is also a column ``allowed``, only the rows where it is true count.

    >>> read_allowed("examples/machine-allowed.csv")["good"]
    ['run']
    """
    kinds: dict[str, Kind] = {"state": "state", "action": "action", "allowed": "flag"}
    table = read_table(source, kinds, optional=["allowed"], harmless=["terminated", "discount"], encoding=encoding)
    pairs = np.column_stack([table.columns["state"], table.columns["action"]])
    allowed: dict[str, list[str]] = {state: [] for state in table.states}
    for state, action in np.unique(pairs[table.columns.get("allowed", slice(None))], axis=0):
        allowed[table.states[state]].append(table.actions[action])
    return allowed


def check_allowed(allowed: Mapping[Any, Iterable[Any]], needed: Sequence[str], actions: Sequence[str] = ()) -> Allowed:
    """Return each state's allowed actions as sorted labels. Every ``needed`` state must have one.

    Labels are spelt as in ``needed`` and ``actions``.

    >>> check_allowed({1: [10, 2]}, needed=["1"])
    {'1': ('2', '10')}
    """
    if not isinstance(allowed, Mapping):
        raise ValueError(f"allowed must map each state to a list of actions, not be a {type(allowed).__name__}")
    result: Allowed = {}
    state_label, action_label = Labels("allowed", "state", needed), Labels("allowed", "action", actions)
    for state, listed in allowed.items():
        if isinstance(listed, str | bytes | Mapping) or not isinstance(listed, Iterable):
            raise ValueError(f"allowed[{state!r}] must be a list of actions, not {listed!r}")
        label = state_label(state)
        if labels := sorted_labels({*map(action_label, listed), *result.get(label, ())}):
            result[label] = labels
    for state in needed:
        if state not in result:
            raise ValueError(f"allowed leaves state {state!r} with no action; list at least one for every state")
    return result


def check_size(states: Sequence[str], actions: Sequence[str]) -> None:
    """Refuse a problem whose tables of states by actions would be too large."""
    if len(states) * len(actions) > MAX_PAIRS:
        raise ValueError(
            f"{len(states):,} states and {len(actions):,} actions make more than {MAX_PAIRS:,} pairs, which is the "
            "limit; merge some of them"
        )


def allowed_table(allowed: Allowed | None, states: Sequence[str], actions: Sequence[str]) -> Flags:
    """Return ``(S, A)`` booleans. A state that is not listed has no restriction.

    >>> allowed_table({"low": ("b",)}, ["low", "high"], ["a", "b"]).tolist()
    [[False, True], [True, True]]
    """
    table = np.ones((len(states), len(actions)), dtype=bool)
    if allowed is not None:
        number = {action: a for a, action in enumerate(actions)}
        for s, state in enumerate(states):
            if state in allowed:
                table[s] = False
                table[s, [number[action] for action in allowed[state] if action in number]] = True
    return table
