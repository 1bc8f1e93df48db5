"""A known model as a table of outcomes, in the user's labels."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import KW_ONLY, dataclass, replace
from typing import Any

import numpy as np

from thesislib.models.arguments import SUM_TOLERANCE, Flags, Floats, Ints, check_number
from thesislib.models.balls import Ball
from thesislib.models.mdp import MDP
from thesislib.models.outcomes import Outcomes, outcome_mdp
from thesislib.models.rounding import is_rounding
from thesislib.planning.solver import evaluate
from thesislib.tables.allowed import MAX_PAIRS, check_allowed, check_size
from thesislib.tables.header import MEANINGS, Columns
from thesislib.tables.labels import Labels
from thesislib.tables.sources import ENCODING, Source
from thesislib.tables.table import BLANK, Kind, Table, read_table

MODEL_COLUMNS: dict[str, Kind] = {
    "state": "state",
    "action": "action",
    "next_state": "state",
    "probability": "chance",
    "reward": "payoff",
    "cost": "payoff",
    "step": "number",
    "terminated": "flag",
}

Numbers = Mapping[Any, float] | Source


@dataclass(frozen=True, eq=False)
class ModelTable:
    """One row for each outcome of a state and action. :func:`thesislib.read_model` makes one and checks it.

    ``state``, ``action`` and ``next_state`` are indices into ``states`` and ``actions``. ``reward`` holds costs if
    ``costs`` is true. ``step`` counts from 0, if the table has one. ``rescaled`` is the number of rounded pairs.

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
    _: KW_ONLY
    step: Ints | None = None
    costs: bool = False
    rescaled: int = 0

    @property
    def listed(self) -> Flags:
        """Which pairs have rows and are not barred by an infinite reward: ``(S, A)``, or ``(H, S, A)`` with steps."""
        steps = () if self.step is None else (int(self.step.max()) + 1,)
        listed = np.zeros((*steps, len(self.states), len(self.actions)), dtype=bool)
        listed.flat[self.pair] = True
        listed.flat[self.pair[np.isinf(self.reward)]] = False
        return listed

    @property
    def pair(self) -> Ints:
        """Each row's place in ``listed``, flat."""
        place = self.state if self.step is None else self.step * len(self.states) + self.state
        return place * len(self.actions) + self.action

    @property
    def acts(self) -> Flags:
        """Whether each state has rows, ``(S,)``, or ``(H, S)`` with steps."""
        acts = np.zeros(self.listed.shape[:-1], dtype=bool)
        acts.flat[self.pair // len(self.actions)] = True
        return acts

    def mdp(
        self,
        gamma: float | None = None,
        horizon: int | None = None,
        allowed: Mapping[Any, Iterable[Any]] | None = None,
        final: Numbers | None = None,
    ) -> MDP:
        """Return the MDP. Its first states are ``states``. One more may follow, in which the episode has ended.

        A table with steps implies its horizon. ``final`` maps states to what they pay after the last step, or is a
        table with the columns ``state`` and ``value``. A state that it leaves out pays 0.
        """
        mask = self.listed
        if allowed is not None:
            checked = check_allowed(allowed, [self.states[s] for s in np.unique(self.state)])
            state_number, action_number = self._numbering("allowed")
            chosen = np.zeros(mask.shape[-2:], dtype=bool)
            for state, listed in checked.items():
                chosen[state_number(state), list(map(action_number, listed))] = True
            mask &= chosen
        if (emptied := self.acts & ~mask.any(axis=-1)).any():
            state = self.states[emptied.argmax() % len(self.states)]
            raise ValueError(f"state {state!r} has no rows for any of its allowed actions")
        if self.step is not None and horizon not in (None, len(mask)):
            raise ValueError(f"horizon is {horizon}, but the table has {len(mask)} steps")
        outcomes = Outcomes(self.state, self.action, self.next_state, self.probability, self.reward, self.terminated)
        paid = None if final is None else np.nan_to_num(self._array("final", final, "value", by_action=False))
        with self.errors_in_labels():
            return outcome_mdp(outcomes, mask, gamma, horizon, step=self.step, final=paid, costs=self.costs)

    def radii(self, given: Numbers) -> Floats:
        """Return a ball's radii ``(S, A)`` from a mapping of ``(state, action)`` or a table's column ``radius``."""
        radii = self._array("the radii", given, "radius", by_action=True)
        if (lacking := (self.listed & ~(radii >= 0)).reshape(-1, *radii.shape).any(axis=0)).any():
            s, a = np.argwhere(lacking)[0]
            raise ValueError(f"state {self.states[s]!r}, action {self.actions[a]!r} needs a radius of 0 or more")
        return np.nan_to_num(radii)

    def evaluate(
        self, policy: Mapping[Any, Any], *, ball: Ball | None = None, tol: float | None = None, **problem: Any
    ) -> dict[str, float]:
        """Return each state's value, at the first step, under a mapping to actions or to ``{action: probability}``.

        The other keywords are those of :meth:`mdp`. The policy may leave out a state that offers no real choice.

        >>> policy = {"good": "run", "worn": "service", "broken": "scrap"}
        >>> round(read_model("examples/machine.csv").evaluate(policy, gamma=0.5)["good"], 1)
        14.4
        """
        mdp = self.mdp(**problem)
        with self.errors_in_labels():
            value = np.atleast_2d(evaluate(mdp, self.chances(policy, mdp), ball, tol))[0]
        return {self.states[s]: float(value[s]) for s in np.flatnonzero(np.atleast_2d(self.acts)[0])}

    def chances(self, policy: Mapping[Any, Any], mdp: MDP) -> Floats:
        """Return a policy in labels as probabilities. A state that offers no real choice needs no entry."""
        if not isinstance(policy, Mapping):
            raise ValueError(f"the policy must map states to actions, not be a {type(policy).__name__}")
        state, action = self._numbering("the policy")
        chances = np.zeros((mdp.n_states, mdp.n_actions))
        for key, choice in getattr(policy, "choices", policy).items():
            for name, chance in choice.items() if isinstance(choice, Mapping) else [(choice, 1)]:
                chances[state(key), action(name)] += check_number(f"the policy's probability at {key!r}", chance, 0, 1)
        if fallback := getattr(policy, "fallback", ""):
            unplanned = ~chances.any(axis=1) & (mdp.allowed.sum(axis=-1) > 1).reshape(-1, mdp.n_states).any(axis=0)
            chances[unplanned, action(fallback)] = 1
        sums = chances.sum(axis=1, keepdims=True)
        if (faulty := (sums > 0) & (np.abs(sums - 1) > 1e-6)).any():
            total = sums[faulty][0]
            raise ValueError(f"the policy's probabilities in state {faulty.argmax()} sum to {total:.9g}, not 1")
        forced = (mdp.allowed.sum(axis=-1) == 1) | mdp.idle
        if (faulty := (sums[:, 0] == 0) & ~forced).any():
            raise ValueError(f"the policy has no action for state {faulty.argmax() % mdp.n_states}")
        only = mdp.allowed.argmax(axis=-1)[..., None] == np.arange(mdp.n_actions)
        table = np.where(sums > 0, chances / np.where(sums > 0, sums, 1), only)
        if (barred := (table > 0) & ~mdp.allowed).any():
            *_, s, a = np.argwhere(barred)[0]
            raise ValueError(f"the policy takes action {a} in state {s}, where it is not allowed")
        return np.asarray(table)

    @contextmanager
    def errors_in_labels(self) -> Iterator[None]:
        """Raise any ``ValueError`` about :meth:`mdp`, which numbers states and actions, again with their labels."""

        def label(match: re.Match[str]) -> str:
            labels, index = self.states if match[1] == "state" else self.actions, int(match[2])
            return f"{match[1]} {labels[index]!r}" if index < len(labels) else "the end"

        try:
            yield
        except ValueError as error:
            raise ValueError(re.sub(r"\b(state|action) (\d+)", label, str(error))) from error

    def _numbering(self, place: str) -> tuple[Callable[[object], int], Callable[[object], int]]:
        """Return what finds the number of a state, and of an action, that the user names in ``place``."""
        return Labels(place, "state", self.states).number, Labels(place, "action", self.actions).number

    def _array(self, place: str, given: Numbers, column: str, by_action: bool) -> Floats:
        """Return the numbers as ``(S,)`` or ``(S, A)``. One that is not given is NaN."""
        numbers = given if isinstance(given, Mapping) else read_numbers(given, column, by_action)
        state, action = self._numbering(place)
        array = np.full((len(self.states), len(self.actions)) if by_action else len(self.states), np.nan)
        for key, number in numbers.items():
            if by_action and not (isinstance(key, tuple) and len(key) == 2):
                raise ValueError(f"{place} must have the keys (state, action), not {key!r}")
            checked = check_number(f"{place} at {key!r}", number)
            array[(state(key[0]), action(key[1])) if by_action else state(key)] = checked
        return array


def read_numbers(source: Source, column: str, by_action: bool, encoding: str = ENCODING) -> dict[Any, float]:
    """Read a table with one number for each state, or for each ``(state, action)``. Rows may repeat it."""
    kinds: dict[str, Kind] = {"state": "state", "action": "action"} if by_action else {"state": "state"}
    table = read_table(source, {**kinds, column: "number"}, harmless=MEANINGS, encoding=encoding)
    numbers: dict[Any, float] = {}
    keys: list[Any] = [table.states[s] for s in table.columns["state"].tolist()]
    if by_action:
        keys = list(zip(keys, (table.actions[a] for a in table.columns["action"].tolist())))
    for i, (key, number) in enumerate(zip(keys, table.columns[column].tolist())):
        if numbers.setdefault(key, number) != number:
            raise table.error(i, f"{key!r} already has the {column} {numbers[key]:g}")
    return numbers


def read_model(source: Source, columns: Columns | None = None, *, encoding: str = ENCODING) -> ModelTable:
    """Read a model from a file or data frame, as :func:`thesislib.read_log` reads a log.

    The columns are ``state``, ``action``, ``next_state``, ``probability``, ``reward`` or else ``cost`` and, optionally,
    ``terminated`` and ``step``. A pair with no rows, or with the reward ``-inf``, is not allowed. Probabilities may be
    fractions or percentages. Those of a pair must sum to 1, and are rescaled only if rounding explains the gap.

    >>> read_model("examples/machine.csv").mdp(gamma=0.9)
    MDP(n_states=4, n_actions=3, gamma=0.9)
    """
    columns = {"reward": None, **columns} if columns and columns.get("cost") else columns
    optional = ["terminated", "step", "reward", "cost"]
    table = read_table(source, MODEL_COLUMNS, optional=optional, columns=columns, encoding=encoding)
    cells: dict[str, Any] = table.columns
    if costs := "reward" not in cells:
        if "cost" not in cells:
            advice = "rename one, or map the column reward=NAME"
            raise ValueError(f"{table.origin.name} has no column 'reward' or 'cost'; {advice}")
        cells["reward"] = cells.pop("cost")
    check_size(table.states, table.actions)
    cells.setdefault("terminated", np.zeros(len(table.row), dtype=bool))
    blank = cells["next_state"] == BLANK
    if (missing := blank & ~cells["terminated"]).any():
        raise table.error(missing.argmax(), "next_state is missing")
    cells["next_state"][blank] = cells["state"][blank]  # never used
    cells |= {name: cells[name].astype(np.int64) for name in ("state", "action", "next_state")}
    if "step" in cells:
        cells["step"] = _steps(table)
    model = ModelTable(table.states, table.actions, **cells, costs=costs)
    _check_outcomes(model, table)
    return _without_rounding(model, table)


def _steps(table: Table) -> Ints:
    """Return the steps counted from 0."""
    given = table.columns["step"]
    distinct, steps = np.unique(given, return_inverse=True)
    if (faulty := given != steps + (distinct[0] == 1)).any():
        i = np.where(faulty, given, np.inf).argmin()
        raise table.error(i, f"step is {given[i]:g}, but the steps must count from 0 or 1 without a gap")
    if (size := len(distinct) * len(table.states) * len(table.actions)) > MAX_PAIRS:
        raise ValueError(f"steps times states times actions is {size:,}; the limit is {MAX_PAIRS:,}")
    return steps.astype(np.int64)


def _check_outcomes(model: ModelTable, table: Table) -> None:
    if (faulty := (model.probability < 0) | (model.probability > 1 + 1e-6)).any():
        raise table.error(faulty.argmax(), f"probability {model.probability[faulty][0]:g} is not between 0 and 1")
    name, barring = ("cost", np.inf) if model.costs else ("reward", -np.inf)
    if (faulty := model.reward == -barring).any():
        raise table.error(faulty.argmax(), f"{name} must be a finite number, or {barring} to bar the action")
    goes_on = ~model.terminated & (model.probability > 0) & model.listed.flat[model.pair]
    if model.step is None:
        lost, when = ~model.acts[model.next_state], ""
    else:
        acts = np.pad(model.acts, ((0, 1), (0, 0)), constant_values=True)
        lost, when = ~acts[model.step + 1, model.next_state], " at the next step"
    if (faulty := goes_on & lost).any():
        raise table.error(
            faulty.argmax(),
            f"next_state {model.states[model.next_state[faulty][0]]!r} has no rows of its own{when}. If the episode "
            "ends there, say so in a column 'terminated'",
        )


def _without_rounding(model: ModelTable, table: Table) -> ModelTable:
    pair = model.pair
    sums = np.asarray(np.bincount(pair, model.probability), dtype=np.float64)
    off = (np.abs(sums - 1) > SUM_TOLERANCE)[pair] & model.listed.flat[pair]
    if (faulty := off & ~is_rounding(model.probability[off], pair[off], sums)[pair]).any():
        i = faulty.argmax()
        names = f"state {model.states[model.state[i]]!r}, action {model.actions[model.action[i]]!r}"
        raise table.error(i, f"the probabilities of {names} sum to {sums[pair[i]]:.12g}, not 1")
    probability = model.probability / np.where(off, sums[pair], 1)
    return replace(model, probability=probability, rescaled=len(np.unique(pair[off])))
