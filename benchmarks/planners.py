"""The peers for discounted planning, each at its best settings."""

import warnings
from collections.abc import Iterator
from functools import partial
from itertools import compress
from typing import Any, NamedTuple

import mdpsolver
import numpy as np
from quantecon.markov import DiscreteDP, backward_induction

import thesislib as tl
from benchmarks.measure import fastest, ours_at_best
from benchmarks.models import ERROR, Referee, arrays

INNER_SWEEPS = [0, 2, 5, 10, 20, 50, 100, 150, 300, 1000]
MDPSOLVER_ENTRIES = 100_000  # above this it is several times slower than QuantEcon, and would take most of the run


class Entry(NamedTuple):
    name: str
    solving: float
    building: float
    error: float


def quantecon_model(P: Any, r: Any, gamma: float) -> Any:
    if isinstance(P, np.ndarray):
        return DiscreteDP(r, P, gamma)
    pairs, n_actions = np.arange(r.size), r.shape[1]
    if r.min() == -np.inf:  # it is quickest without the barred pairs
        pairs = np.flatnonzero(r > -np.inf)
        P, r = P[pairs], r.ravel()[pairs]
    return DiscreteDP(r.ravel(), P, gamma, *np.divmod(pairs, n_actions))


def backward_inductions(mdp: tl.MDP) -> tuple[float, float]:
    """Return QuantEcon's time for a model with a horizon, and ours. The values must agree."""
    with warnings.catch_warnings(action="ignore"):  # it warns that gamma = 1 needs a horizon
        model = quantecon_model(*arrays(mdp), 1.0)
    backward_induction(model, 1)  # compiles
    peer, ours = fastest(partial(backward_induction, model, mdp.horizon)), ours_at_best(partial(tl.solve, mdp))
    np.testing.assert_allclose(ours.result.value, peer.result[0], rtol=1e-12, atol=1e-11)
    return peer.seconds, ours.seconds


def quantecon_entries(mdp: tl.MDP, referee: Referee, first_k: int, with_pi: bool) -> Iterator[Entry]:
    """Try modified policy iteration at ``first_k`` inner sweeps, then in each direction for as long as it gains."""
    quantecon_model(*arrays(mdp), mdp.gamma)  # compiles
    building, model = fastest(partial(quantecon_model, *arrays(mdp), mdp.gamma))

    def attempt(name: str, method: str, **options: Any) -> Entry:
        seconds, result = fastest(partial(model.solve, method, **options))
        return Entry(f"QuantEcon {name}", seconds, building, referee.error(result.v))

    def modified(k: int) -> Entry:
        return attempt(f"MPI, k = {k}", "mpi", epsilon=2 * ERROR, k=k, max_iter=10**6)

    model.solve("mpi", k=1, max_iter=1)  # compiles
    if with_pi:
        yield attempt("PI", "pi", max_iter=mdp.n_states + 100)
    start = INNER_SWEEPS.index(first_k)
    yield (best := modified(first_k))
    for ladder in (INNER_SWEEPS[start + 1 :], INNER_SWEEPS[:start][::-1]):
        for k in ladder:
            yield (entry := modified(k))
            if entry.solving > best.solving:
                break
            best = entry


def mdpsolver_entries(mdp: tl.MDP, referee: Referee) -> Iterator[Entry]:
    """Its input is nested lists, which are made off the clock. A solved model remembers, so each run gets a new one."""
    S, A, rows = mdp.n_states, mdp.n_actions, mdp.rows
    if len(rows.probs) > MDPSOLVER_ENTRIES:
        return
    probs, states = ([part.tolist() for part in np.split(x, rows.starts[1:-1])] for x in (rows.probs, rows.states))
    probs, states = ([x[s * A : (s + 1) * A] for s in range(S)] for x in (probs, states))
    probs, states, rewards = (
        [list(compress(*state)) for state in zip(x, mdp.allowed)] for x in (probs, states, mdp.r.tolist())
    )

    def build() -> Any:
        model = mdpsolver.model()
        model.mdp(discount=mdp.gamma, rewards=rewards, tranMatProbs=probs, tranMatColumns=states)
        return model

    def solve(model: Any, limit: int) -> Any:
        model.solve(algorithm="mpi", tolerance=ERROR, parIterLim=limit, parallel=False)
        return model

    building = fastest(build).seconds
    for limit in (100, 10):
        seconds, model = fastest(partial(solve, limit=limit), setup=build)
        yield Entry(f"mdpsolver MPI, k = {limit}", seconds, building, referee.error(model.getValueVector()))
        if seconds > 0.5:  # so slow a model needs more inner sweeps, not fewer
            return


def peer_entries(mdp: tl.MDP, referee: Referee, first_k: int, with_pi: bool) -> list[Entry]:
    """Return every run of a peer that was accurate. A run gets the benefit of the referee's own uncertainty."""
    entries = [*quantecon_entries(mdp, referee, first_k, with_pi), *mdpsolver_entries(mdp, referee)]
    return [entry for entry in entries if entry.error <= ERROR + 2 * referee.slack]


def our_entry(mdp: tl.MDP, referee: Referee) -> Entry:
    building, model = fastest(partial(tl.MDP, *arrays(mdp), mdp.gamma))
    seconds, best = ours_at_best(partial(tl.solve, model, tol=ERROR))
    error = referee.error(best.value)
    if error > ERROR:
        raise AssertionError(f"the error on {mdp} is {error:.2g}")
    return Entry("thesislib", seconds, building, error)
