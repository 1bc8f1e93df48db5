"""The README and the manual say what the code and the ledger say."""

import doctest
import importlib
import inspect
import re
import runpy
import shlex
import shutil
from pathlib import Path

import pytest

from thesislib.book.consistency import faults
from thesislib.book.harvest import harvest
from thesislib.cli.main import main

ROOT = Path(__file__).parents[1]
README, MANUAL = ROOT / "README.md", ROOT / "chapters/reference"


def pages_with(text):
    pages = [README, ROOT / "chapters/intro.md", *sorted(MANUAL.glob("*.md"))]
    return pytest.mark.parametrize("page", [p for p in pages if text in p.read_text()], ids=lambda page: page.name)


def test_the_readme_has_the_ledgers_counts_and_the_books_figure():
    assert "\n| `proved` |" in README.read_text()
    current_files = runpy.run_path(str(ROOT / ".ci/readme.py"))["current_files"]
    outdated = [name for name, content in current_files(ROOT).items() if (ROOT / name).read_bytes() != content]
    assert not outdated, "run `make refresh`"


def test_every_statement_is_checked():
    claims = harvest(ROOT).claims()
    assert f" {len(claims)}\nnumbered statements" in README.read_text()
    assert [claim["claim"] for claim in claims if claim["verdict"] == "unchecked"] == []


def test_the_boxes_the_notebooks_and_coqs_record_agree():
    assert faults(harvest(ROOT)) == []


def test_the_readmes_links_lead_to_files():
    links = re.findall(r'(?:\]\(|src=")([^)"]+)', README.read_text())
    assert links and [link for link in links if not (ROOT / link).is_file()] == []


@pages_with("```pycon")
def test_the_python_examples_give_what_is_shown(page):
    failed, attempted = doctest.testfile(str(page), module_relative=False, encoding="utf-8")
    assert attempted and not failed


@pages_with("$ thesislib ")
def test_the_commands_give_what_is_shown(page, tmp_path, monkeypatch, capsys):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    for arguments, shown in re.findall(r"^\$ thesislib (.*)\n((?:(?!\$|```|\.\.\.).*\n)*)", page.read_text(), re.M):
        assert main(shlex.split(arguments)) == 0
        assert capsys.readouterr().out.startswith(shown)


@pytest.mark.parametrize(("package", "page"), [("thesislib", "library.md"), ("thesislib.evidence", "checks.md")])
def test_every_public_name_is_in_the_manual_with_an_example(package, page):
    module, listed = importlib.import_module(package), re.findall(r"\.\. \w+:: (\w+)", (MANUAL / page).read_text())
    assert set(module.__all__) <= set(listed)
    public = {name: getattr(module, name) for name in module.__all__}
    runnable = {name: item for name, item in public.items() if callable(item) and not name.endswith("Error")}
    assert [name for name, item in runnable.items() if ">>>" not in inspect.getdoc(item)] == []
