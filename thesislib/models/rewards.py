"""A model's rewards, in any of the shapes that ``MDP`` takes, and the pairs that may be used."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from thesislib.models.arguments import Flags, Floats, action_mask, check_array
from thesislib.models.matrices import place
from thesislib.models.rows import Rows


def usable_pairs(allowed: ArrayLike | None, r: Any, pairs: tuple[int, ...], barring: float) -> Flags:
    """Return the pairs that are allowed and whose entry in ``r`` is not the infinity ``barring``."""
    by_step = allowed is not None and check_array("allowed", allowed).ndim == 3
    mask = action_mask(allowed, pairs if by_step else pairs[-2:])
    if r.shape not in (pairs, pairs[-2:]) or not np.count_nonzero(r == barring):
        return mask
    mask = np.asarray(mask & (r != barring))
    if not (acts := mask.any(axis=-1)).all():
        raise ValueError(f"r bars every action of state {acts.argmin() % pairs[-2]}: it must be finite for one")
    return mask[0] if mask.ndim == 3 and (mask == mask[0]).all() else mask


def pair_rewards(table: Any, usable: Flags) -> Floats:
    """Return a finite reward for each pair, and 0 for one that is not ``usable``."""
    rewards = np.zeros(usable.shape)
    np.copyto(rewards, table, where=usable)
    row = int(np.isfinite(rewards).argmin())
    if not math.isfinite(rewards.flat[row]):
        raise ValueError(f"r at {place(row, usable.shape)} is {rewards.flat[row]}, but it must be finite")
    return rewards


def outcome_rewards(table: Any, rows: Rows, usable: Flags) -> tuple[Floats, Floats]:
    """Return the pairs' expected rewards, and a finite reward for each entry of ``rows``: 0 if it cannot happen.

    ``table`` lists the rewards of those entries, or has the shape of the kernel.
    """
    owners = rows.owners()
    listed = table if table.ndim == 1 else table.reshape((usable.size, -1))[owners, rows.states]
    rewards = np.array(listed, dtype=np.float64).reshape(-1)
    rewards[~usable.reshape(-1)[owners] | (rows.probs == 0)] = 0
    if not np.isfinite(rewards).all():
        k = int(np.argmin(np.isfinite(rewards)))
        outcome = f"{place(owners[k], usable.shape)}, next state {rows.states[k]}"
        raise ValueError(f"r at {outcome} is {rewards[k]}, but it must be finite; to bar an action, use allowed=")
    expected = np.bincount(owners, rewards * rows.probs, usable.size).astype(np.float64)
    return expected.reshape(usable.shape), rewards
