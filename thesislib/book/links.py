"""References, written as plain links such as ``[Lemma 37](span.ipynb#shi-lem-37)``.

The build checks each one and turns it into Sphinx's role. Run as a program, this module fills in their pages, and any
name that was left empty.
"""

import posixpath
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import nbformat
from pybtex.database import parse_file

from thesislib.book.harvest import Harvest, harvest, pages_of
from thesislib.book.markup import CODE, outside_code
from thesislib.evidence.naming import KINDS, PREFIX, figure_name, name_of, number_of, original

LINK = re.compile(
    r"\[(?P<text>[^][]*)\]\((?P<path>[\w./-]*)#"
    rf"(?P<label>(?:book|fig|cite|{PREFIX}-(?:{'|'.join(KINDS)}))-[\w-]+)\)"
)


@dataclass(frozen=True)
class Target:
    """What a label stands for. ``roles`` gives the MyST for each of its right names, the usual one first."""

    file: str
    roles: dict[str, str]
    box: str | None = None


def targets_of(found: Harvest, root: Path) -> dict[str, Target]:
    """Return all that a page can refer to, by label."""
    targets = {}
    repairs = {original(label): label for label in found.boxes}  # which stand for printed forms that have no box
    for label, shown in (repairs | {label: label for label in found.boxes}).items():
        box = found.boxes[shown]
        number = str(number_of(label))
        name = f"{box['kind'].title()} {number}" if label.startswith("book-") else name_of(label)
        roles = {text: f"{{prf:ref}}`{text} <{shown}>`" for text in (name, number)}
        targets[label] = Target(f"{box['page']}.ipynb", roles, box=shown)
    for label, page in found.equations.items():
        targets[label] = Target(f"{page}.ipynb", {f"({number_of(label)})": f"{{eq}}`{label}`"})
    for label, page in found.figures.items():
        targets[label] = Target(f"{page}.ipynb", {figure_name(label): f"{{numref}}`{label}`"})
    listing = [
        f"{page}.md" for page in pages_of(root, ".md") if b"{bibliography}" in (root / f"{page}.md").read_bytes()
    ]
    files = [*root.glob("*.bib"), *root.glob("chapters/*.bib")] if listing else []
    for key, entry in (item for file in files for item in parse_file(file).entries.items()):
        names = [" ".join(author.prelast_names + author.last_names) for author in entry.persons["author"]]
        authors = re.sub("[{}]", "", " and ".join(names) if len(names) < 3 else f"{names[0]} et al.")
        year = entry.fields["year"]
        roles = {f"{authors} ({year})": f"{{cite:t}}`{key}`", f"{authors}, {year}": f"{{cite:alp}}`{key}`"}
        targets[f"cite-{key}"] = Target(listing[0], roles)
    return targets


def roles(text: str, targets: dict[str, Target]) -> str:
    """Replace each sound reference by its role."""
    return outside_code(text, lambda prose: LINK.sub(lambda link: _role(link, targets) or link["text"], prose))


def link_faults(text: str, page: str, targets: dict[str, Target]) -> Iterator[str]:
    """Yield what is wrong with each reference."""
    for link in LINK.finditer(CODE.sub("", text)):
        if (target := targets.get(link["label"])) is None:
            yield f"{link[0]} leads nowhere: nothing has that label"
        elif _role(link, targets) is None:
            yield f"{link[0]} should read {' or '.join(map(repr, target.roles))}"
        elif link["path"] not in ("", _path(target, page)):
            yield f"{link[0]} names the wrong page; `python -m thesislib.book.links` mends it"


def completed(text: str, page: str, targets: dict[str, Target]) -> str:
    """Give each reference its page, and its name if it has none."""

    def complete(link: re.Match[str]) -> str:
        if (target := targets.get(link["label"])) is None:
            return link[0]
        return f"[{link['text'] or next(iter(target.roles))}]({_path(target, page)}#{link['label']})"

    return outside_code(text, lambda prose: LINK.sub(complete, prose))


def complete_notebooks(root: Path, paths: list[Path]) -> None:
    """Complete the references in the Markdown cells of these notebooks."""
    targets = targets_of(harvest(root), root)
    for path in paths:
        page = path.resolve().relative_to(root.resolve()).with_suffix("").as_posix()
        notebook = nbformat.read(path, 4)
        prose = [cell for cell in notebook.cells if cell.cell_type == "markdown"]
        before = [cell.source for cell in prose]
        for cell in prose:
            cell.source = completed(cell.source, page, targets)
        if before != [cell.source for cell in prose]:
            nbformat.write(notebook, path)


def _role(link: re.Match[str], targets: dict[str, Target]) -> str | None:
    target, text = targets.get(link["label"]), " ".join(link["text"].split())
    if target and target.box and text and not re.search(r"[\d$`<]|\bT\.", text):  # words, as in "the simulation lemma"
        return f"{{prf:ref}}`{text} <{target.box}>`"
    return target.roles.get(text) if target else None


def _path(target: Target, page: str) -> str:
    return "" if target.file == f"{page}.ipynb" else posixpath.relpath(target.file, posixpath.dirname(page))


if __name__ == "__main__":
    named = sys.argv[1:] or [f"{page}.ipynb" for page in pages_of(Path(), ".ipynb")]
    complete_notebooks(Path(), [Path(name) for name in named])
