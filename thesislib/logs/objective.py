"""What the user declares about returns, and the checks that a log does not contradict it."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from thesislib.compiled import job_of_size, kernel
from thesislib.logs.log import UNKNOWN, Log
from thesislib.models.arguments import Flags, Floats, Ints, check_floats, check_int, check_number

NO_HORIZON = 2**62
ROUNDING = 1e-9


@dataclass(frozen=True)
class Objective:
    """The return is the sum of at most ``horizon`` rewards, discounted by ``gamma``.

    Every run of consecutive rewards, from any state and under any actions, has such a sum in [``low``, ``high``].
    """

    gamma: float
    low: float
    high: float
    horizon: int | None = None

    def __post_init__(self) -> None:
        check_number("gamma", self.gamma, 0, 1, ends="[]")
        if self.horizon is not None:
            check_int("horizon", self.horizon)
        if not (-np.inf < self.low <= 0 <= self.high < np.inf and 0 < self.width < np.inf):
            raise ValueError(
                f"returns must be finite, with low <= 0 <= high and low < high, got ({self.low:g}, {self.high:g}). "
                "The range holds every partial sum of rewards, the empty one too"
            )

    @classmethod
    def of(cls, gamma: float | None, horizon: int | None, returns: tuple[float, float]) -> "Objective":
        """Return the objective that a user's keywords declare."""
        if gamma is None and horizon is None:
            raise ValueError("give gamma, horizon or both")
        low, high = check_floats("returns", returns, (2,)).tolist()
        gamma = 1.0 if gamma is None else check_number("gamma", gamma, 0, 1)
        return cls(gamma, low, high, None if horizon is None else check_int("horizon", horizon))

    @property
    def width(self) -> float:
        """The length of the range of returns."""
        return self.high - self.low

    @property
    def steps(self) -> int:
        """The horizon, or a number of steps that nothing reaches."""
        return min(int(self.horizon or NO_HORIZON), NO_HORIZON)

    @property
    def limits(self) -> tuple[float, float]:
        """The range, widened by what rounding may add to a sum."""
        return self.low - ROUNDING * self.width, self.high + ROUNDING * self.width

    def outside(self, total: float) -> str:
        """Say that a sum of rewards contradicts the declared range."""
        return f"{total:.6g}, outside returns=({self.low:g}, {self.high:g}); declare a range that no path can leave"

    def check(self, log: Log) -> None:
        """Refuse a log that shows a sum of rewards outside the range, or a way to make one."""
        with job_of_size(len(log.reward)):
            row, total = _run_outside(log.starts, log.reward, float(self.gamma), self.steps, *self.limits)
        if row >= 0:
            raise log.error(row, f"the rewards from this step on reach a sum of {self.outside(total)}")
        if self.gamma == 1 and self.horizon is None:
            going = ~log.terminated & (log.next_state != UNKNOWN)
            for word, gain in ("cost", -log.reward), ("reward", log.reward):
                if (cycle := _on_cycle(log, going & (gain >= 0), going & (gain > 0))) >= 0:
                    raise log.error(
                        cycle,
                        f"this step's {word} can repeat without end, so with gamma = 1 no range holds the returns; "
                        "give a horizon, or a gamma below 1",
                    )
            if going.any() and (log.reward[going] < 0).all():
                raise ValueError("with gamma = 1 and a cost on every step, no range holds the returns; give a horizon")

    def best_case_returns(self, log: Log) -> Floats:
        """Return each episode's return or, if it was cut short, the most that it could have come to."""
        total, weight = _discounted_sums(log.starts, log.reward, float(self.gamma), self.steps)
        cut = ~log.terminated[log.starts[1:] - 1] & (log.lengths < self.steps)
        return np.asarray(np.minimum(self.high, total + cut * weight * self.high))


def telling_rows(log: Log, horizon: int) -> Flags:
    """Mark the rows that show what their pair does: all but those that a time limit ended, if it has others."""
    telling = np.ones(len(log.state), dtype=bool)
    at_horizon = log.starts[:-1][log.lengths >= horizon] + horizon - 1
    if len(at_horizon) and log.terminated[at_horizon].all():
        telling[at_horizon] = False
        telling |= log.per_pair(telling).ravel()[log.pair] == 0
    return telling


def _on_cycle(log: Log, edges: Flags, marked: Flags) -> int:
    """Return a marked row that lies on a cycle of the given rows, or -1."""
    if not marked.any():
        return -1
    ends = log.state[edges], log.next_state[edges]
    graph = coo_array((np.ones(len(ends[0]), dtype=bool), ends), shape=(len(log.states),) * 2)
    _, component = connected_components(graph, connection="strong")
    found = marked & (component[log.state] == component[log.next_state])
    return int(found.argmax()) if found.any() else -1


@kernel
def _discounted_sums(starts: Ints, reward: Floats, gamma: float, horizon: int) -> tuple[Floats, Floats]:
    total, weight = np.zeros(len(starts) - 1), np.ones(len(starts) - 1)
    for k in range(len(starts) - 1):
        for t in range(starts[k], min(starts[k + 1], starts[k] + horizon)):
            total[k] += weight[k] * reward[t]
            weight[k] *= gamma
    return total, weight


@kernel
def _run_outside(
    starts: Ints, reward: Floats, gamma: float, horizon: int, low: float, high: float
) -> tuple[int, float]:
    """Find a row from which a run of at most ``horizon`` rewards leaves [low, high], and that run's sum."""
    for k in range(len(starts) - 1):
        least = most = 0.0  # over runs of any length from row t: only if these leave the range can a short one
        for t in range(starts[k + 1] - 1, starts[k] - 1, -1):
            least, most = reward[t] + gamma * min(least, 0.0), reward[t] + gamma * max(most, 0.0)
            if least < low or most > high:
                total, weight = 0.0, 1.0
                for u in range(t, min(starts[k + 1], t + horizon)):
                    total += weight * reward[u]
                    weight *= gamma
                    if not low <= total <= high:
                        return t, total
    return -1, 0.0
