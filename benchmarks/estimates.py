"""The everyday answers: how often an interval covers, how near a forecast is, and how fast a raw log is read."""

import multiprocessing
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np

import thesislib as tl
from benchmarks.measure import figure, marked, progress, table
from benchmarks.own_data import MEGABYTES, SECONDS, launch
from thesislib.logs.tasks import frozen_lake, icu_sepsis, machine, rainy_taxi, retention
from thesislib.tables.sources import connect

COVERAGE = [
    ("Machine", machine, (30, 300), 200),
    ("Retention", retention, (1000, 4000), 200),
    ("FrozenLake, 30% random", frozen_lake, (100, 1000), 200),
    ("FrozenLake, uniform", lambda: frozen_lake(noise=1), (300, 3000), 200),
    ("Rainy Taxi, 30% random", rainy_taxi, (1000, 5000), 100),
    ("ICU-Sepsis", icu_sepsis, (20_000, 100_000), 20),
]
FORECASTS = [("Machine", machine, 50), ("Retention", retention, 4000), ("FrozenLake, 30% random", frozen_lake, 50)]
FORECASTS += [("Rainy Taxi, 30% random", rainy_taxi, 1000), ("ICU-Sepsis", icu_sepsis, 20_000)]


def coverage() -> str:
    rows, all_counts = [], []
    for name, make, sizes, runs in progress(COVERAGE):
        task = make()
        best = tl.solve(task.model.mdp(task.gamma, allowed=task.allowed)).policy[: len(task.initial)]
        mix = (task.behaviour + np.eye(len(task.model.actions))[best]) / 2
        policy, value, base = task.labelled(mix), task.value(mix), task.value(task.behaviour)
        for episodes in sizes:
            counts = np.zeros((5, 2), dtype=int)
            for seed in range(runs):
                log = task.sample(episodes, seed, open_ends=True)
                given = tl.estimate(log, policy, gamma=task.gamma)
                learned = tl.estimate(log, "learn", gamma=task.gamma, allowed=task.allowed)
                truth = task.value_of(learned)
                intervals = given.behaviour, given, given.gain, learned, learned.gain
                for count, i, x in zip(counts, intervals, (base, value, value - base, truth, truth - base)):
                    count += (0, 0) if i.withheld else (i.low <= x <= i.high, 1)
            all_counts.append(counts)
            rows.append(
                [name, f"{episodes:,}", runs, *(f"{hit}/{shown}" if shown else "withheld" for hit, shown in counts)]
            )
    rows.append(["All", "", "", *(f"{hit / shown:.1%}" for hit, shown in sum(all_counts))])
    header = ["Log", "Episodes", "Logs", "Behaviour", "Given policy", "Its gain", "Learned policy", "Its gain"]
    words = (
        "Intervals of `estimate` that cover the truth, out of those that it shows (target 90% over all). The given "
        "policy is an even mixture of the behaviour and the optimum. Cut episodes lose their last next state."
    )
    return f"{words}\n\n{table(header, rows)}"


def forecasts() -> str:
    rows = []
    for name, make, episodes in progress(FORECASTS):
        task = make()

        def certified(size: int, seed: int, task=task) -> tuple[tl.Log, tl.Certificate]:
            log = task.sample(size, seed)
            return log, tl.certify(log, **task.settings, order="any", seed=seed)

        found = [x for seed in range(9) if (x := tl.review(*certified(episodes, seed)).episodes_needed)]
        size = episodes
        while sum(certified(round(size), seed)[1].improved for seed in range(9, 14)) < 3:
            size *= 2**0.5
        medians = "{:,.0f} to {:,.0f}".format(*np.median(found, axis=0))
        rows.append([name, f"{episodes:,}", len(found), medians, f"{float(f'{size:.2g}'):,.0f}"])
    words = "The median forecast of `review` from 9 logs, and the first size on a √2 grid that certifies 3 of 5 others."
    return f"{words}\n\n{table(['Log', 'Episodes', 'Forecasts', 'Forecast', 'Needed'], rows)}"


def save_raw(path: Path) -> int:
    """Write a retention log in the order of time, with the state in three columns, and no step or next state."""
    log = retention().sample(1_125_000, seed=0)
    customer = np.repeat(np.arange(log.n_episodes), log.lengths)
    month = (customer % 36 + np.arange(len(customer)) - log.starts[customer]).astype(np.int32)
    with connect() as connection:
        columns = {name: getattr(log, name) for name in ("state", "action", "reward", "terminated")}
        connection.register("log", columns | dict(customer=customer, month=month))
        connection.sql(
            "SELECT 'C' || customer AS episode, (DATE '2020-01-01' + to_months(month))::DATE AS date, "
            "state // 15 AS tier, state // 3 % 5 AS engagement, state % 3 AS fatigue, "
            f"{list(log.actions)}[action + 1] AS action, reward, terminated FROM log ORDER BY month"
        ).write_csv(str(path))
    return len(customer)


def speed() -> str:
    options = ["--gamma", 0.95, *(f"--column=state={name}" for name in ("tier", "engagement", "fatigue"))]
    with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        size = pool.submit(save_raw, path := Path(folder, "raw.csv")).result()
        pool.shutdown()
        rows = []
        for command, *own in progress([("estimate", "--learn"), ("certify", "--returns", 0, 800, "--order", "any")]):
            wall, cpu, peak = launch(command, path, *own, *options)
            rows.append([f"`{command}`", marked(wall, wall < SECONDS), figure(cpu), marked(peak, peak < MEGABYTES)])
    words = (
        f"From a CSV file of {size / 1e6:.1f} million rows in order of date, with the state in three columns and "
        f"no step or next state (targets {SECONDS} s and {MEGABYTES:,} MB)."
    )
    return f"{words}\n\n{table(['Command', 'Wall, s', 'CPU, s', 'Peak, MB'], rows)}"


def run() -> str:
    times = speed()  # while this process is small, since a command's peak memory includes its parent's
    return "\n\n".join([coverage(), forecasts(), times])
