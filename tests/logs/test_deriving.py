"""Logs as people keep them: with columns missing, split in several, or in other formats."""

import gzip

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import thesislib as tl
from thesislib.logs.log import ROW_TYPES
from thesislib.logs.simulation import write_log
from thesislib.tables import sources

FULL = pd.DataFrame(
    dict(
        episode=[7, 7, 7, 3, 3, 5],
        step=[0, 1, 2, 0, 1, 0],
        state=["a", "b", "a", "b", "b", "a"],
        action=["x", "y", "x", "x", "y", "y"],
        reward=[1, 2.5, 3, 4, 5, 6],
        next_state=["b", "a", None, "b", None, None],
        terminated=[False, False, True, False, False, True],
    )
)
TIMES = pd.to_datetime("2024-01-30") + pd.to_timedelta([0, 2, 50, 1, 3, 2], "D")
TIMED = FULL.drop(columns=["step", "next_state"]).assign(timestamp=TIMES)
CUT = [False, False, False, False, True, False]
RESUMED = FULL.assign(next_state=["b", None, None, "b", None, None], timeouts=[0, 1, 0, 0, 1, 0])


def contents(log):
    return log.states, log.actions, log.starts.tolist(), *(getattr(log, name).tolist() for name in ROW_TYPES)


RIGHT = contents(
    tl.Log(
        "ab",
        "xy",
        [0, 3, 5, 6],
        [0, 1, 0, 1, 1, 0],
        [0, 1, 0, 0, 1, 1],
        FULL.reward,
        [1, 0, 0, 1, -1, 0],
        FULL.terminated,
    )
)
FORMS = {
    "whole": FULL,
    "no next state": FULL.drop(columns="next_state"),
    "no step": FULL.drop(columns=["step", "next_state"]),
    "no step, interleaved": FULL.drop(columns=["step", "next_state"]).iloc[[0, 3, 1, 5, 4, 2]],
    "no episode": FULL.drop(columns=["episode", "next_state"]),
    "flags alone": FULL.drop(columns=["episode", "step", "next_state"]).assign(timeouts=CUT),
    "cuts beside episodes": TIMED.assign(truncated=CUT)[::-1],
    "a flag for the whole episode": TIMED.assign(truncated=FULL.episode == 3),
    "a timeout that is no flag": FULL.assign(timeout=30),
    "newest first": TIMED[::-1],
    "Polars' times": pl.DataFrame(TIMED[::-1].to_dict("list")),
    "times with a zone": TIMED.assign(timestamp=TIMES.tz_localize("UTC"))[::-1],
    "times as text": TIMED.assign(timestamp=TIMES.astype(str))[::-1],
    "months": TIMED.assign(timestamp=[f"2024-{m:02}" for m in (1, 3, 11, 2, 4, 3)])[::-1],
    "offsets": TIMED.assign(timestamp=[f"2024-01-01T12:00:00-0{h}:00" for h in (1, 3, 9, 2, 4, 3)])[::-1],
    "durations": TIMED.assign(timestamp=TIMES - TIMES[0])[::-1],
    "short offsets": TIMED.assign(timestamp=[f"2024-01-01 12:00-0{h}" for h in (1, 3, 9, 2, 4, 3)])[::-1],
    "in the index": FULL.drop(columns="next_state").set_index(["episode", "step"]).iloc[[2, 1, 0, 4, 3, 5]],
    "also in the index": FULL.set_index(FULL.episode.rename("Episode")),
    "episodes partly as floats": TIMED.assign(episode=["7", "7.0", "7", "3.0", "3", "5"]),
    "Polars' empty column": pl.DataFrame(FULL.drop(columns="next_state").to_dict("list")).with_columns(next_state=None),
    "a prime": FULL.rename(columns={"next_state": "state'"}),
    **{f"{gap} for no next state": FULL.fillna(gap) for gap in ("NA", "NULL", r"\N", "nan", "None", "#N/A", "-")},
    "seconds": TIMED.assign(timestamp=[0.5, 2, 50, 1, 3, 2])[::-1],
}


@pytest.mark.parametrize("form", FORMS)
def test_what_follows_from_the_rest_is_derived(form):
    assert contents(tl.read_log(FORMS[form])) == RIGHT


@settings(max_examples=10, deadline=None)
@given(st.permutations(range(6)))
def test_with_times_the_order_of_the_rows_cannot_matter(order):
    assert contents(tl.read_log(TIMED.iloc[order])) == RIGHT


@pytest.mark.parametrize(
    "message, frame, options",
    [
        ("episode=NAME .it has 'patient'", FULL.rename(columns={"episode": "patient"}), {}),
        ("time=visit_day", TIMED.rename(columns={"timestamp": "visit_day"}), {}),
        ("declare terminated to be", FULL.drop(columns="terminated"), {}),
        ("do not also declare", FULL, dict(terminated="last")),
        ("cannot be 'always'", FULL.drop(columns="terminated"), dict(terminated="always")),
        ("nothing shows where one ends", FULL[["state", "action", "reward"]], dict(terminated="last")),
        ("row 1 .*time is repeated from row 0", TIMED.assign(timestamp=[1, 1, 2, 3, 4, 5]), {}),
        ("row 1 .*truncated, but its episode goes on", TIMED.assign(truncated=[0, 1, 0, 0, 1, 0]), {}),
        ("row 1 .*missing inside an episode", RESUMED, {}),
        ("row 1 .*truncated, but its episode goes on", RESUMED, dict(columns={"truncated": "timeouts"})),
        ("time '01/02/24' is neither", TIMED.assign(timestamp="01/02/24"), {}),
        ("reward must be one column", FULL, dict(columns={"reward": ["reward", "step"]})),
        ("state needs the name", FULL, dict(columns={"state": None})),
        ("no column 'wear'", FULL, dict(columns={"state": ["state", "wear"]})),
        ("row 2 .*state is missing", TIMED.assign(w=[1, 1, None, 1, 1, 1]), dict(columns={"state": ["state", "w"]})),
    ],
)
def test_what_cannot_be_derived_safely_is_asked_for(message, frame, options):
    with pytest.raises(ValueError, match=message):
        tl.read_log(frame, **options)


def test_the_user_may_vouch_for_the_order_and_the_report_repeats_it():
    frame = FORMS["flags alone"].assign(weekday="Monday")
    log = tl.read_log(frame, {"episode": None, "step": None})
    assert contents(log) == RIGHT and len(log.derived) == 2
    assert tl.certify(log, gamma=0.5, returns=(0, 20), order="any").assumptions[-2:] == list(log.derived)


def test_the_user_may_vouch_that_a_truncated_step_was_followed_up():
    assert contents(tl.read_log(RESUMED, {"truncated": None})) == RIGHT


@pytest.mark.parametrize("word, flags", [("last", [0, 0, 1, 0, 1, 1]), ("never", [0] * 6), ("always", [1] * 6)])
def test_endings_may_be_declared(word, flags):
    frame = FULL[["episode"] * (word != "always") + ["state", "action", "reward"]]
    assert tl.read_log(frame, terminated=word).terminated.tolist() == flags


def test_several_columns_make_the_same_states_as_tuples(tmp_path):
    frame = TIMED.assign(wear=[1.0, 2, 1, 2, 2, 1], old=True)
    frame.to_csv(tmp_path / "log.csv")
    as_tuples = tl.read_log(frame.assign(state=list(zip(frame.state, frame.wear, frame.old))))
    assert as_tuples.states == ("('a', 1, True)", "('b', 2, True)")
    for source in frame, tmp_path / "log.csv":
        assert contents(tl.read_log(source, {"state": ["state", "wear", "old"]})) == contents(as_tuples)


def test_the_parts_of_a_next_state_are_found_by_their_names():
    frame = FULL.assign(wear=1, next_wear=1, next_state=["b", "a", None, "b", "c", None])
    log = tl.read_log(frame, {"state": ["state", "wear"]})
    assert log.states[log.next_state[4]] == "('c', 1)"


def test_spaces_do_not_split_an_episode_of_several_columns():
    frame = TIMED.assign(episode=["7", "7 ", " 7", "3", "3", "5"], site=[" a", "a", "a", "a", "a ", "a"])
    assert contents(tl.read_log(frame, {"episode": ["episode", "site"]})) == RIGHT


def test_steps_that_start_again_are_seen_in_the_order_of_time():
    frame = FULL.drop(columns="episode").assign(time=range(6))[::-1]
    assert contents(tl.read_log(frame, {"step": "step", "time": "time"})) == RIGHT


def write_workbook(path, copies=1):
    with pd.ExcelWriter(path) as book:
        pd.DataFrame({"note": ["May's export"]}).to_excel(book, sheet_name="About")
        for copy in range(copies):
            TIMED.to_excel(book, sheet_name=f"Log {copy}", startrow=2, index=False)


def write_parts(path):
    path.mkdir()
    (path / "_SUCCESS").touch()
    for name, part in {"part-2": FULL[:1].astype({"reward": int}), "part-10": FULL[1:]}.items():
        duckdb.from_df(part).write_parquet(str(path / f"{name}.parquet"))


WRITERS = {
    "log.csv.gz": TIMED.to_csv,
    "log.jsonl": lambda path: TIMED.to_json(path, orient="records", lines=True, date_format="iso"),
    "log.jsonl.gz": lambda path: FULL.to_json(path, orient="records", lines=True),
    "log.xlsx": write_workbook,
    "parts": write_parts,
    "by-episode": lambda path: duckdb.from_df(TIMED).write_parquet(str(path), partition_by=["episode"]),
    "written.csv": lambda path: write_log(tl.read_log(FULL), path),
}


@pytest.mark.parametrize("name", WRITERS)
def test_every_format_gives_the_same_log(tmp_path, name):
    WRITERS[name](tmp_path / name)
    assert contents(tl.read_log(tmp_path / name)) == RIGHT


def test_the_order_of_parts_is_not_trusted(tmp_path):
    duckdb.from_df(FORMS["no step"]).write_parquet(str(tmp_path / "parts"), partition_by=["action"])
    with pytest.raises(ValueError, match="no column 'step'"):
        tl.read_log(tmp_path / "parts")


def test_a_workbook_names_its_rows_and_must_have_one_log(tmp_path):
    write_workbook(tmp_path / "one.xlsx")
    assert "row 5:" in str(tl.read_log(tmp_path / "one.xlsx").error(1, "here"))
    write_workbook(tmp_path / "two.xlsx", copies=2)
    with pytest.raises(ValueError, match="both fit"):
        tl.read_log(tmp_path / "two.xlsx")


@pytest.mark.parametrize("name", ["log.csv.gz", "log.xlsx", "log.jsonl"])
def test_a_file_that_was_cut_off_is_refused(tmp_path, name):
    WRITERS[name](path := tmp_path / name)
    path.write_bytes(path.read_bytes()[:-20])
    with pytest.raises(ValueError, match=r"damaged|cannot read"):
        tl.read_log(path)


def test_the_limit_on_size_counts_what_is_unpacked(tmp_path, monkeypatch):
    (tmp_path / "log.csv.gz").write_bytes(gzip.compress(np.zeros(1000).tobytes()))
    monkeypatch.setattr(sources, "MAX_BYTES", 1000)
    with pytest.raises(ValueError, match="limit"):
        tl.read_log(tmp_path / "log.csv.gz")


def test_a_next_state_of_several_columns_may_be_missing_as_r_writes_it():
    frame = FULL.assign(size=1, next_size=[1, 1, None, 1, None, None]).astype(object).fillna("NA")
    log = tl.read_log(frame, {"state": ["state", "size"]})
    assert log.states == ("('a', 1)", "('b', 1)") and contents(log)[1:] == RIGHT[1:]


def test_the_afternoon_is_not_read_as_the_morning():
    with pytest.raises(ValueError, match="time '2024-01-31 1:00 PM' is neither"):
        tl.read_log(TIMED.assign(timestamp=[f"2024-01-31 {hour}:00 PM" for hour in range(1, 7)]))


@pytest.mark.parametrize(
    "name, save, cause", [("log.json", FULL.to_json, "orient='records'"), ("log.pkl", FULL.to_pickle, "is a .pkl file")]
)
def test_a_form_that_cannot_be_read_is_named(tmp_path, name, save, cause):
    save(tmp_path / name)
    with pytest.raises(ValueError, match=cause):
        tl.read_log(tmp_path / name)


def test_a_json_key_may_first_appear_late(tmp_path):
    ended = '{"state": "a", "action": "x", "reward": 1, "terminated": true}\n'
    cut = ended.replace("true", 'false, "next_state": "b"')
    (tmp_path / "log.jsonl").write_text(ended * 30_000 + cut)
    assert tl.read_log(tmp_path / "log.jsonl").next_state[-1] == 1
