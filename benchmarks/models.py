"""The benchmarks' models, and a check of a value that uses none of the library's planner."""

from typing import Any

import numpy as np
from scipy import sparse

import thesislib as tl
from thesislib.models.instances import generic

ERROR = 1e-6
"""The largest error that a contestant's value may have."""


def build(name: str, **options: Any) -> tl.MDP:
    """Return the model called, for example, ``"garnet 100,5,5"``."""
    family, sizes = name.split()
    maker = {"blend": blend, "grid": generic.gridworld}.get(family) or getattr(generic, family)
    mdp: tl.MDP = maker(*(int(float(size)) for size in sizes.split(",")), **options)
    return mdp


def blend(n: int, gamma: float, seed: int = 0) -> tl.MDP:
    """Return a grid with a thousandth of a dense model mixed in: dense, yet slow to mix."""
    P, r = generic.gridworld(n, gamma=gamma, seed=seed).dense()
    return tl.MDP(0.999 * P + 0.001 * generic.dense(n * n, 4, gamma=gamma, seed=seed).P, r, gamma)


def arrays(mdp: tl.MDP) -> tuple[Any, Any]:
    """Return ``P`` and ``r`` as a user would hold them: writable, and with SciPy's fastest index type."""
    if not mdp.is_sparse:
        return mdp.P.copy(), mdp.r.copy()
    parts = mdp.rows.probs.copy(), mdp.rows.states.astype(np.int32), mdp.rows.starts.astype(np.int32)
    return sparse.csr_matrix(parts, (mdp.r.size, mdp.n_states)), np.where(mdp.allowed, mdp.r, -np.inf)


def certified_error(mdp: tl.MDP, value: Any) -> float:
    """Bound the distance of ``value`` from the optimum by one backup in extended precision."""
    v = value.astype(np.longdouble)
    q = mdp.r + mdp.gamma * (mdp.P.astype(np.longdouble) @ v).reshape(mdp.r.shape)
    return float(np.abs(np.where(mdp.allowed, q, -np.inf).max(axis=1) - v).max() / (1 - mdp.gamma))


class Referee:
    """Bounds the error of any value by its distance from a certified one."""

    def __init__(self, mdp: tl.MDP) -> None:
        self.value = tl.solve(mdp, tol=max(ERROR / 100, 5e-15 * np.abs(mdp.r).max() / (1 - mdp.gamma) ** 2)).value
        self.slack = certified_error(mdp, self.value)

    def error(self, value: Any) -> float:
        return float(np.abs(np.asarray(value) - self.value).max()) + self.slack
