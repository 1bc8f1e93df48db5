"""The notebooks' plain Markdown: what it becomes, what is refused, and how git shows it."""

import shutil
import subprocess

import nbformat
import pytest
from miniature import BOX, PAGE, ROOT, build, write_book

from thesislib.book.harvest import harvest
from thesislib.book.links import completed, roles, targets_of
from thesislib.book.markup import boxes_in, directives, markup_faults
from thesislib.evidence.naming import equation_label

ELSEWHERE = "chapters/04-other/page"
NOTE = '<div class="alert alert-info">\n\n**A note**\n\nAside.\n\n</div>'
FOLD = "<details><summary>More</summary>\n\nHidden.\n\n</details>"


def with_text(root, text):
    write_book(root)
    notebook = nbformat.read(root / PAGE, 4)
    notebook.cells[0].source += f"\n\n{text}"
    nbformat.write(notebook, root / PAGE)
    return root


@pytest.fixture(scope="module")
def targets(tmp_path_factory):
    root = with_text(tmp_path_factory.mktemp("book"), "$$\nx \\tag{B.12a}\n$$")
    (root / "chapters/03-small/works.md").write_text("# Works\n\n```{bibliography}\n```\n")
    return targets_of(harvest(root), root)


@pytest.mark.parametrize(
    ("number", "label"),
    [
        ("5.40", "shi-eq-5-40"),
        ("B.12a", "shi-eq-b-12a"),
        ("YW-6", "yw-eq-6"),
        ("5.a", "book-eq-5-a"),
        ("T.a", "book-eq-t-a"),
        ("*", None),
    ],
)
def test_an_equations_number_gives_its_label(number, label):
    assert equation_label(number) == label


def test_a_box_inside_a_fold_keeps_its_own_fence():
    folded = directives(f"<details><summary>More</summary>\n\n{BOX.partition('# A page')[2].strip()}\n\n</details>")
    fences = [line for line in folded.splitlines() if line.startswith(":")]
    assert fences == ["::::{dropdown} More", ":::{prf:lemma} Squares shrink", ":label: shi-lem-1", ":::", "::::"]


def test_a_box_is_read_whole_whatever_it_holds():
    (box,) = boxes_in(BOX.replace("$x^2", f"{NOTE}\n\n{FOLD}\n\n$x^2"), ELSEWHERE)
    assert (box.label, box.name, box.title) == ("shi-lem-1", "Lemma 1", "Squares shrink")
    assert box.text.startswith(NOTE) and box.text.endswith("\\le x$\n\n")


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        (BOX.replace("Lemma 1", "Lemma 2"), "its label makes it Lemma 1"),
        (BOX.replace("Lemma 1", "Lemma 2").replace("</div>", f"{FOLD}\n\n</div>"), "its label makes it Lemma 1"),
        (BOX.replace("\n\n</div>", "\n</div>"), "a blank line"),
        ("See {prf:ref}`shi-lem-1`.", "raw"),
        ("$$\nx \\tag{1} + y\n$$", "ends its formula"),
    ],
)
def test_faulty_markup_is_named(text, fault):
    assert fault in "".join(markup_faults(text)) and not list(markup_faults(BOX))


@pytest.mark.parametrize(
    ("link", "fault"),
    [
        ("[Lemma 2](#shi-lem-1)", "should read 'Lemma 1'"),
        ("[Theorem 1](#shi-lem-1)", "should read 'Lemma 1'"),
        ("[Lemma X.A](#shi-lem-1)", "should read 'Lemma 1'"),
        ("[(B.12)](#shi-eq-b-12a)", "should read '(B.12a)'"),
        ("[Jin et al. (2019)](#cite-jin2018)", "should read 'Jin et al. (2018)'"),
        ("[Lemma 2](#shi-lem-2)", "leads nowhere"),
        ("[Lemma 1](other.ipynb#shi-lem-1)", "wrong page"),
    ],
)
def test_a_faulty_reference_is_named(targets, link, fault):
    faults = []
    roles(link, ELSEWHERE, targets, faults.append)
    assert len(faults) == 1 and fault in faults[0]


def test_a_work_with_editors_or_with_no_year_can_be_cited(tmp_path):
    root = with_text(tmp_path, "")
    (root / "chapters/03-small/works.md").write_text("```{bibliography}\n```\n")
    (root / "more.bib").write_text("@book{edited, editor={A. Roe}, year=2001}\n@misc{undated, author={B. Poe}}")
    text = completed("[](#cite-edited), [](#cite-undated)", ELSEWHERE, targets_of(harvest(root), root))
    assert "[Roe (2001)]" in text and "[Poe (n.d.)]" in text


def test_an_empty_reference_is_completed_and_quoted_code_is_left_alone(targets):
    text = completed("[](#shi-lem-1) `[](#shi-lem-1)`", ELSEWHERE, targets)
    assert text == "[Lemma 1](../03-small/page.ipynb#shi-lem-1) `[](#shi-lem-1)`"
    assert roles(text, ELSEWHERE, targets, pytest.fail) == "{prf:ref}`Lemma 1 <shi-lem-1>` `[](#shi-lem-1)`"


def test_a_faulty_reference_fails_the_build(tmp_path):
    built = build(with_text(tmp_path, "See [Lemma 2](#shi-lem-1)."))
    assert built.returncode != 0 and "should read 'Lemma 1'" in built.stdout


def test_git_shows_an_edit_to_a_notebook_as_text(tmp_path):
    def run(*command):
        return subprocess.run(command, cwd=tmp_path, check=True, capture_output=True, text=True).stdout

    write_book(tmp_path)
    (tmp_path / "thesislib/book").mkdir(parents=True)
    for name in (".gitattributes", "Makefile", "thesislib/book/notebook_text.py"):
        shutil.copy(ROOT / name, tmp_path / name)
    for command in ("git init", "git add chapters", "make diffs"):
        run(*command.split())
    (tmp_path / PAGE).write_text((tmp_path / PAGE).read_text().replace("x^2", "x^3"))
    assert "\n-$x^2 \\le x$\n+$x^3 \\le x$\n" in run("git", "diff")
