"""Turning the notebooks' boxes, folds and equation numbers, which any Markdown viewer shows, into MyST directives."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from thesislib.evidence.naming import equation_label, name_of, number_of

_FLAGS = re.MULTILINE | re.DOTALL
_HEAD = (
    r'^<div class="alert alert-(?P<colour>info|success|warning)(?P<classical> classical)?"(?: id="(?P<label>[\w-]+)")?>'
    r"\n\n\*\*(?P<name>[^\n]+?)\*\*(?: \((?P<title>[^\n]+)\))? *\n\n"
)
# The head alone, with a look ahead at the text, which may hold a note.
BOX = re.compile(_HEAD + r"(?=(?P<text>(?:^<div .*?^</div>|.)*?)^</div>)", _FLAGS)
# An element with no other inside it, so that repeated replacement works outwards.
_INNERMOST = r"(?P<body>(?:(?!^<div |^<details>).)*?)"
_ALERT = re.compile(rf"{_HEAD}{_INNERMOST}\n\n</div>$", _FLAGS)
_FOLD = re.compile(rf"^<details>\s*<summary>(?P<title>[^\n]+)</summary>\n\n{_INNERMOST}\n\n</details>$", _FLAGS)
_TAG = re.compile(r"\s*\\tag\{(?P<number>[^}]*)\}(?P<closing>\s*\$\$)")
_CODE = re.compile(r"(^ *```.*?^ *```$|(?<!\})`[^`\n]+`)", _FLAGS)
_ADMONITIONS = {"info": "note", "success": "tip", "warning": "warning"}
_OWN_KINDS = ("Theorem", "Lemma", "Proposition", "Corollary", "Definition", "Assumption", "Algorithm", "Conjecture")
_MYST = r"\{(prf:\w+|eq|numref|ref|doc|cite:\w+)\}`.*|^ *(:::|```)+\{.*|\$\$ +\([\w-]+\)$"


@dataclass(frozen=True)
class Box:
    """A statement as its page shows it. Its ``name`` is the heading, such as "Proposition 3.B"."""

    label: str
    page: str
    name: str
    title: str = ""
    text: str = ""
    classical: bool = False


def boxes_in(text: str, page: str) -> Iterator[Box]:
    """Yield the boxes that have a label."""
    for box in BOX.finditer(text):
        if box["label"]:
            yield Box(box["label"], page, box["name"], box["title"] or "", box["text"], bool(box["classical"]))


def equations_in(text: str) -> list[str]:
    """Return the labels of the numbered equations."""
    labels = [equation_label(tag["number"]) for tag in _TAG.finditer(_CODE.sub("", text))]
    return [label for label in labels if label]


def directives(text: str) -> str:
    """Return the text with MyST's directives in place of the plain forms."""
    before = None
    while text != before:
        before = text
        text = _FOLD.sub(_fold, _ALERT.sub(_alert, text))
    return outside_code(text, _TAG, _equation)


def markup_faults(text: str) -> Iterator[str]:
    """Yield what is wrong with the boxes, folds and equation numbers of a notebook's Markdown."""
    for box in boxes_in(text, page=""):
        own = box.label.startswith("book-")
        names = [f"{kind} {number_of(box.label)}" for kind in _OWN_KINDS] if own else [name_of(box.label)]
        if box.name not in names:
            yield f"the box {box.label} is headed {box.name!r}; its label makes it {' or '.join(names)}"
    converted = directives(text)
    for source, pattern, fault in [
        (text, _MYST, "Jupyter would show this raw"),
        (converted, r"^ *</?(div|details)\b.*", "this box or fold lacks a part, or a blank line"),
        (converted, r"\\tag\b.*", r"a number looks like \tag{5.40}, \tag{B.12a} or \tag{5.a}, and ends its formula"),
    ]:
        if found := re.search(pattern, source, re.MULTILINE):
            yield f"{found[0][:80]!r}: {fault}"


def outside_code(text: str, pattern: re.Pattern[str], change: Callable[[re.Match[str]], str]) -> str:
    """Replace each match, except in the code that the text quotes."""
    return "".join(piece if index % 2 else pattern.sub(change, piece) for index, piece in enumerate(_CODE.split(text)))


def fenced(directive: str, body: str, mark: str = "~") -> str:
    """Wrap MyST in a directive. Boxes and folds take colons, so that a generated part can be put inside one later."""
    fence = mark * (max(map(len, re.findall(mark + "{3,}", body)), default=2) + 1)
    return f"\n{fence}{directive}\n\n{body}\n{fence}\n"


def _alert(box: re.Match[str]) -> str:
    if box["label"]:
        kind = box["name"].split()[0].lower().replace("fact", "proposition")
        return fenced(f"{{prf:{kind}}} {box['title'] or ''}\n:label: {box['label']}", box["body"], ":")
    title = f"{box['name']} ({box['title']})" if box["title"] else box["name"]
    return fenced(f"{{admonition}} {title}\n:class: {_ADMONITIONS[box['colour']]}", box["body"], ":")


def _fold(fold: re.Match[str]) -> str:
    return fenced(f"{{dropdown}} {fold['title']}", fold["body"], ":")


def _equation(tag: re.Match[str]) -> str:
    label = equation_label(tag["number"])
    return f"{tag['closing']} ({label})" if label else tag[0]
