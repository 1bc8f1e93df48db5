"""Running the Coq definition of an algorithm, so that a test can compare it with the library's."""

import functools
import json
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

PROOFS = Path(__file__).parents[2] / "proofs"


def pytest_runtest_setup(item):
    if item.get_closest_marker("coq") and not shutil.which("coqc"):
        pytest.skip("Coq is not installed; on Debian or Ubuntu, run: sudo apt-get install coq")


def output_of(folder, *command, given=""):
    done = subprocess.run(command, cwd=folder, input=given, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def encoded(value):
    if isinstance(value, list | tuple | np.ndarray):
        return " ".join([f"t {len(value)}", *map(encoded, value)])
    return f"x {float(value).hex()}" if isinstance(value, float) else f"n {int(value)}"


@pytest.fixture(scope="session")
def tie(tmp_path_factory):
    """``tie("VILCB")(*arguments)`` calls ``run`` of ``proofs/Tie/VILCB.v``, on floats. The proofs must be built."""
    folder = shutil.copytree(PROOFS / "Tie", tmp_path_factory.mktemp("tie") / "Tie")
    coqc = ["coqc", "-q", "-w", "-all", "-Q", PROOFS, "Thesis", "-Q", ".", "Tie"]
    output_of(folder, *coqc, "Harness.v")

    @functools.cache
    def program(name):
        with (folder / f"{name}.v").open("a") as source:
            source.write('\nExtraction "extracted.ml" run.\n')
        output_of(folder, *coqc, f"{name}.v")
        (folder / "extracted.mli").unlink()  # it hides that a real is a float
        output_of(folder, "ocamlfind", "ocamlopt", "-w", "-a", "runtime.ml", "extracted.ml", "driver.ml", "-o", name)
        return lambda *arguments: json.loads(output_of(folder, folder / name, given=encoded(arguments)))

    return program
