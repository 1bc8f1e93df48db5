"""Planning in everyday models, against the better of QuantEcon and mdpsolver."""

from benchmarks import families
from benchmarks.measure import cpu_time_on_one_thread, ms, progress, ratio, summary, table
from benchmarks.models import Referee
from benchmarks.planners import backward_inductions, our_entry, peer_entries

# The family, its size, gamma or else the horizon, where the search for QuantEcon's k starts, and whether to try its PI.
TUNED = [
    (families.queue, 100, 0.99, 50, True),
    (families.queue, 10_000, 0.999, 300, True),
    (families.tandem, 20, 0.99, 100, True),
    (families.tandem, 150, 0.99, 100, False),
    (families.engine, 90, 0.9999, 50, True),
    (families.engine, 2000, 0.999, 100, True),
    (families.inventory, 50, 0.95, 20, True),
    (families.inventory, 400, 0.99, 50, True),
    (families.sepsis, 716, 0.999, 20, False),
    (families.sepsis, 716, 50, 0, False),
]
HELD_OUT = [
    (families.job_search, 25, 0.99, 20, True),
    (families.job_search, 500, 0.99, 20, True),
    (families.savings, 30, 0.96, 20, True),
    (families.savings, 300, 0.96, 50, True),
    (families.drift, 100, 0.95, 20, True),
    (families.drift, 1000, 0.99, 20, True),
    (families.harvest, 100, 0.95, 10, True),
    (families.harvest, 20_000, 0.99, 10, False),
    (families.machines, 3, 0.99, 20, True),
    (families.machines, 6, 0.99, 20, False),
]


@cpu_time_on_one_thread()
def run() -> str:
    rows, ratios = [], []
    for family, size, timing, first_k, with_pi in progress(TUNED + HELD_OUT):
        if timing > 1:
            mdp, setting, name = family(size, horizon=timing), f"H = {timing}", "QuantEcon"
            peer, ours = backward_inductions(mdp)
        else:
            mdp, setting = family(size, gamma=timing), str(timing)
            referee = Referee(mdp)
            ours = our_entry(mdp, referee).solving
            peer, name = min((entry.solving, entry.name) for entry in peer_entries(mdp, referee, first_k, with_pi))
        ratios.append(peer / ours)
        model = family.__name__.replace("_", " ")
        rows.append([model, f"{mdp.n_states:,}", setting, name, ms(peer), ms(ours), ratio(ratios[-1], 1)])
    header, n = ["Model", "States", "γ", "Best peer", "Peer, ms", "Ours, ms", "Ratio"], len(TUNED)
    return "\n\n".join(
        [
            summary("All", ratios, each=1, mean=3),
            summary("The families on which the planner was tuned", ratios[:n], each=1),
            table(header, rows[:n]),
            summary("The families that were held out", ratios[n:], each=1),
            table(header, rows[n:]),
        ]
    )
