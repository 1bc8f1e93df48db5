"""A fresh process that imports the library and solves a small sparse model."""

import os
import subprocess
import sys
import tempfile

from benchmarks.measure import figure, marked, ratio, table

MODEL = """
import numpy as np
from scipy import sparse
rng, S, A = np.random.default_rng(0), 1000, 4
P = sparse.csr_matrix((np.full(5 * S * A, 0.2), (np.arange(S * A).repeat(5), rng.integers(S, size=5 * S * A))))
r = rng.random((S, A))
"""
OURS = "import thesislib as tl; tl.solve(tl.MDP(P, r, gamma=0.95), tol=1e-6)"
QUANTECON = """
from quantecon.markov import DiscreteDP
DiscreteDP(r.ravel(), P, 0.95, *np.divmod(np.arange(S * A), A)).solve("mpi", epsilon=2e-6)
"""
# A process compiles only what it uses. These two need more.
SLOW_MIXING = """
import thesislib as tl
from thesislib.models.instances.generic import gridworld
tl.solve(gridworld(30, gamma=0.99))
"""
ROBUST = "import thesislib as tl; tl.solve(tl.MDP(P, r, gamma=0.95), tl.TV(0.1), tol=1e-6)"
FIRST_USES = {
    "the README's `solve`": "import thesislib as tl; "
    "mdp = tl.MDP([[[0.7, 0.3], [1, 0]], [[0, 1], [0.6, 0.4]]], [[1, 0], [0.2, 0]], gamma=0.9); "
    "tl.solve(mdp); tl.solve(mdp, tl.TV(0.1))",
    "the README's `certify`": "from thesislib.cli.main import main; "
    "main('certify examples/machine-log.csv --gamma 0.9 --returns -20 100 --order any --seed 0'.split())",
}
COLD_LIMIT, FIRST_USE_LIMIT = 10, 3


def cold_and_warm(script: str) -> tuple[float, float]:
    with tempfile.TemporaryDirectory() as cache:
        environment = os.environ | {"NUMBA_CACHE_DIR": cache, "OPENBLAS_NUM_THREADS": "1"}
        return _cpu_seconds(script, environment), min(_cpu_seconds(script, environment) for _ in range(2))


def _cpu_seconds(script: str, environment: dict[str, str]) -> float:
    before = sum(os.times()[2:4])
    subprocess.run([sys.executable, "-c", script], env=environment, check=True, stdout=subprocess.DEVNULL)
    return sum(os.times()[2:4]) - before


def run() -> str:
    peer_cold, peer_warm = cold_and_warm(MODEL + QUANTECON)
    rows = [["QuantEcon, random model", figure(peer_warm), "", figure(peer_cold)]]
    for name, script in {"random model": OURS, "grid": SLOW_MIXING, "random model with a ball": ROBUST}.items():
        cold, warm = cold_and_warm(MODEL + script)
        shown = marked(cold, cold < COLD_LIMIT)
        rows.append([f"Ours, {name}", figure(warm), ratio(peer_warm / warm, 1) if script == OURS else "", shown])
    for name, script in FIRST_USES.items():
        cold, warm = cold_and_warm(script)
        rows.append(
            [f"Ours, {name} (target {FIRST_USE_LIMIT})", figure(warm), "", marked(cold, cold < FIRST_USE_LIMIT)]
        )
    return table(["Process", "Later runs, s", "Ratio (target 1)", f"First run, s (target {COLD_LIMIT})"], rows)
