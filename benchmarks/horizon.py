"""Finite-horizon planning against QuantEcon's backward induction."""

from benchmarks.measure import (
    cpu_time_on_one_thread,
    ms,
    progress,
    ratio,
    summary,
    table,
)
from benchmarks.models import build
from benchmarks.planners import backward_inductions

H = 100
MODELS = ["garnet 100,5,5", "garnet 1e4,10,10", "garnet 1e5,4,5", "grid 100", "dense 100,5", "dense 1000,10"]


@cpu_time_on_one_thread()
def run() -> str:
    rows, ratios = [], []
    for name in progress(MODELS):
        mdp = build(name, horizon=H)
        peer, ours = backward_inductions(mdp)
        ratios.append(peer / ours)
        rows.append([name, ms(peer), ms(ours), ratio(ratios[-1], 1)])
    header = ["Model", "QuantEcon, ms", "Ours, ms", "Ratio"]
    return f"{summary(f'Horizon {H}', ratios, each=1, mean=3)}\n\n{table(header, rows)}"
