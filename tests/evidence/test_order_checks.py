import pytest
import sympy
from sympy import sqrt

from thesislib.evidence import CheckError, Mutant
from thesislib.evidence.order.claims import by_order, prove_order, prove_threshold, solve_order
from thesislib.experiments import rates

S, H, T, eps = sympy.symbols("S H T varepsilon", positive=True)
SIZES = [(1, S), (1, H)]
REGRET, OPTIMAL = sqrt(H**2 * S * T) + H**6 * S, sqrt(H**2 * S * T)


def test_a_step_shows_its_weights():
    step = by_order("absorb", H * T, H**2 + T**2)
    assert step.by == "machine"
    assert r"\left(T^{2}\right)^{1/2}" in step.why


def test_a_false_step_names_its_ray():
    with pytest.raises(CheckError, match=r"fails along H = t\^1"):
        by_order("absorb", H**2, H, SIZES)


def test_hypotheses_that_fix_every_symbol_are_vacuous():
    with pytest.raises(CheckError, match="vacuous"):
        by_order("absorb", H**2, H, [(1, H), (H**2, H), (1, S)])


def test_a_check_records_the_mutants_ray_and_whether_it_is_tight():
    record = prove_order("book-a", H, T, [(1, H), (H, T)], mutants=[Mutant("squared", lhs=H**2)]).record
    assert record["level"] == "proved"
    assert record["mutants"] == [{"why": "squared", "witness": "fails along $H = t$, $T = t$"}]
    assert "same order" in record["notes"][0]
    loose = prove_order("book-a", H, H**2, [(1, H)], mutants=[Mutant(given=[])]).record
    assert "room to spare" in loose["notes"][0]


@pytest.mark.parametrize(
    ("mutants", "error", "cause"),
    [
        ([], CheckError, "at least one mutant"),
        ([Mutant(rhs=H**3)], CheckError, "survived"),
        ([Mutant(power=3)], ValueError, "changes lhs, rhs or given"),
    ],
)
def test_a_check_needs_a_mutant_that_fails(mutants, error, cause):
    with pytest.raises(error, match=cause):
        prove_order("book-a", H, H**2, SIZES, mutants=mutants)


def test_only_the_exact_threshold_passes():
    def check(power, slack=H**0.1):
        return prove_threshold("book-a", REGRET, OPTIMAL, SIZES, exactly_when=(S * H**power, T), slack=slack)

    assert len(check(10).record["mutants"]) == 2
    with pytest.raises(CheckError, match="suffices"):
        check(9)
    with pytest.raises(CheckError, match="is needed"):
        check(11)
    with pytest.raises(CheckError, match="survived"):
        check(10, slack=2)


def test_solving_for_a_threshold():
    assert solve_order(REGRET + 7 * H * S, OPTIMAL, T, SIZES) == [(S * H**10, T)]
    assert solve_order(H**4 / eps**2 + H**5 / eps, H**4 / eps**2, eps, SIZES) == [(eps, 1 / H)]
    assert solve_order(H * OPTIMAL, OPTIMAL, T, SIZES) == [(H, 1)]
    assert solve_order(OPTIMAL, H * OPTIMAL, T, SIZES) == []
    with pytest.raises(ValueError, match="no power of T"):
        solve_order(H, 1 + T, T)


def test_the_chi_square_lower_bound_in_each_of_its_four_ranges():
    radii = [1e-4, 0.1, 9, 1000]
    expected = [1e6 / 1.01**4, 1e7 / 1.1**4, 9e4, 1000]
    assert rates.per_pair(rates.CHI_SQUARE_LOWER, 100, radii) == pytest.approx(expected)
    assert rates.per_pair(rates.CHI_SQUARE_UPPER, 10, [3]) == pytest.approx([4e4])
