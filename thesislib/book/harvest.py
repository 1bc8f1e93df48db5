"""Reading the statement boxes and the records out of the stored notebooks, and Coq's record out of ``proofs/``."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from thesislib.book.markup import directives
from thesislib.coq.record import outdated, read_records
from thesislib.evidence.catalogue import Catalogue, read_catalogue
from thesislib.evidence.output import MIME, Record

BOX = re.compile(
    r"^[:`]{3,}\{prf:(?P<kind>\w+)\} *(?P<title>.*)\n:label: *(?P<label>\S+) *\n(?::\w+:.*\n)*", re.MULTILINE
)
HEADING = re.compile(r"^#+ (.+)", re.MULTILINE)
EQUATION = re.compile(r"\$\$ +\(([\w-]+)\) *$", re.MULTILINE)


@dataclass
class Harvest:
    """Every box by its label, and every record about a claim in reading order. Both know their ``page``."""

    boxes: dict[str, Record] = field(default_factory=dict)
    records: list[Record] = field(default_factory=list)
    equations: dict[str, str] = field(default_factory=dict)  # the page of each label
    figures: dict[str, str] = field(default_factory=dict)
    headings: dict[str, str] = field(default_factory=dict)  # of each page, and the one above each anchor
    definitions: dict[str, Record] = field(default_factory=dict)  # Coq's, by file
    catalogue: Catalogue = field(default_factory=Catalogue)
    generated: set[str] = field(default_factory=set)  # the parts that some page asks for, such as "errata"


def chapter_of(page: str) -> int | None:
    """Return the number of the chapter whose folder holds a page."""
    match = re.match(r"chapters/(\d+)-", page)
    return int(match[1]) if match else None


def claim_outputs(notebook: dict[str, Any], page: str) -> Iterator[tuple[str, dict[str, Any]]]:
    """Yield each output that is about a claim, with the anchor that the book gives it."""
    seen: dict[str, int] = {}
    for cell in notebook["cells"]:
        for output in cell.get("outputs", []):
            if claim := output.get("data", {}).get(MIME, {}).get("claim"):
                seen[claim] = seen.get(claim, 0) + 1
                yield (
                    f"check-{claim}-{re.sub(r'[^a-z0-9]+', '-', page.removeprefix('chapters/'))}-{seen[claim]}",
                    output,
                )


def pages_of(root: Path, suffix: str) -> list[str]:
    """Return the pages with a suffix in the order of the contents, and then any that a chapter has not listed yet."""
    listed = re.findall(r"^[ -]*(?:root|file|glob): *['\"]?([^'\"\s]+)", (root / "_toc.yml").read_text("utf-8"), re.M)
    paths = [
        path for name in [*listed, "chapters/*/*"] for path in sorted(root.glob(name.removesuffix(suffix) + suffix))
    ]
    return list(dict.fromkeys(path.relative_to(root).with_suffix("").as_posix() for path in paths))


def harvest(root: Path) -> Harvest:
    """Read the catalogue, the notebooks and, if the book has proofs, their record."""
    found, labels = Harvest(catalogue=read_catalogue(root)), list[str]()
    for page in pages_of(root, ".ipynb"):
        notebook = json.loads((root / f"{page}.ipynb").read_bytes())
        prose = "\n".join("".join(cell["source"]) for cell in notebook["cells"] if cell["cell_type"] == "markdown")
        prose = directives(prose)
        for box in BOX.finditer(prose):
            found.boxes[box["label"]] = {"kind": box["kind"], "title": box["title"].strip(), "page": page}
            found.boxes[box["label"]]["classical"] = ":class: classical" in box[0]
            fence = "\n" + box[0].partition("{")[0] + "\n"
            found.boxes[box["label"]]["text"] = prose[box.end() :].partition(fence)[0]
            labels.append(box["label"])
        found.headings[page], above = next(iter(HEADING.findall(prose)), page), _headings_above(notebook)
        for anchor, output in claim_outputs(notebook, page):
            found.headings[anchor] = above[id(output)]
            found.records.append({**output["data"][MIME], "page": page, "anchor": anchor})
        shown = [out.get("data", {}).get(MIME, {}) for cell in notebook["cells"] for out in cell.get("outputs", [])]
        equations = EQUATION.findall(prose)
        figures = [record["name"] for record in shown if record.get("kind") == "figure"]
        found.equations |= dict.fromkeys(equations, page)
        found.figures |= dict.fromkeys(figures, page)
        labels += equations + figures
    # Sphinx misses these when it reads the two pages in different processes.
    if repeated := [label for label, count in Counter(labels).items() if count > 1]:
        raise ValueError(f"these labels are defined more than once: {', '.join(repeated)}")
    for path in (root / f"{page}{suffix}" for suffix in (".md", ".ipynb") for page in pages_of(root, suffix)):
        found.generated.update(re.findall(r"<!-- ([\w-]+) -->", path.read_text(encoding="utf-8")))
    _add_proofs(found, root / "proofs")
    return found


def _headings_above(notebook: dict[str, Any]) -> dict[int, str]:
    heading, above = "", dict[int, str]()
    for cell in notebook["cells"]:
        if cell["cell_type"] == "markdown":
            heading = [heading, *HEADING.findall("".join(cell["source"]))][-1]
        above |= dict.fromkeys(map(id, cell.get("outputs", [])), heading)
    return above


def _add_proofs(found: Harvest, proofs: Path) -> None:
    records = read_records(proofs)
    edited = set(outdated(proofs, records))
    for name, record in records.items():
        record["outdated"] = name in edited
        if name.startswith("Definitions/"):
            found.definitions[name] = record
        else:
            page = found.boxes.get(name, found.boxes.get(name + "r", {})).get("page") or found.equations.get(name)
            found.records.append({**record, "kind": "coq", "claim": name, "page": page, "anchor": f"check-{name}-coq"})
