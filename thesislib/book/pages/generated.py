"""The generated parts of pages, as MyST. Each replaces a comment such as ``<!-- ledger -->``."""

import re
from collections import Counter
from collections.abc import Callable

from thesislib.book.ledger import Ledger
from thesislib.book.links import statement_link
from thesislib.book.markup import fenced
from thesislib.book.notebook import chapter_of
from thesislib.book.pages.badges import level_link, verdict_words
from thesislib.book.pages.coq_text import all_definitions
from thesislib.book.pages.errata import KINDS, errata, erratum_anchor
from thesislib.book.pages.graphs import chapter_graph, graph_link, statement_graphs
from thesislib.evidence.checks.records import LEVELS
from thesislib.evidence.naming import number_of
from thesislib.evidence.output import Record, markdown_table

VERDICTS = {"holds": "As printed", "proviso": "With a proviso", "repaired": "After a repair"}
MEANINGS = {
    "proved": "Coq checked the whole statement",
    "argued": "A proof in prose, with some algebra by machine",
    "certified": "Holds on a stated finite domain",
    "tested": "No violation found",
    "measured": "The rate agrees",
}


def _statement_table(ledger: Ledger, entries: list[Record], *, chapters: bool) -> str:
    rows = [["Chapter", "Statement", "Subject", "Level", "Verdict", "Errata", "Uses"]]
    for entry in entries:
        faults = {erratum["kind"]: erratum_anchor(ledger, erratum) for erratum in reversed(entry["errata"])}
        links = ", ".join(f"{{ref}}`{kind} <{faults[kind]}>`" for kind in KINDS if kind in faults)
        title = entry["title"]
        if entry["reconstructed"] and "reconstructed" not in title.lower():
            title += " (reconstructed)"
        name, graph = statement_link(ledger, entry["claim"]), graph_link(ledger, entry["claim"], "graph")
        rows.append([str(entry["chapter"] or ""), name, title, level_link(entry), verdict_words(entry), links, graph])
    if not (chapters and any(entry["chapter"] for entry in entries)):
        rows = [row[1:] for row in rows]
    return markdown_table(rows[0], rows[1:])


def ledger_table(ledger: Ledger, page: str) -> str:
    """All the sources' statements. A script adds the filters."""
    return fenced("{div} ledger filterable", _statement_table(ledger, ledger.claims(), chapters=True))


def own_claims(ledger: Ledger, page: str) -> str:
    """The checked claims that are not among the sources' numbered statements."""
    rows = []
    for label, entry in ledger.entries.items():
        if label not in ledger.statements and entry["level"] and entry["chapter"] != 0:  # chapter 0 only demonstrates
            name = statement_link(ledger, label) if number_of(label) else f"{{doc}}`/{entry['page']}`"
            rows.append([entry["chapter"] or "", name, entry["title"] or _subject(ledger, entry), level_link(entry)])
    return fenced("{div} ledger", markdown_table(["Chapter", "Where", "Subject", "Level"], rows))


def _subject(ledger: Ledger, entry: Record) -> str:
    """A claim with no box is known by the heading above it, the words of its label, and its scope."""
    check = entry["checks"][0]
    words = "" if number_of(entry["claim"]) else entry["claim"].removeprefix("book-").replace("-", " ")
    return " · ".join(filter(None, [ledger.headings[check["anchor"]], words, check["scope"]]))


def chapter_ledger(ledger: Ledger, page: str) -> str:
    """The statements of the page's chapter, and how they depend on each other."""
    entries = [entry for entry in ledger.claims() if entry["chapter"] == chapter_of(page)]
    graph = chapter_graph(ledger, [entry["claim"] for entry in entries], page)
    return fenced("{div} ledger", _statement_table(ledger, entries, chapters=False)) + graph


def counts(ledger: Ledger, page: str = "") -> str:
    """How many statements reach each level, less the levels that have none. The README repeats this table."""
    tally = Counter((entry["level"], entry["verdict"]) for entry in ledger.claims())
    reached = [level for level in LEVELS if any(tally[level, verdict] for verdict in VERDICTS)]
    rows = [[f"`{level}`", MEANINGS[level], *(tally[level, verdict] for verdict in VERDICTS)] for level in reached]
    if unchecked := tally[None, "unchecked"]:
        rows.append(["`unchecked`", "No check yet", unchecked, 0, 0])
    return markdown_table(["Level", "Meaning", *VERDICTS.values()], rows)


GENERATORS: dict[str, Callable[[Ledger, str], str]] = {
    "ledger": ledger_table,
    "own-claims": own_claims,
    "chapter-ledger": chapter_ledger,
    "counts": counts,
    "errata": errata,
    "dependencies": statement_graphs,
    "coq-definitions": lambda ledger, page: all_definitions(ledger.definitions),
}


def fill(text: str, ledger: Ledger, page: str) -> str:
    """Replace each line that is the comment of a generator."""
    comment = re.compile(rf"^<!-- ({'|'.join(GENERATORS)}) -->$", re.MULTILINE)
    return comment.sub(lambda match: GENERATORS[match[1]](ledger, page), text)
