"""Redraw chapter 4's opening figure at 100 times the size: ten times the episodes, and ten times the runs.

python examples/claims_at_scale.py              # on every core of this machine
python examples/claims_at_scale.py SCHEDULER    # on the Dask cluster at that address
"""

import sys
from contextlib import ExitStack

import joblib
import numpy as np

import thesislib as tl
from thesislib.evidence import band, figure, sweep
from thesislib.models.instances.two_state_chain import two_state_chain

EPISODES, RUNS = 1_000_000, 50  # the book has 100_000 and 5
LEARNERS = {"LCB-Q": (tl.lcb_q, 0.3), "LCB-Q-Advantage": (tl.lcb_q_advantage, 0.3), "no penalty": (tl.lcb_q, 0)}
mdp, marks = two_state_chain(3, 0.25), np.geomspace(100, EPISODES, 40).round()


def claimed_values(K, rng):
    data = tl.sample_episodes(mdp, [[0.5, 0.5]] * 2, K, rng)
    return [learn(data, c_b=c_b, checkpoints=marks).history.value[:, 0, 0] for learn, c_b in LEARNERS.values()]


if __name__ == "__main__":
    with ExitStack() as workers:
        if len(sys.argv) > 1:
            from distributed import Client

            workers.enter_context(Client(sys.argv[1]))
        workers.enter_context(joblib.parallel_config("dask" if len(sys.argv) > 1 else "loky", n_jobs=-1))
        values = sweep(claimed_values, [dict(K=EPISODES)], repeats=RUNS, cache="sweep-cache")[:, 0]

    fig, ax = figure()
    for name, runs in zip(LEARNERS, values.swapaxes(0, 1)):
        band(ax, marks, runs, label=name)
        print(f"{name}: {runs[:, -1].mean():.3f}")
    ax.axhline(tl.solve(mdp).value[0, 0], color="black", linestyle=":", label="the optimum $V^*$")
    ax.set(xscale="log", xlabel="episodes read", ylabel="value that the learner claims")
    ax.legend()
    fig.savefig("claims-at-scale.png")
