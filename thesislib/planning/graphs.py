"""Where a run can go, whatever the chances. ``moves`` is a sparse ``(S*A, S)`` array, and a chain has A = 1."""

from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from thesislib.compiled import kernel
from thesislib.models.arguments import Flags, Floats, Ints


def chain_of(moves: Any, pairs: Flags) -> Any:
    """Return the ``(S, S)`` graph of the moves that the chosen pairs can make."""
    S, A = pairs.shape
    chosen = np.flatnonzero(pairs)
    return sparse.csr_array((np.ones(len(chosen)), (chosen // A, chosen)), (S, S * A)) @ moves


def can_move(moves: Any, relation: np.ufunc, labels: Floats | Ints) -> Flags:
    """Mark the pairs ``(s, a)`` that can move to a state ``t`` with ``relation(labels[t], labels[s])``."""
    n_pairs, S = moves.shape
    pairs, marked = np.repeat(np.arange(n_pairs), np.diff(moves.indptr)), np.zeros(n_pairs, dtype=bool)
    marked[pairs[relation(labels[moves.indices], labels[pairs // (n_pairs // S)])]] = True
    return marked.reshape(S, -1)


def distances(chain: Any, targets: Flags) -> Floats:
    """Return the fewest moves from each state to one of the ``targets``."""
    if not targets.any():
        return np.full(len(targets), np.inf)
    backwards = chain.T.tocsr()
    return np.asarray(csgraph.dijkstra(backwards, indices=np.flatnonzero(targets), unweighted=True, min_only=True))


def closed_classes(chain: Any) -> Ints:
    """Label the classes that a chain never leaves. Every other state gets -1."""
    labels = csgraph.connected_components(chain, connection="strong")[1]
    leaving = can_move(chain, np.not_equal, labels)[:, 0]
    return np.where(np.isin(labels, labels[leaving]), -1, labels)


def end_components(moves: Any, pairs: Flags) -> Flags:
    """Return those of ``pairs`` that a run which uses only ``pairs`` can repeat for ever."""
    moving, by_target = can_move(moves, np.not_equal, np.arange(len(pairs))), moves.tocsc()
    # A pair that stays put is an end component of its own. Set aside, it cannot halt the pruning of the others.
    still, pairs = pairs & ~moving, pairs & moving
    while True:
        labels = csgraph.connected_components(chain_of(moves, pairs), connection="strong")[1]
        leaving = pairs & can_move(moves, np.not_equal, labels)
        if not leaving.any():
            return pairs | still
        pairs = staying(by_target, np.where(pairs & ~leaving, 0.0, -1.0))


def staying(moves: Any, spare: Floats) -> Flags:
    """Return the largest set of pairs of which each sends at most its ``spare`` to states with no pair in the set.

    ``spare`` is ``(S, A)``, and negative for a pair that is ruled out.
    """
    by_target, spare = moves.tocsc(), spare.copy()
    _drain(spare, by_target.indptr.astype(np.int64), by_target.indices.astype(np.int64), by_target.data)
    return spare >= 0


@kernel
def _drain(spare: Floats, starts: Ints, sources: Ints, probs: Floats) -> None:
    S, A = spare.shape
    drained = [s for s in range(S) if spare[s].max() < 0]
    while drained:
        target = drained.pop()
        for k in range(starts[target], starts[target + 1]):
            s, a = divmod(sources[k], A)
            if spare[s, a] >= 0:
                spare[s, a] -= probs[k]
                if spare[s, a] < 0 and spare[s].max() < 0:
                    drained.append(s)
