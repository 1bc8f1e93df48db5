"""Notebook outputs: prose with computed numbers, and the records from which the book builds its ledger."""

import inspect
import pkgutil
import sys
from collections.abc import Iterable, Sequence
from numbers import Integral
from typing import Any

import mpmath

MIME = "application/vnd.thesislib.v1+json"
Record = dict[str, Any]


def publish(bundle: dict[str, Any]) -> None:
    """Add one output to the running cell. Outside a notebook, do nothing."""
    if "IPython" in sys.modules and sys.modules["IPython"].get_ipython():
        sys.modules["IPython"].display.publish_display_data(bundle)


def digits(number: Any, places: int = 3) -> str:
    """Round to a few significant digits, so that the text is the same on every machine."""
    if isinstance(number, Integral) and abs(int(number)) < 10**7:
        return f"{int(number):,}" if abs(int(number)) >= 10**4 else str(number)
    real = as_real(number)
    if 10**places <= abs(real) < 10**6:
        return digits(int(float(f"{float(real):.{places}g}")))
    return (
        str(mpmath.nstr(real, places, min_fixed=-5, max_fixed=6))
        .replace(".0e", "e")
        .removesuffix(".0")
        .replace("e+", "e")
    )


def as_real(number: Any) -> Any:
    """Approximate any kind of real number by an mpmath float, whose exponent cannot overflow."""
    if hasattr(number, "denominator"):
        return mpmath.mpf(int(number.numerator)) / int(number.denominator)
    if hasattr(number, "mid"):
        return mpmath.mpf(number.mid())
    return mpmath.mpf(
        number.evalf(20) if hasattr(number, "evalf") else number.item() if hasattr(number, "item") else number
    )


def say(markdown: str) -> None:
    """Show a paragraph, usually an f-string, so that the numbers in the prose are computed ones.

    >>> say(f"The sum is {1 + 1}.")
    """
    publish({"text/markdown": markdown, MIME: {"kind": "prose"}})


def show_code(*names: str, title: str = "The code that runs") -> None:
    """Show the source of functions, given by their full names, in one fold.

    >>> show_code("thesislib.evidence.output.say")
    """
    source = "\n\n".join(inspect.getsource(pkgutil.resolve_name(name)) for name in names)
    fold = f"<details><summary>{title}</summary>\n\n```python\n{source}```\n\n</details>"
    publish({"text/markdown": fold, MIME: {"kind": "code"}})


def markdown_table(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> str:
    """Lay out rows of text and numbers. A bar inside a cell is escaped, as it would end the cell."""
    cells = [[x.replace("|", r"\|") if isinstance(x, str) else digits(x) for x in row] for row in [header, *rows]]
    cells.insert(1, ["---"] * len(header))
    return "\n".join("| " + " | ".join(row) + " |" for row in cells)


def table(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Show a table. Numbers get three significant digits; text is Markdown.

    >>> table(["$n$", "$1/n$"], [[n, 1 / n] for n in (1, 3)])
    """
    say(markdown_table(header, rows))
