"""Audit the compiled proofs, and store the record of what Coq checked. Nothing is compiled."""

import argparse
import sys
from pathlib import Path

from thesislib.coq.audit import audit
from thesislib.coq.kernel import recheck
from thesislib.coq.project import AuditError, Project
from thesislib.coq.record import path_of, read_records, write_record


def store(root: Path, labels: list[str]) -> None:
    """Write the records of some labels, or of all, and print the files that changed."""
    fresh, stored = audit(Project(root), labels or None), read_records(root)
    for name, record in fresh.items():
        if record != stored.get(name):
            write_record(root, name, record)
            print(path_of(root, name))
    for name in [] if labels else stored.keys() - fresh.keys():
        path_of(root, name).unlink()
        print(path_of(root, name))


def check(root: Path) -> None:
    """Fail unless the stored record is what Coq says now, and its separate checker agrees."""
    project = Project(root)
    fresh, stored = audit(project), read_records(root)
    if differing := sorted(name for name in fresh.keys() | stored.keys() if fresh.get(name) != stored.get(name)):
        raise AuditError(f"the record of {', '.join(differing)} is not what Coq says now; run `make record`")
    recheck(project)
    print(f"Coq proves {sum('proved' in record for record in fresh.values())} statements, as recorded.")


def main() -> None:
    """Run the command."""
    parser = argparse.ArgumentParser(prog="python -m thesislib.coq", description=__doc__)
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument("labels", nargs="*", default=[], help="such as shi-thm-8; all, if none is given")
    choice.add_argument("--check", action="store_true", help="store nothing: compare the record, and run coqchk")
    parser.add_argument("--root", type=Path, default=Path("proofs"), help="the folder of _CoqProject")
    options = parser.parse_args()
    try:
        if options.check:
            check(options.root)
        else:
            store(options.root, [label.replace("_", "-") for label in options.labels])
    except (AuditError, FileNotFoundError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
