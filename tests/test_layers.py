import ast
import subprocess
import sys
from pathlib import Path

import thesislib

PACKAGE = Path(thesislib.__file__).parent
LAYERS = [
    "cli",
    "book",
    "coq",
    "evidence",
    "certificates",
    "logs",
    "reports",
    "tables",
    "experiments",
    "learners",
    "planning",
    "models",
    "compiled",
]
BOOK_ONLY = {"sympy", "z3", "matplotlib", "sphinx", "mpmath", "flint", "IPython", "joblib", "gymnasium"}


def imported_layers(module):
    for node in ast.walk(ast.parse(module.read_bytes())):
        if isinstance(node, ast.Import | ast.ImportFrom):
            names = [node.module] if isinstance(node, ast.ImportFrom) else [alias.name for alias in node.names]
            yield from (f"{name}.".split(".")[1] for name in names if name.split(".")[0] == "thesislib")


def test_imports_run_one_way():
    for rank, layer in enumerate(LAYERS):
        allowed = {"evidence"} if layer == "evidence" else set(LAYERS[rank:])
        for module in (PACKAGE / layer).rglob("*.py"):
            assert set(imported_layers(module)) <= allowed, module


def test_the_library_loads_nothing_that_only_the_book_needs():
    script = "import sys, thesislib.cli.main; from thesislib import *; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert BOOK_ONLY.isdisjoint(loaded.split())
