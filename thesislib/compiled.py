"""The one way in which the library compiles a function."""

import hashlib
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import Any, TypeVar, overload

import numba

Function = TypeVar("Function", bound=Callable[..., Any])

# Parsing whole files would slow every start. A kernel sees only the imports at the top level.
_IMPORT = re.compile(r"^(?:from (\S+) )?import (\([^)]*\)|.*)", re.MULTILINE)


@overload
def kernel(function: Function, /) -> Function: ...
@overload
def kernel(**options: Any) -> Callable[[Function], Function]: ...
def kernel(function: Any = None, /, **options: Any) -> Any:
    """Compile on first call and keep the machine code on disk. Unlike ``numba.njit``, keep the function's type."""
    if function is None:
        return partial(kernel, **options)
    compiled = numba.njit(nogil=True, **options)(function)
    if not numba.config.DISABLE_JIT:
        # numba watches only the kernel's own file, though helpers from others are compiled into it. It names the
        # machine code after the function, so for that moment the name also tells which sources it came from.
        name = function.__qualname__
        function.__qualname__ = f"{name}.{_digest_with_imports(function.__module__)}"
        with suppress(RuntimeError):  # no folder can be written, so each process compiles for itself
            compiled.enable_caching()
        function.__qualname__ = name
    return compiled


@cache
def _digest_with_imports(module: str) -> str:
    """Hash a module's source, and that of each module of its package that it imports, directly or not."""
    reached = [module]
    for name in reached:
        reached += sorted(_imports(name).difference(reached))
    return hashlib.sha256("".join(map(_source, reached)).encode()).hexdigest()[:12]


@cache
def _imports(module: str) -> set[str]:
    package, names = module.partition(".")[0], set()
    for parent, listed in _IMPORT.findall(_source(module)):
        names |= {parent, *(f"{parent}.{name}".lstrip(".") for name in re.findall(r"[\w.]+", listed))}
    return {name for name in names if name in sys.modules and name.partition(".")[0] == package}


@cache
def _source(module: str) -> str:
    file = Path(getattr(sys.modules.get(module), "__file__", None) or "")
    return file.read_text(encoding="utf-8") if file.suffix == ".py" and file.is_file() else ""
