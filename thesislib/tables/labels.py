"""The user's names for states and actions. They are text: '1' and '01' differ, and 'NA' is a name like any other."""

import re
import unicodedata
from collections.abc import Collection, Hashable, Iterable
from datetime import timedelta
from decimal import Decimal
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

# 1.0 and 1.000000e+00 are how programs write 1. But 1.000 may be a thousand, and 1e3 or 01.0 a code.
WHOLE_AS_FLOAT = re.compile(r"(?!-?\d{1,3}\.000\Z)-?(0|[1-9]\d*)\.\d+([eE][-+]\d\d)?", re.ASCII)


def as_text(value: Any) -> str:
    """Write a value as a table's cell, alike for Python's, numpy's and pandas' forms of it. A missing one is empty.

    >>> as_text((np.int64(4), 1.0, np.str_("day"))), as_text(np.nan)
    ("(4, 1, 'day')", '')
    """
    value = _plain(value)
    if isinstance(value, bool):  # as DuckDB writes a column of them
        return str(value).lower()
    try:
        return "" if value is None or value != value else str(value)
    except (TypeError, ValueError):  # pandas' NA, or a whole column
        return ""


def _plain(value: Any) -> Any:
    if isinstance(value, np.datetime64 | np.timedelta64):
        value = value.astype(f"{value.dtype.kind}8[us]")
    if isinstance(value, np.generic | np.ndarray):
        value = float(str(value)) if isinstance(value, np.floating) else value.tolist()
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    if isinstance(value, tuple | list):
        return tuple(map(_plain, value))
    if isinstance(value, set | frozenset):
        return tuple(sorted(map(_plain, value), key=str))
    if isinstance(value, timedelta):
        return timedelta(value.days, value.seconds, value.microseconds)
    return int(value) if isinstance(value, float) and value.is_integer() else value


def to_label(value: object) -> str:
    """Return a value as text, without the differences that mean nothing: outer spaces, how accents are stored, '.0'.

    >>> to_label(" low "), to_label(7), to_label("7.0"), to_label("07"), to_label("7.10")
    ('low', '7', '7', '07', '7.10')
    """
    text = value if type(value) is str else as_text(value)
    text = unicodedata.normalize("NFC", text).replace("\N{NO-BREAK SPACE}", " ").strip()
    if WHOLE_AS_FLOAT.fullmatch(text) and Decimal(text) == (whole := int(Decimal(text))):
        return str(whole)
    return text


def joint_label(parts: Iterable[str]) -> str:
    """Return the label of the tuple that several cells make. It is empty if any of them is.

    >>> joint_label(["pro", "3.0", "07", "0.5", "TRUE"])
    "('pro', 3, '07', 0.5, True)"
    """
    labels = list(map(to_label, parts))
    return f"({', '.join(map(_as_in_python, labels))})" if all(labels) else ""


def _as_in_python(label: str) -> str:
    if label.lower() in ("true", "false"):
        return label.title()
    return label if re.fullmatch(r"-?(0|[1-9]\d*)(\.\d+)?", label) else repr(label)


class Labels:
    """A table's states or actions, as the user names them again in ``place``. Call it to get a value's label.

    A label that the table lacks is new, unless it looks like one that it has: it would silently match nothing.

    >>> state = Labels("allowed", "state", known=["low", "TRUE", "[4, 1]"])
    >>> state(True), state((4, 1)), state("high")
    ('TRUE', '[4, 1]', 'high')
    >>> state("Low")
    Traceback (most recent call last):
    ValueError: allowed names the state 'Low', which the table spells 'low'
    """

    def __init__(self, place: str, kind: str, known: Collection[str]) -> None:
        self.place, self.kind = place, kind
        self.known = known if isinstance(known, dict) else {label: i for i, label in enumerate(known)}

    @cached_property
    def _by_look(self) -> dict[str, list[str]]:
        return _group_by_look(tuple(self.known))

    def __call__(self, value: object) -> str:
        label = value if type(value) is str and value in self.known else to_label(value)
        if label and label in self.known:
            return label
        twins = self._by_look.get(_look(label), []) if label else []
        if len(twins) == 1 and not isinstance(value, str):  # only text has a spelling of its own
            return twins[0]
        if twins:
            raise ValueError(f"{self.place} names the {self.kind} {label!r}, which the table spells {twins[0]!r}")
        if not label or not isinstance(value, Hashable) or (" at 0x" in label and not isinstance(value, str)):
            shown = repr(value) if len(repr(value)) <= 40 and "\n" not in repr(value) else f"a {type(value).__name__}"
            raise ValueError(f"{self.place} has {shown} for one {self.kind}; a label is text, a number or a tuple")
        return label

    def number(self, value: object) -> int:
        """Return a value's place in a model's list of labels, to which nothing can be new."""
        if (label := self(value)) not in self.known:
            raise ValueError(f"{self.place} names the {self.kind} {label!r}, which the model does not have")
        return int(self.known[label])


def sorted_labels(labels: Iterable[str]) -> tuple[str, ...]:
    """Sort labels: whole numbers first, by size, and then the rest as text.

    >>> sorted_labels(["b", "10", "9", "a"])
    ('9', '10', 'a', 'b')
    """
    return tuple(sorted(labels, key=lambda label: (0, len(label), label) if label.isdecimal() else (1, 0, label)))


def lookalikes(kind: str, labels: Iterable[str]) -> list[str]:
    """Warn about the first two labels that may be two spellings of one.

    >>> lookalikes("action", ["Wait", "mail", "wait"])
    ["The actions 'Wait' and 'wait' look alike, but count as different. If they are one, correct the table."]
    """
    for one, *others in _group_by_look(tuple(labels)).values():
        if others:
            alike = f"The {kind}s {one!r} and {others[0]!r} look alike, but count as different."
            return [f"{alike} If they are one, correct the table."]
    return []


@lru_cache(maxsize=2)  # a policy may be asked about many new states in a row
def _group_by_look(labels: tuple[str, ...]) -> dict[str, list[str]]:
    groups: dict[str, list[str]] = {}
    for label in labels:
        groups.setdefault(_look(label), []).append(label)
    return groups


def _look(label: str) -> str:
    """Drop what differs between two programs' ways to write one value: case, brackets, quotes and late digits."""
    text = unicodedata.normalize("NFKC", label).casefold().replace("true", "1").replace("false", "0")
    text = re.sub(r"\d+\.\d+(e[-+]\d+)?", lambda number: f"{float(number[0]):.7g}", text)
    return re.sub(r"[][()'\"]|(?<=,) ", "", text).rstrip(".,") or label
