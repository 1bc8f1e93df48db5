"""Finding a book's pages, and reading a stored notebook with the records that its outputs hold."""

import re
from collections import Counter
from pathlib import Path
from typing import Any

from nbformat.v4 import reads
from sphinx_external_toc.parsing import parse_toc_yaml

from thesislib.evidence.output import MIME, Record

Cell = dict[str, Any]
Output = dict[str, Any]


def pages_of(root: Path, suffix: str) -> list[str]:
    """Return the pages with a suffix in the order of the contents, and then any that a chapter has not listed yet."""
    contents = parse_toc_yaml(root / "_toc.yml").values()
    names = [name.removesuffix(suffix) for page in contents for name in [page.docname, *page.child_globs()]]
    paths = [path for name in [*names, "chapters/*/*"] for path in sorted(root.glob(name + suffix))]
    return list(dict.fromkeys(path.relative_to(root).with_suffix("").as_posix() for path in paths))


def chapter_of(page: str) -> int | None:
    """Return the number of the chapter whose folder holds a page."""
    match = re.match(r"chapters/(\d+)-", page)
    return int(match[1]) if match else None


def read_notebook(source: str, page: str) -> dict[str, Any]:
    """Parse a notebook's JSON. Each record about a claim is given its ``page``, and its ``anchor`` there."""
    notebook: dict[str, Any] = reads(source)
    slug = re.sub(r"[^a-z0-9]+", "-", page.removeprefix("chapters/"))
    seen: Counter[str] = Counter()
    for cell in notebook["cells"]:
        for record in records_in(cell):
            if claim := record.get("claim"):
                seen[claim] += 1
                record.update(page=page, anchor=f"check-{claim}-{slug}-{seen[claim]}")
    return notebook


def record_of(output: Output) -> Record:
    """Return an output's record. It is empty unless ``thesislib.evidence`` made the output."""
    record: Record = output.get("data", {}).get(MIME, {})
    return record


def records_in(cell: Cell) -> list[Record]:
    """Return the records of a cell's outputs."""
    return [record for record in map(record_of, cell.get("outputs", [])) if record]


def prose_cell(text: str) -> Cell:
    """Return a new cell of Markdown."""
    return {"cell_type": "markdown", "metadata": {}, "source": text}


def has_tag(cell: Cell, tag: str) -> bool:
    """Say whether the author gave a cell this tag."""
    return tag in cell["metadata"].get("tags", [])
