"""Robust planning against vectorised numpy."""

from functools import partial

import numpy as np

import thesislib as tl
from benchmarks.measure import (
    cpu_time_on_one_thread,
    fastest,
    ms,
    ms_and_error,
    ours_at_best,
    progress,
    ratio,
    summary,
    table,
)
from benchmarks.models import ERROR, build
from benchmarks.numpy_robust import NumpyPlanner

SIGMA = 0.1
TARGETS = {"TV": 8, "ChiSquare": 4, "KL": 4}
MODELS = [
    ("garnet 100,5,5", 0.95),
    ("garnet 1000,5,10", 0.99),
    ("garnet 1e4,4,5", 0.95),
    ("dense 200,5", 0.95),
    ("grid 30", 0.99),
]


@cpu_time_on_one_thread()
def run() -> str:
    rows, summaries = [], []
    for ball, target in TARGETS.items():
        ratios = []
        for name, gamma in progress(MODELS):
            mdp = build(name, gamma=gamma)
            rival = NumpyPlanner(mdp, SIGMA)
            peer = fastest(partial(rival.solve, ball, ERROR))
            ours = ours_at_best(partial(tl.solve, mdp, getattr(tl, ball)(SIGMA), tol=ERROR))
            error = np.abs(ours.result.value - rival.solve(ball, ERROR / 100)).max() + ERROR / 100
            if error > ERROR:
                raise AssertionError(f"the error on {name} with {ball} is {error:.2g}")
            ratios.append(peer.seconds / ours.seconds)
            times = ms(peer.seconds), ms_and_error(ours.seconds, error)
            rows.append([name, gamma, ball, *times, ratio(ratios[-1], target)])
        summaries.append(f"- {summary(ball, ratios, each=target)}")
    return "\n".join([*summaries, "", table(["Model", "γ", "Ball", "numpy, ms", "Ours, ms (error)", "Ratio"], rows)])
