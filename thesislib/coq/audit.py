"""Finding the theorem of each label, and demanding its exact type, the standard axioms and a witness."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from thesislib.coq import kernel
from thesislib.coq.excerpts import definitions, excerpt
from thesislib.coq.project import AuditError, Name, Project, Source
from thesislib.coq.record import sealed
from thesislib.coq.rules import broken_rules
from thesislib.evidence.naming import KINDS
from thesislib.evidence.output import Record

_SOURCE = rf"[a-z][a-z0-9]*_(?:{'|'.join(KINDS)})_(?:[a-z]_?)?\d"
HEADING = re.compile(
    r"\b(?:Theorem|Lemma|Corollary|Proposition|Fact|Example)\s+"
    rf"(?P<name>(?P<stem>book_\w+?|{_SOURCE}\w*?)(?:_(?P<role>refuted|witness))?)(?![\w'])"
    r"(?P<type>\s*:\s*~?\s*[\w.]*\bStatements\.\w+\s*\.\s)?"
)
NUMBERED = re.compile(r"[a-z][a-z0-9]*_(?:thm|lem|prop|cor|fact)_\d+r?|book_(?:\d+|[a-z])_[a-z]")


@dataclass(frozen=True)
class Theorem:
    """A theorem that bears a label. Its ``role`` is "proved", "refuted" or "witness"."""

    label: str
    role: str
    name: str
    source: Source
    at: int

    @property
    def full(self) -> str:
        """The name that means it in any file."""
        return f"{self.source.module}.{self.name}"

    def statement(self) -> Name | None:
        """Return the statement that its type names."""
        start, end = self.source.sentence_at(self.at)
        named = (name for name in self.source.used if start <= name.start < end and name.kind == "def")
        return next((name for name in named if name.folder == "Statements"), None)


def audit(project: Project, labels: Collection[str] | None = None) -> dict[str, Record]:
    """Return the records of some labels and of the definitions that they load, or else of everything.

    Nothing is compiled, and the files that those labels do not load may be in any state.
    """
    everywhere = list(_theorems(project))
    theorems = [theorem for theorem in everywhere if labels is None or theorem.label in labels]
    roots = project.sources.values() if labels is None else (theorem.source for theorem in theorems)
    sources = project.needed_by(roots)
    _refuse([*broken_rules(project, sources), *_misnamed(theorems, labels or [])])
    terms = _proof_terms(project, sources, theorems, {theorem.source for theorem in everywhere})
    proved = {theorem.full: theorem.label for theorem in everywhere if theorem.role == "proved"}
    uses = {theorem: sorted(_nearest(theorem.full, terms, proved)) for theorem in theorems}
    _refuse([f"{t.name} does not use its theorem" for t in theorems if t.role == "witness" and t.label not in uses[t]])
    records = {}
    for label in dict.fromkeys(theorem.label for theorem in theorems):
        own = [theorem for theorem in theorems if theorem.label == label]
        content = {theorem.role: _entry(project, theorem, uses[theorem]) for theorem in own}
        records[label] = sealed(project.root, content, [s.file for s in project.needed_by(t.source for t in own)])
    for source in sources:
        if source.folder == "Definitions":
            name = source.file.removesuffix(".v")
            records[name] = sealed(project.root, {"parts": definitions(source)}, [source.file])
    return records


def _refuse(faults: list[str]) -> None:
    if faults:
        raise AuditError("\n".join(dict.fromkeys(faults)))


def _theorems(project: Project) -> Iterator[Theorem]:
    for source in project.sources.values():
        for found in HEADING.finditer(source.code):
            if found["type"] or found["role"] == "witness" or NUMBERED.fullmatch(found["stem"]):
                label = found["stem"].replace("_", "-")
                yield Theorem(label, found["role"] or "proved", found["name"], source, found.start("name"))


def _misnamed(theorems: list[Theorem], labels: Collection[str]) -> Iterator[str]:
    roles = [(theorem.label, theorem.role) for theorem in theorems]
    yield from (f"no listed file has a theorem for {label}" for label in labels if label not in dict(roles))
    for theorem in theorems:
        if roles.count((theorem.label, theorem.role)) > 1:
            yield f"{theorem.name} is declared more than once"
        if theorem.role == "proved" and (theorem.label, "witness") not in roles:
            yield f"{theorem.name} has no witness; add `Example {theorem.name}_witness`"
        if theorem.role == "witness" and theorem.statement():
            yield f"{theorem.name} must apply the theorem to a concrete case, and not restate it"
        if theorem.role != "witness" and not theorem.statement():
            yield f"the type of {theorem.name} must be a name in Statements/"


def _proof_terms(
    project: Project, sources: list[Source], theorems: list[Theorem], labelled: set[Source]
) -> dict[str, set[str]]:
    """Check the types and the axioms. Return the constants in each term that could lead to a labelled theorem."""
    types = {}
    for theorem in theorems:
        if statement := theorem.statement():
            claim = f"Coq.Init.Logic.not {statement.full}" if theorem.role == "refuted" else statement.full
            types[kernel.has_type(theorem.full, claim)] = theorem
    downstream = [source for source in sources if labelled.intersection(project.needed_by([source]))]
    constants = [name.full for source in downstream for name in source.declared if name.kind != "not"]
    questions = [*types, *(f"Print {constant}" for constant in constants)]
    answers = kernel.ask(project, sources, [theorem.full for theorem in theorems], questions)
    faults = [f"the type of {types[asked].name} is not exactly its statement" for asked in types if not answers[asked]]
    _refuse(faults + [f"the proofs assume {axiom}" for axiom in kernel.other_axioms(answers)])
    return kernel.mentions({constant: answers[f"Print {constant}"] for constant in constants})


def _nearest(theorem: str, terms: dict[str, set[str]], labels: dict[str, str]) -> set[str]:
    """Return the labels that a proof reaches without passing through another label."""
    reached = list(terms[theorem])
    for constant in reached:
        if constant not in labels:
            reached += terms[constant].difference(reached)
    return {labels[constant] for constant in reached if constant in labels}


def _entry(project: Project, theorem: Theorem, uses: list[str]) -> Record:
    entry: Record = {"theorem": theorem.name, "file": theorem.source.file}
    if statement := theorem.statement():
        source = project.sources[statement.module]
        at = next(name.start for name in source.declared if name.name == statement.name)
        entry |= {"uses": uses, "statement": excerpt(source, *source.sentence_at(at))}
    return entry
