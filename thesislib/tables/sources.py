"""Where a user's table comes from: a text file, a Parquet file or a data frame, opened as one DuckDB view."""

import codecs
import csv
import glob
import re
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from itertools import islice
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace
from typing import Any

import duckdb
import numpy as np
from bs4.dammit import UnicodeDammit

from thesislib.tables.header import Wanted
from thesislib.tables.labels import as_text

MAX_BYTES = 4 * 10**9
HEADER_WITHIN = 50
SEPARATORS = ",;\t|"
OVERFLOW = "overflow"  # the view's column for a cell to the right of the header's last
ENCODING = "windows-1252"  # of Excel's plain CSV in western Europe and the Americas
UNICODE = {"utf-8": "utf-8-sig", "utf-16le": "utf-16", "utf-16be": "utf-16"}  # codecs that drop the byte-order mark

Source = str | PathLike[str] | Any  # a path, or a pandas, Polars or Arrow table
Relation = duckdb.DuckDBPyRelation


@dataclass(frozen=True)
class Origin:
    """A table that is not a text file. It names its rows by position, for error messages."""

    name: str

    def rows(self, *indices: int) -> list[str]:
        """Name the given data rows as the user would find them."""
        return [f"row {index} (counting from 0)" for index in indices]

    def error(self, index: int, problem: str) -> ValueError:
        """Return the error for a problem in one data row."""
        return ValueError(f"{self.name}, {self.rows(index)[0]}: {problem}")


@dataclass(frozen=True)
class TextOrigin(Origin):
    """A text file. It names its rows as a spreadsheet does, counting titles, the header and empty rows."""

    path: Path
    encoding: str
    separator: str
    header_row: int
    may_have_decimal_commas: bool

    def rows(self, *indices: int) -> list[str]:
        """Name the given data rows. DuckDB keeps no row numbers, so this reads the file again."""
        records = islice(enumerate(_records(self.path, self.encoding, self.separator), 1), self.header_row, None)
        numbers = (number for number, cells in records if cells)  # DuckDB passes over empty lines
        found = {i: number for i, number in enumerate(islice(numbers, max(indices) + 1)) if i in indices}
        return [f"row {found[i]}" if i in found else f"data row {i + 1}" for i in indices]


def _records(path: Path, encoding: str, separator: str, strict: bool = False) -> Iterator[list[str]]:
    with path.open(encoding=encoding) as file:
        yield from csv.reader(file, delimiter=separator, skipinitialspace=True, strict=strict)


def _plainly_quoted(lines: bytes, separator: str) -> bool:
    """Say whether all quotes pair up round whole cells, each within one line."""
    if b'"' not in lines:
        return True
    text = np.frombuffer(b"\n" + lines + b"\n", np.uint8)
    quotes, breaks = np.flatnonzero(text == ord('"')), np.flatnonzero(text == ord("\n"))
    outside = text[quotes[::2] - 1].tobytes() + text[quotes[1::2] + 1].tobytes()
    return not (np.searchsorted(quotes, breaks) % 2).any() and not outside.translate(None, f'{separator}"\n'.encode())


def _has_line_breaks_in_cells(origin: TextOrigin) -> bool:
    """Also refuse a quote that is never closed: DuckDB can silently drop every row after one, even when strict."""
    found, row = False, 1
    try:
        for cells in _records(origin.path, origin.encoding, origin.separator, strict=True):
            found, row = found or "\n" in "".join(cells), row + 1
    except csv.Error as error:
        raise ValueError(f"{origin.name}, row {row}: a quoted cell is not closed properly ({error})") from error
    return found


def _text_origin(name: str, path: Path, encoding: str, wanted: Wanted) -> tuple[TextOrigin, list[str]]:
    """Take the row and separator that show most of the wanted names. A sniffer mistakes a padded title for them."""
    encoding = codecs.lookup(encoding).name
    found = UnicodeDammit(path.read_bytes() or b"\n", user_encodings=["utf-8", encoding]).original_encoding or ""
    if found != encoding and found not in UNICODE:
        raise UnicodeError(f"neither UTF-8 nor {encoding}")
    encoding = UNICODE.get(found, found)
    tops = {mark: list(islice(_records(path, encoding, mark), HEADER_WITHIN)) for mark in SEPARATORS}
    tries = [(mark, number, cells) for mark in tops for number, cells in enumerate(tops[mark], 1) if any(cells)]
    if not tries:
        raise ValueError(f"{name} is empty")
    separator, number, header = max(tries, key=lambda t: (len(wanted.find(t[2])), len(t[2])))
    commas = any(re.fullmatch(r"-?[\d.]+,\d+", cell) for cells in tops[separator][number:] for cell in cells)
    return TextOrigin(name, path, encoding, separator, number, commas or separator == ";"), header


def connect() -> duckdb.DuckDBPyConnection:
    """Open a database that prints nothing, downloads nothing and leaves no file behind.

    >>> connect().sql("SELECT 1").fetchall()
    [(1,)]
    """
    connection = duckdb.connect(config={"autoinstall_known_extensions": False, "temp_directory": ""})
    connection.execute("SET pandas_analyze_sample = 0")  # objects are text
    with suppress(duckdb.InvalidInputException):  # raised in a notebook that could not show the bar anyway
        connection.execute("SET enable_progress_bar = false")
    return connection


@contextmanager
def open_source(source: Source, wanted: Wanted, encoding: str) -> Iterator[tuple[duckdb.DuckDBPyConnection, Origin]]:
    """Yield a database whose view ``source`` has the wanted columns, named by their roles, and the table's origin.

    >>> with open_source("examples/machine-allowed.csv", Wanted({"act": "action"}), ENCODING) as (connection, _):
    ...     connection.sql("SELECT min(act) FROM source").fetchall()
    [('run',)]
    """
    with ExitStack() as stack:
        connection = stack.enter_context(connect())
        if not isinstance(source, str | PathLike):
            _open_frame(connection, source, wanted)
            yield connection, Origin("the data frame")
            return
        name, path = str(source), Path(source).expanduser().absolute()
        if not path.is_file():
            raise ValueError(f"{name} is not a file")
        if path.stat().st_size > MAX_BYTES:
            raise ValueError(f"{name} has {path.stat().st_size:,} bytes; the limit is {MAX_BYTES:,}")
        if path.suffix.lower() in (".xlsx", ".xls", ".ods", ".zip", ".gz"):
            raise ValueError(f"{name} is a workbook or an archive; save the table as CSV (UTF-8) or Parquet")
        if path.suffix.lower() in (".parquet", ".pq"):
            relation = connection.read_parquet(glob.escape(str(path)), hive_partitioning=False)
            _create_view(relation, wanted.locate(name, relation.columns))
            yield connection, Origin(name)
            return
        try:
            origin, header = _text_origin(name, path, encoding, wanted)
            places = wanted.locate(name, header) | {OVERFLOW: len(header)}
            copy = Path(stack.enter_context(TemporaryDirectory()), "rows.csv")
            _create_view(_read_rows(connection, origin, len(header) + 1, copy), places)
        except (UnicodeError, LookupError, csv.Error) as error:
            raise ValueError(f"cannot read {name} ({error}); save it as CSV UTF-8 or name its encoding") from error
        yield connection, origin


def _read_rows(connection: duckdb.DuckDBPyConnection, origin: TextOrigin, width: int, copy: Path) -> Relation:
    """Hand DuckDB the rows alone, in UTF-8 with one kind of line end. Left to skip lines itself, it can lose a row."""
    plain = True
    with origin.path.open(encoding=origin.encoding) as file, copy.open("wb") as rows:
        list(islice(csv.reader(file, delimiter=origin.separator, skipinitialspace=True), origin.header_row))
        while lines := (file.read(2**16) + file.readline()).encode():
            plain = plain and _plainly_quoted(lines, origin.separator)
            rows.write(lines)
    columns = {f"c{i}": "VARCHAR" for i in range(width)}
    return connection.sql(
        f"""FROM read_csv({duckdb.ConstantExpression(glob.escape(str(copy)))}, columns={columns}, header=false,
        sep='{origin.separator}', auto_detect=false, quote='"', escape='"', null_padding=true, strict_mode=false,
        parallel={plain or not _has_line_breaks_in_cells(origin)}, hive_partitioning=false)"""
    )


def _open_frame(connection: duckdb.DuckDBPyConnection, frame: Any, wanted: Wanted) -> None:
    """Hand DuckDB only the wanted columns, with objects as text: it would guess their type from a sample, and round."""
    pandas, polars = sys.modules.get("pandas"), sys.modules.get("polars")
    if pandas and isinstance(frame, pandas.DataFrame):
        columns = {role: frame.iloc[:, i] for role, i in wanted.locate("the data frame", list(frame.columns)).items()}
        for role, column in columns.items():
            if column.dtype.kind not in "biuf" and not isinstance(column.dtype, pandas.StringDtype):
                try:
                    codes, distinct = column.factorize()
                except TypeError:  # lists and arrays have no hash
                    codes, distinct = np.arange(len(column)), column
                columns[role] = pandas.Categorical([*map(as_text, distinct), ""])[codes]
        connection.register("source", pandas.DataFrame(columns, copy=False))
    elif polars and isinstance(frame, polars.DataFrame | polars.LazyFrame):
        places = wanted.locate("the data frame", frame.collect_schema().names())
        frame = frame.lazy().select(**{role: polars.nth(i) for role, i in places.items()}).collect()
        objects = [column for column in frame if column.dtype == polars.Object or column.dtype.is_temporal()]
        frame = frame.with_columns(polars.Series(column.name, map(as_text, column)) for column in objects)
        # Given the frame itself, DuckDB asks for pyarrow. Its older versions can scan a stream only once.
        connection.register("stream", SimpleNamespace(__arrow_c_stream__=frame.__arrow_c_stream__))
        connection.execute("CREATE TABLE source AS FROM stream")
    else:
        try:
            relation = connection.register("frame", frame).table("frame")
        except duckdb.Error as error:
            raise ValueError(f"expected a path or a data frame, got {type(frame).__name__}") from error
        _create_view(relation, wanted.locate("the data frame", relation.columns))


def _create_view(relation: Relation, places: dict[str, int]) -> None:
    relation.project(", ".join(f"#{i + 1} AS {role}" for role, i in places.items())).create_view("source")
