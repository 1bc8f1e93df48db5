"""Policies as CSV files that are safe to open in a spreadsheet."""

import csv
import re
from collections.abc import Iterable, Sequence
from os import PathLike
from typing import Any

import numpy as np

from thesislib.tables.allowed import ALLOWED_COLUMNS
from thesislib.tables.header import MEANINGS
from thesislib.tables.sources import Source
from thesislib.tables.table import Kind, read_table
from thesislib.tables.writing import whole_file

# What a spreadsheet would run as a formula. A plain negative number is harmless. A label that starts with the
# apostrophe gets another, so that reading can always take one off.
FORMULA = re.compile(r"[=+@'＝＋－＠]|-(?!\d+(\.\d+)?\Z)")
NOTES = ("fallback", "learned_from")  # about the whole policy, and repeated in each row


def write_rows(
    path: str | PathLike[str], header: Sequence[str], rows: Iterable[Sequence[Any]], force: bool = False
) -> None:
    """Write the rows, with an apostrophe before any label that would run as a formula."""
    # Without the byte-order mark, Excel garbles accents.
    with whole_file(path, force) as draft, draft.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)  # quotes hold even where the separator is ";"
        writer.writerow(header)
        writer.writerows([f"'{v}" if isinstance(v, str) and FORMULA.match(v) else v for v in row] for row in rows)


def read_choices(source: Source, encoding: str) -> tuple[dict[str, dict[str, float]], dict[str, Any]]:
    """Read each state's actions with their probabilities, and the ``NOTES`` that the table has."""
    kinds: dict[str, Kind] = {**ALLOWED_COLUMNS, "probability": "number", **dict.fromkeys(NOTES, "action")}
    harmless = set(MEANINGS) - {"allowed"}  # steps that disagree give a state two actions
    optional = ["allowed", "probability", *NOTES]
    # Version 0.1.0 told 250 from 250.0, and its policy files must open whole.
    table = read_table(source, kinds, optional=optional, harmless=harmless, encoding=encoding, keep_twins=True)
    states, actions = list(map(_unguarded, table.states)), list(map(_unguarded, table.actions))
    chances = np.ones(len(table.row)) * table.columns.get("probability", 1) * table.columns.get("allowed", 1)
    choices: dict[str, dict[str, float]] = {state: {} for state in states}
    for i in np.flatnonzero(chances):
        state, action = states[table.columns["state"][i]], actions[table.columns["action"][i]]
        choice = choices[state]
        if choice.setdefault(action, float(chances[i])) != chances[i] or (len(choice) > 1 and chances[i] == 1):
            problem = "must have one action, or a column 'probability' that sums to 1, and be the same at every step"
            raise table.error(i, f"state {state!r} {problem}")
    if idle := [state for state in states if not choices[state]]:
        raise ValueError(f"{table.origin.name} gives state {idle[0]!r} no action")
    notes = {name: table.columns[name] for name in NOTES if name in table.columns}
    for name, cells in notes.items():
        if (differs := cells != cells[0]).any():
            raise table.error(differs.argmax(), f"{name} must be the same in every row")
    return choices, {name: actions[cells[0]] for name, cells in notes.items()}


def _unguarded(label: str) -> str:
    return label[1:] if label.startswith("'") and FORMULA.match(label[1:]) else label
