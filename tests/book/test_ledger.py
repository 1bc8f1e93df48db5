import pytest
from miniature import ROOT

from thesislib.book.consistency import faults
from thesislib.book.ledger import Ledger
from thesislib.book.markup import Box
from thesislib.book.pages.badges import framed, verdict_words
from thesislib.book.pages.errata import errata
from thesislib.book.pages.generated import counts
from thesislib.evidence import erratum, proviso, refute, statement
from thesislib.evidence.catalogue import read_catalogue
from thesislib.evidence.checks.records import Shown, emit_check
from thesislib.evidence.naming import name_of

A, B = "shi-lem-13", "shi-lem-14"
PAGE = "chapters/05-x/y"


def check(claim, level):
    steps = {"steps": []} if level == "argued" else {}
    return emit_check(claim, level, "", {"mutants": [{"why": "", "witness": ""}], **steps})


def refuted(claim, weight="corner", **printed):
    return refute(claim, lambda: False, at={}, summary=f"{claim} is off.", weight=weight, survives="All.", **printed)


def coq(claim, role="proved", uses=(), outdated=False):
    theorem = {"theorem": claim.replace("-", "_"), "file": "Proofs/Toy.v", "uses": list(uses)}
    return Shown({"kind": "coq", "claim": claim, role: theorem, "outdated": outdated})


def ledger(*shown, boxes=(A, A + "r", B)):
    records = [{"page": PAGE, "anchor": f"a{i}", **item.record} for i, item in enumerate(shown)]
    stated = {label: Box(label, PAGE, name_of(label), text="Let $N\\ge 2$.") for label in boxes}
    return Ledger(read_catalogue(ROOT), stated, records)


def status(*shown, **boxes):
    found = ledger(*shown, **boxes)
    assert faults(found) == []
    return found.entries[A]["verdict"], found.entries[A]["level"]


def test_all_statements_are_listed_as_unchecked_until_a_check_runs():
    claims = ledger().claims()
    assert len({claim["claim"] for claim in claims}) == 101
    assert {(claim["verdict"], claim["level"]) for claim in claims} == {("unchecked", None)}
    assert "| 101 |" in counts(ledger())


def test_a_part_takes_its_strongest_check_and_a_statement_its_weakest_part():
    declared = statement(A, parts={"a": "", "b": ""})
    assert status(declared, check(A + ":a", "argued")) == ("unchecked", None)
    assert status(declared, check(A + ":a", "argued"), check(A + ":b", "measured")) == ("holds", "measured")
    assert status(declared, check(A + ":a,b", "tested"), check(A + ":b", "measured")) == ("holds", "tested")


@pytest.mark.parametrize(("used", "level"), [("argued", "argued"), ("certified", "certified"), ("measured", "tested")])
def test_a_proof_is_no_stronger_than_what_it_uses(used, level):
    assert status(statement(A, uses=[B, "shi-def-1"]), check(A, "argued"), check(B, used)) == ("holds", level)


def test_a_proof_from_an_unchecked_statement_keeps_only_its_run():
    assert status(statement(A, uses=[B]), check(A, "argued")) == ("holds", "tested")


def test_a_refuted_statement_takes_the_level_of_its_repair():
    assert status(refuted(A), check(A, "argued")) == ("unchecked", None)
    assert status(refuted(A), check(A + "r", "certified")) == ("repaired", "certified")


def test_a_proof_from_a_repair_is_no_stronger_than_the_repair():
    shown = refuted(A), check(A + "r", "tested"), statement(B, uses=[A + "r"]), check(B, "argued")
    assert ledger(*shown).entries[B]["level"] == "tested"


def test_a_declaration_of_nothing_is_refused():
    with pytest.raises(ValueError, match="declares nothing"):
        statement(A)


def test_a_repair_of_one_part_leaves_the_others_to_count():
    shown = statement(A, parts={"a": "", "b": ""}), refuted(A + ":b"), check(A + "r", "argued")
    assert status(*shown) == ("unchecked", None)
    assert status(*shown, check(A + ":a", "tested")) == ("repaired", "tested")


def test_coq_proves_every_part_and_says_what_is_used():
    shown = statement(A, parts={"a": "", "b": ""}, uses=["shi-lem-15"]), check(A + ":a", "measured"), coq(A, uses=[B])
    assert status(*shown) == ("holds", "proved")
    assert ledger(*shown).entries[A]["uses"] == [B]


def test_a_repair_may_have_the_only_box():
    shown = refuted(A, printed="It lacks a logarithm."), check(A + "r", "tested"), coq(A + "r"), coq(A, "refuted")
    assert status(*shown, boxes=[A + "r"]) == ("repaired", "proved")
    assert "needs `printed`" in str(faults(ledger(refuted(A), boxes=[A + "r"])))


def test_a_proviso_keeps_the_label_and_changes_the_verdict():
    shown = proviso(A, r"$N \ge 2$", "One is too few."), check(A, "argued")
    assert status(*shown) == ("proviso", "argued")
    assert status(*shown, coq(A), coq(A, "refuted")) == ("proviso", "proved")
    assert "| 0 | 1 | 0 |" in counts(ledger(*shown))
    assert "| 0 | 0 | 0 |" not in counts(ledger(*shown))


@pytest.mark.parametrize("shown", [[coq(A)], [check(A, "proved")], [coq(A), refuted(A), check(A, "tested")]])
def test_only_a_theorem_with_a_run_beside_it_earns_proved(shown):
    assert ledger(*shown).entries[A]["level"] != "proved"


def test_a_decision_procedure_proves_a_formula_that_has_no_box():
    assert ledger(check("shi-tab-1-1", "proved")).entries["shi-tab-1-1"]["level"] == "proved"


@pytest.mark.parametrize(
    ("shown", "message"),
    [
        ([check(A + ":a", "tested")], "declares"),
        ([statement(A, parts={"a": ""}), check(A, "tested")], "declares"),
        ([statement(A, uses=[B]), statement(A, uses=[B])], "declared 2 times"),
        ([refuted(A), statement(B, uses=[A])], "false as printed; use shi-lem-13r"),
        ([statement(A, uses=[B]), statement(B, uses=[A])], "circle"),
        ([check(A + "r", "tested")], "no counterexample"),
        ([check("shi-lem-15", "tested")], "no box"),
        ([check("shi-lem-70", "tested")], "no such statement"),
        ([check(A, "proved")], "only a theorem in proofs/"),
        ([coq(A)], "no run with a mutant"),
        ([coq(A), Shown({**check(A, "tested").record, "page": "chapters/05-x/z"})], "no run with a mutant"),
        ([Shown({**coq("book-5-z").record, "page": None})], "no box or equation states it"),
        ([coq(A), refuted(A)], "stands by shi-lem-13r"),
        ([coq(A, "refuted")], "needs `refute` or `proviso`"),
        ([coq(A, outdated=True), check(A, "tested")], "edited after Coq checked it"),
        ([proviso(A, r"$N \ge 3$", "")], "must hold its proviso"),
        ([statement(A, optional=True), statement(B, uses=[A])], "optional, but shi-lem-14 uses it"),
    ],
)
def test_records_that_do_not_fit_stop_the_build(shown, message):
    assert any(message in fault for _, fault in faults(ledger(*shown)))


def test_only_a_sources_label_is_repaired_by_a_final_r():
    entries = ledger(check("book-large", "tested"), check("book-larger", "tested")).entries
    assert [found["claim"] for found in entries["book-large"]["checks"]] == ["book-large"]


@pytest.mark.parametrize("uses", [["shi-lem-2", "shi-lem-2-1"], ["shi-lem-2-1", "shi-lem-2"]])
def test_a_name_is_not_linked_inside_a_longer_one(uses):
    found = ledger(statement(A, uses=uses), boxes=uses)
    text = framed("Lemma 2.1 and Lemma 2.", found.records[0], found)
    assert "{prf:ref}`Lemma 2.1 <shi-lem-2-1>` and {prf:ref}`Lemma 2 <shi-lem-2>`." in text


def test_sampled_evidence_is_never_worded_as_holds():
    assert verdict_words(ledger(check(A, "tested")).entries[A]) == "no violation found"


def test_the_errata_put_what_matters_in_practice_first():
    page = errata(ledger(refuted(A), erratum(B, "typo", "A slip.", weight="practice", survives="All.")), "")
    assert page.index("A slip.") < page.index("corner cases") < page.index(f"{A} is off.")
