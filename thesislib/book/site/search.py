"""What Sphinx's search lacks: printed names, such as "Lemma 33" and "(5.40)", and excerpts with their maths."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx

from thesislib.evidence.naming import number_of, original

_pages: dict[str, dict[str, Any]] = {}


def index_page(app: Sphinx, doctree: nodes.document, page: str) -> None:
    """Give each numbered thing an index entry, which the search ranks first, and keep the page's prose for excerpts."""
    named = {anchor: (name, content) for anchor, name, content in _numbered(app, doctree, page)}
    for anchor, (name, _) in named.items():
        spellings = {name, name.removeprefix("Equation "), name.replace("(", "").replace(")", "")}
        if anchor != original(anchor) not in named:  # a repair whose box stands for the printed statement
            spellings.add(name.removesuffix("R"))
        doctree += addnodes.index(entries=[("single", text, anchor, "main", None) for text in sorted(spellings)])
    _pages[page] = {"named": named, "prose": _passages(doctree)}


def write_excerpts(site: Path) -> None:
    """Write the excerpts as a script, which is the one thing that a page opened from disk may load."""
    (site / "_static/excerpts.js").write_text(f"const EXCERPTS = {json.dumps(_pages)};", encoding="utf-8")


def add_scripts(app: Sphinx, page: str, *_: Any) -> None:
    """Only the search page needs the excerpts."""
    if page == "search":
        app.add_js_file("excerpts.js", defer="defer")
        app.add_js_file("search.js", defer="defer")


def _numbered(app: Sphinx, doctree: nodes.document, page: str) -> Iterator[tuple[str, str, str]]:
    letters = app.env.toc_fignumbers.get(page, {}).get("figure", {})
    for node in doctree.findall(nodes.Element):
        if "realtype" in node:
            name = f"{node['realtype'].title()} {number_of(node['label'])}"
            yield node["label"], name, " ".join(_passages(node))
        elif isinstance(node, nodes.math_block) and node.get("label"):
            yield f"equation-{node['label']}", f"Equation ({number_of(node['label'])})", _text(node)
        elif isinstance(node, nodes.figure):
            for anchor in letters.keys() & node["ids"]:
                yield anchor, f"Figure {letters[anchor][0]}", "".join(map(_text, node.findall(nodes.caption)))


def _passages(root: nodes.Element) -> list[str]:
    """Return the paragraphs and displayed formulas, without the badges."""
    blocks = root.findall(lambda node: isinstance(node, nodes.paragraph | nodes.math_block))
    return [_text(block) for block in blocks if "status" not in block.parent.get("classes", [])]


def _text(node: nodes.Node) -> str:
    if isinstance(node, nodes.math | nodes.math_block):
        return rf"\({node.astext()}\)"
    return node.astext() if isinstance(node, nodes.Text) else "".join(map(_text, node.children))
