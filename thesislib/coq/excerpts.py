"""Cutting statements and definitions out of their files, with each name marked by where it is defined."""

import re
import textwrap
import zlib

from thesislib.coq.project import Name, Source
from thesislib.evidence.output import Record

LINK = re.compile(r"«(.+?)→([^«»]+)»")
NO_NAME = re.compile(r"\s|^[()\[\],;~|<-]*$|^in$")  # the later pieces of a notation, or a whole command
UNSHOWN = re.compile(r"(?:From \S+ )?Require\b|(?:#\[\w+\] |Local )?Obligation Tactic|Arguments\b")
OPENS_PROOF, CLOSES_PROOF = re.compile(r"Proof\b|Next Obligation"), re.compile(r"\b(?:Qed|Defined)\.$")


def anchor(name: Name) -> str:
    """Return the name by which the book links to a definition, such as ``Episodic.value``."""
    own = f"notation-{zlib.crc32(name.name.encode()):08x}" if name.kind == "not" else name.name
    return f"{name.module.split('.', 2)[2]}.{own}"


def excerpt(source: Source, start: int, end: int) -> Record:
    """Return the lines of some code, and of the documentation comment just above it."""
    above = [(a, b) for a, b in source.comments if b <= start and not source.text[b:start].strip()]
    says = _prose(source, *above[0]) if above and source.text.startswith("(**", above[0][0]) else []
    return {"says": says, "code": _marked(source, start, end)}


def definitions(source: Source) -> list[Record]:
    """Return a file as the book shows it: a run of comments and code, without its imports and proofs."""
    runs: list[tuple[int, int]] = []  # of sentences, with no blank line, hidden sentence or documentation between
    for start, end in _shown(source):
        gap = slice(runs[-1][1] if runs else 0, start)
        if runs and not (source.code[gap].strip() or re.search(r"\n\n|\(\*\*", source.text[gap])):
            start = runs.pop()[0]
        runs.append((start, end))
    parts: dict[int, Record] = {}
    for start, end in source.comments:
        if source.text.startswith("(**", start) and not any(a < start < b for a, b in runs):
            parts[start] = {"says": _prose(source, start, end)}
    for start, end in runs:
        defines = [anchor(name) for name in source.declared if start <= name.start < end]
        parts[start] = {"defines": defines, "code": _marked(source, start, end)}
    return [parts[start] for start in sorted(parts)]


def _shown(source: Source) -> list[tuple[int, int]]:
    """A proof is left out, unless it ends in ``Defined`` and so gives a name its value."""
    shown, proof = [], list[tuple[int, int]]()
    for start, end in source.sentences:
        sentence = source.code[start:end]
        if proof or OPENS_PROOF.match(sentence):
            proof.append((start, end))
            if CLOSES_PROOF.search(sentence):
                if sentence.endswith("Defined."):
                    shown += proof
                proof = []
        elif not UNSHOWN.match(sentence):
            shown.append((start, end))
    return shown


def _prose(source: Source, start: int, end: int) -> list[str]:
    first, _, rest = _decoded(source.text[start + 3 : end - 2]).strip().partition("\n")
    return [first, *textwrap.dedent(rest).splitlines()]


def _marked(source: Source, start: int, end: int) -> list[str]:
    pieces, done = [" " * (start - source.text.rfind("\n", 0, start) - 1)], start
    for name in sorted(source.used, key=lambda name: name.start):
        written = source.text[name.start : name.end]
        word = written.strip(" \n(")
        linked = name.folder == "Definitions" and name.kind not in ("lib", "mod", "sec")
        if linked and done <= name.start < end and not NO_NAME.search(word):
            pieces += [_decoded(source.text[done : name.start])]
            pieces += [_decoded(written).replace(_decoded(word), f"«{_decoded(word)}→{anchor(name)}»", 1)]
            done = name.end
    return textwrap.dedent("".join(pieces) + _decoded(source.text[done:end])).splitlines()


def _decoded(text: str) -> str:
    return text.encode("latin-1").decode("utf-8")
