"""What a book says of itself in ``book.toml``: the papers that it checks, and their numbered statements."""

import tomllib
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

FILE = "book.toml"
_being_built: list[Path] = []


@dataclass(frozen=True)
class Source:
    """A paper. ``mark`` comes before its numbers, and ``chapters`` lists those numbers by chapter and then by kind."""

    name: str
    mark: str = ""
    chapters: dict[str, dict[str, list[int | str]]] = field(default_factory=dict)


@dataclass(frozen=True)
class Catalogue:
    """The sources by the prefix of their labels, the main one first."""

    sources: dict[str, Source] = field(default_factory=dict)
    statements: dict[str, int] = field(default_factory=dict)  # the chapter of each label
    letters: dict[str, str] = field(default_factory=dict)  # of the folders whose chapters have no number
    guide: str = ""  # the page on how to read the evidence


def read_catalogue(root: Path) -> Catalogue:
    """Return the catalogue of the book in a folder. It is empty if the book has no ``book.toml``."""
    if not (root / FILE).is_file():
        return Catalogue()
    try:
        settings = tomllib.loads((root / FILE).read_text(encoding="utf-8-sig"))
        sources = {prefix: Source(**table) for prefix, table in settings.pop("sources", {}).items()}
        statements = {
            f"{prefix}-{kind}-{number}".lower().replace(".", "-"): int(chapter)
            for prefix, source in sources.items()
            for chapter, kinds in source.chapters.items()
            for kind, numbers in kinds.items()
            for number in numbers
        }
        return Catalogue(sources, statements, **settings)
    except (ValueError, TypeError, AttributeError) as error:
        raise ValueError(f"{root / FILE} is not as the manual's page on your own paper shows it: {error}") from None


def enter_book(root: Path) -> None:
    """Name labels as this book does, wherever the process runs."""
    _being_built[:] = [root]


def current_sources() -> dict[str, Source]:
    """Return the sources of the book that is being built, or else of the one in which a notebook or script runs."""
    return _sources_above(_being_built[0] if _being_built else Path.cwd())


@cache
def _sources_above(folder: Path) -> dict[str, Source]:
    return read_catalogue(next((root for root in (folder, *folder.parents) if (root / FILE).is_file()), folder)).sources
