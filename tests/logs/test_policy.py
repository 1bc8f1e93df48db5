import os
import subprocess
import sys

import numpy as np
import pytest

import thesislib as tl
from thesislib import read_policy
from thesislib.cli.commands import check_destination
from thesislib.tables.writing import write_rows

HEADER = ["state", "action"]
KILLED = """
import os, pathlib, sys
from thesislib.tables.writing import write_rows
rows = (os._exit(9) if n == 10_000 else [n, "run"] for n in range(20_000))
write_rows(pathlib.Path(sys.argv[1]), ["state", "action"], rows, force=True)
"""


@pytest.fixture
def path(tmp_path):
    (tmp_path / "policy.csv").write_text("mine")
    return tmp_path / "policy.csv"


def test_a_kill_leaves_the_old_file_whole(path):
    assert subprocess.run([sys.executable, "-c", KILLED, path]).returncode == 9
    assert path.read_text() == "mine"


def test_a_file_that_appeared_during_the_work_is_kept(path):
    with pytest.raises(ValueError, match="exists"):
        write_rows(path, HEADER, [["low", "wait"]])
    assert path.read_text() == "mine" and list(path.parent.iterdir()) == [path]


def test_replacing_keeps_links_and_permissions(path):
    link = path.with_name("link.csv")
    link.symlink_to(path)
    path.chmod(0o600)
    write_rows(link, HEADER, [["low", "wait"]], force=True)
    assert link.is_symlink() and read_policy(path) == {"low": "wait"} and path.stat().st_mode & 0o777 == 0o600


def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with open(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write_rows(pipe, HEADER, [["low", "wait"]], force=True)
        assert b"wait" in reader.read() and pipe.is_fifo()


def test_an_input_named_from_the_home_folder_is_never_replaced(path, monkeypatch):
    monkeypatch.setenv("HOME", str(path.parent))
    with pytest.raises(ValueError, match="also an input"):
        check_destination("--policy", path, ["~/policy.csv"], force=True)


@pytest.mark.parametrize(
    "text",
    [
        '\ufeff"state","action","visits"\r\n"low","wait",12\r\n',
        '\ufeff"step","state","action","value"\r\n0,"low","wait",2.0\r\n1,"low","wait",1.0\r\n',
        "state,action,probability\nlow,call,0\nlow,wait,1\n",
    ],
)
def test_a_file_with_one_action_for_each_state_is_a_policy(path, text):
    path.write_bytes(text.encode())
    assert read_policy(path) == {"low": "wait"}


@pytest.mark.parametrize(
    "text, message",
    [
        ("probability\nlow,call,0.75", "sum to 0.75 in state 'low'"),
        ("probability\nlow,call,1.5\nlow,wait,-0.5", "the probability 1.5"),
        ("step\nlow,call,0\nlow,wait,1", "'low' must have one action"),
        ("fallback\nlow,call,call\nhigh,wait,wait", "the same in every row"),
    ],
)
def test_a_policy_that_is_not_one_distribution_for_each_state_is_refused(path, text, message):
    path.write_text(f"state,action,{text}\n")
    with pytest.raises(ValueError, match=message):
        read_policy(path)


def test_a_file_of_version_0_1_0_keeps_two_spellings_of_a_number_apart(path):
    write_rows(path, [*HEADER, "visits"], [["250", "1", 3], ["250.0", "1.0", 4], ["7.0", "wait", 0]], force=True)
    policy = read_policy(path)
    assert policy == {"250": "1", "250.0": "1.0", "7": "wait"}
    assert [policy.action(state) for state in ("250", "250.0", "7.0", 250.0)] == ["1", "1.0", "wait", "1"]


@pytest.mark.parametrize("states", [["a\r\nb", "a\rb", "a\nb"], ["a\rb"], ["a\r\nb", 'c,"d"']])
def test_a_label_keeps_its_kind_of_line_break(path, states):
    policy = tl.Policy({state: f"{state} too" for state in states})
    policy.save(path, force=True)
    assert read_policy(path) == policy


def test_a_saved_policy_loads_back_and_acts(path):
    policy = tl.Policy(
        {"('a', 1)": {"=call": 1 / 3, "wait": 2 / 3}, "-x": "wait"}, fallback="=call", learned_from="log-1"
    )
    policy.save(path, force=True)
    loaded, rng = read_policy(path), np.random.default_rng(0)
    assert loaded == policy and vars(loaded) == vars(policy)
    assert loaded.action("-x") == "wait" and loaded.action("new") == "=call"
    assert 270 < sum(loaded.action(("a", 1), rng) == "=call" for _ in range(1000)) < 400


def test_a_file_with_no_fallback_does_not_guess_one(path):
    path.write_text("state,action,visits\nlow,wait,12\n")
    with pytest.raises(ValueError, match="no action for the state 'new'"):
        read_policy(path).action("new")


def test_a_policy_made_of_numbers_and_tuples_acts_and_is_saved(path):
    policy = tl.Policy({(4, 1.0): np.int64(1), 7: {0: 0.25, 1: 0.75}}, fallback=0)
    policy.save(path, force=True)
    for found in policy, read_policy(path):
        assert found == {"(4, 1)": "1", "7": {"0": 0.25, "1": 0.75}}
        assert (found.action((4, 1)), found.action(8)) == ("1", "0")


def test_probabilities_may_be_written_as_in_a_model(path):
    path.write_text("state,action,probability\nlow,wait,25%\nlow,call,3/4")
    assert read_policy(path) == {"low": {"wait": 0.25, "call": 0.75}}


@pytest.mark.parametrize("name", ["policy.xlsx", "policy.json", "policy.csv.gz"])
def test_no_policy_is_saved_under_a_name_that_would_not_open(tmp_path, name):
    with pytest.raises(ValueError, match="end its name in"):
        tl.Policy({"low": "wait"}).save(tmp_path / name)
