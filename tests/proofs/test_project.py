"""The real project, as far as it can be checked without Coq."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

from thesislib.coq.excerpts import LINK
from thesislib.coq.project import listed
from thesislib.coq.record import read_records

ROOT = Path(__file__).parents[2]
PROOFS = ROOT / "proofs"


def test_each_tracked_file_is_listed_or_is_run_by_a_test():
    tracked = subprocess.run(["git", "ls-files", "*.v"], cwd=PROOFS, capture_output=True, text=True).stdout.split()
    tests = "".join(path.read_text() for path in Path(__file__).parent.glob("*.py"))
    tied = [f"Tie/{name}.v" for name in ["Harness", *re.findall(r'tie\("(\w+)"\)', tests)]]
    assert set(tracked) <= {*listed(PROOFS), *tied}


def test_each_name_in_the_record_leads_to_a_definition():
    records = read_records(PROOFS)
    defined = {
        name for record in records.values() for part in record.get("parts", []) for name in part.get("defines", [])
    }
    excerpts = [part for record in records.values() for part in record.get("parts", [])]
    excerpts += [
        record[role]["statement"] for record in records.values() for role in record.keys() & {"proved", "refuted"}
    ]
    linked = {name for excerpt in excerpts for line in excerpt.get("code", []) for _, name in LINK.findall(line)}
    assert linked and linked <= defined


@pytest.mark.parametrize(("ci", "status"), [("", 0), ("true", 2)])
def test_without_coq_a_reader_is_told_how_to_get_it_and_ci_fails(tmp_path, ci, status):
    make = [shutil.which("make"), "-f", ROOT / "Makefile", "proofs"]
    done = subprocess.run(make, cwd=tmp_path, env={"PATH": str(tmp_path), "CI": ci}, capture_output=True, text=True)
    assert done.returncode == status and "apt-get install coq" in done.stdout
