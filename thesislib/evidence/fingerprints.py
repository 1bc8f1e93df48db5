"""A digest of a value that changes whenever the value, or any code or data that it reaches, changes.

Pickle names a function and forgets its body, so a cache keyed on a pickle goes stale. Here the user's functions,
classes and modules count by their loaded content, and a library's by its name and version. File names and line numbers
do not count, so a digest survives a restart and an edit elsewhere in the file. A hash of cloudpickle's bytes, or
Dask's token, survives no such edit, and misses one in a module that the user imports.
"""

import copy
import dis
import hashlib
import site
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, cached_property
from importlib import metadata
from pathlib import Path
from types import CodeType, FunctionType, ModuleType, SimpleNamespace
from typing import Any

import cloudpickle

Seen = dict[int, tuple[int, Any]]  # by id: the place of code that is described already, and the code

_PACKAGE = Path(__file__).resolve().parents[1]
# An editable install changes without a new version number. It is read at import, to match the code that is loaded.
_SOURCE = hashlib.sha256(b"".join(path.read_bytes() for path in sorted(_PACKAGE.rglob("*.py")))).hexdigest()
_LIBRARY_FOLDERS = [
    Path(folder).resolve()
    for folder in (sysconfig.get_path("stdlib"), site.getusersitepackages(), *site.getsitepackages())
]
# What Python records about where a class or module came from, or fills in while it is used.
_BOOKKEEPING = {
    *("__builtins__", "__cached__", "__file__", "__loader__", "__path__", "__spec__", "__warningregistry__"),
    *("__dict__", "__firstlineno__", "__slotnames__", "__weakref__", "_abc_impl"),
}
_distributions = cache(metadata.packages_distributions)
_MEMOISED = type(cache(len))
_IMMUTABLE_TYPE = 1 << 8  # CPython's flag for a class written in C


def fingerprint(value: Any, seen: Seen | None = None) -> str:
    """Return a hexadecimal digest of ``value``. It raises, as pickle does, on what cannot be pickled."""
    digest = hashlib.sha256()
    pickler = _Describer(SimpleNamespace(write=digest.update), protocol=5)
    pickler.seen = dict(seen or {})
    pickler.fast = True  # no memo, as it would tell equal values from identical ones
    pickler.dump(value)
    return digest.hexdigest()


class _Describer(cloudpickle.Pickler):  # type: ignore[misc]
    """A pickler that writes a description in place of code, and of whatever has no fixed order."""

    seen: Seen

    def persistent_id(self, value: Any) -> Any:
        if type(value) in (str, int, float, tuple, list, dict):
            return None
        if isinstance(value, FunctionType | type | ModuleType | _MEMOISED) or _is_compiled(value):
            if name := _library_name(value):
                return name
            if id(value) in self.seen:  # code may refer to itself
                return self.seen[id(value)][0]
            self.seen[id(value)] = len(self.seen), value
            return _content(value)
        if isinstance(value, CodeType):
            names = value.co_names, value.co_varnames, value.co_freevars, value.co_cellvars
            signature = value.co_argcount, value.co_posonlyargcount, value.co_kwonlyargcount, value.co_flags
            return value.co_code, value.co_exceptiontable, value.co_consts, names, signature
        if type(value) in (set, frozenset):
            return type(value), sorted(fingerprint(member, self.seen) for member in value)
        if isinstance(value, cached_property):
            return ("cached", value.func)
        return _filled_in(value)


def _is_compiled(value: Any) -> bool:
    return type(value).__module__.startswith("numba.") and hasattr(value, "py_func")


def _library_name(value: Any) -> str | None:
    """Return the name and version of a library's module, or of something that can be imported from one."""
    is_module = isinstance(value, ModuleType)
    home = value.__name__ if is_module else getattr(value, "__module__", None)
    if (version := _library_version(home)) is None:
        return None
    name = "" if is_module else getattr(value, "__qualname__", "")
    # What a library makes at run time, such as a decorator's wrapper, may hold the user's code.
    importable = is_module or getattr(sys.modules[str(home)], name, None) is value
    fixed = isinstance(value, type) and value.__flags__ & _IMMUTABLE_TYPE
    return f"{home} {version} {name}" if importable or fixed else None


@cache
def _library_version(module: str | None) -> str | None:
    """Return the version of the library that holds this module, or None if the module is the user's."""
    if module is None or module not in sys.modules:
        return None
    top = module.partition(".")[0]
    if top == _PACKAGE.name:
        return _SOURCE
    file = getattr(sys.modules[module], "__file__", None)
    installed = any(map(Path(file).resolve().is_relative_to, _LIBRARY_FOLDERS)) if file else False
    if top != "__main__" and (installed or (file is None and top in sys.stdlib_module_names)):
        version = getattr(sys.modules.get(top), "__version__", None)
        if version is None and top not in sys.stdlib_module_names:
            version = sorted(map(metadata.version, _distributions().get(top, [])))
        return f"{version} {sys.version}"
    return None


def _content(value: Any) -> tuple[Any, ...]:
    if isinstance(value, FunctionType):
        namespace = value.__globals__
        outside = _library_version(namespace.get("__name__")) or list(_reached(value.__code__, namespace))
        cells = [cell.cell_contents for cell in value.__closure__ or ()]
        return value.__code__, value.__defaults__, value.__kwdefaults__, cells, outside, vars(value)
    if isinstance(value, type | ModuleType):
        members = [(name, member) for name, member in sorted(vars(value).items()) if name not in _BOOKKEEPING]
        return value.__name__, type(value), getattr(value, "__bases__", ()), members
    return (value.py_func, value.targetoptions) if _is_compiled(value) else (value.__wrapped__,)


def _reached(code: CodeType, namespace: dict[str, Any]) -> Iterator[Any]:
    """Yield the globals that this code reads and the modules that it imports, its inner functions included."""
    instructions = [each for each in dis.get_instructions(code) if each.opname != "EXTENDED_ARG"]
    for index, instruction in enumerate(instructions):
        name = instruction.argval
        if instruction.opname in ("LOAD_GLOBAL", "LOAD_NAME") and name in namespace:
            yield name, namespace[name]
        elif instruction.opname == "IMPORT_NAME":
            level, members = (argument.argval for argument in instructions[index - 2 : index])
            with suppress(ImportError):
                yield name, __import__(name, namespace, None, members, level)
        elif isinstance(name, CodeType):
            yield from _reached(name, namespace)


def _filled_in(value: Any) -> Any:
    """Copy an object with all its cached properties computed, so that using it leaves its digest alone."""
    lazy = [name for base in type(value).__mro__ for name, x in vars(base).items() if isinstance(x, cached_property)]
    if not lazy:
        return None
    full = copy.copy(value)
    for name in lazy:
        getattr(full, name)
    for name in sorted(vars(full)):
        vars(full)[name] = vars(full).pop(name)
    return full
