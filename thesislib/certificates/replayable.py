"""A learner for the certificate of gain. It only proposes a policy: no guarantee rests on it."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import diags_array
from scipy.special import ndtr

from thesislib.logs.candidates import PLANNING_DISCOUNT
from thesislib.logs.policy import Choice
from thesislib.logs.training import Training

WARM_UP, REVISIONS = 15, 40
DOUBT = 0.15  # imagined rows of each pair that leave a walker stuck
HEADROOM = 1.4  # replay reads the log once, so it wastes the rows that come while nobody waits
RARE = 0.04  # an action with a smaller probability is dropped


def replayable(training: Training, walkers: int, episodes: int) -> dict[str, Choice]:
    """Plan a policy that so many ``walkers`` can follow through a log of so many further ``episodes``.

    In the planning model a pair fails, with the lowest return, as often as its rows would run out. The policy is a
    running average of the greedy ones, so it spreads over several actions where the best is scarce.

    >>> from thesislib.logs.objective import Objective
    >>> from thesislib.logs.reading import read_log
    >>> training = Training.of(read_log("examples/machine-log.csv"), 500, Objective(0.9, -20, 100))
    >>> replayable(training, walkers=10, episodes=500)["worn"]
    'service'
    >>> sorted(replayable(training, walkers=200, episodes=500)["worn"])
    ['run', 'service']
    """
    log, objective, (S, A) = training.log, training.objective, training.allowed.shape
    pairs = np.flatnonzero(training.visits * training.allowed)
    state, n, reward = pairs // A, training.visits.ravel()[pairs], training.rewards.ravel()[pairs]
    P = (diags_array(1 / n) @ training.counts[pairs])[:, :S]
    arrivals = P.T
    gamma = min(objective.gamma, PLANNING_DISCOUNT, 1 - 1 / objective.steps)
    lasting = gamma**0.25  # a walker goes on using rows after its discount has faded
    load, growth = HEADROOM * walkers / log.n_episodes, episodes / log.n_episodes
    starts = load * np.bincount(log.state[log.starts[:-1]], minlength=S)

    rows = np.bincount(state, n, S)
    chance, visits = n / rows[state], load * rows
    value: NDArray[np.floating] = np.zeros(S)
    table = np.full((S, A), -np.inf)
    for revision in range(-WARM_UP, REVISIONS):
        demand, supply = visits[state] * chance, n * growth
        served = ndtr((supply - demand) / np.sqrt(demand + supply * (1 + growth))) * n / (n + DOUBT)
        for _ in range(2):
            above_low = served * (reward + gamma * (P @ value) - objective.low)
            value = objective.low + np.bincount(state, chance * above_low, S)
            visits = starts + lasting * (arrivals @ (visits[state] * chance))
        if revision >= 0:
            table.ravel()[pairs] = above_low
            chance += ((table.argmax(axis=1)[state] == pairs % A) - chance) * 2 / (revision + 4)

    kept = chance >= RARE
    chance /= np.bincount(state, chance * kept, S)[state].clip(RARE)
    planned: dict[str, dict[str, float]] = {}
    for pair, p in zip(pairs[kept].tolist(), chance[kept].tolist()):
        planned.setdefault(log.states[pair // A], {})[log.actions[pair % A]] = p
    return {s: chances if len(chances) > 1 else next(iter(chances)) for s, chances in planned.items()}
