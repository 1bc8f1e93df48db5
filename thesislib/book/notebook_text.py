"""A notebook as text, for git's diffs: its cells and what they say, with a checksum in place of each picture."""

import hashlib
import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any


def lines_of(notebook: dict[str, Any]) -> Iterator[str]:
    """Yield the cells and their outputs. Execution counts and cell ids, which change for no reason, are left out."""
    for cell in notebook["cells"]:
        yield " ".join(["#%%", cell["cell_type"], *cell["metadata"].get("tags", [])])
        yield "".join(cell["source"])
        for output in cell.get("outputs", []):
            for kind, content in output.get("data", {"text/plain": output.get("text", "")}).items():
                if kind.startswith("text/"):
                    yield from (f"#> {line}" for line in "".join(content).splitlines())
                else:
                    yield f"#> {kind} {hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()[:8]}"


if __name__ == "__main__":
    sys.stdout.buffer.write("\n".join([*lines_of(json.loads(Path(sys.argv[1]).read_bytes())), ""]).encode())
