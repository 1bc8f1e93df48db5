"""Solves ``x = b + gamma K x`` exactly and in linear time, for a chain that moves among neighbouring states.

``I - gamma K`` is diagonally dominant, so it has LU factors without pivoting. They fill only its *skyline*: each row of
L from its first entry to the diagonal, and each column of U likewise. A reset to one state costs one tall column.
"""

from typing import NamedTuple

import numpy as np

from thesislib.compiled import kernel
from thesislib.models.arguments import Floats, Ints
from thesislib.models.rows import Rows


class Skyline(NamedTuple):
    """State ``s`` is unknown number ``rank[s]``. Row i of L starts at ``left[i]``, and column i of U at ``top[i]``."""

    rank: Ints
    left: Ints
    top: Ints


def solve_banded(rows: Rows, gamma: float, b: Floats, budget: float) -> Floats | None:
    """Return ``x``, or ``None`` if that would take over ``budget`` multiplications, counting from either end."""
    forwards, best = np.arange(len(b)), None
    for rank in (forwards, forwards[::-1].copy()):
        skyline = Skyline(rank, forwards.copy(), forwards.copy())
        if (cost := _outline(rows, skyline)) <= budget:
            best, budget = skyline, cost
            if cost < 50 * len(b):  # a second look would cost more than it can save
                break
    return None if best is None else _eliminate(rows, best, gamma, b)


@kernel
def _outline(rows: Rows, skyline: Skyline) -> float:
    """Fill in the skyline, which starts as the diagonal. Return the cost of elimination."""
    (rank, left, top), S = skyline, len(skyline.rank)
    for s in range(S):
        for k in range(np.uint64(rows.starts[s]), np.uint64(rows.starts[s + 1])):
            u, w = np.uint64(rank[s]), np.uint64(rank[rows.states[k]])
            left[u], top[w] = min(left[u], np.int64(w)), min(top[w], np.int64(u))
    rows_begun, columns_begun = np.zeros(S), np.zeros(S)
    for i in range(S):
        rows_begun[left[i]] += 1
        columns_begun[top[i]] += 1
    below, beside, cost = 0.0, 0.0, 0.0
    for i in range(S):  # each pivot changes the rows below it in the columns beside it
        below, beside = below + rows_begun[i] - 1, beside + columns_begun[i] - 1
        cost += below * beside + 10 * (below + beside)
    return cost


@kernel(error_model="numpy")
def _eliminate(rows: Rows, skyline: Skyline, gamma: float, b: Floats) -> Floats:
    """Doolittle's method. ``L[i, j]`` is ``lu[row[i] + j]``, and ``U[j, i]`` is ``lu[column[i] + j]``."""
    (rank, left, top), S, size = skyline, len(b), 0
    row, column, x = np.empty(S, np.int64), np.empty(S, np.int64), np.empty(S)
    for i in range(S):
        row[i], column[i] = size - left[i], size + i - left[i] - top[i]
        size = column[i] + i + 1
    lu = np.zeros(size)
    for s in range(S):
        i = rank[s]
        lu[column[i] + i], x[i] = 1.0, b[s]
        for k in range(np.uint64(rows.starts[s]), np.uint64(rows.starts[s + 1])):
            j = rank[rows.states[k]]
            lu[row[i] + j if j < i else column[j] + i] -= gamma * rows.probs[k]
    for i in range(S):
        for j in range(left[i], i):
            known = _overlap(lu, row[i], column[j], max(left[i], top[j]), j)
            lu[row[i] + j] = (lu[row[i] + j] - known) / lu[column[j] + j]
            x[i] -= lu[row[i] + j] * x[j]
        for j in range(top[i], i + 1):
            lu[column[i] + j] -= _overlap(lu, row[j], column[i], max(left[j], top[i]), j)
    for i in range(S - 1, -1, -1):
        x[i] /= lu[column[i] + i]
        for j in range(top[i], i):
            x[j] -= lu[column[i] + j] * x[i]
    solution = np.empty(S)
    for s in range(S):
        solution[s] = x[rank[s]]
    return solution


@kernel(_nrt=False, fastmath={"reassoc", "contract"}, forceinline=True)
def _overlap(lu: Floats, row: int, column: int, begin: int, end: int) -> float:
    total = 0.0
    for k in range(begin, end):
        total += lu[np.uint64(row + k)] * lu[np.uint64(column + k)]
    return total
