"""Filling the ledger: the boxes and records of the stored notebooks, and Coq's record in ``proofs/``."""

import re
from collections import Counter
from pathlib import Path

from thesislib.book.ledger import Ledger
from thesislib.book.markup import Box, boxes_in, equations_in
from thesislib.book.notebook import pages_of, read_notebook, records_in
from thesislib.coq.record import outdated, read_records
from thesislib.evidence.catalogue import read_catalogue
from thesislib.evidence.output import Record

HEADING = re.compile(r"^#+ (.+)", re.MULTILINE)


def harvest(root: Path) -> Ledger:
    """Read the catalogue, the notebooks and, if the book has proofs, their record."""
    catalogue = read_catalogue(root)
    boxes: list[Box] = []
    records: list[Record] = []
    labels: list[tuple[str, str]] = []
    headings: dict[str, str] = {}
    for page in pages_of(root, ".ipynb"):
        above: list[str] = []
        for cell in read_notebook((root / f"{page}.ipynb").read_text("utf-8-sig"), page)["cells"]:
            if cell["cell_type"] == "markdown":
                above += HEADING.findall(cell["source"])
                boxes += boxes_in(cell["source"], page)
                labels += [(label, page) for label in equations_in(cell["source"])]
            for record in records_in(cell):
                if record["kind"] == "figure":
                    labels.append((record["name"], page))
                elif "claim" in record:
                    records.append(record)
                    headings[record["anchor"]] = above[-1] if above else ""
        headings[page] = above[0] if above else page
    homes = _defined_once([(box.label, box.page) for box in boxes] + labels)
    proofs, definitions = _proofs(root / "proofs", homes)
    by_label = {box.label: box for box in boxes}
    return Ledger(catalogue, by_label, records + proofs, definitions, homes, headings, _generated(root))


def _defined_once(labels: list[tuple[str, str]]) -> dict[str, str]:
    """Sphinx misses a repeated label when it reads the two pages in different processes."""
    counts = Counter(label for label, _ in labels)
    if repeated := [label for label in counts if counts[label] > 1]:
        raise ValueError(f"these labels are defined more than once: {', '.join(repeated)}")
    return dict(labels)


def _proofs(folder: Path, homes: dict[str, str]) -> tuple[list[Record], dict[str, Record]]:
    stored = read_records(folder)
    edited = set(outdated(folder, stored))
    theorems, definitions = [], {}
    for name, record in stored.items():
        record["outdated"] = name in edited
        if name.startswith("Definitions/"):
            definitions[name] = record
        else:
            page = homes.get(name) or homes.get(name + "r")
            theorems.append({**record, "kind": "coq", "claim": name, "page": page, "anchor": f"check-{name}-coq"})
    return theorems, definitions


def _generated(root: Path) -> set[str]:
    paths = [root / f"{page}{suffix}" for suffix in (".md", ".ipynb") for page in pages_of(root, suffix)]
    return {part for path in paths for part in re.findall(r"<!-- ([\w-]+) -->", path.read_text("utf-8"))}
