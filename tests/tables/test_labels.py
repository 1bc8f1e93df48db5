import datetime
import enum
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import thesislib as tl
from thesislib.tables.labels import to_label

Wear = enum.Enum("Wear", "good worn")
SETTINGS = dict(gamma=1, returns=(0, 1), order="started")
PAIRS = {
    "tuples of text": [("good", "day"), ("worn", "day")],
    "tuples with flags": [(4, False), (4, True)],
    "tuples of numpy's numbers": [(np.int64(4), np.float64(0.5)), (np.int64(4), np.float64(1))],
    "lists": [[4, 0], [4, 1]],
    "arrays": [np.array([4, 0]), np.array([4, 1])],
    "dicts": [dict(wear="good"), dict(wear="worn")],
    "sets": [frozenset("ab"), frozenset("abc")],
    "flags": [False, True],
    "floats": [0.1, 3.0],
    "short floats": np.array([0.1, 0.2], np.float32),
    "decimals": [Decimal("1.50"), Decimal("2.0")],
    "bins": pd.cut([1, 9], 2),
    "enums": list(Wear),
    "dates": [datetime.date(2020, 1, 1), datetime.date(2020, 1, 2)],
    "times": pd.to_datetime(["2020-01-01 10:00:00.5", "2020-01-02 10:00:00.0"]),
    "durations": [datetime.timedelta(hours=1), datetime.timedelta(days=2)],
    "bytes": [b"good", b"worn"],
}


def columns(states):
    """Action 'a', the fallback, is logged in the first state, and 'b' in the second."""
    same = dict(step=[0] * 8, reward=[1] * 8, terminated=[True] * 8)
    return dict(episode=list(range(8)), state=states, action=["a", "b"] * 4, next_state=states, **same)


def frame_of(pair):
    return pd.DataFrame(columns(pd.Series(pair).iloc[[0, 1] * 4].reset_index(drop=True)))


@pytest.mark.parametrize("kind", PAIRS)
def test_the_object_that_named_a_state_finds_it_again(kind):
    frame = frame_of(PAIRS[kind])
    result = tl.certify(frame, **SETTINGS)
    for states in PAIRS[kind], frame.state[:2], frame.state.to_numpy()[:2]:
        assert [result.action(state) for state in states] == ["a", "b"]


@pytest.mark.parametrize("kind", ["tuples of text", "lists", "dicts", "flags", "floats", "dates", "durations", "bytes"])
def test_it_does_so_from_polars(kind):
    result = tl.certify(pl.DataFrame(columns(PAIRS[kind] * 4)), **SETTINGS)
    assert [result.action(state) for state in PAIRS[kind]] == ["a", "b"]


@pytest.mark.parametrize("kind", ["tuples of text", "tuples with flags", "flags", "floats"])
def test_it_does_so_in_a_candidate_and_allowed_actions_also_through_a_file(kind, tmp_path):
    first, second = PAIRS[kind]
    frame_of(PAIRS[kind]).to_csv(tmp_path / "log.csv")
    given = dict(allowed={first: ["a", "b"], second: ["a"]}, candidates={"mine": {first: "b"}})
    for log in frame_of(PAIRS[kind]), tmp_path / "log.csv":
        result = tl.certify(log, **SETTINGS, **given)
        assert [result.action(first), result.action(second)] == ["b", "a"] and result.forbidden_rows == 4


def test_a_shifted_column_of_flags_keeps_its_labels():
    frame = frame_of([False, True]).assign(episode=0, step=range(8), terminated=[False] * 7 + [True])
    assert tl.read_log(frame.assign(next_state=frame.state.shift(-1))).states == ("false", "true")


@pytest.mark.parametrize(
    "value",
    [None, np.nan, pd.NA, pd.NaT, " ", pd.Series(["None"]), ["None", "nan"], np.arange(3), {"a": 2}, object()],
    ids=lambda value: type(value).__name__,
)
def test_what_cannot_be_a_label_is_refused(value):
    frame = frame_of(["None", "nan"])
    with pytest.raises(ValueError, match="a label is text"):
        tl.certify(frame, **SETTINGS).action(value)
    with pytest.raises(ValueError, match="a label is text"):
        tl.certify(frame, **SETTINGS, allowed={"None": ["a", value], "nan": ["b"]})
    with pytest.raises(ValueError, match=r"a label is text|probability 2"):
        tl.certify(frame, **SETTINGS, candidates={"mine": {"None": value}})


@given(st.integers(-(10**15), 10**15), st.sampled_from(["d", ".1f", ".6f", ".18e"]))
def test_a_whole_number_has_one_label_however_a_program_writes_it(number, form):
    assert to_label(format(number, form)) == to_label(float(number)) == str(number)


@pytest.mark.parametrize("text", ["01", "01.0", "1.10", "1.000", "1e3", "1,0", "9007199254740993.5"])
def test_other_spellings_stay_as_they_are(text):
    assert to_label(text) == text
