"""One fold for each statement: what Coq proved, the runs and their mutants, and the printed form if that fails."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from thesislib.book.ledger import Ledger
from thesislib.book.links import statement_link
from thesislib.book.markup import fenced
from thesislib.book.notebook import Cell, Output, has_tag, prose_cell, record_of, records_in
from thesislib.book.pages.coq_text import shown
from thesislib.evidence.naming import original
from thesislib.evidence.output import Record

SECTIONS = {"false": "printed", "proviso": "printed", "gap": "errata", "typo": "errata"}  # all else is of a run


@dataclass
class Fold:
    """What a page's cells hold about one statement. ``checked_in`` lists the cells that check it."""

    sections: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    checked_in: list[int] = field(default_factory=list)

    def add(self, output: Output, index: int) -> None:
        """File an output of the cell with this index."""
        record = record_of(output)
        text = output["data"]["text/markdown"] if record else f"```text\n{output['text']}\n```"
        self.sections[SECTIONS.get(record.get("fault", ""), "run")].append(text)
        if record.get("kind") == "check":
            self.checked_in.append(index)


def gathered(cells: list[Cell], ledger: Ledger, page: str, *, code: bool) -> list[Cell]:
    """Move the records about each folded statement into one cell, with the code that does nothing but make them."""
    results = {index: cell for index, cell in enumerate(cells) if records_in(cell) and not has_tag(cell, "solution")}
    folds = {label: Fold() for cell in results.values() for label in _folded_labels(cell, ledger, page)}
    standing = {index: [cell] for index, cell in enumerate(cells)}  # what the page shows in each cell's place
    for index, cell in results.items():
        outputs = cell["outputs"]
        owners = [label for label in map(_subject, outputs) if label in folds]
        if not owners:
            continue
        cell["outputs"] = [output for output in outputs if _subject(output) not in folds]
        whole = all(map(_is_remark, cell["outputs"]))
        owner = owners[0]
        for output in outputs:
            if _subject(output) in folds:
                owner = _subject(output)
                folds[owner].add(output, index)
            elif whole:
                folds[owner].add(output, index)
        if whole:
            for moved in range(_first_helper(cells, index, results), index + 1):
                standing[moved] = []
                for label in set(owners):
                    folds[label].sections["code"].append(f"```python\n{cells[moved]['source']}\n```")
    for label, fold in folds.items():
        standing[_place(label, fold, cells, ledger)].append(prose_cell(_fold_text(label, fold, ledger, code)))
    return [cell for place in standing.values() for cell in place]


def _folded_labels(cell: Cell, ledger: Ledger, page: str) -> Iterator[str]:
    """A statement has a fold if Coq proved it, or if a cell that checks it has the tag ``evidence``."""
    for label in (original(record["claim"]) for record in records_in(cell) if record["kind"] == "check"):
        theorem = ledger.theorem(label)
        home = (theorem or ledger.entries[label])["page"]
        if home == page and (theorem or (has_tag(cell, "evidence") and label in ledger.box_of)):
            yield label


def _subject(output: Output) -> str:
    return original(record_of(output).get("claim", ""))


def _is_remark(output: Output) -> bool:
    record = record_of(output)
    return output["output_type"] == "stream" or record.get("kind") == "prose" or record.get("fault") in ("gap", "typo")


def _first_helper(cells: list[Cell], index: int, results: dict[int, Cell]) -> int:
    """Silent cells just above a check define what it runs. The page's first code cell holds the imports."""
    imports = next(i for i, cell in enumerate(cells) if cell["cell_type"] == "code")
    while index - 1 > imports and index - 1 not in results and cells[index - 1].get("outputs") == []:
        index -= 1
    return index


def _place(label: str, fold: Fold, cells: list[Cell], ledger: Ledger) -> int:
    """A fold stands at the first check after the box of the true statement."""
    heading = f":label: {ledger.true_version(label)}\n"
    box = next((index for index, cell in enumerate(cells) if heading in cell["source"]), 0)
    return next((index for index in fold.checked_in if index > box), fold.checked_in[-1])


def _fold_text(label: str, fold: Fold, ledger: Ledger, code: bool) -> str:
    theorem, refuted = ledger.theorem(label), ledger.true_version(label) != label
    printed = [_refutation(record["refuted"]) for record in ledger.about[label, "coq"] if "refuted" in record]
    sections = {
        "What Coq proved": [_theorem(theorem, ledger)] if theorem else [],
        "The run": fold.sections["run"],
        "As printed" if refuted else "Without the proviso": fold.sections["printed"] + printed,
        "Slips in the source": fold.sections["errata"],
        "The code of the run": fold.sections["code"] if code else [],
    }
    body = [text for title, texts in sections.items() if texts for text in [f"```{{rubric}} {title}\n```", *texts]]
    holds = "the Coq statement, the run" if theorem else "the run"
    if fold.sections["printed"]:
        holds += ", the printed form"
    style = f":class-container: evidence-fold evidence-{ledger.entries[label]['level']}"
    return fenced(f"{{dropdown}} Evidence for {ledger.name(label)}: {holds}\n{style}", "\n\n".join(body))


def _theorem(record: Record, ledger: Ledger) -> str:
    proved = record["proved"]
    facts = f"The proof is `{proved['theorem']}`, in `proofs/{proved['file']}`."
    if proved["uses"]:
        facts += f" It uses {', '.join(statement_link(ledger, label) for label in proved['uses'])}."
    facts += f" `{record['witness']['theorem']}` applies it to a case that meets every hypothesis."
    if ledger.catalogue.guide:
        facts += f" {{doc}}`How to read this </{ledger.catalogue.guide}>`."
    return f"({record['anchor']})=" + fenced("{div} coq-statement", f"{shown(proved['statement'])}\n{facts}")


def _refutation(refuted: Record) -> str:
    facts = f"Coq proves this false: `{refuted['theorem']}`, in `proofs/{refuted['file']}`."
    return fenced("{div} coq-statement", f"{shown(refuted['statement'])}\n{facts}")
