"""What only the web site needs: punctuation bound to formulas, no Thebe, and notebooks that download from disk."""

import json
import re
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx

CLOSING = re.compile(r"[.,;:?)]+")


def bind_punctuation(app: Sphinx, doctree: nodes.document, page: str) -> None:
    """Wrap each inline formula and its punctuation in an unbroken span. A browser would break the line between them."""
    for formula in list(doctree.findall(nodes.math)):
        siblings, at = formula.parent, formula.parent.index(formula)
        after = siblings[at + 1] if at + 1 < len(siblings) else None
        if isinstance(after, nodes.Text) and (marks := CLOSING.match(after)):
            bound = nodes.inline("", "", formula, nodes.Text(marks[0]), classes=["unbroken"])
            siblings[at : at + 2] = [bound, nodes.Text(after[marks.end() :])]


def drop_thebe(app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: Any) -> None:
    """The theme declares Thebe's settings twice, which is a script error on every page. The book has no use for it."""
    scripts = context["script_files"]
    scripts[:] = [script for script in scripts if "thebe" not in f"{script.filename}{script.attributes}"]


def write_notebook_scripts(site: Path) -> None:
    """Write ``X.ipynb.js`` beside each ``X.ipynb``. A page opened from disk may load that, but may not download."""
    for path in (site / "_sources").rglob("*.ipynb"):
        script = f"saveFile({json.dumps(path.name)}, {json.dumps(path.read_text('utf-8'))});"
        path.with_suffix(".ipynb.js").write_text(script, encoding="utf-8")
