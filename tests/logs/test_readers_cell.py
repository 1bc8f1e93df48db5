import json
import re

ROWS = "".join(f"{k};0;née;{'ab'[k % 2]};{k % 3};;1\r\n" for k in range(30))


def test_chapter_10_runs_on_a_readers_file_and_only_reads_it(request, tmp_path):
    path, content = tmp_path / "mine.csv", f"episode;step;state;action;reward;next_state;terminated\r\n{ROWS}"
    path.write_bytes(content.encode("cp1252"))
    page = json.loads((request.config.rootpath / "chapters/10-your-own-data/index.ipynb").read_bytes())
    cells = ["".join(cell["source"]) for cell in page["cells"] if cell["cell_type"] == "code"]
    script = "\n".join(cell for cell in cells if "sweep(" not in cell)  # the figure is slow, and about the example
    script, edits = re.subn(r"(?m)^path = .*", lambda line: f"path = {str(path)!r}", script)
    exec(script, names := {})
    names["folder"].cleanup()
    assert edits == 1 and path.read_bytes() == content.encode("cp1252")
    assert list(names["result"].policy) == list(names["tested"].policy) == ["née"]
