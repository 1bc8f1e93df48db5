"""References, written as plain links such as ``[Lemma 37](span.ipynb#shi-lem-37)``.

The build checks each one and turns it into Sphinx's role. Run as a program, this module fills in their pages, and any
name that was left empty.
"""

import posixpath
import re
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import nbformat
from pybtex.database import parse_file

from thesislib.book.harvest import harvest
from thesislib.book.ledger import Ledger
from thesislib.book.markup import outside_code
from thesislib.book.notebook import pages_of
from thesislib.evidence.naming import KINDS, PREFIX, figure_name, number_of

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


def statement_link(ledger: Ledger, label: str, text: str = "") -> str:
    """Return the MyST that links to a statement's box, or just its name if it has none."""
    text = text or ledger.name(label)
    return f"{{prf:ref}}`{text} <{ledger.box_of[label].label}>`" if label in ledger.box_of else text


def targets_of(ledger: Ledger, root: Path) -> dict[str, Target]:
    """Return all that a page can refer to, by label."""
    targets = {}
    for label, page in ledger.homes.items():
        if re.match(f"fig-|{PREFIX}-fig-", label):
            targets[label] = Target(f"{page}.ipynb", {figure_name(label): f"{{numref}}`{label}`"})
        elif label not in ledger.boxes:
            targets[label] = Target(f"{page}.ipynb", {f"({number_of(label)})": f"{{eq}}`{label}`"})
    for label, box in ledger.box_of.items():
        roles = {text: statement_link(ledger, label, text) for text in (ledger.name(label), str(number_of(label)))}
        targets[label] = Target(f"{box.page}.ipynb", roles, box.label)
    return targets | dict(_citations(root))


def _citations(root: Path) -> Iterator[tuple[str, Target]]:
    pages = [f"{page}.md" for page in pages_of(root, ".md")]
    listing = [page for page in pages if b"{bibliography}" in (root / page).read_bytes()]
    if not listing:
        return
    for file in [*root.glob("*.bib"), *root.glob("chapters/*.bib")]:
        for key, entry in parse_file(file).entries.items():
            people = entry.persons.get("author") or entry.persons.get("editor", [])
            names = [" ".join(person.prelast_names + person.last_names) for person in people]
            authors = re.sub("[{}]", "", " and ".join(names) if len(names) < 3 else f"{names[0]} et al.")
            year = entry.fields.get("year", "n.d.")
            roles = {f"{authors} ({year})": f"{{cite:t}}`{key}`", f"{authors}, {year}": f"{{cite:alp}}`{key}`"}
            yield f"cite-{key}", Target(listing[0], roles)


def roles(text: str, page: str, targets: dict[str, Target], warn: Callable[[str], None]) -> str:
    """Replace each reference by its role, and ``warn`` of what is wrong with it."""

    def role(link: re.Match[str]) -> str:
        target, name = targets.get(link["label"]), " ".join(link["text"].split())
        if target is None:
            warn(f"{link[0]} leads nowhere: nothing has that label")
            return name
        if link["path"] not in ("", _path(target, page)):
            warn(f"{link[0]} names the wrong page; `python -m thesislib.book.links` mends it")
        if target.box and name and not re.search(r"[\d$`<]|\b[A-Z]\.\w", name):  # words: "the simulation lemma"
            return f"{{prf:ref}}`{name} <{target.box}>`"
        if name not in target.roles:
            warn(f"{link[0]} should read {' or '.join(map(repr, target.roles))}")
        return target.roles.get(name, name)

    return outside_code(text, LINK, role)


def completed(text: str, page: str, targets: dict[str, Target]) -> str:
    """Give each reference its page, and its name if it has none."""

    def complete(link: re.Match[str]) -> str:
        if (target := targets.get(link["label"])) is None:
            return link[0]
        return f"[{link['text'] or next(iter(target.roles))}]({_path(target, page)}#{link['label']})"

    return outside_code(text, LINK, complete)


def complete_notebooks(root: Path, paths: list[Path]) -> None:
    """Complete the references in the Markdown cells of these notebooks."""
    targets = targets_of(harvest(root), root)
    for path in paths:
        page = path.resolve().relative_to(root.resolve()).with_suffix("").as_posix()
        notebook = nbformat.read(path, 4)
        for cell in notebook.cells:
            if cell.cell_type == "markdown" and (text := completed(cell.source, page, targets)) != cell.source:
                cell.source = text
                nbformat.write(notebook, path)


def _path(target: Target, page: str) -> str:
    return "" if target.file == f"{page}.ipynb" else posixpath.relpath(target.file, posixpath.dirname(page))


if __name__ == "__main__":
    named = sys.argv[1:] or [f"{page}.ipynb" for page in pages_of(Path(), ".ipynb")]
    complete_notebooks(Path(), [Path(name) for name in named])
