"""The one way in which the library compiles a function."""

import hashlib
import os
import re
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache, cached_property, partial
from pathlib import Path
from typing import Any, TypeVar, overload

import numba
import numpy as np
from numba.core.registry import CPUDispatcher

Function = TypeVar("Function", bound=Callable[..., Any])

# Parsing whole files would slow every start. A kernel sees only the imports at the top level.
_IMPORT = re.compile(r"^(?:from (\S+) )?import (\([^)]*\)|.*)", re.MULTILINE)

SMALL_JOB = 100_000
"""A job with more entries than this is always compiled."""

_small_job = ContextVar("small_job", default=False)
_interpreting = ContextVar("interpreting", default=False)


class _Kernel(CPUDispatcher):  # type: ignore[misc]
    """Compiling takes seconds, so in a small job a kernel with no machine code yet runs as plain Python.

    A process spends only ``seconds_left`` in that way, and compiles from then on.
    """

    seconds_left = float(os.environ.get("THESISLIB_INTERPRET_SECONDS", 1))
    deadline = 0.0
    stored_as: str

    def __call__(self, *arguments: Any, **named: Any) -> Any:
        if _Kernel.seconds_left > 0 and _small_job.get():
            if _interpreting.get():
                if time.process_time() < _Kernel.deadline:
                    return self.py_func(*arguments, **named)
            elif not (self.overloads or self._on_disk):
                return self._interpret(*arguments, **named)
        if self.overloads:  # from now on, spare each call these tests
            self.__class__ = CPUDispatcher
        return CPUDispatcher.__call__(self, *arguments, **named)

    def _interpret(self, *arguments: Any, **named: Any) -> Any:
        token, _Kernel.deadline = _interpreting.set(True), time.process_time() + _Kernel.seconds_left
        try:
            with np.errstate(all="ignore"):  # as in machine code
                return self.py_func(*arguments, **named)
        finally:
            _interpreting.reset(token)
            _Kernel.seconds_left = _Kernel.deadline - time.process_time()

    @cached_property
    def _on_disk(self) -> bool:
        folder = self.stats.cache_path
        return folder is not None and any(Path(folder).glob(f"*.{self.stored_as}-*.nbi"))


@contextmanager
def job_of_size(entries: int) -> Iterator[None]:
    """Say how large the work inside is, so that a first small job need not wait for the compiler.

    It also turns back the ``SystemError`` that numba makes of a Ctrl-C which arrives while a kernel returns its arrays.
    """
    token = _small_job.set(entries <= SMALL_JOB)
    try:
        yield
    except SystemError as error:
        cause: BaseException | None = error
        while isinstance(cause, SystemError):
            cause = cause.__cause__
        if isinstance(cause, KeyboardInterrupt):
            raise cause from None
        raise
    finally:
        _small_job.reset(token)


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
        compiled.__class__ = _Kernel
        function.__qualname__ = compiled.stored_as = f"{name}.{_digest_with_imports(function.__module__)}"
        with suppress(RuntimeError):  # no folder can be written, so each process compiles for itself
            compiled.enable_caching()
        function.__qualname__ = name
    return compiled


# For kernels that allocate nothing: counting references to their arguments would cost more than a short row does.
# An option that is left out would be inherited from whichever caller compiled the kernel first.
# No C code calls them, and a wrapper for that takes time to compile.
row_kernel = kernel(_nrt=False, error_model="numpy", fastmath=False, forceinline=False, no_cfunc_wrapper=True)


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
