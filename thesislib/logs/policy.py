"""A policy in the user's labels."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from difflib import get_close_matches
from itertools import compress
from numbers import Real
from os import PathLike
from typing import Any

import numpy as np

from thesislib.logs.log import Log
from thesislib.models.arguments import Floats, Seed, check_seed
from thesislib.tables.allowed import Allowed
from thesislib.tables.labels import WHOLE_AS_FLOAT, Labels, sorted_labels, to_label
from thesislib.tables.sources import ENCODING, Source
from thesislib.tables.table import Kind, Table, read_table
from thesislib.tables.writing import unguarded, write_rows

TOLERANCE = 1e-6  # on the sum of a state's probabilities
NOTES = ("fallback", "learned_from")  # about the whole policy, and repeated in each row of its file

Choice = str | dict[str, float]


class Policy(dict[str, Choice]):
    """A dict from each state to an action, or to ``{action: probability}``. It is the same at every step.

    Any other state takes its first ``allowed`` action or, with no such list, ``fallback``. ``learned_from`` is the
    fingerprint of the log that trained the policy, on which :func:`thesislib.estimate` refuses to value it.

    >>> policy = Policy({"low": "wait", "high": {"call": 0.75, "mail": 0.25}}, fallback="mail")
    >>> policy.action("low"), policy.action("high", seed=0), policy.action("new")
    ('wait', 'call', 'mail')
    """

    def __init__(
        self,
        planned: Mapping[Any, Any] | Iterable[tuple[Any, Any]] = (),
        allowed: Allowed | None = None,
        fallback: object = "",
        learned_from: str = "",
    ) -> None:
        super().__init__()
        for state, choice in dict(planned).items():
            randomised = isinstance(choice, Mapping)
            self[_named(state)] = {_named(a): p for a, p in choice.items()} if randomised else _named(choice)
        self.allowed, self.fallback, self.learned_from = allowed or {}, _named(fallback), learned_from

    @classmethod
    def of(cls, given: object, log: Log, allowed: Allowed | None, place: str, fallback: str = "") -> "Policy":
        """Check a user's mapping against a log's labels. ``place`` names it in errors."""
        if not isinstance(given, Mapping):
            raise ValueError(f"{place} must give a mapping from states to actions, not a {type(given).__name__}")
        actions = set(log.actions).union(*(allowed or {}).values())
        state_label, action_label = Labels(place, "state", log.states), Labels(place, "action", actions)
        policy = cls({}, allowed, getattr(given, "fallback", "") or fallback, getattr(given, "learned_from", ""))
        for key, value in getattr(given, "choices", given).items():
            state = state_label(key)
            randomised = isinstance(value, Mapping) and to_label(value) not in actions
            choice = _checked_chances(value, action_label, key) if randomised else action_label(value)
            if policy.setdefault(state, choice) != choice:
                raise ValueError(f"{place} names the state {state!r} twice, with different actions")
        if policy and policy.keys().isdisjoint(log.states):
            raise ValueError(f"{place} names none of the log's states, such as {log.states[0]!r}")
        doubtful = policy.fallback and policy.fallback not in actions  # then the states that take it are checked too
        for state in [*policy, *compress(log.states, log.reached)] if doubtful else policy:
            for action in policy.chances(state):
                if action not in actions and state in state_label.known:
                    raise ValueError(
                        f"{place} takes action {action!r} in state {state!r}, but the log never shows it; the nearest "
                        f"is {get_close_matches(action, actions, 1, 0)[0]!r}. If it is no misspelling, list it as "
                        "allowed"
                    )
                if action not in policy.allowed.get(state, (action,)):
                    raise ValueError(f"{place} takes action {action!r} in state {state!r}, where it is not allowed")
        return policy

    @property
    def randomised(self) -> bool:
        """Whether any state has more than one action."""
        return any(not isinstance(choice, str) and len(choice) > 1 for choice in self.values())

    @property
    def choices(self) -> dict[str, Choice]:
        """The entry of each state that is planned, or that has allowed actions."""
        return {state: self.choice(state) for state in (*self, *self.allowed)}

    def choice(self, label: str) -> Choice:
        """Return the entry of any state, listed or not."""
        return self.get(label) or self.allowed.get(label, (self.fallback,))[0]

    def chances(self, label: str) -> dict[str, float]:
        """Return the probability of each action that a state may take."""
        choice = self.choice(label)
        return {choice: 1.0} if isinstance(choice, str) else choice

    def action(self, state: object, seed: Seed | None = None) -> str:
        """Return an action in one state, given as its label or as the object that named it in the log.

        A randomised choice is drawn afresh, or from ``seed``. A missing value or a whole column is refused.
        """
        label = Labels("this call", "state", self)(state)
        choice = self.choice(label)
        if not choice:
            raise ValueError(f"the policy has no action for the state {label!r}, and no fallback")
        if isinstance(choice, str):
            return choice
        rng, weights = np.random.default_rng() if seed is None else check_seed(seed), np.array([*choice.values()])
        return list(choice)[rng.choice(len(choice), p=weights / weights.sum())]

    def table(self, log: Log, actions: Sequence[str] | None = None) -> Floats:
        """Return the probabilities on a log's states, ``(S, A + 1)``. The last column is for any other action.

        The others are for the log's actions, or for the given ``actions``.
        """
        number = {action: a for a, action in enumerate(actions or log.actions)}
        table = np.zeros((len(log.states), len(number) + 1))
        for s, state in enumerate(log.states):
            for action, chance in self.chances(state).items():
                table[s, number.get(action, -1)] += chance
        return table

    def save(self, path: str | PathLike[str], *, force: bool = False, visits: Mapping[str, int] | None = None) -> None:
        """Write a CSV file that :func:`thesislib.read_policy` loads. Only ``force`` lets it replace a file."""
        pairs = [(state, *pair) for state in self.choices for pair in self.chances(state).items()]
        columns: dict[str, list[Any]] = {"state": [p[0] for p in pairs], "action": [p[1] for p in pairs]}
        if visits is not None:
            columns["visits"] = [visits[state] for state in columns["state"]]
        if self.randomised:
            columns["probability"] = [float(p[2]) for p in pairs]
        for name in NOTES:
            if value := getattr(self, name):
                columns[name] = [value] * len(pairs)
        write_rows(path, list(columns), zip(*columns.values()), force)


def read_policy(source: Source, *, encoding: str = ENCODING) -> Policy:
    """Read a saved policy, or any table with the columns ``state``, ``action`` and, if need be, ``probability``.

    >>> read_policy("examples/machine-policy.csv")["worn"]
    {'run': 0.2, 'service': 0.8}
    """
    kinds: dict[str, Kind] = dict(state="text", action="text", allowed="flag", probability="chance")
    kinds |= dict.fromkeys(NOTES, "text")
    harmless = ["terminated", "discount", "step"]  # steps that disagree give a state two actions
    table = read_table(source, kinds, optional=["allowed", "probability", *NOTES], harmless=harmless, encoding=encoding)
    states, actions = _stored_labels(table, "state"), _stored_labels(table, "action")
    chances = np.ones(len(states)) * table.columns.get("probability", 1) * table.columns.get("allowed", 1)
    choices: dict[str, dict[str, float]] = {state: {} for state in sorted_labels(set(states))}
    for i in np.flatnonzero(chances):
        choice = choices[states[i]]
        if choice.setdefault(actions[i], float(chances[i])) != chances[i] or (len(choice) > 1 and chances[i] == 1):
            problem = "must have one action, or a column 'probability' that sums to 1, and be the same at every step"
            raise table.error(i, f"state {states[i]!r} {problem}")
    if idle := [state for state in choices if not choices[state]]:
        raise ValueError(f"{table.origin.name} gives state {idle[0]!r} no action")
    notes = {name: _stored_labels(table, name) for name in NOTES if name in table.columns}
    for name, cells in notes.items():
        if others := [i for i, cell in enumerate(cells) if cell != cells[0]]:
            raise table.error(others[0], f"{name} must be the same in every row")
    label = Labels("the policy", "action", set(actions))
    planned = {state: _checked_chances(choice, label, state) for state, choice in choices.items()}
    return Policy(planned, None, **{name: cells[0] for name, cells in notes.items()})


def _stored_labels(table: Table, column: str) -> list[str]:
    """Return each row's label. Version 0.1.0, which wrote no probabilities, told 250 from 250.0: keep both."""
    cells = table.columns[column].tolist()
    labels = {cell: to_label(cell) for cell in set(cells)}
    spellings = Counter(labels.values())
    for cell, label in labels.items():
        twin = spellings[label] > 1 and WHOLE_AS_FLOAT.fullmatch(cell) and "probability" not in table.columns
        labels[cell] = cell if twin else unguarded(label)
    return [labels[cell] for cell in cells]


def in_words(choice: Choice, digits: int = 3) -> str:
    """Write a state's entry for a report.

    >>> in_words({"call": 0.75, "mail": 0.25})
    'call 75%, mail 25%'
    """
    if isinstance(choice, str):
        return choice
    return ", ".join(f"{a} {float(f'{100 * p:.{digits}g}'):g}%" for a, p in choice.items())


def _named(value: object) -> str:
    """Return a value's label. Text is one already, and may be a '250.0' that an old file tells from '250'."""
    return value if type(value) is str else to_label(value)


def _checked_chances(value: Mapping[Any, Any], label: Labels, state: object) -> Choice:
    chances: dict[str, float] = {}
    for action, chance in value.items():
        if not isinstance(chance, Real) or not 0 <= float(chance) <= 1 + TOLERANCE:
            raise ValueError(f"{label.place} gives {action!r} the probability {chance!r} in state {state!r}")
        if chance:
            chances[label(action)] = chances.get(label(action), 0) + float(chance)
    if abs((total := sum(chances.values())) - 1) > TOLERANCE:
        raise ValueError(f"{label.place} has probabilities that sum to {total:.9g} in state {state!r}, not 1")
    return chances if len(chances) > 1 else next(iter(chances))
