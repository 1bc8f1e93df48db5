"""The list of errata, as MyST: by source, then by weight, then by kind."""

from itertools import product

from thesislib.book.ledger import Ledger
from thesislib.book.links import statement_link
from thesislib.book.markup import fenced
from thesislib.book.notebook import chapter_of
from thesislib.evidence.naming import name_of, number_of, original
from thesislib.evidence.output import Record

WEIGHTS = {"practice": "what matters in practice", "corner": "corner cases and slips"}
KINDS = {"false": "False as printed", "proviso": "Provisos", "gap": "Gaps in proofs", "typo": "Typos"}


def erratum_anchor(ledger: Ledger, erratum: Record) -> str:
    """Return an erratum's anchor on the errata page, which errata of other statements or kinds do not move."""
    if "errata" not in ledger.generated:
        return str(erratum["anchor"])  # with no such page, where it arises
    claim, fault = erratum["claim"], erratum["fault"]
    place = [other["anchor"] for other in ledger.errata(claim, fault)].index(erratum["anchor"])
    return f"erratum-{claim}-{fault}-{place + 1}" if place else f"erratum-{claim}-{fault}"


def errata(ledger: Ledger, page: str) -> str:
    """List every erratum."""
    listed = [(_source(ledger, record), record) for record in ledger.records if "weight" in record]
    sources = [source.name for source in ledger.catalogue.sources.values()] + [name for name, _ in listed]
    text = []
    for source, weight in product(dict.fromkeys(sources), WEIGHTS):
        if found := [record for name, record in listed if (name, record["weight"]) == (source, weight)]:
            text.append(f"## {source}: {WEIGHTS[weight]}")
        for kind, heading in KINDS.items():
            if entries := [_entry(ledger, record) for record in found if record["fault"] == kind]:
                text += [f"### {heading}", *entries]
    return "\n\n".join(text)


def _source(ledger: Ledger, record: Record) -> str:
    """An erratum under one of the book's own labels is about the source of its chapter, or else the main one."""
    prefix, sources = record["claim"].partition("-")[0], ledger.catalogue.sources
    if prefix != "book":
        return sources[prefix].name if prefix in sources else str(prefix.title())
    local = [source for source in sources.values() if str(chapter_of(record["page"])) in source.chapters]
    return next((source.name for source in [*local, *sources.values()]), "The source")


def _entry(ledger: Ledger, record: Record) -> str:
    label, fault, anchor = original(record["claim"]), record["fault"], erratum_anchor(ledger, record)
    chapter = chapter_of(record["page"])
    place = ledger.headings[record["page"]] if chapter is None else f"Chapter {chapter}"
    name = name_of(label) if number_of(label) else place
    text = f"**{{ref}}`{name} <{anchor}>`.** {record['summary']} *What survives:* {record['survives']}"
    if fault == "false" and label + "r" in ledger.boxes:
        text += f" The repair is {statement_link(ledger, label + 'r')}."
    if fault in ("false", "proviso") and ledger.entries[label]["reconstructed"]:
        text += " This is about our reconstruction: we have not seen the printed wording."
    if record["our_copy"]:
        text += " The fault may come from our copy of the text."
    text += f" {{ref}}`{'The computation' if record['witness'] else 'Where it arises'} <{record['anchor']}>`."
    return f"({anchor})=" + fenced("{div} erratum", text.replace("\n", " "))
