"""A book of one notebook under the real configuration, for tests that break it on purpose."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

ROOT = Path(__file__).parents[2]
PAGE = "chapters/03-small/page.ipynb"
BOX = r"""# A page

<div class="alert alert-info" id="shi-lem-1">

**Lemma 1** (Squares shrink)

$x^2 \le x$

</div>"""
CELLS = {
    "number": "print(6 * 7)",
    "check": (
        "from thesislib.evidence import *\n"
        "search('shi-lem-1', lambda x, c=1: at_most(x * x, c * x), grid(x=[0.5]),"
        " mutants=[Mutant(c=0.4)], scope='a half')"
    ),
    "figure": "fig, ax = figure()\nax.plot([0, 1, 4])\nshow(fig, 'fig-curve', caption='A curve.', alt='It rises.')",
    "picture": "fig, ax = figure()\nax.plot([0, 1], color='blue')\n"
    "show(fig, 'fig-line', caption='A line.', alt='It rises.')",
    "unrun": "quiet = 1",
    "skipped": "silent = 1",
}


def write_book(root):
    (root / PAGE).parent.mkdir(parents=True)
    for name in ("_config.yml", "book.toml", "pyproject.toml", "chapters/references.bib"):
        shutil.copy(ROOT / name, root / name)
    shutil.copytree(ROOT / "vendor", root / "vendor")
    (root / "_toc.yml").write_text("format: jb-book\nroot: chapters/intro\nchapters:\n- file: chapters/03-small/page\n")
    (root / "chapters/intro.md").write_text("# Front\n\n<!-- counts -->\n")
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}
    cells = [*(new_code_cell(source, id=name) for name, source in CELLS.items()), new_markdown_cell(BOX)]
    nbformat.write(new_notebook(cells=[cells[-1], *cells[:-1]], metadata=kernel), root / PAGE)


def run(root, program, *arguments, **variables):
    environment = {name: value for name, value in os.environ.items() if name not in ("CI", "GITHUB_REPOSITORY")}
    command = [Path(sys.executable).with_name(program), *arguments]
    streams = dict(stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    return subprocess.run(command, cwd=root, env={**environment, **variables}, **streams)


def build(root, **variables):
    """Build with the very command that the Makefile gives."""
    line = next(line for line in (ROOT / "Makefile").read_text().splitlines() if line.startswith("BUILD :="))
    return run(root, "jupyter-book", *line.split()[3:], **variables)
