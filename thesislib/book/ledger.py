"""The rules that turn the notebooks' records, and Coq's, into a verdict and a level for each statement."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from graphlib import CycleError, TopologicalSorter

from thesislib.book.markup import Box
from thesislib.book.notebook import chapter_of
from thesislib.evidence.catalogue import Catalogue
from thesislib.evidence.checks.records import LEVELS
from thesislib.evidence.naming import STATEMENT, name_of, original
from thesislib.evidence.output import Record

_RANK = {level: rank for rank, level in enumerate([*LEVELS, None])}
WHOLE = ""  # the one part of a statement that declares none


def weakest(levels: Iterable[str | None]) -> str | None:
    """Return the weakest level, which is None if any is unchecked or there are none."""
    return max(levels, key=_RANK.__getitem__, default=None)


def strongest(levels: Iterable[str | None]) -> str | None:
    """Return the strongest level, or None."""
    return min(levels, key=_RANK.__getitem__, default=None)


def cited_by(record: Record) -> list[str]:
    """Return the labels that a declaration, or the steps of a proof, say they use."""
    return [*record.get("uses", []), *(step["uses"] for step in record.get("steps", []) if step["uses"])]


@dataclass
class Ledger:
    """What a book holds, with one entry for each of the sources' statements and each other claim that has a record.

    It can be built from any records. ``consistency.faults`` says whether they fit together.
    """

    catalogue: Catalogue
    boxes: dict[str, Box]
    records: list[Record]  # about claims: the notebooks' in reading order, and then Coq's
    definitions: dict[str, Record] = field(default_factory=dict)  # Coq's, by file
    homes: dict[str, str] = field(default_factory=dict)  # the page of each box, equation and figure
    headings: dict[str, str] = field(default_factory=dict)  # of each page, and the one above each anchor
    generated: set[str] = field(default_factory=set)  # the parts that some page asks for, such as "errata"

    def __post_init__(self) -> None:
        # The box to which a reference leads. A repair stands for a printed statement that has none.
        self.box_of = {original(label): box for label, box in self.boxes.items()} | self.boxes
        self.statements: Mapping[str, int | None] = self.catalogue.statements or self._statements_met()
        self.about: dict[tuple[str, str], list[Record]] = defaultdict(list)  # by exact label, and kind
        for record in self.records:
            self.about[record["claim"], record["kind"]].append(record)
        labels = dict.fromkeys([*self.statements, *(original(record["claim"]) for record in self.records)])
        uses = {label: self._uses(label) for label in labels}
        self.circle: list[str] = []
        try:
            order = [label for label in TopologicalSorter(uses).static_order() if label in labels]
        except CycleError as error:
            order, self.circle = list(labels), error.args[1]
        self.entries: dict[str, Record] = {label: {} for label in labels}
        for label in order:
            self.entries[label] = self._entry(label, uses[label])

    def claims(self) -> list[Record]:
        """Return the content of ``claims.json``."""
        return [self.entries[label] for label in self.statements]

    def errata(self, label: str, fault: str) -> list[Record]:
        """Return the errata of one kind about exactly this label."""
        return [record for record in self.about[label, "erratum"] if record["fault"] == fault]

    def name(self, label: str) -> str:
        """Return a statement's name. One of the book's own takes its kind from its box, as in "Proposition 3.B"."""
        return self.boxes[label].name if label in self.boxes else name_of(label)

    def true_version(self, label: str) -> str:
        """Return the label of the statement that the book stands by: the repair, if the printed one is false."""
        return label + "r" if label in self.statements and self.errata(label, "false") else label

    def theorem(self, label: str) -> Record | None:
        """Return Coq's record of a statement's true version, if a page shows that version and has a run of it."""
        version = self.true_version(label)
        pages = {check["page"] for check in self.about[version, "check"] if check["mutants"]}
        proofs = [record for record in self.about[version, "coq"] if "proved" in record and record["page"] in pages]
        return proofs[0] if proofs else None

    def declared_parts(self, label: str) -> list[str]:
        """Return the parts that each need a check."""
        declared = [part for record in self.about[label, "statement"] for part in record["declared"]]
        if not declared and original(label) not in self.statements:
            declared = [part for check in self.about[label, "check"] for part in check["parts"] or [WHOLE]]
        return list(dict.fromkeys(declared)) or [WHOLE]

    def _statements_met(self) -> dict[str, int | None]:
        """A book that lists no statements has those that its pages state or check."""
        pages = [(label, box.page) for label, box in self.boxes.items()]
        pages += [(record["claim"], record["page"] or "") for record in self.records]
        return {original(label): chapter_of(page) for label, page in pages if STATEMENT.fullmatch(label)}

    def _about_either(self, label: str, *kinds: str) -> list[Record]:
        """Return the records about a statement, and then those about its repair."""
        versions = [label, label + "r"] if STATEMENT.fullmatch(label) else [label]
        return [record for version in versions for kind in kinds for record in self.about[version, kind]]

    def _uses(self, label: str) -> list[str]:
        if theorem := self.theorem(label):
            used = theorem["proved"]["uses"]
        else:
            used = [other for record in self._about_either(label, "statement", "check") for other in cited_by(record)]
        return [other for other in dict.fromkeys(map(original, used)) if other != label]

    def _entry(self, label: str, uses: list[str]) -> Record:
        errata = self._about_either(label, "erratum")
        declarations = self._about_either(label, "statement")
        refuted, provisos = self.errata(label, "false"), self.errata(label, "proviso")
        checks = [self._capped(check, uses) for check in self._about_either(label, "check")]
        parts = self._part_levels(label, checks)
        if label in self.statements and refuted:
            replaced = {part for record in refuted for part in record["parts"] or parts}
            parts = {part: level for part, level in parts.items() if part not in replaced}
            parts |= {f"repair {part}".strip(): level for part, level in self._part_levels(label + "r", checks).items()}
        coq = None
        if theorem := self.theorem(label):
            parts = dict.fromkeys(parts, "proved")
            coq = dict(anchor=theorem["anchor"], theorem=theorem["proved"]["theorem"], file=theorem["proved"]["file"])
        level = weakest(parts.values())
        box = self.box_of.get(label)
        page = box.page if box else next((record["page"] for record in checks + errata), None)
        return {
            "claim": label,
            "name": name_of(label),
            "title": box.title if box else "",
            "chapter": self.statements.get(label) or chapter_of(page or ""),
            "page": page,
            "uses": [other for other in uses if other in self.statements],
            "also_uses": [other for other in uses if other not in self.statements],
            "verdict": "unchecked" if not level else "repaired" if refuted else "proviso" if provisos else "holds",
            "level": level,
            "reconstructed": any(record["reconstructed"] for record in declarations),
            "optional": any(record.get("optional") for record in declarations),
            "parts": {part: level for part, level in parts.items() if part != WHOLE},
            "coq": coq,
            "checks": checks,
            "errata": [{**record, "kind": record["fault"]} for record in errata],
        }

    def _capped(self, check: Record, uses: list[str]) -> Record:
        """An argument is no stronger than what it uses. It was also run whole, so it stays at least ``tested``."""
        earned = check["level"]
        if earned == "proved" and (check["claim"] in self.boxes or original(check["claim"]) in self.statements):
            earned = "argued"  # only Coq ties a proof to what a box says
        level, rests_on = earned, []
        if "steps" in check:
            # Definitions and algorithms have no level, and cap nothing.
            checkable = [other for other in uses if other in self.statements or other.startswith("book-")]
            levels = {other: self.entries.get(other, {}).get("level") for other in checkable}
            level = strongest(["tested", weakest([earned, *levels.values()])])
            rests_on = [other for other in levels if level != earned and _RANK[levels[other]] > _RANK[earned]]
        return {**check, "level": level, "rests_on": rests_on, "mutants_rejected": len(check["mutants"])}

    def _part_levels(self, label: str, checks: list[Record]) -> dict[str, str | None]:
        own = [check for check in checks if check["claim"] == label]
        return {
            part: strongest(check["level"] for check in own if part in (check["parts"] or [WHOLE]))
            for part in self.declared_parts(label)
        }
