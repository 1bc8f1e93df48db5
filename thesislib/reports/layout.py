"""A short report of paragraphs, lists and tables, laid out for a terminal, a notebook or a page."""

import html
import textwrap
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any

WIDTH = 100
ROWS_SHOWN = 20


def printable(text: str) -> str:
    r"""Spell out control characters, so that a label can neither break a line nor steer the terminal.

    >>> print(printable("a\nb"))
    a\nb
    """
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)


def escaped(text: str) -> str:
    """Return HTML that shows the text as it is."""
    return html.escape(printable(text))


def setting(gamma: float, horizon: int | None) -> str:
    """Say what counts as a return."""
    return f"gamma {gamma:g}" + ("" if horizon is None else f", horizon {horizon}")


class Report:
    """Blocks of plain text, built up in both layouts. Users' labels stay text in each.

    >>> report = Report()
    >>> report.table("Policy", ["state", "rows"], [["<low>", 1200]])
    >>> print(report.text())
    Policy
      state   rows
      <low>  1,200
    """

    def __init__(self, rows_shown: int = ROWS_SHOWN) -> None:
        self.rows_shown = rows_shown
        self._text: list[str] = []
        self._html: list[str] = []

    def paragraph(self, text: str, strong: bool = False) -> None:
        """Add a paragraph."""
        self._text.append(textwrap.fill(printable(text), WIDTH))
        self._html.append(f"<p><strong>{escaped(text)}</strong></p>" if strong else f"<p>{escaped(text)}</p>")

    def bullets(self, title: str, items: Sequence[str], markup: str = "") -> None:
        """Add a list, unless it is empty. In HTML any ``markup``, such as a picture of the items, takes its place."""
        if items:
            lines = [textwrap.fill(printable(i), WIDTH, initial_indent="  - ", subsequent_indent="    ") for i in items]
            entries = "".join(f"<li>{escaped(item)}</li>" for item in items)
            self._titled(title, lines, markup or f"<ul>{entries}</ul>")

    def table(
        self, title: str, header: Sequence[str], rows: Iterable[Iterable[Any]], count: int = 0, fold: bool = False
    ) -> None:
        """Add a table's first rows. ``count`` is the number that it has in all. Numbers go to the right.

        With ``fold``, a long table is closed in HTML until the reader opens it.
        """
        shown = list(islice(rows, self.rows_shown))
        if count > len(shown):
            title += f" (the first {len(shown)} of {count:,} rows)"
        sides = ["left" if isinstance(value, str) else "right" for value in shown[0]]
        cells = [header, *([_cell(value) for value in row] for row in shown)]
        widths = [max(map(len, column)) for column in zip(*cells)]

        def line(row: Sequence[str]) -> str:
            padded = (c.ljust(w) if side == "left" else c.rjust(w) for c, w, side in zip(row, widths, sides))
            return "  ".join(["", *padded]).rstrip()

        def tr(row: Sequence[str], tag: str) -> str:
            styles = (f'style="text-align: {side}; padding: 0.2em 0.7em"' for side in sides)
            return "<tr>" + "".join(f"<{tag} {style}>{escaped(c)}</{tag}>" for c, style in zip(row, styles)) + "</tr>"

        inner = f"<thead>{tr(header, 'th')}</thead><tbody>{''.join(tr(row, 'td') for row in cells[1:])}</tbody>"
        markup = f'<table class="dataframe" style="margin: 0 0 1em">{inner}</table>'
        self._titled(title, map(line, cells), markup, folded=fold and len(shown) > ROWS_SHOWN // 2)

    def _titled(self, title: str, lines: Iterable[str], markup: str, folded: bool = False) -> None:
        self._text.append("\n".join([title, *lines]))
        heading = f"<strong>{escaped(title)}</strong>"
        if folded:
            self._html.append(f'<details style="margin-bottom: 1em"><summary>{heading}</summary>{markup}</details>')
        else:
            self._html.append(f"<p>{heading}</p>{markup}")

    def text(self) -> str:
        """Return the report for a terminal."""
        return "\n\n".join(self._text)

    def html(self) -> str:
        """Return the report for a notebook. The classes keep MathJax from reading a label as mathematics."""
        frame = 'style="border: 1px solid #8886; border-radius: 4px; padding: 1em 1em 0; overflow-x: auto"'
        return f'<div class="tex2jax_ignore mathjax_ignore" {frame}>' + "\n".join(self._html) + "</div>"

    def page(self, title: str) -> str:
        """Return the report as a document that stands alone."""
        head = '<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">'
        style = "font: 16px/1.45 system-ui, sans-serif; max-width: 50em; margin: 1em auto; padding: 0 0.5em"
        body = f'<body style="{style}"><h1>{escaped(title)}</h1>{self.html()}</body>'
        return f'<!doctype html>\n<html lang="en"><head>{head}<title>{escaped(title)}</title></head>{body}</html>'


class Reported:
    """A result that shows itself as a report."""

    def _report(self) -> Report:
        raise NotImplementedError

    def __repr__(self) -> str:
        return self._report().text()

    __str__ = __repr__

    def _repr_html_(self) -> str:
        return self._report().html()


def _cell(value: Any) -> str:
    return printable(value) if isinstance(value, str) else format(value, ",.6g" if isinstance(value, float) else ",")
