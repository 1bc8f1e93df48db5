"""Running one experiment over many cases and seeds, here or on a cluster."""

import pickle
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import partial
from numbers import Integral
from pathlib import Path
from typing import Any

import joblib
import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

from thesislib.evidence.fingerprints import fingerprint

#: The seed, the repeat and the case's index. They name a task, and seed its generator.
Task = tuple[int, int, int]


def sweep(
    run: Callable[..., Any],
    cases: Iterable[Mapping[str, Any]],
    *,
    repeats: int = 1,
    seed: int = 0,
    cache: str | Path | None = None,
    progress: bool | None = None,
) -> NDArray[Any]:
    """Call ``run(**case, rng=generator)`` for each repeat and case, and stack the results as (repeats, cases, ...).

    Each call has its own generator, so no result depends on the number of workers, provided that ``run`` changes
    neither its arguments nor any global. ``joblib.parallel_config`` chooses the workers.

    With a ``cache`` folder each result is saved as it arrives, so an interrupted sweep resumes. It is reused only for
    the same seed and case, and the same ``run`` down to the functions and values that it refers to. Files that ``run``
    reads are not watched. The progress bar shows on a terminal, unless ``progress`` says otherwise.

    >>> sweep(lambda n, rng: rng.random(n).mean(), [dict(n=10), dict(n=100)], repeats=3).shape
    (3, 2)
    """
    listed = _checked_cases(run, cases)
    repeats, seed = _checked_count("repeats", repeats, 1), _checked_count("seed", seed, 0)
    tasks = [(seed, repeat, index) for repeat in range(repeats) for index in range(len(listed))]
    files = {} if cache is None else _cache_files(cache, run, listed, tasks)
    results = {}
    for task, file in files.items():
        # A file that an interruption cut short counts as missing.
        with suppress(FileNotFoundError, EOFError, pickle.UnpicklingError):
            results[task] = pickle.loads(file.read_bytes())

    # joblib would place a large argument on one Dask worker, and lose it with that worker. A partial travels whole.
    calls = [joblib.delayed(partial(_call, run, case)) for case in listed]
    waiting = [calls[task[2]](task) for task in tasks if task not in results]
    with tqdm(total=len(tasks), initial=len(results), disable=None if progress is None else not progress) as bar:
        for task, result in joblib.Parallel(return_as="generator_unordered")(waiting) if waiting else ():
            results[task] = result
            if files:
                files[task].write_bytes(pickle.dumps(result))
            bar.update()
    return _stack([results[task] for task in tasks], repeats, len(listed))


def _call(run: Callable[..., Any], case: Mapping[str, Any], task: Task) -> tuple[Task, Any]:
    try:
        result = run(**case, rng=np.random.default_rng(task))
    except Exception as error:
        error.add_note(f"in repeat {task[1]} of cases[{task[2]}]; its generator is numpy.random.default_rng({task})")
        raise
    if result is None:
        raise ValueError(f"run returned nothing for cases[{task[2]}]")
    return task, result


def _checked_cases(run: Any, cases: Any) -> list[Mapping[str, Any]]:
    if not callable(run):
        raise ValueError(f"run must be a function, not {type(run).__name__}")
    if isinstance(cases, Mapping) or not isinstance(cases, Iterable):
        raise ValueError(f"cases must be a list of dicts, such as grid(n=[10, 100]), not {type(cases).__name__}")
    listed = list(cases)
    if not listed:
        raise ValueError("cases is empty; for a run with no argument but rng, pass [{}]")
    for index, case in enumerate(listed):
        if not isinstance(case, Mapping):
            raise ValueError(f"cases[{index}] must be a dict of keyword arguments, not {type(case).__name__}")
        if "rng" in case:
            raise ValueError(f"cases[{index}] sets rng, which the sweep supplies; choose it with seed=")
    return listed


def _checked_count(name: str, value: Any, minimum: int) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < minimum:
        raise ValueError(f"{name} must be an integer of at least {minimum}, not {value!r}")
    return int(value)


def _stack(results: list[Any], repeats: int, n_cases: int) -> NDArray[Any]:
    try:
        stacked = np.array(results)
    except ValueError:
        shapes = [np.array(result, dtype=object).shape for result in results]
        odd = next((i for i, shape in enumerate(shapes) if shape != shapes[0]), None)
        if odd is None:
            raise ValueError("the parts of each result of run must have one shape, so that they stack") from None
        raise ValueError(
            f"run must return one shape, but cases[0] gave {shapes[0]} and cases[{odd % n_cases}] gave {shapes[odd]}"
        ) from None
    return stacked.reshape(repeats, n_cases, *stacked.shape[1:])


def _cache_files(
    cache: str | Path, run: Callable[..., Any], cases: list[Mapping[str, Any]], tasks: list[Task]
) -> dict[Task, Path]:
    """Name one file for each task. Only the calling process uses them, so workers need no shared disk."""
    folder = Path(cache).expanduser() / _key("run", run)
    keys = [_key(f"cases[{index}]", dict(case)) for index, case in enumerate(cases)]
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise ValueError(f"cache must be a folder that can be written to, but {cache}: {error.strerror}") from None
    return {(seed, repeat, i): folder / f"{keys[i]}-{seed}-{repeat}-{i}.pickle" for seed, repeat, i in tasks}


def _key(name: str, value: Any) -> str:
    try:
        # A new NumPy may draw other numbers from the same seed.
        return fingerprint((value, np.__version__))[:32]
    except (TypeError, ValueError, RecursionError, pickle.PicklingError) as error:
        raise ValueError(f"a cache could not tell when {name} changes ({error}); run it without one") from error
