import csv
import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import thesislib as tl
from thesislib.cli.main import main
from thesislib.tables.writing import write_rows

CERTIFY = "certify machine-log.csv --gamma 0.9 --returns -20 100 --order any"
ESTIMATE = "estimate machine-log.csv --gamma 0.9"
SOLVE = "solve machine.csv --gamma 0.9"
BEST = {"broken": "scrap", "good": "run", "worn": "service"}


@pytest.fixture(autouse=True)
def examples(request, tmp_path, monkeypatch):
    shutil.copytree(request.config.rootpath / "examples", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def answer(capsys):
    def run(command):
        assert main([*command.split(), "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    return run


def test_json_has_the_fields_and_values_of_python(answer):
    fields = answer(CERTIFY)
    result = tl.certify("machine-log.csv", gamma=0.9, returns=(-20, 100), order="any", seed=fields["seed"])
    assert fields == vars(result) | {"returns": [-20, 100]} == answer(f"{CERTIFY} --seed {result.seed}")
    assert len({answer(CERTIFY)["seed"] for _ in range(3)}) > 1


def test_gain_answers_as_python_does_and_its_policy_loads_back(answer):
    command = CERTIFY.replace("certify", "gain") + " --rounds 8 --allowed machine-allowed.csv"
    fields, allowed = answer(f"{command} --policy new.csv"), tl.read_allowed("machine-allowed.csv")
    settings = dict(gamma=0.9, returns=(-20, 100), order="any", rounds=8, allowed=allowed, seed=fields["seed"])
    result = tl.certify_gain("machine-log.csv", **settings)
    assert fields == vars(result) | {"returns": [-20, 100]}
    assert tl.read_policy("new.csv") == result.policy


def test_certify_takes_a_horizon_and_allowed_actions(answer):
    fields = answer(f"{CERTIFY} --seed 0 --horizon 2 --allowed machine-allowed.csv")
    best = tl.solve(tl.read_model("machine.csv").mdp(0.9, horizon=2)).value[0, 1]
    assert fields["horizon"] == 2 and fields["forbidden_rows"] > 0 and 0.8 * best < fields["lower"] <= best


def test_solve_values_obey_the_model(answer):
    fields = answer(SOLVE)
    v = fields["value"]
    assert fields["policy"] == BEST and v["broken"] == pytest.approx(-20)
    assert v["good"] == pytest.approx(10 + 0.9 * (0.6 * v["good"] + 0.35 * v["worn"] + 0.05 * v["broken"]))
    robust = answer(f"{SOLVE} --ball KL 0.1")["value"]
    assert robust["good"] < v["good"] - 1 and robust["broken"] == pytest.approx(-20)


def test_solve_with_a_horizon_gives_a_policy_for_each_step(answer):
    assert answer("solve machine.csv --horizon 3")["policy"] == [BEST, BEST, BEST | {"worn": "run"}]


def test_json_has_every_row_of_the_librarys_values(answer):
    values = tl.solve(tl.read_model("machine.csv").mdp(horizon=3)).value
    rows = answer("solve machine.csv --horizon 3")["value"]
    assert [row["broken"] for row in rows] == values[:, 0].tolist() and rows[3] == dict.fromkeys(BEST, 0)


def test_a_tv_ball_moves_mass_to_the_worst_state(answer):
    Path("stay.csv").write_text("state,action,next_state,probability,reward\nup,a,up,1,1\ndown,a,down,1,0\n")
    assert answer("solve stay.csv --gamma 0.9 --ball tv 0.1")["value"]["up"] == pytest.approx(1 / (1 - 0.81))


def test_a_written_policy_can_be_certified(answer):
    answer(f"{SOLVE} --policy best.csv")
    fields = answer(f"{CERTIFY} --seed 0 --candidate best.csv")
    assert fields["policy"] == BEST and fields["improved"] and fields["candidates"][0]["name"] == "best.csv"


@pytest.mark.parametrize("encoding", ["latin-1", "utf-16"])
def test_a_written_policy_serves_a_log_in_another_encoding(answer, encoding):
    Path("log.csv").write_text(Path("machine-log.csv").read_text().replace("worn", "usé"), encoding)
    command = f"{CERTIFY.replace('machine-log', 'log')} --seed 0 --encoding {encoding}"
    policy = answer(f"{command} --policy best.csv")["policy"]
    Path("log.csv").write_text(Path("log.csv").read_text(encoding).replace(",10.0,", ",9.0,"), encoding)
    assert answer(f"{command} --candidate best.csv")["policy"] == policy and policy["usé"] == "service"


def test_labels_in_a_policy_file_never_run_as_formulas():
    policy = {"=1+1": "@SUM(A1)", "-2": "+x", "-2+3": "'quoted", "a;=b": "é"}
    write_rows(Path("policy.csv"), ["state", "action"], policy.items())
    rows = list(csv.reader(Path("policy.csv").read_text("utf-8-sig").splitlines()))
    assert rows[1:] == [["'=1+1", "'@SUM(A1)"], ["-2", "'+x"], ["'-2+3", "''quoted"], ["a;=b", "é"]]
    assert tl.read_policy("policy.csv") == policy


@pytest.mark.parametrize(
    "command, cause",
    [
        (CERTIFY.replace("machine-log", "absent"), "absent.csv is not a file"),
        (CERTIFY.replace("100", "50"), "machine-log.csv, row"),
        (CERTIFY.replace("machine-log", "machine"), "no column 'episode'"),
        (f"{CERTIFY} --policy machine.csv", "pass --force"),
        (f"{CERTIFY} --policy machine-log.csv --force", "also an input"),
        (f"{CERTIFY} --report machine.csv", "pass --force"),
        (f"{CERTIFY} --report new --policy new", "different files"),
        (f"{ESTIMATE} --policy new.csv", "or --learn"),
        ("solve machine.csv", "give gamma"),
        ("estimate never-read.csv", "give gamma"),
        (f"{SOLVE} --ball l2 0.1", "tv, tv-listed, chi2, kl"),
        (f"{SOLVE} --ball kl -1", "sigma must be"),
        (f"{SOLVE} --ball kl radii.csv", "neither a file nor"),
        ("solve never-read.csv --gamma 0.9 --policy new.xlsx", "end its name in .csv"),
        ("solve machine.csv --horizon 100000000", "limit"),
    ],
)
def test_an_error_is_one_line_and_changes_no_file(capsys, command, cause):
    before = {path: path.read_bytes() for path in Path().iterdir() if path.is_file()}
    assert main(command.split()) == 1
    out, err = capsys.readouterr()
    assert out == "" and err.count("\n") == 1 and cause in err
    assert before == {path: path.read_bytes() for path in Path().iterdir() if path.is_file()}


def test_an_endless_reward_is_named_in_the_users_labels(capsys):
    Path("loop.csv").write_text("state,action,next_state,probability,reward\nhome,rest,home,1,1\n")
    assert main(["solve", "loop.csv", "--gamma", "1"]) == 1
    assert "'home'" in capsys.readouterr().err


def test_progress_goes_to_standard_error(capsys):
    assert main([*CERTIFY.split(), "--seed", "0", "--progress"]) == 0
    out, err = capsys.readouterr()
    assert out.startswith("Certified improvement") and "replaying" in err


def test_the_installed_command_asks_for_the_order():
    command = shutil.which("thesislib", path=Path(sys.executable).parent)
    done = subprocess.run([command, *CERTIFY.split()[:-2]], capture_output=True, text=True)
    assert done.returncode == 2 and done.stderr.count("\n") == 1 and "--order" in done.stderr


@pytest.mark.parametrize("option", ["", "--learn", "--candidate machine-policy.csv"])
def test_estimate_answers_as_python_does(answer, option):
    policy = {"": None, "--learn": "learn"}.get(option, tl.read_policy("machine-policy.csv"))
    expected = tl.estimate("machine-log.csv", policy, gamma=0.9, horizon=5)
    assert answer(f"{ESTIMATE} --horizon 5 {option}") == json.loads(json.dumps(expected, default=vars))


def test_a_saved_policy_remembers_the_log_that_trained_it(answer, capsys):
    answer(f"{CERTIFY} --seed 0 --policy best.csv")
    assert tl.read_policy("best.csv").action("new") == "run"
    assert main(f"{ESTIMATE} --candidate best.csv".split()) == 1 and "learned from this log" in capsys.readouterr().err


def test_the_report_is_pythons_page(answer):
    fields = answer(f"{CERTIFY} --seed 0 --report page.html")
    result = tl.certify("machine-log.csv", gamma=0.9, returns=(-20, 100), order="any", seed=0)
    tl.review("machine-log.csv", result).save("same.html")
    assert Path("page.html").read_bytes() == Path("same.html").read_bytes()
    assert fields["review"]["departures"][0]["state"] == "worn"


def test_columns_may_be_joined_or_declared_absent(answer):
    Path("flat.csv").write_text("tier,wear,action,reward,day\n" + "a,1,go,1,Mon\na,1,go,3,Mon\n" * 10)
    fields = answer("estimate flat.csv --gamma 1 --terminated always --column state=tier --column state=wear --learn")
    assert fields["policy"] == {"('a', 1)": "go"}
    Path("flat.csv").write_text("state,action,reward,terminated,day\n" + "a,go,1,no,Mon\na,go,3,yes,Mon\n" * 10)
    assert answer("estimate flat.csv --gamma 1 --column episode= --column step=")["value"] == pytest.approx(4)
