"""Model tables as people write them. Each answer is worked by hand."""

import json

import pandas as pd
import pytest

import thesislib as tl
from thesislib.cli.main import main

HEADER = "state,action,next_state,probability,reward"
FILES = {
    "wear": f"{HEADER}\nsound,use,worn,1,5\nsound,rest,sound,1,1\nworn,use,worn,1,2",
    "salvage": "state,value\nsound,30\nworn,4",
    "push": f"{HEADER},radius\nlow,push,high,0.5,6,0.25\nlow,push,low,0.5,0,0.25\n"
    "low,idle,low,1,2,0\nhigh,idle,low,1,4,0",
    "cure": f"{HEADER},terminated\nill,treat,cured,0.5,1,true\nill,treat,lost,0.5,0,true",
    "offers": f"step,{HEADER}\n1,shop,launch,shop,1,9\n2,shop,list,sold,1,4",
    "resale": "state,value\nsold,100",
    "ages": f"step,{HEADER},terminated\n0,well,wait,well,.75,4,0\n0,well,wait,gone,.25,4,1\n"
    "1,well,wait,well,.5,2,0\n1,well,wait,gone,.5,2,1",
    "fractions": f"{HEADER},terminated\nturn,roll,turn,2/7,5,no\nturn,roll,out, 5 / 7,5,yes",
    "percent": f"{HEADER},terminated\nturn,roll,turn,37.5%,5,no\nturn,roll,out,62.5%,5,yes",
    "commas": f"{HEADER},terminated".replace(",", ";") + "\nturn;roll;turn;37,5 %;2,5;no\nturn;roll;out;0,625;2,5;yes",
    "thirds": f"{HEADER},terminated\ns,a,s,0.333,1,0\ns,a,s,0.333,1,0\ns,a,s,0.333,1,1",
    "tail": f"{HEADER}" + "".join(f"\ns,a,s,{p},1" for p in ("0.499", "0.500", "0.000")),
    "barred": f"{HEADER}\ns,a,s,1,-1\ns,b,nowhere,0,-Inf",
    "costs": "state,action,next_state,probability,Costs\ns,a,s,1,3\ns,b,s,1,2\ns,c,s,1,inf",
    "both": f"{HEADER},cost\ns,a,s,1,3,high",
    "door": f"{HEADER}\nopen,fast,shut,1,3\nopen,slow,open,0.5,2\nopen,slow,shut,0.5,2\n"
    "shut,fast,shut,1,0\nshut,slow,shut,1,0",
    "mixture": "state,action,probability\nopen,fast,0.5\nopen,slow,0.5",
    "lazy": "state,action\nsound,rest\nworn,rest",
    "gap": f"step,{HEADER}\n0,s,a,s,1,1\n2,s,a,s,1,1",
    "stranded": f"step,{HEADER}\n0,s,a,s,1,1\n1,t,a,s,1,1",
    "endless": f"{HEADER}\ns,a,s,1,inf",
    "zero": f"{HEADER}\ns,a,s,1/0,1",
}


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        (tmp_path / f"{name}.csv").write_text(text)


@pytest.mark.parametrize(
    ("command", "values"),
    [
        ("wear.csv --horizon 2 --final salvage.csv", dict(sound=32, worn=8)),
        ("push.csv --gamma 0.5 --ball tv-listed 0.25", dict(low=4, high=6)),
        ("push.csv --gamma 0.5 --ball tv-listed push.csv", dict(low=4, high=6)),
        ("cure.csv --gamma 1 --ball chi2 0.04", dict(ill=0.4)),
        ("offers.csv", dict(shop=13)),
        ("offers.csv --final resale.csv", dict(shop=113)),
        ("ages.csv --horizon 2", dict(well=5.5)),
        ("ages.csv --ball tv-listed 0.25", dict(well=5)),
        ("fractions.csv --gamma 1", dict(turn=7)),
        ("percent.csv --gamma 1", dict(turn=8)),
        ("commas.csv --gamma 1", dict(turn=4)),
        ("thirds.csv --gamma 1", dict(s=3)),
        ("tail.csv --gamma 0.5", dict(s=2)),
        ("barred.csv --gamma 0.5", dict(s=-2)),
        ("costs.csv --gamma 0.5", dict(s=4)),
        ("wear.csv --gamma 0.5 --column cost=reward", dict(sound=2, worn=4)),
        ("both.csv --gamma 0.5", dict(s=6)),
        ("door.csv --gamma 1 --candidate mixture.csv", dict(open=10 / 3, shut=0)),
    ],
)
def test_the_value(command, values, capsys):
    assert main(["solve", *command.split()]) == 0
    assert ("rescaled" in capsys.readouterr().out) == command.startswith(("thirds", "tail"))
    assert main(["solve", *command.split(), "--json"]) == 0
    found = json.loads(capsys.readouterr().out)["value"]
    assert (found[0] if isinstance(found, list) else found) == pytest.approx(values)


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("gap.csv", "step is 2"),
        ("stranded.csv", "'s' has no rows of its own at the next step"),
        ("offers.csv --horizon 3", "the table has 2 steps"),
        ("wear.csv --horizon 2 --final resale.csv", "'sold', which the model does not have"),
        ("wear.csv --gamma 0.5 --candidate lazy.csv", "action 'rest' in state 'worn', where it is not allowed"),
        ("wear.csv --horizon 2 --final salvage.csv --policy salvage.csv --force", "also an input"),
        ("endless.csv --gamma 0.5", "or -inf to bar"),
        ("zero.csv --gamma 0.5", "'1/0' is not a finite number"),
        ("salvage.csv --gamma 0.5", "no column 'action'"),
    ],
)
def test_the_refusal(command, cause, capsys):
    assert main(["solve", *command.split()]) == 1
    assert cause in capsys.readouterr().err


def test_python_answers_alike():
    door = tl.read_model("door.csv")
    assert door.evaluate({"open": "fast"}, gamma=1) == dict(open=3, shut=0)
    assert door.evaluate(tl.read_policy("mixture.csv"), gamma=1)["open"] == pytest.approx(10 / 3)
    assert tl.evaluate(door.mdp(1), [[0.5, 0.5], [0, 0]])[0] == pytest.approx(10 / 3)
    assert tl.solve(tl.read_model("wear.csv").mdp(horizon=2, final="salvage.csv")).value[0].tolist() == [32, 8]
    assert tl.solve(tl.read_model(pd.read_csv("costs.csv")).mdp(0.5)).value.tolist() == [4]
    with pytest.raises(ValueError, match="no action for state 'open'"):
        door.evaluate({"shut": "fast"}, gamma=1)
