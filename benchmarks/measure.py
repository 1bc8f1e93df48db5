"""Timing, and the tables that report it."""

import math
import resource
import statistics
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple
from unittest import mock

import numba
from tqdm import tqdm

_clock = time.perf_counter


class Timed(NamedTuple):
    seconds: float
    result: Any


def fastest(call: Callable[..., Any], setup: Callable[[], Any] | None = None, budget: float = 0.2) -> Timed:
    """Return the least time of repeated calls. ``setup`` makes a fresh argument for each, off the clock.

    The calls go on for ``budget`` seconds. If there were fewer than three, they go on for up to five times as long.
    """
    best, first, runs = math.inf, time.perf_counter(), 0
    while runs == 0 or time.perf_counter() - first < budget * (5 if runs < 3 else 1):
        arguments = () if setup is None else (setup(),)
        start = _clock()
        result = call(*arguments)
        best, runs = min(best, _clock() - start), runs + 1
    return Timed(best, result)


def ours_at_best(call: Callable[[], Any]) -> Timed:
    """Time a call of the library, after one that compiles what it needs."""
    call()
    return fastest(call)


@contextmanager
def cpu_time_on_one_thread() -> Iterator[None]:
    """Hold both sides to one thread, and time them by the processor's clock, which other programs disturb less."""
    from threadpoolctl import threadpool_limits  # only the peers' environment has it

    with (
        threadpool_limits(1),
        mock.patch.object(numba.config, "NUMBA_NUM_THREADS", 1),
        mock.patch(f"{__name__}._clock", time.process_time),
    ):
        yield


def progress(items: Iterable[Any]) -> Any:
    return tqdm(items, leave=False, disable=None)


def figure(number: float) -> str:
    """Round to three significant digits, without an exponent."""
    return f"{float(f'{number:.3g}'):,.10g}"


def ms(seconds: float) -> str:
    return figure(1000 * seconds)


def ms_and_error(seconds: float, error: float) -> str:
    return f"{ms(seconds)} ({error:.0e})".replace("-", "−")  # a line would break at a hyphen


def megabytes(usage: resource.struct_rusage) -> float:
    """Return a process's peak memory, which macOS counts in bytes and Linux in KiB."""
    return usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)


def marked(value: float, met: bool, unit: str = "") -> str:
    """Show a result, in bold if it misses its target."""
    shown = figure(value) + unit
    return shown if met else f"**{shown} (missed)**"


def ratio(value: float, target: float) -> str:
    return marked(value, value >= target)


def summary(what: str, ratios: Sequence[float], each: float, mean: float | None = None) -> str:
    lowest, average = ratio(min(ratios), each), ratio(statistics.geometric_mean(ratios), mean or 0)
    goal = f" (target {mean:g})" if mean else ""
    return f"{what}: lowest ratio {lowest} (target {each:g}), geometric mean {average}{goal}."


def table(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> str:
    lines = [header, ["---"] + ["--:"] * (len(header) - 1), *rows]
    return "\n".join("| " + " | ".join(map(str, line)) + " |" for line in lines)
