"""The stored record of what Coq checked: one file for each label and for each file of definitions. It needs no Coq."""

import hashlib
import json
import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from thesislib.evidence.output import Record

FOLDER = "record"


def sealed(root: Path, content: Record, files: Iterable[str]) -> Record:
    """Add the files on which some content rests, and one hash of both the content and those files."""
    record = {**content, "sources": sorted(files)}
    digest = hashlib.sha256(json.dumps(record, sort_keys=True).encode())
    for file in record["sources"]:
        digest.update(hashlib.sha256((root / file).read_bytes()).digest())
    return {**record, "sha256": digest.hexdigest()}


def read_records(root: Path) -> dict[str, Record]:
    """Return the stored records, by label or by a name such as ``Definitions/Finite``."""
    paths = sorted((root / FOLDER).rglob("*.json"))
    return {path.relative_to(root / FOLDER).with_suffix("").as_posix(): json.loads(path.read_bytes()) for path in paths}


def outdated(root: Path, records: dict[str, Record]) -> Iterator[str]:
    """Yield the name of each record that was edited after it was made, or whose sources were."""
    for name, record in records.items():
        content = {key: value for key, value in record.items() if key not in ("sources", "sha256")}
        files = record.get("sources", [])
        if not files or not all((root / file).is_file() for file in files) or sealed(root, content, files) != record:
            yield name


def path_of(root: Path, name: str) -> Path:
    """Return the file that holds a record."""
    return root / FOLDER / f"{name}.json"


def write_record(root: Path, name: str, record: Record) -> None:
    """Store a record in one move, so that a build that runs meanwhile never reads half of it."""
    path = path_of(root, name)
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_suffix(f".{os.getpid()}")
    draft.write_text(json.dumps(record, indent=1, ensure_ascii=False, sort_keys=True) + "\n", encoding="utf-8")
    draft.replace(path)
