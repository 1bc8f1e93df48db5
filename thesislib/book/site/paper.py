"""Fitting the pages to paper, where nothing folds and nothing scrolls."""

from docutils import nodes
from sphinx.application import Sphinx

LONGEST_UNBROKEN_TABLE = 30  # rows; Sphinx sets a longer one in columns that never wrap


def fit_to_paper(app: Sphinx, doctree: nodes.document, page: str) -> None:
    """Leave out the code that the site folds, and give the columns of a long table widths that suit their text."""
    if app.builder.format != "latex":
        return
    for cell in list(doctree.findall(nodes.container)):
        if "cell_input" in cell["classes"] and "tag_hide-input" in cell.parent["classes"]:
            cell.parent.remove(cell)
    for table in doctree.findall(nodes.table):
        rows = list(table.findall(nodes.row))
        if len(rows) > LONGEST_UNBROKEN_TABLE:
            table["classes"].append("colwidths-given")
            for index, column in enumerate(table.findall(nodes.colspec)):
                column["colwidth"] = 4 + min(max(len(row[index].astext()) for row in rows), 40)
