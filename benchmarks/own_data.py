"""The certificate: how tight its bounds are, how often they miss, and how long the command takes."""

import multiprocessing
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import Executor, ProcessPoolExecutor
from functools import partial
from pathlib import Path

import numba
import numpy as np

import thesislib as tl
from benchmarks.measure import figure, marked, megabytes, progress, table
from thesislib.logs.log import ROW_TYPES
from thesislib.logs.simulation import write_log
from thesislib.logs.tasks import Task, frozen_lake, icu_sepsis, machine, rainy_taxi

TASKS = {
    "FrozenLake, 30% random": frozen_lake,
    "FrozenLake, uniform": partial(frozen_lake, noise=1),
    "Rainy Taxi, 30% random": rainy_taxi,
    "Rainy Taxi, uniform": partial(rainy_taxi, noise=1),
    "ICU-Sepsis, clinicians": icu_sepsis,
}
TARGETS = {"FrozenLake, 30% random": 0.52, "Rainy Taxi, 30% random": 2.0, "ICU-Sepsis, clinicians": 0.80}
LARGE_LOGS = [
    ("ICU-Sepsis, clinicians", 109_000, "small.csv", "--gamma 1 --returns 0 1"),
    ("ICU-Sepsis, clinicians", 1_090_000, "sepsis.csv", "--gamma 1 --returns 0 1"),
    ("Rainy Taxi, 30% random", 393_000, "taxi.csv", "--gamma 0.99 --returns -1000 20"),
    ("FrozenLake, 30% random", 535_000, "lake.parquet", "--gamma 0.99 --returns 0 1"),
]
SEEDS = 9
SECONDS, MEGABYTES = 10, 2000
EXAMPLES = Path(__file__).parents[1] / "examples"


def tightness_row(name: str, episodes: int) -> list[object]:
    task, target = TASKS[name](), TARGETS[name] if episodes == 10**5 else None
    results = [tl.certify(task.sample(episodes, seed), **task.settings, order="any", seed=0) for seed in range(SEEDS)]
    lower = [r.lower for r in results]
    return [
        name,
        f"{episodes:,}",
        f"{figure(np.median([task.value_of(r) for r in results]))} ({figure(task.optimum)})",
        marked(np.median(lower), target is None or np.median(lower) >= target)
        + f" ({figure(min(lower))} to {figure(max(lower))})",
        figure(np.median([r.behaviour_upper for r in results])),
        f"{sum(r.improved for r in results)}/{SEEDS}",
    ]


def tightness(pool: Executor) -> str:
    cases = [(name, episodes) for name in TASKS for episodes in ((10**4, 10**5) if name in TARGETS else (10**4,))]
    rows = progress(pool.map(tightness_row, *zip(*cases)))
    header = ["Log", "Episodes", "True value (optimum)", "Lower bound (range)", "Upper", "Improved"]
    words = f'Bounds with `order="any"`, as medians over {SEEDS} logs. Each may exceed the truth with probability 0.05.'
    targets = ", ".join(f"{target:g} on {name.split(',')[0]}" for name, target in TARGETS.items())
    return f"{words} At 100,000 episodes the lower bound's targets are {targets}.\n\n{table(header, rows)}"


@numba.njit
def q_learning(edges, first_row, reward, next_state, terminated, episodes, cut, rng):
    """Log Q-learning from state 0 on four actions. Return the model's row for each step, and the episodes' starts."""
    q, rows, starts = np.zeros((len(first_row) // 4, 4)), [], [0]
    for _ in range(episodes):
        s = 0
        for _ in range(cut):
            a = rng.integers(0, 4) if rng.random() < 0.3 or q[s].min() == q[s].max() else q[s].argmax()
            row = first_row[4 * s + a] + np.searchsorted(edges[4 * s + a], rng.random())
            rows.append(row)
            q[s, a] += 0.1 * (reward[row] + (not terminated[row]) * 0.99 * q[next_state[row]].max() - q[s, a])
            s = next_state[row]
            if terminated[row]:
                break
        starts.append(len(rows))
    return np.array(rows), np.array(starts)


def learner_misses(lake: Task, seed: int) -> bool:
    """Certify after every 400 episodes of a learner, and count a miss if any of those bounds is false."""
    model, rng = lake.model, np.random.default_rng(seed)
    first_row = np.searchsorted(4 * model.state + model.action, np.arange(model.listed.size))
    edges = np.array([np.pad(p, (0, 3 - len(p))).cumsum() for p in np.split(model.probability, first_row[1:])])
    rows, starts = q_learning(edges, first_row, model.reward, model.next_state, model.terminated, 2000, lake.cut, rng)
    log = tl.Log(model.states, model.actions, starts, **{name: getattr(model, name)[rows] for name in ROW_TYPES})
    results = (tl.certify(log.take(np.arange(K)), **lake.settings, order="started") for K in range(400, 2001, 400))
    return any(result.lower > lake.value_of(result) for result in results)


def sorted_log_misses(task: Task, episodes: int, behaviour: float, seed: int) -> bool:
    log = task.sample(episodes, seed)
    best_first = log.take(np.argsort(-np.add.reduceat(log.reward, log.starts[:-1])))
    result = tl.certify(best_first, **task.settings, order="any", seed=0)
    return result.lower > task.value_of(result) or result.behaviour_upper < behaviour


def coverage(pool: Executor) -> str:
    def count(missed: Callable[[int], bool], runs: int) -> int:
        return sum(pool.map(missed, range(runs), chunksize=runs // 4))

    rows = []
    for name, task, episodes, runs in progress(
        [
            ("Machine", machine(), 1000, 500),
            ("FrozenLake", frozen_lake(), 2000, 300),
            ("Rainy Taxi", rainy_taxi(), 5000, 60),
            ("ICU-Sepsis", icu_sepsis(), 10_000, 40),
        ]
    ):
        misses = count(partial(sorted_log_misses, task, episodes, task.value(task.behaviour)), runs)
        rows.append([f"{name}, best episodes first", "any", f"{episodes:,}", runs, misses])
    misses = count(partial(learner_misses, frozen_lake()), 200)
    rows.append(["FrozenLake, Q-learning, stopped at the worst of 5 looks", "started", "2,000", 200, misses])
    words = "Runs in which a bound is false; delta allows 5%. For the learner, only the lower bound has a known truth."
    return f"{words}\n\n{table(['Log', 'Order', 'Episodes', 'Runs', 'Misses'], rows)}"


def save(name: str, episodes: int, path: Path) -> int:
    log = TASKS[name]().sample(episodes, seed=0)
    write_log(log, path)
    return len(log.state)


def launch(*arguments: object) -> tuple[float, float, float]:
    """Run the command in a fresh process. Return its wall seconds, CPU seconds and peak megabytes."""
    command, start = [Path(sys.executable).with_name("thesislib"), *map(str, arguments)], time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError(f"{command} failed")
    return time.perf_counter() - start, usage.ru_utime + usage.ru_stime, megabytes(usage)


def speed(pool: Executor) -> str:
    small = "certify", EXAMPLES / "machine-log.csv", "--gamma", 0.9, "--returns", -20, 100, "--order", "any"
    commands = {
        "`solve`, the example": ("solve", EXAMPLES / "machine.csv", "--gamma", 0.9),
        "`certify`, the example": small,
    }
    for arguments in commands.values():
        launch(*arguments)  # compiles the kernels, if that is still to do
    names, episodes, files, settings = zip(*LARGE_LOGS)
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, file) for file in files]
        for name, size, path, setting in zip(names, pool.map(save, names, episodes, paths), paths, settings):
            title = f"`certify`, {name.split(',')[0]}, {size / 1e6:.1f} million rows of `{path.suffix}`"
            commands[title] = "certify", path, *setting.split(), "--order", "any"
        rows = []
        for title, arguments in progress(commands.items()):
            wall, cpu, peak = launch(*arguments)
            rows.append([title, marked(wall, wall < SECONDS), figure(cpu), marked(peak, peak < MEGABYTES)])
    words = f"From file to answer, in one run of a fresh process (targets {SECONDS} s and {MEGABYTES:,} MB)."
    return f"{words}\n\n{table(['Command', 'Wall, s', 'CPU, s', 'Peak, MB'], rows)}"


def run() -> str:
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
        times = speed(pool)  # while this process is small, since a command's peak memory includes its parent's
        return "\n\n".join([tightness(pool), coverage(pool), times])
