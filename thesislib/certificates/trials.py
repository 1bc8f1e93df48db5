"""Fit candidates on one split's training episodes, and bound each by replay on the rest."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, TypeVar

import numba
import numpy as np

from thesislib.certificates.bound import OFFSETS, choose_offset, running_bound
from thesislib.certificates.inputs import Candidates, fit
from thesislib.certificates.replay import Walkers, replay
from thesislib.certificates.splitting import Split
from thesislib.logs.log import Log
from thesislib.logs.objective import Objective
from thesislib.logs.policy import Policy
from thesislib.logs.training import Training
from thesislib.models.arguments import Floats, Ints
from thesislib.tables.allowed import Allowed

POLICY_SHARE = 0.8  # of delta, for the lower bounds; the rest is for the behaviour's upper bound
FIRST_WALKERS = 4096
ROWS_FOR_THREADS = 200_000

Item = TypeVar("Item")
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


class _Finalist(NamedTuple):
    """A candidate, its walkers' scores on the training episodes, and how many of those help its bound."""

    name: str
    policy: Policy
    scores: Floats
    useful: int


def run_trials(
    log: Log,
    split: Split,
    candidates: Candidates,
    objective: Objective,
    allowed: Allowed | None,
    dice: int,
    progress: Callable[[str], None],
) -> list[Trial]:
    """Return a trial for each distinct candidate. All hold, except with probability 0.8 of the split's delta."""
    finalists = _finalists(log, split, candidates, objective, allowed, dice, progress)
    level = POLICY_SHARE * split.delta / len(finalists)

    def trial(finalist: _Finalist) -> Trial:
        expected = split.scale * finalist.useful
        offset = choose_offset(finalist.scores[: finalist.useful] - objective.low, expected, objective.width, level)
        bound = partial(_lower_bounds, low=objective.low, offset=offset, level=level)
        count = FIRST_WALKERS + int(2 * expected)
        walkers, bounds = _replay_while_useful(log, split.size, finalist.policy, objective, dice, count, bound)
        m = int(bounds.argmax()) + 1
        lower = max(objective.low, float(bounds[m - 1]))
        # The earliest stuck walkers are the ones that keep the bound from using more.
        earliest = np.flatnonzero(walkers.stuck_at >= 0)[: max(m, 100)]
        stuck = np.zeros((len(log.states), len(log.actions) + 1), dtype=np.int64)
        np.add.at(stuck, (walkers.stuck_at[earliest], walkers.waits_for[earliest]), 1)
        return Trial(finalist.name, split.size, finalist.policy, lower, m, stuck)

    progress(f"replaying the candidates on {log.n_episodes - split.size:,} episodes")
    return _each(trial, finalists, log)


def _finalists(
    log: Log,
    split: Split,
    candidates: Candidates,
    objective: Objective,
    allowed: Allowed | None,
    dice: int,
    progress: Callable[[str], None],
) -> list[_Finalist]:
    """Fit and rehearse the candidates on the training episodes. The rest of the log only checks their spelling."""
    training = Training.of(log, split.size, objective, allowed)
    policies: dict[str, Policy] = {}
    for name, candidate in candidates.items():
        progress(f"fitting {name} on {split.size:,} episodes")
        policy = fit(name, candidate, training, log, allowed)
        if policy not in policies.values():
            policies[name] = policy

    def rehearse(name: str) -> _Finalist:
        outlook = partial(_outlook, objective=objective, level=split.delta / len(candidates))
        walkers, bounds = _replay_while_useful(training.log, 0, policies[name], objective, dice, FIRST_WALKERS, outlook)
        return _Finalist(name, policies[name], walkers.scores, int(bounds.argmax()) + 1)

    progress(f"rehearsing the candidates on {split.size:,} episodes")
    finalists: list[_Finalist] = []
    for new in _each(rehearse, list(policies), training.log):
        # Learners that the training episodes cannot tell apart would only dilute delta. A given policy always runs.
        if not callable(candidates[new.name]) or not any(np.array_equal(new.scores, old.scores) for old in finalists):
            finalists.append(new)
    return finalists


def _each(work: Callable[[Item], Result], items: list[Item], log: Log) -> list[Result]:
    """Do the work for each item, on several threads if the log is long enough to repay them."""
    if len(log.state) < ROWS_FOR_THREADS:
        return list(map(work, items))
    with ThreadPoolExecutor(numba.config.NUMBA_NUM_THREADS) as pool:
        return list(pool.map(work, items))


def _lower_bounds(walkers: Walkers, low: float, offset: float, level: float) -> Floats:
    return low + running_bound(walkers.scores - low, offset, level)


def _outlook(walkers: Walkers, objective: Objective, level: float) -> Floats:
    """Estimate the best bound from each prefix. Finished walkers count alike, so that a lucky start is no peak."""
    x, finished, bounds = walkers.scores - objective.low, walkers.stuck_at < 0, []
    early = x[finished][: finished.sum() // 4 + 1]  # late walkers finish only if their episodes are short
    for offset in objective.width * OFFSETS[::5]:
        typical = offset * np.expm1(np.log1p(early / offset).sum() / max(len(early), 1))
        bounds.append(running_bound(np.where(finished, typical, x), offset, level))
    return np.asarray(np.max(bounds, axis=0))


def _replay_while_useful(
    log: Log, skip: int, policy: Policy, objective: Objective, dice: int, count: int, bound: Callable[[Walkers], Floats]
) -> tuple[Walkers, Floats]:
    """Replay ``count`` walkers, or more until their running bound has peaked. Most late ones only get stuck."""
    while True:
        walkers = replay(log, policy, objective, skip=skip, walkers=count, dice=dice)
        bounds = bound(walkers)
        if count >= log.n_episodes - skip or bounds.argmax() < 0.85 * count:
            return walkers, bounds
        count *= 16


def behaviour_bound(log: Log, split: Split, objective: Objective, delta: float) -> float:
    """Bound the held-out episodes' average expected return from above, except with probability 0.2 ``delta``."""
    shortfall, level = objective.high - objective.best_case_returns(log), (1 - POLICY_SHARE) * delta
    offset = choose_offset(shortfall[: split.size], split.scale * split.size, objective.width, level)
    return objective.high - max(0.0, float(running_bound(shortfall[split.size :], offset, level)[-1]))
