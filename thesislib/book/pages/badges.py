"""The badge on a box, and the frame around a record, as MyST."""

import re

from thesislib.book.ledger import Ledger, cited_by
from thesislib.book.pages.graphs import graph_link
from thesislib.book.pages.myst import fenced, level_link, statement_link, verdict_words
from thesislib.evidence.naming import name_of, original
from thesislib.evidence.output import MIME, Record


def badge(label: str, ledger: Ledger) -> str:
    """Return what a box says of its own evidence."""
    printed = original(label)
    entry = ledger.entries.get(printed)
    if entry is None or not (entry["checks"] or printed in ledger.statements):
        return ""
    refutations, provisos = ledger.errata(printed, "false"), ledger.errata(printed, "proviso")
    if refutations and label == printed:
        repair = f" · see {statement_link(ledger, label + 'r')}" * (label + "r" in ledger.boxes)
        verdict = f"false as {'reconstructed' if entry['reconstructed'] else 'printed'}"
        return fenced("{div} status evidence-false", f"{{ref}}`{verdict} <{refutations[0]['anchor']}>`{repair}") + "\n"
    words = [level_link(entry, label)]
    words += [verdict_words(entry)] * (entry["verdict"] == "holds" and verdict_words(entry) != "holds")
    words += [f"{{ref}}`repaired by this book <{record['anchor']}>`" for record in refutations[:1]]
    words += [f"{{ref}}`with a proviso <{record['anchor']}>`" for record in provisos[:1]]
    words += [word for word in ("reconstructed", "optional") if entry[word]]
    if label.startswith("book-"):
        words.append("classical" if ledger.boxes[label].get("classical") else "this book's")
    words += filter(None, [graph_link(ledger, printed, "what it rests on")])
    alias = f"\n({printed})=" * (printed not in ledger.boxes)
    return alias + fenced(f"{{div}} status evidence-{entry['level'] or 'unchecked'}", " · ".join(words)) + "\n"


def framed(output: Record, anchors: dict[int, str], ledger: Ledger) -> str:
    """Return a notebook's output. One that is about a claim gets its anchor, and a frame in its level's colour."""
    record, text = output["data"][MIME], "".join(output["data"]["text/markdown"])
    if "claim" not in record:
        return text
    anchor, style = anchors[id(output)], record.get("fault", record["kind"])
    text, entry = _linked(text, record, ledger), ledger.entries[original(record["claim"])]
    if entry["reconstructed"]:
        text = text.replace("**False as printed**", "**False as reconstructed**", 1)
    for check in entry["checks"]:
        if check["anchor"] == anchor:
            style = check["level"]
            if check["rests_on"] and not entry["coq"]:
                used = ", ".join(statement_link(ledger, label) for label in check["rests_on"])
                text = text.replace("**Argued**", "**Argued from weaker evidence**", 1)
                text += f"\n- The argument rests on {used}, so the ledger counts it as **{style}**."
    return f"({anchor})=" + fenced(f"{{div}} evidence evidence-{style}", text)


def _linked(text: str, record: Record, ledger: Ledger) -> str:
    """Link the statements that a record uses. One of the book's own gets its box's name, as in "Proposition 3.B"."""
    for label in dict.fromkeys(cited_by(record) + [record["claim"]] * record["claim"].startswith("book-")):
        if ledger.box_of(label):
            text = re.sub(rf"{re.escape(name_of(label))}\b", statement_link(ledger, label), text)
    return text
