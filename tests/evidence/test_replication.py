import os
import subprocess
import sys
import sysconfig
import threading
from functools import partial
from pathlib import Path
from types import ModuleType

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from thesislib.evidence import grid, sweep
from thesislib.evidence.fingerprints import fingerprint
from thesislib.models.mdp import MDP

CASES = grid(n=[1, 2, 3])


def draw(n, rng):
    return rng.random(n).sum()


def logged(log):
    """An experiment that notes each call in a file, and is interrupted at n = 3 while a second file exists."""

    def run(n, rng):
        if n == 3 and log.with_suffix(".stop").exists():
            raise KeyboardInterrupt
        with log.open("a") as file:
            file.write(str(n))
        return rng.random(n).sum()

    return run


@given(seed=st.integers(0, 2**40), repeats=st.integers(1, 3))
def test_each_task_is_seeded_by_its_place(seed, repeats):
    expected = [[draw(i + 1, np.random.default_rng((seed, r, i))) for i in range(3)] for r in range(repeats)]
    assert_array_equal(sweep(draw, iter(CASES), repeats=repeats, seed=seed), expected)


def test_an_interrupted_sweep_resumes_and_a_larger_one_reuses_it(tmp_path):
    log, cache = tmp_path / "calls", tmp_path / "cache"
    log.with_suffix(".stop").touch()
    with pytest.raises(KeyboardInterrupt):
        sweep(logged(log), CASES, cache=cache)
    log.with_suffix(".stop").unlink()
    assert_array_equal(sweep(logged(log), CASES, cache=cache), sweep(draw, CASES))
    assert log.read_text() == "123"
    more = grid(n=[1, 2, 3, 4])
    assert_array_equal(sweep(logged(log), more, repeats=2, cache=cache), sweep(draw, more, repeats=2))
    assert log.read_text() == "123" + "41234"


def test_a_file_cut_short_anywhere_is_computed_again(tmp_path):
    expected = sweep(draw, CASES[:1], cache=tmp_path)
    (file,) = tmp_path.glob("*/*")
    whole = file.read_bytes()
    for length in range(len(whole)):
        file.write_bytes(whole[:length])
        assert_array_equal(sweep(draw, CASES[:1], cache=tmp_path), expected)
        assert file.read_bytes() == whole


def test_another_seed_or_case_is_not_served_from_the_cache(tmp_path):
    for cases, seed in [(CASES, 0), (CASES, 1), (CASES[::-1], 0), (grid(n=[7]), 0)]:
        assert_array_equal(sweep(draw, cases, seed=seed, cache=tmp_path), sweep(draw, cases, seed=seed))


EDITS = {
    "lambda": "run = lambda rng: @",
    "default": "def run(rng, c=@): return c",
    "keyword default": "def run(rng, *, c=@): return c",
    "closure": "run = (lambda c: lambda rng: c)(@)",
    "global": "c = @\ndef run(rng): return sum(c for _ in [0])",
    "large array": "import numpy as np\nc = np.zeros(10**5)\nc[50_000] = @\ndef run(rng): return c.sum()",
    "set": "c = {0, @}\ndef run(rng): return sum(c)",
    "recursive helper": "def f(n): return f(n - 1) if n else @\ndef run(rng): return f(2)",
    "memoised helper": "from functools import cache\nf = cache(lambda: @)\ndef run(rng): return f()",
    "compiled helper": "from numba import njit\nf = njit(lambda: @)\ndef run(rng): return f.py_func()",
    "library's wrapper": "import numpy as np\nf = np.errstate()(lambda: @)\ndef run(rng): return f()",
    "partial": "from functools import partial\nrun = partial(lambda c, rng: c, @)",
    "method": "class C:\n def go(self, rng): return @\nrun = C().go",
    "base class": "class B:\n c = property(lambda self: @)\nclass C(B): pass\ndef run(rng): return C().c",
    "metaclass": "class M(type):\n c = @\nclass C(metaclass=M): pass\ndef run(rng): return C.c",
    "dataclass": "import dataclasses as d\nC = d.make_dataclass('C', [('c', int, @)])\ndef run(rng): return C().c",
    "named tuple": "from collections import namedtuple\nc = namedtuple('C', 'x')(@)\ndef run(rng): return c.x",
    "enum": "import enum\nclass C(enum.Enum):\n x = @\ndef run(rng): return C.x.value",
    "own module": "import helpers\nexec('def f(): return @', vars(helpers))\ndef run(rng): return helpers.f()",
    "inner import": "import helpers as h\nh.c = @\ndef run(rng):\n from helpers import c\n return c",
    "model": "from thesislib import MDP\nm = MDP([[[0, 1]], [[2 - @, @ - 1]]], [[0], [0]], 0.5)\n"
    "def run(rng): return m.P[1, 0, 1] + 1",
}


@pytest.mark.parametrize("source", EDITS.values(), ids=EDITS)
def test_an_edit_is_never_served_stale_and_undoing_it_finds_the_old_results(source, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "helpers", ModuleType("helpers"))
    for blank_lines, value in enumerate([1, 2, 1]):
        cell = {"__name__": "__main__"}
        exec(compile("\n" * blank_lines + source.replace("@", str(value)), f"cell {blank_lines}", "exec"), cell)
        assert sweep(cell["run"], [{}], cache=tmp_path) == value
    assert len(list(tmp_path.iterdir())) == 2


def swept_in_a_new_process(folder, source):
    """Return what a script prints when it sweeps ``run``. To it, ``folder`` holds the user's site-packages."""
    script = f"from thesislib.evidence import sweep\n{source}\nprint(sweep(run, [{{}}], cache='cache').item())"
    environment = os.environ | {"PYTHONUSERBASE": str(folder)}
    return int(subprocess.check_output([sys.executable, "-B", "-c", script], cwd=folder, env=environment))


def test_an_edit_to_a_submodule_that_is_not_yet_imported_is_noticed(tmp_path):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine" / "__init__.py").touch()
    for value in (1, 2):
        (tmp_path / "mine" / "part.py").write_text(f"c = {value}")
        assert swept_in_a_new_process(tmp_path, "def run(rng):\n from mine import part\n return part.c") == value


def test_a_new_release_of_a_library_without_a_version_attribute_is_noticed(tmp_path):
    installed = Path(sysconfig.get_path("purelib", sysconfig.get_preferred_scheme("user"), {"userbase": tmp_path}))
    (info := installed / "gadget.dist-info").mkdir(parents=True)
    (info / "top_level.txt").write_text("gadget")
    source = f"import sys; sys.path.append({str(installed)!r}); import gadget; run = lambda rng: gadget.c"
    for release in (1, 2):
        (installed / "gadget.py").write_text(f"c = {release}")
        (info / "METADATA").write_text(f"Name: gadget\nVersion: {release}")
        assert swept_in_a_new_process(tmp_path, source) == release


def test_using_a_model_leaves_its_fingerprint_alone():
    mdp = MDP([[[0.5, 0.5]], [[0, 1]]], [[1], [0]], gamma=0.9)
    before = fingerprint(mdp)
    assert mdp.initial_sampler is not None
    assert fingerprint(mdp) == before


def test_a_fingerprint_survives_a_restart():
    script = (
        "from thesislib.evidence.fingerprints import fingerprint\nnames = set('abcdefgh')\n"
        "print(fingerprint(lambda x: x in {'p', 'q', 'r'} or names))"
    )
    printed = {
        subprocess.check_output([sys.executable, "-c", script], env=os.environ | {"PYTHONHASHSEED": order})
        for order in "12"
    }
    assert len(printed) == 1


@pytest.mark.parametrize(
    ("run", "cases", "options", "message"),
    [
        (3, CASES, {}, "run must be a function"),
        (draw, dict(n=[1, 2]), {}, "list of dicts"),
        (draw, [1, 2], {}, r"cases\[0\] must be a dict"),
        (draw, [], {}, "cases is empty"),
        (draw, [dict(n=1, rng=0)], {}, r"cases\[0\] sets rng"),
        (draw, CASES, dict(repeats=0), "repeats must be an integer of at least 1"),
        (draw, CASES, dict(repeats=2.5), "repeats"),
        (draw, CASES, dict(seed=-1), "seed"),
        (draw, CASES, dict(cache=__file__), "cache must be a folder"),
        (lambda n, rng: None, CASES, {}, r"returned nothing for cases\[0\]"),
        (lambda n, rng: rng.random(n), CASES, {}, r"cases\[0\] gave \(1,\) and cases\[1\] gave \(2,\)"),
        (lambda n, rng: (1, [2, 3]), CASES, {}, "parts of each result"),
    ],
)
def test_bad_input_is_named(run, cases, options, message):
    with pytest.raises(ValueError, match=message):
        sweep(run, cases, **options)


def test_what_a_cache_cannot_watch_is_refused(tmp_path):
    with pytest.raises(ValueError, match=r"could not tell when run changes .*lock"):
        sweep(partial(draw, threading.Lock()), [{}], cache=tmp_path)


def test_a_failure_names_its_task():
    with pytest.raises(ZeroDivisionError, match=r"repeat 0 of cases\[1\]"):
        sweep(lambda n, rng: 1 / (n - 2), CASES)


def test_the_progress_bar_counts_tasks(capsys):
    sweep(draw, CASES, repeats=2)
    assert not capsys.readouterr().err
    sweep(draw, CASES, repeats=2, progress=True)
    assert "6/6" in capsys.readouterr().err
