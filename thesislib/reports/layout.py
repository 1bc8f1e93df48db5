"""A short report of paragraphs, lists and tables, laid out for a terminal, a notebook or a page."""

import html
import textwrap
from collections.abc import Iterable, Sequence
from typing import Any

from thesislib.reports.picture import KEY, Mark, strips

WIDTH = 100
ROWS_SHOWN = 20


def printable(text: str) -> str:
    r"""Spell out control characters, so that a label can neither break a line nor steer the terminal.

    >>> print(printable("a\nb"))
    a\nb
    """
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)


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
        self._html.append(_tag("p", _tag("strong", _escaped(text)) if strong else _escaped(text)))

    def bullets(self, title: str, items: Sequence[str]) -> None:
        """Add a list, unless it is empty."""
        if items:
            lines = [textwrap.fill(printable(i), WIDTH, initial_indent="  - ", subsequent_indent="    ") for i in items]
            self._titled(title, lines, _tag("ul", "".join(_tag("li", _escaped(item)) for item in items)))

    def table(
        self, title: str, header: Sequence[str], rows: Iterable[Sequence[Any]], count: int = 0, fold: bool = False
    ) -> None:
        """Add a table's first rows. ``count`` is the number that it has in all. Numbers go to the right.

        With ``fold``, a long table is closed in HTML until the reader opens it.
        """
        shown = [row for _, row in zip(range(self.rows_shown), rows)]
        if count > len(shown):
            title += f" (the first {len(shown)} of {count:,} rows)"
        right = [not isinstance(value, str) for value in shown[0]]
        cells = [list(header), *([_cell(value) for value in row] for row in shown)]
        widths = [max(map(len, column)) for column in zip(*cells)]
        lines = [
            "  ".join(["", *(c.rjust(w) if r else c.ljust(w) for c, w, r in zip(row, widths, right))]) for row in cells
        ]
        styles = [f' style="text-align: {"right" if r else "left"}; padding: 0.2em 0.7em"' for r in right]
        tags = ["th"] + ["td"] * len(shown)
        body = [
            _tag("tr", "".join(_tag(t, _escaped(c), s) for c, s in zip(row, styles))) for t, row in zip(tags, cells)
        ]
        inner = _tag("thead", body[0]) + _tag("tbody", "".join(body[1:]))
        markup = _tag("table", inner, ' class="dataframe" style="margin: 0 0 1em"')
        self._titled(title, [line.rstrip() for line in lines], markup)
        if fold and len(shown) > ROWS_SHOWN // 2:
            summary = _tag("summary", _tag("strong", _escaped(title)))
            self._html[-1] = _tag("details", summary + markup, ' style="margin-bottom: 1em"')

    def picture(self, title: str, marks: Sequence[Mark]) -> None:
        """Add estimates and bounds on one scale. A terminal gets the numbers alone."""
        words = [f"{m.name}: about {m.estimate}, {m.bound_in_words}" for m in marks]
        self.bullets(title, words)
        lines = [_tag("div", _escaped(w), ' style="font-size: 0.85em"') + s for w, s in zip(words, strips(marks))]
        figure = _tag("div", "".join(lines), ' style="margin-bottom: 0.7em"') + _tag("p", _tag("small", KEY))
        self._html[-1] = _tag("p", _tag("strong", _escaped(title))) + figure

    def _titled(self, title: str, lines: list[str], markup: str) -> None:
        self._text.append("\n".join([title, *lines]))
        self._html.append(_tag("p", _tag("strong", _escaped(title))) + markup)

    def text(self) -> str:
        """Return the report for a terminal."""
        return "\n\n".join(self._text)

    def html(self) -> str:
        """Return the report for a notebook. The classes keep MathJax from reading a label as mathematics."""
        frame = 'style="border: 1px solid #8886; border-radius: 4px; padding: 1em 1em 0; overflow-x: auto"'
        return _tag("div", "\n".join(self._html), f' class="tex2jax_ignore mathjax_ignore" {frame}')

    def page(self, title: str) -> str:
        """Return the report as a document that stands alone."""
        head = '<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">'
        style = ' style="font: 16px/1.45 system-ui, sans-serif; max-width: 50em; margin: 1em auto; padding: 0 0.5em"'
        body = _tag("body", _tag("h1", _escaped(title)) + self.html(), style)
        return "<!doctype html>\n" + _tag(
            "html", _tag("head", head + _tag("title", _escaped(title))) + body, ' lang="en"'
        )


def _cell(value: Any) -> str:
    return printable(value) if isinstance(value, str) else format(value, ",.6g" if isinstance(value, float) else ",")


def _escaped(text: str) -> str:
    return html.escape(printable(text))


def _tag(name: str, inner: str, attributes: str = "") -> str:
    return f"<{name}{attributes}>{inner}</{name}>"
