"""Dressing a stored notebook for the book: badges on boxes, framed checks, numbered figures and folded solutions."""

import html
import json
import re
from typing import Any

from thesislib.book.harvest import BOX, claim_outputs
from thesislib.book.ledger import Ledger
from thesislib.book.pages.badges import badge, framed
from thesislib.book.pages.folds import gathered
from thesislib.book.pages.generated import fill
from thesislib.book.pages.myst import fenced
from thesislib.evidence.output import MIME, Record

Cell = dict[str, Any]


def dress(source: str, ledger: Ledger, page: str, *, interactive: bool) -> str:
    """Rewrite a notebook's JSON. Results leave their cell and join the text."""
    notebook = json.loads(source)
    anchors = {id(output): anchor for anchor, output in claim_outputs(notebook, page)}
    cells = []
    for cell in gathered(notebook["cells"], anchors, ledger, page, code=interactive):
        if cell["cell_type"] == "markdown":
            text = BOX.sub(lambda box: box[0] + badge(box["label"], ledger), "".join(cell["source"]) + "\n")
            cells.append(_prose(fill(text, ledger, page)))
        elif "solution" in cell["metadata"].get("tags", []):
            cells.append(_folded(cell, "the solution", anchors, ledger))
        elif "hide-output" in cell["metadata"].get("tags", []):
            cells.append(_folded(cell, "the checks and their results", anchors, ledger))
        else:
            outputs, cell["outputs"] = cell.get("outputs", []), []
            if not outputs or any(out.get("data", {}).get(MIME, {}).get("kind") != "code" for out in outputs):
                cells.append(cell)
            for output in outputs:
                record = output.get("data", {}).get(MIME)
                if record is None:
                    _append_output(cells, output)
                elif record["kind"] == "figure":
                    cells += _figure(output, record, interactive)
                elif record["kind"] != "caption":
                    cells.append(_prose(framed(output, anchors, ledger)))
    for index, cell in enumerate(cells):
        cell["id"] = f"cell-{index}"
    return json.dumps({**notebook, "nbformat_minor": 5, "cells": cells})


def _prose(text: str) -> Cell:
    return {"cell_type": "markdown", "metadata": {}, "source": text}


def _bare(outputs: list[Any], **metadata: Any) -> Cell:
    metadata["tags"] = ["remove-input"]
    return {"cell_type": "code", "execution_count": 1, "metadata": metadata, "source": "...", "outputs": outputs}


def _append_output(cells: list[Cell], output: dict[str, Any]) -> None:
    if cells[-1]["cell_type"] != "code" or "mystnb" in cells[-1]["metadata"]:
        cells.append(_bare([]))
    cells[-1]["outputs"].append(output)


def _folded(cell: Cell, content: str, anchors: dict[int, str], ledger: Ledger) -> Cell:
    cell["metadata"] = {
        "tags": ["hide-cell"],
        "mystnb": {"code_prompt_show": f"Show {content}", "code_prompt_hide": f"Hide {content}"},
    }
    for output in cell["outputs"]:
        if id(output) in anchors:
            output["data"]["text/markdown"] = framed(output, anchors, ledger)
    return cell


def _figure(output: dict[str, Any], record: Record, interactive: bool) -> list[Cell]:
    image = {**output, "data": {"image/png": output["data"]["image/png"]}}
    options = {"figure": {"caption": record["caption"], "name": record["name"]}, "image": {"alt": record["alt"]}}
    cells = [_bare([image], mystnb=options)]
    if interactive and "slider" in record:
        cells.append(_prose(fenced("{raw} html", _slider(record["name"], record["slider"]))))
    return cells


def _slider(name: str, slider: Record) -> str:
    frames = json.dumps([{"value": frame["value"], "png": frame["png"]} for frame in slider["frames"]])
    label = re.sub(r"\$(.+?)\$", r'<span class="math">\\(\1\\)</span>', html.escape(slider["label"]))
    last = len(slider["frames"]) - 1
    return (
        f'<label class="slider" data-figure="{name}" data-frames="{html.escape(frames)}"><span>{label}</span>'
        f'<input type="range" min="0" max="{last}" value="{slider["start"]}"><output></output></label>'
    )
