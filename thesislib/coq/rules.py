"""The rules that only the text can show to be broken: the kernel does not see what a reader would misread."""

import re
from collections.abc import Iterator

from thesislib.coq.kernel import AXIOMS
from thesislib.coq.project import Project, Source

ESCAPE = re.compile(
    r"\b(?:Admitted|Admit|admit|Axioms?|Parameters?|Conjectures?|bypass_check|Load|Redirect"
    r"|Declare +(?:ML|Module|Instance)|Unset +\w+ +Checking)\b"
)
SYNTAX = re.compile(r"\b(?:Notation|Abbreviation|Infix|Coercion|Canonical|Scope|Arguments)\b")
LOCAL = re.compile(r"Local\b|#\[local\]")


def broken_rules(project: Project, sources: list[Source]) -> Iterator[str]:
    """Yield each fault in the text of some files."""
    for source in sources:
        yield from (f"{source.file} holds `{word}`" for word in ESCAPE.findall(source.code))
        yield from _foreign_names(source)
        modules = {source.path.stem, *re.findall(r"\bModule +(?:Import +|Export +)?(\w+)", source.code)}
        for library in modules.intersection(axiom.partition(".")[0] for axiom in AXIOMS):
            yield f"{source.file} takes the name {library}, so its assumptions could pass for the standard ones"
    for source in project.needed_by(source for source in sources if source.folder == "Statements"):
        if source.folder != "Definitions":
            yield from _new_syntax(source)


def _new_syntax(source: Source) -> Iterator[str]:
    for start, end in source.sentences:
        word = SYNTAX.search(source.code, start, end)
        if word and (source.folder == "Statements" or not LOCAL.match(source.code, start)):
            yield f"{source.file} holds `{word[0]}`, but only Definitions/ may give a statement's symbols their meaning"


def _foreign_names(source: Source) -> Iterator[str]:
    """A statement is written with the definitions alone. A definition may also cite lemmas, to show weights valid."""
    allowed = {"Statements": ("mod",), "Definitions": ("lib", "sec", "thm", "prf")}.get(source.folder)
    if allowed is not None:
        for name in source.used:
            if name.folder != "Definitions" and name.kind not in allowed:
                yield f"{source.file} uses {name.full.removesuffix('.<>')}, which is not in Definitions/"
