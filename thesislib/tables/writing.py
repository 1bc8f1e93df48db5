"""Write a file whole or not at all."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory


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
