"""The files of the Coq project, and the index of names that Coq writes beside each when it compiles it."""

import hashlib
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

LIBRARY = "Thesis"


class AuditError(ValueError):
    """The proofs break a rule, or have not been compiled. Each line of the message is one fault."""


@dataclass(frozen=True)
class Name:
    """A name that is declared or used in the bytes ``start:end`` of a file. ``module`` is where it is declared."""

    start: int
    end: int
    module: str
    name: str
    kind: str

    @property
    def full(self) -> str:
        """The name that means this in any file."""
        return f"{self.module}.{self.name}"

    @property
    def folder(self) -> str:
        """The folder in which it is declared, such as "Definitions"."""
        return self.module.split(".")[1]


class Source:
    """One file. Coq counts bytes, so ``text`` and ``code`` hold one character for each byte."""

    def __init__(self, root: Path, file: str) -> None:
        self.file, self.path = file, root / file
        self.folder = file.partition("/")[0]
        self.module = f"{LIBRARY}.{file.removesuffix('.v').replace('/', '.')}"
        self.text = self.path.read_bytes().decode("latin-1")

    @cached_property
    def comments(self) -> list[tuple[int, int]]:
        """Where each outermost comment starts and ends."""
        spans, opened = [], []
        for mark in re.finditer(r'"[^"]*"|\(\*|\*\)', self.text):
            if mark[0] == "(*":
                opened.append(mark.start())
            elif mark[0] == "*)" and opened:
                start = opened.pop()
                if not opened:
                    spans.append((start, mark.end()))
        return spans

    @cached_property
    def code(self) -> str:
        """The text with its comments blanked."""
        letters = list(self.text)
        for start, end in self.comments:
            letters[start:end] = " " * (end - start)
        return "".join(letters)

    @cached_property
    def sentences(self) -> list[tuple[int, int]]:
        """Where each sentence starts and ends."""
        found = re.finditer(r'(?=\S)(?:"[^"]*"|\.\.|[^"])*?\.(?=\s|$)', self.code)
        return [sentence.span() for sentence in found]

    def sentence_at(self, offset: int) -> tuple[int, int]:
        """Return the sentence that holds a byte."""
        return next(span for span in self.sentences if offset < span[1])

    @cached_property
    def _index(self) -> str:
        index, compiled = self.path.with_suffix(".glob"), self.path.with_suffix(".vo")
        if index.exists() and compiled.exists() and compiled.stat().st_mtime >= self.path.stat().st_mtime:
            text = index.read_text(encoding="utf-8")
            if text.startswith(f"DIGEST {hashlib.md5(self.text.encode('latin-1')).hexdigest()}"):
                return text
        raise AuditError(f"{self.file} has not been compiled since it was last edited")

    @cached_property
    def declared(self) -> list[Name]:
        """The names that the file gives a meaning."""
        rows = re.findall(r"^(?!binder|var|sec|mod)([a-z]+) (\d+):(\d+) (\S+) (\S+)$", self._index, re.MULTILINE)
        return [_name(start, end, self.module, inside, name, kind) for kind, start, end, inside, name in rows]

    @cached_property
    def used(self) -> list[Name]:
        """Each mention of one of the project's own names or files."""
        rows = re.findall(rf"^R(\d+):(\d+) ({LIBRARY}\.\S+) (\S+) (\S+) (?!var$)(\w+)$", self._index, re.MULTILINE)
        return [_name(*row) for row in rows if not re.fullmatch(r"[\w']+:\d+", row[4])]  # numbered names are bound


def _name(start: str, last: str, module: str, inside: str, name: str, kind: str) -> Name:
    return Name(int(start), int(last) + 1, module, name if inside == "<>" else f"{inside}.{name}", kind)


def listed(root: Path) -> list[str]:
    """Return the files that count: those in ``_CoqProject``."""
    return re.findall(r"^ *([\w/]+\.v) *$", (root / "_CoqProject").read_text(encoding="utf-8"), re.MULTILINE)


class Project:
    """The listed files, by the names of their modules."""

    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        self.sources = {source.module: source for source in (Source(root, file) for file in listed(root))}

    def needed_by(self, sources: Iterable[Source]) -> list[Source]:
        """Return some files and all that they load."""
        found = list(dict.fromkeys(sources))
        for source in found:
            for module in (name.module for name in source.used if name.kind == "lib"):
                if module not in self.sources:
                    raise AuditError(f"{source.file} loads {module}, which _CoqProject does not list")
                if self.sources[module] not in found:
                    found.append(self.sources[module])
        return found
