"""What a reader sees when a check fails."""

import numpy as np
import pytest
import sympy
from IPython.core.interactiveshell import InteractiveShell

from thesislib.evidence import CheckError, Mutant, at_most, by_z3, search


def test_a_failure_gives_the_printed_name_and_the_whole_case():
    case = dict(p=np.array([0.25, 0.75]), n=3)
    with pytest.raises(CheckError) as failure:
        search("shi-lem-37:a", lambda p, n: at_most(p, 0.5), [case], mutants=[Mutant(n=1)], scope="")
    assert str(failure.value) == "Lemma 37 (part a) is false in case 1: 0.75 > 0.5\n  p = array([0.25, 0.75])\n  n = 3"
    assert failure.value.case is case


def test_z3_names_only_the_readers_symbols():
    x, y = sympy.symbols("x y", positive=True)
    with pytest.raises(CheckError, match=r"fails at x = 2, y = about 1\.414213$"):
        by_z3(given=[sympy.Eq(x, 2), sympy.Eq(y, sympy.sqrt(x))], show=[1 / y > 1])


def test_a_notebook_shows_the_message_first_and_none_of_the_checkers_frames(capsys, monkeypatch, tmp_path):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    shell, call = InteractiveShell(), "search('book-mine', lambda x: at_most(x, 1), grid(x=[2]), mutants=[], scope='')"
    shell.run_cell(f"from thesislib.evidence import *\n{call}")
    shell.restore_sys_module_state()
    assert capsys.readouterr().out.splitlines() == [
        "CheckError: book-mine is false in case 1: 2 > 1",
        "  x = 2",
        f"Raised by line 2: {call}",
    ]


@pytest.mark.parametrize("cases", [dict(n=1), range(3), lambda rng: (rng.random(),)])
def test_a_case_that_is_no_dict_is_named(cases):
    with pytest.raises(ValueError, match="each case must be a dict"):
        search("book-n", lambda n: at_most(n, 3), cases, mutants=[Mutant(n=4)], scope="")
