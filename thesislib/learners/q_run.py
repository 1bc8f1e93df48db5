"""What every Q-learner shares, online or offline: its checked settings, its tables, and their history."""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from thesislib.compiled import kernel
from thesislib.learners.estimate import Estimate
from thesislib.models.arguments import Floats, Ints, check_indices, check_number, require

MAX_BYTES = 2**32
"""The most memory that a learner's tables, its model, its checkpoints or its recorded episodes may take."""

Records = NDArray[Any]
Fields = list[tuple[str, Any]]


class History(dict[str, NDArray[Any]]):
    """A learner's tables by name, each with a first axis of checkpoints. ``history.q`` is ``history["q"]``."""

    def __getattr__(self, name: str) -> NDArray[Any]:
        if name not in self:
            raise AttributeError(f"this history has no table {name!r}; it has {', '.join(self)}")
        return self[name]


@dataclass(frozen=True, eq=False)
class Run(Estimate):
    """The last tables of a learner that works episode by episode, and what it kept on the way.

    Attributes
    ----------
    checkpoints
        ``(C,)``: numbers of finished episodes. By default there is one, the last.
    history
        Each of the learner's tables by name, with a first axis of length C. ``"q"``, ``"value"``, ``"policy"`` and
        ``"visits"`` are always there. ``history.q`` is short for ``history["q"]``.
    iota
        The logarithm log(S A K H / delta).
    """

    checkpoints: Ints
    history: History
    iota: float


class Checkpoints(NamedTuple):
    """When to copy the ``tables`` into a row of ``kept``, in the form that compiled code reads."""

    marks: Ints  # and a last one, -1, that is never reached
    progress: Ints  # the episodes finished, and the rows filled
    tables: Floats
    kept: Floats


@kernel(inline="always")
def end_episode(checkpoints: Checkpoints) -> None:
    """Count an episode, and keep a copy of the learner's tables if it is a checkpoint."""
    checkpoints.progress[0] += 1
    row = checkpoints.progress[1]
    if checkpoints.marks[row] == checkpoints.progress[0]:
        for i in range(len(checkpoints.tables)):
            checkpoints.kept[row, i] = checkpoints.tables[i]
        checkpoints.progress[1] += 1


class Tables:
    """One learner's checked settings and tables, for K episodes in a model of ``shape`` (H, S, A).

    ``pairs`` is ``(H, S, A)`` records with ``q``, ``visits`` and the ``pair_fields``. ``states`` is ``(H+1, S)``
    records with ``value``, the policy's ``action`` and the ``state_fields``. All start at 0, and have 8 bytes each.
    """

    def __init__(
        self, shape: tuple[int, int, int], K: int, c_b: float, delta: float, pair_fields: Fields, state_fields: Fields
    ) -> None:
        H, S, A = self.H, self.S, self.A = shape
        self.c_b = check_number("c_b", c_b, 0, 1e100)  # 0 is a control, and a larger bonus could overflow
        self.K, self.iota = K, log_term(S, A, H, K, delta)
        self._pair = np.dtype([("q", np.float64), ("visits", np.int64), *pair_fields])
        self._state = np.dtype([("value", np.float64), ("action", np.uint64), *state_fields])
        self._split = H * S * A * self._pair.itemsize // 8
        self.size = self._split + (H + 1) * S * self._state.itemsize // 8
        check_memory(f"the tables for {H} steps, {S} states and {A} actions", self.size)
        self._numbers = np.zeros(self.size)
        self.pairs, self.states = self._records(self._numbers)

    def watch(self, checkpoints: ArrayLike | None) -> Checkpoints:
        """Make room for the history. Call this once the tables have their starting values."""
        if np.isscalar(checkpoints):
            raise ValueError(f"checkpoints must be a list of episode numbers, not {checkpoints!r}")
        marks = check_indices("checkpoints", [self.K] if checkpoints is None else checkpoints, self.K + 1, (None,))
        require("checkpoints", marks, marks > np.append(-1, marks[:-1]), "above the checkpoint before it")
        check_memory(f"{len(marks)} checkpoints", len(marks) * self.size)
        kept = np.empty((len(marks), self.size))
        kept[marks == 0] = self._numbers
        return Checkpoints(np.append(marks, -1), np.array([0, 0 in marks], np.int64), self._numbers, kept)

    def outcome(self, checkpoints: Checkpoints) -> tuple[Floats, Floats, Ints, Ints, History, float]:
        """Return the fields of a `Run`."""
        kept = self._records(checkpoints.kept)
        history = History({name: table[name] for table in kept for name in table.dtype.names or ()})
        history["policy"] = history["action"][:, :-1].view(np.int64)
        value, q, policy = self.states["value"].copy(), self.pairs["q"].copy(), self.states["action"][:-1]
        return value, q, policy.astype(np.int64), checkpoints.marks[:-1], history, self.iota

    def _records(self, numbers: Floats) -> tuple[Records, Records]:
        lead = numbers.shape[:-1]
        pairs, states = numbers[..., : self._split].view(self._pair), numbers[..., self._split :].view(self._state)
        return pairs.reshape(*lead, self.H, self.S, self.A), states.reshape(*lead, self.H + 1, self.S)


def log_term(S: int, A: int, H: int, K: int, delta: float) -> float:
    """Return iota = log(S A T / delta) with T = K H, after checking that delta lies in (0, 1)."""
    return math.log(S * A * H * K) - math.log(check_number("delta", delta, 0, 1, ends="()"))


def check_memory(what: str, numbers: int) -> None:
    """Refuse to store more than `MAX_BYTES`."""
    if 8 * numbers > MAX_BYTES:
        raise ValueError(f"{what} would take {numbers / 2**27:.3g} GiB, above the limit of {MAX_BYTES / 2**30:g} GiB")
