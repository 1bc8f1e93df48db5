"""Showing the statements and definitions of Coq's record: highlighted, with each name linked to its definition."""

import re

from docutils import nodes
from sphinx import addnodes
from sphinx.util.docutils import SphinxDirective

from thesislib.coq.excerpts import LINK
from thesislib.evidence.output import Record

KEYWORDS = (
    "Definition|Fixpoint|Record|Inductive|Variant|Program|Notation|Coercion|Section|Module|End|Context|Variables?|Let"
    "|Implicit Types|Lemma|Proof|Defined|forall|exists|fun|let|in|if|then|else|match|with|end"
)
# The names of the groups are Pygments' classes, so that the theme colours them as it does Python.
# Pygments' own lexer would take our variables `loss`, `now` and `after` for tactics.
TOKEN = re.compile(
    rf"{LINK.pattern}|(?P<c>\(\*.*?\*\))|(?P<k>\b(?:{KEYWORDS})\b)|(?P<mi>(?<![\w'])\d+\b)|(?P<o><?->|<-|/\\|\\/)",
    re.DOTALL,
)
QUOTED_CODE = re.compile(r"\[((?:[^][]|\[(?:[^][]|\[[^][]*\])*\])*)\]")


def shown(excerpt: Record) -> str:
    """Return the MyST of a comment, of some code, or of both."""
    pieces = QUOTED_CODE.split("\n".join(excerpt.get("says", [])))
    says = [f"`{piece}`" if i % 2 else re.sub(r"[*_<$\\`]", r"\\\g<0>", piece) for i, piece in enumerate(pieces)]
    if "code" not in excerpt:
        return "".join(says)
    code = "\n".join(excerpt["code"])
    return "".join(says) + f"\n\n```{{coq}} {' '.join(excerpt.get('defines', []))}\n\n{code}\n```\n"


def all_definitions(records: dict[str, Record]) -> str:
    """Return a section for each file of definitions, after those of the files whose names it uses."""
    sections: dict[str, str] = {}

    def add(name: str) -> None:
        if name in records and name not in sections:
            parts = records[name]["parts"]
            for module in re.findall(r"→([\w.]+)\.[\w'-]+»", str(parts)):
                if (other := f"Definitions/{module.replace('.', '/')}") != name:
                    add(other)
            sections[name] = "\n\n".join([f"## {name.removeprefix('Definitions/')}", *map(shown, parts)])

    for name in records:
        add(name)
    return "\n\n".join(sections.values())


class CoqCode(SphinxDirective):
    """Code from the record. The arguments are the names that it defines."""

    has_content, optional_arguments, final_argument_whitespace = True, 1, True

    def run(self) -> list[nodes.Node]:
        """Return the targets of the names, and the code."""
        ids = [_target(name) for name in "".join(self.arguments).split()]
        for target in ids:  # unlike a label that a page writes, this keeps Q_hat apart from q_hat
            self.env.domaindata["std"]["anonlabels"][target] = self.env.docname, target
        block = nodes.literal_block("Coq", "")  # Sphinx highlights a block anew if its raw source is its text
        code, done = "\n".join(self.content), 0
        for token in TOKEN.finditer(code):
            block += nodes.Text(code[done : token.start()])
            block += nodes.inline("", token[0], classes=[token.lastgroup]) if token.lastgroup else self._link(token)
            done = token.end()
        block += nodes.Text(code[done:])
        targets = [nodes.target(ids=[target]) for target in ids]
        return [*targets, nodes.container("", block, classes=["coq", "highlight"])]

    def _link(self, link: re.Match[str]) -> nodes.Element:
        kind = dict(refdomain="std", reftype="ref", refexplicit=True, refwarn=True, refdoc=self.env.docname)
        return addnodes.pending_xref("", nodes.Text(link[1]), reftarget=_target(link[2]), **kind)


def _target(name: str) -> str:
    return "coq-" + name.replace("'", "-prime")
