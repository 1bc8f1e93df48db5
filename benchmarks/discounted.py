"""Discounted planning against the better of QuantEcon and mdpsolver."""

from functools import partial

import thesislib as tl
from benchmarks.measure import (
    cpu_time_on_one_thread,
    fastest,
    figure,
    ms,
    ms_and_error,
    progress,
    ratio,
    summary,
    table,
)
from benchmarks.models import Referee, arrays, build
from benchmarks.planners import our_entry, peer_entries

# The model, gamma, where the search for QuantEcon's k starts, and whether its policy iteration ends within seconds.
MODELS = [
    ("garnet 100,5,5", 0.95, 10, True),
    ("garnet 1e4,10,10", 0.99, 5, False),
    ("garnet 1e4,4,2", 0.999, 10, False),
    ("garnet 1e5,4,5", 0.99, 10, False),
    ("garnet 1e5,10,10", 0.99, 10, False),
    ("dense 100,5", 0.95, 5, True),
    ("dense 1000,10", 0.99, 5, True),
    ("blend 20", 0.999, 100, True),
    ("grid 30", 0.95, 20, True),
    ("grid 100", 0.99, 100, True),
    ("grid 100", 0.999, 150, True),
    ("grid 316", 0.99, 50, False),
    ("grid 316", 0.999, 150, False),
    ("river 1000", 0.999, 5, True),
]


@cpu_time_on_one_thread()
def run() -> str:
    solving, building, alone, in_all = [], [], [], []
    for name, gamma, first_k, with_pi in progress(MODELS):
        mdp = build(name, gamma=gamma)
        referee = Referee(mdp)
        ours, peers = our_entry(mdp, referee), peer_entries(mdp, referee, first_k, with_pi)
        peer = min(peers, key=lambda entry: entry.solving)
        alone.append(peer.solving / ours.solving)
        times = (ms_and_error(entry.solving, entry.error) for entry in (peer, ours))
        solving.append([name, gamma, peer.name, *times, ratio(alone[-1], 2)])

        peer = min(peers, key=lambda entry: entry.solving + entry.building)
        total, sharing = peer.solving + peer.building, fastest(partial(tl.MDP, *arrays(mdp), gamma, copy=False)).seconds
        in_all.append(total / (ours.solving + ours.building))
        shared = figure(total / (ours.solving + sharing))
        building.append([name, gamma, ms(peer.building), ms(ours.building), ratio(in_all[-1], 1), shared])
    return "\n\n".join(
        [
            summary("Solving alone", alone, each=2, mean=5),
            table(["Model", "γ", "Best peer", "Peer, ms (error)", "Ours, ms (error)", "Ratio"], solving),
            summary("With construction and validation", in_all, each=1),
            table(["Model", "γ", "Peer builds, ms", "We build, ms", "Ratio in all", "With `copy=False`"], building),
        ]
    )
