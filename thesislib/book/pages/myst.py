"""The pieces of MyST from which the generated parts of pages are made."""

import re

from thesislib.book.ledger import Ledger
from thesislib.evidence.naming import name_of
from thesislib.evidence.output import Record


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
