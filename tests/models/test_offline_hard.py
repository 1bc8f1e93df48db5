from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import thesislib as tl
from thesislib.models.instances.offline_hard import hard_data_distribution, hard_discounted, hard_episodic

shares = st.floats(0.01, 1)


@given(st.floats(2 / 3, 0.99), shares, shares, st.integers(0, 1), st.integers(2, 5))
def test_the_wrong_discounted_action_costs_21_eighths_of_epsilon(gamma, accuracy, rarity, theta, S):
    epsilon, mu0 = accuracy * gamma / (28 * (1 - gamma)), rarity / (4 * gamma)
    mdp = hard_discounted(gamma, epsilon, mu0, theta, S)
    best, d_b = tl.solve(mdp), hard_data_distribution(mu0, S)
    assert best.policy[:2].tolist() == [theta, 0]
    assert best.value[0] - tl.evaluate(mdp, [1 - theta] + [0] * (S - 1))[0] >= 21 / 8 * epsilon
    assert_allclose(np.einsum("sa,sat->t", d_b, mdp.P), d_b.sum(axis=1), atol=1e-14)


@given(st.lists(st.integers(0, 1), min_size=2, max_size=20), shares, shares)
def test_the_episodic_instance_hides_theta(theta, accuracy, rarity):
    mdp = hard_episodic(len(theta), accuracy * len(theta) / 32768, rarity / 4, theta, n_states=3)
    assert tl.solve(mdp).policy[:-1, 0].tolist() == theta[:-1]
    d_b = hard_data_distribution(rarity / 4, 3)
    assert_allclose(np.einsum("sa,hsat->ht", d_b, mdp.P) - d_b.sum(axis=1), 0, atol=1e-14)


@given(st.integers(2, 300), shares, shares)
def test_the_wrong_episodic_actions_cost_a_small_multiple_of_a_large_epsilon(H, accuracy, rarity):
    epsilon = accuracy * H / 96
    mdp = hard_episodic(H, epsilon, rarity / 4)
    loss = (tl.solve(mdp).value - tl.evaluate(mdp, [0, 0]))[0, 0]
    assert 2 * epsilon < loss < 6 * epsilon


@pytest.mark.parametrize(
    ("build", "arguments", "message"),
    [
        (hard_discounted, (0.5, 0.01), "gamma"),
        (hard_discounted, (0.9, 0.4), "epsilon"),
        (hard_discounted, (0.9, 0.1, 0.3), "mu0"),
        (hard_episodic, (32, 0.34), "epsilon"),
        (partial(hard_episodic, c_2=4096), (32, 0.01), "epsilon"),
        (hard_episodic, (32, 1e-4, 0.25, [0, 1]), "theta"),
    ],
)
def test_parameters_outside_the_theorems_are_refused(build, arguments, message):
    with pytest.raises(ValueError, match=message):
        build(*arguments)
