"""The library as a user installs it: outside the checkout, and without the book's dependencies."""

import html
import json
import os
import re
import shutil
import subprocess
import sys
import tomllib
from importlib.metadata import distributions, packages_distributions
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PIP = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
OFFLINE = ["--no-deps", "--no-index", "--no-build-isolation"]
BOOK_ONLY = ["sympy", "z3", "matplotlib", "sphinx", "mpmath", "flint", "IPython", "joblib", "gymnasium", "pandas"]


def run(command, folder, **variables):
    done = subprocess.run(command, cwd=folder, env={**os.environ, **variables}, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_the_book_extra_brings_all_that_a_notebook_imports_on_colab():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    needs = {re.split(r"[<>=]", need)[0] for need in project["dependencies"] + project["optional-dependencies"]["book"]}
    cells = [cell for path in ROOT.glob("chapters/*/*.ipynb") for cell in json.loads(path.read_bytes())["cells"]]
    code = "\n".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code")
    imported = set(re.findall(r"^(?:import|from) (\w+)", code, re.MULTILINE)) - sys.stdlib_module_names - {"thesislib"}
    providers = packages_distributions()
    assert "numpy" in imported and [name for name in imported if not needs & set(providers[name])] == []


def test_binder_gets_a_python_that_the_package_allows():
    least = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["requires-python"].removeprefix(">=")
    assert (ROOT / "runtime.txt").read_text() == f"python-{least}\n"


def install(route, tmp_path):
    source, site = tmp_path / "source", tmp_path / "site"
    shutil.copytree(ROOT / "thesislib", source / "thesislib", ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, source)
    if route == "wheel":
        run([*PIP, "wheel", *OFFLINE, source], tmp_path)
        (package,) = tmp_path.glob("*.whl")
    else:
        for command in ("init", "add .", "-c user.name=test -c user.email= -c commit.gpgsign=false commit -m test"):
            run(["git", *command.split()], source)
        package = f"git+{source.as_uri()}"
    run([*PIP, "install", *OFFLINE, "--no-compile", "--target", site, package], tmp_path)
    return site


def test_an_installed_copy_checks_another_paper_and_builds_its_book(tmp_path):
    site, book = install("wheel", tmp_path), shutil.copytree(ROOT / "examples/own-book", tmp_path / "book")
    tools, alone = Path(sys.executable).parent, dict(PYTHONPATH=str(site))
    assert run([sys.executable, "-c", "import thesislib; print(thesislib.__file__)"], book, **alone).startswith(
        str(site)
    )
    assert "2 passed" in run([tools / "pytest"], book, **alone)
    run([tools / "jupyter-book", "build", book, "--warningiserror", "--nitpick"], tmp_path, **alone)
    claims = json.loads((book / "_build/html/claims.json").read_bytes())
    assert [(claim["name"], claim["level"], claim["verdict"]) for claim in claims] == [
        ("Lemma 3", "tested", "holds"),
        ("Corollary 4", "tested", "repaired"),
    ]
    assert "Smith's paper: what matters" in html.unescape((book / "_build/html/errata.html").read_text("utf-8"))


@pytest.mark.parametrize("route", ["wheel", "git"])
def test_an_installed_copy_solves_a_model_and_certifies_a_log(route, tmp_path):
    site, absent = install(route, tmp_path), tmp_path / "absent"
    (installed,) = distributions(path=[str(site)])
    assert not {re.split(r"[^\w]", need)[0] for need in installed.requires if "extra" not in need} & set(BOOK_ONLY)
    assert (site / "thesislib/py.typed").exists() and (site / "thesislib/__init__.pyi").exists()

    absent.mkdir()
    for name in BOOK_ONLY:
        (absent / f"{name}.py").write_text("raise ModuleNotFoundError(__name__)")
    # Other tests compile the kernels; here that would only take time.
    alone = dict(PYTHONPATH=f"{site}{os.pathsep}{absent}", NUMBA_DISABLE_JIT="1")
    script = "import thesislib as tl; print(tl.solve(tl.MDP([[[1.0]]], [[1]], gamma=0.5)).value[0], tl.__file__)"
    value, location = run([sys.executable, "-c", script], tmp_path, **alone).strip().split(" ", 1)
    assert float(value) == pytest.approx(2) and Path(location).is_relative_to(site)
    options = ["--gamma", "0.9", "--returns", "-20", "100", "--order", "any", "--json"]
    command = [site / "bin/thesislib", "certify", ROOT / "examples/machine-log.csv", *options]
    assert json.loads(run(command, tmp_path, **alone))["improved"]

    check = subprocess.run(
        [sys.executable, "-c", "from thesislib.evidence import search"],
        cwd=tmp_path,
        env={**os.environ, **alone},
        capture_output=True,
        text=True,
    )
    assert 'pip install ".[book]"' in check.stderr
