import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from thesislib.learners.q_run import log_term
from thesislib.learners.q_updates import (
    ADVANTAGE_FIELDS,
    advantage_bonus,
    blend,
    hoeffding_bonus,
    learning_rate,
    three_quarter_power,
    update_moments,
)

samples = st.lists(st.tuples(st.floats(0, 10), st.floats(-1, 0)), min_size=1, max_size=30)


def test_formulas_at_numbers_that_tell_variants_apart():
    assert learning_rate(7, 4) == pytest.approx(5 / 11)
    assert hoeffding_bonus(7, 5, 0.3, 11.0) == pytest.approx(0.3 * math.sqrt(125 * 11 / 7))
    assert three_quarter_power(81.0) == pytest.approx(27)
    assert log_term(2, 3, 5, 7, 0.25) == pytest.approx(math.log(840))


@given(samples, st.integers(1, 9))
def test_bonuses_add_up_to_the_width_of_the_weighted_moments(seen, H):
    pair, total, weights = np.zeros(1, ADVANTAGE_FIELDS)[0], 0.0, np.zeros(0)
    for n, (reference, advantage) in enumerate(seen, start=1):
        eta = (H + 1) / (H + n)
        total = blend(total, advantage_bonus(pair, reference, advantage, n, H, 0.7, 3.0), eta)
        weights = np.append((1 - eta) * weights, eta)
    references, advantages = np.array(seen).T
    spread = math.sqrt(weights @ (advantages - weights @ advantages) ** 2)
    assert total == pytest.approx(0.7 * math.sqrt(3 / n) * (references.std() + math.sqrt(H) * spread), abs=1e-9)
    assert pair["reference_mean"] == pytest.approx(references.mean())


@given(st.floats(0.1, 1e6))
def test_a_constant_sample_never_gives_a_negative_variance(x):
    mean = variance = 0.0
    for n in range(1, 50):
        mean, variance = update_moments(mean, variance, x, 1 / n)
        assert variance == 0
