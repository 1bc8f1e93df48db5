import json

ROWS = "".join(f"{k};0;née;{'ab'[k % 2]};{k % 3};;1\r\n" for k in range(30))
MINE = """
path, columns, policies = {!r}, {{}}, {{"mine": {{"née": "a"}}}}
objective, promises = dict(horizon=1), dict(returns=(0, 2), order="any")
"""


def test_chapter_10_runs_on_a_readers_file_and_only_reads_it(request, tmp_path):
    path, content = tmp_path / "mine.csv", f"episode;step;state;action;reward;next_state;terminated\r\n{ROWS}"
    path.write_bytes(content.encode("cp1252"))
    page = json.loads((request.config.rootpath / "chapters/10-your-own-data/index.ipynb").read_bytes())
    cells = ["".join(cell["source"]) for cell in page["cells"] if cell["cell_type"] == "code"]
    cells = [MINE.format(str(path)) if cell.startswith("# YOUR DATA") else cell for cell in cells]
    exec("\n".join(cell for cell in cells if "sweep(" not in cell), names := {})  # the figure is about the example
    assert path.read_bytes() == content.encode("cp1252")
    assert list(names["result"].policy) == list(names["deployed"]) == list(names["answers"]["mine"].policy) == ["née"]
