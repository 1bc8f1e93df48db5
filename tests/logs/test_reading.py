from decimal import Decimal

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import thesislib as tl
from thesislib.logs.simulation import write_log
from thesislib.logs.tasks import machine
from thesislib.tables import sources, table

HEADER = "episode,step,state,action,reward,next_state,terminated"
ROWS = ["a,0,1,run,1200.5,01,false", "a,1,01,café,-2.25,NA,false", "a,2,NA,run,0,,true", "b,0,NA,run,3,1,false"]
CLEAN = "\n".join([HEADER, *ROWS]) + "\n"
EPISODES = [[("1", "run", 1200.5, "01"), ("01", "café", -2.25, "NA"), ("NA", "run", 0, None)], [("NA", "run", 3, "1")]]
SEMICOLONS = CLEAN.replace(",", ";")


def episodes_of(log):
    rows = [
        (log.states[s], log.actions[a], r, None if end else log.states[t])
        for s, a, r, t, end in zip(log.state, log.action, log.reward, log.next_state, log.terminated)
    ]
    return [rows[start:stop] for start, stop in zip(log.starts, log.starts[1:])]


@pytest.fixture
def saved(tmp_path):
    def save(text, name="log.csv", encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return save


SAME = {
    "clean": CLEAN,
    "Excel's mark and line ends": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "mixed line ends": CLEAN.replace("\n", "\r\n", 2),
    "doubled returns under a title": ("Log of May\n\n" + CLEAN).replace("\n", "\r\r\n"),
    "doubled returns": CLEAN.replace("\n", "\r\r\n"),
    "a title of two lines": '\ufeff"Log of\nMay"\n\n' + CLEAN,
    "a whole number with a point": CLEAN.replace("3,1,", "3,1.0,").replace("a,0,1,", "a,0,1.000000000e+00,"),
    "flags as floats": CLEAN.replace("false", "0.000000").replace("true", "1.000"),
    "names in the plural": CLEAN.replace("reward", "rewards").replace("terminated", "is_terminated"),
    "tabs": CLEAN.replace(",", "\t"),
    "semicolons": SEMICOLONS,
    "decimal commas": SEMICOLONS.replace(".", ","),
    "points for thousands": SEMICOLONS.replace(".", ",").replace("1200", "1.200"),
    "commas for thousands": CLEAN.replace("1200.5", '"1,200.5"'),
    "a typographic minus": CLEAN.replace("-", "\N{MINUS SIGN}"),
    "a padded title": "Log of May,,,,,,\n,,,,,,\n" + CLEAN,
    "empty rows": CLEAN.replace("\nb", "\n\n,,,,,,\nb") + ",,,,,,\n",
    "empty cells past the header": CLEAN.replace("false", "false,,,"),
    "blank cells past the header": CLEAN.replace("true", "true, , ,"),
    "capitals": CLEAN.replace("next_state", "Next State").replace("false", "FALSE").replace("true", "Yes"),
    "spaces": CLEAN.replace(",", ", "),
    "accents stored apart": CLEAN.replace("é", "e\u0301"),
    "a note with a line break": "\n".join([HEADER + ",note", ROWS[0] + ',"two\nlines"', *ROWS[1:]]),
    "such a note from Windows": "\r\n".join(["Log", HEADER + ",note", ROWS[0] + ',"two\r\nlines"', "", *ROWS[1:]]),
    "every cell quoted": "\n".join('"' + line.replace(",", '","') + '"' for line in [HEADER, *ROWS]),
    "quoted and aligned": CLEAN.replace(",run", ',    "run"'),
    "interleaved rows": "\n".join([HEADER, ROWS[0], ROWS[3], ROWS[2], ROWS[1]]),
    "steps from 1": CLEAN.replace("a,2", "a,3").replace("a,1", "a,2").replace("a,0", "a,1").replace("b,0", "b,1"),
}


@pytest.mark.parametrize("form", SAME)
def test_a_file_as_people_save_it_reads_like_the_clean_one(saved, form):
    assert episodes_of(tl.read_log(saved(SAME[form]))) == EPISODES


FAULTS = {
    "row 3: reward is missing": CLEAN.replace("-2.25", ""),
    "row 3: reward 'NaN' is not a finite": CLEAN.replace("-2.25", "NaN"),
    "row 3: reward '1e999' is not a finite": CLEAN.replace("-2.25", "1e999"),
    "row 6: reward 'n/a'": "Title\n\n" + CLEAN.replace("-2.25", "n/a").replace("\na,1", "\n\na,1"),
    "row 2: reward '1.200' is ambiguous": SEMICOLONS.replace("1200.5", "1.200").replace("-2.25", "2"),
    "row 2: reward '2.000' is ambiguous": SEMICOLONS.replace("1200.5", "2.000").replace("-2.25", "2"),
    "a column 'terminals' but none named": CLEAN.replace("terminated", "terminals"),
    "row 2: reward '1,200' is ambiguous": CLEAN.replace("1200.5", '"1,200"').replace("-2.25", "2"),
    "row 2: more cells than the header": CLEAN.replace("1200.5", "1200,5"),
    "row 4: more cells than the header": CLEAN.replace("true", "true,,7"),
    "row 5: more cells than the header": "Title\n" + CLEAN.replace("true", "true, ,,7 "),
    "row 5: action is missing": CLEAN.replace("run,3", ",3"),
    "row 4: terminated 'maybe' is neither": CLEAN.replace("true", "maybe"),
    "row 4: a gap in the steps": CLEAN.replace("a,2", "a,3"),
    "row 4: step 1.5 is not a whole": CLEAN.replace("a,2", "a,1.5"),
    "row 6: this episode's step 0 is repeated from row 5": CLEAN + ROWS[3],
    "row 2: next_state is '1', but the episode's next step has state '01'": CLEAN.replace("5,01", "5,1"),
    "row 6: this step comes after its episode terminated": CLEAN + "a,3,NA,run,0,1,false",
    "a column 'done' but none named 'terminated'": CLEAN.replace("terminated", "done"),
    "row 2: a quoted cell is not closed": "\n".join([HEADER + ",note", ROWS[0] + ',"never closed', *ROWS[1:]]),
    "row 3: a quoted cell is not closed": CLEAN.replace("café", '"caf"é'),
    "row 4: a quoted cell is not closed": CLEAN.replace("a,2,NA,run", 'a,2,5" NA,"run'),
    "no column 'reward'": CLEAN.replace("reward", "gain"),
    "more than one column named 'state'": CLEAN.replace("terminated", "terminated,State"),
    "no rows below its header": HEADER,
    "is empty": "",
}


@pytest.mark.parametrize("message", FAULTS)
def test_a_fault_is_refused_with_its_row(saved, message):
    with pytest.raises(ValueError, match=message):
        tl.read_log(saved(FAULTS[message]))


@settings(max_examples=40, deadline=None)
@given(st.sampled_from(sources.SEPARATORS), st.lists(st.sampled_from(["", " ", '""', "x", '"x"', " x"]), max_size=4))
def test_no_cell_past_the_header_is_dropped(tmp_path_factory, separator, extra):
    rows = [["state", "action"], ["low", "wait"], ["high", "call", *extra], ["low", "mail"]]
    (path := tmp_path_factory.mktemp("extra") / "allowed.csv").write_text("\n".join(map(separator.join, rows)))
    if "x" in "".join(extra):
        with pytest.raises(ValueError, match="row 3: more cells"):
            tl.read_allowed(path)
    else:
        assert tl.read_allowed(path) == {"high": ["call"], "low": ["mail", "wait"]}


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("title", ["", "Title\r\n\r\n"])
def test_excels_encodings_need_no_option(saved, encoding, title):
    text = "\ufeff" * encoding.startswith("utf") + title + CLEAN.replace("run", "“run” €")
    assert tl.read_log(saved(text, encoding=encoding)).actions == ("café", "“run” €")
    with pytest.raises(ValueError, match=f"row {5 if title else 3}: reward is missing"):
        tl.read_log(saved(text.replace("-2.25", ""), encoding=encoding))


def test_the_only_accent_may_come_late(saved):
    path = saved("state,action\n" + "low,wait\n" * 200_000 + "low,café\n", encoding="cp1252")
    assert tl.read_allowed(path) == {"low": ["café", "wait"]}


def test_another_encoding_is_named_and_leaves_unicode_files_alone(saved):
    text = "state,action\nlow,待つ、\n"
    for encoding in "shift-jis", "utf-8", "utf-8-sig", "utf-16":
        assert tl.read_allowed(saved(text, encoding=encoding), encoding="shift-jis") == {"low": ["待つ、"]}
    with pytest.raises(ValueError, match="name its encoding"):
        tl.read_allowed(saved(text, encoding="shift-jis"))


@pytest.mark.parametrize("separator", [";", "\t", "|"])
@pytest.mark.parametrize("half, reward", [("0,5", 2000), ("0.5", 2)])
def test_other_columns_show_what_a_point_means(saved, separator, half, reward):
    rows = ["state action next_state probability reward", f"s a s {half} 2.000", f"s a s {half} 7"]
    assert tl.read_model(saved("\n".join(rows).replace(" ", separator))).reward.tolist() == [reward, 7]


def test_the_point_of_a_float_marks_no_thousands():
    frame = pd.DataFrame(dict(state="s", action="a", next_state="s", probability=["0,5", "0,5"], reward=[1.234, 2.345]))
    assert tl.read_model(frame).reward.tolist() == [1.234, 2.345]


@pytest.mark.parametrize("other, value", [("-inf", -np.inf), ("\N{MINUS SIGN}3", -3)])
def test_with_no_comma_in_sight_a_point_marks_decimals(saved, other, value):
    path = saved(f"state,action,next_state,probability,reward\ns,a,s,1/1,1.200\ns,b,s,100%,{other}")
    assert tl.read_model(path).reward.tolist() == [1.2, value]


MODEL = "state,action,next_state,probability,reward,{}\ndock,sell,dock,1,12,1\ndock,rent,dock,1,2,0\n"


@pytest.mark.parametrize("name", ["terminal", "is_done", "Dones", "terminations", "stage", "t", "is_allowed", "gamma"])
def test_a_column_that_means_something_is_not_dropped_from_a_model(saved, name):
    with pytest.raises(ValueError, match=f"has a column '{name}'"):
        tl.read_model(saved(MODEL.format(name)))


def test_such_a_column_counts_once_it_is_mapped_and_others_are_ignored(saved):
    assert tl.read_model(saved(MODEL.format("terminal")), {"terminated": "terminal"}).terminated.tolist() == [1, 0]
    assert not tl.read_model(saved(MODEL.format("vendor"))).terminated.any()
    assert episodes_of(tl.read_log(saved(CLEAN.replace("terminated", "terminated,done,time,gamma")))) == EPISODES


@pytest.mark.parametrize("name", ["forbidden", "is_legal", "action_mask", "step"])
def test_a_column_that_means_something_is_not_dropped_from_allowed_actions(saved, name):
    with pytest.raises(ValueError, match=f"has a column '{name}'"):
        tl.read_allowed(saved(f"state,action,{name}\nlow,wait,1\nlow,call,0\n"))


def one_step_columns(n, **changes):
    same = dict(step=0, state="s", action="a", reward=1, next_state="s", terminated=True)
    return dict(episode=list(range(n))) | {name: [value] * n for name, value in same.items()} | changes


@pytest.mark.parametrize("usual, rare", [(Decimal("0"), Decimal("0.6")), (0, 0.6), (Decimal("2.0"), "0.6")])
def test_no_sample_of_a_column_of_objects_decides_its_type(usual, rare):
    cells = pd.Series([usual, rare, rare, rare] * 1000, dtype=object)
    log = tl.read_log(pd.DataFrame(one_step_columns(4000, reward=cells, state=cells)))
    assert log.reward.tolist() == list(map(float, cells)) and log.states == (str(int(usual)), "0.6", "s")


def test_unused_columns_of_a_frame_may_hold_anything():
    frame = pd.DataFrame(one_step_columns(2, bin=pd.cut([1, 9], 2), z=[1j, 2j], month=pd.Period("2020-01")))
    assert tl.read_log(frame.set_axis([5, 5])).n_episodes == 2


@pytest.mark.parametrize("form", [pl.DataFrame, pl.LazyFrame])
def test_polars_needs_no_pyarrow(saved, form):  # the environment has none
    assert episodes_of(tl.read_log(form(pl.read_csv(saved(CLEAN), infer_schema=False)))) == EPISODES


def test_a_log_is_written_over_a_file_only_by_force(saved):
    log, path = tl.read_log(saved(CLEAN)), saved("mine")
    with pytest.raises(ValueError, match="exists"):
        write_log(log, path)
    assert path.read_text() == "mine" and list(path.parent.iterdir()) == [path]
    write_log(log, path, force=True)
    assert episodes_of(tl.read_log(path)) == EPISODES


def test_columns_are_mapped_by_name(saved):
    path = saved(CLEAN.replace("episode", "Patient ID").replace("terminated", "done"), name="Jo's log [1].csv")
    assert episodes_of(tl.read_log(path, {"episode": "Patient ID", "terminated": "done"})) == EPISODES
    with pytest.raises(ValueError, match="'patient' is not one of"):
        tl.read_log(path, {"patient": "episode"})


def test_frames_and_parquet_agree_with_text(saved, tmp_path):
    labels = dict.fromkeys(["state", "next_state"], str)
    frame = pd.read_csv(saved(CLEAN), dtype=labels, keep_default_na=False)
    before = frame.copy()
    duckdb.from_df(frame).write_parquet(str(tmp_path / "log.parquet"))
    assert episodes_of(tl.read_log(frame)) == episodes_of(tl.read_log(tmp_path / "log.parquet")) == EPISODES
    pd.testing.assert_frame_equal(frame, before)
    with pytest.raises(ValueError, match=r"row 1 \(counting from 0\): reward is missing"):
        tl.read_log(frame.assign(reward=[1, np.nan, 1, 1]))


def test_a_missing_last_state_does_not_turn_numbers_into_other_labels():
    columns = dict(episode=0, step=[0, 1], state=[3, 4], action=7, reward=1, next_state=[4, None], terminated=[0, 1])
    assert episodes_of(tl.read_log(pd.DataFrame(columns))) == [[("3", "7", 1, "4"), ("4", "7", 1, None)]]


@pytest.mark.parametrize("module, limit", [(table, "MAX_ROWS"), (table, "MAX_LABELS"), (sources, "MAX_BYTES")])
def test_input_past_a_limit_is_refused(saved, monkeypatch, module, limit):
    monkeypatch.setattr(module, limit, 2)
    with pytest.raises(ValueError, match="limit"):
        tl.read_log(saved(CLEAN))


@settings(max_examples=15)
@given(st.lists(st.text("aZ1 ,;'\"|\n=é", min_size=1).filter(lambda s: s == s.strip()), min_size=3, unique=True))
def test_any_labels_survive_writing_and_reading(tmp_path_factory, labels):
    log = tl.Log(tuple(labels), tuple(labels), [0, 2, 3], [0, 1, 2], [2, 1, 0], [0.1, -3, 1e-9], [1, 2, 0], [0, 1, 0])
    path = tmp_path_factory.mktemp("labels") / "log.csv"
    write_log(log, path)
    assert episodes_of(tl.read_log(path)) == episodes_of(log)


@pytest.mark.parametrize("name", ["Allowed", "is_allowed"])
def test_allowed_actions_respect_a_column_that_forbids(saved, name):
    path = saved(f"state,action,{name}\nlow,wait,yes\nlow,call,no\nhigh,call,no\n")
    assert tl.read_allowed(path) == {"high": [], "low": ["wait"]}


def test_the_example_files_hold_the_machine_task(request):
    folder, task = request.config.rootpath / "examples", machine()
    assert episodes_of(tl.read_log(folder / "machine-log.csv")) == episodes_of(task.sample(1000, seed=0))
    np.testing.assert_equal(vars(tl.read_model(folder / "machine.csv")), vars(task.model))


def test_a_log_made_by_hand_cannot_hold_a_stray_index():
    with pytest.raises(ValueError, match=r"action 1 is not in 0\.\.0"):
        tl.Log(("s",), ("a",), [0, 1], [0], [1], [0], [0], [True])
