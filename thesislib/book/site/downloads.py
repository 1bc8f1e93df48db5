"""A copy of each notebook as a script. A page opened from disk may load that, but may not download a file."""

import json

from sphinx.application import Sphinx


def write_notebook_scripts(app: Sphinx, error: Exception | None) -> None:
    """Write ``X.ipynb.js`` beside each published ``X.ipynb``."""
    if error is None and app.builder.format == "html":
        for path in (app.outdir / "_sources").rglob("*.ipynb"):
            script = f"saveFile({json.dumps(path.name)}, {json.dumps(path.read_text('utf-8'))});"
            path.with_suffix(".ipynb.js").write_text(script, encoding="utf-8")
