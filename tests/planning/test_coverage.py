import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import thesislib as tl
from thesislib.models.instances.generic import gridworld
from thesislib.planning.concentrability import clipped_concentrability, concentrability
from thesislib.planning.mixing import mixing_time, stationary_distribution


def chain(rows):
    return tl.MDP(np.array(rows)[:, None], np.zeros((len(rows), 1)), gamma=0.5), np.zeros(len(rows), int)


@given(st.integers(0, 1000), st.integers(1, 6))
def test_clipping_lies_between_one_over_s_and_the_plain_coefficient(seed, S):
    d_star, d_b = np.random.default_rng(seed).dirichlet(np.full(2 * S, 0.5), (2, 3)).reshape(2, 3, S, 2)
    assert 1 / S <= clipped_concentrability(d_star, d_b) <= concentrability(d_star, d_b)
    assert concentrability(d_star, d_b) == max(map(concentrability, d_star, d_b))


def test_the_footnote_of_definition_4_is_nearly_one_over_s():
    S = 7
    d_star, d_b = (np.array([1 - (S - 1) * rest] + [rest] * (S - 1))[:, None] for rest in (S**-3, S**-2))
    assert clipped_concentrability(d_star, d_b) == pytest.approx(1 / (S - 1 + 1 / S))


@pytest.mark.parametrize("coefficient", [concentrability, clipped_concentrability])
def test_only_the_expert_s_pairs_need_data(coefficient):
    assert coefficient([[1, 0]], [[1, 0]]) == 1
    assert coefficient([[1, 0]], [[0, 1]]) == np.inf
    with pytest.raises(ValueError, match="sum of d_b"):
        coefficient([[1, 0]], [[30, 70]])


@given(st.integers(0, 1000), st.sampled_from([0.25, 0.01]))
def test_the_mixing_time_is_the_first_step_that_is_close(seed, distance):
    rng = np.random.default_rng(seed)
    P = 0.9 * np.eye(4)[:, None] + 0.1 * rng.dirichlet(np.ones(4), (4, 2))
    mdp, policy = tl.MDP(P, np.zeros((4, 2)), gamma=0.5), rng.dirichlet([1, 1], 4)
    mu, moves = stationary_distribution(mdp, policy), np.einsum("sa,sat->st", policy, P)
    assert_allclose(np.einsum("sa,sat->t", mu, P)[:, None] * policy, mu)

    def far(t):
        return np.abs(np.linalg.matrix_power(moves, t)[..., None] * policy - mu).sum(axis=(1, 2)).max() / 2 > distance

    assert mixing_time(mdp, policy, distance) == next(t for t in itertools.count(1) if not far(t))


def test_a_very_slow_chain_keeps_its_digits():
    slow = chain([[1 - 1e-12, 1e-12], [3e-12, 1 - 3e-12]])
    assert_allclose(stationary_distribution(*slow).ravel(), [0.75, 0.25])
    assert mixing_time(*slow) == pytest.approx(np.log(3) / 4e-12, rel=1e-3)


@pytest.mark.parametrize(("rows", "message"), [([[0, 1], [1, 0]], "periodic"), ([[1, 0], [0, 1]], "not unique")])
def test_a_chain_that_never_mixes_is_refused(rows, message):
    with pytest.raises(ValueError, match=message):
        mixing_time(*chain(rows))


@pytest.mark.parametrize("order", [1, -1])
def test_a_rare_state_of_a_queue_keeps_its_digits(order):
    rows = 0.1 * np.eye(400, k=1) + 0.9 * np.eye(400, k=-1)
    rows[0, 0], rows[-1, -1] = 0.9, 0.1
    limit = stationary_distribution(*chain(rows[::order, ::order]))[::order, 0]
    assert_allclose(limit, 8 / 9 * 9.0 ** -np.arange(400), rtol=1e-11, atol=1e-300)


@pytest.mark.parametrize("size", [6, 20, 40])
def test_a_rare_state_s_occupancy_keeps_its_digits(size):
    grid = gridworld(size, gamma=0.5)
    mdp, policy = tl.MDP(grid.P, grid.r, 0.5, initial=0), np.full(grid.r.shape, 0.25)
    d = np.zeros(policy.shape)
    for _ in range(400):
        d = (0.5 * mdp.initial + 0.5 * d.ravel() @ mdp.P)[:, None] * policy
    assert_allclose(tl.occupancy(mdp, policy), d, rtol=1e-8)


def test_an_occupancy_sums_to_1_or_is_refused_if_the_rows_are_slightly_off():
    P, r = np.full((2, 1, 2), 0.5 + 4e-10), np.zeros((2, 1))
    assert_allclose(tl.occupancy(tl.MDP(P, r, 0.99999), [0, 0]), 0.5)
    with pytest.raises(ValueError, match="too close to 1"):
        tl.occupancy(tl.MDP(P, r, 1 - 1e-12), [0, 0])
