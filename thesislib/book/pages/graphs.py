"""What rests on what, as pictures whose nodes link to the boxes."""

import posixpath
from itertools import groupby

import pygraphviz

from thesislib.book.ledger import Ledger
from thesislib.book.links import statement_link
from thesislib.book.markup import fenced

FILLS = {
    "proved": "#BFE8DB",
    "argued": "#D9D4F0",
    "certified": "#C5E1F2",
    "tested": "#FBE8B8",
    "measured": "#F0D7E5",
    None: "#E4E4E4",
}
MARKS: dict[str, dict[str, object]] = {
    "repaired": {"fillcolor": "#F9CDB0", "color": "#D55E00", "penwidth": 2},
    "proviso": {"style": "filled,rounded,dashed", "color": "#222222"},
}
LEAST_SCALE = 0.78  # a wider graph scrolls, so that its labels stay above 11 pixels
LEGEND = (
    "An arrow leads to a statement whose argument uses the other, and is left out where a longer path implies it. "
    "Orange marks a statement that is false as printed, whose repair is the one used. "
    "A dashed outline marks a proviso. Click a statement to go to its box."
)


def foundations(ledger: Ledger, label: str) -> list[str]:
    """Return every statement on which this one rests, directly or not, the nearest first."""
    found = [label]
    for known in found:
        found += [other for other in _used_by(ledger, known) if other not in found]
    return found[1:]


def graph_link(ledger: Ledger, label: str, text: str) -> str:
    """Link to a statement's graph, if it has one."""
    drawn = "dependencies" in ledger.generated and label in ledger.box_of and _used_by(ledger, label)
    return f"{{ref}}`{text} <graph-{label}>`" if drawn else ""


def chapter_graph(ledger: Ledger, labels: list[str], page: str) -> str:
    """Draw a chapter's statements with all that they rest on."""
    shown = dict.fromkeys(other for label in labels for other in [label, *foundations(ledger, label)])
    return fenced("{raw} html", f"{_drawing(ledger, list(shown), page)}<p>{LEGEND}</p>")


def statement_graphs(ledger: Ledger, page: str) -> str:
    """List and draw the foundations of each statement that has any, page by page."""
    text = [fenced("{raw} html", f"<p>{LEGEND}</p>")]
    drawn = [label for label in ledger.entries if graph_link(ledger, label, "graph")]
    folders = {label: ledger.box_of[label].page.rpartition("/")[0] for label in drawn}
    for folder, labels in groupby(sorted(drawn, key=folders.__getitem__), folders.get):
        text.append(f"## {ledger.headings.get(f'{folder}/index', 'Groundwork' if folder else 'What rests on what')}")
        for label in labels:
            below = foundations(ledger, label)
            names = ", ".join(statement_link(ledger, other) for other in below)
            picture = fenced("{raw} html", _drawing(ledger, [label, *below], page))
            sentence = f"**{statement_link(ledger, label)}** rests on {names}."
            text.append(f"(graph-{label})=" + fenced("{div} foundations", f"{sentence}\n{picture}"))
    return "\n\n".join(text)


def _used_by(ledger: Ledger, label: str) -> list[str]:
    """Return the boxes that a statement uses, passing through any claim that has no box."""
    reached = [label]
    for known in reached:
        if known == label or known not in ledger.box_of:
            used = ledger.entries[known]["uses"] + ledger.entries[known]["also_uses"]
            reached += [other for other in used if other in ledger.entries and other not in reached]
    return [other for other in reached[1:] if other in ledger.box_of]


def _drawing(ledger: Ledger, labels: list[str], page: str) -> str:
    graph = pygraphviz.AGraph(directed=True, bgcolor="transparent", nodesep=0.12, ranksep=0.3, pack=8)
    graph.graph_attr.update(packmode="array_t4", id=f"drawing-{labels[0]}")
    graph.node_attr.update(
        shape="box", style="filled,rounded", fontname="Helvetica", fontsize=11, height=0.3, color="#888888"
    )
    graph.edge_attr.update(color="#888888", arrowsize=0.7)
    for label in labels:
        graph.add_node(label, **_node(ledger, label, page))
        used = _used_by(ledger, label)
        implied = {deeper for other in used for deeper in foundations(ledger, other)}
        graph.add_edges_from((other, label) for other in used if other not in implied)
    drawings = [graph.draw(format="svg", prog="dot", args=f"-Grankdir={way}").decode() for way in ("LR", "TB")]
    widths = [float(svg.partition('<svg width="')[2].partition("pt")[0]) for svg in drawings]
    width, svg = (widths[0], drawings[0]) if widths[0] < 520 else min(zip(widths, drawings))
    svg = svg[svg.index("<svg") :].replace("<svg", f'<svg style="min-width: {width * LEAST_SCALE:.0f}pt"', 1)
    return f'<div class="dependencies">{svg}</div>'


def _node(ledger: Ledger, label: str, page: str) -> dict[str, object]:
    entry, name = ledger.entries[label], ledger.name(label)
    evidence = entry["level"] or "unchecked"
    if entry["verdict"] == "repaired":
        evidence = f"repair {evidence}"
    node = {"label": f"{name}\\n{evidence}", "fillcolor": FILLS[entry["level"]], "tooltip": name}
    if box := ledger.box_of.get(label):
        node["href"] = f"{posixpath.relpath(box.page, posixpath.dirname(page))}.html#{box.label}"
    return node | MARKS.get(entry["verdict"], {})
