"""One fold for each statement: what Coq proved, the runs and their mutants, and the printed form if that fails."""

from collections import defaultdict
from dataclasses import dataclass, field

from thesislib.book.ledger import Ledger
from thesislib.book.pages.badges import framed
from thesislib.book.pages.coq_text import shown
from thesislib.book.pages.myst import fenced, statement_link
from thesislib.evidence.naming import name_of, original
from thesislib.evidence.output import MIME, Record

SECTIONS = {"false": "printed", "proviso": "printed", "gap": "errata", "typo": "errata"}  # all else is of a run


@dataclass
class Fold:
    """What a page's cells hold about one statement. ``checked_in`` lists the cells that check it."""

    sections: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    code: list[str] = field(default_factory=list)
    checked_in: list[int] = field(default_factory=list)


def gathered(cells: list[Record], anchors: dict[int, str], ledger: Ledger, page: str, *, code: bool) -> list[Record]:
    """Move the records about each folded statement into one cell, with the code that does nothing but make them."""
    folds = {label: Fold() for label in _folded_labels(cells, ledger, page)}
    moved: set[int] = set()
    for index, cell in enumerate(cells):
        outputs = [] if "solution" in _tags(cell) else cell.get("outputs", [])
        owners = [label for label in map(_subject, outputs) if label in folds]
        if not owners:
            continue
        whole = all(_subject(output) in folds or _is_remark(output) for output in outputs)
        owner, cell["outputs"] = owners[0], []
        for output in outputs:
            owner = _subject(output) if _subject(output) in folds else owner
            if whole or _subject(output) in folds:
                section = SECTIONS.get(_record(output).get("fault", ""), "run")
                folds[owner].sections[section].append(_text(output, anchors, ledger))
                folds[owner].checked_in += [index] * (_record(output).get("kind") == "check")
            else:
                cell["outputs"].append(output)
        if whole:
            run = range(_first_helper(cells, index, moved), index + 1)
            moved.update(run)
            for label in dict.fromkeys(owners):
                folds[label].code += ["".join(cells[i]["source"]) for i in run] * code
    placed = defaultdict(list)
    for label, fold in folds.items():
        text = _fold_text(label, fold, ledger)
        placed[_place(label, fold, cells, ledger)].append({"cell_type": "markdown", "metadata": {}, "source": text})
    return [new for index, cell in enumerate(cells) for new in [cell] * (index not in moved) + placed[index]]


def _folded_labels(cells: list[Record], ledger: Ledger, page: str) -> list[str]:
    """A statement has a fold if Coq proved it, or if a cell that checks it has the tag ``evidence``."""
    labels = []
    for cell in cells:
        for output in [] if "solution" in _tags(cell) else cell.get("outputs", []):
            if _record(output).get("kind") == "check":
                entry = ledger.entries[_subject(output)]
                tagged = "evidence" in _tags(cell) and ledger.box_of(entry["claim"])
                home = (ledger.theorem(entry["claim"]) or entry)["page"]
                labels += [entry["claim"]] * bool(home == page and (entry["coq"] or tagged))
    return labels


def _tags(cell: Record) -> list[str]:
    return list(cell["metadata"].get("tags", []))


def _record(output: Record) -> Record:
    return dict(output.get("data", {}).get(MIME, {}))


def _subject(output: Record) -> str:
    return original(_record(output).get("claim", ""))


def _is_remark(output: Record) -> bool:
    record = _record(output)
    return output["output_type"] == "stream" or record.get("kind") == "prose" or record.get("fault") in ("gap", "typo")


def _text(output: Record, anchors: dict[int, str], ledger: Ledger) -> str:
    if output["output_type"] == "stream":
        return f"```text\n{''.join(output['text'])}\n```"
    return framed(output, anchors, ledger)


def _first_helper(cells: list[Record], index: int, moved: set[int]) -> int:
    """Silent cells just above a check define what it runs. The page's first code cell holds the imports."""
    imports = next(i for i, cell in enumerate(cells) if cell["cell_type"] == "code")
    while index - 1 > imports and index - 1 not in moved and cells[index - 1].get("outputs") == []:
        index -= 1
    return index


def _place(label: str, fold: Fold, cells: list[Record], ledger: Ledger) -> int:
    """A fold stands at the first check after the box of the true statement."""
    heading = f":label: {ledger.true_version(label)}\n"
    box = next((index for index, cell in enumerate(cells) if heading in "".join(cell["source"])), 0)
    return next((index for index in fold.checked_in if index > box), fold.checked_in[-1])


def _fold_text(label: str, fold: Fold, ledger: Ledger) -> str:
    theorem, refuted = ledger.theorem(label), ledger.true_version(label) != label
    printed = [_refutation(record["refuted"]) for record in ledger.about(label, "coq") if "refuted" in record]
    sections = {
        "What Coq proved": [_theorem(theorem, ledger)] if theorem else [],
        "The run": fold.sections["run"],
        "As printed" if refuted else "Without the proviso": fold.sections["printed"] + printed,
        "Slips in the source": fold.sections["errata"],
        "The code of the run": [f"```python\n{source}\n```" for source in fold.code],
    }
    body = [text for title, texts in sections.items() if texts for text in [f"```{{rubric}} {title}\n```", *texts]]
    holds = ["the Coq statement"] * bool(theorem) + ["the run"] + ["the printed form"] * bool(fold.sections["printed"])
    name = name_of(label).replace("Statement", ledger.boxes.get(label, {}).get("kind", "statement").title())
    title = f"Evidence for {name}: {', '.join(holds)}"
    level = ledger.entries[label]["level"]
    return fenced(f"{{dropdown}} {title}\n:class-container: evidence-fold evidence-{level}", "\n\n".join(body))


def _theorem(record: Record, ledger: Ledger) -> str:
    proved, witness = record["proved"], record["witness"]
    uses = ", ".join(statement_link(ledger, label) for label in proved["uses"])
    facts = (
        f"The proof is `{proved['theorem']}`, in `proofs/{proved['file']}`. {f'It uses {uses}. ' * bool(uses)}"
        f"`{witness['theorem']}` applies it to a case that meets every hypothesis."
    )
    facts += f" {{doc}}`How to read this </{ledger.catalogue.guide}>`." * bool(ledger.catalogue.guide)
    return f"({record['anchor']})=" + fenced("{div} coq-statement", f"{shown(proved['statement'])}\n{facts}")


def _refutation(refuted: Record) -> str:
    facts = f"Coq proves this false: `{refuted['theorem']}`, in `proofs/{refuted['file']}`."
    return fenced("{div} coq-statement", f"{shown(refuted['statement'])}\n{facts}")
