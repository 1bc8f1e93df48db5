"""Multinomial counts for every row of a kernel, at a cost that does not grow with a large number of draws.

numpy's own sampler needs rows of equal length, and subtracts probabilities from 1, which loses a tiny one.
numba's binomial loses it too: its variance is 4% short at p = 3e-15, and at n = 3e17, p = 1e-17 it always draws 0.
It also takes about 1.7 times as long as the one here.
"""

import math

import numpy as np

from thesislib.compiled import kernel
from thesislib.models.alias import AliasTable, draw_entry
from thesislib.models.arguments import Ints
from thesislib.models.mdp import MDP
from thesislib.models.rows import Rows

DRAWS_PER_BINOMIAL = 5
"""One binomial costs about as much as this many single draws."""


def multinomials(mdp: MDP, draws: Ints, rng: np.random.Generator) -> Ints:
    """Split ``draws[row]`` among the entries of each row of ``mdp.rows``."""
    tallies = np.zeros(len(mdp.rows.probs), np.int64)
    few = draws <= DRAWS_PER_BINOMIAL * (np.diff(mdp.rows.starts).astype(np.int64) - 1)
    if few.any():
        _draw_singly(mdp.sampler, draws * few, rng, tallies)
    if not few.all():
        _draw_binomials(mdp.rows, draws * ~few, rng, tallies)
    return tallies


@kernel(_nrt=False)
def _draw_singly(table: AliasTable, draws: Ints, rng: np.random.Generator, tallies: Ints) -> None:
    for row in range(len(draws)):
        for _ in range(draws[row]):
            tallies[np.uint64(draw_entry(table, row, rng.random()))] += 1


@kernel(error_model="numpy")
def _draw_binomials(rows: Rows, draws: Ints, rng: np.random.Generator, tallies: Ints) -> None:
    tails = np.zeros(1)
    for row in range(len(draws)):
        begin, left = np.int64(rows.starts[row]), draws[row]
        size = np.int64(rows.starts[row + 1]) - begin
        tails = tails if len(tails) > size else np.zeros(2 * size)
        tails[size] = 0.0
        for j in range(size - 1, -1, -1):  # summed from the end, a tiny tail keeps its digits
            tails[j] = tails[j + 1] + rows.probs[begin + j]
        for j in range(size):
            if left == 0:
                break
            # Draw the rarer side, whose probability is known to full relative accuracy.
            here, later = rows.probs[begin + j], tails[j + 1]
            rarer = _binomial(left, min(here, later) / tails[j], rng) if later > 0 else 0
            tallies[begin + j] = rarer if here < later else left - rarer
            left -= tallies[begin + j]


@kernel(_nrt=False, error_model="numpy")
def _binomial(n: int, p: float, rng: np.random.Generator) -> int:
    """Draw for ``p <= 1/2``: by inversion if the mean is small, else by Hörmann's transformed rejection, BTRS."""
    odds = p / (1 - p)
    if n * p < 10:
        u, mass, k = rng.random(), math.exp(n * math.log1p(-p)), 0
        while u > mass > 1e-25 and k < n:
            u, mass, k = u - mass, mass * (odds * (n - k) / (k + 1)), k + 1
        return k
    deviation = math.sqrt(n * p * (1 - p))
    b = 1.15 + 2.53 * deviation
    a = -0.0873 + 0.0248 * b + 0.01 * p
    while True:
        u, v = rng.random() - 0.5, rng.random()
        edge = 0.5 - abs(u)
        x = (2 * a / edge + b) * u + n * p + 0.5
        if not 0 <= x < n + 1:
            continue
        if edge >= 0.07 and v <= 0.92 - 4.2 / b:
            return int(x)
        k, mode = int(x), int((n + 1) * p)
        # The log of the mass at k over the mass at the mode, in a form that keeps its digits at any n.
        log_ratio = (k - mode) * math.log(odds * (n - k + 1) / (k + 1)) + _rest(mode, k) + _rest(n - mode, n - k)
        if math.log(v * (2.83 + 5.1 / b) * deviation / (a / edge**2 + b)) <= log_ratio:
            return k


@kernel(_nrt=False, error_model="numpy")
def _rest(i: int, j: int) -> float:
    """Return ``log(i! / j!) - (i - j) (log(j + 1) - 1)``, by Stirling's formula."""
    return (i + 0.5) * math.log1p((i - j) / (j + 1)) + _stirling_error(i + 1) - _stirling_error(j + 1)


@kernel(_nrt=False, error_model="numpy")
def _stirling_error(x: int) -> float:
    if x < 10:
        return math.lgamma(x) - (x - 0.5) * math.log(x) + x - math.log(2 * math.pi) / 2
    y = 1 / x
    return y * (1 / 12 - y * y * (1 / 360 - y * y * (1 / 1260 - y * y / 1680)))
