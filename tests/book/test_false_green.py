"""Each way in which a wrong book could pass, tried on a miniature one."""

import json
import shutil

import nbformat
import pytest
from browser import needs_chromium, reading
from miniature import PAGE, build, run, write_book

from thesislib.book.harvest import harvest
from thesislib.evidence.output import MIME


@pytest.fixture(scope="module")
def sound_book(tmp_path_factory):
    root = tmp_path_factory.mktemp("sound")
    write_book(root)
    refreshed = run(root, "pytest", "--nbval", "--refresh", "chapters")
    assert refreshed.returncode == 0, refreshed.stdout
    return root


@pytest.fixture
def book(sound_book, tmp_path):
    return shutil.copytree(sound_book, tmp_path / "book")


@pytest.fixture(scope="module")
def tampered_report(sound_book, tmp_path_factory):
    root = shutil.copytree(sound_book, tmp_path_factory.mktemp("tampered") / "book")
    notebook = nbformat.read(root / PAGE, 4)
    cells = {cell.id: cell for cell in notebook.cells}
    cells["number"].outputs[0].text = "43\n"
    cells["check"].outputs[0].data[MIME]["level"] = "proved"
    cells["figure"].source = cells["figure"].source.replace("0, 1, 4", "0, 1.0001, 4")
    cells["picture"].source = cells["picture"].source.replace("blue", "red")
    cells["unrun"].execution_count = None
    cells["skipped"].metadata.tags = ["nbval-skip"]
    nbformat.write(notebook, root / PAGE)
    return run(root, "pytest", "--nbval", "-v", "chapters").stdout


def test_the_sound_book_passes_and_a_refresh_changes_nothing(book):
    stored = (book / PAGE).read_bytes()
    assert "6 passed" in run(book, "pytest", "--nbval", "chapters").stdout
    assert run(book, "pytest", "--nbval", "--refresh", "chapters").returncode == 0
    assert (book / PAGE).read_bytes() == stored


@pytest.mark.parametrize(
    "cell",
    range(6),
    ids=[
        "changed number",
        "edited level",
        "curve moved by less than a pixel",
        "other picture",
        "never run",
        "opted out",
    ],
)
def test_nbval_fails_on(tampered_report, cell):
    assert f"Cell {cell} FAILED" in tampered_report


@pytest.mark.parametrize("option", ["--refresh", "--nbval-lax"])
def test_ci_refuses_to_refresh_or_to_compare_loosely(book, option):
    assert "compared in full" in run(book, "pytest", option, "chapters", CI="true").stdout


def test_a_notebook_missing_from_the_contents_fails_the_build(book):
    nbformat.write(
        nbformat.v4.new_notebook(cells=[nbformat.v4.new_markdown_cell("# Stray")]), book / "chapters/stray.ipynb"
    )
    built = build(book)
    assert built.returncode != 0 and "isn't included in any toctree" in built.stdout


def test_a_label_that_two_pages_define_is_refused(book):
    shutil.copy(book / PAGE, (book / PAGE).with_stem("copy"))
    with pytest.raises(ValueError, match="more than once: shi-lem-1, fig-curve"):
        harvest(book)


@needs_chromium
def test_maths_that_does_not_render_is_found_on_a_book_that_otherwise_works(book):
    broken = (
        "# Front\n\n$\\mathbbm{1}$ and $\\frac{1$.\n\nNo blank line\n$$\nx\n$$\n\n![](http://127.0.0.1:9/picture.png)\n"
    )
    (book / "chapters/intro.md").write_text(broken)
    built = build(book, GITHUB_REPOSITORY="owner/name")
    assert built.returncode == 0, built.stdout
    site = book / "_build/html"
    claims = {claim["claim"]: claim for claim in json.loads((site / "claims.json").read_text())}
    assert (claims["shi-lem-1"]["level"], claims["shi-lem-2"]["verdict"]) == ("tested", "unchecked")
    page = (site / PAGE).with_suffix(".html").read_text()
    assert (
        f"colab.research.google.com/github/owner/name/blob/main/{PAGE}" in page
        and f"mybinder.org/v2/gh/owner/name/main?urlpath=lab/tree/{PAGE}" in page
    )
    with reading(site) as reader:
        assert reader.visit(PAGE.replace(".ipynb", ".html")) == []
        faults = "\n".join(reader.visit("chapters/intro.html"))
    for fault in ["mathbbm", "frac{1", "No blank line", "request to http://127.0.0.1:9"]:
        assert fault in faults


def test_a_skip_passes_for_a_reader_and_fails_in_ci(book):
    (book / "test_skip.py").write_text("import pytest\n\ndef test_it():\n    pytest.skip('no browser')\n")
    assert run(book, "pytest", "test_skip.py").returncode == 0
    assert "CI allows no skip" in run(book, "pytest", "test_skip.py", CI="true").stdout
