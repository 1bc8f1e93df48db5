"""Read named, typed columns from a user's table. Logs, models and lists of allowed actions all come through here."""

import re
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any, Literal

import duckdb
import numpy as np
from numpy.typing import NDArray

from thesislib.tables.header import Columns, Wanted
from thesislib.tables.labels import WHOLE_AS_FLOAT, joint_label, sorted_labels, to_label
from thesislib.tables.sources import ENCODING, JOINT, OVERFLOW, Origin, Source, TextOrigin, as_cell, open_source

MAX_ROWS = 50_000_000
MAX_LABELS = 1_000_000
FLAGS = {0: r"false|f|no|n|0([.,]0*)?", 1: r"true|t|yes|y|1([.,]0*)?"}
SIGNS = (("-", "'-1'"), ("[+]?", "'1'"))
BLANK = -1

# A key only tells rows apart. The other two kinds of label each have one numbering, which their columns share.
# A chance is a number, a fraction or a percentage. A payoff is a number, or infinite.
Kind = Literal["key", "number", "chance", "payoff", "time", "flag", "state", "action"]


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
    unused: tuple[str, ...]  # the names of the other columns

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
    keep_twins: bool = False,
) -> Table:
    """Read the columns named in ``kinds``. ``columns`` maps any of them to its name or names in the source, or to None.

    Any other column that plainly means something is refused, unless its meaning is listed as ``harmless``.
    With ``keep_twins``, ``250.0`` stays apart from ``250`` if both occur, unless the table has probabilities.

    >>> table = read_table("examples/machine.csv", {"state": "state", "reward": "number"}, harmless=["terminated"])
    >>> table.states, float(table.columns["reward"][0])
    (('broken', 'good', 'worn'), 10.0)
    """
    wanted = Wanted.of(kinds, columns or {}, optional, harmless)
    try:
        with open_source(source, wanted, encoding) as (connection, origin):
            used = wanted.locate(origin.name, origin.header).values()
            unused = tuple(str(name) for i, name in enumerate(origin.header) if i not in used)
            return _Reader(connection, origin, kinds).read(unused, keep_twins)
    except duckdb.Error as error:
        # DuckDB names the place, quotes any number of lines, gives the cause, and then lists its own options.
        lines = str(error).split("Possible")[0].split("  file =")[0].strip().splitlines()
        cause = "; ".join(dict.fromkeys([lines[0][:200], lines[-1][:200]]))
        raise ValueError(f"cannot read the table: {cause}") from error


def _with_mark(cell: str, decimal: str, thousands: str) -> str:
    """Return the SQL that reads a cell with the given marks, or gives NaN."""
    gap = f"[{thousands} \N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}]"
    number = rf"[-+]?(\d*|[1-9]\d?\d?({gap}\d\d\d)+)([{decimal}]\d*)?([eE][-+]?\d+)?"
    tidy = f"replace(trim({cell}), '\N{MINUS SIGN}', '-')"
    plain = f"try_cast(replace(regexp_replace({tidy}, '{gap}', '', 'g'), ',', '.') AS DOUBLE)"
    quick = f"CASE WHEN NOT contains({cell}, '{thousands}') THEN try_cast(replace({cell}, ',', '.') AS DOUBLE) END"
    return f"coalesce({quick}, CASE WHEN regexp_full_match({tidy}, '{number}') THEN {plain} END, 'nan')"


def _seconds(cell: str) -> str:
    """Return the SQL that reads a number, or a date with its year first. 01/02/24 could be any of three days."""
    local = f"try_cast(CASE WHEN strlen({cell}) = 7 THEN {cell} || '-01' ELSE {cell} END AS TIMESTAMP)"
    moment = f"CASE WHEN strlen({cell}) <= 19 THEN epoch({local}) ELSE epoch(try_cast({cell} AS TIMESTAMPTZ)) END"
    dated = rf"regexp_matches({cell}, '^ *\d{{4}}[-/]')"
    return f"CASE WHEN {dated} THEN {moment} ELSE try_cast({cell} AS DOUBLE) END"


def _quotient(column: str, kind: Kind, sql_type: str) -> tuple[str, str]:
    """Return the SQL for a cell as a plain number, and for what to divide that by: 2/7, 40% and -inf all are one."""
    text = f"replace(lower(trim({column}::VARCHAR)), '\N{MINUS SIGN}', '-')"
    if kind == "payoff":
        forms = {f"regexp_full_match({text}, '{sign}(inf(inity)?|\N{INFINITY})')": (one, "0") for sign, one in SIGNS}
    else:
        forms = {
            rf"regexp_full_match({text}, '\d+ */ *0*[1-9]\d*')": (
                f"split_part({text}, '/', 1)",
                f"split_part({text}, '/', 2)::DOUBLE",
            ),
            rf"regexp_full_match({text}, '.*\d.?%')": (
                f"rtrim({text}, '% \N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}')",
                "100",
            ),
        }
    plain = f"CASE WHEN isfinite(try_cast({column} AS DOUBLE))"
    tops = " ".join(f"WHEN {form} THEN try_cast({top} AS {sql_type})" for form, (top, _) in forms.items())
    bottoms = " ".join(f"WHEN {form} THEN {bottom}" for form, (_, bottom) in forms.items())
    return f"{plain} THEN {column} {tops} ELSE {column} END", f"{plain} THEN 1 {bottoms} ELSE 1 END::DOUBLE"


def _label(cell: str) -> str:
    return joint_label(cell.split(JOINT)) if JOINT in cell else to_label(cell)


def _apart(cells: list[str], labels: list[str]) -> list[str]:
    """Give a whole number that is spelt in two ways a label for each."""
    spelt = dict(zip(map(str.strip, cells), labels))
    twins = {label for label, count in Counter(spelt.values()).items() if count > 1}
    return [
        cell.strip() if label in twins and WHOLE_AS_FLOAT.fullmatch(cell.strip()) else label
        for cell, label in zip(cells, labels)
    ]


def _flag(cell: str) -> int:
    label = to_label(cell).lower()
    return next((flag for flag, words in FLAGS.items() if re.fullmatch(words, label)), 2 if label else BLANK)


class _Reader:
    """Two scans of the view: one collects the distinct labels, and one turns every cell into a number."""

    def __init__(self, connection: duckdb.DuckDBPyConnection, origin: Origin, kinds: Mapping[str, Kind]) -> None:
        self.connection, self.origin, view = connection, origin, connection.table("source")
        self.types = dict(zip(view.columns, map(str, view.types)))
        self.kinds = {column: kind for column, kind in kinds.items() if column in self.types}
        self.divided = [column for column, kind in self.kinds.items() if kind in ("chance", "payoff")]
        for column in self.divided:
            top, bottom = _quotient(column, self.kinds[column], self.types[column])
            connection.execute(f"ALTER VIEW source RENAME TO before_{column}")
            parts = f"* REPLACE ({top} AS {column}), {bottom} AS under_{column}"
            connection.execute(f"CREATE VIEW source AS SELECT {parts} FROM before_{column}")
            self.kinds[column] = "number"

    def read(self, unused: tuple[str, ...], keep_twins: bool) -> Table:
        spellings = self._spellings()
        selected = [f"{self._expression(column)} AS {column}" for column in self.kinds]
        if isinstance(self.origin, TextOrigin):
            selected.append(f"coalesce(trim({OVERFLOW}) <> '', false) AS {OVERFLOW}")
        selected += [f"under_{column}" for column in self.divided]
        arrays: dict[str, Any] = self.connection.sql(f"SELECT {', '.join(selected)} FROM source").fetchnumpy()
        divisors = {column: arrays.pop(f"under_{column}") for column in self.divided}
        if OVERFLOW in arrays and (overflow := arrays.pop(OVERFLOW)).any():
            raise self.origin.error(
                int(overflow.argmax()), "more cells than the header; quote any that hold a separator"
            )

        keep_twins &= "probability" not in self.kinds
        labels = {kind: self._number(kind, spellings, arrays, keep_twins) for kind in ("state", "action")}
        flags = [column for column, kind in self.kinds.items() if kind == "flag"]
        for column in flags:
            arrays[column] = np.array(list(map(_flag, spellings[column])), np.int8)[arrays[column]]

        blank = {column: self._blank(column, values) for column, values in arrays.items()}
        kept = ~np.logical_and.reduce(list(blank.values()))
        if not kept.any():
            raise ValueError(f"{self.origin.name} has no rows below its header")
        for column in arrays:
            if column != "next_state" and (missing := blank[column] & kept).any():
                raise self.origin.error(int(missing.argmax()), f"{column} is missing (remove any totals or notes)")
        for column in flags:
            self._refuse(column, arrays[column] > 1, "is neither true nor false; write true/false, yes/no or 1/0")
            arrays[column] = arrays[column] == 1
        if "time" in arrays:
            self._refuse("time", np.isinf(arrays["time"]), "is neither a number nor written like 2024-01-31 14:30:00")
        self._reread_formatted({c: values for c, values in arrays.items() if self.kinds[c] == "number"}, kept)
        with np.errstate(divide="ignore"):
            arrays |= {column: arrays[column] / divisor for column, divisor in divisors.items()}
        if not kept.all():
            for column in arrays:
                arrays[column] = arrays[column][kept]
        return Table(
            arrays, labels["state"], labels["action"], np.flatnonzero(kept).astype(np.int32), self.origin, unused
        )

    def _number(
        self, kind: str, spellings: dict[str, list[str]], arrays: dict[str, Any], keep_twins: bool
    ) -> tuple[str, ...]:
        """Return the labels of one kind, and renumber its columns by them."""
        named = {column: list(map(_label, spellings[column])) for column in spellings if self.kinds[column] == kind}
        if keep_twins:
            named = {column: _apart(spellings[column], cells) for column, cells in named.items()}
        labels = sorted_labels(set().union(*named.values()) - {""})
        number = {label: code for code, label in enumerate(labels)}
        for column, cells in named.items():
            arrays[column] = np.array([number.get(cell, BLANK) for cell in cells], np.int32)[arrays[column]]
        return labels

    def _text(self, column: str) -> str:
        return as_cell(column, self.types[column])

    def _spellings(self) -> dict[str, list[str]]:
        """List each label column's distinct cells, and declare them as an enum that numbers them."""
        columns = [column for column, kind in self.kinds.items() if kind not in ("key", "number", "time")]
        if not isinstance(self.origin, TextOrigin):  # these know their size without a scan
            self._check_rows(self._one("SELECT count(*) FROM source")[0])
        texts = ", ".join(f"{self._text(column)} AS {column}" for column in columns)
        self.connection.execute(  # a LIMIT here would leave the scan to one thread
            f"CREATE TABLE cells AS SELECT *, count(*) AS n FROM (SELECT {texts} FROM source) "
            f"GROUP BY GROUPING SETS ({', '.join(columns)})"
        )
        cells, *sizes = self._one("SELECT coalesce(sum(n), 0), count(COLUMNS(* EXCLUDE n)) FROM cells")
        self._check_rows(cells // len(columns))
        for column, size in zip(columns, sizes):
            if size > MAX_LABELS:
                raise ValueError(f"{column} has {size:,} different values; the limit is {MAX_LABELS:,}. Bin them")
            distinct = f"SELECT {column} FROM cells WHERE {column} IS NOT NULL"
            self.connection.execute(f"CREATE TYPE {column}_cell AS ENUM ({distinct})")
        return {column: self._one(f"SELECT enum_range(NULL::{column}_cell)")[0] for column in columns}

    def _check_rows(self, rows: int) -> None:
        if rows == 0:
            raise ValueError(f"{self.origin.name} has no rows below its header")
        if rows > MAX_ROWS:
            raise ValueError(f"{self.origin.name} has {rows:,} rows; the limit is {MAX_ROWS:,}")

    def _expression(self, column: str) -> str:
        if self.kinds[column] == "key":
            text = self._text(column)
            blank = f"WHEN contains({text}, chr({ord(JOINT)})) AND '' IN string_split({text}, chr({ord(JOINT)}))"
            plain = f"WHEN {text} >= '!' AND NOT suffix({text}, ' ')"
            return f"CASE {blank} THEN hash('') {plain} THEN hash({text}) ELSE hash(trim({text})) END"
        # NaN stands for an empty cell, and infinity for one that is no number.
        unread = f"CASE WHEN trim({column}::VARCHAR) <> '' THEN 'inf' ELSE 'nan' END::DOUBLE"
        if self.kinds[column] == "time":
            if self.types[column].startswith(("DATE", "TIME", "INTERVAL")):
                return f"coalesce(epoch({column}), 'nan')"
            return f"coalesce({_seconds(self._text(column))}, {unread})"
        if self.kinds[column] == "number":
            if isinstance(self.origin, TextOrigin) and self.origin.may_have_decimal_commas:
                column = f"CASE WHEN NOT contains({column}, '.') THEN {column} END"  # a point may mark thousands
            return f"coalesce(nullif(try_cast({column} AS DOUBLE), 'nan'), {unread})"
        return f"enum_code({self._text(column)}::{column}_cell)"

    def _blank(self, column: str, values: NDArray[Any]) -> NDArray[np.bool_]:
        if self.kinds[column] in ("number", "time"):
            return np.asarray(np.isnan(values))
        return np.asarray(values == (self._one("SELECT hash('')")[0] if self.kinds[column] == "key" else BLANK))

    def _reread_formatted(self, numbers: dict[str, NDArray[np.float64]], kept: NDArray[np.bool_]) -> None:
        """Read numbers as spreadsheets format them. Where both decimal marks fit a column, the other columns decide."""
        if not any(np.isinf(values).any() for values in numbers.values()):
            return
        readings, shown = {}, set()
        for column in numbers:
            point, comma = _with_mark(self._text(column), ".", ","), _with_mark(self._text(column), ",", ".")
            both: Any = self.connection.sql(f"SELECT {point} AS point, {comma} AS comma FROM source").fetchnumpy()
            faults = {mark: kept & ~np.isfinite(values) for mark, values in both.items()}
            fewest = min(faults.values(), key=np.count_nonzero)
            self._refuse(column, fewest, "is not a finite number, written like -1234.5 throughout")
            readings[column] = {mark: values for mark, values in both.items() if not faults[mark].any()}
            shown |= set(readings[column]) if len(readings[column]) == 1 else set()
        for column, fits in readings.items():
            if len(fits) == 2 and len(shown) == 1:
                fits = {mark: fits[mark] for mark in shown}
            if len(fits) == 2 and (shown or np.isinf(numbers[column]).any()):
                problem = "is ambiguous: its mark may stand for decimals or thousands; add a decimal place, or drop it"
                self._refuse(column, kept & (fits["point"] != fits["comma"]), problem)
            numbers[column][:] = next(iter(fits.values()))

    def _refuse(self, column: str, faulty: NDArray[np.bool_], problem: str) -> None:
        if faulty.any():
            index = int(faulty.argmax())
            (cell,) = self._one(f"SELECT {column}::VARCHAR FROM source LIMIT 1 OFFSET {index}")
            raise self.origin.error(index, f"{column} {cell[:40]!r} {problem}")

    def _one(self, query: str) -> tuple[Any, ...]:
        return self.connection.sql(query).fetchall()[0]
