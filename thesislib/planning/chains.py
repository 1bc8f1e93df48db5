"""The Markov chain that is left when the policy and the adversary are frozen."""

from typing import Any, NamedTuple

import numpy as np

from thesislib.compiled import kernel, row_kernel
from thesislib.models.arguments import Floats, Ints
from thesislib.models.rows import Indices, Rows, state_at
from thesislib.planning.backup import Adversary, Model


class Chain(NamedTuple):
    """State ``s`` moves by row ``picks[s]`` of ``rows``. A *frozen* chain has just these rows, in order."""

    rows: Rows
    picks: Ints

    @classmethod
    def of(cls, starts: Indices, states: Indices, probs: Floats) -> "Chain":
        """Return the frozen chain with these rows."""
        return cls(Rows.of(starts, states, probs), np.arange(len(starts) - 1))

    @classmethod
    def from_scipy(cls, K: Any) -> "Chain":
        """Return the chain of a square CSR array."""
        return cls.of(K.indptr.astype(np.uint32), K.indices.astype(np.uint32), K.data)

    def transposed(self) -> "Chain":
        """Reverse every move of a frozen chain."""
        order = np.argsort(self.rows.states, kind="stable")
        starts = np.append(0, np.bincount(self.rows.states, minlength=len(self.picks)).cumsum()).astype(np.uint32)
        return self.of(starts, self.rows.owners()[order].astype(np.uint32), self.rows.probs[order])


def as_sparse(rows: Rows, n_states: int) -> Any:
    """Return a SciPy ``csr_array`` that stores each possible move once, and no other."""
    matrix = rows.to_scipy(n_states)
    matrix.sum_duplicates()
    matrix.eliminate_zeros()
    return matrix


@kernel
def freeze(
    model: Model, adversary: Adversary | None, actions: Ints, weights: Floats, v: Floats
) -> tuple[Indices, Indices, Floats]:
    """Return the rows of the Markov chain that the policy and the adversary's last answers, to ``v``, define."""
    rows, S, size = model.rows, len(actions), 0
    worst_state = 0 if adversary is None else v.argmin()
    for s in range(S):
        for j in range(actions.shape[1]):
            row = s * model.n_actions + actions[s, j]
            size += (np.int64(rows.starts[row + 1]) - np.int64(rows.starts[row]) + 1) * (weights[s, j] > 0)
    starts, states, probs = np.zeros(S + 1, np.uint32), np.empty(size, np.uint32), np.empty(size)
    n, one = np.uint64(0), np.uint64(1)
    for s in range(S):
        for j in range(actions.shape[1]):
            row, weight = s * model.n_actions + actions[s, j], weights[s, j]
            if weight == 0:
                continue
            begin = kept = np.uint64(rows.starts[row])
            for k in range(begin, np.uint64(rows.starts[row + 1])):
                if rows.probs[k] > 0:
                    states[n] = state_at(rows, begin, k)
                    probs[n] = weight * (rows.probs[k] if adversary is None else adversary.answers[kept])
                    n, kept = n + one, kept + one
            if adversary is not None and adversary.threat.leaves_support:
                states[n], probs[n] = worst_state, weight * min(adversary.threat.radii[row], 1.0)
                n += one
        starts[s + 1] = n
    return starts, states[:n], probs[:n]


@row_kernel
def patch(model: Model, policy: Ints, held: Ints, starts: Indices, states: Indices, probs: Floats) -> bool:
    """Turn the frozen chain of the policy ``held`` into that of ``policy``. Give up if a new row does not fit."""
    for s in range(len(policy)):
        if policy[s] != held[s]:
            row, held[s] = s * model.n_actions + policy[s], policy[s]
            source, target = np.uint64(model.rows.starts[row]), np.uint64(starts[s])
            if model.rows.starts[row + 1] - source != starts[s + 1] - target:
                return False
            for j in range(starts[s + 1] - target):
                states[target + j], probs[target + j] = model.rows.states[source + j], model.rows.probs[source + j]
    return True
