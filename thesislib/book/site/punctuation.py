"""Keeping punctuation on the line of the formula that it follows. A browser would break the line between them."""

import re

from docutils import nodes
from sphinx.application import Sphinx

CLOSING = re.compile(r"[.,;:?)]+")


def bind_punctuation(app: Sphinx, doctree: nodes.document, page: str) -> None:
    """Wrap each inline formula and its punctuation in a span that the style sheet leaves unbroken."""
    if app.builder.format != "html":
        return
    for formula in list(doctree.findall(nodes.math)):
        siblings, at = formula.parent, formula.parent.index(formula)
        after = siblings[at + 1] if at + 1 < len(siblings) else None
        if isinstance(after, nodes.Text) and (marks := CLOSING.match(after)):
            bound = nodes.inline("", "", formula, nodes.Text(marks[0]), classes=["unbroken"])
            siblings[at : at + 2] = [bound, nodes.Text(after[marks.end() :])]
