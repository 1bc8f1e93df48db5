import math
import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse

import thesislib as tl
from thesislib.models.instances.generic import garnet

seeds, constants = st.integers(0, 10**6), st.sampled_from([0.001, 0.05, 1, 16])


def draw(seed, *steps):
    """Counts with unvisited, rare and common pairs."""
    rng = np.random.default_rng(seed)
    S, A = rng.integers(1, 5), rng.integers(1, 4)
    counts = rng.poisson(10 ** rng.uniform(-2, 6, (*steps, S, A, 1)) * rng.dirichlet(np.ones(S), (*steps, S, A)))
    counts.flat[0] += 1
    return counts, rng.random((*steps, S, A))


def moments(counts, v):
    """The printed (5.5): an unvisited pair has the uniform row, and 1/n is infinite."""
    n = counts.sum(axis=-1)
    P = np.where(n[..., None] > 0, counts / np.maximum(n, 1)[..., None], 1 / len(v))
    return P @ v, (P * (v - (P @ v)[..., None]) ** 2).sum(axis=-1), np.where(n > 0, 1 / np.maximum(n, 1), 1e100)


@given(seeds, constants)
def test_algorithm_9_is_the_printed_recursion(seed, c_b):
    counts, r = draw(seed, H := 3)
    fit = tl.vi_lcb(counts, r, c_b=c_b, delta=0.03)
    weight, v = c_b * math.log(counts.sum() * H / 0.03), np.zeros(r.shape[1])
    for h in reversed(range(H)):
        mean, variance, share = moments(counts[h], v)
        b = np.minimum(np.sqrt(weight * share * variance) + weight * H * share, H)
        q = np.maximum(r[h] + mean - b, 0)
        v = q.max(axis=1)
        assert_allclose([fit.q[h], fit.penalty[h]], [q, b], atol=1e-10)
        assert_allclose(fit.value[h], v, atol=1e-10)
    assert_array_equal(fit.policy, fit.q.argmax(axis=-1))


@given(seeds, constants, st.sampled_from([0.5, 0.8]), st.sampled_from([None, 1, 4]))
def test_algorithm_11_is_the_printed_recursion(seed, c_b, gamma, iterations):
    counts, r = draw(seed)
    N, M, q = counts.sum(), 1 / (1 - gamma), np.zeros(r.shape)
    weight = c_b * math.log(N * M / 0.03)
    for _ in range(iterations or math.ceil(M * math.log(N * M))):
        mean, variance, share = moments(counts, q.max(axis=1))
        b = np.minimum(np.maximum(np.sqrt(weight * share * variance), 2 * weight * M * share), M) + 5 / N
        q = np.maximum(r + gamma * mean - b, 0)
    assert_allclose(tl.vi_lcb(counts, r, gamma=gamma, c_b=c_b, delta=0.03, iterations=iterations).q, q, atol=1e-10)


@pytest.mark.parametrize("filled", [0.1, 0.6, 1])
def test_long_rows_reach_the_fixed_point_however_full_they_are(filled):
    rng = np.random.default_rng(0)
    counts, r = rng.integers(1, 500, (40, 2, 40)) * (rng.random((40, 2, 40)) < filled), rng.random((40, 2))
    counts[3, 1] = 0
    fit = tl.vi_lcb(counts, r, gamma=0.5, c_b=0.01, iterations=60)
    weight, (mean, variance, share) = 0.01 * math.log(20 * counts.sum()), moments(counts, fit.value)
    b = np.minimum(np.maximum(np.sqrt(weight * share * variance), 4 * weight * share), 2) + 5 / counts.sum()
    assert_allclose(fit.q, np.maximum(r + mean / 2 - b, 0), atol=1e-12)


@given(seeds, st.sampled_from([sparse.csr_array, sparse.coo_array, sparse.csc_matrix]), st.booleans())
def test_sparse_and_dense_counts_agree_and_are_left_alone(seed, layout, discounted):
    counts, r = draw(seed) if discounted else draw(seed, 2)
    counts = counts.astype(float)
    flat, before = layout(counts.reshape(-1, counts.shape[-1])), counts.copy()
    settings = dict(c_b=0.05, gamma=0.7 if discounted else None)
    assert_array_equal(tl.vi_lcb(flat, r, **settings).q, tl.vi_lcb(counts, r, **settings).q)
    assert_array_equal(counts, before)
    assert_array_equal(flat.toarray().reshape(counts.shape), before)


def test_repeated_sparse_entries_add_up_without_wrapping():
    repeated = sparse.coo_array((np.full(3, 200, np.uint8), ([0, 0, 0], [0, 0, 0])), shape=(1, 1))
    assert tl.vi_lcb(repeated, [[1]], gamma=0.5, c_b=1).q == tl.vi_lcb([[[600]]], [[1]], gamma=0.5, c_b=1).q


def test_memory_follows_the_nonzero_counts():
    mdp = garnet(10_000, 4, 5, gamma=0.5)
    counts = tl.sample_counts(mdp, 1000, sparse=True)
    tl.vi_lcb(counts, mdp.r, gamma=0.5, c_b=0.05, iterations=1)
    tracemalloc.start()
    fit = tl.vi_lcb(counts, mdp.r, gamma=0.5, c_b=0.05)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert fit.value.all()
    assert peak < 100 * counts.nnz


@pytest.mark.parametrize(("shape", "gamma"), [((2, 2, 2), 0.9), ((3, 2, 2, 2), None)])
def test_no_data_give_zero_even_without_a_penalty(shape, gamma):
    fit = tl.vi_lcb(np.zeros(shape), np.ones((2, 2)), c_b=0, gamma=gamma)
    assert not fit.q.any()
    assert not fit.policy.any()


@pytest.mark.parametrize("c_b", [0, 1e6])
def test_a_forbidden_action_is_never_chosen_or_counted_on(c_b):
    fit = tl.vi_lcb(np.full((2, 1, 2, 1), 100), [[1, 0.25]], c_b=c_b, allowed=[[False, True]])
    assert fit.policy.all()
    assert fit.value[0, 0] == (0 if c_b else 0.5)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (dict(counts=[[[-1]]]), r"counts\[0, 0, 0\]"),
        (dict(counts=[[[0.5]]]), "whole number"),
        (dict(counts=[[[np.nan]]]), "counts"),
        (dict(counts=[[[1, 2]]]), "shape"),
        (dict(counts=sparse.csr_array([[-1]])), r"counts\[0, 0\]"),
        (dict(counts=sparse.csr_array([[1], [1]])), "shape"),
        (dict(counts=[[[[1]]]]), "must not have steps"),
        (dict(r=[[1.5]]), r"r\[0, 0\]"),
        (dict(r=[[1, 1]]), "r must have shape"),
        (dict(gamma=None), "give gamma"),
        (dict(gamma=1), "gamma"),
        (dict(c_b=-1), "c_b"),
        (dict(c_b=1e308), "overflows"),
        (dict(delta=0), "delta"),
        (dict(iterations=0), "iterations"),
        (dict(counts=[[[[1]]]], gamma=None, iterations=3), "iterations needs gamma"),
        (dict(allowed=[[False]]), "state 0"),
    ],
)
def test_bad_input_is_named(change, message):
    with pytest.raises(ValueError, match=message):
        tl.vi_lcb(**dict(counts=[[[9]]], r=[[1]], gamma=0.5, c_b=1) | change)
