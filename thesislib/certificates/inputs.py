"""What both kinds of certificate are given: a log, an objective and candidates, checked against each other."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from thesislib.logs.candidates import Learner
from thesislib.logs.log import Log
from thesislib.logs.objective import Objective
from thesislib.logs.policy import Policy
from thesislib.logs.reading import read_log
from thesislib.logs.training import Training
from thesislib.models.arguments import check_floats, check_number
from thesislib.tables.allowed import Allowed, check_allowed, check_size
from thesislib.tables.labels import sorted_labels
from thesislib.tables.sources import Source

Candidate = Learner | Mapping[Any, Any]
Candidates = Mapping[str, Candidate]


@dataclass(frozen=True, eq=False)
class Inputs:
    """A log that does not contradict its objective. ``states`` are those that need an action."""

    log: Log
    objective: Objective
    delta: float
    states: list[str]
    allowed: Allowed | None

    @classmethod
    def checked(
        cls,
        log: Log | Source,
        gamma: float | None,
        returns: tuple[float, float],
        horizon: int | None,
        delta: float,
        allowed: Mapping[Any, Iterable[Any]] | None,
        candidates: Candidates | None,
        progress: Callable[[str], None],
    ) -> "Inputs":
        """Check the settings first, and only then read the log."""
        if gamma is None and horizon is None:
            raise ValueError("give gamma, horizon or both")
        low, high = check_floats("returns", returns, (2,)).tolist()
        objective = Objective(1.0 if gamma is None else gamma, low, high, horizon)
        delta = check_number("delta", delta, 0, 1, "()")
        if candidates is not None and not (isinstance(candidates, Mapping) and candidates):
            raise ValueError("candidates must map names to policies or learners, such as {'mine': {'low': 'wait'}}")
        log = log if isinstance(log, Log) else read_log(log)

        progress("checking the log")
        check_size(log.states, log.actions)
        objective.check(log)
        states = [log.states[s] for s in np.flatnonzero(log.reached)]
        mask = None if allowed is None else check_allowed(allowed, states, log.actions)
        return cls(log, objective, delta, states, mask)

    def standing_alone(self, policy: Policy, learned: bool) -> Policy:
        """Write out the action of every known state, so that the policy needs no list of allowed actions."""
        listed = sorted_labels({*self.states, *(self.allowed or ()), *policy})
        learned_from = self.log.fingerprint if learned else ""
        return Policy({state: policy.choice(state) for state in listed}, None, policy.fallback, learned_from)


def fit(name: str, candidate: Candidate, training: Training, log: Log, allowed: Allowed | None) -> Policy:
    """Return a candidate's policy. The whole ``log`` only checks its spelling, and that it was not learned there."""
    given = candidate(training) if callable(candidate) else candidate
    policy = Policy.of(given, log, allowed, f"candidate {name!r}", training.log.actions[0])
    if policy.learned_from == log.fingerprint:
        raise ValueError(f"candidate {name!r} was learned from this log, so it cannot be certified on it again")
    if callable(candidate):
        policy.learned_from = log.fingerprint
    return policy
