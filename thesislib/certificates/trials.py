"""Fit candidates on one split's training episodes, and bound each by replay on the rest."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

import numba
import numpy as np

from thesislib.certificates.bound import OFFSETS, choose_offset, running_bound
from thesislib.certificates.inputs import Inputs
from thesislib.certificates.replay import Walkers, replay
from thesislib.certificates.splitting import Split
from thesislib.logs.candidates import DEFAULT_CANDIDATES
from thesislib.logs.log import Log
from thesislib.logs.objective import Objective
from thesislib.logs.policy import Policy
from thesislib.logs.training import Training
from thesislib.models.arguments import Floats, Ints

POLICY_SHARE = 0.8  # of delta, for the lower bounds; the rest is for the behaviour's upper bound
FIRST_WALKERS = 4096
ROWS_FOR_THREADS = 200_000

Result = TypeVar("Result")


@dataclass(frozen=True, eq=False)
class Trial:
    """A candidate's lower bound, from its first ``walkers`` walkers, and how many were stuck at each pair."""

    name: str
    trained_on: int
    policy: Policy
    lower: float
    walkers: int
    stuck: Ints


def run_trials(given: Inputs, log: Log, split: Split) -> list[Trial]:
    """Return a trial for each distinct candidate. All hold, except with probability 0.8 of the split's delta."""
    objective = given.objective
    finalists = _finalists(given, Training.of(log, split.size, objective, given.allowed), split.delta)
    level = POLICY_SHARE * split.delta / len(finalists)

    def trial(name: str) -> Trial:
        policy, rehearsed = finalists[name]
        expected = split.scale * len(rehearsed)
        offset = choose_offset(rehearsed - objective.low, expected, objective.width, level)

        def bound(walkers: Walkers) -> Floats:
            return objective.low + running_bound(walkers.scores - objective.low, offset, level)

        walkers, bounds = _replay_while_useful(given, log, split.size, policy, bound, expected)
        m = int(bounds.argmax()) + 1
        lower = max(objective.low, float(bounds[m - 1]))
        # The earliest stuck walkers are the ones that keep the bound from using more.
        earliest = np.flatnonzero(walkers.stuck_at >= 0)[: max(m, 100)]
        stuck = np.zeros((len(log.states), len(log.actions) + 1), dtype=np.int64)
        np.add.at(stuck, (walkers.stuck_at[earliest], walkers.waits_for[earliest]), 1)
        return Trial(name, split.size, policy, lower, m, stuck)

    given.progress(f"replaying the candidates on {log.n_episodes - split.size:,} episodes")
    return _each(trial, finalists, log)


def _finalists(given: Inputs, training: Training, delta: float) -> dict[str, tuple[Policy, Floats]]:
    """Fit and rehearse the candidates on the training episodes. Return each policy, with the scores that helped it."""
    candidates, log = given.candidates or DEFAULT_CANDIDATES, training.log
    policies: dict[str, Policy] = {}
    for name, candidate in candidates.items():
        given.progress(f"fitting {name} on {log.n_episodes:,} episodes")
        policy = given.fit(f"candidate {name!r}", candidate, training)
        if policy not in policies.values():
            policies[name] = policy

    def rehearse(name: str) -> tuple[Floats, int]:
        outlook = partial(_outlook, objective=given.objective, level=delta / len(candidates))
        walkers, bounds = _replay_while_useful(given, log, 0, policies[name], outlook)
        return walkers.scores, int(bounds.argmax()) + 1

    given.progress(f"rehearsing the candidates on {log.n_episodes:,} episodes")
    finalists = {}
    seen: list[Floats] = []
    for name, (scores, useful) in zip(policies, _each(rehearse, policies, log)):
        # Learners that the training episodes cannot tell apart would only dilute delta. A given policy always runs.
        if not callable(candidates[name]) or not any(np.array_equal(scores, other) for other in seen):
            finalists[name] = policies[name], scores[:useful]
            seen.append(scores)
    return finalists


def _each(work: Callable[[str], Result], names: Iterable[str], log: Log) -> list[Result]:
    """Do the work for each candidate, on several threads if the log is long enough to repay them."""
    if len(log.state) < ROWS_FOR_THREADS:
        return list(map(work, names))
    with ThreadPoolExecutor(numba.config.NUMBA_NUM_THREADS) as pool:
        return list(pool.map(work, names))


def _outlook(walkers: Walkers, objective: Objective, level: float) -> Floats:
    """Estimate the best bound from each prefix. Finished walkers count alike, so that a lucky start is no peak."""
    x, finished, bounds = walkers.scores - objective.low, walkers.stuck_at < 0, []
    early = x[finished][: finished.sum() // 4 + 1]  # late walkers finish only if their episodes are short
    for offset in objective.width * OFFSETS[::5]:
        typical = offset * np.expm1(np.log1p(early / offset).sum() / max(len(early), 1))
        bounds.append(running_bound(np.where(finished, typical, x), offset, level))
    return np.asarray(np.max(bounds, axis=0))


def _replay_while_useful(
    given: Inputs, log: Log, skip: int, policy: Policy, bound: Callable[[Walkers], Floats], expected: float = 0
) -> tuple[Walkers, Floats]:
    """Replay more walkers than are ``expected`` to help, until their bound has peaked. Most late ones get stuck."""
    count = FIRST_WALKERS + int(2 * expected)
    while True:
        walkers = replay(log, policy, given.objective, skip=skip, walkers=count, dice=given.seed)
        bounds = bound(walkers)
        if count >= log.n_episodes - skip or bounds.argmax() < 0.85 * count:
            return walkers, bounds
        count *= 16


def behaviour_bound(log: Log, split: Split, objective: Objective, delta: float) -> float:
    """Bound the held-out episodes' average expected return from above, except with probability 0.2 ``delta``."""
    shortfall, level = objective.high - objective.best_case_returns(log), (1 - POLICY_SHARE) * delta
    offset = choose_offset(shortfall[: split.size], split.scale * split.size, objective.width, level)
    return objective.high - max(0.0, float(running_bound(shortfall[split.size :], offset, level)[-1]))
