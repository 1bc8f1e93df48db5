"""From a user's array or SciPy sparse matrix of transitions to ``Rows`` that compiled code can trust."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from thesislib.models.arguments import SUM_TOLERANCE, Flags, Floats, check_array, check_indices
from thesislib.models.rounding import is_rounding
from thesislib.models.rows import MAX_ENTRIES, Rows, Survey, survey

_EVERY_PAIR = "; give every pair a row, and bar those that do not exist with allowed="


def dense_array(name: str, table: ArrayLike) -> Any:
    """Return an array ``(S, A, S)`` or ``(H, S, A, S)`` of real numbers, of the type given."""
    if isinstance(table, list | tuple) and any(hasattr(part, "tocsr") for part in table):
        raise ValueError(f"sparse {name} must be one matrix (S*A, S) with row s*A + a, not a list of matrices")
    array = check_array(name, table)
    if array.ndim not in (3, 4) or array.shape[-1] != array.shape[-3] or array.size == 0:
        hint = _EVERY_PAIR if array.ndim == 2 else ""
        raise ValueError(f"dense {name} must have shape (S, A, S) or (H, S, A, S), not {array.shape}{hint}")
    _check_size(name, array.size)
    return array


def sparse_pairs(P: Any, table_shape: tuple[int, ...]) -> tuple[int, ...]:
    """Return ``(S, A)`` or ``(H, S, A)``. Only the shape of a table over the pairs can tell that there are steps."""
    if len(P.shape) != 2:
        raise ValueError(f"sparse P must have shape (S*A, S), not {P.shape}; reshape it")
    if 0 in P.shape or P.shape[0] % P.shape[1]:
        raise ValueError(f"sparse P must have shape (S*A, S), not {P.shape}{_EVERY_PAIR}")
    if len(table_shape) == 3 and (math.prod(table_shape), table_shape[1]) == P.shape:
        return table_shape
    return P.shape[1], P.shape[0] // P.shape[1]


def sparse_rows(name: str, matrix: Any, copy: bool) -> Rows:
    """Return the rows of a sparse matrix of any format. Repeated entries are added."""
    _check_structure(name, matrix)
    if matrix.format != "csr" or not matrix.has_canonical_format:
        # Repeated entries of a narrow type could wrap round when added. Unlike astype, a product widens them first.
        floats = matrix if matrix.dtype == np.float64 else matrix * np.float64(1)
        matrix, copy = floats.tocsr(copy=matrix.format == "csr"), False
        _check_structure(name, matrix)
        matrix.sum_duplicates()
    values = np.array(check_array(name, matrix.data), dtype=np.float64, order="C", copy=copy or None)
    return Rows.of(matrix.indptr.astype(np.uint32), matrix.indices.astype(np.uint32), values)


def outcome_rows(P: Any, r: Floats) -> tuple[Rows, Floats]:
    """Sort the stored entries of ``P`` into rows, with their rewards. Entries with one next state stay apart."""
    _check_structure("P", P)
    entries, (n_pairs, S) = P.tocoo(), P.shape
    pairs, states = entries.coords
    probs = check_array("P.data", entries.data, pairs.shape)
    order = np.argsort(pairs.astype(np.uint64) * np.uint64(S) + states.astype(np.uint64), kind="stable")
    starts = np.append(0, np.bincount(pairs, minlength=n_pairs).cumsum()).astype(np.uint32)
    rows = Rows.of(starts, states.astype(np.uint32)[order], np.asarray(probs[order], dtype=np.float64))
    return rows, np.asarray(r[order], dtype=np.float64)


def as_distributions(kernel: Survey, usable: Flags) -> tuple[Survey, float]:
    """Return rows that sum to 1 for each ``usable`` pair, and the largest error that is left in such a sum.

    A row that misses 1 through rounding is rescaled, in a copy. The row of another pair may hold anything, and becomes
    zeros if it holds junk such as NaN.
    """
    rows, sums, needed = kernel.rows, kernel.sums, usable.reshape(-1)
    misses = np.abs(sums - 1) * needed  # NaN for junk in any row
    if (error := float(misses[misses.argmax()])) <= SUM_TOLERANCE:
        return kernel, error
    off, owners = needed & ~(misses <= SUM_TOLERANCE), rows.owners()
    if (faulty := off & ~is_rounding(rows.probs[off[owners]], owners[off[owners]], sums)).any():
        raise ValueError(_fault(rows, int(faulty.argmax()), usable.shape))
    probs = np.where(np.isnan(sums)[owners], 0, rows.probs) / np.where(off, sums, 1)[owners]
    return as_distributions(survey(Rows.of(rows.starts, rows.states, probs)), usable)


def place(row: int, pairs: tuple[int, ...]) -> str:
    """Name the pair of a row, as in ``"state 1, action 2"``."""
    names = ("step", "state", "action")[-len(pairs) :]
    return ", ".join(f"{name} {i}" for name, i in zip(names, np.unravel_index(row, pairs)))


def _fault(rows: Rows, row: int, pairs: tuple[int, ...]) -> str:
    states, probs = rows.row(row)
    pair, total = place(row, pairs), sum(probs.tolist())
    for state, p in zip(states, probs):
        if not 0 <= p < math.inf:
            return f"P at {pair}, next state {state} is {p}, which is no probability"
    hint = "; if the action does not exist there, say so with allowed=" if total == 0 else ""
    return f"the row of P at {pair} sums to {total:.12g}, not 1{hint}"


def _check_size(name: str, entries: int) -> None:
    if entries > MAX_ENTRIES:
        raise ValueError(f"{name} stores {entries} entries, above the limit of {MAX_ENTRIES}")


def _check_structure(name: str, matrix: Any) -> None:
    """SciPy follows a matrix's indices unchecked, as our own kernels do."""
    _check_size(name, max(matrix.nnz, matrix.shape[0]))
    if matrix.format == "coo":
        _check_below(f"{name}.row", matrix.row, matrix.shape[0])
        _check_below(f"{name}.col", matrix.col, matrix.shape[1])
    elif matrix.format in ("csr", "csc"):
        starts, indices = matrix.indptr, matrix.indices
        falls = np.count_nonzero(starts[1:] < starts[:-1])
        if starts[0] != 0 or not starts[-1] == len(indices) == len(matrix.data) or falls:
            raise ValueError(f"{name}.indptr must rise from 0 to the number of stored entries")
        _check_below(f"{name}.indices", indices, matrix.shape[1 if matrix.format == "csr" else 0])


def _check_below(name: str, indices: Any, size: int) -> None:
    if len(indices) and indices.view(f"u{indices.itemsize}").max() >= size:  # unsigned, a negative index is huge
        check_indices(name, indices, size)
