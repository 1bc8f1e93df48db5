"""What both kinds of certificate are given, what they assume of it, and the signs that an assumption may fail."""

import secrets
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np

from thesislib.logs.log import Log
from thesislib.logs.objective import Objective
from thesislib.logs.policy import Policy
from thesislib.logs.problem import ENOUGH_EPISODES, Candidate, Problem
from thesislib.models.arguments import Seed, check_number, check_seed
from thesislib.tables.labels import sorted_labels
from thesislib.tables.sources import Source

Candidates = Mapping[str, Candidate]

ORDERS = {
    "any": "The behaviour did not learn while the log was made, and the number of episodes did not depend on how they "
    "went. The episodes were shuffled, and the stated probability covers that shuffle.",
    "started": "The episodes are listed in the order in which they began, not as they ended, and none depended on "
    "one that began later. Reruns are free only if the log grows at its end, and earlier episodes stay as they were.",
}


class Inputs(Problem):
    """A problem whose log does not contradict its objective, with the settings of :func:`thesislib.certify`."""

    def __init__(
        self,
        log: Log | Source,
        objective: Objective,
        allowed: Mapping[Any, Iterable[Any]] | None,
        order: str,
        delta: float,
        candidates: Candidates | None,
        seed: Seed | None,
        progress: Callable[[str], None],
    ) -> None:
        if order not in ORDERS:
            choices = "'any' (a fixed behaviour and size) or 'started' (episodes listed as they began)"
            raise ValueError(f"order must be {choices}, not {order!r}")
        if candidates is not None and not (isinstance(candidates, Mapping) and candidates):
            raise ValueError("candidates must map names to policies or learners, such as {'mine': {'low': 'wait'}}")
        self.order, self.candidates, self.progress = order, candidates, progress
        self.delta = check_number("delta", delta, 0, 1, "()")
        # With a fixed seed the shuffle is a function of the outcomes, and some laws then fool the bound far too often.
        seed = secrets.randbits(32) if seed is None else seed
        rng = check_seed(seed)
        self.seed = int(rng.integers(2**32) if isinstance(seed, np.random.Generator) else seed)

        super().__init__(log, objective, allowed)  # only now, since a log may take long to read
        progress("checking the log")
        objective.check(self.log)

    def standing_alone(self, policy: Policy) -> Policy:
        """Write out the action of every known state, so that the policy needs no list of allowed actions."""
        listed = sorted_labels({*self.states, *(self.allowed or ()), *policy})
        learned_from = policy.learned_from if policy.learned_from == self.log.fingerprint else ""
        return Policy({state: policy.choice(state) for state in listed}, None, policy.fallback, learned_from)

    def shared_fields(self, name: str, policy: Policy, gain: float) -> dict[str, Any]:
        """Return what any certificate says, if the policy of the candidate ``name`` is sure to gain so much."""
        return dict(
            improved=gain > 0,
            verdict="certified improvement" if gain > 0 else "no certified improvement",
            assumptions=self._assumptions(),
            warnings=self._warnings(name, policy),
            episodes=self.log.n_episodes,
            rows=len(self.log.state),
            gamma=self.objective.gamma,
            horizon=self.objective.horizon,
            returns=(self.objective.low, self.objective.high),
            delta=self.delta,
        )

    def _assumptions(self) -> list[str]:
        low, high = self.objective.low, self.objective.high
        chosen = "The settings and the candidates" if self.candidates else "The settings"
        return [
            "The state holds everything that affects a step's outcome, including whatever the logger saw when it "
            "chose. A time limit is not marked as a termination.",
            "Future episodes start and evolve as the logged ones did.",
            f"Every possible run of rewards has a discounted sum from {low:g} to {high:g}.",
            "The log is complete: nothing was dropped because of how it turned out, and no episode was copied.",
            ORDERS[self.order],
            f"{chosen} were chosen without looking at this log's results. Each run with others, or with another seed, "
            "spends delta again.",
            *self.log.derived,
        ]

    def _warnings(self, name: str, policy: Policy) -> list[str]:
        log, found = self.log, self.lookalikes()
        if unseen := set().union(*(self.allowed or {}).values()) - set(log.actions):
            found.append(f"The log never shows the allowed action {min(unseen)!r}. Check its spelling.")
        if self.order == "started" and log.n_episodes >= ENOUGH_EPISODES:
            returns = self.objective.best_case_returns(log), np.add.reduceat(log.reward, log.starts[:-1])
            if any(steps.any() and (steps.min() >= 0 or steps.max() <= 0) for steps in np.diff(returns)):
                found.append(
                    "The episodes are sorted by return. Unless they began in this order, the bounds are false."
                )
        found += self.time_limit()
        lacking, strange = set(self.states) - set(policy), set(policy) - set(self.states)
        if lacking and strange:
            found.append(
                f"{name!r} has no action for the state {min(lacking)!r}, but names {min(strange)!r}, which the log "
                "never shows. Check its spelling."
            )
        return found
