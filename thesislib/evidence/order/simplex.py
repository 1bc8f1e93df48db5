"""Motzkin's alternative for a homogeneous system of linear inequalities, in rational arithmetic.

Exactly one of two things exists: a point x with a.x > 0 on the strict rows and b.x >= 0 on the others, or
weights y >= 0, summing to 1 over the strict rows, that combine the rows to zero. On systems of a dozen rows the
libraries are slower. Besides, HiGHS cannot tell nearly equal exponents apart, and SymPy 1.14 can break a constraint.
"""

from collections.abc import Sequence
from fractions import Fraction
from numbers import Rational

from flint import fmpq, fmpq_mat


def motzkin(rows: Sequence[Sequence[Rational]], strict: Sequence[bool]) -> tuple[bool, list[Fraction]]:
    """Return True and the least solution in the 1-norm with a.x >= 1 on the strict rows, or False and the weights.

    The simplex method, with Bland's rule, maximises the strict rows' total weight subject to ``|y @ rows| <= 1``.
    An unbounded edge gives the weights, and an optimum's prices give the point.

    >>> motzkin([[1], [-2]], strict=[True, False])   # x > 0 and -2x >= 0
    (False, [Fraction(1, 1), Fraction(1, 2)])
    """
    m, n = len(rows), len(rows[0])
    limits = [[fmpq(sign * a.numerator, a.denominator) for a in column] for sign in (1, -1) for column in zip(*rows)]
    lines = [[*limit, *(int(j == i) for j in range(2 * n)), 1] for i, limit in enumerate(limits)]
    table = fmpq_mat([*lines, [-int(is_strict) for is_strict in strict] + [0] * (2 * n + 1)])
    basis = list(range(m, m + 2 * n))
    while True:
        *lines, prices = table.tolist()
        entering = next((j for j, price in enumerate(prices) if price < 0), None)
        if entering is None:
            return True, [Fraction(str(prices[m + i] - prices[m + n + i])) for i in range(n)]
        blocking = [(line[-1] / line[entering], basis[i], i) for i, line in enumerate(lines) if line[entering] > 0]
        if not blocking:
            edge = {entering: fmpq(1)} | {j: -line[entering] for j, line in zip(basis, lines)}
            total = sum(edge.get(j, 0) for j in range(m) if strict[j])
            return False, [Fraction(str(edge.get(j, 0) / total)) for j in range(m)]
        leaving = min(blocking)[2]
        # Take from each line the multiple of the leaving one that makes the entering column a unit vector.
        excess = fmpq_mat([[line[entering] - int(i == leaving)] for i, line in enumerate([*lines, prices])])
        table -= excess * fmpq_mat([lines[leaving]]) / lines[leaving][entering]
        basis[leaving] = entering
