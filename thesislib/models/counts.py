"""The empirical model that the model-based learners build from counts of transitions."""

import math
from typing import Any, NamedTuple

import numpy as np

from thesislib.models.arguments import Floats, check_floats
from thesislib.models.matrices import dense_array, sparse_rows
from thesislib.models.rows import Rows, survey


class EmpiricalModel(NamedTuple):
    """Observed frequencies, thesis (5.5) and (5.30), with the known rewards.

    Attributes
    ----------
    rows
        The frequencies. The row of an unvisited pair is empty: each learner has its own rule for it.
    visits, r
        The number of transitions from each pair, and its reward. Both ``(S, A)``, or both ``(H, S, A)``.
    total
        The number of transitions, N.
    """

    rows: Rows
    visits: Floats
    r: Floats
    total: float


def empirical_model(counts: Any, r: Any, low: float = -math.inf, high: float = math.inf) -> EmpiricalModel:
    """Check counts and rewards, and return the empirical model. Sparse counts are never made dense.

    Parameters
    ----------
    counts
        Whole numbers, of any numeric type. Dense ``(S, A, S)`` or ``(H, S, A, S)``; or SciPy sparse ``(S*A, S)``
        with row ``s*A + a``; or, if ``r`` is ``(H, S, A)``, sparse ``(H*S*A, S)`` with row ``(h*S + s)*A + a``.
    r
        ``(S, A)``, or ``(H, S, A)`` with counts for each step. Every reward lies in ``[low, high]``.

    Examples
    --------
    >>> model = empirical_model([[[1, 3]], [[0, 0]]], [[1], [0]])
    >>> model.rows.probs, model.visits.ravel(), model.total
    (array([0.25, 0.75]), array([4., 0.]), 4.0)
    """
    rewards = check_floats("r", r, low=low, high=high)
    if rewards.ndim not in (2, 3) or rewards.size == 0:
        raise ValueError(f"r must have shape (S, A) or (H, S, A), not {rewards.shape}")
    read = _sparse_tallies if hasattr(counts, "tocsr") else _dense_tallies
    pairs, tallies = read(counts, rewards.shape)
    whole = (tallies.probs >= 0) & (tallies.probs <= 2.0**63) & (tallies.probs == np.floor(tallies.probs))
    if not whole.all():
        k = whole.argmin()
        index = ", ".join(map(str, [*np.unravel_index(tallies.owners()[k], np.shape(counts)[:-1]), tallies.states[k]]))
        raise ValueError(f"counts[{index}] is {tallies.probs[k]:.16g}, but it must be a whole number from 0 to 2**63")
    visits = survey(tallies).sums
    rows = Rows.of(tallies.starts, tallies.states, tallies.probs / np.repeat(visits, np.diff(tallies.starts)))
    rewards = np.array(np.broadcast_to(rewards, pairs), order="C")
    return EmpiricalModel(rows, visits.reshape(pairs), rewards, float(visits.sum()))


def _dense_tallies(counts: Any, r_shape: tuple[int, ...]) -> tuple[tuple[int, ...], Rows]:
    array = dense_array("counts", counts)
    pairs = array.shape[:-1]
    if r_shape not in (pairs, pairs[-2:]):
        wanted = " or ".join(str(shape) for shape in dict.fromkeys([pairs[-2:], pairs]))
        raise ValueError(f"r must have shape {wanted} to match counts, not {r_shape}")
    return pairs, Rows.from_dense(array)


def _sparse_tallies(counts: Any, pairs: tuple[int, ...]) -> tuple[tuple[int, ...], Rows]:
    wanted = math.prod(pairs), pairs[-2]
    if counts.shape != wanted:
        raise ValueError(f"sparse counts must have shape {wanted} to match r {pairs}, not {counts.shape}")
    rows = sparse_rows("counts", counts, copy=False)
    if rows.probs.all():
        return pairs, rows
    without_zeros = rows.to_scipy(pairs[-2])
    without_zeros.eliminate_zeros()
    return _sparse_tallies(without_zeros, pairs)
