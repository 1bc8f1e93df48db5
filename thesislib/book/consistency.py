"""The ways in which the boxes, the notebooks and Coq's record can contradict each other. Each fails the build."""

import re
from collections.abc import Iterator

from thesislib.book.ledger import WHOLE, Ledger, cited_by
from thesislib.evidence.naming import STATEMENT, original
from thesislib.evidence.output import Record


def faults(ledger: Ledger) -> list[tuple[str | None, str]]:
    """Return each contradiction, after the page on which it shows."""
    rules = {"statement": _declaration, "check": _check, "erratum": _erratum, "coq": _theorem}
    found = [
        (record["page"], fault)
        for record in ledger.records
        for rule in (_labels, rules[record["kind"]])
        for fault in rule(ledger, record)
    ]
    found += [(None, _outdated(name)) for name, record in ledger.definitions.items() if record["outdated"]]
    if ledger.circle:
        found.append((None, f"these statements use each other in a circle: {ledger.circle}"))
    return list(dict.fromkeys(found))


def _outdated(name: str) -> str:
    return f"the record of {name}, or a file that it rests on, was edited after Coq checked it; run `make record`"


def _labels(ledger: Ledger, record: Record) -> Iterator[str]:
    for label in [record["claim"], *cited_by(record)]:
        if STATEMENT.fullmatch(label) and original(label) not in ledger.statements:
            listed = "book.toml lists" if ledger.catalogue.statements else "the boxes hold"
            yield f"{label}: {listed} no such statement"
        if ledger.true_version(label) != label != original(record["claim"]):
            yield f"{record['claim']} uses {label}, which is false as printed; use {label}r"


def _declaration(ledger: Ledger, record: Record) -> Iterator[str]:
    label = record["claim"]
    if (count := len(ledger.about[label, "statement"])) > 1:
        yield f"{label} is declared {count} times"
    for entry in ledger.entries.values():
        if record.get("optional") and not entry["optional"] and original(label) in entry["uses"] + entry["also_uses"]:
            yield f"{label} is marked optional, but {entry['claim']} uses it"


def _check(ledger: Ledger, check: Record) -> Iterator[str]:
    label, declared = check["claim"], ledger.declared_parts(check["claim"])
    if not set(check["parts"] or [WHOLE]) <= set(declared):
        yield f"a check covers {check['parts']}, but {label} declares {declared}"
    if check["level"] == "proved" and (label in ledger.boxes or original(label) in ledger.statements):
        yield f"a check calls {label} proved, which only a theorem in proofs/ can do"
    if original(label) in ledger.statements and label not in ledger.box_of:
        yield f"{label} is checked, but no box states it"
    if label != original(label) and not ledger.errata(original(label), "false"):
        yield f"{original(label)} has a repair, but no counterexample"


def _erratum(ledger: Ledger, record: Record) -> Iterator[str]:
    label = record["claim"]
    stated = ledger.boxes[label].text if label in ledger.boxes else ""
    if record["fault"] == "proviso" and _bare(record["hypothesis"]) not in _bare(stated):
        yield f"the box of {label} must hold its proviso, {record['hypothesis']}"
    if record["fault"] == "false" and label in ledger.box_of and label not in ledger.boxes and "printed" not in record:
        yield f"only the repair of {label} has a box, so `refute` needs `printed`"


def _bare(text: str) -> str:
    return re.sub(r"[\s$]", "", text)


def _theorem(ledger: Ledger, record: Record) -> Iterator[str]:
    label = record["claim"]
    if record["outdated"]:
        yield _outdated(label)
    if "refuted" in record and not (ledger.errata(label, "false") or ledger.errata(label, "proviso")):
        yield f"Coq refutes {label} as printed, so its page needs `refute` or `proviso`"
    if "proved" in record:
        if not record["page"]:
            yield f"Coq proves {label}, but no box or equation states it"
        elif ledger.true_version(original(label)) != label:
            yield f"Coq proves {label}, but the page stands by {ledger.true_version(original(label))}"
        elif not ledger.theorem(original(label)):
            yield f"Coq proves {label}, but its page has no run with a mutant"
