"""Backups in place, which carry news across a slowly mixing model in one sweep."""

import math

import numpy as np

from thesislib.compiled import kernel, row_kernel
from thesislib.models.arguments import Floats, Ints
from thesislib.models.rows import self_loop
from thesislib.planning.backup import Adversary, Model, q_value


@row_kernel
def gauss_seidel(
    model: Model, adversary: Adversary | None, stays: Floats, v: Floats, policy: Ints, lowest: float
) -> None:
    """Back up in place, forwards and then backwards. Each action is repeated ``stays[row]`` times."""
    S, A = len(v), model.n_actions
    for i in range(2 * S):
        s, best, action = min(i, 2 * S - 1 - i), -math.inf, 0
        for a in range(A):
            row = np.uint64(s * A + a)
            gain = (q_value(model, adversary, row, v, lowest) - v[s]) * stays[row]
            best, action = (gain, a) if gain > best else (best, action)
        v[s], policy[s] = v[s] + best, action


@kernel(error_model="numpy")
def stay_lengths(model: Model, n_states: int) -> Floats:
    """Return ``1 / (1 - gamma P[s, a, s])`` for each pair: the discounted time that it takes to leave ``s``."""
    rows, lengths = model.rows, np.empty(n_states * model.n_actions)
    for s in range(n_states):
        for row in range(s * model.n_actions, (s + 1) * model.n_actions):
            lengths[row] = 1 / (1 - model.gamma * self_loop(rows, row, s))
    return lengths
