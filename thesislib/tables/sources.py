"""Where a user's table comes from: text, JSON, Parquet, a workbook or a data frame, opened as one DuckDB view."""

import codecs
import csv
import glob
import gzip
import io
import re
import sys
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace
from typing import Any

import duckdb
import numpy as np
from bs4.dammit import UnicodeDammit
from python_calamine import CalamineError, CalamineWorkbook

from thesislib.tables.header import PART, Wanted
from thesislib.tables.labels import as_text

MAX_BYTES = 4 * 10**9
HEADER_WITHIN = 50
SEPARATORS = ",;\t|"
OVERFLOW = "overflow"  # the view's column for a cell to the right of the header's last
ENCODING = "windows-1252"  # of Excel's plain CSV in western Europe and the Americas
UNICODE = {"utf-8": "utf-8-sig", "utf-16le": "utf-16", "utf-16be": "utf-16"}  # codecs that drop the byte-order mark
PARQUET, JSON = (".parquet", ".pq"), (".jsonl", ".ndjson", ".json")
WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
JOINT = "\x1f"  # between the parts of a cell that is made of several columns

Opener = Callable[[], Any]  # of a stream of bytes, which may be needed again to name a row
Source = str | PathLike[str] | Any  # a path, or a pandas, Polars or Arrow table
Relation = duckdb.DuckDBPyRelation


@dataclass(frozen=True)
class Origin:
    """A table that is not a text file. It names its rows by position, for error messages."""

    name: str
    header: Sequence[object] = field(default=(), kw_only=True)
    ordered: bool = field(default=True, kw_only=True)  # whether the order of its rows may mean something

    def rows(self, *indices: int) -> list[str]:
        """Name the given data rows as the user would find them."""
        return [f"row {index} (counting from 0)" for index in indices]

    def error(self, index: int, problem: str) -> ValueError:
        """Return the error for a problem in one data row."""
        return ValueError(f"{self.name}, {self.rows(index)[0]}: {problem}")


@dataclass(frozen=True)
class TextOrigin(Origin):
    """A text file. It names its rows as a spreadsheet does, counting titles, the header and empty rows."""

    opener: Opener
    encoding: str
    separator: str
    header_row: int
    may_have_decimal_commas: bool

    def rows(self, *indices: int) -> list[str]:
        """Name the given data rows. DuckDB keeps no row numbers, so this reads the file again."""
        records = islice(enumerate(_records(self.opener, self.encoding, self.separator), 1), self.header_row, None)
        numbers = (number for number, cells in records if cells)  # DuckDB passes over empty lines
        found = {i: number for i, number in enumerate(islice(numbers, max(indices) + 1)) if i in indices}
        return [f"row {found[i]}" if i in found else f"data row {i + 1}" for i in indices]


def _records(opener: Opener, encoding: str, separator: str, strict: bool = False) -> Iterator[list[str]]:
    with io.TextIOWrapper(opener(), encoding) as file:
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
        for cells in _records(origin.opener, origin.encoding, origin.separator, strict=True):
            found, row = found or "\n" in "".join(cells), row + 1
    except csv.Error as error:
        raise ValueError(f"{origin.name}, row {row}: a quoted cell is not closed properly ({error})") from error
    return found


def _check_size(name: str, size: int) -> None:
    if size > MAX_BYTES:
        raise ValueError(f"{name} holds more than the limit of {MAX_BYTES:,} bytes")


def _content(name: str, opener: Opener) -> bytes:
    """Read a stream in pieces, since the size of a compressed one shows only as it is read."""
    with opener() as file, io.BytesIO() as content:
        while content.write(file.read(2**24)):
            _check_size(name, content.tell())
        return content.getvalue()


def _sheet(name: str, path: Path, wanted: Wanted) -> Opener:
    """Turn the one sheet that shows most of the wanted names into CSV text, row for row."""
    with CalamineWorkbook.from_path(path) as book:
        sheets = {title: book.get_sheet_by_name(title, load_merged_cells=False) for title in book.sheet_names}
    tops = {title: sheet.to_python(skip_empty_area=False, nrows=HEADER_WITHIN) for title, sheet in sheets.items()}
    shown = {title: max((len(wanted.find(row)) for row in top), default=0) for title, top in tops.items()}
    best, *rivals = (title for title in shown if shown[title] == max(shown.values()))
    if rivals and shown[best]:
        raise ValueError(f"the sheets {best!r} and {rivals[0]!r} of {name} both fit; save the one that you mean alone")
    text = io.StringIO()
    csv.writer(text).writerows(map(as_text, row) for row in sheets[best].to_python(skip_empty_area=False))
    return partial(io.BytesIO, text.getvalue().encode())


def _parquet_parts(name: str, folder: Path) -> list[Path]:
    """List a folder's parts, with part-2 before part-10. Names that start with '.' or '_' are its writer's own."""
    files = (file for file in folder.rglob("*") if file.suffix.lower() in PARQUET and file.is_file())
    parts = [file for file in files if not any(step[0] in "._" for step in file.relative_to(folder).parts)]
    if not parts:
        raise ValueError(f"{name} is a folder with no Parquet files")
    return sorted(parts, key=lambda file: re.sub(r"\d+", lambda digits: digits[0].zfill(20), str(file)))


def _text_origin(name: str, opener: Opener, encoding: str, wanted: Wanted) -> TextOrigin:
    """Take the row and separator that show most of the wanted names. A sniffer mistakes a padded title for them."""
    encoding = codecs.lookup(encoding).name
    found = UnicodeDammit(_content(name, opener) or b"\n", user_encodings=["utf-8", encoding]).original_encoding or ""
    if found != encoding and found not in UNICODE:
        raise UnicodeError(f"neither UTF-8 nor {encoding}")
    encoding = UNICODE.get(found, found)
    tops = {mark: list(islice(_records(opener, encoding, mark), HEADER_WITHIN)) for mark in SEPARATORS}
    tries = [(mark, number, cells) for mark in tops for number, cells in enumerate(tops[mark], 1) if any(cells)]
    if not tries:
        raise ValueError(f"{name} is empty")
    separator, number, header = max(tries, key=lambda t: (len(wanted.find(t[2])), len(t[2])))
    commas = any(re.fullmatch(r"-?[\d.]+,\d+", cell) for cells in tops[separator][number:] for cell in cells)
    return TextOrigin(name, opener, encoding, separator, number, commas or separator == ";", header=header)


def connect() -> duckdb.DuckDBPyConnection:
    """Open a database that prints nothing, downloads nothing and leaves no file behind.

    >>> connect().sql("SELECT 1").fetchall()
    [(1,)]
    """
    connection = duckdb.connect(config={"autoinstall_known_extensions": False, "temp_directory": ""})
    connection.execute("SET pandas_analyze_sample = 0")  # objects are text
    connection.execute("SET TimeZone = 'UTC'")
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
            yield connection, _open_frame(connection, source, wanted)
            return
        name, path = str(source), Path(source).expanduser().absolute()
        if not (path.is_file() or path.is_dir()):
            raise ValueError(f"{name} is not a file")
        files = _parquet_parts(name, path) if path.is_dir() else [path]
        _check_size(name, sum(file.stat().st_size for file in files))
        patterns, suffix = (
            [glob.escape(str(file)) for file in files],
            Path(path.name.lower().removesuffix(".gz")).suffix,
        )
        if path.is_dir() or suffix in PARQUET + JSON:
            if suffix in JSON and path.is_file():  # as text, so that no sample decides a column's type
                read = partial(connection.read_json, patterns[0], hive_partitioning=False)
                relation = read(columns=dict.fromkeys(read().columns, "VARCHAR"))
            else:
                nested = any(file.parent != path for file in files) and path.is_dir()
                relation = connection.read_parquet(patterns, hive_partitioning=nested, union_by_name=True)
            _create_view(relation, wanted.locate(name, relation.columns))
            yield connection, Origin(name, header=relation.columns, ordered=len(files) == 1)
            return
        if suffix == ".zip":
            raise ValueError(f"{name} is an archive; unpack it, or compress the table with gzip")
        try:
            opener: Opener = partial(gzip.open if path.suffix.lower() == ".gz" else open, path, "rb")
            origin = _text_origin(name, _sheet(name, path, wanted) if suffix in WORKBOOKS else opener, encoding, wanted)
            places = wanted.locate(name, origin.header) | {OVERFLOW: len(origin.header)}
            copy = Path(stack.enter_context(TemporaryDirectory()), "rows.csv")
            _create_view(_read_rows(connection, origin, len(origin.header) + 1, copy), places)
        except (UnicodeError, LookupError, csv.Error) as error:
            raise ValueError(f"cannot read {name} ({error}); save it as CSV UTF-8 or name its encoding") from error
        except (CalamineError, gzip.BadGzipFile, zlib.error, EOFError) as error:
            raise ValueError(f"{name} is damaged, or not what its extension says ({error})") from error
        yield connection, origin


def _read_rows(connection: duckdb.DuckDBPyConnection, origin: TextOrigin, width: int, copy: Path) -> Relation:
    """Hand DuckDB the rows alone, in UTF-8 with one kind of line end. Left to skip lines itself, it can lose a row."""
    plain = True
    with io.TextIOWrapper(origin.opener(), origin.encoding) as file, copy.open("wb") as rows:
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


def _open_frame(connection: duckdb.DuckDBPyConnection, frame: Any, wanted: Wanted) -> Origin:
    """Hand DuckDB only the wanted columns, with objects as text: it would guess their type from a sample, and round."""
    pandas, polars = sys.modules.get("pandas"), sys.modules.get("polars")
    if pandas and isinstance(frame, pandas.DataFrame):
        places = wanted.locate("the data frame", header := list(frame.columns))
        # Older versions of DuckDB cannot scan a reversed view.
        columns = {role: frame.iloc[:, i].reset_index(drop=True).copy() for role, i in places.items()}
        for role, column in columns.items():
            if role == "time" and column.dtype.kind in "Mm":
                continue
            if column.dtype.kind not in "biuf" and not isinstance(column.dtype, pandas.StringDtype):
                try:
                    codes, distinct = column.factorize()
                except TypeError:  # lists and arrays have no hash
                    codes, distinct = np.arange(len(column)), column
                columns[role] = pandas.Categorical([*map(as_text, distinct), ""])[codes]
        connection.register("frame", pandas.DataFrame(columns, copy=False))
    elif polars and isinstance(frame, polars.DataFrame | polars.LazyFrame):
        places = wanted.locate("the data frame", header := frame.collect_schema().names())
        frame = frame.lazy().select(**{role: polars.nth(i) for role, i in places.items()}).collect()
        objects = [c for c in frame if c.dtype == polars.Object or (c.dtype.is_temporal() and c.name != "time")]
        frame = frame.with_columns(polars.Series(column.name, map(as_text, column)) for column in objects)
        # Given the frame itself, DuckDB asks for pyarrow. Its older versions can scan a stream only once.
        connection.register("stream", SimpleNamespace(__arrow_c_stream__=frame.__arrow_c_stream__))
        connection.execute("CREATE TABLE frame AS FROM stream")
    else:
        try:
            relation = connection.register("frame", frame).table("frame")
        except duckdb.Error as error:
            raise ValueError(f"expected a path or a data frame, got {type(frame).__name__}") from error
        _create_view(relation, wanted.locate("the data frame", relation.columns))
        return Origin("the data frame", header=relation.columns)
    _create_view(connection.table("frame"), {role: i for i, role in enumerate(places)})
    return Origin("the data frame", header=header)


def as_cell(column: str, sql_type: str) -> str:
    """Return the SQL that gives a column as text, with nothing for a missing value."""
    cell = f"(CASE WHEN NOT isnan({column}) THEN {column} END)" if sql_type in ("FLOAT", "DOUBLE") else column
    return f"coalesce({cell}::VARCHAR, '')"


def _create_view(relation: Relation, places: dict[str, int]) -> None:
    parts: dict[str, list[int]] = {}
    for role, i in places.items():
        parts.setdefault(role.split(PART)[0], []).append(i)
    selected = []
    for role, (first, *others) in parts.items():
        cells = ", ".join(as_cell(f"#{i + 1}", str(relation.types[i])) for i in (first, *others))
        selected.append(f"concat_ws(chr({ord(JOINT)}), {cells}) AS {role}" if others else f"#{first + 1} AS {role}")
    relation.project(", ".join(selected)).create_view("source")
