"""Fitting the pages to paper, where nothing folds, nothing scrolls, and LaTeX does the counting."""

from docutils import nodes
from sphinx.application import Sphinx

from thesislib.evidence.naming import number_of

LONGEST_UNBROKEN_TABLE = 30  # rows; Sphinx sets a longer one in columns that never wrap


def fit_to_paper(app: Sphinx, doctree: nodes.document, page: str) -> None:
    """Leave out the code that the site folds, and give the columns of a long table widths that suit their text."""
    for cell in list(doctree.findall(nodes.container)):
        if "cell_input" in cell["classes"] and "tag_hide-input" in cell.parent["classes"]:
            cell.parent.remove(cell)
    for table in doctree.findall(nodes.table):
        rows = list(table.findall(nodes.row))
        if len(rows) > LONGEST_UNBROKEN_TABLE:
            table["classes"].append("colwidths-given")
            for index, column in enumerate(table.findall(nodes.colspec)):
                column["colwidth"] = 4 + min(max(len(row[index].astext()) for row in rows), 40)


def number_for_latex(app: Sphinx, doctree: nodes.document, page: str) -> None:
    """Set the text of LaTeX's counters before each numbered equation and figure."""
    tables = [kinds.get("figure", {}) for kinds in app.env.toc_fignumbers.values()]
    figures = {label: number[0] for table in tables for label, number in table.items()}
    for equation in list(doctree.findall(nodes.math_block)):
        _define_before(equation, "theequation", number_of(equation.get("label") or ""))
    for figure in list(doctree.findall(nodes.figure)):
        _define_before(figure, "thefigure", next((figures[label] for label in figure["ids"] if label in figures), None))


def _define_before(node: nodes.Element, macro: str, number: object) -> None:
    if number:
        node.parent.insert(node.parent.index(node), nodes.raw("", rf"\def\{macro}{{{number}}}", format="latex"))
