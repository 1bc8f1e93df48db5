"""Read named, typed columns from a user's table. Logs, models, policies and allowed actions all come through here."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any, Literal

import duckdb
import numpy as np
from numpy.typing import NDArray

from thesislib.models.arguments import Flags, Floats
from thesislib.tables.header import Columns, Wanted, role_of
from thesislib.tables.labels import joint_label, sorted_labels, to_label
from thesislib.tables.sources import ENCODING, Origin, Source, open_source

MAX_ROWS = 50_000_000
MAX_LABELS = 1_000_000
FLAGS = {0: r"false|f|no|n|0([.,]0*)?", 1: r"true|t|yes|y|1([.,]0*)?"}
BLANK = -1
UNREAD = float(np.finfo(float).max)  # stands for a cell that the quick scan makes no number of
JOINT = "\x1f"  # between the parts of a cell that is made of several columns
SPACES = " \N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}"

# A key only tells rows apart, and text only loses its outer spaces. All columns of states share one numbering.
# A chance is a number, a fraction or a percentage. A payoff is a number, or infinite.
Kind = Literal["key", "text", "number", "chance", "payoff", "time", "flag", "state", "action"]
NUMBERS = ("number", "chance", "payoff")
WORDS = ("text", "flag", "state", "action")  # few enough to be read in Python, once for each spelling


@dataclass(frozen=True, eq=False)
class Table:
    """Columns as arrays, with states and actions numbered in sorted order.

    Empty rows are left out, and ``row`` holds the position in the source of each row that is kept.
    An empty ``next_state`` is -1, and no other cell is empty.
    """

    columns: dict[str, NDArray[Any]]
    states: tuple[str, ...]
    actions: tuple[str, ...]
    row: NDArray[np.int32]
    origin: Origin

    def error(self, index: int | np.integer[Any], problem: str) -> ValueError:
        """Return the error for a problem in one of the rows kept."""
        return self.origin.error(int(self.row[index]), problem)


def read_table(
    source: Source,
    kinds: Mapping[str, Kind],
    *,
    optional: Collection[str] = (),
    harmless: Collection[str] = (),
    columns: Columns | None = None,
    encoding: str = ENCODING,
) -> Table:
    """Read the columns named in ``kinds``. ``columns`` maps any of them to its name or names in the source, or to None.

    Any other column that plainly means something is refused, unless its meaning is listed as ``harmless``.

    >>> table = read_table("examples/machine.csv", {"state": "state", "reward": "number"}, harmless=["terminated"])
    >>> table.states, float(table.columns["reward"][0])
    (('broken', 'good', 'worn'), 10.0)
    """
    wanted = Wanted.of(kinds, columns or {}, optional, harmless)
    try:
        with open_source(source, wanted, encoding) as (connection, origin):
            return _Reader(connection, origin, kinds).read()
    except duckdb.Error as error:
        # DuckDB names the place, quotes any number of lines, gives the cause, and then lists its own options.
        lines = str(error).split("Possible")[0].split("  file =")[0].strip().splitlines()
        cause = "; ".join(dict.fromkeys([lines[0][:200], lines[-1][:200]]))
        raise ValueError(f"cannot read the table: {cause}") from error


class _Reader:
    """Two scans of the view: one collects the distinct labels, and one turns every cell into a number.

    To parse once and store the cells takes as long, and a third more memory.
    """

    def __init__(self, connection: duckdb.DuckDBPyConnection, origin: Origin, kinds: Mapping[str, Kind]) -> None:
        self.connection, self.origin, view = connection, origin, connection.table("source")
        self.types = dict(zip(view.columns, map(str, view.types)))
        self.kinds = {column: kind for column, kind in kinds.items() if column in self.types}

    def read(self) -> Table:
        spellings = self._spellings()
        arrays = dict(zip(self.kinds, self._fetch(*map(self._expression, self.kinds))))
        states, actions = self._renumber("state", spellings, arrays), self._renumber("action", spellings, arrays)
        for column in self._of_kind("flag"):
            arrays[column] = np.array(list(map(_flag, spellings[column])), np.int8)[arrays[column]]
        for column in self._of_kind("text"):
            cells = [cell.strip() or BLANK for cell in spellings[column]]
            arrays[column] = np.array(cells, dtype=object)[arrays[column]]

        blank = {column: np.isnan(a) if a.dtype == float else a == BLANK for column, a in arrays.items()}
        kept = ~np.logical_and.reduce(list(blank.values()))
        if not kept.any():
            raise ValueError(f"{self.origin.name} has no rows below its header")
        for column in arrays:
            if column != "next_state" and (missing := blank[column] & kept).any():
                raise self.origin.error(missing.argmax(), f"{column} is missing (remove any totals or notes)")
        for column in self._of_kind("flag"):
            self._refuse(column, arrays[column] > 1, "is neither true nor false; write true/false, yes/no or 1/0")
            arrays[column] = arrays[column] == 1
        if "time" in arrays:
            unread = abs(arrays["time"]) >= UNREAD
            self._refuse("time", unread, "is neither a number nor written like 2024-01-31 14:30:00")
        if any(UNREAD in arrays[column] for column in self._of_kind(*NUMBERS)):
            arrays |= self._formatted_numbers(kept)
        if not kept.all():
            for column in arrays:
                arrays[column] = arrays[column][kept]
        return Table(arrays, states, actions, np.flatnonzero(kept).astype(np.int32), self.origin)

    def _spellings(self) -> dict[str, list[str]]:
        """List each label column's distinct cells, and declare them as an enum that numbers them."""
        if not self.origin.text:  # these know their size without a scan
            self._check_rows(self._one("SELECT count(*) FROM source"))
        columns = self._of_kind(*WORDS)
        lists = ", ".join(f"list(DISTINCT {self._text(column)}) AS {column}" for column in columns)
        self.connection.execute(f"CREATE TABLE cells AS SELECT count(*) AS n, {lists} FROM source")
        self._check_rows(self._one("SELECT n FROM cells"))
        for column in columns:
            if (size := self._one(f"SELECT len({column}) FROM cells")) > MAX_LABELS:
                raise ValueError(f"{column} has {size:,} different values; the limit is {MAX_LABELS:,}. Bin them")
            self.connection.execute(f"CREATE TYPE {column}_cell AS ENUM (SELECT unnest({column}) FROM cells)")
        return {column: self._one(f"SELECT enum_range(NULL::{column}_cell)") for column in columns}

    def _check_rows(self, rows: int) -> None:
        if rows == 0:
            raise ValueError(f"{self.origin.name} has no rows below its header")
        if rows > MAX_ROWS:
            raise ValueError(f"{self.origin.name} has {rows:,} rows; the limit is {MAX_ROWS:,}")

    def _expression(self, column: str) -> str:
        """Return the SQL that makes a number of a cell. An empty one gives NaN among floats."""
        kind, text = self.kinds[column], self._text(column)
        if kind in WORDS:
            return f"enum_code(({text})::{column}_cell)"
        if kind == "key":
            parts = self._parts(column)
            # Outer spaces and the '.0' of a float mean nothing, but to take them off is slow.
            bare = " AND ".join(f"{p} >= '!' AND NOT suffix({p}, ' ') AND NOT suffix({p}, '.0')" for p in parts)
            given = ", ".join(parts)
            trimmed = ", ".join(rf"regexp_replace(trim({part}), '^(\d+)\.0$', '\1')" for part in parts)
            hashed = f"CASE WHEN {bare} THEN hash({given}) WHEN '' NOT IN ({trimmed}) THEN hash({trimmed}) END"
            return f"coalesce(({hashed} >> 1)::BIGINT, {BLANK})"
        if kind == "time":
            typed = self.types[column].startswith(("DATE", "TIME", "INTERVAL"))
            value = f"epoch({column})" if typed else _seconds(text)
        elif self.origin.may_have_decimal_commas:  # a point may mark thousands
            value = _plain_number(f"CASE WHEN NOT contains({column}, '.') THEN {column} END", kind)
        else:
            value = _plain_number(column, kind)
        return f"coalesce({value}, if(trim({text}) = '', 'nan', '{UNREAD}')::DOUBLE)"

    def _renumber(self, kind: str, spellings: dict[str, list[str]], arrays: dict[str, Any]) -> tuple[str, ...]:
        """Return the labels of one kind, and renumber its columns by them."""
        named = {column: list(map(_label, spellings[column])) for column in self._of_kind(kind)}
        labels = sorted_labels(set().union(*named.values()) - {""})
        number = {label: code for code, label in enumerate(labels)}
        for column, cells in named.items():
            arrays[column] = np.array([number.get(cell, BLANK) for cell in cells], np.int32)[arrays[column]]
        return labels

    def _formatted_numbers(self, kept: Flags) -> dict[str, Floats]:
        """Read numbers as people write them. Where both decimal marks fit a column, the other columns decide."""
        columns, readings = self._of_kind(*NUMBERS), {}
        expressions = [_formatted_number(column, self.kinds[column], mark) for column in columns for mark in ".,"]
        fetched = iter(self._fetch(*expressions))
        for column in columns:
            both = {mark: next(fetched) for mark in ".,"}
            if self.types[column].startswith(("FLOAT", "DOUBLE", "DECIMAL")):  # such a point marks no thousands
                del both[","]
            faults = {mark: kept & np.isnan(values) for mark, values in both.items()}
            fewest = min(faults.values(), key=np.count_nonzero)
            self._refuse(column, fewest, "is not a finite number, written like -1234.5 throughout")
            readings[column] = {mark: values for mark, values in both.items() if not faults[mark].any()}
        shown = {mark for fits in readings.values() if len(fits) == 1 for mark in fits}
        commas_in_sight = "," in shown or self.origin.may_have_decimal_commas  # if not, 1.200 is no thousand
        numbers = {}
        for column, fits in readings.items():
            if len(fits) == 2 and len(shown) == 1:
                fits = {mark: fits[mark] for mark in shown}
            if len(fits) == 2 and (commas_in_sight or np.any(abs(fits["."]) > abs(fits[","]))):  # the last finds 1,200
                problem = "is ambiguous: its mark may stand for decimals or thousands; add a decimal place, or drop it"
                self._refuse(column, kept & (fits["."] != fits[","]), problem)
            numbers[column] = next(iter(fits.values()))
        return numbers

    def _refuse(self, column: str, faulty: Flags, problem: str) -> None:
        if faulty.any():
            cell = self._one(f"SELECT {column}::VARCHAR FROM source LIMIT 1 OFFSET {faulty.argmax()}")
            raise self.origin.error(faulty.argmax(), f"{column} {cell[:40]!r} {problem}")

    def _of_kind(self, *kinds: str) -> list[str]:
        return [column for column, kind in self.kinds.items() if kind in kinds]

    def _parts(self, role: str) -> list[str]:
        """Return the SQL that gives each of a role's columns as text, with nothing for a missing value."""
        parts = [column for column in self.types if role_of(column) == role]
        cells = [f"nullif({part}, 'nan')" if self.types[part] in ("FLOAT", "DOUBLE") else part for part in parts]
        return [f"coalesce({cell}::VARCHAR, '')" for cell in cells]

    def _text(self, role: str) -> str:
        return f" || '{JOINT}' || ".join(self._parts(role))

    def _fetch(self, *expressions: str) -> list[Any]:
        selected = ", ".join(f"{expression} AS fetched{i}" for i, expression in enumerate(expressions))
        return list(self.connection.sql(f"SELECT {selected} FROM source").fetchnumpy().values())

    def _one(self, query: str) -> Any:
        return self.connection.sql(query).fetchall()[0][0]


def _label(cell: str) -> str:
    return joint_label(cell.split(JOINT)) if JOINT in cell else to_label(cell)


def _flag(cell: str) -> int:
    label = to_label(cell).lower()
    return next((flag for flag, words in FLAGS.items() if re.fullmatch(words, label)), 2 if label else BLANK)


def _seconds(text: str) -> str:
    """Return the SQL that reads a number, or a date with its year first. 01/02/24 could be any of three days."""
    local = f"try_cast(CASE WHEN strlen({text}) = 7 THEN {text} || '-01' ELSE {text} END AS TIMESTAMP)"
    bare = rf"regexp_full_match({text}, ' *[\d/-]+([ T]+[\d:.]+)?Z? *')"  # the quick cast drops an offset, or a PM
    whole = rf"regexp_replace({text}, '([ T]\d+:\d+)([-+])', '\1:00\2')"  # DuckDB 1.4 needs seconds before an offset
    zoned = f"coalesce(try_cast({text} AS TIMESTAMPTZ), try_cast({whole} AS TIMESTAMPTZ))"
    moment = f"CASE WHEN {bare} THEN epoch({local}) ELSE epoch({zoned}) END"
    dated = rf"regexp_matches({text}, '^ *\d{{4}}[-/]')"
    return f"CASE WHEN {dated} THEN {moment} ELSE try_cast({text} AS DOUBLE) END"


def _plain_number(cell: str, kind: Kind) -> str:
    """Return the SQL that reads a finite number as programs write it, a chance as a fraction, or an infinite payoff."""
    text, number = f"{cell}::VARCHAR", f"try_cast({cell} AS DOUBLE)"
    cases = f"WHEN isfinite({number}) THEN {number}"
    if kind == "chance":
        quotient = f"split_part({text}, '/', 1)::DOUBLE / split_part({text}, '/', 2)::DOUBLE"
        cases += rf" WHEN regexp_full_match({text}, ' *\d+ */ *0*[1-9]\d* *') THEN {quotient}"
    if kind == "payoff":
        for sign, value in ("[+]?", "inf"), ("[-\N{MINUS SIGN}]", "-inf"):
            cases += f" WHEN regexp_full_match(trim({text}), '(?i){sign}(inf|infinity|\N{INFINITY})') THEN '{value}'"
    return f"CASE {cases} END"


def _formatted_number(column: str, kind: Kind, mark: str) -> str:
    """Return the SQL that also reads thousands and percentages, under one decimal mark, or gives NaN.

    DuckDB's own ``thousands`` option drops the mark wherever it stands, so it reads 1,5 as 15.
    """
    text, other = f"{column}::VARCHAR", "," if mark == "." else "."
    plain = column if mark == "." else f"CASE WHEN NOT contains({text}, '.') THEN replace({text}, ',', '.') END"
    tidy, gap = f"replace(trim({text}), '\N{MINUS SIGN}', '-')", f"[{other}{SPACES}]"
    form = rf"[-+]?(\d*|[1-9]\d?\d?({gap}\d\d\d)+)([{mark}]\d*)?([eE][-+]?\d+)?"
    number = _plain_number(f"replace(regexp_replace({tidy}, '{gap}|%', '', 'g'), ',', '.')", "number")
    cases = f"WHEN regexp_full_match({tidy}, '{form}') THEN {number}"
    if kind == "chance":
        cases += f" WHEN regexp_full_match({tidy}, '{form}[{SPACES}]?%') THEN {number} / 100"
    return f"coalesce({_plain_number(plain, kind)}, CASE {cases} END, 'nan')"
