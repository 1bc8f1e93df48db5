"""What goes with a model, in its labels: final values, radii and policies."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from thesislib.models.arguments import Floats, check_number
from thesislib.models.mdp import MDP
from thesislib.tables.header import MEANINGS
from thesislib.tables.labels import Labels
from thesislib.tables.sources import ENCODING, Source
from thesislib.tables.table import Kind, read_table

Numbers = Mapping[Any, float] | Source


def read_numbers(source: Source, column: str, by_action: bool, encoding: str = ENCODING) -> dict[Any, float]:
    """Read a table with one number for each state, or for each ``(state, action)``. Rows may repeat it."""
    kinds: dict[str, Kind] = {"state": "state", **({"action": "action"} if by_action else {}), column: "number"}
    table = read_table(source, kinds, harmless=MEANINGS, encoding=encoding)
    numbers: dict[Any, float] = {}
    keys: list[Any] = [table.states[s] for s in table.columns["state"].tolist()]
    if by_action:
        keys = list(zip(keys, (table.actions[a] for a in table.columns["action"].tolist())))
    for i, (key, number) in enumerate(zip(keys, table.columns[column].tolist())):
        if numbers.setdefault(key, number) != number:
            raise table.error(i, f"{key!r} already has the {column} {numbers[key]:g}")
    return numbers


def numbers_by_label(
    place: str, given: Numbers, column: str, states: Sequence[str], actions: Sequence[str] = ()
) -> Floats:
    """Return the numbers as ``(S,)``, or as ``(S, A)`` if there are ``actions``. One that is not given is NaN."""
    numbers = given if isinstance(given, Mapping) else read_numbers(given, column, bool(actions))
    state, action = Labels(place, "state", states).number, Labels(place, "action", actions).number
    array = np.full((len(states), len(actions)) if actions else len(states), np.nan)
    for key, number in numbers.items():
        if actions and not (isinstance(key, tuple) and len(key) == 2):
            raise ValueError(f"{place} must have the keys (state, action), not {key!r}")
        array[(state(key[0]), action(key[1])) if actions else state(key)] = check_number(f"{place} at {key!r}", number)
    return array


def policy_chances(policy: Mapping[Any, Any], mdp: MDP, states: Sequence[str], actions: Sequence[str]) -> Floats:
    """Return a policy in labels as probabilities. A state that offers no real choice needs no entry."""
    if not isinstance(policy, Mapping):
        raise ValueError(f"the policy must map states to actions, not be a {type(policy).__name__}")
    state, action = Labels("the policy", "state", states).number, Labels("the policy", "action", actions).number
    chances = np.zeros((mdp.n_states, mdp.n_actions))
    for key, choice in policy.items():
        for name, chance in choice.items() if isinstance(choice, Mapping) else [(choice, 1)]:
            chances[state(key), action(name)] += check_number(f"the policy's probability at {key!r}", chance, 0, 1)
    if fallback := getattr(policy, "fallback", ""):
        unplanned = ~chances.any(axis=1) & (mdp.allowed.sum(axis=-1) > 1).reshape(-1, mdp.n_states).any(axis=0)
        chances[unplanned, action(fallback)] = 1
    sums = chances.sum(axis=1, keepdims=True)
    if (faulty := (sums > 0) & (np.abs(sums - 1) > 1e-6)).any():
        raise ValueError(f"the policy's probabilities in state {faulty.argmax()} sum to {sums[faulty][0]:.9g}, not 1")
    forced = (mdp.allowed.sum(axis=-1) == 1) | mdp.idle
    if (faulty := (sums[:, 0] == 0) & ~forced).any():
        raise ValueError(f"the policy has no action for state {faulty.argmax() % mdp.n_states}")
    only = mdp.allowed.argmax(axis=-1)[..., None] == np.arange(mdp.n_actions)
    table = np.where(sums > 0, chances / np.where(sums > 0, sums, 1), only)
    if (barred := (table > 0) & ~mdp.allowed).any():
        *_, s, a = np.argwhere(barred)[0]
        raise ValueError(f"the policy takes action {a} in state {s}, where it is not allowed")
    return np.asarray(table)
