"""The anchors of a linear model: finding them, and checking that mixtures of their rows are distributions."""

import numpy as np
from numpy.typing import ArrayLike

from thesislib.models.arguments import SUM_TOLERANCE, Floats, Ints, check_array, check_indices

MAX_CONDITION = 1e8
"""Anchors whose features have a larger condition number, once each feature is scaled to 1, count as singular."""

MAX_CHECKED_CELLS = 2**30
"""The most probabilities that are computed one by one to check a model with negative weights."""

_BLOCK_CELLS = 2**20


def find_anchors(features: Floats) -> Ints:
    """Pick K pairs, ``(K, 2)``, each as far as possible from the span of those before.

    A norm is largest at a vertex. So if all features ``(S, A, K)`` are convex in those of K pairs, these are found.

    >>> find_anchors(np.array([[[0.5, 0.5], [0, 1]], [[1, 0], [0.2, 0.8]]])).tolist()
    [[0, 1], [1, 0]]
    """
    _, A, K = features.shape
    rest, picked = np.ascontiguousarray((features / _scales(features)).reshape(-1, K).T), []
    for found in range(K):
        lengths = np.einsum("kp,kp->p", rest, rest)
        # The first of the near ties, so that rounding does not decide, as it does in LAPACK's pivoted QR.
        pair = int(np.argmax(lengths >= (1 - 1e-12) * lengths.max()))
        if lengths[pair] <= MAX_CONDITION**-2:
            raise ValueError(
                f"any {K} anchors are singular, as the features span only {found} dimensions; drop the dependent ones"
            )
        direction = rest[:, pair] / np.sqrt(lengths[pair])
        along = direction @ rest
        for k in range(K):
            rest[k] -= direction[k] * along
        picked.append(pair)
    return np.column_stack(np.divmod(sorted(picked), A))


def check_anchors(features: Floats, anchors: ArrayLike) -> Ints:
    """Return ``anchors``, ``(K, 2)``, if they are pairs of the model and their features are independent."""
    S, A, K = features.shape
    given = check_array("anchors", anchors, (K, 2))
    states = check_indices("the anchors' states", given[:, 0], S)
    actions = check_indices("the anchors' actions", given[:, 1], A)
    rank = np.linalg.matrix_rank(features[states, actions] / _scales(features), rtol=1 / MAX_CONDITION)
    if rank < K:
        raise ValueError(
            f"the anchors are singular: their features span {rank} of {K} dimensions; "
            "choose other pairs, or leave anchors= out to search for them"
        )
    return np.column_stack([states, actions])


def check_mixtures(weights: Floats, rows: Floats) -> None:
    """Raise if some ``weights[s, a] @ rows`` has a negative entry. The shapes are ``(S, A, K)`` and ``(K, S)``."""
    _, A, K = weights.shape
    flat, totals = weights.reshape(-1, K), rows.sum(axis=0)
    reached = np.flatnonzero(totals)
    columns = rows[:, reached] / totals[reached]
    # Most pairs are cleared by the least and the greatest share that each anchor has of any next state.
    floors = flat.clip(min=0) @ columns.min(axis=1) + flat.clip(max=0) @ columns.max(axis=1)
    doubtful = np.flatnonzero(floors < -SUM_TOLERANCE)
    if not len(doubtful):
        return
    distinct = np.unique(columns.round(12), axis=1, return_index=True)[1]
    columns, targets = columns[:, distinct], reached[distinct]
    if len(doubtful) * len(targets) > MAX_CHECKED_CELLS:
        raise ValueError(
            f"{len(doubtful)} pairs have negative weights, and checking that their rows are distributions takes "
            f"{len(doubtful) * len(targets)} products, above {MAX_CHECKED_CELLS}; use anchors with convex weights"
        )
    step = max(1, _BLOCK_CELLS // len(targets))
    for pairs in np.split(doubtful, range(step, len(doubtful), step)):
        block = flat[pairs] @ columns
        if block.min() < -SUM_TOLERANCE:
            i, j = np.unravel_index(block.argmin(), block.shape)
            (s, a), p = divmod(pairs[i], A), block.min() * totals[targets[j]]
            raise ValueError(f"(features @ psi)[{s}, {a}, {targets[j]}] is {p:.3g}, which is no probability")


def _scales(features: Floats) -> Floats:
    return np.array([np.abs(features[..., k]).max() or 1.0 for k in range(features.shape[-1])])
