"""The sample complexities with a generative model that chapters 1 and 6 share, without constants or logarithms.

Each counts the samples of all SA pairs together. H stands for the effective horizon 1/(1 - gamma), sigma for the
radius of the ball and epsilon for the accuracy.
"""

import numpy as np
import sympy
from numpy.typing import ArrayLike

from thesislib.models.arguments import Floats

S, A, H, sigma, epsilon = sympy.symbols("S A H sigma varepsilon", positive=True)

STANDARD = S * A * H**3 / epsilon**2  # thesis (6.14)
TV = S * A * H**2 / epsilon**2 * sympy.Min(H, 1 / sigma)  # Theorems 10 and 11, for sigma < 1
CHI_SQUARE_UPPER = S * A * H**4 * (1 + sigma) / epsilon**2  # Theorem 12

# Theorem 13 has two cases, which agree where they meet: STANDARD for sigma below 1/H, and this one above.
CHI_SQUARE_LOWER_WIDE = S * A * sigma / epsilon**2 * sympy.Max(1, H**4 / (1 + sigma) ** 4)
CHI_SQUARE_LOWER = CHI_SQUARE_LOWER_WIDE.subs(sigma, sympy.Max(sigma, 1 / H))


def per_pair(rate: sympy.Expr, horizon: float, radii: ArrayLike) -> Floats:
    """Return a rate in units of SA/epsilon**2 at each radius, with the shape of ``radii``.

    >>> per_pair(TV, horizon=100, radii=[0.001, 0.1])
    array([1000000.,  100000.])
    """
    formula = sympy.lambdify((H, sigma), rate.subs({S: 1, A: 1, epsilon: 1}), "math")
    return np.asarray(np.vectorize(formula, otypes=[float])(horizon, radii), dtype=float)
