"""Motzkin's alternative for a homogeneous system of linear inequalities, in rational arithmetic.

Exactly one of two things exists: a point x with a.x > 0 on the strict rows and b.x >= 0 on the others, or
weights y >= 0, summing to 1 over the strict rows, that combine the rows to zero. The systems here have a
dozen rows, and a floating-point solver's answer would have to be guessed back into fractions. SymPy's exact
simplex is slower, and in 1.14 can return a point that breaks the constraints.
"""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple


class Alternative(NamedTuple):
    """A solution of the system if ``solvable``, and otherwise one weight for each row."""

    solvable: bool
    vector: list[Fraction]


def motzkin(rows: Sequence[Sequence[Fraction]], strict: Sequence[bool]) -> Alternative:
    """Return the least solution in the 1-norm with a.x >= 1 on the strict rows, or weights that rule out any.

    ``rows`` is (m, n) with m >= 1. The simplex method, with Bland's rule, maximises the strict rows' total weight
    subject to ``|y @ rows| <= 1``. An unbounded edge gives the weights, and an optimum's prices give the point.

    >>> motzkin([[Fraction(1)], [Fraction(-2)]], strict=[True, False])   # x > 0 and -2x >= 0
    Alternative(solvable=False, vector=[Fraction(1, 1), Fraction(1, 2)])
    """
    m, n = len(rows), len(rows[0])
    zero, one = Fraction(0), Fraction(1)
    limits = [[sign * row[i] for row in rows] for sign in (1, -1) for i in range(n)]
    table = [[*limit, *(one if j == i else zero for j in range(2 * n)), one] for i, limit in enumerate(limits)]
    prices = [-one if is_strict else zero for is_strict in strict] + [zero] * (2 * n + 1)
    basis = list(range(m, m + 2 * n))

    while (entering := next((j for j, price in enumerate(prices) if price < 0), None)) is not None:
        blocking = [(line[-1] / line[entering], basis[i], i) for i, line in enumerate(table) if line[entering] > 0]
        if not blocking:
            edge = {entering: one} | {j: -line[entering] for j, line in zip(basis, table)}
            total = sum(edge.get(j, zero) for j in range(m) if strict[j])
            return Alternative(False, [edge.get(j, zero) / total for j in range(m)])
        leaving = min(blocking)[2]
        _pivot([*table, prices], table[leaving], entering)
        basis[leaving] = entering
    return Alternative(True, [prices[m + i] - prices[m + n + i] for i in range(n)])


def _pivot(lines: list[list[Fraction]], pivot_line: list[Fraction], column: int) -> None:
    entries = [(j, entry / pivot_line[column]) for j, entry in enumerate(pivot_line) if entry]
    for line in lines:
        factor = line[column]
        if factor:
            for j, entry in entries:
                line[j] = entry if line is pivot_line else line[j] - factor * entry
