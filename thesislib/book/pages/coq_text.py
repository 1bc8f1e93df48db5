"""Showing the statements and definitions of Coq's record: highlighted, with each name linked to its definition."""

import re
from collections.abc import Iterator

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
TOKEN = re.compile(
    rf"(?P<c>\(\*.*?\*\))|(?P<k>\b(?:{KEYWORDS})\b)|(?P<mi>(?<![\w'])\d+\b)|(?P<o><?->|<-|/\\|\\/)", re.DOTALL
)
QUOTED_CODE = re.compile(r"\[((?:[^][]|\[(?:[^][]|\[[^][]*\])*\])*)\]")


def shown(excerpt: Record) -> str:
    """Return the MyST of a comment, of some code, or of both."""
    pieces = QUOTED_CODE.split("\n".join(excerpt.get("says", [])))
    says = [f"`{piece}`" if i % 2 else re.sub(r"[*_<$\\`]", r"\\\g<0>", piece) for i, piece in enumerate(pieces)]
    code = "\n".join(excerpt.get("code", []))
    return "".join(says) + f"\n\n```{{coq}} {' '.join(excerpt.get('defines', []))}\n\n{code}\n```\n" * bool(code)


def all_definitions(records: dict[str, Record]) -> str:
    """Return a section for each file of definitions, after those of the files whose names it uses."""
    order: list[str] = []

    def visit(name: str) -> None:
        used = re.findall(r"→([\w.]+)\.[\w'-]+»", str(records[name]["parts"]))
        for other in dict.fromkeys(f"Definitions/{module.replace('.', '/')}" for module in used):
            if other != name and other in records and other not in order:
                visit(other)
        order.extend([name] * (name not in order))

    for name in records:
        visit(name)
    return "\n\n".join(
        f"## {name.removeprefix('Definitions/')}\n\n" + "\n\n".join(map(shown, records[name]["parts"]))
        for name in order
    )


class CoqCode(SphinxDirective):
    """Code from the record. The arguments are the names that it defines."""

    has_content, optional_arguments, final_argument_whitespace = True, 1, True

    def run(self) -> list[nodes.Node]:
        """Return the targets of the names, and the code."""
        ids = [_target(name) for name in "".join(self.arguments).split()]
        for target in ids:  # unlike a label that a page writes, this keeps Q_hat apart from q_hat
            self.env.domaindata["std"]["anonlabels"][target] = self.env.docname, target
        block = nodes.literal_block("Coq", "")  # Sphinx highlights a block anew if its raw source is its text
        pieces = LINK.split("\n".join(self.content))
        for text, word, name in zip(pieces[::3], [*pieces[1::3], ""], [*pieces[2::3], ""]):
            block += [*_highlighted(text), *([self._link(word, name)] if word else [])]
        return [
            *(nodes.target(ids=[target]) for target in ids),
            nodes.container("", block, classes=["coq", "highlight"]),
        ]

    def _link(self, word: str, name: str) -> nodes.Element:
        kind = dict(refdomain="std", reftype="ref", refexplicit=True, refwarn=True)
        return addnodes.pending_xref("", nodes.Text(word), reftarget=_target(name), refdoc=self.env.docname, **kind)


def _target(name: str) -> str:
    return "coq-" + name.replace("'", "-prime")


def _highlighted(code: str) -> Iterator[nodes.Node]:
    done = 0
    for token in TOKEN.finditer(code):
        yield from (nodes.Text(code[done : token.start()]), nodes.inline("", token[0], classes=[token.lastgroup]))
        done = token.end()
    yield nodes.Text(code[done:])
