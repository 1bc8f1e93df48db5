"""Each inequality is true and tight at c = 1, but plain draws seldom come within 5% of it."""

import numpy as np
import pytest

from thesislib.evidence import CheckError, Mutant, at_most, rarely, search


def variance(p, v, c=1):
    return at_most(p @ v**2 - (p @ v) ** 2, c / 4)


def shift(p, q, v, c=1):
    return at_most(abs((p - q) @ v), c * abs(p - q).sum() / 2)


def cauchy_schwarz(x, y, c=1):
    return at_most(x @ y, c * np.linalg.norm(x) * np.linalg.norm(y))


def law(rng):
    return rng.dirichlet(np.ones(5))


TIGHT = pytest.mark.parametrize(
    ("bound", "draw"),
    [
        (variance, lambda rng: dict(p=law(rng), v=rng.random(5))),
        (shift, lambda rng: dict(p=law(rng), q=law(rng), v=rng.random(5))),
        (cauchy_schwarz, lambda rng: dict(x=rng.normal(size=8), y=rng.normal(size=8))),
    ],
)


@TIGHT
@pytest.mark.parametrize("seed", range(3))
def test_a_constant_that_is_five_percent_short_is_caught(bound, draw, seed):
    with pytest.raises(CheckError, match="is false in") as failure:
        search("smith-lem-3", lambda **case: bound(**case, c=0.95), draw, mutants=[Mutant(c=0)], scope="", seed=seed)
    assert bound(**failure.value.case) and not bound(**failure.value.case, c=0.95)


@TIGHT
def test_the_true_constant_passes_and_its_near_mutant_falls(bound, draw):
    record = search("smith-lem-3", bound, draw, mutants=[Mutant(c=0.95)], scope="").record
    assert record["cases"] == 200 and "in an aimed case" in record["mutants"][0]["witness"]


def test_a_rounding_error_that_only_the_aim_reaches_is_no_violation():
    def rounded(x, c=1):
        return at_most(min(x / 0.998, 1 + 1e-15), c)

    assert search("book-x", rounded, lambda rng: dict(x=rng.random()), mutants=[Mutant(c=0.5)], scope="").level


def test_a_sampled_failure_rate_is_not_retried_until_it_fails():
    def rate(failures, delta=0.3):
        return {"rate": rarely(failures, 100, delta), "count": at_most(failures, 45)}

    def draw(rng):
        return dict(failures=int((rng.random(100) < 0.2).sum()))

    assert search("book-x", rate, draw, mutants=[Mutant(delta=0.1)], scope="").level == "tested"
