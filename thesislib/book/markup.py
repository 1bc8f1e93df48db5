"""Turning the notebooks' boxes, folds and equation numbers, which any Markdown viewer shows, into MyST directives."""

import json
import re
from collections.abc import Callable, Iterator

from thesislib.evidence.naming import equation_label, name_of, number_of
from thesislib.evidence.output import MIME

# An element with no other inside it, so that repeated replacement works outwards.
_INNERMOST = r"(?P<body>(?:(?!^<div |^<details>).)*?)"
_FLAGS = re.MULTILINE | re.DOTALL
_ALERT = re.compile(
    r'^<div class="alert alert-(?P<colour>info|success|warning)(?P<classical> classical)?"(?: id="(?P<label>[\w-]+)")?>'
    rf"\n\n\*\*(?P<name>[^\n]+?)\*\*(?: \((?P<title>[^\n]+)\))? *\n\n{_INNERMOST}\n\n</div>$",
    _FLAGS,
)
_FOLD = re.compile(rf"^<details>\s*<summary>(?P<title>[^\n]+)</summary>\n\n{_INNERMOST}\n\n</details>$", _FLAGS)
_TAG = re.compile(r"\s*\\tag\{(?P<number>[^}]*)\}(?P<closing>\s*\$\$)")
CODE = re.compile(r"(^ *```.*?^ *```$|(?<!\})`[^`\n]+`)", _FLAGS)
_ADMONITIONS = {"info": "note", "success": "tip", "warning": "warning"}
_OWN_KINDS = ("Theorem", "Lemma", "Proposition", "Corollary", "Definition", "Assumption", "Algorithm", "Conjecture")
_UNREAD = {
    r"\{(prf:\w+|eq|numref|ref|doc|cite:\w+)\}`.*|^ *(:::|```)+\{.*|\$\$ +\([\w-]+\)$": "Jupyter would show this raw",
    r"^ *</?(div|details)\b.*": "this box or fold lacks a part, or a blank line",
    r"\\tag\b.*": r"a number looks like \tag{5.40}, \tag{B.12a} or \tag{5.a}, and ends its formula",
}


def directives(text: str) -> str:
    """Return the text with MyST's directives in place of the plain forms."""
    before = None
    while text != before:
        before, text = text, _FOLD.sub(_fold, _ALERT.sub(_alert, text))
    return outside_code(text, lambda prose: _TAG.sub(_equation, prose))


def markup_faults(text: str) -> Iterator[str]:
    """Yield what is wrong with the boxes, folds and equation numbers of a notebook's Markdown."""
    for box in _ALERT.finditer(text):
        if label := box["label"]:
            names = (
                [f"{kind} {number_of(label)}" for kind in _OWN_KINDS] if label.startswith("book-") else [name_of(label)]
            )
            if box["name"] not in names:
                yield f"the box {label} is headed {box['name']!r}; its label makes it {' or '.join(names)}"
    for (pattern, fault), source in zip(_UNREAD.items(), [text, directives(text), directives(text)]):
        if found := re.search(pattern, source, re.MULTILINE):
            yield f"{found[0][:80]!r}: {fault}"


def map_markdown(source: str, change: Callable[[str], str]) -> str:
    """Apply ``change`` to all the Markdown in a notebook's JSON: its cells, its outputs and its figures' captions."""
    notebook = json.loads(source)
    for cell in notebook["cells"]:
        bundles = [output.get("data", {}) for output in cell.get("outputs", [])]
        places = [(cell, "source")] if cell["cell_type"] == "markdown" else []
        places += [(bundle, "text/markdown") for bundle in bundles] + [(b.get(MIME, {}), "caption") for b in bundles]
        for holder, key in places:
            if key in holder:
                holder[key] = change("".join(holder[key]))
    return json.dumps(notebook)


def outside_code(text: str, change: Callable[[str], str]) -> str:
    """Apply ``change`` to all but the code that the text quotes."""
    return "".join(piece if index % 2 else change(piece) for index, piece in enumerate(CODE.split(text)))


def _directive(head: str, body: str) -> str:
    fence = ":" * (max(map(len, re.findall(":{3,}", body)), default=2) + 1)
    return f"{fence}{head}\n\n{body}\n{fence}"


def _alert(box: re.Match[str]) -> str:
    if not box["label"]:
        title = box["name"] + (f" ({box['title']})" if box["title"] else "")
        return _directive(f"{{admonition}} {title}\n:class: {_ADMONITIONS[box['colour']]}", box["body"])
    kind = box["name"].split()[0].lower().replace("fact", "proposition")
    options = f":label: {box['label']}" + "\n:class: classical" * bool(box["classical"])
    return _directive(f"{{prf:{kind}}} {box['title'] or ''}\n{options}", box["body"])


def _fold(fold: re.Match[str]) -> str:
    return _directive(f"{{dropdown}} {fold['title']}", fold["body"])


def _equation(tag: re.Match[str]) -> str:
    label = equation_label(tag["number"])
    return f"{tag['closing']} ({label})" if label else tag[0]
