"""A book's own sources, as its ``book.toml`` gives them."""

import re
import shutil

import pytest
from miniature import ROOT

from thesislib.book.consistency import faults
from thesislib.book.harvest import harvest
from thesislib.book.pages.badges import badge
from thesislib.book.pages.generated import ledger_table
from thesislib.evidence.catalogue import read_catalogue
from thesislib.evidence.naming import equation_label, name_of, split_claim


@pytest.fixture
def book(tmp_path):
    return shutil.copytree(ROOT / "examples/own-book", tmp_path / "book")


def test_the_manuals_catalogue_lists_and_names_the_statements(book, monkeypatch):
    manual = (ROOT / "chapters/reference/own-paper.md").read_text()
    (book / "book.toml").write_text(re.search(r"```toml\n(.*?)```", manual, re.DOTALL)[1])
    (book / "deeper").mkdir()
    monkeypatch.chdir(book / "deeper")
    ledger = harvest(book)
    names = {claim["name"]: claim["level"] for claim in ledger.claims()}
    assert names == {"Theorem 1": None, "Lemma 2": None, "Lemma 3": "tested", "Lemma A.1": None, "Lemma J-2": None}
    assert [equation_label(number) for number in ("2.1", "J-4")] == ["smith-eq-2-1", "jones-eq-4"]
    assert ("variance", "smith-cor-4: book.toml lists no such statement") in faults(ledger)


def test_with_no_catalogue_the_ledger_holds_what_the_pages_state(book, monkeypatch):
    (book / "book.toml").unlink()
    monkeypatch.chdir(book)
    ledger = harvest(book)
    assert list(ledger.statements) == ["smith-lem-3", "smith-cor-4"] and faults(ledger) == []
    assert name_of("jones-thm-2-1r") == "Theorem 2.1R"


def test_a_page_is_found_however_the_contents_write_its_name(book):
    (book / "variance.ipynb").rename(book / "the variance.ipynb")
    (book / "_toc.yml").write_text("format: jb-book\nroot: index\nchapters: [{file: the variance}, {glob: err*}]\n")
    ledger = harvest(book)
    assert ledger.entries["smith-lem-3"]["page"] == "the variance" and "errata" in ledger.generated


def test_nothing_links_to_a_generated_part_that_the_book_lacks(book):
    def links():
        ledger = harvest(book)
        return set(re.findall("<(graph|erratum)-", ledger_table(ledger, "index") + badge("smith-cor-4r", ledger)))

    assert links() == {"graph", "erratum"}
    for page in ("index.md", "errata.md"):
        (book / page).write_text("# A page\n")
    assert links() == set()


@pytest.mark.parametrize(
    ("text", "cause"),
    [("[sources.smith", "Expected ']'"), ("[sources.smith]", "'name'"), ("[source.smith]", "argument 'source'")],
)
def test_a_faulty_catalogue_is_named(tmp_path, text, cause):
    (tmp_path / "book.toml").write_text(text)
    with pytest.raises(ValueError, match=rf"book\.toml is not .*{cause}"):
        read_catalogue(tmp_path)


@pytest.mark.parametrize("label", ["smith-lemma-3", "Smith-lem-3", "lemma 3"])
def test_a_faulty_label_is_told_the_kinds(label):
    with pytest.raises(ValueError, match="small letters, and a source's kinds are thm, lem"):
        split_claim(label)
