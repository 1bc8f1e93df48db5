"""A repaired statement that Coq has proved, carried from its record to its page."""

import json
import re
import shutil

import nbformat
import pytest
from miniature import PAGE, build, write_book
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output

from thesislib.book.consistency import faults
from thesislib.book.harvest import harvest
from thesislib.coq.record import sealed, write_record
from thesislib.evidence import Mutant, at_most, grid, refute, search

BOX = """See [Lemma 1](#shi-lem-1) and [the same lemma](#shi-lem-1).

<div class="alert alert-info" id="shi-lem-1r">

**Lemma 1R** (Squares shrink)

If $0 \\le x \\le 1$, then $x^2 \\le x$.

</div>"""
OTHER_PAGES = ["chapters/00-start/evidence", "chapters/reference/definitions"]


def square(x, c=1):
    return at_most(x * x, c * x)


def stored_outputs():
    bundles = []
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("IPython.get_ipython", object)  # as if in a notebook
        patch.setattr("IPython.display.publish_display_data", bundles.append)
        refute("shi-lem-1", square, at=dict(x=2), printed="Any size.", summary="", weight="corner", survives="All.")
        search("shi-lem-1r", square, grid(x=[0.5]), mutants=[Mutant(c=0.4)], scope="a half")
    return [new_output("display_data", bundle) for bundle in bundles]


def write_proofs(proofs):
    proofs.mkdir()
    (proofs / "Toy.v").write_text("Statement and proof.")
    statement = {"says": ["With [x <= 1] added."], "code": ["forall x, «square→Toy.square» x <= x"]}
    theorem = {"theorem": "shi_lem_1r", "file": "Toy.v", "uses": [], "statement": statement}
    records = {
        "shi-lem-1r": {"proved": theorem, "witness": {"theorem": "shi_lem_1r_witness"}},
        "shi-lem-1": {"refuted": {**theorem, "theorem": "shi_lem_1_refuted"}},
        "Definitions/Toy": {"parts": [{"defines": ["Toy.square"], "code": ["Definition square x := x * x."]}]},
    }
    for name, content in records.items():
        write_record(proofs, name, sealed(proofs, content, ["Toy.v"]))


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    root = tmp_path_factory.mktemp("folds")
    write_book(root)
    write_proofs(root / "proofs")
    for page in OTHER_PAGES:
        (root / page).parent.mkdir(exist_ok=True)
        (root / f"{page}.md").write_text("# Page\n\n" + "<!-- coq-definitions -->\n" * ("definitions" in page))
    with (root / "_toc.yml").open("a") as contents:
        contents.writelines(f"- file: {page}\n" for page in OTHER_PAGES)
    notebook, (refutation, run) = nbformat.read(root / PAGE, 4), stored_outputs()
    notebook.cells = [
        new_markdown_cell("# A page"),
        new_code_cell("the_imports"),
        new_code_cell("the_counterexample", outputs=[refutation]),
        new_markdown_cell(BOX),
        new_code_cell("a_helper"),
        new_code_cell("the_run", outputs=[run]),
        new_markdown_cell("Afterwards."),
    ]
    nbformat.write(notebook, root / PAGE)
    return root


def test_one_fold_holds_all_the_evidence_and_every_link_leads_somewhere(book):
    built = build(book)
    assert built.returncode == 0, built.stdout
    site = book / "_build/html"
    page = (site / PAGE).with_suffix(".html").read_text()
    (fold,) = re.findall(r'<details class="[^"]*evidence-fold.*?</details>', page, re.DOTALL)
    inside = ["check-shi-lem-1r-coq", "Mutant rejected", "Any size.", "shi_lem_1_refuted", "a_helper", "the_run"]
    assert sorted(inside, key=fold.index) == inside
    assert page.index("the_imports") < page.index("Squares shrink") < page.index(fold) < page.index("Afterwards.")
    assert page.count("the_counterexample") == fold.count("the_counterexample") == 1
    assert 'href="#check-shi-lem-1r-coq"' in page and 'id="shi-lem-1"' in page and page.count('href="#shi-lem-1r"') == 2
    assert 'href="../reference/definitions.html#coq-Toy.square"' in fold
    assert 'id="coq-Toy.square"' in (site / "chapters/reference/definitions.html").read_text()
    claim = next(claim for claim in json.loads((site / "claims.json").read_text()) if claim["claim"] == "shi-lem-1")
    assert (claim["level"], claim["verdict"], claim["coq"]["theorem"]) == ("proved", "repaired", "shi_lem_1r")


@pytest.mark.parametrize("file", ["Toy.v", "record/shi-lem-1r.json"], ids=["statement", "record"])
def test_an_edit_after_coq_has_run_is_a_fault_that_needs_no_coq_to_see(book, tmp_path, file):
    path = shutil.copytree(book, tmp_path / "book", ignore=shutil.ignore_patterns("_build")) / "proofs" / file
    path.write_text(path.read_text("utf-8").replace("<= x", "<= 0").replace("Statement", "Another"), "utf-8")
    assert "record of shi-lem-1r, or a file" in str(faults(harvest(tmp_path / "book")))


def test_the_build_fails_on_a_proved_badge_with_no_theorem(book, tmp_path):
    root = shutil.copytree(book, tmp_path / "book", ignore=shutil.ignore_patterns("_build", "proofs"))
    (root / PAGE).write_text((root / PAGE).read_text("utf-8").replace('"tested"', '"proved"'), "utf-8")
    built = build(root)
    assert built.returncode != 0 and "only a theorem in proofs/" in built.stdout
