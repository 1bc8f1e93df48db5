"""Where a user's table comes from: text, JSON, Parquet, a workbook or a data frame, opened in DuckDB."""

import codecs
import csv
import glob
import gzip
import io
import logging
import re
import sys
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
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

from thesislib.tables.header import Wanted, column_key
from thesislib.tables.labels import as_text

MAX_BYTES = 4 * 10**9
HEADER_WITHIN = 50
SEPARATORS = ",;\t|"
ENCODING = "windows-1252"  # of Excel's plain CSV in western Europe and the Americas
UNICODE = {"utf-8": "utf-8-sig", "utf-16le": "utf-16", "utf-16be": "utf-16"}  # codecs that drop the byte-order mark
PARQUET, JSON = (".parquet", ".pq"), (".jsonl", ".ndjson", ".json")
WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
OTHER_FORMATS = r"\.(zip|bz2|xz|zst|7z|feather|arrow|pkl|pickle|np[yz]|h(df)?5|rds|rdata|dta|sav|db|sqlite3?|duckdb)"

logging.getLogger("bs4").addHandler(logging.NullHandler())  # or it prints a warning beside our own error

Opener = Callable[[], Any]  # of a stream of bytes
Source = str | PathLike[str] | Any  # a path, or a pandas, Polars or Arrow table
Connection = duckdb.DuckDBPyConnection
Relation = duckdb.DuckDBPyRelation


@dataclass(frozen=True)
class Text:
    """A text file. It can be read again, since DuckDB keeps no row numbers."""

    opener: Opener
    encoding: str
    separator: str
    header_row: int = 0
    width: int = 0  # of the header

    def records(self, strict: bool = False) -> Iterator[list[str]]:
        """Yield the cells of each row, from the top of the file."""
        with io.TextIOWrapper(self.opener(), self.encoding, newline="") as file:
            yield from csv.reader(file, delimiter=self.separator, skipinitialspace=True, strict=strict)

    def check(self, name: str) -> set[str]:
        """Refuse a row that DuckDB would cut short or, after an open quote, drop. Return the line breaks in cells."""
        breaks, row = set[str](), 1
        try:
            for cells in self.records(strict=True):
                if len(cells) > self.width and row > self.header_row and "".join(cells[self.width :]).strip():
                    advice = "quote any that hold a separator, and leave out row names"
                    raise ValueError(f"{name}, row {row}: more cells than the header; {advice}")
                if "\n" in (joined := "".join(cells)) or "\r" in joined:
                    breaks |= {"\n", "\r"}.intersection(joined)
                row += 1
        except csv.Error as error:
            raise ValueError(f"{name}, row {row}: a quoted cell is not closed properly ({error})") from error
        return breaks


@dataclass(frozen=True)
class Origin:
    """What is known of a table besides its cells."""

    name: str
    unused: Sequence[str] = ()  # the names of the columns that were not read
    ordered: bool = True  # whether the order of its rows may mean something
    text: Text | None = None
    may_have_decimal_commas: bool = False

    def row(self, index: int | np.integer[Any]) -> str:
        """Name a data row as the user would find it. A spreadsheet counts titles, the header and empty rows too."""
        if self.text is None:
            return f"row {index} (counting from 0)"
        records = islice(enumerate(self.text.records(), 1), self.text.header_row, None)
        names = (f"row {number}" for number, cells in records if cells)  # DuckDB passes over empty lines
        return next(islice(names, int(index), None), f"data row {index + 1}")

    def error(self, index: int | np.integer[Any], problem: str) -> ValueError:
        """Return the error for a problem in one data row."""
        return ValueError(f"{self.name}, {self.row(index)}: {problem}")


def connect() -> Connection:
    """Open a database that prints nothing, downloads nothing and leaves no file behind."""
    connection = duckdb.connect(config={"autoinstall_known_extensions": False, "temp_directory": ""})
    connection.execute("SET pandas_analyze_sample = 0")  # objects are text
    connection.execute("SET TimeZone = 'UTC'")
    with suppress(duckdb.InvalidInputException):  # raised in a notebook that could not show the bar anyway
        connection.execute("SET enable_progress_bar = false")
    return connection


@contextmanager
def open_source(source: Source, wanted: Wanted, encoding: str) -> Iterator[tuple[Connection, Origin]]:
    """Yield a database whose view ``source`` has the wanted columns, named by their roles, and the table's origin."""
    with ExitStack() as stack:
        connection = stack.enter_context(connect())
        if isinstance(source, str | PathLike):
            origin = _open_file(connection, str(source), wanted, encoding, stack)
        else:
            origin = _open_frame(connection, source, wanted)
        try:
            yield connection, origin
        except duckdb.Error:
            if origin.text:  # DuckDB would name a line of our copy
                origin.text.check(origin.name)
            raise


def _open_file(connection: Connection, name: str, wanted: Wanted, encoding: str, stack: ExitStack) -> Origin:
    path = Path(name).expanduser().absolute()
    if not (path.is_file() or path.is_dir()):
        raise ValueError(f"{name} is not a file")
    files = _parquet_parts(name, path) if path.is_dir() else [path]
    _check_size(name, sum(file.stat().st_size for file in files))
    patterns = [glob.escape(str(file)) for file in files]
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    if path.is_dir() or suffix in PARQUET:
        nested = any(file.parent != path for file in files) and path.is_dir()
        relation = connection.read_parquet(patterns, hive_partitioning=nested, union_by_name=True)
        return _open_relation(name, relation, wanted, ordered=len(files) == 1)
    if suffix in JSON:  # as text, so that no sample decides a column's type
        read = partial(connection.read_json, patterns[0], hive_partitioning=False)
        sample = read()
        if all(kind.id in ("list", "struct", "map") for kind in sample.types) and len(sample) == 1:
            raise ValueError(f"{name} needs one JSON record for each row; in pandas, save it with orient='records'")
        records = f"read_json_objects({duckdb.ConstantExpression(patterns[0])}, hive_partitioning=false)"
        keys = connection.sql(f"SELECT DISTINCT unnest(json_keys(json)) FROM {records} ORDER BY 1").fetchall()
        names = [*sample.columns, *(key for (key,) in keys)]  # a key may first appear after the sample
        return _open_relation(name, read(columns=dict.fromkeys(names, "VARCHAR")), wanted)
    if re.fullmatch(OTHER_FORMATS, suffix):
        raise ValueError(f"{name} is a {suffix} file, which cannot be read; save the table as CSV, .csv.gz or Parquet")
    try:
        opener: Opener = partial(gzip.open if path.suffix.lower() == ".gz" else open, path, "rb")
        opener = _sheet(name, path, wanted) if suffix in WORKBOOKS else opener
        copy = Path(stack.enter_context(TemporaryDirectory()), "rows.csv")
        return _open_text(connection, name, opener, wanted, encoding, copy)
    except (UnicodeError, LookupError, csv.Error) as error:
        raise ValueError(f"cannot read {name} ({error}); save it as CSV UTF-8 or name its encoding") from error
    except (CalamineError, gzip.BadGzipFile, zlib.error, EOFError) as error:
        raise ValueError(f"{name} is damaged, or not what its extension says ({error})") from error


def _check_size(name: str, size: int) -> None:
    if size > MAX_BYTES:
        raise ValueError(f"{name} holds more than the limit of {MAX_BYTES:,} bytes")


def _open_relation(name: str, relation: Relation, wanted: Wanted, ordered: bool = True) -> Origin:
    places, unused = wanted.locate(name, relation.columns)
    _create_view(relation, places)
    return Origin(name, unused, ordered)


def _create_view(relation: Relation, places: dict[str, int]) -> None:
    relation.project(", ".join(f"#{i + 1} AS {role}" for role, i in places.items())).create_view("source")


def _parquet_parts(name: str, folder: Path) -> list[Path]:
    """List a folder's parts, with part-2 before part-10. Names that start with '.' or '_' are its writer's own."""
    files = (file for file in folder.rglob("*") if file.suffix.lower() in PARQUET and file.is_file())
    parts = [file for file in files if not any(step[0] in "._" for step in file.relative_to(folder).parts)]
    if not parts:
        raise ValueError(f"{name} is a folder with no Parquet files")
    return sorted(parts, key=lambda file: re.sub(r"\d+", lambda digits: digits[0].zfill(20), str(file)))


def _open_frame(connection: Connection, frame: Any, wanted: Wanted) -> Origin:
    """Hand DuckDB only the wanted columns, with objects as text: it would guess their type from a sample, and round."""
    name, pandas, polars = "the data frame", sys.modules.get("pandas"), sys.modules.get("polars")
    if pandas and isinstance(frame, pandas.DataFrame):
        taken = set(map(column_key, frame.columns))
        if levels := [level for level in frame.index.names if level is not None and column_key(level) not in taken]:
            frame = frame.reset_index(levels)  # a named index is data, as it is in a saved frame
        places, unused = wanted.locate(name, list(frame.columns))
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
        connection.register("source", pandas.DataFrame(columns, copy=False))
    elif polars and isinstance(frame, polars.DataFrame | polars.LazyFrame):
        places, unused = wanted.locate(name, frame.collect_schema().names())
        frame = frame.lazy().select(**{role: polars.nth(i) for role, i in places.items()}).collect()
        untyped = polars.Object, polars.Null
        objects = [c for c in frame if c.dtype in untyped or (c.dtype.is_temporal() and c.name != "time")]
        frame = frame.with_columns(polars.Series(column.name, map(as_text, column)) for column in objects)
        # Given the frame itself, DuckDB asks for pyarrow. Its older versions can scan a stream only once.
        connection.register("stream", SimpleNamespace(__arrow_c_stream__=frame.__arrow_c_stream__))
        connection.execute("CREATE TABLE source AS FROM stream")
    else:
        try:
            relation = connection.register("frame", frame).table("frame")
        except duckdb.Error as error:
            raise ValueError(f"expected a path or a data frame, got {type(frame).__name__}") from error
        return _open_relation(name, relation, wanted)
    return Origin(name, unused)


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


def _open_text(connection: Connection, name: str, opener: Opener, wanted: Wanted, encoding: str, copy: Path) -> Origin:
    """Take the row and separator that show most of the wanted names, and open the rows below as text.

    The sniffers of DuckDB, csv and CleverCSV do not know the names, and take a padded title for the header.
    """
    encoding = _codec(name, opener, encoding)
    tops = {mark: list(islice(Text(opener, encoding, mark).records(), HEADER_WITHIN)) for mark in SEPARATORS}
    tries = [(mark, number, cells) for mark in tops for number, cells in enumerate(tops[mark], 1) if any(cells)]
    if not tries:
        raise ValueError(f"{name} is empty")
    separator, number, header = max(tries, key=lambda t: (len(wanted.find(t[2])), len(t[2])))
    places, unused = wanted.locate(name, header)
    text = Text(opener, encoding, separator, number, len(header))

    # DuckDB gets the rows alone, in UTF-8 with one kind of line end. Left to skip lines itself, it can lose a row.
    plain, aligned = True, False
    padding = re.compile(f' [{separator}"]*$'.encode(), re.MULTILINE)  # to a strict DuckDB, this can be a cell too many
    with io.TextIOWrapper(opener(), encoding) as file, copy.open("wb") as rows:
        list(islice(csv.reader(file, delimiter=separator, skipinitialspace=True), number))
        while lines := (file.read(2**16) + file.readline()).encode():
            plain = plain and _plainly_quoted(lines, separator) and not (b" " in lines and padding.search(lines))
            aligned = aligned or (not plain and b'  "' in lines)
            rows.write(lines)
    breaks = set() if plain else text.check(name)
    # The slower way: a label keeps its own kind of line end, and DuckDB takes a quote after two spaces for text.
    if "\r" in breaks or aligned:
        with copy.open("w", encoding="utf-8", newline="") as file:
            writer = csv.writer(file, delimiter=separator, lineterminator="\n", quoting=csv.QUOTE_ALL)
            writer.writerows(islice(text.records(), number, None))
    columns = {f"c{i}": "VARCHAR" for i in range(len(header))}
    relation = connection.sql(
        f"""FROM read_csv({duckdb.ConstantExpression(glob.escape(str(copy)))}, columns={columns}, header=false,
        sep='{separator}', auto_detect=false, quote='"', escape='"', null_padding=true, strict_mode={plain},
        new_line='\\n', parallel={not breaks}, hive_partitioning=false)"""
    )
    _create_view(relation, places)
    commas = any(re.fullmatch(r"-?[\d.]+,\d+", cell) for cells in tops[separator][number:] for cell in cells)
    return Origin(name, unused, text=text, may_have_decimal_commas=commas or separator == ";")


def _codec(name: str, opener: Opener, encoding: str) -> str:
    """Return the file's encoding, which is Unicode or else the given one."""
    with opener() as file, io.BytesIO() as content:
        while piece := file.read(2**20):
            _check_size(name, file.tell())  # that of a compressed file shows only as it is read
            if content.tell() or not piece.isascii():  # an opening in ASCII says nothing
                content.write(piece)
        encoding = codecs.lookup(encoding).name
        found = UnicodeDammit(content.getvalue() or b"\n", user_encodings=["utf-8", encoding]).original_encoding or ""
    if found != encoding and found not in UNICODE:
        raise UnicodeError("not UTF-8" if encoding == "utf-8" else f"neither UTF-8 nor {encoding}")
    return UNICODE.get(found, found)


def _plainly_quoted(lines: bytes, separator: str) -> bool:
    """Say whether all quotes pair up round whole cells, each within one line."""
    if b'"' not in lines:
        return True
    text = np.frombuffer(b"\n" + lines + b"\n", np.uint8)
    quotes, breaks = np.flatnonzero(text == ord('"')), np.flatnonzero(text == ord("\n"))
    outside = text[quotes[::2] - 1].tobytes() + text[quotes[1::2] + 1].tobytes()
    return not (np.searchsorted(quotes, breaks) % 2).any() and not outside.translate(None, f'{separator}"\n'.encode())
