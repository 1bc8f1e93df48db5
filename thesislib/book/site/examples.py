"""Giving each example in the manual the imports that its docstring takes from the module around it."""

import ast
import doctest
import importlib
import inspect
from collections import defaultdict
from typing import Any

from sphinx.application import Sphinx

PUBLIC = ("thesislib", "thesislib.evidence")


def import_lines(examples: str, namespace: dict[str, Any]) -> list[str]:
    """Return the imports of the names that the examples read from a module's ``namespace`` and do not bind."""
    tree = ast.parse("".join(example.source for example in doctest.DocTestParser().get_examples(examples)))
    names = [node for node in ast.walk(tree) if isinstance(node, ast.Name)]
    bound = {node.asname or node.name for node in ast.walk(tree) if isinstance(node, ast.alias)}
    bound |= {node.id for node in names if isinstance(node.ctx, ast.Store)}
    lines, by_module = [], defaultdict(list)
    for name in sorted({node.id for node in names} & namespace.keys() - bound):
        item = namespace[name]
        if inspect.ismodule(item):
            lines.append(f"import {name}" if name == item.__name__ else f"import {item.__name__} as {name}")
        else:
            homes = [*PUBLIC, getattr(item, "__module__", namespace["__name__"]), namespace["__name__"]]
            by_module[next(m for m in homes if getattr(importlib.import_module(m), name, None) is item)].append(name)
    return lines + [f"from {module} import {', '.join(names)}" for module, names in sorted(by_module.items())]


def add_imports(app: Sphinx, what: str, name: str, item: Any, options: Any, lines: list[str]) -> None:
    """Put the imports before a docstring's first example."""
    first = next((index for index, line in enumerate(lines) if line.lstrip().startswith(">>>")), None)
    if first is not None and (module := inspect.getmodule(getattr(item, "fget", item))):
        prompt = lines[first][: lines[first].index(">>>") + 4]
        lines[first:first] = [prompt + line for line in import_lines("\n".join(lines), vars(module))]
