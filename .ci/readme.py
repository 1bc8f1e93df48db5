"""Copying the ledger's counts and the headline figure from the stored notebooks to the README."""

import base64
import json
import re
from pathlib import Path

from thesislib.book.harvest import harvest
from thesislib.book.notebook import record_of
from thesislib.book.pages.generated import counts

FIGURE = "fig-cost-of-robustness"
FIGURE_PAGE = "chapters/06-robust-generative/index.ipynb"
FIGURE_FILE = ".github/cost-of-robustness.png"


def current_files(root: Path) -> dict[str, bytes]:
    """Return what the README and its picture should hold."""
    table = counts(harvest(root)) + "\n"
    text = re.sub(r"^\| Level \|.*\n(\|.*\n)+", table, (root / "README.md").read_text("utf-8"), flags=re.MULTILINE)
    cells = json.loads((root / FIGURE_PAGE).read_bytes())["cells"]
    outputs = (output for cell in cells for output in cell.get("outputs", []))
    picture = next(output["data"]["image/png"] for output in outputs if record_of(output).get("name") == FIGURE)
    return {"README.md": text.encode(), FIGURE_FILE: base64.b64decode(picture)}


if __name__ == "__main__":
    for name, content in current_files(Path()).items():
        Path(name).write_bytes(content)
