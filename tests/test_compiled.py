"""Machine code on disk: never stale, never rebuilt without need, and never required."""

import os
import subprocess
import sys

import pytest

KERNEL = "from thesislib.compiled import kernel\n{}\n@kernel\ndef {}():\n    return {}\n"
SCRIPT = "from package import unrelated; from package.caller import learn; print(learn(), len(learn.stats.cache_hits))"


@pytest.fixture
def package(tmp_path):
    folder = tmp_path / "package"
    folder.mkdir()
    (folder / "constants.py").write_text("RATE = 1")
    (folder / "unrelated.py").write_text("")
    (folder / "helper.py").write_text(KERNEL.format("from package.constants import (\n    RATE,\n)", "rate", "RATE"))
    (folder / "caller.py").write_text(KERNEL.format("from package import helper", "learn", "helper.rate()"))
    return folder


def answer_and_cache_hits(package, **variables):
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("NUMBA_")}
    done = subprocess.run(
        [sys.executable, "-B", "-c", SCRIPT], cwd=package.parent, env=inherited | variables, capture_output=True
    )
    assert done.returncode == 0, done.stderr.decode()
    return tuple(map(int, done.stdout.split()))


def test_a_kernel_is_compiled_again_just_when_something_that_it_imports_has_changed(package):
    assert answer_and_cache_hits(package) == (1, 0)
    (package / "unrelated.py").write_text("EDITED = True")
    assert answer_and_cache_hits(package) == (1, 1)
    (package / "constants.py").write_text("RATE = 2")
    assert answer_and_cache_hits(package) == (2, 0)


def test_kernels_run_where_no_folder_can_be_written(package):
    blocked = package / "__pycache__"
    blocked.write_text("a file in the folder's place stops even root")
    assert answer_and_cache_hits(package, HOME=str(blocked), XDG_CACHE_HOME=str(blocked)) == (1, 0)


FIRST_USE = """
import thesislib as tl
mdp = tl.MDP([[[0.7, 0.3], [1, 0]], [[0, 1], [0.6, 0.4]]], [[1, 0], [0.2, 0]], gamma=0.9)
print([tl.solve(mdp, ball).q.round(6).tolist() for ball in (None, tl.TV(0.1), tl.ChiSquare(0.1), tl.KL(0.1))])
result = tl.certify("examples/machine-log.csv", gamma=0.9, returns=(-20, 100), order="any", seed=0)
print(result.policy, [round(candidate["lower"], 6) for candidate in result.candidates])
"""


def test_a_first_small_job_compiles_nothing_and_gets_the_same_answer(tmp_path, capsys):
    variables = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path), "THESISLIB_INTERPRET_SECONDS": "60"}
    first = subprocess.run([sys.executable, "-c", FIRST_USE], env=variables, capture_output=True, text=True, check=True)
    exec(FIRST_USE, {})
    assert (first.stdout, first.stderr) == (capsys.readouterr().out, "")
    assert not list(tmp_path.rglob("*.nbi"))


def test_a_small_job_that_turns_out_long_is_compiled_after_all(package):
    script = "from thesislib.compiled import job_of_size\nfrom package.caller import learn\nwith job_of_size(1):\n"
    script += "    while not learn.overloads: assert learn() == 1"
    variables = os.environ | {"THESISLIB_INTERPRET_SECONDS": "0.01"}
    subprocess.run([sys.executable, "-c", script], cwd=package.parent, env=variables, check=True, timeout=100)
