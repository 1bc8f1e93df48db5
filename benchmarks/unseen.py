"""Awkward families and other seeds, on most of which the planner was not tuned."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

import thesislib as tl
from benchmarks.measure import cpu_time_on_one_thread, figure, ms, ms_and_error, progress, table
from benchmarks.models import Referee, build
from benchmarks.planners import our_entry, peer_entries


def models() -> Iterator[tuple[str, tl.MDP, int, bool]]:
    """Yield a name, a model, where the search for QuantEcon's k starts, and whether to try its policy iteration."""
    rng, S = np.random.default_rng(7), 3000
    order, targets = rng.permutation(S), np.empty((S, 2), int)
    targets[order] = np.column_stack([np.roll(order, 1), np.roll(order, 2)])
    P = sparse.csr_array((np.ones(2 * S), targets.ravel(), np.arange(2 * S + 1)))
    yield "shuffled cycle", tl.MDP(P, rng.random((S, 2)) - [0, 0.8], 0.999), 300, True

    goal = np.outer(np.arange(2500) == 1275, np.ones(4))
    yield "grid with ties", tl.MDP(build("grid 50", gamma=0.99).P, goal, 0.99), 50, False

    base = build("garnet 5000,4,3", gamma=0.999, seed=8)
    stays = np.arange(20_000) // 4 < 50
    loops = sparse.csr_array((stays * 1.0, np.arange(20_000) // 4, np.arange(20_001)))
    P = sparse.diags_array(1.0 - stays) @ base.P + loops
    yield "absorbing states", tl.MDP(P, base.r, 0.999), 100, False
    yield "rewards of 1e-6 to 1e3", tl.MDP(base.P, 10 ** rng.uniform(-6, 3, (5000, 4)), 0.95), 10, False

    yield "garnet 5000,4,3", build("garnet 5000,4,3", gamma=0.9999, seed=9), 10, False
    yield "grid 40", build("grid 40", gamma=0.9999, seed=10), 1000, True
    yield "garnet 3000,3,1", build("garnet 3000,3,1", gamma=0.99, seed=11), 100, True
    yield "garnet 20,3,3", build("garnet 20,3,3", gamma=0.99, seed=12), 10, True
    yield "dense 400,20", build("dense 400,20", gamma=0.999, seed=13), 2, True


@cpu_time_on_one_thread()
def run() -> str:
    rows = []
    for name, mdp, first_k, with_pi in progress(list(models())):
        referee, best = Referee(mdp), tl.solve(mdp, tol=1e-6)
        if referee.error(best.value) > best.error_bound + 2 * referee.slack:
            raise AssertionError(f"the error bound fails on {name}")
        ours = our_entry(mdp, referee)
        peer = min(peer_entries(mdp, referee, first_k, with_pi), key=lambda entry: entry.solving)
        times = ms(peer.solving), ms_and_error(ours.solving, ours.error)
        rows.append([name, mdp.gamma, peer.name, *times, figure(peer.solving / ours.solving)])
    return table(["Model", "γ", "Best peer", "Peer, ms", "Ours, ms (error)", "Ratio"], rows)
