"""Solves ``x = b + gamma K x`` roughly by repeated products, which is quickest if the chain ``K`` mixes fast."""

import math

import numpy as np

from thesislib.compiled import kernel, row_kernel
from thesislib.models.arguments import Floats
from thesislib.models.rows import Index, expectation
from thesislib.planning.chains import Chain
from thesislib.planning.threads import Team


@row_kernel
def relax(chain: Chain, gamma: float, b: Floats, x: Floats, out: Floats, begin: Index, end: int) -> tuple[float, float]:
    """Set ``out = b + gamma K x`` from ``begin`` to ``end``. Return the least and the largest change.

    A chain with one row for each state must be frozen.
    """
    low, high, picks_all = math.inf, -math.inf, len(chain.rows.starts) == len(chain.picks) + 1
    for s in range(np.uint64(begin), np.uint64(end)):
        value = b[s] + gamma * expectation(chain.rows, s if picks_all else np.uint64(chain.picks[s]), x)
        out[s], low, high = value, min(low, value - x[s]), max(high, value - x[s])
    return low, high


def iterate(chain: Chain, gamma: float, v: Floats, backed_up: Floats, span: float, goal: float, team: Team) -> bool:
    """Add to ``v`` the solution for ``b = backed_up - v``, by repeated products, until the changes span only ``goal``.

    The rest of the series is then nearly constant, and is added in closed form. Return whether the chain mixed fast.
    """
    if team.size == 1:
        return _iterate(chain, gamma, v, backed_up, span, goal, None)
    # Only Python can wake the threads, so the same loop runs uncompiled.
    return bool(_iterate.py_func(chain, gamma, v, backed_up, span, goal, team))  # type: ignore[attr-defined]


@kernel
def _iterate(
    chain: Chain, gamma: float, v: Floats, backed_up: Floats, span: float, goal: float, team: Team | None
) -> bool:
    b, x, out = np.empty(len(v)), np.empty(len(v)), np.empty(len(v))
    combine(b, backed_up, -1.0, v)
    combine(x, backed_up, -1.0, v)
    low, high, steps, fast = 0.0, span, 0, True
    while fast and (steps == 0 or high - low > goal):
        if team is None:
            low, high = relax(chain, gamma, b, x, out, np.int64(0), len(v))
        else:
            low, high = team.run(relax, chain, gamma, b, x, out)
        x, out, steps = out, x, steps + 1
        if steps % 8 == 0:
            fast, span = high - low < 0.55 * span, high - low
    out.fill(gamma / (1 - gamma) * (low + high) / 2 if fast else 0.0)
    combine(x, x, 1.0, out)
    combine(v, v, 1.0, x)
    return fast


@row_kernel
def combine(out: Floats, x: Floats, weight: float, y: Floats) -> None:
    """Set ``out = x + weight y``."""
    for i in range(len(out)):
        out[i] = x[i] + weight * y[i]
