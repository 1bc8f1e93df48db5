"""The certificate of gain: how many episodes it needs, beside `certify`."""

import time

import numpy as np

import thesislib as tl
from benchmarks.measure import figure, progress, table
from thesislib.logs.tasks import Task, frozen_lake, icu_sepsis, rainy_taxi, retention

FIRST_SEED = 1000  # the constants were tuned on the logs of the seeds below 10
SETTINGS = [
    ("Retention", retention, {2800: 20, 4000: 40, 5600: 20}),
    ("ICU-Sepsis", icu_sepsis, {20_000: 6, 28_000: 16}),
    ("FrozenLake", frozen_lake, {70: 10, 140: 10}),
    ("Rainy Taxi", rainy_taxi, {2000: 6}),
]


def trial(task: Task, episodes: int, seed: int) -> tuple[float, float, float, bool]:
    """Return the certified gain, the policy's true value, the CPU seconds, and whether `certify` finds a gain."""
    log, start = task.sample(episodes, seed), time.process_time()
    found = tl.certify_gain(log, **task.settings, order="any", seed=seed + 1)
    seconds = time.process_time() - start
    return found.gain, task.value_of(found), seconds, tl.certify(log, **task.settings, order="any", seed=seed).improved


def run() -> str:
    rows, false = [], 0
    for name, make, sizes in progress(SETTINGS):
        task = make()
        for episodes, logs in sizes.items():
            gain, value, seconds, both = np.array([trial(task, episodes, FIRST_SEED + i) for i in range(logs)]).T
            true = value - task.value(task.behaviour)
            false += (gain > true).sum()
            counts = f"{(gain > 0).sum()}/{logs}", f"{both.sum():.0f}/{logs}"
            rows.append([name, f"{episodes:,}", *counts, *(figure(np.median(x)) for x in (gain, true, seconds))])
    header = ["Task", "Episodes", "`certify_gain`", "`certify`", "Certified gain", "True gain", "CPU, s"]
    words = (
        "Logs on which each function certifies an improvement at delta = 0.05, and medians for `certify_gain`. None of "
        f"these logs was used for tuning. The certified gain exceeded the true one in {false} of them."
    )
    return f"{words}\n\n{table(header, rows)}"
