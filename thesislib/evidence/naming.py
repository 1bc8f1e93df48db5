"""Labels such as ``smith-lem-3r:a,b``, and the names and numbers that they stand for."""

import re

from thesislib.evidence.catalogue import current_sources

KINDS = {
    "thm": "Theorem",
    "lem": "Lemma",
    "prop": "Proposition",
    "cor": "Corollary",
    "fact": "Fact",
    "def": "Definition",
    "ass": "Assumption",
    "alg": "Algorithm",
    "rem": "Remark",
    "eq": "Equation",
    "fig": "Figure",
    "tab": "Table",
    "sec": "Section",
}
PREFIX = "(?!book-|fig-|cite-)[a-z][a-z0-9]*"
STATEMENT = re.compile(rf"{PREFIX}-(?:thm|lem|prop|cor|fact)-[a-z0-9-]+")  # the kinds that the ledger lists
SOURCE_LABEL = re.compile(rf"({PREFIX})-({'|'.join(KINDS)})-([a-z0-9]+(?:-[a-z0-9]+)*)")
OWN_LABEL = re.compile(r"book-[a-z0-9]+(?:-[a-z0-9]+)*")
OWN_BOX = re.compile(r"book-(\d+|[a-z])-([a-z])")  # a chapter has a number or a letter
OWN_EQUATION = re.compile(r"book-eq-(\d+|[a-z])-([a-z])")


def split_claim(claim: str) -> tuple[str, list[str]]:
    """Split ``"smith-lem-1:a,b"`` into the label and its parts."""
    label, _, parts = claim.partition(":")
    if not (SOURCE_LABEL.fullmatch(label) or OWN_LABEL.fullmatch(label)):
        raise ValueError(
            f"claim {claim!r} is not a label like 'smith-lem-3', 'smith-thm-2-1:rate' or 'book-my-lemma'; "
            f"a label is in small letters, and a source's kinds are {', '.join(KINDS)}"
        )
    return label, [part.strip() for part in parts.split(",")] if parts else []


def original(label: str) -> str:
    """Return the source's statement that a label repairs, or else the label."""
    return label.removesuffix("r") if STATEMENT.fullmatch(label) else label


def number_of(label: str) -> str | None:
    """Return the printed number that a label fixes, such as "37R", "B.12", "YW-4" or "6.A"."""
    if match := SOURCE_LABEL.fullmatch(label):
        number = match[3].upper() if match[2] != "eq" else match[3].capitalize()  # (B.12a), but Lemma 37R
        source = current_sources().get(match[1])
        return (source.mark if source else "") + number.replace("-", ".")
    if match := OWN_BOX.fullmatch(label):
        return f"{match[1]}.{match[2]}".upper()
    if match := OWN_EQUATION.fullmatch(label):
        return f"{match[1].upper()}.{match[2]}"
    return None


def equation_label(number: str) -> str | None:
    """Return the label of the equation with a printed number such as "B.12a", "YW-6" or, for the book's own, "5.a"."""
    marks = {prefix: source.mark for prefix, source in current_sources().items()} or {"source": ""}
    labels = (
        f"{prefix}-eq-{number.removeprefix(mark).lower().replace('.', '-')}"
        for prefix, mark in {"book": "", **marks}.items()
    )
    return next((label for label in labels if number_of(label) == number), None)


def figure_name(label: str) -> str:
    """Return a figure's name in a notebook. The book letters its own figures, but a notebook knows only their words."""
    return name_of(label) if number_of(label) else f'Figure "{label.removeprefix("fig-").replace("-", " ")}"'


def called(claim: str) -> str:
    """Name a claim in an error, as in "Lemma 1 (part a)". One with no number keeps its label."""
    label, parts = split_claim(claim)
    name = name_of(label) if number_of(label) else label
    return f"{name} (part {', '.join(parts)})" if parts else name


def name_of(label: str) -> str:
    """Return the name by which a reader knows a label, such as "Lemma 37"."""
    number = number_of(label)
    if match := SOURCE_LABEL.fullmatch(label):
        return f"Equation ({number})" if match[2] == "eq" else f"{KINDS[match[2]]} {number}"
    return f"Statement {number}" if number else "This book's claim"
