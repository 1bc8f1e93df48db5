"""A chapter's dependency graph, as an SVG whose nodes link to the boxes."""

import posixpath

import pygraphviz

from thesislib.book.ledger import Ledger
from thesislib.evidence.output import Record

FILLS = {
    "proved": "#BFE8DB",
    "argued": "#D9D4F0",
    "certified": "#C5E1F2",
    "tested": "#FBE8B8",
    "measured": "#F0D7E5",
    None: "#E4E4E4",
}
VERDICT_NOTES = {"proviso": ", proviso", "repaired": ", repaired"}


def dependency_graph(ledger: Ledger, entries: list[Record], page: str) -> str:
    """Draw an arrow from each statement to those that use it, with links relative to ``page``."""
    graph = pygraphviz.AGraph(directed=True, rankdir="LR", bgcolor="transparent", nodesep=0.15, ranksep=0.45, pack=True)
    graph.graph_attr.update(packmode="array_t3")
    graph.node_attr.update(
        shape="box", style="filled,rounded", fontname="Helvetica", fontsize=11, height=0.3, color="#888888"
    )
    graph.edge_attr.update(color="#888888", arrowsize=0.7)
    uses = {entry["claim"]: _sources_behind(ledger, entry) for entry in entries}
    labels = [label for claim, used in uses.items() for label in [claim, *used]]
    for label in dict.fromkeys(labels):
        entry = ledger.entries[label]
        link = (
            {"href": f"{posixpath.relpath(entry['page'], posixpath.dirname(page))}.html#{label}"}
            if entry["page"]
            else {}
        )
        text = f"{entry['name']}\\n{entry['level'] or 'unchecked'}" + VERDICT_NOTES.get(entry["verdict"], "")
        graph.add_node(label, label=text, fillcolor=FILLS[entry["level"]], tooltip=entry["name"], **link)
    graph.add_edges_from((other, claim) for claim, used in uses.items() for other in used)
    svg = graph.draw(format="svg", prog="dot").decode()
    caption = (
        "<p>An arrow leads from a statement to one whose argument uses it. Click a statement to go to its box.</p>"
    )
    return f'<div class="dependencies">{svg[svg.index("<svg") :]}</div>{caption}'


def _sources_behind(ledger: Ledger, entry: Record) -> list[str]:
    """The graph shows only the sources' statements, so an arrow from Coq passes through the book's own."""
    reached = [entry]
    for step in reached:
        own = (ledger.entries.get(label) for label in step["also_uses"] if step["coq"])
        reached += [other for other in own if other and other not in reached]
    return list(dict.fromkeys(label for step in reached for label in step["uses"]))
