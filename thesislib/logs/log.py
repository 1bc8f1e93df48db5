"""Logged episodes of any lengths, with the user's labels."""

import zlib
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from thesislib.tables.labels import as_text
from thesislib.tables.sources import Origin

UNKNOWN = -1  # the next state of a last row, where the logging stopped before it was seen
ROW_TYPES = dict(state=np.int32, action=np.int32, reward=np.float64, next_state=np.int32, terminated=np.bool_)


@dataclass(frozen=True, eq=False, repr=False)
class Log:
    """Episodes laid end to end. :func:`thesislib.read_log` makes one from a file or a data frame.

    Episode k holds the rows from ``starts[k]`` up to ``starts[k + 1]``. ``state``, ``action`` and ``next_state`` are
    indices into ``states`` and ``actions``; the next state of a terminated row is never used. An episode whose last
    row is not terminated was cut short, and the next state there is -1 if it is not known. ``derived`` says what was
    assumed to fill in missing columns. The arrays are checked, copied and made read-only.

    >>> log = Log(("low", "high"), ("wait",), starts=[0, 2, 3], state=[0, 1, 0], action=[0, 0, 0],
    ...           reward=[0, 1, 0], next_state=[1, 1, 0], terminated=[False, True, False])
    >>> log
    Log(2 episodes, 3 rows, 2 states, 1 actions)
    """

    states: tuple[str, ...]
    actions: tuple[str, ...]
    starts: NDArray[np.int64]
    state: NDArray[np.int32]
    action: NDArray[np.int32]
    reward: NDArray[np.float64]
    next_state: NDArray[np.int32]
    terminated: NDArray[np.bool_]
    origin: Origin = field(default=Origin("the log"))
    row: NDArray[np.int32] | None = None  # each row's position in the origin, if that is not its own
    derived: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        for name in ("states", "actions"):
            labels = getattr(self, name)
            object.__setattr__(self, name, tuple(s if type(s) is str else as_text(s) for s in labels))
        for name, dtype in {"starts": np.int64, **ROW_TYPES}.items():
            array: NDArray[Any] = np.array(getattr(self, name), dtype=dtype)
            array.flags.writeable = False
            object.__setattr__(self, name, array)
        if self.starts.ndim != 1 or len(self.starts) < 2 or self.starts[0] != 0 or (self.lengths < 1).any():
            raise ValueError("starts must rise from 0 to the number of rows, with at least one row in each episode")
        for name in ROW_TYPES:
            if getattr(self, name).shape != (self.starts[-1],):
                raise ValueError(f"{name} has shape {getattr(self, name).shape}, but starts ends at {self.starts[-1]}")
        for name, labels in dict(state=self.states, next_state=self.states, action=self.actions).items():
            codes = getattr(self, name)
            outside = (codes < 0) | (codes >= len(labels))
            if name == "next_state":
                outside[self.open_rows] = False
            if outside.any():
                raise self.error(outside.argmax(), f"{name} {codes[outside][0]} is not in 0..{len(labels) - 1}")
        if not (finite := np.isfinite(self.reward)).all():
            raise self.error(finite.argmin(), f"reward {self.reward[~finite][0]} is not finite")
        self._check_episodes()

    def _check_episodes(self) -> None:
        follows = np.ones(len(self.state), dtype=bool)
        follows[self.starts[:-1]] = False
        if (late := follows[1:] & self.terminated[:-1]).any():
            raise self.error(late.argmax() + 1, "this step comes after its episode terminated")
        if (broken := follows[1:] & (self.next_state[:-1] != self.state[1:])).any():
            i = broken.argmax()
            promised, found = self.states[self.next_state[i]], self.states[self.state[i + 1]]
            raise self.error(i, f"next_state is {promised!r}, but the episode's next step has state {found!r}")

    @property
    def n_episodes(self) -> int:
        """The number of episodes."""
        return len(self.starts) - 1

    @property
    def lengths(self) -> NDArray[np.int64]:
        """The number of steps in each episode."""
        return np.diff(self.starts)

    @property
    def pair(self) -> NDArray[np.int64]:
        """Each row's state s and action a, as ``s*A + a``."""
        return self.state.astype(np.int64) * len(self.actions) + self.action

    def per_pair(self, weights: NDArray[Any] | None = None) -> NDArray[Any]:
        """Count the rows of each pair, or sum their ``weights``, ``(S, A)``."""
        S, A = len(self.states), len(self.actions)
        return np.bincount(self.pair, weights, S * A).reshape(S, A)

    @cached_property
    def open_rows(self) -> NDArray[np.int64]:
        """The last rows after which the episode went on, to a state that is not known."""
        last = self.starts[1:] - 1
        return np.asarray(last[~self.terminated[last] & (self.next_state[last] == UNKNOWN)])

    @cached_property
    def fingerprint(self) -> str:
        """A short name for the log's contents, whatever the order of its episodes."""
        pairs = np.bincount(self.pair)
        rewards = self.reward.astype(np.float32).view(np.uint32).sum(dtype=np.uint64)
        return f"log-{zlib.crc32(np.append(pairs[pairs > 0], int(rewards)).astype('<i8').tobytes()):08x}"

    @cached_property
    def reached(self) -> NDArray[np.bool_]:
        """Which states need an action, ``(S,)``. The others only name where an episode terminated."""
        reached = np.zeros(len(self.states), dtype=bool)
        last = self.starts[1:] - 1
        cut_at = self.next_state[last[~self.terminated[last]]]
        reached[self.state] = reached[cut_at[cut_at != UNKNOWN]] = True
        return reached

    def take(self, episodes: NDArray[np.int64]) -> "Log":
        """Return the log of the given episodes, in that order."""
        rows, starts = gather(self.starts, episodes)
        return Log(self.states, self.actions, starts, **{name: getattr(self, name)[rows] for name in ROW_TYPES})

    def error(self, index: int | np.integer[Any], problem: str) -> ValueError:
        """Return the error for a problem in one row, which it names as the user would find it."""
        return self.origin.error(int(index if self.row is None else self.row[index]), problem)

    def __repr__(self) -> str:
        sizes = self.n_episodes, len(self.state), len(self.states), len(self.actions)
        return "Log({:,} episodes, {:,} rows, {:,} states, {:,} actions)".format(*sizes)


def gather(starts: NDArray[np.int64], episodes: NDArray[np.int64]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Return the rows of the given episodes, and where each episode starts among them.

    >>> gather(np.array([0, 2, 3]), np.array([1, 0]))
    (array([2, 0, 1]), array([0, 1, 3]))
    """
    lengths = np.diff(starts)[episodes]
    new_starts = np.append(0, np.cumsum(lengths))
    rows = np.repeat(starts[episodes] - new_starts[:-1], lengths)
    rows += np.arange(len(rows))
    return rows, new_starts
