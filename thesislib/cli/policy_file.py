"""Policies as CSV files that are safe to open in a spreadsheet."""

import csv
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from thesislib.tables.allowed import ALLOWED_COLUMNS
from thesislib.tables.header import MEANINGS
from thesislib.tables.sources import ENCODING
from thesislib.tables.table import Kind, read_table
from thesislib.tables.writing import whole_file

# What a spreadsheet would run as a formula. A plain negative number is harmless. A label that starts with the
# apostrophe gets another, so that reading can always take one off.
FORMULA = re.compile(r"[=+@'＝＋－＠]|-(?!\d+(\.\d+)?\Z)")


def check_destination(path: Path, inputs: Iterable[str | None], force: bool) -> None:
    """Refuse, before any work is done, to write over an input or, without ``force``, over anything."""
    if not path.parent.is_dir() or path.is_dir():
        raise ValueError(f"--policy {path} must name a file in a folder that exists")
    if path.exists():
        files = [Path(name).expanduser() for name in inputs if name]
        if any(file.exists() and path.samefile(file) for file in files):
            raise ValueError(f"--policy {path} is also an input; choose another name")
        if not force:
            raise ValueError(f"--policy {path} exists; pass --force to replace it")


def write_policy(path: Path, header: Sequence[str], rows: Iterable[Sequence[Any]], force: bool = False) -> None:
    """Write the rows, with an apostrophe before any label that would run as a formula."""
    # Without the byte-order mark, Excel garbles accents.
    with whole_file(path, force) as draft, draft.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)  # quotes hold even where the separator is ";"
        writer.writerow(header)
        writer.writerows([f"'{v}" if isinstance(v, str) and FORMULA.match(v) else v for v in row] for row in rows)


def read_policy(path: str, encoding: str = ENCODING) -> dict[str, str]:
    """Read one action for each state, and undo the apostrophes of :func:`write_policy`."""
    kinds: dict[str, Kind] = {**ALLOWED_COLUMNS, "probability": "number"}
    harmless = set(MEANINGS) - {"allowed"}  # steps that disagree give a state two actions
    table = read_table(path, kinds, optional=["allowed", "probability"], harmless=harmless, encoding=encoding)
    chances = np.ones(len(table.row)) * table.columns.get("probability", 1) * table.columns.get("allowed", 1)
    policy: dict[str, str] = {}
    for i in np.flatnonzero(chances):
        state, action = table.states[table.columns["state"][i]], table.actions[table.columns["action"][i]]
        if chances[i] != 1 or policy.setdefault(state, action) != action:
            raise table.error(i, f"state {state!r} must have one action, the same at every step and not randomised")
    if idle := set(table.states) - set(policy):
        raise ValueError(f"{path} gives state {min(idle)!r} no action")
    return {_unguarded(state): _unguarded(action) for state, action in policy.items()}


def _unguarded(label: str) -> str:
    return label[1:] if label.startswith("'") and FORMULA.match(label[1:]) else label
