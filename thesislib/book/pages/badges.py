"""The badge on a box, and the frame around a record, as MyST."""

import re

from thesislib.book.ledger import Ledger, cited_by
from thesislib.book.links import statement_link
from thesislib.book.markup import fenced
from thesislib.book.pages.graphs import graph_link
from thesislib.evidence.naming import name_of, original
from thesislib.evidence.output import Record


def verdict_words(entry: Record) -> str:
    """Say the verdict. Below ``certified`` the book never says "holds"."""
    if entry["verdict"] != "holds":
        return str(entry["verdict"])
    return {"tested": "no violation found", "measured": "rate agrees"}.get(entry["level"], "holds")


def level_link(entry: Record, claim: str | None = None) -> str:
    """Link the level to Coq's statement, or else to the first check that sets it, if possible one of ``claim``."""
    if not entry["level"]:
        return "unchecked"
    checks = [check for check in entry["checks"] if check["claim"] == claim] or entry["checks"]
    evidence = entry["coq"] or min(checks, key=lambda check: check["level"] != entry["level"])
    return f"{{ref}}`{entry['level']} <{evidence['anchor']}>`"


def badge(label: str, ledger: Ledger) -> str:
    """Return what a box says of its own evidence."""
    printed = original(label)
    entry = ledger.entries.get(printed)
    if label not in ledger.boxes or entry is None or not (entry["checks"] or printed in ledger.statements):
        return ""
    refutations, provisos = ledger.errata(printed, "false"), ledger.errata(printed, "proviso")
    if refutations and label == printed:
        words = [f"{{ref}}`false as {_wording(entry)} <{refutations[0]['anchor']}>`"]
        if label + "r" in ledger.boxes:
            words.append(f"see {statement_link(ledger, label + 'r')}")
        return fenced("{div} status evidence-false", " · ".join(words)) + "\n"
    words = [level_link(entry, label)]
    if verdict_words(entry) != entry["verdict"]:
        words.append(verdict_words(entry))
    if refutations:
        words.append(f"{{ref}}`repaired by this book <{refutations[0]['anchor']}>`")
    if provisos:
        words.append(f"{{ref}}`with a proviso <{provisos[0]['anchor']}>`")
    words += [word for word in ("reconstructed", "optional") if entry[word]]
    if label.startswith("book-"):
        words.append("classical" if ledger.boxes[label].classical else "this book's")
    if graph := graph_link(ledger, printed, "what it rests on"):
        words.append(graph)
    alias = "" if printed in ledger.boxes else f"\n({printed})="
    return alias + fenced(f"{{div}} status evidence-{entry['level'] or 'unchecked'}", " · ".join(words)) + "\n"


def framed(text: str, record: Record, ledger: Ledger) -> str:
    """Give the text of a record about a claim its anchor, its links, and a frame in its level's colour."""
    entry = ledger.entries[original(record["claim"])]
    style = record.get("fault", record["kind"])
    text = _linked(text, record, ledger).replace("**False as printed**", f"**False as {_wording(entry)}**", 1)
    for check in entry["checks"]:
        if check["anchor"] == record["anchor"]:
            style = check["level"]
            if check["rests_on"] and not entry["coq"]:
                used = ", ".join(statement_link(ledger, label) for label in check["rests_on"])
                text = text.replace("**Argued**", "**Argued from weaker evidence**", 1)
                text += f"\n- The argument rests on {used}, so the ledger counts it as **{style}**."
    return f"({record['anchor']})=" + fenced(f"{{div}} evidence evidence-{style}", text)


def _wording(entry: Record) -> str:
    return "reconstructed" if entry["reconstructed"] else "printed"


def _linked(text: str, record: Record, ledger: Ledger) -> str:
    """Link the statements that a record uses. One of the book's own gets its box's name, as in "Proposition 3.B"."""
    labels = cited_by(record)
    if record["claim"].startswith("book-"):
        labels.append(record["claim"])
    links = {name_of(label): statement_link(ledger, label) for label in labels if label in ledger.box_of}
    whole_names = "|".join(rf"{re.escape(name)}(?!\.?\w)" for name in links)
    return re.sub(whole_names, lambda name: links[name[0]], text) if links else text
