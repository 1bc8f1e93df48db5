"""A call of each public function at a given size. A group's docstring is the caption of its table."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np
from scipy import sparse

import thesislib as tl
from benchmarks.models import ERROR, arrays, build
from thesislib.learners.subsampling import subsample_episodes
from thesislib.learners.ucb_m_q import ucb_m_q
from thesislib.learners.ucb_q import ucb_q_bernstein, ucb_q_hoeffding
from thesislib.learners.ucb_vi import ucb_vi
from thesislib.logs.simulation import write_log
from thesislib.logs.tasks import machine
from thesislib.models.instances.linear import grouped

Calls = dict[str, Callable[[], Any]]
Workload = Callable[[int, Path], Calls]


def until_the_goal(mdp: tl.MDP) -> tl.MDP:
    """Return the undiscounted model in which each step costs, until the run reaches one of the first three states."""
    state = np.arange(mdp.r.size) // mdp.n_actions
    goal = state < 3
    P = sparse.diags_array(1.0 - goal) @ mdp.P + sparse.csr_array((1.0 * goal, state, np.arange(len(state) + 1)))
    return tl.MDP(P, -(mdp.r + 0.1) * ~goal.reshape(mdp.r.shape), gamma=1)


def sparse_models(S: int, _: Path) -> Calls:
    """A garnet with 4 actions, 5 successors and γ = 0.99, {} states. The learners get 100 draws from each pair."""
    mdp, policy = build(f"garnet {S},4,5", gamma=0.99), np.zeros(S, int)
    (P, r), counts = arrays(mdp), tl.sample_counts(mdp, 100, sparse=True)
    return {
        "`MDP`": partial(tl.MDP, P, r, 0.99),
        "`solve`": partial(tl.solve, mdp, tol=ERROR),
        **{
            f"`solve`, `{ball.__name__}`": partial(tl.solve, mdp, ball(0.1), tol=ERROR)
            for ball in (tl.TV, tl.ChiSquare, tl.KL)
        },
        "`solve`, horizon 10": partial(tl.solve, tl.MDP(P, r, horizon=10)),
        "`solve`, γ = 1": partial(tl.solve, until_the_goal(mdp), tol=1e-4),
        "`evaluate`": partial(tl.evaluate, mdp, policy, tol=ERROR),
        "`occupancy`": partial(tl.occupancy, mdp, policy),
        "`sample_counts`": partial(tl.sample_counts, mdp, 100, sparse=True),
        "`sample_episodes`, S of 10 steps": partial(tl.sample_episodes, mdp, policy, S, horizon=10),
        "`vi_lcb`, γ = 0.9": partial(tl.vi_lcb, counts, r, c_b=0.01, gamma=0.9),
        "`drvi`, γ = 0.9": partial(tl.drvi, counts, r, gamma=0.9, ball=tl.TV(0.1)),
    }


def grids(S: int, _: Path) -> Calls:
    """A grid with γ = 0.99, {} states. News must cross it, so a larger one needs more sweeps as well as longer ones."""
    mdp = build(f"grid {round(S**0.5)}", gamma=0.99)
    uniform, counts = np.full(mdp.r.shape, 0.25), tl.sample_counts(mdp, 100, sparse=True)
    moves = [list(zip(mdp.P.data[i:j], mdp.P.indices[i:j])) for i, j in zip(mdp.P.indptr, mdp.P.indptr[1:])]
    listed = [[[(p, to, 0, False) for p, to in moves[4 * s + a]] for a in range(4)] for s in range(mdp.n_states)]
    return {
        "`solve`": partial(tl.solve, mdp, tol=ERROR),
        "`solve`, γ = 1": partial(tl.solve, until_the_goal(mdp)),
        "`evaluate`": partial(tl.evaluate, mdp, uniform, tol=ERROR),
        "`occupancy`": partial(tl.occupancy, mdp, uniform),
        "`drvi_lcb`, γ = 0.9": partial(tl.drvi_lcb, counts, mdp.r, sigma=0.1, c_b=1e-3, gamma=0.9),
        "`from_gymnasium`": partial(tl.from_gymnasium, SimpleNamespace(P=listed, initial_state_distrib=mdp.initial), 1),
    }


def episodes(K: int, _: Path) -> Calls:
    """Garnet 20,4,5 with horizon 10, {} episodes."""
    mdp = build("garnet 20,4,5", horizon=10)
    data = tl.sample_episodes(mdp, np.full((20, 4), 0.25), K)
    online = tl.cb_q_advantage, ucb_q_hoeffding, ucb_q_bernstein, ucb_m_q, ucb_vi
    return {
        "`Episodes`": partial(tl.Episodes, data.states, data.actions, data.rewards, n_states=20, n_actions=4),
        "`Episodes.counts`": data.counts,
        "`subsample_episodes`": partial(subsample_episodes, data),
        **{f"`{learn.__name__}`": partial(learn, data, c_b=0.1) for learn in (tl.lcb_q, tl.lcb_q_advantage)},
        **{f"`{learn.__name__}`": partial(learn, mdp, episodes=K, c_b=0.1) for learn in online},
    }


def linear_models(S: int, _: Path) -> Calls:
    """A linear model with 4 features and γ = 0.9, {} states."""
    model = grouped(S)
    return {
        "`solve_linear`": partial(tl.solve_linear, model),
        "`evaluate_linear`": partial(tl.evaluate_linear, model, np.zeros(S, int)),
        "`linear_plug_in`, 1e6 draws": partial(tl.linear_plug_in, model, 10**6),
        "`ppq`, 1e6 draws": partial(tl.ppq, model, 10**6),
        "`oppq`, ε = 0.5": partial(tl.oppq, model, 0.5),
    }


def logs(K: int, folder: Path) -> Calls:
    """A log of the example machine, {} episodes."""
    task, path = machine(), folder / f"{K}.csv"
    log = task.sample(K, seed=0)
    write_log(log, path, force=True)
    return {
        "`read_log`": partial(tl.read_log, path),
        "`certify`": partial(tl.certify, log, **task.settings, order="any"),
    }


GROUPS: list[tuple[Workload, int]] = [
    (sparse_models, 10_000),
    (grids, 1000),
    (episodes, 10_000),
    (linear_models, 1000),
    (logs, 3000),
]
