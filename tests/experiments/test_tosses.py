from itertools import product

import numpy as np
import pytest

from thesislib.experiments.tosses import chance_ever


@pytest.mark.parametrize("seed", range(10))
def test_the_chance_is_the_sum_over_all_paths(seed):
    rng = np.random.default_rng(seed)
    n, p = int(rng.integers(0, 9)), rng.random()
    marked = rng.random((n + 1, n + 1)) < 0.2
    paths = [path for path in product([0, 1], repeat=n) if any(marked[k, sum(path[:k])] for k in range(1, n + 1))]
    expected = sum(p ** sum(path) * (1 - p) ** (n - sum(path)) for path in paths)
    assert chance_ever(n, p, lambda k, heads: marked[k, heads]) == pytest.approx(expected)


@pytest.mark.parametrize("p", [-0.1, 1.1, float("nan")])
def test_a_bias_that_is_no_probability_is_refused(p):
    with pytest.raises(ValueError, match="between 0 and 1"):
        chance_ever(3, p, lambda k, heads: heads > 1)
