"""Write a file whole or not at all, and CSV that is safe to open in a spreadsheet."""

import csv
import os
import re
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from thesislib.tables.sources import JSON, PARQUET, WORKBOOKS

# What a spreadsheet would run as a formula. A plain negative number is harmless. A label that starts with the
# apostrophe gets another, so that reading can always take one off.
FORMULA = re.compile(r"[=+@'＝＋－＠]|-(?!\d+(\.\d+)?\Z)")


@contextmanager
def whole_file(path: str | os.PathLike[str], force: bool) -> Iterator[Path]:
    """Yield a path to write to, which takes the name ``path`` once it is complete. Only ``force`` replaces a file.

    >>> with whole_file("examples/machine.csv", force=False) as draft:
    ...     draft.write_text("lost")
    Traceback (most recent call last):
    ValueError: examples/machine.csv exists; choose another name, or force its replacement
    """
    target = Path(path).expanduser()
    if force and target.exists() and not target.is_file():  # a pipe or a device must stay one
        yield target
        return
    target = target.resolve()  # a link keeps pointing at the file
    with TemporaryDirectory(prefix=".unfinished-", dir=target.parent) as folder:
        draft = Path(folder, target.name)
        yield draft
        with draft.open("rb+") as file:
            os.fsync(file.fileno())
        if target.exists():  # asked last, since the file may have appeared during the work
            if not force:
                raise ValueError(f"{path} exists; choose another name, or force its replacement")
            if not os.access(target, os.W_OK):
                raise PermissionError(f"{path} is read-only")
            shutil.copymode(target, draft)
        draft.replace(target)


def check_csv_name(path: str | os.PathLike[str]) -> None:
    """Refuse a name under which a CSV file would not open again."""
    if Path(path).suffix.lower() in (*JSON, *PARQUET, *WORKBOOKS, ".gz"):
        raise ValueError(f"{path} would hold plain CSV; end its name in .csv")


def write_rows(
    path: str | os.PathLike[str], header: Sequence[str], rows: Iterable[Sequence[Any]], force: bool = False
) -> None:
    """Write the rows, with an apostrophe before any label that would run as a formula."""
    check_csv_name(path)
    # Without the byte-order mark, Excel garbles accents.
    with whole_file(path, force) as draft, draft.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)  # quotes hold even where the separator is ";"
        writer.writerow(header)
        writer.writerows([f"'{v}" if isinstance(v, str) and FORMULA.match(v) else v for v in row] for row in rows)


def unguarded(label: str) -> str:
    """Take off the apostrophe that :func:`write_rows` put before a label."""
    return label[1:] if label.startswith("'") and FORMULA.match(label[1:]) else label
