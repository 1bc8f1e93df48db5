"""Transition kernels in the form that compiled code reads: one row for each state-action pair."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from thesislib.compiled import job_of_size, kernel
from thesislib.models.arguments import Floats, frozen

MAX_ENTRIES = 2**32 - 1
"""The most transitions that a model may store. Unsigned 32-bit indices make a sweep over twice as fast."""

Indices = NDArray[np.uint32]
Index = int | np.integer[Any]


class Rows(NamedTuple):
    """Compressed sparse rows.

    Row ``i`` moves to ``states[k]`` with probability ``probs[k]``, for ``k`` in ``range(starts[i], starts[i + 1])``.
    Pair ``(s, a)`` is row ``s*A + a``, or ``(h*S + s)*A + a`` in a step-dependent kernel. A row may be empty,
    and may list a state twice if the rewards differ. The arrays are read-only, so that each kernel is compiled once.

    >>> Rows.from_dense(np.array([[0.0, 1.0], [0.5, 0.5]])).states
    array([1, 0, 1], dtype=uint32)
    """

    starts: Indices
    states: Indices
    probs: Floats

    @classmethod
    def from_dense(cls, P: Floats) -> "Rows":
        """Keep the non-zero entries of an array whose last axis is the next state."""
        table = np.ascontiguousarray(P, dtype=np.float64).reshape(-1, P.shape[-1])
        with job_of_size(table.size):
            return cls.of(*_compress(frozen(table, copy=False)))

    @classmethod
    def of(cls, starts: Indices, states: Indices, probs: Floats) -> "Rows":
        """Wrap read-only views of the arrays, unchecked."""
        return cls(frozen(starts, copy=False), frozen(states, copy=False), frozen(probs, copy=False))

    @classmethod
    def viewing(cls, P: Floats) -> "Rows":
        """View a contiguous dense array. Each row lists every state, so ``states`` is left empty."""
        return cls.of(np.arange(0, P.size + 1, P.shape[-1], dtype=np.uint32), np.empty(0, np.uint32), P.reshape(-1))

    def row(self, i: int) -> tuple[NDArray[Any], Floats]:
        """Return the next states that row ``i`` lists, and their probabilities."""
        begin, end = self.starts[i], self.starts[i + 1]
        return self.states[begin:end] if len(self.states) else np.arange(end - begin), self.probs[begin:end]

    def longest(self) -> int:
        """Return the largest number of entries in a row."""
        return int((self.starts[1:] - self.starts[:-1]).max(initial=0))

    def owners(self) -> NDArray[np.int64]:
        """Return the row of each entry."""
        return np.repeat(np.arange(len(self.starts) - 1), np.diff(self.starts))

    def to_scipy(self, n_states: int) -> Any:
        """Return a SciPy ``csr_array`` with the same rows."""
        from scipy import sparse

        return sparse.csr_array((self.probs, self.states, self.starts), (len(self.starts) - 1, n_states), copy=True)


@kernel(_nrt=False, forceinline=True, no_cfunc_wrapper=True)
def is_dense(rows: Rows) -> bool:
    """Tell whether the rows view a dense array, and so list no states."""
    return len(rows.states) == 0


@kernel(_nrt=False, forceinline=True, no_cfunc_wrapper=True)
def state_at(rows: Rows, begin: np.uint64, k: Index) -> np.uint64:
    """Return the next state of entry ``k``, in the row that starts at entry ``begin``."""
    return np.uint64(k) - begin if is_dense(rows) else np.uint64(rows.states[k])


@kernel(_nrt=False, fastmath={"reassoc", "contract"}, forceinline=False)
def dense_dot(probs: Floats, begin: Index, v: Floats) -> float:
    total = 0.0
    for j in range(np.uint64(len(v))):
        total += probs[np.uint64(begin) + j] * v[j]
    return total


@kernel(_nrt=False, fastmath={"contract"}, forceinline=True)
def expectation(rows: Rows, row: Index, v: Floats) -> float:
    """Return ``P[row] . v``. Unsigned indices spare numba a test for negative ones."""
    i, one = np.uint64(row), np.uint64(1)
    k, end, total = np.uint64(rows.starts[i]), np.uint64(rows.starts[i + one]), 0.0
    if is_dense(rows):
        return dense_dot(rows.probs, k, v)
    while k + one < end:  # two at a time: the compiler would unroll a plain loop too far for short rows
        total += rows.probs[k] * v[rows.states[k]]
        total += rows.probs[k + one] * v[rows.states[k + one]]
        k += one + one
    if k < end:
        total += rows.probs[k] * v[rows.states[k]]
    return total


@kernel(_nrt=False, forceinline=True)
def self_loop(rows: Rows, row: Index, s: int) -> float:
    """Return the probability with which a row moves to ``s``."""
    begin, total = np.uint64(rows.starts[row]), 0.0
    if is_dense(rows):
        return float(rows.probs[begin + np.uint64(s)])
    for k in range(begin, np.uint64(rows.starts[row + 1])):
        total += rows.probs[k] if np.int64(rows.states[k]) == s else 0.0
    return total


@kernel
def _compress(P: Floats) -> tuple[Indices, Indices, Floats]:
    size = 0
    for i in range(P.shape[0]):
        for j in range(P.shape[1]):
            size += P[i, j] != 0
    starts, states, probs = np.zeros(len(P) + 1, np.uint32), np.empty(size, np.uint32), np.empty(size)
    k = 0
    for i in range(P.shape[0]):
        for j in range(P.shape[1]):
            if P[i, j] != 0:
                states[k], probs[k] = j, P[i, j]
                k += 1
        starts[i + 1] = k
    return starts, states, probs


class Survey(NamedTuple):
    """Rows, each one's sum (NaN for a negative or infinite entry), and the non-zeros in all and in the longest row."""

    rows: Rows
    sums: Floats
    size: int
    longest: int


def survey(rows: Rows, copy: bool = False) -> Survey:
    """Sum and count the entries. Copying them on the way spares a large model a second pass over memory."""
    own = np.empty(len(rows.probs) if copy else 0)
    with job_of_size(len(rows.probs)):
        sums, size, longest = _survey(rows, own)
    return Survey(Rows.of(rows.starts, rows.states, own) if copy else rows, sums, int(size), int(longest))


@kernel(fastmath={"reassoc"})
def _survey(rows: Rows, copy: Floats) -> tuple[Floats, int, int]:
    sums, size, longest = np.empty(len(rows.starts) - 1), 0, 0
    for i in range(len(sums)):
        total, positives, negatives = 0.0, 0, 0
        for k in range(np.uint64(rows.starts[i]), np.uint64(rows.starts[i + 1])):
            p = rows.probs[k]
            total, positives, negatives = total + p, positives + (p > 0), negatives + (p < 0)
            if len(copy):
                copy[k] = p
        sums[i] = math.nan if negatives or total == math.inf else total
        size, longest = size + positives, max(longest, positives)
    return sums, size, longest
