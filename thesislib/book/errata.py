"""The list of errata, as MyST: by source, then by weight, then by kind."""

from itertools import product

from thesislib.book.catalogue import original
from thesislib.book.harvest import chapter_of
from thesislib.book.ledger import Ledger
from thesislib.book.myst import fenced
from thesislib.evidence.labels import name_of, number_of
from thesislib.evidence.output import Record

SOURCES = {"shi": "Shi's thesis", "yw": "Yang and Wang's paper"}
WEIGHTS = {"practice": "what matters in practice", "corner": "corner cases and slips"}
KINDS = {"false": "False as printed", "proviso": "Provisos", "gap": "Gaps in proofs", "typo": "Typos"}
YANG_AND_WANG = 9  # the chapter


def erratum_anchor(ledger: Ledger, erratum: Record) -> str:
    """Return an erratum's anchor on the errata page, which errata of other statements or kinds do not move."""
    claim, fault = erratum["claim"], erratum["fault"]
    place = [other["anchor"] for other in ledger.errata(claim, fault)].index(erratum["anchor"])
    return f"erratum-{claim}-{fault}" + f"-{place + 1}" * (place > 0)


def errata(ledger: Ledger, page: str) -> str:
    """List every erratum."""
    text = []
    for source, weight in product(SOURCES, WEIGHTS):
        found = [record for record in ledger.records if record.get("weight") == weight and _source(record) == source]
        text += [f"## {SOURCES[source]}: {WEIGHTS[weight]}"] * bool(found)
        for kind, heading in KINDS.items():
            entries = [_entry(ledger, record) for record in found if record["fault"] == kind]
            text += [f"### {heading}"] * bool(entries) + entries
    return "\n\n".join(text)


def _source(record: Record) -> str:
    prefix = record["claim"].partition("-")[0]
    return prefix if prefix in SOURCES else "yw" if chapter_of(record["page"]) == YANG_AND_WANG else "shi"


def _entry(ledger: Ledger, record: Record) -> str:
    label, fault, anchor = original(record["claim"]), record["fault"], erratum_anchor(ledger, record)
    name = name_of(label) if number_of(label) else f"Chapter {chapter_of(record['page'])}"
    text = f"**{{ref}}`{name} <{anchor}>`.** {record['summary']} *What survives:* {record['survives']}"
    text += f" The repair is {{prf:ref}}`{label}r`." * (fault == "false" and label + "r" in ledger.boxes)
    if fault in ("false", "proviso") and ledger.entries[label]["reconstructed"]:
        text += " This is about our reconstruction: we have not seen the printed wording."
    text += " The fault may come from our copy of the text." * record["our_copy"]
    text += f" {{ref}}`{'The computation' if record['witness'] else 'Where it arises'} <{record['anchor']}>`."
    return f"({anchor})=" + fenced("{div} erratum", text.replace("\n", " "))
