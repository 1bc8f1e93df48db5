"""Dressing a stored notebook for the book: framed checks, numbered figures and folded solutions."""

import html
import json
import re
from collections.abc import Callable
from typing import Any

from thesislib.book.ledger import Ledger
from thesislib.book.markup import fenced
from thesislib.book.notebook import Cell, Output, has_tag, prose_cell, read_notebook, record_of
from thesislib.book.pages.badges import framed
from thesislib.book.pages.folds import gathered
from thesislib.book.pages.generated import fill
from thesislib.evidence.output import Record


def dress(source: str, ledger: Ledger, page: str, to_myst: Callable[[str], str], *, interactive: bool) -> str:
    """Rewrite a notebook's JSON, with ``to_myst`` for all its Markdown. Results leave their cell and join the text."""
    notebook = read_notebook(source, page)
    for cell in notebook["cells"]:
        if cell["cell_type"] == "markdown":
            cell["source"] = fill(to_myst(cell["source"]), ledger, page)
        for output in cell.get("outputs", []):
            data, record = output.get("data", {}), record_of(output)
            if "text/markdown" in data:
                text = to_myst(data["text/markdown"])
                data["text/markdown"] = framed(text, record, ledger) if "claim" in record else text
            if "caption" in record:
                record["caption"] = to_myst(record["caption"])
    cells = []
    for cell in gathered(notebook["cells"], ledger, page, code=interactive):
        if cell["cell_type"] != "code":
            cells.append(cell)
        elif has_tag(cell, "solution"):
            cells.append(_folded(cell, "the solution"))
        elif has_tag(cell, "hide-output"):
            cells.append(_folded(cell, "the checks and their results"))
        else:
            cells += _unpacked(cell, interactive)
    for index, cell in enumerate(cells):
        cell["id"] = f"cell-{index}"
    return json.dumps({**notebook, "nbformat_minor": 5, "cells": cells})


def _unpacked(cell: Cell, interactive: bool) -> list[Cell]:
    """Return a cell, unless it only shows some source code, and then its results. Plain outputs need a code cell."""
    only_shows_code = {record_of(output).get("kind") for output in cell["outputs"]} == {"code"}
    cells = [] if only_shows_code else [{**cell, "outputs": []}]
    for output in cell["outputs"]:
        record = record_of(output)
        if not record:
            if cells[-1]["cell_type"] != "code" or "mystnb" in cells[-1]["metadata"]:
                cells.append(_bare([]))
            cells[-1]["outputs"].append(output)
        elif record["kind"] == "figure":
            cells += _figure(output, record, interactive)
        elif record["kind"] != "caption":
            cells.append(prose_cell(output["data"]["text/markdown"]))
    return cells


def _bare(outputs: list[Output], **metadata: Any) -> Cell:
    metadata["tags"] = ["remove-input"]
    return {"cell_type": "code", "execution_count": 1, "metadata": metadata, "source": "...", "outputs": outputs}


def _folded(cell: Cell, content: str) -> Cell:
    prompts = {"code_prompt_show": f"Show {content}", "code_prompt_hide": f"Hide {content}"}
    return {**cell, "metadata": {"tags": ["hide-cell"], "mystnb": prompts}}


def _figure(output: Output, record: Record, interactive: bool) -> list[Cell]:
    image = {**output, "data": {"image/png": output["data"]["image/png"]}}
    options = {"figure": {"caption": record["caption"], "name": record["name"]}, "image": {"alt": record["alt"]}}
    cells = [_bare([image], mystnb=options)]
    if interactive and "slider" in record:
        cells.append(prose_cell(fenced("{raw} html", _slider(record["name"], record["slider"]))))
    return cells


def _slider(name: str, slider: Record) -> str:
    frames = json.dumps([{"value": frame["value"], "png": frame["png"]} for frame in slider["frames"]])
    label = re.sub(r"\$(.+?)\$", r'<span class="math">\\(\1\\)</span>', html.escape(slider["label"]))
    last = len(slider["frames"]) - 1
    return (
        f'<label class="slider" data-figure="{name}" data-frames="{html.escape(frames)}"><span>{label}</span>'
        f'<input type="range" min="0" max="{last}" value="{slider["start"]}"><output></output></label>'
    )
