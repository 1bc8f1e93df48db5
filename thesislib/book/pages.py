"""The generated parts of pages, as MyST. Each replaces a comment such as ``<!-- ledger -->``."""

import re
from collections import Counter
from collections.abc import Callable

from thesislib.book.catalogue import original
from thesislib.book.coq_text import all_definitions
from thesislib.book.graphs import dependency_graph
from thesislib.book.harvest import chapter_of
from thesislib.book.ledger import Ledger
from thesislib.evidence.labels import name_of, number_of
from thesislib.evidence.output import Record, markdown_table
from thesislib.evidence.records import LEVELS

ERRATA_SECTIONS = {"false": "False as printed", "proviso": "Provisos", "gap": "Gaps in proofs", "typo": "Typos"}
VERDICTS = {"holds": "As printed", "proviso": "With a proviso", "repaired": "After a repair"}
MEANINGS = {
    "proved": "Coq checked the whole statement",
    "argued": "A proof in prose, with some algebra by machine",
    "certified": "Holds on a stated finite domain",
    "tested": "No violation found",
    "measured": "The rate agrees",
}


def fenced(directive: str, body: str) -> str:
    """Wrap MyST in a directive. Tildes cannot clash with the colons and backticks that authors use."""
    fence = "~" * (max(map(len, re.findall("~{3,}", body)), default=2) + 1)
    return f"\n{fence}{directive}\n\n{body}\n{fence}\n"


def verdict_words(entry: Record) -> str:
    """Say the verdict. Below ``certified`` the book never says "holds"."""
    if entry["verdict"] != "holds":
        return str(entry["verdict"])
    return {"tested": "no violation found", "measured": "rate agrees"}.get(entry["level"], "holds")


def level_link(entry: Record, claim: str | None = None) -> str:
    """Link the level to Coq's statement, or else to the first check that sets it, if possible one of ``claim``."""
    checks = sorted(
        entry["checks"],
        key=lambda check: (check["claim"] != (claim or check["claim"]), check["level"] != entry["level"]),
    )
    return f"{{ref}}`{entry['level']} <{(entry['coq'] or checks[0])['anchor']}>`" if entry["level"] else "unchecked"


def statement_link(ledger: Ledger, label: str) -> str:
    """Link to a statement's box, or just name it if it has none."""
    if label in ledger.boxes:
        return f"{{prf:ref}}`{label}`"
    return f"{{prf:ref}}`{name_of(label)} <{label}r>`" if ledger.box_of(label) else name_of(label)


def _statement_table(ledger: Ledger, entries: list[Record], *, chapters: bool) -> str:
    rows = []
    for entry in entries:
        faults = {erratum["kind"]: erratum["anchor"] for erratum in reversed(entry["errata"])}
        errata = ", ".join(f"{{ref}}`{kind} <{faults[kind]}>`" for kind in ERRATA_SECTIONS if kind in faults)
        title = entry["title"] + " (reconstructed)" * (entry["reconstructed"] and "econstructed" not in entry["title"])
        row = [statement_link(ledger, entry["claim"]), title, level_link(entry), verdict_words(entry), errata]
        rows.append([str(entry["chapter"])] * chapters + row)
    return markdown_table(["Chapter"] * chapters + ["Statement", "Subject", "Level", "Verdict", "Errata"], rows)


def ledger_table(ledger: Ledger, page: str) -> str:
    """All the sources' statements. A script adds the filters."""
    return fenced("{div} ledger filterable", _statement_table(ledger, ledger.claims(), chapters=True))


def own_claims(ledger: Ledger, page: str) -> str:
    """The checked claims that are not among the sources' numbered statements."""
    numbered, rows = ledger.claims(), []
    for entry in ledger.entries.values():
        if entry not in numbered and entry["level"] and entry["chapter"]:
            name = statement_link(ledger, entry["claim"]) if number_of(entry["claim"]) else f"{{doc}}`/{entry['page']}`"
            rows.append([entry["chapter"], name, entry["title"] or entry["checks"][0]["scope"], level_link(entry)])
    return fenced("{div} ledger", markdown_table(["Chapter", "Where", "Subject or scope", "Level"], rows))


def chapter_ledger(ledger: Ledger, page: str) -> str:
    """The statements of the page's chapter, and how they depend on each other."""
    entries = [entry for entry in ledger.claims() if entry["chapter"] == chapter_of(page)]
    graph = fenced("{raw} html", dependency_graph(ledger, entries, page))
    return fenced("{div} ledger", _statement_table(ledger, entries, chapters=False)) + graph


def counts(ledger: Ledger, page: str = "") -> str:
    """How many statements reach each level. The README repeats this table."""
    tally = Counter((entry["level"], entry["verdict"]) for entry in ledger.claims())
    rows = [[f"`{level}`", MEANINGS[level], *(tally[level, verdict] for verdict in VERDICTS)] for level in LEVELS]
    if unchecked := tally[None, "unchecked"]:
        rows.append(["`unchecked`", "No check yet", unchecked, 0, 0])
    return markdown_table(["Level", "Meaning", *VERDICTS.values()], rows)


def _errata(ledger: Ledger, weight: str, fault: str) -> str:
    items = []
    for record in ledger.records:
        if (record.get("weight"), record.get("fault")) == (weight, fault):
            label = original(record["claim"])
            name = name_of(label) if number_of(label) else f"Chapter {chapter_of(record['page'])}"
            text = (
                f"- **{{ref}}`{name} <{record['anchor']}>`.** {record['summary']} *What survives:* {record['survives']}"
            )
            text += f" The repair is {{prf:ref}}`{label}r`." * (fault == "false" and label + "r" in ledger.boxes)
            if fault in ("false", "proviso") and ledger.entries[label]["reconstructed"]:
                text += " This is about our reconstruction: we have not seen the printed wording."
            text += " The fault may come from our copy of the text." * record["our_copy"]
            items.append(text.replace("\n", " "))
    return "\n".join(items) or "None."


def errata(ledger: Ledger, page: str) -> str:
    """Every erratum: first what matters in practice, then the rest. Each group keeps the kinds apart."""
    text = []
    for weight, heading in {"practice": "What matters in practice", "corner": "Corner cases and slips"}.items():
        text.append(f"## {heading}")
        for fault, subheading in ERRATA_SECTIONS.items():
            text += [f"### {subheading}", _errata(ledger, weight, fault)]
    return "\n\n".join(text)


GENERATORS: dict[str, Callable[[Ledger, str], str]] = {
    "ledger": ledger_table,
    "own-claims": own_claims,
    "chapter-ledger": chapter_ledger,
    "counts": counts,
    "errata": errata,
    "coq-definitions": lambda ledger, page: all_definitions(ledger.definitions),
}


def fill(text: str, ledger: Ledger, page: str) -> str:
    """Replace each line that is the comment of a generator."""
    comment = re.compile(rf"^<!-- ({'|'.join(GENERATORS)}) -->$", re.MULTILINE)
    return comment.sub(lambda match: GENERATORS[match[1]](ledger, page), text)
