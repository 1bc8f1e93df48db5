"""Giving boxes, equations and figures the sources' numbers, which Sphinx's own counters would clash with."""

import string
from collections import Counter
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util import logging

from thesislib.book.notebook import chapter_of
from thesislib.evidence.catalogue import read_catalogue
from thesislib.evidence.naming import number_of

logger = logging.getLogger(__name__)


def name_facts(app: Sphinx, doctree: nodes.document) -> None:
    """sphinx-proof has no box for a fact, so one is written as a proposition and renamed by its label."""
    boxes: Any = getattr(app.env, "proof_list", {})
    for box in doctree.findall(lambda node: isinstance(node, nodes.Element) and "realtype" in node):
        if isinstance(box, nodes.Element) and "-fact-" in box["label"]:
            box["realtype"] = boxes[box["label"]]["realtype"] = "fact"


def renumber(app: Sphinx, env: Any) -> list[str]:
    """Number by label. The book's own figures are lettered within their chapter, as in "Figure 5.A"."""
    lettered: Counter[int | str] = Counter()
    letters = read_catalogue(app.srcdir).letters
    for page in env.collect_relations():
        for kind, table in env.toc_fignumbers.get(page, {}).items():
            for label in table:
                number = number_of(label.removeprefix("equation-"))
                if number is None and kind == "figure":
                    chapter = letters.get(page.rpartition("/")[0]) or chapter_of(page) or 0
                    number = (f"{chapter}." if chapter else "") + string.ascii_uppercase[lettered[chapter]]
                    lettered[chapter] += 1
                if number is not None:
                    table[label] = (number,)
                elif kind not in ("table", "code-block"):
                    logger.warning("label %r gives no number; write smith-lem-9 or book-5-a", label, location=page)
    return []
